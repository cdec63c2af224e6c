"""Reading a built site."""

import os
from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from walkatlas.analysis.comparison import set_apart
from walkatlas.analysis.fits import Fits
from walkatlas.errors import WalkatlasError, suggest
from walkatlas.publish.output import open_manifest
from walkatlas.publish.records import Record, read_column, read_record
from walkatlas.publish.tables import TABLES


class Site:
    """A built site's numbers, for N walks of T steps and K attributes. Arrays are read when asked for."""

    def __init__(self, path: str | os.PathLike[str], study: str | None = None) -> None:
        self.folder, manifest = open_manifest(Path(path))
        self._files = manifest["files"]
        entries = read_record(self.folder, self._files, manifest["site"])["studies"]
        indexes = [read_record(self.folder, self._files, entry["index"]) for entry in entries]
        self.studies: list[str] = [index["title"] for index in indexes]
        if study is not None and study not in self.studies:
            raise WalkatlasError(f'The site has no study "{study}". {suggest(study, self.studies)}')
        self.index: Record = indexes[0 if study is None else self.studies.index(study)]
        self.title: str = self.index["title"]
        self.attributes: list[str] = [attribute["name"] for attribute in self.index["attributes"]]
        self.directions: list[str] = [direction["name"] for direction in self.index["directions"]]

    def __repr__(self) -> str:
        return f"<Site {self.title!r}: {len(self.directions)} directions, {len(self.attributes)} attributes>"

    def direction(self, name: str) -> Record:
        """What the direction is, its steps `t`, its `summary`, and its figures for each of the `attributes`."""
        return self._entry(name) | {"attributes": self.detail(name)["attributes"]}

    def _entry(self, name: str) -> Record:
        if name not in self.directions:
            raise WalkatlasError(f'The site has no direction "{name}". {suggest(name, self.directions)}')
        return self.index["directions"][self.directions.index(name)]

    def effects(self, direction: str) -> dict[str, float]:
        """Each attribute's mean effect."""
        return dict(zip(self.attributes, self.direction(direction)["attributes"]["effect"], strict=True))

    def scores(self, direction: str) -> np.ndarray:
        """[N, T, K]"""
        return self.column(self.detail(direction)["columns"]["scores"]).transpose(1, 2, 0)

    def fits(self, direction: str) -> Fits:
        columns = self.detail(direction)["columns"]
        return Fits(*(self.column(columns[name]).T for name in Fits._fields))

    def projection(self, direction: str) -> np.ndarray:
        """[N, 2]"""
        return self.column(self.detail(direction)["columns"]["projection"])

    def distances(self, direction: str) -> dict[str, np.ndarray]:
        """For each paired scorer, every frame's distance from its walk's centre [N, T]."""
        column = self.detail(direction)["columns"].get("distances")
        names = [distance["name"] for distance in self.index["distances"]]
        return dict(zip(names, self.column(column), strict=True)) if column else {}

    def starting_attributes(self) -> np.ndarray:
        """The unedited codes' scores [N, K]."""
        return self.column(self.index["walks"]["columns"]["start"]).T

    def codes(self) -> np.ndarray:
        """Each walk's seed, or its row in the file of latents [N]."""
        return self.column(self.index["walks"]["columns"]["id"])

    def classes(self) -> list[str] | None:
        """Each walk's class, or None for an unconditional generator."""
        walks = self.index["walks"]
        return [walks["classes"][at] for at in self.column(walks["columns"]["class"])] if walks["classes"] else None

    def table(self, name: str) -> list[Record]:
        """The rows of one of the smaller tables that `export` writes, such as "summary", "effects" or "rules"."""
        if name not in TABLES:
            raise WalkatlasError(f'There is no table "{name}". {suggest(name, TABLES)}')
        return [dict(zip(TABLES[name].columns, row, strict=True)) for row in TABLES[name].rows(self)]

    def set_apart(self, walks: ArrayLike) -> dict[str, float]:
        """How much higher `walks` (numbers, or a mask) start than the rest, in standard deviations, largest first."""
        starts = self.starting_attributes()
        chosen = np.zeros(len(starts), bool)
        if np.size(walks):
            try:
                chosen[np.asarray(walks)] = True
            except IndexError:
                raise WalkatlasError(f"walks must be numbers below {len(starts)}, or a mask of that length.") from None
        if chosen.all() or not chosen.any():
            raise WalkatlasError("Choose some of the walks but not all, so that there are others to compare with.")
        gaps = set_apart(starts, chosen, np.array([attribute["sd"] for attribute in self.index["attributes"]]))
        return dict(sorted(zip(self.attributes, gaps.tolist(), strict=True), key=lambda pair: -abs(pair[1])))

    def detail(self, direction: str) -> Record:
        return read_record(self.folder, self._files, self._entry(direction)["detail"])

    def findings(self, direction: str) -> Record:
        """Its curves, explanations and rules, as docs/bundle.md describes them."""
        return read_record(self.folder, self._files, self._entry(direction)["findings"])

    @cached_property
    def overview(self) -> Record:
        return read_record(self.folder, self._files, self.index["overview"])

    @cached_property
    def provenance(self) -> Record | None:
        """What the methods page shows: the config, seeds, hashes, versions and device."""
        name = self.index.get("provenance")
        return read_record(self.folder, self._files, name) if name else None

    @cached_property
    def photos(self) -> Record | None:
        """The record that docs/photos.md describes, for a study with photos."""
        return read_record(self.folder, self._files, self.index["photos"]) if self.index.get("photos") else None

    def across(self, name: str) -> np.ndarray:
        """One of the overview's arrays, such as "effect" [D, K], "cosines" [D, D] or "response" [D, N]."""
        columns = self.overview["columns"]
        if name not in columns:
            raise WalkatlasError(f'The overview has no array "{name}". {suggest(name, columns)}')
        return self.column(columns[name])

    def column(self, column: Record) -> np.ndarray:
        return read_column(self.folder, self._files, column)


def open_site(path: str | os.PathLike[str], study: str | None = None) -> Site:
    """Opens the site in the folder `path`, at the study with that title or else the first. Needs no torch."""
    return Site(path, study)
