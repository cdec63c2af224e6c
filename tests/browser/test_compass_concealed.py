"""The Compass where the site has only the pool's distances, and its directions on other sites of the generator."""

import json
import shutil

import numpy as np
import pytest
import torch
from playwright.sync_api import expect
from sklearn.svm import SVC

import walkatlas
from browser.creating import (
    EXAMPLE,
    build,
    canvases,
    choose_file,
    export,
    extremes,
    ids_in,
    landscapes,
    points,
    record,
    slider,
    sort_by_mouse_and_keys,
    sorting,
    tile,
    walked,
)
from browser.fuzzing import fuzz_record
from old_site import STORED, unpack
from studies import MAPPED, RANDOM, direction, run, unit
from stylegan import BRIGHTNESS, GENERATOR

CHECKPOINT = f'checkpoint = "{(EXAMPLE / "generator.safetensors").as_posix()}"'


@pytest.fixture(scope="module")
def private(tmp_path_factory):
    """The example's mapping is one layer, so both levels are concealed."""
    return build(tmp_path_factory.mktemp("private"), landscapes(live=False), RANDOM)


@pytest.fixture(scope="module")
def network():
    return walkatlas.load_generator(EXAMPLE / "generator.safetensors")


@pytest.fixture
def compass(visit):
    """Opens a site's Compass in a browser profile of its own, since it stores directions."""
    return lambda site, fragment="#page=compass": visit(site, fragment, accept_downloads=True)


@pytest.fixture
def calibrated(compass, private):
    reader = compass(private, sorting(*extremes(private, "snow"), "compass.level=detail"))
    reader.press("Calibrate")
    return reader


def true_normal(network, left, right, space):
    svm = SVC(kernel="linear", C=1, tol=1e-6)
    return unit(svm.fit(points(network, left + right, space), [0] * len(left) + [1] * len(right)).coef_[0])


def test_the_builder_remakes_the_normal_of_an_svm_on_the_true_points(compass, private, network, study):
    pool, reader = record(private, "compass"), compass(private)
    ids, (bare, snowy) = pool["ids"], extremes(private, "snow")
    expected, entries = {}, ""
    for level, about in pool["levels"].items():
        assert "bytes" not in about
        # The last has more images than W has dimensions, sorted by nothing, so that no plane separates them.
        for number, (left, right) in enumerate([(bare, snowy), (bare[:1], snowy[:1]), (ids[:50], ids[50:])]):
            reader.go(sorting(left, right, f"compass.level={level}"))
            reader.press("Calibrate")
            entries += direction(name := f"{level}{number}", "file", path=export(reader, name, study.path).name)
            expected[name] = true_normal(network, left, right, about["space"])
    # Another truncation, other seeds and no pool: the file alone settles the vector.
    walks = "count = 2\nsteps = 2\nseed = 500\npopulation = 20"
    vectors = study.vectors(entries, f"{CHECKPOINT}\ntruncation = 0.5", BRIGHTNESS, walks=walks)
    for name, normal in expected.items():
        assert vectors[name] @ normal > 0.9999, name


def test_the_detail_level_ranks_saves_and_opens_again(compass, private, network, tmp_path):
    pool, reader, (bare, snowy) = record(private, "compass"), compass(private), extremes(private, "snow", 4)
    reader.press("Detail level")
    sort_by_mouse_and_keys(reader, bare, snowy)
    reader.press("Calibrate")
    ranked, space = ids_in(reader, ".pool"), pool["levels"]["detail"]["space"]
    along = points(network, ranked, space) @ true_normal(network, bare, snowy, space)
    assert np.diff(along).min() > -0.005 * along.std()
    assert len(ids_in(reader, ".reading")) == 6
    scores = private.column(pool["scores"])[[pool["ids"].index(id) for id in ranked]]
    strongest = max((np.corrcoef(along, column)[0, 1] for column in scores.T), key=abs)
    assert float(reader.texts(".correlations b")[0].replace("−", "-")) == pytest.approx(strongest, abs=0.006)
    assert ids_in(compass(private, reader.page.evaluate("location.hash")), ".pool") == ranked

    file = export(reader, "Winter", tmp_path)
    reader.type("Shift+Tab", "Enter")
    reader.press("Start again")
    reader.reload()
    reader.press("Open Winter")
    assert ids_in(reader, ".pool") == ranked
    other = compass(private)
    choose_file(other, file)
    expect(other.page.locator(".correlations")).to_be_visible()
    assert ids_in(other, ".pool") == ranked
    with other.page.expect_download() as download:
        other.press("Export Winter")
    assert download.value.path().read_text() == file.read_text()


def test_a_live_site_walks_it_and_gives_it_a_slider(calibrated, compass, private, network, tmp_path):
    file, ids = export(calibrated, "Winter", tmp_path), record(private, "compass")["ids"]
    space = json.loads(file.read_text())["space"]
    normal = true_normal(network, *extremes(private, "snow"), space)
    saved = {"space": space, "vector": normal.tolist(), "sigma": float((points(network, ids, space) @ normal).std())}
    reader = compass(build(tmp_path / "live", landscapes(), RANDOM))
    choose_file(reader, file)
    expect(reader.page.locator(".correlations")).to_be_visible()
    tile(reader, ids[0]).focus()
    reader.type("Enter")
    frames = walked(network, ids[0], saved, torch.arange(-3.0, 4))
    assert np.abs(canvases(reader, ".trajectory") - frames).max() <= 2
    assert np.abs(frames[0] - frames[-1]).mean() > 1
    reader.page.locator("header.bar").get_by_text("Sliders", exact=True).click()
    reader.choose("Add a direction", "Winter (yours)")
    slider(reader, "Winter (yours)").press("End")
    reader.settle()
    assert np.abs(canvases(reader, ".mixer")[1] - frames[-1]).max() <= 2


