"""Nothing of one study is replaced by another's."""

import shutil

import pytest

import walkatlas
from articles import ATTRIBUTES, contents, directions
from studies import RANDOM, direction, run
from synthetic import write_site

COMMANDS = [("export", "tables"), ("archive", "deposit.zip"), ("archive", "deposit.html")]


def build(site, count, names=("Snow", "Fog"), **options):
    return walkatlas.build_from_arrays(site, ATTRIBUTES, directions(names, count), **options)


@pytest.mark.parametrize(("command", "name"), COMMANDS)
def test_only_the_same_study_replaces_its_tables_and_archives(tmp_path, command, name):
    def write(site):
        return run(command, site, "--out", tmp_path / "out" / name)

    assert write(build(tmp_path / "a", 8)).exit_code == 0
    first = contents(tmp_path / "out")
    twin, successor = build(tmp_path / "b", 9), build(tmp_path / "a", 9, ("Spire", "Door"))
    for other in (twin, successor):
        assert "left alone" in write(other).output and contents(tmp_path / "out") == first
    assert write(build(tmp_path / "a", 9, title="Retitled")).exit_code == 0
    assert contents(tmp_path / "out").keys() == first.keys() and contents(tmp_path / "out") != first


@pytest.mark.parametrize(("command", "name"), COMMANDS)
def test_with_no_note_only_the_same_bytes_are_replaced(tmp_path, monkeypatch, command, name):
    arguments = [command, write_site(tmp_path / "site", walks=5), "--out", tmp_path / name]
    run(*arguments)
    monkeypatch.setenv("WALKATLAS_CACHE", str(tmp_path / "another cache"))
    assert run(*arguments).exit_code == 0
    monkeypatch.setenv("WALKATLAS_CACHE", str(tmp_path / "a third"))
    write_site(tmp_path / "site", walks=6)
    assert "Delete it, or give --out" in run(*arguments).output


def test_a_site_is_rebuilt_by_its_own_study_however_edited_and_by_no_twin(study, tmp_path):
    study.build()
    before, twin = contents(study.out), shutil.copytree(study.path, tmp_path / "twin")
    assert f"holds the site of the study in {study.path}" in run("build", twin, "--out", study.out).output
    with pytest.raises(walkatlas.WalkatlasError, match="seems to be another study"):
        build(study.out, 8)
    assert contents(study.out) == before
    assert study.build(direction("Other", "random"), title="Retitled").directions == ["Other"]


def test_a_site_with_no_note_is_judged_by_its_place_and_its_content(study, tmp_path):
    study.build()
    inside, outside = (shutil.copytree(study.out, path) for path in (study.path / "public", tmp_path / "copy"))
    study.write(direction("Other", "random"))
    assert 'holds the site of "Test"' in run("build", study.path, "--out", outside).output
    assert run("build", study.path).exit_code == 0 and walkatlas.open_site(inside).directions == ["Other"]
    study.write(direction("Other", "random") + RANDOM, title="Retitled")
    assert run("build", study.path, "--out", outside).exit_code == 0


def test_a_contact_sheet_of_another_study_is_left_alone(study, tmp_path):
    twin, sheet = shutil.copytree(study.write().path, tmp_path / "twin"), tmp_path / "seeds.png"
    assert [run("inspect", study.path, "--sheet", sheet, "--seeds", seeds).exit_code for seeds in "01"] == [0, 0]
    before = sheet.read_bytes()
    assert "left alone" in run("inspect", twin, "--sheet", sheet, "--seeds", "2").output
    assert sheet.read_bytes() == before
