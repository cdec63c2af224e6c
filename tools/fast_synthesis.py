"""StyleGAN2's synthesis rearranged for training on one processor core, in bfloat16.

The package scales activations, which suits wide layers. The example's large layers are narrow, so there
it is cheaper to give each image its own weights: the backward pass then has no reductions over pixels,
and one image's activations stay in the cache.
"""

import math
from functools import cache
from typing import cast

import torch
from torch import Tensor
from torch.nn import functional as F

from walkatlas.generators.layers import GAIN, LEAK
from walkatlas.generators.stylegan2 import TAPS, StyledConv, StyleGAN2, ToRGB

SINGLY_FROM = 64
"""The size from which images are made one at a time."""
LAST = torch.channels_last


@cache
def _blur(channels: int) -> Tensor:
    return torch.outer(TAPS, TAPS).bfloat16().repeat(channels, 1, 1, 1)


@cache
def _enlarger(size: int) -> Tensor:
    """The matrix [size, 2 size] that upsamples one axis."""
    return F.conv_transpose1d(torch.eye(size)[:, None], TAPS[None, None], stride=2, padding=1)[:, 0]


def _convolve(layer: StyledConv, x: Tensor, weight: Tensor) -> Tensor:
    if not layer.up:
        return F.conv2d(x, weight, padding=1)
    x = F.conv_transpose2d(x, weight.transpose(0, 1), stride=2)
    return F.conv2d(x, _blur(x.shape[1]), padding=1, groups=x.shape[1])


def _styled(layer: StyledConv, parts: list[Tensor], w: Tensor) -> list[Tensor]:
    """One layer on a batch that is held whole, as one part, or as one part an image."""
    style = layer.affine(w)
    scale = GAIN * (style.square() @ layer.weight.square().sum((2, 3)).T + 1e-8).rsqrt()
    shift = (GAIN * layer.noise_strength * layer.noise)[None, :, :, None] + GAIN * layer.bias
    shift = shift.bfloat16().permute(0, 3, 1, 2)
    if len(layer.noise) < SINGLY_FROM:
        x = (parts[0] * style.bfloat16()[..., None, None]).contiguous(memory_format=LAST)
        x = _convolve(layer, x, layer.weight.bfloat16()) * scale.bfloat16()[..., None, None]
        return [F.leaky_relu_(x.add_(shift), LEAK)]
    weights = (layer.weight * (scale[:, :, None] * style[:, None])[..., None, None]).bfloat16()
    images = parts[0].split(1) if len(parts) == 1 else parts
    return [
        F.leaky_relu_(_convolve(layer, x, weight).add_(shift), LEAK) for x, weight in zip(images, weights, strict=True)
    ]


def _colours(layer: ToRGB, parts: list[Tensor], w: Tensor) -> Tensor:
    style = layer.affine(w)
    weights = (layer.weight * style[:, None] / math.sqrt(style.shape[1])).bfloat16()
    pixels = [
        x.permute(0, 2, 3, 1).flatten(1, 2) @ weight.mT
        for x, weight in zip(parts, weights.chunk(len(parts)), strict=True)
    ]
    planes = torch.cat(pixels).mT.contiguous().float() + layer.bias[:, None]
    return planes.unflatten(2, parts[0].shape[2:])


def synthesize(generator: StyleGAN2, w: Tensor) -> Tensor:
    """W [N, D], the same for every layer, to images [N, 3, H, W]. The generator must not clamp."""
    parts = [generator.const.bfloat16().expand(len(w), -1, -1, -1)]
    image = None
    for index, layer in enumerate(generator.convs):
        parts = _styled(cast(StyledConv, layer), parts, w)
        if index % 2 == 0:
            detail = _colours(cast(ToRGB, generator.rgbs[index // 2]), parts, w)
            if image is not None:
                enlarger = _enlarger(image.shape[-1])
                detail = detail + enlarger.T @ (image @ enlarger)
            image = detail
    assert image is not None
    return image
