"""Files from the Compass in the builder."""

import json
import shutil

import numpy as np
import pytest
import torch

from old_site import STORED
from studies import direction, run, unit
from stylegan import BRIGHTNESS, GENERATOR, SIZE, tiny
from walkatlas import load_generator
from walkatlas.checkpoints import save_generator
from walkatlas.directions.saved import generator_identity

ENTRY = direction("Mine", "file", path="mine.json")
IDENTITIES = {
    "biggan_G_ema.pth": "ab869f750e3d27db",
    "genforce_pggan.pth": "068d698d8d600eac",
    "rosinality.pt": "0a2af4958417be55",
    "stylegan2_ada.pkl": "49bb5a38932a77d8",
    "stylegan3_r.pkl": "0800f5e8f56c5f3b",
    "tf_stylegan1.pkl": "4a50f68e2ce24c59",
}


def save(study, network, **changes):
    about = {"format": "walkatlas direction", "version": 1, "name": "Mine", "generator": generator_identity(network)}
    content = about | {"space": "w", "sigma": 1, "vector": [1] + [0] * (SIZE - 1)} | changes
    (study.path / "mine.json").write_text(json.dumps(content, indent=1), "utf-8-sig")


def test_a_direction_in_a_layer_is_walked_there(study):
    vector = unit(np.random.RandomState(0).randn(6 * 4 * 4))
    save(study, tiny(study), space="b4.conv1", vector=vector.tolist())
    np.testing.assert_allclose(study.vectors(ENTRY, GENERATOR, BRIGHTNESS)["Mine"], vector)
    assert study.site.direction("Mine")["space"] == "b4.conv1"
    assert "Compass" in study.site.direction("Mine")["origin"]
    assert "Compass direction" in run("inspect", study.path / "mine.json").output


def test_another_generator_of_the_same_shape_refuses_it(study):
    network = tiny(study)
    save(study, network)
    network.convs[2].weight[0, 0, 0, 0] += 0.01
    save_generator(network, study.path / "tiny.safetensors")
    assert "mine.json was made with another generator" in study.refusal(ENTRY, GENERATOR, BRIGHTNESS)


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"version": 3}, "version 3"),
        ({"format": "other"}, "not a direction from the Compass (format"),
        ({"vector": [None] * SIZE}, "(vector"),
        ({"vector": [float("nan")] * SIZE}, "(vector"),
        ({"vector": [1, 0]}, "has 8 dimensions here"),
        ({"vector": [0] * SIZE}, "all zeros"),
        ({"generator": ""}, "(generator"),
        ({"space": "b9"}, 'no space or layer "b9"'),
    ],
)
def test_a_damaged_file_is_refused(study, changes, words):
    save(study, tiny(study), **changes)
    assert words in study.refusal(ENTRY, GENERATOR, BRIGHTNESS)


def test_a_truncated_file_is_refused(study):
    save(study, tiny(study))
    (study.path / "mine.json").write_bytes((study.path / "mine.json").read_bytes()[:90])
    assert "mine.json is damaged" in study.refusal(ENTRY, GENERATOR, BRIGHTNESS)


@pytest.mark.parametrize("name", IDENTITIES)
def test_identities_never_change(golden, tmp_path, name, monkeypatch):
    """Readers' files hold these. A change to how an architecture stores its weights must keep them."""
    # BigGAN's weights take in square roots, whose last digit in torch depends on the processor. NumPy's are exact.
    monkeypatch.setattr(torch.Tensor, "sqrt", lambda values: torch.as_tensor(np.sqrt(values.numpy())))
    network = load_generator(golden / name)
    save_generator(network, tmp_path / "copy.safetensors")
    assert generator_identity(network) == IDENTITIES[name]
    assert generator_identity(load_generator(tmp_path / "copy.safetensors")) == IDENTITIES[name]


def test_a_generator_and_a_direction_of_version_1_still_build(study):
    for name, own in [("generator-1.safetensors", "tiny.safetensors"), ("direction-1.json", "mine.json")]:
        shutil.copy(STORED / name, study.path / own)
    image = load_generator(study.path / "tiny.safetensors").generate(torch.linspace(-1, 1, SIZE)[None])
    np.testing.assert_allclose(image[0, :, 5, 7], [-0.1028, 0.2417, -0.2954], atol=1e-4)
    # It was made by sorting dark pictures to the left and bright ones to the right.
    assert study.build(ENTRY, GENERATOR, BRIGHTNESS).effects("Mine")["brightness"] > 0.5
