"""The sliders: their codes, and for each direction either how it moves a code or a grid of frames."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from walkatlas import records
from walkatlas.attributes import fold
from walkatlas.bundle.storage import Store, write_column
from walkatlas.config.sections import MOST_IN_GRID, InteractiveSettings, WalkSettings
from walkatlas.directions.base import Context
from walkatlas.errors import WalkatlasError, suggest
from walkatlas.interactive.gallery import gallery_record, write_pictures
from walkatlas.interactive.live import mixer_of
from walkatlas.interactive.mixer import Mixer
from walkatlas.render.codes import Codes
from walkatlas.render.edits import Edit, Straight
from walkatlas.render.spaces import Model
from walkatlas.render.sprites import MOST_SIDE, Layout
from walkatlas.render.walking import Direction

LEAST_SIDE = 128
MOST_CELLS = (MOST_SIDE // LEAST_SIDE) ** 2
"""A code's frames share a sheet, and shrink to fit it."""
MOST_KNOTS = 25
"""A path is sampled at its walks' steps and halfway between, up to this many times; the page interpolates."""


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
    """Every combination of a few directions' steps, as one walk in which the last direction changes fastest."""

    mixer: Mixer
    axes: Sequence[tuple[Edit, np.ndarray]]
    """Each direction with its steps."""

    @classmethod
    def of(cls, mixer: Mixer, axes: Sequence[tuple[Edit, np.ndarray]]) -> "Grid":
        return cls(Model(mixer, 1.0, 0, mixer.model.device).space("z"), mixer, axes)

    def walk(self, codes: Codes, t: np.ndarray) -> Tensor:
        mixed = self.mixer.own(codes)[:, None]
        steps = np.unravel_index(t, [len(own) for _, own in self.axes])
        for (edit, own), step in zip(self.axes, steps, strict=True):
            mixed = mixed + self.mixer.place(edit.space, displacements(edit, codes, own))[:, step]
        return torch.from_numpy(mixed[:, :, None]).to(self.space.model.device)

    def course(self, codes: Codes, t: np.ndarray) -> object:
        return [edit.key(codes, own) for edit, own in self.axes], t


@dataclass(frozen=True)
class SliderPlan:
    codes: int
    """0 when the site has no sliders."""
    steps: int
    cells: int
    """Frames in each code's grid; 0 when there is none."""


def plan_sliders(walks: WalkSettings, config: InteractiveSettings) -> SliderPlan:
    settings, count = config.sliders, len(config.sliders.directions)
    steps = settings.steps or (5 if count >= MOST_IN_GRID else 9)
    codes = min(settings.codes or (24 if config.live else 12), walks.count) if config.live or count else 0
    return SliderPlan(codes, steps, steps**count if count and not config.live else 0)


def chosen(config: InteractiveSettings, names: Sequence[str]) -> list[int]:
    """The positions in `names` of the directions under [sliders]."""
    positions = {fold(name): at for at, name in enumerate(names)}
    found: list[int] = []
    for name in config.sliders.directions:
        if fold(name) not in positions:
            raise WalkatlasError(f'sliders.directions: no direction is called "{name}". {suggest(name, names)}')
        if positions[fold(name)] in found:
            raise WalkatlasError(f'sliders.directions: "{name}" is there more than once. Remove one.')
        found.append(positions[fold(name)])
    return found


def check_sliders(walks: WalkSettings, config: InteractiveSettings, names: Sequence[str]) -> None:
    count, planned = len(chosen(config, names)), plan_sliders(walks, config)
    if config.live:
        return
    if count > MOST_IN_GRID:
        raise WalkatlasError(
            f"sliders.directions names {count} directions, and a rendered grid takes at most {MOST_IN_GRID}. "
            "Name fewer, or set live = true."
        )
    if not count and config.sliders.model_fields_set - {"directions"}:
        raise WalkatlasError(f"sliders.directions is missing. Name up to {MOST_IN_GRID}, or set live = true.")
    if planned.cells > MOST_CELLS:
        raise WalkatlasError(
            f"sliders.steps: {planned.steps} steps along {count} directions make {planned.cells:,} frames for each "
            f"code, and the limit is {MOST_CELLS:,}. Lower it."
        )


def sliders_record(
    store: Store, context: Context, config: InteractiveSettings, codes: Codes, directions: Sequence[Direction]
) -> records.Sliders:
    networks, planned = context.networks, plan_sliders(context.plan.settings, config)
    shown = chosen(config, [direction.name for direction in directions])
    codes = codes[: planned.codes]
    record = gallery_record(store, networks, context.plan.layout, "Slider codes", codes, len(codes), config.live)
    if config.live:
        moves = [_move(store, direction, codes) for direction in directions]
        return {**record, "shown": shown or list(range(len(directions)))[:MOST_IN_GRID], "moves": moves, "grid": None}
    axes = [(directions[at].edit, _steps(directions[at], planned.steps)) for at in shown]
    grid = Grid.of(mixer_of(context, [edit.space for edit, _ in axes]), axes)
    layout = grid_layout(context.plan.layout, context.model.frame, len(codes), planned.cells)
    # A code may have hundreds of frames, so a chunk is only one sheet.
    pictures = write_pictures(store, networks.renderer, "Slider grid", grid, codes, layout, layout.walks_per_sheet)
    return {**record, "shown": shown, "moves": None, "grid": {"steps": planned.steps, "pictures": pictures}}


def _steps(direction: Direction, count: int) -> np.ndarray:
    return np.arange(-(count // 2), count // 2 + 1) / (count // 2) * direction.t[-1]


def _move(store: Store, direction: Direction, codes: Codes) -> records.Move:
    """Offsets [N, T, R, D] at evenly spaced steps. A vector's are the same for all codes, and its ends suffice."""
    edit = direction.edit
    if isinstance(edit, Straight):
        offsets = (direction.t[[0, -1], None, None] * edit.stride * edit.vector)[None]
    else:
        offsets = displacements(edit, codes, _steps(direction, min(2 * len(direction.t) - 1, MOST_KNOTS)))
    in_styles = edit.space.name == "s"
    return {
        "space": edit.space.name,
        "rows": None if in_styles or edit.space.layers is None else list(edit.space.layers),
        "offsets": write_column(store, edit.space.restrict(offsets) if in_styles else offsets),
    }
