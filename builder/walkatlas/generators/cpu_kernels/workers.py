"""Memory and threads for the numba kernels, which keep to torch's thread count."""

import math
import threading
from collections.abc import Callable
from typing import Any

import numba
import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as F

from walkatlas.generators.cpu_kernels.simd import LANES

_one_at_a_time = threading.Lock()
"""Some of numba's thread pools abort when two threads use them."""


def aligned(*shape: int) -> np.ndarray:
    """Memory from NumPy, which asks for huge pages: they spare large activations most of their page faults."""
    size = math.prod(shape)
    spare = np.empty(size + LANES, np.float32)
    start = -spare.ctypes.data // 4 % LANES
    return spare[start : start + size].reshape(shape)


def whole_vectors(count: int) -> int:
    return count + -count % LANES


def as_pixels(x: Tensor) -> np.ndarray:
    """[N, C, H, W] as contiguous [N, H, W, C], with zeros added to fill the last vector of channels."""
    pixels = x.detach().permute(0, 2, 3, 1)
    spare = -x.shape[1] % LANES
    return (F.pad(pixels, (0, spare)) if spare else pixels).contiguous().numpy()


def from_pixels(pixels: np.ndarray, channels: int) -> Tensor:
    return torch.from_numpy(pixels).permute(0, 3, 1, 2)[:, :channels]


def worker_count(jobs: int) -> int:
    return min(torch.get_num_threads(), numba.config.NUMBA_NUM_THREADS, jobs)


def launch(kernel: Callable[..., None], workers: int, scratch_size: int, *arguments: Any) -> None:
    """Runs `kernel(scratch, *arguments)`, where each worker has one row of `scratch` to itself."""
    scratch = aligned(workers, whole_vectors(scratch_size))
    scratch.fill(0)  # Kernels compute on its unused parts too, where subnormal numbers would be slow.
    threads = torch.get_num_threads()
    with _one_at_a_time:
        others = numba.get_num_threads()
        numba.set_num_threads(workers)
        kernel(scratch, *arguments)
        numba.set_num_threads(others)
    # Starting numba's pool can reset the thread count of the OpenMP runtime that it shares with torch.
    if torch.get_num_threads() != threads:
        torch.set_num_threads(threads)
