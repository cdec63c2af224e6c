"""Vector arithmetic on codes that the author picked by eye."""

from typing import Self

from pydantic import Field, model_validator

from walkatlas.config.fields import Seed
from walkatlas.directions.base import Context, Found, Method, describe
from walkatlas.errors import WalkatlasError
from walkatlas.render.sampling import Sample
from walkatlas.render.spaces import Space


class Arithmetic(Method):
    plus: list[Seed] = Field(min_length=1)
    """Seeds whose images have the quality."""
    minus: list[Seed] = Field(min_length=1)
    """Seeds whose images lack it."""

    @model_validator(mode="after")
    def _differ(self) -> Self:
        if sorted(self.plus) == sorted(self.minus):
            raise WalkatlasError("plus and minus are the same seeds, so their difference is zero.")
        return self

    def find(self, context: Context, population: Sample, space: Space) -> list[Found]:
        plus, minus = (space.points(context.sampler.draw(seeds)).mean((0, 1)) for seeds in (self.plus, self.minus))
        seeds = [", ".join(map(str, side)) for side in (self.plus, self.minus)]
        origin = f"The mean of seeds {seeds[0]} minus the mean of seeds {seeds[1]}, in {describe(space)}."
        # Cached, so that processes whose devices round differently still walk the very same vector.
        key = ("arithmetic", population.key(space), self.plus, self.minus)
        return [Found(space, origin, context.cache.remember(key, lambda: {"vector": (plus - minus)[None]})["vector"])]
