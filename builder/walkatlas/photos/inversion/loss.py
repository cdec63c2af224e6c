"""The perceptual loss: a squared distance between pixels and between a vision model's earliest features."""

import inspect
import math
from contextlib import suppress
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from walkatlas.caching.values import contents
from walkatlas.errors import WalkatlasError
from walkatlas.photos.settings import PIXELS
from walkatlas.scorers.hub import load_network
from walkatlas.scorers.processor import Processor


class _Enough(BaseException):
    """Leaves the model's forward pass once its first block has run."""


class Early(nn.Module):
    """What enters and leaves the first block of a Hugging Face vision model, each [N, positions, channels]."""

    def __init__(self, model: str) -> None:
        super().__init__()
        network = load_network(model, "AutoModel", optional=("pooler.",))
        self.network, self.normalise = getattr(network, "vision_model", network), Processor(model).normalise
        self.network.requires_grad_(False).to(memory_format=torch.channels_last)
        inputs = inspect.signature(self.network.forward).parameters
        blocks = [part for part in self.network.modules() if isinstance(part, nn.ModuleList) and len(part)]
        if "pixel_values" not in inputs or not blocks:
            raise WalkatlasError(f"photos.features: {model} is not a vision model made of blocks. Name another.")
        self.first = blocks[0][0]
        self.options = {key: True for key in ["interpolate_pos_encoding"] if key in inputs}

    def forward(self, images: Tensor) -> list[Tensor]:
        maps = []

        def note(_: nn.Module, inputs: tuple[Tensor, ...], output: Any) -> None:
            maps.extend([*inputs[:1], output if isinstance(output, Tensor) else output[0]])
            raise _Enough

        pixels = self.normalise(images.expand(-1, 3, -1, -1)).contiguous(memory_format=torch.channels_last)
        with self.first.register_forward_hook(note), suppress(_Enough):
            self.network(pixel_values=pixels, **self.options)
        return [part.flatten(2).mT if part.ndim == 4 else part for part in maps]


class Loss(nn.Module):
    """Images [N, C, H, W] to vectors [N, E], whose squared distance is the loss.

    It is the mean squared difference of pixels in [-1, 1] plus, for each feature map, the mean squared distance
    between features of unit length, as in LPIPS (Zhang et al. 2018) without its learned weights.
    """

    def __init__(self, model: str | None, size: tuple[int, int]) -> None:
        super().__init__()
        self.size, self.early = size, Early(model) if model else None
        self.model_key = contents(self.early) if self.early else PIXELS

    def forward(self, images: Tensor) -> Tensor:
        images = F.adaptive_avg_pool2d(images, self.size)
        parts = [images.flatten(1) / math.sqrt(images[0].numel())]
        for part in self.early(images) if self.early else ():
            scale = (part.square().sum(2, keepdim=True) + 1e-6).rsqrt() / math.sqrt(part.shape[1])
            parts.append((part * scale).flatten(1))
        return torch.cat(parts, dim=1)

    def to_targets(self, images: Tensor, targets: Tensor) -> Tensor:
        """The loss [N] of images against the vectors [N, E] of others."""
        return (self(images) - targets).square().sum(1)
