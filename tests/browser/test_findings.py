"""The pages that put a finding beside its images, and the selections that they make."""

import numpy as np

from browser.driving import inside, meeting, written
from synthetic import RESISTANT


def shows(reader, chosen):
    """Whether the images beside the page are of these walks [N, bool]."""
    walks = reader.walks("gallery")
    counted = f" {chosen.sum()} " in f" {reader.text('.gallery .status')}"
    return counted and bool(walks) and chosen[walks].all()


def test_explain_opens_on_the_strongest_rule_with_its_walks(visit, planted):
    reader, (top, second, *_) = visit(planted, "#page=explain"), planted.overview["rules"]
    met = meeting(planted, top["conditions"])
    assert reader.text(".headline") == "Along Direction 0, when Attribute 4 is high, Attribute 3 rises."
    assert reader.text(".because").startswith(f"{met.sum()} of the 150 walks start that way.")
    assert f"right for {top['confidence']:.0%} of those in its test" in reader.text(".because")
    reader.press("its test")
    assert f"right for {top['base']:.0%} of those" in reader.text(".card:popover-open")
    reader.type("Escape")
    effect = planted.fits("Direction 0").effect[:, 3]
    assert reader.walks("gallery")[:2] == np.argsort(-effect * met)[:2].tolist()
    assert shows(reader, met) and f"Only the {met.sum()} selected of 150 walks" in reader.text(".evidence .caption")
    reader.follow(".rule >> nth=1")
    reader.reload()
    chosen = meeting(planted, second["conditions"])
    assert reader.text('.rule[aria-pressed="true"] .along') == f"Direction {second['direction']}"
    assert shows(reader, chosen) and reader.text(".headline").startswith(f"Along Direction {second['direction']}, when")
    first = reader.walks("gallery")[0]
    reader.follow(".gallery .item")
    assert reader.selected == chosen.sum() and reader.walks("stage") == [first]
    reader.follow(".when button")
    assert reader.selected == 0


def test_models_give_their_figures_and_a_node_selects_its_walks(visit, planted):
    reader = visit(planted, "#page=explain")
    (found,) = (each for each in planted.findings("Direction 0")["explanations"] if each["attribute"] == 3)
    for title, model in [("Linear model", "linear"), ("Additive model", "additive"), ("Tree", "tree")]:
        figures = "In the test: R² {r2:.2f} · RMSE {rmse:.3f} · MAE {mae:.3f}".format(**found[model])
        assert reader.text(f'[aria-label="{title}"] .judged') == figures
    assert reader.page.get_by_role("img", name="against starting Attribute 4 (raw score)").is_visible()
    nodes = found["tree"]["nodes"]
    effect = planted.fits("Direction 0").effect[:, 3]
    groups = [meeting(planted, node["conditions"]) & np.ones(150, bool) for node in nodes]
    assert reader.texts(".node b") == [written(effect[group].mean(), "+") for group in groups]
    assert [text.split()[-2] for text in reader.texts(".node small")] == [str(group.sum()) for group in groups]
    reader.page.locator(".node").first.focus()
    reader.type("Tab", "Enter")
    assert shows(reader, meeting(planted, nodes[1]["conditions"]))
    assert reader.text(".headline").endswith("on Attribute 3 varies with an image’s starting score for Attribute 4.")
    assert reader.text(".because").startswith(f"It is {reader.texts('.node b')[0]} s.d. per σ on average.")
    reader.press("Attribute 0")
    assert reader.text(".headline").endswith("on Attribute 0 was not found to depend on how an image starts.")
    assert reader.page.locator(".judged, .node, .bars, .curves").count() == 0 and shows(reader, np.ones(150, bool))
    reader.follow(".failed summary")
    assert {"Tree", "Additive model", "Linear model"} <= set(reader.texts(".failed dt"))
    reader.go("page=explain&direction=Direction+0&held=Attribute_5")
    assert reader.text(".headline").endswith("on Attribute 5 was not tested.")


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
    assert "Scores are a classifier’s opinion, and carry its bias" in reader.text(".prose .caution >> nth=0")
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
    assert "along Direction 0" in reader.text(".evidence .caption") and "Attribute 3" in reader.text(".status")
    parts = [written(planted.across(name)[0, 3], "+") for name in ("effect", "expected", "added")]
    assert reader.text('[aria-label="Inherited, or added?"] [aria-pressed="true"]') == " ".join(["Attribute 3", *parts])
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
        assert reader.texts(f'[data-split="{split}"] button .number:not(.value)') == list(map(str, np.bincount(groups)))
        reader.follow(f'[data-split="{split}"] button >> nth=1')
        assert shows(reader, groups == 1)


