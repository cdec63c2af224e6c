import numpy as np
import pytest
from scipy.linalg import hadamard
from sklearn import metrics
from sklearn.linear_model import RidgeCV
from sklearn.model_selection import GridSearchCV
from sklearn.tree import DecisionTreeRegressor

from walkatlas.analysis.direction import analyse
from walkatlas.analysis.explain import explain, mattering
from walkatlas.analysis.explain.additive import PENALTIES, left_out_errors
from walkatlas.analysis.explain.holdout import Holdout
from walkatlas.analysis.explain.tree import best_depth
from walkatlas.analysis.inputs import Basis, Starts, Walked
from walkatlas.analysis.population import Population

COUNT = 400


def explained(effect_of, noise=0.03, count=COUNT):
    """The findings for attribute 0, whose effect is a function of six starting attributes of mean 5 and spread 2."""
    random = np.random.default_rng(0)
    standard = random.normal(size=(count, 6))
    effects = np.zeros((count, 6))
    effects[:, 0] = effect_of(*standard.T) + random.normal(0, noise, count)
    starts = (5 + 2 * standard).astype(np.float32)
    return explain(starts, effects, np.sign(effects) * (np.abs(effects) >= 0.25), [0]), starts, effects[:, 0]


def met(conditions, starts):
    return np.all([(starts[:, c["attribute"]] > c["threshold"]) == c["above"] for c in conditions], axis=0)


def test_a_linear_model_recovers_its_weights_with_held_out_figures():
    found, starts, effects = explained(lambda a, b, c, *_: 1 + 0.3 * b - 0.2 * c)
    model = found["explanations"][0]["linear"]
    train, test = Holdout.rows(COUNT)
    per_unit = {term["attribute"]: term["weight"] / starts[train, term["attribute"]].std() for term in model["terms"]}
    assert per_unit == pytest.approx({1: 0.15, 2: -0.1}, abs=0.01)
    assert found["held_out"] == len(test) == 160 and not set(train) & set(test)
    standard = (starts - starts[train].mean(0)) / starts[train].std(0)
    predicted = model["mean"] + sum(term["weight"] * standard[test, term["attribute"]] for term in model["terms"])
    references = metrics.r2_score, metrics.root_mean_squared_error, metrics.mean_absolute_error
    assert [model[key] for key in ("r2", "rmse", "mae")] == pytest.approx(
        [f(effects[test], predicted) for f in references], rel=1e-4
    )
    assert model["found"]


def test_the_additive_model_draws_a_bow_that_the_linear_one_misses():
    explanation = explained(lambda a, b, c, d, *_: 0.3 * np.abs(d))[0]["explanations"][0]
    assert not explanation["linear"]["found"] and explanation["additive"]["r2"] > 0.9
    (shape,) = explanation["additive"]["shapes"]
    assert shape["attribute"] == 3
    truth = 0.3 * np.abs((np.array(shape["x"]) - 5) / 2)
    np.testing.assert_allclose(explanation["additive"]["mean"] + np.array(shape["y"]), truth, atol=0.05)
    assert not explanation["additive"]["interaction"]["found"]


def test_the_strongest_interaction_is_found():
    pair = explained(lambda a, b, c, d, e, f: 0.2 * f + 0.2 * b * e)[0]["explanations"][0]["additive"]["interaction"]
    assert pair["found"] and sorted(pair["attributes"]) == [1, 4] and pair["r2"] > 0.8
    corners = np.array(pair["values"])[::8, ::8]
    np.testing.assert_array_equal(np.sign(corners), [[1, -1], [-1, 1]])


def test_a_subgroup_gives_a_rule_and_a_tree_whose_figures_are_held_out():
    found, starts, effects = explained(lambda a, b, c, *_: 0.8 * (c > 0.5))
    (rule,), test = found["rules"], Holdout.rows(COUNT)[1]
    assert rule["conditions"] == [{"attribute": 2, "above": True, "threshold": pytest.approx(6, abs=0.1)}]
    inside = effects[test][met(rule["conditions"], starts[test])]
    assert (rule["outcome"], rule["support"], rule["confidence"]) == (
        "rises",
        len(inside) / 160,
        np.mean(inside >= 0.25),
    )
    root, low, high = found["explanations"][0]["tree"]["nodes"]
    assert (root["parent"], low["parent"], root["share"]) == (None, 0, 1)
    assert (high["conditions"], high["share"], high["effect"]) == (
        rule["conditions"],
        rule["support"],
        pytest.approx(inside.mean()),
    )


def test_where_most_walks_trend_the_rule_says_where_the_direction_fails():
    found = explained(lambda a, b, c, *_: -0.8 * ((b < 0) | (c > 0)))[0]
    assert found["rules"][0]["outcome"] == "does not fall"
    assert {(c["attribute"], c["above"]) for c in found["rules"][0]["conditions"]} == {(1, True), (2, False)}


@pytest.mark.parametrize("noise", [0, 0.3])
def test_what_nothing_predicts_has_no_explanation(noise):
    found = explained(lambda a, *_: 0.25 + 0 * a, noise)[0]
    assert not found["rules"]
    assert not any(found["explanations"][0][model]["found"] for model in ("linear", "additive", "tree"))


def test_too_few_walks_are_not_explained():
    assert explained(lambda a, *_: a, count=39)[0] == {"held_out": 0, "explanations": [], "rules": []}


@pytest.mark.parametrize("seeds", [range(10), pytest.param(range(100), marks=pytest.mark.slow)])
def test_independent_noise_in_every_frame_gives_no_findings(seeds):
    """At most 5 seeds in 100. Three steps make chance trends common, which is the hard case."""
    reported = 0
    for seed in seeds:
        random, t = np.random.default_rng(seed), np.linspace(-2, 2, [7, 3][seed % 2])
        scores, starts = random.normal(size=(200, len(t), 40)), Starts(np.arange(200), random.normal(size=(200, 40)))
        walked = Walked({"t": t, "target": None, "companions": []}, scores, None, "")
        outline = analyse(walked, Basis(Population(hadamard(64)[:, 1:41]), starts)).outline
        reported += bool(outline.rules) or any(outline.attributes["side_effect"])
    assert reported <= 0.05 * len(seeds)


def test_errors_of_many_designs_at_once_agree_with_scikit_learn():
    random = np.random.default_rng(0)
    designs = random.random((5, 30, 8))
    designs[0, :, 1] = designs[0, :, 0]
    y = designs[1, :, 0] + random.normal(0, 0.1, 30)
    expected = [-RidgeCV(alphas=PENALTIES).fit(design, y).best_score_ for design in designs]
    np.testing.assert_allclose(left_out_errors(designs, y), expected)


def test_the_depth_of_a_tree_is_the_one_that_a_grid_search_finds():
    random, found, expected = np.random.default_rng(0), [], []
    model = DecisionTreeRegressor(max_depth=3, min_samples_leaf=0.08, random_state=0)
    for terms in (1, 2, 3):
        x = random.normal(size=(201, 4))
        y = (x[:, :terms] > 0).sum(1) + random.normal(0, 0.4, len(x))
        search = GridSearchCV(model, {"max_depth": [1, 2, 3]}, scoring="neg_mean_squared_error", cv=4).fit(x, y)
        expected.append(search.best_params_["max_depth"])
        found.append(best_depth(model, x, y))
    assert found == expected and len(set(found)) > 1


def test_every_side_effect_is_explained_however_many_there_are():
    effects = np.tile(np.linspace(1, 0.3, 12), (5, 1))
    assert mattering(effects, np.ones_like(effects), 0, 0.25, [2, 9, 11]) == [*range(8), 9, 11]
