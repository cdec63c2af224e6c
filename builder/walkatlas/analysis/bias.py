"""Where a direction's side effects come from, and on whom they fall."""

import numpy as np

from walkatlas.analysis.fits import correlations
from walkatlas.analysis.population import Population
from walkatlas.analysis.summaries import critical, mean_interval

MOST_MOVED = 40
"""Tables of attribute against attribute cover this many of those that a direction moves most."""
LEVELS = ("low", "middle", "high")


def against_population(effects: np.ndarray, subject: int | None, population: Population) -> dict[str, np.ndarray]:
    """Splits each mean effect [K] into what the population predicts and what the direction adds.

    Codes that are one standard deviation higher in the subject are r higher in another attribute, so a direction
    that only follows the generator's own habits has r times its effect on the subject.
    """
    count = effects.shape[1]
    r = population.correlations(subject)
    predicted = effects[:, [subject or 0]] * r
    added = (effects - predicted).mean(0)
    low, high = mean_interval(effects - predicted, count)
    # r is itself an estimate, from the population's sample.
    unsure = (
        effects[:, subject or 0].mean() * (1 - r**2) / np.sqrt(population.count) * critical(population.count, count)
    )
    half = np.hypot((high - low) / 2, unsure)
    return {
        "correlation": r,
        "expected": predicted.mean(0),
        "added": added,
        "added_low": added - half,
        "added_high": added + half,
    }


def most_moved(effects: np.ndarray) -> np.ndarray:
    """Attributes by the root mean square of their effects [N, K], largest first."""
    return np.argsort(-np.square(effects).mean(0), kind="stable")[:MOST_MOVED]


def thirds(starts: np.ndarray) -> np.ndarray:
    """For starting attributes [N, K], the two scores [K, 2] that cut each into thirds, as the bundle stores them."""
    return np.quantile(starts, [1 / 3, 2 / 3], axis=0).T.astype(np.float32)


def split(effects: np.ndarray, groups: np.ndarray, count: int) -> np.ndarray:
    """The mean effect and its 95% interval [M, count, 3] in each of `count` groups [N]; NaN for an empty one."""
    result = np.full((effects.shape[1], count, 3), np.nan)
    for group in np.unique(groups):
        rows = effects[groups == group]
        result[:, group] = np.column_stack([rows.mean(0), *mean_interval(rows, 1)])
    return result


def across_walks(effects: np.ndarray, starts: np.ndarray, classes: np.ndarray | None) -> dict[str, np.ndarray]:
    """For effects [N, M]: their `correlations` [M, M], and their means `by_start` [M, K, 3, 3] and `by_class`."""
    levels = (starts[:, :, None] > thirds(starts)).sum(2)
    result = {
        "correlations": correlations(effects),
        "by_start": np.stack([split(effects, level, len(LEVELS)) for level in levels.T], axis=1),
    }
    return result if classes is None else result | {"by_class": split(effects, classes, classes.max() + 1)}
