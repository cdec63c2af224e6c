"""A generator and scorer whose every score is known exactly, and variations on them that tests name in configs.

The generator paints code entry i, divided by 10, on column i of the image. The scorer reads the code back and
returns MIXING @ code, so a step of t along a unit direction a changes the scores by exactly t σ MIXING @ a.
"""

import os
import traceback
from pathlib import Path

import torch
from torch import nn

SIZE = 6
ATTRIBUTES = ["First", "Second", "Blend", "Flat"]
MIXING = torch.tensor([[2.0, 0, 0, 0, 0, 0], [0, 1, 0, 0, 0, 0], [1, -1, 0.5, 0, 0, 0], [0, 0, 0, 0, 0, 0]])
SCALES = torch.tensor([1.5, 1.0, 0.5, 1.0, 0.25, 1.0])
OFFSET = torch.tensor([1.0, -1.0, 0.5, 0, 0, 0])


def count(what, frames):
    """Lets a test see how much was computed. The frames of spot checks are counted apart."""
    if log := os.environ.get("ANALYTIC_LOG"):
        callers = (frame.f_globals.get("__name__") for frame, _ in traceback.walk_stack(None))
        if "walkatlas.render.spot_check" in callers:
            what = f"checked-{what}"
        with Path(log).open("a") as file:
            file.write(f"{what} {frames}\n")


class Painter(nn.Module):
    def __init__(self):
        super().__init__()
        self.shrink = nn.Linear(SIZE, SIZE, bias=False)
        self.shrink.weight.data = torch.eye(SIZE) / 10

    def forward(self, z):
        count("generator", len(z))
        return self.shrink(z)[:, None, None].expand(-1, 3, 8, -1)


class Mapped(Painter):
    """With a W space that is neither centred nor round. Class c adds c to the last entry."""

    def map(self, z, label=None):
        w = z * SCALES.to(z.device) + OFFSET.to(z.device)
        return w if label is None else w + label[:, None] * torch.eye(SIZE)[-1]

    def synthesize(self, w):
        return self(w)


class Labelled(Painter):
    def forward(self, z, label):
        return super().forward(z + label[:, None] * torch.eye(SIZE)[0])


class Reader(nn.Module):
    def __init__(self, gain=1.0):
        super().__init__()
        self.register_buffer("mixing", MIXING * gain)

    def forward(self, images):
        count("scorer", len(images))
        return images.mean((1, 2)) * 10 @ self.mixing.T


class Applied(nn.Module):
    def __init__(self, inner, function):
        super().__init__()
        self.inner, self.function = inner, function

    def forward(self, x):
        return self.function(self.inner(x))


def generator():
    return Painter()


def mapped():
    return Mapped()


def labelled():
    return Labelled()


def scorer(gain=1.0):
    return Reader(gain)
