"""What a code means: the named factors of a landscape, and the structure planted among them.

A code's first coordinates are independent causes, one for each name in `CAUSES`. The rest only arrange
the scene. Factors are amounts from 0 to 1, and all but ice and trees are linear in the code.
"""

import math

import torch
from torch import Tensor

from walkatlas.generators.layers import rms_normalise

CAUSES = (
    "daylight",
    "sunset",
    "flatness",
    "water",
    "snow",
    "clouds",
    "fog",
    "cold",
    "lushness",
    "ruggedness",
    "sun size",
)
FACTORS = (*CAUSES, "ice", "trees")
LAYOUT = {"sun": 2, "peaks": 6, "ridge": 4, "hills": 3, "clouds": 3, "shore": 1, "trees": 2}
"""How many of the remaining coordinates place each part of the scene."""
Z_DIM = len(CAUSES) + sum(LAYOUT.values())

CORRELATIONS = {("flatness", "water"): 0.6, ("snow", "clouds"): 0.6}
INDEPENDENT = ("daylight", "sunset", "fog", "ruggedness", "sun size")
"""The factors that are linked to no other."""

SPREAD = 0.2
"""A linear factor's standard deviation about 0.5, which leaves it unclipped to ±2.5 σ."""


def sample_codes(count: int, seed: int) -> Tensor:
    """Codes [count, Z_DIM] from one stream, scaled to unit RMS as the generator's mapping scales them."""
    return rms_normalise(torch.randn(count, Z_DIM, generator=torch.Generator().manual_seed(seed)))


def factors(codes: Tensor) -> Tensor:
    """Codes [N, Z_DIM] to amounts [N, len(FACTORS)].

    Codes are taken as they are, so that a truncated or walked code has a truth too.
    """
    cause = dict(zip(CAUSES, codes.unbind(1), strict=False))
    for (first, second), r in CORRELATIONS.items():
        cause[second] = r * cause[first] + math.sqrt(1 - r * r) * cause[second]
    amount = {name: (0.5 + SPREAD * value).clamp(0, 1) for name, value in cause.items()}
    # The subgroup: water freezes only in the cold.
    amount["ice"] = amount["water"] * torch.sigmoid(6 * (cause["cold"] - 0.25))
    # The saturating response: a little lushness grows the whole wood.
    amount["trees"] = torch.sigmoid(2.5 * (cause["lushness"] + 0.7))
    return torch.stack([amount[name] for name in FACTORS], dim=1)


def layout(codes: Tensor) -> dict[str, Tensor]:
    """Codes [N, Z_DIM] to each part's placement [N, LAYOUT[part]], squashed to stay within ±2."""
    placements = 2 * torch.tanh(codes[:, len(CAUSES) :] / 2)
    return dict(zip(LAYOUT, placements.split(list(LAYOUT.values()), dim=1), strict=True))
