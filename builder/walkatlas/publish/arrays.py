"""What a site is made from: plain arrays, wherever they were computed."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from walkatlas.publish.records import Record


@dataclass
class Starts:
    """The N codes that every direction walks."""

    ids: np.ndarray
    scores: np.ndarray
    """The starting attributes [N, K]."""
    source: str = "seeds"
    class_names: Sequence[str] = ()
    classes: np.ndarray | None = None
    """Positions [N] in `class_names`."""


@dataclass
class Walked:
    """One direction's N walks of T steps."""

    about: Record
    """The keys of its index entry that say what it is, `target` among them."""
    t: np.ndarray
    scores: np.ndarray
    """[N, T, K]"""
    positions: np.ndarray
    projection: str
    distances: np.ndarray | None = None
    """[N, T, P]"""
    pictures: Record | None = None
    vector: tuple[str, np.ndarray] | None = None
    """For a straight direction, its space and its vector, flattened alike for all in that space."""
    group: str | None = None
    """Shared by repeats of one method."""
    along: np.ndarray | None = None
    """The population's coordinates [M] along it, where their standard deviation is the unit of t."""
    baseline: "Baseline | None" = None
    """Random directions that were walked as this one was."""
    candidates: int = 1
    """The number of vectors among which it was chosen for its effect on the target."""


@dataclass
class Baseline:
    """B random directions, on the first few codes."""

    space: str
    t: np.ndarray
    scores: np.ndarray
    """[B, n, T, K]"""
