"""Where the cache is, and which files are a user's and not those of Python, installed libraries or walkatlas."""

import os
import sysconfig
from pathlib import Path
from types import ModuleType

from platformdirs import user_cache_path

PACKAGE = Path(__file__).parents[1]
INSTALLED = (*(sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib")), str(PACKAGE))
PACKAGE_FOLDERS = {"site-packages", "dist-packages"}


def default_cache() -> Path:
    return Path(os.environ.get("WALKATLAS_CACHE") or user_cache_path("walkatlas")).expanduser()


def is_installed(file: str | Path) -> bool:
    path = Path(file)
    return not PACKAGE_FOLDERS.isdisjoint(path.parts) or any(map(path.is_relative_to, INSTALLED))


def file_of(module: ModuleType | None) -> str | None:
    """Read without `getattr`, which makes a lazy module import itself."""
    file = getattr(module, "__dict__", {}).get("__file__")
    return file if isinstance(file, str) else None
