"""What a build will cost, from a few sample frames."""

import time
from dataclasses import dataclass, replace
from datetime import timedelta

import numpy as np
from rich.filesize import decimal

from walkatlas import create
from walkatlas.analysis.bias import MOST_MOVED
from walkatlas.config.sections import Config
from walkatlas.directions.base import PathMethod
from walkatlas.directions.components import Components
from walkatlas.pipeline.walking import walk_measures
from walkatlas.publish.records import TWINS
from walkatlas.render.measures import sprites
from walkatlas.render.spaces import Space
from walkatlas.study.study import Study

SAMPLE_SECONDS = 1.5
DIRECTION_FILES, SITE_FILES, VIEWER_BYTES = 32, 80, 700_000
"""About what each direction adds besides its pictures, and what every site has."""


@dataclass
class Estimate:
    frames: int
    seconds: float
    picture_bytes: int
    data_bytes: int
    files: int
    photos: int = 0
    inverting: float = 0
    """Seconds, from the cost of a frame."""

    def __str__(self) -> str:
        total = self.picture_bytes + self.data_bytes
        lines = [
            f"Frames to render:  {self.frames:,}",
            f"Rendering time:    about {timedelta(seconds=round(self.seconds))} on this device, with nothing cached",
            f"Site size:         about {decimal(total)} in {self.files:,} files "
            f"(pictures {decimal(self.picture_bytes)}, the rest {decimal(self.data_bytes)})",
        ]
        if self.photos:
            lines.append(
                f"Photos to invert:  {self.photos:,}, in very roughly {timedelta(seconds=round(self.inverting))} more"
            )
        return "\n".join(lines)


def estimate(study: Study, config: Config, spaces: list[Space], cost: tuple[float, float]) -> Estimate:
    """`cost` is the seconds and the WebP bytes that a frame takes."""
    walks, layout, panel = study.walks, study.layout, study.panel
    directions = len(config.direction_names)
    frames = walks.population + walks.count + create.extra_frames(study, config)
    ways = {(study.model.space().name, None, None, walks.centre, "sigma")} | {
        (space.name, space.layers, entry.extent, entry.centre or walks.centre, entry.unit)
        for entry, space in zip(config.directions, spaces, strict=True)
        if not isinstance(entry, PathMethod)
    }
    frames += len(ways) * config.baseline.directions * min(config.baseline.walks, walks.count) * walks.steps
    for entry, space in zip(config.directions, spaces, strict=True):
        frames += len(entry.names()) * walks.count * (walks.steps - entry.shares_centre(study))
        frames += entry.trial_frames(study, space) if isinstance(entry, Components) else 0
    seconds, picture = cost
    # A score takes 4 bytes and its line 2; six fits and a position take 4 bytes each.
    numbers = walks.count * (len(panel.shown) * (6 * walks.steps + 24) + 4 * walks.steps * len(panel.paired) + 8)
    # Its paired differences from every direction, each with an interval.
    numbers += 12 * directions * len(panel.shown)
    # The mean and interval of its most moved attributes, in each third of every attribute.
    numbers += 36 * min(MOST_MOVED, len(panel.shown)) * len(panel.shown)
    photos = len(study.photos.album.photos) if study.photos else 0
    return Estimate(
        frames,
        frames * seconds,
        round(picture * directions * layout.walks * len(layout.steps)),
        round(TWINS * directions * numbers) + create.extra_bytes(study, config) + VIEWER_BYTES,
        directions * (-(-layout.walks // layout.walks_per_sheet) + DIRECTION_FILES) + SITE_FILES,
        photos,
        seconds * sum(inversion.frames(photos) for inversion in config.inversions),
    )


def frame_cost(study: Study) -> tuple[float, float]:
    """The seconds and the WebP bytes that a frame takes."""
    frames, model = study.renderer.frames, study.model
    batch = model.batch(study.sampler.draw(np.arange(max(4, frames.size))))
    single = replace(study.layout, steps=(0,))
    times: list[float] = []
    while len(times) < 2 or sum(times) < SAMPLE_SECONDS:
        start = time.perf_counter()
        taken = frames.measure(model.space(), batch, batch.latent[:, None], walk_measures(study), lambda _: None)
        pictures = taken[sprites(study.layout).key].cpu().numpy()
        rendered = time.perf_counter()
        size = sum(map(len, single.encode(pictures)))
        times.append((rendered if study.renderer.overlap else time.perf_counter()) - start)
    # The first round also pays for the libraries' start-up.
    return float(np.median(times[1:])) / len(pictures), size / len(pictures)
