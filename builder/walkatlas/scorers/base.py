"""What every kind of scorer provides."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Literal

import numpy as np
from torch import nn

from walkatlas.caching.store import Cache
from walkatlas.config.fields import Folded, Name, Section
from walkatlas.scorers.inputs import Prepare
from walkatlas.scorers.processor import Processor
from walkatlas.user_python import UserPython


@dataclass(frozen=True)
class Scoring:
    """A network, and how its output is read."""

    network: nn.Module
    """From images [N, C, H, W] in [-1, 1] to rows [N, E], which are what the cache keeps."""
    sources: str | None = None
    """For a network that runs a user's code, `UserPython.sources`. Its cached results are then spot-checked."""
    read: Callable[[np.ndarray], np.ndarray] = np.asarray
    """From rows [..., E] to scores [..., K]. It is not cached, so it can change without a new render."""
    compare: Callable[[np.ndarray, np.ndarray], np.ndarray] | None = None
    """For a paired scorer, in place of `read`: from two arrays of rows [..., E] to their distances [...]."""

    @property
    def side(self) -> int:
        """That of the largest images that it resizes frames to, or 0."""
        return max((part.side for part in self.network.modules() if isinstance(part, Prepare | Processor)), default=0)


class ScorerSettings(Section):
    kind: Annotated[str, Folded] = "python"
    """One of the kinds below."""
    name: Name | None = None
    """What the page and other settings call this scorer."""
    role: Annotated[Literal["both", "judge", "train"], Folded] = "both"
    """`train` keeps a scorer for finding directions, and off the page; `judge` keeps it from finding them."""

    def default_name(self) -> str:
        return (self.model_name() or self.kind).rpartition("/")[2]

    def attribute_names(self) -> list[str]:
        """Known without loading any weights, so that the whole config can be checked first."""
        raise NotImplementedError

    def prompts_of(self, attribute: str) -> list[str]:
        return []

    def check_scores(self, scores: np.ndarray) -> None:
        """Raises if the population's scores [M, K] would give plausible but misleading plots."""

    def model_name(self) -> str | None:
        return None

    def load(self, python: UserPython, cache: Cache) -> Scoring:
        raise NotImplementedError
