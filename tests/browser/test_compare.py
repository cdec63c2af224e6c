import re
import shutil
from pathlib import Path

import numpy as np
import pytest

from browser.driving import blues, inside, reds, written
from studies import direction, run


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
    means = " against ".join(written(each[:, ranked[0]].mean(), "+") for each in (left, right))
    assert reader.text(".because").endswith(f"differ most in Attribute {ranked[0]}: {means}.")
    reader.row(f"Attribute_{ranked[0]}").focus()
    assert reader.text(".differences .readout").endswith(f"({written(low, '+')} to {written(high, '+')})")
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
    (matched, *_), (group,) = planted.overview["matched"], planted.overview["groups"]
    rows = [
        f"{at + 1} Direction {row['direction']} {written(row['t'], '+')} σ "
        + "{side:.2f} ({side_low:.2f} to {side_high:.2f}) ".format(**row)
        + "{dependency_mean:.2f}, {dependency_max:.2f} {distances[0]:.3f}".format(**row)
        for at, row in enumerate(matched["directions"])
    ]
    assert [text.partition(" Attribute")[0] for text in reader.texts(".listing tbody tr")] == rows
    plot = reader.page.get_by_role("img", name="side effects (s.d.) against pixel distance at the matched change")
    heights = plot.locator(".series.dots path").evaluate_all("all => all.map(e => -e.getBBox().y)")
    assert np.corrcoef(heights, [row["side"] for row in matched["directions"]])[0, 1] > 0.999
    repeats = reader.texts('[aria-label="Repeats of a method"] button.line')
    assert repeats[1] == f"Attribute 2 {group['sd'][2]:.2f} {written(group['effect'][2], '+')}"
    assert "2 repeats, too few to be sure" in reader.text('[aria-label="Repeats of a method"] figcaption')
    reader.press("Show Direction 4 as B")
    assert reader.texts(".pair .picker h2") == ["Direction 0", "Direction 4"]


def test_it_names_the_cleaner_only_when_the_intervals_part(visit, planted, make_site):
    reader = visit(planted, "#page=compare&direction=Direction+3&compare.with=Direction+0")
    assert reader.text(".headline") == "Direction 0 is cleaner than Direction 3."
    reader = visit(make_site(walks=20, attributes=2, directions=3, pictures=False), "#page=compare")
    assert re.fullmatch("Neither Direction [02] nor Direction [02] is surely cleaner.", reader.text(".headline"))


def test_a_direction_is_never_set_against_itself(reader):
    for button, pair in [("Show Direction 3 as A", [3, 0]), ("Show Direction 3 as B", [0, 3])]:
        reader.press(button)
        assert reader.texts(".pair .picker h2") == [f"Direction {at}" for at in pair]
    reader.go("page=compare&direction=Direction+3&compare.with=Direction+3")
    assert reader.texts(".pair .picker h2") == ["Direction 3", "Direction 0"]


def test_the_matched_change_is_that_of_the_pair_on_show(reader):
    reader.go("page=compare&direction=Direction+1&compare.with=Direction+2")
    section = '[aria-label="At the same change of the target"]'
    assert "No other direction has the aim of Direction 1 or of Direction 2" in reader.text(section)
    reader.choose("Target", "Attribute 0")
    assert len(reader.texts(".listing tbody tr")) == 3


def test_repeats_show_each_seed_round_their_mean(visit, study):
    site = study.build("".join(direction(f"Run {seed}", "random", seed=seed, group="Runs") for seed in range(3)))
    reader, (group,) = visit(site, "#page=compare"), site.overview["groups"]
    section = '[aria-label="Repeats of a method"]'
    assert reader.text(f"{section} figcaption") == "Runs 3 repeats"
    first = np.argmax(np.abs(group["effect"]) + group["sd"])
    ticks = reader.page.locator(f"{section} button.line").first.locator(".notch").all()
    assert np.corrcoef([tick.bounding_box()["x"] for tick in ticks], site.across("effect")[:, first])[0, 1] > 0.99
    reader.follow(f"{section} .chips button >> nth=2")
    assert reader.text(".picker h2") == "Run 2"
    reader.back()
    assert reader.texts(f"{section} .chips button") == ["Run 0", "Run 1", "Run 2"]


def test_directions_in_different_units_are_not_subtracted(visit, study):
    site = study.build("".join(direction(unit, "svm", attribute="First", unit=unit) for unit in ("sigma", "raw")))
    reader = visit(site, "#page=compare")
    assert "units of its own" in reader.text(".because") and "cannot be subtracted" in reader.text(".differences")
    assert reader.texts(".differences .value") == []


def test_an_upgraded_site_claims_only_what_its_records_hold(read, tmp_path):
    shutil.unpack_archive(Path(__file__).parents[1] / "stored/site-1.zip", tmp_path)
    run("upgrade", tmp_path)
    reader = read(tmp_path / "index.html", "#page=compare")
    assert reader.text(".headline") == "First and Chance have different aims, so this site cannot say which is cleaner."
    reader.press("Bias")
    assert "understate what is inherited" in reader.text(".because")
