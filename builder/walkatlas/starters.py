"""`walkatlas init`: a study to start from."""

from importlib import resources
from pathlib import Path

from walkatlas.errors import WalkatlasError
from walkatlas.files import replacing


def write_starter(folder: Path, example: str) -> None:
    """Copies the bundled example, or the config for a published model, into `folder`."""
    if example == "landscapes":
        entries = resources.files("walkatlas.example").iterdir()
        files = {entry.name: entry for entry in entries if entry.is_file() and entry.name != "__init__.py"}
    else:
        files = {"walkatlas.toml": resources.files("walkatlas.templates") / "starters" / f"{example}.toml"}
    if present := sorted(name for name in files if (folder / name).exists()):
        raise WalkatlasError(f"{folder / present[0]} is already there, so nothing was written. Name a new folder.")
    for name, source in files.items():
        with replacing(folder / name) as temporary:
            temporary.write_bytes(source.read_bytes())
