"""Training options that a checkpoint does not record, as a user states them."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import torch
from pydantic import ValidationError

from walkatlas.config.generator import TrainingOptions
from walkatlas.errors import WalkatlasError, suggest
from walkatlas.generators.base import Generator

COMPARED_CODES = 4
GREY_LEVEL = 2 / 255


class Unsettled(WalkatlasError):
    """The file leaves open something that changes its images. The message is a clause about the file."""

    def __init__(self, doubt: str, example: str) -> None:
        super().__init__(
            f"{doubt}. Settle it under [generator], as in {example}. The same key is an argument of "
            "load_generator, and goes after --set in `walkatlas inspect`."
        )


class Stated:
    """The options that a user stated, with an account of which of them a format has used."""

    def __init__(self, options: Mapping[str, Any]) -> None:
        keys = TrainingOptions.model_fields
        if unknown := [name for name in options if name not in keys]:
            raise WalkatlasError(f'A checkpoint has no option "{unknown[0]}". {suggest(unknown[0], keys)}')
        try:
            self.values = TrainingOptions.model_validate(options).model_dump(exclude_none=True)
        except ValidationError as error:
            first = error.errors()[0]
            raise WalkatlasError(f"{first['loc'][0]} cannot be {first['input']!r}. {first['msg']}.") from None
        self.unused = set(self.values)

    def take(self, name: str, default: Any = None) -> Any:
        self.unused.discard(name)
        return self.values.get(name, default)


def draw_alike(first: Generator, second: Generator) -> bool:
    """Whether two readings of one checkpoint give the same images, to a grey level, so that either will do."""
    z = torch.from_numpy(np.random.RandomState(0).randn(COMPARED_CODES, first.z_dim)).float()
    for number, code in enumerate(z.split(1)):
        label = torch.tensor([number * first.classes // COMPARED_CODES]) if first.classes else None
        one, other = (generator.generate(code, label).clamp(-1, 1) for generator in (first, second))
        if (one - other).square().mean().sqrt() > GREY_LEVEL:
            return False
    return True
