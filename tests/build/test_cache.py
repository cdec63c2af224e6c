import os
import subprocess
import sys
import threading
import time

import numpy as np
import pytest
import torch

from studies import GENERATOR, POPULATION, RANDOM, SCORER, direction, run
from walkatlas.caching.store import Cache
from walkatlas.render import chunks, networks

SVM = direction("A", "svm", attribute="First")
PROBES = {"generator": 11, "scorer": 5}
"""What every build runs to check the networks and their keys."""


def beyond_probes(study):
    return {name: study.computed()[name] - count for name, count in PROBES.items()}


def test_only_what_is_new_is_computed(study):
    study.build(SVM)
    cold = POPULATION + 10 + 70
    assert beyond_probes(study) == {"generator": cold, "scorer": cold}
    study.build(SVM.replace('"A"', '"Renamed"'), title="Another title", more="[thresholds]\nr2 = 0.5")
    assert beyond_probes(study) == {"generator": 0, "scorer": 0}
    study.build(SVM + RANDOM)
    assert beyond_probes(study) == {"generator": 70, "scorer": 70}
    study.build(SVM, more="[pictures]\nquality = 50")
    assert beyond_probes(study) == {"generator": 70, "scorer": 0}
    study.build(SVM, scorers=SCORER + '\n[[scorers]]\nkind = "statistics"')
    assert beyond_probes(study) == {"generator": cold, "scorer": 0}


def test_directions_centred_on_the_code_share_its_frame(study):
    study.build(SVM + RANDOM, walks='centre = "code"')
    assert beyond_probes(study)["generator"] == POPULATION + 10 + 2 * 60


def test_the_layout_is_kept_when_only_text_changes(study, monkeypatch):
    before = study.build().projection("Chance")
    monkeypatch.setattr("walkatlas.render.walking.project", None)
    np.testing.assert_array_equal(study.build(title="New").projection("Chance"), before)


@pytest.mark.parametrize("how", ["in a tensor", "in a closure"])
def test_a_file_that_the_config_never_names_is_noticed(study, how):
    body = "Reader(gain)" if how == "in a tensor" else "Applied(Reader(), lambda scores: scores * gain)"
    study.add_code(f"def own():\n    gain = float(Path(__file__).with_name('gain').read_text())\n    return {body}")
    scores = []
    for gain in [1, 2, 1]:
        (study.path / "gain").write_text(str(gain))
        scores.append(study.build(scorers=SCORER.replace(":scorer", ":own")).scores("Chance"))
    np.testing.assert_allclose(scores[1], 2 * scores[0], atol=1e-5)
    np.testing.assert_array_equal(scores[2], scores[0])
    assert beyond_probes(study)["scorer"] == 0


def test_an_edit_that_the_probe_cannot_see_is_noticed(study):
    study.add_code("def own():\n    return Applied(Reader(), lambda scores: scores.clamp(max=9))")
    entry, scorer = direction("A", "svm", attribute="First", extent=4), SCORER.replace(":scorer", ":own")
    assert study.build(entry, scorers=scorer).scores("A").max() > 7
    source = study.path / "models.py"
    source.write_text(source.read_text().replace("max=9", "max=7"))
    assert study.build(entry, scorers=scorer).scores("A").max() == 7


