"""Training options that a checkpoint does not record, as a user states them."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal

import numpy as np
import torch
from pydantic import Field, PositiveFloat, ValidationError

from walkatlas.errors import WalkatlasError, suggest
from walkatlas.generators.base import Generator
from walkatlas.schema import Listed, Name, Section

COMPARED_CODES = 4
GREY_LEVEL = 2 / 255


class TrainingOptions(Section):
    mapping_lr: float | None = Field(None, gt=0)
    """The mapping network's learning-rate multiplier (`lr_mlp`, `mapping_lr_mul`), if the checkpoint lacks it."""
    conv_clamp: PositiveFloat | Literal["none"] | None = None
    """The bound on activations, for a StyleGAN2 that is a bare state dict or in rosinality's or genforce's layout."""
    fused_scale: bool | None = None
    """For a genforce ProGAN or StyleGAN1: whether all its upsampling is fused with the convolution, or none."""
    final_tanh: bool | None = None
    """For a genforce network: whether it ends in tanh."""
    use_wscale: bool | None = None
    """For a genforce network: whether it has an equalised learning rate."""
    label_size: int | None = Field(None, ge=0)
    """For a genforce ProGAN: its number of classes."""
    training_state: str | None = None
    """For a BigGAN: its `state_dict.pth`, which holds its settings. Default: the one beside the checkpoint."""
    bn_eps: float | None = Field(None, gt=0)
    """For a BigGAN without that file: its `BN_eps`."""
    ignore_options: Annotated[list[Name], Listed] | None = None
    """Options that a fork of NVlabs' code records, and that you know leave the images unchanged."""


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
