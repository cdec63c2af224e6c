"""Codes from files of latents."""

import numpy as np
import pytest
import torch

import walkatlas
from analytic import MIXING, OFFSET, SCALES
from studies import MAPPED, codes, direction, run
from stylegan import BRIGHTNESS, GENERATOR, LAYERS, SIZE, brightness, tiny
from walkatlas.render.codes import Sampler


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


def test_codes_of_the_other_space_are_refused(study):
    z = codes(range(40), SIZE)
    w = tiny(study).map(torch.from_numpy(z).float())[:, 0].numpy()
    for latents, said, right in ((z, "w", "z"), (w, "z", "w")):
        walks = from_file(study.save("codes.npy", latents), said)
        assert f'codes_space = "{right}"' in study.refusal(generator=GENERATOR, scorers=BRIGHTNESS, walks=walks)
    shrunk = from_file(study.save("codes.npy", 0.3 * z), "z")
    assert len(study.build(generator=GENERATOR, scorers=BRIGHTNESS, walks=shrunk).codes()) == 40


def test_w_codes_that_lie_far_out_are_walked_with_a_warning(study):
    w = tiny(study).map(torch.from_numpy(codes(range(3), SIZE)).float()).numpy()
    with pytest.warns(walkatlas.WalkatlasWarning, match="far outside W"):
        study.build(generator=GENERATOR, scorers=BRIGHTNESS, walks=from_file(study.save("far.npy", w + 9), "w"))


Z = torch.from_numpy(codes(range(3), SIZE)).float()
WS = torch.from_numpy(codes(range(3 * LAYERS), SIZE)).float().reshape(3, LAYERS, SIZE)


@pytest.fixture
def read_codes(study):
    sampler = Sampler(tiny(study), [])

    def read(content, space, key=None):
        torch.save(content, study.path / "codes.pt")
        return sampler.read([study.path / "codes.pt"], space, key).latents

    return read


@pytest.mark.parametrize(("expected", "space"), [(Z, "z"), (WS, "w")], ids=["z", "w+"])
@pytest.mark.parametrize(
    "wrap",
    [
        list,
        lambda latents: latents.split(2),
        lambda latents: {"latents": list(latents)},
        lambda latents: {"mine": list(latents.split(1))},
        lambda latents: dict(zip("abc", latents, strict=True)),
    ],
    ids=["list", "batches", "known name", "any name", "by name"],
)
def test_a_list_of_codes_is_all_of_them(read_codes, wrap, expected, space):
    np.testing.assert_array_equal(read_codes(wrap(expected), space), expected)


def test_the_entry_that_is_read_follows_the_space_or_the_key(read_codes):
    np.testing.assert_array_equal(read_codes({"w": WS, "z": Z}, "z"), Z)
    np.testing.assert_array_equal(read_codes({"w": WS, "z": Z}, "w"), WS)
    with pytest.raises(walkatlas.WalkatlasError, match='calls its codes "z"'):
        read_codes({"z": Z}, "w")
    with pytest.raises(walkatlas.WalkatlasError, match=r"no known layout.*walks\.codes_key"):
        read_codes({"mine": list(Z), "mean": Z[0]}, "z")
    np.testing.assert_array_equal(read_codes({"mine": list(Z), "mean": Z[0]}, "z", "mine"), Z)


def test_a_build_says_how_many_codes_it_read(study):
    torch.save({"mine": list(torch.from_numpy(codes(range(4)))), "seed": 0}, study.path / "z.pt")
    assert len(study.build(walks=from_file("z.pt", "z") + '\ncodes_key = "mine"').codes()) == 4
    assert "Codes read from walks.codes: 4" in run("build", study.path, "--out", study.path / "again").output


def test_inspect_tells_latents_from_directions(tmp_path):
    def report(content):
        torch.save(content, tmp_path / "a.pt")
        return run("inspect", tmp_path / "a.pt").output

    assert report({"w": WS}).startswith("Latents")
    assert report({"a.jpg": list(WS), "b.jpg": list(WS)}).startswith("Latents        2 arrays")
    assert "directions, or latents" in report(WS)
    assert report({"eigvec": torch.eye(3)}).startswith("Directions")
    assert "one direction\n" in report(torch.arange(128.0).reshape(1, 128, 1))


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
