"""A study held in Python, against the analytic models' arithmetic, generators run by hand, and built sites."""

import hashlib

import numpy as np
import pytest
import torch

import analytic
import stylegan
import walkatlas
from inversion import albums
from studies import GENERATOR, MAPPED, POPULATION, RANDOM, Folder, codes, direction, population, unit
from walkatlas import WalkatlasError

MIXING, SCALES, OFFSET = (each.numpy() for each in (analytic.MIXING, analytic.SCALES, analytic.OFFSET))
SVM = direction("First", "svm", attribute="First")
AXES = np.eye(analytic.SIZE)
LEVEL = 10 / 127.5
"""One level of a pixel, in units of the code."""


def config(*directions, generator=analytic.generator):
    return {
        "generator": {"python": generator, "latent_size": analytic.SIZE, "truncation": 1.0},
        "scorers": [{"python": analytic.scorer, "attributes": analytic.ATTRIBUTES}],
        "walks": {"count": 10, "population": POPULATION},
        "baseline": {"directions": 0},
        "compass": {"pool": 0},
    } | ({"directions": directions} if directions else {})


def painted(frames):
    """The codes [..., D] that the analytic generator's frames show."""
    return (frames[..., 0, :, 0] / 127.5 - 1) * 10


def walks(starts, vector, t, sample):
    """[N, T, D], centred where the population's mean lies along the vector."""
    centres = starts - np.outer((starts - sample.mean(0)) @ vector, vector)
    return centres[:, None] + np.multiply.outer(t, vector) * (sample @ vector).std()


def cached_build(study):
    """The frames that loading the networks takes, which is all that a repeated build renders."""
    study.rebuild()
    return study.computed()["generator"]


@pytest.fixture(scope="module")
def held():
    bent = {"name": "Bent", "method": "python", "python": lambda codes, t: codes * (1 + t / 9)}
    return walkatlas.open_study(config({"name": "Mine", "vector": 3 * AXES[0]}, bent), quiet=True)


def test_opening_renders_nothing_and_a_build_reuses_what_the_study_rendered(study):
    study.write(SVM).log.write_text("")
    opened = study.open()
    assert (opened.directions, opened.attributes) == (["First"], analytic.ATTRIBUTES)
    assert not study.computed() and not study.cache.exists()
    effects, summary = opened.effects("first"), opened.summary("First")
    assert study.computed()["generator"] > POPULATION + 60 and not study.out.exists()
    site = study.rebuild()
    assert study.computed()["generator"] == cached_build(study)
    assert (effects, summary) == (site.effects("First"), site.direction("First")["summary"])


def test_a_study_reuses_what_a_build_rendered_and_agrees_with_its_site(study):
    site = study.build(SVM)
    study.log.write_text("")
    opened = study.open()
    (sample, scores), vector, effects = opened.population(), opened.vector("First"), opened.effects("First")
    assert study.computed()["generator"] == cached_build(study) and effects == site.effects("First")
    np.testing.assert_allclose(sample, population(), atol=1e-6)
    np.testing.assert_allclose(scores, population() @ MIXING.T, atol=1e-4)
    np.testing.assert_allclose(scores.mean(0), [row["mean"] for row in site.table("attributes")], atol=1e-5)
    assert np.linalg.norm(vector) == pytest.approx(1) and vector[0] > 0.95
    expected = walks(codes(site.codes()), vector, site.direction("First")["t"], sample)
    np.testing.assert_allclose(site.scores("First"), expected @ MIXING.T, atol=1e-4)
    frames = opened.frames("First", site.codes())
    np.testing.assert_allclose(painted(frames), expected, atol=LEVEL)
    np.testing.assert_allclose(opened.score(frames), site.scores("First"), atol=2 * LEVEL)


