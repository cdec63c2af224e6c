"""What a direction does, in a few figures."""

from typing import NamedTuple, cast

import numpy as np
from scipy.special import betaincinv, ndtri

from walkatlas import records
from walkatlas.analysis.fits import Fits, ratio
from walkatlas.analysis.intervals import (
    ALPHA,
    RESAMPLES,
    ScaleError,
    blocks,
    effect_interval,
    mean_interval,
    resample_walks,
    resampled_reach,
)
from walkatlas.analysis.population import Population

FIGURES = ("target_effect", "trending", "attributes_moved", "consistency", "informativeness")
HELD_OUT = ("precision", "recall", "f1", "accuracy")
"""What is reported of an SVM."""
PERCENTILES = (5, 25, 50, 75, 95)
"""What is reported of reconstruction errors."""
LARGEST = 3
"""A walk is informative when the subject is among this many of its largest effects."""
RIVALS = 8
"""Only this many of a walk's largest other effects can overtake the subject's in a resample."""


class Thresholds(NamedTuple):
    r2: float = 0.8
    effect: float = 0.25
    change: float = 1.0


def attributes_moved(effects: np.ndarray) -> np.ndarray:
    """(Σe²)² / Σe⁴ over the last axis: the number of attributes that share the change."""
    return ratio(np.square(effects).sum(-1) ** 2, (effects**4).sum(-1))


def unit(rows: np.ndarray) -> np.ndarray:
    return ratio(rows, np.linalg.norm(rows, axis=-1, keepdims=True))


def trends(fits: Fits, thresholds: Thresholds) -> np.ndarray:
    """1 where a walk rises in an attribute, −1 where it falls, and otherwise 0 [N, K]."""
    return np.sign(fits.effect) * ((fits.r2 >= thresholds.r2) & (np.abs(fits.effect) >= thresholds.effect))


def _figures(
    fits: Fits, subject: int, thresholds: Thresholds, weights: np.ndarray, factors: np.ndarray
) -> dict[str, np.ndarray]:
    """The FIGURES [B] but strength, for each row of the walks' weights [B, N] and the attributes' factors [B, K]."""
    effects, sizes = fits.effect, np.abs(fits.effect)
    e = weights @ effects * factors
    own = sizes[:, subject] * factors[:, [subject]]
    along = (np.sign(effects[:, subject]) == np.sign(effects[:, subject].mean())) & (
        fits.r2[:, subject] >= thresholds.r2
    )
    cosines = ratio((unit(e) * factors) @ effects.T, np.sqrt(np.square(factors) @ np.square(effects).T))
    larger = np.zeros(own.shape, np.int8)
    for rival in np.argsort(-sizes, axis=1)[:, : RIVALS + 1].T:
        larger += sizes[np.arange(len(sizes)), rival] * factors[:, rival] > own
    return {
        "trending": (weights * (along & (own >= thresholds.effect))).sum(1),
        "attributes_moved": attributes_moved(e),
        "consistency": (weights * cosines).sum(1),
        "informativeness": (weights * ((larger < LARGEST) & (own > 0))).sum(1),
    }


def figures(fits: Fits, subject: int, thresholds: Thresholds) -> dict[str, float]:
    """The FIGURES as observed."""
    count, attributes = fits.effect.shape
    found = _figures(fits, subject, thresholds, np.ones((1, count)), np.ones((1, attributes)))
    values = {name: float(each[0]) / (1 if name == "attributes_moved" else count) for name, each in found.items()}
    return {"target_effect": float(fits.effect[:, subject].mean())} | values


