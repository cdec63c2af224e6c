"""What a build will cost, from a few sample frames, and the warning that a site will outgrow GitHub Pages."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import timedelta

import numpy as np
from rich.filesize import decimal

from walkatlas import interactive
from walkatlas.analysis.bias import MOST_MOVED
from walkatlas.bundle.storage import TWINS
from walkatlas.directions.base import Context, PathMethod
from walkatlas.errors import warn
from walkatlas.render.edits import unedited
from walkatlas.render.frames import OWN_IMAGE
from walkatlas.render.measures import sprites, walk_measures
from walkatlas.study.loading import Loaded

SAMPLE_SECONDS = 1.5
DIRECTION_FILES, SITE_FILES, VIEWER_BYTES = 32, 80, 700_000
"""About what each direction adds besides its pictures, and what every site has."""
PAGES_BYTES = 10**9
MOST_BYTES_PER_PIXEL = 1.5
"""More than WebP takes for pure noise at its best quality."""


@dataclass(frozen=True)
class SizeEstimate:
    title: str
    pictured: int
    """The number of walks that keep pictures."""
    picture_bytes: int
    other_bytes: int
    files: int

    @property
    def total(self) -> int:
        return self.picture_bytes + self.other_bytes


def dry_run_report(loaded: Loaded) -> str:
    seconds, picture = _frame_cost(loaded.context)
    frames, size = _frames(loaded), _size(loaded, picture)
    lines = [
        f"Frames to render:  {frames:,}",
        f"Rendering time:    about {timedelta(seconds=round(frames * seconds))} on this device, with nothing cached",
        f"Site size:         about {decimal(size.total)} in {size.files:,} files "
        f"(pictures {decimal(size.picture_bytes)}, the rest {decimal(size.other_bytes)})",
    ]
    if loaded.photos:
        count = len(loaded.photos.album.photos)
        more = timedelta(seconds=round(seconds * sum(each.frames(count) for each in loaded.photos.inversions)))
        lines.append(f"Photos to invert:  {count:,}, in very roughly {more} more")
    return "\n".join(lines)


def estimate_size(loaded: Loaded, studies: int) -> SizeEstimate:
    """An upper bound or, if that is over its share of what GitHub Pages allows, the size that a sample gives."""
    context, layout = loaded.context, loaded.context.plan.layout
    if (bound := _size(loaded, MOST_BYTES_PER_PIXEL * layout.width * layout.height)).total <= PAGES_BYTES / studies:
        return bound
    inputs = ("picture bytes", context.model.key, layout.width, layout.height, layout.quality)
    return _size(loaded, context.cache.remember_record(inputs, lambda: _frame_cost(context)[1]))


def warn_if_too_large(estimates: Sequence[SizeEstimate]) -> None:
    if (total := sum(each.total for each in estimates)) <= PAGES_BYTES:
        return
    largest = max(estimates, key=lambda each: each.total)
    if (room := largest.picture_bytes - (total - PAGES_BYTES)) > 0:
        fitting = int(0.9 * largest.pictured * room / largest.picture_bytes)
        remedy = f"lower pictures.walks from {largest.pictured} to {fitting}, or lower pictures.steps or pictures.size"
    else:
        remedy = "lower walks.count or walks.steps, or keep fewer directions or attributes"
    warn(
        f"The site will take about {decimal(total)} in {sum(each.files for each in estimates):,} files, and GitHub "
        f'Pages allows {decimal(PAGES_BYTES)}. To publish it there, in "{largest.title}", {remedy}.'
    )


def _frames(loaded: Loaded) -> int:
    config, context, walks = loaded.config, loaded.context, loaded.context.plan.settings
    frames = walks.population + walks.count + interactive.extra_frames(context.plan, config)
    ways: set[object] = {(context.model.space().name, None, None, walks.centre, "sigma")}
    for entry in config.directions:
        space = loaded.spaces[entry.name]
        frames += len(entry.names()) * walks.count * (walks.steps - entry.shares_centre(walks))
        frames += entry.trial_frames(context, space)
        if not isinstance(entry, PathMethod):
            ways.add((space.name, space.layers, entry.extent, entry.centre or walks.centre, entry.unit))
    return frames + len(ways) * config.baseline.directions * min(config.baseline.walks, walks.count) * walks.steps


def _size(loaded: Loaded, picture: float) -> SizeEstimate:
    """`picture` is the WebP bytes that a frame takes."""
    config, context, walks, layout = (
        loaded.config,
        loaded.context,
        loaded.context.plan.settings,
        loaded.context.plan.layout,
    )
    directions, attributes = len(config.direction_names), len(config.attributes.shown)
    # A score takes 4 bytes and its line 2; six fits and a position take 4 bytes each.
    distances = len(context.networks.scorers.distances)
    numbers = walks.count * (attributes * (6 * walks.steps + 24) + 4 * walks.steps * distances + 8)
    # Its paired differences from every direction, each with an interval.
    numbers += 12 * directions * attributes
    # The mean and interval of its most moved attributes, in each third of every attribute.
    numbers += 36 * min(MOST_MOVED, attributes) * attributes
    return SizeEstimate(
        config.title,
        layout.walks,
        round(picture * directions * layout.walks * len(layout.steps)),
        round(TWINS * directions * numbers) + interactive.extra_bytes(context, config) + VIEWER_BYTES,
        directions * (-(-layout.walks // layout.walks_per_sheet) + DIRECTION_FILES) + SITE_FILES,
    )


def _frame_cost(context: Context) -> tuple[float, float]:
    """The seconds and the WebP bytes that a frame takes."""
    renderer, model, layout = context.networks.renderer, context.model, context.plan.layout
    codes = context.sampler.draw(np.arange(max(4, renderer.batches.size)))
    measures, times = walk_measures(context.networks.scorers, model, layout), list[float]()
    while len(times) < 2 or sum(times) < SAMPLE_SECONDS:
        start = time.perf_counter()
        pictures = renderer.batches.measure(unedited(model), codes, OWN_IMAGE, measures)[sprites(layout).key].cpu()
        rendered = time.perf_counter()
        size = sum(map(len, replace(layout, steps=(0,)).encode(pictures.numpy())))
        times.append((rendered if renderer.threads else time.perf_counter()) - start)
    # The first round also pays for the libraries' start-up.
    return float(np.median(times[1:])) / len(codes), size / len(codes)
