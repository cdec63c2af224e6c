"""Edits: whatever turns a code and the steps t into a walk."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from walkatlas.caching.store import digest
from walkatlas.generators.base import Carry
from walkatlas.render.codes import Codes
from walkatlas.render.spaces import Model, Space


@dataclass(frozen=True)
class Edit:
    """A source of frames that moves each code's point in a space. By itself, it leaves the point where it is."""

    space: Space

    @property
    def centre(self) -> "Edit | None":
        return None

    def key(self, codes: Codes, t: np.ndarray) -> str:
        return digest(self.space.model.key, self.space.name, self.space.layers, self.course(codes, t))

    def frames(self, codes: Codes, t: np.ndarray, size: int) -> Iterator[tuple[Tensor, Tensor]]:
        """The stages before the edit run once for all the steps of a walk."""
        space, model, together = self.space, self.space.model, max(1, size // len(t))
        whole, walks = model.batch(codes), self.walk(codes, t)
        for start in range(0, len(codes), together):
            batch, points, shared = whole.take(slice(start, start + together)), walks[start : start + together], Carry()
            if space.shared_stages:
                shared = model.advance(model.controls(batch.latent, batch.label), stop=space.shared_stages)
            owners = torch.arange(len(points), device=points.device).repeat_interleave(len(t))
            for rows, moved in zip(owners.split(size), points.flatten(0, 1).split(size), strict=True):
                _, images, _, pooled = model.advance(*space.drive(batch.take(rows), moved, shared.take(rows)))
                assert images is not None and pooled is not None
                yield images, pooled

    def walk(self, codes: Codes, t: np.ndarray) -> Tensor:
        """The points [N, T, R, D] that the codes pass through."""
        return self.move(codes, self.space.locate(self.space.model.batch(codes)), t)

    def move(self, codes: Codes, points: Tensor, t: np.ndarray) -> Tensor:
        return points[:, None].expand(-1, len(t), -1, -1)

    def course(self, codes: Codes, t: np.ndarray) -> object:
        """What, besides the model, the space and the codes, decides the walks."""
        return len(t)


def unedited(model: Model) -> Edit:
    """The source of codes' own images."""
    return Edit(model.space())


@dataclass(frozen=True)
class Straight(Edit):
    """The frame at t is centre + t × stride × vector."""

    vector: np.ndarray
    """[1, D] of unit length, which moves every row of a point alike, or [L, D] of unit length in all."""
    stride: float
    anchor: np.ndarray | None
    """The point [R, D] whose coordinate along the vector each centre takes, or None to centre on the code."""
    along: np.ndarray | None = None
    """The population's coordinates [M] along the vector, where the stride is their standard deviation."""

    @property
    def centre(self) -> Edit | None:
        return unedited(self.space.model) if self.anchor is None else None

    def move(self, codes: Codes, points: Tensor, t: np.ndarray) -> Tensor:
        vector = torch.from_numpy(self.vector).to(points)
        if self.anchor is not None:
            along = ((points - torch.from_numpy(self.anchor).to(points)) * vector).sum(2, keepdim=True)
            points = points - vector * (along if len(vector) == 1 else along.sum(1, keepdim=True))
        return points[:, None] + torch.from_numpy(t * self.stride).to(points)[:, None, None] * vector

    def course(self, codes: Codes, t: np.ndarray) -> object:
        return self.vector, self.stride, self.anchor, t


@dataclass(frozen=True)
class Curved(Edit):
    """Any path, which may differ from code to code."""

    path: Callable[[Codes, Tensor, float], Tensor]
    """From codes, their points [N, R, D] and t to the moved points."""
    sign: int = 1

    def move(self, codes: Codes, points: Tensor, t: np.ndarray) -> Tensor:
        steps = [self.path(codes, points, self.sign * float(step)) for step in t]
        return torch.stack(torch.broadcast_tensors(*steps), dim=1)

    def course(self, codes: Codes, t: np.ndarray) -> object:
        # The path is a user's code, so only its result can say whether it has changed.
        return self.walk(codes, np.union1d(t, [0])).cpu().numpy(), t
