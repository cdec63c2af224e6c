"""Streaming codes through the networks in cached chunks, shared out among processes."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from filelock import Timeout
from torch import Tensor

from walkatlas.cache import Arrays, Cache, digest
from walkatlas.fingerprint import check_finite
from walkatlas.progress import Reporter
from walkatlas.render.codes import Codes
from walkatlas.render.edits import Edit
from walkatlas.render.frames import FINITE, Frames
from walkatlas.render.measures import Measure
from walkatlas.render.spaces import Model

WALKS = 32
"""Codes to a chunk of walks. Chunks are fixed ranges, so that the batch size never changes a key."""
STILLS = 256
"""Codes to a chunk of the population."""
IN_FLIGHT = 4

Products = dict[str, Arrays]
"""What a chunk yields, by each measure's `product`. Rows [N, T, ...] are under "rows"."""


@dataclass(frozen=True)
class Chunk:
    model_key: str
    first: int
    codes: Codes
    measures: Sequence[Measure]
    edit: Edit | None = None
    t: np.ndarray | None = None

    @cached_property
    def key(self) -> str:
        walk = None if self.edit is None or self.t is None else self.edit.key(self.codes, self.t)
        return digest(self.model_key, self.codes.key(), walk)

    def count(self, measure: Measure) -> int:
        """How many of the chunk's codes the measure keeps."""
        limit = len(self.codes) if measure.walks is None or not measure.keep else measure.walks - self.first
        return min(len(self.codes), limit)

    def keys(self) -> dict[str, str]:
        return {m.product: digest(self.key, m.product, self.count(m)) for m in self.measures}


@dataclass
class Renderer:
    model: Model
    key: str
    """Identifies the generator, with its truncation."""
    frames: Frames
    cache: Cache
    reporter: Reporter
    rank: int = 0
    ranks: int = 1
    overlap: bool = False
    """Whether threads copy, encode and store one chunk while the device renders the next."""

    def chunks(
        self,
        codes: Codes,
        measures: Sequence[Measure],
        edit: Edit | None = None,
        t: np.ndarray | None = None,
        size: int = WALKS,
    ) -> list[Chunk]:
        """The chunks of the codes' walks or, with no edit, of their own images (T is then 1)."""
        return [
            Chunk(
                self.key, at, codes[at : at + size], [m for m in measures if m.walks is None or at < m.walks], edit, t
            )
            for at in range(0, len(codes), size)
        ]

    def stream(self, label: str, chunks: Sequence[Chunk]) -> Iterator[Products]:
        """Each chunk's products, in order. Only what the cache lacks is rendered."""
        if self.ranks > 1:
            self.help(label, chunks)
        with self.reporter.bar(
            label, sum(len(chunk.codes) for chunk in chunks), all(map(self._stored, chunks))
        ) as advance:
            yield from self._made(chunks, advance, wait=True)

    def products(self, chunks: Sequence[Chunk]) -> Iterator[Products]:
        """As `stream`, with no progress bar."""
        return self._made(chunks, _ignore, wait=True)

    def help(self, label: str, chunks: Sequence[Chunk]) -> None:
        """Renders the chunks that no other process has in hand, beginning with this one's share."""
        start = len(chunks) * self.rank // self.ranks
        turn = [*chunks[start:], *chunks[:start]]
        missing = [chunk for chunk in turn if not self._stored(chunk)]
        if missing:
            with self.reporter.bar(f"{label} (shared)", sum(len(chunk.codes) for chunk in missing)) as advance:
                deque(self._made(missing, advance, wait=False), maxlen=0)

    def _stored(self, chunk: Chunk) -> bool:
        return all(self.cache.path(key).exists() for key in chunk.keys().values())

    def _made(self, chunks: Sequence[Chunk], advance: Callable[[int], None], wait: bool) -> Iterator[Products]:
        pending: deque[Future[Products]] = deque()
        with ThreadPoolExecutor(IN_FLIGHT) as pool:
            for chunk in chunks:
                finish = self._begin(chunk, advance, wait)
                if not self.overlap:
                    yield finish()
                    continue
                pending.append(pool.submit(finish))
                if len(pending) > IN_FLIGHT:
                    yield pending.popleft().result()
            for future in pending:
                yield future.result()

    def _begin(self, chunk: Chunk, advance: Callable[[int], None], wait: bool) -> Callable[[], Products]:
        """Does the device's part of a chunk, and returns a function that does the rest."""
        keys, found = chunk.keys(), Products()

        def missing() -> list[Measure]:
            for product, key in keys.items():
                if product not in found and (arrays := self.cache.get(key)) is not None:
                    found[product] = arrays
            return [measure for measure in chunk.measures if measure.product not in found]

        with ExitStack() as stack:
            if missing():
                try:
                    stack.enter_context(self.cache.lock(chunk.key).acquire(blocking=wait))
                except Timeout:
                    advance(len(chunk.codes))
                    return dict
            # Another process may have made it while this one waited for the lock.
            if not (wanted := missing()):
                advance(len(chunk.codes))
                return lambda: found
            gather = self._render(chunk, wanted, advance)
            held = stack.pop_all()

        def finish() -> Products:
            with held:
                for measure, (rows, centres) in zip(wanted, gather(), strict=True):
                    count = chunk.count(measure)
                    found[measure.product] = (
                        measure.keep(rows[:count], centres[:count]) if measure.keep else {"rows": rows}
                    )
                    self.cache.put(keys[measure.product], found[measure.product])
            return found

        return finish

    def _render(
        self, chunk: Chunk, wanted: Sequence[Measure], advance: Callable[[int], None]
    ) -> Callable[[], Iterator[tuple[np.ndarray, np.ndarray]]]:
        """Renders on the device, and returns a function that fetches each measure's rows and centres."""
        batch, edit, t = (self.model.batch(chunk.codes), chunk.edit, np.zeros(1) if chunk.t is None else chunk.t)
        paired = any(measure.paired for measure in wanted)
        steps = np.union1d(t, [0]) if paired else t
        centre = int(np.abs(steps).argmin())
        own: Products = {}
        if edit is None:
            space, points = self.model.space(), batch.latent[:, None]
        else:
            if edit.keeps_code and steps[centre] == 0:
                # The middle frame is the same in every direction that is centred on the code.
                still = replace(chunk, measures=[measure.raw for measure in wanted], edit=None, t=None)
                own = self._begin(still, _ignore, True)()
            space, points = edit.space, edit.walk(chunk.codes, np.delete(steps, centre) if own else steps)
        taken: dict[str, Tensor] = self.frames.measure(space, batch, points, wanted, advance)

        def gather() -> Iterator[tuple[np.ndarray, np.ndarray]]:
            check_finite(taken[FINITE.key].float().cpu().numpy(), FINITE.name)
            for measure in wanted:
                rows = taken[measure.key].cpu().numpy()
                check_finite(rows, measure.name)
                if own:
                    rows = np.insert(rows, centre, own[measure.key]["rows"][:, 0], axis=1)
                yield rows[:, np.isin(steps, t)] if len(steps) > len(t) else rows, rows[:, centre]

        return gather


def _ignore(count: int) -> None:
    """Stands in for a progress bar."""
