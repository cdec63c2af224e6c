"""What is known of a study apart from its directions."""

from dataclasses import replace

import numpy as np

from walkatlas import records
from walkatlas.analysis.agreement import agreement
from walkatlas.analysis.inputs import Basis, Starts
from walkatlas.analysis.population import Population
from walkatlas.analysis.summaries import Thresholds
from walkatlas.config.sections import ThresholdSettings
from walkatlas.config.study import Config
from walkatlas.directions.base import Context
from walkatlas.render.measures import from_others
from walkatlas.render.networks import Networks
from walkatlas.render.sampling import Sample


def basis_of(context: Context, population: Sample, starts: Sample, thresholds: ThresholdSettings) -> Basis:
    shown, codes = context.networks.scorers.shown_scores, starts.codes
    walked = Starts(codes.ids, shown(starts.scores), context.plan.source)
    if codes.labels is not None:
        used, classes = np.unique(codes.labels, return_inverse=True)
        walked = replace(walked, classes=classes, class_names=[context.sampler.class_names[label] for label in used])
    points = population.points(context.model.space()).mean(1)
    return Basis(Population(shown(population.scores), points), walked, Thresholds(**thresholds.model_dump()))


def describe_study(
    config: Config, networks: Networks, population: Sample, starts: Sample, basis: Basis
) -> records.About:
    model, scorers = networks.model, networks.scorers
    rules = [records.FilterRule(attribute=rule.attribute, min=rule.min, max=rule.max) for rule in config.filters]
    return {
        "title": config.title,
        "description": config.description,
        "generator": {
            "architecture": model.generator.architecture,
            "height": model.frame[0],
            "width": model.frame[1],
            "truncation": model.truncation,
            "feature_layer": model.generator.layers[model.tap],
        },
        "precision": {
            "generator": model.precision,
            "scorers": next((each.precision for each in scorers.all if each.precision != "float32"), "float32"),
            "moved": networks.moved,
        },
        "scorers": [
            {"name": s.name, "kind": s.settings.kind, "role": s.settings.role, "model": s.settings.model_name()}
            for s in scorers.all
        ],
        "attributes": [
            basis.population.entry(at, each.label, each.scorer, scorers.all[each.scorer].settings.prompts_of(each.name))
            for at, each in enumerate(scorers.attributes.shown)
        ],
        "distances": [
            {"name": each.name, "typical": float(population.first[from_others(each).product]["rows"].mean())}
            for each in scorers.distances
        ],
        "agreement": [agreement(*pair, population.scores) for pair in scorers.attributes.pairs()],
        "filter": {"rules": rules, "dropped": starts.dropped} if rules else None,
    }
