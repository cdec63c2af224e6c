"""The Compass on the example's generator: from sorting pictures to an analysed direction."""

import json
from urllib.parse import urlencode

import numpy as np
import pytest
import torch
from PIL import Image
from playwright.sync_api import expect
from sklearn.svm import SVC

from articles import article_of
from browser.creating import (
    EXAMPLE,
    build,
    canvases,
    choose_file,
    drag,
    export,
    extremes,
    ids_in,
    landscapes,
    points,
    record,
    slider,
    sorting,
    tile,
    walked,
)
from browser.fuzzing import fuzz_links, fuzz_record
from studies import RANDOM, direction, run
from walkatlas import load_generator

STEPS = torch.arange(-3.0, 4)


@pytest.fixture(scope="module")
def scenes(tmp_path_factory):
    return build(tmp_path_factory.mktemp("scenes"), landscapes(), RANDOM)


@pytest.fixture(scope="module")
def network():
    return load_generator(EXAMPLE / "generator.safetensors")


@pytest.fixture
def compass(visit, scenes):
    """Opens the page in a browser profile of its own, since it stores directions."""
    return lambda fragment="#page=compass": visit(scenes, fragment, accept_downloads=True)


@pytest.fixture
def calibrated(compass, scenes):
    reader = compass(sorting(*extremes(scenes, "snow")))
    reader.press("Calibrate")
    return reader


def test_sorted_snow_becomes_a_direction_that_snow_leads(compass, scenes, network, tmp_path):
    bare, snowy = extremes(scenes, "snow")
    reader = compass()
    for id in snowy:
        drag(reader, tile(reader, id), "right")
    for id in bare:
        tile(reader, id).focus()
        reader.type("l")
    assert (ids_in(reader, ".left"), ids_in(reader, ".right")) == (bare, snowy)
    reader.press("Calibrate")
    expect(reader.page.locator(".correlations li.rising").first).to_contain_text("snow")
    start = ids_in(reader, ".pool")[40]
    drag(reader, tile(reader, start), "map")

    entries = ""
    for level in ("Scene", "Detail"):
        reader.press(f"{level} level")
        saved = json.loads((file := export(reader, level, tmp_path)).read_text())
        frames = canvases(reader, ".trajectory")
        assert np.abs(frames - walked(network, start, saved, STEPS)).max() <= 2
        assert np.abs(frames[0] - frames[-1]).mean() > 1
        entries += direction(level, "file", path=file.name)

    site = build(tmp_path, landscapes(pool=0, live=False), entries)
    scene, detail = site.direction("Scene"), site.direction("Detail")
    assert site.attributes[scene["lead"]] == "snow"
    assert site.effects("Scene")["snow"] > 0.5
    assert (scene["space"], detail["space"]) == ("w", record(scenes, "compass")["levels"]["detail"]["space"])
    assert np.ptp(site.scores("Detail"), axis=1).max() > 0.01


@pytest.mark.parametrize("level", ["scene", "detail"])
def test_calibration_agrees_with_scikit_learn(compass, scenes, network, tmp_path, level):
    ids, reader = record(scenes, "compass")["ids"], compass()
    bare, snowy = extremes(scenes, "snow")
    # The last has more images than W has dimensions, sorted by nothing, so that no plane separates them.
    for left, right in [(bare, snowy), (bare[:1], snowy[:1]), (bare[:2], snowy), (ids[:50], ids[50:])]:
        reader.go(sorting(left, right, f"compass.level={level}"))
        reader.press("Calibrate")
        saved = json.loads(export(reader, "Any", tmp_path).read_text())
        space, vector = saved["space"], np.array(saved["vector"])
        svm = SVC(kernel="linear", C=1).fit(points(network, left + right, space), [0] * len(left) + [1] * len(right))
        assert vector @ svm.coef_[0] / np.linalg.norm(svm.coef_) > 0.99


