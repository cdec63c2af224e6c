"""Directions from real photos and a table of outside data."""

from collections.abc import Sequence
from typing import Any

from walkatlas.directions.resolve import Direction
from walkatlas.publish.output import Output
from walkatlas.study.study import Study


def publish(output: Output, study: Study, directions: Sequence[Direction]) -> dict[str, Any]:
    """Writes the records of the photos page, and returns their keys in the bundle's index."""
    return {}
