"""`walkatlas init`: a study to start from."""

from importlib import resources
from pathlib import Path

from walkatlas.errors import WalkatlasError
from walkatlas.files import replacing


def _files(example: str) -> dict[str, bytes]:
    entries = resources.files("walkatlas.example").iterdir()
    bundled = [entry for entry in entries if entry.is_file() and entry.name != "__init__.py"]
    if example == "landscapes":
        return {entry.name: entry.read_bytes() for entry in bundled}
    files = {"walkatlas.toml": (resources.files("walkatlas.templates") / "starters" / f"{example}.toml").read_bytes()}
    if example == "photos":
        # Imported here, because it needs torch and the other starters do not.
        from walkatlas.photos.example import example_files

        files |= {entry.name: entry.read_bytes() for entry in bundled if entry.name.endswith(".safetensors")}
        files |= example_files()
    return files


def write_starter(folder: Path, example: str) -> None:
    """Writes an example with its models, or the config for a published model, into `folder`."""
    files = _files(example)
    if present := sorted(name for name in files if (folder / name).exists()):
        raise WalkatlasError(f"{folder / present[0]} is already there, so nothing was written. Name a new folder.")
    for name, content in files.items():
        with replacing(folder / name) as temporary:
            temporary.write_bytes(content)
