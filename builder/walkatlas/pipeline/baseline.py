"""Walking random directions, to show what chance looks like."""

import numpy as np

from walkatlas.directions.random import STREAM, draw
from walkatlas.directions.vectors import straight
from walkatlas.publish.arrays import Baseline
from walkatlas.study.panel import scores
from walkatlas.study.settings import BaselineSettings
from walkatlas.study.study import Study


def walk_baseline(study: Study, settings: BaselineSettings) -> Baseline | None:
    if not settings.directions:
        return None
    space, t, judges = study.model.space(), study.walks.t(), study.panel.judges
    codes, measures = study.starts.codes[: settings.walks], [member.measure for member in judges]
    chunks = []
    for seed in range(settings.directions):
        # A stream of their own, so that a study's random direction is never one of its own yardsticks.
        edit = straight(study, space, draw(space, STREAM + 1, seed), "sigma", study.walks.centre)
        chunks += study.renderer.chunks(codes, measures, edit, t)
    scored = np.concatenate([scores(judges, products) for products in study.renderer.stream("Random baseline", chunks)])
    return Baseline(space.name, t, scored.reshape(settings.directions, len(codes), len(t), -1))
