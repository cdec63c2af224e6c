"""Any Hugging Face image classifier, as raw logits."""

from collections import Counter
from functools import cached_property
from typing import Self

import torch
from pydantic import model_validator
from torch import Tensor, nn

from walkatlas.attributes import fold
from walkatlas.caching.store import Cache
from walkatlas.config.fields import HubModel, Names
from walkatlas.errors import WalkatlasError, suggest
from walkatlas.scorers.base import ScorerSettings, Scoring
from walkatlas.scorers.hub import load_network, public_name, read_model_config
from walkatlas.scorers.processor import Processor
from walkatlas.user_python import UserPython


class Logits(nn.Module):
    def __init__(self, model: str) -> None:
        super().__init__()
        self.network, self.processor = load_network(model, "AutoModelForImageClassification"), Processor(model)
        self.network.to(memory_format=torch.channels_last)

    def forward(self, images: Tensor) -> Tensor:
        return self.network(**self.processor(images)).logits


class Classifier(ScorerSettings):
    model: HubModel
    """A Hugging Face name, or a folder."""
    attributes: Names | None = None
    """The labels to show. Default: all. A label such as "tabby, tabby cat" answers to either name."""

    @cached_property
    def labels(self) -> list[str]:
        config = read_model_config(self.model)
        by_number = config.get("id2label") or {str(at): f"LABEL_{at}" for at in range(config.get("num_labels", 2))}
        labels = [str(by_number[number]) for number in sorted(by_number, key=int)]
        counts = Counter(labels)
        return [label if counts[label] == 1 else f"{label} #{at}" for at, label in enumerate(labels)]

    @cached_property
    def columns(self) -> list[int]:
        return list(map(self._column, self.attributes)) if self.attributes else list(range(len(self.labels)))

    def _column(self, name: str) -> int:
        found = [at for at, label in enumerate(self.labels) if fold(label) == fold(name)]
        found = found or [at for at, label in enumerate(self.labels) if fold(name) in map(fold, label.split(","))]
        if len(found) > 1:
            raise WalkatlasError(
                f'"{name}" may be "{self.labels[found[0]]}" or "{self.labels[found[1]]}". Write it in full.'
            )
        if not found:
            raise WalkatlasError(f'{self.model} has no label "{name}". {suggest(name, self.labels)}')
        return found[0]

    @model_validator(mode="after")
    def _known(self) -> Self:
        _ = self.columns
        return self

    def model_name(self) -> str:
        return public_name(self.model)

    def attribute_names(self) -> list[str]:
        return self.attributes or self.labels

    def load(self, python: UserPython, cache: Cache) -> Scoring:
        return Scoring(Logits(self.model), read=lambda rows: rows[..., self.columns])
