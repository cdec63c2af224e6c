"""A small site as one HTML file, whose script unpacks the others in the browser."""

import base64
import hashlib
from pathlib import Path
from typing import Any

from rich.filesize import decimal

from walkatlas.bundle.manifest import file_reader
from walkatlas.bundle.storage import read_record
from walkatlas.errors import WalkatlasError
from walkatlas.pages.html import UNPACKER, study_for_templates
from walkatlas.pages.links import VIEWER
from walkatlas.pages.templates import Templates

MOST_BYTES = 100_000_000
"""A browser holds all of the page in memory, several times over."""


def _packed(manifest: dict[str, Any]) -> list[str]:
    """The viewer reads only the records' script twins."""
    return sorted(name for name in manifest["files"] if not name.endswith(".msgpack"))


def page_size(folder: Path, manifest: dict[str, Any]) -> int:
    return sum((folder / name).stat().st_size for name in _packed(manifest)) * 4 // 3


def single_page(folder: Path, manifest: dict[str, Any]) -> str:
    if (size := page_size(folder, manifest)) > MOST_BYTES:
        raise WalkatlasError(
            f"As one page, {folder} would take {decimal(size)}, and the limit is {decimal(MOST_BYTES)}. "
            "Archive it as a .zip, or lower pictures.walks or pictures.size and rebuild."
        )
    script, read = (VIEWER / UNPACKER).read_text("utf-8"), file_reader(folder, manifest)
    site = read_record(folder, manifest["files"], manifest["site"])
    return Templates({}).render(
        "single.html",
        study=study_for_templates(folder, manifest["files"], site["studies"][0]),
        files={name: base64.b64encode(read(name)).decode() for name in _packed(manifest)},
        script=script,
        digest=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )
