"""What SeFa and PCA share: ranked components, of which an entry takes one, a range, or the best for a target."""

from typing import ClassVar, Self

import numpy as np
from pydantic import Field, model_validator

from walkatlas.config.fields import Name, Numbers
from walkatlas.directions.base import Context, Found, Method
from walkatlas.directions.vectors import fix_signs, normalise, straight
from walkatlas.errors import WalkatlasError
from walkatlas.render.chunks import chunks_of
from walkatlas.render.measures import scorer_rows, scores_in
from walkatlas.render.networks import Networks
from walkatlas.render.sampling import Sample
from walkatlas.render.spaces import Space

CANDIDATES = 20
TRIAL_CODES = 32
"""Each candidate is tried on this many population codes, one σ each way."""


class Components(Method):
    rank: Numbers | None = None
    """Which components, 0 being the strongest. Default: 0 or, with a `target`, the best of the first 20."""
    rename: dict[int, Name] = Field(default_factory=dict)
    """Names by rank, within a range. The others are called by `name` and their rank."""
    flip: bool | list[int] = False  # type: ignore[assignment]
    """Walk the other way: all the components, or the listed ranks."""

    unsupervised = True
    title: ClassVar[str]

    @model_validator(mode="after")
    def _known_ranks(self) -> Self:
        named = {*self.rename, *(self.flip if isinstance(self.flip, list) else ())}
        if self.target and named:
            raise WalkatlasError("with a target one component is chosen, so there are no ranks to rename or flip.")
        if stray := named - set(self.rank or [0]):
            raise WalkatlasError(f"rename or flip names rank {min(stray)}, which is not among those in rank.")
        return self

    def available(self, context: Context, space: Space) -> int:
        """How many components there are."""
        raise NotImplementedError

    def components(self, population: Sample, space: Space, count: int) -> np.ndarray:
        """The strongest components [count, D], in order, of either sign."""
        raise NotImplementedError

    def source(self, space: Space) -> str:
        """What they are components of, within a sentence."""
        raise NotImplementedError

    def names(self) -> list[str]:
        ranks = self.rank or [0]
        if self.target or (len(ranks) == 1 and not self.rename):
            return [self.name]
        return [self.rename.get(rank, f"{self.name} {rank}") for rank in ranks]

    def flips(self) -> list[bool]:
        if isinstance(self.flip, list) and not self.target:
            return [rank in self.flip for rank in self.rank or [0]]
        return [bool(self.flip)] * len(self.names())

    def check(self, context: Context) -> Space:
        space = super().check(context)
        if max(self.rank or [0]) >= (count := self.available(context, space)):
            raise WalkatlasError(f"there is no rank {max(self.rank or [0])}: ranks run from 0 to {count - 1} here.")
        return space

    def ranks(self, available: int) -> list[int]:
        return self.rank or list(range(min(CANDIDATES, available) if self.target else 1))

    def trial_frames(self, context: Context, space: Space) -> int:
        return 2 * TRIAL_CODES * len(self.ranks(self.available(context, space))) if self.target else 0

    def find(self, context: Context, population: Sample, space: Space) -> list[Found]:
        available = self.available(context, space)
        ranks = self.ranks(available)
        # In whole blocks, so that adding a rank leaves the others exactly as they were.
        blocks = {rank: min(available, (rank // CANDIDATES + 1) * CANDIDATES) for rank in ranks}
        solved = {count: self._solve(population, space, count) for count in set(blocks.values())}
        vectors = {rank: solved[count][rank][None] for rank, count in blocks.items()}
        origins = {rank: f"{self.title} component {rank} of {self.source(space)}" for rank in ranks}
        if not self.target:
            return [Found(space, f"{origins[rank]}.", vectors[rank]) for rank in ranks]
        effects = self._effects(context.networks, population, space, list(vectors.values()))
        best = int(np.abs(effects).argmax())
        among = f"chosen from {len(ranks)} and turned" if len(ranks) > 1 else "turned"
        origin = f"{origins[ranks[best]]}, {among} to raise {self.target} on the population sample."
        return [Found(space, origin, vectors[ranks[best]] * (-1 if effects[best] < 0 else 1), candidates=len(ranks))]

    def _solve(self, population: Sample, space: Space, count: int) -> np.ndarray:
        key = (self.method, population.key(space), self.source(space), count)
        return population.cache.remember(key, lambda: {"rows": fix_signs(self.components(population, space, count))})[
            "rows"
        ]

    def _effects(self, networks: Networks, population: Sample, space: Space, vectors: list[np.ndarray]) -> np.ndarray:
        """Each vector's mean change of the target, from real walks.

        A correlation with the score would be cheaper, but it would count layers that the edit leaves alone.
        """
        assert self.target is not None
        codes, target = population.codes[:TRIAL_CODES], networks.scorers.attributes.judged(self.target)
        scorer = networks.scorers.all[target.scorer]
        column = scorer.settings.attribute_names().index(target.name)
        chunks = []
        for vector in vectors:
            unit = normalise(space.restrict(vector), "a component is zero in every layer that is edited.")
            edit = straight(population, space, unit, "sigma", "code")
            chunks += chunks_of(edit, codes, [scorer_rows(scorer)], np.array([-1.0, 1.0]), TRIAL_CODES)
        trials = networks.renderer.stream(f"Choosing {self.name}", chunks)
        return np.array([np.diff(scores_in(products, [scorer])[..., column]).mean() for products in trials])
