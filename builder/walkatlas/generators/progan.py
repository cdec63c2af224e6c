"""ProGAN (Karras et al. 2018). Weights are stored with their equalising scales folded in."""

from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from walkatlas.generators.base import Generator
from walkatlas.generators.convolution import convolve
from walkatlas.generators.layers import LEAK, Around, rms_normalise
from walkatlas.generators.progressive import Output, convolution, stage_names


@dataclass
class Shape:
    """All that is needed to rebuild the network around its weights."""

    z_dim: int
    channels: list[int]
    """The width at 4 px, 8 px and so on up to the image's size."""
    colours: int = 3
    classes: int = 0
    lod: float = 0.0
    joint_norm: bool = True
    """False where the code is also normalised on its own, before the label joins it."""
    tanh: bool = False


def pixel_norm(x: Tensor) -> Tensor:
    """RMS-normalises over channels, summing in at least float32 and without a squared copy of `x`."""
    wide = torch.promote_types(x.dtype, torch.float32)
    length = torch.linalg.vector_norm(x, dim=1, keepdim=True, dtype=wide)
    return x * (length.square() / x.shape[1] + 1e-8).rsqrt().to(x.dtype)


class ProGAN(Generator):
    """Only the first stage has a control: the normalised code with its one-hot label."""

    architecture = "ProGAN"

    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.shape, self.w_avg = shape, None
        self.z_dim, self.classes = shape.z_dim, shape.classes
        widths = shape.channels
        self.layers = stage_names(len(widths), "dense")
        self.feature_layer = self.layers[min(3, len(self.layers) - 2)]
        self.dense = nn.Linear(shape.z_dim + shape.classes, 16 * widths[0])
        self.convs = nn.ModuleList(
            convolution(widths[(i - 1) // 2], widths[i // 2], up=i % 2 == 0) for i in range(1, len(self.layers))
        )
        self.output = Output(widths, shape.colours, shape.lod, shape.tanh)

    def controls(self, latent: Tensor, label: Tensor | None = None) -> list[Tensor]:
        code = latent.to(self.dense.weight.dtype)
        if label is not None:
            code = code if self.shape.joint_norm else rms_normalise(code)
            code = torch.cat([code, F.one_hot(label, self.classes).to(code.dtype)], dim=1)
        return [rms_normalise(code), *(code[:, :0] for _ in self.convs)]

    def stage(self, index: int, x: Tensor | None, skip: Tensor | None, control: Tensor) -> tuple[Tensor, Tensor | None]:
        if x is None:
            x = pixel_norm(F.leaky_relu(self.dense(control).unflatten(1, (-1, 4, 4)), LEAK))
        elif index <= self.output.last:
            layer: Any = self.convs[index - 1]
            x = pixel_norm(convolve(x, layer.weight, Around(bias=layer.bias, slope=LEAK)))
        return self.output(index, x, skip)

    def latent_weights(self) -> list[Tensor]:
        return [self.dense.weight[:, : self.z_dim]]
