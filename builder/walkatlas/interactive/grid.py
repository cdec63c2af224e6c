"""The sliders' grid: every combination of a few directions' steps, rendered at build time."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from walkatlas.interactive.mixer import Mixer
from walkatlas.render.codes import Codes
from walkatlas.render.edits import Edit
from walkatlas.render.spaces import Model
from walkatlas.render.sprites import MOST_SIDE, Layout

LEAST_SIDE = 128
MOST_CELLS = (MOST_SIDE // LEAST_SIDE) ** 2
"""A code's frames share a sheet, and shrink to fit it."""


def displacements(edit: Edit, codes: Codes, t: np.ndarray) -> np.ndarray:
    """How far [N, T, R, D] each step lies from the middle of its walk.

    A slider adds this to the code itself, so that at 0 every slider, even a path's, shows the original.
    """
    points = edit.walk(codes, np.append(t, 0.0)).cpu().numpy()
    return points[:, :-1] - points[:, -1:]


def grid_layout(own: Layout, frame: tuple[int, int], codes: int, cells: int) -> Layout:
    size = min(max(own.width, own.height), MOST_SIDE // math.ceil(math.sqrt(cells)))
    return Layout.plan(codes, cells, cells, frame, size, own.quality)


@dataclass(frozen=True)
class Grid(Edit):
    """A walk through the cells in turn, with the last direction changing fastest."""

    mixer: Mixer
    axes: Sequence[tuple[Edit, np.ndarray]]
    """Each direction with its steps."""

    @classmethod
    def of(cls, mixer: Mixer, axes: Sequence[tuple[Edit, np.ndarray]]) -> "Grid":
        return cls(Model(mixer, 1.0, 0, mixer.model.device).space("z"), mixer, axes)

    def walk(self, codes: Codes, t: np.ndarray) -> Tensor:
        mixed = self.mixer.own(codes)[:, None]
        steps = np.unravel_index(t, [len(own) for _, own in self.axes])
        for (edit, own), chosen in zip(self.axes, steps, strict=True):
            mixed = mixed + self.mixer.place(edit.space, displacements(edit, codes, own))[:, chosen]
        return torch.from_numpy(mixed[:, :, None]).to(self.space.model.device)

    def course(self, codes: Codes, t: np.ndarray) -> object:
        return [edit.key(codes, own) for edit, own in self.axes], t
