"""A float32 3×3 convolution for the CPU, by Winograd's F(4×4, 3×3) (Lavin and Gray 2016).

A 6×6 tile of input gives 4×4 outputs from 36 products in place of 144. A block of tiles is scaled,
transformed, multiplied, transformed back and activated while it is in the cache, so a layer reads and
writes its activations once.
"""

import math
from typing import Any

import numba
import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as F

from walkatlas.generators.cpu_kernels.simd import LANES, PANEL, ROWS, activate, at_least, load, multiply, store
from walkatlas.generators.cpu_kernels.workers import (
    aligned,
    as_pixels,
    from_pixels,
    launch,
    whole_vectors,
    worker_count,
)
from walkatlas.generators.layers import Around

POINTS = 36
NEAR, FAR = 0.625, 1.5
"""The polynomials are evaluated at 0, ±NEAR, ±FAR and ∞. The usual 1 and 2 give several times the error."""
NEAR2, FAR2 = NEAR**2, FAR**2


@numba.njit(forceinline=True)
def _input_line(tile: Any, at: int, step: int, out: Any, to: int, stride: int) -> None:
    """Bᵀd, for the six vectors d that lie `step` apart."""
    d0, d1, d2 = load(tile, at), load(tile, at + step), load(tile, at + 2 * step)
    d3, d4, d5 = load(tile, at + 3 * step), load(tile, at + 4 * step), load(tile, at + 5 * step)
    near, near_odd, far, far_odd = d4 - FAR2 * d2, d3 - FAR2 * d1, d4 - NEAR2 * d2, d3 - NEAR2 * d1
    store(out, to, near - NEAR2 * (d2 - FAR2 * d0))
    store(out, to + stride, near + NEAR * near_odd)
    store(out, to + 2 * stride, near - NEAR * near_odd)
    store(out, to + 3 * stride, far + FAR * far_odd)
    store(out, to + 4 * stride, far - FAR * far_odd)
    store(out, to + 5 * stride, d5 - FAR2 * d3 - NEAR2 * near_odd)


@numba.njit(forceinline=True)
def _output_line(tile: Any, at: int, step: int, out: Any, to: int, stride: int) -> None:
    """Aᵀm, for the six vectors m that lie `step` apart."""
    m1, m2 = load(tile, at + step), load(tile, at + 2 * step)
    m3, m4 = load(tile, at + 3 * step), load(tile, at + 4 * step)
    near, near_odd, far, far_odd = m1 + m2, m1 - m2, m3 + m4, m3 - m4
    store(out, to, load(tile, at) + near + far)
    store(out, to + stride, NEAR * near_odd + FAR * far_odd)
    store(out, to + 2 * stride, NEAR2 * near + FAR2 * far)
    store(out, to + 3 * stride, load(tile, at + 5 * step) + NEAR * NEAR2 * near_odd + FAR * FAR2 * far_odd)


@numba.njit(forceinline=True)
def _place(tile: int, size: Any) -> tuple[int, int, int]:
    """A tile's image, and its first row and column."""
    down, across = (size[0] + 3) // 4, (size[1] + 3) // 4
    return tile // (down * across), tile // across % down * 4, tile % across * 4


@numba.njit(no_cpython_wrapper=True, error_model="numpy")
def _transform_inputs(x: Any, entry: Any, first: int, count: int, tile: Any, out: Any, stride: int) -> None:
    """Writes `count` tiles to `out` as [POINTS, groups, I / LANES, ROWS, LANES], the points `stride` apart."""
    scale, shift, floor = entry
    _, height, width, inputs = x.shape
    for t in range(count):
        image, top, left = _place(first + t, (height, width))
        for c in range(0, inputs, LANES):
            gain, offset = load(scale, image * inputs + c), load(shift, image * inputs + c)
            for i in range(6):
                row = top + i - 1
                for j in range(6):
                    column = left + j - 1
                    if 0 <= row < height and 0 <= column < width:
                        value = load(x, ((image * height + row) * width + column) * inputs + c)
                        store(tile, (6 * i + j) * LANES, at_least(value * gain + offset, floor))
                    else:
                        store(tile, (6 * i + j) * LANES, 0)
            for j in range(6):
                _input_line(tile, j * LANES, 6 * LANES, tile, j * LANES, 6 * LANES)
            to = t // ROWS * ROWS * inputs + c * ROWS + t % ROWS * LANES
            for i in range(6):
                _input_line(tile, 6 * i * LANES, LANES, out, to + 6 * i * stride, stride)


