"""What is taken from each frame while it exists: scores, pooled features and a thumbnail."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as F

from walkatlas.cache import Arrays, digest
from walkatlas.render.sprites import Layout


@dataclass(frozen=True)
class Measure:
    name: str
    """For error messages."""
    key: str
    """Identifies `take`."""
    take: Callable[[Tensor, Tensor], Tensor]
    """From images [B, C, H, W] and pooled features [B, F] to a row [B, ...] for each frame."""
    keep: Callable[[np.ndarray, np.ndarray], Arrays] | None = None
    """From a chunk's rows [N, T, ...] and those of its centres [N, ...] to what is cached; default: the rows."""
    keep_key: str = ""
    paired: bool = False
    """Whether `keep` reads the centres."""
    walks: int | None = None
    """Only this many of the first walks are measured."""

    @property
    def raw(self) -> "Measure":
        return replace(self, keep=None, keep_key="", paired=False)

    @property
    def product(self) -> str:
        return self.key + self.keep_key


def to_bytes(images: Tensor) -> Tensor:
    """Images [B, C, H, W] in [-1, 1] as uint8 [B, H, W, C]."""
    return (images * 127.5 + 128).clamp_(0, 255).to(torch.uint8).permute(0, 2, 3, 1)


def features(tap: int) -> Measure:
    return Measure("The generator's feature layer", digest("features", tap), lambda _, pooled: pooled)


def thumbnails(height: int, width: int) -> Measure:
    def take(images: Tensor, _: Tensor) -> Tensor:
        factor = images.shape[2] // height
        if images.shape[2:] != (height * factor, width * factor):
            images = F.interpolate(images, (height, width), mode="bilinear", antialias=True)
        elif factor > 1:
            images = F.avg_pool2d(images, factor)
        return to_bytes(images)

    return Measure("The generator", digest("thumbnails", height, width), take)


def sprites(layout: Layout) -> Measure:
    """Cached as WebP sheets, named by their number within the chunk."""

    def keep(frames: np.ndarray, _: np.ndarray) -> Arrays:
        sheets = layout.encode(frames, torch.get_num_threads())
        return {str(at): np.frombuffer(sheet, np.uint8) for at, sheet in enumerate(sheets)}

    keep_key = digest(layout.steps, layout.quality, layout.columns, layout.walks_per_sheet)
    return replace(thumbnails(layout.height, layout.width), keep=keep, keep_key=keep_key, walks=layout.walks)
