"""Pieces that the StyleGAN family shares."""

import math

import torch
from torch import Tensor, nn
from torch.nn import functional as F

LEAK = 0.2
GAIN = math.sqrt(2)


def rms_normalise(x: Tensor, dim: int = 1) -> Tensor:
    return x * (x.square().mean(dim, keepdim=True) + 1e-8).rsqrt()


class Dense(nn.Module):
    """A linear layer with an equalised learning rate: weights are stored unscaled."""

    def __init__(self, inputs: int, outputs: int, bias: float = 0.0, lr: float = 1.0) -> None:
        super().__init__()
        self.weight = nn.Parameter(torch.randn(outputs, inputs) / lr)
        self.bias = nn.Parameter(torch.full([outputs], bias / lr))
        self.lr = lr

    def forward(self, x: Tensor) -> Tensor:
        return torch.addmm(self.bias, x, self.weight.T, beta=self.lr, alpha=self.lr / math.sqrt(x.shape[1]))


class Mapping(nn.Module):
    """Z [N, z_dim] and class numbers [N] to W [N, widths[-1]]."""

    def __init__(self, z_dim: int, widths: list[int], lr: float = 0.01, classes: int = 0, embed: int = 0) -> None:
        super().__init__()
        self.embed = Dense(classes, embed) if classes else None
        inputs = [z_dim + embed, *widths[:-1]]
        self.layers = nn.ModuleList(Dense(i, o, lr=lr) for i, o in zip(inputs, widths, strict=True))

    def forward(self, z: Tensor, label: Tensor | None) -> Tensor:
        x = rms_normalise(z)
        if self.embed is not None and label is not None:
            one_hot = F.one_hot(label, self.embed.weight.shape[1]).to(x.dtype)
            x = torch.cat([x, rms_normalise(self.embed(one_hot))], dim=1)
        for layer in self.layers:
            x = F.leaky_relu(layer(x), LEAK) * GAIN
        return x
