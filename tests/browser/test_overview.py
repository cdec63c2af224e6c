import re

import numpy as np

from browser.driving import blues, reds, written
from synthetic import write_site
from walkatlas.bundle.reader import Site

ROW = '.effects [data-direction="Direction {}"]'


def order(reader):
    return reader.page.locator(".effects [data-direction]").evaluate_all("all => all.map(e => e.dataset.direction)")


def cell(direction, attribute):
    return f'{ROW.format(direction)} .cell[aria-label*="→ Attribute {attribute}:"]'


def test_it_gives_effects_figures_and_chance(visit, planted):
    reader = visit(planted, "#page=overview")
    effect, low, high, r2 = (planted.across(name)[0, 1] for name in ("effect", "low", "high", "r2"))
    reader.page.hover(cell(0, 1))
    said = f"{written(effect)} ({written(low)} to {written(high)}), mean R² {r2:.2f}"
    assert reader.text(".table .readout") == f"Direction 0 → Attribute 1: {said}"
    assert reds(reader.colours(cell(0, 0))).all() and blues(reader.colours(cell(0, 1))).all()
    strength = planted.direction("Direction 3")["summary"]["target_effect"]
    figure = "{} {} to {}".format(*(written(strength[key], "+") for key in ("value", "low", "high")))
    assert reader.texts(f"{ROW.format(3)} .estimate")[0] == f"{figure} beats chance"
    chance = np.abs(planted.overview["baseline"]["summary"]["target_effect"])
    assert reader.texts(".baseline .estimate")[0] == f"{chance.min():.2f} to {chance.max():.2f}"
    assert reader.text(".headline") == "Direction 0, Direction 1, Direction 3 and Direction 4 beat chance."
    assert "Direction 2 is random, and passes by luck" in reader.text(".because")
    card = '[data-sample="Direction 3"]'
    assert np.allclose(reader.colours(f"{card} .frame")[:, 0], [0, 128, 255], atol=8)
    assert reader.page.locator(f"{card} .frame").first.bounding_box()["width"] > 110
    reader.follow(f"{card} .name")
    assert (reader.state["direction"], reader.state["walk"]) == ("Direction 3", "0")


def test_it_sorts_and_a_cell_opens_its_walks(visit, planted):
    reader, names = visit(planted, "#page=overview"), np.array(planted.directions)
    reader.press("Attribute 2")
    reader.reload()
    assert order(reader) == names[np.argsort(-abs(planted.across("effect")[:, 2]))].tolist()
    reader.press("Consistency")
    consistency = np.array([planted.direction(name)["summary"]["consistency"]["value"] for name in names])
    assert order(reader) == names[np.argsort(-consistency)].tolist()
    reader.follow(cell(1, 2))
    assert (reader.state["direction"], reader.state["held"]) == ("Direction 1", "Attribute_2")
    assert reader.walks("gallery")[:3] == np.argsort(planted.fits("Direction 1").effect[:, 2])[:3].tolist()


def test_the_keyboard_reads_cosines_and_opens_a_pair(visit, planted):
    reader = visit(planted, "#page=overview")
    vectors, effects = '[aria-label="Alike as vectors"]', '[aria-label="Alike in their effects"]'
    reader.page.locator(f'{vectors} [tabindex="0"]').focus()
    reader.type("ArrowRight")
    assert reader.text(f"{vectors} .readout").endswith(written(planted.across("cosines")[0, 1], "+"))
    reader.type("ArrowRight")
    assert reader.text(f"{vectors} .readout") == "Direction 0 and Direction 2: not vectors in one space"
    reader.type("Tab", "ArrowDown", "ArrowRight", "ArrowRight")
    assert reader.text(f"{effects} .readout").endswith(written(planted.across("similarity")[1, 2], "+"))
    reader.type("Enter")
    assert reader.texts(".pair .picker h2") == ["Direction 1", "Direction 2"]


def test_a_hundred_directions_load_none_of_their_records(visit, hundred):
    reader = visit(hundred, "#page=overview")
    assert order(reader) == hundred.directions
    loaded = set(re.findall(r"data/(\w+)\.js", " ".join(reader.requests)))
    assert hundred.index["overview"] in loaded and len(loaded) < 10
    assert not loaded & {entry[key] for entry in hundred.index["directions"] for key in ("detail", "findings")}
    reader.page.hover(cell(80, 2))
    assert reader.in_window(".effects thead") and reader.in_window(".table .readout")


def test_it_names_the_attributes_that_no_direction_reaches(visit, tmp_path):
    reader = visit(Site(write_site(tmp_path / "site", directions=3)), "#page=overview")
    assert "No direction here was tested against chance" in reader.text(".because")
    assert reader.texts(".unreached b") == ["Attribute 4", "Attribute 5"]


def test_a_list_that_is_cut_says_so_and_opens_by_keyboard(visit, make_site):
    reader = visit(make_site(walks=4, directions=14), "#page=overview")
    assert reader.text(".shortened") == "The first 12 of 14 directions. Show all"
    reader.page.get_by_role("button", name="Show all").focus()
    for count in (14, 12):
        reader.type("Enter")
        assert reader.page.locator("[data-sample]").count() == count


def test_a_finger_reads_a_cell_before_it_opens_and_headings_stay_in_view(visit, hundred):
    reader = visit(hundred, "#page=overview", viewport={"width": 390, "height": 844}, has_touch=True, is_mobile=True)
    target = reader.page.locator(cell(80, 2))
    target.evaluate("cell => cell.scrollIntoView({ block: 'center', inline: 'end' })")
    target.tap()
    assert reader.text(".table .readout").startswith("Direction 80 → Attribute 2") and reader.in_window(
        ".effects thead"
    )
    assert reader.page.locator(f"{ROW.format(80)} .name").bounding_box()["x"] >= 0
    target.tap()
    reader.settle()
    assert (reader.state["direction"], reader.state["held"]) == ("Direction 80", "Attribute_2")
