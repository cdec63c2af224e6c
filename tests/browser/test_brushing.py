from itertools import combinations

import numpy as np

from browser.driving import blues, inside, reds

RISING = (0.2, 0.7), (1.05, 1.0)
CLUSTER = (3, 3), (7, 7)


def lit(reader, positions):
    """Whether each walk is dark in the projection, not faded."""
    return reader.around("projection", positions, reach=1).max(-1).min((1, 2)) < 130


def alone(positions):
    """Walks that no other one overlaps."""
    return np.sort(np.linalg.norm(positions[:, None] - positions, axis=-1))[:, 1] > 0.45


def test_regression_brush_selects_while_dragging(reader, fits):
    assert reader.selected == 0
    reader.drag("regression", (1.05, 0.9), (1.2, 1.01), release=False)
    narrow = reader.selected
    reader.point("regression", 0.5, 1.01)
    wide = reader.selected
    reader.mouse.up()
    chosen = inside(reader.box("fits"), fits.effect, fits.r2)
    assert np.allclose(reader.box("fits")[:3], [0.5, 0.9, 1.05], atol=0.02)
    assert 0 < narrow < wide == chosen.any(1).sum() < 60


def test_regression_brush_colours_only_its_points(reader):
    assert blues(reader.pixels("regression")).any()
    reader.drag("regression", *RISING)
    pixels = reader.pixels("regression")
    assert reds(pixels).any()
    assert not blues(pixels).any()


def test_regression_brush_highlights_walks_in_the_projection(reader, fits, positions):
    reader.drag("regression", (1.0, 0.9), (1.2, 1.01))
    walks, apart = inside(reader.box("fits"), fits.effect, fits.r2).any(1), alone(positions)
    assert 0 < walks[apart].sum() < apart.sum()
    assert (lit(reader, positions) == walks)[apart].all()


def test_regression_brush_highlights_lines_and_overlays_histograms(reader, fits):
    assert all(blues(plot).any() for plot in reader.plots("Attribute_1"))
    whole = reds(reader.plots("Attribute_0")[1]).sum()
    reader.drag("regression", *RISING)
    chosen = inside(reader.box("fits"), fits.effect, fits.r2)
    assert reader.counts() == chosen.sum(0).tolist()
    lines, bars = reader.plots("Attribute_0")
    assert reds(lines).any()
    assert abs(reds(bars).sum() / whole - chosen[:, 0].mean()) < 0.15
    assert not any((blues(plot) | reds(plot)).any() for plot in reader.plots("Attribute_1"))


def test_projection_brush_selects_whole_walks_while_dragging(reader, fits, positions):
    reader.drag("projection", *CLUSTER, release=False)
    during = reader.selected
    reader.mouse.up()
    walks = inside(reader.box("region"), *positions.T)
    assert 0 < during == walks.sum() < 60
    assert reader.counts() == [walks.sum()] * 6
    assert all(blues(plot).any() for plot in reader.plots("Attribute_1"))
    points = np.stack([fits.effect, fits.r2], -1)[walks].reshape(-1, 2)
    marks = reader.around("regression", points, reach=1)
    assert (reds(marks) | blues(marks)).any((1, 2)).all()


def test_two_brushes_intersect(reader, fits, positions):
    reader.drag("projection", *CLUSTER)
    reader.drag("regression", *RISING)
    chosen = inside(reader.box("fits"), fits.effect, fits.r2) & inside(reader.box("region"), *positions.T)[:, None]
    assert reader.selected == chosen.any(1).sum() > 0
    assert reader.counts() == chosen.sum(0).tolist()
    assert reader.walks("gallery") == np.flatnonzero(chosen.any(1))[: len(reader.walks("gallery"))].tolist()


def test_brush_can_be_moved(reader, fits):
    reader.drag("regression", (0.3, 0.85), (0.7, 0.95))
    reader.drag("regression", (0.5, 0.9), (-0.5, 0.9))
    assert np.allclose(reader.box("fits"), [-0.7, 0.85, -0.3, 0.95], atol=0.02)
    assert reader.selected == inside(reader.box("fits"), fits.effect, fits.r2).any(1).sum() > 0


def test_click_outside_clears_a_brush(reader):
    before = reader.pixels("regression")
    reader.drag("regression", *RISING)
    reader.drag("projection", *CLUSTER)
    reader.click("regression", -1, 0.2)
    assert "fits" not in reader.state
    assert reader.selected > 0
    reader.click("projection", -2, 7)
    assert reader.selected == 0
    assert (reader.pixels("regression") == before).all()


