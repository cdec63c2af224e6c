"""Remaking a reader's own direction from the recipe in a link."""

from dataclasses import dataclass

import numpy as np

from walkatlas.config.sections import CompassSettings
from walkatlas.directions.base import Context
from walkatlas.directions.vectors import normalise
from walkatlas.errors import WalkatlasError
from walkatlas.interactive.compass import levels, pool_codes
from walkatlas.pages.links import Recipe
from walkatlas.render.codes import Codes
from walkatlas.render.edits import Straight
from walkatlas.render.sampling import Sample

READERS_EXTENT = 3
"""How many steps the page goes each way along a reader's direction."""
OTHER_SITE = "Copy the link from a site built with this config."


@dataclass(frozen=True)
class Pool:
    """The Compass's images, among which a recipe means something."""

    context: Context
    settings: CompassSettings
    population: Sample
    starts: Sample

    @property
    def codes(self) -> Codes:
        return pool_codes(self.context, self.settings, self.population, self.starts)[0]

    def places(self, ids: list[int]) -> list[int]:
        known = {each: at for at, each in enumerate(self.codes.ids.tolist())}
        if missing := [each for each in ids if each not in known]:
            raise WalkatlasError(f"The link names image {missing[0]}, which the Compass's pool lacks. {OTHER_SITE}")
        return [known[each] for each in ids]

    def edit(self, recipe: Recipe) -> Straight:
        """It is centred on the code, and counts its steps in σ of the pool, as the page does."""
        space = levels(self.context, self.settings).get(recipe.level)
        if space is None or (recipe.vector is not None and len(recipe.vector) != space.size):
            raise WalkatlasError(f"This study's Compass has no {recipe.level} level like the link's. {OTHER_SITE}")
        vector, sigma = recipe.vector, recipe.sigma
        if recipe.sides:
            from sklearn.svm import SVC

            left, right = map(self.places, recipe.sides)
            points = space.points(self.codes).mean(1)
            svm = SVC(kernel="linear", C=1).fit(points[left + right], [0] * len(left) + [1] * len(right))
            vector = normalise(svm.coef_[0], "The link's two sides cannot be told apart.")
            sigma = float((points @ vector).std())
        return Straight(space, np.array([vector], np.float32), sigma, None)
