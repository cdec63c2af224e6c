"""Studies from live modules and from arrays."""

from dataclasses import replace

import numpy as np
import pytest
import torch

import analytic
import walkatlas
from articles import ATTRIBUTES, T, directions
from studies import POPULATION


def config(generator, scorer, **more):
    return {
        "generator": {"python": generator, "latent_size": analytic.SIZE},
        "scorers": [{"python": scorer, "attributes": tuple(analytic.ATTRIBUTES)}],
        "walks": {"count": 10, "population": POPULATION},
        "baseline": {"directions": 0},
        "compass": {"pool": 0},
        "directions": [{"name": "Chance", "method": "random"}],
    } | more


def test_live_modules_give_the_site_that_their_files_do_and_are_left_as_they_were(study, tmp_path):
    generator, scorer = analytic.Painter(), analytic.Reader()
    generator.computed = generator.shrink.weight * 2

    def build():
        return walkatlas.open_site(walkatlas.build(config(generator, scorer), tmp_path / "live", quiet=True))

    expected = study.build().scores("Chance")
    np.testing.assert_allclose(build().scores("Chance"), expected, atol=1e-5)
    assert generator.training and generator.shrink.weight.requires_grad
    scorer.mixing *= 2
    np.testing.assert_allclose(build().scores("Chance"), 2 * expected, atol=1e-5)


def test_a_direction_can_be_a_live_function(tmp_path):
    entry = {"name": "Mine", "method": "python", "python": lambda codes, t: codes + t * torch.eye(analytic.SIZE)[0]}
    out = walkatlas.build(config(analytic.generator, analytic.scorer, directions=[entry]), tmp_path, quiet=True)
    np.testing.assert_allclose(walkatlas.open_site(out).fits("Mine").slope, [[2, 0, 1, 0]] * 10, atol=1e-4)
    with pytest.raises(walkatlas.WalkatlasError, match=r"(?s)The config has.*walks.cuont"):
        walkatlas.build(config(analytic.generator, analytic.scorer, walks={"cuont": 1}), tmp_path)


def test_scores_alone_make_a_site(tmp_path):
    given = {name: walkatlas.Walks(T, each.scores.tolist(), target="fog") for name, each in directions().items()}
    site = walkatlas.open_site(walkatlas.build_from_arrays(tmp_path, ATTRIBUTES, given))
    scores = np.array(given["Snow"].scores)
    slopes = np.array([np.polyfit(T, walk, 1)[0] for walk in scores])
    np.testing.assert_allclose(site.fits("Snow").slope, slopes, atol=1e-5)
    np.testing.assert_allclose(site.starting_attributes(), scores[:, 2], atol=1e-6)
    assert site.table("summary")[0]["target"] == "fog" and site.detail("Snow")["pictures"] is None


def test_frames_are_scored_and_features_place_the_walks(tmp_path):
    features = np.repeat([[0.0, 0], [9, 9]], 6, axis=0)
    given = {"Red": walkatlas.Walks(T, frames=directions()["Snow"].frames, features=features)}
    out = walkatlas.build_from_arrays(
        tmp_path, ["red", "green", "blue"], given, scorer=lambda frames: frames.mean((1, 2)), pictures={"size": 8}
    )
    site = walkatlas.open_site(out)
    np.testing.assert_allclose(site.fits("Red").slope, [[63.8, 0, 0]] * 12, atol=0.1)
    assert len(np.unique(site.projection("Red").round(3), axis=0)) == 2
    assert site.detail("Red")["pictures"]["width"] == 8


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"scores": np.zeros((12, 5, 2))}, r'"Fog": scores has shape \[12, 5, 2\]. It must be \[12, 5, 3\]'),
        ({"scores": np.full((12, 5, 3), np.nan)}, "NaN"),
        ({"scores": None}, "frames and a scorer"),
        ({"frames": np.zeros((12, 5, 3, 16, 16), np.uint8)}, "height, width, 3 or 1"),
        ({"frames": np.zeros((12, 5, 16, 16, 3))}, "float64"),
        ({"features": np.zeros((3, 2))}, "features has shape"),
        ({"t": [0, 1, 2, 4, 8]}, "evenly spaced"),
        ({"t": T + 2}, "Give starts"),
        ({"scores": np.zeros((12, 5, 3))}, "Give starts"),
        ({"target": "fgo"}, 'Did you mean "fog"'),
    ],
)
def test_arrays_that_do_not_fit_are_refused(tmp_path, changes, message):
    given = directions()
    with pytest.raises(walkatlas.WalkatlasError, match=message):
        walkatlas.build_from_arrays(tmp_path, ATTRIBUTES, given | {"Fog": replace(given["Fog"], **changes)})
    assert not (tmp_path / "index.html").exists()
