import tracemalloc

import numpy as np
import pytest
from sklearn.svm import SVC

from analytic import MIXING
from studies import SCORER, codes, direction, unit
from walkatlas.directions import margin
from walkatlas.directions.labels import read_labels
from walkatlas.directions.svm import separate, sides


def test_the_normal_points_to_high_scores(study):
    vectors = study.vectors(direction("A", "svm", attribute="Blend"), walks="population = 2000")
    assert vectors["A"] @ unit(MIXING[2]) > 0.98
    found = study.site.direction("A")
    assert found["target"] == 2 and found["training"]["f1"] == 1 and found["training"]["circular"]
    assert "400 highest and 400 lowest" in found["origin"]


def test_the_fit_and_its_held_out_figures_agree_with_scikit_learn():
    random = np.random.default_rng(3)
    high, low = random.normal(5.4, 1, (100, 4)), random.normal(4.6, 1, (50, 4))
    result = separate(high, low, seed=7)
    random = np.random.default_rng(7)
    held = np.concatenate([random.permutation(100) < 20, random.permutation(50) < 10])
    points, labels = np.concatenate([high, low]), np.arange(150) < 100
    reference = SVC(kernel="linear", C=1).fit(points[~held], labels[~held])
    np.testing.assert_allclose(result["vector"], reference.coef_, atol=5e-3)
    guessed, truth = reference.predict(points[held]), labels[held]
    precision, recall = truth[guessed].mean(), guessed[truth].mean()
    assert precision < 1
    np.testing.assert_allclose(
        result["figures"], [precision, recall, 2 / (1 / precision + 1 / recall), np.mean(guessed == truth)]
    )


def test_a_value_that_fills_the_middle_is_never_on_both_sides():
    values = np.array([0.0] * 90 + list(range(1, 11)))
    for signed in (values, -values):
        high, low = sides(signed)
        assert signed[high].min() > signed[low].max()


def test_a_constant_attribute_is_refused(study):
    assert 'Direction "A": the score Flat has only one value' in study.refusal(direction("A", "svm", attribute="Flat"))


def test_one_scorer_trains_and_another_judges(study):
    study.add_code("def noisy():\n    return Applied(Reader(), lambda s: s + s.roll(1, 1))")
    judge = SCORER.replace(":scorer", ":noisy") + '\nrole = "judge"'
    site = study.build(direction("A", "svm", attribute="Second"), scorers=f'{SCORER}\nrole = "train"\n{judge}')
    found = site.direction("A")
    assert (found["training"]["scorer"], found["training"]["circular"], found["target"]) == (0, False, 1)
    assert site.attributes == ["First", "Second", "Blend", "Flat"]
    assert {attribute["scorer"] for attribute in site.index["attributes"]} == {1}
    agreement = {row["attribute"]: row["pearson"] for row in site.index["agreement"]}
    assert agreement == pytest.approx({"First": 1, "Second": 5**-0.5, "Blend": 1.25**0.5 / 1.5, "Flat": 0}, abs=0.1)


def test_two_shown_scorers_with_one_attribute_are_told_apart(study):
    scorers = f'{SCORER}\nname = "old"\n{SCORER}\nname = "new"'
    assert 'Write "First (old)" or "First (new)"' in study.refusal(
        direction("A", "svm", attribute="First"), scorers=scorers
    )
    site = study.build(direction("A", "svm", attribute="First (new)"), scorers=scorers)
    assert site.attributes[site.direction("A")["target"]] == "First (new)"


@pytest.fixture
def rows():
    """Forty seeds labelled by their first entry, with every fifth left blank."""
    return [(seed, "" if seed % 5 == 0 else int(z[0] > 0)) for seed, z in enumerate(codes(range(40)))]


def test_every_one_of_a_few_binary_labels_is_used(study, rows):
    (study.path / "labels.csv").write_text("seed,smile,hat\n" + "".join(f"{seed},{label},1\n" for seed, label in rows))
    vectors = study.vectors(direction("Smile", "svm", labels="labels.csv"))
    high = sum(label == 1 for _, label in rows)
    assert vectors["Smile"][0] > 0.85
    assert (
        f"{high} high, {32 - high} low, 8 blank and left out. Held-out accuracy"
        in study.site.direction("Smile")["origin"]
    )
    message = study.refusal(direction("A", "svm", labels="labels.csv", column="hat"))
    assert 'the column "hat" of labels.csv has only one value' in message


@pytest.mark.parametrize(
    "text",
    [
        "seed,smile\n1,0.5\n2,\n3,1\n4,0\n",
        "\ufeffMy labels;;\r\n\r\n;Smile;SEED\r\n;0,5;1\r\n;;\r\n;n/a;2\r\n;Yes;3,0\r\n;FALSE;4\r\n",
        'seed\tsmile\n4\t0\n3\t1\n3\t1\n"2"\n 1 \t .5\n',
    ],
)
def test_tables_as_spreadsheets_save_them(tmp_path, text):
    (tmp_path / "a.csv").write_bytes(text.encode())
    labels = read_labels(tmp_path / "a.csv", None, "")
    assert (labels.seeds.tolist(), labels.values.tolist(), labels.blanks) == ([1, 3, 4], [0.5, 1, 0], 1)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("id,smile\n1,1", 'no header row with a "seed"'),
        ("seed;smile\n1;1,234", 'line 2: "1,234"'),
        ("seed,smile\n1,0,5", "more cells than the header"),
        ("seed,smile\n1.5,1", "is not a seed"),
        ("seed,smile\n1,1\n\n1,0", "line 4: seed 1 has already"),
    ],
)
def test_a_doubtful_table_is_refused(tmp_path, text, expected):
    (tmp_path / "a.csv").write_text(text)
    with pytest.raises(ValueError, match=expected):
        read_labels(tmp_path / "a.csv", None, "")


@pytest.mark.parametrize("balanced", [False, True])
@pytest.mark.parametrize(("size", "noise"), [(8, 0), (40, 1)])
def test_the_solver_for_many_points_agrees_with_scikit_learn(monkeypatch, size, noise, balanced):
    monkeypatch.setattr(margin, "MOST_PAIRED", 0)
    random = np.random.default_rng(0)
    points = random.normal(size=(600, size)) * np.logspace(0, -1, size)
    labels = (points.sum(1) + noise * random.normal(size=600) > 0.8).astype(int)
    normal, intercept = margin.widest_margin(points, labels, balanced)
    reference = SVC(kernel="linear", C=1, tol=1e-6, class_weight="balanced" if balanced else None).fit(points, labels)
    np.testing.assert_allclose([*normal, intercept], [*reference.coef_[0], *reference.intercept_], atol=0.01)


@pytest.mark.parametrize(("count", "size"), [(400_000, 8), (100, 32_768)])
def test_memory_grows_with_the_points(count, size):
    """The first is the two sides of a population of a million."""
    random = np.random.default_rng(0)
    points = random.standard_normal((count, size), np.float32)
    points[: count // 2, 0] += size**0.5
    tracemalloc.start()
    try:
        result = separate(points[: count // 2], points[count // 2 :], 0)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 10 * points.nbytes and unit(result["vector"][0])[0] > 0.95
