"""A picture fit to publish: its pixels and colour, and nothing about who made it, where or from what."""

import base64
import gzip
import io
import re
import struct
from typing import Any
from urllib.parse import unquote_to_bytes
from xml.dom import XML_NAMESPACE, XMLNS_NAMESPACE, minidom
from xml.parsers.expat import ExpatError

from PIL import ExifTags, Image, ImageOps, ImageSequence, PngImagePlugin

from walkatlas.errors import WalkatlasError
from walkatlas.pages.containers import PNG_COLOUR, STRIPPERS, png_chunks

SHOWN = (".png", ".jpg", ".jpeg", ".webp", ".avif", ".gif", ".svg")
"""What browsers show."""
LINKED = (".apng", ".jfif", ".jpe", ".mpo", ".tif", ".tiff", ".bmp", ".heic", ".heif", ".jp2", ".svgz")
UNREADABLE = (".dng", ".cr2", ".cr3", ".nef", ".arw", ".orf", ".raf", ".rw2", ".jxl", ".psd", ".xcf")
"""Pictures that cannot be written again without their metadata."""
SIGNATURES = re.compile(rb"\xff\xd8\xff|\x89PNG|GIF8[79]a|RIFF....WEBP", re.DOTALL)
EMBEDDED = re.compile(r"data:image/[\w.+-]+(?:;[\w=-]+)*;base64,\s*[\w+/][\w+/=%\s]*", re.IGNORECASE)
SAVING: dict[str, dict[str, Any]] = {
    "JPEG": {"quality": 95, "subsampling": "4:4:4"},
    "AVIF": {"quality": 95, "subsampling": "4:4:4"},
    "WEBP": {"lossless": True},
    "TIFF": {"compression": "tiff_adobe_deflate"},
    "PNG": {},
}
DRAWN = ("http://www.w3.org/2000/svg", "http://www.w3.org/1999/xhtml", "http://www.w3.org/1998/Math/MathML")
ATTRIBUTE_SPACES = (None, "http://www.w3.org/1999/xlink", XML_NAMESPACE, XMLNS_NAMESPACE)
UNSEEN_ELEMENTS = ("metadata", "title", "desc", "script")
UNSEEN_ATTRIBUTES = re.compile(r"content|title|base|on\w+|(data|aria)-.*")
"""draw.io keeps the whole source of a diagram in `content`."""
CSS_COMMENT = re.compile(r"/\*.*?\*/", re.DOTALL)
CSS_ADDRESS = re.compile(r"""url\(\s*("[^"]*"|'[^']*'|[^)]*)\s*\)""")


def is_picture(content: bytes, suffix: str) -> bool:
    return suffix in (*SHOWN, *LINKED, *UNREADABLE) or bool(SIGNATURES.match(content))


def _encoded_again(image: Image.Image, kind: str, content: bytes) -> bytes:
    """The image upright, from its decoded pixels."""
    kept = {key: image.info[key] for key in ("icc_profile", "transparency", "loop") if key in image.info}
    options = SAVING[kind] | kept
    if image.format == "PNG":
        options["pnginfo"] = colour = PngImagePlugin.PngInfo()
        for name, data in png_chunks(content):
            if name in PNG_COLOUR:
                colour.add(name, data)
    # A phone's JPEG may hold several pictures, of which browsers show the first.
    frames = [ImageOps.exif_transpose(each) for each in ([image] if kind == "JPEG" else ImageSequence.Iterator(image))]
    if frames[1:]:
        durations = [frame.info.get("duration", 100) for frame in frames]
        options |= {"save_all": True, "append_images": frames[1:], "duration": durations}
    for frame in frames:
        frame.info = {}
    frames[0].save(file := io.BytesIO(), kind, **options)
    return file.getvalue()


