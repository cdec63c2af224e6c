"""The config's `[photos]` section."""

from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, ValidationInfo, model_validator

from walkatlas.config.fields import File, Files, Folded, Folder, HubModel, Name, Section, reading
from walkatlas.errors import WalkatlasError

MOST_SHOWN = 64
PIXELS = "pixels"
NEEDS = {
    "keep": "drop",
    "drop": "keep",
    "lookup": "key",
    "lookup_key": "lookup",
    "key": "table",
    "file_column": "table",
    "decimal": "table",
}


def _apart(folder: Path, info: ValidationInfo) -> Path:
    if reading(info).folder.resolve().is_relative_to(folder.resolve()):
        raise WalkatlasError("this folder holds the study itself. Give the photos a folder of their own.")
    return folder


class PhotoSettings(Section):
    # The lists of photos are excluded so that no record of the config carries their names.
    folder: Annotated[Folder, AfterValidator(_apart)]
    """The photos, in any common format. Folders within it are read too."""
    fit: Annotated[Literal["crop", "pad"], Folded] = "crop"
    """How a photo takes the generator's shape: by a central crop, or with black bars."""
    table: File | None = None
    """A CSV, TSV or xlsx file with a row for each photo or, with `lookup`, for each area."""
    lookup: File | None = None
    """A second table, which gives each photo's `key`."""
    key: Name | None = None
    """The column of `table` that names an area. Its photos are held out together. Areas are also found without it."""
    lookup_key: Name | None = None
    """The name of that column in `lookup`, if it differs."""
    file_column: Name | None = None
    """The column of file names. Default: the one that names the most photos."""
    decimal: Literal[".", ","] | None = None
    """The decimal mark in `table`. Needed only when a column could be read both ways."""
    keep: Files | None = Field(None, exclude=True)
    """Examples of photos to keep. With `drop`, they train a filter for the whole folder."""
    drop: Files | None = Field(None, exclude=True)
    """Examples of photos to drop."""
    features: HubModel = "microsoft/resnet-50"
    """The Hugging Face vision model behind the perceptual loss and the filter, or `pixels` to use none."""
    loss_size: int = Field(256, ge=8, le=1024)
    """The longer side, at most, at which a photo and its reconstruction are compared."""
    orthogonal: list[Name] = Field(default_factory=list)
    """`metadata` directions to make mutually orthogonal."""
    show: Files | None = Field(None, exclude=True)
    """Photos to publish beside their reconstructions. Default: none."""
    walk: bool = False
    """Whether walks start from the first inversion's codes, not from seeds. This publishes reconstructions."""
    synthetic: bool = False
    """Marks the photos and the table as made up, on the page."""

    @property
    def model(self) -> str | None:
        return None if self.features.lower() == PIXELS else self.features

    @model_validator(mode="after")
    def _together(self) -> Self:
        for key, needed in NEEDS.items():
            if getattr(self, key) and not getattr(self, needed):
                raise WalkatlasError(f"{key} needs {needed}. Add that, or remove {key}.")
        if len(self.show or ()) > MOST_SHOWN:
            raise WalkatlasError(f"show names {len(self.show or ())} photos, and the limit is {MOST_SHOWN}.")
        if len(self.orthogonal) == 1:
            raise WalkatlasError("orthogonal needs two or more directions.")
        return self
