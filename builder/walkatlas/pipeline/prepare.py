"""From a loaded study to its directions, ready to walk."""

import numpy as np

from walkatlas.config.sections import Config
from walkatlas.directions.resolve import Direction, find_directions
from walkatlas.errors import warn
from walkatlas.pipeline.freshness import check_extremes, check_population
from walkatlas.pipeline.walking import walk_measures
from walkatlas.render.spaces import Space
from walkatlas.study.study import Study


def prepare(study: Study, config: Config, spaces: list[Space]) -> list[Direction]:
    """Renders the samples that the directions are found from, and finds them."""
    check_population(study)
    if study.photos:
        # Every process takes its share of every inversion, whether or not a direction uses it.
        _ = study.photos.inverted
        if study.photos.settings.walk:
            study.given = study.photos.codes(0, study.model.truncation)[: study.walks.count]
            study.walks.count = len(study.given)
    if any(entry.shares_centre(study) for entry in config.directions):
        study.shared = [measure.raw for measure in walk_measures(study)]
    kept, _ = study.starts, study.population
    if config.filters:
        study.renderer.reporter.say(f"The filters dropped {kept.dropped:.0%} of the codes tried.")
    if kept.codes.in_w and study.walks.codes:
        spread = study.spread(study.model.space("w"))
        if (far := np.median(spread.distance(kept.codes.latents[:256])) / spread.limit) > 2:
            warn(
                f"The codes in walks.codes lie far outside W: {far:.1f} times as far from its mean as 99% of the "
                'population. If they are Gaussian noise, they are Z codes: set codes_space = "z".'
            )
    directions = find_directions(study, config.directions, spaces)
    check_extremes(study, directions)
    return directions
