"""GANSpace (Härkönen et al. 2020): principal components of the population."""

import numpy as np

from walkatlas.directions.base import describe
from walkatlas.directions.components import Components
from walkatlas.errors import WalkatlasError
from walkatlas.render.spaces import Space
from walkatlas.study.study import Study

EXACT_SIZE = 1024


def _analysed(space: Space) -> Space:
    """Z is round and has no principal components, so those of what it becomes next stand in for them."""
    if space.name != "z":
        return space
    model = space.model
    if not model.generator.num_ws and len(model.generator.layers) < 2:
        raise WalkatlasError("PCA in Z needs the activations of a layer, and this module has no submodules to read.")
    return model.space("w" if model.generator.num_ws else model.generator.layers[0])


class Pca(Components):
    title = "Principal"

    def available(self, study: Study, space: Space) -> int:
        return min(space.size, _analysed(space).size, study.walks.population - 1)

    def components(self, study: Study, space: Space, count: int) -> np.ndarray:
        from sklearn.decomposition import PCA

        points = study.points(_analysed(space)).mean(1, dtype=np.float64)
        solver = "full" if points.shape[1] <= EXACT_SIZE else "randomized"
        pca = PCA(count, svd_solver=solver, random_state=0).fit(points)
        if space.name != "z":
            return pca.components_
        # The paper's regression: the move in Z that goes with each principal coordinate.
        z = study.points(space)[:, 0]
        return np.linalg.lstsq(pca.transform(points), z - z.mean(0))[0]

    def source(self, space: Space) -> str:
        return f"the population in {describe(_analysed(space))}" + (", carried back to Z" if space.name == "z" else "")
