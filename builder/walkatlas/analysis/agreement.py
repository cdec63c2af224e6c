"""How far two scorers agree about one attribute."""

import numpy as np

from walkatlas.analysis.fits import correlations


def agreement(first: np.ndarray, second: np.ndarray) -> dict[str, float]:
    """Pearson's and Spearman's correlations between two scorers' scores [M] of the same images."""
    from scipy.stats import rankdata

    pair = np.column_stack([first, second])
    return {"pearson": float(correlations(pair)[0, 1]), "spearman": float(correlations(rankdata(pair, axis=0))[0, 1])}