def _raster(content: bytes) -> tuple[bytes, str]:
    with Image.open(io.BytesIO(content)) as image:
        kind = "JPEG" if image.format == "MPO" else str(image.format)
        if kind not in STRIPPERS or image.getexif().get(ExifTags.Base.Orientation) in range(2, 9):
            kind = kind if kind in SAVING else "PNG"
            content = _encoded_again(image, kind, content)
    return STRIPPERS[kind](content) if kind in STRIPPERS else content, ".jpg" if kind == "JPEG" else f".{kind.lower()}"


def plain_picture(content: bytes, suffix: str, name: str) -> tuple[bytes, str]:
    """The picture without its metadata, and the suffix that it then needs. `name` is for messages."""
    if suffix in UNREADABLE:
        raise WalkatlasError(f"{name} may hold private metadata that cannot be removed. Save it as PNG or JPEG.")
    try:
        if suffix in (".svg", ".svgz"):
            return _svg(gzip.decompress(content) if suffix == ".svgz" else content), ".svg"
        if suffix in (".heic", ".heif"):
            from pi_heif import register_heif_opener

            register_heif_opener()
        return _raster(content)
    except WalkatlasError:
        raise
    except (OSError, ValueError, IndexError, EOFError, struct.error, ExpatError, Image.DecompressionBombError):
        raise WalkatlasError(f"{name} cannot be read as a picture. Save it again.") from None


def plain_address(address: str) -> str:
    """The same for a picture that is written out in a `data:` address."""
    header, _, data = address.partition(",")
    content = unquote_to_bytes(data)
    if header.lower().endswith(";base64"):
        try:
            content = base64.b64decode(content + b"==")
        except ValueError:
            raise WalkatlasError("a picture in a data: address is cut short. Embed it again.") from None
    content, suffix = plain_picture(content, ".svg" if "svg" in header.lower() else "", "a picture in a data: address")
    kind = {".svg": "svg+xml", ".jpg": "jpeg"}.get(suffix, suffix[1:])
    return f"data:image/{kind};base64,{base64.b64encode(content).decode()}"


def with_plain_pictures(text: str) -> str:
    """A stylesheet or template, with the metadata taken from the pictures that it embeds."""
    return EMBEDDED.sub(lambda found: plain_address(found[0]), text)


def _svg_address(text: str) -> str:
    if (text := text.strip()).lower().startswith("data:image/"):
        return plain_address(text)
    # A path on the author's machine leads a reader nowhere.
    return text if text.lower().startswith(("#", "data:", "http:", "https:", "mailto:")) else ""


def _svg_css(text: str) -> str:
    def replace(found: re.Match[str]) -> str:
        written = found[1].strip("\"'")
        return found[0] if (plain := _svg_address(written)) == written else f'url("{plain}")'

    return CSS_ADDRESS.sub(replace, CSS_COMMENT.sub("", text))


def _is_drawn(element: minidom.Element) -> bool:
    return element.namespaceURI in DRAWN and element.localName not in UNSEEN_ELEMENTS


def _clean(element: minidom.Element) -> None:
    for attribute in list(element.attributes.values()):
        name, space = str(attribute.localName), attribute.namespaceURI
        if space == XMLNS_NAMESPACE:
            if attribute.value not in (*DRAWN, *ATTRIBUTE_SPACES):
                element.removeAttribute(attribute.name)
        elif space not in ATTRIBUTE_SPACES or UNSEEN_ATTRIBUTES.fullmatch(name):
            element.removeAttribute(attribute.name)
        else:
            attribute.value = _svg_address(attribute.value) if name in ("href", "src") else _svg_css(attribute.value)
    for child in list(element.childNodes):
        if isinstance(child, minidom.Text):
            child.data = _svg_css(child.data) if element.localName == "style" else child.data
        elif isinstance(child, minidom.Element) and _is_drawn(child):
            _clean(child)
        else:
            element.removeChild(child)


def _svg(content: bytes) -> bytes:
    """The file cut down to what is drawn."""
    root = minidom.parseString(content).documentElement
    if root is None or not _is_drawn(root):
        raise ValueError("no SVG element")
    _clean(root)
    return root.toxml().encode()
