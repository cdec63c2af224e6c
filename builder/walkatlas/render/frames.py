"""Rendering frames a batch at a time, and measuring them."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Protocol

import numpy as np
import torch
from torch import Tensor

from walkatlas.devices.memory import make_room
from walkatlas.progress import no_progress
from walkatlas.render.codes import Codes
from walkatlas.render.measures import Measure

FINITE = Measure("The generator", "finite", lambda images, _: images.sum((1, 2, 3), dtype=torch.float32))
OWN_IMAGE = np.zeros(1)
"""The one step of a code that is not walked."""


class FrameSource(Protocol):
    """All that the renderer knows of a model and a direction."""

    def frames(self, codes: Codes, t: np.ndarray, size: int) -> Iterator[tuple[Tensor, Tensor]]:
        """The images [B, C, H, W] and features [B, F] of each code at each step in turn, at most `size` at a time."""

    def key(self, codes: Codes, t: np.ndarray) -> str:
        """Everything besides the codes that decides their frames."""

    @property
    def centre(self) -> "FrameSource | None":
        """The source of the frames at t = 0, if they are the same in other directions."""


@dataclass
class Batches:
    """Renders frames and measures them. Each full image is dropped with its batch."""

    device: torch.device
    size: int
    """The generator's. A measure may have its own."""
    halvings: int = 0
    """Every size is halved whenever the device runs out of memory."""

    def measure(
        self,
        source: FrameSource,
        codes: Codes,
        t: np.ndarray,
        measures: Sequence[Measure],
        advance: Callable[[int], None] = no_progress,
    ) -> dict[str, Tensor]:
        """Each measure's rows [N, T, ...] by its key, and FINITE's. `advance` is told of finished codes."""
        takers, reported = list({measure.key: measure for measure in measures}.values()), 0
        while True:
            size, done = self.fitting(self.size), 0
            queues = [_Queue(measure, self.fitting(measure.batch or self.size)) for measure in takers]
            finite = _Queue(FINITE, size)
            try:
                for images, features in source.frames(codes, t, size):
                    finite.add(images, features)
                    # Scorers judge the picture that the reader sees.
                    images, features = images.float().clamp(-1, 1), features.float()
                    for queue in queues:
                        queue.add(images, features)
                    done += len(images)
                    if done // len(t) > reported:
                        advance(done // len(t) - reported)
                        reported = done // len(t)
                return {each.measure.key: each.rows().unflatten(0, (len(codes), len(t))) for each in (finite, *queues)}
            except RuntimeError as error:
                make_room(error, max(each.size for each in (finite, *queues)), self.device, "frame")
                self.halvings += 1

    def fitting(self, planned: int) -> int:
        """A planned size, after the halvings so far."""
        return max(1, planned >> self.halvings)


@dataclass
class _Queue:
    """Gathers frames into batches of a measure's own size."""

    measure: Measure
    size: int
    waiting: list[tuple[Tensor, Tensor]] = field(default_factory=list)
    taken: list[Tensor] = field(default_factory=list)

    def add(self, images: Tensor, features: Tensor) -> None:
        self.waiting.append((images, features))
        if self.measure.batch is None or sum(len(each) for each, _ in self.waiting) + len(images) > self.size:
            self._take()

    def rows(self) -> Tensor:
        if self.waiting:
            self._take()
        return torch.cat(self.taken)

    def _take(self) -> None:
        images, features = (
            self.waiting[0] if len(self.waiting) == 1 else map(torch.cat, zip(*self.waiting, strict=True))
        )
        self.waiting = []
        self.taken += map(self.measure.take, images.split(self.size), features.split(self.size))
