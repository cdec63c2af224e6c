"""JPEG, PNG, GIF and WebP files cut down to the parts that draw the picture. Nothing is decoded, so nothing is lost."""

import re
import struct
import zlib
from collections.abc import Callable, Iterator

PNG_COLOUR = (b"gAMA", b"cHRM", b"sRGB", b"cICP", b"mDCV", b"cLLI", b"sBIT")
PNG_KEPT = (b"IHDR", b"PLTE", b"tRNS", b"IDAT", b"IEND", b"acTL", b"fcTL", b"fdAT", b"iCCP", *PNG_COLOUR)
WEBP_KEPT = (b"VP8X", b"VP8 ", b"VP8L", b"ALPH", b"ANIM", b"ANMF", b"ICCP")
WEBP_METADATA_FLAGS = 0b1100
GIF_KEPT = (b"\x21\xf9", b"\x21\xff\x0bNETSCAPE2.0", b"\x21\xff\x0bANIMEXTS1.0", b"\x21\xff\x0bICCRGBG1012")
"""A frame's timing and transparency, two ways to loop, and the colour profile."""
JPEG_MARKER = re.compile(rb"\xff[^\x00\xd0-\xd7\xff]")
"""The pairs that are left out belong to the compressed pixels, or are padding."""
JPEG_SCAN, JPEG_END, JPEG_JFIF = 0xDA, 0xD9, 0xE0
"""Markers from the last of these up are applications' data and comments."""
JPEG_COLOUR = {0xE2: b"ICC_PROFILE\0", 0xEE: b"Adobe"}


def _jpeg(content: bytes) -> bytes:
    kept, at, scanning = [content[:2]], 2, False
    while found := JPEG_MARKER.search(content, at):
        if scanning:
            kept.append(content[at : found.start()])
        if (marker := found[0][1]) == JPEG_END:
            return b"".join([*kept, found[0]])
        at = found.end() + struct.unpack_from(">H", content, found.end())[0]
        segment, scanning = content[found.start() : at], marker == JPEG_SCAN
        if marker == JPEG_JFIF and segment.startswith(b"JFIF\0", 4):
            # The header says how colour is coded. Its thumbnail may show the picture before it was cropped.
            kept.append(found[0] + b"\0\x10" + segment[4:16] + b"\0\0")
        elif marker < JPEG_JFIF or (marker in JPEG_COLOUR and segment.startswith(JPEG_COLOUR[marker], 4)):
            kept.append(segment)
    raise EOFError


def png_chunks(content: bytes) -> Iterator[tuple[bytes, bytes]]:
    at, name = 8, b""
    while name != b"IEND":
        size, name = struct.unpack_from(">I4s", content, at)
        yield name, content[at + 8 : at + 8 + size]
        at += 12 + size


def _png(content: bytes) -> bytes:
    kept = [content[:8]]
    for name, data in png_chunks(content):
        if name == b"iCCP":
            # The profile's name is free text, and often a path.
            data = b"ICC Profile" + data[data.index(b"\0") :]
        if name in PNG_KEPT:
            kept.append(struct.pack(">I4s", len(data), name) + data + struct.pack(">I", zlib.crc32(name + data)))
    return b"".join(kept)


def _gif(content: bytes) -> bytes:
    def palette_size(flags: int) -> int:
        return 3 * 2 ** ((flags & 7) + 1) if flags & 0x80 else 0

    at = 13 + palette_size(content[10])
    kept = [content[:at]]
    while content[at : at + 1] in (b",", b"!"):
        start, is_frame = at, content.startswith(b",", at)
        at += 11 + palette_size(content[at + 9]) if is_frame else 2
        while content[at]:
            at += 1 + content[at]
        at += 1
        if is_frame or content.startswith(GIF_KEPT, start):
            kept.append(content[start:at])
    if content[at : at + 1] not in (b";", b""):
        raise ValueError("an unknown block")
    return b"".join([*kept, b";"])


def _webp_chunks(content: bytes) -> bytes:
    kept, at = [], 0
    while at < len(content):
        name, size = struct.unpack_from("<4sI", content, at)
        data = content[at + 8 : at + 8 + size]
        at += 8 + size + size % 2
        if name == b"VP8X":
            data = bytes([data[0] & ~WEBP_METADATA_FLAGS]) + data[1:]
        elif name == b"ANMF":
            data = data[:16] + _webp_chunks(data[16:])
        if name in WEBP_KEPT:
            kept.append(struct.pack("<4sI", name, len(data)) + data + bytes(len(data) % 2))
    return b"".join(kept)


def _webp(content: bytes) -> bytes:
    chunks = _webp_chunks(content[12 : 8 + struct.unpack_from("<I", content, 4)[0]])
    return struct.pack("<4sI4s", b"RIFF", 4 + len(chunks), b"WEBP") + chunks


STRIPPERS: dict[str, Callable[[bytes], bytes]] = {"JPEG": _jpeg, "PNG": _png, "GIF": _gif, "WEBP": _webp}
"""By Pillow's name for the format."""
