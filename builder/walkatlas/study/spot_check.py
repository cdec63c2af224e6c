"""Rendering a few of a study's frames again, to see that a user's networks still give what the cache was made from."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, islice
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as F

from walkatlas.cache import digest
from walkatlas.editions import Edition
from walkatlas.fingerprint import check_finite
from walkatlas.render.codes import Codes
from walkatlas.render.edits import Edit
from walkatlas.render.frames import Frames
from walkatlas.render.measures import Measure
from walkatlas.render.spaces import Model, Space

FEWEST_FRAMES, MOST_FRAMES = 4, 64
PIXELS = 1 << 20
"""Between those bounds, one check renders frames of this many pixels in all."""
BATCHES = 4
"""A full check takes this many, whatever the build's batch size."""
SKETCH_SIDE = 8


class StaleResults(Exception):
    """A network has changed. Its edition has been ended, so opening the study again gives it a new key."""


def sketch(images: Tensor, _: Tensor) -> Tensor:
    """Each cell's mean and one of its pixels [B, E]. Lifted clear of 0, so that mid-grey is no harder to match."""
    parts = F.adaptive_avg_pool2d(images, SKETCH_SIDE), F.interpolate(images, (SKETCH_SIDE, SKETCH_SIDE))
    return torch.cat(parts, dim=1).flatten(1) / 2 + 1


@dataclass(frozen=True)
class Spot:
    key: str
    space: Space
    code: Codes
    point: Tensor
    """[1, 1, R, D]"""


@dataclass
class SpotCheck:
    model: Model
    """In float32, as the measures are."""
    networks: Sequence[tuple[Edition, Measure]]
    """Those that run a user's code. The others hold nothing that their hashes miss."""
    frame: tuple[int, int]

    @property
    def most(self) -> int:
        return min(max(PIXELS // (self.frame[0] * self.frame[1]), FEWEST_FRAMES), MOST_FRAMES)

    def add_files(self, paths: set[Path]) -> None:
        """Notes files that were first read after the keys were made."""
        for edition, _ in self.networks:
            edition.add_files(paths)

    def mark_used(self) -> None:
        for edition, _ in self.networks:
            edition.mark_used()

    def stills(self, codes: Codes) -> Iterable[Spot]:
        for at in range(len(codes)):
            code = codes[at : at + 1]
            yield Spot(code.key(), self.model.space(), code, self.model.batch(code).latent[:, None])

    def ends(self, code: Codes, edit: Edit, t: np.ndarray) -> Iterable[Spot]:
        """The first and last frames of one code's walk."""
        space, points, key = self.model.space(edit.space.name, edit.space.layers), edit.walk(code, t), edit.key(code, t)
        for step in (0, -1):
            yield Spot(digest(code.key(), key, step), space, code, points[:, [step]])

    def check(self, spots: Iterable[Spot]) -> None:
        """Raises StaleResults if any of the first spots has changed."""
        if not self.networks:
            return
        taken = dict(self._render(islice(spots, self.most)))
        changed = []
        for edition, measure in self.networks:
            rows = {digest(measure.key, key): row[measure.key].flatten().cpu().numpy() for key, row in taken.items()}
            check_finite(np.stack(list(rows.values())), measure.name)
            if not edition.confirm(rows):
                changed.append(measure.name)
        if changed:
            raise StaleResults(f"{changed[0]} has changed since its results were cached, so they are made again.")

    def _render(self, spots: Iterable[Spot]) -> Iterator[tuple[str, dict[str, Tensor]]]:
        """Each spot's key, and its rows by the key of their measure."""
        frames, measures = Frames(self.most // BATCHES), [measure for _, measure in self.networks]
        for (space, _), alike in groupby(spots, lambda spot: (spot.space, spot.point.shape)):
            group = list(alike)
            batch = self.model.batch(Codes.join([spot.code for spot in group]))
            taken = frames.measure(space, batch, torch.cat([spot.point for spot in group]), measures, lambda _: None)
            for at, spot in enumerate(group):
                yield spot.key, {key: rows[at] for key, rows in taken.items()}
