"""`walkatlas init --pages`: the files with which a study's repository publishes its built site."""

from importlib import resources
from pathlib import Path

from walkatlas.errors import WalkatlasError
from walkatlas.files import replacing

WORKFLOW = ".github/workflows/pages.yml"
KEEP_BYTES = b"* -text\n"
"""Stops git from changing line endings, which would break the manifest's hashes."""


def workflow_files(folder: Path) -> dict[Path, bytes]:
    """What is to be written, after checking that it would replace nothing."""
    files = {
        folder / WORKFLOW: (resources.files("walkatlas.templates") / "starters" / "pages.yml").read_bytes(),
        folder / "public" / ".gitattributes": KEEP_BYTES,
    }
    for path, content in files.items():
        if path.exists() and path.read_bytes() != content:
            raise WalkatlasError(f"{path} is already there, so nothing was written. Move it, or leave out --pages.")
    return files


def write_files(files: dict[Path, bytes]) -> None:
    for path, content in files.items():
        with replacing(path) as temporary:
            temporary.write_bytes(content)
