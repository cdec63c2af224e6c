"""Walking random directions, to show what chance looks like."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from walkatlas.directions.random import STREAM, draw
from walkatlas.directions.resolve import Direction
from walkatlas.directions.vectors import normalise, restrict, straight
from walkatlas.publish.arrays import Baseline
from walkatlas.render.edits import Straight
from walkatlas.study.panel import scores
from walkatlas.study.settings import BaselineSettings
from walkatlas.study.study import Study


def walk_baselines(
    study: Study, settings: BaselineSettings, directions: Sequence[Direction]
) -> tuple[Baseline | None, list[Baseline | None]]:
    """Random directions that are walked in the study's default way, and those that are walked as each direction is.

    What a random direction does depends on its space, layers and steps. A path has no random counterpart.
    """
    if not settings.directions:
        return None, [None] * len(directions)
    judges, codes = study.panel.judges, study.starts.codes
    count = min(settings.walks, len(codes))
    # Seeds are in no order, but a file's codes may be sorted.
    codes = codes[:count] if study.given is None else codes[np.arange(count) * len(codes) // count]

    @cache
    def walked(
        name: str, layers: tuple[int, ...] | None, rows: int, unit: str, centre: str, steps: tuple[float, ...]
    ) -> Baseline:
        space, t, chunks = study.model.space(name, layers), np.array(steps), []
        for seed in range(settings.directions):
            # A stream of their own, so that a study's random direction is never one of its own yardsticks.
            vector = normalise(restrict(draw(space, STREAM + 1, seed, rows), space), "a random direction is zero.")
            edit = straight(study, space, vector, unit, centre)
            chunks += study.renderer.chunks(codes, [member.measure for member in judges], edit, t)
        scored = [scores(judges, products) for products in study.renderer.stream("Random baseline", chunks)]
        return Baseline(name, t, np.concatenate(scored).reshape(settings.directions, count, len(t), -1))

    def like(direction: Direction) -> Baseline | None:
        if not isinstance(edit := direction.edit, Straight):
            return None
        unit, centre = direction.about["unit"], direction.about["centre"]
        return walked(edit.space.name, edit.space.layers, len(edit.vector), unit, centre, tuple(direction.t))

    default = walked(study.model.space().name, None, 1, "sigma", study.walks.centre, tuple(study.walks.t()))
    return default, list(map(like, directions))
