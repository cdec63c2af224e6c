"""A matrix of frames as a still picture or an animation."""

import math
from dataclasses import replace
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from walkatlas.commands.figure.rows import Matrix
from walkatlas.errors import WalkatlasError
from walkatlas.files import replacing
from walkatlas.render.sprites import grid

ANIMATED = ".webp"
FORMATS = {".png": "PNG", ".jpg": "JPEG", ".jpeg": "JPEG", ".pdf": "PDF", ANIMATED: "WEBP"}
MOST_SIDES = {"WEBP": 16383, "JPEG": 65500, "PDF": 65500}
QUALITY = 95
MARGIN_SHARE = 128
SWEEP_MS = 2000


def check_target(path: Path) -> None:
    if path.suffix.lower() not in FORMATS:
        raise WalkatlasError(f"--out {path} must end in one of {', '.join(FORMATS)}.")
    if path.exists():
        raise WalkatlasError(f"{path} is already there, and was left alone. Delete it, or give --out another name.")


def _font(width: int) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    return ImageFont.load_default(max(10, width // 11))


def _parted(matrix: Matrix) -> Matrix:
    """With a white margin round each frame, without which neighbouring scenes run together."""
    margin = (min(matrix.frames.shape[2:4]) // MARGIN_SHARE,) * 2
    return replace(matrix, frames=np.pad(matrix.frames, [(0, 0), (0, 0), margin, margin, (0, 0)], constant_values=255))


def _labelled(picture: Image.Image, matrix: Matrix) -> Image.Image:
    height, width = matrix.frames.shape[2:4]
    font, measuring = _font(width), ImageDraw.Draw(picture)
    gap = int(font.getbbox("0")[3])
    left = int(max(measuring.multiline_textbbox((0, 0), row, font)[2] for row in matrix.rows)) + gap
    page = Image.new("RGB", (left + picture.width, 2 * gap + picture.height), "white")
    page.paste(picture, (left, 2 * gap))
    pen = ImageDraw.Draw(page)
    for at, text in enumerate(matrix.columns):
        pen.text((left + (at + 0.5) * width, gap), text, "black", font, "mm")
    for at, text in enumerate(matrix.rows):
        pen.multiline_text((left - gap / 2, 2 * gap + (at + 0.5) * height), text, "black", font, "rm", align="right")
    return page


def _moments(matrix: Matrix, labels: bool) -> list[Image.Image]:
    """A picture for each step, with the walks side by side."""
    count, steps, height, width, _ = matrix.frames.shape
    across = count if count <= 4 else math.ceil(math.sqrt(count))
    pictures = [grid(matrix.frames[:, step], across).convert("RGB") for step in range(steps)]
    for picture, step in zip(pictures, matrix.columns if labels else (), strict=False):
        pen = ImageDraw.Draw(picture)
        for at, text in enumerate(matrix.rows):
            corner = (at % across * width + 4, at // across * height + 4)
            pen.multiline_text(corner, f"{text}\n{step}", "white", _font(width), stroke_width=1, stroke_fill="black")
    return pictures


def save(matrix: Matrix, path: Path, labels: bool) -> None:
    kind, matrix = FORMATS[path.suffix.lower()], _parted(matrix)
    if kind == "WEBP":
        picture, *rest = moments = _moments(matrix, labels)
        there_and_back = [*rest, *moments[-2:0:-1]]
        options = {"save_all": True, "append_images": there_and_back, "duration": SWEEP_MS // len(moments), "loop": 0}
    else:
        picture, options = grid(np.concatenate(matrix.frames), len(matrix.columns)).convert("RGB"), {}
        picture = _labelled(picture, matrix) if labels else picture
    if max(picture.size) > MOST_SIDES.get(kind, math.inf):
        raise WalkatlasError(f"The figure is {picture.width}×{picture.height} px, too large for {kind}. Use .png.")
    with replacing(path) as temporary:
        picture.save(temporary, kind, quality=QUALITY, **options)
