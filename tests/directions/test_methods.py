"""Arithmetic, SeFa, PCA, conditioning, and a researcher's own paths."""

import numpy as np
import pytest
import torch

from analytic import MIXING, SCALES
from studies import MAPPED, codes, direction, population, unit
from stylegan import BRIGHTNESS, GENERATOR, SIZE, tiny

M = MIXING.double().numpy()
T = np.linspace(-2, 2, 7)


def test_arithmetic_is_a_difference_of_means_in_w(study):
    vectors = study.vectors(direction("A", "arithmetic", plus=[1, 2, 3], minus=[40, 5]), MAPPED)
    expected = (codes([1, 2, 3]).mean(0) - codes([40, 5]).mean(0)) * SCALES.numpy()
    np.testing.assert_allclose(vectors["A"], unit(expected), atol=1e-6)


def test_a_random_direction_is_no_walked_code_and_follows_its_seed(study):
    vectors = study.vectors(
        "".join(direction(name, "random", seed=seed) for name, seed in zip("ABC", [0, 0, 1], strict=True))
    )
    np.testing.assert_array_equal(vectors["A"], vectors["B"])
    assert max(abs(vectors["A"] @ unit(other)) for other in [vectors["C"], *codes(range(10))]) < 0.95


def signed(vectors):
    return np.array([vector * np.sign(vector[np.abs(vector).argmax()]) for vector in vectors])


def test_sefa_by_layers_and_rank_with_names_and_flips(study):
    generator = tiny(study)
    entry = direction("S", "sefa", layers=[1, 5], rank="0-2", flip=[2]) + 'rename = { 1 = "Light" }'
    vectors = study.vectors(entry, GENERATOR, BRIGHTNESS)
    rows = torch.nn.functional.normalize(torch.cat([generator.convs[1].affine.weight, generator.rgbs[2].affine.weight]))
    assert list(vectors) == ["S 0", "Light", "S 2"]
    np.testing.assert_allclose(
        list(vectors.values()), signed(np.linalg.svd(rows.double().numpy())[2][:3]) * [[1], [1], [-1]], atol=1e-5
    )
    found = study.site.direction("Light")
    assert (found["space"], found["layers"], found["unsupervised"]) == ("w", [1, 5], True)
    assert found["lead"] == np.abs(study.site.fits("Light").effect.mean(0)).argmax()


def test_components_do_not_depend_on_the_solvers_order_or_signs(study, monkeypatch):
    tiny(study)
    entry, eigh = direction("S", "sefa", rank=[0, 3]), np.linalg.eigh
    expected = study.vectors(entry, GENERATOR, BRIGHTNESS)
    order = np.random.default_rng(0).permutation(SIZE)
    monkeypatch.setattr(np.linalg, "eigh", lambda matrix: (eigh(matrix)[0][order], -eigh(matrix)[1][:, order]))
    study.cache = study.cache / "other"
    np.testing.assert_equal(study.vectors(entry, GENERATOR, BRIGHTNESS), expected)


def test_sefa_on_a_module_reads_its_first_layer(study):
    study.add_code("def own():\n    p = Painter()\n    p.shrink.weight.data[1] = p.shrink.weight[3]\n    return p")
    vectors = study.vectors(direction("S", "sefa"), 'python = "models.py:own"\nlatent_size = 6')
    np.testing.assert_allclose(vectors["S"], np.eye(6)[3], atol=1e-6)


def test_pca_gives_the_populations_axes(study):
    vectors = study.vectors(direction("P", "pca", rank=[0, 5]), MAPPED)
    w = population() * SCALES.numpy()
    np.testing.assert_allclose(list(vectors.values()), signed(np.linalg.svd(w - w.mean(0))[2][[0, 5]]), atol=1e-5)


def test_pca_in_z_is_regressed_from_what_z_becomes(study):
    assert study.vectors(direction("P", "pca", space="z"), MAPPED)["P"][0] > 0.97
    study.add_code(
        "def own():\n    painter = Painter()\n    painter.shrink.weight.data[4, 4] = 0.3\n    return painter"
    )
    assert study.vectors(direction("P", "pca"), 'python = "models.py:own"\nlatent_size = 6')["P"][4] > 0.99


