"""`walkatlas upgrade`: the current viewer and pages for a site, from its records alone."""

import re
from pathlib import Path

from walkatlas.publish.integrity import check_files
from walkatlas.publish.manifest import open_manifest, trusting_format
from walkatlas.publish.output import Output
from walkatlas.publish.pages import publish
from walkatlas.publish.records import read_record

REMADE = re.compile(r"[^/]+\.html|assets/\w+\.(js|css|jpg)|\.nojekyll")
"""What `publish` writes. These may be missing or damaged, since they are made anew."""


def upgrade(site: Path) -> Path:
    folder = open_manifest(site)[0]
    with Output(folder) as output, trusting_format(folder):
        # Read under the lock, so that a build which was just ending is not undone.
        manifest = open_manifest(folder)[1]
        output.files |= {path: digest for path, digest in manifest["files"].items() if not REMADE.fullmatch(path)}
        check_files(folder, output.files)
        publish(output, read_record(folder, output.files, manifest["site"]))
    return folder
