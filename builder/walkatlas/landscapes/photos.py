"""The photos example: pictures from the procedural renderer, and made-up indices that depend on known factors."""

import csv
import io

import numpy as np
import torch
from PIL import Image

from walkatlas.landscapes.factors import FACTORS, factors, sample_codes
from walkatlas.landscapes.renderer import render
from walkatlas.render.measures import to_bytes

AREAS, PER_AREA = 240, 2
FENCED = 16
"""Further pictures, taken through a fence, for the filter to drop."""
EXAMPLES = 8
NEIGHBOURLY = 0.95
"""The share of a picture's variance that it has in common with its area."""
INDICES = {"Income": {"lushness": 1.0}, "Health": {"daylight": 1.0, "fog": -0.8}, "Education": {"sunset": 1.0}}
"""Each index is this sum of its area's factors, with a little noise."""
NOISE = 0.03
BLANKS = 6


def _jpeg(pixels: np.ndarray) -> bytes:
    file = io.BytesIO()
    Image.fromarray(pixels).save(file, "JPEG", quality=95, subsampling=0)
    return file.getvalue()


def _csv(title: str, columns: dict[str, list[object]]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows([[title], list(columns), *zip(*columns.values(), strict=True)])
    return text.getvalue().encode()


def example_files() -> dict[str, bytes]:
    """By their paths within the study."""
    random, count = np.random.default_rng(0), AREAS * PER_AREA
    areas = np.arange(count + FENCED) % AREAS
    codes = NEIGHBOURLY**0.5 * sample_codes(AREAS, 1)[areas] + (1 - NEIGHBOURLY) ** 0.5 * sample_codes(len(areas), 2)
    pictures = torch.cat([to_bytes(render(part)) for part in (0.9 * codes).split(32)]).numpy()
    for picture in pictures[count:]:
        bars = (np.arange(len(picture)) + random.integers(12)) % 12 < 3
        picture[bars], picture[:, bars] = 200, 60
    names = [f"scene-{number:03}.jpg" for number in range(len(pictures))]
    files = {f"photos/{name}": _jpeg(picture) for name, picture in zip(names, pictures, strict=True)}
    for folder, first in [("keep", 0), ("drop", count)]:
        files |= {f"{folder}/{name}": files[f"photos/{name}"] for name in names[first : first + EXAMPLES]}

    amounts = factors(0.9 * codes[:count]).reshape(PER_AREA, AREAS, -1).mean(0).numpy()
    income, health, education = (
        sum(weight * amounts[:, FACTORS.index(factor)] for factor, weight in parts.items())
        + random.normal(0, NOISE, AREAS)
        for parts in INDICES.values()
    )
    keys: list[object] = [f"SYN{number:04}" for number in range(AREAS)]
    pay = np.round(12_000 + 40_000 * income).astype(int)
    files["areas.csv"] = _csv(
        "Synthetic data: these indices are made up",
        {
            "area": keys,
            "income": pay.tolist(),
            "health rank": (np.argsort(np.argsort(-health)) + 1).tolist(),
            "education": [""] * BLANKS + np.round(100 * education[BLANKS:], 1).tolist(),
            "shuffled": random.permutation(pay).tolist(),
        },
    )
    places = {"photo": list[object](names), "area": [keys[area] for area in areas]}
    return files | {"places.csv": _csv("Synthetic data: these areas are made up", places)}
