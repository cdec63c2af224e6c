"""The cache: arrays stored under a hash of everything that went into them."""

import contextlib
import hashlib
import io
import os
import zipfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import msgpack
import numpy as np
from filelock import BaseFileLock, FileLock

from walkatlas.caching.locations import default_cache
from walkatlas.caching.own_code import own_code
from walkatlas.files import PathLike, replacing

Arrays = dict[str, np.ndarray]


def digest(*parts: object) -> str:
    """A hash of arrays, bytes, plain values, and lists and dictionaries of them."""
    state = hashlib.sha256()

    def feed(part: object) -> None:
        if isinstance(part, np.ndarray):
            state.update(f"array {part.dtype} {part.shape};".encode())
            state.update(np.ascontiguousarray(part).reshape(-1).view(np.uint8).data)
        elif isinstance(part, bytes):
            state.update(b"bytes %d;%s" % (len(part), part))
        elif isinstance(part, dict):
            feed(sorted(part.items()))
        elif isinstance(part, list | tuple):
            state.update(b"list %d;" % len(part))
            for item in part:
                feed(item)
        else:
            state.update(f"{part!r};".encode())

    feed(parts)
    return state.hexdigest()[:32]


class Cache:
    """Safe to share between processes: an entry appears whole, and a lock keeps two from making it."""

    def __init__(self, folder: PathLike | None = None) -> None:
        self.folder = Path(folder or default_cache()).expanduser()
        self.downloads = self.folder / "downloads"
        self.arrays = self.folder / "arrays"
        self.fetched: dict[tuple[str, str | None], tuple[Path, str]] = {}
        """The file and hash that each address and checksum have given. A build asks once, and keeps to the answer."""

    def path(self, key: str) -> Path:
        return self.arrays / key[:2] / f"{key}.npz"

    def get(self, key: str) -> Arrays | None:
        """The entry, or None if it is absent or damaged (a zip file carries its own checksums)."""
        try:
            with zipfile.ZipFile(self.path(key)) as stored:
                arrays = {
                    name.removesuffix(".npy"): np.load(io.BytesIO(stored.read(name))) for name in stored.namelist()
                }
        except Exception:
            return None
        self.mark_used(key)
        # The checksums cover the arrays but not the list of them.
        return arrays if str(arrays.pop("key", None)) == digest(key, sorted(arrays)) else None

    def mark_used(self, key: str) -> None:
        """Pruning goes by the time of last use."""
        with contextlib.suppress(OSError):
            os.utime(self.path(key))

    def put(self, key: str, arrays: Arrays) -> None:
        with replacing(self.path(key)) as temporary, temporary.open("wb") as file:
            np.savez(file, key=digest(key, sorted(arrays)), **arrays)  # type: ignore[arg-type]

    def lock(self, key: str) -> BaseFileLock:
        """Held while an entry is being made. The system frees it if the process dies."""
        path = self.path(key).with_suffix(".lock")
        path.parent.mkdir(parents=True, exist_ok=True)
        return FileLock(path)

    def remember(self, parts: object, compute: Callable[[], Arrays]) -> Arrays:
        """The entry for the inputs `parts` and the code of `compute`, made by the first process to want it."""
        return self._entry(digest(parts, own_code(compute, Cache)), compute)

    def remember_record(self, parts: object, compute: Callable[[], Any]) -> Any:
        """As `remember`, for plain values."""
        return _unpacked(self._entry(digest(parts, own_code(compute, Cache)), lambda: _packed(compute())))

    def _entry(self, key: str, compute: Callable[[], Arrays]) -> Arrays:
        if (found := self.get(key)) is not None:
            return found
        with self.lock(key):
            if (found := self.get(key)) is None:
                self.put(key, found := compute())
        return found

    @contextlib.contextmanager
    def editing(self, parts: object) -> Iterator[dict[str, Any]]:
        """A record, empty at first, that one process at a time may read and change."""
        key = digest(parts)
        with self.lock(key):
            stored = self.get(key) or _packed({})
            yield (record := _unpacked(stored))
            if record != _unpacked(stored):
                self.put(key, _packed(record))


def _packed(record: dict[str, Any]) -> Arrays:
    return {"record": np.frombuffer(msgpack.packb(record), np.uint8)}


def _unpacked(arrays: Arrays) -> dict[str, Any]:
    return msgpack.unpackb(arrays["record"].data)
