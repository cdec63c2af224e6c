"""SOAP (Vyas et al. 2024): Adam, run in the eigenbasis of each weight's gradient covariances."""

from collections.abc import Iterable

import torch
from torch import Tensor

MOMENTUM, SMOOTHING = 0.95, 0.99
OBSERVE_EVERY, REFRESH_EVERY = 2, 40


def _rotate(x: Tensor, bases: list[Tensor], back: bool = False) -> Tensor:
    """Multiplies each axis by its basis. Each product moves the first axis last, which restores the order."""
    for basis in bases:
        x = (x.flatten(1).T @ (basis.T if back else basis)).view(*x.shape[1:], -1)
    return x


class _Slot:
    """One parameter's moments, held in the rotated frame. A vector is not rotated, which is plain Adam."""

    def __init__(self, parameter: Tensor) -> None:
        self.parameter = parameter
        self.first = torch.zeros(parameter.flatten(2).shape if parameter.ndim > 2 else parameter.shape)
        self.second = torch.zeros_like(self.first)
        sizes = self.first.shape if parameter.ndim > 1 else ()
        self.covariances = [torch.zeros(size, size) for size in sizes]
        self.bases = [torch.eye(size) for size in sizes]

    def observe(self, gradient: Tensor) -> None:
        for axis, covariance in enumerate(self.covariances):
            rows = gradient.movedim(axis, 0).flatten(1)
            covariance.addmm_(rows, rows.T, beta=SMOOTHING)

    def refresh(self) -> None:
        """Takes new eigenbases and carries both moments over to them."""
        bases = [torch.linalg.eigh(covariance.double())[1].float() for covariance in self.covariances]
        changes = [old.T @ new for old, new in zip(self.bases, bases, strict=True)]
        self.first = _rotate(self.first, changes)
        self.second = _rotate(self.second, [change.square() for change in changes])
        self.bases = bases


class Soap:
    """Steps `parameters` by about `rate` an element, and clears their gradients."""

    def __init__(self, parameters: Iterable[Tensor], decay: float = 0.0) -> None:
        self.decay = decay
        self.slots = [_Slot(parameter) for parameter in parameters]
        self.steps = 0

    @torch.no_grad()
    def step(self, rate: float) -> None:
        self.steps += 1
        keep = 1 - rate * self.decay
        rate *= (1 - SMOOTHING**self.steps) ** 0.5 / (1 - MOMENTUM**self.steps)
        for slot in self.slots:
            parameter = slot.parameter
            if parameter.grad is None:
                continue
            gradient, parameter.grad = parameter.grad.reshape(slot.first.shape), None
            if self.steps % OBSERVE_EVERY == 0:
                slot.observe(gradient)
            if self.steps % REFRESH_EVERY == 0:
                slot.refresh()
            gradient = _rotate(gradient, slot.bases)
            slot.first.lerp_(gradient, 1 - MOMENTUM)
            slot.second.mul_(SMOOTHING).addcmul_(gradient, gradient, value=1 - SMOOTHING)
            update = _rotate(slot.first / slot.second.sqrt().add_(1e-12), slot.bases, back=True)
            parameter.mul_(keep).sub_(update.view(parameter.shape), alpha=rate)
