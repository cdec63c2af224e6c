"""The layouts in which latents are saved."""

import re
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from walkatlas.checkpoints.arrays import as_array, entry_of
from walkatlas.checkpoints.formats import KEYS_SHOWN
from walkatlas.errors import WalkatlasError, some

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
