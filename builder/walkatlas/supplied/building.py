"""A site from walks that were made elsewhere: by a diffusion model, or in another framework. Needs no torch."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from PIL import Image

from walkatlas.analysis.projection import project
from walkatlas.attributes import Attributes
from walkatlas.errors import WalkatlasError, file_errors
from walkatlas.publish.arrays import Starts, Walked
from walkatlas.publish.bundle import Bundle
from walkatlas.publish.contents import read_contents
from walkatlas.publish.output import Output
from walkatlas.publish.ownership import Owner, check_site_owner, note_owner
from walkatlas.publish.pages import publish
from walkatlas.publish.records import Record, write_record
from walkatlas.publish.settings import Publishing
from walkatlas.publish.versions import versions
from walkatlas.render.sprites import Layout
from walkatlas.schema import as_written, distinct
from walkatlas.study.settings import PictureSettings
from walkatlas.supplied.walks import Scoring, Walks, checked, digest_of, numbers, starting_scores
from walkatlas.validation import validated

POOLED = (8, 8)
"""The size at which frames stand in for features."""


def _resized(frames: np.ndarray, size: tuple[int, int]) -> np.ndarray:
    """Frames [n, T, H, W, C] at a (width, height), in colour."""
    pictures = (Image.fromarray(f[..., 0] if f.shape[2] == 1 else f) for walk in frames for f in walk)
    cells = [np.asarray(picture.convert("RGB").resize(size, Image.Resampling.LANCZOS)) for picture in pictures]
    return np.reshape(cells, (*frames.shape[:2], size[1], size[0], 3))


def _pictures(output: Output, frames: np.ndarray, settings: PictureSettings) -> Record | None:
    count, steps, height, width, _ = frames.shape
    kept = count if settings.walks is None else min(count, settings.walks)
    layout = Layout.plan(kept, steps, settings.steps or steps, (height, width), settings.size, settings.quality)
    parts = (frames[at : min(kept, at + layout.walks_per_sheet)] for at in range(0, kept, layout.walks_per_sheet))
    sheets = [layout.encode(_resized(part, (layout.width, layout.height)))[0] for part in parts]
    return layout.record([output.add("sprites", sheet, ".webp") for sheet in sheets]) if sheets else None


def _walked(output: Output, name: str, walks: Walks, attributes: list[str], pictures: PictureSettings) -> Walked:
    features = walks.features
    if features is None:
        features = walks.scores if walks.frames is None else _resized(walks.frames, POOLED)
    named = Attributes([("", "judge", attributes)]).called(name)
    about: Record = {
        "name": name,
        "method": walks.method,
        "origin": walks.origin,
        "unsupervised": walks.target is None,
        "space": walks.space,
        "unit": walks.unit,
        "target": named if walks.target is None else attributes.index(walks.target),
        "orthogonal_to": [],
    } | dict.fromkeys(["layers", "centre", "training", "stride", "outside"])
    positions, method = project(np.reshape(features, (len(features), -1)).astype(np.float32))
    sheets = None if walks.frames is None else _pictures(output, walks.frames, pictures)
    return Walked(about, walks.t, walks.scores, positions, method, pictures=sheets)


def build_from_arrays(
    out: str | os.PathLike[str],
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
        inputs = [{"key": name, "name": "scores", "sha256": digest_of(each.scores)} for name, each in given.items()]
        made = {"config": {}, "seeds": None, "models": [], "inputs": inputs, "versions": versions(), "device": None}
        about: Record = {
            "title": title,
            "description": description,
            "generator": {"architecture": generator, "width": width, "height": height}
            | dict.fromkeys(["truncation", "feature_layer"]),
            "scorers": [{"name": "the author’s scorer", "kind": "python", "role": "judge", "model": None}],
            "attributes": [{"name": name, "scorer": 0, "prompts": []} for name in names],
            "distances": [],
            "agreement": [],
            "filter": None,
            "supplied": True,
            "provenance": write_record(output, made),
        }
        bundle = Bundle(
            output, about, start if sample is None else sample, Starts(np.arange(len(start)), start, "file")
        )
        for name, walks in given.items():
            bundle.add(_walked(output, name, walks, names, kept))
        note_owner(Path(out), index := bundle.write_index(), owner)
        publish(output, contents.write(output, {"": index}))
    return Path(out)
