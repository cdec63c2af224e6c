"""What the bundle's index says about a study as a whole."""

from typing import Any

import numpy as np

from walkatlas.analysis.agreement import agreement
from walkatlas.analysis.summaries import Thresholds
from walkatlas.config.sections import Config
from walkatlas.publish.arrays import Starts
from walkatlas.publish.bundle import Bundle
from walkatlas.publish.output import Output
from walkatlas.study.study import Study


def begin_bundle(output: Output, config: Config, study: Study) -> Bundle:
    codes, shown = study.starts.codes, study.panel.shown
    starts = Starts(codes.ids, study.starts.scores[:, shown], study.source)
    if codes.labels is not None:
        used, starts.classes = np.unique(codes.labels, return_inverse=True)
        starts.class_names = [study.sampler.class_names[label] for label in used]
    thresholds = Thresholds(**config.thresholds.model_dump())
    return Bundle(
        output,
        _about(config, study),
        study.population.scores[:, shown],
        starts,
        thresholds,
        study.cache.remember_record,
        study.points(study.model.space()).mean(1),
    )


def _about(config: Config, study: Study) -> dict[str, Any]:
    model, panel, population = study.model, study.panel, study.population
    rules = [rule.model_dump() for rule in config.filters]
    return {
        "title": config.title,
        "description": config.description,
        "generator": {
            "architecture": model.generator.architecture,
            "height": study.frame[0],
            "width": study.frame[1],
            "truncation": model.truncation,
            "feature_layer": model.generator.layers[model.tap],
        },
        "precision": study.precision,
        "scorers": [
            {"name": m.name, "kind": m.settings.kind, "role": m.settings.role, "model": m.settings.model_name()}
            for m in panel.members
        ],
        "attributes": [
            {"name": a.label, "scorer": a.scorer, "prompts": panel.members[a.scorer].settings.prompts_of(a.name)}
            for a in panel.attributes.shown
        ],
        "distances": [
            {"name": m.name, "typical": float(population.first[m.from_others.product]["rows"].mean())}
            for m in panel.paired
        ],
        "agreement": [
            {"attribute": a.name, "scorers": [a.scorer, b.scorer]}
            | agreement(*population.scores[:, [a.column, b.column]].T)
            for a, b in panel.attributes.pairs()
        ],
        "filter": {"rules": rules, "dropped": study.starts.dropped} if rules else None,
    }
