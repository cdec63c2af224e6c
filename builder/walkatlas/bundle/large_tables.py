"""The tables that have rows for every walk. They reach tens of millions of rows, and so are given as arrays."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import product
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from walkatlas.analysis.fits import Fits

if TYPE_CHECKING:
    from walkatlas.bundle.reader import Site


class Block(NamedTuple):
    """A row for each of N walks and R keys: `before`, the walk's number, the key and the values."""

    before: Sequence[str]
    keys: Sequence[Sequence[object]]
    values: np.ndarray
    """[N, R, values in a row]"""


class LargeTable(NamedTuple):
    columns: Sequence[str]
    blocks: Callable[["Site"], Iterator[Block]]


def _per_frame(site: "Site", direction: str, names: Iterable[str], values: np.ndarray) -> Block:
    keys = [(*step, name) for step, name in product(enumerate(site.direction(direction)["t"]), names)]
    return Block([direction], keys, values.reshape(len(values), -1, 1))


def _scores(site: "Site") -> Iterator[Block]:
    for name in site.directions:
        yield _per_frame(site, name, site.attributes, site.scores(name))


def _distances(site: "Site") -> Iterator[Block]:
    for name in site.directions:
        if distances := site.distances(name):
            yield _per_frame(site, name, distances, np.stack(list(distances.values()), -1))


def _fits(site: "Site") -> Iterator[Block]:
    for name in site.directions:
        yield Block([name], list(zip(site.attributes)), np.stack(site.fits(name), -1))


def _projection(site: "Site") -> Iterator[Block]:
    for name in site.directions:
        yield Block([name], [[site.detail(name)["projection"]]], site.projection(name)[:, None])


def _starts(site: "Site") -> Iterator[Block]:
    yield Block([], list(zip(site.attributes)), site.starting_attributes()[..., None])


def _responses(site: "Site") -> Iterator[Block]:
    values = np.stack([site.across("subject_effect"), site.across("response")], -1)
    for entry, rows in zip(site.index["directions"], values, strict=True):
        if entry["subject"] is not None:
            yield Block([entry["name"]], [[site.attributes[entry["subject"]]]], rows[:, None])


LARGE_TABLES = {
    "scores": LargeTable(("direction", "walk", "step", "t", "attribute", "score"), _scores),
    "fits": LargeTable(("direction", "walk", "attribute", *Fits._fields), _fits),
    "distances": LargeTable(("direction", "walk", "step", "t", "scorer", "distance"), _distances),
    "projection": LargeTable(("direction", "walk", "method", "x", "y"), _projection),
    "starts": LargeTable(("walk", "attribute", "score"), _starts),
    "responses": LargeTable(("direction", "walk", "subject", "effect", "response"), _responses),
}
