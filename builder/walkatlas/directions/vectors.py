"""From a vector to an edit: removing other directions, and scaling it."""

from collections.abc import Sequence

import numpy as np

from walkatlas.errors import WalkatlasError
from walkatlas.render.edits import Straight
from walkatlas.render.sampling import Sample
from walkatlas.render.spaces import Space

NOTHING = 1e-5
"""A length, relative to the original, below which only rounding is left."""


def normalise(vector: np.ndarray, problem: str) -> np.ndarray:
    length = np.linalg.norm(vector)
    if not length > 0:
        raise WalkatlasError(problem)
    return vector / length


def orthogonalise(vector: np.ndarray, others: Sequence[np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
    """Removes the span of all `others` at once. Returns the unit result, and the cosines with them beforehand.

    One at a time would be wrong: removing the second brings back some of the first.
    """
    rows = np.stack([other.ravel() for other in others])
    rows = rows / np.linalg.norm(rows, axis=1, keepdims=True).clip(np.finfo(float).tiny)
    flat = vector.ravel() / np.linalg.norm(vector)
    rest = flat - rows.T @ np.linalg.lstsq(rows.T, flat, rcond=NOTHING)[0]
    if np.linalg.norm(rest) < NOTHING:
        raise WalkatlasError(
            "nothing is left of it once the orthogonal_to directions are removed. Name fewer, or others."
        )
    return (rest / np.linalg.norm(rest)).reshape(vector.shape), rows @ flat


def make_orthogonal(vectors: np.ndarray) -> np.ndarray:
    """The orthonormal rows [C, D] that are nearest to the directions of `vectors` (Löwdin's method).

    Unlike removing one from the next, it favours none, so their order does not matter.
    """
    rows = np.stack([normalise(vector, "it is zero, so there is nowhere to walk.") for vector in vectors])
    left, sizes, right = np.linalg.svd(rows, full_matrices=False)
    if len(sizes) < len(rows) or sizes[-1] < NOTHING:
        raise WalkatlasError("one of photos.orthogonal lies in the span of the others. Name fewer.")
    return left @ right


def fix_signs(vectors: np.ndarray) -> np.ndarray:
    """Turns each of vectors [C, D] so that its entry of largest size is positive: a solver's signs are arbitrary."""
    return vectors * np.sign(np.take_along_axis(vectors, np.abs(vectors).argmax(1)[:, None], 1))


def straight(population: Sample, space: Space, vector: np.ndarray, unit: str, centre: str | None) -> Straight:
    """The edit along a unit vector [R, D]."""
    points = population.points(space)
    mean = points.mean(0, dtype=np.float64)
    along = None
    if unit == "raw":
        # A unit is one code unit in each edited row, so that a vector means the same repeated over W+.
        stride = float(np.sqrt(np.count_nonzero(vector.any(1))))
    else:
        # einsum sums in one fixed order; a threaded product's last digit, and so the cache key, could vary.
        along = np.einsum("nrd,rd->nr", points, vector)
        along = along.mean(1) if len(vector) == 1 else along.sum(1)
        stride = float(along.std())
        if stride <= NOTHING * points.std(0).max():
            raise WalkatlasError(
                'the population does not vary along it, so its σ is 0. Set unit = "raw" and an extent.'
            )
    anchor = {"neutral": mean, "origin": np.zeros_like(mean)}.get(centre or "code")
    return Straight(space, vector, stride, anchor, along)
