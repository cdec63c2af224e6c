"""The config's `[site]` section: what is published round a study."""

from typing import Annotated

from pydantic import Field, StringConstraints

from walkatlas.schema import File, Files, Folder, Name, Section

Address = Annotated[str, StringConstraints(pattern=r"^https?://[^\s@?#]+$")]
Doi = Annotated[str, StringConstraints(pattern=r"^10\.\d{4,9}/[^\s{}]+$")]


class Publishing(Section):
    articles: Files | None = None
    """Markdown pages with live figures. The first is the one that the site asks readers to cite."""
    studies: list[Folder] = Field(default_factory=list)
    """The folders of further studies to build into this site. Their own `[site]` sections are not used."""
    url: Address | None = None
    """Where the site will be published. Link previews need it for their picture, and citations give it."""
    authors: list[Name] = Field(default_factory=list)
    """For CITATION.cff; write a person as "Family, Given". Default: the first article's authors."""
    license: Name | None = None
    """An SPDX identifier such as `CC-BY-4.0`, for CITATION.cff."""
    doi: Doi | None = None
    """Such as `10.5281/zenodo.1234`, for the citation and CITATION.cff."""
    theme: File | None = None
    """A stylesheet that is loaded after the viewer's, to change colours and type."""
    templates: Folder | None = None
    """A folder of templates that take the place of those with the same names."""


class SiteSettings(Section):
    site: Publishing = Field(default_factory=Publishing)
    """[Publishing](publishing.md) explains these."""
