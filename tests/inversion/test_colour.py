"""Photos of every depth and colour space give the same sRGB pixels, or are refused by name."""

import struct
import zlib

import numpy as np
import pytest
from PIL import Image, ImageCms

from inversion.albums import inverted, sections, write_photos
from sources import edited
from walkatlas import WalkatlasError
from walkatlas.photos.album import Album, Framing

RAMP = np.tile(np.linspace(0.2, 0.8, 16), (16, 1))
GREY = np.rint(255 * RAMP).astype(np.uint8)
COLOURS = np.stack([GREY, GREY.T, np.full_like(GREY, 90)], axis=-1)
SRGB = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
WHITE = (0.9642, 1.0, 0.8249)
PRIMARIES = [(0.4361, 0.2225, 0.0139), (0.3851, 0.7169, 0.0971), (0.1431, 0.0606, 0.7141)]
"""Those of sRGB, in XYZ."""


def error(path, expected):
    return np.abs(Framing(3, 16, 16).pixels(path).astype(int) - np.atleast_3d(expected)).max()


def write_tiff(path, values, photometric=1):
    """Grey, in the array's own type, which Pillow would change."""
    kind = {"u": 1, "i": 2, "f": 3}[values.dtype.kind]
    tags = {256: 16, 257: 16, 258: 8 * values.itemsize, 262: photometric, 273: 8, 279: values.nbytes, 339: kind}
    entries = b"".join(struct.pack("<HHII", tag, 3, 1, value) for tag, value in tags.items())
    head = struct.pack("<2sHI", b"II", 42, 8 + values.nbytes)
    path.write_bytes(head + values.tobytes() + struct.pack("<H", len(tags)) + entries + bytes(4))


def write_deep_png(path, values):
    """Sixteen bits of grey and alpha, colour, or colour and alpha, which Pillow cannot write."""
    header = struct.pack(">IIBBBBB", 16, 16, 16, {2: 4, 3: 2, 4: 6}[values.shape[2]], 0, 0, 0)
    rows = zlib.compress(b"".join(b"\0" + row.astype(">u2").tobytes() for row in values))
    chunks = [b"IHDR" + header, b"IDAT" + rows, b"IEND"]
    framed = (struct.pack(">I", len(each) - 4) + each + struct.pack(">I", zlib.crc32(each)) for each in chunks)
    path.write_bytes(b"\x89PNG\r\n\x1a\n" + b"".join(framed))


def xyz(values):
    return b"XYZ " + struct.pack(">4x3i", *(round(65536 * value) for value in values))


def profile(space, tags):
    """An ICC profile, with its tags by signature."""
    start, table, body = 132 + 12 * len(tags), b"", b""
    for name, content in tags.items():
        table += struct.pack(">4sII", name, start + len(body), len(content))
        body += content + bytes(-len(content) % 4)
    kinds = b"prtrCMYKLab " if space == b"CMYK" else b"mntr" + space + b"XYZ "
    header = struct.pack(">I4xI12s12x4s28x12s48x", start + len(body), 0x02100000, kinds, b"acsp", xyz(WHITE)[8:])
    return header + struct.pack(">I", len(tags)) + table + body


LINEAR = b"curv" + bytes(8)


def encoded(light):
    """Linear light from 0 to 1, as sRGB stores it."""
    return 255 * np.where(light <= 0.0031308, 12.92 * light, 1.055 * light ** (1 / 2.4) - 0.055)


@pytest.mark.parametrize(
    ("kind", "white"),
    [
        *[("f4", white) for white in (1, 255, 65535)],
        *[("i4", white) for white in (255, 65535, 2**31 - 1)],
        *[("u4", 2**32 - 1), ("u2", 65535), ("i2", 32767), ("i1", 127)],
    ],
)
def test_every_depth_gives_the_same_grey(tmp_path, kind, white):
    write_tiff(tmp_path / "a.tif", (RAMP * white).astype(kind))
    assert error(tmp_path / "a.tif", GREY) <= (2 if white == 127 else 1)


@pytest.mark.parametrize(("kind", "white"), [("u1", 255), ("u2", 65535), ("f4", 1)])
def test_a_file_in_which_zero_is_white(tmp_path, kind, white):
    write_tiff(tmp_path / "a.tif", ((1 - RAMP) * white).astype(kind), photometric=0)
    assert error(tmp_path / "a.tif", GREY) <= 1


