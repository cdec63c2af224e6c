import re
import tomllib
from pathlib import Path

import pytest

from tools.config_reference import PAGE, reference
from walkatlas.commands.export import FILES

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "static/README.md", *sorted((ROOT / "docs").glob("*.md"))]


def anchors(page):
    """As GitHub makes them from headings."""
    headings = re.findall(r"(?m)^#+ (.*)", page.read_text("utf-8"))
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def test_the_config_reference_is_current():
    assert PAGE.read_text("utf-8") == reference(), "run: python -m tools.config_reference"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere_and_examples_are_toml(page):
    text = page.read_text("utf-8")
    for link, heading in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)", text):
        target = page.parent / link if link else page
        assert target.exists() and (not heading or heading in anchors(target)), f"{link}#{heading}"
    for example in re.findall(r"```toml\n(.*?)```", text, re.S):
        assert tomllib.loads(example)


def test_every_exported_file_is_described():
    text = (ROOT / "docs/results.md").read_text("utf-8")
    assert [name for name in FILES if f"`{name}`" not in text] == []
