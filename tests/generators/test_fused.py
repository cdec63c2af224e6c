"""The CPU kernels against the stock operations that define each layer."""

import os
import subprocess
import sys
from unittest import mock

import pytest
import torch
from torch.testing import assert_close

from rounding import assert_as_exact
from walkatlas.generators import convolution, stylegan2, stylegan3
from walkatlas.generators.cpu_kernels import antialias, simd, winograd
from walkatlas.generators.layers import Around

BLUR = torch.outer(stylegan2.TAPS, stylegan2.TAPS)
WINOGRAD = 32
"""How many times the stock path's error a convolution may have, as its transforms add terms that cancel. Seen: 10."""


@pytest.fixture
def fused(monkeypatch):
    """Sends layers of any size to the kernels, and lists the calls."""
    calls = []
    for name in ("LEAST_PRODUCTS", "LEAST_PIXELS", "LEAST_CHANNELS"):
        monkeypatch.setattr(convolution, name, 0)
    monkeypatch.setattr(stylegan3, "LEAST_FUSED", 0)
    for module in (winograd, antialias):
        monkeypatch.setattr(module, "launch", lambda *a, run=module.launch: calls.append(run(*a)))
    with torch.random.fork_rng():
        torch.manual_seed(0)
        yield calls


@pytest.fixture(params=[1, 2])
def threads(request):
    before = torch.get_num_threads()
    torch.set_num_threads(request.param)
    yield request.param
    torch.set_num_threads(before)


def stock(function, *arguments):
    with mock.patch.dict(os.environ, WALKATLAS_FUSE="0"):
        return function(*arguments)


def test_every_architecture_matches_its_plain_self(generator, inputs, fused, exact):
    plain = stock(generator, *inputs)
    assert not fused
    assert_as_exact(generator(*inputs), plain, exact, WINOGRAD)
    assert fused


@pytest.mark.parametrize("kind", ["same", "nearest", "blurred"])
@pytest.mark.parametrize("sizes", [(1, 1, 1, 1, 1), (3, 19, 37, 7, 10), (2, 48, 16, 33, 30), (1, 256, 64, 8, 8)])
@pytest.mark.parametrize("steps", [False, True])
def test_convolutions(fused, threads, kind, sizes, steps):
    count, inputs, outputs, height, width = sizes
    x, zoom = torch.randn(count, inputs, height, width), 1 if kind == "same" else 2
    weight = torch.randn(inputs, outputs, 4, 4) if kind == "nearest" else torch.randn(outputs, inputs, 3, 3)
    shapes = [(count, inputs), (count, inputs), (count, outputs), outputs, (zoom * height, zoom * width), outputs]
    around = Around(*map(torch.randn, shapes), 0.2, 3 * inputs**0.5) if steps else Around()
    wide = Around(*(part.double() if isinstance(part, torch.Tensor) else part for part in around))
    blur = BLUR if kind == "blurred" else None
    exact = convolution.convolve(x.double(), weight.double(), wide, blur)
    plain = stock(convolution.convolve, x, weight, around, blur)
    assert_as_exact(convolution.convolve(x, weight, around, blur), plain, exact, WINOGRAD)
    assert len(fused) == 1
    assert torch.get_num_threads() == threads


@pytest.mark.parametrize("radial", [False, True])
@pytest.mark.parametrize(
    ("up", "up_taps", "padding", "down", "down_taps"),
    [
        (2, 12, (9, 8, 7, 11), 2, 12),
        (4, 24, (-6, -9, 30, 31), 2, 12),
        (3, 7, (0, 1, 9, -2), 4, 5),
        (2, 1, (0,) * 4, 1, 3),
    ],
)
def test_filtered_activations(fused, threads, radial, up, up_taps, padding, down, down_taps):
    shape = stylegan3.LayerShape("L", 21, 1, up, up_taps, padding, down, down_taps, radial, 2.0)
    layer = stylegan3.FilteredLayer(5, 4, shape, rgb=False).requires_grad_(False)
    layer.up_filter.normal_(std=0.3)
    layer.down_filter.normal_()
    x, style = torch.randn(2, 5, 13, 18), torch.randn(2, 5)
    assert_as_exact(layer(x, style), stock(layer, x, style), layer.double()(x.double(), style.double()))
    assert len(fused) == 1


def test_an_image_is_the_same_to_the_bit_in_any_batch(fused, threads):
    x, weight = torch.randn(7, 16, 12, 12), torch.randn(16, 16, 3, 3)
    singly = [convolution.convolve(one, weight, Around()) for one in x.split(1)]
    assert torch.equal(torch.cat(singly), convolution.convolve(x, weight, Around()))


def test_changed_weights_are_noticed(fused):
    x, weight = torch.randn(1, 4, 8, 8), torch.randn(4, 4, 3, 3)
    first = convolution.convolve(x, weight, Around())
    assert_close(convolution.convolve(x, weight.neg_(), Around()), -first)


def test_nan_is_not_hidden_by_the_clamp_and_a_wrong_width_is_refused(fused):
    x, weight = torch.full((1, 4, 8, 8), torch.nan), torch.randn(4, 4, 3, 3)
    assert convolution.convolve(x, weight, Around(slope=0.2, clamp=1.0)).isnan().all()
    with pytest.raises(RuntimeError, match="channels"):
        convolution.convolve(torch.ones(1, 40, 8, 8), weight, Around())


def test_gradients_take_the_plain_path_even_after_inference_mode(generator, inputs, fused, exact):
    with torch.inference_mode():
        fast = generator(*inputs)
    fused.clear()
    images = generator(z := inputs[0].requires_grad_(), inputs[1])
    images.square().sum().backward()
    assert z.grad.any() and not fused
    assert_as_exact(images.detach(), stock(generator, *inputs).detach(), exact)
    assert_as_exact(fast, images.detach(), exact, WINOGRAD)


@pytest.mark.slow
def test_export_takes_the_plain_path_with_any_batch_size(generator, inputs, fused, exact):
    class Stages(torch.nn.Module):
        def forward(self, latent, label):
            return self.generator.advance(self.generator.controls(latent, label)).x

    (z, label), stages = inputs, Stages()
    stages.generator, batch = generator, {0: torch.export.Dim.DYNAMIC}
    latent = generator.map(z, label) if generator.num_ws else z
    program = torch.export.export(stages, (latent, label), dynamic_shapes=(batch, None if label is None else batch))
    assert not fused
    found = program.module()(latent[:2], None if label is None else label[:2])
    assert_as_exact(found, stock(generator, z, label)[:2], exact[:2])


@pytest.mark.slow
@pytest.mark.parametrize(("lanes", "features"), [(4, ""), (8, "+sse2,+avx")])
def test_narrower_registers(lanes, features, tmp_path):
    if lanes >= simd.LANES:
        pytest.skip("this processor has no wider registers")
    script = f"""
import sys, pytest
from walkatlas.generators.cpu_kernels import simd
assert simd.LANES == {lanes}
sys.exit(pytest.main([{__file__!r}, "-qk", "test_convolutions or test_filtered", "-p", "no:cacheprovider"]))
"""
    target = {"NUMBA_CPU_NAME": "generic", "NUMBA_CPU_FEATURES": features, "NUMBA_CACHE_DIR": str(tmp_path)}
    assert subprocess.run([sys.executable, "-c", script], env=os.environ | target).returncode == 0


def test_the_kernels_can_be_switched_off(generator, inputs, fused, monkeypatch):
    monkeypatch.setenv("WALKATLAS_FUSE", "0")
    assert generator(*inputs).isfinite().all()
    assert not fused