def test_a_stylegan_gives_what_it_gives_by_hand(study):
    generator = stylegan.tiny(study)
    opened = study.write(RANDOM, f"{stylegan.GENERATOR}\ntruncation = 1.0", stylegan.BRIGHTNESS).open()
    sample, scores = opened.population()
    ws = generator.map(torch.tensor(population(stylegan.SIZE), dtype=torch.float32))
    np.testing.assert_allclose(sample, ws[:, 0], atol=1e-4)
    np.testing.assert_allclose(scores[:, 0], stylegan.brightness(generator.synthesize(ws)), atol=1e-4)
    np.testing.assert_allclose(opened.population("z")[0], population(stylegan.SIZE), atol=1e-6)
    starts = generator.map(torch.tensor(codes([3, 8], stylegan.SIZE), dtype=torch.float32))[:, 0].numpy()
    moved = torch.tensor(walks(starts, opened.vector("Chance"), [-2, 0.5, 0], sample), dtype=torch.float32)
    images = generator.synthesize(moved.flatten(0, 1)[:, None].repeat(1, stylegan.LAYERS, 1))
    frames = opened.frames("Chance", seeds=[3, 8], t=[-2, 0.5, 0])
    assert frames.dtype == np.uint8 and frames.shape == (2, 3, 16, 16, 3)
    pixels = (images.clamp(-1, 1).permute(0, 2, 3, 1) + 1) * 127.5
    np.testing.assert_allclose(frames.reshape(pixels.shape), pixels, atol=0.6)
    np.testing.assert_allclose(opened.score(frames)[..., 0].ravel(), stylegan.brightness(images), atol=0.002)


def test_a_seed_keeps_its_class(study):
    generator = GENERATOR.replace(":generator", ":labelled") + '\nclass_names = ["a", "b", "c"]'
    opened = study.write(generator=generator, walks='centre = "code"').open()
    expected = codes([4, 5, 6]) + np.outer([1, 2, 0], AXES[0])
    np.testing.assert_allclose(painted(opened.frames("Chance", [4, 5, 6], 0))[:, 0], expected, atol=LEVEL)


def test_the_seeds_of_a_file_of_codes_are_its_rows(study):
    given = codes(range(50, 62)) * SCALES + OFFSET
    opened = study.write(generator=MAPPED, walks=f'codes = "{study.save("w.npy", given)}"\ncodes_space = "w"').open()
    np.testing.assert_allclose(painted(opened.frames("Chance", [11, 2], [0]))[:, 0], given[[11, 2]], atol=LEVEL)
    with pytest.raises(WalkatlasError, match=r"from 0 to 11\. They are rows"):
        opened.frames("Chance", [12])


def test_a_study_of_photos_has_their_directions_and_codes(study):
    albums.write_photos(study, 80)
    site = study.build(albums.INCOME, **albums.sections(f"{albums.TABLES}\nwalk = true"))
    opened = study.open()
    assert opened.vector("Income")[0] > 0.7 and opened.effects("Income") == site.effects("Income")
    np.testing.assert_allclose(
        opened.score(opened.frames("Income", site.codes())), site.scores("Income"), atol=2 * LEVEL
    )


def test_two_studies_keep_their_own_models(study, tmp_path):
    (tmp_path / "other").mkdir()
    other = Folder(tmp_path / "other", study.log)
    other.add_code("MIXING = -MIXING")
    first, second = study.write().open(), other.write().open(cache=study.cache)
    frames = first.frames("Chance", [1])
    for opened, sign in [(second, -1), (first, 1), (second, -1)]:
        np.testing.assert_allclose(opened.population()[1], sign * population() @ MIXING.T, atol=1e-4)
        np.testing.assert_allclose(opened.score(frames), sign * painted(frames) @ MIXING.T, atol=1e-4)


