"""StyleGAN2 (Karras et al. 2020), with activations scaled in place of weights.

Modulating the input and demodulating the output is the paper's equations 1 to 3 rearranged. One set of
weights then serves the whole batch, so each layer is an ordinary channels-last convolution.
"""

import math
from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from walkatlas.generators.base import Generator
from walkatlas.generators.layers import GAIN, LEAK, Dense, Mapping

TAPS = torch.tensor([1.0, 3.0, 3.0, 1.0]) / 4
"""The resampling filter, with the gain of 2 an axis that makes up for inserted zeros."""


@dataclass
class Shape:
    """All that is needed to rebuild the network around its weights."""

    z_dim: int
    mapping: list[int]
    """The output width of each mapping layer; the last is that of W."""
    channels: list[int]
    """The width at 4 px, 8 px and so on up to the image's size."""
    colours: int = 3
    mapping_lr: float = 0.01
    classes: int = 0
    embed: int = 0
    clamp: float | None = None


def _filter(channels: int, like: Tensor) -> Tensor:
    return torch.outer(TAPS, TAPS).to(like).expand(channels, 1, 4, 4)


class StyledConv(nn.Module):
    """A modulated 3×3 convolution with noise, bias and activation; `up` doubles the size to `size`."""

    noise: Tensor

    def __init__(self, inputs: int, outputs: int, w_dim: int, size: int, up: bool, clamp: float | None) -> None:
        super().__init__()
        self.affine = Dense(w_dim, inputs, bias=1.0)
        self.weight = nn.Parameter(torch.randn(outputs, inputs, 3, 3))
        self.bias = nn.Parameter(torch.zeros(outputs))
        self.noise_strength = nn.Parameter(torch.zeros([]))
        self.register_buffer("noise", torch.randn(size, size))
        self.up, self.clamp = up, clamp

    def forward(self, x: Tensor, style: Tensor) -> Tensor:
        # Leaky ReLU commutes with a positive factor, so its gain rides on the small tensors.
        scale = GAIN * (style.square() @ self.weight.square().sum((2, 3)).T + 1e-8).rsqrt()
        x = (x * style[:, :, None, None].to(x.dtype)).contiguous(memory_format=torch.channels_last)
        if self.up:
            x = F.conv_transpose2d(x, self.weight.transpose(0, 1), stride=2)
            x = F.conv2d(x, _filter(x.shape[1], x), padding=1, groups=x.shape[1])
        else:
            x = F.conv2d(x, self.weight, padding=1)
        shift = (self.noise * (GAIN * self.noise_strength))[:, :, None] + GAIN * self.bias
        x = torch.addcmul(shift.permute(2, 0, 1)[None].to(x.dtype), x, scale[:, :, None, None].to(x.dtype))
        x = F.leaky_relu_(x, LEAK)
        return x if self.clamp is None else x.clamp(-self.clamp, self.clamp)


class ToRGB(nn.Module):
    """A modulated 1×1 convolution, added to the upsampled running image."""

    def __init__(self, inputs: int, colours: int, w_dim: int, clamp: float | None) -> None:
        super().__init__()
        self.affine = Dense(w_dim, inputs, bias=1.0)
        self.weight = nn.Parameter(torch.randn(colours, inputs))
        self.bias = nn.Parameter(torch.zeros(colours))
        self.clamp = clamp

    def forward(self, x: Tensor, style: Tensor, image: Tensor | None) -> Tensor:
        count, channels, height, width = x.shape
        weight = self.weight * (style[:, None] / math.sqrt(channels))
        pixels = x.permute(0, 2, 3, 1).reshape(count, height * width, channels)
        y = torch.baddbmm(self.bias[:, None], weight, pixels.transpose(1, 2)).reshape(count, -1, height, width)
        if self.clamp is not None:
            y = y.clamp(-self.clamp, self.clamp)
        if image is None:
            return y
        colours = image.shape[1]
        return y + F.conv_transpose2d(image, _filter(colours, image), stride=2, padding=1, groups=colours)


class StyleGAN2(Generator):
    """Stage i reads row i of W: it runs the previous size's RGB layer, if that is due, and convolution i."""

    architecture = "StyleGAN2"

    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.shape = shape
        self.z_dim, self.w_dim, self.classes = shape.z_dim, shape.mapping[-1], shape.classes
        self.mapping = Mapping(shape.z_dim, shape.mapping, shape.mapping_lr, shape.classes, shape.embed)
        self.register_buffer("w_avg", torch.zeros(self.w_dim))
        self.const = nn.Parameter(torch.randn(shape.channels[0], 4, 4))
        self.convs, self.rgbs, self.layers = nn.ModuleList(), nn.ModuleList(), []
        sizes = [shape.channels[0]]
        for level, width in enumerate(shape.channels):
            size = 4 << level
            if level:
                self.convs.append(StyledConv(shape.channels[level - 1], width, self.w_dim, size, True, shape.clamp))
                self.layers.append(f"b{size}.conv0")
                sizes += [2 * shape.channels[level - 1], width]
            self.convs.append(StyledConv(width, width, self.w_dim, size, False, shape.clamp))
            self.rgbs.append(ToRGB(width, shape.colours, self.w_dim, shape.clamp))
            self.layers.append(f"b{size}.conv1")
        self.layers.append("image")
        self.style_sizes = (*sizes, shape.channels[-1])
        self.num_ws = len(self.layers)
        self.feature_layer = self.layers[min(2, self.num_ws - 2)]

    def map(self, z: Tensor, label: Tensor | None = None) -> Tensor:
        return self.mapping(z, self.check_inputs(z, label))[:, None].repeat(1, self.num_ws, 1)

    def _parts(self, index: int) -> list[nn.Module]:
        """The layers of one stage, in the order they run."""
        return [*([self.rgbs[index // 2]] if index % 2 else []), *self.convs[index : index + 1]]

    def controls(self, latent: Tensor, label: Tensor | None = None) -> list[Tensor]:
        return [
            torch.cat([part.get_submodule("affine")(w) for part in self._parts(index)], dim=1)
            for index, w in enumerate(latent.unbind(1))
        ]

    def stage(
        self, index: int, x: Tensor | None, skip: Tensor | None, control: Tensor
    ) -> tuple[Tensor, Tensor | None]:
        if x is None:
            x = self.const.expand(len(control), -1, -1, -1)
        channels = x.shape[1]
        if index % 2:
            image = skip = self.rgbs[index // 2](x, control[:, :channels], skip)
            if index == len(self.convs):
                return image, None
        return self.convs[index](x, control[:, -channels:]), skip

    def latent_weights(self) -> list[Tensor]:
        return [self._parts(index)[-1].get_parameter("affine.weight") for index in range(self.num_ws)]
