"""A site as the output of a notebook's cell, in a page that can read none of its files."""

import pytest

import walkatlas
from browser.driving import Reader
from synthetic import write_site
from walkatlas.pages import notebook

TITLE = """"></iframe></script><b id="loose">&amp; '"""


@pytest.fixture
def show(window, server, tmp_path):
    site = walkatlas.open_site(write_site(tmp_path / "<i>site", title=TITLE, walks=12))
    reader = Reader(window.new_page())

    def in_a_cell():
        (tmp_path / "cell.html").write_text(
            f'<!doctype html><meta charset="utf-8"><link rel="icon" href="data:,">{site._repr_html_()}', "utf-8"
        )
        reader.page.goto(f"{server}cell.html")
        assert reader.page.locator("code").inner_text() == str(site.folder / "index.html")
        return reader.page

    yield in_a_cell
    assert reader.page.locator("#loose, i").count() == 0 and reader.page.url == f"{server}cell.html"
    reader.page.close()
    assert reader.errors == []
    assert [url for url in reader.requests if not url.startswith(("blob:", "data:"))] == [f"{server}cell.html"]


def test_the_site_works_within_the_cell(show):
    page = show()
    inner = page.frame_locator("iframe").frame_locator("iframe")
    inner.locator('[data-view="regression"]').wait_for()
    assert inner.locator("h1").first.text_content() == TITLE
    assert inner.locator("body").evaluate("() => origin") == "null"
    inner.get_by_label("Next direction").click()
    inner.get_by_role("button", name="Share").click()
    assert "Direction" in inner.locator("body").evaluate("() => location.hash")
    inner.locator('a[href*="methods.html"]').first.click()
    inner.locator("[data-index]").wait_for(state="detached")
    inner.locator('a[href*="index.html"]').first.click()
    inner.locator('[data-view="regression"]').wait_for()


def test_a_large_site_shows_its_summary_and_path(show, monkeypatch):
    monkeypatch.setattr(notebook, "MOST_BYTES", 1000)
    page = show()
    assert page.locator("iframe").count() == 0 and page.locator("h3").text_content() == TITLE
    assert page.locator("tbody th").all_inner_texts() == ["Direction 0", "Direction 1", "Direction 2"]
