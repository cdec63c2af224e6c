"""Directions against one another. D counts directions; all walk the same N codes."""

from collections.abc import Sequence

import numpy as np

from walkatlas import records
from walkatlas.analysis.fits import ratio
from walkatlas.analysis.intervals import (
    ScaleError,
    blocks,
    critical,
    mean_interval,
    resample_walks,
    resampled_reach,
    widened,
    with_scale_error,
)
from walkatlas.analysis.population import Population
from walkatlas.analysis.summaries import unit

RESISTS = 0.5
"""A code resists a direction when its effect on the subject is less than this share of the mean effect."""


def cosines(vectors: Sequence[tuple[str, np.ndarray] | None]) -> np.ndarray:
    """[D, D] between each direction's space and flat vector; NaN across spaces, and for a path."""
    result = np.full((len(vectors), len(vectors)), np.nan)
    for space in {entry[0] for entry in vectors if entry}:
        members = {at: entry[1] for at, entry in enumerate(vectors) if entry and entry[0] == space}
        rows = unit(np.stack(list(members.values())))
        result[np.ix_(list(members), list(members))] = rows @ rows.T
    return result


def paired_difference(first: np.ndarray, second: np.ndarray, errors: tuple[ScaleError, ScaleError]) -> np.ndarray:
    """The mean of effects `first` less `second` [N, K], code by code, with its corrected interval [K, 3]."""
    differences, count = first.astype(np.float64) - second, first.shape[1]
    mean, size = differences.mean(0), (first.mean(0) + second.mean(0)) / 2
    # Each direction has a σ of its own, whose errors would set two equal effects apart.
    apart = size * np.linalg.norm(errors[0].step - errors[1].step) * critical(errors[0].freedom, count)
    shared = errors[0]._replace(relative=np.maximum(errors[0].relative, errors[1].relative))
    interval = widened(mean, mean_interval(differences, count), apart, apart)
    return np.column_stack([mean, *with_scale_error(mean, interval, shared, count)])


def responses(effects: np.ndarray, counted: np.ndarray) -> dict[str, np.ndarray]:
    """From each code's effect on each direction's subject [D, N]: its share of the mean effect, and a ranking.

    Only the `counted` directions [D] enter the ranking: a share of next to nothing means nothing.
    """
    response = ratio(effects, effects.mean(1, keepdims=True))
    overall = response[counted if counted.any() else slice(None)].mean(0)
    return {"response": response, "overall_response": overall, "ranking": np.argsort(overall, kind="stable")}


def matched_change(
    scores: np.ndarray,
    distances: np.ndarray | None,
    t: np.ndarray,
    population: Population,
    subject: int,
    companions: Sequence[int],
    amount: float,
) -> records.AtMatchedChange | None:
    """A direction where its walks [N, T, K] have changed `subject` by `amount`, or None if they never do.

    A change is half the difference between t and −t, interpolated between steps and never extrapolated.
    """
    # Steps that were made elsewhere need not lie either side of 0.
    t, sd = (t - t[::-1]) / 2, population.sd
    far = np.zeros((len(t), 0)) if distances is None else distances.mean(0, dtype=np.float64)
    outwards, scale = np.flatnonzero(t > 0), ratio(np.full(len(sd), 0.5), sd)
    mean = scores.mean(0, dtype=np.float64)
    changes = np.pad((mean - mean[::-1])[outwards] * scale, [(1, 0), (0, 0)])
    far = np.pad((far + far[::-1])[outwards] / 2, [(1, 0), (0, 0)])
    sign = np.sign(changes[np.abs(changes[:, subject]).argmax(), subject])
    gains = sign * changes[:, subject]
    if gains.max() < amount:
        return None

    after = int(np.argmax(gains >= amount))
    share, weights = (amount - gains[after - 1]) / (gains[after] - gains[after - 1]), np.zeros(len(gains))
    weights[after - 1 : after + 1] = 1 - share, share
    contrast = np.zeros(len(t))
    contrast[outwards] = weights[1:]
    others = np.setdiff1d(np.arange(len(sd)), [subject, *companions])
    each = sign * np.einsum("ntk,t->nk", scores, contrast - contrast[::-1]) * scale
    growth = sign * (changes[after] - changes[after - 1]) / (gains[after] - gains[after - 1])
    sizes, (low, high) = np.abs(each[:, others]), _side_interval(each, growth, subject, others, population)
    side = np.linalg.norm(changes[:, others], axis=1)
    return {
        "t": float(sign * contrast @ t),
        "changes": (sign * weights @ changes).tolist(),
        "side": float(np.linalg.norm((weights @ changes)[others])),
        "side_low": low,
        "side_high": high,
        "dependency_mean": float(sizes.mean()) if len(others) else 0.0,
        "dependency_max": float(sizes.max(1, initial=0).mean()),
        "distances": (weights @ far).tolist(),
        "curve": {"change": gains.tolist(), "side": side.tolist(), "distances": far.T.tolist()},
    }


def _side_interval(
    each: np.ndarray, growth: np.ndarray, subject: int, others: np.ndarray, population: Population
) -> tuple[float, float]:
    """For the length of the others' mean change, from each walk's changes [N, K] at the matched step.

    A resample is matched afresh, by the `growth` [K] of every change with the subject's.
    """
    if len(each) < 2:
        return -np.inf, np.inf
    rows, weights = resample_walks(len(each), np.random.default_rng(0))
    mean, sides = each.mean(0), np.empty(len(weights))
    for block in blocks(len(weights), len(mean)):
        resampled, factors = mean + weights[block] @ each[rows] - each[rows].mean(0), population.scale_draws(block)
        resampled -= growth * (resampled[:, [subject]] - mean[subject] / factors[:, [subject]])
        sides[block] = np.linalg.norm((resampled * factors)[:, others], axis=1)
    side = np.linalg.norm(mean[others])
    reach, squares = resampled_reach(len(each), population.count), np.square(sides)
    # Noise lengthens the mean, and adds as much again to its square in a resample.
    least = 2 * side**2 - squares.mean() - reach * squares.std()
    return float(np.sqrt(np.clip(least, 0, side**2))), float(side + reach * sides.std())


def set_apart(starts: np.ndarray, chosen: np.ndarray, sd: np.ndarray) -> np.ndarray:
    """How much higher the `chosen` walks [N, bool] start than the rest, in standard deviations [K]."""
    return ratio(starts[chosen].mean(0, dtype=np.float64) - starts[~chosen].mean(0, dtype=np.float64), sd)