@pytest.mark.parametrize(
    ("values", "kind"),
    [
        (2 * RAMP - 1, "f4"),
        (3 * RAMP, "f4"),
        (np.where(RAMP > 0.5, np.nan, RAMP), "f4"),
        (2000 * RAMP - 1000, "i2"),
        (200 * RAMP - 100, "i1"),
        (255 * RAMP, "u2"),
        (4095 * RAMP, "u2"),
        (1e6 * RAMP, "i4"),
    ],
)
def test_values_with_no_known_white_are_refused_by_name(tmp_path, values, kind):
    write_tiff(tmp_path / "odd.tif", values.astype(kind))
    with pytest.raises(WalkatlasError, match=r"odd\.tif: .* which value is white"):
        Album.read(tmp_path)


def test_sixteen_bits_with_transparency(tmp_path):
    solid = RAMP < 0.5
    for colours in (GREY[..., None], COLOURS):
        write_deep_png(tmp_path / "a.png", np.dstack([colours.astype(int) * 257, solid * 65535]))
        assert error(tmp_path / "a.png", np.where(solid[..., None], colours, 255)) == 0
    Image.fromarray(np.where(solid, GREY.astype(np.uint16) * 257, 7)).save(tmp_path / "a.png", transparency=7)
    assert error(tmp_path / "a.png", np.where(solid, GREY, 255)) == 0
    write_deep_png(tmp_path / "a.png", COLOURS)
    with pytest.raises(WalkatlasError, match=r"a\.png: its sixteen-bit values are all close to black"):
        Album.read(tmp_path)


@pytest.mark.parametrize(("suffix", "mode"), [("png", "RGB"), ("png", "RGBA"), ("png", "P"), ("tif", "RGB")])
def test_a_colour_profile_is_applied(tmp_path, suffix, mode):
    """This one stores linear light, and has red and green the other way round."""
    tags = dict(zip([b"gXYZ", b"rXYZ", b"bXYZ"], map(xyz, PRIMARIES), strict=True))
    tags |= dict.fromkeys([b"rTRC", b"gTRC", b"bTRC"], LINEAR)
    image = Image.fromarray(COLOURS).convert(mode, palette=Image.Palette.ADAPTIVE)
    image.save(tmp_path / f"a.{suffix}", icc_profile=profile(b"RGB ", tags))
    assert error(tmp_path / f"a.{suffix}", encoded(np.asarray(image.convert("RGB"))[..., [1, 0, 2]] / 255)) < 2


@pytest.mark.parametrize("values", [GREY, GREY.astype(np.uint16) * 257])
def test_a_grey_profile_is_applied(tmp_path, values):
    Image.fromarray(values).save(tmp_path / "a.png", icc_profile=profile(b"GRAY", {b"kTRC": LINEAR}))
    assert error(tmp_path / "a.png", encoded(GREY / 255)) < 2


def test_an_ink_profile_is_applied(tmp_path):
    """On this press only black ink shows, and lightness falls evenly with it."""
    corners = bytes([255, 128, 128, 0, 128, 128] * 8)
    identity = struct.pack(">9i", *(65536 * np.eye(3, dtype=int)).flat)
    table = (
        b"mft1" + struct.pack(">4x3Bx", 4, 3, 2) + identity + bytes(range(256)) * 4 + corners + bytes(range(256)) * 3
    )
    inks = Image.merge("CMYK", [Image.fromarray(each) for each in (GREY.T, GREY.T, 255 - GREY, GREY)])
    inks.save(tmp_path / "a.tif", icc_profile=profile(b"CMYK", {b"A2B0": table}))
    assert error(tmp_path / "a.tif", encoded(((100 * (1 - GREY / 255) + 16) / 116) ** 3)) < 3


def test_lab_srgb_and_a_profile_left_over_from_a_conversion(tmp_path):
    image = Image.fromarray(COLOURS)
    # Pale colours, since eight bits of Lab are coarse for vivid ones.
    Image.fromarray(100 + COLOURS // 3).convert("LAB").save(tmp_path / "lab.tif")
    image.save(tmp_path / "srgb.png", icc_profile=SRGB)
    image.convert("CMYK").save(tmp_path / "inks.tif", icc_profile=SRGB)
    assert error(tmp_path / "lab.tif", 100 + COLOURS // 3) <= 3
    assert error(tmp_path / "srgb.png", COLOURS) == error(tmp_path / "inks.tif", COLOURS) == 0


def test_codes_cached_under_another_reading_are_not_reused(study, monkeypatch):
    write_photos(study, 4)
    study.write(**sections(""))
    with edited("photos.colour.upright_srgb"), monkeypatch.context() as earlier:
        earlier.setattr(Framing, "pixels", lambda self, _: np.zeros((self.height, self.width, 3), np.uint8))
        assert np.ptp(inverted(study).inverted[0].codes.latents, axis=0).max() < 1e-3
    assert np.ptp(inverted(study).inverted[0].codes.latents, axis=0).max() > 0.5