def test_the_pool_is_ranked_with_suggestions_and_correlations(calibrated, scenes, network, tmp_path):
    saved = json.loads(export(calibrated, "Snow", tmp_path).read_text())
    pool, ranked = record(scenes, "compass"), ids_in(calibrated, ".pool")
    along = points(network, ranked, "w") @ saved["vector"]
    assert sorted(ranked) == sorted(pool["ids"])
    assert np.diff(along).min() > -0.03 * saved["sigma"]
    assert saved["sigma"] == pytest.approx(along.std(), rel=0.01)
    assert tile(calibrated, ranked[0]).bounding_box()["x"] < tile(calibrated, ranked[-1]).bounding_box()["x"]

    bare, snowy = extremes(scenes, "snow")
    svm = SVC(kernel="linear").fit(points(network, bare + snowy, "w"), [0] * 8 + [1] * 8)
    others = np.array([id for id in ranked if id not in bare + snowy])
    nearest = others[np.argsort(np.abs(svm.decision_function(points(network, others, "w"))))]
    suggested = ids_in(calibrated, ".reading")
    assert len(suggested) == 6
    assert set(suggested) <= set(nearest[:8])
    tile(calibrated, suggested[0], ".reading").hover()
    calibrated.press("Sort to the right (R)")
    assert ids_in(calibrated, ".right") == [*snowy, suggested[0]]
    assert suggested[0] not in ids_in(calibrated, ".reading")

    snow = scenes.column(pool["scores"])[[pool["ids"].index(id) for id in ranked], scenes.attributes.index("snow")]
    shown = float(calibrated.page.locator(".correlations b").first.inner_text())
    assert shown == pytest.approx(np.corrcoef(along, snow)[0, 1], abs=0.015)


def test_sorting_can_be_undone_and_needs_no_mouse(compass):
    reader = compass()
    first, second, third = ids_in(reader, ".pool")[:3]
    expect(reader.page.get_by_role("button", name="Calibrate")).to_be_disabled()
    reader.page.get_by_role("button", name="About this study").focus()
    for _ in range(3):
        if not reader.page.locator(".tile:focus").count():
            reader.type("Tab")
    reader.type("l", "ArrowDown", "r", "ArrowDown", "l", "r")
    assert (ids_in(reader, ".left"), ids_in(reader, ".right")) == ([first], [second, third])
    reader.type("Delete")
    drag(reader, tile(reader, first, ".left"), "right")
    drag(reader, tile(reader, second, ".right"), "pool")
    drag(reader, tile(reader, third), "left", release=False)
    reader.type("Escape")
    reader.mouse.up()
    assert (ids_in(reader, ".left"), ids_in(reader, ".right")) == ([], [first])
    reader.press("Start again")
    assert not [key for key in reader.state if key.startswith("compass.")]


def test_trajectories_go_further_and_return_from_a_link(calibrated, compass, network, tmp_path):
    saved = json.loads(export(calibrated, "Snow", tmp_path).read_text())
    first = ids_in(calibrated, ".pool")[3]
    tile(calibrated, first).focus()
    calibrated.type("Enter")
    calibrated.press("Go further right")
    calibrated.type("Enter")
    calibrated.press("0.5σ")
    calibrated.press("Pick one for me")
    frames = canvases(calibrated, ".trajectory")
    assert len(frames) == 14
    assert np.abs(frames[:7] - walked(network, first, saved, (STEPS + 2) / 2)).max() <= 2
    again = compass(calibrated.page.evaluate("location.hash"))
    np.testing.assert_array_equal(canvases(again, ".trajectory"), frames)
    again.page.get_by_role("button", name="Remove").first.click()
    again.settle()
    np.testing.assert_array_equal(canvases(again, ".trajectory"), frames[7:])


def test_saved_directions_last_travel_as_files_and_become_sliders(calibrated, compass, tmp_path):
    name, ranked = '<img src=x> "Winter", ~1', ids_in(calibrated, ".pool")
    file = export(calibrated, name, tmp_path)
    calibrated.press("Save")
    calibrated.press("Save")
    calibrated.press("Detail level")
    calibrated.press("Save")
    calibrated.press("Start again")
    calibrated.page.reload()
    calibrated.settle()
    assert calibrated.page.locator(".saved b").all_inner_texts() == [name, f"{name} 2"]
    calibrated.press(f"Open {name}")
    assert ids_in(calibrated, ".pool") == ranked
    calibrated.press(f"Delete {name} 2")
    assert calibrated.page.locator(".saved b").all_inner_texts() == [name]

    other = compass(f"#page=compass&{urlencode({'compass.saved': name})}")
    expect(other.page.locator(".message")).to_contain_text("no saved direction")
    choose_file(other, file)
    expect(other.page.locator(".correlations")).to_be_visible()
    assert ids_in(other, ".pool") == ranked
    other.page.locator("header.bar").get_by_text("Sliders", exact=True).click()
    other.choose("Add a direction", f"{name} (yours)")
    slider(other, f"{name} (yours)").press("End")
    other.settle()
    original, result = canvases(other, ".mixer")
    assert np.abs(result - original).mean() > 1


