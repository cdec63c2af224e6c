"""Pieces that the architectures share."""

import math
from contextlib import AbstractContextManager, nullcontext
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional as F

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


def rms_normalise(x: Tensor) -> Tensor:
    return x * (x.square().mean(1, keepdim=True) + 1e-8).rsqrt()


def channels_last(x: Tensor) -> Tensor:
    return x.contiguous(memory_format=torch.channels_last)


def per_channel(values: Tensor, like: Tensor) -> Tensor:
    """[N, C] to [N, C, 1, 1], in the precision of the activations `like`."""
    return values[:, :, None, None].to(like.dtype)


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
