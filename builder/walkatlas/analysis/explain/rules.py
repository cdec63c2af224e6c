"""If-then rules for which walks trend in an attribute, and which fail to."""

from collections.abc import Iterator

import numpy as np

from walkatlas import records
from walkatlas.analysis.explain.holdout import Holdout
from walkatlas.analysis.explain.tree import LEAST_LEAF, nodes

DEPTH = 2
USUAL = 0.7
"""Where more walks than this trend one way, the rule worth stating is for those that do not."""
LEAST_CONFIDENCE = 0.7
LEAST_DIFFERENCE = 0.1
"""A rule's walks must differ from the rest by this much effect, and not just straddle the threshold."""
ALPHA = 0.01
OUTCOMES: dict[int, tuple[records.Outcome, records.Outcome]] = {
    1: ("rises", "does not rise"),
    -1: ("falls", "does not fall"),
}


def rules(data: Holdout, attribute: int) -> Iterator[records.Rule]:
    """Those that hold on the held-out walks."""
    for sign, (does, does_not) in OUTCOMES.items():
        share = np.mean(data.train.trend == sign)
        if data.varies and 0 < share < 1:
            trends = bool(share <= USUAL)
            train, test = ((part.trend == sign) == trends for part in (data.train, data.test))
            yield from _rules_for(data, train, test, attribute, does if trends else does_not)


def _rules_for(
    data: Holdout, train: np.ndarray, test: np.ndarray, attribute: int, outcome: records.Outcome
) -> Iterator[records.Rule]:
    from scipy.stats import hypergeom
    from sklearn.tree import DecisionTreeClassifier

    model = DecisionTreeClassifier(max_depth=DEPTH, min_samples_leaf=LEAST_LEAF, random_state=0).fit(
        data.train.x, train
    )
    proposed = [node for node in nodes(model, data) if node.conditions and model.tree_.value[node.number, 0].argmax()]
    stated: dict[int | None, float] = {}
    for node in proposed:
        met, right = int(node.held.sum()), int(test[node.held].sum())
        if not 0 < met < len(test):
            continue
        # Fisher's exact test, corrected for both signs of every attribute and for every rule proposed.
        chance = hypergeom.sf(right - 1, len(test), test.sum(), met) * 2 * data.comparisons * len(proposed)
        inside, outside = data.test.y[node.held].mean(), data.test.y[~node.held].mean()
        # A second condition is stated only if it adds a tenth to the confidence of the first.
        needed = max(LEAST_CONFIDENCE, stated.get(node.parent, 0) + 0.1)
        if chance < ALPHA and right / met >= needed and abs(inside - outside) >= LEAST_DIFFERENCE:
            stated[node.number], support = right / met, met / len(test)
            yield {
                "attribute": attribute,
                "conditions": node.conditions,
                "outcome": outcome,
                "support": support,
                "confidence": right / met,
                "base": float(test.mean()),
                "effect": float(inside),
                "otherwise": float(outside),
                "weight": float(support * (1 - support) * (inside - outside) ** 2),
            }
