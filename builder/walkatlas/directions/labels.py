"""An author's own labels for seeds."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from walkatlas.attributes import fold
from walkatlas.config.fields import RESERVED_SEEDS
from walkatlas.errors import WalkatlasError
from walkatlas.tables import WORDS, is_blank, read_table


class Labels(NamedTuple):
    column: str
    seeds: np.ndarray
    values: np.ndarray
    blanks: int


def read_labels(path: Path, column: str | None, fallback: str) -> Labels:
    """The labels in `column` or, without one, in the only other column or the one called `fallback`."""
    table = read_table(path, ["seed"])
    if not table.has("seed"):
        raise WalkatlasError(f'{path} has no header row with a "seed" column and a column of labels.')
    others = [name for name in table.header if name and fold(name) != "seed"]
    at = table.column(column or (others[0] if len(others) == 1 else fallback))
    rows = [row for row in table.rows if not is_blank(row.cells[at])]
    labels: dict[int, float] = {}
    for row, seed, value in zip(rows, table.numbers("seed", rows), table.numbers(table.header[at], rows), strict=True):
        cell = row.cells[table.column("seed")]
        if fold(cell) in WORDS or not seed.is_integer() or not 0 <= seed < RESERVED_SEEDS:
            raise WalkatlasError(
                f'{path}, line {row.line}: "{cell}" is not a seed. Write a whole number, such as 1234.'
            )
        if labels.setdefault(int(seed), value) != value:
            raise WalkatlasError(f"{path}, line {row.line}: seed {cell} has already been given another label.")
    seeds = np.array(sorted(labels), int)
    return Labels(table.header[at], seeds, np.array([labels[seed] for seed in seeds]), len(table.rows) - len(rows))
