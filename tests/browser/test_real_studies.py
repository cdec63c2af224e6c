"""What a reader sees, before any click, on real generators."""

from walkatlas.landscapes.factors import CORRELATIONS


def test_the_planted_subgroup_opens_explain(visit, example):
    reader = visit(example, "#page=explain")
    assert "when cold is high, ice rises" in reader.text(".headline")
    assert "cold" in reader.text(".when") and reader.in_window(".gallery .item >> nth=0")


def test_the_planted_correlations_head_the_bias_page(visit, example):
    reader = visit(example, "#page=bias")
    names = reader.texts(".side-effects figcaption b")
    subjects = [example.attributes[example.direction(name)["subject"]] for name in names]
    largest = [text.split()[0] for text in reader.texts(".side-effects .line:first-child")]
    assert set(map(frozenset, zip(subjects[:4], largest[:4], strict=True))) == set(map(frozenset, CORRELATIONS))


def test_the_saturating_response_is_flagged(visit, example):
    assert "trees saturates along Lushness" in visit(example, "#page=curves").texts(".bent .about")
    assert "saturates" in visit(example, "#direction=Lushness").row("trees").inner_text()


def test_the_papers_age_and_gender_biases_are_in_view(visit, faces):
    reader = visit(faces, "#page=bias")
    for direction, attribute, way in [
        ("Young", "Wearing_Lipstick", "rising"),
        ("Young", "Eyeglasses", "falling"),
        ("Young", "Male", "falling"),
        ("Male", "Wearing_Lipstick", "falling"),
        ("Male", "Young", "falling"),
    ]:
        assert reader.in_window(f'[data-direction="{direction}"] [data-attribute="{attribute}"] .length.{way}')
