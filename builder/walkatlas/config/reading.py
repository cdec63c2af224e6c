"""Reading `walkatlas.toml`."""

import re
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from pydantic_core import ErrorDetails

from walkatlas.config.fields import as_written
from walkatlas.config.validation import S, validated
from walkatlas.errors import WalkatlasError
from walkatlas.files import PathLike, read_text

NAME = "walkatlas.toml"
TOP_LEVEL = ("title", "description", "live", "live_for", "precision")
SLIPS = {
    "[“”‘’]": 'Write straight quotes (") in place of curly ones.',
    r"[^\S \t]": "It holds a no-break space or the like, as text copied from a page may. Type the spaces again.",
    "^```": "Remove the lines of ``` that were copied with the example.",
    r"\\": "In a path, write / for each backslash.",
    r"=\s*(True|False)\b": "Write true or false in small letters.",
}
"""What a line that cannot be read may hold, and the remedy."""


def _layout_advice(error: ErrorDetails) -> str | None:
    location, kind = error["loc"], error["type"]
    if kind == "extra_forbidden" and location[1:] and location[-1] in TOP_LEVEL:
        return "this is a top-level key. Move it above the first [section]."
    if kind == "model_type" or (kind == "list_type" and len(location) == 1):
        brackets = f"[{location[0]}]" if kind == "model_type" and len(location) == 1 else f"[[{location[0]}]]"
        return f"write this section under the heading {brackets}."
    return None


def load_config(folder: Path, schema: type[S]) -> S:
    path = folder / NAME
    if not path.is_file():
        folder = folder.resolve()
        remedy = "Name a study's folder, or start one with `walkatlas init DIR`."
        remedy = f"Did you mean {folder.parent}?" if (folder.parent / NAME).is_file() else remedy
        raise WalkatlasError(f"There is no {NAME} in {folder}. {remedy}")
    text = read_text(path)
    try:
        data = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        at = re.search(r"at line (\d+)", str(error))
        line = text.split("\n")[int(at[1]) - 1 if at else -1]
        remedy = next((remedy for slip, remedy in SLIPS.items() if re.search(slip, line)), "Correct it.")
        raise WalkatlasError(f"{path} is not valid TOML: {error}.\n  {line[:200]}\n{remedy}") from None
    return validated(schema, data, str(path), folder, _layout_advice)


def read_config(source: PathLike | Mapping[str, Any], schema: type[S]) -> tuple[Path, S]:
    """The study's folder and config, from that folder, its file, or a dictionary."""
    if isinstance(source, Mapping):
        return Path(), validated(schema, as_written(source), "The config", Path(), _layout_advice)
    folder = Path(source).parent if Path(source).name == NAME else Path(source)
    return folder, load_config(folder, schema)
