"""A folder of photos: which files can be read, and their pixels as the generator would frame them."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from pi_heif import register_heif_opener
from PIL import Image, ImageOps
from torch import Tensor

from walkatlas.errors import WalkatlasError, some, warn
from walkatlas.files import sha256_of

FORMATS = ("JPEG", "PNG", "WEBP", "TIFF", "BMP", "GIF", "AVIF", "HEIF", "JPEG2000", "PPM")
"""Not all that Pillow knows, since it hands some formats to other programs."""
NOT_PHOTOS = {".csv", ".tsv", ".xlsx", ".txt", ".md", ".json", ".xmp", ".db", ".ini", ".npy", ".npz", ".pt"}

register_heif_opener()


@dataclass(frozen=True)
class Photo:
    path: Path
    digest: str
    """Of the file's bytes, so that renaming a photo costs nothing."""


@dataclass(frozen=True)
class Framing:
    channels: int
    height: int
    width: int
    fit: str = "crop"

    def pixels(self, path: Path) -> np.ndarray:
        """[H, W, C], uint8: upright, on white where it is transparent, and cropped or padded to the frame."""
        with Image.open(path, formats=FORMATS) as stored:
            stored.draft(None, (2 * max(self.height, self.width),) * 2)
            image = ImageOps.exif_transpose(stored)
        if image.mode.startswith("I"):
            # Pillow would clip sixteen bits to eight, not scale them.
            image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
        if image.has_transparency_data:
            image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
        image = image.convert("L" if self.channels == 1 else "RGB")
        fit = ImageOps.fit if self.fit == "crop" else ImageOps.pad
        return np.atleast_3d(np.asarray(fit(image, (self.width, self.height), Image.Resampling.LANCZOS)))

    def images(self, photos: Sequence[Photo], device: torch.device) -> Tensor:
        """[N, C, H, W] in [-1, 1]."""
        with ThreadPoolExecutor(torch.get_num_threads()) as pool:
            pixels = np.stack(list(pool.map(self.pixels, (photo.path for photo in photos))))
        return from_bytes(torch.from_numpy(pixels).to(device))


def from_bytes(pixels: Tensor) -> Tensor:
    """uint8 [N, H, W, C] as images [N, C, H, W] in [-1, 1]."""
    return pixels.permute(0, 3, 1, 2) / 127.5 - 1


def _photo(path: Path) -> Photo | None:
    try:
        # Decoded in full, since a truncated file opens without complaint.
        Framing(3, 8, 8).pixels(path)
        return Photo(path, sha256_of(path))
    except Exception:  # Damage can surface as any error of the decoder that meets it.
        return None


def read_examples(paths: Sequence[Path], key: str) -> list[Photo]:
    """The photos that the config names under `key`."""
    photos = list(map(_photo, paths))
    if unreadable := [path for path, photo in zip(paths, photos, strict=True) if photo is None]:
        raise WalkatlasError(f"photos.{key}: {some(unreadable)} cannot be read as a picture. Name others.")
    return list(filter(None, photos))


@dataclass
class Album:
    folder: Path
    photos: list[Photo]
    """In the order of their digests, which says nothing of their names or places."""
    unreadable: int
    copies: int

    @classmethod
    def read(cls, folder: Path) -> "Album":
        paths = [
            path
            for path in sorted(folder.rglob("*"), key=lambda path: (len(path.parts), path))
            if path.is_file() and path.suffix.lower() not in NOT_PHOTOS
            if not any(part.startswith(".") for part in path.relative_to(folder).parts)
        ]
        with ThreadPoolExecutor(torch.get_num_threads()) as pool:
            found = list(pool.map(_photo, paths))
        distinct = {photo.digest: photo for photo in reversed(found) if photo}
        unreadable = [path.relative_to(folder) for path, photo in zip(paths, found, strict=True) if photo is None]
        copies = [photo.path.relative_to(folder) for photo in found if photo and distinct[photo.digest] != photo]
        if unreadable:
            warn(f"Files in {folder} that cannot be read as pictures are skipped: {some(unreadable)}.")
        if copies:
            warn(f"Files in {folder} that are exact copies of others are skipped: {some(copies)}.")
        if not distinct:
            raise WalkatlasError(f"photos.folder: {folder} holds no picture in any of {', '.join(FORMATS)}.")
        return cls(folder, [distinct[digest] for digest in sorted(distinct)], len(unreadable), len(copies))

    def name(self, photo: Photo) -> str:
        return photo.path.relative_to(self.folder).as_posix()
