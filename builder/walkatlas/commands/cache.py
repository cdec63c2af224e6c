"""`walkatlas cache`: what the cache holds, and making it smaller."""

import contextlib
import time
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from rich.filesize import decimal

from walkatlas.caching.store import Cache
from walkatlas.commands import UNUSED_DAYS
from walkatlas.errors import WalkatlasError, file_errors
from walkatlas.files import PARTIAL, PathLike

DAY = 86_400
HEX = "[0-9a-f]"


class Entry(NamedTuple):
    used: float
    size: int
    path: Path


def _entries(folder: Path, *patterns: str) -> Iterator[Entry]:
    for pattern in patterns:
        for path in folder.glob(pattern):
            # A build beside this one may have just replaced it.
            with contextlib.suppress(FileNotFoundError):
                if path.is_file():
                    yield Entry(path.stat().st_mtime, path.stat().st_size, path)


def _results(cache: Cache) -> list[Entry]:
    """By their names' form, so that nothing else in a folder given as --cache is ever touched."""
    return sorted(_entries(cache.arrays, f"{HEX * 2}/{HEX * 32}.npz"))


def _downloads(cache: Cache) -> list[Entry]:
    return sorted(_entries(cache.downloads, f"{HEX * 16}/*"))


def _total(entries: list[Entry]) -> str:
    return f"{decimal(sum(entry.size for entry in entries))} in {len(entries):,} files"


@file_errors()
def show(*, cache: PathLike | None = None) -> str:
    """Says where the cache is and what it holds."""
    store = Cache(cache)
    results = _results(store)
    stale = sum(entry.size for entry in results if entry.used < time.time() - UNUSED_DAYS * DAY)
    lines = [
        f"Folder     {store.folder}",
        f"Results    {_total(results)}, of which {decimal(stale)} unused for {UNUSED_DAYS} days",
        f"Downloads  {_total(_downloads(store))}",
    ]
    return "\n".join(lines)


@file_errors()
def prune(
    *, cache: PathLike | None = None, days: float = UNUSED_DAYS, gigabytes: float | None = None, downloads: bool = False
) -> str:
    """Deletes results unused for `days`, then the least recently used beyond `gigabytes`. A build remakes them."""
    if days < 0 or (gigabytes is not None and gigabytes < 0):
        raise WalkatlasError("--days and --gigabytes must be 0 or more. Nothing was deleted.")
    store = Cache(cache)
    results, now = _results(store), time.time()
    left, doomed = sum(entry.size for entry in results), []
    for entry in results:
        if entry.used <= now - days * DAY or (gigabytes is not None and left > gigabytes * 1e9):
            doomed.append(entry)
            left -= entry.size
    abandoned = _entries(store.arrays, f"{HEX * 2}/.{HEX * 32}.npz.*{PARTIAL}", f"{HEX * 2}/{HEX * 32}.lock")
    doomed += [entry for entry in abandoned if entry.used < now - DAY]
    doomed += _downloads(store) if downloads else []
    for entry in doomed:
        entry.path.unlink(missing_ok=True)
    return f"Deleted {_total(doomed)}. {decimal(left)} of results remain."
