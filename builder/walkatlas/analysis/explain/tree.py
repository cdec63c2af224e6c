"""A shallow tree that stands in for the generator and scorer."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from walkatlas import records
from walkatlas.analysis.explain.holdout import FOLDS, Holdout

DEPTH = 3
LEAST_LEAF = 0.08
LEAST_GAIN = 0.02
"""A split must remove this share of the variance."""


class Node(NamedTuple):
    number: int
    parent: int | None
    conditions: list[records.Condition]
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
                condition = records.Condition(attribute=int(data.features[column]), above=above, threshold=threshold)
                held = node.held & ((data.test.x[:, column] > threshold) == above)
                stack.append(Node(int(children[node.number]), node.number, [*node.conditions, condition], held))


def best_depth(model: Any, x: np.ndarray, y: np.ndarray) -> int:
    """By cross-validation. A shallower tree is the top of a deeper one, so one fit to each fold serves all depths."""
    errors = np.zeros(DEPTH)
    for held in np.array_split(np.arange(len(y)), FOLDS):
        shape = model.fit(np.delete(x, held, 0), np.delete(y, held)).tree_
        # Nodes are numbered in the order that they are reached, and the root is at depth 1.
        reached, depths = (
            model.decision_path(x[held]).toarray() * np.arange(shape.node_count),
            shape.compute_node_depths(),
        )
        for depth in range(DEPTH):
            last = (reached * (depths <= depth + 2)).max(1)
            errors[depth] += np.square(shape.value[last, 0, 0] - y[held]).mean()
    return int(errors.argmin()) + 1


def tree(data: Holdout) -> records.Tree:
    """With `nodes`, each `{parent, conditions, share, effect}`: its held-out walks and their mean effect."""
    from sklearn.tree import DecisionTreeRegressor

    if not data.varies:
        return {**data.unexplained()}
    x, y = data.train.x, data.train.y
    model = DecisionTreeRegressor(
        max_depth=DEPTH, min_samples_leaf=LEAST_LEAF, min_impurity_decrease=LEAST_GAIN * y.var(), random_state=0
    )
    model.set_params(max_depth=best_depth(model, x, y)).fit(x, y)
    found = list(nodes(model, data))
    places = {node.number: place for place, node in enumerate(found)}
    drawn: list[records.TreeNode] = [
        {
            "parent": None if node.parent is None else places[node.parent],
            "conditions": node.conditions,
            "share": float(node.held.mean()),
            "effect": float(data.test.y[node.held].mean()) if node.held.any() else None,
        }
        for node in found
    ]
    return {**data.judge(model.predict(data.test.x)), "nodes": drawn}
