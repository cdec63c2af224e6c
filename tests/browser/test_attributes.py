import re

import numpy as np

from browser.driving import blues, reds, written


def test_rows_sort_by_fit_or_by_effect(reader, site, fits):
    names = np.array(site.attributes)
    assert reader.rows() == names[np.argsort(-fits.r2.mean(0))].tolist()
    reader.choose("Sort by", "effect")
    assert reader.rows() == names[np.argsort(-abs(fits.effect.mean(0)))].tolist()
    assert written(fits.effect[:, 1].mean()) in reader.row("Attribute_1").inner_text()


def test_rising_is_red_and_falling_blue(reader):
    assert all(reds(plot).any() and not blues(plot).any() for plot in reader.plots("Attribute_0"))
    assert all(blues(plot).any() and not reds(plot).any() for plot in reader.plots("Attribute_1"))
    lines = reds(reader.plots("Attribute_0")[0])
    # Pixel rows count downwards, so a rising line ends on an earlier one.
    assert np.nonzero(lines[:, -30:])[0].mean() < np.nonzero(lines[:, :30])[0].mean()


def test_hover_highlights_an_attributes_points(reader, fits):
    before = reader.pixels("regression")
    reader.row("Attribute_1").hover()
    reader.settle()
    points = np.column_stack([fits.effect[:, 1], fits.r2[:, 1]])
    assert blues(reader.around("regression", points)).all()
    assert not reds(reader.pixels("regression")).any()
    reader.mouse.move(0, 0)
    reader.settle()
    assert (reader.pixels("regression") == before).all()


def test_hover_restyles_the_projection(reader, fits, positions):
    assert not reds(reader.pixels("projection")).any()
    reader.row("Attribute_3").hover()
    reader.settle()
    apart = np.sort(np.linalg.norm(positions[:, None] - positions, axis=-1))[:, 1] > 0.5
    marks = reader.around("projection", positions[apart], reach=6)
    effect, r2 = fits.effect[apart, 3], fits.r2[apart, 3]
    warmth = marks[..., 0] - marks[..., 2]
    assert (np.sign(warmth.sum((1, 2))) == np.sign(effect)).all()
    assert np.corrcoef((abs(warmth) > 15).sum((1, 2)), abs(effect))[0, 1] > 0.9
    assert np.corrcoef(abs(warmth).max((1, 2)), r2)[0, 1] > 0.8


def test_click_holds_and_releases(reader):
    for held in (True, False):
        reader.row("Attribute_1").click()
        reader.mouse.move(0, 0)
        reader.settle()
        assert (reader.state.get("held") == "Attribute_1") == held
        assert blues(reader.pixels("projection")).any() == held


def test_names_in_the_finding_hold_too(reader):
    reader.page.locator(".finding").get_by_text("Attribute 1").click()
    reader.settle()
    assert reader.row("Attribute_1").get_attribute("aria-pressed") == "true"


def test_keyboard_reaches_and_holds_rows(reader):
    reader.page.get_by_label("Sort by").focus()
    reader.type("Tab", "ArrowDown")
    assert blues(reader.pixels("projection")).any()
    reader.type("Enter")
    assert reader.state["held"] == reader.rows()[1]


def test_a_thousand_attributes_scroll_and_search(visit, make_site):
    reader = visit(make_site(walks=20, attributes=1000, directions=1), "#sort=name&held=Attribute_700")
    box, row = reader.view("attributes").bounding_box(), reader.row("Attribute_700").bounding_box()
    canvas = reader.view("attributes").locator("canvas").bounding_box()
    assert box["y"] < row["y"] < box["y"] + box["height"]
    assert canvas["y"] <= box["y"] and box["height"] - 40 < canvas["height"] < box["height"] + 80
    assert reds(reader.pixels("attributes")).any()
    first, last = map(int, re.match(r"(\d+)–(\d+) of 1,000 attributes", reader.text(".attributes .caption")).groups())
    assert first <= 701 <= last < first + 20
    reader.page.get_by_label("Find an attribute").press_sequentially("e 99")
    reader.settle()
    assert reader.rows() == ["Attribute_99", *(f"Attribute_{k}" for k in range(990, 1000))]
