"""An author's own labels for seeds, from a table as spreadsheets save it."""

import csv
import io
import re
from pathlib import Path
from typing import NamedTuple

import numpy as np

from walkatlas.attributes import fold
from walkatlas.errors import WalkatlasError, suggest
from walkatlas.files import read_text
from walkatlas.schema import RESERVED_SEEDS

WORDS = dict.fromkeys(["yes", "y", "true"], 1.0) | dict.fromkeys(["no", "n", "false"], 0.0)
BLANKS = {"", "na", "n/a", "#n/a", "nan", "null", "-"}
SEPARATORS = ",;\t|"


class Labels(NamedTuple):
    column: str
    seeds: np.ndarray
    values: np.ndarray
    blanks: int


def _table(path: Path) -> tuple[list[str], list[tuple[int, list[str]]]]:
    """The header, which is the first row with a `seed` cell and another, and the numbered rows after it."""
    text = read_text(path)
    for separator in SEPARATORS:
        try:
            reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
            rows = [(reader.line_num, [cell.strip() for cell in row]) for row in reader if any(map(str.strip, row))]
        except csv.Error as error:
            raise WalkatlasError(f"{path} is not a CSV or TSV table: {error}.") from None
        for at, (_, row) in enumerate(rows):
            if "seed" in map(fold, row) and sum(map(bool, row)) > 1:
                return row, rows[at + 1 :]
    raise WalkatlasError(f'{path} has no header row with a "seed" column and a column of labels.')


def _number(cell: str) -> float | None:
    if fold(cell) in WORDS:
        return WORDS[fold(cell)]
    # A comma before exactly three digits may mark thousands or decimals.
    text = cell.replace("−", "-")
    text = text if re.fullmatch(r"[-+]?[1-9]\d{0,2},\d{3}", text) else text.replace(",", ".")
    return float(text) if re.fullmatch(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d{1,2})?", text) else None


def read_labels(path: Path, column: str | None, fallback: str) -> Labels:
    """The labels in `column` or, without one, in the only other column or the one called `fallback`."""
    header, rows = _table(path)
    folded, others = list(map(fold, header)), [name for name in header if name and fold(name) != "seed"]
    column = column or (others[0] if len(others) == 1 else fallback)
    if fold(column) not in map(fold, others):
        raise WalkatlasError(f'{path} has no column "{column}". {suggest(column, others)}')
    if repeated := [name for name in ("seed", column) if folded.count(fold(name)) > 1]:
        raise WalkatlasError(f'{path} has two columns called "{repeated[0]}". Rename one.')
    labels: dict[int, float] = {}
    blanks = 0
    for line, row in rows:
        if any(row[len(header) :]):
            raise WalkatlasError(
                f"{path}, line {line}: the row has more cells than the header. Quote any cell that holds a comma."
            )
        cells = dict(zip(folded, row, strict=False))
        seed_cell, cell = cells.get("seed", ""), cells.get(fold(column), "")
        if fold(cell) in BLANKS:
            blanks += 1
            continue
        seed, value = _number(seed_cell), _number(cell)
        if seed is None or fold(seed_cell) in WORDS or not seed.is_integer() or not 0 <= seed < RESERVED_SEEDS:
            raise WalkatlasError(
                f'{path}, line {line}: "{seed_cell}" is not a seed. Write a whole number, such as 1234.'
            )
        if value is None:
            raise WalkatlasError(
                f'{path}, line {line}: "{cell}" in the column "{column}" is not a plain number, yes or no.'
            )
        if labels.setdefault(int(seed), value) != value:
            raise WalkatlasError(f"{path}, line {line}: seed {seed_cell} has already been given another label.")
    seeds = np.array(sorted(labels), int)
    return Labels(header[folded.index(fold(column))], seeds, np.array([labels[seed] for seed in seeds]), blanks)
