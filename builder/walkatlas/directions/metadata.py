"""The normal of a linear SVM between inverted photos that are high and low in outside data (Knuutila 2023)."""

from typing import Annotated, Any, Literal, NamedTuple, Self

import numpy as np
from pydantic import Field, model_validator

from walkatlas.analysis.summaries import HELD_OUT
from walkatlas.attributes import fold
from walkatlas.cache import Arrays
from walkatlas.directions.base import Found, Method, describe
from walkatlas.directions.svm import enough, fit_svm, training_record
from walkatlas.directions.vectors import make_orthogonal, restrict
from walkatlas.errors import WalkatlasError
from walkatlas.photos.album import Photo
from walkatlas.photos.areas import find_areas
from walkatlas.photos.holdout import LEVEL, Trial
from walkatlas.render.spaces import Space
from walkatlas.schema import Folded, Name, Seed
from walkatlas.study.photos import Photos
from walkatlas.study.study import Study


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


class Examples(NamedTuple):
    rows: np.ndarray
    """The positions [N] of the photos on either side."""
    trial: Trial
    blanks: int
    sources: list[str]
    """What showed that photos share an area, besides the key."""


def _photos(study: Study) -> Photos:
    assert study.photos is not None
    return study.photos


def _is_chance(result: Arrays) -> bool:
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

    def check(self, study: Study) -> Space:
        space, photos = super().check(study), _photos(study)
        if space.name == "z" and study.model.generator.num_ws:
            raise WalkatlasError('photos are inverted in W, and have no Z. Remove space = "z".')
        for other in self._group(photos):
            if Method.check(other, study) != space:
                raise WalkatlasError(f'photos.orthogonal needs the same space and layers here and in "{other.name}".')
        self._sides(photos, photos.album.photos)
        return space

    def find(self, study: Study, space: Space) -> list[Found]:
        photos = _photos(study)
        examples, result = self._examples(study), self._chosen(study)
        high = int(examples.trial.labels.sum())
        origin = (
            f'A linear SVM in {describe(space)} between {high:,} photos that are high in "{self.column_name}" and '
            f"{len(examples.rows) - high:,} that are low; {examples.blanks:,} blank and left out. "
            f"Held-out F1 {result['figures'][2]:.2f}{', no better than chance' * _is_chance(result)}."
            + " Too few areas or photos are held out for any result to beat chance." * examples.trial.too_few
            + " The photos and the table are synthetic." * photos.settings.synthetic
        )
        study.renderer.reporter.say(f"{self.name}: {origin}")
        if examples.sources:
            # Not in the origin, which is published.
            study.renderer.reporter.say(
                f"{self.name}: the photos fall into {len(np.unique(examples.trial.areas)):,} areas by "
                f"{' and '.join(examples.sources)}. Each area counts once in the test."
            )
        vector = result["vector"]
        if group := self._group(photos):
            normals = np.concatenate([restrict(each._chosen(study)["vector"], space) for each in group])
            key = ("mutually orthogonal", normals)
            vector = study.cache.remember(key, lambda: {"all": make_orthogonal(normals)})["all"][[group.index(self)]]
            origin += f" Made orthogonal to {', '.join(each.name for each in group if each is not self)}."
        training = training_record(None, self.column_name, False, result) | {"chance": _is_chance(result)}
        return [Found(space, origin, vector, training=training)]

    def record(self, study: Study) -> dict[str, Any]:
        """Its rows of the paper's Table 1, with the counts behind them."""
        photos = _photos(study)
        examples = self._examples(study)
        trial = examples.trial
        results = [self._separate(study, at) for at in range(len(photos.inversions))]
        return {
            "column": self.column_name,
            "inversion": photos.position(self.inversion),
            "high": int(trial.labels.sum()),
            "low": int((1 - trial.labels).sum()),
            "blanks": examples.blanks,
            "held_out": int(trial.test.sum()),
            "held_out_areas": len(np.unique(trial.areas[trial.test])),
            "too_few": trial.too_few,
            "flipped": self.flip,
            "results": [
                dict(zip(HELD_OUT, result["figures"].tolist(), strict=True))
                | {"p": float(result["p"]), "chance": _is_chance(result)}
                for result in results
            ],
        }

    def _group(self, photos: Photos) -> list["Metadata"]:
        """The directions that are made mutually orthogonal, if this is one of them."""
        names = set(map(fold, photos.settings.orthogonal))
        group = [each for each in photos.dimensions if isinstance(each, Metadata) and fold(each.name) in names]
        return group if fold(self.name) in names else []

    def _sides(self, photos: Photos, among: list[Photo]) -> Sides:
        joined = photos.joined
        assert joined is not None
        values = joined.values(self.column_name, among, self.high) * (-1 if self.rank_one == "highest" else 1)
        known = np.flatnonzero(~np.isnan(values))
        high, low = enough(values[known], f'the column "{self.column_name}" of {joined.table.path.name}')
        labels, blanks = (
            np.repeat([1, 0], [len(high), len(low)]),
            sum(photo in joined.rows for photo in among) - len(known),
        )
        return Sides(known, values[known], np.concatenate([high, low]), labels, blanks)

    def _examples(self, study: Study) -> Examples:
        """The same for every inversion, so that their tests can be compared."""
        photos = _photos(study)
        assert photos.joined is not None
        sides = self._sides(photos, photos.kept)
        known = [photos.kept[at] for at in sides.known]
        latents = photos.inverted[photos.position(self.inversion)].codes.latents[sides.known]
        codes = latents.mean(1) if latents.ndim == 3 else latents
        areas = find_areas(sides.values, codes, photos.joined.groups(known), photos.joined.groupings(known))
        trial = Trial.plan(sides.labels, areas.numbers[sides.chosen], self.seed)
        return Examples(sides.known[sides.chosen], trial, sides.blanks, areas.sources)

    def _chosen(self, study: Study) -> Arrays:
        return self._separate(study, _photos(study).position(self.inversion))

    def _separate(self, study: Study, inversion: int) -> Arrays:
        photos, space = _photos(study), Method.check(self, study)
        rows, trial, _, _ = self._examples(study)
        codes = photos.codes(inversion, study.model.truncation)[rows]

        def compute() -> Arrays:
            points = study.locate(space, codes)
            points = points[:, list(space.layers)] if space.layers and points.shape[1] > 1 else points
            result = fit_svm(points.mean(1), trial.labels, trial.train, trial.test, balanced=True)
            return result | {"p": np.array(trial.p(result["margins"]))}

        key = ("metadata", study.renderer.key, space.name, space.layers, codes.key(), trial)
        return study.cache.remember(key, compute)
