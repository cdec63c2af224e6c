"""Analyses each direction's arrays and writes them as a site, one direction at a time."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from walkatlas.analysis.fits import correlations, fit, ratio, spread
from walkatlas.analysis.summaries import Thresholds, summarise
from walkatlas.publish.output import Output
from walkatlas.publish.pages import render_page
from walkatlas.publish.records import Record, write_column, write_record

LEVELS = np.iinfo(np.uint16).max


@dataclass
class Starts:
    """The N codes that every direction walks."""

    ids: np.ndarray
    scores: np.ndarray
    """The starting attributes [N, K]."""
    source: str = "seeds"
    class_names: Sequence[str] = ()
    classes: np.ndarray | None = None
    """Positions [N] in `class_names`."""


@dataclass
class Walked:
    """One direction's N walks of T steps."""

    about: Record
    """The keys of its index entry that say what it is, `target` among them."""
    t: np.ndarray
    scores: np.ndarray
    """[N, T, K]"""
    positions: np.ndarray
    projection: str
    distances: np.ndarray | None = None
    """[N, T, P]"""
    pictures: Record | None = None


@dataclass
class Bundle:
    output: Output
    about: Record
    """The keys of the index that describe the study; its `attributes` lack only their statistics."""
    population: np.ndarray
    """Scores [M, K]."""
    starts: Starts
    thresholds: Thresholds = field(default_factory=Thresholds)

    def __post_init__(self) -> None:
        self.sd = spread(self.population)
        self.correlations = correlations(self.population)
        self.directions: list[Record] = []

    def add(self, walked: Walked) -> None:
        fits = fit(walked.scores, walked.t, self.sd)
        scores = walked.scores.transpose(2, 0, 1)
        low, high = scores.min((1, 2)), scores.max((1, 2))
        lines = np.empty(scores.shape, np.uint16)
        for row, values, least, most in zip(lines, scores, low, high, strict=True):
            row[:] = np.rint(LEVELS * ratio(values - least, most - least))
        arrays = {"scores": scores, "projection": walked.positions}
        arrays |= {name: values.T for name, values in fits._asdict().items()}
        if walked.distances is not None:
            arrays["distances"] = walked.distances.transpose(2, 0, 1)
        columns = {name: write_column(self.output, array) for name, array in arrays.items()}
        detail = {
            "columns": columns | {"lines": write_column(self.output, lines, "uint16")},
            "ranges": np.column_stack([low, high]).tolist(),
            "projection": walked.projection,
            "pictures": walked.pictures,
        }
        summary = summarise(fits, walked.about["target"], self.correlations, self.thresholds)
        self.directions.append(
            walked.about | summary | {"t": walked.t.tolist(), "detail": write_record(self.output, detail)}
        )

    def finish(self) -> None:
        """Writes the index and the page, and switches the folder to the new site."""
        output, starts = self.output, self.starts
        columns = {
            "id": write_column(output, starts.ids, "uint32"),
            "start": write_column(output, starts.scores.T),
        }
        if starts.classes is not None:
            columns["class"] = write_column(output, starts.classes, "uint16")
        statistics = zip(self.about["attributes"], self.population.mean(0, dtype=np.float64), self.sd, strict=True)
        index: Record = self.about | {
            "attributes": [about | {"mean": float(mean), "sd": float(sd)} for about, mean, sd in statistics],
            "thresholds": self.thresholds._asdict(),
            "population": {
                "count": len(self.population),
                "correlations": write_column(output, self.correlations),
            },
            "walks": {
                "count": len(starts.ids),
                "steps": len(self.directions[0]["t"]),
                "source": starts.source,
                "classes": list(starts.class_names),
                "columns": columns,
            },
            "directions": self.directions,
        }
        name = write_record(output, index)
        output.commit(render_page(output, index["title"], index["description"], name), name)