def test_one_code_opens_on_the_least_responsive(visit, planted):
    reader = visit(planted, "#page=code")
    response, ranking = planted.across("response"), planted.across("ranking").tolist()
    assert reader.walks("gallery")[:10] == ranking[:10]
    assert reader.text(".headline").startswith(f"Seed {ranking[0]} resists")
    reader.follow(f'.gallery [data-walk="{RESISTANT}"]')
    assert reader.state["walk"] == str(RESISTANT)
    real = np.array([0, 1, 3, 4])
    ranked = real[np.argsort(response[real, RESISTANT])]
    assert reader.texts(".along b") == [planted.directions[at] for at in [*ranked, 2]]
    assert reader.texts(".along .share")[-1] == "Not counted: random"
    np.testing.assert_allclose(planted.across("overall_response"), response[real].mean(0), rtol=1e-5)
    resisted = [planted.directions[at] for at in ranked if response[at, RESISTANT] < 0.5]
    assert reader.texts("[data-resists] b") == reader.texts(".headline b") == resisted and "Direction 1" in resisted
    greens = reader.colours('[data-direction="Direction 1"] .frame')[:, 1]
    assert len(greens) == 5 and np.allclose(greens, RESISTANT * 37 % 256, atol=8)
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
    assert reader.text(".headline") == "Along Direction 2, the score for Attribute 5 turns round."
    assert reader.text(".evidence h3") == "The evidence: Attribute 5 along Direction 2"
    reader.press("Explore in the four views")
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


def test_a_verdict_and_its_evidence_stay_together_across_pages(visit, planted):
    reader = visit(planted, "#page=explain")
    reader.follow(".rule")
    reader.press("Curves")
    assert reader.text(".headline") == "Along Direction 0, the score for Attribute 3 has no sure bend."
    assert reader.text(".evidence h3") == "The evidence: Attribute 3 along Direction 0" and "Only the" in reader.text(
        ".narrowed"
    )
    reader.press("Show all walks")
    assert shows(reader, np.ones(150, bool)) and "when" not in reader.state
    reader.press("Explain")
    reader.follow(".rule")
    reader.press("Overview")
    reader.follow('.cell[aria-label^="Direction 1 → Attribute 2"]')
    assert reader.selected == 0 and "when" not in reader.state


def test_effects_that_go_together_lead_to_the_walks_that_move_most(visit, planted):
    reader, effect = visit(planted, "#page=bias&held=Attribute_3"), planted.fits("Direction 0").effect
    for attribute, sign in [(1, -1), (0, 1)]:
        reader.follow(f'.cell[aria-label^="Attribute {attribute} and Attribute 3"]')
        assert reader.walks("gallery")[:2] == np.argsort(-sign * effect[:, attribute])[:2].tolist()


def test_one_code_opens_inside_a_selection(visit, planted):
    reader, ranking = visit(planted, "#page=code&when=Attribute_2>3"), planted.across("ranking")
    within = ranking[planted.starting_attributes()[ranking, 2] > 3]
    assert within[0] != ranking[0] and reader.text(".headline").startswith(f"Seed {within[0]} resists")
    reader.go("page=code&when=Attribute_2>300")
    assert reader.text(".headline") == "No code is selected."


def test_a_side_effect_that_the_population_predicts_is_called_inherited(visit, make_site):
    """In the population attribute 1 falls by 0.5 as attribute 0 rises, which is just what Direction 0 does to it."""
    mixing = np.eye(6)
    mixing[:2, 1] = -0.5, 0.75**0.5
    reader = visit(make_site(directions=3, pictures=False, mixing=mixing), "#page=bias&direction=Direction+0")
    assert reader.text(".headline") == "Direction 0 also lowers Attribute 1. This is inherited from the generator."
    assert "with more Attribute 0 tend to have less Attribute 1" in reader.text(".because")
    reader.go("page=bias&direction=Direction+2")
    assert reader.text(".headline") == "Direction 2 also lowers Attribute 3. The direction itself adds this."
    reader.go("page=bias&direction=Direction+2&held=Attribute_5")
    assert reader.text(".headline") == "Direction 2 has no sure side effect on Attribute 5."


def test_small_groups_are_not_compared(visit, make_site):
    reader = visit(make_site(walks=12, directions=1, classes=3, pictures=False), "#page=bias")
    assert "too small to compare" in reader.text('[aria-label="On whom it falls"] .prose')
    assert reader.text(".because").endswith("On whom it falls was not tested.")


def test_every_side_effect_has_a_test_and_a_curve(visit, make_site):
    site = make_site(walks=40, attributes=40, directions=1, steps=3, pictures=False, tangled=True)
    effects = site.overview["side_effects"]
    assert len(effects) > 8
    reader = visit(site, f"#page=explain&held={site.attributes[effects[-1]['attribute']]}")
    assert "kept back for a test" in reader.text(".because")
    reader.press("Curves")
    assert {f"Attribute {each['attribute']}" for each in effects} <= set(reader.texts(".curve b"))
