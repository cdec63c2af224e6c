"""Choosing codes and scoring their own images: the population, and the codes to walk."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Annotated, Self

import numpy as np
from pydantic import model_validator

from walkatlas.attributes import Attributes
from walkatlas.errors import WalkatlasError
from walkatlas.render.chunks import Products, Renderer
from walkatlas.render.codes import Codes
from walkatlas.render.measures import Measure
from walkatlas.schema import Section, attribute_by
from walkatlas.study.panel import Panel, scores

LEAST_KEPT = 0.02
TRIAL = 200
"""A filter that keeps less than LEAST_KEPT of at least this many codes is taken for a mistake."""


class Filter(Section):
    attribute: Annotated[str, attribute_by(Attributes.either)]
    """From any scorer, even one kept for training."""
    min: float | None = None
    """Codes whose own image has a lower raw score are dropped."""
    max: float | None = None
    """Codes whose own image has a higher raw score are dropped."""

    @model_validator(mode="after")
    def _bounded(self) -> Self:
        if self.min is None and self.max is None:
            raise WalkatlasError("give min, max or both.")
        if self.min is not None and self.max is not None and self.min > self.max:
            raise WalkatlasError("min is above max, so no code could pass.")
        return self

    def passes(self, values: np.ndarray) -> np.ndarray:
        return (values >= (-np.inf if self.min is None else self.min)) & (
            values <= (np.inf if self.max is None else self.max)
        )


@dataclass
class Sample:
    codes: Codes
    scores: np.ndarray
    """[N, K], from every scorer."""
    dropped: float
    """The share of the codes tried that the filters dropped."""
    first: Products = field(default_factory=dict)
    """What the first chunk gave for the measures that were asked for besides."""


def sample(
    renderer: Renderer,
    panel: Panel,
    filters: Sequence[Filter],
    label: str,
    source: Callable[[int, int], Codes],
    count: int,
    chunk: int,
    besides: Sequence[Measure] = (),
) -> Sample:
    """The first `count` codes that pass the filters, or as many as `source(start, stop)` has."""
    measures = [*(member.measure for member in panel.scoring), *besides]
    kept: list[tuple[Codes, np.ndarray]] = []
    first: Products = {}
    tried = found = 0
    while found < count:
        wanted = count
        if filters:
            # Whole chunks, so that a later build with another count or filter finds them in the cache.
            expected = (count - found) * (tried + 1) / (found + 1) if tried else min(count, TRIAL)
            wanted = int(np.ceil(min(expected, 4 * tried or TRIAL) / chunk)) * chunk
        if not len(codes := source(tried, tried + wanted)):
            break
        rows = []
        for products in renderer.stream(label, renderer.chunks(codes, measures, size=chunk)):
            first = first or products
            rows.append(scores(panel.scoring, products)[:, 0])
        values, passed = np.concatenate(rows), np.ones(len(codes), bool)
        columns = {rule.attribute: values[:, panel.attributes.either(rule.attribute).column] for rule in filters}
        for rule in filters:
            passed &= rule.passes(columns[rule.attribute])
        positions = np.flatnonzero(passed)[: count - found]
        kept.append((codes[positions], values[positions]))
        found += len(positions)
        tried += int(positions[-1]) + 1 if found == count else len(codes)
        if found < count and found < LEAST_KEPT * tried and (tried >= TRIAL or not len(source(tried, tried + 1))):
            ranges = "; ".join(f"{name} runs from {v.min():.3g} to {v.max():.3g}" for name, v in columns.items())
            raise WalkatlasError(f"The filters kept {found} of {tried} codes ({ranges}). Widen their min and max.")
    parts, values_of_parts = zip(*kept, strict=True)
    return Sample(Codes.join(parts), np.concatenate(values_of_parts), 1 - found / tried, first)
