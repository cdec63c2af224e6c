"""A direction's findings record: its biases across walks, its curves and its explanations."""

from collections.abc import Callable
from typing import Any

from walkatlas.analysis.bias import across_walks, most_moved
from walkatlas.analysis.curves import curve
from walkatlas.analysis.explain import explain, mattering
from walkatlas.analysis.fits import Fits
from walkatlas.analysis.intervals import ScaleError
from walkatlas.analysis.summaries import Thresholds, trends
from walkatlas.publish.arrays import Starts, Walked
from walkatlas.publish.output import Output
from walkatlas.publish.records import Record, write_column, write_record

Remember = Callable[[object, Callable[[], Record]], Record]
"""From the inputs of a computation, and the computation, to its result, which may come from a cache."""


def write_findings(
    output: Output,
    walked: Walked,
    fits: Fits,
    error: ScaleError,
    summary: Record,
    starts: Starts,
    thresholds: Thresholds,
    remember: Remember,
) -> tuple[str, list[Record]]:
    """Returns the record's name, and its rules."""
    moved, trend = most_moved(fits.effect), trends(fits, thresholds)
    shapes = summary["attributes"]["shape"]
    explained = mattering(fits.effect, trend, summary["subject"], thresholds.effect)

    def slow() -> dict[str, Any]:
        drawn = dict.fromkeys([*(at for at, shape in enumerate(shapes) if shape != "straight"), *explained])
        curves = [{"attribute": at, "shape": shapes[at]} | curve(walked.scores[..., at], walked.t) for at in drawn]
        return explain(starts.scores, fits.effect, trend, explained) | {"curves": curves}

    arrays = across_walks(fits.effect[:, moved], starts.scores, starts.classes, error.of(moved))
    columns = {name: write_column(output, array) for name, array in arrays.items()}
    inputs = ("findings", starts.scores, walked.scores, walked.t, fits.effect, trend, explained, shapes)
    record: Record = remember(inputs, slow) | {"moved": moved.tolist(), "columns": columns}
    return write_record(output, record), record["rules"]
