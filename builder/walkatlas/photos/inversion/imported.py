"""Latents that another tool has already found for the photos."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import torch
from pydantic import Field, PrivateAttr

from walkatlas.checkpoints.files import read
from walkatlas.checkpoints.latents import as_codes, latents_in
from walkatlas.config.fields import File, Files
from walkatlas.errors import WalkatlasError, some
from walkatlas.files import read_lines
from walkatlas.photos.album import Album, Names, Photo
from walkatlas.photos.inversion.base import Inversion, Invert
from walkatlas.photos.inversion.inverter import Inverter


class Imported(Inversion):
    # Excluded from any record of the config, since such files are often named after their photos.
    latents: Files = Field(exclude=True)
    """Files from NVlabs' or rosinality's projector, e4e or ReStyle. One with a single code is named after its photo."""
    latents_key: str | None = None
    """In files of several named entries, the one that holds the codes."""
    order: File | None = None
    """For a file that names no photos, as e4e's does not: a text file with each code's photo on a line."""

    _found: dict[Photo, np.ndarray] = PrivateAttr()

    def check(self, inverter: Inverter, album: Album) -> None:
        names = Names(album)
        found: dict[Photo, np.ndarray] = {}
        for choices, latent in self._entries(inverter):
            if photo := next(filter(None, map(names.find, choices)), None):
                if photo in found and photo not in album.copy_paths:
                    raise WalkatlasError(f"latents holds two codes for {album.name(photo)}. Remove one.")
                found.setdefault(photo, latent)
        self._found = dict(zip(found, np.broadcast_arrays(*found.values()), strict=True))
        if lacking := sorted(album.name(photo) for photo in album.photos if photo not in found):
            raise WalkatlasError(
                f"latents holds no code for {some(lacking)}. Invert those too, or move them out of {album.folder}."
            )

    def _entries(self, inverter: Inverter) -> Iterator[tuple[Sequence[str], np.ndarray]]:
        """Each latent [R, D], with the names that may be its photo's."""
        named: list[tuple[Path, str | None, np.ndarray]] = []
        space = inverter.space.lower()
        for path in self.latents:
            own = [
                (path, found.name, np.atleast_2d(latent).astype(np.float32))
                for found in latents_in(read(path), path, space, self.latents_key, "latents_key")
                for latent in as_codes(inverter.generator, found.array, path, space, found.one_each or not self.order)
            ]
            if len({name for _, name, _ in own}) < len(own) and not self.order:
                raise WalkatlasError(
                    f"{path} holds {len(own)} codes and does not say whose they are. List the photos in that "
                    'order, one on each line, and name the list with order = "file.txt".'
                )
            named += own
        if self.order is None:
            # NVlabs' projector gives every file one name, in a folder for each photo.
            for path, name, latent in named:
                yield [*filter(None, [name]), path.with_suffix("").as_posix(), path.parent.as_posix()], latent
            return
        lines = read_lines(self.order)
        if len(lines) != len(named):
            raise WalkatlasError(f"{self.order} names {len(lines)} photos, but latents holds {len(named)} codes.")
        yield from (([line], latent) for line, (_, _, latent) in zip(lines, named, strict=True))

    def origin(self, inverter: Inverter) -> str:
        return f"Codes in {inverter.space} that another tool found."

    def key(self, photo: Photo) -> object:
        return self._found[photo]

    def begin(self, inverter: Inverter) -> Invert:
        return lambda _, photos: torch.from_numpy(np.stack([self._found[each] for each in photos])).to(inverter.device)
