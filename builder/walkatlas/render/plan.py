"""Which codes a study walks, and which of their frames keep pictures."""

from dataclasses import dataclass

import numpy as np

from walkatlas import records
from walkatlas.analysis.spread import Spread
from walkatlas.config.fields import RESERVED_SEEDS
from walkatlas.config.sections import PictureSettings, WalkSettings
from walkatlas.errors import WalkatlasError, warn
from walkatlas.render.codes import Codes, Sampler
from walkatlas.render.spaces import Space
from walkatlas.render.sprites import Layout

CHECKED_CODES = 256
TURNS = 32
FAR = 2
"""Codes are far from W at this multiple of the distance within which 99% of the population lies."""


@dataclass(frozen=True)
class WalkPlan:
    settings: WalkSettings
    """With the `count` that there will be."""
    sampler: Sampler
    layout: Layout
    source: records.Source = "seeds"
    given: Codes | None = None
    """The codes, where they do not come from seeds."""

    def candidates(self, start: int, stop: int) -> Codes:
        """The codes from which those to walk are taken, before any filter."""
        if self.given is not None:
            return self.given[start:stop]
        return self.sampler.draw(np.arange(self.settings.seed + start, min(self.settings.seed + stop, RESERVED_SEEDS)))


def plan_walks(walks: WalkSettings, pictures: PictureSettings, sampler: Sampler, frame: tuple[int, int]) -> WalkPlan:
    given = sampler.read(walks.codes, walks.codes_space, walks.codes_key) if walks.codes and walks.codes_space else None
    if given is not None and "count" not in walks.model_fields_set:
        walks = walks.model_copy(update={"count": len(given)})
    if given is not None and walks.count > len(given):
        raise WalkatlasError(
            f"walks.count is {walks.count}, but walks.codes holds only {len(given)} codes. Lower it, or leave it out."
        )
    if given is None and walks.seed + walks.count > RESERVED_SEEDS:
        raise WalkatlasError(f"walks.seed is too high: seeds from {RESERVED_SEEDS} up are kept for the population.")
    layout = Layout.of(pictures, walks.count, walks.steps, frame)
    return WalkPlan(walks, sampler, layout, "seeds" if given is None else "file", given)


def check_space_of_codes(codes: Codes, w: Space, spread: Spread) -> None:
    """Refuses codes from a file that belong to the other space. `spread` is the population's in W."""
    latents = codes.latents[:CHECKED_CODES]
    if latents.shape[-1] != w.size:
        return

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
        if latents.shape[1] == 1 and w.model.generator.z_dim == w.size and _like_noise(latents):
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
