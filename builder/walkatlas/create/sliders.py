"""The sliders: their codes, and for each direction either how it moves a code or a grid of frames."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from walkatlas.attributes import fold
from walkatlas.create.gallery import gallery_record, write_pictures
from walkatlas.create.grid import MOST_CELLS, Grid, displacements, grid_layout
from walkatlas.create.live import mixer_of
from walkatlas.create.settings import CreateSettings
from walkatlas.directions.resolve import Direction
from walkatlas.directions.vectors import restrict
from walkatlas.errors import WalkatlasError, suggest
from walkatlas.publish.output import Output
from walkatlas.publish.records import Record, write_column
from walkatlas.render.codes import Codes
from walkatlas.render.edits import Straight
from walkatlas.study.study import Study

MOST_IN_GRID = 3
MOST_KNOTS = 25
"""A path is sampled at its walks' steps and halfway between, up to this many times; the page interpolates."""


@dataclass(frozen=True)
class Plan:
    codes: int
    """0 when the site has no sliders."""
    steps: int
    cells: int
    """Frames in each code's grid; 0 when there is none."""


def plan(study: Study, config: CreateSettings) -> Plan:
    settings, count = config.sliders, len(config.sliders.directions)
    steps = settings.steps or (5 if count >= MOST_IN_GRID else 9)
    codes = min(settings.codes or (24 if config.live else 12), study.walks.count) if config.live or count else 0
    return Plan(codes, steps, steps**count if count and not config.live else 0)


def chosen(config: CreateSettings, names: Sequence[str]) -> list[int]:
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


def check_sliders(study: Study, config: CreateSettings, names: Sequence[str]) -> None:
    count, planned = len(chosen(config, names)), plan(study, config)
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


def sliders_record(output: Output, study: Study, config: CreateSettings, directions: Sequence[Direction]) -> Record:
    planned, shown = plan(study, config), chosen(config, [direction.name for direction in directions])
    codes = study.starts.codes[: planned.codes]
    record = gallery_record(output, study, "Slider codes", codes, len(codes), config.live)
    if config.live:
        moves = [_move(output, study, direction, codes) for direction in directions]
        return record | {"shown": shown or list(range(len(directions)))[:MOST_IN_GRID], "moves": moves, "grid": None}
    axes = [(directions[at].edit, _steps(directions[at], planned.steps)) for at in shown]
    grid = Grid.of(mixer_of(study, [edit.space for edit, _ in axes]), axes)
    pictures = write_pictures(output, study, "Slider grid", codes, grid_layout(study, len(codes), planned.cells), grid)
    return record | {"shown": shown, "moves": None, "grid": {"steps": planned.steps, "pictures": pictures}}


def _steps(direction: Direction, count: int) -> np.ndarray:
    return np.arange(-(count // 2), count // 2 + 1) / (count // 2) * direction.t[-1]


def _move(output: Output, study: Study, direction: Direction, codes: Codes) -> Record:
    """Offsets [N, T, R, D] at evenly spaced steps. A vector's are the same for all codes, and its ends suffice."""
    edit = direction.edit
    if isinstance(edit, Straight):
        offsets = (direction.t[[0, -1], None, None] * edit.stride * edit.vector)[None]
    else:
        offsets = displacements(edit, codes, _steps(direction, min(2 * study.walks.steps - 1, MOST_KNOTS)))
    in_styles = edit.space.name == "s"
    return {
        "space": edit.space.name,
        "rows": None if in_styles else edit.space.layers,
        "offsets": write_column(output, restrict(offsets, edit.space) if in_styles else offsets),
    }
