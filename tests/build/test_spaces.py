"""Walks in each space of a StyleGAN2, against frames rendered one by one through the public interface."""

import numpy as np
import pytest
import torch

from studies import codes, direction, population
from stylegan import BRIGHTNESS, GENERATOR, LAYERS, SIZE, brightness, tiny
from walkatlas.generators.stylegan2 import StyleGAN2

T = torch.linspace(-2, 2, 7)
pytestmark = pytest.mark.usefixtures("generator")


@pytest.fixture
def generator(study):
    return tiny(study)


def truncated(generator, z):
    return generator.w_avg + 0.7 * (generator.map(torch.as_tensor(z).float()) - generator.w_avg)


def unit_vector(*shape):
    vector = torch.randn(shape, generator=torch.Generator().manual_seed(1))
    return vector / vector.norm()


def build(study, vector, **keys):
    entry = direction("A", "file", path=study.save("a.npy", vector), **keys)
    return study.build(entry, GENERATOR, BRIGHTNESS, "count = 4")


def check(site, frame_at):
    np.testing.assert_allclose(site.scores("A")[..., 0], np.stack([brightness(frame_at(t)) for t in T], 1), atol=2e-5)


@pytest.mark.parametrize("layers", [[0, 1], [3, 5], list(range(LAYERS))])
def test_only_the_named_layers_are_centred_and_displaced(study, generator, layers):
    a, ws, others = (
        unit_vector(SIZE),
        truncated(generator, codes(range(4), SIZE)),
        truncated(generator, population(SIZE))[:, 0],
    )

    def frame_at(t):
        moved = ws.clone()
        moved[:, layers] += (t * (others @ a).std(correction=0) - (ws[:, layers] - others.mean(0)) @ a)[..., None] * a
        return generator.synthesize(moved)

    check(build(study, a, space="w", layers=layers), frame_at)


def test_layers_before_the_first_edit_run_once_a_code(study, monkeypatch):
    study.build(generator=GENERATOR, scorers=BRIGHTNESS, walks="count = 4")
    frames, stage = [0] * LAYERS, StyleGAN2.stage

    def counting(self, index, x, skip, control):
        frames[index] += len(control)
        return stage(self, index, x, skip, control)

    monkeypatch.setattr(StyleGAN2, "stage", counting)
    build(study, unit_vector(SIZE), space="w", layers="3-5")
    probe = 3
    assert frames == [probe + 4] * 3 + [probe + 28] * 3


def test_a_z_walk_may_drive_some_layers_only(study, generator):
    a, z = unit_vector(SIZE), torch.from_numpy(codes(range(4), SIZE)).float()

    def frame_at(t):
        return generator.synthesize(
            torch.cat([truncated(generator, z)[:, :2], truncated(generator, z + t * a)[:, 2:]], 1)
        )

    check(build(study, a, space="z", layers="2-5", unit="raw", centre="code"), frame_at)


def test_a_direction_in_w_plus(study, generator):
    a, ws, others = (
        unit_vector(LAYERS, SIZE),
        truncated(generator, codes(range(4), SIZE)),
        truncated(generator, population(SIZE)),
    )
    centres = ws - ((ws - others.mean(0)) * a).sum((1, 2), keepdim=True) * a
    site = build(study, a, space="w+")
    check(site, lambda t: generator.synthesize(centres + t * (others * a).sum((1, 2)).std(correction=0) * a))
    assert site.direction("A")["space"] == "w+"


def test_the_same_latent_as_w_and_as_tiled_w_plus_gives_the_same_frames(study, generator):
    a, w = unit_vector(SIZE).numpy(), truncated(generator, codes([0], SIZE))[:, 0].numpy()
    w = w + (2 - w @ a) * a
    scores = []
    for latent, vector in [(w, a), (np.tile(w, (1, LAYERS, 1)), a), (w, np.tile(a, (1, LAYERS, 1)))]:
        entry = direction("A", "file", path=study.save("a.npy", vector), space="w")
        walks = f'codes = "{study.save("w.npy", latent)}"\ncodes_space = "w"\ncount = 1\ncentre = "origin"'
        scores.append(study.build(entry, GENERATOR, BRIGHTNESS, walks).scores("A"))
    np.testing.assert_array_equal(scores[0], scores[1])
    np.testing.assert_array_equal(scores[0], scores[2])
    np.testing.assert_allclose(
        scores[0][:, 3, 0],
        brightness(generator.synthesize(torch.tensor(w - 2 * a)[:, None].repeat(1, LAYERS, 1))),
        atol=1e-5,
    )


def test_one_channel_of_style_space(study, generator):
    vector = np.zeros(sum(generator.style_sizes))
    vector[sum(generator.style_sizes[:2]) + 1] = 1
    ws = truncated(generator, codes(range(4), SIZE))

    def frame_at(t):
        with generator.convs[2].affine.register_forward_hook(lambda _, __, styles: styles + t * torch.eye(5)[1]):
            return generator.synthesize(ws)

    check(build(study, vector, space="s", unit="raw", centre="code"), frame_at)


def test_a_direction_in_a_layers_activations(study, generator):
    a, ws = unit_vector(6, 4, 4), truncated(generator, codes(range(4), SIZE))

    def frame_at(t):
        with generator.convs[0].register_forward_hook(lambda _, __, x: x + 5 * t * a):
            return generator.synthesize(ws)

    check(build(study, a, space="b4.conv1", unit="raw", centre="code", extent=10), frame_at)


def test_the_projection_pools_the_feature_layer(study, generator):
    from sklearn.decomposition import PCA

    a, ws, pooled = unit_vector(SIZE), truncated(generator, codes(range(4), SIZE)), []
    site = build(study, a, space="w", unit="raw", centre="code")
    with generator.convs[2].register_forward_hook(lambda _, __, x: pooled.append(x.amax((2, 3)))):
        for t in T:
            generator.synthesize(ws + t * a)
    np.testing.assert_allclose(site.projection("A"), PCA(2).fit_transform(torch.cat(pooled, 1).numpy()), atol=1e-3)


def test_wrong_spaces_and_layers_are_all_reported_before_any_rendering(study):
    entries = [
        direction("A", "random", layers=[9]),
        direction("B", "random", space="b8.conv2"),
        direction("C", "sefa", rank=99),
    ]
    message = study.refusal("".join(entries), GENERATOR, BRIGHTNESS)
    assert "3 problems" in message and "run from 0 to 5" in message and 'Did you mean "b8.conv' in message
    assert len(list(study.cache.rglob("*.npz"))) == 3, "only the probes of the generator and two scorers"
