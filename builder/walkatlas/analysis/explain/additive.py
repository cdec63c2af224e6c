"""A generalised additive model: a smooth shape for each of a few starting attributes, and one interaction."""

from itertools import combinations
from typing import Any

import numpy as np

from walkatlas.analysis.explain.holdout import Holdout

MOST_TERMS = 4
CANDIDATES = 12
PAIRED = 6
KNOTS = 6
PENALTIES = (0.1, 1.0, 3.0, 10.0)
SHAPE_POINTS = 25
GRID_POINTS = 9


class Splines:
    """Each column's basis, with knots at its quantiles, and constant beyond the walks that were seen."""

    def __init__(self, x: np.ndarray, knots: int, degree: int) -> None:
        from sklearn.preprocessing import SplineTransformer

        # Tied scores would give repeated knots, so they are eased a little towards even spacing.
        places = np.linspace(0, 1, knots)
        spaced = 0.9 * np.quantile(x, places, axis=0) + 0.1 * np.linspace(x.min(0), x.max(0), knots)
        self.transformer = SplineTransformer(degree=degree, knots=spaced, extrapolation="constant").fit(x)

    def __call__(self, x: np.ndarray) -> np.ndarray:
        """[n, F] to [n, F, B]"""
        return self.transformer.transform(x).reshape(*x.shape, -1)


def _fit(design: np.ndarray, y: np.ndarray) -> Any:
    from sklearn.linear_model import RidgeCV

    # `best_score_` is minus the leave-one-out squared error.
    return RidgeCV(alphas=PENALTIES).fit(design.reshape(len(y), -1), y)


def _grid(x: np.ndarray, points: int) -> np.ndarray:
    low, high = np.quantile(x, [0.02, 0.98], axis=0)
    return np.linspace(low, high, points)


def additive(data: Holdout) -> dict[str, Any]:
    """With `shapes`, each `{attribute, x, y}` and centred on 0, and the strongest `interaction`."""
    if not data.varies:
        return data.unexplained()
    x, y = data.train.x[:, :CANDIDATES], data.train.y
    splines = Splines(x, KNOTS, 2)
    basis = splines(x)
    kept: list[int] = []
    model, error = None, y.var()
    while len(kept) < min(MOST_TERMS, x.shape[1]):
        tried = {at: _fit(basis[:, [*kept, at]], y) for at in range(x.shape[1]) if at not in kept}
        best = max(tried, key=lambda at: tried[at].best_score_)
        # A term must earn its place: a twentieth of what is left, and a hundredth of the whole.
        if error + tried[best].best_score_ < max(0.05 * error, 0.01 * y.var()):
            break
        kept.append(best)
        model, error = tried[best], -tried[best].best_score_

    def predict(rows: np.ndarray) -> np.ndarray:
        chosen = splines(rows[:, :CANDIDATES])[:, kept].reshape(len(rows), -1)
        return np.full(len(rows), y.mean()) if model is None else model.predict(chosen)

    grid, shapes = _grid(x, SHAPE_POINTS), []
    if model is not None:
        for at, weights in zip(kept, model.coef_.reshape(len(kept), -1), strict=True):
            values = (splines(grid)[:, at] - basis[:, at].mean(0)) @ weights
            shapes.append({"attribute": int(data.features[at]), "x": grid[:, at].tolist(), "y": values.tolist()})
    predicted = predict(data.test.x)
    paired = list(dict.fromkeys([*kept, *range(x.shape[1])]))[:PAIRED]
    interaction = _interaction(data, paired, y - predict(x), predicted)
    return data.judge(predicted) | {"mean": float(y.mean()), "shapes": shapes, "interaction": interaction}


def _interaction(data: Holdout, columns: list[int], left: np.ndarray, predicted: np.ndarray) -> dict[str, Any] | None:
    """The pair that best explains what the shapes have `left`, as a surface to add to them."""
    if len(columns) < 2:
        return None
    x = data.train.x[:, columns]
    splines = Splines(x, 3, 1)

    def surface(basis: np.ndarray, pair: tuple[int, int]) -> np.ndarray:
        return (basis[:, pair[0], :, None] * basis[:, pair[1], None, :]).reshape(len(basis), -1)

    basis = splines(x)
    tried = {pair: _fit(surface(basis, pair), left) for pair in combinations(range(len(columns)), 2)}
    pair = max(tried, key=lambda pair: tried[pair].best_score_)
    together = predicted + tried[pair].predict(surface(splines(data.test.x[:, columns]), pair))
    grid = _grid(x, GRID_POINTS)
    along = splines(grid)
    values = (
        along[:, pair[0]] @ tried[pair].coef_.reshape(along.shape[2], -1) @ along[:, pair[1]].T + tried[pair].intercept_
    )
    figures = data.judge(together)
    return figures | {
        "found": figures["found"] and data.improves(predicted, together),
        "attributes": [int(data.features[columns[at]]) for at in pair],
        "x": grid[:, pair[0]].tolist(),
        "y": grid[:, pair[1]].tolist(),
        "values": values.tolist(),
    }
