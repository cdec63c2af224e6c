"""Which of a study's frames are checked against the cache, and when."""

from collections.abc import Sequence
from itertools import chain

import numpy as np

from walkatlas.directions.resolve import Direction
from walkatlas.schema import RESERVED_SEEDS
from walkatlas.study.spot_check import FEWEST_FRAMES
from walkatlas.study.study import Study


def check_population(study: Study) -> None:
    """Before any cached result is used: the population's first codes, which take the classes in turn."""
    count = min(max(len(study.sampler.classes), FEWEST_FRAMES), study.spots.most)
    study.spots.check(study.spots.stills(study.sampler.draw(RESERVED_SEEDS + np.arange(count))))


def check_extremes(study: Study, directions: Sequence[Direction]) -> None:
    """Where a threshold or a clamp shows: the ends of each direction's first walk, and the most extreme scores."""
    population, spots = study.population, study.spots
    ends = (spots.ends(study.starts.codes[:1], direction.edit, direction.t) for direction in directions)
    rows = np.stack([population.scores.argmin(0), population.scores.argmax(0)], axis=1).ravel().tolist()
    spots.check(chain(*ends, spots.stills(population.codes[np.array(list(dict.fromkeys(rows)))])))
