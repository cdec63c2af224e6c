"""Published pictures hold pixels and colour only, and look as they did."""

import base64
import io
import re

import numpy as np
import pytest
from PIL import Image, ImageCms, ImageSequence, PngImagePlugin

import walkatlas
from articles import article_of, contents, write_article_site
from walkatlas.pages.pictures import plain_picture

SECRET = b"/home/ada/prompt"
PROFILE = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
NOISE = np.random.default_rng(0).integers(0, 256, (3, 24, 40, 4), np.uint8)


def saved(kind, frames=1, mode="RGBA", orientation=1, **options):
    first, *rest = (Image.fromarray(each).convert(mode) for each in NOISE[:frames])
    exif, text = Image.Exif(), PngImagePlugin.PngInfo()
    exif[0x013B], exif[0x0112] = SECRET.decode(), orientation
    text.add_text("parameters", SECRET.decode())
    text.add(b"prVt", SECRET, after_idat=True)
    text.add(b"gAMA", (50_000).to_bytes(4))
    if rest:
        options |= {"save_all": True, "append_images": rest, "duration": [40, 80, 120], "loop": 2}
    options |= {"exif": exif, "xmp": SECRET, "comment": SECRET, "pnginfo": text, "icc_profile": PROFILE}
    first.save(file := io.BytesIO(), kind, **options)
    content = file.getvalue()
    if kind == "JPEG":
        iptc = b"\xff\xed" + (2 + len(SECRET)).to_bytes(2) + SECRET
        content = content[:2] + iptc + content[2:-2] + iptc + content[-2:]
    return content + SECRET


def seen(content):
    with Image.open(io.BytesIO(content)) as image:
        frames = [(each.convert("RGBA").tobytes(), each.info.get("duration")) for each in ImageSequence.Iterator(image)]
        return frames, [image.info.get(key) for key in ("icc_profile", "gamma", "loop")]


@pytest.mark.parametrize(
    ("kind", "options"),
    [
        ("JPEG", {"mode": "RGB", "restart_marker_blocks": 1}),
        ("JPEG", {"mode": "CMYK", "progressive": True}),
        *((kind, {"frames": frames}) for kind in ("PNG", "GIF", "WEBP") for frames in (1, 3)),
        ("PNG", {"mode": "P"}),
        ("TIFF", {}),
    ],
)
def test_metadata_goes_and_every_pixel_stays(kind, options):
    original = saved(kind, **options)
    plain, _ = plain_picture(original, "", "a picture")
    assert SECRET not in plain and seen(plain) == seen(original)


@pytest.mark.parametrize(("kind", "tolerance"), [("PNG", 0), ("WEBP", 0), ("JPEG", 5), ("AVIF", 5)])
def test_a_picture_that_was_turned_by_its_metadata_is_upright(kind, tolerance):
    upright = Image.open(io.BytesIO(saved(kind, mode="RGB"))).transpose(Image.Transpose.ROTATE_270)
    plain, _ = plain_picture(saved(kind, mode="RGB", orientation=6), "", "a picture")
    with Image.open(io.BytesIO(plain)) as image:
        assert SECRET not in plain and not image.getexif() and image.info["icc_profile"] == PROFILE
        assert image.info.get("gamma") == upright.info.get("gamma")
        assert np.abs(np.asarray(image, int) - np.asarray(upright)).mean() <= tolerance


def embedded(kind="PNG"):
    return f"data:image/{kind.lower()};base64,{base64.b64encode(saved(kind)).decode()}"


def decoded(content):
    return [base64.b64decode(each) for each in re.findall(rb"data:image/png;base64,([\w+/=]+)", content)]


def test_a_drawing_keeps_only_what_is_drawn():
    secret = SECRET.decode()
    drawing = f"""<?xml version="1.0"?><!-- {secret} -->
<svg xmlns="http://www.w3.org/2000/svg" xmlns:e="urn:{secret}" xmlns:xlink="http://www.w3.org/1999/xlink"
 e:docname="{secret}" content="{secret}" viewBox="0 0 9 9"><metadata>{secret}</metadata><e:view a="{secret}"/>
<title>{secret}</title><style>/* {secret} */ g > a {{ fill: url(#b) }}</style><use xlink:href="#a"/>
<image href="file://{secret}"/><image xlink:href="{embedded()}"/><text>a &lt; b</text></svg>"""
    plain, _ = plain_picture(drawing.encode(), ".svg", "a drawing")
    assert SECRET not in plain and decoded(plain) == [plain_picture(saved("PNG"), "", "")[0]]
    for part in [b'viewBox="0 0 9 9"', b"fill: url(#b)", b'<use xlink:href="#a"/>', b"<text>a &lt; b</text>"]:
        assert part in plain


def test_linked_embedded_and_misnamed_pictures_are_cleaned_too(tmp_path):
    for name, kind in [("a.gif", "GIF"), ("b.tif", "TIFF"), ("c.dat", "PNG")]:
        (tmp_path / name).write_bytes(saved(kind))
    (tmp_path / "theme.css").write_text(f"body {{ background: url({embedded()}) }}")
    text = f"---\ntitle: T\nlinks: {{Poster: a.gif}}\n---\n[Scan](b.tif) [Other](c.dat) ![]({embedded()})"
    site = write_article_site(tmp_path, text, theme=tmp_path / "theme.css")
    files = contents(site).values()
    pictures = [each for content in files for each in decoded(content)]
    assert len(list(site.glob("files/*"))) == 3 and decoded(article_of(site).read_bytes())
    assert not [content for content in [*files, *pictures] if SECRET in content]


@pytest.mark.parametrize(
    ("suffix", "content"),
    [(".dng", saved("TIFF")), (".png", saved("PNG")[:900]), (".svg", b"<svg"), (".jpg", b"")],
    ids=["raw", "cut short", "not XML", "empty"],
)
def test_a_picture_that_cannot_be_cleaned_is_refused(suffix, content):
    with pytest.raises(walkatlas.WalkatlasError, match="Save it"):
        plain_picture(content, suffix, "a picture")
