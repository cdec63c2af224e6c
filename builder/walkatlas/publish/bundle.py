"""Analyses each direction's arrays and writes them as a site, one direction at a time."""

from dataclasses import dataclass, field

import numpy as np

from walkatlas.analysis.bias import against_population, thirds
from walkatlas.analysis.chance import chance_threshold
from walkatlas.analysis.comparison import matched_change
from walkatlas.analysis.curves import shapes
from walkatlas.analysis.fits import Fits, fit, ratio
from walkatlas.analysis.population import Population
from walkatlas.analysis.summaries import FIGURES, Thresholds, figures, lead_of, summarise
from walkatlas.publish.arrays import Baseline, Starts, Walked
from walkatlas.publish.findings import Remember, write_findings
from walkatlas.publish.output import Output
from walkatlas.publish.overview import Kept, write_overview
from walkatlas.publish.records import Record, write_column, write_record

LEVELS = np.iinfo(np.uint16).max


@dataclass
class Bundle:
    output: Output
    about: Record
    """The keys of the index that describe the study; its `attributes` lack only their statistics."""
    population: np.ndarray
    """Scores [M, K]."""
    starts: Starts
    thresholds: Thresholds = field(default_factory=Thresholds)
    remember: Remember = field(default=lambda _, compute: compute())
    codes: np.ndarray | None = None
    """The population's [M, D]."""

    def __post_init__(self) -> None:
        self._population = Population(self.population, self.codes)
        self.kept: list[Kept] = []

    def add(self, walked: Walked) -> None:
        sd = self._population.sd
        fits = fit(walked.scores, walked.t, sd)
        error = self._population.scale_error(walked.along)
        summary = summarise(fits, walked.about["target"], self._population, error, self.thresholds)
        subject = summary["subject"]
        bias = against_population(fits.effect, subject, self._population, error)
        summary["attributes"] |= {name: values.tolist() for name, values in bias.items()}
        summary["attributes"]["shape"] = shapes(walked.scores, walked.t, sd, self.thresholds.effect)
        findings, rules = write_findings(
            self.output, walked, fits, error, summary, self.starts, self.thresholds, self.remember
        )
        attributes = summary.pop("attributes")
        names = {"detail": self._write_detail(walked, fits, attributes), "findings": findings}
        entry: Record = {"companions": []} | walked.about | summary | names | {"t": walked.t.tolist()}
        entry["chance"] = self._against_chance(walked, summary["summary"]["target_effect"]["value"])
        matched = None
        if subject is not None:
            aim = subject, entry["companions"], self.thresholds.change
            matched = matched_change(walked.scores, walked.distances, walked.t, sd, *aim)
        effects, sample = fits.effect.astype(np.float32), _sample(walked.pictures)
        self.kept.append(Kept(entry, attributes, effects, error, matched, walked.vector, walked.group, sample, rules))

    def _random_fits(self, baseline: Baseline) -> list[Fits]:
        return [fit(scores, baseline.t, self._population.sd) for scores in baseline.scores]

    def _against_chance(self, walked: Walked, strength: float) -> Record | None:
        if walked.baseline is None:
            return None
        effects = np.array([each.effect.mean(0) for each in self._random_fits(walked.baseline)])
        threshold = chance_threshold(effects, walked.about["target"], walked.candidates)
        return None if threshold is None else {"threshold": threshold, "beaten": abs(strength) > threshold}

    def _write_detail(self, walked: Walked, fits: Fits, attributes: Record) -> str:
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
            "attributes": attributes,
        }
        return write_record(self.output, detail)

    def _chance(self, baseline: Baseline) -> Record:
        fits = self._random_fits(baseline)
        effects = np.array([each.effect.mean(0) for each in fits])
        leads = list(map(lead_of, effects))
        summaries = [figures(each, lead or 0, self.thresholds) for each, lead in zip(fits, leads, strict=True)]
        return {
            "count": len(fits),
            "walks": baseline.scores.shape[1],
            "space": baseline.space,
            "effect": write_column(self.output, effects),
            "largest": np.abs(effects).max(0).tolist(),
            "lead": leads,
            "summary": {name: [each[name] for each in summaries] for name in FIGURES},
        }

    def write_index(self, baseline: Baseline | None = None) -> str:
        output, starts = self.output, self.starts
        columns = {"id": write_column(output, starts.ids, "uint32"), "start": write_column(output, starts.scores.T)}
        if starts.classes is not None:
            columns["class"] = write_column(output, starts.classes, "uint16")
        statistics = zip(self.about["attributes"], self._population.mean, self._population.sd, strict=True)
        chance = None if baseline is None else self._chance(baseline)
        index: Record = self.about | {
            "attributes": [about | {"mean": float(mean), "sd": float(sd)} for about, mean, sd in statistics],
            "thresholds": self.thresholds._asdict(),
            "population": {"count": self._population.count},
            "walks": {
                "count": len(starts.ids),
                "steps": len(self.kept[0].entry["t"]),
                "source": starts.source,
                "classes": list(starts.class_names),
                "columns": columns,
            },
            "directions": [each.entry for each in self.kept],
            "overview": write_overview(output, self.kept, chance, thirds(starts.scores), self.thresholds),
        }
        return write_record(output, index)


def _sample(pictures: Record | None) -> Record | None:
    """The layout cut down to its first sheet."""
    if pictures is None:
        return None
    return pictures | {"walks": min(pictures["walks"], pictures["walks_per_sheet"]), "sheets": pictures["sheets"][:1]}