def test_a_direction_that_cannot_rank_this_pool_is_kept_and_says_why(calibrated, tmp_path):
    saved = json.loads(export(calibrated, "Winter", tmp_path).read_text())
    first, *others = saved["images"]
    vector = {key: saved[key] for key in ("format", "generator", "space")} | {"version": 1, "sigma": 2, "vector": [1]}
    for name, content, words in [
        ("Gone", saved | {"images": [first | {"seed": 777}, *others]}, f"lacks 1 of the {len(others) + 1} images"),
        ("Classed", saved | {"images": [first | {"class": 1}, *others]}, "lacks 1 of"),
        ("Truncated", saved | {"truncation": 0.5}, "at truncation 0.5, and this site has 0.9"),
        ("Old", vector, "keeps private"),
    ]:
        (path := tmp_path / f"{name}.json").write_text(json.dumps(content | {"name": name}))
        choose_file(calibrated, path)
        expect(calibrated.page.locator(".notice")).to_contain_text(words)
        expect(calibrated.page.locator(".reading")).to_be_hidden()
        expect(calibrated.page.locator(".message")).to_contain_text(f"Saved “{name}”")
        with calibrated.page.expect_download() as download:
            calibrated.press(f"Export {name}")
        assert json.loads(download.value.path().read_text()) == content | {"name": name}


def test_damaged_weights_give_a_message(calibrated, tmp_path):
    saved = json.loads(export(calibrated, "Winter", tmp_path).read_text())
    first, *others = saved["images"]
    images = [None, first | {"seed": "1"}, first | {"code": "0" * 16}, first | {"weight": None}, first | {"class": []}]
    faults = [{"images": [image, *others]} for image in images]
    faults += [{"images": others}, {"images": []}, {"images": {}}, {"truncation": None}]
    for number, fault in enumerate(faults):
        (path := tmp_path / f"{number}.json").write_text(json.dumps(saved | fault))
        choose_file(calibrated, path)
        expect(calibrated.page.locator(".message.problem")).to_contain_text(f"{path.name} is damaged")
    assert calibrated.page.locator(".saved li").count() == 0


def test_codes_from_a_file_mix_with_seeds_and_classes(compass, study):
    ws = np.random.RandomState(1).randn(10, 1, 6).astype(np.float32)
    config = {
        "generator": f"{MAPPED}\nclass_names = {list('abc')}",
        "walks": f'codes = "{study.save("ws.npy", ws)}"\ncodes_space = "w"',
    }
    site = study.build(RANDOM, **config, more="[compass]\npool = 20")
    left, right = [0, 2**31, 2**31 + 1], [1, 5, 2**31 + 2]
    reader = compass(site, sorting(left, right))
    reader.press("Calibrate")
    ranked, file = ids_in(reader, ".pool"), export(reader, "Mine", study.path)
    assert {key for image in json.loads(file.read_text())["images"] for key in image} >= {"seed", "code", "class"}
    vector = study.vectors(direction("Mine", "file", path=file.name), **config)["Mine"]
    assert [id for id in ranked if id < 10] == np.argsort(ws[:, 0] @ vector).tolist()


@pytest.mark.parametrize(("version", "top"), [(1, "live = true"), (2, "")])
def test_stored_directions_rank_the_pool(compass, study, version, top):
    shutil.copy(STORED / "generator-1.safetensors", study.path / "tiny.safetensors")
    site = study.build(RANDOM, GENERATOR, BRIGHTNESS, more="[compass]\npool = 64", top=top)
    reader = compass(site)
    choose_file(reader, STORED / f"direction-{version}.json")
    expect(reader.page.locator(".correlations li.rising").first).to_contain_text("brightness")


def test_an_upgraded_site_of_format_1_keeps_its_detail_level(compass, tmp_path):
    assert run("upgrade", unpack(tmp_path / "site")).exit_code == 0
    site = walkatlas.open_site(tmp_path / "site")
    reader = compass(site, sorting([0, 1], [2, 3], "compass.level=detail"))
    reader.press("Calibrate")
    saved = json.loads((file := export(reader, "Old", tmp_path)).read_text())
    pool = record(site, "compass")
    along = site.column(pool["levels"]["detail"]["bytes"]) * site.column(pool["levels"]["detail"]["steps"])
    other = compass(site)
    choose_file(other, file)
    expect(other.page.locator(".correlations")).to_be_visible()
    assert saved["version"] == 1
    assert ids_in(other, ".pool") == [pool["ids"][at] for at in np.argsort(along @ saved["vector"])]


@pytest.mark.slow
def test_a_wrong_type_or_shape_in_the_pool_names_the_file(compass, private):
    fuzz_record(compass(private), private, ("compass",), ["compass&compass.calibrated=0~1"])
