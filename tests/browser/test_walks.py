"""The projection's zoom and thumbnails, and the images."""

import numpy as np
import pytest

from browser.driving import inside, written
from walkatlas.render.sprites import Layout


@pytest.fixture
def reader(visit, site):
    """With dots, since a thumbnail stands for one walk and covers others."""
    return visit(site, "#dots=1")


def assert_frames(colours, walk, steps):
    """A synthetic frame's red gives its step, and its green its walk."""
    expected = [[255 * step / 6, walk * 37 % 256, 128] for step in steps]
    assert np.allclose(colours, expected, atol=8)


def cells(reader, label):
    return reader.page.locator(".stage tr", has_text=label).first.locator("td").all_inner_texts()


def test_a_typical_walk_shows_before_any_click(reader, fits):
    typical = np.square(fits.effect - fits.effect.mean(0)).sum(1).argmin()
    assert reader.walks("stage") == [typical]
    assert_frames(reader.colours(".stage .frame"), typical, range(7))


def test_click_in_the_projection_shows_frames_and_scores(reader, site, fits, positions):
    reader.click("projection", *positions[41])
    assert reader.state["walk"] == "41"
    assert_frames(reader.colours(".stage .frame"), 41, range(7))
    *scores, fit = cells(reader, "Attribute 0")
    shown = [float(score.replace("−", "-")) for score in scores]
    assert np.allclose(shown, site.scores("Direction 0")[41, :, 0], atol=0.006)
    assert fit.split() == [written(fits.effect[41, 0], "+"), written(fits.r2[41, 0])]


def test_click_on_a_walk_keeps_the_brush(reader, positions):
    reader.drag("projection", (3, 3), (7, 7))
    selected, region = reader.selected, reader.state["region"]
    within = inside(reader.box("region"), *positions.T)
    for walk in (within.argmax(), within.argmin()):
        reader.click("projection", *positions[walk])
        assert (reader.walks("stage"), reader.selected, reader.state["region"]) == ([walk], selected, region)


def test_click_on_a_fit_shows_its_walk(reader, fits):
    walk = fits.effect[:, 1].argmin()
    reader.click("regression", fits.effect[walk, 1], fits.r2[walk, 1])
    assert reader.walks("stage") == [walk]


def test_hover_shows_thumbnails(reader, positions):
    reader.point("projection", *positions[37])
    assert "Seed 37" in reader.page.get_by_role("tooltip").inner_text()
    assert_frames(reader.colours(".preview .frame"), 37, [0, 3, 6])
    reader.mouse.move(0, 0)
    assert reader.page.get_by_role("tooltip").count() == 0


def test_wheel_zooms_and_shift_drag_pans(reader, positions):
    def span():
        return reader.locate("projection", 1, 0)[0] - reader.locate("projection", 0, 0)[0]

    fitted, anchor = span(), reader.locate("projection", 5, 5)
    reader.point("projection", 5, 5)
    reader.mouse.wheel(0, -500)
    reader.page.wait_for_url("**zoom=*")
    assert np.isclose(span() / fitted, float(reader.state["zoom"].split(",")[0]), rtol=0.01)
    assert np.allclose(reader.locate("projection", 5, 5), anchor, atol=2)
    target = reader.locate("projection", 5.5, 5)
    reader.keyboard.down("Shift")
    reader.drag("projection", (5, 5), (5.5, 5))
    reader.keyboard.up("Shift")
    assert np.allclose(reader.locate("projection", 5, 5), target, atol=2)
    assert reader.selected == 0
    reader.drag("projection", (4, 4), (5.5, 5.5))
    assert np.allclose(reader.box("region"), [4, 4, 5.5, 5.5], atol=0.05)
    assert reader.selected == inside(reader.box("region"), *positions.T).sum() > 0
    reader.press("Fit all walks")
    assert np.isclose(span(), fitted)


def test_zoom_buttons(reader):
    reader.press("Zoom in")
    reader.press("Zoom in")
    assert reader.state["zoom"].startswith("2.56,")
    reader.press("Zoom out")
    assert reader.state["zoom"].startswith("1.6,")


def test_pinned_walks_stay(reader, positions):
    for walk in (41, 8):
        reader.click("projection", *positions[walk])
        reader.press(f"Pin Seed {walk}")
    reader.page.locator('.gallery [data-walk="2"]').click()
    reader.settle()
    assert reader.walks("stage") == [2, 41, 8]
    assert_frames(reader.colours('.stage [data-walk="41"] .frame'), 41, range(7))
    reader.press("Unpin Seed 41")
    reader.page.locator('.gallery [data-walk="1"]').click(modifiers=["Shift"])
    assert reader.state["pins"] == "8,1"


def test_gallery_orders_and_pages(reader, fits):
    reader.choose("Order", "highest effect")
    first = reader.walks("gallery")
    assert_frames(reader.colours(".gallery .frame")[:2], first[0], [0, 6])
    reader.press("Next walks")
    assert first + reader.walks("gallery") == np.argsort(-fits.effect[:, 0])[: 2 * len(first)].tolist()
    reader.row("Attribute_3").click()
    reader.choose("Order", "lowest effect")
    assert reader.walks("gallery") == np.argsort(fits.effect[:, 3])[: len(first)].tolist()


def test_some_pictures_and_wide_frames(visit, make_site):
    site = make_site(directions=1, pictures=Layout(5, (0, 3, 6), 64, 32))
    reader = visit(site, "#walk=4&dots=1")
    assert_frames(reader.colours(".stage .frame"), 4, [0, 3, 6])
    box = reader.page.locator(".stage .frame").first.bounding_box()
    assert np.isclose(box["width"] / box["height"], 2, atol=0.02)
    assert cells(reader, "step")[:3] == ["−2σ", "0", "+2σ"]
    first = reader.walks("gallery")
    reader.press("Next walks")
    assert first + reader.walks("gallery") == list(range(5))
    reader.click("projection", *site.projection("Direction 0")[30])
    assert all(
        "Only the first 5 walks have pictures" in reader.view(view).inner_text() for view in ("images", "player")
    )


def test_one_walk_one_attribute_and_no_pictures(visit, make_site):
    reader = visit(make_site(walks=1, attributes=1, steps=2, directions=1, pictures=False))
    assert "no pictures" in reader.view("images").inner_text()
    reader.press("Select R² ≥ 0.8")
    assert (reader.selected, reader.counts(), reader.walks("gallery")) == (1, [1], [0])
    assert "NaN" not in reader.page.content()
