"""verify, archive and upgrade."""

import json
import os
import shutil
import subprocess
import sys
import zipfile

import msgpack
import numpy as np
import pytest
import yaml

import walkatlas
from articles import article_of, contents, write_article_site
from old_site import unpack
from studies import run
from walkatlas.bundle.storage import write_record
from walkatlas.pages import single
from walkatlas.pages.output import Output


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sources")
    (folder / "theme.css").write_text(":root { --rising: orange }")
    (folder / "templates").mkdir()
    (folder / "templates/guide.html").write_text("<p>Our own guide</p>")
    options = {"theme": folder / "theme.css", "templates": folder / "templates", "license": "CC-BY-4.0"}
    return write_article_site(folder, **options)


@pytest.fixture
def site(built, tmp_path):
    return shutil.copytree(built, tmp_path / "site")


def test_verify_names_what_is_missing_or_changed(site):
    (site / "CNAME").write_text("example.org")
    assert "files match" in run("verify", site).output
    gone, changed = next(site.glob("sprites/*")), article_of(site)
    gone.unlink()
    changed.write_bytes(changed.read_bytes().replace(b"\n", b"\r\n"))
    for arguments in [("verify", site), ("archive", site, "--out", site.parent / "a.zip")]:
        result = run(*arguments)
        assert result.exit_code == 1
        assert result.output.splitlines()[1:] == [f"  changed: {changed.name}", f"  missing: sprites/{gone.name}"]
    assert not (site.parent / "a.zip").exists()
    assert "not a walkatlas site" in run("verify", site.parent).output


def test_an_archive_is_the_site_with_a_citation_and_is_reproducible(site, tmp_path):
    run("archive", site, "--out", tmp_path / "first.zip")
    before = contents(site)
    (site / "private.txt").write_text("notes")
    for path in site.rglob("*.html"):
        os.utime(path, (0, 0))
        path.chmod(0o600)
    run("archive", site.rename(tmp_path / "moved"), "--out", tmp_path / "second.zip")
    assert (tmp_path / "first.zip").read_bytes() == (tmp_path / "second.zip").read_bytes()
    with zipfile.ZipFile(tmp_path / "first.zip") as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    citation = yaml.safe_load(files.pop("CITATION.cff"))
    assert files == before
    assert citation["authors"] == [{"family-names": "Family", "given-names": "Given"}, {"name": "A group"}]
    assert (citation["cff-version"], citation["title"], citation["license"]) == ("1.2.0", "Snow & clouds", "CC-BY-4.0")


@pytest.mark.parametrize("name", ["thesis.zip", "thesis.html"])
def test_an_archive_replaces_only_an_archive(site, tmp_path, name):
    (tmp_path / name).write_text("mine")
    assert "left alone" in run("archive", site, "--out", tmp_path / name).output
    assert (tmp_path / name).read_text() == "mine"
    assert [run("archive", site, "--out", tmp_path / f"new-{name}").exit_code for _ in range(2)] == [0, 0]


def test_a_large_site_is_not_made_one_page(site, tmp_path, monkeypatch):
    monkeypatch.setattr(single, "MOST_BYTES", 1000)
    assert "Archive it as a .zip" in run("archive", site, "--out", tmp_path / "a.html").output


def test_a_manifest_cannot_bring_other_files_into_an_archive(site, tmp_path):
    shutil.copy(site / "index.html", tmp_path / "secret")
    manifest = json.loads((site / "manifest.json").read_text())
    manifest["files"]["../secret"] = manifest["files"]["index.html"]
    (site / "manifest.json").write_text(json.dumps(manifest))
    assert "outside the site: ../secret" in run("archive", site, "--out", tmp_path / "a.zip").output


def test_upgrade_remakes_every_page_from_the_records_alone(site):
    before = contents(site)
    assert b"Our own guide" in before["index.html"] and b":root { --rising: orange }" in before.values()
    shutil.rmtree(site / "assets")
    for page in site.glob("*.html"):
        page.unlink()
    assert run("upgrade", site).exit_code == 0
    assert contents(site) == before


def test_upgrade_leaves_a_damaged_site_as_it_is(site):
    next(site.glob("data/*.js")).unlink()
    before = contents(site)
    assert "missing: data/" in run("upgrade", site).output
    assert contents(site) == before


@pytest.mark.parametrize(("key", "message"), [("templates", "unsafe"), ("articles", "no name for a page")])
def test_a_stored_record_cannot_run_code_or_write_outside_the_site(site, tmp_path, key, message):
    manifest = json.loads((site / "manifest.json").read_text())
    record = msgpack.unpackb((site / f"data/{manifest['site']}.msgpack").read_bytes())
    marker = json.dumps(str(tmp_path / "marker"))
    record[key] = {
        "templates": {"guide.html": f"{{{{ cycler.__init__.__globals__.os.mkdir({marker}) }}}}"},
        "articles": [record["articles"][0] | {"page": "../marker"}],
    }[key]
    with Output(site) as output:
        output.files |= manifest["files"]
        output.commit({}, {"site": write_record(output, record), "index": manifest["index"]})
    assert message in run("upgrade", site).output
    assert not (tmp_path / "marker").exists()


def test_these_commands_and_building_from_arrays_need_no_torch(site, tmp_path):
    commands = [["verify"], ["upgrade"], ["archive", "--out", "a.zip"], ["archive", "--out", "a.html"]]
    script = f"""
import sys, walkatlas.cli
for name, *rest in {commands}:
    walkatlas.cli.main([name, "site", *rest], standalone_mode=False)
walkatlas.build_from_arrays
print("torch" in sys.modules)
"""
    result = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True, check=True)
    assert result.stdout.splitlines()[-1] == "False" and (tmp_path / "a.html").exists()


@pytest.mark.parametrize("version", [1, 2])
def test_a_stored_site_is_read_exported_and_upgraded(tmp_path, version):
    folder = unpack(tmp_path / "old", version)
    site = walkatlas.open_site(folder)
    fits = site.fits("First")
    # The fixture's first direction is the first axis of Z, which the scorer doubles.
    np.testing.assert_allclose(fits.slope[:, 0] / fits.slope[:, 2], 2, rtol=1e-3)
    assert site.provenance["config"]["walks"]["count"] == len(fits.slope)
    assert run("export", folder, "--out", tmp_path / "tables").exit_code == 0
    data = {name: content for name, content in contents(folder).items() if name.startswith(("data", "sprites"))}
    assert run("upgrade", folder).exit_code == run("verify", folder).exit_code == 0
    assert data.items() <= contents(folder).items()
    assert "<math" in article_of(folder).read_text("utf-8")


def test_the_study_the_site_and_the_archive_are_told_apart(study):
    site = walkatlas.build(study.write().path, cache=study.cache, quiet=True)
    assert run("archive", study.path, "--out", study.path / "a.zip").exit_code == 0
    assert "unzip an archive first" in run("verify", study.path / "a.zip").output
    assert f"Did you mean {study.path}?" in run("build", site).output
