"""A decoded photo of any depth and colour space, as eight bits of sRGB."""

import io
from functools import lru_cache

import numpy as np
from PIL import Image, ImageCms, ImageFile, ImageOps
from PIL.TiffImagePlugin import BITSPERSAMPLE, PHOTOMETRIC_INTERPRETATION, SAMPLEFORMAT

from walkatlas.errors import WalkatlasError

UNSIGNED, SIGNED = 1, 2
"""Values of a TIFF file's SampleFormat."""
WHITE_IS_ZERO = 0
OVERSHOOT = 0.02
"""Resampling leaves floats a little beyond black and white: by this share of the range, at most."""
DIMMEST = 1 / 16
"""Deep values that all lie below this share of white are far likelier to have another scale than to be black."""
PROFILE_MODES = {"RGB": "RGB", "GRAY": "L", "CMYK": "CMYK"}


def upright_srgb(stored: ImageFile.ImageFile) -> Image.Image:
    """An opened file as an RGB image: turned as its EXIF data says, and on white where it is transparent."""
    tags = dict(getattr(stored, "tag_v2", {}))
    # Pillow keeps only the high byte of sixteen-bit colour, and forgets that it did once the file is decoded.
    narrowed = any(";16B" in str(tile.args) for tile in stored.tile) or max(tags.get(BITSPERSAMPLE, [8])) == 16
    image = ImageOps.exif_transpose(stored)
    if image.mode.startswith(("I", "F")) or SIGNED in tags.get(SAMPLEFORMAT, ()):
        image = _eight_bits(image, tags)
    elif narrowed and np.asarray(image.convert("RGB")).max() < 255 * DIMMEST:
        raise WalkatlasError("its sixteen-bit values are all close to black")
    alpha = image.convert("RGBA").getchannel("A") if image.has_transparency_data else None
    colours = _srgb(image, stored.info.get("icc_profile"))
    return colours if alpha is None else Image.composite(colours, Image.new("RGB", image.size, "white"), alpha)


def _eight_bits(image: Image.Image, tags: dict[int, tuple[int, ...]]) -> Image.Image:
    """A grey image of floats, or of deep or signed integers, which Pillow would clip and not scale."""
    values, whites = _samples(image, tags)
    grey = np.rint(np.clip(values / _white(values, whites), 0, 1) * 255).astype(np.uint8)
    result = Image.fromarray(255 - grey if tags.get(PHOTOMETRIC_INTERPRETATION) == WHITE_IS_ZERO else grey)
    if "transparency" in image.info:
        result.putalpha(Image.fromarray(values != image.info["transparency"]))
    return result


def _samples(image: Image.Image, tags: dict[int, tuple[int, ...]]) -> tuple[np.ndarray, list[int]]:
    """The values [H, W] as the file means them, and those that are commonly used for white in their type."""
    values = np.asarray(image)
    if image.mode == "F":
        return values, [1, 255, 65535]
    bits, signed = tags.get(BITSPERSAMPLE, [16])[0], SIGNED in tags.get(SAMPLEFORMAT, ())
    if bits in (8, 32):
        # Pillow takes all bytes for unsigned, and all 32-bit integers for signed.
        values = values.view(f"{'i' if signed else 'u'}{bits // 8}")
    largest = 2 ** (bits - 1 if signed else bits) - 1
    return values, [255, 65535, largest] if bits == 32 else [largest]


def _white(values: np.ndarray, whites: list[int]) -> int:
    """The one of `whites` that the values fit. They are refused if there is none."""
    least, most = float(values.min()), float(values.max())
    if not np.isfinite([least, most]).all():
        raise WalkatlasError("some of its values are not numbers")
    slack = OVERSHOOT if values.dtype.kind == "f" else 0
    for white in whites:
        bright_enough = white == 1 or most == 0 or most > DIMMEST * white
        if bright_enough and least >= -slack * white and most <= (1 + slack) * white:
            return white
    raise WalkatlasError(f"its values run from {least:g} to {most:g}")


def _srgb(image: Image.Image, profile: bytes | None) -> Image.Image:
    """The colours alone, in RGB. With no profile they are sRGB already, or Lab or CMYK, which Pillow converts."""
    transform = _transform(profile) if profile else None
    grey = image.mode in ("1", "L", "LA")
    modes = ("L", "RGB") if grey else (image.mode,) if image.mode in ("CMYK", "LAB") else ("RGB",)
    # A profile for another kind of pixel is left over from a conversion, and says nothing of these.
    if transform is None or transform.input_mode not in modes:
        return image.convert("RGBA").convert("RGB") if image.mode == "P" else image.convert("RGB")
    return transform.apply(image.convert(transform.input_mode))


@lru_cache(maxsize=16)
def _transform(profile: bytes) -> ImageCms.ImageCmsTransform | None:
    source = ImageCms.ImageCmsProfile(io.BytesIO(profile))
    mode = PROFILE_MODES.get(source.profile.xcolor_space.strip())
    return ImageCms.buildTransform(source, ImageCms.createProfile("sRGB"), mode, "RGB") if mode else None
