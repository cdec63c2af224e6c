"""Pieces that the architectures share."""

import math
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from walkatlas.generators.base import Generator

LEAK = 0.2
GAIN = math.sqrt(2)


class Around(NamedTuple):
    """The steps around a convolution, in the order they run. Each is left out when None."""

    before: Tensor | None = None
    """A factor on the inputs [N, I]."""
    shift: Tensor | None = None
    """Added to the scaled inputs [N, I], and followed by ReLU."""
    after: Tensor | None = None
    """A factor on the outputs [N, O]."""
    bias: Tensor | None = None
    noise: Tensor | None = None
    """[H, W], added with the bias at `strength`, [] or [O]."""
    strength: Tensor | None = None
    slope: float | None = None
    """Leaky ReLU's, from 0 to 1."""
    clamp: float | None = None


def full_precision(like: Tensor) -> AbstractContextManager[Any]:
    """Suspends autocast, for the small sums that half precision would overflow or blur."""
    kind = like.device.type
    active = torch.amp.is_autocast_available(kind) and torch.is_autocast_enabled(kind)
    return torch.autocast(kind, enabled=False) if active else nullcontext()


def rms_normalise(x: Tensor, dim: int = 1) -> Tensor:
    return x * (x.square().mean(dim, keepdim=True) + 1e-8).rsqrt()


def channels_last(x: Tensor) -> Tensor:
    return x.contiguous(memory_format=torch.channels_last)


def per_channel(values: Tensor, like: Tensor) -> Tensor:
    """[N, C] to [N, C, 1, 1], in the precision of the activations `like`."""
    return values[:, :, None, None].to(like.dtype)


def modulation(style: Tensor, energy: Tensor) -> tuple[Tensor, Tensor]:
    """The factors on a convolution's inputs [N, I] and outputs [N, O] that modulate and demodulate it.

    `energy` [O, I] is the sum of each kernel's squares. The outputs' common factor goes to the inputs,
    which keeps the convolution's sums within the range of half precision.
    """
    with full_precision(style):
        variance = style.square() @ energy.T + 1e-8
    common = variance.detach().mean(1, keepdim=True)
    return style * common.rsqrt(), (common / variance).sqrt()


def random_parameter(*shape: int, std: float = 1.0) -> nn.Parameter:
    return nn.Parameter(random_normal(*shape, std=std))


def random_normal(*shape: int, std: float = 1.0) -> Tensor:
    """Left empty when a checkpoint will replace it: arithmetic on the meta device is slow to import."""
    values = torch.empty(shape)
    return values if values.is_meta else values.normal_(std=std)


class Dense(nn.Module):
    """A linear layer with an equalised learning rate: weights are stored unscaled."""

    def __init__(self, inputs: int, outputs: int, bias: float = 0.0, lr: float = 1.0) -> None:
        super().__init__()
        self.weight = random_parameter(outputs, inputs, std=1 / lr)
        self.bias = nn.Parameter(torch.full([outputs], bias / lr))
        self.lr = lr

    def forward(self, x: Tensor) -> Tensor:
        gain = self.lr / math.sqrt(self.weight.shape[1])
        with full_precision(x):
            return torch.addmm(self.bias, x.to(self.weight.dtype), self.weight.T, beta=self.lr, alpha=gain)


class Mapping(nn.Module):
    """Z [N, z_dim] and class numbers [N] to W [N, widths[-1]].

    With `joint_norm` the code and the class's embedding are normalised together, as they were before ADA.
    """

    def __init__(
        self, z_dim: int, widths: list[int], lr: float, classes: int, embed: int, joint_norm: bool = False
    ) -> None:
        super().__init__()
        self.embed = Dense(classes, embed) if classes else None
        inputs = [z_dim + embed, *widths[:-1]]
        self.layers = nn.ModuleList(Dense(i, o, lr=lr) for i, o in zip(inputs, widths, strict=True))
        self.joint_norm = joint_norm

    def forward(self, z: Tensor, label: Tensor | None) -> Tensor:
        parts = [z]
        if self.embed is not None and label is not None:
            parts.append(self.embed(F.one_hot(label, self.embed.weight.shape[1])))
        if self.joint_norm:
            parts = [torch.cat(parts, dim=1)]
        x = torch.cat([rms_normalise(part) for part in parts], dim=1)
        for layer in self.layers:
            x = F.leaky_relu(layer(x), LEAK) * GAIN
        return x


@dataclass
class PyramidShape:
    """What StyleGAN1 and StyleGAN2 both need to be rebuilt around their weights."""

    z_dim: int
    mapping: list[int]
    """The output width of each mapping layer; the last is that of W."""
    channels: list[int]
    """The width at 4 px, 8 px and so on up to the image's size."""
    colours: int = 3
    mapping_lr: float = 0.01
    classes: int = 0
    embed: int = 0


class StyleBased(Generator):
    """A generator whose mapping network gives every stage the same W."""

    def __init__(self, shape: Any, joint_norm: bool = False) -> None:
        super().__init__()
        self.z_dim, self.w_dim, self.classes = shape.z_dim, shape.mapping[-1], shape.classes
        self.mapping = Mapping(shape.z_dim, shape.mapping, shape.mapping_lr, shape.classes, shape.embed, joint_norm)
        self.register_buffer("w_avg", torch.zeros(self.w_dim))

    def map(self, z: Tensor, label: Tensor | None = None) -> Tensor:
        return self.mapping(z, self.check_inputs(z, label))[:, None].repeat(1, self.num_ws, 1)

    def affines(self, index: int) -> list[Dense]:
        """The layers that turn row `index` of W into that stage's styles, the main one last."""
        raise NotImplementedError

    def name_stages(self, names: list[str]) -> None:
        """Sets all that follows from the stages, once `affines` can answer."""
        self.layers, self.num_ws = names, len(names)
        self.style_sizes = tuple(sum(len(part.bias) for part in self.affines(i)) for i in range(self.num_ws))

    def controls(self, latent: Tensor, label: Tensor | None = None) -> list[Tensor]:
        return [torch.cat([part(w) for part in self.affines(i)], dim=1) for i, w in enumerate(latent.unbind(1))]

    def latent_weights(self) -> list[Tensor]:
        return [self.affines(index)[-1].weight for index in range(self.num_ws)]


class Blur(nn.Module):
    """A fixed filter on each channel: the outer square of `taps`."""

    kernel: Tensor

    def __init__(self, taps: Tensor) -> None:
        super().__init__()
        self.register_buffer("kernel", torch.outer(taps, taps), persistent=False)

    def forward(self, x: Tensor) -> Tensor:
        return F.conv2d(x, self.kernel.to(x.dtype).expand(x.shape[1], 1, -1, -1), padding=1, groups=x.shape[1])
