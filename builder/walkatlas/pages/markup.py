"""An article's Markdown as HTML, cut at its live figures."""

import html
import re
from collections.abc import Callable, Sequence
from typing import Any
from xml.etree import ElementTree

from latex2mathml.converter import convert_to_element
from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from mdit_py_plugins.anchors import anchors_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin
from mdit_py_plugins.footnote import footnote_plugin
from mdit_py_plugins.front_matter import front_matter_plugin

from walkatlas import records
from walkatlas.errors import WalkatlasError, noting, suggest
from walkatlas.pages.links import VIEWS, Link

COMMENT = re.compile(r"<!--.*?-->", re.DOTALL)
CUT = "\0"
"""Marks a figure's place. Markdown replaces this character wherever an author writes it."""


def mathml(latex: str, block: bool) -> str:
    """LaTeX as MathML, which browsers set with no script or font of ours."""
    try:
        root = convert_to_element(latex, display="block" if block else "inline")
    except Exception as error:
        raise WalkatlasError(f"${latex.strip()}$ is not valid LaTeX ({type(error).__name__}). Correct it.") from None
    for element in root.iter():
        if element.tag == "mi" and (text := element.text or "").startswith("\\") and text[1:].isalpha():
            raise WalkatlasError(f"${latex.strip()}$ uses {text}, which is not known. Write it with standard commands.")
        # The converter's own serialiser leaves markup inside \text{} unescaped.
        element.text = element.text and html.unescape(element.text)
        for name in ("href", "style", "class"):
            element.attrib.pop(name, None)
    return ElementTree.tostring(root, encoding="unicode", method="html")


def _comment_inline(state: StateInline, silent: bool) -> bool:
    """HTML stays text, but an author who writes <!-- … --> means nobody to read it."""
    if found := COMMENT.match(state.src, state.pos, state.posMax):
        state.pos = found.end()
    return bool(found)


def _comment_block(state: StateBlock, line: int, last: int, silent: bool) -> bool:
    """A comment on lines of its own, which may hold blank lines, headings and figures."""
    found = COMMENT.match(state.src, state.bMarks[line] + state.tShift[line])
    end = line + found[0].count("\n") if found else last
    if not found or end >= last or state.src[found.end() : state.eMarks[end]].strip():
        return False
    if not silent:
        state.line = end + 1
    return True


class Markup:
    """One article's text. Mistakes gather in `problems`, so that all are reported at once."""

    def __init__(self, text: str, resolve: Callable[[str, bool], str], check: Callable[[Link], None]) -> None:
        """`resolve` gives the published address of a link or, when told that it is one, of an image."""
        self.resolve, self.check = resolve, check
        self.problems: list[str] = []
        self._parser = (
            MarkdownIt("js-default", {"typographer": True})
            .disable("replacements")
            .use(front_matter_plugin)
            .use(footnote_plugin)
            .use(anchors_plugin, max_level=3)
            .use(dollarmath_plugin, allow_labels=False, allow_space=False, allow_digits=False, double_inline=True)
        )
        self._parser.block.ruler.before("paragraph", "comment", _comment_block, {"alt": ["paragraph"]})
        self._parser.inline.ruler.before("autolink", "comment", _comment_inline)
        self._tokens = self._parser.parse(text, {})
        self.front_matter = "".join(token.content for token in self._tokens if token.type == "front_matter")

    def body(self) -> tuple[list[str], list[records.Figure]]:
        """The HTML before, between and after the figures, and the figures."""
        figures, where = [], "line 1"
        for token in self._tokens:
            where = f"line {token.map[0] + 1}" if token.map else where
            if token.type == "fence" and token.info.split()[:1] == ["figure"]:
                with noting(self.problems, f"the figure at {where}"):
                    figures.append(self._figure(token, where))
                token.type, token.content = "html_block", CUT
            else:
                self._finish([token], where)
        return self._render(self._tokens).split(CUT), figures

    def inline(self, text: str, where: str) -> str:
        tokens = self._parser.parseInline(text.strip(), {})
        self._finish(tokens, where)
        return self._render(tokens)

    def _render(self, tokens: Sequence[Token]) -> str:
        renderer: Any = self._parser.renderer
        return renderer.render(tokens, self._parser.options, {})

    def _figure(self, token: Token, where: str) -> records.Figure:
        if token.level:
            raise WalkatlasError("a figure cannot be part of a list, quotation or footnote. Remove its indentation.")
        views = list(dict.fromkeys(token.info.replace(",", " ").split()[1:]))
        if wrong := [view for view in views if view not in VIEWS]:
            raise WalkatlasError(f'there is no view "{wrong[0]}". {suggest(wrong[0], VIEWS)}')
        address, _, caption = token.content.strip().partition("\n")
        link = Link.read(address)
        self.check(link)
        return {"link": str(link), "views": views, "caption": self.inline(caption, where)}

    def _finish(self, tokens: Sequence[Token], where: str) -> None:
        """Sets the mathematics, and gives links and images their published addresses."""
        for token in tokens:
            with noting(self.problems, where):
                if token.type.startswith("math_"):
                    token.type, token.content = "html_inline", mathml(token.content, token.type != "math_inline")
                for name in {"href", "src"} & set(token.attrs):
                    token.attrs[name] = self.resolve(str(token.attrs[name]), name == "src")
            # The content policy allows no inline style, which is how a table's columns are aligned.
            if style := token.attrs.pop("style", None):
                token.attrs["class"] = str(style).removeprefix("text-align:")
            self._finish(token.children or (), where)
