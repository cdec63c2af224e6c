"""The layouts in which direction files are published."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch

from walkatlas.checkpoints.files import Npz, Safetensors, as_array, entry_of, read
from walkatlas.checkpoints.formats import KEYS_SHOWN
from walkatlas.directions.saved import SavedWeights, read_saved
from walkatlas.errors import WalkatlasError, some


@dataclass
class DirectionFile:
    format: str
    array: np.ndarray
    """As stored, or [C, 1, D] where the format says that it holds C separate directions."""
    space: str | None = None
    layers: list[int] | None = None
    generator: str | None = None
    """The identity of the generator that it belongs to, where the file records one."""
    weighted: SavedWeights | None = None
    """For a direction saved as weights on images. `array` is then empty until its vector is remade."""


def _separate(array: np.ndarray) -> np.ndarray:
    return array.reshape(len(array), 1, -1)


def _ganspace_edit(content: dict[str, Any], path: Path) -> DirectionFile:
    if content.get("edit_type", "latent") != "latent":
        raise WalkatlasError(f"{path} is a GANSpace edit of type {content['edit_type']!r}. Export it as a latent edit.")
    start, stop, sigma = content.get("edit_start"), content.get("edit_end"), content.get("sigma_range", 1)
    if not (isinstance(start, int | np.integer) and isinstance(stop, int | np.integer) and 0 <= start < stop < 1000):
        raise WalkatlasError(f"{path} is a GANSpace edit whose edit_start and edit_end are not a range of layers.")
    # The slider's signed setting is what the edit's name describes.
    sign = -1 if isinstance(sigma, int | float | np.number) and float(sigma) < 0 else 1
    vector = sign * as_array(content["lat_comp"], path).reshape(1, 1, -1)
    return DirectionFile("GANSpace edit", vector, str(content["latent_space"]).lower(), list(range(start, stop)))


def _orthogonal_deformator(content: dict[str, Any], path: Path) -> DirectionFile:
    """GANLatentDiscovery trains M, and shifts a code along a column of the rotation expm(M − Mᵀ)."""
    half = as_array(content["log_mat_half"], path)
    if half.shape != (len(half), len(half)):
        raise WalkatlasError(f"{path} has a log_mat_half of shape {list(half.shape)}, which should be square.")
    rotation = torch.linalg.matrix_exp(torch.from_numpy(half - half.T))
    return DirectionFile("GANLatentDiscovery deformator", _separate(as_array(rotation, path).T))


def _linear_deformator(content: dict[str, Any], path: Path) -> DirectionFile:
    """Its directions are the weight's columns. The bias shifts every walk alike, and is part of none."""
    return DirectionFile("GANLatentDiscovery deformator", _separate(as_array(content["linear.weight"], path).T))


def _plain_entry(content: dict[str, Any], path: Path) -> np.ndarray | None:
    """A dict's only array, if it can be read in one way alone."""
    if len(content) != 1:
        return None
    ((name, value),) = content.items()
    if not isinstance(value, np.ndarray | torch.Tensor):
        return None
    array = as_array(value, path)
    one_vector = array.size == max(array.shape) or repeats(array.reshape(-1, array.shape[-1]))
    if one_vector or name == "arr_0":  # numpy.savez's name for an array that was given none
        return array
    # These formats cannot hold an array without naming it. A layer's weight, or any square, may be meant by columns.
    doubtful = str(name).endswith("weight") or array.shape[-1] == array.shape[-2]
    return array if isinstance(content, Npz | Safetensors) and not doubtful else None


def read_directions(path: Path, key: str | None = None) -> DirectionFile:
    """With `key`, that entry of a dict is read as a plain array, whatever the file's layout."""
    if key is not None:
        return DirectionFile("array", as_array(entry_of(read(path), key, path), path))
    saved = read_saved(path)
    if isinstance(saved, SavedWeights):
        return DirectionFile("Compass direction", np.empty(0), saved.space, generator=saved.generator, weighted=saved)
    if saved:
        return DirectionFile("Compass direction", np.array(saved.vector), saved.space, generator=saved.generator)
    content = read(path)
    if not isinstance(content, dict):
        return DirectionFile("array", as_array(content, path))
    if "lat_comp" in content and "latent_space" in content:
        return _ganspace_edit(content, path)
    if "lat_comp" in content:
        return DirectionFile("GANSpace components", _separate(as_array(content["lat_comp"], path)))
    if "comp" in content and "std" in content:
        return DirectionFile("e4e principal components", _separate(as_array(content["comp"], path)), "w")
    if "eigvec" in content:
        return DirectionFile("rosinality factors", _separate(as_array(content["eigvec"], path).T), "w")
    if set(content) == {"log_mat_half"}:
        return _orthogonal_deformator(content, path)
    if set(content) - {"linear.bias"} == {"linear.weight"}:
        return _linear_deformator(content, path)
    if (array := _plain_entry(content, path)) is not None:
        return DirectionFile("array", array)
    raise WalkatlasError(
        f"{path} is in no known layout (its keys: {some(content, KEYS_SHOWN)}). If an entry is a direction, or has one "
        'in each row, name it with key = "...". Otherwise save the direction alone, with numpy.save.'
    )


def repeats(rows: np.ndarray) -> bool:
    """Whether rows [R, D] are one row over and over, as in most 18×512 collections."""
    return np.allclose(rows, rows[0], rtol=0, atol=1e-6 * np.abs(rows).max())
