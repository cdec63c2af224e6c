import numpy as np
import pytest
from scipy import stats
from scipy.linalg import hadamard
from scipy.spatial import distance

from walkatlas.analysis.agreement import agreement
from walkatlas.analysis.direction import analyse
from walkatlas.analysis.inputs import Basis, Starts, Walked
from walkatlas.analysis.intervals import effect_interval
from walkatlas.analysis.population import Population
from walkatlas.analysis.summaries import Thresholds
from walkatlas.attributes import Attributes


def summary_of(effects, target=None, r2=1.0, thresholds=None):
    """Of walks of four steps whose lines have those effects and that R²."""
    effects, t = np.asarray(effects, float), np.array([-3.0, -1, 1, 3])
    scores = effects[:, None] * (t + np.array([1, -1, -1, 1]) * np.sqrt(5 * (1 / r2 - 1)))[:, None]
    population = Population(hadamard(64)[:, 1 : 1 + effects.shape[1]])
    population.count = 1e15  # So that s has no error.
    walked = Walked({"t": t, "target": target, "companions": []}, scores, None, "")
    basis = Basis(population, Starts(np.arange(len(effects)), np.zeros_like(effects)), thresholds or Thresholds())
    outline = analyse(walked, basis).outline
    return outline.verdict | {"attributes": outline.attributes}


@pytest.fixture
def effects():
    return np.random.default_rng(1).normal([0.5, -0.9, 0.3, 0.1, 0], 0.3, (200, 5))


def test_figures_follow_their_definitions(effects):
    result = summary_of(effects, target=0)
    e, values = effects.mean(0), {key: v["value"] for key, v in result["summary"].items() if isinstance(v, dict)}
    assert (result["lead"], result["subject"]) == (1, 0)
    assert values == pytest.approx(
        {
            "target_effect": e[0],
            "trending": np.mean(effects[:, 0] >= 0.25),
            "attributes_moved": sum(e**2) ** 2 / sum(e**4),
            "consistency": np.mean([1 - distance.cosine(row, e) for row in effects]),
            "informativeness": np.mean([0 in np.argsort(-abs(row))[:3] for row in effects]),
        }
    )
    assert result["attributes"]["salient"] == [1, -1, 1, 0, 0]
    assert result["attributes"]["side_effect"] == [False, True, True, False, False]


def test_without_a_target_the_lead_is_the_subject_and_keeps_its_sign(effects):
    result = summary_of(effects)
    assert result["subject"] == 1
    assert result["summary"]["target_effect"]["value"] == pytest.approx(effects[:, 1].mean())
    assert result["summary"]["trending"]["value"] == np.mean(effects[:, 1] <= -0.25)


def test_intervals_agree_with_scipy(effects):
    effects = np.r_[effects[:100], 2 * effects[:100].mean(0) - effects[:100]]  # With no skew.
    result = summary_of(effects, target=0)

    def consistency(rows):
        return 1 - distance.cdist(effects[rows], effects[rows].mean(0)[None], "cosine").mean()

    for name, statistic in {"target_effect": lambda rows: effects[rows, 0].mean(), "consistency": consistency}.items():
        low, high = stats.bootstrap(
            [np.arange(200)], statistic, n_resamples=2000, method="percentile", rng=0
        ).confidence_interval
        found = result["summary"][name]
        assert (found["low"], found["high"]) == pytest.approx((low, high), abs=0.1 * (high - low))
    corrected = stats.ttest_1samp(effects, 0).confidence_interval(1 - 0.05 / 5)
    np.testing.assert_allclose([result["attributes"]["low"], result["attributes"]["high"]], corrected, atol=1e-7)
    np.testing.assert_equal(summary_of(effects, target=0), result)


def test_shares_have_exact_intervals_when_all_walks_agree():
    found = summary_of(np.full((20, 1), 0.9))["summary"]["trending"]
    assert (found["low"], found["high"]) == pytest.approx(stats.binomtest(20, 20).proportion_ci())


def test_the_error_of_s_agrees_with_the_chi_squared_interval():
    population = Population(np.random.default_rng(0).normal(size=(4000, 1)))
    expected = np.sqrt(np.array(stats.chi2.interval(0.95, 3999)) / 3999)
    found = effect_interval(np.ones((50, 1)), population.scale_error(), 1)
    np.testing.assert_allclose(np.ravel(found), expected, atol=1e-3)


def test_a_poor_fit_does_not_trend_and_thresholds_are_settings(effects):
    assert not any(summary_of(effects, r2=0.79)["attributes"]["salient"])
    assert summary_of(effects, r2=0.79, thresholds=Thresholds(0.5, 0.7))["attributes"]["salient"] == [0, -1, 0, 0, 0]


def test_a_direction_that_moves_nothing_has_no_lead_and_scores_zero():
    result = summary_of(np.zeros((5, 2)))
    assert result["lead"] is None and result["subject"] is None
    assert {v["value"] if isinstance(v, dict) else v for v in result["summary"].values()} == {0}


def test_one_walk_supports_no_side_effect():
    assert summary_of([[1.0, 0.9]])["attributes"]["side_effect"] == [False, False]


def test_agreement_matches_scipy_with_ties():
    first = np.random.default_rng(0).normal(size=100)
    second = np.round(np.exp(first + np.random.default_rng(1).normal(size=100)))
    expected = {"pearson": stats.pearsonr(first, second)[0], "spearman": stats.spearmanr(first, second)[0]}
    found = agreement(*Attributes([("A", "both", ["x"]), ("B", "both", ["x"])]).all, np.c_[first, second])
    assert {key: found[key] for key in expected} == pytest.approx(expected)


def test_one_walk_bounds_no_figure(effects):
    figure = summary_of(effects[:1])["summary"]["target_effect"]
    assert (figure["low"], figure["high"]) == (-np.inf, np.inf)
