import pytest
import torch
from torch.testing import assert_close

from rounding import assert_as_exact
from walkatlas.devices import memory
from walkatlas.errors import WalkatlasError
from walkatlas.generators import stylegan2
from walkatlas.generators.base import pool


def controls_of(generator, z, label):
    return generator.controls(generator.map(z, label) if generator.num_ws else z, label)


def test_stopping_and_resuming_at_every_stage_gives_the_same_image(generator, inputs):
    images, controls = generator(*inputs), controls_of(generator, *inputs)
    assert len(controls) == len(generator.layers) == len(set(generator.layers))
    assert images.std() > 0.01
    for stop in range(len(generator.layers) + 1):
        carry = generator.advance(controls, stop=stop)
        # Twice, since the steps of a walk all resume from one carry.
        for _ in range(2):
            assert torch.equal(generator.advance(controls, carry).x, images)


def test_a_carry_can_be_shared_by_several_frames(generator, inputs, exact):
    controls, rows = controls_of(generator, *inputs), torch.tensor([2, 2, 0, 1])
    for stop in range(1, len(generator.layers)):
        carry = generator.advance(controls, stop=stop).take(rows)
        images = generator.advance([control[rows] for control in controls], carry).x
        assert_as_exact(images, generator(*inputs)[rows], exact[rows])


def test_an_image_does_not_depend_on_its_batch(generator, inputs, exact):
    z, label = inputs
    singly = [generator(z[[i]], None if label is None else label[[i]]) for i in range(len(z))]
    assert_as_exact(torch.cat(singly), generator(z, label), exact)


def test_many_codes_are_rendered_in_parts_that_give_the_same_images(generator, inputs, exact, monkeypatch):
    monkeypatch.setattr(memory, "MOST_BATCH", 4)
    (z, label), rows, advance, sizes = inputs, torch.arange(14) % 3, generator.advance, []
    expected = generator(z, label)[rows]
    monkeypatch.setattr(generator, "advance", lambda controls: sizes.append(len(controls[0])) or advance(controls))
    assert_as_exact(generator(z[rows], None if label is None else label[rows]), expected, exact[rows])
    assert max(sizes) == 4


def test_the_feature_layer_is_an_inner_stage_that_tells_codes_apart(generator, inputs):
    controls, tap = controls_of(generator, *inputs), generator.layers[:-1].index(generator.feature_layer)
    pooled = generator.advance(controls, tap=tap).pooled
    assert torch.equal(pooled, pool(generator.advance(controls, stop=tap + 1).x))
    assert not torch.allclose(pooled[0], pooled[1])


def test_controls_read_the_latent_through_the_sefa_weights(generator, inputs):
    z, label = inputs
    weights = generator.latent_weights()
    if not generator.num_ws:
        assert (generator.w_avg, generator.style_sizes) == (None, ())
        assert [weight.shape[1] for weight in weights] == [generator.z_dim]
        assert torch.linalg.matrix_rank(weights[0]) == generator.z_dim
        with pytest.raises(WalkatlasError, match="no W space"):
            generator.map(z, label)
        return
    ws = generator.map(z, label)
    controls = generator.controls(ws)
    assert tuple(control.shape[1] for control in controls) == generator.style_sizes
    for row, weight in enumerate(weights):
        moved = ws.clone()
        moved[:, row, 0] += generator.w_dim**0.5
        changes = [after - before for after, before in zip(generator.controls(moved), controls, strict=True)]
        assert [bool(change.any()) for change in changes] == [i == row for i in range(generator.num_ws)]
        assert_close(changes[row][0, -len(weight) :], weight[:, 0], atol=1e-4, rtol=0)


def test_gradients_match_finite_differences(generator, inputs):
    z, label = inputs
    generator.double()
    assert torch.autograd.gradcheck(lambda z: generator(z, label), z.double().requires_grad_(), fast_mode=True)


@pytest.mark.parametrize("dtype", [torch.bfloat16, torch.float16])
def test_autocast_gives_float32_images_near_the_exact_ones(generator, inputs, dtype):
    exact = generator(*inputs)
    with torch.autocast("cpu", dtype):
        images = generator(*inputs)
    assert images.dtype == torch.float32
    assert (images - exact).norm() < 10 * torch.finfo(dtype).eps * exact.norm()


def test_large_styles_do_not_overflow_half_precision():
    generator = stylegan2.StyleGAN2(stylegan2.Shape(4, [4], [64], clamp=256)).requires_grad_(False)
    generator.convs[0].affine.bias.fill_(5000)
    exact = generator(z := torch.ones(1, 4))
    with torch.autocast("cpu", torch.float16):
        assert (generator(z) - exact).norm() < 0.01 * exact.norm()


@pytest.mark.slow
def test_stages_follow_their_device_and_never_look_at_values(generator, inputs):
    """The meta device has no values, and refuses to mix with tensors that were made on the CPU."""
    controls = [control.to("meta") for control in controls_of(generator, *inputs)]
    shape = generator(*inputs).shape
    images = generator.to("meta").advance(controls).x
    assert images.is_meta and images.shape == shape
