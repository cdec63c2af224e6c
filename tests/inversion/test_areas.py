"""The verdict on a column, calibrated by seeded simulation for each way that photos can depend on each other."""

import numpy as np
import pytest
from scipy.stats import binom

from walkatlas.directions.svm import fit_svm, sides
from walkatlas.photos.areas import by_cells, find_areas
from walkatlas.photos.holdout import LEVEL, Holdout

AREAS, PER_AREA, SIZE = 120, 4, 24
AREA = np.arange(AREAS).repeat(PER_AREA)
PHOTO = np.arange(len(AREA))


def quantiles(amounts, count):
    return 1 + amounts.argsort().argsort() * count // len(amounts)


COLUMNS = {
    "amount": lambda amounts: amounts,
    "whole": lambda amounts: np.round(45 + 8 * amounts),
    "decile": lambda amounts: quantiles(amounts, 10),
    "rating": lambda amounts: np.clip(np.round(3 + 1.2 * amounts), 1, 5),
    "yes": lambda amounts: amounts > 0,
}
DESIGNS = {
    # The kind of column, the level at which it varies, the key, and the table's other columns.
    "amounts of areas": ("amount", AREA, PHOTO, []),
    "whole numbers of areas that another column names": ("whole", AREA, PHOTO, [AREA]),
    "yes or no of areas that another column names": ("yes", AREA, PHOTO, [AREA]),
    "deciles of areas that another column names": ("decile", AREA, PHOTO, [AREA]),
    "yes or no of areas that two columns name": ("yes", AREA, PHOTO, [AREA // 10, AREA % 10]),
    "amounts under a finer key": ("amount", AREA, PHOTO // 2, []),
    "yes or no under a finer key": ("yes", AREA, PHOTO // 2, [AREA]),
    "deciles under their own key": ("decile", AREA, AREA, []),
    "yes or no of photos": ("yes", PHOTO, PHOTO, [AREA]),
    "yes or no of photos under a key": ("yes", PHOTO, AREA, []),
    "ratings of photos": ("rating", PHOTO, PHOTO, [AREA]),
    "ages of photos": ("whole", PHOTO, PHOTO, [AREA]),
    "deciles of photos": ("decile", PHOTO, PHOTO, []),
}
UNNAMED = {
    "whole numbers of unnamed areas": ("whole", AREA, PHOTO, []),
    "deciles of unnamed areas": ("decile", AREA, PHOTO, []),
}
"""Here areas with equal values cannot be told apart, which leaves too few to find an effect."""


def groupings(columns):
    return [by_cells(f"column {at}", list(map(str, column))) for at, column in enumerate(columns)]


def claims(design, runs, effect=0.0, alike=0.5):
    """In how many runs the column beats chance. Neighbours have the share `alike` of their looks in common."""
    kind, level, key, others = design
    random, count, table = np.random.default_rng(0), 0, groupings(others)
    for _ in range(runs):
        amounts = random.normal(size=level.max() + 1)
        values = COLUMNS[kind](amounts)[level].astype(float)
        codes = alike**0.5 * random.normal(size=(AREAS, SIZE))[AREA]
        codes += (1 - alike) ** 0.5 * random.normal(size=codes.shape)
        codes[:, 0] += effect * amounts[level]
        order = random.permutation(len(values))
        values, codes = values[order], codes[order]
        areas = find_areas(values, codes, key[order], [each.take(order) for each in table]).numbers
        high, low = sides(values)
        rows, labels = np.concatenate([high, low]), np.repeat([1, 0], [len(high), len(low)])
        holdout = Holdout.plan(labels, areas[rows], 0)
        result = fit_svm(codes[rows] / SIZE**0.5, labels, holdout.train, holdout.test, balanced=True)
        count += holdout.p(result["margins"]) < LEVEL and result["figures"][-1] > 0.5
    return count


@pytest.mark.parametrize("runs", [30, pytest.param(500, marks=pytest.mark.slow)])
@pytest.mark.parametrize("design", DESIGNS | UNNAMED)
def test_a_meaningless_column_passes_no_more_often_than_stated(design, runs):
    designs = DESIGNS | UNNAMED
    # A test that is exactly at its level stays within this bound on all the designs, 99 times in 100.
    assert claims(designs[design], runs) <= binom.ppf(1 - 0.01 / len(designs), runs, LEVEL)


@pytest.mark.parametrize("design", DESIGNS)
def test_a_real_effect_is_found(design):
    assert claims(DESIGNS[design], 10, effect=1.5) >= 8


def test_the_simulation_sees_areas_that_are_missed():
    """Nothing tells these areas apart, so the test counts photos."""
    assert claims(("yes", AREA, PHOTO, []), 30) > 15


def areas_of(values, codes, *columns):
    return find_areas(values.astype(float), codes, np.arange(len(values)), groupings(columns)).numbers


def test_a_yes_or_no_that_is_cut_from_a_rating_or_an_age_counts_photos():
    random = np.random.default_rng(0)
    amounts = random.normal(size=3000)
    codes = random.normal(size=(3000, SIZE)) + 2 * np.outer(amounts, np.eye(SIZE)[0])
    for column in (COLUMNS["rating"](amounts), COLUMNS["whole"](amounts)):
        words = np.where(column > np.median(column), "old", "young")
        assert len(np.unique(areas_of(words == "old", codes, column, words))) == 3000


def test_rows_that_repeat_whole_are_areas():
    random = np.random.default_rng(0)
    urban, *deciles = (random.integers(count, size=40)[AREA // 3] for count in (2, 10, 10))
    codes = random.normal(size=(40, SIZE))[AREA // 3] + random.normal(size=(len(AREA), SIZE))
    areas = areas_of(urban, codes, urban, *deciles).reshape(40, -1)
    assert (areas == areas[:, :1]).all() and len(np.unique(areas)) > 30


def test_other_traits_of_each_photo_join_none():
    random = np.random.default_rng(0)
    codes = random.normal(size=(2000, SIZE))
    traits = (codes[:, :6] + codes[:, 6:7] > 0).T
    assert len(np.unique(areas_of(traits[0], codes, *traits))) == 2000


def test_a_mistyped_value_does_not_hide_the_areas():
    random = np.random.default_rng(0)
    values = AREA % 2
    values[[5, 50, 300]] ^= 1
    codes = random.normal(size=(AREAS, SIZE))[AREA] + random.normal(size=(len(AREA), SIZE))
    np.testing.assert_array_equal(areas_of(values, codes, AREA), AREA)


def test_a_side_within_one_area_gives_a_direction_but_no_claim():
    labels = np.repeat([1, 0], 100)
    holdout = Holdout.plan(labels, np.where(labels, 0, np.arange(200)), 0)
    assert holdout.too_few and holdout.train.sum() == 160 and holdout.p(labels[holdout.test].astype(float)) == 1


def test_two_hundred_thousand_photos_are_tested():
    random = np.random.default_rng(0)
    labels = np.arange(200_000) % 2
    holdout = Holdout.plan(labels, areas_of(labels, random.normal(size=(200_000, 2))), 0)
    assert not holdout.too_few and holdout.test.sum() == 40_000
    assert holdout.p(0.1 * labels[holdout.test] + random.normal(size=40_000)) < 1e-9
