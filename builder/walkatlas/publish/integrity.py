"""`walkatlas verify`: a site's files against its manifest."""

from collections.abc import Mapping
from pathlib import Path

from walkatlas.errors import WalkatlasError
from walkatlas.files import sha256_of
from walkatlas.impostors import is_lfs_pointer
from walkatlas.publish.manifest import REMEDY, open_manifest


def check_files(folder: Path, files: Mapping[str, str]) -> None:
    """Raises an error that names each of `files` that is missing or does not have its hash."""
    root, problems = folder.resolve(), []
    for name, expected in sorted(files.items()):
        path = (root / name).resolve()
        # A manifest is only a file: one that names a private file elsewhere must not get it into an archive.
        if not path.is_relative_to(root) or Path(name).is_absolute() or ".." in Path(name).parts:
            problems.append(f"outside the site: {name}")
        elif not path.is_file():
            problems.append(f"missing: {name}")
        elif sha256_of(path) != expected:
            problems.append(f"changed: {name}" + " (a Git LFS pointer: run `git lfs pull`)" * is_lfs_pointer(path))
    if problems:
        heading = f"{folder} differs from its manifest. {REMEDY}"
        raise WalkatlasError("\n  ".join([heading, *problems]))


def verify(site: Path) -> str:
    folder, manifest = open_manifest(site)
    check_files(folder, manifest["files"])
    return f"All {len(manifest['files']):,} files match the manifest."
