"""The config's schema, put together from the sections that each part of the builder declares."""

import difflib
from collections import Counter
from collections.abc import Mapping
from functools import cached_property
from typing import Annotated, Any, Literal, Self

from pydantic import Field, PlainValidator, ValidationInfo, field_validator, model_validator

from walkatlas.attributes import Attributes
from walkatlas.config.photos import settle_photos
from walkatlas.create import CreateSettings
from walkatlas.directions import METHODS
from walkatlas.directions.base import Method
from walkatlas.directions.metadata import Metadata
from walkatlas.directions.resolve import dependency_order
from walkatlas.errors import WalkatlasError, suggest
from walkatlas.inversion import INVERSIONS
from walkatlas.inversion.base import Inversion
from walkatlas.limits import check_size
from walkatlas.photos.settings import PhotoSettings
from walkatlas.publish.settings import SiteSettings
from walkatlas.schema import Folded, Location, Name, Section, distinct, lower, reading
from walkatlas.scorers import KINDS
from walkatlas.scorers.base import ScorerSettings
from walkatlas.study.generator import GeneratorSettings
from walkatlas.study.sampling import Filter
from walkatlas.study.settings import BaselineSettings, PictureSettings, ThresholdSettings, WalkSettings

VARIANTS: dict[str, tuple[str, Mapping[str, type[Section]], str | None]] = {
    "scorers": ("kind", KINDS, "python"),
    "directions": ("method", METHODS, None),
    "inversions": ("method", INVERSIONS, None),
}
"""For each list whose entries vary: the key that chooses the variant, the variants, and the default."""


def _variant(section: str, entry: Any) -> type[Section]:
    key, variants, default = VARIANTS[section]
    if not isinstance(entry, dict):
        raise WalkatlasError(f"must be a table. Begin each entry with [[{section}]].")
    choice = lower(entry.get(key, default))
    if choice is None:
        near = difflib.get_close_matches(key, map(str, entry), 1, 0.7) or [k for k in entry if lower(k) == key]
        hint = f'Did you mean it by "{near[0]}"?' if near else f"Choose from: {', '.join(variants)}."
        raise WalkatlasError(f"{key} is missing. {hint}")
    if not isinstance(choice, str) or choice not in variants:
        raise WalkatlasError(f'there is no {key} "{choice}". {suggest(str(choice), variants)}')
    return variants[choice].schema_for(entry)


def _chosen(section: str) -> PlainValidator:
    def validate(entry: Any, info: ValidationInfo) -> Section:
        return _variant(section, entry).model_validate(entry, context=info.context)

    return PlainValidator(validate)


def _attributes(scorers: list[ScorerSettings]) -> Attributes:
    names, seen = [], Counter[str]()
    for scorer in scorers:
        seen[name := scorer.name or scorer.default_name()] += 1
        names.append(name if scorer.name or seen[name] == 1 else f"{name} {seen[name]}")
    return Attributes([(n, s.role, s.attribute_names()) for n, s in zip(distinct(names), scorers, strict=True)])


class Config(CreateSettings, SiteSettings):
    title: Name = "Untitled study"
    """The page's heading."""
    description: str = ""
    """A sentence or two for the page."""
    precision: Annotated[Literal["auto", "half", "float32"], Folded] = "auto"
    """`half` tries half precision, and keeps it where a trial's effects move by under 0.01. `auto` does so on CUDA, and
    also wants the trial's scores to agree across batch sizes."""
    generator: GeneratorSettings
    scorers: list[Annotated[ScorerSettings, _chosen("scorers")]] = Field(default_factory=list, validate_default=True)
    """Without one that names attributes, image statistics are added; without a distance, pixel distance is."""
    walks: WalkSettings = Field(default_factory=WalkSettings)
    filters: list[Filter] = Field(default_factory=list)
    """Codes that fail any filter are dropped from the walks and the population, and later seeds take their place."""
    pictures: PictureSettings = Field(default_factory=PictureSettings)
    baseline: BaselineSettings = Field(default_factory=BaselineSettings)
    thresholds: ThresholdSettings = Field(default_factory=ThresholdSettings)
    directions: list[Annotated[Method, _chosen("directions")]] = Field(min_length=1)
    photos: PhotoSettings | None = None
    """Real photos and a table of outside data, for `metadata` directions. [Photos](photos.md) is the manual."""
    inversions: list[Annotated[Inversion, _chosen("inversions")]] = Field(default_factory=list)
    """Ways to find each photo's code, all of which are tested. Default: `optimise`."""

    @property
    def dimensions(self) -> list[Metadata]:
        """The directions that come from the photos' table."""
        return [entry for entry in self.directions if isinstance(entry, Metadata)]

    @property
    def direction_names(self) -> list[str]:
        return [name for entry in self.directions for name in entry.names()]

    @cached_property
    def attributes(self) -> Attributes:
        return _attributes(self.scorers)

    @classmethod
    def section_at(cls, location: Location, data: Any) -> type[Section]:
        if location and location[0] in VARIANTS:
            return _variant(str(location[0]), data[location[0]][location[1]])
        return super().section_at(location, data)

    def check_size(self, walks: int) -> None:
        sizes = self.walks
        check_size(len(self.direction_names), walks, sizes.steps, len(self.attributes.all), sizes.population)

    @field_validator("scorers")
    @classmethod
    def _name_attributes(cls, scorers: list[ScorerSettings], info: ValidationInfo) -> list[ScorerSettings]:
        if not any(scorer.attribute_names() for scorer in scorers):
            scorers = [*scorers, KINDS["statistics"](kind="statistics")]
        if all(scorer.attribute_names() for scorer in scorers):
            scorers = [*scorers, KINDS["distance"](kind="distance")]
        attributes = _attributes(scorers)
        if not attributes.shown:
            raise WalkatlasError('every scorer has role = "train", so the site would have nothing to show.')
        # The sections after this one check their attribute names against these.
        reading(info).attributes = attributes
        return scorers

    @field_validator("directions")
    @classmethod
    def _check_names(cls, directions: list[Method]) -> list[Method]:
        dependency_order(directions)
        return directions

    @model_validator(mode="after")
    def _settle(self) -> Self:
        self.check_size(self.walks.count)
        settle_photos(self)
        return self


class GeneratorConfig(Section, extra="ignore"):
    """Enough of a config to draw its codes, while the rest is still being written."""

    generator: GeneratorSettings
    walks: WalkSettings = Field(default_factory=WalkSettings)
