"""Running the networks, a batch of frames at a time."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import torch
from torch import Tensor

from walkatlas.devices import halved
from walkatlas.generators.base import Carry
from walkatlas.render.measures import Measure
from walkatlas.render.spaces import Batch, Space

FINITE = Measure("The generator", "finite", lambda images, _: images.sum((1, 2, 3), dtype=torch.float32))


@dataclass
class Frames:
    """Renders frames and measures them. Each full image is dropped with its batch."""

    size: int
    """The batch size, which is halved whenever the device runs out of memory."""

    def measure(
        self, space: Space, batch: Batch, points: Tensor, measures: Sequence[Measure], advance: Callable[[int], None]
    ) -> dict[str, Tensor]:
        """Each measure's rows [N, T, ...] by its key, and FINITE's, for N codes moved to `points` [N, T, R, D]."""
        takers = {measure.key: measure for measure in measures}
        parts: list[dict[str, Tensor]] = []
        done = 0
        while done < len(points):
            group = slice(done, done + max(1, self.size // points.shape[1]))
            try:
                parts += self._group(space, batch.take(group), points[group], takers)
            except torch.OutOfMemoryError:
                self.size = halved(self.size, space.model.device, "frame")
                continue
            done += len(points[group])
            advance(len(points[group]))
        return {key: torch.cat([part[key] for part in parts]).unflatten(0, points.shape[:2]) for key in parts[0]}

    def _group(self, space: Space, batch: Batch, points: Tensor, takers: dict[str, Measure]) -> list[dict[str, Tensor]]:
        model = space.model
        shared = Carry()
        if space.shared_stages:
            controls = model.controls(batch.latent, batch.label)
            shared = model.advance(controls, stop=space.shared_stages)
        owners = torch.arange(len(points), device=points.device).repeat_interleave(points.shape[1])
        parts = []
        for rows, moved in zip(owners.split(self.size), points.flatten(0, 1).split(self.size), strict=True):
            controls, carry = space.drive(batch.take(rows), moved, shared.take(rows))
            _, images, _, pooled = model.advance(controls, carry)
            assert images is not None and pooled is not None
            part = {FINITE.key: FINITE.take(images, pooled)}
            # Scorers judge the picture that the reader sees.
            images, pooled = images.float().clamp(-1, 1), pooled.float()
            parts.append(part | {key: measure.take(images, pooled) for key, measure in takers.items()})
        return parts
