"""Numbers out of a user's data file."""

from pathlib import Path
from typing import Any

import numpy as np
import torch

from walkatlas.errors import WalkatlasError, suggest


def as_array(value: Any, path: Path) -> np.ndarray:
    """A tensor or array that was read from `path`, as finite float64."""
    if isinstance(value, torch.Tensor) and not value.is_complex():
        value = value.detach().double().numpy()
    if not isinstance(value, np.ndarray) or value.dtype.kind not in "fiu" or not value.size or not value.ndim:
        raise WalkatlasError(f"{path} holds {type(value).__name__} where an array of numbers was expected.")
    if not np.isfinite(value).all():
        raise WalkatlasError(f"{path} holds values that are not finite (NaN or infinity).")
    return value.astype(np.float64)


def entry_of(content: Any, key: str, path: Path) -> Any:
    """The entry that a config names, of the dict that was read from `path`."""
    if not isinstance(content, dict):
        raise WalkatlasError(f'{path} has no named entries, so "{key}" picks nothing. Remove that key.')
    entries = {str(name): value for name, value in content.items()}
    if key not in entries:
        raise WalkatlasError(f'{path} has no entry "{key}". {suggest(key, entries)}')
    return entries[key]
