"""pSp, e4e and ReStyle checkpoints: against their own code where it is at hand, and narrow ones through a study."""

import io
import os
import subprocess
import sys
import zipfile
from pathlib import Path

import numpy as np
import pytest
import torch
from PIL import Image

import stylegan
import walkatlas
from inversion.albums import inversion, inverted, sections
from walkatlas.photos.inversion.published import Checkpoint

HERE = Path(__file__).parent
OWN = {"generator": 'checkpoint = "net.pt"', "scorers": stylegan.BRIGHTNESS}
ENCODER = inversion("A", "encoder", checkpoint="net.pt")
W, LAYERS = 6, 6


@pytest.mark.slow
@pytest.mark.parametrize(
    ("checkout", "kind", "dataset"),
    [
        ("encoder4editing", "Encoder4Editing", "ffhq_encode"),
        ("encoder4editing", "GradualStyleEncoder", "cars_encode"),
        ("restyle-encoder", "BackboneEncoder", "ffhq_encode"),
        ("restyle-encoder", "ProgressiveBackboneEncoder", "ffhq_encode"),
        ("restyle-encoder", "ResNetBackboneEncoder", "cars_encode"),
        ("restyle-encoder", "ResNetProgressiveBackboneEncoder", "church_encode"),
    ],
)
def test_codes_are_those_of_the_reference(tmp_path, checkout, kind, dataset):
    folder = Path(os.environ.get("WALKATLAS_REFERENCES", tmp_path)) / checkout
    if not folder.is_dir():
        pytest.skip(f"WALKATLAS_REFERENCES names no folder with checkouts of {checkout} and stylegan2-pytorch")
    subprocess.run([sys.executable, HERE / "references.py", folder, kind, dataset, tmp_path], check=True)
    expected, checkpoint = torch.load(tmp_path / "result.pt"), Checkpoint(tmp_path / "net.pt", torch.device("cpu"))
    (tmp_path / "net.pt").unlink()
    ours, other = (checkpoint.encode(sign * expected["images"], checkpoint.decoder, 2) for sign in (1, -1))
    # Measured against what the image itself changes, and not against the size of the codes.
    assert (ours - expected["latents"]).abs().max() < 1e-3 * (ours - other).abs().max()


def narrow_encoder(resnet, inputs):
    """The published layout, a few channels wide."""
    random, tensors = torch.Generator().manual_seed(0), {}

    def conv(name, outputs, inputs, side, bias=False):
        tensors[f"{name}.weight"] = (
            torch.randn(outputs, inputs, side, side, generator=random) * 2 / (side * inputs**0.5)
        )
        tensors.update({f"{name}.bias": torch.full([outputs], 0.1)} if bias else {})

    def norm(name, width):
        for part, value in [("weight", 0.5), ("bias", 0.0), ("running_mean", 0.0), ("running_var", 1.0)]:
            tensors[f"{name}.{part}"] = torch.full([width], value)

    stem = ("conv1", "bn1", "relu") if resnet else tuple(f"input_layer.{at}" for at in range(3))
    conv(stem[0], 2, inputs, 7 if resnet else 3), norm(stem[1], 2)
    tensors[f"{stem[2]}.weight"] = torch.full([2], 0.25)
    widths = np.repeat([2, 3, 4, W], [3, 4, 6 if resnet else 14, 3]).tolist()
    for unit, (before, width) in enumerate(zip([2, *widths], widths, strict=False)):
        body = f"body.{unit}"
        if resnet:
            conv(f"{body}.conv1", width, before, 3), conv(f"{body}.conv2", width, width, 3)
            norm(f"{body}.bn1", width), norm(f"{body}.bn2", width)
        else:
            norm(f"{body}.res_layer.0", before), conv(f"{body}.res_layer.1", width, before, 3)
            tensors[f"{body}.res_layer.2.weight"] = torch.full([width], 0.25)
            conv(f"{body}.res_layer.3", width, width, 3), norm(f"{body}.res_layer.4", width)
            conv(f"{body}.res_layer.5.fc1", 1, width, 1), conv(f"{body}.res_layer.5.fc2", width, 1, 1)
        if width != before:
            shortcut = f"{body}.{'downsample' if resnet else 'shortcut_layer'}"
            conv(f"{shortcut}.0", width, before, 1), norm(f"{shortcut}.1", width)
    conv("latlayer1", W, 4, 1, bias=True)
    for head in range(LAYERS):
        for halving in range(4 if inputs == 6 or head < 3 else 5):
            conv(f"styles.{head}.convs.{2 * halving}", W, W, 3, bias=True)
        tensors[f"styles.{head}.linear.weight"] = torch.randn(W, W, generator=random)
        tensors[f"styles.{head}.linear.bias"] = torch.zeros(W)
    return {f"encoder.{name}": tensor for name, tensor in tensors.items()}


