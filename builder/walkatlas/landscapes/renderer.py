"""Paints landscapes from codes, back to front.

Every outline is a signed distance that is smooth in the code, and is anti-aliased over one pixel. Nothing
is random, so a network can learn the pictures exactly. x runs from 0 to 1 rightwards, and y downwards.
"""

import math

import torch
from torch import Tensor

from walkatlas.landscapes.factors import FACTORS, factors, layout
from walkatlas.landscapes.palette import colours, palette

HORIZON = 0.66
BATCH = 8
"""Few enough pictures to stay in the processor's cache."""

PEAKS = ((0.80, 0.80), (0.17, 0.74), (0.47, 1.0))
"""Each mountain's usual x and relative height."""
CLOUDS = ((0.20, 0.20, 1.0), (0.80, 0.29, 0.9), (0.62, 0.115, 0.62))
"""Each cloud's usual x, the y of its base, and its relative size."""
PUFFS = ((-0.72, 0.0, 0.27), (-0.22, 0.14, 0.42), (0.33, 0.06, 0.33), (0.76, 0.0, 0.2))
"""The discs of one cloud: x, height and radius, in units of its size."""
TREES = ((0.055, 0.44), (0.155, 0.32), (0.245, 0.21), (0.85, 0.25), (0.945, 0.36))
"""Each foreground tree's x and full height."""
FIELDS = ((0.735, 1.0), (0.83, 1.8))
"""The y and curvature of each step by which the meadow darkens."""
STARS = ((0.07, 0.06), (0.19, 0.12), (0.31, 0.04), (0.42, 0.1), (0.73, 0.05), (0.84, 0.15), (0.94, 0.07))


def _zigzag(phase: Tensor) -> Tensor:
    """A triangle wave from -1 to 1 with period 1."""
    return 4 * (phase - phase.round()).abs() - 1


