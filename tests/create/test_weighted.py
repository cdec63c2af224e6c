"""Directions that were saved as weights on images, and whose vectors the builder remakes."""

import json
import shutil

import numpy as np
import pytest

from analytic import SCALES, SIZE
from inversion.albums import sections, write_photos
from old_site import STORED
from studies import MAPPED, RANDOM, codes, direction, run, unit
from stylegan import BRIGHTNESS, GENERATOR

ENTRY = direction("Mine", "file", path="mine.json")
POOL = "[compass]\npool = 16"
PAIR = [{"seed": 3, "weight": -0.5}, {"seed": 2**31 + 9, "weight": 0.5}]


def pool_of(site):
    return site.record(site.index["compass"])


def save(study, site, images, **changes):
    about = {"format": "walkatlas direction", "version": 2, "name": "Mine", "generator": pool_of(site)["generator"]}
    content = about | {"space": "w", "truncation": site.index["generator"]["truncation"], "images": images} | changes
    (study.path / "mine.json").write_text(json.dumps(content))


def test_images_keep_their_classes_whatever_the_study_samples_now(study):
    generator = f"{MAPPED}\nclass_names = {list('abcd')}"
    site = study.build(RANDOM, generator, more=POOL)
    save(study, site, [PAIR[0] | {"class": 0}, PAIR[1] | {"class": 3}])
    first, second = codes([3, 2**31 + 9]) * SCALES.numpy()
    filtered = '[[filters]]\nattribute = "First"\nmin = 2'
    vectors = study.vectors(ENTRY, generator, walks="seed = 50\nclasses = [1]", more=filtered)
    np.testing.assert_allclose(vectors["Mine"], unit(second - first + 3 * np.eye(SIZE)[-1]), atol=1e-6)


def test_codes_from_a_file_are_found_wherever_they_now_stand(study):
    ws = np.random.RandomState(1).randn(12, 1, SIZE).astype(np.float32)
    walks = f'codes = "{study.save("ws.npy", ws)}"\ncodes_space = "w"'
    site = study.build(RANDOM, MAPPED, walks=walks, more=POOL)
    names = pool_of(site)["fingerprints"]
    save(study, site, [{"code": names[0], "weight": -1}, {"code": names[4], "weight": 1}])
    study.save("ws.npy", ws[::-1])
    np.testing.assert_allclose(study.vectors(ENTRY, MAPPED, walks=walks)["Mine"], unit(ws[4, 0] - ws[0, 0]), atol=1e-6)
    study.save("ws.npy", ws[1:])
    assert "no longer has one of them" in study.refusal(ENTRY, MAPPED, walks=walks)
    assert "no longer has one of them" in study.refusal(ENTRY, MAPPED)


def test_photos_codes_are_found_even_when_they_are_no_longer_walked(study):
    write_photos(study, 24)
    site = study.build(RANDOM, **sections("walk = true", more=POOL))
    names, starts = pool_of(site)["fingerprints"], site.column(site.index["walks"]["columns"]["start"])
    save(study, site, [{"code": names[0], "weight": -1}, {"code": names[5], "weight": 1}])
    vector = study.vectors(ENTRY, **sections(""))["Mine"]
    # The first two attributes read twice entry 0 of the code, and entry 1.
    np.testing.assert_allclose(unit(vector[:2]), unit((starts[:2, 5] - starts[:2, 0]) / [2, 1]), atol=1e-4)


def test_a_damaged_file_is_refused(study):
    site = study.build(RANDOM, MAPPED, more=POOL)
    for images, changes, words in [
        (PAIR[:1], {}, "(images"),
        (PAIR * 251, {}, "(images"),
        ([PAIR[0], PAIR[0]], {}, "do not balance"),
        ([PAIR[0], {"weight": 0.5}], {}, "either a seed or a code"),
        ([PAIR[0], PAIR[1] | {"seed": 2**32}], {}, "(images"),
        ([PAIR[0], PAIR[1] | {"class": 0}], {}, "has class 0, and the generator has 0 classes"),
        ([PAIR[0], PAIR[1] | {"seed": 3}], {}, "all zeros"),
        (PAIR, {"truncation": 0}, "(truncation"),
        (PAIR, {"generator": "0" * 16}, "another generator"),
    ]:
        save(study, site, images, **changes)
        assert words in study.refusal(ENTRY, MAPPED)


@pytest.mark.parametrize("truncation", [0.7, 1.0])
def test_a_stored_direction_of_version_2_still_builds_to_the_same_vector(study, truncation):
    for name, own in [("generator-1.safetensors", "tiny.safetensors"), ("direction-2.json", "mine.json")]:
        shutil.copy(STORED / name, study.path / own)
    vector = study.vectors(ENTRY, f"{GENERATOR}\ntruncation = {truncation}", BRIGHTNESS)["Mine"]
    np.testing.assert_allclose(vector[:4], [-0.042229, -0.024046, 0.033182, 0.101367], atol=1e-5)
    assert study.site.direction("Mine")["space"] == "b8.conv1"
    assert "as weights on" in run("inspect", study.path / "mine.json").output