def write_checkpoint(study, kind, without=None):
    with zipfile.ZipFile(HERE.parent / "checkpoints/variations.zip") as stored:
        content = torch.load(io.BytesIO(stored.read("rosinality_in_encoder.pt")))
    decoder = {name: tensor for name, tensor in content["state_dict"].items() if name.startswith("decoder.")}
    content["state_dict"] = decoder | narrow_encoder("ResNet" in kind, 6 if "Backbone" in kind else 3)
    content["state_dict"].pop(without, None)
    content["opts"] = {"encoder_type": kind, "start_from_latent_avg": True}
    torch.save(content, study.path / "net.pt")
    (study.path / "photos").mkdir(exist_ok=True)
    Image.radial_gradient("L").save(study.path / "photos/a.png")
    return content["latent_avg"].numpy()


def offsets(study, kind, entry=ENCODER):
    mean = write_checkpoint(study, kind)
    return inverted(study.write(**sections("", entry, **OWN))).inverted[0].codes.latents[0] - mean


@pytest.mark.parametrize(
    ("stacked", "progressive"),
    [("GradualStyleEncoder", "Encoder4Editing"), ("ResNetBackboneEncoder", "ResNetProgressiveBackboneEncoder")],
)
def test_the_same_tensors_are_read_as_their_encoder_type_says(study, stacked, progressive):
    entry = ENCODER + ("passes = 1" if "Backbone" in stacked else "")
    heads, summed = offsets(study, stacked, entry), offsets(study, progressive, entry)
    assert np.abs(heads[0]).max() > 1e-3
    np.testing.assert_allclose(summed, heads + heads[0] * (np.arange(LAYERS) > 0)[:, None], atol=1e-5)


def test_an_encoder_for_another_generator_is_refused(study):
    write_checkpoint(study, "BackboneEncoder")
    tuned = walkatlas.load_generator(study.path / "net.pt")
    tuned.convs[1].weight.neg_()
    walkatlas.checkpoints.save_generator(tuned, study.path / "tuned.safetensors")
    stylegan.tiny(study)
    for generator in (stylegan.GENERATOR, 'checkpoint = "tuned.safetensors"'):
        assert "is not the study's generator" in study.refusal(
            **sections("", ENCODER, **OWN | {"generator": generator})
        )


@pytest.mark.parametrize(
    ("kind", "without", "expected"),
    [
        ("Encoder4Editing", "encoder.body.9.res_layer.3.weight", "encoder.body.9.res_layer.3.weight is missing"),
        ("Encoder4Editing", "encoder.styles.5.linear.weight", "which its own decoder cannot read"),
        ("SingleStyleCodeEncoder", None, "which is not supported"),
    ],
)
def test_a_checkpoint_that_cannot_be_run_is_refused(study, kind, without, expected):
    write_checkpoint(study, kind, without)
    assert expected in study.refusal(**sections("", ENCODER, **OWN))
