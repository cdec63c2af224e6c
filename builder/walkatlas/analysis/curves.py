"""Responses that a straight line misdescribes: those that level off, and those that turn round."""

import numpy as np

from walkatlas import records
from walkatlas.analysis.fits import ratio
from walkatlas.analysis.intervals import mean_interval

LEVELLED = 1 / 3
"""An end whose slope is less than this share of the steepest stretch's has levelled off."""
SMOOTH_POINTS = 49


def _surely_positive(values: np.ndarray, comparisons: int) -> np.ndarray:
    return mean_interval(values, comparisons)[0] > 0


def shapes(scores: np.ndarray, t: np.ndarray, sd: np.ndarray, least: float) -> list[records.Shape]:
    """The shape of each attribute's mean response in scores [N, T, K]: `straight`, `saturates` or `turns`.

    `least` is the threshold on effects: a turn must come back that far, and a slope be that steep before it levels.
    """
    _, steps, attributes = scores.shape
    if steps < 3:
        return ["straight"] * attributes
    # The peak and the steepest stretch are picked from the data, so the correction covers the steps as well.
    comparisons, each = attributes * steps, np.arange(attributes)
    mean, scale = scores.mean(0, dtype=np.float64), ratio(np.ones(attributes), sd)
    turns = np.zeros(attributes, bool)
    for sign in (1, -1):
        peak = scores[:, (sign * mean).argmax(0), each]
        drops = [sign * (peak - scores[:, end]) * scale for end in (0, -1)]
        turns |= np.all([(drop.mean(0) >= least) & _surely_positive(drop, comparisons) for drop in drops], axis=0)

    span = max(1, round((steps - 1) / 4))
    scale = scale / (t[span] - t[0])
    first = np.abs(mean[span:] - mean[:-span]).argmax(0)
    steepest = (scores[:, first + span, each] - scores[:, first, each]) * scale
    sign = np.sign(steepest.mean(0))
    ends = [(scores[:, span] - scores[:, 0]) * scale, (scores[:, -1] - scores[:, -1 - span]) * scale]
    levels = np.any([_surely_positive(sign * (LEVELLED * steepest - end), comparisons) for end in ends], axis=0)
    saturates = levels & (np.abs(steepest.mean(0)) >= least)
    return np.where(turns, "turns", np.where(saturates, "saturates", "straight")).tolist()


def curve(scores: np.ndarray, t: np.ndarray, attribute: int, shape: records.Shape) -> records.Curve:
    """One attribute's mean response to scores [N, T], with a smooth curve through it and the straight fit."""
    from scipy.interpolate import PchipInterpolator

    mean, dense = scores.mean(0, dtype=np.float64), np.linspace(t[0], t[-1], SMOOTH_POINTS)
    low, high = mean_interval(scores.astype(np.float64), 1)
    return {
        "attribute": attribute,
        "shape": shape,
        "mean": mean.tolist(),
        "low": low.tolist(),
        "high": high.tolist(),
        # A shape-preserving cubic: a polynomial would overshoot a plateau, and draw a turn that is not there.
        "smooth": PchipInterpolator(t, mean)(dense).tolist(),
        "line": np.polyval(np.polyfit(t, mean, 1), t).tolist(),
    }
