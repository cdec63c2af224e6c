"""The 3×3 layer that every architecture is made of, with the elementwise steps around it.

`convolve` defines it in stock operations. Large frozen float32 layers on the CPU take a fused path.
"""

import os
from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional as F
from torch.utils.weak import WeakIdKeyDictionary

from walkatlas.generators.base import tracing
from walkatlas.generators.layers import Around, channels_last, full_precision, per_channel

LEAST_PRODUCTS = 1 << 21
"""Pixels × inputs × outputs, below which fusing does not repay loading numba."""
LEAST_PIXELS = 64
"""Transformed weights are four times as large, which only enough pixels make up for."""
LEAST_CHANNELS = 16

_derived = WeakIdKeyDictionary()


def _eager(*tensors: Tensor) -> bool:
    """Whether these are ordinary tensors, with no tracer or autograd recording what is done to them."""
    if tracing():
        return False
    recorded = torch.is_grad_enabled() and any(tensor.requires_grad for tensor in tensors)
    return not recorded and all(type(tensor) in (Tensor, torch.nn.Parameter) for tensor in tensors)


def _frozen(weight: Tensor) -> bool:
    """Tensors made in inference mode do not count their changes, so nothing derived from them can be kept."""
    return _eager(weight) and not weight.requires_grad and not weight.is_inference()


def derived(weight: Tensor, name: str, make: Callable[[Tensor], Any]) -> Any:
    """`make(weight)`, remembered for as long as a frozen weight is unchanged."""
    if not _frozen(weight):
        return make(weight)
    stamp, known = (weight._version, weight.data_ptr(), weight.dtype), _derived.setdefault(weight, {})
    if name not in known or known[name][0] != stamp:
        # Made as an ordinary tensor, so that a later call with gradients can use it too.
        with torch.inference_mode(False):
            known[name] = stamp, make(weight)
    return known[name][1]


def modulation(style: Tensor, weight: Tensor) -> tuple[Tensor, Tensor]:
    """The factors on a convolution's inputs [N, I] and outputs [N, O] that modulate and demodulate it.

    The outputs' common factor goes to the inputs, which keeps the sums within the range of half precision.
    """
    energy = derived(weight, "energy", lambda weight: weight.square().sum((2, 3)))  # [O, I]
    with full_precision(style):
        variance = style.square() @ energy.T + 1e-8
    common = variance.detach().mean(1, keepdim=True)
    return style * common.rsqrt(), (common / variance).sqrt()


def convolve(x: Tensor, weight: Tensor, around: Around, blur: Tensor | None = None) -> Tensor:
    """One layer on x [N, I, H, W], giving channels-last activations.

    A weight [O, I, 3, 3] keeps the size or, with a 4×4 `blur`, is transposed with stride 2 and blurred.
    A weight [I, O, 4, 4] is transposed with stride 2.
    """
    zoom = 2 if blur is not None or weight.shape[3] == 4 else 1
    inputs, outputs = weight.shape[:2] if weight.shape[3] == 4 else (weight.shape[1], weight.shape[0])
    # The fused path checks no bounds, so torch is left to complain of a wrong width.
    if _worth_fusing(x, weight, around, zoom) and x.shape[1] == inputs:
        from walkatlas.generators.cpu_kernels import winograd

        kernel = derived(weight, "winograd", lambda weight: winograd.pack(_phases(weight, blur)))
        return winograd.convolve(x, kernel, around, outputs, zoom)
    if around.before is not None:
        factor = per_channel(around.before, x)
        x = x * factor if around.shift is None else torch.addcmul(per_channel(around.shift, x), x, factor).relu_()
    x = channels_last(x)
    if blur is not None:
        x = F.conv_transpose2d(x, derived(weight, "transposed", lambda w: channels_last(w.transpose(0, 1))), stride=2)
        x = F.conv2d(x, blur.to(x.dtype).expand(len(weight), 1, -1, -1), padding=1, groups=len(weight))
    else:
        x = F.conv2d(x, weight, padding=1) if zoom == 1 else F.conv_transpose2d(x, weight, stride=2, padding=1)
    return finish(x, around)


def finish(x: Tensor, around: Around) -> Tensor:
    """The steps that follow a convolution. They may overwrite `x`."""
    if around.bias is not None:
        offset = around.bias[:, None, None]
        if around.noise is not None and around.strength is not None:
            # [1, C, H, W], made channels-last like the activations.
            offset = torch.addcmul(around.bias, around.noise[None, :, :, None], around.strength).permute(0, 3, 1, 2)
        offset = offset.to(x.dtype)
        x = x.add_(offset) if around.after is None else torch.addcmul(offset, x, per_channel(around.after, x))
    elif around.after is not None:
        x = x * per_channel(around.after, x)
    x = x if around.slope is None else F.leaky_relu_(x, around.slope)
    return x if around.clamp is None else x.clamp(-around.clamp, around.clamp)


def fusable(*tensors: Tensor) -> bool:
    """Whether the CPU kernels can take these tensors."""
    if not _eager(*tensors) or torch.is_autocast_enabled("cpu") or os.environ.get("WALKATLAS_FUSE") == "0":
        return False
    return all(tensor.is_cpu and tensor.dtype == torch.float32 and tensor.numel() for tensor in tensors)


def _worth_fusing(x: Tensor, weight: Tensor, around: Around, zoom: int) -> bool:
    """The batch size plays no part, so that it cannot change an image's rounding."""
    if not fusable(x, weight, *(part for part in around if isinstance(part, Tensor))) or not _frozen(weight):
        return False
    pixels, (rows, columns) = x.shape[2] * x.shape[3], weight.shape[:2]
    large = pixels >= LEAST_PIXELS * zoom**2 and pixels * zoom**2 * rows * columns >= LEAST_PRODUCTS
    return large and min(rows, columns) >= LEAST_CHANNELS


def _phases(weight: Tensor, blur: Tensor | None) -> Tensor:
    """A layer as 3×3 kernels [P, O, I, 3, 3]: one set, or one for each pixel of a 2×2 cell if it doubles."""
    if blur is not None:
        impulses = F.conv2d(torch.eye(9).reshape(9, 1, 3, 3), blur[None, None], padding=3)
        spread = (weight.flatten(2) @ impulses.flatten(1)).unflatten(2, (6, 6))
    elif weight.shape[3] == 4:
        spread = F.pad(weight.transpose(0, 1), (1, 1, 1, 1))
    else:
        return weight[None]
    return torch.stack([spread[:, :, row::2, column::2] for row in (0, 1) for column in (0, 1)]).flip(3, 4)
