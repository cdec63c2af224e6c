"""What the training scripts share: the processor's settings, the codes they draw and their schedule."""

import time
from collections.abc import Iterator

import torch
from torch import Tensor

from walkatlas.generators.layers import rms_normalise
from walkatlas.landscapes.factors import CAUSES, Z_DIM

WARM_UP = 100


def prepare(seed: int) -> None:
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    torch.manual_seed(seed)


def training_codes(count: int) -> Tensor:
    """Fresh codes [count, Z_DIM]: ordinary ones, truncated ones, and ones walked far along a cause."""
    codes = rms_normalise(torch.randn(count, Z_DIM)) * torch.empty(count, 1).uniform_(0.7, 1.1)
    walked = count // 2
    codes[torch.arange(walked), torch.randint(len(CAUSES), [walked])] = torch.empty(walked).uniform_(-2.6, 2.6)
    return codes


def schedule(steps: int, hold: float) -> Iterator[tuple[int, float]]:
    """Each step and its share of the peak rate, which holds for `hold` of the run and then falls to 0."""
    started, computed = time.monotonic(), time.process_time()
    for step in range(1, steps + 1):
        yield step, min(1, step / WARM_UP, (1 - step / steps) / (1 - hold))
    print(f"{steps} steps in {time.monotonic() - started:.0f} s, {time.process_time() - computed:.0f} s of CPU")
