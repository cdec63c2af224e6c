"""Trains the example's attribute network on the renderer's pictures. It never sees the generator's."""

from pathlib import Path

import click
import torch
from safetensors.torch import save_file
from torch import Tensor
from torch.nn import functional as F

from tools.soap import Soap
from tools.training import prepare, schedule, training_codes
from walkatlas.landscapes.factors import SPREAD, factors
from walkatlas.landscapes.renderer import render
from walkatlas.landscapes.scorer import SIZE, Scorer

BATCH, RATE = 32, 1.5e-3


def degrade(images: Tensor) -> Tensor:
    """Softens, shifts and tints images [N, 3, H, W], so that no score rests on a cue too faint to see."""
    count = len(images)
    soft = F.interpolate(F.avg_pool2d(images, 2), scale_factor=2, mode="bilinear")
    images = images.lerp(soft, torch.rand(count, 1, 1, 1).square())
    top, left = torch.randint(3, [2]).tolist()
    images = F.pad(images, (1, 1, 1, 1), mode="replicate")[:, :, top : top + SIZE, left : left + SIZE]
    blotches = F.interpolate(0.012 * torch.randn(count, 3, 8, 8), size=SIZE, mode="bilinear")
    grain = torch.randn(3, SIZE, SIZE) * (0.04 * torch.rand(count, 1, 1, 1))
    return images + blotches + grain


@click.command(help=__doc__)
@click.argument("out", type=Path)
@click.option("--steps", default=5000, show_default=True)
def main(out: Path, steps: int) -> None:
    prepare(seed=102)
    scorer = Scorer()
    optimiser = Soap(scorer.parameters(), decay=0.02)
    for step, share in schedule(steps, hold=0.3):
        codes = training_codes(BATCH)
        images = degrade(render(codes)).contiguous(memory_format=torch.channels_last)
        with torch.autocast("cpu"):
            scores = scorer(images)
        loss = F.smooth_l1_loss(scores / SPREAD, factors(codes) / SPREAD, beta=0.1)
        loss.backward()
        optimiser.step(RATE * share)
        if step % 250 == 0:
            print(f"step {step}: loss {loss.item():.4f}", flush=True)
    save_file({name: tensor.half().contiguous() for name, tensor in scorer.state_dict().items()}, out)


if __name__ == "__main__":
    main()
