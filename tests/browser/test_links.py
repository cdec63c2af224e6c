"""State in the URL, and opening a site wherever it is put."""

import shutil

from browser.driving import inside
from studies import direction

VIEWS = ["regression", "attributes", "projection"]


def test_a_link_restores_the_view_under_a_sub_path(visit, make_site, server):
    make_site(classes=3)
    reader = visit(f"{server}site/")
    reader.press("Next direction")
    reader.press("Raw slope")
    reader.choose("Class", "Class 1")
    reader.choose("Sort by", "effect")
    reader.choose("Order", "lowest effect")
    reader.press("Zoom in")
    reader.drag("projection", (2, 2), (5.5, 5))
    reader.drag("regression", (0.1, 0.5), (2.2, 1.01))
    reader.page.locator(".gallery .item").first.click(modifiers=["Shift"])
    reader.page.locator(".gallery .item").last.click()
    reader.row("Attribute_2").click()
    reader.mouse.move(0, 0)

    def look():
        reader.settle()
        pictures = [reader.pixels(view).tobytes() for view in VIEWS]
        return reader.state, reader.selected, reader.page.locator("main").inner_text(), pictures

    before = look()
    expected = {"direction", "measure", "class", "sort", "order", "zoom", "region", "fits", "pins", "walk", "held"}
    assert set(reader.state) == expected
    assert reader.state["direction"] == "Direction 1"
    assert reader.selected > 0
    reader.page.reload()
    assert look() == before


def test_a_brush_means_the_same_at_another_size(visit, site, fits):
    reader = visit(site, "#fits=1,0.5,Infinity,Infinity")
    reader.page.set_viewport_size({"width": 900, "height": 700})
    reader.settle()
    reader.settle()
    assert reader.selected == (fits.effect >= 1).any(1).sum()
    brush = reader.view("regression").locator(".selection").bounding_box()
    assert abs(brush["x"] - reader.locate("regression", 1, 0)[0]) < 2


def test_another_direction_keeps_the_brush_and_back_returns(reader, site):
    reader.drag("regression", (1, 0.9), (1.2, 1.01))
    reader.drag("projection", (3, 3), (7, 7))
    before = reader.state, reader.selected
    reader.page.get_by_label("Direction", exact=True).focus()
    reader.type("ArrowDown")
    other = site.fits("Direction 1")
    assert "region" not in reader.state
    assert reader.selected == inside(reader.box("fits"), other.effect, other.r2).any(1).sum()
    reader.back()
    assert (reader.state, reader.selected) == before


def test_a_garbled_fragment_keeps_what_it_can(visit, site):
    reader = visit(site, "#direction=Gone&fits=1,2,x&held=Attribute_1&walk=9999&zoom=0,NaN&sort=%E0%A4%A")
    assert reader.row("Attribute_1").get_attribute("aria-pressed") == "true"
    garbled = ["%", "=&&=", "fits=,,,&region=3,3,1,1", "pins=-1,0.5,x,&class=7&page=nowhere", "__proto__=1&order=0"]
    for fragment in garbled:
        reader.go(fragment)
        assert reader.page.get_by_role("heading", level=2).inner_text() == "Direction 0"
        assert (reader.selected, len(reader.walks("stage")), len(reader.rows())) == (0, 1, 6)


def test_each_of_several_studies_has_its_own_links_and_history(visit, study):
    other = study.path / "scenes"
    other.mkdir()
    shutil.copy(study.path / "models.py", other)
    study.write(direction("Dusk", "random"), title="Scenes")
    (study.path / "walkatlas.toml").rename(other / "walkatlas.toml")
    reader = visit(study.build(title="Faces", more='[site]\nstudies = ["scenes"]'), "#sort=name&step=0")
    reader.press("Zoom in")
    first = reader.page.url
    reader.page.get_by_role("link", name="Scenes").click()
    reader.page.wait_for_url("**/study-*.html")
    reader.settle()
    assert reader.text(".picker h2") == "Dusk" and reader.state == {} and reader.page.locator(".playback img").count()
    reader.press("Share")
    assert reader.page.get_by_label("Link", exact=True).input_value() == f"{reader.page.url}#direction=Dusk"
    reader.back()
    assert reader.page.url == first and reader.text(".picker h2") == "Chance" and reader.ignored() == []
