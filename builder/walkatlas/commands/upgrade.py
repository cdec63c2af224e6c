"""`walkatlas upgrade`: the current viewer and pages for a site, from its records alone."""

import re
from pathlib import Path

from walkatlas.bundle.manifest import check_files, open_manifest, trusting_format
from walkatlas.bundle.storage import read_record
from walkatlas.errors import file_errors
from walkatlas.files import PathLike
from walkatlas.pages.html import write_pages
from walkatlas.pages.output import Output

REMADE = re.compile(r"[^/]+\.html|assets/\w+\.(js|css|jpg)|\.nojekyll")
"""What `write_pages` writes. These may be missing or damaged, since they are made anew."""


@file_errors()
def upgrade(site: PathLike) -> Path:
    """Returns the site's folder."""
    folder = open_manifest(Path(site))[0]
    with Output(folder) as output, trusting_format(folder):
        # Read under the lock, so that a build which was just ending is not undone.
        manifest = open_manifest(folder)[1]
        output.files |= {path: digest for path, digest in manifest["files"].items() if not REMADE.fullmatch(path)}
        check_files(folder, output.files)
        write_pages(output, read_record(folder, output.files, manifest["site"]))
    return folder
