"""What a built site weighs, by kind."""

from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from rich.filesize import decimal

KINDS = {"sprites": "pictures", "data": "numbers", "assets": "viewer", "files": "articles' files"}
"""By folder. The rest are pages."""


def size_report(folder: Path, files: Iterable[str]) -> str:
    sizes, names = Counter[str](), list(files)
    for name in names:
        sizes[KINDS.get(name.partition("/")[0], "pages")] += (folder / name).stat().st_size
    kinds = ", ".join(f"{kind} {decimal(size)}" for kind, size in sizes.most_common())
    return f"Site size: {decimal(sizes.total())} in {len(names):,} files ({kinds})"
