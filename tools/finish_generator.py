"""Sharpens the regressed generator against a discriminator, while regression holds each code to its scene."""

from pathlib import Path

import click
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from tools.soap import Soap
from tools.student import Student, mismatch
from tools.training import prepare, schedule, training_codes
from walkatlas.generators.layers import LEAK
from walkatlas.landscapes.renderer import render

BATCH, CROP = 8, 64
RATE, CRITIC_RATE = 0.003, 1e-3
HEAD_START = 200
"""Steps in which the discriminator learns before the generator listens to it."""


class Discriminator(nn.Module):
    """Images [N, 3, H, W] to a verdict on the fine detail of each patch [N, 1, H / 4, W / 4]."""

    def __init__(self) -> None:
        super().__init__()
        self.layers = nn.Sequential(
            nn.Conv2d(3, 32, 4, stride=2, padding=1),
            nn.LeakyReLU(LEAK),
            nn.Conv2d(32, 32, 3, padding=1),
            nn.LeakyReLU(LEAK),
            nn.Conv2d(32, 64, 4, stride=2, padding=1),
            nn.LeakyReLU(LEAK),
            nn.Conv2d(64, 1, 3, padding=1),
        )

    def forward(self, images: Tensor) -> Tensor:
        images = images.contiguous(memory_format=torch.channels_last)
        detail = 8 * (images - F.avg_pool2d(images, 3, stride=1, padding=1, count_include_pad=False))
        with torch.autocast("cpu"):
            return self.layers(detail).float()


@click.command(help=__doc__)
@click.argument("weights", type=Path)
@click.argument("out", type=Path)
@click.option("--steps", default=4000, show_default=True)
@click.option("--pull", default=0.5, show_default=True, help="The adversarial gradient's length, over regression's.")
def main(weights: Path, out: Path, steps: int, pull: float) -> None:
    prepare(seed=105)
    student, discriminator = Student(weights), Discriminator()
    critic = Soap(discriminator.parameters(), decay=0.1)
    for step, share in schedule(steps, hold=0.2):
        codes = training_codes(BATCH)
        made, real = student(codes), render(codes)
        fake = made.detach().requires_grad_()
        error = mismatch(fake, real)
        (gradient,) = torch.autograd.grad(error, fake)

        # Crops may start before an edge and are then pushed inside, so that the borders are judged too.
        spare = real.shape[-1] - CROP
        top, left = torch.randint(-CROP // 4, spare + CROP // 4, [2]).clamp(0, spare).tolist()
        window = (..., slice(top, top + CROP), slice(left, left + CROP))
        # The relativistic loss (Jolicoeur-Martineau 2018), between two pictures of the same scene.
        lead = discriminator(real[window]) - discriminator(fake[window])
        (push,) = torch.autograd.grad(F.softplus(lead).mean(), fake, retain_graph=True)
        F.softplus(-lead).mean().backward(inputs=list(discriminator.parameters()))
        critic.step(CRITIC_RATE * share)

        if step > HEAD_START:
            # A fixed length keeps a confident discriminator from dragging scenes away from their codes.
            gradient = gradient + pull * gradient[window].norm() * push / (push.norm() + 1e-12)
        made.backward(gradient)
        student.step(RATE * share)
        if step % 250 == 0:
            print(
                f"step {step}: mismatch {error.item():.5f}, caught {(lead > 0).float().mean():.0%}",
                flush=True,
            )
    student.save(out)


if __name__ == "__main__":
    main()
