import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from sklearn import metrics

from walkatlas.analysis.fits import BLOCK, correlations, fit, spread


@given(seed=st.integers(0, 10**6), steps=st.integers(2, 12), scale=st.sampled_from([1e-4, 1.0, 1e4]))
def test_fits_agree_with_scipy_and_scikit_learn(seed, steps, scale):
    random = np.random.default_rng(seed)
    scores = (random.normal(3, 1, (4, steps, 3)) * scale).astype(np.float32)
    t, sd = np.linspace(-1, 3, steps), np.array([1.0, 2.0, 0.5]) * scale
    fits = fit(scores, t, sd)
    for walk, attribute in np.ndindex(4, 3):
        y = scores[walk, :, attribute].astype(float)
        line = stats.linregress(t, y)
        predicted = line.intercept + line.slope * t
        errors = metrics.root_mean_squared_error(y, predicted), metrics.mean_absolute_error(y, predicted)
        found = np.array([part[walk, attribute] for part in fits]) / [scale, scale, 1, 1, scale, scale]
        expected = [line.slope / scale, line.intercept / scale, line.slope / sd[attribute], line.rvalue**2]
        np.testing.assert_allclose(found, [*expected, *np.divide(errors, scale)], atol=1e-9)


def test_a_series_that_is_constant_within_rounding_has_no_slope_and_no_r2():
    level = np.float32(7.3)
    rising_by_one_bit = [level, level, np.nextafter(level, np.float32(8))]
    near_zero = [-1e-8, 0, 1e-8]
    scores = np.array([[level] * 3, rising_by_one_bit, near_zero, [0, 0, 0]], np.float32).T[None]
    fits = fit(scores, np.array([-1.0, 0, 1]), np.ones(4))
    assert not fits.slope.any() and not fits.r2.any() and not fits.effect.any()
    np.testing.assert_allclose(fits.intercept[0, :2], 7.3, rtol=1e-6)


def test_a_small_real_slope_is_kept():
    fits = fit(np.array([-1e-9, 0, 1e-9], np.float32)[None, :, None], np.array([-1.0, 0, 1]), np.array([1e-9]))
    np.testing.assert_allclose([fits.effect[0, 0], fits.r2[0, 0]], 1, rtol=1e-6)


def test_the_effect_is_zero_where_the_population_does_not_vary():
    fits = fit(np.arange(3.0)[None, :, None], np.arange(3.0), spread(np.full((50, 1), 0.1, np.float32)))
    assert (fits.slope[0, 0], fits.effect[0, 0]) == (1, 0)


def test_blocks_join_in_order():
    slopes = np.arange(1.0, BLOCK + 11)
    t = np.array([-1.0, 1.0])
    np.testing.assert_allclose(fit((slopes[:, None] * t)[..., None], t, np.ones(1)).slope[:, 0], slopes)


def test_correlations_agree_with_numpy_and_are_zero_for_a_constant():
    scores = np.random.default_rng(0).normal(size=(80, 3)) @ np.triu(np.ones((3, 3)))
    found = correlations(np.column_stack([scores, np.full(80, 2.5)]))
    np.testing.assert_allclose(found[:3, :3], np.corrcoef(scores.T))
    assert not found[3].any()
