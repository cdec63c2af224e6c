"""Gives a trained synthesis network its mapping, and writes the example's generator.

The mapping is constructed, so that every point of W stands for a known code of the renderer. Its one
layer holds a matrix M above -M. Since lrelu(x) - lrelu(-x) is linear in x, the style layers can read
the code back from the difference of W's two halves.
"""

from pathlib import Path

import click
import torch
from torch import Tensor

from tools.student import CHANNELS, Student
from tools.training import prepare
from walkatlas.checkpoints import save_generator
from walkatlas.generators.layers import GAIN, LEAK
from walkatlas.generators.stylegan2 import Shape, StyleGAN2
from walkatlas.landscapes.factors import CAUSES, Z_DIM, sample_codes

STRETCH = {"daylight": 1.8, "sunset": 1.45}
"""W is longest along the two causes that recolour the whole picture, so PCA has something to find."""


def mixing_matrix() -> Tensor:
    """M [Z_DIM, Z_DIM]: the stretch, then a rotation so that no coordinate of W is a factor."""
    lengths = torch.ones(Z_DIM)
    for name, length in STRETCH.items():
        lengths[CAUSES.index(name)] = length
    rotation = torch.linalg.qr(torch.randn(Z_DIM, Z_DIM, generator=torch.Generator().manual_seed(103)))[0]
    return rotation * lengths


@torch.no_grad()
def with_mapping(student: Student) -> StyleGAN2:
    """A generator that draws for z what the student draws for z scaled to unit RMS."""
    generator = StyleGAN2(Shape(Z_DIM, [2 * Z_DIM], CHANNELS, mapping_lr=1.0))
    mixing = mixing_matrix()
    # A Dense layer divides by the root of its input width, which is twice as large for W as for the code.
    unmixing = mixing.inverse() * 2**0.5 / (GAIN * (1 + LEAK))
    state = student.network.state_dict()
    for name, weight in state.items():
        if name.endswith("affine.weight"):
            state[name] = torch.cat([weight @ unmixing, -weight @ unmixing], dim=1)
    state["mapping.layers.0.weight"] = torch.cat([mixing, -mixing]) * Z_DIM**0.5
    state["mapping.layers.0.bias"] = torch.zeros(2 * Z_DIM)
    codes = sample_codes(50_000, seed=104)
    generator.load_state_dict(state | {"w_avg": generator.w_avg})
    # Opposite codes in pairs make the mean of W stand for the code 0 exactly.
    generator.w_avg = generator.mapping(torch.cat([codes, -codes]), None).mean(0)
    return generator.eval()


@click.command(help=__doc__)
@click.argument("weights", type=Path)
@click.argument("out", type=Path)
def main(weights: Path, out: Path) -> None:
    prepare(seed=0)
    save_generator(with_mapping(Student(weights)), out, dtype=torch.float16)


if __name__ == "__main__":
    main()
