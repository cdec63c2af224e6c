"""A site from walks that were made elsewhere: by a diffusion model, or in another framework. Needs no torch."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from PIL import Image

from walkatlas import records
from walkatlas.analysis.direction import analyse
from walkatlas.analysis.inputs import Basis, Starts, Walked
from walkatlas.analysis.overview import compare
from walkatlas.analysis.population import Population
from walkatlas.analysis.projection import project
from walkatlas.attributes import Attributes
from walkatlas.bundle.storage import Store, write_record, write_sheet
from walkatlas.bundle.versions import versions
from walkatlas.bundle.writer import write_direction, write_index
from walkatlas.config.fields import as_written, distinct
from walkatlas.config.sections import PictureSettings, Publishing
from walkatlas.config.validation import numbers, validated
from walkatlas.errors import WalkatlasError, file_errors
from walkatlas.files import PathLike, sha256_hex
from walkatlas.pages.contents import read_contents
from walkatlas.pages.html import write_pages
from walkatlas.pages.output import Output
from walkatlas.pages.ownership import Owner, check_site_owner, note_owner
from walkatlas.render.sprites import Layout
from walkatlas.supplied.walks import Scoring, Walks, checked, starting_scores

POOLED = (8, 8)
"""The size at which frames stand in for features."""


def _resized(frames: np.ndarray, size: tuple[int, int]) -> np.ndarray:
    """Frames [n, T, H, W, C] at a (width, height), in colour."""
    pictures = (Image.fromarray(f[..., 0] if f.shape[2] == 1 else f) for walk in frames for f in walk)
    cells = [np.asarray(picture.convert("RGB").resize(size, Image.Resampling.LANCZOS)) for picture in pictures]
    return np.reshape(cells, (*frames.shape[:2], size[1], size[0], 3))


def _pictures(store: Store, frames: np.ndarray, settings: PictureSettings) -> records.Pictures | None:
    count, steps, height, width, _ = frames.shape
    layout = Layout.of(settings, count, steps, (height, width))
    parts = np.split(frames[: layout.walks], range(layout.walks_per_sheet, layout.walks, layout.walks_per_sheet))
    sheets = [layout.encode(_resized(part, (layout.width, layout.height)))[0] for part in parts if len(part)]
    return layout.record([write_sheet(store, sheet) for sheet in sheets]) if sheets else None


def _walked(store: Store, name: str, walks: Walks, attributes: list[str], pictures: PictureSettings) -> Walked:
    features = walks.features
    if features is None:
        features = walks.scores if walks.frames is None else _resized(walks.frames, POOLED)
    named = Attributes([("", "judge", attributes)]).called(name)
    description: records.Description = {
        "name": name,
        "method": walks.method,
        "origin": walks.origin,
        "unsupervised": walks.target is None,
        "space": walks.space,
        "layers": None,
        "centre": None,
        "unit": walks.unit,
        "t": walks.t.tolist(),
        "orthogonal_to": [],
        "training": None,
        "target": named if walks.target is None else attributes.index(walks.target),
        "companions": [],
    }
    positions, method = project(np.reshape(features, (len(features), -1)).astype(np.float32))
    sheets = None if walks.frames is None else _pictures(store, walks.frames, pictures)
    return Walked(description, walks.scores, positions, method, pictures=sheets)


def build_from_arrays(
    out: PathLike,
    attributes: Sequence[str],
    directions: Mapping[str, Walks],
    *,
    scorer: Scoring | None = None,
    starts: ArrayLike | None = None,
    population: ArrayLike | None = None,
    title: str = "Untitled study",
    description: str = "",
    generator: str = "Made elsewhere",
    pictures: Mapping[str, Any] | None = None,
    site: Mapping[str, Any] | None = None,
) -> Path:
    """Builds a site in `out` from each direction's walks of the same N codes, and returns that folder.

    `scorer` gives scores [T, K] for one walk's frames, where a direction has no scores. `starts` [N, K] are the
    unedited codes' scores, by default those at t = 0. `population` [M, K] sets the attributes' scales, and is by
    default `starts`. `pictures` and `site` are the config's sections of those names.
    """
    names = distinct([str(name) for name in attributes])
    settings = validated(Publishing, as_written(site or {}), "site", Path())
    kept = validated(PictureSettings, as_written(pictures or {}), "pictures", Path())
    if settings.studies:
        raise WalkatlasError("site.studies needs studies with configs. Leave it out, or use walkatlas.build.")
    sample = None if population is None else numbers(population, (None, len(names)), "population")
    starts = None if starts is None else numbers(starts, (None, len(names)), "starts")
    contents = read_contents(settings, {"": {"direction": list(directions), "attribute": names}})
    owner = Owner(str(Path.cwd()), title, directions=list(directions))
    check_site_owner(Path(out), owner)
    with file_errors(), Output(Path(out)) as output:
        output.check_pages(contents.pages)
        given = checked(directions, names, scorer)
        start = starting_scores(given, starts)
        frames = [walks.frames for walks in given.values() if walks.frames is not None]
        height, width = frames[0].shape[2:4] if frames else (None, None)
        basis = Basis(Population(start if sample is None else sample), Starts(np.arange(len(start)), start, "file"))
        about: records.About = {
            "title": title,
            "description": description,
            "generator": {
                "architecture": generator,
                "width": width,
                "height": height,
                "truncation": None,
                "feature_layer": None,
            },
            "scorers": [{"name": "the author’s scorer", "kind": "python", "role": "judge", "model": None}],
            "attributes": [basis.population.entry(at, name, 0, []) for at, name in enumerate(names)],
            "distances": [],
            "agreement": [],
            "filter": None,
            "supplied": True,
        }
        hashes = {name: sha256_hex(walks.scores.tobytes()) for name, walks in given.items()}
        inputs = [records.Input(key=name, name="scores", sha256=sha256) for name, sha256 in hashes.items()]
        made = records.Provenance(config={}, seeds=None, models=[], inputs=inputs, versions=versions(), device=None)
        walked = (_walked(output, name, walks, names, kept) for name, walks in given.items())
        written = [write_direction(output, each, analyse(each, basis)) for each in walked]
        comparison = compare([each.outline for each in written], None, basis)
        index = write_index(output, about, basis, written, comparison, {"provenance": write_record(output, made)})
        note_owner(Path(out), index, owner)
        write_pages(output, contents.write(output, {"": index}))
    return Path(out)
