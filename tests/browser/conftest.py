from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

from browser.driving import WINDOW, Reader, launch
from synthetic import write_planted_site, write_site
from walkatlas.publish.site import Site


@pytest.fixture(scope="package")
def chromium():
    with sync_playwright() as playwright:
        browser = launch(playwright)
        yield browser
        browser.close()


@pytest.fixture(scope="package")
def window(chromium):
    """Shared, because a new context takes longer than most tests. The viewer stores nothing in it."""
    return chromium.new_context(viewport=WINDOW)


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
def visit(chromium, window):
    """Opens a site, or a folder's address. The test fails on any console error or request outside the site."""
    visits = []

    def open_page(site, fragment="", **options):
        root = site if isinstance(site, str) else Path(site.folder).as_uri() + "/"
        reader = Reader(chromium.new_page(viewport=WINDOW, **options) if options else window.new_page())
        reader.page.set_default_timeout(15_000)
        visits.append((reader, root))
        reader.page.goto(f"{root}index.html{fragment}")
        reader.settle()
        return reader

    yield open_page
    for reader, _ in visits:
        reader.page.close()
    for reader, root in visits:
        assert reader.errors == []
        assert [url for url in reader.requests if not url.startswith((root, "data:", "blob:"))] == []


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
