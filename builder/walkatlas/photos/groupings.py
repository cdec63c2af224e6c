"""The ways in which a study's tables and folders put photos together, any of which may be their areas."""

from collections.abc import Hashable, Iterable, Sequence
from typing import NamedTuple

import numpy as np

from walkatlas.tables.cells import as_key, is_blank, readings

LEAST_COMBINATIONS = 20
RARITY = 3
"""Rows repeat by design when shuffling each column would make this many times as many different rows."""


class Grouping(NamedTuple):
    name: str
    numbers: np.ndarray
    """Each photo's group [N]."""
    amounts: np.ndarray | None = None
    """Each photo's value [N], if the groups are those of a column of numbers."""

    def take(self, rows: np.ndarray) -> "Grouping":
        return Grouping(self.name, self.numbers[rows], None if self.amounts is None else self.amounts[rows])


def numbered(labels: Iterable[Hashable]) -> np.ndarray:
    """A number [N] for each label, counting from 0 in the order in which they first appear."""
    numbers: dict[Hashable, int] = {}
    labels = labels.tolist() if isinstance(labels, np.ndarray) else labels
    return np.array([numbers.setdefault(label, len(numbers)) for label in labels], int)


def by_cells(name: str, cells: Sequence[str]) -> Grouping:
    """Photos with equal cells [N] are a group. One with a blank is a group of its own."""
    keys = {cell: as_key(cell) for cell in set(cells) if not is_blank(cell)}
    numbers = numbered(keys.get(cell, at) for at, cell in enumerate(cells))
    amounts = {}
    for cell in keys:
        if not (found := readings(cell)):
            return Grouping(name, numbers)
        amounts[cell] = next(iter(found.values()))
    return Grouping(name, numbers, np.array([amounts.get(cell, np.inf) for cell in cells]))


def by_combination(groupings: Sequence[Grouping]) -> list[Grouping]:
    """The groups that several columns name together, as a town and a ward's number do, if there are many."""
    shared = _shared(groupings)
    together = numbered(zip(*shared, strict=True))
    return [Grouping("several columns together", together)] if len(set(together)) >= LEAST_COMBINATIONS else []


def by_repeated_rows(groupings: Sequence[Grouping]) -> list[Grouping]:
    """The combination of all the columns, if whole rows repeat far more often than their cells would by chance."""
    random = np.random.default_rng(0)
    shuffled = set(zip(*map(random.permutation, _shared(groupings)), strict=True))
    return [each for each in by_combination(groupings) if RARITY * (each.numbers.max() + 1) <= len(shuffled)]


def _shared(groupings: Sequence[Grouping]) -> list[np.ndarray]:
    """The numbers of those groupings that have two or more photos to a group."""
    return [each.numbers for each in groupings if len(np.unique(each.numbers)) <= len(each.numbers) / 2]
