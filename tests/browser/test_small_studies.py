"""Every page, on studies that give it little or awkward things to show."""

import numpy as np
import pytest

import walkatlas
from browser.driving import blues, meeting, reds
from browser.test_faults import MARKUP, alert

PAGES = ["Overview", "Compare", "One code", "Bias", "Explain", "Curves"]


@pytest.mark.parametrize(
    ("options", "absent"),
    [
        ({"walks": 1, "directions": 2, "pictures": False}, []),
        ({"walks": 3, "directions": 1, "attributes": 1, "steps": 2}, ["Compare", "Bias", "Curves"]),
    ],
)
def test_pages_cope_or_are_not_offered(visit, make_site, options, absent):
    reader = visit(make_site(**options))
    offered = [page for page in PAGES if page not in absent]
    assert reader.tabs() == ["Explore", *offered]
    headlines = {}
    for page in offered:
        reader.press(page)
        headlines[page] = reader.text(".headline")
        reader.assert_sound(page)
    assert "too few to explain" in headlines["Explain"]


def test_one_walk_is_given_no_interval_and_no_certainty(visit, make_site):
    reader = visit(make_site(walks=1, directions=2, pictures=False))
    assert set(reader.texts(".figures .interval")) == {"no interval"}
    reader.press("Overview")
    assert set(reader.texts(".estimate small")) == {"no interval"}
    for page in ("Compare", "Bias"):
        reader.press(page)
        assert "One walk" in reader.text(".headline")


def test_a_target_that_never_trends_is_said_plainly(visit, make_site):
    reader = visit(make_site(walks=1, directions=1, pictures=False, direction={"target": 3}))
    assert reader.text(".finding").startswith("Attribute 3 changes steadily in no walk, with")


def test_identical_walks_and_constant_attributes(read, tmp_path):
    t = np.linspace(-2, 2, 5)
    scores = np.tile(np.column_stack([t, 0 * t + 3, -t / 2]), (8, 1, 1))
    directions = {"Same": walkatlas.Walks(t, scores), "Nothing": walkatlas.Walks(t, np.ones_like(scores))}
    population = np.random.default_rng(0).normal(size=(50, 3)) * [1, 0, 1]
    names = ["up", "flat", "down"]
    site = walkatlas.build_from_arrays(tmp_path / "site", names, directions, starts=scores[:, 2], population=population)
    reader = read(site / "index.html")
    assert not any((reds(plot) | blues(plot)).any() for plot in reader.plots("flat"))
    for page in ("explore", "overview", "compare", "code", "explain", "curves", "bias"):
        for direction in directions:
            reader.go(f"page={page}&direction={direction}")
            reader.assert_sound((page, direction))
    assert "do not start differently" in reader.text('[aria-label="On whom it falls"]')


def test_markup_stays_text_and_survives_in_a_rule(visit, make_site):
    awkward = f"{MARKUP};<"
    names = ["A", "B", "C", MARKUP, awkward, "F"]
    site = make_site(walks=100, names=names, directions=2, planted=True, pictures=False, direction={"origin": MARKUP})
    reader = visit(site, "#page=explain")
    assert f"when {awkward} is high, {MARKUP} rises" in reader.text(".headline")
    reader.follow(".rule")
    reader.reload()
    for page in [*PAGES, "Explore"]:
        reader.press(page)
        assert reader.page.locator("img").count() == 0
    assert reader.selected == meeting(site, site.overview["rules"][0]["conditions"]).sum()


def test_pages_load_on_demand_and_name_a_missing_file(visit, make_site):
    site = make_site(walks=8, directions=1)
    reader = visit(site, "#when=Nothing>1;Attribute_0>")
    assert reader.selected == 0 and len([url for url in reader.requests if "/assets/" in url]) == 2
    path = reader.page.locator('meta[name="walkatlas-part-findings"]').get_attribute("content")
    (site.folder / path).unlink()
    reader.press("Overview")
    assert f"{path} is missing" in alert(reader)
    reader.press("Explore")
    assert len(reader.rows()) == 6


def test_a_path_and_the_authors_labels_are_described(visit, make_site):
    training = {"scorer": None, "attribute": "Nice", "circular": False, "precision": 1, "recall": 1, "f1": 1}
    site = make_site(walks=8, directions=1, direction={"centre": None, "training": training})
    assert "attributes" not in site.index["directions"][0]
    reader = visit(site)
    reader.press("Details")
    card = reader.text(".card:popover-open")
    assert "Set by the path itself" in card and "Nice, from the author’s own labels" in card


def test_no_page_is_wider_than_a_phone(visit, planted):
    reader = visit(planted)
    reader.page.set_viewport_size({"width": 390, "height": 800})
    for page in PAGES:
        reader.press(page)
        assert reader.page.evaluate("document.documentElement.scrollWidth") <= 390, page