def test_good_fits_in_one_click_and_cleared_in_another(reader, fits):
    reader.press("Select R² ≥ 0.8")
    assert reader.counts() == (fits.r2 >= 0.8).sum(0).tolist()
    reader.press("Clear selection")
    assert reader.selected == 0


def test_brush_can_take_the_held_attribute_only(reader, fits):
    reader.row("Attribute_3").click()
    reader.drag("regression", (-0.05, 0.3), (-1, 1.01))
    chosen = inside(reader.box("fits"), fits.effect, fits.r2)
    assert reader.selected == chosen.any(1).sum()
    reader.page.get_by_label("Held attribute only").check()
    reader.settle()
    assert 0 < reader.selected == chosen[:, 3].sum() < chosen.any(1).sum()
    assert reader.counts() == [reader.selected] * 6


def test_keyboard_makes_moves_resizes_and_clears_a_brush(reader, fits):
    reader.view("regression").locator("svg").focus()
    reader.type("Enter")
    made = reader.box("fits")
    reader.type("ArrowDown")
    moved = reader.box("fits")
    reader.type(*["Shift+ArrowLeft"] * 4)
    resized = reader.box("fits")
    assert moved[1] < made[1]
    assert resized[2] < moved[2]
    assert reader.counts() == inside(resized, fits.effect, fits.r2).sum(0).tolist()
    reader.type("Escape")
    assert reader.selected == 0


def test_raw_switch_brushes_slopes(reader, fits):
    reader.drag("regression", *RISING)
    counts = reader.counts()
    reader.press("Raw slope")
    reader.reload()
    assert reader.counts() == counts and sum(counts) > 0
    for view in ("regression", "attributes"):
        assert "slope (score per σ)" in reader.view(view).text_content()
    reader.drag("regression", (-1, 0.9), (-1.5, 1.01))
    assert 0 < reader.selected == inside(reader.box("fits"), fits.slope, fits.r2).any(1).sum()
    assert not inside(reader.box("fits"), fits.effect, fits.r2).any()


def test_a_side_of_a_brush_can_be_moved(reader):
    reader.drag("regression", (0.3, 0.6), (0.7, 0.9))
    reader.drag("regression", (0.7, 0.75), (1.1, 0.75))
    assert np.allclose(reader.box("fits"), [0.3, 0.6, 1.1, 0.9], atol=0.02)


def test_a_brush_on_one_attribute_lights_no_fit_outside_it(visit, site, fits):
    reader = visit(site, "#held=Attribute_0&only=1&fits=1,0.5,Infinity,Infinity")
    assert reader.text(".regression .caption") == f"{(fits.effect[:, 0] >= 1).sum()} of 60 walks"
    assert reds(reader.pixels("regression")).any() and not blues(reader.pixels("regression")).any()


def test_one_walk_is_too_few_to_compare_with(visit, site, fits):
    reader = visit(site, f"#held=Attribute_0&only=1&fits={np.sort(fits.effect[:, 0])[:2].mean()},0,9,9")
    assert reader.text('[data-view="apart"]') == "Too few to compare: 59 walks against 1."


def test_the_keyboard_skips_to_the_plots_and_pans_a_zoomed_one(reader):
    reader.type("Tab", "Enter", "Enter")
    assert reader.selected > 0
    reader.view("projection").locator("svg").focus()
    reader.type("+", "+")
    _, x, y = reader.box("zoom")
    reader.type("ArrowRight", "ArrowUp")
    assert reader.box("zoom")[1] > x and reader.box("zoom")[2] > y and "region" not in reader.state


def test_names_never_cover_each_other_and_a_cut_list_opens(visit, make_site):
    reader = visit(make_site(walks=20, attributes=60, directions=1, tangled=True, pictures=False))
    boxes = [name.bounding_box() for name in reader.view("regression").locator(".mean text").all()]
    assert len(boxes) > 2
    for a, b in combinations(sorted(boxes, key=lambda box: box["x"]), 2):
        # The letters are 12 px high, and a box takes in their halo of 3.
        assert abs(a["y"] - b["y"]) >= 12 or a["x"] + a["width"] - 3 <= b["x"]
    named, more = reader.page.locator(".mention").count(), reader.page.locator(".finding .term").first
    hidden = int(more.inner_text().split()[0])
    more.focus()
    reader.type("Enter")
    assert reader.page.locator(".mention").count() == named + hidden
