"""The small network that walkatlas trains to invert a generator."""

import torch
from torch import Tensor, nn

CELLS = 4
"""Features are halved until they are about this many cells a side, then flattened, since position matters."""
MOST_WIDENING = 8


def _convolution(inputs: int, outputs: int, stride: int) -> list[nn.Module]:
    return [nn.Conv2d(inputs, outputs, 3, stride, 1, bias=False), nn.BatchNorm2d(outputs), nn.SiLU()]


class Encoder(nn.Module):
    """Images [N, C, H, W] to offsets [N, R, D] from a latent. If it `refines`, it also sees that latent's images."""

    def __init__(self, channels: int, size: tuple[int, int], width: int, latent: torch.Size, refines: bool) -> None:
        super().__init__()
        self.latent, self.refines = latent, refines
        layers: list[nn.Module] = []
        inputs, outputs, cells = channels * (2 if refines else 1), width, size
        while not layers or max(cells) > CELLS:
            layers += _convolution(inputs, outputs, 2)
            inputs, outputs = outputs, min(2 * outputs, MOST_WIDENING * width)
            cells = (-(-cells[0] // 2), -(-cells[1] // 2))
        hidden = 2 * MOST_WIDENING * width
        self.features = nn.Sequential(*layers, *_convolution(inputs, inputs, 1))
        self.head = nn.Sequential(
            nn.Flatten(), nn.Linear(inputs * cells[0] * cells[1], hidden), nn.SiLU(), nn.Linear(hidden, latent.numel())
        )

    def forward(self, images: Tensor, current: Tensor) -> Tensor:
        seen = torch.cat([images, images - current], dim=1) if self.refines else images
        return self.head(self.features(seen.contiguous(memory_format=torch.channels_last))).unflatten(1, self.latent)
