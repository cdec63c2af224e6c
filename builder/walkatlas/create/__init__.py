"""What lets a reader make pictures and directions in the page: the live generator, the Compass and the sliders."""

from collections.abc import Sequence
from typing import Any

from walkatlas.directions.resolve import Direction
from walkatlas.publish.output import Output
from walkatlas.render.spaces import Space
from walkatlas.schema import Section
from walkatlas.study.study import Study


class CreateSettings(Section):
    pass


def check(study: Study, config: CreateSettings, spaces: Sequence[Space]) -> None:
    """Refuses, before any rendering, what could not be published."""


def publish(output: Output, study: Study, config: CreateSettings, directions: Sequence[Direction]) -> dict[str, Any]:
    """Writes the records that these pages load, and returns their keys in the bundle's index."""
    return {}


def extra_frames(study: Study, config: CreateSettings) -> int:
    return 0


def extra_bytes(study: Study, config: CreateSettings) -> int:
    return 0
