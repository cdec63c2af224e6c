"""What lets a reader make pictures and directions in the page: the live generator, the Compass and the sliders."""

from collections.abc import Sequence

from rich.filesize import decimal

from walkatlas.create.compass import compass_record, levels, points_bytes, pool_size
from walkatlas.create.export import weight_bytes
from walkatlas.create.live import exported, live_bytes, live_record, mixer_of
from walkatlas.create.settings import CreateSettings
from walkatlas.create.sliders import check_sliders, plan, sliders_record
from walkatlas.directions.resolve import Direction
from walkatlas.directions.saved import generator_identity
from walkatlas.errors import WalkatlasError
from walkatlas.publish.output import Output
from walkatlas.publish.records import TWINS, Record, write_record
from walkatlas.render.spaces import Space
from walkatlas.study.study import Study

__all__ = ["CreateSettings", "check", "extra_bytes", "extra_frames", "publish"]

BYTES_PER_PIXEL = 0.15
"""About what WebP takes for a photograph."""


def check(study: Study, config: CreateSettings, names: Sequence[str], spaces: Sequence[Space]) -> None:
    """Refuses, before any rendering, what could not be published."""
    check_sliders(study, config, names)
    calibrated = levels(study, config.compass).values()
    if config.live:
        if config.live_for and config.live_for != generator_identity(study.model.generator):
            raise WalkatlasError(
                "live = true would publish this generator's weights, but live_for names another generator. "
                "Remove both keys to keep the weights private, or live_for alone to publish them."
            )
        size = decimal(weight_bytes(study.model.generator))
        study.renderer.reporter.say(f"The site will hold the generator's weights ({size}), because live = true.")
        exported(study, mixer_of(study, [*spaces, *calibrated]))


def publish(output: Output, study: Study, config: CreateSettings, directions: Sequence[Direction]) -> Record:
    """Writes the records that these pages load, and returns their keys in the bundle's index."""
    records = {}
    if pool_size(study, config.compass):
        records["compass"] = compass_record(output, study, config.compass, config.live)
    if plan(study, config).codes:
        records["sliders"] = sliders_record(output, study, config, directions)
    if config.live:
        spaces = [*(direction.edit.space for direction in directions), *levels(study, config.compass).values()]
        records["live"] = live_record(output, study, mixer_of(study, spaces))
    return {key: write_record(output, record) for key, record in records.items()}


def extra_frames(study: Study, config: CreateSettings) -> int:
    planned = plan(study, config)
    return pool_size(study, config.compass) + planned.codes * (1 + planned.cells)


def extra_bytes(study: Study, config: CreateSettings) -> int:
    points = points_bytes(study, config.compass, config.live)
    pixels = extra_frames(study, config) * study.layout.width * study.layout.height
    return round(TWINS * (points + (live_bytes(study) if config.live else 0)) + BYTES_PER_PIXEL * pixels)
