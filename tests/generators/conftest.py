import copy
from dataclasses import replace

import pytest
import torch

from walkatlas.generators import biggan, progan, stylegan1, stylegan2, stylegan3

SKIP = stylegan2.Shape(5, [7, 6], [8, 6, 4], classes=3, embed=4, clamp=3.0)
FILTERED = stylegan3.LayerShape("L0", 5, 3, 2, 12, (9, 8, 9, 8), 2, 12, False, 3.0)
RADIAL = stylegan3.LayerShape("L1", 4, 1, 4, 24, (-2, 5, -2, 5), 2, 12, True, None)
RGB = stylegan3.LayerShape("L2", 3, 1, 1, 1, (0, 0, 0, 0), 1, 1, False, 256.0)
NETWORKS = {
    "stylegan1": (stylegan1.StyleGAN1, stylegan1.Shape(5, [6], [8, 6, 4], classes=3, embed=5)),
    "stylegan1 growing": (stylegan1.StyleGAN1, stylegan1.Shape(5, [6], [8, 6, 4], lod=1.3)),
    "stylegan2": (stylegan2.StyleGAN2, SKIP),
    "stylegan2 resnet": (stylegan2.StyleGAN2, replace(SKIP, variant="resnet", clamp=None)),
    "stylegan2 orig": (stylegan2.StyleGAN2, replace(SKIP, variant="orig", colours=1)),
    "stylegan3": (stylegan3.StyleGAN3, stylegan3.Shape(5, [6], 8, (16, 16), 16, 2, [FILTERED, RADIAL, RGB])),
    "progan": (progan.ProGAN, progan.Shape(5, [8, 6, 4], classes=3, lod=0.3)),
    "biggan": (biggan.BigGAN, biggan.Shape(6, 3, 4, 2, [8, 16, 8], [0])),
    "biggan unshared": (biggan.BigGAN, biggan.Shape(6, 3, 0, 0, [8, 8], [])),
}


def randomised(architecture, shape):
    """A network with every parameter off its initial value, and filters that sum to 1."""
    with torch.random.fork_rng():
        torch.manual_seed(0)
        network = architecture(shape).eval().requires_grad_(False)
        for name, tensor in network.state_dict().items():
            if name.endswith("filter"):
                tensor.uniform_(0.5, 1).div_(tensor.sum())
            elif name != "input.transform":
                tensor += 0.1 * torch.randn_like(tensor)
    return network


@pytest.fixture(params=NETWORKS)
def generator(request):
    return randomised(*NETWORKS[request.param])


@pytest.fixture
def inputs(generator):
    """Three codes, with labels where the generator has classes."""
    z = torch.randn(3, generator.z_dim, generator=torch.Generator().manual_seed(1))
    return z, torch.tensor([2, 0, 1]) if generator.classes else None


@pytest.fixture
def exact(generator, inputs):
    """The images in float64."""
    return copy.deepcopy(generator).double()(inputs[0].double(), inputs[1])
