"""Fetches a URL or a Hugging Face file into the cache. Only a whole, checked file gets its final name."""

import hashlib
import os
import re
import shutil
from collections.abc import Callable
from pathlib import Path, PurePosixPath
from urllib.parse import unquote, urlsplit

from filelock import FileLock
from rich.console import Console
from rich.progress import BarColumn, DownloadColumn, Progress, TextColumn, TimeRemainingColumn

from walkatlas.errors import WalkatlasError
from walkatlas.files import sha256_of
from walkatlas.impostors import refuse_impostor

HUB_FILE = re.compile(
    r"hf://(?:(?P<kind>dataset|space)s/)?(?P<repo>[^/@]+/[^/@]+)(?:@(?P<revision>[^/]+))?/(?P<file>.*[^/])"
)
DRIVE_HOSTS = ("drive.google.com", "docs.google.com")
TIMEOUT_SECONDS = 30
CHUNK_BYTES = 1 << 18


def is_remote(source: str) -> bool:
    return source.lower().startswith(("http://", "https://", "hf://"))


def fetch(source: str, cache: Path, sha256: str | None = None, check: Callable[[Path], object] | None = None) -> Path:
    """The local copy of an http(s) URL or of hf://owner/repo[@revision]/path, downloaded if need be.

    `check` is called on a new download, and raises WalkatlasError to keep it out of the cache.
    """
    name = _file_name(source)
    expected = sha256 and sha256.lower().removeprefix("sha256:")
    if expected is not None and not re.fullmatch("[0-9a-f]{64}", expected):
        raise WalkatlasError(f'The sha256 of {source} must be 64 hexadecimal digits, not "{sha256}".')
    folder = cache / hashlib.sha256(source.encode()).hexdigest()[:16]
    target, staging = folder / name, folder.with_suffix(".partial")

    def cached() -> bool:
        return target.is_file() and (expected is None or sha256_of(target) == expected)

    try:
        if cached():
            return target
        folder.mkdir(parents=True, exist_ok=True)
        with FileLock(folder.with_suffix(".lock")):
            if cached():  # Another build fetched it while this one waited.
                return target
            staging.mkdir(exist_ok=True)
            try:
                download = (_from_hub if source.startswith("hf://") else _from_url)(source, staging / name)
                _verify(download, source, expected, check)
                download.replace(target)
            finally:
                shutil.rmtree(staging, ignore_errors=True)
    except OSError as error:
        raise WalkatlasError(
            f"{source} cannot be saved in {cache} ({error.strerror}). Free space, or use another cache."
        ) from error
    return target


def _file_name(source: str) -> str:
    """A name that is safe on every system, once the source is seen to be one that can be fetched."""
    try:
        address = urlsplit(source)
    except ValueError:
        address = urlsplit("")
    if not (HUB_FILE.fullmatch(source) if address.scheme == "hf" else is_remote(source) and address.hostname):
        raise WalkatlasError(
            f"{source} is not the address of a file. Write https://host/path, hf://owner/repo/path "
            "or hf://owner/repo@revision/path."
        )
    if address.hostname in DRIVE_HOSTS:
        raise WalkatlasError(
            f"{source} is a Google Drive link, which leads to a web page and not to the file. "
            "Download the file in a browser, and give its path in place of the link."
        )
    return re.sub(r"[^\w.-]", "_", PurePosixPath(unquote(address.path)).name)[-100:].strip(".") or "download"


def _verify(download: Path, source: str, expected: str | None, check: Callable[[Path], object] | None) -> None:
    refuse_impostor(download, source)
    if expected is not None and (found := sha256_of(download)) != expected:
        raise WalkatlasError(
            f"{source} has sha256 {found}, not {expected}. Try again; if the file has changed at its source "
            "and you trust the new one, update the checksum."
        )
    try:
        if check is not None:
            check(download)
    except WalkatlasError as error:
        raise type(error)(str(error).replace(str(download), source)) from error


class _Bar:
    """A rich progress bar with the methods that pooch calls."""

    total = 0

    def __init__(self, progress: Progress, name: str) -> None:
        self.progress, self.task = progress, progress.add_task(name, total=None)

    def update(self, count: int) -> None:
        self.progress.update(self.task, total=self.total or None, advance=count)

    def reset(self) -> None:
        self.progress.update(self.task, completed=0)

    def close(self) -> None:
        self.progress.stop_task(self.task)


def _from_url(source: str, path: Path) -> Path:
    import pooch
    import requests

    console = Console(stderr=True)
    columns = (
        TextColumn("Downloading {task.description}"),
        BarColumn(),
        DownloadColumn(),
        TimeRemainingColumn(),
    )
    try:
        with Progress(*columns, console=console) as progress:
            bar = _Bar(progress, path.name)
            pooch.HTTPDownloader(bar, CHUNK_BYTES, timeout=TIMEOUT_SECONDS)(source, str(path), None)
    except requests.HTTPError as error:
        raise WalkatlasError(
            f"{source} was refused ({str(error).split(' for url')[0]}). Check the address in a browser."
        ) from error
    except requests.exceptions.ChunkedEncodingError as error:
        raise WalkatlasError(f"The download of {source} was cut short, and is not kept. Try again.") from error
    except requests.RequestException as error:
        raise WalkatlasError(
            f"{source} could not be reached ({type(error).__name__}). Check the address and your connection, "
            "or download the file and give its path."
        ) from error
    return path


def _from_hub(source: str, path: Path) -> Path:
    from huggingface_hub import errors, hf_hub_download

    parts = HUB_FILE.fullmatch(source)
    assert parts is not None
    try:
        return Path(
            hf_hub_download(
                parts["repo"],
                parts["file"],
                repo_type=parts["kind"],
                revision=parts["revision"] and unquote(parts["revision"]),
                local_dir=path.parent,
                endpoint=os.environ.get("HF_ENDPOINT"),
            )
        )
    except Exception as error:  # The library's HTTP client, and so its errors, differ between versions.
        remedies = {
            errors.GatedRepoError: "Accept the repository's terms on its page, and set HF_TOKEN",
            errors.RepositoryNotFoundError: "Check the repository's name; a private one needs HF_TOKEN",
            errors.RevisionNotFoundError: "Check the revision after the @",
            errors.LocalEntryNotFoundError: "Check your connection",
            errors.EntryNotFoundError: "Check the file's path in the repository",
        }
        remedy = next((text for kind, text in remedies.items() if isinstance(error, kind)), "Try again")
        cause = str(error).strip().partition("\n")[0][:200]
        raise WalkatlasError(f"{source} could not be downloaded ({cause}). {remedy}.") from error
