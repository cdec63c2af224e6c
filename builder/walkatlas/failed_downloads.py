"""Recognises what a failed download leaves in place of a data file."""

import re
from pathlib import Path

from rich.filesize import decimal

from walkatlas.errors import WalkatlasError

WEB_PAGE = re.compile(rb"(\xef\xbb\xbf)?\s*<(!doctype|!--|\?xml|html|head|body|meta|script|title|h1)", re.I)
LFS_POINTER = b"version https://git-lfs"


def size_of(path: Path) -> str:
    """The file's size in words, such as "2.3 kB"."""
    return decimal(path.stat().st_size)


def _head(path: Path) -> bytes:
    with path.open("rb") as stream:
        return stream.read(1024)


def is_lfs_pointer(path: Path) -> bool:
    return _head(path).startswith(LFS_POINTER)


def refuse_failed_download(path: Path, name: str | None = None) -> None:
    """Raises if the file, called `name` in the message, is empty, a web page or a Git LFS pointer."""
    head, name = _head(path), name or str(path)
    if not head:
        raise WalkatlasError(f"{name} is empty (0 bytes). Download or copy it again.")
    if WEB_PAGE.match(head):
        raise WalkatlasError(
            f"{name} is an HTML web page ({size_of(path)}), not a data file. Hosts send one for a sign-in, "
            "a quota or a file's preview. Open the link in a browser and download the file itself."
        )
    if head.startswith(LFS_POINTER):
        raise WalkatlasError(
            f"{name} is a Git LFS pointer ({size_of(path)}), not the file it stands for. "
            "Run `git lfs pull` in its repository, or download the file itself."
        )
