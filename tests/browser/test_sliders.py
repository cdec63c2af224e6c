"""Sliders, live and from a grid, against frames that torch renders."""

import io

import numpy as np
import pytest
import torch
from PIL import Image
from playwright.sync_api import expect

from browser.creating import canvases, grey_levels, latents, mix, slide, slider
from browser.fuzzing import fuzz_links, fuzz_record
from mixing import NAMES, frame, write_study
from studies import Folder


@pytest.fixture(scope="module")
def mixed(tmp_path_factory):
    """A live site with a direction in every space, and its generator."""
    folder = tmp_path_factory.mktemp("mixed")
    study = Folder(folder, folder / "log")
    network = write_study(study, top="live = true", more='[sliders]\ndirections = ["W", "Z"]')
    return study.rebuild(), network


def test_live_sliders_mix_directions_in_every_space(visit, mixed):
    site, network = mixed
    reader = visit(site, "#page=sliders")
    reader.press("Seed 3")
    assert reader.page.get_by_role("slider").count() == 2
    original, before = canvases(reader, ".mixer")
    np.testing.assert_array_equal(original, before)
    assert np.abs(original - grey_levels(network.synthesize(latents(network, [3], 0.7)))).max() <= 2
    for at, name in enumerate(NAMES):
        if name not in ("W", "Z"):
            reader.choose("Add a direction", name)
        slide(reader, name, (0.43, -0.71)[at % 2])
        assert abs(mix(reader)[name]) > 0.5
        still, result = canvases(reader, ".mixer")
        np.testing.assert_array_equal(still, original)
        assert np.abs(result - before).max() > 4, name
        assert np.abs(result - grey_levels(frame(network, 3, mix(reader)))).max() <= 2, name
        before = result
    expect(reader.page.get_by_role("combobox", name="Add a direction")).to_be_hidden()

    again = visit(site, reader.page.evaluate("location.hash"))
    assert np.abs(canvases(again, ".result") - before).max() <= 1
    again.press("Remove Z")
    assert "Z" not in mix(again)
    assert np.abs(canvases(again, ".result") - grey_levels(frame(network, 3, mix(again)))).max() <= 2
    again.press("Reset")
    np.testing.assert_array_equal(canvases(again, ".result")[0], original)


def test_the_keyboard_moves_a_slider(visit, mixed):
    reader = visit(mixed[0], "#page=sliders")
    slider(reader, "W").focus()
    reader.type("ArrowRight", "ArrowRight", "ArrowRight", "ArrowLeft")
    assert mix(reader) == {"W": 0.2, "Z": 0}
    reader.type("Home")
    expect(slider(reader, "W")).to_have_attribute("aria-valuetext", "−2.00")


@pytest.mark.parametrize(("text", "count"), [("{", 2), ("[1]", 2), ('[["Gone",1],["W",99],["Z","x"],["Path",1]]', 3)])
def test_nonsense_in_a_link_is_ignored(visit, mixed, text, count):
    reader = visit(mixed[0], f"#page=sliders&sliders.code=99&sliders.mix={text}")
    assert reader.page.get_by_role("slider").count() == count
    assert slider(reader, "W").input_value() == ("200" if count == 3 else "0")


def test_without_live_the_sliders_step_through_a_grid(visit, study):
    chosen = ["Early W", "Layer", "Path"]
    network = write_study(study, more=f"[sliders]\ndirections = {chosen}\ncodes = 3\n[pictures]\nquality = 100")
    reader = visit(study.rebuild(), "#page=sliders")
    reader.press("Seed 2")
    slide(reader, "Early W", 0.55)
    slider(reader, "Layer").press("Home")
    slider(reader, "Path").press("ArrowLeft")
    reader.settle()
    assert mix(reader) == {"Early W": 1, "Layer": -2, "Path": -1}
    assert reader.page.locator("canvas, .mixer select:visible, .slider button").count() == 0

    reader.page.evaluate("Promise.all([...document.images].map(image => image.decode()))")
    cells = [(a, b, c) for a in range(-2, 3) for b in range(-2, 3) for c in range(-2, 3)]
    frames = torch.cat([frame(network, 2, dict(zip(chosen, cell, strict=True))) for cell in cells])
    # WebP keeps brightness at every pixel, but colour only at every other.
    brightness = grey_levels(frames) @ [0.299, 0.587, 0.114]
    for figure, cell in [("original", (0, 0, 0)), ("result", (1, -2, -1))]:
        shot = Image.open(io.BytesIO(reader.page.locator(f".{figure} .frame").screenshot())).convert("L")
        # The page trims half a pixel all round, so the pixels' middles run from edge to edge.
        places = np.linspace(1, min(shot.size) - 2, brightness.shape[1]).round().astype(int)
        seen = np.asarray(shot)[places][:, places]
        assert cells[np.abs(brightness - seen).mean((1, 2)).argmin()] == cell


@pytest.mark.parametrize("rounds", [1, pytest.param(25, marks=pytest.mark.slow)])
def test_junk_in_a_link_leaves_a_sound_page(visit, mixed, rounds):
    reader = visit(mixed[0], '#page=sliders&sliders.mix=[["W",1e9],["Z",{}]]')
    assert len(reader.ignored()) == 1 and reader.texts("output") == ["+2.00", "0.00"]
    fuzz_links(reader, "sliders", ["code", "mix"], rounds)


@pytest.mark.slow
@pytest.mark.parametrize("key", ["sliders", "live"])
def test_a_wrong_type_or_shape_names_the_file(visit, mixed, key):
    fuzz_record(visit(mixed[0]), mixed[0], (key,), ['sliders&sliders.mix=[["W",1],["Z",1]]'])
