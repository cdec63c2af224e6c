"""How far two scorers agree about one attribute."""

import numpy as np

from walkatlas import records
from walkatlas.analysis.fits import correlations
from walkatlas.attributes import Attribute


def agreement(first: Attribute, second: Attribute, scores: np.ndarray) -> records.Agreement:
    """From every scorer's scores [M, K] of the same images."""
    from scipy.stats import rankdata

    pair = scores[:, [first.column, second.column]]
    pearson, spearman = (float(correlations(each)[0, 1]) for each in (pair, rankdata(pair, axis=0)))
    return {"attribute": first.name, "scorers": [first.scorer, second.scorer], "pearson": pearson, "spearman": spearman}
