"""What ProGAN and StyleGAN1 share: convolutions that double the size, and the image of a growing network."""

import math

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from walkatlas.generators.layers import full_precision


def convolution(inputs: int, outputs: int, up: bool, bias: bool = True) -> nn.Conv2d | nn.ConvTranspose2d:
    """A 3×3 convolution, after nearest-neighbour upsampling if `up`.

    The two together are one transposed 4×4 convolution, with 4 products a pixel in place of 9.
    """
    if up:
        return nn.ConvTranspose2d(inputs, outputs, 4, stride=2, padding=1, bias=bias)
    return nn.Conv2d(inputs, outputs, 3, padding=1, bias=bias)


def fold_upsampling(weight: Tensor) -> Tensor:
    """A kernel [O, I, 3, 3] that follows nearest-neighbour upsampling, to `convolution`'s [I, O, 4, 4]."""
    padded = F.pad(weight.flip(2, 3).transpose(0, 1), (1, 1, 1, 1))
    rows = padded[:, :, 1:] + padded[:, :, :-1]
    return rows[..., 1:] + rows[..., :-1]


def enlarge(x: Tensor) -> Tensor:
    return F.interpolate(x, scale_factor=2.0)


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
