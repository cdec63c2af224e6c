"""A network's identity in the cache."""

import itertools
import sys
from collections.abc import Callable
from pathlib import Path
from types import CodeType, FunctionType

import numpy as np
import torch
from torch import Tensor, nn

from walkatlas.cache import Cache, digest
from walkatlas.errors import WalkatlasError

PROBE_VALUES = 8192


def _plain(value: object) -> bool:
    return isinstance(value, int | float | str) or (isinstance(value, tuple | list) and all(map(_plain, value)))


def tensor_bytes(tensor: Tensor) -> np.ndarray:
    dense = tensor.detach().cpu().to_dense()
    return (dense.dequantize() if dense.is_quantized else dense).contiguous().reshape(-1).view(torch.uint8).numpy()


def _instructions(kind: type) -> list[object]:
    """What a class's methods do, for one from a notebook, which has no file to hash."""
    if getattr(sys.modules.get(kind.__module__), "__file__", None):
        return []
    codes = [value.__code__ for value in vars(kind).values() if isinstance(value, FunctionType)]
    for code in codes:
        codes += [constant for constant in code.co_consts if isinstance(constant, CodeType)]
    return [(code.co_code, code.co_names, list(filter(_plain, code.co_consts))) for code in codes]


def contents(module: nn.Module) -> str:
    """A hash of a module's tensors, plain settings, and the source files of its classes."""
    parts: list[object] = []
    for name, part in module.named_modules():
        values = vars(part) | dict(part.named_parameters(recurse=False)) | dict(part.named_buffers(recurse=False))
        tensors = {
            key: digest(tensor_bytes(value), value.shape) for key, value in values.items() if isinstance(value, Tensor)
        }
        parts.append(
            (
                name,
                type(part).__name__,
                _instructions(type(part)),
                tensors,
                {key: v for key, v in values.items() if _plain(v)},
            )
        )
    files = {getattr(sys.modules.get(type(part).__module__), "__file__", None) for part in module.modules()}
    return digest(parts, sorted(Path(file).read_bytes() for file in files if file and Path(file).is_file()))


def _close(first: np.ndarray, second: np.ndarray, tolerance: float) -> bool:
    return first.shape == second.shape and np.allclose(first, second, tolerance, tolerance * np.abs(first).max())


def check_finite(values: np.ndarray, what: str) -> None:
    if values.dtype.kind == "f" and not np.isfinite(values).all():
        raise WalkatlasError(
            f"{what} gave values that are not finite (NaN or infinity). Check its weights and its input range; "
            "if only far steps are affected, lower the extent."
        )


def probe(run: Callable[[slice], Tensor], what: str) -> Tensor:
    """A network's output for all of a few fixed inputs, after checking that the first gives the same alone."""
    together = run(slice(None))
    first, alone = together[:1].float().cpu().numpy(), run(slice(1)).float().cpu().numpy()
    check_finite(together.float().cpu().numpy(), what)
    if not _close(first, alone, 1e-3):
        raise WalkatlasError(
            f"{what} gives different results for the same input. Fix any noise it draws, and any statistics "
            "it takes over the batch: in eval mode an output must depend on its own input alone."
        )
    return together


def identify(cache: Cache, parts: object, output: Tensor) -> str:
    """The key of a network with the hashed `parts`, whose probe gave `output`.

    A factory can read files and globals that no hash sees. Networks that hash alike but whose outputs differ
    by more than rounding therefore take successive keys.
    """
    values = output.flatten().float().cpu().numpy()
    values = values[np.linspace(0, len(values) - 1, min(len(values), PROBE_VALUES)).astype(int)]
    for variant in itertools.count():
        stored = cache.remember(("probe", parts, variant), lambda: {"values": values})["values"]
        if _close(stored, values, 2e-5):
            # Named for the stored output, so that a pruned probe can never lend its key to another network.
            return digest(parts, stored)
    raise AssertionError
