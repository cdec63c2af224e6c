"""Rendering codes in chunks, of which the cache keeps each measure apart."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from torch import Tensor

from walkatlas.caching.identity import check_finite
from walkatlas.caching.own_code import own_code
from walkatlas.caching.store import Arrays, Cache, digest
from walkatlas.progress import Reporter, no_progress
from walkatlas.render.codes import Codes
from walkatlas.render.frames import FINITE, OWN_IMAGE, Batches, FrameSource
from walkatlas.render.measures import Measure
from walkatlas.render.sharing import share_out

WALKS = 32
"""Codes to a chunk of walks. Chunks are fixed ranges, so that the batch size never changes a key."""
STILLS = 256
"""Codes to a chunk of the population."""

Products = dict[str, Arrays]
"""What a chunk yields, by each measure's `product`. Rows [N, T, ...] are under "rows"."""


@dataclass(frozen=True)
class Chunk:
    source: FrameSource
    codes: Codes
    t: np.ndarray
    first: int
    """The position of its first code among all."""
    measures: Sequence[Measure]

    @cached_property
    def key(self) -> str:
        return digest(self.source.key(self.codes, self.t), self.codes.key(), own_code(self.source, Renderer).key)

    def count(self, measure: Measure) -> int:
        """How many of the chunk's codes the measure keeps."""
        limit = len(self.codes) if measure.walks is None or not measure.keep else measure.walks - self.first
        return min(len(self.codes), limit)

    def key_of(self, measure: Measure) -> str:
        return digest(self.key, measure.product, self.count(measure), own_code(measure.take, measure.keep).key)


def chunks_of(
    source: FrameSource, codes: Codes, measures: Sequence[Measure], t: np.ndarray = OWN_IMAGE, size: int = WALKS
) -> list[Chunk]:
    return [
        Chunk(source, codes[at : at + size], t, at, [m for m in measures if m.walks is None or at < m.walks])
        for at in range(0, len(codes), size)
    ]


class Measured(NamedTuple):
    """A chunk's rows, still on the device."""

    chunk: Chunk
    measures: Sequence[Measure]
    steps: np.ndarray
    """The chunk's, and 0 if a measure needs the centre."""
    rows: dict[str, Tensor]
    centres: Products
    """The rows at t = 0, where they came from the cache and not from the device."""


@dataclass(frozen=True)
class Renderer:
    batches: Batches
    cache: Cache
    reporter: Reporter
    threads: int = 0
    """How many chunks are copied, encoded and stored while the device renders the next."""

    def render(self, label: str, chunks: Sequence[Chunk], wait: bool = True) -> None:
        """Puts in the cache what it lacks. Without `wait`, other processes may still be at work on some of it."""
        lacking = {chunk.key: chunk for chunk in chunks if self._lacking(chunk)}
        total = sum(len(chunk.codes) for chunk in chunks)
        cached = total - sum(len(chunk.codes) for chunk in lacking.values())
        steps = len(chunks[0].t) - (chunks[0].source.centre is not None and 0 in chunks[0].t) if chunks else 0
        with self.reporter.bar(label, total, cached, steps) as advance:

            def measure(chunk: Chunk) -> Measured:
                return self._measure(chunk, self._lacking(chunk), advance)

            share_out(self.cache, lacking, measure, self._store, self.threads, wait)

    def read(self, chunk: Chunk, measures: Sequence[Measure] | None = None) -> Products:
        """A chunk's products, or those of some of its measures. Any that is absent or damaged is rendered now."""
        wanted = chunk.measures if measures is None else measures
        found = {m.product: arrays for m in wanted if (arrays := self.cache.get(chunk.key_of(m))) is not None}
        return found | self._store(self._measure(chunk, [m for m in wanted if m.product not in found], no_progress))

    def stream(self, label: str, chunks: Sequence[Chunk]) -> Iterator[Products]:
        """Each chunk's products, in order."""
        self.render(label, chunks)
        return map(self.read, chunks)

    def _lacking(self, chunk: Chunk) -> list[Measure]:
        return [measure for measure in chunk.measures if not self.cache.path(chunk.key_of(measure)).exists()]

    def _measure(self, chunk: Chunk, measures: Sequence[Measure], advance: Callable[[int], None]) -> Measured:
        if not measures:
            advance(len(chunk.codes))
            return Measured(chunk, (), chunk.t, {}, {})
        steps = np.union1d(chunk.t, [0]) if any(measure.paired for measure in measures) else chunk.t
        centres: Products = {}
        if chunk.source.centre is not None and 0 in steps:
            raw = [measure.raw for measure in measures]
            centres = self.read(Chunk(chunk.source.centre, chunk.codes, OWN_IMAGE, chunk.first, raw))
        rendered = steps[steps != 0] if centres else steps
        rows = self.batches.measure(chunk.source, chunk.codes, rendered, measures, advance)
        return Measured(chunk, measures, steps, rows, centres)

    def _store(self, measured: Measured) -> Products:
        chunk, measures, steps, taken, centres = measured
        products, middle = Products(), int(np.abs(steps).argmin())
        if measures:
            check_finite(taken[FINITE.key].float().cpu().numpy(), FINITE.name)
        for measure in measures:
            rows, count = taken[measure.key].cpu().numpy(), chunk.count(measure)
            check_finite(rows, measure.name)
            if centres:
                rows = np.insert(rows, middle, centres[measure.key]["rows"][:, 0], axis=1)
            walked = rows[:, np.isin(steps, chunk.t)] if len(steps) > len(chunk.t) else rows
            arrays = measure.keep(walked[:count], rows[:count, middle]) if measure.keep else {"rows": walked}
            self.cache.put(chunk.key_of(measure), arrays)
            products[measure.product] = arrays
        return products
