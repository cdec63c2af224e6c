"""A random direction, to show what chance looks like."""

import zlib

from walkatlas.config.fields import Seed
from walkatlas.directions.base import Context, Found, Method, describe
from walkatlas.render.sampling import Sample
from walkatlas.render.spaces import Space


class Random(Method):
    seed: Seed | None = None
    """Default: taken from the name, so that two random directions differ whatever their order."""

    unsupervised = True

    def find(self, context: Context, population: Sample, space: Space) -> list[Found]:
        seed = zlib.crc32(self.name.encode()) >> 1 if self.seed is None else self.seed
        return [
            Found(
                space,
                f"Drawn at random in {describe(space)}, with seed {seed}.",
                space.random_vector("direction", seed),
            )
        ]