def _resampling_errors(
    fits: Fits, subject: int, thresholds: Thresholds, population: Population, error: ScaleError
) -> dict[str, float]:
    """How far each figure's interval reaches, from seeded resamples of both the walks and the population.

    Noise biases these figures, and shifts their resamples again. So the longer tail serves for both sides, with
    that shift added.
    """
    random, count = np.random.default_rng(0), len(fits.effect)
    rows, weights = resample_walks(count, random)
    fits = Fits(*(part[rows] for part in fits))
    # The rest of the error, such as that of σ, scales all attributes alike.
    unexplained = np.square(error.relative[subject]) - np.log(population.scale_draws(attributes=subject)).var()
    common = np.exp(random.normal(0, np.sqrt(max(unexplained, 0)), (RESAMPLES, 1)))
    found = [
        _figures(fits, subject, thresholds, weights[block], population.scale_draws(block) * common[block])
        for block in blocks(RESAMPLES, len(population.sd))
    ]
    observed = figures(fits, subject, thresholds)
    small = resampled_reach(count, population.count) / ndtri(1 - ALPHA / 2)
    errors = {}
    for name in found[0]:
        values = np.concatenate([each[name] for each in found])
        low, middle, high = np.quantile(values - observed[name], [ALPHA / 2, 0.5, 1 - ALPHA / 2])
        errors[name] = float(small * max(-low, high) + abs(middle))
    return errors


def _consistency_interval(effects: np.ndarray) -> tuple[float, float]:
    """From each walk's cosine with the others, since with few walks its own part in the mean would flatter it."""
    low, high = mean_interval((unit(effects) * unit(effects.sum(0) - effects)).sum(1, keepdims=True), 1)
    return low[0], high[0]


def _moved_without_noise(effects: np.ndarray, error: ScaleError) -> float:
    """Attributes moved, from unbiased estimates of Σe² and Σe⁴. Noise draws the plain figure towards K / 3."""
    squares = np.square(effects.mean(0))
    noise = effects.var(0, ddof=1) / len(effects) + squares * np.square(error.relative)
    second, fourth = (squares - noise).sum(), (squares**2 - 6 * noise * squares + 3 * noise**2).sum()
    return second**2 / fourth if fourth > 0 else len(squares) if squares.any() else 0


def _share_interval(share: float, count: int) -> tuple[float, float]:
    """Clopper and Pearson's, which still has a width when all the walks agree and so do all their resamples."""
    hits = round(share * count)
    low = betaincinv(hits, count - hits + 1, ALPHA / 2) if hits else 0
    return low, betaincinv(hits + 1, count - hits, 1 - ALPHA / 2) if hits < count else 1


def lead_of(effects: np.ndarray) -> int | None:
    """The attribute whose mean effect [K] is largest in size, if any moves."""
    return int(np.abs(effects).argmax()) if effects.any() else None


def summarise(
    fits: Fits, subject: int | None, chosen: bool, population: Population, error: ScaleError, thresholds: Thresholds
) -> records.Summary:
    """Each figure with its interval. A subject that was `chosen` as the largest of all gets a corrected one."""
    column = subject or 0  # With no subject every mean effect is 0, so any column gives the same zeros.
    (count, attributes), values = fits.effect.shape, figures(fits, column, thresholds)
    ends = dict.fromkeys(values, (-np.inf, np.inf))
    if count > 1:
        low, high = effect_interval(fits.effect[:, [column]], error.of([column]), attributes if chosen else 1)
        ends["target_effect"] = low[0], high[0]
        reaches = _resampling_errors(fits, column, thresholds, population, error)
        moved = _moved_without_noise(fits.effect, error) + np.array([-1, 1]) * reaches["attributes_moved"]
        for name, bounds, narrowest in [
            ("trending", (0, 1), _share_interval(values["trending"], count)),
            ("attributes_moved", (min(1, values["attributes_moved"]), attributes), moved),
            ("consistency", (-1, 1), _consistency_interval(fits.effect)),
            ("informativeness", (0, 1), _share_interval(values["informativeness"], count)),
        ]:
            reached = np.clip([values[name] - reaches[name], values[name] + reaches[name], *narrowest], *bounds)
            ends[name] = min(*reached, values[name]), max(*reached, values[name])
    found = {
        name: {"value": values[name], "low": float(low), "high": float(high)} for name, (low, high) in ends.items()
    }
    return cast(records.Summary, found | {"expected_moved": float(attributes_moved(population.correlations(subject)))})
