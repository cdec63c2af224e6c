"""StyleGAN3's upsampling, activation and downsampling, fused for the CPU in float32.

A worker takes one vector of an image's channels from top to bottom, and keeps only the few rows that the
filters span, so the upsampled activations never leave the cache.
"""

import math
from typing import Any

import numba
import numpy as np
from torch import Tensor

from walkatlas.generators.cpu_kernels.simd import LANES, activate, load, store
from walkatlas.generators.cpu_kernels.workers import aligned, as_pixels, from_pixels, launch, worker_count

OVERRUN = 4
"""`_filter` works on this many pixels at once, so it reads up to that many steps past a row's end."""


@numba.njit(no_cpython_wrapper=True, error_model="numpy")
def _filter(
    rows: Any, starts: Any, taps: Any, step: int, count: int, out: Any, to: int, stride: int, ending: Any
) -> None:
    """out[to + j stride] = Σ taps[k] rows[starts[k] + j step], activated, for j below `count`."""
    slope, limit = ending
    for j in range(0, count, OVERRUN):
        at, tap = starts[0] + j * step, taps[0]
        a, b = tap * load(rows, at), tap * load(rows, at + step)
        c, d = tap * load(rows, at + 2 * step), tap * load(rows, at + 3 * step)
        for k in range(1, len(taps)):
            at, tap = starts[np.uintp(k)] + j * step, taps[np.uintp(k)]
            a, b = a + tap * load(rows, at), b + tap * load(rows, at + step)
            c, d = c + tap * load(rows, at + 2 * step), d + tap * load(rows, at + 3 * step)
        store(out, to + j * stride, activate(a, slope, limit))
        if j + 1 < count:
            store(out, to + (j + 1) * stride, activate(b, slope, limit))
        if j + 2 < count:
            store(out, to + (j + 2) * stride, activate(c, slope, limit))
        if j + 3 < count:
            store(out, to + (j + 3) * stride, activate(d, slope, limit))


@numba.njit(no_cpython_wrapper=True, error_model="numpy")
def _plane(rows: Any, x: Any, y: Any, job: int, phases: Any, down_taps: Any, sizes: Any, ending: Any) -> None:
    """`rows` holds a spare line, a ring of rows upsampled across, and a ring of activated rows."""
    down, span, left, top, wide, pitch = sizes
    (up, reach), (_, height, width, channels) = phases.shape, x.shape
    image, channel = job // (channels // LANES), job % (channels // LANES) * LANES
    widened, active = pitch, (1 + reach) * pitch
    linear, starts = (np.float32(1), np.float32(math.inf)), np.empty(reach + len(down_taps), np.intp)
    source, first_column = top // up - reach + 1, left // up - reach + 1
    for row in range((y.shape[1] - 1) * down + span):
        while source <= (row + top) // up:
            for i in range(wide // up + reach + 1):
                if 0 <= source < height and 0 <= first_column + i < width:
                    at = ((image * height + source) * width + first_column + i) * channels + channel
                    store(rows, i * LANES, load(x, at))
                else:
                    store(rows, i * LANES, 0)
            for i in range(up):
                for k in range(reach):
                    starts[k] = ((i + left) // up - k - first_column) * LANES
                to, count = widened + source % reach * pitch + i * LANES, (wide - i + up - 1) // up
                _filter(rows, starts, phases[(i + left) % up], LANES, count, rows, to, up * LANES, linear)
            source += 1
        for k in range(reach):
            starts[k] = widened + ((row + top) // up - k) % reach * pitch
        to = active + row % span * pitch
        _filter(rows, starts, phases[(row + top) % up], LANES, wide, rows, to, LANES, ending)

        upper = row + 1 - span
        if upper < 0 or upper % down:
            continue
        if len(down_taps) == span:
            for k in range(span):
                starts[k] = active + (upper + k) % span * pitch
            _filter(rows, starts, down_taps, LANES, wide, rows, 0, LANES, linear)
            for k in range(span):
                starts[k] = k * LANES
        else:
            for k in range(span * span):
                starts[k] = active + (upper + k // span) % span * pitch + k % span * LANES
        to = (image * y.shape[1] + upper // down) * y.shape[2] * channels + channel
        _filter(rows, starts, down_taps, down * LANES, y.shape[2], y, to, channels, linear)


@numba.njit(nogil=True, cache=True, parallel=True)
def _run(scratch: Any, x: Any, y: Any, phases: Any, down_taps: Any, sizes: Any, ending: Any) -> None:
    for worker in numba.prange(len(scratch)):
        for job in range(worker, len(x) * x.shape[3] // LANES, len(scratch)):
            _plane(scratch[worker], x, y, job, phases, down_taps, sizes, ending)


def filtered_activation(
    x: Tensor,
    up: tuple[Tensor, int],
    padding: tuple[int, int, int, int],
    slope: float,
    clamp: float | None,
    down: tuple[Tensor, int],
) -> Tensor:
    """[N, C, H, W] through `upsample`, leaky ReLU, the clamp and `downsample`, each given as taps and a factor."""
    (up_taps, factor), (down_taps, stride), (left, right, top, bottom) = up, down, padding
    taps, span = len(up_taps), len(down_taps)
    tall, wide = x.shape[2] * factor + top + bottom - taps + 1, x.shape[3] * factor + left + right - taps + 1
    pixels = as_pixels(x)
    y = aligned(len(x), (tall - span) // stride + 1, (wide - span) // stride + 1, pixels.shape[3])
    phases = np.pad(up_taps.numpy() * factor, (0, -taps % factor)).reshape(-1, factor).T.copy()
    # An odd number of vectors keeps the rows out of one another's cache sets.
    pitch = (wide + taps + OVERRUN * stride | 1) * LANES
    sizes = stride, span, taps - 1 - left, taps - 1 - top, wide, pitch
    ending = np.float32(slope), np.float32(math.inf if clamp is None else clamp)
    workers, scratch = worker_count(len(x) * pixels.shape[3] // LANES), (1 + phases.shape[1] + span) * pitch
    launch(_run, workers, scratch, pixels, y, phases, down_taps.numpy().flatten(), sizes, ending)
    return from_pixels(y, x.shape[1])
