"""The colours of a landscape, as smooth functions of its light, climate and vegetation."""

from typing import NamedTuple

import torch
from torch import Tensor

# Zenith, mid sky, horizon, sun, light, shade; for no sunset, half a sunset and a full one.
DUSK = (
    "0a1440 17367c 3f7fbd dcebff 7f9bd8 131f52",
    "111a55 3640a4 c880c8 ffeadc 9d98dc 1b1f5c",
    "2a1150 97286f ff6a45 ffd08a d9809a 35164e",
)
DAY = (
    "1f86e6 63c3f7 d2f6ff fffff4 ffffff 3568ad",
    "2c96ea a6caf8 ffe4c4 fffbe2 fff6e4 3d5fa8",
    "8a6cc8 ff9078 ffd65e fff8cc ffd2a0 7d4486",
)
# Dry and lush ground in the warm, then the same in the cold.
GROUND = "ffa030 74d020 a8b0c8 00b09c"


class Palette(NamedTuple):
    """Colours [N, 3, 1, 1] from 0 to 1."""

    zenith: Tensor
    sky: Tensor
    horizon: Tensor
    sun: Tensor
    light: Tensor
    shade: Tensor
    ground: Tensor


def colours(codes: str) -> Tensor:
    """Hexadecimal colours, separated by spaces, to [count, 3, 1, 1]."""
    return torch.tensor(list(bytes.fromhex(codes))).view(-1, 3, 1, 1) / 255


def _ease(amount: Tensor) -> Tensor:
    """Steepens the middle, where most scenes lie, and keeps some slope at the ends so they can be read."""
    return amount.lerp(amount.square() * (3 - 2 * amount), 0.7)


def palette(daylight: Tensor, sunset: Tensor, cold: Tensor, lushness: Tensor) -> Palette:
    """Amounts, each [N, 1, 1, 1], to a scene's colours."""
    daylight, sunset, cold, lushness = map(_ease, (daylight, sunset, cold, lushness))
    daylight = daylight + 0.45 * daylight * (1 - daylight)  # The typical scene is nearer day than night.
    none, half, full = (
        colours(dusk)[:, None].lerp(colours(day)[:, None], daylight) for dusk, day in zip(DUSK, DAY, strict=True)
    )
    # A parabola through three palettes, because a straight line from blue to orange passes through grey.
    lit = none.lerp(full, sunset) + 4 * sunset * (1 - sunset) * (half - (none + full) / 2)
    warm_dry, warm_lush, cold_dry, cold_lush = colours(GROUND)
    ground = warm_dry.lerp(warm_lush, lushness).lerp(cold_dry.lerp(cold_lush, lushness), cold)
    return Palette(*lit.unbind(), ground=ground)  # type: ignore[misc]
