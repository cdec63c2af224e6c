"""A site between two builds, when several files that keep their names must change as one.

A build first writes `manifest.next.json`: its manifest, with the text of every page. The site is the old one until
`index.html` is the new one's. From then on that file is the manifest, and stands in for any page still to be replaced.
Where there are symbolic links, no page is: all change with `index.html`.
"""

import os
import re
import shutil
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from walkatlas.files import replace_file, replacing, sha256_of

NEXT = "manifest.next.json"
STAGE = "pages.next"
PAGE_NAME = re.compile(r"[\w-]+\.html")


class Pending(NamedTuple):
    text: str
    replaces: str | None
    """The hash of the page that had this name, if there was one."""


def hash_if_present(path: Path) -> str | None:
    return sha256_of(path) if path.is_file() else None


def pending_pages(manifest: Mapping[str, Any]) -> dict[str, Pending]:
    """Empty for a site whose build has ended. A manifest is only a file, so what is not a page is passed over."""
    pages = manifest.get("pending")
    return {
        name: Pending(*page)
        for name, page in (pages.items() if isinstance(pages, dict) else ())
        if PAGE_NAME.fullmatch(name) and isinstance(page, list) and len(page) == 2 and isinstance(page[0], str)
    }


def replace_together(folder: Path, pages: Mapping[str, bytes]) -> None:
    """Replaces existing pages by one rename, or leaves them as they are where the file system cannot do that.

    Each page becomes a link to its own copy, by way of one link to a folder, which is then turned to the new pages.
    """
    if os.name != "posix" or len(pages) < 2:
        return
    (stage := folder / STAGE).mkdir()
    try:
        try:
            (stage / "shown").symlink_to("old")
        except OSError:
            return
        for side, contents in [("old", {name: (folder / name).read_bytes() for name in pages}), ("new", pages)]:
            (stage / side).mkdir()
            for name, content in contents.items():
                (stage / side / name).write_bytes(content)
        for name in pages:
            with replacing(folder / name) as temporary:
                temporary.symlink_to(f"{STAGE}/shown/{name}")
        with replacing(stage / "shown") as temporary:
            temporary.symlink_to("new")
    finally:
        remove_links(folder)


def remove_links(folder: Path) -> None:
    """Makes plain files of the pages that `replace_together` made links, with the content that they show."""
    if not (stage := folder.resolve() / STAGE).exists():
        return
    for page in sorted(folder.glob("*.html")):
        if stage in page.resolve().parents:
            replace_file(page, page.read_bytes())
    shutil.rmtree(stage)
