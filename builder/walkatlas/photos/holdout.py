"""Testing a separation of photos on a balanced fifth that shares no area with the rest."""

from typing import NamedTuple

import numpy as np

from walkatlas.photos.areas import group_means, numbered

LEVEL = 0.05
"""A direction beats chance when its p-value is below this."""


class Holdout(NamedTuple):
    """Photos on the two sides of a column, divided for a test. Each array is [N]."""

    labels: np.ndarray
    areas: np.ndarray
    train: np.ndarray
    test: np.ndarray
    too_few: bool
    """Whether no result can beat chance, for want of areas to test on."""

    @classmethod
    def plan(cls, labels: np.ndarray, areas: np.ndarray, seed: int) -> "Holdout":
        if masks := split(labels, areas, seed):
            train, test = masks
            return cls(labels, areas, train, test, _too_few(labels[test], areas[test]))
        # The photos still give a direction, but a test within one area proves nothing.
        masks = split(labels, np.arange(len(labels)), seed)
        assert masks is not None
        return cls(labels, areas, *masks, too_few=True)

    def p(self, margins: np.ndarray) -> float:
        """The p-value of the test photos' margins."""
        return 1.0 if self.too_few else p_value(margins, self.labels[self.test], self.areas[self.test])


def split(labels: np.ndarray, groups: np.ndarray, seed: int) -> tuple[np.ndarray, np.ndarray] | None:
    """Masks [N] of the photos to train and to test on, from their sides (1 or 0) and areas [N].

    Whole areas are held out, in random order, while that brings the two sides nearer to a fifth each. The larger
    side of the test is then cut to the size of the smaller. None if a side lies in too few areas to hold any out.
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
        return None
    held, test = chosen[areas], np.zeros(len(labels), bool)
    for side in (0, 1):
        test[random.choice(np.flatnonzero(held & (labels == side)), int(taken.min()), replace=False)] = True
    return ~held, test


def _too_few(labels: np.ndarray, groups: np.ndarray) -> bool:
    """Whether these test photos [N] lie in so few areas that even a perfect ranking could be chance."""
    from scipy.special import comb

    high, low = (len(np.unique(groups[labels == side])) for side in (1, 0))
    return bool(comb(high + low, high) * LEVEL <= 1)


def p_value(margins: np.ndarray, labels: np.ndarray, groups: np.ndarray) -> float:
    """How often chance would rank the high side's areas this far above the low side's, by their mean margins [N].

    Areas are counted, not photos, since neighbours look alike and share their values.
    """
    from scipy.stats import mannwhitneyu

    high, low = (group_means(margins[labels == side], numbered(groups[labels == side])) for side in (1, 0))
    return float(np.nan_to_num(mannwhitneyu(high, low, alternative="greater").pvalue, nan=1))
