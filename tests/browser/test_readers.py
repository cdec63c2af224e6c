"""Every reader: with a screen reader, a keyboard, a phone, colour blindness, or no JavaScript."""

import re
from itertools import combinations
from pathlib import Path

import numpy as np
import pytest

import walkatlas
from articles import article_of
from browser.driving import PHONE
from walkatlas.render.sprites import Layout

ROOT = Path(__file__).parents[2]
SETUPS = {"light": {}, "dark": {"color_scheme": "dark"}, "phone": PHONE, "dark phone": PHONE | {"color_scheme": "dark"}}

FINDINGS = """async () => (await axe.run({ resultTypes: ["violations"], preload: false })).violations
  .filter(({ impact }) => impact === "serious" || impact === "critical")
  .flatMap(({ id, nodes }) => nodes.slice(0, 3).map((node) => `${id} at ${node.target}: ${node.failureSummary}`))"""


def faults(reader):
    """What axe-core finds serious on the page, and whether it must be scrolled sideways."""
    if not reader.page.evaluate("'axe' in window"):
        reader.page.evaluate((ROOT / "node_modules/axe-core/axe.min.js").read_text("utf-8"))
    reader.page.evaluate("Promise.allSettled(document.getAnimations().map((fade) => fade.finished))")
    wide = reader.page.evaluate("document.documentElement.scrollWidth") > reader.page.viewport_size["width"]
    return reader.page.evaluate(FINDINGS) + ["too wide"] * wide


def sweep(read, folder, setup):
    found = {}
    reader = read(folder / "index.html", "#fits=0.3,0.5,9,9&pins=1", **setup)
    for card in ["How to read the views", "Share", "About this study", "Details"]:
        reader.page.get_by_role("button", name=card).click()
        reader.settle()
        found[card] = faults(reader)
        reader.type("Escape")
    for tab in reader.page.get_by_role("group", name="Pages").get_by_role("button").all_inner_texts():
        reader.press(tab)
        found[tab] = faults(reader)
    found["methods"] = faults(read(folder / "methods.html", **setup))
    for path in folder.glob("article-*.html"):
        reader = read(path, **setup)
        for at, figure in enumerate(reader.page.locator("figure.plate").all()):
            reader.show(figure)
            found[f"figure {at + 1}"] = faults(reader)
    return {place: each for place, each in found.items() if each}


@pytest.mark.parametrize("setup", ["light", "dark phone"])
def test_the_explorer_and_an_article_have_no_serious_fault(read, written, setup):
    assert faults(read(written / "index.html", "#held=snow", **SETUPS[setup])) == []
    reader = read(article_of(written), **SETUPS[setup])
    reader.show(reader.page.locator("#figure-1"))
    assert faults(reader) == []


@pytest.mark.slow
@pytest.mark.parametrize("setup", SETUPS)
def test_no_page_of_the_example_has_a_serious_fault(read, example, setup):
    assert sweep(read, example.folder, SETUPS[setup]) == {}


def test_a_finger_selects_walks_and_holds_an_attribute(read, written):
    reader = read(written / "index.html", **PHONE)
    reader.view("regression").scroll_into_view_if_needed()
    reader.touch(*reader.places("regression", [(0.4, 0.5), (0.8, 0.8), (1.2, 1.01)]), rest=450)
    assert reader.selected == 12
    reader.row("clouds").tap()
    assert reader.state["held"] == "clouds"


def test_on_a_phone_a_choice_shows_its_images_without_scrolling(read, planted):
    reader = read(planted.folder / "index.html", "#page=bias", **PHONE)
    reader.page.locator('[data-direction="Direction 1"] [data-attribute]').first.tap()
    reader.settle()
    frame = reader.page.locator(".evidence .frame").first.bounding_box()
    assert reader.state["direction"] == "Direction 1" and 0 < frame["y"] < 844 - frame["height"]


def test_a_phone_gets_small_canvases_and_few_sheets(read, make_site):
    site = make_site(walks=640, directions=1, pictures=Layout(640, tuple(range(7)), 8, 8))
    reader = read(site.folder / "index.html", "#zoom=200,0,0", **PHONE)
    for _ in range(30):
        reader.page.get_by_role("button", name="Next walks").tap()
    reader.settle()
    sizes = reader.page.locator("canvas").evaluate_all("all => all.map(c => [c.width, c.height, c.clientWidth])")
    assert all(width <= 2 * shown + 2 and width * height < 2_000_000 for width, height, shown in sizes)
    assert len(set(reader.page.locator("img").evaluate_all("all => all.map(image => image.src)"))) <= 3


def test_the_guide_is_pointed_out_until_it_is_read_and_works_by_keyboard(read, written):
    reader = read(written / "index.html", locale="en")
    assert reader.page.locator("[data-unread]").count() == 1
    reader.type(*["Tab"] * 5, "Enter")
    assert reader.page.get_by_role("dialog", name="How to read the views").is_visible()
    reader.type("Escape")
    reader.page.reload()
    reader.settle()
    assert reader.page.locator("[data-unread]").count() == 0


def test_without_javascript_there_are_figures_pictures_and_text(read, written):
    page = read(written / "index.html", java_script_enabled=False).page
    strength = walkatlas.open_site(written).table("summary")[0]["target_effect"]
    assert page.get_by_role("row").nth(1).inner_text().split()[:3] == ["Snow", "snow", f"{strength:+.2f}"]
    assert page.get_by_role("img", name="one walk").is_visible() and not page.locator(".placeholder").is_visible()
    page.get_by_role("link", name="Snow & clouds").click()
    assert page.locator("#figure-1 .still svg").count() == 5 and page.locator("mfrac").is_visible()


DICHROMATS = {
    "protanopia": [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
    "deuteranopia": [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
    "tritanopia": [[1.256, -0.077, -0.179], [-0.078, 0.931, 0.148], [0.005, 0.691, 0.304]],
}
"""What becomes of linear RGB (Machado, Oliveira and Fernandes 2009)."""


def lab(colour, vision):
    values = np.array(list(bytes.fromhex(colour))) / 255
    seen = np.clip(vision @ np.where(values > 0.04045, ((values + 0.055) / 1.055) ** 2.4, values / 12.92), 0, 1)
    x, y, z = np.cbrt(np.array([[0.434, 0.376, 0.190], [0.213, 0.715, 0.072], [0.018, 0.109, 0.873]]) @ seen)
    return np.array([116 * y - 16, 500 * (x - y), 200 * (y - z)])


@pytest.mark.parametrize("vision", DICHROMATS)
def test_colours_that_carry_meaning_stay_apart_for_colour_blind_readers(vision):
    colours = {}
    for scheme in (ROOT / "static/styles/theme.css").read_text("utf-8").split("@media"):
        colours |= dict(re.findall(r"--([\w-]+): #(\w{6});", scheme))
        for names, least in [(["rising", "falling", "faded"], 30), ([f"class-{at}" for at in range(8)], 12)]:
            seen = {name: lab(colours[name], DICHROMATS[vision]) for name in names}
            assert [(a, b) for a, b in combinations(names, 2) if np.linalg.norm(seen[a] - seen[b]) < least] == []
