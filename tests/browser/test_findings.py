"""The pages that put a finding beside its images, and the selections that they make."""

import numpy as np

from browser.driving import inside, meeting, written
from synthetic import RESISTANT


def shows(reader, chosen):
    """Whether the images beside the page are of these walks [N, bool]."""
    walks = reader.walks("gallery")
    counted = f" {chosen.sum()} " in f" {reader.text('.gallery .status')}"
    return counted and walks == np.flatnonzero(chosen)[: max(1, len(walks))].tolist()


def test_explain_opens_on_the_strongest_rule_with_its_walks(visit, planted):
    reader, (top, second, *_) = visit(planted, "#page=explain"), planted.overview["rules"]
    figures = f"{top['support']:.0%} of walks, {top['confidence']:.0%} right"
    assert reader.text(".headline") == f"Along Direction 0, when Attribute 4 is high, Attribute 3 rises: {figures}."
    assert shows(reader, meeting(planted, top["conditions"]))
    reader.follow(".rule >> nth=1")
    reader.reload()
    chosen = meeting(planted, second["conditions"])
    assert reader.text('.rule[aria-pressed="true"] .along') == f"Direction {second['direction']}"
    assert shows(reader, chosen)
    reader.follow(".gallery .item")
    assert reader.selected == chosen.sum() and reader.walks("stage") == [chosen.argmax()]
    reader.follow(".when button")
    assert reader.selected == 0


def test_models_give_their_figures_and_a_node_selects_its_walks(visit, planted):
    reader = visit(planted, "#page=explain")
    (found,) = (each for each in planted.findings("Direction 0")["explanations"] if each["attribute"] == 3)
    for title, model in [("Linear model", "linear"), ("Additive model", "additive"), ("Tree", "tree")]:
        figures = "R² {r2:.2f} · RMSE {rmse:.3f} · MAE {mae:.3f}".format(**found[model])
        assert reader.text(f'[aria-label="{title}"] .judged') == figures
    assert reader.page.get_by_role("img", name="against starting Attribute 4 (raw score)").is_visible()
    nodes = found["tree"]["nodes"]
    assert reader.texts(".node b") == [written(node["effect"], "+") for node in nodes]
    reader.page.locator(".node").first.focus()
    reader.type("Tab", "Enter")
    assert shows(reader, meeting(planted, nodes[1]["conditions"]))
    reader.press("Attribute 0")
    assert all(text.startswith("no explanation found") for text in reader.texts(".judged"))
    assert reader.page.locator(".judged").count() >= 3 and reader.page.locator(".node, .bars, .curves").count() == 0


def test_an_interaction_is_drawn_and_selects(visit, planted):
    reader = visit(planted, "#page=explain&direction=Direction+1&held=Attribute_3")
    (pair,) = (
        each["additive"]["interaction"]
        for each in planted.findings("Direction 1")["explanations"]
        if each["attribute"] == 3
    )
    reader.follow(".heatmap tbody tr >> nth=3 >> .cell >> nth=4")
    assert reader.text(".heatmap .readout").endswith(written(pair["values"][4][5], "+"))
    starts = planted.starting_attributes()[:, pair["attributes"]]
    across, up = (abs(starts[:, [side]] - pair[axis]).argmin(1) for side, axis in enumerate("xy"))
    assert shows(reader, (across == 4) & (up == 5))


def test_bias_lists_every_side_effect_against_the_population(visit, planted):
    reader = visit(planted, "#page=bias")
    assert "Scores are a classifier’s opinion, and carry its bias" in reader.text(".caution")
    listed = reader.page.locator(".side-effects [data-attribute]").evaluate_all(
        "all => all.map(e => [e.closest('figure').dataset.direction, e.dataset.attribute, 'declared' in e.dataset])"
    )
    wanted = [
        [planted.directions[each["direction"]], planted.attributes[each["attribute"]], each["declared"]]
        for each in planted.overview["side_effects"]
    ]
    assert (
        listed[0] == wanted[0] and sorted(listed) == sorted(wanted) and ["Direction 0", "Attribute_1", True] in listed
    )
    reader.follow('[data-direction="Direction 0"] [data-attribute="Attribute_3"]')
    assert "Along Direction 0" in reader.text(".evidence .caption") and "Attribute 3" in reader.text(".status")
    parts = [written(planted.across(name)[0, 3], "+") for name in ("effect", "expected", "added")]
    assert reader.text('[aria-label="Learned, or added?"] [aria-pressed="true"]') == " ".join(["Attribute 3", *parts])
    r = np.corrcoef(planted.fits("Direction 0").effect.T)[3, 1]
    reader.page.hover('.cell[aria-label^="Attribute 3 and Attribute 1"]')
    assert reader.text(".heatmap .readout").endswith(written(r, "+"))


