"""Edits: whatever turns a code and the steps t into a walk."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from walkatlas.cache import digest
from walkatlas.render.codes import Codes
from walkatlas.render.spaces import Space


@dataclass(frozen=True)
class Edit:
    space: Space

    @property
    def keeps_code(self) -> bool:
        """Whether the frame at t = 0 is known to be the code's own image."""
        return False

    def walk(self, codes: Codes, t: np.ndarray) -> Tensor:
        """The points [N, T, R, D] that the codes pass through."""
        return self.move(codes, self.space.locate(self.space.model.batch(codes)), t)

    def move(self, codes: Codes, points: Tensor, t: np.ndarray) -> Tensor:
        raise NotImplementedError

    def key(self, codes: Codes, t: np.ndarray) -> str:
        """What, besides the generator and the codes, decides their frames."""
        raise NotImplementedError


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
    def keeps_code(self) -> bool:
        return self.anchor is None

    def move(self, codes: Codes, points: Tensor, t: np.ndarray) -> Tensor:
        vector = torch.from_numpy(self.vector).to(points)
        if self.anchor is not None:
            along = ((points - torch.from_numpy(self.anchor).to(points)) * vector).sum(2, keepdim=True)
            points = points - vector * (along if len(vector) == 1 else along.sum(1, keepdim=True))
        return points[:, None] + torch.from_numpy(t * self.stride).to(points)[:, None, None] * vector

    def key(self, codes: Codes, t: np.ndarray) -> str:
        return digest(self.space.name, self.space.layers, self.vector, self.stride, self.anchor, t)


@dataclass(frozen=True)
class Curved(Edit):
    """Any path, which may differ from code to code."""

    path: Callable[[Codes, Tensor, float], Tensor]
    """From codes, their points [N, R, D] and t to the moved points."""
    sign: int = 1

    def move(self, codes: Codes, points: Tensor, t: np.ndarray) -> Tensor:
        steps = [self.path(codes, points, self.sign * float(step)) for step in t]
        return torch.stack(torch.broadcast_tensors(*steps), dim=1)

    def key(self, codes: Codes, t: np.ndarray) -> str:
        # The path is a user's code, so only its result can say whether it has changed.
        return digest(self.space.name, self.space.layers, self.walk(codes, np.union1d(t, [0])).cpu().numpy(), t)
