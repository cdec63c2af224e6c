"""A site's numbers as CSV files."""

import csv
import io
import itertools
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np

from walkatlas.analysis.fits import Fits
from walkatlas.errors import WalkatlasError
from walkatlas.files import replacing
from walkatlas.publish.site import Site

FIGURES = ("target_effect", "trending", "attributes_moved", "consistency", "informativeness")
NUMBER = "%.9g"
"""Nine digits give back a float32 exactly."""


def _cell(value: object) -> object:
    if isinstance(value, float):
        return NUMBER % value
    # A spreadsheet would run text that starts like a formula; the apostrophe keeps it text.
    if isinstance(value, str) and value.startswith(("=", "+", "-", "@", "\t", "\r")):
        return f"'{value}"
    return value


def _line(*values: object) -> str:
    text = io.StringIO()
    csv.writer(text).writerow(map(_cell, values))
    return text.getvalue()


def _per_walk(direction: str, keys: Iterable[Sequence[object]], values: np.ndarray) -> Iterator[str]:
    """Lines of direction, walk, keys and numbers, from values [N, lines a walk, numbers a line].

    Tables reach tens of millions of lines, so each walk's are formatted in one operation.
    """
    numbers = f",{NUMBER}" * values.shape[2] + "\r\n"
    lines = ["", *(_line("", *key).removesuffix("\r\n").replace("%", "%%") + numbers for key in keys)]
    for walk, rows in enumerate(values):
        start = _line(direction, walk).removesuffix("\r\n").replace("%", "%%")
        yield start.join(lines) % tuple(rows.ravel().tolist())


def _per_frame(site: Site, direction: str, names: Iterable[str], values: np.ndarray) -> Iterator[str]:
    keys = [(*step, name) for step, name in itertools.product(enumerate(site.direction(direction)["t"]), names)]
    return _per_walk(direction, keys, values.reshape(len(values), -1, 1))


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
        yield from _per_walk(name, zip(site.attributes), np.stack(site.fits(name), -1))


def _summary(site: Site) -> Iterator[str]:
    first = [
        "direction",
        "target",
        "target_effect",
        "lead",
        "attributes_moved",
        "consistency",
        "informativeness",
    ]
    plain = ["method", "space", "centre", "unit", "stride"]
    intervals = [f"{figure}_{end}" for figure in FIGURES for end in ("low", "high")]
    columns = [*first, "trending", "expected_moved", *plain, *intervals]
    yield _line(*columns)
    for direction in site.index["directions"]:
        row = direction | {
            "direction": direction["name"],
            "expected_moved": direction["summary"]["expected_moved"],
        }
        for key in ("target", "lead"):
            row[key] = None if direction[key] is None else site.attributes[direction[key]]
        for figure in FIGURES:
            estimate = direction["summary"][figure]
            row |= {
                figure: estimate["value"],
                f"{figure}_low": estimate["low"],
                f"{figure}_high": estimate["high"],
            }
        yield _line(*(row[column] for column in columns))


def _effects(site: Site) -> Iterator[str]:
    columns = ["effect", "low", "high", "r2", "rising", "falling", "salient", "side_effect"]
    yield _line("direction", "attribute", *columns)
    for direction in site.index["directions"]:
        for row in zip(site.attributes, *(direction["attributes"][column] for column in columns), strict=True):
            yield _line(direction["name"], *row)


def _projection(site: Site) -> Iterator[str]:
    yield _line("direction", "walk", "method", "x", "y")
    for name in site.directions:
        yield from _per_walk(name, [[site.detail(name)["projection"]]], site.projection(name)[:, None])


def _starts(site: Site) -> Iterator[str]:
    yield _line("walk", "code", "class", "attribute", "score")
    classes = site.classes() or itertools.repeat(None)
    for walk, (code, label, scores) in enumerate(
        zip(site.codes().tolist(), classes, site.starting_attributes(), strict=False)
    ):
        for attribute, score in zip(site.attributes, scores.tolist(), strict=True):
            yield _line(walk, code, label, attribute, score)


def _agreement(site: Site) -> Iterator[str]:
    yield _line("attribute", "scorer", "other_scorer", "pearson", "spearman")
    for row in site.index["agreement"]:
        names = [site.index["scorers"][at]["name"] for at in row["scorers"]]
        yield _line(row["attribute"], *names, row["pearson"], row["spearman"])


TABLES: dict[str, Callable[[Site], Iterator[str]]] = {
    "scores.csv": _scores,
    "fits.csv": _fits,
    "summary.csv": _summary,
    "effects.csv": _effects,
    "projection.csv": _projection,
    "starts.csv": _starts,
    "distances.csv": _distances,
    "agreement.csv": _agreement,
}


def export(site: Site, folder: Path) -> list[Path]:
    """Writes every table to `folder`, replacing only files that an earlier export wrote."""
    for name, table in TABLES.items():
        if (folder / name).exists():
            with (folder / name).open("rb") as existing:
                if existing.readline(4096) != next(table(site)).encode():
                    raise WalkatlasError(
                        f"{folder / name} is not a table that walkatlas wrote, so nothing was written. "
                        "Give --out another folder."
                    )
    for name, table in TABLES.items():
        with replacing(folder / name) as temporary, temporary.open("w", encoding="utf-8", newline="") as file:
            file.writelines(table(site))
    return [folder / name for name in TABLES]
