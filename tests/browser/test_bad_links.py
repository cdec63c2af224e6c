"""Links that are garbled, out of date or far too long."""

import pytest

from articles import article_of, write_article_site
from browser.fuzzing import fuzz_links

OWN_KEYS = {
    "explore": [],
    "overview": ["figure", "attribute", "columns"],
    "compare": ["with", "right", "zoom", "target"],
    "code": [],
    "bias": ["by"],
    "explain": [],
    "curves": [],
}


@pytest.mark.parametrize("rounds", [1, pytest.param(25, marks=pytest.mark.slow)])
def test_junk_is_named_and_leaves_a_sound_page(visit, planted, rounds):
    reader = visit(planted)
    for page, keys in OWN_KEYS.items():
        fuzz_links(reader, page, keys, rounds)


def test_what_a_link_asks_in_vain_is_listed_until_the_next_link(visit, site):
    reader = visit(site, "#page=compass&direction=Gone&held=Attribute_1&pins=3,999&directon=X&compass.level=detail")
    assert reader.ignored() == ["page=compass", "direction=Gone", "pins=3,999", "directon=X", "compass.level=detail"]
    assert reader.walks("stage")[1:] == [3] and reader.text('.row[aria-pressed="true"] .name') == "Attribute 1"
    reader.go("page=explore&order=code&measure=effect&only=0&held=&walk=3")
    assert reader.ignored() == [] and reader.walks("stage") == [3]
    for walk in (1, 2):
        reader.go(f"page=compare&compare.wiht=X&compare.with=Gone&walk={walk}")
        assert reader.ignored() == ["compare.wiht=X", "compare.with=Gone"]
    reader.press("Dismiss")
    assert reader.ignored() == []


def test_lengths_are_bounded(visit, planted):
    reader = visit(planted, f"#direction=Direction+1&find={'a' * 100_000}")
    assert reader.ignored() == ["a link of more than 100,000 characters"]
    reader.go(f"find={'a' * 201}&when={';'.join(['Attribute_0>0'] * 21)}&pins={','.join(map(str, range(101)))}&walk=0")
    assert [part[:4] for part in reader.ignored()] == ["find", "when", "pins"]
    assert (len(reader.rows()), reader.selected, reader.walks("stage")) == (6, 0, list(range(100)))


def test_a_figure_says_what_it_cannot_show(read, tmp_path):
    blocks = ["regression distances\nindex.html#direction=Fog&class=Dogs&order=best", "\nindex.html#page=compass"]
    text = "---\ntitle: T\n---\n" + "".join(f"```figure {block}\nCaption.\n```\n" for block in blocks)
    reader, said = read(article_of(write_article_site(tmp_path, text))), []
    for figure in reader.page.locator("figure.plate").all():
        reader.show(figure)
        said.append(figure.locator(".ignored b").all_inner_texts())
    assert said == [["class=Dogs", "order=best", "view=distances"], ["page=compass"]]
