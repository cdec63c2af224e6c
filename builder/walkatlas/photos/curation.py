"""Filtering a folder by a logistic regression on image features, from a few examples to keep and to drop."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from walkatlas.caching.store import digest
from walkatlas.errors import WalkatlasError, some
from walkatlas.photos.album import Photo, read_examples
from walkatlas.photos.inversion.batches import Work, each_photo
from walkatlas.photos.inversion.inverter import Inverter
from walkatlas.photos.settings import PhotoSettings
from walkatlas.scorers.distance import Features
from walkatlas.scorers.inputs import resize

FOLDS = 5


class Texture(nn.Module):
    """Features that need no model: the colour, and the strength of edges each way, in each quarter of an image."""

    def forward(self, images: Tensor) -> Tensor:
        images = resize(images, (64, 64))
        maps = [images, images.diff(dim=2).abs(), images.diff(dim=3).abs()]
        return torch.cat([F.adaptive_avg_pool2d(part, 2).flatten(1) for part in maps], dim=1)


@dataclass
class Curated:
    kept: list[Photo]
    accuracy: float | None
    """Balanced, on examples that were left out in turn; None when a side has only one."""


class Curation:
    def __init__(self, settings: PhotoSettings) -> None:
        self.model = settings.model
        self.keep, self.drop = read_examples(settings.keep or (), "keep"), read_examples(settings.drop or (), "drop")
        dropped = {photo.digest for photo in self.drop}
        if both := [photo.path for photo in self.keep if photo.digest in dropped]:
            raise WalkatlasError(f"photos.keep and photos.drop both hold {some(both)}. Remove it from one.")

    def curate(self, inverter: Inverter, photos: Sequence[Photo]) -> Curated:
        from sklearn.linear_model import LogisticRegression
        from sklearn.model_selection import cross_val_score

        examples = [*self.keep, *self.drop]
        features = self._features(inverter, [*examples, *photos])
        # Scaled by the whole folder, which says far more of each feature's spread than the examples do.
        features = (features - features.mean(0)) / features.std(0).clip(1e-6)
        known, labels = features[: len(examples)], np.arange(len(examples)) < len(self.keep)
        regression = LogisticRegression(class_weight="balanced", max_iter=1000)
        folds = min(FOLDS, len(self.keep), len(self.drop))
        accuracy = None
        if folds > 1:
            accuracy = float(cross_val_score(regression, known, labels, cv=folds, scoring="balanced_accuracy").mean())
        guesses = regression.fit(known, labels).predict(features[len(examples) :])
        marked = {photo.digest: label for photo, label in zip(examples, labels, strict=True)}
        kept = [photo for photo, guess in zip(photos, guesses, strict=True) if marked.get(photo.digest, guess)]
        if not kept:
            raise WalkatlasError("The filter dropped every photo. Give more, and more varied, examples in photos.keep.")
        return Curated(kept, accuracy)

    def _features(self, inverter: Inverter, photos: Sequence[Photo]) -> np.ndarray:
        def begin() -> Work:
            network = (Features(self.model) if self.model else Texture()).to(inverter.device)
            return lambda images, _: {"features": network(images).cpu().numpy()}

        key = digest("curation", inverter.loss.model_key)
        return each_photo(inverter, "Photo features", lambda _: key, photos, begin)["features"]
