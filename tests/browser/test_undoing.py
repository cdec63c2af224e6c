"""Back undoes the reader's last act, a link shows what its sender saw, and no choice goes stale."""

import numpy as np

from browser.driving import inside


def test_back_undoes_each_act_in_turn(reader):
    def look():
        return reader.state or {"direction": "Direction 0"}, reader.selected, reader.walks("stage"), reader.rows()

    acts = [
        lambda: reader.drag("regression", (0.9, 0.9), (1.2, 1.01)),
        lambda: reader.drag("projection", (3, 3), (7, 7)),
        lambda: reader.click("regression", -1, 0.5),
        lambda: reader.follow(".gallery .item >> nth=1"),
        lambda: reader.choose("Sort by", "name"),
        lambda: reader.press("Raw slope"),
        lambda: reader.press("Clear selection"),
    ]
    before = []
    for act in acts:
        before.append(look())
        act()
        assert look() != before[-1]
    assert reader.page.evaluate("document.activeElement.textContent") == "Clear selection"
    for earlier in reversed(before):
        reader.back()
        assert look() == earlier


def test_a_link_leaves_out_other_pages_but_they_keep_their_state(visit, planted):
    reader = visit(planted, "#page=compare&compare.with=Direction+2&zoom=2,0,0&fits=1,0.5,9,9")
    selected = reader.side("left").selected
    reader.press("Overview")
    assert set(reader.state) <= {"page", "direction"}
    reader.reload()
    reader.press("Explore")
    assert set(reader.state) == {"direction", "zoom", "fits"} and reader.selected == selected > 0
    reader.press("Compare")
    assert reader.state["compare.with"] == "Direction 2"


def test_a_link_of_the_first_release_opens_the_same_view(visit, site, fits, positions):
    link = (
        "#direction=Direction+0&measure=slope&fits=-Infinity,0.5,-0.9,Infinity&only=1&region=2,2,9,9&zoom=1.5,4,4"
        "&held=Attribute_1&walk=8&pins=3&sort=name&order=highest&compare.with=Direction+2"
    )
    reader = visit(site, link)
    chosen = inside([-np.inf, 0.5, -0.9, np.inf], fits.slope[:, 1], fits.r2[:, 1]) & inside([2, 2, 9, 9], *positions.T)
    ranked, gallery = [walk for walk in np.argsort(-fits.slope[:, 1]) if chosen[walk]], reader.walks("gallery")
    assert reader.ignored() == [] and reader.selected == chosen.sum() > 2 and reader.walks("stage") == [8, 3]
    assert gallery == ranked[: len(gallery)] and reader.rows() == site.attributes


def test_a_chosen_walk_goes_with_a_new_selection_or_when_let_go(reader, fits):
    typical, weakest = reader.walks("stage"), fits.effect[:, 0].argmin()
    reader.go(f"walk={weakest}")
    reader.press("Let go")
    assert reader.walks("stage") == typical
    reader.back()
    reader.drag("regression", (1.1, 0.9), (1.4, 1.01))
    assert inside(reader.box("fits"), fits.effect, fits.r2).any(1)[reader.walks("stage")].all()
    reader.press("Where it does least")
    assert reader.selected == 0 and reader.walks("stage") == [weakest]


def test_most_is_the_way_that_an_attribute_goes(visit, site, fits):
    reader = visit(site, "#order=most")
    for held, first in [(0, fits.effect[:, 0].argmax()), (1, fits.effect[:, 1].argmin())]:
        reader.follow(f'[data-attribute="Attribute_{held}"]')
        assert reader.walks("gallery")[0] == reader.walks("stage")[0] == first


def test_the_gallery_keeps_its_page_until_its_list_changes(reader):
    reader.press("Next walks")
    second = reader.walks("gallery")
    reader.press(f"Pin Seed {reader.walks('stage')[0]}")
    assert reader.page.evaluate("document.activeElement.textContent") == "Unpin"
    reader.page.locator(".gallery .item").first.click(modifiers=["Shift"])
    reader.reload()
    assert reader.walks("gallery") == second and second[0] > 0
    reader.press("Select R² ≥ 0.8")
    assert reader.walks("gallery")[0] == 0


def test_a_drag_after_zooming_into_a_brush_makes_a_new_one(visit, site):
    reader = visit(site, "#region=-9,-9,9,9&zoom=3,5,5")
    reader.drag("projection", (4.5, 4.5), (5.5, 5.5))
    assert np.allclose(reader.box("region"), [4.5, 4.5, 5.5, 5.5], atol=0.03)


def test_a_list_that_arrives_under_the_pointer_highlights_nothing(reader):
    box = reader.row("Attribute_3").bounding_box()
    reader.go("page=overview")
    reader.mouse.move(box["x"] + 50, box["y"] + 20)
    reader.go("held=Attribute_1")
    reader.page.wait_for_selector(".row:hover")
    reader.settle()
    assert reader.text(".projection .caption b") == "Attribute 1"


def test_a_direction_that_is_slow_to_come_is_not_described_by_the_last(visit, make_site, server):
    make_site()
    reader, waiting = visit(f"{server}site/"), []
    reader.page.route("**/data/*", lambda route: waiting.append(route))
    with reader.page.expect_request("**/data/*"):
        reader.page.get_by_role("button", name="Next direction").click()
    reader.page.wait_for_function("() => getComputedStyle(document.querySelector('.views')).opacity === '0'")
    assert reader.text(".picker h2") == "Direction 1" and not reader.page.locator(".finding").is_visible()
    reader.page.unroute("**/data/*")
    reader.settle()
    assert reader.text(".finding").startswith("It raises Attribute 1")