def test_damaged_entries_are_recomputed(study):
    expected = study.build(SVM).index
    random = np.random.default_rng(0)
    for at, path in enumerate(sorted(study.cache.rglob("*.npz"))):
        content = bytearray(path.read_bytes())
        content[random.integers(len(content))] ^= 0xFF
        path.write_bytes([b"", content[: len(content) // 2], content][at % 3])
    assert study.rebuild().index == expected


def test_any_one_damaged_byte_gives_the_entry_whole_or_not_at_all(tmp_path):
    cache, arrays = Cache(tmp_path), {"a": np.arange(5.0), "b": np.ones(2)}
    cache.put("key", arrays)
    content = cache.path("key").read_bytes()
    for at in range(len(content)):
        cache.path("key").write_bytes(content[:at] + bytes([content[at] ^ 0x5A]) + content[at + 1 :])
        if (found := cache.get("key")) is not None:
            np.testing.assert_equal(found, arrays)


def test_threads_that_overlap_storing_with_rendering_change_nothing(study, tmp_path, monkeypatch):
    expected = study.build(SVM, walks='count = 200\ncentre = "code"').index
    put, storing = Cache.put, set()
    monkeypatch.setattr(Cache, "put", lambda *given: (storing.add(threading.current_thread()), put(*given)))
    monkeypatch.setattr(networks, "Renderer", lambda *parts: chunks.Renderer(*parts[:3], threads=4))
    assert study.rebuild(cache=tmp_path / "other").index == expected
    assert len(storing) > 1


def test_the_batch_is_halved_when_memory_runs_out(study):
    expected = study.build().scores("Chance")
    study.add_code("def tight(x):\n    if len(x) > LIMIT:\n        raise torch.OutOfMemoryError\n    return x")
    study.add_code("LIMIT = 8\ndef own():\n    return Applied(Painter(), tight)")
    site = study.build(generator=GENERATOR.replace(":generator", ":own"))
    np.testing.assert_allclose(site.scores("Chance"), expected, atol=1e-5)
    assert torch.is_grad_enabled()


def start(study, **environment):
    command = [sys.executable, "-m", "walkatlas", "build", study.path, "--out", study.out, "--cache", study.cache]
    return subprocess.Popen(command, env=os.environ | {"OMP_NUM_THREADS": "1"} | environment, stderr=subprocess.DEVNULL)


def test_a_killed_build_keeps_the_old_site_and_resumes(study, tmp_path):
    old = study.build()
    study.add_code("def slow(x):\n    import time\n    time.sleep(float(os.environ.get('PAUSE', 0)))\n    return x")
    study.add_code("def own():\n    return Applied(Painter(), slow)")
    entries = "".join(direction(f"R{number}", "random") for number in range(8))
    study.write(entries, GENERATOR.replace(":generator", ":own")).log.write_text("")
    with start(study, PAUSE="0.2") as build:
        while study.computed()["generator"] < POPULATION + 5 * 70:
            assert build.poll() is None
            time.sleep(0.02)
        build.kill()
    done = study.computed()["generator"]
    assert type(old)(study.out).scores("Chance").shape == (10, 7, 4)
    resumed = study.rebuild()
    assert done + study.computed()["generator"] <= 2 * PROBES["generator"] + POPULATION + 10 + 9 * 70
    files = {str(path.relative_to(study.out)) for path in study.out.rglob("*") if path.is_file()}
    assert files - {".walkatlas-lock"} == {*resumed._files, "manifest.json"}
    assert study.rebuild(cache=tmp_path / "undisturbed").index == resumed.index


def test_a_dry_run_estimates_and_writes_nothing(study):
    study.write(SVM + RANDOM, walks="count = 15")
    result = run("build", study.path, "--out", study.out, "--cache", study.cache, "--dry-run")
    assert f"Frames to render:  {POPULATION + 15 + 2 * 105}" in result.output
    assert not study.out.exists()
    assert "GitHub Pages" not in result.output
    study.write("".join(direction(f"R{number}", "random") for number in range(20)), walks="count = 1000000")
    assert "GitHub Pages" in run("build", study.path, "--cache", study.cache, "--dry-run").output


def test_pruning_takes_the_oldest_results_and_nothing_else(study):
    expected = study.build(SVM).index
    entries = sorted(study.cache.rglob("*.npz"))
    theirs = [study.cache / "arrays/mine.npz", entries[0].with_name("notes.npz")]
    for age, path in enumerate([*entries[:3], *theirs]):
        path.touch()
        os.utime(path, (0, time.time() - (20 + 20 * age) * 86400))
    assert f"in {len(entries)} files" in run("cache", "show", "--cache", study.cache).output
    assert "in 2 files" in run("cache", "prune", "--cache", study.cache).output
    size = sum(path.stat().st_size for path in entries if path.exists())
    run("cache", "prune", "--cache", study.cache, "--gigabytes", (size - 1) / 1e9)
    assert [path.exists() for path in entries] == [False] * 3 + [True] * (len(entries) - 3)
    run("cache", "prune", "--cache", study.cache, "--days", 0, "--downloads")
    assert set(study.cache.rglob("*.npz")) == set(theirs)
    assert study.rebuild().index == expected
