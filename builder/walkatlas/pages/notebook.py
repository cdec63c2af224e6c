"""A site that shows itself in a notebook, whose browser may be on another machine than the site's files."""

from rich.filesize import decimal

from walkatlas.bundle.manifest import check_site, open_manifest, trusting_format
from walkatlas.bundle.reader import Site
from walkatlas.files import PathLike
from walkatlas.pages.html import study_for_templates
from walkatlas.pages.single import page_size, single_page
from walkatlas.pages.templates import Templates

MOST_BYTES = 20_000_000
"""A cell's output is sent in one message, and is saved in the notebook."""


class ShownSite(Site):
    def _repr_html_(self) -> str:
        """The site's one-page archive in a sandboxed frame or, if that is too large, its summary."""
        folder, manifest = open_manifest(self.folder)
        size, page = page_size(folder, manifest), None
        with trusting_format(folder):
            if size <= MOST_BYTES:
                check_site(folder, manifest)
                page = single_page(folder, manifest)
            entry = self.record(manifest["site"])["studies"][self.studies.index(self.title)]
            study = study_for_templates(folder, manifest["files"], entry)
            path = str(folder.resolve() / study["page"])
            return Templates({}).render("notebook.html", study=study, whole=page, path=path, size=decimal(size))


def open_site(path: PathLike, study: str | None = None) -> Site:
    """Opens the site in the folder `path`, at the study with that title or else the first. Needs no torch."""
    return ShownSite(path, study)
