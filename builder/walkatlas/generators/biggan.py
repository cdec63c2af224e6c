"""BigGAN (Brock et al. 2019). Weights are stored with spectral norms and batch statistics folded in."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from walkatlas.generators.base import Generator
from walkatlas.generators.convolution import convolve
from walkatlas.generators.layers import Around, channels_last, convolution, enlarge, full_precision


@dataclass
class Shape:
    """All that is needed to rebuild the network around its weights."""

    z_dim: int
    classes: int
    embed: int
    """The width of the shared class embedding; 0 where each layer reads the one-hot label."""
    chunk: int
    """How many entries of the code each block reads; 0 where the dense layer reads them all."""
    channels: list[int]
    """The width after the dense layer and after each block."""
    attention: list[int]
    """The blocks, counted from 0, that end in self-attention."""
    first_size: int = 4
    colours: int = 3

    def __post_init__(self) -> None:
        if self.chunk and self.z_dim != self.chunk * len(self.channels):
            raise ValueError("the code is not the size of its parts")


class ConditionalNorm(nn.Linear):
    """Batch normalisation and ReLU: the condition [N, D] gives the channels' scales, then their shifts."""

    def around(self, condition: Tensor, bias: Tensor | None) -> Around:
        """Its steps, ahead of a convolution that has this `bias`."""
        with full_precision(condition):
            scale, shift = self(condition).chunk(2, dim=1)
        return Around(before=scale, shift=shift, bias=bias)


class Attention(nn.Module):
    """Self-attention from every pixel to keys and values pooled over 2×2 (Zhang et al. 2019)."""

    def __init__(self, channels: int) -> None:
        super().__init__()
        self.query = nn.Conv2d(channels, channels // 8, 1, bias=False)
        self.key = nn.Conv2d(channels, channels // 8, 1, bias=False)
        self.value = nn.Conv2d(channels, channels // 2, 1, bias=False)
        self.out = nn.Conv2d(channels // 2, channels, 1, bias=False)

    def forward(self, x: Tensor) -> Tensor:
        maps = self.query(x), F.max_pool2d(self.key(x), 2), F.max_pool2d(self.value(x), 2)
        query, key, value = (part.flatten(2).mT[:, None] for part in maps)
        mixed = F.scaled_dot_product_attention(query, key, value, scale=1.0)
        return x + self.out(mixed[:, 0].unflatten(1, x.shape[2:]).permute(0, 3, 1, 2))


class Block(nn.Module):
    """A residual block that doubles the size."""

    def __init__(self, inputs: int, outputs: int, condition: int, attention: bool) -> None:
        super().__init__()
        self.norm1, self.conv1 = ConditionalNorm(condition, 2 * inputs), convolution(inputs, outputs, up=True)
        self.norm2, self.conv2 = ConditionalNorm(condition, 2 * outputs), convolution(outputs, outputs, up=False)
        self.shortcut = nn.Conv2d(inputs, outputs, 1)
        self.attention = Attention(outputs) if attention else nn.Identity()

    def forward(self, x: Tensor, condition: Tensor) -> Tensor:
        y = convolve(x, self.conv1.weight, self.norm1.around(condition, self.conv1.bias))
        y = convolve(y, self.conv2.weight, self.norm2.around(condition, self.conv2.bias))
        # A 1×1 convolution commutes with enlarging, and costs a quarter as much before it.
        return self.attention(y.add_(enlarge(self.shortcut(x))))


class BigGAN(Generator):
    """The stages are the dense layer, each block, and the image."""

    architecture = "BigGAN"

    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.shape, self.w_avg = shape, None
        self.z_dim, self.classes = shape.z_dim, shape.classes
        widths, condition = shape.channels, (shape.embed or shape.classes) + shape.chunk
        self.embedding = nn.Parameter(torch.zeros(shape.classes, shape.embed)) if shape.embed else None
        self.dense = nn.Linear(shape.chunk or shape.z_dim, widths[0] * shape.first_size**2)
        self.blocks = nn.ModuleList(
            Block(widths[i], widths[i + 1], condition, i in shape.attention) for i in range(len(widths) - 1)
        )
        self.scale, self.shift = nn.Parameter(torch.ones(widths[-1])), nn.Parameter(torch.zeros(widths[-1]))
        self.rgb = convolution(widths[-1], shape.colours, up=False)
        self.layers = [*(f"b{shape.first_size << i}" for i in range(len(widths))), "image"]
        self.feature_layer = self.layers[1]

    def controls(self, latent: Tensor, label: Tensor | None = None) -> list[Tensor]:
        label = self.check_inputs(latent, label) if label is None else label
        assert label is not None
        code, chunk = latent.to(self.scale.dtype), self.shape.chunk
        kind = F.one_hot(label, self.classes).to(code.dtype) if self.embedding is None else self.embedding[label]
        block_stages = range(1, len(self.blocks) + 1)
        conditions = [torch.cat([kind, code[:, chunk * i : chunk * (i + 1)]], 1) for i in block_stages]
        return [code[:, : self.dense.in_features], *conditions, code[:, :0]]

    def stage(self, index: int, x: Tensor | None, skip: Tensor | None, control: Tensor) -> tuple[Tensor, Tensor | None]:
        if x is None:
            return self.dense(control).unflatten(1, (-1, self.shape.first_size, self.shape.first_size)), None
        if index <= len(self.blocks):
            return self.blocks[index - 1](channels_last(x), control), None
        around = Around(before=self.scale[None], shift=self.shift[None], bias=self.rgb.bias)
        return convolve(x, self.rgb.weight, around).to(self.scale.dtype).tanh(), None

    def latent_weights(self) -> list[Tensor]:
        """Each layer's rows lie in the columns of the part of the code that it reads."""
        chunk = self.shape.chunk
        norms = [[part for part in block.modules() if isinstance(part, ConditionalNorm)] for block in self.blocks]
        readers = [torch.cat([norm.weight[:, -chunk:] for norm in pair]) for pair in norms if chunk]
        return [torch.block_diag(self.dense.weight, *readers)]
