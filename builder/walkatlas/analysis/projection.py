"""A two-dimensional map of the walks."""

import warnings

import numpy as np
from threadpoolctl import threadpool_limits

NEIGHBOURS = 15
EXACT_SEARCH = range(4096, 50_000)
"""From 4,096 walks UMAP searches for neighbours approximately, which takes longer to compile than an exact search."""


def project(features: np.ndarray) -> tuple[np.ndarray, str]:
    """Positions [N, 2] for the walks' features [N, F], and the name of the method that placed them."""
    if len(features) <= NEIGHBOURS or len({row.tobytes() for row in features}) <= NEIGHBOURS:
        return _pca(features), "PCA"
    return _umap(features), "UMAP"


def _umap(features: np.ndarray) -> np.ndarray:
    # Importing Numba resets the OpenMP thread count that torch shares; leaving this block puts it back.
    with threadpool_limits(limits=None), warnings.catch_warnings():
        # Late, since it compiles for most of a minute on first use.
        from umap import UMAP

        # It announces that its default layout will change, and either will do.
        warnings.filterwarnings("ignore", "compatibility_layout", FutureWarning)
        warnings.filterwarnings("ignore", r"precomputed_knn\[2\]")  # Only placing further points needs that index.
        known = {"precomputed_knn": _neighbours(features)} if len(features) in EXACT_SEARCH else {}
        return UMAP(n_neighbors=NEIGHBOURS, random_state=0, n_jobs=1, **known).fit_transform(features)


def _neighbours(features: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Positions and distances [N, NEIGHBOURS] of each walk's nearest, itself first."""
    from sklearn.neighbors import NearestNeighbors

    distances, nearest = NearestNeighbors(n_neighbors=NEIGHBOURS - 1, algorithm="brute").fit(features).kneighbors()
    return np.column_stack([np.arange(len(features)), nearest]), np.pad(distances, [(0, 0), (1, 0)]).astype(np.float32)


def _pca(features: np.ndarray) -> np.ndarray:
    positions = np.zeros((len(features), 2), np.float32)
    if np.ptp(features, axis=0).any():
        from sklearn.decomposition import PCA

        count = min(2, *features.shape)
        positions[:, :count] = PCA(count, random_state=0).fit_transform(features)
    return positions
