"""A generalised additive model: a smooth shape for each of a few starting attributes, and one interaction."""

from itertools import combinations
from typing import Any

import numpy as np

from walkatlas import records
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


def left_out_errors(designs: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Ridge regression's least leave-one-out squared error [C] over PENALTIES, for each of designs [C, n, B].

    RidgeCV gives the same for one design at a time, and spends nearly all of that time on its own checks.
    """
    centred, target = designs - designs.mean(1, keepdims=True), y - y.mean()
    sizes, axes = np.linalg.eigh(centred.swapaxes(1, 2) @ centred)
    turned, shrinking = centred @ axes, 1 / (sizes[..., None] + PENALTIES)
    fitted, leverage = turned @ (shrinking * (target @ turned)[..., None]), np.square(turned) @ shrinking + 1 / len(y)
    return np.square((target[:, None] - fitted) / (1 - leverage)).mean(1).min(1)


def _fit(design: np.ndarray, y: np.ndarray) -> Any:
    from sklearn.linear_model import RidgeCV

    return RidgeCV(alphas=PENALTIES).fit(design.reshape(len(y), -1), y)


def _terms(basis: np.ndarray, y: np.ndarray) -> list[int]:
    """The columns of basis [n, F, B] to keep, added greedily."""
    kept: list[int] = []
    error = y.var()
    while len(kept) < min(MOST_TERMS, basis.shape[1]):
        others = [at for at in range(basis.shape[1]) if at not in kept]
        errors = left_out_errors(np.stack([basis[:, [*kept, at]].reshape(len(y), -1) for at in others]), y)
        # A term must earn its place: a twentieth of what is left, and a hundredth of the whole.
        if error - errors.min() < max(0.05 * error, 0.01 * y.var()):
            break
        kept.append(others[errors.argmin()])
        error = errors.min()
    return kept


def _grid(x: np.ndarray, points: int) -> np.ndarray:
    low, high = np.quantile(x, [0.02, 0.98], axis=0)
    return np.linspace(low, high, points)


def additive(data: Holdout) -> records.Additive:
    """With `shapes`, each `{attribute, x, y}` and centred on 0, and the strongest `interaction`."""
    if not data.varies:
        return {**data.unexplained()}
    x, y = data.train.x[:, :CANDIDATES], data.train.y
    splines = Splines(x, KNOTS, 2)
    basis = splines(x)
    kept = _terms(basis, y)
    shapes: list[records.ShapeFunction] = []
    fitted, predicted = y.mean(), np.full(len(data.test.y), y.mean())
    if kept:
        model, grid = _fit(basis[:, kept], y), _grid(x, SHAPE_POINTS)
        along = splines(grid) - basis.mean(0)
        for at, weights in zip(kept, model.coef_.reshape(len(kept), -1), strict=True):
            values = along[:, at] @ weights
            shapes.append({"attribute": int(data.features[at]), "x": grid[:, at].tolist(), "y": values.tolist()})
        fitted, predicted = (
            model.predict(rows[:, kept].reshape(len(rows), -1))
            for rows in (basis, splines(data.test.x[:, :CANDIDATES]))
        )
    paired = list(dict.fromkeys([*kept, *range(x.shape[1])]))[:PAIRED]
    interaction = _interaction(data, paired, y - fitted, predicted)
    return {**data.judge(predicted), "mean": float(y.mean()), "shapes": shapes, "interaction": interaction}


def _interaction(
    data: Holdout, columns: list[int], left: np.ndarray, predicted: np.ndarray
) -> records.Interaction | None:
    """The pair that best explains what the shapes have `left`, as a surface to add to them."""
    if len(columns) < 2:
        return None
    x = data.train.x[:, columns]
    splines = Splines(x, 3, 1)

    def surface(basis: np.ndarray, pair: tuple[int, int]) -> np.ndarray:
        return (basis[:, pair[0], :, None] * basis[:, pair[1], None, :]).reshape(len(basis), -1)

    basis, pairs = splines(x), list(combinations(range(len(columns)), 2))
    pair = pairs[left_out_errors(np.stack([surface(basis, each) for each in pairs]), left).argmin()]
    model, grid = _fit(surface(basis, pair), left), _grid(x, GRID_POINTS)
    together = predicted + model.predict(surface(splines(data.test.x[:, columns]), pair))
    along = splines(grid)
    values = along[:, pair[0]] @ model.coef_.reshape(along.shape[2], -1) @ along[:, pair[1]].T + model.intercept_
    figures = data.judge(together)
    return {
        **figures,
        "found": figures["found"] and data.improves(predicted, together),
        "attributes": [int(data.features[columns[at]]) for at in pair],
        "x": grid[:, pair[0]].tolist(),
        "y": grid[:, pair[1]].tolist(),
        "values": values.tolist(),
    }
