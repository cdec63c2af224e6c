"""Codes from files of latents."""

import numpy as np
import pytest
import torch

import walkatlas
from analytic import MIXING, OFFSET, SCALES
from studies import MAPPED, codes, direction
from stylegan import BRIGHTNESS, GENERATOR, LAYERS, SIZE, brightness, tiny


def from_file(name, space):
    return f'codes = "{name}"\ncodes_space = "{space}"\ncount = all'


def test_z_codes_from_a_file_give_what_their_seeds_give(study):
    by_seed = study.build(generator=MAPPED, walks="count = 4\nseed = 7").scores("Chance")
    site = study.build(generator=MAPPED, walks=from_file(study.save("z.npy", codes(range(7, 11))), "z"))
    np.testing.assert_array_equal(site.scores("Chance"), by_seed)
    assert (site.index["walks"]["source"], site.codes().tolist()) == ("file", [0, 1, 2, 3])


def test_w_codes_are_neither_mapped_nor_truncated(study):
    w = codes(range(4)) * SCALES.numpy() * 0.7 + OFFSET.numpy()
    site = study.build(generator=MAPPED, walks=from_file(study.save("w.npy", w), "w"))
    np.testing.assert_allclose(site.scores("Chance")[:, 3], w @ MIXING.numpy().T, atol=1e-5)
    assert "no Z to walk in" in study.refusal(
        direction("R", "random", space="z"), MAPPED, walks=from_file("w.npy", "w")
    )


@pytest.mark.parametrize("writer", ["e4e", "restyle", "rosinality", "nvlabs", "one file each"])
def test_latents_are_read_as_inversion_tools_write_them(study, writer):
    generator = tiny(study)
    ws = generator.map(torch.from_numpy(codes(range(2 * LAYERS), SIZE)).float())[:, 0].reshape(2, LAYERS, SIZE)
    name = {"e4e": "latents.pt", "restyle": "latents.npy", "rosinality": "a.pt", "nvlabs": "*.npz"}.get(writer, "*.npy")
    if writer == "e4e":
        torch.save(ws, study.path / name)
    elif writer == "restyle":
        np.save(study.path / name, {f"{at}.jpg": [0 * w.numpy(), w.numpy()] for at, w in enumerate(ws)})
    elif writer == "rosinality":
        torch.save({f"{at}.jpg": {"img": torch.ones(3), "latent": w} for at, w in enumerate(ws)}, study.path / name)
    for number, w in zip([2, 10], ws.numpy(), strict=True):
        if writer == "nvlabs":
            np.savez(study.path / f"photo{number}.npz", w=w[None])
        elif writer == "one file each":
            np.save(study.path / f"photo{number}.npy", w)
    site = study.build(generator=GENERATOR + "\ntruncation = 0.9", scorers=BRIGHTNESS, walks=from_file(name, "w"))
    np.testing.assert_allclose(site.starting_attributes()[:, 0], brightness(generator.synthesize(ws)), atol=1e-5)


def test_gaussian_noise_given_as_w_is_warned_about(study):
    tiny(study)
    walks = from_file(study.save("noise.npy", codes(range(9), SIZE)), "w")
    with pytest.warns(walkatlas.WalkatlasWarning, match='far outside W.*codes_space = "z"'):
        study.build(generator=GENERATOR, scorers=BRIGHTNESS, walks=walks)


@pytest.mark.parametrize(
    ("shape", "message"),
    [
        ((LAYERS, SIZE), "may be one W+ code or"),
        ((2, 18, SIZE), f"18 layers, and the generator has {LAYERS}"),
        ((3, 5), "has shape [3, 5]"),
    ],
)
def test_latents_of_a_doubtful_shape_are_refused(study, shape, message):
    tiny(study)
    walks = from_file(study.save("w.npy", np.random.default_rng(0).normal(size=shape)), "w")
    assert message in study.refusal(generator=GENERATOR, scorers=BRIGHTNESS, walks=walks)


def test_a_filter_that_drops_every_code_of_a_file_says_so(study):
    walks = from_file(study.save("z.npy", -np.abs(codes(range(32)))), "z")
    assert "kept 0 of 32" in study.refusal(walks=walks, more='[[filters]]\nattribute = "Second"\nmin = 0')
