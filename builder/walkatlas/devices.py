"""Where the networks run, and in which process."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

import torch

from walkatlas.errors import WalkatlasError

BATCH_PIXELS = {"cpu": 1 << 18, "other": 1 << 24}
"""A CPU is fastest when a batch's activations stay in its caches; a GPU when there is much to do at once."""
MOST_BATCH = 256


def choose_device(name: str | None) -> torch.device:
    """Default: CUDA when there is one. Under torchrun, each process takes its own GPU."""
    name = (name or ("cuda" if torch.cuda.is_available() else "cpu")).lower()
    if name == "cuda" and torch.cuda.is_available():
        name = f"cuda:{int(os.environ.get('LOCAL_RANK', 0)) % torch.cuda.device_count()}"
    try:
        device = torch.device(name)
        torch.zeros(1, device=device).item()
    except Exception:
        usable = ["cpu", *(f"cuda:{number}" for number in range(torch.cuda.device_count()))]
        raise WalkatlasError(f'torch cannot use the device "{name}" here. Choose from: {", ".join(usable)}.') from None
    if device.type == "cuda":
        torch.cuda.set_device(device)
    return device


def batch_size(device: torch.device, height: int, width: int) -> int:
    pixels = BATCH_PIXELS.get(device.type, BATCH_PIXELS["other"])
    return max(1, min(MOST_BATCH, pixels // (height * width)))


def halved(size: int, device: torch.device, item: str) -> int:
    """The batch size to try once the device has run out of memory."""
    if size == 1:
        raise WalkatlasError(
            f"{device} has too little memory for one {item}. Free some, or use --device cpu."
        ) from None
    return size // 2


def device_name(device: torch.device) -> str:
    return torch.cuda.get_device_name(device) if device.type == "cuda" else device.type.upper()


def process_rank() -> tuple[int, int]:
    """This process's number and the number of processes, as torchrun sets them."""
    if "TORCHELASTIC_RUN_ID" not in os.environ:
        return 0, 1
    return int(os.environ["RANK"]), int(os.environ["WORLD_SIZE"])


@contextmanager
def exact_arithmetic() -> Iterator[None]:
    """No gradients, and true float32: by default CUDA's convolutions round their inputs to ten bits."""
    with torch.no_grad(), torch.backends.cudnn.flags(enabled=True, benchmark=True, allow_tf32=False):
        yield
