"""`walkatlas init --example photos`."""

import shutil

import pytest

import walkatlas
from inversion.albums import inversion, inverted, photos_record, sections
from studies import run
from walkatlas.landscapes.photos import AREAS, FENCED, INDICES, PER_AREA


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("photos") / "study"
    assert run("init", folder, "--example", "photos").exit_code == 0
    return folder


def test_it_is_labelled_as_synthetic_and_passes_every_check(folder):
    assert all("synthetic" in (folder / name).read_text().lower() for name in ("areas.csv", "places.csv"))
    assert f"Photos to invert:  {AREAS * PER_AREA + FENCED}," in run("build", folder, "--dry-run").output


@pytest.mark.slow
def test_each_real_index_has_its_visual_correlates_and_the_shuffled_one_is_chance(folder):
    site = walkatlas.open_site(walkatlas.build(folder, quiet=True))
    record = photos_record(site)
    assert record["synthetic"] and record["counts"]["kept"] == AREAS * PER_AREA
    assert all(each["loss"][2] < 0.3 * record["baseline"] for each in record["inversions"])
    results = {site.directions[each["direction"]]: each["results"] for each in record["dimensions"]}
    assert [row["chance"] for row in results["Shuffled"]] == [True] * 3
    assert [row["f1"] for row in site.table("dimensions")] == [row["f1"] for rows in results.values() for row in rows]
    assert [row["loss"] for row in site.table("inversions")][:5] == record["inversions"][0]["loss"]
    for name, weights in INDICES.items():
        assert [row["f1"] > 0.8 and not row["chance"] for row in results[name]] == [True] * 3
        # Trees come with lushness in this generator.
        effects = {attribute: effect for attribute, effect in site.effects(name).items() if attribute != "trees"}
        assert set(sorted(effects, key=lambda attribute: -abs(effects[attribute]))[: len(weights)]) == set(weights)
        assert all(effects[factor] * weight > 0.1 for factor, weight in weights.items())


@pytest.mark.slow
@pytest.mark.parametrize("model", ["microsoft/resnet-50", "facebook/dinov2-small"])
def test_real_models_filter_and_invert_its_pictures(folder, study, model):
    (study.path / "photos").mkdir()
    for number in (0, 1, 2, 3, 480, 481, 482):
        shutil.copy(folder / f"photos/scene-{number:03}.jpg", study.path / "photos")
    keys = f'features = "{model}"\nloss_size = 64\nkeep = "photos/*00[01].jpg"\ndrop = "photos/*48[01].jpg"'
    generator = f"checkpoint = '{folder / 'generator.safetensors'}'"
    photos = inverted(study.write(**sections(keys, inversion("A", "optimise", steps=20), generator, scorers="")))
    assert sorted(photo.path.name for photo in photos.curated.kept) == [f"scene-00{number}.jpg" for number in range(4)]
    loss, _, plain = photos.inverted[0].errors.mean(0)
    assert loss < 0.3 * plain
