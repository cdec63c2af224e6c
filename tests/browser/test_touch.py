"""The four views on a phone, where a finger must scroll as well as select."""

import numpy as np
import pytest

from browser.driving import PHONE, inside


@pytest.fixture
def reader(visit, site):
    return visit(site, "#fits=0.9,0.8,Infinity,Infinity", **PHONE)


def middle(reader, view):
    reader.view(view).evaluate("view => view.scrollIntoView({ block: 'center' })")
    reader.settle()
    box = reader.view(view).bounding_box()
    return np.array([box["x"] + box["width"] / 2, box["y"] + box["height"] / 2])


@pytest.mark.parametrize("view", ["regression", "projection"])
def test_a_swipe_scrolls_the_page_and_leaves_the_selection(reader, view):
    start, before = middle(reader, view), reader.state
    reader.touch(*np.linspace(start, start + np.array([90, 3]), 4))
    top = reader.page.evaluate("scrollY")
    reader.touch(*np.linspace(start, start + np.array([8, -120]), 4))
    reader.page.wait_for_function("top => scrollY > top + 40", arg=top)
    assert reader.state == before


def test_a_finger_that_rests_or_sets_off_sideways_brushes(reader, fits):
    middle(reader, "regression")
    top = reader.page.evaluate("scrollY")
    for path, rest in [([(-0.7, 0.5), (-0.69, 0.8), (-0.4, 0.95)], 450), ([(0.1, 0.6), (0.5, 0.61), (0.6, 0.9)], 0)]:
        reader.touch(*reader.places("regression", path), rest=rest)
        assert np.allclose(reader.box("fits"), [*path[0], *path[-1]], atol=0.03)
        assert reader.selected == inside(reader.box("fits"), fits.effect, fits.r2).any(1).sum()
    assert reader.page.evaluate("scrollY") == top


def test_two_fingers_zoom_the_atlas(reader):
    centre = middle(reader, "projection")
    reader.touch(*(centre + np.array([[-gap, 0], [gap, 0]]) for gap in (30, 60, 90)))
    reader.page.wait_for_url("**zoom=*")
    assert float(reader.state["zoom"].split(",")[0]) == pytest.approx(3, abs=0.1) and "region" not in reader.state


def test_a_walk_is_seen_whole_and_a_long_press_opens_a_thumbnail(reader):
    assert [text for text in reader.texts(".stage .steps td:visible") if "σ" in text] == ["−2σ", "+2σ"]
    assert reader.page.locator(".stage").evaluate("stage => stage.scrollWidth <= stage.clientWidth")
    middle(reader, "images")
    box = reader.page.locator(".gallery .frame").first.bounding_box()
    reader.touch([box["x"] + 20, box["y"] + 20], rest=800)
    assert reader.page.get_by_role("dialog", name="Large picture").is_visible() and "walk" not in reader.state


def test_the_current_tab_and_the_answer_to_copy_are_in_sight(visit, site):
    reader = visit(site, "#page=curves", **PHONE)
    tab = reader.page.locator('.bar nav [aria-pressed="true"]').bounding_box()
    assert tab["x"] >= 0 and tab["x"] + tab["width"] <= 390
    reader.press("Share")
    reader.press("Copy link")
    assert reader.text('.share [role="status"]') and reader.in_window('.share [role="status"]')
