"""The names of a site's pages, and links to its views."""

import json
import math
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from importlib import resources
from urllib.parse import parse_qsl, unquote, urlencode

from walkatlas.bundle.manifest import PAGE
from walkatlas.errors import WalkatlasError, suggest
from walkatlas.files import sha256_hex

VIEWER = resources.files("walkatlas.static") / "dist"
_NAMES = json.loads((VIEWER / "names.json").read_bytes())
PAGES, VIEWS = _NAMES["pages"], _NAMES["views"]
NAMING = {
    "direction": ("direction", "compare.with", "photos.along"),
    "attribute": ("held", "compare.target", "overview.attribute", "bias.by"),
}
"""The keys of a link whose values are names of each kind."""


def key_of(name: str) -> str:
    """Stands for a file or folder in a page's name, which so stays the same from build to build."""
    return sha256_hex(name.encode())[:8]


def study_page(key: str) -> str:
    """The first study's key is empty."""
    return f"study-{key}.html" if key else PAGE


def methods_page(key: str) -> str:
    return f"methods-{key}.html" if key else "methods.html"


def article_page(file_name: str) -> str:
    return f"article-{key_of(file_name)}.html"


@dataclass(frozen=True)
class Link:
    page: str
    state: dict[str, str]

    @classmethod
    def read(cls, text: str) -> "Link":
        """From a view's whole address, or its end. Where the site was is dropped: it may be a private path."""
        address, mark, fragment = text.strip().partition("#")
        if not mark:
            raise WalkatlasError(
                f'"{text.strip()}" is not a link to a view, such as index.html#direction=Smiling. '
                "Copy one from the site, and put it in quotes on a command line."
            )
        last = address.replace("\\", "/").replace("?", "/").rpartition("/")[2]
        return cls(last if last.startswith("study-") else PAGE, dict(parse_qsl(fragment)))

    @property
    def fragment(self) -> str:
        return "#" + urlencode(self.state, safe=",")

    def __str__(self) -> str:
        return self.page + self.fragment

    def check(self, studies: Mapping[str, Mapping[str, Sequence[str]]]) -> None:
        """`studies` gives, for each study's page, the names of its "direction"s and "attribute"s."""
        if self.page not in studies:
            raise WalkatlasError(f"this site has no study at {self.page}. Add its folder to site.studies.")
        if self.state.get("page", PAGES[0]) not in PAGES:
            raise WalkatlasError(f'there is no page "{self.state["page"]}". {suggest(self.state["page"], PAGES)}')
        named = {kind: [self.state[key] for key in keys if key in self.state] for kind, keys in NAMING.items()}
        named["direction"] += self.sliders()
        conditions = filter(None, self.state.get("when", "").split(";"))
        named["attribute"] += [unquote(re.sub(r"[<>][^<>]*$", "", condition)) for condition in conditions]
        for kind, wanted in named.items():
            for name in wanted:
                if name not in (names := studies[self.page][kind]):
                    raise WalkatlasError(f'there is no {kind} "{name}". {suggest(name, names)}')
        self.codes()

    def sliders(self) -> dict[str, float]:
        """The step at which each direction's slider is set."""
        with suppress(TypeError, ValueError, OverflowError, RecursionError):
            steps = {str(name): float(t) for name, t in json.loads(self.state.get("sliders.mix", "[]"))}
            if all(map(math.isfinite, steps.values())):
                return steps
        raise WalkatlasError("its sliders cannot be read. Copy the link from the site again.")

    def codes(self, keys: Sequence[str] = ("walk", "pins")) -> list[int]:
        """The seeds or rows under `keys`: by default, of the chosen walk and the pinned ones."""
        parts = [part for key in keys for part in self.state.get(key, "").split(",") if part]
        if wrong := [part for part in parts if not (part.isdecimal() and len(part) <= 10)]:
            raise WalkatlasError(f'"{wrong[0]}" is not the number of a walk. Copy the link from the site again.')
        return list(dict.fromkeys(map(int, parts)))