def test_a_group_of_a_split_selects_its_walks(visit, planted):
    reader = visit(planted, "#page=bias&held=Attribute_3")
    effect, starts = planted.fits("Direction 0").effect[:, 3], planted.starting_attributes()
    assert reader.texts("[data-split] figcaption")[0] == "By starting Attribute 4"
    reader.choose("Split by", "Attribute 2")
    reader.reload()
    thirds = (starts[:, [2]] > planted.across("thirds")[2]).sum(1)
    for split, groups in [("starting Attribute 2", thirds), ("class", np.arange(150) % 3)]:
        means = [written(effect[groups == group].mean(), "+") for group in range(3)]
        assert reader.texts(f'[data-split="{split}"] .value') == means
        reader.follow(f'[data-split="{split}"] button >> nth=1')
        assert shows(reader, groups == 1)


def test_one_code_opens_on_the_least_responsive(visit, planted):
    reader = visit(planted, "#page=code")
    response, ranking = planted.across("response"), planted.across("ranking").tolist()
    assert reader.walks("gallery")[:10] == ranking[:10]
    assert reader.text(".headline").startswith(f"Seed {ranking[0]} resists")
    reader.follow(f'.gallery [data-walk="{RESISTANT}"]')
    assert reader.state["walk"] == str(RESISTANT)
    assert reader.texts(".along b") == [planted.directions[at] for at in np.argsort(response[:, RESISTANT])]
    resisted = [planted.directions[at] for at in np.argsort(response[:, RESISTANT]) if response[at, RESISTANT] < 0.5]
    assert reader.texts("[data-resists] b") == reader.texts(".headline b") == resisted and "Direction 1" in resisted
    greens = reader.colours('[data-direction="Direction 1"] .frame')[:, 1]
    assert len(greens) == 7 and np.allclose(greens, RESISTANT * 37 % 256, atol=8)
    reader.follow('.along[data-direction="Direction 1"]')
    assert reader.text(".picker h2") == "Direction 1" and reader.walks("stage") == [RESISTANT]


def test_curves_are_drawn_and_flagged_in_the_attribute_view(visit, planted):
    reader = visit(planted, "#page=curves")
    flagged = ["Attribute 4 saturates along Direction 1", "Attribute 5 turns round along Direction 2"]
    assert reader.texts(".bent .about") == flagged
    curve = planted.findings("Direction 2")["curves"][0]
    path = reader.page.locator('[data-shape="turns"] .smooth path').get_attribute("d")
    heights = [-float(point.split(",")[1]) for point in path[1:].split("L")]
    assert np.corrcoef(heights, curve["smooth"])[0, 1] > 0.9999
    reader.follow('[data-shape="turns"]')
    reader.press("Open in the four views")
    assert reader.texts(".row .bent") == reader.texts('.row[aria-pressed="true"] .bent') == ["· turns"]


def test_a_brush_is_told_apart_on_every_page_that_shows_it(visit, planted):
    reader, fits = visit(planted, "#held=Attribute_3&only=1"), planted.fits("Direction 0")
    reader.drag("regression", (-0.5, 0.3), (0.1, 1.02))
    reader.drag("regression", (0.5, 0.6), (1.2, 1.02))
    gaps = planted.set_apart(inside(reader.box("fits"), fits.effect[:, 3], fits.r2[:, 3]))
    wanted = [f"{name.replace('_', ' ')} {written(gap, '+')}" for name, gap in gaps.items()]
    assert wanted[0].startswith("Attribute 4 +")
    for page in ("Explore", "Compare", "One code", "Bias", "Explain", "Curves"):
        reader.press(page)
        assert reader.texts(".apart .body > p b") == wanted[:3]
    reader.press("All")
    assert reader.texts(".card:popover-open tbody tr") == wanted
    assert reader.in_window(".card:popover-open tbody")
