"""Codes: drawn from seeds, or read from files of latents."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from walkatlas.cache import digest
from walkatlas.checkpoints.files import read
from walkatlas.checkpoints.latents import latents_in
from walkatlas.errors import WalkatlasError
from walkatlas.generators.base import Generator

FEW_CLASSES = 20
"""No more than a small study has walks, so that taking them in order misses none."""
GOLDEN = (5**0.5 - 1) / 2


def class_order(count: int) -> np.ndarray:
    """The order [count] in which seeds take the chosen classes, of which any stretch is spread evenly over them all.

    Lists of classes are sorted, as ImageNet's begins with fish and birds, so the first ones are no fair sample.
    """
    places = np.arange(count)
    return places if count <= FEW_CLASSES else np.argsort(np.argsort(places * GOLDEN % 1))


def concatenate(parts: Sequence[np.ndarray]) -> np.ndarray:
    """Latents end to end. In W, those with one row [n, 1, D] are repeated for each layer if others have more."""
    shape = np.broadcast_shapes(*(part.shape[1:] for part in parts))
    return np.concatenate([np.broadcast_to(part, (len(part), *shape)) for part in parts])


@dataclass(frozen=True)
class Codes:
    ids: np.ndarray
    """Seeds, or rows of a file [N]."""
    latents: np.ndarray
    """Z [N, D], or W [N, R, D] with one row or L. Codes given in W are never truncated."""
    labels: np.ndarray | None

    def __len__(self) -> int:
        return len(self.ids)

    def __getitem__(self, rows: slice | np.ndarray) -> "Codes":
        return Codes(self.ids[rows], self.latents[rows], None if self.labels is None else self.labels[rows])

    @staticmethod
    def join(parts: Sequence["Codes"]) -> "Codes":
        labels = [part.labels for part in parts if part.labels is not None]
        ids, latents = np.concatenate([part.ids for part in parts]), concatenate([part.latents for part in parts])
        return Codes(ids, latents, np.concatenate(labels) if labels else None)

    @property
    def in_w(self) -> bool:
        return self.latents.ndim == 3

    def key(self) -> str:
        return digest(self.latents, self.labels)


@dataclass(frozen=True)
class Sampler:
    """Gives each code its class too: code number i has the one at place i mod C of `class_order`."""

    generator: Generator
    classes: Sequence[int]
    class_names: Sequence[str] = ()
    """Of all the generator's classes."""

    def draw(self, seeds: Sequence[int] | np.ndarray) -> Codes:
        """Each code from its own seed, as NVlabs draws it."""
        random = np.random.RandomState()
        z = np.empty((len(seeds), self.generator.z_dim), np.float32)
        for row, seed in zip(z, seeds, strict=True):
            random.seed(seed)
            row[:] = random.randn(len(row))
        return self._labelled(np.asarray(seeds, np.int64), z)

    def read(self, paths: Sequence[Path], space: str, key: str | None = None) -> Codes:
        """The latents of every file in turn. `space` is "z" or "w", and `key` picks an entry of each file."""
        parts = [
            self.shaped(found.array, path, space, found.one_each or len(paths) > 1)
            for path in paths
            for found in latents_in(read(path), path, space, key, "walks.codes_key")
        ]
        latents = concatenate(parts).astype(np.float32)
        if space == "w" and (latents == latents[:, :1]).all():
            latents = latents[:, :1].copy()
        return self._labelled(np.arange(len(latents)), latents)

    def _labelled(self, ids: np.ndarray, latents: np.ndarray) -> Codes:
        order = np.array(self.classes)[class_order(len(self.classes))]
        return Codes(ids, latents, order[ids % len(order)] if self.classes else None)

    def shaped(self, array: np.ndarray, path: Path, space: str, one_each: bool) -> np.ndarray:
        """An array from `path` as Z [N, D] or W [N, R, D]. With `one_each`, L rows are taken for one W+ code."""
        generator, shape = self.generator, list(array.shape)
        if space == "w" and not generator.num_ws:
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
