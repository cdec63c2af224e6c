"""The Compass's pool: images to sort, with their points at each level and their scores."""

from dataclasses import replace

import numpy as np

from walkatlas.analysis.fits import ratio
from walkatlas.cache import Arrays
from walkatlas.create.concealment import principal_coordinates, reveals_weights
from walkatlas.create.gallery import gallery_record
from walkatlas.create.settings import CompassSettings
from walkatlas.directions.saved import code_fingerprint, generator_identity
from walkatlas.errors import WalkatlasError, concerning, suggest
from walkatlas.publish.output import Output
from walkatlas.publish.records import Record, write_column
from walkatlas.render.codes import Codes
from walkatlas.render.spaces import MOST_ACTIVATIONS, LayerSpace, Space
from walkatlas.study.study import Study

PER_CLASS = 48
DEFAULT_POOL = (256, 1024)
HANDY_ACTIVATIONS = 8192
"""The default layer has no more than this if any early one does, which keeps the pool's to a few megabytes."""


def pool_size(study: Study, settings: CompassSettings) -> int:
    """By default there is no pool in a site that publishes no pictures."""
    default = int(np.clip(PER_CLASS * len(study.sampler.classes), *DEFAULT_POOL)) if study.layout.walks else 0
    return min(default if settings.pool is None else settings.pool, study.layout.walks + study.walks.population)


def levels(study: Study, settings: CompassSettings) -> dict[str, Space]:
    """The space of each level that the Compass offers."""
    if not pool_size(study, settings):
        return {}
    detail = _detail(study, settings) if settings.detail else None
    return {"scene": study.model.space()} | ({"detail": detail} if detail else {})


def _detail(study: Study, settings: CompassSettings) -> Space | None:
    model = study.model
    names = [name for name in model.generator.layers[:-1] if name.lower() not in ("z", "w", "s")]
    if settings.layer is None:
        early = [LayerSpace(model, name, None) for name in model.generator.layers[: model.tap + 1] if name in names]
        handy = [space for space in early if space.size <= HANDY_ACTIVATIONS]
        return handy[-1] if handy else next((space for space in early if space.size <= MOST_ACTIVATIONS), None)
    with concerning("compass.layer"):
        if settings.layer not in names:
            raise WalkatlasError(f'there is no layer "{settings.layer}". {suggest(settings.layer, names)}')
        return model.space(settings.layer)


def compass_record(output: Output, study: Study, settings: CompassSettings, live: bool) -> Record:
    """The pool is the walked codes that have pictures and then the population, so all of it is scored already."""
    starts, population, size = study.starts, study.population, pool_size(study, settings)
    walked = min(size, study.layout.walks, len(starts.codes))
    first, rest = starts.codes[:walked], population.codes[: size - walked]
    if first.in_w and len(rest):
        rest = replace(rest, latents=study.locate(study.model.space("w"), rest))
    codes = Codes.join([first, rest]) if len(rest) else first
    scores = np.concatenate([starts.scores[:walked], population.scores[: len(rest)]])[:, study.panel.shown]
    return gallery_record(output, study, "Compass pool", codes, walked, live) | {
        "generator": generator_identity(study.model.generator),
        "scores": write_column(output, _compact(scores, "uint8")["counts"], "uint8"),
        "fingerprints": [] if study.given is None else [code_fingerprint(latent) for latent in first.latents],
        "levels": {
            name: _level(output, study, space, codes, _concealed(space, size, live))
            for name, space in levels(study, settings).items()
        },
    }


def points_bytes(study: Study, settings: CompassSettings, live: bool) -> int:
    """The most that the pool's points take, over all the levels."""
    size = pool_size(study, settings)
    return size * sum(
        2 * min(size, space.size) if _concealed(space, size, live) else space.size
        for space in levels(study, settings).values()
    )


def _concealed(space: Space, pool: int, live: bool) -> bool:
    return not live and reveals_weights(space, pool)


def _level(output: Output, study: Study, space: Space, codes: Codes, concealed: bool) -> Record:
    # Weights that the page finds on coordinates are applied to the true points. Where the sides overlap, the weighted
    # points nearly cancel, and the rounding of one byte would be much of what is left.
    name, dtype = ("coordinates", "uint16") if concealed else ("bytes", "uint8")

    def compute() -> Arrays:
        points = study.locate(space, codes).mean(1)
        return _compact(principal_coordinates(points) if concealed else points, dtype)

    compact = study.cache.remember(("pool", name, study.renderer.key, codes.key(), space.name), compute)
    return {
        "space": space.name,
        name: write_column(output, compact["counts"], dtype),
        "steps": write_column(output, compact["steps"]),
    }


def _compact(values: np.ndarray, dtype: str) -> Arrays:
    """Values [N, D] as whole numbers, each of which counts its column's step [D] up from the column's least value.

    That value is not kept: neither a direction nor a correlation depends on where the origin is.
    """
    steps = np.ptp(values, axis=0) / np.iinfo(dtype).max
    return {"counts": np.rint(ratio(values - values.min(0), steps)).astype(dtype), "steps": steps}
