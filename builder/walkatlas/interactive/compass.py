"""The Compass's pool: images to sort, with their points at each level and their scores."""

from dataclasses import replace

import numpy as np

from walkatlas import records
from walkatlas.analysis.fits import ratio
from walkatlas.bundle.storage import Store, write_column
from walkatlas.caching.store import Arrays, Cache
from walkatlas.config.sections import CompassSettings, InteractiveSettings
from walkatlas.directions.base import Context
from walkatlas.directions.saved import code_fingerprint, generator_identity
from walkatlas.errors import WalkatlasError, concerning, suggest
from walkatlas.interactive.concealment import principal_coordinates, reveals_weights
from walkatlas.interactive.gallery import gallery_record
from walkatlas.render.codes import Codes
from walkatlas.render.plan import WalkPlan
from walkatlas.render.sampling import Sample
from walkatlas.render.spaces import MOST_ACTIVATIONS, LayerSpace, Model, Space

PER_CLASS = 48
DEFAULT_POOL = (256, 1024)
HANDY_ACTIVATIONS = 8192
"""The default layer has no more than this if any early one does, which keeps the pool's to a few megabytes."""


def pool_size(plan: WalkPlan, settings: CompassSettings) -> int:
    """By default there is no pool in a site that publishes no pictures."""
    default = int(np.clip(PER_CLASS * len(plan.sampler.classes), *DEFAULT_POOL)) if plan.layout.walks else 0
    return min(default if settings.pool is None else settings.pool, plan.layout.walks + plan.settings.population)


def levels(context: Context, settings: CompassSettings) -> dict[str, Space]:
    """The space of each level that the Compass offers."""
    if not pool_size(context.plan, settings):
        return {}
    detail = _detail(context.model, settings) if settings.detail else None
    return {"scene": context.model.space()} | ({"detail": detail} if detail else {})


def _detail(model: Model, settings: CompassSettings) -> Space | None:
    names = [name for name in model.generator.layers[:-1] if name.lower() not in ("z", "w", "s")]
    if settings.layer is None:
        early = [LayerSpace(model, name, None) for name in model.generator.layers[: model.tap + 1] if name in names]
        handy = [space for space in early if space.size <= HANDY_ACTIVATIONS]
        return handy[-1] if handy else next((space for space in early if space.size <= MOST_ACTIVATIONS), None)
    with concerning("compass.layer"):
        if settings.layer not in names:
            raise WalkatlasError(f'there is no layer "{settings.layer}". {suggest(settings.layer, names)}')
        return model.space(settings.layer)


def pool_codes(context: Context, settings: CompassSettings, population: Sample, starts: Sample) -> tuple[Codes, int]:
    """The walked codes that have pictures and then the population's, all scored already; and how many are walked."""
    size = pool_size(context.plan, settings)
    walked = min(size, context.plan.layout.walks, len(starts.codes))
    first, rest = starts.codes[:walked], population.codes[: size - walked]
    if first.in_w and len(rest):
        rest = replace(rest, latents=context.model.space("w").points(rest))
    return Codes.join([first, rest]) if len(rest) else first, walked


def compass_record(
    store: Store, context: Context, config: InteractiveSettings, population: Sample, starts: Sample
) -> records.Compass:
    codes, walked = pool_codes(context, config.compass, population, starts)
    networks, size = context.networks, len(codes)
    scores = networks.scorers.shown_scores(np.concatenate([starts.scores[:walked], population.scores[: size - walked]]))
    return {
        **gallery_record(store, networks, context.plan.layout, "Compass pool", codes, walked, config.live),
        "generator": generator_identity(context.model.generator),
        "scores": write_column(store, _compact(scores, "uint8")["counts"], "uint8"),
        "fingerprints": []
        if context.plan.given is None
        else [code_fingerprint(latent) for latent in starts.codes[:walked].latents],
        "levels": {
            name: _level(store, context.cache, space, codes, _concealed(space, size, config.live))
            for name, space in levels(context, config.compass).items()
        },
    }


def points_bytes(context: Context, config: InteractiveSettings) -> int:
    """The most that the pool's points take, over all the levels."""
    size = pool_size(context.plan, config.compass)
    return size * sum(
        2 * min(size, space.size) if _concealed(space, size, config.live) else space.size
        for space in levels(context, config.compass).values()
    )


def _concealed(space: Space, pool: int, live: bool) -> bool:
    return not live and reveals_weights(space, pool)


def _level(store: Store, cache: Cache, space: Space, codes: Codes, concealed: bool) -> records.Level:
    # Weights that the page finds on coordinates are applied to the true points. Where the sides overlap, the weighted
    # points nearly cancel, and the rounding of one byte would be much of what is left.
    dtype: records.Dtype = "uint16" if concealed else "uint8"

    def compute() -> Arrays:
        points = space.points(codes).mean(1)
        return _compact(principal_coordinates(points) if concealed else points, dtype)

    compact = cache.remember(("pool", concealed, space.model.key, codes.key(), space.name), compute)
    steps, counts = write_column(store, compact["steps"]), write_column(store, compact["counts"], dtype)
    if concealed:
        return {"space": space.name, "steps": steps, "coordinates": counts}
    return {"space": space.name, "steps": steps, "bytes": counts}


def _compact(values: np.ndarray, dtype: str) -> Arrays:
    """Values [N, D] as whole numbers, each of which counts its column's step [D] up from the column's least value.

    That value is not kept: neither a direction nor a correlation depends on where the origin is.
    """
    steps = np.ptp(values, axis=0) / np.iinfo(dtype).max
    return {"counts": np.rint(ratio(values - values.min(0), steps)).astype(dtype), "steps": steps}