def test_calibrating_shows_the_verdict_the_ranking_and_save_on_a_small_screen(visit, scenes):
    reader = visit(scenes, sorting(*extremes(scenes, "snow")), viewport={"width": 1280, "height": 680})
    reader.press("Calibrate")
    assert reader.text(".opening h2").startswith("Your direction goes with more snow")
    assert reader.in_window(".ranking .strip") and reader.in_window(".naming")
    ranked, ends = ids_in(reader, ".pool"), reader.page.locator(".ranking img")
    for end, id in [(ends.first, ranked[0]), (ends.last, ranked[-1])]:
        assert end.get_attribute("alt") == tile(reader, id).locator("img").get_attribute("alt")
    reader.go(sorting(ranked[:1], ranked[-1:]))
    reader.press("Calibrate")
    assert "too few to trust" in reader.text(".lede")


def test_starting_again_and_deleting_are_undone_and_opening_brings_the_sorting_back(calibrated, scenes):
    sides, name = list(extremes(scenes, "snow")), calibrated.page.get_by_role("textbox", name="Name")
    name.fill("Winter")
    calibrated.press("Save")
    calibrated.press("Detail level")
    name.fill("Winter")
    calibrated.press("Save")
    with calibrated.page.expect_download() as download:
        calibrated.press("Export")
    assert download.value.suggested_filename == "winter-2.json"
    for restore in (lambda: calibrated.press("Undo"), calibrated.back, lambda: calibrated.press("Open Winter")):
        calibrated.press("Start again")
        assert ids_in(calibrated, ".left") == []
        restore()
        assert [ids_in(calibrated, side) for side in (".left", ".right")] == sides
    calibrated.press("Delete Winter")
    assert calibrated.texts(".saved b") == ["Winter 2"]
    calibrated.type("Enter")
    assert calibrated.texts(".saved b") == ["Winter", "Winter 2"]


@pytest.mark.parametrize("sorted_", [True, False], ids=["sorting", "bare vector"])
def test_a_link_carries_a_readers_direction_to_another_browser(calibrated, compass, network, tmp_path, sorted_):
    saved = json.loads((file := export(calibrated, "Winter", tmp_path)).read_text())
    file.write_text(json.dumps(saved if sorted_ else saved | {"sorted": None}))
    sender = compass()
    choose_file(sender, file)
    expect(sender.page.locator(".correlations")).to_be_visible()
    sender.press("Pick one for me")
    recipient = compass(sender.page.evaluate("location.hash"))
    assert ("compass.vector" in recipient.state) != sorted_ and recipient.text(".opening h2").startswith("Winter goes")
    assert ids_in(recipient, ".pool") == ids_in(sender, ".pool") and recipient.texts(".saved b") == []
    np.testing.assert_array_equal(canvases(recipient, ".trajectory"), canvases(sender, ".trajectory"))

    sender.press("Sliders")
    sender.choose("Add a direction", "Winter (yours)")
    slider(sender, "Winter (yours)").press("End")
    recipient.go(sender.page.evaluate("location.hash"))
    assert recipient.text(".create h2") == "Seed 0, moved along Winter (yours)." and recipient.ignored() == []
    assert np.abs(canvases(recipient, ".result") - walked(network, 0, saved, STEPS[-1:])).max() <= 2


@pytest.mark.slow
def test_a_readers_direction_is_an_articles_figure_and_is_drawn_by_the_builder(calibrated, read, scenes, tmp_path):
    calibrated.press("Pick one for me")
    links, frames = [calibrated.page.evaluate("location.hash")], canvases(calibrated, ".trajectory")
    calibrated.press("Save")
    calibrated.press("Sliders")
    calibrated.choose("Add a direction", "Unnamed direction (yours)")
    slider(calibrated, "Unnamed direction (yours)").press("End")
    calibrated.settle()
    links.append(calibrated.page.evaluate("location.hash"))
    blocks = "".join(f"```figure\nindex.html{link}\nMine.\n```\n\n" for link in links)
    (tmp_path / "article.md").write_text(f"---\ntitle: Mine\n---\n\n{blocks}")
    site = build(tmp_path, f'site = {{ articles = ["article.md"] }}\n{landscapes()}', RANDOM)
    reader = read(article_of(site.folder))
    for figure, part, expected in [(1, ".trajectory", frames), (2, ".mixer", canvases(calibrated, ".mixer"))]:
        reader.show(reader.page.locator(f"#figure-{figure}"))
        np.testing.assert_array_equal(canvases(reader, part), expected)
    assert run("figure", tmp_path, links[0], "--out", tmp_path / "mine.png").exit_code == 0
    parted = np.array(np.hsplit(np.asarray(Image.open(tmp_path / "mine.png").convert("RGB")), len(frames)))
    assert np.abs(parted[:, 1:-1, 1:-1] - frames).mean() < 1


