import numpy as np
import pytest
from scipy.spatial.distance import mahalanobis

from walkatlas.analysis.spread import measure_spread, travel


def test_distance_agrees_with_scipy():
    random = np.random.default_rng(0)
    points = random.normal(size=(1000, 5)) @ random.normal(size=(5, 5)) + 3
    used = points[200:]
    expected = [mahalanobis(point, used.mean(0), np.linalg.inv(np.cov(used.T, bias=True))) for point in points[:9]]
    np.testing.assert_allclose(measure_spread(points).distance(points[:9]), expected)


@pytest.mark.parametrize(("count", "size"), [(4000, 100), (600, 300)])
def test_one_new_code_in_a_hundred_is_outside_even_when_dimensions_are_many(count, size):
    points = np.random.default_rng(0).normal(size=(count + 3000, size)) * np.linspace(0.1, 2, size)
    spread = measure_spread(points[:count])
    assert np.mean(spread.distance(points[count:]) > spread.limit) == pytest.approx(0.01, abs=0.02)


def test_one_sigma_across_a_thin_population_is_a_long_stride():
    points = np.random.default_rng(0).normal(size=(4000, 2)) * [1, 0.05]
    spread, t = measure_spread(points), np.array([-1.0, 0, 1])

    def along(vector):
        step = np.array(vector) * (points @ vector).std()
        return travel(spread, ((points[:99] * [0, 1])[:, None] + t[:, None] * step)[:, :, None], t)

    assert along([1.0, 0])["stride"] == pytest.approx(1, abs=0.03)
    oblique = along([0.5**0.5, 0.5**0.5])
    assert oblique["stride"] == pytest.approx(10, rel=0.05)
    np.testing.assert_allclose(oblique["outside"], [1, 0, 1], atol=0.03)
