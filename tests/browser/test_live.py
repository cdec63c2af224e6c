"""Loading and running the live generator in the page."""

import shutil

import numpy as np
import pytest
from playwright.sync_api import expect

from browser.creating import build, canvases, grey_levels, latents, record, slide, slider, sorting
from create.test_export import CHECKPOINTS
from studies import RANDOM, SCORER, Folder, direction
from walkatlas import load_generator

GIVEN = np.array([[-1, 0, 0.5, 0, 0, 0], [0.5, -1, 1, 0.5, 0.25, -1], [2, -2, 0, 1, 0, 1]])
SLOW_WORKER = """{
  const post = Worker.prototype.postMessage;
  window.held = [];
  window.release = () => held.shift()();
  Worker.prototype.postMessage = function (...request) {
    const send = () => post.apply(this, request);
    window.holding ? held.push(send) : send();
  };
}"""


@pytest.fixture(scope="module")
def painted(tmp_path_factory):
    """A custom module with a W space, walking codes that were given in W."""
    folder = tmp_path_factory.mktemp("painted")
    study = Folder(folder, folder / "log")
    given = study.save("codes.npy", GIVEN)
    return study.build(
        direction("First", "file", path=study.save("first.npy", np.eye(6)[0]), space="w", unit="raw"),
        'python = "models.py:mapped"\nlatent_size = 6',
        SCORER,
        f'codes = "{given}"\ncodes_space = "w"\ncount = 3',
        "[compass]\npool = 12",
        top="live = true",
    )


def shards(site):
    live = record(site, "live")
    return [name for key in ("worker", "wasm", "model") for name in live[key]["shards"]]


def test_the_generator_is_loaded_only_when_a_frame_is_asked_for(visit, painted):
    def loads():
        return [sum(name in url for url in reader.requests) for name in shards(painted)]

    reader = visit(painted)
    assert not [url for url in reader.requests if painted.index["compass"] in url or painted.index["sliders"] in url]
    reader.page.evaluate("to => { location.hash = to }", sorting([0], [2]))
    reader.press("Calibrate")
    assert loads() == [0, 0, 0]
    reader.press("Pick one for me")
    assert np.ptp(canvases(reader, ".trajectory"), axis=0).max() > 10
    reader.page.evaluate("location.hash = 'page=sliders'")
    reader.press("Row 1")
    slide(reader, "First", 1)
    assert loads() == [1, 1, 1]
    assert len(reader.page.workers) == 1
    # The module paints a tenth of each entry of the code on a column.
    expected = (GIVEN[1] + 2 * np.eye(6)[0]) / 10
    np.testing.assert_allclose(canvases(reader, ".result")[0, 0, :, 0], (expected + 1) * 127.5, atol=1)


def test_a_slow_generator_shows_progress_and_builds_no_backlog(visit, painted):
    reader = visit(painted, "#page=sliders", accept_downloads=True)
    page = reader.page
    page.evaluate(f"() => {{ {SLOW_WORKER}; window.holding = true }}")
    for _ in range(5):
        slider(reader, "First").press("ArrowRight")
    expect(page.locator(".slider output")).to_have_text("+0.50")
    expect(page.get_by_role("progressbar")).to_be_visible()
    assert page.evaluate("held.length") == 1
    page.evaluate("release()")
    page.wait_for_function("() => held.length === 1")
    page.evaluate("release()")
    reader.settle()
    expect(page.get_by_role("progressbar")).to_be_hidden()
    np.testing.assert_allclose(canvases(reader, ".result")[0, 0, 0], (1 + (GIVEN[0, 0] + 0.5) / 10) * 127.5, atol=1)


def test_a_damaged_model_gives_a_message(visit, painted, tmp_path):
    shutil.copytree(painted.folder, tmp_path / "copy")
    (tmp_path / "copy" / "data" / f"{shards(painted)[-1]}.js").write_text("// cut short")
    reader = visit(f"{(tmp_path / 'copy').as_uri()}/", "#page=sliders")
    expect(reader.page.locator(".working")).to_contain_text("is damaged")


@pytest.mark.slow
@pytest.mark.parametrize("name", CHECKPOINTS)
def test_every_checkpoint_matches_torch_in_the_page(visit, golden, tmp_path, name):
    checkpoint = golden / name
    network = load_generator(checkpoint)
    config = f"""
        live = true
        generator = {{ checkpoint = "{checkpoint.as_posix()}", truncation = 0.8 }}
        walks = {{ count = 3, steps = 2, population = 20 }}
    """
    reader = visit(build(tmp_path, config, RANDOM), "#page=sliders&sliders.code=2")
    label = 2 if network.classes else None
    code = latents(network, [2], 0.8, label)
    expected = grey_levels(network.synthesize(code) if network.num_ws else network(code, label))
    assert np.abs(canvases(reader, ".original") - expected).max() <= 2
