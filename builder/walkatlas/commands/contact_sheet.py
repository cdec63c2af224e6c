"""A picture of numbered seeds, for choosing the examples of vector arithmetic."""

import math
import re
from pathlib import Path

import numpy as np
from PIL import ImageDraw, ImageFont

from walkatlas.config.fields import RESERVED_SEEDS
from walkatlas.devices.memory import plan_batch
from walkatlas.errors import WalkatlasError
from walkatlas.pages.ownership import Owner, replacing_own
from walkatlas.progress import Reporter
from walkatlas.render.codes import Sampler
from walkatlas.render.edits import unedited
from walkatlas.render.frames import OWN_IMAGE, Batches
from walkatlas.render.measures import thumbnails
from walkatlas.render.spaces import Model
from walkatlas.render.sprites import grid

MOST_SEEDS = 1000
CELL = 160
CAPTION = 22
GAP = 4
FORMATS = {".png": "PNG", ".jpg": "JPEG", ".jpeg": "JPEG", ".webp": "WEBP"}


def parse_seeds(text: str) -> list[int]:
    """From text such as "3,8,100-110"."""
    matches = [re.fullmatch(r"\s*(\d{1,10})\s*(?:-\s*(\d{1,10})\s*)?", part) for part in text.split(",")]
    ranges = [range(int(match[1]), int(match[2] or match[1]) + 1) if match else range(0) for match in matches]
    if not all(span and span.stop <= RESERVED_SEEDS for span in ranges):
        raise WalkatlasError(f'--seeds "{text}" is not a list of seeds below {RESERVED_SEEDS}, such as 3,8,100-110.')
    if sum(map(len, ranges)) > MOST_SEEDS:
        raise WalkatlasError(f"--seeds names more than the {MOST_SEEDS} seeds that a sheet holds.")
    return [seed for span in ranges for seed in span]


def write_contact_sheet(model: Model, sampler: Sampler, seeds: list[int], path: Path, source: Path) -> None:
    """`source` is the checkpoint or study that the model is from. Only its own earlier sheet is replaced."""
    if path.suffix.lower() not in FORMATS:
        raise WalkatlasError(f"--sheet {path} must end in one of {', '.join(FORMATS)}.")
    codes = sampler.draw(seeds)
    frame = model.images(codes[:1]).shape[2:]
    height, width = (max(1, round(side * CELL / max(frame))) for side in frame)
    measure = thumbnails(height, width)
    with Reporter().bar("Seeds", len(seeds)) as advance:
        batches = Batches(model.device, plan_batch(model.device, (frame[0], frame[1]), lambda: model.images(codes[:1])))
        taken = batches.measure(unedited(model), codes, OWN_IMAGE, [measure], advance)[measure.key]
    cells = np.pad(taken[:, 0].cpu().numpy(), [(0, 0), (0, CAPTION), (0, GAP), (0, 0)])
    columns = math.ceil(math.sqrt(len(seeds) * 4 / 3))
    sheet = grid(cells, min(columns, len(seeds))).convert("RGB")
    pen, font = ImageDraw.Draw(sheet), ImageFont.load_default(14)
    for at, seed in enumerate(seeds):
        row, column = divmod(at, columns)
        label = "" if codes.labels is None else f"  {sampler.class_names[codes.labels[at]][:16]}"
        pen.text(
            (column * (width + GAP) + 2, row * (height + CAPTION) + height + 1),
            f"{seed}{label}",
            "white",
            font,
        )
    owner = Owner(str(source.resolve()))
    with replacing_own([path], owner, "a contact sheet", "give --sheet another name") as (temporary,):
        sheet.save(temporary, FORMATS[path.suffix.lower()])
