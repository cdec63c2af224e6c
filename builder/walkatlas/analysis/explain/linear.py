"""A sparse linear model (the lasso)."""

import warnings

import numpy as np

from walkatlas import records
from walkatlas.analysis.explain.holdout import FOLDS, Holdout

PENALTIES = np.geomspace(1, 0.02, 12)
"""In standard deviations of the effect. The least still drops terms too small to read."""


def linear(data: Holdout) -> records.Linear:
    """With `terms`: the change of effect for one standard deviation of each starting attribute that is kept."""
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.linear_model import LassoCV

    if not data.varies:
        return {**data.unexplained()}
    x, y = data.train.x, data.train.y
    mean, sd = x.mean(0), x.std(0)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        model = LassoCV(alphas=PENALTIES * y.std(), cv=FOLDS).fit((x - mean) / sd, y)
    terms = [records.Term(attribute=int(at), weight=float(w)) for at, w in zip(data.features, model.coef_, strict=True)]
    kept = sorted((term for term in terms if term["weight"]), key=lambda term: -abs(term["weight"]))
    return {**data.judge(model.predict((data.test.x - mean) / sd)), "mean": float(model.intercept_), "terms": kept}
