"""A study made ready: its models loaded and checked, and its samples rendered when first wanted."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal

import numpy as np

from walkatlas.analysis.spread import Spread, measure_spread
from walkatlas.cache import Arrays, Cache
from walkatlas.render.chunks import STILLS, WALKS, Renderer
from walkatlas.render.codes import Codes, Sampler, concatenate
from walkatlas.render.measures import Measure
from walkatlas.render.spaces import Model, Space
from walkatlas.render.sprites import Layout
from walkatlas.schema import RESERVED_SEEDS
from walkatlas.study.panel import Panel
from walkatlas.study.photos import Photos
from walkatlas.study.sampling import Filter, Sample, sample
from walkatlas.study.settings import WalkSettings
from walkatlas.study.spot_check import SpotCheck
from walkatlas.usercode import UserCode


@dataclass
class Study:
    walks: WalkSettings
    filters: Sequence[Filter]
    renderer: Renderer
    panel: Panel
    sampler: Sampler
    code: UserCode
    given: Codes | None
    """The codes to walk, if they came from files or photos."""
    frame: tuple[int, int]
    """The generator's height and width."""
    layout: Layout
    spots: SpotCheck
    precision: dict[str, Any] = field(default_factory=dict)
    """What the site records of the types that the networks ran in."""
    shared: Sequence[Measure] = ()
    """Taken from the codes' own images along with their scores, for walks that pass through those images."""
    photos: Photos | None = None

    @property
    def model(self) -> Model:
        return self.renderer.model

    @property
    def cache(self) -> Cache:
        return self.renderer.cache

    @property
    def source(self) -> Literal["seeds", "file", "photos"]:
        """Where the walked codes come from."""
        return "seeds" if self.given is None else "file" if self.walks.codes else "photos"

    @cached_property
    def population(self) -> Sample:
        def source(start: int, stop: int) -> Codes:
            return self.sampler.draw(RESERVED_SEEDS + np.arange(start, stop))

        pairs = [member.from_others for member in self.panel.paired]
        count = self.walks.population
        drawn = sample(self.renderer, self.panel, self.filters, "Population", source, count, STILLS, pairs)
        self.panel.check_scores(drawn.scores)
        return drawn

    @cached_property
    def starts(self) -> Sample:
        """The codes that every direction walks."""
        shared = () if self.filters else self.shared
        return sample(
            self.renderer, self.panel, self.filters, "Codes", self.candidates, self.walks.count, WALKS, shared
        )

    def candidates(self, start: int, stop: int) -> Codes:
        """The codes from which those to walk are taken, before any filter."""
        if self.given is not None:
            return self.given[start:stop]
        return self.sampler.draw(np.arange(self.walks.seed + start, min(self.walks.seed + stop, RESERVED_SEEDS)))

    def locate(self, space: Space, codes: Codes) -> np.ndarray:
        """The codes' points [N, R, D]."""
        size = self.renderer.frames.size if space.name in self.model.generator.layers else STILLS
        parts = (space.locate(self.model.batch(codes[at : at + size])) for at in range(0, len(codes), size))
        return concatenate([part.float().cpu().numpy() for part in parts])

    def population_key(self, space: Space) -> tuple[str, ...]:
        return self.renderer.key, self._population_codes, space.name

    @cached_property
    def _population_codes(self) -> str:
        return self.population.codes.key()

    def points(self, space: Space) -> np.ndarray:
        """The population's points [M, R, D]. Cached, so that every process finds the very same directions."""

        def compute() -> Arrays:
            return {"points": self.locate(space, self.population.codes)}

        return self.cache.remember(("points", self.population_key(space)), compute)["points"]

    def spread(self, space: Space) -> Spread:
        def compute() -> Arrays:
            return measure_spread(self.points(space).mean(1))._asdict()

        return Spread(**self.cache.remember(("spread", self.population_key(space)), compute))
