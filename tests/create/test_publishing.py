"""What a build publishes for the Compass and the sliders, what it reuses, and what it refuses."""

import numpy as np
import pytest
import torch
from PIL import Image
from scipy.spatial.distance import pdist

import walkatlas
from mixing import frame, write_study
from studies import GENERATOR, MAPPED, RANDOM, codes, direction, population, run
from walkatlas.checkpoints import save_generator
from walkatlas.interactive import live

POOL = "[compass]\npool = 40"
FOUR = "".join(direction(name, "random", seed=seed) for seed, name in enumerate("ABCD"))


def record(site, key):
    return site.record(site.index[key])


def test_the_pool_is_scored_codes_with_their_points_at_each_level(study):
    study.build()
    study.rebuild()
    scored = study.computed()
    site = study.build(more=POOL)
    assert study.computed()["scorer"] == scored["scorer"]
    pool = record(site, "compass")
    assert pool["ids"] == [*range(10), *range(2**31, 2**31 + 30)]
    z = np.concatenate([codes(range(10)), population(count=30)])
    scene, detail = pool["levels"]["scene"], pool["levels"]["detail"]
    points = site.column(scene["bytes"]) * site.column(scene["steps"])
    np.testing.assert_allclose(points, z - z.min(0), atol=np.ptp(z) / 500)
    coordinates = site.column(detail["coordinates"]) * site.column(detail["steps"])
    np.testing.assert_allclose(pdist(coordinates), pdist(z / 10), atol=2e-5)
    assert np.corrcoef(site.column(pool["scores"])[:, 0], z[:, 0])[0, 1] > 0.9999
    study.rebuild()
    # Beyond the probes of every build, only the code that sizes the layer.
    assert study.computed()["generator"] == scored["generator"] + 1


def test_the_pool_shows_no_picture_that_the_author_withheld(study):
    assert record(study.build(more=f"{POOL}\n[pictures]\nwalks = 2"), "compass")["ids"][:3] == [0, 1, 2**31]
    assert "compass" not in study.build(more="[compass]\n[pictures]\nwalks = 0").index
    assert list(record(study.build(more=f"{POOL}\ndetail = false"), "compass")["levels"]) == ["scene"]


def test_weights_and_the_runtime_are_published_only_when_live(study, monkeypatch):
    def published():
        return b"".join(path.read_bytes() for path in study.out.rglob("*") if path.is_file())

    sections = f'{POOL}\n[sliders]\ndirections = ["W"]'
    weights = write_study(study, top="live = true", more=sections).convs[1].weight.numpy().tobytes()[:32]
    site = study.rebuild()
    assert weights in published()
    assert str(study.path).encode() not in published()
    assert "MIT License" in (study.out / "assets/onnxruntime-license.txt").read_text("utf-8")
    assert record(site, "sliders")["grid"] is None
    with monkeypatch.context() as patch:
        patch.setattr(live, "export", lambda *_: pytest.fail("exported again"))
        assert study.rebuild().index == site.index

    write_study(study, more=sections)
    site = study.rebuild()
    assert "live" not in site.index
    assert weights not in published()
    assert len(published()) < 2_000_000
    assert record(site, "compass")["latents"] is record(site, "sliders")["moves"] is None


def test_the_grid_holds_every_combination(study):
    names = ["Late Z", "Styles", "W+"]
    network = write_study(study, more=f"[sliders]\ndirections = {names}\nsteps = 3\n[pictures]\nquality = 100")
    site = study.rebuild()
    pictures = record(site, "sliders")["grid"]["pictures"]
    assert (pictures["walks"], pictures["columns"]) == (4, 27)
    sheet = np.asarray(Image.open(site.folder / pictures["sheets"][0]).convert("L"))
    cells = sheet.reshape(4, 16, 27, 16).swapaxes(1, 2)[3]
    steps = [dict(zip(names, 2.0 * np.array(cell) - 2, strict=True)) for cell in np.ndindex(3, 3, 3)]
    frames = (torch.cat([frame(network, 3, each) for each in steps]).clamp(-1, 1).permute(0, 2, 3, 1) + 1) * 127.5
    gaps = np.abs(cells[:, None] - frames.numpy() @ [0.299, 0.587, 0.114]).mean((2, 3))
    assert gaps.argmin(1).tolist() == list(range(27))


def test_the_grid_is_cached_and_counted_by_a_dry_run(study):
    def estimated():
        return int(run("build", study.path, "--dry-run").output.split("Frames to render:")[1].split()[0])

    study.write(FOUR, MAPPED)
    plain = estimated()
    study.build(FOUR, MAPPED, more=f'{POOL}\n[sliders]\ndirections = ["a", "C"]\ncodes = 2\nsteps = 5')
    assert estimated() == plain + 40 + 2 * (1 + 25)
    assert record(study.rebuild(), "sliders")["shown"] == [0, 2]
    assert study.computed()["generator"] < 20


@pytest.mark.parametrize(
    ("section", "words"),
    [
        ('[sliders]\ndirections = ["E"]', 'no direction is called "E"'),
        ('[sliders]\ndirections = ["A", "a"]', "more than once"),
        ('[sliders]\ndirections = ["A", "B", "C", "D"]', "at most 3"),
        ('[sliders]\ndirections = ["A"]\nsteps = 4', "sliders.steps: must be odd"),
        ('[sliders]\ndirections = ["A", "B", "C"]\nsteps = 11', "1,331 frames"),
        ("[sliders]\ncodes = 3", "sliders.directions is missing"),
        ('[compass]\nlayer = "shrunk"', 'compass.layer: there is no layer "shrunk". Did you mean "shrink"?'),
        ("[compass]\npol = 3", 'Did you mean "pool"?'),
    ],
)
def test_mistakes_are_refused_before_rendering(study, section, words):
    assert words in study.refusal(FOUR + RANDOM, GENERATOR, more=section)
    assert study.computed()["scorer"] < 10


def test_the_examples_config_cannot_publish_another_generators_weights(study, tmp_path):
    assert run("init", tmp_path / "mine").exit_code == 0
    network = walkatlas.load_generator(path := tmp_path / "mine/generator.safetensors")
    network.const += 0.01
    save_generator(network, path)
    result = run("build", tmp_path / "mine", "--cache", study.cache)
    assert result.exit_code == 1 and "live_for names another generator" in result.output
    assert not (tmp_path / "mine/public").exists()
