import numpy as np
import pytest

from browser.driving import blues, inside, reds, written
from studies import direction


@pytest.fixture
def reader(visit, planted):
    return visit(planted, "#page=compare")


def test_it_opens_on_a_rival_with_paired_differences(reader, planted):
    assert reader.texts(".pair .picker h2") == ["Direction 0", "Direction 3"]
    left, right = (planted.fits(f"Direction {at}").effect for at in (0, 3))
    gaps = (left - right).mean(0)
    ranked = np.argsort(-abs(gaps))
    assert reader.rows() == [planted.attributes[k] for k in ranked]
    assert reader.texts(".differences .value") == [written(gap, "+") for gap in gaps[ranked]]
    _, low, high = planted.column(planted.overview["differences"][0])[3, ranked[0]]
    assert reader.text(".headline").endswith(f"a difference of {written(low, '+')} to {written(high, '+')}.")
    sides = [reader.side(place) for place in ("left", "right")]
    units = [side.locate("regression", 1, 0)[0] - side.locate("regression", 0, 0)[0] for side in sides]
    assert units[0] == pytest.approx(units[1])
    assert sides[0].walks("stage") == sides[1].walks("stage")


def test_a_brush_on_either_side_selects_the_same_walks_on_both(reader, planted):
    left, right = reader.side("left"), reader.side("right")
    for side, name in [(left, "Direction 0"), (right, "Direction 3")]:
        fits = planted.fits(name)
        side.drag("regression", (0.9, 1.03), (0.75, 0.5))
        chosen = np.flatnonzero(inside(reader.box("fits"), fits.effect, fits.r2).any(1))
        assert 0 < left.selected == right.selected == len(chosen) < 150
        assert left.walks("gallery") == right.walks("gallery") == chosen[:5].tolist()
    reader.reload()
    assert reader.texts(".pair .picker h2") == ["Direction 0", "Direction 3"] and left.selected == len(chosen)
    reader.press("Explore")
    assert reader.selected == len(chosen)


def test_hovering_is_shared(reader, planted):
    left, right = reader.side("left"), reader.side("right")
    left.follow("text=Pictures")
    reader.row("Attribute_0").hover()
    reader.settle()
    assert all(reds(pixels := side.pixels("projection")).any() and not blues(pixels).any() for side in (left, right))
    here, there = planted.projection("Direction 0"), planted.projection("Direction 3")
    walk = here[:, 1].argmax()
    left.point("projection", *here[walk])
    ring = right.view("projection").locator(".pointed circle").bounding_box()
    middle = (ring["x"] + ring["width"] / 2, ring["y"] + ring["height"] / 2)
    assert middle == pytest.approx(right.locate("projection", *there[walk]), abs=2)


def test_figure_10_takes_a_few_clicks(reader, planted):
    """Hold an attribute, and brush the walks in which one direction lowers it."""
    left, right = reader.side("left"), reader.side("right")
    reader.page.locator('.title[data-side="right"] select').select_option(value="1")
    reader.settle()
    reader.follow('[data-attribute="Attribute_3"]')
    right.follow("text=Held attribute only")
    right.drag("regression", (-1.2, 1.03), (-0.3, 0.5))
    fits = planted.fits("Direction 1")
    chosen = np.flatnonzero(inside(reader.box("fits"), fits.effect[:, 3], fits.r2[:, 3]))
    assert left.selected == len(chosen) > 5 and left.walks("gallery") == chosen[:5].tolist()
    assert blues(right.pixels("projection")).any() and reds(left.pixels("projection")).any()


def test_matched_change_and_repeats(reader, planted):
    (matched,), (group,) = planted.overview["matched"], planted.overview["groups"]
    rows = [
        f"{at + 1} Direction {row['direction']} {written(row['t'], '+')} σ {row['side']:.2f} {row['distances'][0]:.3f}"
        for at, row in enumerate(matched["directions"])
    ]
    assert [text.partition(" Attribute")[0] for text in reader.texts(".listing tbody tr")] == rows
    plot = reader.page.get_by_role("img", name="side effects (s.d.) against pixel distance at the matched change")
    heights = plot.locator(".dots path").evaluate_all("all => all.map(e => -e.getBBox().y)")
    assert np.corrcoef(heights, [row["side"] for row in matched["directions"]])[0, 1] > 0.999
    repeats = reader.texts('[aria-label="Repeats of a method"] button.line')
    assert repeats[1] == f"Attribute 2 {group['sd'][2]:.2f} {written(group['effect'][2], '+')}"
    reader.press("Show Direction 4 on the right")
    assert reader.texts(".pair .picker h2") == ["Direction 0", "Direction 4"]


def test_directions_in_different_units_are_not_subtracted(visit, study):
    site = study.build("".join(direction(unit, "svm", attribute="First", unit=unit) for unit in ("sigma", "raw")))
    reader = visit(site, "#page=compare")
    assert "units of its own" in reader.text(".headline") and "cannot be subtracted" in reader.text(".differences")
    assert reader.texts(".differences .value") == []
