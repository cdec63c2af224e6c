"""A shallow tree that stands in for the generator and scorer."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from walkatlas.analysis.explain.holdout import FOLDS, Holdout

DEPTH = 3
LEAST_LEAF = 0.08
LEAST_GAIN = 0.02
"""A split must remove this share of the variance."""


class Node(NamedTuple):
    number: int
    parent: int | None
    conditions: list[dict[str, Any]]
    """Each `{attribute, above, threshold}`: the starting score is greater than the threshold, or is not."""
    held: np.ndarray
    """Which held-out walks meet them."""


def nodes(model: Any, data: Holdout) -> Iterator[Node]:
    """A fitted tree's nodes, each before its children, the low side first."""
    shape = model.tree_
    stack = [Node(0, None, [], np.ones(len(data.test.y), bool))]
    while stack:
        yield (node := stack.pop())
        if shape.children_left[node.number] >= 0:
            column, threshold = shape.feature[node.number], float(shape.threshold[node.number])
            for above, children in [(True, shape.children_right), (False, shape.children_left)]:
                condition = {"attribute": int(data.features[column]), "above": above, "threshold": threshold}
                held = node.held & ((data.test.x[:, column] > threshold) == above)
                stack.append(Node(int(children[node.number]), node.number, [*node.conditions, condition], held))


def tree(data: Holdout) -> dict[str, Any]:
    """With `nodes`, each `{parent, conditions, share, effect}`: its held-out walks and their mean effect."""
    from sklearn.model_selection import GridSearchCV
    from sklearn.tree import DecisionTreeRegressor

    if not data.varies:
        return data.unexplained()
    gain = LEAST_GAIN * data.train.y.var()
    shallow = DecisionTreeRegressor(min_samples_leaf=LEAST_LEAF, min_impurity_decrease=gain, random_state=0)
    search = GridSearchCV(shallow, {"max_depth": range(1, DEPTH + 1)}, scoring="neg_mean_squared_error", cv=FOLDS)
    model = search.fit(data.train.x, data.train.y).best_estimator_
    found = list(nodes(model, data))
    places = {node.number: place for place, node in enumerate(found)}
    drawn = [
        {
            "parent": None if node.parent is None else places[node.parent],
            "conditions": node.conditions,
            "share": float(node.held.mean()),
            "effect": float(data.test.y[node.held].mean()) if node.held.any() else None,
        }
        for node in found
    ]
    return data.judge(model.predict(data.test.x)) | {"nodes": drawn}
