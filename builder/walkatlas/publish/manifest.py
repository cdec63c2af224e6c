"""A site's manifest: its format, the names of its root records, and the hash of every file."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from walkatlas.errors import WalkatlasError
from walkatlas.impostors import refuse_impostor

FORMAT = 2
READABLE = range(1, FORMAT + 1)
"""A later format only adds optional keys, so an upgraded site keeps its earlier records as they are."""
MANIFEST = "manifest.json"
PAGE = "index.html"
DEFAULT_FOLDER = "public"
"""Where a site is within its study's folder."""
MOST_BYTES = 500_000_000
"""Of a manifest or a record, each of which is read whole."""
REMEDY = "Copy the whole site again, or rebuild it."


def manifest_bytes(roots: Mapping[str, str], files: Mapping[str, str]) -> bytes:
    manifest = {"made_by": "walkatlas", "format": FORMAT, **roots, "files": files}
    return json.dumps(manifest, indent=0, sort_keys=True).encode()


def read_whole(path: Path) -> bytes:
    if path.stat().st_size > MOST_BYTES:
        raise WalkatlasError(f"{path} is larger than any that walkatlas writes. {REMEDY}")
    return path.read_bytes()


def read_manifest(folder: Path) -> dict[str, Any] | None:
    """The folder's manifest, or None if it has no whole one that walkatlas wrote."""
    try:
        manifest = json.loads(read_whole(folder / MANIFEST))
    except (FileNotFoundError, NotADirectoryError, IsADirectoryError, ValueError, RecursionError):
        return None
    if not isinstance(manifest, dict) or manifest.get("made_by") != "walkatlas":
        return None
    files = manifest.get("files")
    whole = isinstance(files, dict) and all(name.isprintable() and isinstance(files[name], str) for name in files)
    return manifest if whole else None


def open_manifest(site: Path) -> tuple[Path, dict[str, Any]]:
    """The folder and manifest of a site that a user names, by its folder, its page or its study's folder."""
    folder = site.parent if site.name == PAGE else site
    if folder.is_file():
        raise WalkatlasError(f"{folder} is a file. Name a site's folder; unzip an archive first.")
    if not (folder / MANIFEST).exists() and (folder / DEFAULT_FOLDER / MANIFEST).is_file():
        folder /= DEFAULT_FOLDER
    if not (folder / MANIFEST).is_file():
        raise WalkatlasError(
            f"{folder} is not a walkatlas site: it has no {MANIFEST}. Name the folder that `walkatlas build` wrote."
        )
    refuse_impostor(folder / MANIFEST)
    manifest = read_manifest(folder) or {}
    if isinstance(version := manifest.get("format"), int) and version > FORMAT:
        raise WalkatlasError(
            f"{folder} is in format {version}, and this walkatlas reads up to {FORMAT}. Install a newer walkatlas."
        )
    if version not in READABLE or not all(isinstance(manifest.get(root), str) for root in ("index", "site")):
        raise WalkatlasError(f"{folder / MANIFEST} is damaged, or is not that of a walkatlas site. {REMEDY}")
    return folder, manifest


@contextmanager
def trusting_format(folder: Path) -> Iterator[None]:
    """For code that takes a stored site's records to follow the format.

    Their hashes catch any damage, but another program may have written records and manifest alike.
    """
    try:
        yield
    except WalkatlasError:
        raise
    except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError) as error:
        raise WalkatlasError(
            f"The records of {folder} do not follow the format ({repr(error)[:200]}). {REMEDY}"
        ) from error