def test_a_damaged_or_foreign_file_gives_a_message(calibrated, tmp_path):
    text = export(calibrated, "Snow", tmp_path).read_text()
    saved = json.loads(text)
    faults = [
        (text[:200], "is damaged, or is not a direction"),
        ("null", "is damaged, or is not a direction"),
        (json.dumps(saved | {"generator": "0" * 16}), "another generator"),
        (json.dumps(saved | {"version": 3}), "another version"),
        (json.dumps(saved | {"space": "b64.conv0"}), "does not offer"),
        (json.dumps(saved | {"vector": saved["vector"][1:]}), "is damaged"),
        (json.dumps(saved | {"vector": [None, *saved["vector"][1:]]}), "is damaged"),
        (json.dumps(saved | {"sigma": "1"}), "is damaged"),
    ]
    for number, (content, words) in enumerate(faults):
        (path := tmp_path / f"{number}.json").write_text(content)
        choose_file(calibrated, path)
        expect(calibrated.page.locator(".message.problem")).to_contain_text(path.name)
        assert words in calibrated.page.locator(".message").inner_text()
    assert calibrated.page.locator(".saved li").count() == 0


def test_a_full_storage_gives_a_message(calibrated):
    calibrated.page.evaluate("() => { Storage.prototype.setItem = () => { throw new DOMException('full') } }")
    calibrated.press("Save")
    expect(calibrated.page.locator(".message.problem")).to_contain_text("storage is full")


def test_nonsense_in_a_link_is_ignored(compass):
    reader = compass(sorting([0, 0, 999], [0, 1], "compass.calibrated=0~&compass.map=x~y,,&compass.class=7"))
    assert (ids_in(reader, ".left"), ids_in(reader, ".right")) == ([0], [1])
    assert len(ids_in(reader, ".pool")) == 96
    expect(reader.page.locator(".reading")).to_be_hidden()
    assert [part.partition("=")[0] for part in reader.ignored()] == ["compass.sorted", "compass.class", "compass.map"]


@pytest.mark.parametrize("rounds", [2, pytest.param(25, marks=pytest.mark.slow)])
def test_junk_in_a_link_leaves_a_sound_page(compass, rounds):
    fuzz_links(
        compass(), "compass", ["sorted", "calibrated", "level", "class", "map", "stride", "vector", "name"], rounds
    )


@pytest.mark.slow
def test_a_wrong_type_or_shape_in_the_pool_names_the_file(compass, scenes):
    fuzz_record(compass(), scenes, ("compass",), ["compass&compass.calibrated=0~1&compass.map=2"])


def test_junk_in_storage_and_files_that_are_too_large_or_deep(calibrated, tmp_path):
    saved = json.loads(export(calibrated, "Snow", tmp_path).read_text())
    junk = [None, "", -1, 1e308, [], {}, [[]], True]
    spoilt = [saved | {key: value} for key in saved for value in junk]
    entries = {str(at): json.dumps(each) for at, each in enumerate(spoilt)} | {"cut": "{", "deep": "[" * 100_000}
    entries |= {"Snow": json.dumps(saved), "Not its name": json.dumps(saved)}
    store = "([id, all]) => { for (const name in all) localStorage[`walkatlas/${id}/${name}`] = all[name] }"
    calibrated.page.evaluate(store, [saved["generator"], entries])
    calibrated.reload()
    assert calibrated.texts(".saved b") == ["Snow"]
    for name, content, words in [("deep", "[" * 1_000_000, "is damaged"), ("large", " " * 4_000_001, "is over 4 MB")]:
        (path := tmp_path / f"{name}.json").write_text(content)
        choose_file(calibrated, path)
        expect(calibrated.page.locator(".message.problem")).to_contain_text(f"{path.name} {words}")
