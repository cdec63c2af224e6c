"""A draft: the same study on about a tenth of its frames."""

from dataclasses import replace

from walkatlas.config.sections import CompassSettings, SliderSettings
from walkatlas.config.study import Config
from walkatlas.render.chunks import STILLS
from walkatlas.render.plan import WalkPlan

FEWEST_WALKS, FEWEST_RANDOM = 20, 3
"""The smallest sizes at which the intervals and the chance test have been calibrated."""


def _tenth(count: int, least: int) -> int:
    return min(count, max(least, count // 10))


def draft_of(config: Config, plan: WalkPlan) -> tuple[Config, WalkPlan]:
    full, baseline = plan.settings, config.baseline
    count = _tenth(full.count, FEWEST_WALKS)
    # In whole chunks, which the full build then finds in the cache.
    population = min(full.population, max(1, full.population // 10 // STILLS) * STILLS)
    walks = full.model_copy(update={"count": count, "population": population})
    notice = (
        f"This is a draft, from {count:,} of {full.count:,} walks and a population of {population:,}. "
        "Its numbers are rough, and it has no articles, Compass or sliders."
    )
    changes = {
        "title": f"{config.title} (draft)",
        "description": f"{notice} {config.description}".strip(),
        "walks": walks,
        "baseline": baseline.model_copy(update={"directions": _tenth(baseline.directions, FEWEST_RANDOM)}),
        "compass": CompassSettings(pool=0),
        "sliders": SliderSettings(),
        "live": False,
    }
    layout = replace(plan.layout, walks=min(plan.layout.walks, count))
    return config.model_copy(update=changes), replace(plan, settings=walks, layout=layout)
