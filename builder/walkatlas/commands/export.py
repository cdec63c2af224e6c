"""A site's numbers as CSV files."""

import csv
import io
import itertools
import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path

import numpy as np

from walkatlas.analysis.fits import Fits
from walkatlas.bundle.manifest import trusting_format
from walkatlas.bundle.reader import Site
from walkatlas.bundle.tables import TABLES, Table
from walkatlas.pages.ownership import owner_of, replacing_own

NUMBER = "%.9g"
"""Nine digits give back a float32 exactly."""


def _cell(value: object) -> object:
    if isinstance(value, float):
        return "" if math.isnan(value) else NUMBER % value
    # A spreadsheet would run text that starts like a formula; the apostrophe keeps it text.
    if isinstance(value, str) and value.startswith(("=", "+", "-", "@", "\t", "\r")):
        return f"'{value}"
    return value


def _line(*values: object) -> str:
    text = io.StringIO()
    csv.writer(text).writerow(map(_cell, values))
    return text.getvalue()


def _per_walk(before: Sequence[str], keys: Iterable[Sequence[object]], values: np.ndarray) -> Iterator[str]:
    """Lines of `before`, walk, keys and numbers, from values [N, lines a walk, numbers a line].

    Tables reach tens of millions of lines, so each walk's are formatted in one operation.
    """
    numbers = f",{NUMBER}" * values.shape[2] + "\r\n"
    lines = ["", *(_line("", *key).removesuffix("\r\n").replace("%", "%%") + numbers for key in keys)]
    for walk, rows in enumerate(values):
        start = _line(*before, walk).removesuffix("\r\n").replace("%", "%%")
        yield start.join(lines) % tuple(rows.ravel().tolist())


def _per_frame(site: Site, direction: str, names: Iterable[str], values: np.ndarray) -> Iterator[str]:
    keys = [(*step, name) for step, name in itertools.product(enumerate(site.direction(direction)["t"]), names)]
    return _per_walk([direction], keys, values.reshape(len(values), -1, 1))


def _scores(site: Site) -> Iterator[str]:
    yield _line("direction", "walk", "step", "t", "attribute", "score")
    for name in site.directions:
        yield from _per_frame(site, name, site.attributes, site.scores(name))


def _distances(site: Site) -> Iterator[str]:
    yield _line("direction", "walk", "step", "t", "scorer", "distance")
    for name in site.directions:
        if distances := site.distances(name):
            yield from _per_frame(site, name, distances, np.stack(list(distances.values()), -1))


def _fits(site: Site) -> Iterator[str]:
    yield _line("direction", "walk", "attribute", *Fits._fields)
    for name in site.directions:
        yield from _per_walk([name], zip(site.attributes), np.stack(site.fits(name), -1))


def _projection(site: Site) -> Iterator[str]:
    yield _line("direction", "walk", "method", "x", "y")
    for name in site.directions:
        yield from _per_walk([name], [[site.detail(name)["projection"]]], site.projection(name)[:, None])


def _starts(site: Site) -> Iterator[str]:
    yield _line("walk", "attribute", "score")
    yield from _per_walk([], zip(site.attributes), site.starting_attributes()[..., None])


def _responses(site: Site) -> Iterator[str]:
    yield _line("direction", "walk", "subject", "effect", "response")
    values = np.stack([site.across("subject_effect"), site.across("response")], -1)
    for entry, rows in zip(site.index["directions"], values, strict=True):
        if entry["subject"] is not None:
            yield from _per_walk([entry["name"]], [[site.attributes[entry["subject"]]]], rows[:, None])


def _small(table: Table, site: Site) -> Iterator[str]:
    yield _line(*table.columns)
    yield from itertools.starmap(_line, table.rows(site))


FILES: dict[str, Callable[[Site], Iterator[str]]] = {
    "scores.csv": _scores,
    "fits.csv": _fits,
    "distances.csv": _distances,
    "projection.csv": _projection,
    "starts.csv": _starts,
    "responses.csv": _responses,
} | {f"{name}.csv": partial(_small, table) for name, table in TABLES.items()}


def export(site: Site, folder: Path) -> list[Path]:
    """Writes every table to `folder`, replacing only an earlier export of the same study that nobody has edited."""
    paths = [folder / name for name in FILES]
    with replacing_own(paths, owner_of(site), "a table", "give --out another folder") as temporaries:
        for table, temporary in zip(FILES.values(), temporaries, strict=True):
            with temporary.open("w", encoding="utf-8", newline="") as file, trusting_format(site.folder):
                file.writelines(table(site))
    return paths
