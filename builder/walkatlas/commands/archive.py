"""`walkatlas archive`: a site as one file, whose bytes depend on nothing but the site's."""

import zipfile
from pathlib import Path
from typing import Any

from walkatlas.bundle.manifest import MANIFEST, check_site, file_reader, open_manifest, trusting_format
from walkatlas.bundle.reader import Site
from walkatlas.bundle.storage import read_record
from walkatlas.errors import WalkatlasError, file_errors, warn
from walkatlas.files import PathLike
from walkatlas.pages.citation import authors_of, cff
from walkatlas.pages.ownership import owner_of, replacing_own
from walkatlas.pages.single import single_page

SIGNATURE = b"Made by walkatlas archive"
CITATION = "CITATION.cff"


def _write_zip(folder: Path, manifest: dict[str, Any], path: Path) -> None:
    site, index = (read_record(folder, manifest["files"], manifest[key]) for key in ("site", "index"))
    if not authors_of(site):
        warn(f"{CITATION} gives the author as Anonymous. Set site.authors in walkatlas.toml, and rebuild.")
    read = file_reader(folder, manifest)
    with zipfile.ZipFile(path, "w") as archive:
        archive.comment = SIGNATURE
        for name in sorted({*manifest["files"], MANIFEST, CITATION}):
            # A fixed date, system and mode; and no compression, whose output differs between builds of zlib.
            entry = zipfile.ZipInfo(name, (1980, 1, 1, 0, 0, 0))
            entry.create_system, entry.external_attr = 3, 0o100644 << 16
            archive.writestr(entry, cff(site, index) if name == CITATION else read(name))


@file_errors()
def archive(site: PathLike, out: PathLike) -> Path:
    """Writes a zip or, for a name that ends in .html, one page that holds the whole site."""
    folder, manifest = open_manifest(Path(site))
    out = Path(out)
    if out.suffix.lower() not in (".zip", ".html"):
        raise WalkatlasError(f"--out {out} must end in .zip, or in .html for a single page.")
    check_site(folder, manifest)
    owner = owner_of(Site(folder))
    with replacing_own([out], owner, "an archive", "give --out another name") as (temporary,), trusting_format(folder):
        if out.suffix.lower() == ".zip":
            _write_zip(folder, manifest, temporary)
        else:
            temporary.write_bytes(single_page(folder, manifest).encode())
    return out
