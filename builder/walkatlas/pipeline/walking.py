"""Walking one direction: from its cached chunks to the arrays that the bundle takes."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from walkatlas.analysis.projection import project
from walkatlas.analysis.spread import travel
from walkatlas.cache import Arrays
from walkatlas.directions.resolve import Direction
from walkatlas.directions.vectors import restrict
from walkatlas.publish.arrays import Baseline, Walked
from walkatlas.render.chunks import Chunk
from walkatlas.render.edits import Straight
from walkatlas.render.measures import Measure, features, sprites
from walkatlas.study.panel import scores
from walkatlas.study.study import Study

TRAVELLED_CHUNKS = 8
"""Stride and distance from the population are measured on the walks of up to this many chunks, evenly spread."""


def walk_measures(study: Study) -> list[Measure]:
    """All that is taken from each frame of a walk."""
    panel = study.panel
    scoring = [*(member.measure for member in panel.judges), *(member.from_centre for member in panel.paired)]
    return [*scoring, features(study.model.tap), sprites(study.layout)]


def chunks_of(study: Study, direction: Direction) -> list[Chunk]:
    return study.renderer.chunks(study.starts.codes, walk_measures(study), direction.edit, direction.t)


def walk(study: Study, direction: Direction, baseline: Baseline | None, add_sheet: Callable[[bytes], str]) -> Walked:
    """`add_sheet` stores a sprite sheet as it arrives, and returns its path."""
    panel, chunks = study.panel, chunks_of(study, direction)
    pooled, pictures = features(study.model.tap).product, sprites(study.layout).product
    scored, distances, sheets = [], [], []
    for products in study.renderer.stream(direction.name, chunks):
        scored.append(scores(panel.judges, products))
        if panel.paired:
            distances.append(np.stack([products[member.from_centre.product]["rows"] for member in panel.paired], -1))
        sheets += [add_sheet(sheet.tobytes()) for sheet in products.get(pictures, {}).values()]

    def layout() -> Arrays:
        # Read again from the cache: features far outweigh scores, and a rebuild does not need them.
        rows = [products[pooled]["rows"] for products in study.renderer.products(chunks)]
        with study.renderer.reporter.waiting(
            "Projecting. The first time after installing, UMAP compiles for a minute."
        ):
            positions, method = project(np.concatenate([part.reshape(len(part), -1) for part in rows]))
        return {"positions": positions, "method": np.array(method)}

    projection = study.cache.remember(("projection", [chunk.keys()[pooled] for chunk in chunks]), layout)
    kept = replace(study.layout, walks=min(study.layout.walks, len(study.starts.codes)))
    return Walked(
        direction.about | _travel(study, direction, chunks[:: -(-len(chunks) // TRAVELLED_CHUNKS)]),
        direction.t,
        np.concatenate(scored),
        projection["positions"],
        str(projection["method"]),
        np.concatenate(distances) if distances else None,
        kept.record(sheets) if sheets else None,
        _vector(direction),
        direction.group,
        direction.edit.along if isinstance(direction.edit, Straight) else None,
        baseline,
        direction.candidates,
    )


def _vector(direction: Direction) -> tuple[str, np.ndarray] | None:
    """Spread over the layers that it edits, so that one vector on different layers is two directions."""
    if not isinstance(edit := direction.edit, Straight):
        return None
    layers = edit.space.model.generator.num_ws
    rows = layers if layers and edit.space.name in ("z", "w") else 1
    return edit.space.name, restrict(np.broadcast_to(edit.vector, (rows, edit.space.size)), edit.space).ravel()


def _travel(study: Study, direction: Direction, chunks: list[Chunk]) -> dict[str, object]:
    space = direction.edit.space

    def compute() -> Arrays:
        spread, parts = study.spread(space), []
        for chunk in chunks:
            points = direction.edit.walk(chunk.codes, direction.t).cpu().numpy()
            parts.append(
                travel(
                    spread,
                    points[:, :, list(space.layers)] if space.layers and points.shape[2] > 1 else points,
                    direction.t,
                )
            )
        weights = [len(chunk.codes) for chunk in chunks]
        return {name: np.average([part[name] for part in parts], axis=0, weights=weights) for name in parts[0]}

    result = study.cache.remember(("travel", study.population_key(space), [chunk.key for chunk in chunks]), compute)
    return {name: values.tolist() for name, values in result.items()}