class _Scene:
    """A batch of N pictures being painted. Amounts are [N, 1, 1, 1] and broadcast over x and y."""

    def __init__(self, codes: Tensor, size: int) -> None:
        self.size = size
        self.amount = dict(zip(FACTORS, factors(codes).T[..., None, None, None], strict=True))
        self.place = {part: values.T[..., None, None, None] for part, values in layout(codes).items()}
        self.colour = palette(*(self.amount[name] for name in ("daylight", "sunset", "cold", "lushness")))
        self.x = (torch.arange(size) + 0.5) / size
        self.split = round(HORIZON * size)
        self.above, self.below = self.x[: self.split, None], self.x[self.split :, None]
        self.relief = 1 - 0.72 * self.amount["flatness"]
        self.sun_x = 0.56 + 0.13 * self.place["sun"][0]
        self.ground = self.colour.ground * self.colour.light.lerp(torch.ones(()), 0.15)
        self.snow = self.colour.light.lerp(torch.ones(()), 0.5)
        self.mist = self.colour.horizon.lerp(self.snow, 0.6)

    def inside(self, distance: Tensor) -> Tensor:
        """How much of each pixel a shape covers, from the distance into it."""
        return (distance * (0.8 * self.size) + 0.5).clamp_(0, 1)

    def waves(self, part: str, cycles: float) -> Tensor:
        """An outline [N, 1, 1, W] of about unit height, from ever shorter waves."""
        terms = [
            weight * torch.sin(2 * math.pi * cycles * (1 + 0.55 * k) * self.x + 2.1 * k + cycles) / (1 + 0.4 * k)
            for k, weight in enumerate(self.place[part])
        ]
        return torch.stack(terms).sum(0)

    def crags(self, offset: float) -> Tensor:
        """The teeth [N, 1, 1, W] that ruggedness adds to an outline."""
        teeth = _zigzag(6.3 * self.x + offset) + 0.55 * _zigzag(10.7 * self.x + 2 * offset)
        return 0.021 * self.amount["ruggedness"] * teeth

    def hazed(self, colour: Tensor, distance: float) -> Tensor:
        """A colour seen through air, and through fog that pools on the valley floor."""
        low = ((self.above - 0.25) / (HORIZON - 0.25)).clamp(0, 1)
        fog = self.amount["fog"] * (0.2 * distance + (0.2 + 0.9 * distance) * low**3)
        return colour.lerp(self.colour.sky, 0.18 * distance).lerp(self.mist, fog.clamp(max=1))

    def sky(self) -> Tensor:
        x, y, colour = self.x, self.above, self.colour
        height = (y / 0.52).clamp(max=1)
        image = colour.zenith.lerp(colour.sky, (2 * height).clamp(max=1))
        image = image.lerp(colour.horizon, (1.7 * height - 0.7).clamp(min=0))
        stars = torch.stack([self.inside(0.004 - torch.hypot(x - sx, y - sy)) for sx, sy in STARS]).sum(0)
        image = image.lerp(colour.sun, stars * (1.1 - 2 * self.amount["daylight"]).clamp(0, 1))
        radius = 0.028 + 0.085 * self.amount["sun size"]
        away = torch.hypot(x - self.sun_x, y - 0.2 - 0.025 * self.place["sun"][1])
        image.lerp_(colour.horizon.lerp(colour.sun, 0.4), 0.8 * torch.exp(-(away / (1.6 * radius + 0.07)).square()))
        image.lerp_(colour.sun, self.inside(radius - away))
        for (usual, base, scale), shift in zip(CLOUDS, self.place["clouds"], strict=True):
            size = scale * (0.015 + 0.25 * self.amount["clouds"])
            dx, up = x - usual - 0.05 * shift, base - y
            discs = [size * r - torch.hypot(dx - size * px, 1.2 * up - size * py) for px, py, r in PUFFS]
            cover = self.inside(torch.stack(discs).amax(0).minimum(up))
            tint = colour.horizon.lerp(colour.sky, 0.3).lerp(self.snow, (0.35 + 2 * up / size).clamp(0, 1))
            image.lerp_(tint, 0.88 * cover)
        return image

    def mountains(self, image: Tensor) -> None:
        x, y, colour = self.x, self.above, self.colour
        rock = colour.shade.lerp(colour.light * colour.horizon, 0.3)
        faces = [self.hazed(c, 1) for c in (rock, colour.shade, self.snow, self.snow.lerp(colour.shade, 0.36))]
        lit_rock, dark_rock, lit_snow, dark_snow = faces
        blunt = 0.055 * (1 - self.amount["ruggedness"]).square() + 0.002
        for k, (usual, scale) in enumerate(PEAKS):
            dx = x - usual - 0.05 * self.place["peaks"][2 * k]
            height = 0.06 + 0.43 * self.relief * (scale + 0.07 * self.place["peaks"][2 * k + 1])
            down = y - (HORIZON - height)
            outline = height * 2.5 * (torch.hypot(dx, blunt) - blunt) + self.crags(0.37 * k)
            dark = self.inside(-dx + 0.2 * down * _zigzag(7 * y + 0.3 * k) - 0.15 * down)
            snowy = self.inside(height * (0.85 * self.amount["snow"] - 0.1) + 0.014 * _zigzag(13 * x) - down)
            face = lit_rock.lerp(dark_rock, dark).lerp_(lit_snow.lerp(dark_snow, dark), snowy)
            image.lerp_(face, self.inside(0.8 * (down - outline)))

    def foothills(self, image: Tensor) -> None:
        y, shade = self.above, self.colour.shade
        # Both layers dip in the middle, to open a valley towards the mountains.
        valley = (2 * self.x - 1).square()
        ridge = 0.035 + self.relief * (0.055 + 0.11 * valley + 0.018 * self.waves("ridge", 1.2))
        cover = self.inside(y - HORIZON + ridge + 0.6 * self.crags(0.2))
        image.lerp_(self.hazed(self.ground.lerp(shade, 0.86) * 0.85, 0.5), cover)
        hills = 0.012 + self.relief * (0.012 + 0.075 * valley + 0.012 * self.waves("hills", 0.9))
        image.lerp_(self.hazed(self.ground.lerp(shade, 0.6) * 0.68, 0), self.inside(y - HORIZON + hills))

    def valley(self, view: Tensor) -> Tensor:
        """The meadow and the lake, which mirrors `view`."""
        x, y, colour = self.x, self.below, self.colour
        near = (y - HORIZON) / (1 - HORIZON)
        fields = sum(self.inside(y - top + 0.16 * (x - 0.5).square() * tilt) for top, tilt in FIELDS)
        meadow = self.ground.lerp(colour.shade * 0.8, 0.05 + 0.17 * fields)
        meadow = meadow.lerp(self.mist, 0.55 * self.amount["fog"] * (1 - near).clamp(0, 1) ** 4)

        # The mirror image is foreshortened, so that summits and sky fit in the lake.
        rows = (self.split - 1 - 1.5 * torch.arange(len(y))).clamp(min=0)
        mirrored = (view[:, :, rows.floor().long()] + view[:, :, rows.ceil().long()]) / 2
        lake = mirrored.lerp_(colour.sky.lerp(colour.zenith, near).lerp(colours("2fb5dd") * colour.light, 0.3), 0.42)
        ripples = torch.sin(44 * (near + 0.15).sqrt()).clamp(min=0)
        glitter = torch.exp(-((x - self.sun_x) / (0.035 + 0.06 * near)).square())
        lake.lerp_(colour.sun, 0.6 * glitter * ripples)

        bends = torch.sin(13 * (near + 0.05).sqrt()) * (0.035 + 0.05 * near)
        across = (x - 0.53 - 0.035 * self.place["shore"][0] - bends).abs()
        reach = 0.5 + 0.55 * near
        wet = (0.04 + 0.9 * self.amount["water"] ** 1.3) * reach - across
        # Ice spreads from the banks and leaves a channel, which closes when all the water is frozen.
        frozen = self.amount["ice"] / self.amount["water"].clamp(min=1e-3)
        sheet = self.inside(0.5 * (frozen * (wet + across) * 0.86 - wet + 0.012 * _zigzag(5 * near)))
        ice = self.snow * colours("d6f6ff")
        lake.lerp_(ice, 0.82 * sheet * (4 * frozen).clamp(max=1))
        return meadow.lerp(lake, self.inside(0.5 * wet))

    def foreground(self, image: Tensor) -> None:
        x, y = self.x, self.x[:, None]
        outline = y - 1.03 + 0.13 * (2 * x - 1.08).square()
        tiers = 0.8 + 0.26 * _zigzag(17 * y)
        for usual, full in TREES:
            side = self.place["trees"][int(usual > 0.5)]
            tip = 0.99 - full * self.amount["trees"] * (1 + 0.08 * side)
            outline = outline.maximum(0.23 * (y - tip) * tiers - (x - usual).abs())
        dark = self.colour.shade.lerp(self.ground, 0.3) * (0.78 - 0.42 * y)
        image.lerp_(dark, self.inside(outline))

    def paint(self) -> Tensor:
        view = self.sky()
        self.mountains(view)
        self.foothills(view)
        image = torch.cat([view, self.valley(view)], dim=2)
        self.foreground(image)
        return image.clamp_(0, 1) * 2 - 1


@torch.no_grad()
def render(codes: Tensor, size: int = 128) -> Tensor:
    """Codes [N, Z_DIM], such as those of `sample_codes`, to images [N, 3, size, size] in [-1, 1]."""
    return torch.cat([_Scene(batch, size).paint() for batch in codes.float().cpu().split(BATCH)])
