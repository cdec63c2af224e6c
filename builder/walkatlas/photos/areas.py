"""Which photos are not independent evidence about a column, because they take their value from one area.

The table alone cannot tell: forty ages and the incomes of forty areas both repeat. What harms a test is that the
photos which share a value also look alike, so that is measured on their codes.
"""

from collections.abc import Hashable, Iterable, Sequence
from typing import NamedTuple

import numpy as np

from walkatlas.tables import as_key, is_blank, readings

LEAST_COMBINATIONS = 20
RARITY = 3
"""Rows repeat by design when shuffling each column would make this many times as many different rows."""
MOST_WITHIN = 0.1
"""A column belongs to a grouping when at most this share of its variance lies within the groups."""
MOST_RATINGS = 7
PLENTY = 200
"""With this many areas left, the test loses too little power to need any proof of likeness."""
LIKENESS_LEVEL = 0.02
MOST_DEGREE = 3


class Grouping(NamedTuple):
    """A way in which the tables or folders put photos together, which may be their areas."""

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


class Areas(NamedTuple):
    numbers: np.ndarray
    """Each photo's area [N]."""
    sources: list[str]
    """The names of the groupings that joined photos. They are private, as the table is."""


def find_areas(values: np.ndarray, codes: np.ndarray, named: np.ndarray, groupings: Sequence[Grouping]) -> Areas:
    """The areas behind a column's values [N], from the photos' codes [N, D] and the areas that a key names [N].

    Groupings are tried from fine to coarse, each on the areas found so far, so that districts can join their wards
    while a decile, which unrelated areas share, joins nothing.
    """
    from scipy.stats import rankdata

    own, ranks = Grouping("equal values", numbered(values), values), rankdata(values)
    areas, sources = numbered(named), []
    for grouping in sorted([*_deciding(groupings, ranks), own], key=lambda each: -len(np.unique(each.numbers))):
        groups = numbered(grouping.numbers)
        if _is_rating(own if np.array_equal(groups, own.numbers) else grouping, ranks):
            continue
        joined = _join(areas, groups)
        before, after = areas.max() + 1, joined.max() + 1
        if after == before:
            continue
        amounts = [values] if grouping.amounts is None else [values, grouping.amounts]
        if PLENTY <= after <= before / 2 or _likeness_p(codes, amounts, areas, joined) < LIKENESS_LEVEL:
            areas = joined
            sources.append(grouping.name)
    return Areas(areas, sources)


def group_means(values: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """The mean [G, ...] of the values [N, ...] in each of the groups [N], which are numbered from 0 without gaps."""
    from scipy.sparse import csr_array

    return csr_array((1 / np.bincount(groups)[groups], (groups, np.arange(len(groups))))) @ values


def _deciding(groupings: Sequence[Grouping], ranks: np.ndarray) -> list[Grouping]:
    """The groupings that decide the column, alone or together."""
    others = [grouping for grouping in groupings if not _decides(grouping, ranks)]
    candidates = [*groupings, *by_combination(others), *by_repeated_rows(groupings)]
    return [grouping for grouping in candidates if _decides(grouping, ranks)]


def _decides(grouping: Grouping, ranks: np.ndarray) -> bool:
    """Whether photos share groups, and a photo's group all but gives its value."""
    groups = numbered(grouping.numbers)
    freedom = len(groups) - groups.max() - 1
    within = np.square(ranks - group_means(ranks, groups)[groups]).sum()
    return bool(freedom and within / freedom <= MOST_WITHIN * ranks.var())


def _is_rating(grouping: Grouping, ranks: np.ndarray) -> bool:
    """Whether the groups are the few even steps of a scale, along which the column only rises or only falls."""
    if grouping.amounts is None:
        return False
    steps, places = np.unique(grouping.amounts, return_inverse=True)
    if not 1 < len(steps) <= MOST_RATINGS or not np.isfinite(steps).all():
        return False
    marks, changes = (steps - steps[0]) / np.diff(steps).min(), np.diff(group_means(ranks, places)).round(6)
    even = marks[-1].round() < MOST_RATINGS and np.allclose(marks, marks.round())
    return bool(even and ((changes >= 0).all() or (changes <= 0).all()))


def _join(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """The finest groups [N] that split no group of either [N]."""
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import connected_components

    count = len(first)
    links = csr_array((np.ones(count), (first, count + second)), shape=(2 * count, 2 * count))
    return numbered(connected_components(links, directed=False)[1][first])


def _trend(amounts: np.ndarray, groups: np.ndarray, degree: int) -> np.ndarray:
    """Each group's terms [G, K] of a curve in the amounts [N]: a line in them, and a polynomial in their ranks."""
    from scipy.stats import rankdata

    terms = np.vander(group_means(rankdata(amounts), groups) / len(amounts) - 0.5, degree + 1)
    if len(terms) <= degree + 2 or not np.isfinite(amounts).all() or not amounts.std():
        return terms
    return np.column_stack([terms, group_means((amounts - amounts.mean()) / amounts.std(), groups)])


def _likeness_p(codes: np.ndarray, amounts: Sequence[np.ndarray], areas: np.ndarray, joined: np.ndarray) -> float:
    """How often unrelated `areas` [N] would look this alike within the groups that `joined` [N] puts them in.

    It is an analysis of variance on the areas' mean codes, summed over dimensions with Box's (1954) degrees of
    freedom. A smooth trend in each of the `amounts` [N] is taken out first: that is an effect, not an area.
    """
    from scipy.stats import f

    points, groups = group_means(codes, areas), joined[np.unique(areas, return_index=True)[1]]
    means, roots = group_means(points, groups), np.sqrt(np.bincount(groups))[:, None]
    degree = int(np.clip((len(means) - 2) // 2, 1, MOST_DEGREE))
    design = roots * np.concatenate([_trend(each, joined, degree) for each in amounts], axis=1)
    fit, _, rank, _ = np.linalg.lstsq(design, roots * means, rcond=1e-8)
    between, within = roots * means - design @ fit, points - means[groups]
    free_between, free_within = len(means) - rank, len(points) - len(means)
    if not free_between or free_within < 2:
        return 1.0
    products = within.T @ within if len(within) > within.shape[1] else within @ within.T
    total = np.trace(products)
    if not total:
        return 0.0
    # The effective number of dimensions, tr(Σ)² / tr(Σ²), less the part of tr(Σ²) that is sampling error.
    share = np.square(products / total).sum() - 1 / free_within
    dimensions = 1 / max(share, 1 / points.shape[1])
    ratio = (np.square(between).sum() / free_between) / (total / free_within)
    return float(f.sf(ratio, free_between * dimensions, free_within * dimensions))
