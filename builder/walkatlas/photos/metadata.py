"""The normal of a linear SVM between inverted photos that are high and low in outside data (Knuutila 2023)."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Annotated, Literal, NamedTuple, Self

import numpy as np
from pydantic import Field, model_validator

from walkatlas.attributes import fold
from walkatlas.caching.store import Arrays, Cache
from walkatlas.config.fields import Folded, Name, Seed
from walkatlas.config.reading import NAME
from walkatlas.directions.base import Context, Found, Method, describe
from walkatlas.directions.svm import enough, fit_svm, held_out, training_record
from walkatlas.directions.vectors import make_orthogonal
from walkatlas.errors import WalkatlasError, concerning, listed, noting
from walkatlas.photos.album import Photo
from walkatlas.photos.areas import find_areas
from walkatlas.photos.holdout import LEVEL, Holdout
from walkatlas.photos.join import Joined
from walkatlas.photos.settings import PhotoSettings
from walkatlas.render.chunks import Renderer
from walkatlas.render.codes import Codes
from walkatlas.render.sampling import Sample
from walkatlas.render.spaces import Model, Space


class Sides(NamedTuple):
    """A column's values, and which photos are on its two sides."""

    known: np.ndarray
    """The positions [K] of the photos that have a value."""
    values: np.ndarray
    """[K]"""
    chosen: np.ndarray
    """The positions [N] among those of the photos on either side."""
    labels: np.ndarray
    """[N]: 1 for high and 0 for low."""
    blanks: int


@dataclass(frozen=True)
class Separation:
    entry: "Metadata"
    space: Space
    holdout: Holdout
    """The same for every inversion, so that their tests can be compared."""
    blanks: int
    results: Sequence[Arrays]
    """Each inversion's SVM, with its `p`."""
    chosen: int
    """The inversion that gives the direction."""
    origin: str


def is_chance(result: Arrays) -> bool:
    return bool(result["p"] >= LEVEL or result["figures"][-1] <= 0.5)


class Metadata(Method):
    column: Name | None = None
    """The column of `photos.table` whose top and bottom 20% are separated. Default: the direction's name."""
    rank_one: Annotated[Literal["lowest", "highest"], Folded] = "lowest"
    """For ranks: `highest` says that rank 1 has the most of it, so that small numbers are the high side."""
    high: Name | None = Field(None, coerce_numbers_to_str=True, exclude=True)
    """For a column of two words, the one on the high side. Yes, true and the larger number need no saying."""
    inversion: Name | None = None
    """The inversion whose codes give the direction. Default: the first. All are tested."""
    seed: Seed = 0
    """Chooses the held-out fifth."""

    @model_validator(mode="after")
    def _one_order(self) -> Self:
        if self.high and "rank_one" in self.model_fields_set:
            raise WalkatlasError("high and rank_one both say which side is high. Remove one.")
        return self

    @property
    def column_name(self) -> str:
        return self.column or self.name

    def check(self, context: Context) -> Space:
        space = super().check(context)
        if space.name == "z" and context.model.generator.has_w:
            raise WalkatlasError('photos are inverted in W, and have no Z. Remove space = "z".')
        return space

    def find(self, context: Context, population: Sample, space: Space) -> list[Found]:
        return [replace(context.found[self.name], space=space)]

    def sides(self, joined: Joined, among: Sequence[Photo]) -> Sides:
        values = joined.values(self.column_name, among, self.high) * (-1 if self.rank_one == "highest" else 1)
        known = np.flatnonzero(~np.isnan(values))
        high, low = enough(values[known], f'the column "{self.column_name}" of {joined.table.path.name}')
        labels = np.repeat([1, 0], [len(high), len(low)])
        blanks = sum(photo in joined.rows for photo in among) - len(known)
        return Sides(known, values[known], np.concatenate([high, low]), labels, blanks)

    def separate(
        self, joined: Joined, photos: Sequence[Photo], inverted: Mapping[str, Codes], model: Model, renderer: Renderer
    ) -> Separation:
        """`inverted` has the photos' codes by the folded name of each inversion."""
        space, sides = model.space(self.space, self.layers), self.sides(joined, photos)
        chosen = list(inverted).index(fold(self.inversion)) if self.inversion else 0
        known, latents = [photos[at] for at in sides.known], list(inverted.values())[chosen].latents[sides.known]
        points = latents.mean(1) if latents.ndim == 3 else latents
        areas = find_areas(sides.values, points, joined.groups(known), joined.groupings(known))
        holdout, rows = Holdout.plan(sides.labels, areas.numbers[sides.chosen], self.seed), sides.known[sides.chosen]
        cache = renderer.cache
        results = [_fit(space, codes.undoing(model.truncation)[rows], holdout, cache) for codes in inverted.values()]
        high, verdict = int(holdout.labels.sum()), ", no better than chance" if is_chance(results[chosen]) else ""
        origin = (
            f'A linear SVM in {describe(space)} between {high:,} photos that are high in "{self.column_name}" and '
            f"{len(rows) - high:,} that are low; {sides.blanks:,} blank and left out. "
            f"Held-out F1 {held_out(results[chosen])['f1']:.2f}{verdict}."
        )
        if holdout.too_few:
            origin += " Too few areas or photos are held out for any result to beat chance."
        renderer.reporter.say(f"{self.name}: {origin}")
        if areas.sources:
            # Not in the origin, which is published.
            renderer.reporter.say(
                f"{self.name}: the photos fall into {len(np.unique(holdout.areas)):,} areas by "
                f"{' and '.join(areas.sources)}. Each area counts once in the test."
            )
        return Separation(self, space, holdout, sides.blanks, results, chosen, origin)


