"""A user's own torch module, or one for each of many weight files."""

from collections.abc import Callable
from typing import Annotated, Any, Literal, Self

import numpy as np
import torch
from pydantic import Field, model_validator
from torch import Tensor, nn

from walkatlas.caching.store import Cache
from walkatlas.config.fields import Files, Folded, Names, Python, distinct
from walkatlas.errors import WalkatlasError
from walkatlas.scorers.base import ScorerSettings, Scoring
from walkatlas.scorers.inputs import InputSettings, Prepare
from walkatlas.scorers.weights import in_order_of, load_weights
from walkatlas.user_python import UserPython, running

NEARLY_SURE = 0.02
SUREST = 2.0**-24
"""float32 holds nothing nearer to 1."""


class Expected:
    """For error messages. `contents` passes over a plain object, so rewording one does not cost a render."""

    def __init__(self, name: str, width: int | None = None, remedy: str = "") -> None:
        self.name, self.width, self.remedy = name, width, remedy


class UserNetworks(nn.Module):
    """Images to the outputs of each network, flattened and side by side [N, E]."""

    def __init__(
        self, prepare: Prepare, networks: list[nn.Module], expected: Expected, two_logit: bool = False
    ) -> None:
        super().__init__()
        self.prepare, self.networks = prepare, nn.ModuleList(networks)
        self.layout: torch.memory_format | None = None
        self.expected, self.two_logit = expected, two_logit

    def forward(self, images: Tensor) -> Tensor:
        images = self.prepare(images)
        if self.layout is None:
            self._choose_layout(images)
        return torch.cat([self._run(network, images) for network in self.networks], dim=1)

    def _choose_layout(self, images: Tensor) -> None:
        """Convolutions are faster channels-last, but a network that calls view() may fail on it."""
        self.layout = torch.channels_last
        try:
            for network in self.networks:
                self._run(network.to(memory_format=self.layout), images)  # type: ignore[call-overload]
        except (WalkatlasError, RuntimeError):
            self.layout = torch.contiguous_format
            self.networks.to(memory_format=self.layout)  # type: ignore[call-overload]

    def _run(self, network: nn.Module, images: Tensor) -> Tensor:
        name, width, remedy = self.expected.name, self.expected.width, self.expected.remedy
        with running(f"The scorer {name}, given images of shape {list(images.shape)},"):
            # Its own copy: it may work in place.
            output = network(images.clone(memory_format=self.layout))
        output = getattr(output, "logits", output)
        # A network that ends in squeeze() drops the axis of a batch of one.
        if not isinstance(output, Tensor) or (len(images) > 1 and output.shape[:1] != images.shape[:1]):
            found = f"shape {list(output.shape)}" if isinstance(output, Tensor) else type(output).__name__
            raise WalkatlasError(
                f"The scorer {name} returned {found} for {len(images)} images. It must return a tensor [N, K]."
            )
        if self.two_logit and output.ndim == 3 and output.shape[1] == 2 != output.shape[2]:
            output = output.mT  # [N, 2, K], as cross-entropy takes it
        output = output.reshape(len(images), -1)
        if width not in (None, output.shape[1]):
            raise WalkatlasError(f"The scorer {name} returns {output.shape[1]} values for each image, but {remedy}")
        return output


class Module(ScorerSettings, InputSettings):
    python: Python
    """A factory for a torch module from images [N, C, H, W] to raw scores [N, K]."""
    attributes: Names | None = None
    """The name of each score. Default with `weights`: each file's name."""
    args: dict[str, Any] = Field(default_factory=dict)
    """Keyword arguments for the factory."""
    weights: Files | None = None
    """State dicts to load. The factory is called once for each, and their scores are set side by side."""
    outputs: Annotated[Literal["scores", "two-logit", "probabilities"], Folded] = "scores"
    """`two-logit`: each attribute has a pair of outputs, whose difference is its score. `probabilities` are
    turned into logits."""
    positive: Literal[0, 1] = 1
    """Which logit of a pair means that the attribute is present."""

    @model_validator(mode="after")
    def _named(self) -> Self:
        if not self.attributes and not self.weights:
            raise WalkatlasError("attributes is missing. List the name of each score, or name a text file of them.")
        if self.weights and len(distinct(self.attribute_names())) % len(self.weights):
            raise WalkatlasError(
                f"there are {len(self.weights)} weight files and {len(self.attribute_names())} attributes. "
                "Each file must have the same number of attributes."
            )
        return self

    @model_validator(mode="wrap")
    @classmethod
    def _files_in_order(cls, entry: Any, read: Callable[[Any], Self]) -> Self:
        scorer = read(entry)
        if isinstance(entry, dict) and scorer.weights and scorer.attributes and len(scorer.weights) > 1:
            scorer.weights = in_order_of(scorer.attributes, scorer.weights, isinstance(entry["weights"], list))
        return scorer

    def default_name(self) -> str:
        return self.python.function

    def attribute_names(self) -> list[str]:
        return self.attributes or [path.stem for path in self.weights or ()]

    def load(self, python: UserPython, cache: Cache) -> Scoring:
        networks = [load_weights(python.network(self.python, self.args), path) for path in self.weights or ()]
        networks = networks or [python.network(self.python, self.args)]
        count, two_logit = len(self.attribute_names()) // len(networks), self.outputs == "two-logit"
        remedy = f"{count} attribute {'name is' if count == 1 else 'names are'} given for it"
        remedy += ", with two logits each." if two_logit else '. Give one name a score, or set outputs = "two-logit".'
        remedy += " In a file, put each name on a line of its own."
        expected = Expected(self.python.text, 2 * count if two_logit else count, remedy)
        network = UserNetworks(self.prepare(), networks, expected, two_logit)
        read = {"two-logit": self._difference, "probabilities": self._logits}.get(self.outputs, np.asarray)
        return Scoring(network, python.sources(self.python, self.args), read)

    def _difference(self, rows: np.ndarray) -> np.ndarray:
        return rows[..., self.positive :: 2] - rows[..., 1 - self.positive :: 2]

    def _logits(self, probabilities: np.ndarray) -> np.ndarray:
        if probabilities.min() < 0 or probabilities.max() > 1:
            raise WalkatlasError(f"The scorer {self.python.text} gives values outside 0 to 1. Remove outputs.")
        clipped = probabilities.astype(np.float64).clip(SUREST, 1 - SUREST)
        return np.log(clipped / (1 - clipped))

    def check_scores(self, scores: np.ndarray) -> None:
        if "outputs" in self.model_fields_set or scores.min() < 0 or scores.max() > 1:
            return
        stuck = (np.minimum(scores, 1 - scores) < NEARLY_SURE).mean(0) * (np.ptp(scores, axis=0) > 0.5)
        if stuck.max() > 0.5:
            raise WalkatlasError(
                f"The scorer {self.python.text} seems to give probabilities: {self.attribute_names()[stuck.argmax()]} "
                f"is all but 0 or 1 for {stuck.max():.0%} of the population, which would hide its trends. Return "
                'logits, or set outputs = "probabilities". To use the values as they are, set outputs = "scores".'
            )
