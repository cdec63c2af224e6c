"""Telling a user's files from those of Python, installed libraries and walkatlas."""

import sysconfig
from pathlib import Path
from types import ModuleType

INSTALLED = (*(sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib")), str(Path(__file__).parent))
PACKAGE_FOLDERS = {"site-packages", "dist-packages"}


def is_installed(file: str | Path) -> bool:
    path = Path(file)
    return not PACKAGE_FOLDERS.isdisjoint(path.parts) or any(map(path.is_relative_to, INSTALLED))


def file_of(module: ModuleType | None) -> str | None:
    """Read without `getattr`, which makes a lazy module import itself."""
    file = getattr(module, "__dict__", {}).get("__file__")
    return file if isinstance(file, str) else None
