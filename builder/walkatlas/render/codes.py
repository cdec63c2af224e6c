"""Codes: drawn from seeds, or read from files of latents."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from walkatlas.attributes import fold
from walkatlas.caching.store import digest
from walkatlas.checkpoints.files import read
from walkatlas.checkpoints.latents import as_codes, latents_in
from walkatlas.errors import WalkatlasError, suggest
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

    def undoing(self, truncation: float) -> "Codes":
        """Codes that were found without truncation, for a model that has it and is to leave them as they are."""
        return self if self.in_w else replace(self, latents=self.latents / np.float32(truncation))

    def key(self) -> str:
        return digest(self.latents, self.labels)


@dataclass(frozen=True)
class Sampler:
    """Gives each code its class too: code number i has the one at place i mod C of `class_order`."""

    generator: Generator
    classes: Sequence[int]
    class_names: Sequence[str] = ()
    """Of all the generator's classes."""

    @classmethod
    def of(cls, generator: Generator, names: list[str] | None, chosen: Sequence[int | str] | None) -> "Sampler":
        """`names` are those of all the generator's classes, and `chosen` the ones to use."""
        names = names or [f"class {number}" for number in range(generator.classes)]
        if chosen and not generator.classes:
            raise WalkatlasError("Classes were chosen, but the generator has none. Leave them out.")
        by_name = {str(at): at for at in range(len(names))} | {fold(name): at for at, name in enumerate(names)}
        numbers = [
            by_name.get(fold(name), -1) if isinstance(name, str) else name for name in chosen or range(len(names))
        ]
        for name, number in zip(chosen or (), numbers, strict=False):
            if not 0 <= number < len(names):
                hint = suggest(name, names) if isinstance(name, str) else f"They run from 0 to {len(names) - 1}."
                raise WalkatlasError(f'The generator has no class "{name}". {hint}')
        return cls(generator, list(dict.fromkeys(numbers)), names)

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
            as_codes(self.generator, found.array, path, space, found.one_each or len(paths) > 1)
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
