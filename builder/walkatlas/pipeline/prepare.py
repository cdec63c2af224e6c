"""From a loaded study to its directions, ready to walk."""

import numpy as np

from walkatlas.config.sections import Config
from walkatlas.directions.resolve import Direction, find_directions
from walkatlas.errors import WalkatlasError, warn
from walkatlas.pipeline.freshness import check_extremes, check_population
from walkatlas.pipeline.walking import walk_measures
from walkatlas.render.spaces import Space
from walkatlas.study.study import Study

CHECKED_CODES = 256
TURNS = 32
FAR = 2
"""Codes are far from W at this multiple of the distance within which 99% of the population lies."""


def prepare(study: Study, config: Config, spaces: list[Space]) -> list[Direction]:
    """Renders the samples that the directions are found from, and finds them."""
    if study.walks.codes and study.given is not None:
        study.renderer.reporter.say(f"Codes read from walks.codes: {len(study.given):,}")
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
    if study.walks.codes:
        _check_space(study, kept.codes.latents[:CHECKED_CODES])
    directions = find_directions(study, config.directions, spaces)
    check_extremes(study, directions)
    return directions


def _check_space(study: Study, latents: np.ndarray) -> None:
    """Refuses codes from a file, Z [N, D] or W [N, R, D], that belong to the other space."""
    generator = study.model.generator
    if not generator.num_ws or latents.shape[-1] != generator.w_dim:
        return
    spread = study.spread(study.model.space("w"))

    def distance(points: np.ndarray) -> float:
        return float(np.median(spread.distance(points)) / spread.limit)

    if latents.ndim == 2:
        # Z has no favoured direction, so its codes are no nearer to W than they are once turned at random.
        own, turned = distance(latents[:, None]), [distance(_turned(latents, seed)[:, None]) for seed in range(TURNS)]
        if own < min(FAR, np.mean(turned) - 6 * np.std(turned), 0.75 * np.mean(turned)):
            raise WalkatlasError('The codes in walks.codes lie within W, and are unlike Z. Set codes_space = "w".')
    elif (far := distance(latents)) > FAR:
        outside = (
            f"The codes in walks.codes lie far outside W: {far:.1f} times as far from its mean as 99% of the population"
        )
        if latents.shape[1] == 1 and generator.z_dim == generator.w_dim and _like_noise(latents):
            raise WalkatlasError(f'{outside}. They are Gaussian noise, as Z codes are. Set codes_space = "z".')
        # Codes that were optimised to match photos can lie this far out.
        warn(f"{outside}. Check that they were found with this generator.")


def _turned(latents: np.ndarray, seed: int) -> np.ndarray:
    """Codes [N, D] of the same lengths, in random directions."""
    noise = np.random.RandomState(seed).randn(*latents.shape)
    return noise * (np.linalg.norm(latents, axis=1) / np.linalg.norm(noise, axis=1))[:, None]


def _like_noise(latents: np.ndarray) -> bool:
    """Whether the values have about the mean and spread of a standard normal."""
    allowed = 0.1 + 4 / np.sqrt(latents.size)
    # Each coordinate of W has a mean of its own, which shows in the mean code.
    offset = np.sqrt(np.square(latents.mean(0)).mean())
    return bool(abs(latents.std() - 1) < allowed and offset < allowed + 1 / np.sqrt(len(latents)))
