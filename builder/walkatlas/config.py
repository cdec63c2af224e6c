"""`walkatlas.toml`: the schema put together, and reading it with every mistake reported at once."""

import difflib
import tomllib
from collections import Counter
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any, Literal, Self, TypeVar, get_args

from pydantic import Field, PlainValidator, ValidationError, ValidationInfo, field_validator, model_validator
from pydantic_core import ErrorDetails

from walkatlas.attributes import Attributes
from walkatlas.create import CreateSettings
from walkatlas.directions import METHODS
from walkatlas.directions.base import Method
from walkatlas.directions.metadata import Metadata
from walkatlas.directions.resolve import dependency_order
from walkatlas.errors import WalkatlasError, listed, suggest
from walkatlas.files import read_text
from walkatlas.generators.settings import GeneratorSettings
from walkatlas.inversion import INVERSIONS
from walkatlas.inversion.base import Inversion
from walkatlas.photos.agreement import settle_photos
from walkatlas.photos.settings import PhotoSettings
from walkatlas.schema import Folded, Reading, Section, distinct, lower, reading
from walkatlas.scorers import KINDS
from walkatlas.scorers.base import ScorerSettings
from walkatlas.site_settings import SiteSettings
from walkatlas.study.sampling import Filter
from walkatlas.study.settings import BaselineSettings, PictureSettings, ThresholdSettings, WalkSettings

S = TypeVar("S", bound=Section)

NAME = "walkatlas.toml"
MOST_ATTRIBUTES = 25_000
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
    title: str = "Untitled study"
    """The page's heading."""
    description: str = ""
    """A sentence or two for the page."""
    precision: Annotated[Literal["auto", "half", "float32"], Folded] = "auto"
    """`half` tries half precision, and keeps it where a trial's effects move by under 0.01. `auto` does so on CUDA."""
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

    @cached_property
    def attributes(self) -> Attributes:
        return _attributes(self.scorers)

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
        if len(attributes.all) > MOST_ATTRIBUTES:
            raise WalkatlasError(f"there are {len(attributes.all)} attributes, and the limit is {MOST_ATTRIBUTES}.")
        # The sections after this one check their attribute names against these.
        reading(info).attributes = attributes
        return scorers

    @field_validator("directions")
    @classmethod
    def _check_names(cls, directions: list[Method]) -> list[Method]:
        dependency_order(directions)
        return directions

    @model_validator(mode="after")
    def _settle_photos(self) -> Self:
        settle_photos(self)
        return self


class GeneratorConfig(Section, extra="ignore"):
    """Enough of a config to draw its codes, while the rest is still being written."""

    generator: GeneratorSettings
    walks: WalkSettings = Field(default_factory=WalkSettings)


def _keys_at(location: tuple[int | str, ...], data: dict[str, Any]) -> list[str]:
    """The valid keys of the table at `location`."""
    if not location:
        return list(Config.model_fields)
    section = str(location[0])
    if section in VARIANTS:
        return list(_variant(section, data[section][location[1]]).model_fields)
    annotation: Any = Config.model_fields[section].annotation
    return list((get_args(annotation) or [annotation])[0].model_fields)


def _explain(error: ErrorDetails, data: dict[str, Any]) -> str:
    location, kind = error["loc"], error["type"]
    place, value = "", data
    for step in location:
        if isinstance(step, int) and isinstance(value, list):
            value = value[step]
            name = value.get("name") if isinstance(value, dict) else None
            place += f'["{name}"]' if isinstance(name, str) else f"[{step + 1}]"
        elif isinstance(value, dict) and (step in value or kind == "missing"):
            value = value.get(step)  # type: ignore[arg-type, assignment]
            place += f".{step}"
    place = place.lstrip(".")
    if kind == "extra_forbidden" and location[1:] and location[-1] in ("title", "description", "live", "precision"):
        return f"{place}: this is a top-level key. Move it above the first [section]."
    if kind == "extra_forbidden":
        return f"{place}: unknown key. {suggest(str(location[-1]), _keys_at(location[:-1], data))}"
    if kind == "missing":
        return f"{place}: this is required. Add it."
    if kind == "value_error":
        return f"{place}: {error['ctx']['error']}".removeprefix(": ")
    if kind == "model_type" or (kind == "list_type" and len(location) == 1):
        brackets = f"[{location[0]}]" if kind == "model_type" and len(location) == 1 else f"[[{location[0]}]]"
        return f"{place}: write this section under the heading {brackets}."
    found = repr(error["input"])
    return f"{place}: {error['msg'][0].lower()}{error['msg'][1:]} (found {found[:60]}{'…' * (len(found) > 60)})."


def load_config(folder: Path, schema: type[S]) -> S:
    path = folder / NAME
    if not path.is_file():
        raise WalkatlasError(
            f"There is no {NAME} in {folder}. Name a study's folder, or start one with `walkatlas init DIR`."
        )
    try:
        data = tomllib.loads(read_text(path))
    except tomllib.TOMLDecodeError as error:
        hint = " In a path, write / for each backslash." if "\\" in str(error) or "hex" in str(error) else ""
        raise WalkatlasError(f"{path} is not valid TOML: {error}.{hint}") from None
    return check_config(data, folder, schema, str(path))


def check_config(data: dict[str, Any], folder: Path, schema: type[S], where: str) -> S:
    try:
        return schema.model_validate(data, context=Reading(folder))
    except ValidationError as error:
        raise listed(list(dict.fromkeys(_explain(problem, data) for problem in error.errors())), where) from None
