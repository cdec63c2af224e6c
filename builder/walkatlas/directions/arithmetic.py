"""Vector arithmetic on codes that the author picked by eye."""

from typing import Self

from pydantic import Field, model_validator

from walkatlas.directions.base import Found, Method, describe
from walkatlas.errors import WalkatlasError
from walkatlas.render.spaces import Space
from walkatlas.schema import Seed
from walkatlas.study.study import Study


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

    def find(self, study: Study, space: Space) -> list[Found]:
        plus, minus = (study.locate(space, study.sampler.draw(seeds)).mean((0, 1)) for seeds in (self.plus, self.minus))
        seeds = [", ".join(map(str, side)) for side in (self.plus, self.minus)]
        origin = f"The mean of seeds {seeds[0]} minus the mean of seeds {seeds[1]}, in {describe(space)}."
        # Cached, so that processes whose devices round differently still walk the very same vector.
        key = ("arithmetic", study.population_key(space), self.plus, self.minus)
        return [Found(space, origin, study.cache.remember(key, lambda: {"vector": (plus - minus)[None]})["vector"])]
