"""Curves, biases, and directions against one another."""

import numpy as np
import pytest
from scipy import stats

from walkatlas.analysis.bias import across_walks, against_population
from walkatlas.analysis.comparison import matched_change, paired_difference, responses
from walkatlas.analysis.curves import curve, shapes
from walkatlas.analysis.intervals import ScaleError
from walkatlas.analysis.population import Population

T = np.linspace(-2, 2, 7)


def no_error(attributes):
    return ScaleError(np.zeros(attributes), np.full(attributes, 100), np.zeros(1))


def symmetric(random, *shape):
    """With no skew, so that intervals are Student's."""
    half = random.normal(size=(shape[0] // 2, *shape[1:]))
    return np.r_[half, -half]


@pytest.mark.parametrize("steps", [4, 7, 21])
def test_shapes(steps):
    t = np.linspace(-2, 2, steps)
    means = {
        "straight": [t, -0.3 * t, 0 * t, 0.05 * t**2, t + 0.05 * t**2],
        "saturates": [np.minimum(t, 0), -np.tanh(2 * t)],
        "turns": [t**2 / 2, -np.abs(t - 0.5)],
    }
    scores = 3 * np.stack([mean for group in means.values() for mean in group], 1) + np.random.default_rng(0).normal(
        0, 0.3, (100, steps, 9)
    )
    assert shapes(scores, t, np.full(9, 3.0), 0.25) == [shape for shape, group in means.items() for _ in group]


def test_noise_has_no_shape():
    assert set(shapes(np.random.default_rng(0).normal(size=(10, 7, 200)), T, np.ones(200), 0.25)) == {"straight"}


def test_the_smooth_fit_passes_through_the_means_and_keeps_a_plateau_flat():
    found = curve(np.minimum(T, 0) + np.array([[-1], [1]]), T, 0, "saturates")
    np.testing.assert_allclose(found["smooth"][::8], np.minimum(T, 0), atol=1e-12)
    assert max(found["smooth"]) == pytest.approx(0, abs=1e-12)


def test_side_effects_are_split_into_learned_and_added():
    random = np.random.default_rng(0)
    effects = random.normal([0.8, 0.4, 0.4], 0.1, (200, 3))
    codes = random.normal(size=(10_000, 3))
    scores = codes @ np.linalg.cholesky([[1, 0.5, 0], [0.5, 1, 0], [0, 0, 1]]).T
    expected, added, low, high = against_population(effects, 0, Population(scores, codes), no_error(3))
    np.testing.assert_allclose(Population(scores).correlations(0), np.corrcoef(scores.T)[0])
    np.testing.assert_allclose([expected, added], [[0.8, 0.4, 0], [0, 0, 0.4]], atol=0.02)
    assert low[1] < 0 < high[1] and low[2] > 0.3

    noisy = scores + random.normal(size=scores.shape) * [1, 0, 0]
    slopes = np.linalg.lstsq(codes, noisy / noisy.std(0))[0]
    expected = effects[:, 0].mean() * (slopes[:, 0] @ slopes) / (slopes[:, 0] @ slopes[:, 0])
    found = against_population(effects, 0, Population(noisy, codes), no_error(3))
    np.testing.assert_allclose(found[0], expected, atol=0.02)


@pytest.mark.parametrize("codes", [None, np.random.default_rng(1).normal(size=(500, 8))], ids=["none", "unrelated"])
def test_without_codes_that_predict_the_subject_nothing_is_said_to_be_added(codes):
    scores = np.random.default_rng(0).normal(size=(500, 2))
    found = against_population(np.ones((30, 2)), 0, Population(scores, codes), no_error(2))
    assert found.shape == (4, 2) and np.isnan(found).all()


def test_splits_and_correlations_agree_with_scipy():
    random = np.random.default_rng(0)
    effects, starts = 1 + symmetric(random, 96, 2), np.tile(random.normal(size=(48, 3)), (2, 1))
    classes = np.arange(96) % 4
    found = across_walks(effects, starts, classes, no_error(2))
    for rows, cell, rivals in [
        (np.argsort(starts[:, 2])[64:], found["by_start"][1, 2, 2], 3),
        (classes == 3, found["by_class"][1, 3], 4),
    ]:
        np.testing.assert_allclose(
            cell,
            [effects[rows, 1].mean(), *stats.ttest_1samp(effects[rows, 1], 0).confidence_interval(1 - 0.05 / rivals)],
        )
    np.testing.assert_allclose(found["correlations"], np.corrcoef(effects.T))


def test_paired_differences_agree_with_scipy():
    random = np.random.default_rng(0)
    first, second = symmetric(random, 50, 4) + np.array([0, 0.1, 1, -1]), symmetric(random, 50, 4)
    expected = [(first - second).mean(0), *stats.ttest_rel(first, second).confidence_interval(1 - 0.05 / 4)]
    np.testing.assert_allclose(paired_difference(first, second, (no_error(4),) * 2).T, expected, atol=1e-12)


def matched(stride, sides, companions=(), amount=0.8):
    scores = 2 * stride * T[:, None] * np.c_[np.ones(len(sides)), sides][:, None]
    return matched_change(
        scores,
        0.1 * np.abs(stride * T)[None, :, None],
        T,
        Population(np.outer([2, -2], np.ones(3))),
        0,
        companions,
        amount,
    )


@pytest.mark.parametrize(("stride", "side"), [(1, 0.3), (-3, 0.3), (0.41, 0.6)])
def test_a_longer_stride_is_no_advantage_at_matched_change(stride, side):
    row = matched(stride, [[side, side]])
    expected = [0.8 / stride, 0.8 * side * 2**0.5, 0.8, 0.8 * side, 0.08]
    np.testing.assert_allclose([row["t"], row["side"], *row["changes"][:2], *row["distances"]], expected)


def test_a_direction_that_falls_short_is_not_extrapolated():
    assert matched(0.39, [[0, 0]]) is None and matched(0, [[0, 0]]) is None


def test_side_effects_can_cancel_and_dependency_cannot_and_neither_counts_companions():
    def measures(companions):
        row = matched(1, [[0.5, 0.2], [-0.5, 0.4]], companions, 1)
        return [row[name] for name in ("side", "dependency_mean", "dependency_max")]

    np.testing.assert_allclose([measures(c) for c in ([], [2], [1, 2])], [[0.3, 0.4, 0.5], [0, 0.5, 0.5], [0, 0, 0]])


def test_codes_are_ranked_by_response_to_the_directions_that_count():
    effects = np.array([[1, 0.2, 1.8], [-2, -1, -3], [0.01, 0.5, -0.5]])
    found = responses(effects, np.array([True, True, False]))
    assert found["ranking"].tolist() == [1, 0, 2]
    np.testing.assert_allclose(found["overall_response"], [1, 0.35, 1.65])


def test_steps_that_begin_at_zero_are_measured_from_their_middle():
    t = np.arange(5.0)
    rows = [
        matched_change(slope * t[None, :, None], None, t, Population(np.array([[1.0], [-1]])), 0, [], 1)
        for slope in (1, 2)
    ]
    assert [row["t"] for row in rows] == pytest.approx([1, 0.5])
