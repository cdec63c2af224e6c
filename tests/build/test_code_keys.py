"""Keys follow what Python does, be it a user's or ours, and not how it is written."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import torch

from sources import edited, replaced
from studies import POPULATION, SCORER, direction
from walkatlas.caching import own_code
from walkatlas.caching.locations import PACKAGE, is_installed
from walkatlas.caching.source import source_hash
from walkatlas.caching.store import Cache, digest
from walkatlas.caching.values import contents
from walkatlas.generators.styles import Dense
from walkatlas.landscapes import scorer
from walkatlas.photos.inversion.batches import each_photo

PLAIN = """
def make(x):
    class Inner:
        def run(self):
            return None
    try:
        for step in range(3):
            x = x.clamp(max=9) if step else x
    except ValueError:
        pass
    return x, Inner, "text"
"""
COMMENTED = '''
"""A module."""

# A comment.
def make(x):
    """A function."""

    class Inner:
        """A class."""
        def run(self):
            """A method."""
            return None
    try:  # Another.

        for step in range(3):
            "A stray string."
            x = x.clamp(max=9) if step else x
    except ValueError:
        pass
    return x, Inner, "text"
'''


def in_memory(source):
    exec(source, names := {"__name__": "a notebook"})
    return contents(names["make"])


@pytest.mark.parametrize("key", [in_memory, lambda source: source_hash(source.encode())], ids=["live", "file"])
def test_only_a_change_of_code_changes_a_hash(key):
    assert key(PLAIN) == key(COMMENTED)
    changes = [("9", "8"), ("9", "9.0"), ("max", "min"), ("text", "word"), ("if step", "if not step"), ("None", "1")]
    changes += [
        ("ValueError", "KeyError"),
        ("pass", "raise"),
        ("(x)", "(x, y)"),
        ("    return x,", "        return x,"),
    ]
    assert len({key(PLAIN), *(key(PLAIN.replace(*change)) for change in changes)}) == 1 + len(changes)


def test_a_file_that_is_not_python_counts_by_its_bytes():
    assert source_hash(b"( # one") != source_hash(b"( # two")


@pytest.fixture
def remade(study, monkeypatch):
    """Rebuilds a study that has been built, and returns the kinds of result that were stored, by their arrays."""
    study.build(direction("A", "svm", attribute="First"), scorers=SCORER + '\n[[scorers]]\nkind = "statistics"')
    put = Cache.put

    def rebuild():
        stored = set()
        monkeypatch.setattr(Cache, "put", lambda cache, key, arrays: stored.update(arrays) or put(cache, key, arrays))
        study.rebuild()
        return stored

    return rebuild


def test_comments_and_code_that_computes_nothing_remake_nothing(study, remade):
    models = study.path / "models.py"
    models.write_text("# A comment.\n\n" + models.read_text().replace('    """', '    """ '))
    with replaced({name: b'"""More."""\n# A comment.\n\n' + text for name, text in own_code.SOURCES.items()}):
        assert not remade()
    with edited("pages", "bundle", "commands", "cli", "errors", "progress", "build", "generators.stylegan3"):
        assert not remade()


def test_a_changed_analysis_remakes_findings_and_renders_nothing(study, remade):
    with edited("analysis.explain.tree"):
        assert remade() == {"record"}
    # Rendering itself calls these two.
    with edited("analysis", but=["unit", "ratio"]):
        assert remade() >= {"record", "positions", "vector"}
    assert study.computed()["generator"] < POPULATION and study.computed()["scorer"] < POPULATION


def test_a_change_to_rendering_renders_again(study, remade):
    for name in ["edits", "frames", "measures", "spaces", "chunks", "sprites"]:
        with edited(f"render.{name}"):
            assert ("0" if name == "sprites" else "rows") in remade(), name
    with edited("scorers.statistics.ImageStatistics"):
        assert "rows" in remade()
    assert study.computed()["scorer"] < POPULATION < study.computed()["generator"]


def test_a_librarys_version_counts_for_the_results_that_it_computes(remade, monkeypatch):
    version, photos = own_code._version, own_code.own_code(each_photo)

    def upgrade(library):
        monkeypatch.setattr(own_code, "_version", lambda name: "99" if name == library else version(name))

    upgrade("umap-learn")
    assert remade() == {"positions", "method"} and own_code.own_code(each_photo) == photos
    upgrade("scikit-learn")
    assert {"vector", "record", "rows"} & remade() == {"vector", "record"}
    upgrade("pillow")
    assert "rows" not in remade() and own_code.own_code(each_photo) != photos


def test_a_method_counts_with_the_subclass_that_runs_it(study):
    study.build(direction("A", "pca"))
    before = set(study.cache.rglob("*.npz"))
    with edited("directions.pca"):
        study.rebuild()
    assert len(set(study.cache.rglob("*.npz")) - before) == 1


def test_a_network_of_ours_counts_with_all_that_it_calls():
    assert is_installed(scorer.__file__)
    network = torch.nn.Sequential(Dense(2, 2))
    for value, changed in [(network, "generators.styles.Dense"), (scorer.load, "landscapes.scorer.Scorer")]:
        before = contents(value)
        with edited(changed):
            assert contents(value) != before
        with edited("analysis", "pages"):
            assert contents(value) == before
    factors = "walkatlas.landscapes.factors"
    with replaced({factors: own_code.SOURCES[factors].replace(b"\nSPREAD = ", b"\nSPREAD = 2 * ")}):
        assert contents(scorer.load) != before


def test_a_copy_of_the_package_has_the_same_key_until_its_code_changes(tmp_path):
    copy = Path(shutil.copytree(PACKAGE, tmp_path / "site-packages" / "walkatlas"))
    script = "from walkatlas.caching import own_code, store; print(own_code.own_code(store.digest).key)"

    def key_after(old, new):
        store = copy / "caching" / "store.py"
        store.write_text(store.read_text().replace(old, new))
        environment = os.environ | {"PYTHONPATH": str(copy.parent), "WALKATLAS_CACHE": str(tmp_path)}
        return subprocess.check_output([sys.executable, "-c", script], env=environment, text=True).strip()

    assert key_after("A hash of", "Hashes") == own_code.own_code(digest).key != key_after("[:32]", "[:30]")
