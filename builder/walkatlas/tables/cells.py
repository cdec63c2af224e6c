"""What the cells of a spreadsheet mean: numbers in either convention, blanks and keys."""

import re
import unicodedata

from walkatlas.attributes import fold

WORDS = dict.fromkeys(["yes", "y", "true"], 1.0) | dict.fromkeys(["no", "n", "false"], 0.0)
BLANKS = {"", "na", "n/a", "#n/a", "nan", "null", "-", "–", "—", ".", ".."}
FAULTS = {"#div/0!", "#value!", "#ref!", "#num!", "#name?", "#null!"}
"""What a failed formula leaves in a CSV file. In a workbook, the same cell reads as empty."""
MARKS = {".": ",", ",": "."}
"""Each decimal mark, with the mark for thousands that goes with it."""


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
