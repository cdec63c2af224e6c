"""`walkatlas verify`: a site's files against its manifest."""

from pathlib import Path

from walkatlas.bundle.manifest import check_site, open_manifest
from walkatlas.errors import file_errors, some
from walkatlas.files import PathLike


@file_errors()
def verify(site: PathLike) -> str:
    """Raises if any file differs, and otherwise says what was checked."""
    folder, manifest = open_manifest(Path(site))
    waiting = check_site(folder, manifest)
    said = f"All {len(manifest['files']):,} files match the manifest."
    if waiting:
        said += f" A build was stopped before it put {some(waiting)} in place: `walkatlas upgrade` finishes that."
    return said
