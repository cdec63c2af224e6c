"""The example's world has the structure it claims, and the bundled models have learned it."""

from importlib.resources import files
from itertools import combinations
from pathlib import Path

import pytest
import torch
from torch.nn import functional as F

from tools.evaluate_example import edge_energy, psnr, r_squared
from tools.export_generator import with_mapping
from tools.soap import Soap
from tools.student import Student
from walkatlas.checkpoints import load_generator
from walkatlas.landscapes.factors import CAUSES, CORRELATIONS, FACTORS, INDEPENDENT, factors, sample_codes
from walkatlas.landscapes.renderer import BATCH, render
from walkatlas.landscapes.scorer import load

EXAMPLE = Path(str(files("walkatlas.example")))


@pytest.fixture(scope="module")
def generator():
    return load_generator(EXAMPLE / "generator.safetensors").requires_grad_(False)


def moved(codes, cause, value):
    codes = codes.clone()
    codes[:, CAUSES.index(cause)] = value
    return codes


def column(amounts, name):
    return amounts[:, FACTORS.index(name)]


def test_planted_correlations_hold_and_independent_factors_have_none():
    matrix = factors(sample_codes(20_000, seed=1)).T.corrcoef()
    for (i, first), (j, second) in combinations(enumerate(FACTORS), 2):
        if (first, second) in CORRELATIONS:
            assert matrix[i, j] == pytest.approx(CORRELATIONS[first, second], abs=0.03)
        elif first in INDEPENDENT or second in INDEPENDENT:
            assert abs(matrix[i, j]) < 0.03, (first, second)


@pytest.mark.parametrize(("cold", "low", "high"), [(-0.7, -0.04, 0.04), (1.0, 0.3, 0.6)])
def test_water_freezes_only_in_the_cold(generator, cold, low, high):
    codes = moved(0.7 * sample_codes(8, seed=2), "cold", cold)
    dry, wet = moved(codes, "water", -1.4), moved(codes, "water", 1.4)
    for read in (factors, lambda codes: load()(generator(codes))):
        assert low < column(read(wet) - read(dry), "ice").mean() < high


def test_trees_saturate_while_lushness_keeps_rising():
    codes = sample_codes(1, seed=3)
    walk = factors(torch.cat([moved(codes, "lushness", t) for t in (-1.4, 0, 1.4)]))
    early, late = walk.diff(dim=0).split(1)
    assert column(late, "lushness") == pytest.approx(column(early, "lushness").item(), abs=1e-5)
    assert 0 < column(late, "trees") < column(early, "trees") / 4


def test_a_picture_does_not_depend_on_its_batch():
    codes = sample_codes(BATCH + 3, seed=4)
    torch.testing.assert_close(render(codes)[-1:], render(codes[-1:]), atol=1e-4, rtol=0)


@pytest.mark.parametrize("size", [16, 50, 128])
def test_extreme_codes_give_valid_pictures(size):
    images = render(torch.cat([20 * sample_codes(16, seed=5), 0 * sample_codes(1, seed=5)]), size)
    assert images.shape == (17, 3, size, size)
    assert images.abs().max() <= 1


def test_every_size_shows_the_same_scene():
    codes = sample_codes(4, seed=6)
    assert psnr(F.avg_pool2d(render(codes, 256), 2), render(codes)).min() > 28


def test_every_coordinate_changes_the_picture_and_none_makes_it_jump():
    code = 0.5 * sample_codes(1, seed=7)
    picture, axes = render(code), torch.eye(code.shape[1])
    assert (render(code + axes) - picture).abs().amax((1, 2, 3)).min() > 0.05
    assert (render(code + 1e-3 * axes) - picture).abs().max() < 0.15


def test_the_weights_fit_their_budget():
    assert sum(path.stat().st_size for path in EXAMPLE.glob("*.safetensors")) <= 8_000_000


@pytest.mark.parametrize("truncation", [1.0, 0.7])
def test_the_generator_draws_the_renderers_scene_crisply(generator, truncation):
    codes = sample_codes(16, seed=8)
    made = generator.synthesize(generator.w_avg.lerp(generator.map(codes), truncation))
    rendered = render(truncation * codes)
    assert psnr(made, rendered).mean() > 38
    assert 0.9 < (edge_energy(made) / edge_energy(rendered)).mean() < 1.1


def test_the_scorer_reads_every_factor_in_rendered_and_generated_pictures(generator):
    codes = sample_codes(96, seed=9)
    for images in (render(codes), render(codes, 160), generator(codes)):
        fit = r_squared(load()(images), factors(codes))
        assert fit.min() >= 0.9, dict(zip(FACTORS, fit.tolist(), strict=True))


def test_the_exported_generator_draws_what_was_trained():
    with torch.random.fork_rng(), torch.no_grad():
        torch.manual_seed(10)
        student, codes = Student(), sample_codes(2, seed=10)
        for name, tensor in student.network.state_dict().items():
            if name.endswith(("noise", "bias")):
                tensor.add_(0.3 * torch.randn_like(tensor))
        trained, exported = student(codes), with_mapping(student)(3 * codes)
    # Training runs in bfloat16, which keeps about two digits.
    assert (trained - exported).std() < 0.03 * trained.std((2, 3)).mean()


def test_soap_beats_adam_on_a_badly_conditioned_regression():
    def error(shape, steps=1200):
        stream = torch.Generator().manual_seed(11)
        rotation = torch.linalg.qr(torch.randn(8, 8, generator=stream))[0]
        mixing = torch.logspace(-2, 0, 8)[:, None] * rotation
        target = torch.randn(8, 36, generator=stream)
        weight = torch.zeros(shape, requires_grad=True)
        optimiser = Soap([weight])
        for step in range(steps):
            inputs = torch.randn(16, 8, generator=stream) @ mixing
            (inputs @ (weight.view(8, 36) - target)).square().sum().backward()
            optimiser.step(0.2 * (1 - step / steps))
        return (weight.view(8, 36) - target).std().item()

    # The same weights as a vector get plain Adam.
    assert error([8, 4, 3, 3]) < error([288]) / 5
