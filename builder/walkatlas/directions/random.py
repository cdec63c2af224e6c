"""A random direction, to show what chance looks like."""

import zlib

import numpy as np

from walkatlas.analysis.summaries import unit
from walkatlas.directions.base import Found, Method, describe
from walkatlas.render.spaces import Space
from walkatlas.schema import Seed
from walkatlas.study.study import Study

STREAM = 1
"""Keeps these draws apart from any code's: a direction equal to a walked code would not be random to it."""


def draw(space: Space, stream: int, seed: int, rows: int = 1) -> np.ndarray:
    """A unit vector [rows, D]."""
    return unit(np.random.default_rng([stream, seed]).standard_normal(rows * space.size)).reshape(rows, -1)


class Random(Method):
    seed: Seed | None = None
    """Default: taken from the name, so that two random directions differ whatever their order."""

    unsupervised = True

    def find(self, study: Study, space: Space) -> list[Found]:
        seed = zlib.crc32(self.name.encode()) >> 1 if self.seed is None else self.seed
        return [Found(space, f"Drawn at random in {describe(space)}, with seed {seed}.", draw(space, STREAM, seed))]
