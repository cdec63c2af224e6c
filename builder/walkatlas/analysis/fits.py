"""A straight line through each walk's scores for each attribute."""

from typing import NamedTuple

import numpy as np

ROUNDING = 1e-6
"""float32 scores that differ by less than this share of their size differ by rounding alone."""
NOISE = 1e-5
"""A score near zero still carries the rounding of the sums behind it: this share of the attribute's spread."""
BLOCK = 4096


class Fits(NamedTuple):
    """Each [N, K]."""

    slope: np.ndarray
    intercept: np.ndarray
    effect: np.ndarray
    r2: np.ndarray
    rmse: np.ndarray
    mae: np.ndarray


def ratio(top: np.ndarray, bottom: np.ndarray) -> np.ndarray:
    """top / bottom, and 0 where bottom is 0."""
    top, bottom = np.broadcast_arrays(top, bottom)
    return np.divide(top, bottom, out=np.zeros(top.shape), where=bottom != 0)


def spread(scores: np.ndarray) -> np.ndarray:
    """Each attribute's standard deviation [K] over scores [M, K]; 0 where it is constant within rounding."""
    sd = scores.std(0, dtype=np.float64)
    return np.where(sd > ROUNDING * np.abs(scores).max(0), sd, 0.0)


def standardised(scores: np.ndarray) -> np.ndarray:
    """Scores [M, K] in standard deviations from their mean; 0 for a constant attribute."""
    return ratio(scores - scores.mean(0, dtype=np.float64), spread(scores))


def correlations(scores: np.ndarray) -> np.ndarray:
    """Pearson correlations [K, K] of scores [M, K]; 0 for a constant attribute."""
    standard = standardised(scores)
    return standard.T @ standard / len(scores)


def fit(scores: np.ndarray, t: np.ndarray, sd: np.ndarray) -> Fits:
    """Ordinary least squares of scores [N, T, K] on t [T]; `sd` [K] turns slopes into effects."""
    blocks = [_fit_block(scores[start : start + BLOCK], t, sd) for start in range(0, len(scores), BLOCK)]
    return Fits(*(np.concatenate(parts) for parts in zip(*blocks, strict=True)))


def _fit_block(scores: np.ndarray, t: np.ndarray, sd: np.ndarray) -> Fits:
    y = scores.astype(np.float64)
    mean, x = y.mean(1), t - t.mean()
    centred = y - mean[:, None]
    total = np.square(centred).mean(1)
    varies = np.sqrt(total) > ROUNDING * np.abs(y).max(1) + NOISE * sd
    slope = np.where(varies, x @ centred / (x @ x), 0.0)
    residuals = centred - slope[:, None] * x[:, None]
    error = np.square(residuals).mean(1)
    r2 = np.where(varies, 1 - ratio(error, total), 0.0).clip(0, 1)
    return Fits(slope, mean - slope * t.mean(), ratio(slope, sd), r2, np.sqrt(error), np.abs(residuals).mean(1))
