"""How far codes lie from the population, in the population's own units (Mahalanobis distance)."""

from typing import NamedTuple

import numpy as np

MOST_AXES = 512
FLOOR = 1e-6
"""The least variance of any axis, as a share of the mean, so that a flat axis gives a large finite length."""
INSIDE = 0.99


class Spread(NamedTuple):
    """The population's covariance: its leading axes exactly, and one shared variance for the rest."""

    mean: np.ndarray
    axes: np.ndarray
    variances: np.ndarray
    rest: np.ndarray
    limit: np.ndarray
    """The distance from the mean within which 99% of the population lies."""

    def length(self, offsets: np.ndarray) -> np.ndarray:
        """The Mahalanobis length [...] of offsets [..., D]."""
        flat = offsets.reshape(-1, offsets.shape[-1]).astype(np.float64)
        along = np.square(flat @ self.axes.T)
        across = (np.square(flat).sum(1) - along.sum(1)).clip(0)
        return np.sqrt(along @ (1 / self.variances) + across / self.rest).reshape(offsets.shape[:-1])

    def distance(self, points: np.ndarray) -> np.ndarray:
        return self.length(points - self.mean)


def measure_spread(points: np.ndarray) -> Spread:
    """From the population's points [M, D]."""
    from sklearn.utils.extmath import randomized_svd

    # Codes that shaped a covariance look nearer under it than new ones, so others set the limit.
    held_out, used = np.split(points, [len(points) // 5])
    mean = used.mean(0, dtype=np.float64)
    centred = (used - mean) / np.sqrt(len(used))
    size = points.shape[1]
    count = min(size, len(used) // 4, MOST_AXES)
    if count == size:
        variances, columns = np.linalg.eigh(centred.T @ centred)
        axes = columns.T
    else:
        _, deviations, axes = randomized_svd(centred, count, n_iter=2, random_state=0)
        variances = np.square(deviations)
    total = np.square(centred).sum()
    floor = max(FLOOR * total / size, np.finfo(np.float32).tiny)
    rest = max((total - variances.sum()) / max(size - count, 1), floor)
    spread = Spread(mean, axes, variances.clip(floor), np.array(rest), np.array(np.inf))
    return spread._replace(limit=np.asarray(np.quantile(spread.distance(held_out), INSIDE)))


def travel(spread: Spread, walks: np.ndarray, t: np.ndarray) -> dict[str, np.ndarray]:
    """`stride`, the mean length of a unit of t, and `outside` [T], the share of walks past the limit.

    `walks` is [N, T, R, D], with R rows of W; the farthest row counts.
    """
    strides = spread.length(np.diff(walks, axis=1)).max(-1) / np.diff(t)
    return {"stride": strides.mean(), "outside": (spread.distance(walks).max(-1) > spread.limit).mean(0)}
