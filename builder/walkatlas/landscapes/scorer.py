"""The example's attribute network: a small regressor from a landscape to its factors."""

from importlib.resources import files
from itertools import pairwise
from pathlib import Path

from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional as F

from walkatlas.landscapes.factors import FACTORS, SPREAD

SIZE = 128
WIDTHS = (32, 48, 64, 96)
HIDDEN = 192


class Scorer(nn.Module):
    """Images [N, 3, H, W] in [-1, 1] to scores [N, len(FACTORS)]: the renderer's amounts, about 0 to 1."""

    def __init__(self) -> None:
        super().__init__()
        layers: list[nn.Module] = [nn.Conv2d(3, WIDTHS[0], 4, stride=4), nn.SiLU()]
        for inputs, outputs in pairwise(WIDTHS):
            layers += [nn.Conv2d(inputs, outputs, 3, stride=2, padding=1), nn.SiLU()]
        # Flattened rather than pooled, because where something is says much about what it is.
        cells = (SIZE >> (len(WIDTHS) + 1)) ** 2
        layers += [nn.Flatten(), nn.Linear(WIDTHS[-1] * cells, HIDDEN), nn.SiLU()]
        self.layers = nn.Sequential(*layers, nn.Linear(HIDDEN, len(FACTORS)))

    def forward(self, images: Tensor) -> Tensor:
        if images.shape[2:] != (SIZE, SIZE):
            images = F.interpolate(images, (SIZE, SIZE), mode="bilinear", antialias=True)
        return 0.5 + SPREAD * self.layers(images).float()


def load(path: str | Path | None = None) -> Scorer:
    """The network with the weights in a safetensors file; by default, those of the bundled example."""
    scorer = Scorer()
    scorer.load_state_dict(load_file(path or str(files("walkatlas.example") / "scorer.safetensors")))
    return scorer.eval().requires_grad_(False)
