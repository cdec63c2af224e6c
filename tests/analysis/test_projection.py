import numpy as np
import pytest
import torch
from scipy.spatial.distance import pdist
from sklearn.metrics import silhouette_score

from walkatlas.analysis.projection import project


def test_umap_keeps_groups_apart_is_seeded_and_leaves_the_threads_alone():
    groups = np.arange(60) % 3
    features = (np.random.default_rng(0).normal(size=(60, 20)) + 6 * np.eye(20)[groups]).astype(np.float32)
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        positions, method = project(features)
        assert torch.get_num_threads() == 1
    finally:
        torch.set_num_threads(threads)
    assert method == "UMAP"
    assert silhouette_score(positions, groups) > 0.6
    np.testing.assert_array_equal(project(features)[0], positions)


def test_too_few_walks_get_pca():
    flat = np.random.default_rng(0).normal(size=(10, 2))
    positions, method = project(flat @ np.linalg.qr(np.random.default_rng(1).normal(size=(9, 2)))[0].T)
    assert method == "PCA"
    np.testing.assert_allclose(pdist(positions), pdist(flat), rtol=1e-5)


@pytest.mark.parametrize("count", [1, 2, 40])
def test_identical_walks_share_one_point(count):
    positions, method = project(np.ones((count, 4), np.float32))
    assert (method, positions.shape, positions.any()) == ("PCA", (count, 2), False)


@pytest.mark.slow
@pytest.mark.filterwarnings("error")
def test_thousands_of_walks_keep_their_groups_apart():
    groups = np.arange(5000) % 4
    features = (np.random.default_rng(0).normal(size=(5000, 20)) + 8 * np.eye(20)[groups]).astype(np.float32)
    positions, method = project(features)
    assert method == "UMAP" and silhouette_score(positions, groups) > 0.6
