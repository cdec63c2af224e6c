"""SeFa (Shen and Zhou 2021): the directions that the generator's first linear maps stretch most."""

import numpy as np
import torch

from walkatlas.analysis.summaries import unit
from walkatlas.directions.base import Context
from walkatlas.directions.components import Components
from walkatlas.errors import WalkatlasError
from walkatlas.render.sampling import Sample
from walkatlas.render.spaces import Space


def factorise(weights: np.ndarray) -> np.ndarray:
    """The eigenvectors [D, D] of AᵀA, strongest first, where A is weights [outputs, D] with unit rows."""
    rows = unit(weights.astype(np.float64))
    values, vectors = np.linalg.eigh(rows.T @ rows)
    return vectors.T[np.argsort(-values, kind="stable")]


class Sefa(Components):
    title = "SeFa"

    def _weights(self, space: Space) -> np.ndarray:
        if space.name != space.model.space().name:
            raise WalkatlasError(
                f"SeFa gives directions in {space.model.space().name.upper()} on this generator. Remove space."
            )
        weights = space.model.generator.latent_weights()
        return torch.cat([weights[layer] for layer in space.layers or range(len(weights))]).cpu().numpy()

    def available(self, context: Context, space: Space) -> int:
        return min(self._weights(space).shape)

    def components(self, population: Sample, space: Space, count: int) -> np.ndarray:
        return factorise(self._weights(space))[:count]

    def source(self, space: Space) -> str:
        if space.name == "z":
            return "the weights that read the code"
        return (
            f"the style weights of layers {', '.join(map(str, space.layers))}" if space.layers else "all style weights"
        )
