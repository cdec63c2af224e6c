import numpy as np
import pytest

from studies import POPULATION, direction
from stylegan import BRIGHTNESS, GENERATOR, tiny


def test_cosines_groups_and_unreached_attributes(study):
    entries = [direction(f"Run {seed}", "svm", attribute="First", seed=seed, companions=["blend"]) for seed in range(3)]
    entries += [direction("Axis", "file", path=study.save("a.npy", np.eye(6)[0]), space="z", target="First")]
    vectors = np.array(list(study.vectors("".join(entries)).values()))
    site = study.site
    np.testing.assert_allclose(site.across("cosines"), vectors @ vectors.T, atol=1e-6)
    (group,) = site.overview["groups"]
    assert (group["name"], group["directions"]) == ("Run 0", [0, 1, 2])
    assert group["sd"][1] == pytest.approx(np.std([site.effects(f"Run {seed}")["Second"] for seed in range(3)], ddof=1))
    assert [row["attribute"] for row in site.table("attributes") if not row["reached"]] == ["Second", "Flat"]
    assert site.overview["side_effects"][0] == {"direction": 3, "attribute": 2, "declared": False}
    assert all(row["declared"] for row in site.overview["side_effects"][1:])
    assert len(site.overview["matched"][0]["directions"]) == 4


def test_cosines_respect_layers_and_spaces(study):
    tiny(study)
    variants = {"All": {}, "Half": {"layers": "0-2"}, "Rest": {"layers": "3-5"}, "Z": {"space": "z"}}
    site = study.build(
        "".join(direction(name, "random", seed=1, **keys) for name, keys in variants.items()), GENERATOR, BRIGHTNESS
    )
    np.testing.assert_allclose(site.across("cosines")[1], [0.5**0.5, 1, 0, np.nan], atol=1e-6)
    assert not site.overview["groups"]


def test_the_baseline_is_twenty_random_directions_on_few_walks(study):
    site = study.build(walks="count = 14", more="[baseline]")
    baseline = site.overview["baseline"]
    effects = site.column(baseline["effect"])
    assert (effects.shape, baseline["walks"], len(np.unique(effects[:, 0]))) == ((20, 4), 12, 20)
    assert np.sqrt(np.square(effects[:, :3]).mean()) == pytest.approx(6**-0.5, abs=0.08), "as for a random unit vector"
    np.testing.assert_allclose(baseline["largest"], np.abs(effects).max(0), rtol=1e-6)
    assert study.computed()["generator"] == 11 + POPULATION + 14 * 8 + 20 * 12 * 7
    assert len(list((study.out / "sprites").iterdir())) == 1


def test_what_sets_a_selection_apart(study):
    site = study.build(walks="count = 15")
    second = site.starting_attributes()[:, 1]
    high = second > np.median(second)
    found = site.set_apart(high)
    assert next(iter(found)) == "Second" and found == site.set_apart(np.flatnonzero(high))
    assert found["Second"] == pytest.approx(
        (second[high].mean() - second[~high].mean()) / site.index["attributes"][1]["sd"]
    )
    with pytest.raises(ValueError, match="some of the walks"):
        site.set_apart([])


def test_effects_in_different_units_are_not_subtracted(study):
    site = study.build("".join(direction(unit, "random", seed=1, unit=unit) for unit in ("sigma", "raw")))
    same, other = site.column(site.overview["differences"][0])
    assert not same.any() and np.isnan(other).all()
