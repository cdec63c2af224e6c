"""A site that is not live gives the Compass the pool's distances, and none of the generator's weights."""

import numpy as np
import pytest
import torch
from scipy.spatial.distance import pdist

from studies import MAPPED, RANDOM, codes
from walkatlas.generators.stylegan2 import Shape, StyleGAN2
from walkatlas.interactive import concealment
from walkatlas.interactive.concealment import principal_coordinates, reveals_weights
from walkatlas.render.spaces import Model

SIZE = 16
DENSE = """
def dense():
    torch.manual_seed(0)
    return nn.Sequential(nn.Linear(16, 512), nn.Tanh(), nn.Linear(512, 192), nn.Tanh(), nn.Unflatten(1, (3, 8, 8)))
"""
STATISTICS = '[[scorers]]\nkind = "statistics"\nattributes = ["brightness"]'


def levels(site):
    return site.record(site.index["compass"])["levels"]


def likeness(points, z, weights):
    """How well least squares on points [N, E] recovers the median unit of weights [units, D], in whatever order."""
    solved = np.linalg.lstsq(np.c_[z, np.ones(len(z))], points, rcond=None)[0][:-1]
    cosines = (weights / np.linalg.norm(weights, axis=1, keepdims=True)) @ (solved / np.linalg.norm(solved, axis=0))
    return np.median(np.abs(cosines).max(1))


def test_a_first_layer_cannot_be_solved_for(study):
    study.add_code(DENSE)
    generator = f'python = "models.py:dense"\nlatent_size = {SIZE}'
    site = study.build(RANDOM, generator, STATISTICS, more='[compass]\npool = 100\nlayer = "0"')
    torch.manual_seed(0)
    weights = torch.nn.Linear(SIZE, 512).weight.detach().numpy()
    z, level = codes(site.record(site.index["compass"])["ids"], SIZE), levels(site)["detail"]
    assert set(level) == {"space", "coordinates", "steps"}
    published = site.column(level["coordinates"]) * site.column(level["steps"])
    np.testing.assert_allclose(pdist(published), pdist(z @ weights.T), rtol=1e-4)
    assert likeness(z @ weights.T, z, weights) > 0.999
    unrelated = np.random.RandomState(0).randn(*weights.shape)
    assert likeness(published, z, weights) == pytest.approx(likeness(published, z, unrelated), abs=0.05)


@pytest.mark.parametrize(("count", "size"), [(12, 40), (40, 12)])
def test_coordinates_follow_from_the_distances_alone(count, size, monkeypatch):
    monkeypatch.setattr(concealment, "BLOCK", 16)
    random = np.random.RandomState(0)
    points, turn = random.randn(count, size), np.linalg.qr(random.randn(size, size))[0]
    coordinates = principal_coordinates(points)
    assert coordinates.shape == (count, min(count - 1, size))
    np.testing.assert_allclose(pdist(coordinates), pdist(points))
    np.testing.assert_allclose(principal_coordinates(points @ turn + 100), coordinates, atol=1e-9)


@pytest.mark.parametrize("count", [1, 3, 9])
def test_a_layer_that_never_changes_has_one_coordinate(count):
    np.testing.assert_array_equal(principal_coordinates(np.ones((count, 4), np.float32)), np.zeros((count, 1)))


def test_an_authors_own_mapping_is_concealed(study):
    site = study.build(RANDOM, MAPPED, more="[compass]\npool = 20")
    assert set(levels(site)["scene"]) == {"space", "coordinates", "steps"}


@pytest.mark.parametrize(
    ("size", "depth", "pool", "revealed"),
    [
        (512, 8, 1024, False),
        (512, 8, 4096, True),
        (512, 2, 256, False),
        (512, 2, 1024, True),
        (512, 1, 20, True),
        (8, 2, 256, True),
    ],
)
def test_w_is_concealed_where_the_pool_could_determine_the_mapping(size, depth, pool, revealed):
    model = Model(StyleGAN2(Shape(size, [size] * depth, [4, 4])), 1.0, 0, torch.device("cpu"))
    assert reveals_weights(model.space("w"), pool) == revealed
    assert not reveals_weights(model.space("z"), pool)
    assert reveals_weights(model.space("b4.conv1"), pool)
