"""Remaking the vector of a direction that the Compass saved as weights on images."""

from dataclasses import replace

import numpy as np

from walkatlas.caching.store import Arrays
from walkatlas.directions.base import Context
from walkatlas.directions.saved import SavedWeights, WeightedImage, code_fingerprint
from walkatlas.errors import WalkatlasError
from walkatlas.render.codes import Codes
from walkatlas.render.spaces import Space


def check_weighted(context: Context, saved: SavedWeights) -> None:
    """Refuses images that this study cannot make again. Those with no seed may be yet to be found."""
    images = [image for image in saved.images if image.seed is not None]
    _codes(context, images, saved.truncation)


def remake_vector(context: Context, saved: SavedWeights, space: Space) -> np.ndarray:
    """The weighted sum [D] of the images' points, at the truncation with which the reader saw them."""
    codes = _codes(context, saved.images, saved.truncation)
    weights = np.array([image.weight for image in saved.images])

    def compute() -> Arrays:
        model = replace(context.model, truncation=saved.truncation)
        # One at a time, since codes in Z and in W do not go in one batch.
        points = np.concatenate([model.space(space.name).points(code).mean(1) for code in codes])
        return {"vector": weights @ (points - points.mean(0, dtype=np.float64))}

    key = ("weighted", context.model.key, space.name, saved.truncation, [code.key() for code in codes], weights)
    return context.cache.remember(key, compute)["vector"]


def _codes(context: Context, images: list[WeightedImage], truncation: float) -> list[Codes]:
    """Each image's code, in the class that it was saved with, whatever the study's classes and filters are now."""
    given = _given(context, truncation) if any(image.code for image in images) else {}
    classes, codes = context.model.generator.classes, []
    for image in images:
        if image.label not in (range(classes) if classes else [None]):
            has = "no class" if image.label is None else f"class {image.label}"
            raise WalkatlasError(f"one of its images has {has}, and the generator has {classes} classes.")
        if image.seed is not None:
            code = context.sampler.draw([image.seed])
        elif image.code in given:
            code = given[image.code]
        else:
            raise WalkatlasError(
                "it was calibrated on codes from walks.codes or from photos, and this study no longer has one of them. "
                "Restore those files and their inversion, or calibrate it again on this study's site."
            )
        codes.append(replace(code, labels=None if image.label is None else np.array([image.label])))
    return codes


def _given(context: Context, truncation: float) -> dict[str, Codes]:
    """The study's codes that have no seed, walked or not, by their fingerprints."""
    sources = [] if context.plan.given is None else [context.plan.given]
    if context.inverted is not None:
        sources.append(context.inverted.undoing(truncation))
    return {
        code_fingerprint(latent): codes[row : row + 1] for codes in sources for row, latent in enumerate(codes.latents)
    }
