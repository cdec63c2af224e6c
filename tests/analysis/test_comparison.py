"""Curves, biases, and directions against one another."""

import numpy as np
import pytest
from scipy import stats

from walkatlas.analysis.bias import across_walks, against_population
from walkatlas.analysis.comparison import match, paired_differences, reach, responses
from walkatlas.analysis.curves import curve, shapes
from walkatlas.analysis.population import Population

T = np.linspace(-2, 2, 7)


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
    found = curve(np.minimum(T, 0) + np.array([[-1], [1]]), T)
    np.testing.assert_allclose(found["smooth"][::8], np.minimum(T, 0), atol=1e-12)
    assert max(found["smooth"]) == pytest.approx(0, abs=1e-12)


def test_side_effects_are_split_into_learned_and_added():
    random = np.random.default_rng(0)
    effects = random.normal([0.8, 0.4, 0.4], 0.1, (200, 3))
    scores = random.multivariate_normal([0, 0, 0], [[1, 0.5, 0], [0.5, 1, 0], [0, 0, 1]], 40_000)
    found = against_population(effects, 0, Population(scores))
    np.testing.assert_allclose(found["correlation"], np.corrcoef(scores.T)[0])
    np.testing.assert_allclose([found["expected"], found["added"]], [[0.8, 0.4, 0], [0, 0, 0.4]], atol=0.02)
    assert found["added_low"][1] < 0 < found["added_high"][1] and found["added_low"][2] > 0.3


def test_splits_and_correlations_agree_with_scipy():
    random = np.random.default_rng(0)
    effects, starts, classes = random.normal(size=(90, 2)), random.normal(size=(90, 3)), np.arange(90) % 4
    found = across_walks(effects, starts, classes)
    for rows, cell in [
        (np.argsort(starts[:, 2])[60:], found["by_start"][1, 2, 2]),
        (classes == 3, found["by_class"][1, 3]),
    ]:
        np.testing.assert_allclose(
            cell, [effects[rows, 1].mean(), *stats.ttest_1samp(effects[rows, 1], 0).confidence_interval()]
        )
    np.testing.assert_allclose(found["correlations"], np.corrcoef(effects.T))


def test_paired_differences_agree_with_scipy():
    first, second = np.random.default_rng(0).normal(size=(2, 50, 4))
    expected = [(first - second).mean(0), *stats.ttest_rel(first, second).confidence_interval(1 - 0.05 / 4)]
    np.testing.assert_allclose(paired_differences(first, [first, second])[1].T, expected)


def test_a_longer_stride_is_no_advantage_at_matched_change():
    def walked(stride, side):
        scores = 2 * stride * T[None, :, None] * [1, side, side]
        return reach(scores, 0.1 * np.abs(stride * T)[None, :, None], T, np.full(3, 2.0))

    found = match({0: walked(1, 0.3), 1: walked(-3, 0.3), 2: walked(0.4, 0.6), 5: walked(0.2, 0)}, 0, 0.25)
    assert (found["change"], found["too_weak"]) == (pytest.approx(0.8), [5])
    rows = [[row["t"], row["side"], *row["changes"][:2], *row["distances"]] for row in found["directions"]]
    same = [0.24 * 2**0.5, 0.8, 0.24, 0.08]
    np.testing.assert_allclose(rows, [[0.8, *same], [-0.8 / 3, *same], [2, 0.48 * 2**0.5, 0.8, 0.48, 0.08]])


def test_codes_are_ranked_by_response_to_the_directions_that_count():
    effects = np.array([[1, 0.2, 1.8], [-2, -1, -3], [0.01, 0.5, -0.5]])
    found = responses(effects, np.array([True, True, False]))
    assert found["ranking"].tolist() == [1, 0, 2]
    np.testing.assert_allclose(found["overall"], [1, 0.35, 1.65])


def test_steps_that_begin_at_zero_are_measured_from_their_middle():
    t = np.arange(5.0)
    reaches = {at: reach(slope * t[None, :, None], None, t, np.ones(1)) for at, slope in enumerate([1, 2])}
    assert [row["t"] for row in match(reaches, 0, 0.25)["directions"]] == pytest.approx([1, 0.5])
