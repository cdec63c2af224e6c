"""Damaged sites and awkward text."""

import re

import pytest

MARKUP = '<img src="x"> & "q" </script> #1,+%'


def cut(path):
    path.write_bytes(path.read_bytes()[:200])


def shorten(path):
    """Leaves a well-formed script whose record has lost its end."""
    head, _, tail = path.read_text().rpartition('"')
    path.write_text(f'{head[:-40]}"{tail}')


def alert(reader):
    # The browser logs the file that it could not load or parse; the viewer itself must not throw.
    logged = "ERR_FILE_NOT_FOUND|[Uu]nexpected (token|identifier)"
    reader.errors[:] = [error for error in reader.errors if not re.search(logged, error)]
    return reader.page.get_by_role("alert").inner_text()


@pytest.mark.parametrize(
    ("damage", "word"), [(lambda path: path.unlink(), "missing"), (cut, "damaged"), (shorten, "damaged")]
)
def test_a_bad_column_is_named_and_other_directions_work(visit, make_site, damage, word):
    site = make_site(directions=2)
    twin = f"data/{site.detail('Direction 0')['columns']['r2']['shards'][0]}.js"
    damage(site.folder / twin)
    reader = visit(site)
    assert f"{twin} is {word}" in alert(reader)
    reader.press("Next direction")
    assert reader.page.get_by_role("alert").count() == 0
    assert reader.view("regression").is_visible()
    assert len(reader.rows()) == 6


def test_a_page_without_its_data_says_so(visit, make_site):
    site = make_site(directions=1)
    (site.folder / "data").rename(site.folder / "elsewhere")
    assert "is missing" in alert(visit(site))


def test_a_damaged_sheet_leaves_the_numbers(visit, make_site):
    site = make_site(directions=1)
    (site.folder / site.detail("Direction 0")["pictures"]["sheets"][0]).write_bytes(b"not a picture")
    reader = visit(site, "#walk=3")
    reader.page.locator(".stage .lost").nth(6).wait_for()
    assert "Picture missing" in reader.view("images").inner_text()
    assert reader.page.locator(".stage .scores").count() == 4


def test_markup_stays_text(visit, make_site):
    changes = {"name": MARKUP, "origin": MARKUP}
    site = make_site(directions=1, title=MARKUP, names=[MARKUP, "B"], direction=changes, pictures=False)
    reader = visit(site)
    reader.page.locator(".row").first.click()
    reader.page.reload()
    reader.settle()
    reader.press("Details")
    for selector in ("h1", ".picker h2", '.row[aria-pressed="true"] .name', ".card:popover-open p"):
        assert reader.page.locator(selector).inner_text() == MARKUP
    assert reader.page.title() == f"{MARKUP} · {MARKUP}"
    assert reader.state["direction"] == reader.state["held"] == MARKUP
    assert reader.page.locator("img").count() == 0


def test_policy_allows_only_the_sites_own_files(reader):
    policy = reader.page.locator('meta[http-equiv="Content-Security-Policy"]').get_attribute("content")
    rules = {name: set(sources) for name, *sources in map(str.split, policy.split(";"))}
    assert rules["default-src"] == rules["base-uri"] == rules["form-action"] == {"'none'"}
    assert set().union(*rules.values()) <= {"'none'", "'self'", "file:", "data:"}
    assert "data:" not in rules["script-src"]
