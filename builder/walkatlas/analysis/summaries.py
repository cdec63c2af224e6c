"""What a direction does, in a few figures."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from scipy.special import stdtrit

from walkatlas.analysis.fits import Fits, ratio
from walkatlas.analysis.population import Population

RESAMPLES = 1000
ALPHA = 0.05
FIGURES = ("target_effect", "trending", "attributes_moved", "consistency", "informativeness")
HELD_OUT = ("precision", "recall", "f1", "accuracy")
"""What is reported of an SVM."""
PERCENTILES = (5, 25, 50, 75, 95)
"""What is reported of reconstruction errors."""
LARGEST = 3
"""A walk is informative when the subject is among this many of its largest effects."""


class Thresholds(NamedTuple):
    r2: float = 0.8
    effect: float = 0.25


def attributes_moved(effects: np.ndarray) -> np.ndarray:
    """(Σe²)² / Σe⁴ over the last axis: the number of attributes that share the change."""
    return ratio(np.square(effects).sum(-1) ** 2, (effects**4).sum(-1))


def unit(rows: np.ndarray) -> np.ndarray:
    return ratio(rows, np.linalg.norm(rows, axis=-1, keepdims=True))


def trends(fits: Fits, thresholds: Thresholds) -> np.ndarray:
    """1 where a walk rises in an attribute, −1 where it falls, and otherwise 0 [N, K]."""
    return np.sign(fits.effect) * ((fits.r2 >= thresholds.r2) & (np.abs(fits.effect) >= thresholds.effect))


def critical(count: int, comparisons: int) -> float:
    """How many standard errors a corrected 95% interval reaches, for a sample of `count`."""
    return stdtrit(count - 1, 1 - ALPHA / (2 * comparisons))


def mean_interval(values: np.ndarray, comparisons: int) -> tuple[np.ndarray, np.ndarray]:
    """Student's interval for the mean of values [N, K], Bonferroni-corrected.

    A bootstrap would need far more resamples to reach into tails this thin.
    """
    count, mean = len(values), values.mean(0)
    if count < 2:
        return np.full_like(mean, -np.inf), np.full_like(mean, np.inf)
    half = critical(count, comparisons) * values.std(0, ddof=1) / np.sqrt(count)
    return mean - half, mean + half


def resampled_means(values: np.ndarray, resamples: int) -> Iterator[np.ndarray]:
    """The means [n, C] of values [N, C], a few at a time: first as observed, then over seeded resamples of walks."""
    count, random = len(values), np.random.default_rng(0)
    yield values.mean(0, keepdims=True)
    for _ in range(resamples // 50):
        draws = [np.bincount(row, minlength=count) for row in random.integers(count, size=(50, count))]
        yield np.stack(draws).astype(np.float64) @ values / count


def _figures(means: np.ndarray, subject: int) -> np.ndarray:
    """FIGURES [5, n], from the means [n, 2K + 2] of effects, unit effects, trending and being informative."""
    e, units = np.split(means[:, :-2], 2, axis=1)
    return np.stack([e[:, subject], means[:, -2], attributes_moved(e), (units * unit(e)).sum(1), means[:, -1]])


def _estimate(values: np.ndarray, walks: int) -> dict[str, float]:
    """From a figure as observed and then in each resample. Those of one walk are all alike, and bound nothing."""
    bounded = walks > 1 and len(values) > 1
    low, high = np.quantile(values[1:], [ALPHA / 2, 1 - ALPHA / 2]) if bounded else (-np.inf, np.inf)
    return {"value": float(values[0]), "low": float(low), "high": float(high)}


def summarise(
    fits: Fits, target: int | None, population: Population, thresholds: Thresholds, resamples: int = RESAMPLES
) -> dict[str, Any]:
    """The `lead`, `subject`, `summary` and `attributes` of a direction, as the bundle's index holds them."""
    effects, size = fits.effect, np.abs(fits.effect)
    count = effects.shape[1]
    mean = effects.mean(0)
    trend = trends(fits, thresholds)
    rising, falling = (trend > 0).mean(0), (trend < 0).mean(0)

    lead = int(np.abs(mean).argmax()) if mean.any() else None
    subject = lead if target is None else target
    column = subject or 0  # With no subject every mean effect is 0, so any column gives the same zeros.
    trending = (trend[:, column] == np.sign(mean[column])) & (mean[column] != 0)
    informative = ((size > size[:, [column]]).sum(1) < LARGEST) & (size[:, column] > 0)
    means = resampled_means(np.column_stack([effects, unit(effects), trending, informative]), resamples)
    figures = np.hstack([_figures(block, column) for block in means])

    low, high = mean_interval(effects, count)
    side_effect = ((low > 0) | (high < 0)) & (np.abs(mean) >= thresholds.effect) & (np.arange(count) != subject)
    per_attribute = {
        "effect": mean,
        "low": low,
        "high": high,
        "r2": fits.r2.mean(0),
        "rising": rising,
        "falling": falling,
        "salient": (rising >= 0.5).astype(int) - (falling >= 0.5),
        "side_effect": side_effect,
    }
    return {
        "lead": lead,
        "subject": subject,
        "summary": {
            **{name: _estimate(values, len(effects)) for name, values in zip(FIGURES, figures, strict=True)},
            "expected_moved": float(attributes_moved(population.correlations(subject))),
        },
        "attributes": {name: values.tolist() for name, values in per_attribute.items()},
    }
