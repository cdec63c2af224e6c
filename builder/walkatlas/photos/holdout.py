"""Testing a separation of photos on a balanced fifth that shares no area with the rest."""

import math

import numpy as np

from walkatlas.errors import WalkatlasError

LEVEL = 0.05
"""A direction beats chance when its p-value is below this."""


def split(labels: np.ndarray, groups: np.ndarray, seed: int) -> tuple[np.ndarray, np.ndarray]:
    """Masks [N] of the photos to train and to test on, from their sides (1 or 0) and areas [N].

    Whole areas are held out, in random order, while that brings the two sides nearer to a fifth each. The larger
    side of the test is then cut to the size of the smaller.
    """
    random = np.random.default_rng(seed)
    _, areas = np.unique(groups, return_inverse=True)
    counts = np.stack([np.bincount(areas, labels == side) for side in (0, 1)], axis=1)
    totals, taken, chosen = counts.sum(0), np.zeros(2), np.zeros(len(counts), bool)
    wanted = max(1, totals.min() / 5)
    for area in random.permutation(len(counts)):
        after = taken + counts[area]
        nearer = np.square(after - wanted).sum() < np.square(taken - wanted).sum()
        if (after < totals).all() and (nearer or after[taken == 0].any()):
            taken, chosen[area] = after, True
    if not taken.all():
        raise WalkatlasError(
            "one side lies in too few areas to hold any out for testing. Use a finer key, or leave the key out."
        )
    held, test = chosen[areas], np.zeros(len(labels), bool)
    for side in (0, 1):
        test[random.choice(np.flatnonzero(held & (labels == side)), int(taken.min()), replace=False)] = True
    return ~held, test


def too_few(labels: np.ndarray, groups: np.ndarray) -> bool:
    """Whether these test photos [N] lie in so few areas that even a perfect ranking could be chance."""
    high, low = (len(np.unique(groups[labels == side])) for side in (1, 0))
    return math.comb(high + low, high) * LEVEL <= 1


def p_value(margins: np.ndarray, labels: np.ndarray, groups: np.ndarray) -> float:
    """How often chance would rank the high side's areas this far above the low side's, by their mean margins [N].

    Areas are counted, not photos, since neighbours look alike and share their values.
    """
    from scipy.stats import mannwhitneyu

    high, low = (
        [margins[(labels == side) & (groups == area)].mean() for area in np.unique(groups[labels == side])]
        for side in (1, 0)
    )
    return float(np.nan_to_num(mannwhitneyu(high, low, alternative="greater").pvalue, nan=1))
