import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

from articles import write_article_site
from browser.driving import WINDOW, Reader, launch
from synthetic import write_planted_site, write_site
from walkatlas.bundle.reader import Site

USUAL = {"viewport": WINDOW, "reduced_motion": "reduce"}
"""With less motion the player stands still until it is asked to play."""


@pytest.fixture(scope="package")
def chromium():
    with sync_playwright() as playwright:
        # A small heap, so that a page which sets aside room for a size that it has merely been told of crashes.
        browser = launch(playwright, "--js-flags=--max-old-space-size=256")
        yield browser
        browser.close()


@pytest.fixture(scope="package")
def window(chromium):
    """Shared, because a new context takes longer than most tests. It keeps only whether the guide was read."""
    return chromium.new_context(**USUAL)


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    """60 walks and 6 attributes, in a folder whose path has spaces."""
    return Site(write_site(tmp_path_factory.mktemp("my studies") / "a site"))


@pytest.fixture(scope="session")
def planted(tmp_path_factory):
    return Site(write_planted_site(tmp_path_factory.mktemp("planted") / "site"))


@pytest.fixture(scope="session")
def hundred(tmp_path_factory):
    return Site(write_site(tmp_path_factory.mktemp("hundred") / "site", walks=8, directions=100, pictures=False))


@pytest.fixture
def make_site(tmp_path):
    return lambda **options: Site(write_site(tmp_path / "site", **options))


@pytest.fixture
def server(tmp_path):
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as running:
        threading.Thread(target=running.serve_forever, kwargs={"poll_interval": 0.02}, daemon=True).start()
        yield f"http://127.0.0.1:{running.server_port}/"
        running.shutdown()


@pytest.fixture
def read(chromium, window):
    """Opens a page by its path or address. The test fails on any console error or request outside its folder.

    `within` names other folders that it may load from.
    """
    visits = []

    def open_page(page, fragment="", within=(), **options):
        address = page if isinstance(page, str) else page.as_uri()
        reader = Reader(chromium.new_page(**USUAL | options) if options else window.new_page())
        reader.page.set_default_timeout(15_000)
        visits.append((reader, (address.rpartition("/")[0] + "/", *(folder.as_uri() + "/" for folder in within))))
        reader.page.goto(address + fragment)
        if options.get("java_script_enabled", True):
            reader.settle()
        return reader

    yield open_page
    for reader, _ in visits:
        reader.page.close()
    for reader, roots in visits:
        assert reader.errors == []
        assert [url for url in reader.requests if not url.startswith((*roots, "data:", "blob:"))] == []


@pytest.fixture
def visit(read):
    """Opens a site, or a folder's address."""

    def open_site(site, fragment="", **options):
        return read(
            f"{site}index.html" if isinstance(site, str) else Path(site.folder) / "index.html", fragment, **options
        )

    return open_site


@pytest.fixture(scope="session")
def written(tmp_path_factory):
    """The folder of a site with an article."""
    return write_article_site(tmp_path_factory.mktemp("written"))


@pytest.fixture
def reader(visit, site):
    return visit(site)


@pytest.fixture(scope="session")
def fits(site):
    """The first direction's fits, each [N, K]."""
    return site.fits("Direction 0")


@pytest.fixture(scope="session")
def positions(site):
    return site.projection("Direction 0")
