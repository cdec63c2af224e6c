"""Whatever has changed in a user's networks, a rebuild gives what a fresh build does."""

import os
import shutil
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import numpy as np
import pytest
import torch
from safetensors.torch import save_file

from studies import GENERATOR, POPULATION, SCORER, direction
from walkatlas.caching import reads, values
from walkatlas.caching.store import Cache
from walkatlas.caching.values import contents
from walkatlas.render import spot_check

OWN = {"generator": GENERATOR.replace(":generator", ":own"), "scorers": SCORER.replace(":scorer", ":own")}
FAR = direction("A", "svm", attribute="First", extent=4)
CLAMPED = {
    "generator": "Applied(Painter(), lambda x: x.clamp(max=limit(x * 20) / 20))",
    "scorers": "Applied(Reader(), lambda x: x.clamp(max=limit(x)))",
}
"""Either way, `limit` caps the score First. Only the ends of the walks of FAR pass 7."""


@pytest.fixture
def no_spot_checks(monkeypatch):
    """So that a test shows what the keys alone notice."""
    monkeypatch.setattr(spot_check, "_check", lambda *_: None)


def highest(study, part):
    return float(study.build(FAR, **{part: OWN[part]}).scores("A")[..., 0].max())


def rendered(study):
    return study.computed()["generator"] > POPULATION


@pytest.mark.parametrize("part", OWN)
@pytest.mark.parametrize(
    "code",
    [
        "TEXT = open('limit.py').read()\ndef limit(x): return float(TEXT[4:])",
        "def limit(x): return float(Path(__file__).with_name('limit.py').read_text()[4:])",
        "def limit(x): return float(Path(__file__).with_name('limit.py').read_text()[4:]) if x.max() > 7 else 7",
        "def limit(x): return __import__('limit').L if x.max() > 7 else 7",
    ],
    ids=["read at import", "read in forward", "read for rare frames", "imported for rare frames"],
)
def test_a_file_that_is_read_at_any_time_is_in_the_key(study, no_spot_checks, part, code):
    study.add_code(f"{code}\ndef own(): return {CLAMPED[part]}")
    for limit in [7.5, 7.2]:
        (study.path / "limit.py").write_text(f"L = {limit}")
        assert highest(study, part) == pytest.approx(limit)
    highest(study, part)
    assert not rendered(study)


def test_a_copy_of_a_study_is_checked_against_its_own_files(study, no_spot_checks):
    study.add_code("def limit(x): return float(Path(__file__).with_name('limit').read_text()) if x.max() > 7 else 7")
    study.add_code(f"def own(): return {CLAMPED['scorers']}")
    (study.path / "limit").write_text("7.5")
    assert highest(study, "scorers") == 7.5
    study.path = Path(shutil.copytree(study.path, study.path.with_name("copy")))
    study.out = study.out.with_name("its site")
    assert highest(study, "scorers") == 7.5 and not rendered(study)
    (study.path / "limit").write_text("7.25")
    assert highest(study, "scorers") == 7.25


@pytest.mark.parametrize("beforehand", [False, True])
def test_a_helper_from_elsewhere_is_in_the_key(study, no_spot_checks, tmp_path, monkeypatch, beforehand):
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    study.add_code(f"from elsewhere import limit\ndef own(): return {CLAMPED['scorers']}")
    for limit in [7.5, 7.25]:
        (tmp_path / "elsewhere.py").write_text(f"def limit(x): return {limit}")
        if beforehand:
            import_module("elsewhere")
        assert highest(study, "scorers") == limit
        assert bool(sys.modules.pop("elsewhere", None)) == beforehand


@pytest.mark.parametrize("part", OWN)
def test_a_change_that_no_key_sees_is_found_by_the_spot_check(study, tmp_path, monkeypatch, part):
    study.add_code(f"def limit(x): return float(os.environ['LIMIT'])\ndef own(): return {CLAMPED[part]}")
    for limit in [7.5, 7.2, 7.5]:
        monkeypatch.setenv("LIMIT", str(limit))
        assert highest(study, part) == pytest.approx(limit)
    warm = study.rebuild().index
    assert not rendered(study)
    assert warm == study.rebuild(cache=tmp_path / "fresh").index


