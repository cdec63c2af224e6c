"""The config's `[walks]`, `[pictures]`, `[baseline]` and `[thresholds]` sections."""

from typing import Annotated, Literal, Self

import numpy as np
from pydantic import Field, model_validator

from walkatlas.errors import WalkatlasError
from walkatlas.limits import MOST_STEPS, MOST_WALKS
from walkatlas.schema import Files, Folded, Section, Seed

Centre = Annotated[Literal["neutral", "origin", "code"], Folded]
Extent = Annotated[float, Field(gt=0, le=1e6)]


class WalkSettings(Section):
    count: int = Field(200, ge=1, le=MOST_WALKS)
    """The number of codes that every direction walks. Default with `codes`: all of them."""
    steps: int = Field(7, ge=2, le=MOST_STEPS)
    """Frames in a walk."""
    extent: Extent = 2.0
    """Steps run from −extent to extent, in σ."""
    centre: Centre = "neutral"
    """Where the middle of a walk lies. Default for `codes` in W: `code`."""
    seed: Seed = 0
    """The first code's seed; the others follow on."""
    population: int = Field(4000, ge=20, le=MOST_WALKS)
    """The size of the separate sample that trains directions and sets the scales."""
    classes: Annotated[list[int | str], Field(min_length=1)] | None = None
    """For a conditional generator, the classes to use, by name or number. Default: all."""
    codes: Files | None = None
    """Files of latents to walk in place of seeds."""
    codes_space: Annotated[Literal["z", "w"], Folded] | None = None
    """The space of `codes`. Required with them."""
    codes_key: str | None = None
    """In files of several named entries, the one that holds the codes."""

    @model_validator(mode="after")
    def _codes(self) -> Self:
        if (self.codes is None) != (self.codes_space is None):
            raise WalkatlasError('codes and codes_space ("z" or "w") go together. Give both or neither.')
        if self.codes_key is not None and not self.codes:
            raise WalkatlasError("codes_key goes with codes. Remove it.")
        if self.codes and "seed" in self.model_fields_set:
            raise WalkatlasError("seed does not go with codes, which take the place of seeds. Remove it.")
        if self.codes_space == "w" and "centre" not in self.model_fields_set:
            self.centre = "code"
        return self

    def t(self, extent: float | None = None) -> np.ndarray:
        """The steps [T], exactly symmetric, so that an odd number of them passes through 0."""
        return (2 * np.arange(self.steps) - (self.steps - 1)) / (self.steps - 1) * (extent or self.extent)


class PictureSettings(Section):
    size: int = Field(256, ge=8, le=1024)
    """The longer side of a picture, in pixels, at most."""
    quality: int = Field(85, ge=1, le=100)
    """WebP quality."""
    walks: int | None = Field(None, ge=0)
    """Only this many of the first walks keep pictures. Default: all. Every walk is scored."""
    steps: int | None = Field(None, ge=1)
    """Only this many steps, evenly spread, keep pictures. Default: all. Every step is scored."""


class BaselineSettings(Section):
    directions: int = Field(20, ge=0, le=1000)
    """Random directions that show what chance looks like, in each space and range of layers that is walked."""
    walks: int = Field(12, ge=1, le=MOST_WALKS)
    """How many of the codes each of them walks."""


class ThresholdSettings(Section):
    r2: float = Field(0.8, ge=0, le=1)
    """The least R² at which a walk trends in an attribute."""
    effect: float = Field(0.25, gt=0)
    """The least size of effect at which a walk trends, and of a side effect."""
    change: float = Field(1.0, gt=0)
    """Directions are compared where they have changed their subject by this many standard deviations."""
