"""The Compass on conditional checkpoints, with the live generator and without."""

import json

import numpy as np
import pytest
import torch
from playwright.sync_api import expect

from browser.creating import (
    build,
    canvases,
    drag,
    export,
    extremes,
    grey_levels,
    ids_in,
    latents,
    record,
    sort_by_mouse_and_keys,
    sorting,
    tile,
)
from studies import RANDOM, direction
from walkatlas import load_generator

CASES = ["stylegan2_ada_cond.pkl", pytest.param("biggan_G_ema.pth", marks=pytest.mark.slow)]


def config(checkpoint, live):
    return f"""
        live = {str(live).lower()}
        generator = {{ checkpoint = "{checkpoint.as_posix()}", truncation = 0.8 }}
        walks = {{ count = 12, steps = 3, population = 256, classes = [2, 5, 7] }}
        scorers = [{{ kind = "statistics", attributes = ["brightness", "warmth"] }}]
    """


@pytest.mark.parametrize("name", CASES)
def test_a_direction_from_one_class_is_carried_to_others(visit, golden, tmp_path, name):
    checkpoint = golden / name
    site, network = build(tmp_path, config(checkpoint, True), RANDOM), load_generator(checkpoint)
    pool, reader = record(site, "compass"), visit(site, "#page=compass", accept_downloads=True)
    reader.choose("Class", "class 5")
    assert ids_in(reader, ".pool") == [id for id, label in zip(pool["ids"], pool["labels"], strict=True) if label == 5]
    dark, bright = extremes(site, "brightness", label=5)
    sort_by_mouse_and_keys(reader, dark, bright)
    reader.press("Calibrate")
    start = ids_in(reader, ".pool")[30]
    drag(reader, tile(reader, start), "map")
    own = canvases(reader, ".trajectory")
    # A class that the study never sampled.
    reader.choose("In class", "class 9")
    carried = canvases(reader, ".trajectory")
    saved = json.loads(export(reader, "Scene", tmp_path).read_text())
    offsets = torch.arange(-3.0, 4)[:, None] * saved["sigma"] * torch.tensor(saved["vector"])
    for frames, label in [(own, torch.full([7], 5)), (carried, torch.full([7], 9))]:
        codes = latents(network, [start] * 7, 0.8, label)
        images = network.synthesize(codes + offsets[:, None]) if network.num_ws else network(codes + offsets, label)
        assert np.abs(frames - grey_levels(images)).max() <= 2
        assert np.abs(frames[0] - frames[-1]).mean() > 1
    assert np.abs(own - carried).mean() > 1
    reader.press("Detail level")
    detailed = canvases(reader, ".trajectory")
    np.testing.assert_array_equal(detailed[3], carried[3])
    assert np.abs(detailed[0] - detailed[-1]).mean() > 1
    export(reader, "Detail", tmp_path)

    entries = direction("Scene", "file", path="scene.json") + direction("Detail", "file", path="detail.json")
    site = build(tmp_path, config(checkpoint, False), entries)
    assert site.attributes[site.direction("Scene")["lead"]] == "brightness"
    effects, classes = site.fits("Scene").effect[:, 0], np.array(site.classes())
    assert [effects[classes == f"class {label}"].mean() > 0 for label in (2, 5, 7)] == [True] * 3
    assert site.direction("Detail")["space"] == pool["levels"]["detail"]["space"]


def test_without_live_it_still_sorts_calibrates_ranks_and_exports(visit, golden, tmp_path):
    site = build(tmp_path, config(golden / CASES[0], False), RANDOM)
    dark, bright = extremes(site, "brightness", label=2)
    reader = visit(site, sorting(dark, bright[1:]), accept_downloads=True)
    drag(reader, tile(reader, bright[0]), "right")
    reader.press("Calibrate")
    for level, about in record(site, "compass")["levels"].items():
        reader.press(f"{level.title()} level")
        ranked = ids_in(reader, ".pool")
        assert max(map(ranked.index, dark)) < min(map(ranked.index, bright))
        assert json.loads(export(reader, level, tmp_path).read_text())["space"] == about["space"]
    expect(reader.page.locator(".notice")).to_contain_text("cannot draw new images")
    assert reader.page.locator(".map, canvas").count() == 0
    reader.choose("Class", "All classes")
    assert len(ids_in(reader, ".pool")) == 256