def test_one_class_in_a_file_that_c_code_opens_remakes_all_that_came_from_it(study, tmp_path):
    study.add_code("""
from safetensors import safe_open
class Classes(Painter):
    def forward(self, z, label):
        with safe_open(Path(__file__).with_name("classes.safetensors"), "pt") as file:
            return super().forward(z * file.get_tensor("scales")[label])
def own(): return Classes()
""")
    scales, indexes = torch.ones(10, 6), []
    study.write(FAR, f"{OWN['generator']}\nclass_names = {list('abcdefghij')}")
    for scale in [1, 1.5]:
        scales[8] = scale
        save_file({"scales": scales}, study.path / "classes.safetensors")
        indexes.append(study.rebuild().index)
    assert indexes[0] != indexes[1] == study.rebuild(cache=tmp_path / "fresh").index


def test_rounding_and_the_batch_size_cost_only_the_spot_checks(study, monkeypatch):
    study.add_code("def own(): return Applied(Reader(), lambda x: x + float(os.environ['ERROR']) * x.abs().max())")
    monkeypatch.setenv("ERROR", "0")
    study.build(FAR, scorers=OWN["scorers"])
    monkeypatch.setenv("ERROR", "3e-6")
    study.rebuild(batch=3)
    assert not rendered(study)
    assert 4 + 2 < study.computed()["checked-scorer"] <= 4 + 2 + 2 * 4


def test_a_large_file_is_hashed_once_and_again_when_it_changes(tmp_path, monkeypatch):
    hashed, cache, path = [], Cache(tmp_path), tmp_path / "weights"
    monkeypatch.setattr(reads, "LARGE_BYTES", 0)
    monkeypatch.setattr(reads, "sha256_of", lambda file: hashed.append(file) or file.read_text())
    for text in ["one", "another"]:
        path.write_text(text)
        assert reads.file_hash(path, cache) == reads.file_hash(path, cache) == text
    assert len(hashed) == 2


@pytest.mark.parametrize(
    ("before", "body"),
    [
        ("", "return x.clamp(max={})"),
        ("LIMIT = {}", "return x.clamp(max=LIMIT)"),
        ("def helper(x, limit={}): return x.clamp(max=limit)", "return helper(x)"),
        ("TABLE = dict(rows=[np.array([0] * 5000 + [{}] + [0] * 5000)])", "return x * TABLE['rows']"),
        ("class Options: limit = {}\noptions = Options()", "return x.clamp(max=options.limit)"),
        ("def make(limit): return lambda x: x.clamp(max=limit)\ncap = torch.no_grad()(make({}))", "return cap(x)"),
    ],
)
def test_what_a_class_from_a_notebook_refers_to_is_in_its_key(before, body):
    def defined(limit, unrelated):
        source = f"{before}\nclass Net(torch.nn.Module):\n    def forward(self, x):\n        {body}".format(limit)
        exec(source, names := {"torch": torch, "np": np, "__name__": "a notebook", "unrelated": unrelated})
        return contents(names["Net"]())

    assert defined(9, 0) == defined(9, 1) != defined(7, 0)


def test_the_version_of_a_library_that_is_used_is_in_the_key(monkeypatch):
    def resize(x):
        import PIL.Image

        return PIL.Image.fromarray(x)

    before, version = contents(resize), values._package_version
    for upgraded, noticed in [("scipy", False), ("PIL", True)]:
        monkeypatch.setattr(values, "_package_version", lambda name, new=upgraded: name == new or version(name))
        assert (contents(resize) != before) == noticed


@pytest.mark.slow
def test_keys_are_the_same_in_every_process(tiny_siglip):
    script = f"""
import analytic
from walkatlas.scorers.distance import Features
from walkatlas.scorers.hub import load_network
from walkatlas.caching.values import contents
folder = {str(tiny_siglip)!r}
print(contents([analytic.Reader(), {{"a", "b", "c"}}, Features(folder), load_network(folder, "AutoModel")]))
"""
    command, folder = [sys.executable, "-c", script], Path(__file__).parents[1]
    first, second = (subprocess.check_output(command, env=os.environ | {"PYTHONHASHSEED": n}, cwd=folder) for n in "12")
    assert first == second
