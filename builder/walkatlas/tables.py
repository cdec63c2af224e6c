"""The one reader for an author's tables: CSV, TSV and workbooks, as spreadsheets save them."""

import csv
import io
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from walkatlas.attributes import fold
from walkatlas.errors import WalkatlasError, suggest
from walkatlas.files import read_text

WORDS = dict.fromkeys(["yes", "y", "true"], 1.0) | dict.fromkeys(["no", "n", "false"], 0.0)
BLANKS = {"", "na", "n/a", "#n/a", "nan", "null", "-", "–", "—", ".", ".."}
FAULTS = {"#div/0!", "#value!", "#ref!", "#num!", "#name?", "#null!"}
"""What a failed formula leaves in a CSV file. In a workbook, the same cell reads as empty."""
MARKS = {".": ",", ",": "."}
"""Each decimal mark, with the mark for thousands that goes with it."""
SEPARATORS = ",;\t|"
WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
HEADER_WITHIN = 50
"""The header is among this many of the first filled rows."""
TELLING_ROWS = 200


def is_blank(cell: str) -> bool:
    return fold(cell) in BLANKS | FAULTS


def readings(cell: str) -> dict[str, float]:
    """The cell's value under each decimal mark with which it is a number."""
    if fold(cell) in WORDS:
        return dict.fromkeys(MARKS, WORDS[fold(cell)])
    text = "".join(sign for sign in cell if unicodedata.category(sign) != "Sc").replace("−", "-")
    text = re.sub(r"^\((.*)\)$", r"-\1", text.strip())
    scale = 100 if text.endswith("%") else 1
    text = re.sub(r"^([-+]?)\s+", r"\1", text.removesuffix("%").strip())
    found = {}
    for point, comma in MARKS.items():
        whole = rf"\d+|[1-9]\d{{0,2}}([{comma}\s'’]\d{{3}})+"
        if re.fullmatch(rf"[-+]?(({whole})([{point}]\d*)?|[{point}]\d+)([eE][-+]?\d{{1,2}})?", text):
            found[point] = float(re.sub(rf"[{comma}\s'’]", "", text).replace(point, ".")) / scale
    return found


def as_key(cell: str) -> str:
    """The form in which keys and file names are compared. A spreadsheet turns 007 into 7, or into 7.0."""
    text = " ".join(unicodedata.normalize("NFC", cell).casefold().split())
    return re.sub(r"^0*(\d+)([.,]0)?$", r"\1", text)


class Row(NamedTuple):
    line: int
    cells: list[str]


@dataclass(frozen=True)
class Table:
    path: Path
    header: list[str]
    rows: list[Row]
    """The filled rows below the header, each as wide as it."""
    usual_point: bool
    """Whether the format says that 1.234 is a decimal, as a workbook or a file separated by commas does."""

    def has(self, name: str) -> bool:
        return fold(name) in map(fold, self.header)

    def column(self, name: str) -> int:
        found = [at for at, own in enumerate(self.header) if fold(own) == fold(name)]
        if not found:
            raise WalkatlasError(f'{self.path} has no column "{name}". {suggest(name, filter(None, self.header))}')
        if len(found) > 1:
            raise WalkatlasError(f'{self.path} has two columns called "{name}". Rename one.')
        return found[0]

    def numbers(self, name: str, rows: Sequence[Row], decimal: str | None = None, ranked: bool = False) -> np.ndarray:
        """The column's values [len(rows)], NaN where blank.

        A cell such as 1,234 is read as the rest of its column, or else of the table, is written. If nothing tells,
        it is refused, unless the values will only be `ranked` and both readings rank them alike.
        """
        at = self.column(name)
        values, doubtful, told = {mark: np.full(len(rows), np.nan) for mark in MARKS}, [], set[str]()
        for place, (line, cells) in enumerate(rows):
            if is_blank(cells[at]):
                continue
            if not (found := readings(cells[at])):
                raise WalkatlasError(
                    f'{self.path}, line {line}: "{cells[at]}" in the column "{name}" is not a plain number, yes or '
                    "no. Correct it, or empty the cell."
                )
            if len(found) == 1:
                told.update(found)
            elif len(set(found.values())) > 1:
                doubtful.append((line, cells[at]))
            for mark, column in values.items():
                column[place] = found.get(mark, next(iter(found.values())))
        if doubtful and not told:
            others = (readings(cell) for row in self.rows[:TELLING_ROWS] for cell in row.cells)
            told = {mark for found in others if len(found) == 1 for mark in found}
        if decimal or len(told) == 1:
            return values[decimal or told.pop()]
        first, second = (np.unique(column, return_inverse=True)[1] for column in values.values())
        alike = ranked and np.array_equal(first, second)
        if doubtful and not alike and not (self.usual_point and all("." in cell for _, cell in doubtful)):
            line, cell = doubtful[0]
            option = ', or set decimal = "." or "," under [photos]' if ranked else ""
            raise WalkatlasError(
                f'{self.path}, line {line}: "{cell}" in the column "{name}" may have a mark for thousands or for '
                f"decimals. Save the column without marks for thousands{option}."
            )
        return values["."]


def _text(cell: object) -> str:
    return str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell).strip()


def _grids(path: Path) -> Iterator[tuple[list[Row], bool]]:
    """The rows of each sheet or, for a text file, under each separator; and their `usual_point`."""
    if path.suffix.lower() in WORKBOOKS:
        from python_calamine import CalamineError, CalamineWorkbook

        try:
            with CalamineWorkbook.from_path(path) as book:
                sheets = [book.get_sheet_by_name(name).to_python(skip_empty_area=False) for name in book.sheet_names]
        except CalamineError as error:
            raise WalkatlasError(f"{path} cannot be read as a workbook ({error}). Save it again.") from None
        for sheet in sheets:
            yield [Row(line, list(map(_text, cells))) for line, cells in enumerate(sheet, 1)], True
        return
    text = read_text(path)
    for separator in SEPARATORS:
        reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
        try:
            yield [Row(reader.line_num, list(map(_text, cells))) for cells in reader], separator == ","
        except csv.Error as error:
            raise WalkatlasError(f"{path} is not a CSV or TSV table: {error}.") from None


def read_table(path: Path, wanted: Sequence[str]) -> Table:
    """The table whose header holds most of the `wanted` names. That finds the sheet, the separator and the row."""
    names, best, table = set(map(fold, wanted)), (0, 0.0, 0), None
    for grid, usual_point in _grids(path):
        rows = [row for row in grid if any(row.cells)]
        widths = Counter(len(row.cells) for row in rows)
        for at, (_, cells) in enumerate(rows[:HEADER_WITHIN]):
            # A title may hold a wanted word too, but few rows are as wide as it, or fewer of its cells are filled.
            merit = (len(names & set(map(fold, cells))), widths[len(cells)] / len(rows), sum(map(bool, cells)))
            if merit[2] > 1 and merit > best:
                best, table = merit, Table(path, cells, rows[at + 1 :], usual_point)
    if table is None:
        raise WalkatlasError(f"{path} has no header row of two or more columns. Name a CSV, TSV or xlsx table.")
    width = len(table.header)
    for line, cells in table.rows:
        if best[0] and any(cells[width:]):
            raise WalkatlasError(
                f"{path}, line {line}: the row has more cells than the header. Quote any cell that holds a comma."
            )
    rows = [Row(line, (cells + [""] * width)[:width]) for line, cells in table.rows if cells != table.header]
    return Table(path, table.header, rows, table.usual_point)
