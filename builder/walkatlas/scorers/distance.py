"""Paired scorers: how far each frame is from its walk's centre."""

from typing import Annotated, Any, Literal, Self

import numpy as np
from pydantic import Field, model_validator
from torch import Tensor, nn

from walkatlas.analysis.summaries import unit
from walkatlas.caching.store import Cache
from walkatlas.config.fields import File, Folded, HubModel, Python
from walkatlas.errors import WalkatlasError
from walkatlas.scorers.base import ScorerSettings, Scoring
from walkatlas.scorers.hub import load_network, public_name
from walkatlas.scorers.inputs import InputSettings, resize
from walkatlas.scorers.module import Expected, UserNetworks
from walkatlas.scorers.processor import Processor
from walkatlas.scorers.weights import load_weights
from walkatlas.user_python import UserPython

PIXEL_SIDE = 64


class Pixels(nn.Module):
    """Values from 0 to 1, at no more than PIXEL_SIDE a side."""

    def forward(self, images: Tensor) -> Tensor:
        height, width = images.shape[2:]
        return resize(images, (min(height, PIXEL_SIDE), min(width, PIXEL_SIDE))).flatten(1) / 2 + 0.5


class Features(nn.Module):
    """A vision model's last hidden state, averaged over the image."""

    def __init__(self, model: str) -> None:
        super().__init__()
        network = load_network(model, "AutoModel", optional=("pooler.",))
        self.network, self.processor = getattr(network, "vision_model", network), Processor(model)

    def forward(self, images: Tensor) -> Tensor:
        hidden = self.network(**self.processor(images)).last_hidden_state
        return hidden.mean((2, 3) if hidden.ndim == 4 else 1)


def root_mean_square(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    return np.sqrt(np.square(first - second).mean(-1))


def cosine(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """1 − cosine, in a form that is exactly 0 for equal rows."""
    return np.square(unit(first) - unit(second)).sum(-1) / 2


class Distance(ScorerSettings, InputSettings):
    between: Annotated[Literal["pixels", "features"], Folded] = "pixels"
    """What is compared, unless `python` is given."""
    model: HubModel = "facebook/dinov2-small"
    """For `features`: a Hugging Face vision model, or a folder."""
    python: Python | None = None
    """A factory for a torch module from images to embeddings [N, E], such as a face identity network."""
    args: dict[str, Any] = Field(default_factory=dict)
    """Keyword arguments for the factory."""
    weights: File | None = None
    """A state dict to load into the module."""

    @model_validator(mode="after")
    def _one_source(self) -> Self:
        given = self.model_fields_set
        unused = {"between", "model"} if self.python else {"args", "weights", "size", "mean", "std"}
        if stray := given & (unused | {"role"} | ({"model"} if self.between == "pixels" else set())):
            what = "python" if self.python else f'between = "{self.between}"'
            raise WalkatlasError(f"{min(stray)} does not go with a distance that has {what}. Remove it.")
        return self

    def default_name(self) -> str:
        return f"{self.python.function if self.python else self.between.removesuffix('s')} distance"

    def model_name(self) -> str | None:
        return public_name(self.model) if self.between == "features" else None

    def attribute_names(self) -> list[str]:
        return []

    def load(self, python: UserPython, cache: Cache) -> Scoring:
        if self.python:
            network = python.network(self.python, self.args)
            networks = [load_weights(network, self.weights) if self.weights else network]
            sources = python.sources(self.python, self.args)
            return Scoring(UserNetworks(self.prepare(), networks, Expected(self.python.text)), sources, compare=cosine)
        if self.between == "features":
            return Scoring(Features(self.model), compare=cosine)
        return Scoring(Pixels(), compare=root_mean_square)
