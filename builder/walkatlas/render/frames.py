"""Rendering frames a batch at a time, and measuring them."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np
import torch
from torch import Tensor

from walkatlas.devices import halved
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
    """Halved whenever the device runs out of memory."""

    def measure(
        self,
        source: FrameSource,
        codes: Codes,
        t: np.ndarray,
        measures: Sequence[Measure],
        advance: Callable[[int], None] = no_progress,
    ) -> dict[str, Tensor]:
        """Each measure's rows [N, T, ...] by its key, and FINITE's. `advance` is told of finished codes."""
        takers, reported = {measure.key: measure.take for measure in measures}, 0
        while True:
            parts, done = [], 0
            try:
                for images, features in source.frames(codes, t, self.size):
                    finite = {FINITE.key: FINITE.take(images, features)}
                    # Scorers judge the picture that the reader sees.
                    images, features = images.float().clamp(-1, 1), features.float()
                    parts.append(finite | {key: take(images, features) for key, take in takers.items()})
                    done += len(images)
                    if done // len(t) > reported:
                        advance(done // len(t) - reported)
                        reported = done // len(t)
            except torch.OutOfMemoryError:
                self.size = halved(self.size, self.device, "frame")
            else:
                return {key: torch.cat([p[key] for p in parts]).unflatten(0, (len(codes), len(t))) for key in parts[0]}
