"""Where a config says that a checkpoint is: at a path, or at an address to download it from."""

from pathlib import Path
from typing import Annotated

from pydantic import AfterValidator, ValidationInfo

from walkatlas.cache import Cache
from walkatlas.checkpoints.download import Download, fetch, is_remote
from walkatlas.checkpoints.files import read
from walkatlas.schema import existing


def _path_or_url(text: str, info: ValidationInfo) -> str:
    return text if is_remote(text) else str(existing(text, info))


Source = Annotated[str, AfterValidator(_path_or_url)]


def downloaded(source: str, cache: Cache, sha256: str | None = None) -> Download:
    """The file at a URL, which is asked for once in a build. A download is kept only if it can be read."""
    if (source, sha256) not in cache.fetched:
        cache.fetched[source, sha256] = fetch(source, cache.downloads, sha256, check=read)
    return Download(*cache.fetched[source, sha256])


def local_file(source: str, cache: Cache, sha256: str | None = None) -> Path:
    """The file at a path or URL."""
    return downloaded(source, cache, sha256).path if is_remote(source) else Path(source)
