"""A study's scorers together: loaded, identified, and turned into measures for the renderer."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from torch import Tensor

from walkatlas.attributes import SHOWN, Attributes
from walkatlas.cache import Cache
from walkatlas.editions import Edition
from walkatlas.fingerprint import identify, probe
from walkatlas.render.chunks import Products
from walkatlas.render.measures import Measure
from walkatlas.scorers.base import Scorer, ScorerSettings
from walkatlas.usercode import UserCode
from walkatlas.values import contents

PAIRS = 256
"""The number of population images that give a paired scorer's typical distance."""


@dataclass
class Member:
    name: str
    settings: ScorerSettings
    scorer: Scorer
    measure: Measure
    edition: Edition | None
    """For a scorer that runs a user's code."""

    @property
    def from_centre(self) -> Measure:
        """For a paired scorer: each frame's distance [N, T] from its walk's centre."""
        compare = self.scorer.compare
        assert compare is not None
        return replace(
            self.measure,
            keep=lambda rows, centres: {"rows": compare(rows, centres[:, None])},
            keep_key="centre",
            paired=True,
        )

    @property
    def from_others(self) -> Measure:
        """For a paired scorer: each image's distance from an unrelated one."""
        compare = self.scorer.compare
        assert compare is not None
        return replace(
            self.measure, keep=lambda rows, _: {"rows": compare(rows[1:], rows[:-1])}, keep_key="others", walks=PAIRS
        )


def _member(
    name: str, settings: ScorerSettings, code: UserCode, cache: Cache, images: Tensor, generator_key: str
) -> Member:
    scorer, what = settings.load(code, cache), f'The scorer "{name}"'
    network = scorer.network.eval().requires_grad_(False).float()
    parts = (generator_key, contents(network), scorer.sources)
    network.to(images.device)
    output = probe(lambda rows: network(images[rows]), what)
    edition = Edition(cache, parts, code) if scorer.sources else None
    key = identify(cache, (parts, edition and edition.name), output)
    return Member(name, settings, scorer, Measure(what, key, lambda frames, _: network(frames).float()), edition)


class Panel:
    def __init__(
        self,
        scorers: Sequence[ScorerSettings],
        attributes: Attributes,
        code: UserCode,
        cache: Cache,
        images: Tensor,
        generator_key: str,
    ) -> None:
        """`images` are the generator's probe, on the device."""
        self.attributes = attributes
        self.members = [
            _member(name, settings, code, cache, images, generator_key)
            for name, settings in zip(attributes.scorers, scorers, strict=True)
        ]
        self.paired = [member for member in self.members if member.scorer.compare]
        self.scoring = [member for member in self.members if not member.scorer.compare]
        self.judges = [member for member in self.scoring if member.settings.role in SHOWN]
        self.shown = [attribute.column for attribute in attributes.shown]

    def check_scores(self, scores: np.ndarray) -> None:
        """Lets each scorer object to its part of the population's scores [M, K]."""
        for at, member in enumerate(self.members):
            member.settings.check_scores(scores[:, [a.column for a in self.attributes.all if a.scorer == at]])


def scores(members: Sequence[Member], products: Products) -> np.ndarray:
    """A chunk's scores [N, T, K] from the given scorers, side by side."""
    columns = [member.scorer.read(products[member.measure.product]["rows"]) for member in members]
    return np.concatenate(columns, axis=-1, dtype=np.float32)
