"""A site at every instant of a build or upgrade: copied before each rename and deletion, as a kill would leave it."""

import errno
import json
import os
import shutil
from pathlib import Path

import pytest

import walkatlas
from articles import contents, write_article_site
from old_site import unpack
from walkatlas.commands.archive import archive
from walkatlas.commands.export import export
from walkatlas.commands.upgrade import upgrade
from walkatlas.commands.verify import verify

pytestmark = pytest.mark.filterwarnings("error::walkatlas.WalkatlasWarning")


def build(folder, title, articles):
    for name in articles:
        (folder / name).write_text(f"---\ntitle: {name} of {title}\n---\n")
    return write_article_site(
        folder, "", title, articles=[folder / name for name in articles], authors=["A"], names=("Snow", "Fog")
    )


@pytest.fixture
def no_links(monkeypatch):
    def refuse(*arguments):
        raise OSError(errno.EPERM, "This file system has no links")

    monkeypatch.setattr(Path, "symlink_to", refuse)


def instants(site, change):
    copies = []

    def copying(method):
        def copy_first(path, *arguments, **options):
            if site in path.parents and path.exists():
                copy = site.with_name(f"{site.name} at {len(copies)}")
                copies.append(shutil.copytree(site, copy, symlinks=True, ignore=shutil.ignore_patterns(".*-lock")))
            return method(path, *arguments, **options)

        return copy_first

    with pytest.MonkeyPatch.context() as patch:
        for name in ("replace", "unlink"):
            patch.setattr(Path, name, copying(getattr(Path, name)))
        change()
    return copies


def archived(site):
    return archive(site, site.with_name(f"{site.name}.zip")).read_bytes()


def check(copies, versions, together=os.name == "posix"):
    """Each copy must be one of the finished sites in `versions`: the one whose index.html it has."""
    expected = {(each / "index.html").read_bytes(): (each, archived(each)) for each in versions}
    upgraded = {each: contents(upgrade(shutil.copytree(each, Path(f"{each} upgraded")))) for each in versions}
    seen = set()
    for copy in copies:
        finished, whole = expected[(copy / "index.html").read_bytes()]
        seen.add(finished)
        assert "files match" in verify(copy)
        assert walkatlas.open_site(copy).index == walkatlas.open_site(finished).index
        assert archived(copy) == whole
        for page in finished.glob("*.html"):
            assert (copy / page.name).read_bytes() == page.read_bytes() or not together
        if (copy / "manifest.next.json").exists():
            assert export(copy, copy.with_name(f"{copy.name} tables"))
            assert contents(upgrade(copy)) == upgraded[finished] and not any(map(Path.is_symlink, copy.iterdir()))
    assert seen == set(versions)


def test_a_rebuild_that_adds_changes_and_removes_pages(tmp_path):
    site = build(tmp_path, "Old", ["stays.md", "goes.md"])
    old = shutil.copytree(site, tmp_path / "old")
    check(instants(site, lambda: build(tmp_path, "New", ["stays.md", "comes.md"])), [old, site])


def test_a_first_build_shows_nothing_until_it_is_whole(tmp_path):
    site = tmp_path / "the site"
    copies = instants(site, lambda: build(tmp_path, "New", ["a.md"]))
    shown = [copy for copy in copies if (copy / "index.html").exists() or (copy / "manifest.json").exists()]
    check(shown, [site])
    with pytest.raises(walkatlas.WalkatlasError, match="not a walkatlas site"):
        verify(copies[-len(shown) - 1])
    finished = contents(site)
    shutil.rmtree(site)
    copies[-len(shown) - 1].rename(site)
    assert contents(build(tmp_path, "New", ["a.md"])) == finished


def test_an_upgrade_of_a_site_in_format_1(tmp_path):
    site = unpack(tmp_path / "site")
    # The stored site lacks its viewer, and must not list it if it is to verify.
    manifest = json.loads((site / "manifest.json").read_text())
    manifest["files"] = {name: digest for name, digest in manifest["files"].items() if (site / name).exists()}
    (site / "manifest.json").write_text(json.dumps(manifest))
    old = shutil.copytree(site, tmp_path / "old")
    check(instants(site, lambda: upgrade(site)), [old, site])


@pytest.mark.usefixtures("no_links")
def test_without_links_the_stored_pages_stand_in_and_damage_is_still_found(tmp_path):
    site = build(tmp_path, "Old", ["a.md"])
    old = shutil.copytree(site, tmp_path / "old")
    copies = instants(site, lambda: build(tmp_path, "New", ["a.md"]))
    copies = [copy for copy in copies if (copy / "manifest.next.json").exists()]
    stopped = shutil.copytree(next(copy for copy in copies if "was stopped" in verify(copy)), tmp_path / "stopped")
    check(copies, [old, site], together=False)
    (stopped / "methods.html").write_text("damaged")
    with pytest.raises(walkatlas.WalkatlasError, match=r"changed: methods\.html"):
        verify(stopped)
