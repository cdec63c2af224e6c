"""Every page of studies far larger than the usual."""

import pytest

from browser.creating import ids_in, sorting, tile
from walkatlas.render.sprites import Layout

pytestmark = pytest.mark.slow

SIZES = {
    "60 directions": {"walks": 200, "directions": 60, "attributes": 40},
    "400 attributes": {"walks": 200, "directions": 3, "attributes": 400},
    "10,000 walks": {"walks": 10_000, "directions": 2, "attributes": 40},
}


@pytest.mark.parametrize("size", SIZES.values(), ids=SIZES)
def test_every_page_opens_and_exports(visit, make_site, size):
    site = make_site(**size, pictures=Layout(100, (0, 3, 6), 32, 32), extras=True, tangled=True, pool=1024)
    last = site.directions[-1]
    reader = visit(site, f"#direction={last}")
    reader.press("Select R² ≥ 0.8")
    selected = site.fits(last).r2 >= 0.8
    assert reader.selected == selected.any(1).sum()
    for page in reader.tabs():
        reader.press(page)
        reader.keyboard.press("End")
        reader.settle()
        reader.assert_sound(page)
        assert reader.page.evaluate("document.documentElement.scrollWidth <= innerWidth"), page
        assert reader.page.evaluate("document.querySelectorAll('*').length") < 20_000, page
    reader.press("Explore")
    reader.press("Share")
    assert len(reader.save("Selection as CSV").read_text().splitlines()) == 1 + selected.sum()
    assert "goodness of fit" in reader.save("Save SVG").read_text("utf-8")


def test_a_side_of_the_compass_has_a_limit(visit, make_site):
    reader = visit(make_site(walks=8, pool=600), sorting(range(300), range(300, 550)))
    assert reader.texts(".tray header .aside") == ["250 images, the most it takes"] * 2 and len(reader.ignored()) == 1
    tile(reader, 599).focus()
    reader.type("l")
    reader.press("Calibrate")
    ranked = ids_in(reader, ".pool")
    assert ids_in(reader, ".left") == list(range(250))
    assert max(map(ranked.index, range(250))) < min(map(ranked.index, range(300, 550)))
