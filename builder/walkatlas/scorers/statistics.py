"""Image statistics, for a study with no classifier."""

from typing import Annotated, Literal, get_args

import torch
from pydantic import AfterValidator, Field
from torch import Tensor, nn

from walkatlas.caching.store import Cache
from walkatlas.config.fields import Folded, distinct
from walkatlas.scorers.base import ScorerSettings, Scoring
from walkatlas.user_python import UserPython

Statistic = Literal["brightness", "contrast", "saturation", "warmth", "sharpness"]
NAMES: list[Statistic] = list(get_args(Statistic))


class ImageStatistics(nn.Module):
    """Images to the statistics [N, 5] in NAMES, on pixel values from 0 to 1."""

    def forward(self, images: Tensor) -> Tensor:
        rgb = images.expand(-1, 3, -1, -1) / 2 + 0.5
        red, green, blue = rgb.unbind(1)
        luma = 0.299 * red + 0.587 * green + 0.114 * blue  # Rec. 601
        steps = luma.diff(dim=1).square().sum((1, 2)) + luma.diff(dim=2).square().sum((1, 2))
        statistics = [
            luma.mean((1, 2)),
            luma.std((1, 2), correction=0),
            (rgb.amax(1) - rgb.amin(1)).mean((1, 2)),
            (red - blue).mean((1, 2)),
            (steps / (luma.shape[1] * luma.shape[2])).sqrt(),
        ]
        return torch.stack(statistics, dim=1)


class Statistics(ScorerSettings):
    attributes: Annotated[list[Annotated[Statistic, Folded]], Field(min_length=1), AfterValidator(distinct)] = NAMES
    """Which of brightness, contrast, saturation, warmth and sharpness to show."""

    def attribute_names(self) -> list[str]:
        return list(self.attributes)

    def load(self, python: UserPython, cache: Cache) -> Scoring:
        columns = [NAMES.index(name) for name in self.attributes]
        return Scoring(ImageStatistics(), read=lambda rows: rows[..., columns])
