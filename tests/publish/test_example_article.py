"""Each claim in the example's article, against the built example."""

import numpy as np
import pytest


def test_daylight_is_distinct_with_or_without_supervision(example):
    fits, daylight = example.fits("Daylight"), example.attributes.index("daylight")
    assert fits.effect.shape == (200, 13) and len(example.directions) == 12
    assert example.effects("Daylight")["daylight"] == pytest.approx(1, abs=0.1)
    assert (((fits.effect >= 0.25) & (fits.r2 >= 0.8)).nonzero()[1] == daylight).mean() > 0.98
    pair = tuple(map(example.directions.index, ["Daylight", "Daylight, unsupervised"]))
    assert example.across("cosines")[pair] > 0.97


def test_water_freezes_in_cold_scenes(example):
    fits, at = example.fits("Water"), example.attributes.index("ice")
    ice = fits.effect[:, at]
    assert ice.mean() == pytest.approx(0.3, abs=0.06) and (np.abs(ice - ice.mean()) < 0.1).mean() < 0.2
    selected = (ice >= 0.4) & (fits.r2[:, at] >= 0.5)
    assert example.set_apart(selected)["cold"] > 1 and selected[31] and abs(ice[151]) < 0.1
    assert any(rule["direction"] == "Water" and rule["when"].startswith("cold >") for rule in example.table("rules"))


def test_sefa_lowers_flatness_and_water_together(example):
    effects = example.effects("Strongest style")
    assert effects["flatness"] < -0.5 and effects["water"] < -0.5


def test_snow_brings_clouds_until_they_are_held(example):
    clouds, held = example.attributes.index("clouds"), example.effects("Snow, holding clouds")
    effects = example.fits("Snow").effect[:, clouds]
    assert (np.abs(effects - 0.6) < 0.15).mean() > 0.9 and effects[104] > 0.45
    assert example.effects("Snow")["snow"] == pytest.approx(1, abs=0.06)
    assert held["snow"] == pytest.approx(0.8, abs=0.06) and abs(held["clouds"]) < 0.1