def _fit(space: Space, codes: Codes, holdout: Holdout, cache: Cache) -> Arrays:
    def compute() -> Arrays:
        points = space.edited_rows(space.points(codes)).mean(1)
        result = fit_svm(points, holdout.labels, holdout.train, holdout.test, balanced=True)
        return result | {"p": np.array(holdout.p(result["margins"]))}

    return cache.remember(("metadata", space.model.key, space.name, space.layers, codes.key(), holdout), compute)


def dimensions_among(entries: Sequence[Method]) -> list[Metadata]:
    """The directions that come from the photos' table."""
    return [entry for entry in entries if isinstance(entry, Metadata)]


def check_dimensions(
    entries: Sequence[Metadata], orthogonal: Sequence[str], model: Model, joined: Joined, photos: Sequence[Photo]
) -> None:
    group, problems = [entry for entry in entries if fold(entry.name) in map(fold, orthogonal)], list[str]()
    for entry in entries:
        with noting(problems, f'directions["{entry.name}"]'):
            for other in group if entry in group else ():
                if model.space(other.space, other.layers) != model.space(entry.space, entry.layers):
                    raise WalkatlasError(
                        f'photos.orthogonal needs the same space and layers here and in "{other.name}".'
                    )
            entry.sides(joined, photos)
    if problems:
        raise listed(problems, NAME)


def directions_of(separations: Mapping[str, Separation], settings: PhotoSettings, cache: Cache) -> dict[str, Found]:
    vectors = {name: each.results[each.chosen]["vector"] for name, each in separations.items()}
    if group := [name for name in separations if fold(name) in map(fold, settings.orthogonal)]:
        normals = np.concatenate([separations[name].space.restrict(vectors[name]) for name in group])
        with concerning(f'Direction "{group[0]}"'):
            rows = cache.remember(("mutually orthogonal", normals), lambda: {"all": make_orthogonal(normals)})["all"]
        vectors |= zip(group, rows[:, None], strict=True)
    found = {}
    for name, each in separations.items():
        origin, result = each.origin, each.results[each.chosen]
        if settings.synthetic:
            origin += " The photos and the table are synthetic."
        if name in group:
            origin += f" Made orthogonal to {', '.join(other for other in group if other != name)}."
        training = training_record(None, each.entry.column_name, False, result)
        found[name] = Found(each.space, origin, vectors[name], training={**training, "chance": is_chance(result)})
    return found