def test_a_target_chooses_and_orients_a_component(study):
    study.add_code("MIXING[3, 2] = -1")
    vectors = study.vectors(direction("P", "pca", target="Flat"), MAPPED)
    assert vectors["P"][2] < -0.99
    assert "component 4 of the population in W, chosen from 6" in study.site.direction("P")["origin"]
    assert study.site.effects("P")["Flat"] > 0.95


def stored(study, name, vector, **keys):
    return direction(
        name, "file", path=study.save(f"{name}.npy", np.pad(vector, (0, 6 - len(vector)))), space="z", **keys
    )


@pytest.mark.parametrize(
    ("conditions", "expected"),
    [([[0, 0, 0, 1]], [1, 1, 1]), ([[1, 0], [1, 1]], [0, 0, 1]), ([[1, 0], [-2, 0]], [0, 1, 1])],
    ids=["orthogonal", "correlated", "duplicate"],
)
def test_conditions_are_removed_jointly_and_their_cosines_reported(study, conditions, expected):
    names = [f"C{at}" for at in range(len(conditions))]
    entries = [stored(study, "A", [1, 1, 1], orthogonal_to=names), *map(stored, [study] * 2, names, conditions)]
    np.testing.assert_allclose(study.vectors("".join(entries))["A"][:3], unit(expected), atol=1e-12)
    cosines = [sum(condition[:3]) / 3**0.5 / np.linalg.norm(condition) for condition in conditions]
    assert [entry["cosine"] for entry in study.site.direction("A")["orthogonal_to"]] == pytest.approx(cosines)


def test_conditions_that_leave_nothing_or_cannot_apply(study):
    other = stored(study, "B", [1, 2])
    assert "nothing is left" in study.refusal(stored(study, "A", [2, 4], orthogonal_to=["B"]) + other)
    assert "leads back to itself" in study.refusal(stored(study, "A", [1], orthogonal_to=["A"]))
    assert 'Did you mean "Bee"' in study.refusal(
        stored(study, "A", [1], orthogonal_to=["Be"]) + direction("Bee", "random")
    )
    assert "needs one space" in study.refusal(direction("A", "random", orthogonal_to="B") + other, MAPPED)


def test_a_curved_path_that_differs_by_code(study):
    study.add_code("def bend(codes, t, power):\n    codes[:, 0] += codes[:, 1] * t**power\n    return codes")
    entry = direction("A", "python", python="models.py:bend", extent=1) + "args = { power = 2 }"
    z = codes(range(10))
    expected = 2 * (z[:, [0]] + z[:, [1]] * (T / 2) ** 2)
    np.testing.assert_allclose(study.build(entry).scores("A")[..., 0], expected, atol=1e-5)
    np.testing.assert_allclose(study.build(entry.replace("= 2", "= 1")).fits("A").slope[:, 0], 2 * z[:, 1], atol=1e-5)


def test_a_path_may_follow_the_generators_gradient(study):
    study.add_code(
        "def climb(codes, t, generator):\n"
        "    (slope,) = torch.autograd.grad(generator.synthesize(codes.requires_grad_())[:, 0, 0, 1].sum(), codes)\n"
        "    return codes + t * slope"
    )
    site = study.build(direction("A", "python", python="models.py:climb", flip=True), MAPPED)
    np.testing.assert_allclose(site.fits("A").slope[0], -0.1 * M[:, 1], atol=1e-5)


def test_a_path_of_the_wrong_shape_is_refused_before_rendering(study):
    study.add_code("def short(codes, t):\n    return codes[:, :2]")
    assert "must return codes of shape [2, 6]" in study.refusal(direction("A", "python", python="models.py:short"))
    assert study.computed()["generator"] < 20


def test_precomputed_walks(study):
    walks = codes(range(12))[:, None] + 0.3 * np.random.default_rng(0).normal(size=(12, 4, 6))
    entry = direction("A", "file", walks=study.save("walks.npy", walks), space="z")
    np.testing.assert_allclose(study.build(entry, walks="steps = 4").scores("A"), walks[:10] @ M.T, atol=1e-5)
    assert "the study needs [10, 7, 6]" in study.refusal(entry)
    assert "do not pass near the study's codes" in study.refusal(entry, walks="steps = 4\nseed = 100")
