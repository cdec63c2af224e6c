"""The generator while it learns: a StyleGAN2 whose synthesis reads the renderer's code in place of W."""

from pathlib import Path
from typing import cast

import torch
from torch import Tensor
from torch.nn import functional as F

from tools import fast_synthesis
from tools.soap import Soap
from walkatlas.files import replacing
from walkatlas.generators.stylegan2 import Shape, StyledConv, StyleGAN2, ToRGB
from walkatlas.landscapes.factors import Z_DIM

CHANNELS = [96, 96, 96, 64, 32, 16]


def mismatch(images: Tensor, targets: Tensor) -> Tensor:
    """The Huber distance between images [N, 3, H, W], plus that between their edges."""
    error = images - targets
    terms = (error, error.diff(dim=2), error.diff(dim=3))
    return torch.stack([F.smooth_l1_loss(term, torch.zeros(()).expand_as(term), beta=0.03) for term in terms]).sum()


class Student:
    """The network and its optimisers, new or resumed from the weights that `save` wrote."""

    def __init__(self, weights: Path | None = None) -> None:
        self.network = network = StyleGAN2(Shape(Z_DIM, [Z_DIM], CHANNELS))
        convs, rgbs = cast(list[StyledConv], list(network.convs)), cast(list[ToRGB], list(network.rgbs))
        layers: list[StyledConv | ToRGB] = [*convs, *rgbs]
        with torch.no_grad():
            for conv in convs:
                # Nothing in the pictures is random, so the stored noise is free to learn what they all share.
                conv.noise.zero_().requires_grad_()
                conv.noise_strength.fill_(0.3).requires_grad_(False)
            for rgb in rgbs:
                rgb.weight.mul_(0.05)
            for layer in layers:
                layer.affine.weight.mul_(0.3)
        if weights is not None:
            network.load_state_dict(torch.load(weights, weights_only=True))
        large = [network.const, *(layer.affine.weight for layer in layers)]
        self.large = Soap([*large, *(part for conv in convs for part in (conv.weight, conv.noise))], decay=0.005)
        small = [part for layer in layers for part in (layer.bias, layer.affine.bias)]
        self.small = Soap([*small, *(rgb.weight for rgb in rgbs)])

    def __call__(self, codes: Tensor) -> Tensor:
        """The renderer's codes [N, Z_DIM] to images."""
        return fast_synthesis.synthesize(self.network, codes)

    def step(self, rate: float) -> None:
        self.large.step(rate)
        # Biases and colour weights are not demodulated, so a step of the same size moves the image more.
        self.small.step(0.15 * rate)

    def save(self, path: Path) -> None:
        with replacing(path) as temporary:
            torch.save(self.network.state_dict(), temporary)