@numba.njit(no_cpython_wrapper=True, error_model="numpy")
def _transform_outputs(
    sums: Any, stride: int, panel: int, first: int, count: int, tile: Any, finish: Any, zoom: int, y: Any
) -> None:
    """Finishes one panel of channels from `sums` [POINTS, tiles, PANEL], the points `stride` apart."""
    scale, bias, noise, strength, slope, limit = finish
    _, height, width, outputs = y.shape
    for t in range(count):
        image, top, left = _place(first + t, (height // zoom, width // zoom))
        for channel in range(panel * PANEL, min((panel + 1) * PANEL, zoom * zoom * outputs), LANES):
            phase, c = channel // outputs, channel % outputs
            for j in range(6):
                at = j * stride + t * PANEL + channel % PANEL
                _output_line(sums, at, 6 * stride, tile, j * LANES, 6 * LANES)
            for i in range(4):
                _output_line(tile, 6 * i * LANES, LANES, tile, (24 + 4 * i) * LANES, LANES)
            gain, offset, grain = load(scale, image * outputs + c), load(bias, c), load(strength, c)
            for i in range(4):
                row = (top + i) * zoom + phase // 2
                for j in range(4):
                    column = (left + j) * zoom + phase % 2
                    if row < height and column < width:
                        value = load(tile, (24 + 4 * i + j) * LANES) * gain + offset
                        if len(noise):
                            value = value + grain * noise[np.uintp(row * width + column)]
                        value = activate(value, slope, limit)
                        store(y, ((image * height + row) * width + column) * outputs + c, value)


@numba.njit(no_cpython_wrapper=True, error_model="numpy")
def _block(x: Any, entry: Any, kernel: Any, finish: Any, y: Any, first: int, count: int, scratch: Any) -> None:
    inputs, groups = x.shape[3], (count + ROWS - 1) // ROWS
    # The odd vector keeps the points out of one another's cache sets.
    tiles_stride, sums_stride = groups * ROWS * inputs + LANES, groups * ROWS * PANEL + LANES
    tile, tiles = scratch, scratch[2 * POINTS * LANES :]
    sums = tiles[POINTS * tiles_stride :]
    _transform_inputs(x, entry, first, count, tile, tiles, tiles_stride)
    for panel in range(len(kernel)):
        for point in range(POINTS):
            weights = (panel * POINTS + point) * inputs * PANEL
            for row in range(0, groups * ROWS, ROWS):
                source, target = point * tiles_stride + row * inputs, point * sums_stride + row * PANEL
                multiply(tiles, source, kernel, weights, sums, target, inputs // LANES)
        _transform_outputs(sums, sums_stride, panel, first, count, tile, finish, y.shape[1] // x.shape[1], y)


@numba.njit(nogil=True, cache=True, parallel=True)
def _run(scratch: Any, x: Any, entry: Any, kernel: Any, finish: Any, y: Any, edges: Any) -> None:
    """Worker w takes the blocks between `edges[w]`."""
    scale, shift, floor = entry
    gain, bias, noise, strength, slope, limit = finish
    for worker in numba.prange(len(edges)):
        for block in range(edges.shape[1] - 1):
            first, last = edges[worker, block], edges[worker, block + 1]
            if first < last:
                after = gain, bias, noise, strength, slope, limit
                _block(x, (scale, shift, floor), kernel, after, y, first, last - first, scratch[worker])


def pack(phases: Tensor) -> np.ndarray:
    """Kernels [P, O, I, 3, 3], transformed and laid out as [P O / PANEL, POINTS, I, PANEL].

    P is 1, or 4 for the pixels of a 2×2 cell in a layer that doubles the size.
    """
    weight = F.pad(phases.flatten(3), (0, 0, 0, -phases.shape[2] % LANES, 0, -phases.shape[1] % LANES)).flatten(0, 1)
    panels = F.pad(weight, (0, 0, 0, 0, 0, -len(weight) % PANEL)).unflatten(0, (-1, PANEL))
    packed = aligned(len(panels), POINTS, weight.shape[1], PANEL)
    points = [0, NEAR, -NEAR, FAR, -FAR]
    rows = [[p**k / math.prod(p - q for q in points if q != p) for k in range(3)] for p in points]
    line = torch.tensor([*rows, [0, 0, 1]], dtype=torch.float64)
    transform = torch.kron(line, line).float()
    torch.matmul(transform, panels.permute(0, 3, 2, 1).flatten(2), out=torch.from_numpy(packed).flatten(2))
    return packed


def _filled(values: Tensor | None, default: float, *shape: int) -> np.ndarray:
    """`values` or else `default`, broadcast to `shape` and padded to whole vectors."""
    filled = np.zeros((*shape[:-1], whole_vectors(shape[-1])), np.float32)
    filled[..., : shape[-1]] = default if values is None else values.numpy(force=True)
    return filled


def convolve(x: Tensor, kernel: np.ndarray, around: Around, outputs: int, zoom: int) -> Tensor:
    """Runs a packed kernel over x [N, I, H, W], giving channels-last [N, outputs, zoom H, zoom W]."""
    count, inputs, height, width = x.shape
    floor = np.float32(-math.inf if around.shift is None else 0)
    entry = _filled(around.before, 1, count, inputs), _filled(around.shift, 0, count, inputs), floor
    noise = torch.empty(0) if around.noise is None else around.noise.expand(zoom * height, zoom * width)
    finish = (
        _filled(around.after, 1, count, outputs),
        _filled(around.bias, 0, outputs),
        noise.numpy(force=True).ravel(),
        _filled(around.strength, 0, outputs),
        np.float32(1 if around.slope is None else around.slope),
        np.float32(math.inf if around.clamp is None else around.clamp),
    )
    y = aligned(count, zoom * height, zoom * width, whole_vectors(outputs))
    tiles = count * math.ceil(height / 4) * math.ceil(width / 4)
    groups = math.ceil(tiles / ROWS)
    workers = worker_count(groups)
    # Narrow layers keep a block within the second-level cache; wide ones must reuse their weights more.
    blocks = math.ceil(groups / workers / max(2, inputs // 64))
    cuts = np.arange(workers)[:, None] * blocks + np.arange(blocks + 1)
    edges = np.minimum(cuts * groups // (workers * blocks) * ROWS, tiles)
    rows = math.ceil(groups / (workers * blocks)) * ROWS
    scratch = POINTS * (rows * (whole_vectors(inputs) + PANEL) + 4 * LANES)
    launch(_run, workers, scratch, as_pixels(x), entry, kernel, finish, y, edges)
    return from_pixels(y, outputs)
