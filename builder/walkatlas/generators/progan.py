"""ProGAN (Karras et al. 2018), whose growing StyleGAN1 shares. Weights have their equalising scales folded in."""

import math
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from walkatlas.generators.base import Generator
from walkatlas.generators.convolution import convolve
from walkatlas.generators.layers import LEAK, Around, convolution, enlarge, full_precision, rms_normalise


@dataclass
class Shape:
    """All that is needed to rebuild the network around its weights."""

    z_dim: int
    channels: list[int]
    """The width at 4 px, 8 px and so on up to the image's size."""
    colours: int = 3
    classes: int = 0
    lod: float = 0.0
    joint_norm: bool = True
    """False where the code is also normalised on its own, before the label joins it."""
    tanh: bool = False


def pixel_norm(x: Tensor) -> Tensor:
    """RMS-normalises over channels, summing in at least float32 and without a squared copy of `x`."""
    wide = torch.promote_types(x.dtype, torch.float32)
    length = torch.linalg.vector_norm(x, dim=1, keepdim=True, dtype=wide)
    return x * (length.square() / x.shape[1] + 1e-8).rsqrt().to(x.dtype)


def stage_names(levels: int, first: str) -> list[str]:
    """Two stages at each size; the last also makes the image."""
    names = [f"b{4 << index // 2}.conv{index % 2}" for index in range(2 * levels)]
    return [f"b4.{first}", *names[1:-1], "image"]


class Output(nn.Module):
    """The image of a network saved `lod` sizes short of its full size (Karras et al. 2018, figure 2).

    The last trained size is blended with the one before by the fraction of `lod`, then enlarged.
    """

    def __init__(self, channels: list[int], colours: int, lod: float, tanh: bool) -> None:
        super().__init__()
        if not 0 <= lod <= len(channels) - 1:
            raise ValueError(f"lod is {lod}")
        level = len(channels) - 1 - math.floor(lod)
        self.last, self.fade = 2 * level + 1, lod % 1
        self.tanh = tanh
        self.rgb = nn.Conv2d(channels[level], colours, 1)
        self.faded = nn.Conv2d(channels[level - 1], colours, 1) if self.fade else None

    def forward(self, index: int, x: Tensor, skip: Tensor | None) -> tuple[Tensor, Tensor | None]:
        """Finishes stage `index`, whose layer gave `x`; after stage `last`, `x` is the image so far."""
        if index > self.last:
            return x if index % 2 else enlarge(x), None
        if index == self.last - 2 and self.faded is not None:
            return x, self.faded(x)
        if index < self.last:
            return x, skip
        image = self.rgb(x).to(self.rgb.weight.dtype)
        with full_precision(image):
            image = image if skip is None else torch.lerp(image, enlarge(skip.to(image.dtype)), self.fade)
            return image.tanh() if self.tanh else image, None


class ProGAN(Generator):
    """Only the first stage has a control: the normalised code with its one-hot label."""

    architecture = "ProGAN"

    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.shape, self.w_avg = shape, None
        self.z_dim, self.classes = shape.z_dim, shape.classes
        widths = shape.channels
        self.layers = stage_names(len(widths), "dense")
        self.feature_layer = self.layers[min(3, len(self.layers) - 2)]
        self.dense = nn.Linear(shape.z_dim + shape.classes, 16 * widths[0])
        self.convs = nn.ModuleList(
            convolution(widths[(i - 1) // 2], widths[i // 2], up=i % 2 == 0) for i in range(1, len(self.layers))
        )
        self.output = Output(widths, shape.colours, shape.lod, shape.tanh)

    def controls(self, latent: Tensor, label: Tensor | None = None) -> list[Tensor]:
        code = latent.to(self.dense.weight.dtype)
        if label is not None:
            code = code if self.shape.joint_norm else rms_normalise(code)
            code = torch.cat([code, F.one_hot(label, self.classes).to(code.dtype)], dim=1)
        return [rms_normalise(code), *(code[:, :0] for _ in self.convs)]

    def stage(self, index: int, x: Tensor | None, skip: Tensor | None, control: Tensor) -> tuple[Tensor, Tensor | None]:
        if x is None:
            x = pixel_norm(F.leaky_relu(self.dense(control).unflatten(1, (-1, 4, 4)), LEAK))
        elif index <= self.output.last:
            layer: Any = self.convs[index - 1]
            x = pixel_norm(convolve(x, layer.weight, Around(bias=layer.bias, slope=LEAK)))
        return self.output(index, x, skip)

    def latent_weights(self) -> list[Tensor]:
        return [self.dense.weight[:, : self.z_dim]]
