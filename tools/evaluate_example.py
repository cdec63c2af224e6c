"""Measures the example's generator and scorer against the renderer, on codes that neither was trained on."""

from pathlib import Path

import click
import torch
from torch import Tensor

from tools.training import prepare
from walkatlas.checkpoints import load_generator
from walkatlas.landscapes.factors import FACTORS, factors, sample_codes
from walkatlas.landscapes.renderer import render
from walkatlas.landscapes.scorer import load

TRUNCATION = 0.9
"""That of the example site."""


def r_squared(scores: Tensor, truth: Tensor) -> Tensor:
    """R² [K] of scores [N, K], taken as they are, with no refitting."""
    return 1 - (scores - truth).square().mean(0) / truth.var(0, correction=0)


def psnr(images: Tensor, targets: Tensor) -> Tensor:
    """The peak signal-to-noise ratio [N] of images in [-1, 1], in decibels."""
    return 10 * (4 / (images - targets).square().mean((1, 2, 3))).log10()


def edge_energy(images: Tensor) -> Tensor:
    """The mean squared difference [N] between neighbouring pixels, which blur lowers."""
    return images.diff(dim=2).square().mean((1, 2, 3)) + images.diff(dim=3).square().mean((1, 2, 3))


@click.command(help=__doc__)
@click.argument("folder", type=Path)
@click.option("--count", default=2000, show_default=True)
@torch.no_grad()
def main(folder: Path, count: int) -> None:
    prepare(seed=0)
    generator = load_generator(folder / "generator.safetensors")
    scorer = load(folder / "scorer.safetensors")
    assert generator.w_avg is not None
    codes = sample_codes(count, seed=0)
    columns = {}
    for truncation in (1.0, TRUNCATION):
        batches = []
        for batch in codes.split(16):
            rendered = render(truncation * batch)
            made = generator.synthesize(generator.w_avg.lerp(generator.map(batch), truncation)).clamp(-1, 1)
            sharpness = edge_energy(made) / edge_energy(rendered)
            batches.append((scorer(rendered), scorer(made), psnr(made, rendered), sharpness))
        on_rendered, on_made, decibels, sharpness = map(torch.cat, zip(*batches, strict=True))
        print(
            f"Truncation {truncation}: PSNR {decibels.mean():.1f} dB, worst {decibels.min():.1f} dB;"
            f" edge energy {sharpness.mean():.1%} of the renderer's"
        )
        truth = factors(truncation * codes)
        columns[f"Rendered, {truncation}"] = r_squared(on_rendered, truth)
        columns[f"Generated, {truncation}"] = r_squared(on_made, truth)
    print("\n| Factor |", " | ".join(columns), "|\n|---|" + "---|" * len(columns))
    for index, name in enumerate(FACTORS):
        print(f"| {name} |", " | ".join(f"{column[index]:.3f}" for column in columns.values()), "|")


if __name__ == "__main__":
    main()
