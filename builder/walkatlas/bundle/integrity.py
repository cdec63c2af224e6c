"""Checking a site's files against its manifest."""

import hashlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from walkatlas.bundle.manifest import REMEDY
from walkatlas.bundle.switching import hash_if_present, pending_pages
from walkatlas.errors import WalkatlasError
from walkatlas.failed_downloads import is_lfs_pointer
from walkatlas.files import sha256_of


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


def check_site(folder: Path, manifest: Mapping[str, Any]) -> list[str]:
    """Checks every file, and returns the pages that a stopped build has stored but not yet put in place."""
    files = manifest["files"]
    waiting = [
        name
        for name, page in pending_pages(manifest).items()
        if hash_if_present(folder / name) == page.replaces != files.get(name)
        and hashlib.sha256(page.text.encode()).hexdigest() == files.get(name)
    ]
    check_files(folder, {name: digest for name, digest in files.items() if name not in waiting})
    return waiting