def test_a_vector_fitted_on_the_population_is_built_and_only_its_hash_is_published(tmp_path):
    bare = walkatlas.open_study(config(), quiet=True)
    sample, scores = bare.population()
    assert bare.directions == []
    vector = np.linalg.lstsq(sample, scores[:, 2], rcond=None)[0].astype(float) + 0.0123456789
    built = walkatlas.build(config({"name": "Mine", "vector": vector}), tmp_path, quiet=True)
    site = walkatlas.open_site(built)
    slope = MIXING @ unit(vector) * (population() @ unit(vector)).std()
    np.testing.assert_allclose(site.fits("Mine").slope, [slope] * 10, atol=1e-4)
    digest = hashlib.sha256(vector.astype("<f8").tobytes()).hexdigest()
    assert {"key": "directions[1].vector", "name": "(an array)", "sha256": digest} in site.provenance["inputs"]
    assert "vector" not in site.provenance["config"]["directions"][0]
    published = b"".join(path.read_bytes() for path in built.rglob("*") if path.is_file())
    forms = [np.array(vector[0], kind).tobytes() for kind in ("<f8", ">f8")] + [str(vector[0]).encode()[:10]]
    assert not any(form in published for form in forms)


@pytest.mark.parametrize("vector", [list(AXES[1]), torch.eye(6, dtype=torch.bfloat16, requires_grad=True)[1:2]])
def test_a_vector_may_be_a_list_or_a_tensor(vector):
    opened = walkatlas.open_study(config({"name": "Mine", "vector": vector, "flip": True}), quiet=True)
    np.testing.assert_array_equal(opened.vector("Mine"), -AXES[1])


@pytest.mark.parametrize(
    ("vector", "generator", "message"),
    [
        (np.ones(5), analytic.generator, r"vector has shape \[5\], but Z has 6 dimensions"),
        (np.zeros(6), analytic.generator, "all zeros"),
        (np.full(6, np.nan), analytic.generator, "no NaN"),
        ("north", analytic.generator, "array of numbers"),
        (np.ones(6), analytic.mapped, "which space"),
    ],
)
def test_a_vector_that_does_not_fit_is_refused(vector, generator, message):
    with pytest.raises(WalkatlasError, match=message):
        walkatlas.open_study(config({"name": "Mine", "vector": vector}, generator=generator), quiet=True).vector("Mine")


def test_grey_and_larger_images_are_scored(held):
    frames = held.frames("Mine", [1, 2], [0])[:, 0]
    np.testing.assert_array_equal(held.score(frames[..., :1]), held.score(frames))
    np.testing.assert_allclose(held.score(frames[0]), held.score(frames)[0], atol=1e-6)
    white = np.full((2, 32, 24, 3), 255, np.uint8)
    np.testing.assert_allclose(held.score(white), [10 * MIXING.sum(1)] * 2, atol=1e-4)


def test_colour_is_refused_where_the_scorers_take_grey():
    opened = walkatlas.open_study(config(generator=lambda: analytic.Applied(analytic.Painter(), lambda x: x[:, :1])))
    with pytest.raises(WalkatlasError, match="take grey"):
        opened.score(np.zeros((1, 8, 6, 3), np.uint8))


@pytest.mark.parametrize(
    ("call", "arguments", "message"),
    [
        ("vector", ["Mien"], 'Did you mean "Mine"'),
        ("effects", [AXES[0]], "no direction"),
        ("vector", ["Bent"], "no one vector"),
        ("population", ["w"], "no W space"),
        ("frames", ["Mine", [-1]], "whole numbers from 0"),
        ("frames", ["Mine", [0.5]], "whole numbers from 0"),
        ("frames", ["Mine", [2**32]], "whole numbers from 0"),
        ("frames", ["Mine", []], "seeds has shape"),
        ("frames", ["Mine", [[1], [2, 3]]], "seeds is not an array"),
        ("frames", ["Mine", [1], [np.inf]], "t holds NaN or infinity"),
        ("score", [np.zeros((2, 8, 6, 3))], "must be uint8"),
        ("score", [np.zeros((2, 3, 8, 6), np.uint8)], "height, width, 3 or 1"),
        ("score", [[np.zeros((8, 6, 3), np.uint8), np.zeros((4, 3, 3), np.uint8)]], "one size"),
        ("score", [np.zeros((1, 8, 24, 3), np.uint8)], "would stretch"),
    ],
)
def test_mistakes_are_explained(held, call, arguments, message):
    with pytest.raises(WalkatlasError, match=message):
        getattr(held, call)(*arguments)
