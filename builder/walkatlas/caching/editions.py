"""Giving up a network's cached results when it turns out to have changed in a way that its hash did not show."""

import uuid
from pathlib import Path

import numpy as np

from walkatlas.caching.own_code import own_code
from walkatlas.caching.reads import Reads, file_hash
from walkatlas.caching.store import Cache, digest

TOLERANCE = 1e-3
"""Of an output's largest value. Devices differ by about a hundredth of this."""
LEAST_SCALE = 0.01
"""An output that is smaller than this share of the largest is compared at that scale, as it may be all rounding."""


class Edition:
    """One state of a user's network. Its `name` is in the network's key, and so in that of every result from it.

    The cache holds the current name for each hash, and under each name the evidence of how the network behaved: the
    files that it read while rendering, and its outputs for a few frames. Names are random, so an edition whose evidence
    is refuted, pruned or damaged is never used again.
    """

    def __init__(self, cache: Cache, parts: object, reads: Reads) -> None:
        """`parts` are the network's hashes. It must have been run, so that `reads` knows what it reads."""
        self._cache, self._folder = cache, reads.folder
        self._current = ("edition", parts, reads.hashes(cache), own_code(Edition))
        with cache.editing(self._current) as current:
            with cache.editing(("evidence", current.get("name"))) as evidence:
                holds = bool(evidence) and all(
                    file_hash(self._folder / name, cache) == known for name, known in evidence["files"].items()
                )
            if not holds:
                current["name"] = uuid.uuid4().hex
                with cache.editing(("evidence", current["name"])) as evidence:
                    evidence.update(files={}, outputs={})
        self.name: str = current["name"]

    def add_files(self, paths: set[Path]) -> None:
        with self._cache.editing(("evidence", self.name)) as evidence:
            for path in paths if evidence else ():
                name = path.relative_to(self._folder) if path.is_relative_to(self._folder) else path
                evidence["files"].setdefault(str(name), file_hash(path, self._cache))

    def confirm(self, outputs: dict[str, np.ndarray]) -> bool:
        """Whether the outputs [E], by frame, are as before. New frames are added; a difference ends the edition."""
        with self._cache.editing(("evidence", self.name)) as evidence:
            stored = evidence.get("outputs", {})
            pairs = [(np.frombuffer(stored[key], np.float32), outputs[key]) for key in outputs if key in stored]
            if evidence and _agree(pairs):
                stored |= {key: row.astype(np.float32).tobytes() for key, row in outputs.items() if key not in stored}
                return True
        with self._cache.editing(self._current) as current:
            # Another process may already have begun the next.
            if current.get("name") == self.name:
                current.clear()
        return False

    def mark_used(self) -> None:
        """Pruning takes the least recently used first, and the edition must outlast its results."""
        for parts in (self._current, ("evidence", self.name)):
            self._cache.mark_used(digest(parts))


def _agree(pairs: list[tuple[np.ndarray, np.ndarray]]) -> bool:
    if not pairs or any(old.shape != new.shape for old, new in pairs):
        return not pairs
    old, new = map(np.stack, zip(*pairs, strict=True))
    scale = np.abs(old).max(0)
    return bool((np.abs(new - old) <= TOLERANCE * np.maximum(scale, LEAST_SCALE * scale.max())).all())
