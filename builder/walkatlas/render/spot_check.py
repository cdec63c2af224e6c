"""Rendering a few of a study's frames again, to see that a user's networks still give what the cache was made from."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as F

from walkatlas.caching.identity import check_finite
from walkatlas.caching.store import digest
from walkatlas.config.fields import RESERVED_SEEDS
from walkatlas.render.codes import Codes
from walkatlas.render.edits import Edit, unedited
from walkatlas.render.frames import OWN_IMAGE, Batches
from walkatlas.render.measures import Measure, scorer_rows
from walkatlas.render.networks import Networks
from walkatlas.render.sampling import Sample
from walkatlas.render.walking import Direction

FEWEST_FRAMES, MOST_FRAMES = 4, 64
PIXELS = 1 << 20
"""Between those bounds, one check renders frames of this many pixels in all."""
BATCHES = 4
"""A full check takes this many, whatever the build's batch size."""
SKETCH_SIDE = 8


class StaleResults(Exception):
    """A network has changed. Its edition has been ended, so loading the study again gives it a new key."""


def sketch(images: Tensor, _: Tensor) -> Tensor:
    """Each cell's mean and one of its pixels [B, E]. Lifted clear of 0, so that mid-grey is no harder to match."""
    parts = F.adaptive_avg_pool2d(images, SKETCH_SIDE), F.interpolate(images, (SKETCH_SIDE, SKETCH_SIDE))
    return torch.cat(parts, dim=1).flatten(1) / 2 + 1


def check_first_codes(networks: Networks) -> None:
    """Before any cached result is used: the population's first codes, which take the classes in turn."""
    codes = networks.sampler.draw(
        RESERVED_SEEDS + np.arange(np.clip(len(networks.sampler.classes), FEWEST_FRAMES, MOST_FRAMES))
    )
    _check(networks, [(unedited(networks.model), codes, OWN_IMAGE)])


def check_extremes(networks: Networks, population: Sample, code: Codes, directions: Sequence[Direction]) -> None:
    """Where a threshold or a clamp shows: the ends of one code's walks, and the most extreme scores."""
    rows = np.stack([population.scores.argmin(0), population.scores.argmax(0)], axis=1).ravel().tolist()
    extreme = population.codes[np.array(list(dict.fromkeys(rows)))]
    ends = [(direction.edit, code, direction.t[[0, -1]]) for direction in directions]
    _check(networks, [*ends, (unedited(networks.model), extreme, OWN_IMAGE)])


def _check(networks: Networks, walks: Sequence[tuple[Edit, Codes, np.ndarray]]) -> None:
    """Raises StaleResults if any of the first frames has changed in float32.

    Networks that run no code of a user's hold nothing that their hashes miss.
    """
    exact = networks.in_precision()
    model, generator = exact.model, Measure("The generator", exact.model.key, sketch)
    candidates = [(exact.edition, generator), *((each.edition, scorer_rows(each)) for each in exact.scorers.all)]
    checked = [(edition, measure) for edition, measure in candidates if edition]
    room = int(np.clip(PIXELS // (model.frame[0] * model.frame[1]), FEWEST_FRAMES, MOST_FRAMES))
    batches, outputs = Batches(model.device, room // BATCHES), defaultdict[str, dict[str, np.ndarray]](dict)
    for edit, codes, t in walks if checked else ():
        if not len(codes := codes[: room // len(t)]):
            continue
        room -= len(codes) * len(t)
        edit = replace(edit, space=replace(edit.space, model=model))
        keys = [digest(edit.key(codes[at : at + 1], t), codes[at : at + 1].key()) for at in range(len(codes))]
        for name, rows in batches.measure(edit, codes, t, [measure for _, measure in checked]).items():
            for key, walk in zip(keys, rows.cpu().numpy(), strict=True):
                outputs[name] |= {digest(name, key, step): row.ravel() for step, row in enumerate(walk)}
    for _, measure in checked:
        check_finite(np.stack(list(outputs[measure.key].values())), measure.name)
    if changed := [measure.name for edition, measure in checked if not edition.confirm(outputs[measure.key])]:
        raise StaleResults(f"{changed[0]} has changed since its results were cached, so they are made again.")
