"""The split of the walks, and judging a model on those it has not seen."""

from dataclasses import dataclass

import numpy as np

from walkatlas import records
from walkatlas.analysis.fits import standardised
from walkatlas.analysis.intervals import mean_interval

LEAST_WALKS = 40
HELD_OUT = 0.4
MOST_FITTED = 3000
"""Models this small gain nothing from more walks, so the rest are all held out."""
MOST_FEATURES = 40
FOLDS = 4
"""A model's size is chosen by cross-validation within the walks that it is fitted on."""
LEAST_R2 = 0.05
LEAST_SPREAD = 1e-4
"""Effects that differ by less than this differ by rounding, and there is nothing to explain."""


@dataclass(frozen=True)
class Part:
    x: np.ndarray
    """Raw starting attributes [n, F]."""
    y: np.ndarray
    """Effects [n]."""
    trend: np.ndarray


@dataclass(frozen=True)
class Holdout:
    features: np.ndarray
    """The attribute behind each column of x [F]."""
    train: Part
    test: Part
    comparisons: int
    """How many attributes are being explained, for which tests are corrected."""

    @staticmethod
    def rows(count: int) -> list[np.ndarray]:
        order = np.random.default_rng(0).permutation(count)
        return np.split(order, [min(MOST_FITTED, round(count * (1 - HELD_OUT)))])

    @classmethod
    def of(cls, starts: np.ndarray, effects: np.ndarray, trends: np.ndarray, comparisons: int) -> "Holdout":
        train, test = cls.rows(len(starts))
        features = _promising(starts[train], effects[train])
        parts = [
            Part(starts[rows][:, features].astype(np.float64), effects[rows], trends[rows]) for rows in (train, test)
        ]
        return cls(features, parts[0], parts[1], comparisons)

    @property
    def varies(self) -> bool:
        return bool(self.train.y.std() > LEAST_SPREAD and len(self.features))

    def judge(self, predicted: np.ndarray) -> records.Judged:
        """Held-out `r2`, `rmse` and `mae`, and `found`: whether the model is surely better than the mean."""
        errors = self.test.y - predicted
        variance = self.test.y.var()
        r2 = float(1 - np.square(errors).mean() / variance) if variance > LEAST_SPREAD**2 else 0.0
        found = r2 >= LEAST_R2 and self.improves(np.full_like(predicted, self.train.y.mean()), predicted)
        return {
            "found": found,
            "r2": r2,
            "rmse": float(np.sqrt(np.square(errors).mean())),
            "mae": float(np.abs(errors).mean()),
        }

    def improves(self, before: np.ndarray, after: np.ndarray) -> bool:
        """Whether held-out errors are surely smaller. In size, not squared, so that no few walks decide it."""
        gains = np.abs(self.test.y - before) - np.abs(self.test.y - after)
        return bool(mean_interval(gains[:, None], 1)[0][0] > 0)

    def unexplained(self) -> records.Judged:
        return self.judge(np.full_like(self.test.y, self.train.y.mean()))


def _promising(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    """The varying columns most related to y, in a line or a bow, and few enough for the number of walks."""
    standard = standardised(x)
    related = [standardised(y[:, None])[:, 0] @ standardised(standard**power) for power in (1, 2)]
    order = np.argsort(-np.square(related).sum(0), kind="stable")
    return order[standard[:, order].any(0)][: min(MOST_FEATURES, len(y) // 3)]
