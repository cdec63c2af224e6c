"""The layouts in which latents are saved."""

import re
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from walkatlas.checkpoints.files import as_array, entry_of
from walkatlas.checkpoints.formats import KEYS_SHOWN
from walkatlas.errors import WalkatlasError, some
from walkatlas.generators.base import Generator

SPACE_KEYS = {"w": ("w", "ws"), "z": ("z",)}
"""The names of entries that hold codes of a space."""
PLAIN_KEYS = ("latent", "latents", "codes")
PHOTO_NAME = re.compile(r".*\.(jpe?g|png|webp|tiff?|bmp|gif|avif|hei[cf]|jp2|ppm)", re.IGNORECASE)


class Latents(NamedTuple):
    array: np.ndarray
    name: str | None = None
    """What the file calls them, which may be a photo's name."""
    one_each: bool = False
    """Whether the file has an array for each code, so that L rows are one code in W+."""


def is_known_layout(content: Any) -> bool:
    """Whether a file's layout shows that it holds latents. A bare array may as well hold directions."""
    if not isinstance(content, dict):
        return isinstance(content, list | tuple)
    return _by_photo(content) or any(key in content for key in (*PLAIN_KEYS, *SPACE_KEYS["w"], *SPACE_KEYS["z"]))


def latents_in(content: Any, path: Path, space: str, key: str | None, setting: str) -> list[Latents]:
    """The latents in what was read from `path`, which should be of `space`, "z" or "w".

    `key` picks an entry of a dict, and `setting` is where a config gives it.
    """
    if key is not None:
        content = entry_of(content, key, path)
    if not isinstance(content, dict):
        return _all_of(content, None, path)
    if named := [name for name in (*SPACE_KEYS[space], *PLAIN_KEYS) if name in content]:
        return _all_of(content[named[0]], None, path)
    other = "z" if space == "w" else "w"
    if named := [name for name in SPACE_KEYS[other] if name in content]:
        raise WalkatlasError(
            f'{path} calls its codes "{named[0]}", and codes in {space.upper()} were asked for. Correct the space, '
            f'or set {setting} = "{named[0]}" if the name is wrong.'
        )
    if not content:
        raise WalkatlasError(f"{path} holds no latents.")
    if _by_photo(content):
        return [Latents(_of_photo(entry, path), str(name), True) for name, entry in content.items()]
    if len(content) == 1:
        ((name, entry),) = content.items()
        return _all_of(entry, str(name), path)
    shapes = {getattr(entry, "shape", None) for entry in content.values()}
    if len(shapes) > 1 or None in shapes:
        raise WalkatlasError(
            f"{path} is in no known layout (its keys: {some(content, KEYS_SHOWN)}). "
            f'Name the entry that holds the codes with {setting} = "...".'
        )
    return [Latents(_one_code(as_array(entry, path)), str(name), True) for name, entry in content.items()]


def _by_photo(content: dict[Any, Any]) -> bool:
    """Whether each entry is a photo's: it has the photo's file name, or is a record of rosinality's projector."""
    return bool(content) and all(
        PHOTO_NAME.fullmatch(str(name)) or (isinstance(entry, dict) and "latent" in entry)
        for name, entry in content.items()
    )


def _of_photo(entry: Any, path: Path) -> np.ndarray:
    if isinstance(entry, list) and entry:
        entry = entry[-1]  # ReStyle lists its iterations.
    elif isinstance(entry, dict):
        entry = entry.get("latent")
    return _one_code(as_array(entry, path))


def _one_code(array: np.ndarray) -> np.ndarray:
    return array[None] if array.ndim == 2 and len(array) > 1 else array


def _all_of(entry: Any, name: str | None, path: Path) -> list[Latents]:
    if isinstance(entry, np.ndarray) and entry.dtype.hasobject and entry.ndim == 1:
        entry = list(entry)
    if isinstance(entry, list | tuple) and entry:
        return [Latents(as_array(item, path), name, True) for item in entry]
    return [Latents(as_array(entry, path), name)]


def as_codes(generator: Generator, array: np.ndarray, path: Path, space: str, one_each: bool) -> np.ndarray:
    """An array from `path` as Z [N, D] or W [N, R, D]. With `one_each`, L rows are taken for one W+ code."""
    shape = list(array.shape)
    if space == "w" and not generator.has_w:
        raise WalkatlasError(f"{path} is said to hold W codes, but a {generator.architecture} has no W space.")
    size, layers = (generator.w_dim if space == "w" else generator.z_dim), generator.num_ws
    array = np.atleast_2d(array)
    if array.shape[-1] != size or array.ndim > (3 if space == "w" else 2):
        wanted = f"[N, {size}] or [N, {layers}, {size}]" if space == "w" else f"[N, {size}]"
        raise WalkatlasError(f"{path} has shape {shape}, but this generator's {space.upper()} codes are {wanted}.")
    if space == "w" and array.ndim == 2:
        if len(array) == layers > 1 and not one_each and (array != array[0]).any():
            raise WalkatlasError(
                f"{path} has shape {shape}, which may be one W+ code or {layers} W codes. "
                f"Save it as [1, {layers}, {size}] for the first or [{layers}, 1, {size}] for the second."
            )
        array = array[None] if len(array) == layers else array[:, None]
    if space == "w" and array.shape[1] not in (1, layers):
        raise WalkatlasError(
            f"{path} has codes of {array.shape[1]} layers, and the generator has {layers}. "
            "The file probably belongs to another model."
        )
    return array
