"""Where a direction's side effects come from, and on whom they fall."""

import numpy as np

from walkatlas.analysis.fits import correlations
from walkatlas.analysis.intervals import (
    Interval,
    ScaleError,
    blocks,
    critical,
    effect_interval,
    mean_interval,
    widened,
    with_scale_error,
)
from walkatlas.analysis.population import Population

MOST_MOVED = 40
"""Tables of attribute against attribute cover this many of those that a direction moves most."""
LEVELS = ("low", "middle", "high")


def inherited(population: Population, subject: int) -> tuple[np.ndarray, Interval] | None:
    """How far each attribute [K] moves for one standard deviation of the subject, where codes move the subject.

    That is bₖᵀΣbₛ / bₛᵀΣbₛ, with b an attribute's regression on the codes. No code's scores are paired with its
    own, since a scorer's error would then count as signal (the jackknife instrumental variable of Angrist, Imbens
    and Krueger 1999). The corrected interval is Fieller's. None if the codes do not surely predict the subject.
    """
    if population.codes is None:
        return None
    axes = population.code_axes
    scores = population.standard[: len(axes)]
    leverage = np.square(axes).sum(1, keepdims=True)
    own, reach = scores[:, [subject]], critical(len(axes) - 1, scores.shape[1])

    def predict(columns: np.ndarray) -> np.ndarray:
        return axes @ (axes.T @ columns) - leverage * columns

    def errors_of(columns: np.ndarray) -> np.ndarray:
        # A code's part in the error: it is predicted, it predicts the others, and it shapes the codes' covariance.
        parts = own_predicted * (columns - (predicted := predict(columns))) + own * predicted
        return (parts - parts.mean(0)) * reach

    own_predicted = predict(own)
    sums, own_errors = own_predicted[:, 0] @ scores, errors_of(own)[:, 0]
    b, c = sums * sums[subject], sums**2
    for block in blocks(scores.shape[1], len(scores)):
        errors = errors_of(scores[:, block])
        b[block] -= own_errors @ errors
        c[block] -= np.square(errors).sum(0)
    if sums[subject] <= 0 or (a := c[subject]) <= 0:
        return None
    root = np.sqrt((b**2 - a * c).clip(min=0))
    return sums / sums[subject], ((b - root) / a, (b + root) / a)


def against_population(
    effects: np.ndarray, subject: int | None, population: Population, error: ScaleError
) -> np.ndarray:
    """[4, K]: the mean effect that the population predicts, what the direction adds, and that part's low and high ends.

    NaN where the population cannot say.
    """
    count = effects.shape[1]
    if subject is None or (found := inherited(population, subject)) is None:
        return np.full((4, count), np.nan)
    (slopes, ends), strength = found, effects[:, subject].mean()
    rest = effects - effects[:, [subject]] * slopes
    added, (below, above) = rest.mean(0), np.sort((slopes - np.array(ends)) * strength, axis=0)
    low, high = with_scale_error(added, widened(added, mean_interval(rest, count), below, above), error, count)
    return np.array([slopes * strength, added, low, high])


def most_moved(effects: np.ndarray) -> np.ndarray:
    """Attributes by the root mean square of their effects [N, K], largest first."""
    return np.argsort(-np.square(effects).mean(0), kind="stable")[:MOST_MOVED]


def thirds(starts: np.ndarray) -> np.ndarray:
    """For starting attributes [N, K], the two scores [K, 2] that cut each into thirds, as the bundle stores them."""
    return np.quantile(starts, [1 / 3, 2 / 3], axis=0).T.astype(np.float32)


def split(effects: np.ndarray, groups: np.ndarray, count: int, error: ScaleError, rivals: int) -> np.ndarray:
    """The mean effect and its interval [M, count, 3] in each of `count` groups [N]; NaN for an empty one.

    The most striking of some `rivals` is the one that gets shown, so the intervals are corrected for their number.
    """
    result = np.full((effects.shape[1], count, 3), np.nan)
    for group in np.unique(groups):
        rows = effects[groups == group]
        result[:, group] = np.column_stack([rows.mean(0), *effect_interval(rows, error, rivals)])
    return result


def across_walks(
    effects: np.ndarray, starts: np.ndarray, classes: np.ndarray | None, error: ScaleError
) -> dict[str, np.ndarray]:
    """For effects [N, M]: their `correlations` [M, M], and their means `by_start` [M, K, 3, 3] and `by_class`."""
    levels = (starts[:, :, None] > thirds(starts)).sum(2)
    by_start = np.empty((effects.shape[1], starts.shape[1], len(LEVELS), 3), np.float32)
    for at, level in enumerate(levels.T):
        by_start[:, at] = split(effects, level, len(LEVELS), error, starts.shape[1])
    result = {"correlations": correlations(effects), "by_start": by_start}
    if classes is not None:
        result["by_class"] = split(effects, classes, classes.max() + 1, error, classes.max() + 1)
    return result
