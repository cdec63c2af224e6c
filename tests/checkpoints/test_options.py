"""What a checkpoint does not record: inferred where its weights tell, else stated with a key."""

import math
import pickle
import sys
import types
import zipfile
from pathlib import Path

import numpy as np
import pytest
import torch

from studies import run
from stylegan import BRIGHTNESS, brightness
from walkatlas.checkpoints import load_generator, save_generator
from walkatlas.checkpoints.files import read
from walkatlas.errors import WalkatlasError

pytestmark = pytest.mark.filterwarnings("error::walkatlas.WalkatlasWarning")


@pytest.fixture(scope="module")
def stock(tmp_path_factory):
    with zipfile.ZipFile(Path(__file__).parent / "variations.zip") as packed:
        packed.extractall(folder := tmp_path_factory.mktemp("stock"))
    return folder


@pytest.fixture
def load(tmp_path):
    def saved_and_loaded(content, **options):
        torch.save(content, tmp_path / "model.pt")
        return load_generator(tmp_path / "model.pt", **options)

    return saved_and_loaded


def images(generator):
    z = torch.randn(3, generator.z_dim, generator=torch.Generator().manual_seed(0))
    return generator.generate(z, 1 if generator.classes else None)


def alike(found, expected):
    torch.testing.assert_close(found, expected, atol=2e-4, rtol=0)


def genforce(stock, name):
    content = read(stock / f"genforce_{name}.pth")
    return content["models"]["generator_smooth"] if "models" in content else content["generator"]


def at_rate(stock, lr):
    """One network as rosinality stores it at a multiplier, with a mapping wide enough to have a steady spread."""
    state, random = read(stock / "rosinality_snapshot.pt")["g_ema"], torch.Generator().manual_seed(0)
    for layer, shape in (("style.1", (64, 64)), ("style.2", (6, 64))):
        state[f"{layer}.weight"] = torch.randn(shape, generator=random) / lr
        state[f"{layer}.bias"] = torch.randn(shape[0], generator=random) / lr
    return state


@pytest.mark.parametrize("lr", [0.001, 0.005, 0.02, 0.05, 0.2, 0.5])
def test_an_unusual_mapping_rate_needs_its_key(stock, load, lr):
    with pytest.raises(WalkatlasError, match=f"mapping_lr = {lr}"):
        load(at_rate(stock, lr))
    alike(images(load(at_rate(stock, lr), mapping_lr=lr)), images(load(at_rate(stock, 0.01))))


@pytest.mark.parametrize("lr", [0.1, 1])
def test_a_round_rate_is_read_from_weights_that_have_moved_little(stock, load, lr):
    state = at_rate(stock, lr)
    alike(images(load(state)), images(load(at_rate(stock, 0.01))))
    with pytest.raises(WalkatlasError, match="mapping_lr"):
        load(state | {name: 5 * value for name, value in state.items() if "modulation.weight" in name})


@pytest.mark.parametrize("drift", [0.75, 1.4])
def test_the_usual_rate_is_kept_after_long_training(stock, load, drift):
    state = at_rate(stock, 0.01 / drift)
    state |= {name: 5 * value for name, value in state.items() if "modulation.weight" in name}
    assert load(state).shape.mapping_lr == 0.01


def test_a_key_works_in_a_config_and_in_inspect(stock, study):
    torch.save(at_rate(stock, 0.02), path := study.path / "fast.pt")
    assert "mapping_lr = 0.02" in study.refusal(generator='checkpoint = "fast.pt"', scorers=BRIGHTNESS)
    settings = 'checkpoint = "fast.pt"\nmapping_lr = 0.02\ntruncation = 1'
    site = study.build(generator=settings, scorers=BRIGHTNESS, walks="count = 1\npopulation = 20")
    z = torch.from_numpy(np.random.RandomState(0).randn(1, 64)).float()
    expected = brightness(load_generator(path, mapping_lr=0.02).generate(z))
    np.testing.assert_allclose(site.starting_attributes()[:, 0], expected, atol=1e-5)
    assert "--set" in run("inspect", path).output
    assert "z (64)" in run("inspect", path, "--set", "mapping_lr=0.02", "--set", "conv_clamp=none").output


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        ({"mapping_lr": 0.02}, "mapping_lr does not apply"),
        ({"final_tanh": True}, "final_tanh does not apply"),
        ({"maping_lr": 1}, 'Did you mean "mapping_lr"'),
        ({"mapping_lr": -1}, "mapping_lr cannot be -1"),
    ],
)
def test_a_key_is_never_passed_over(stock, options, complaint):
    with pytest.raises(WalkatlasError, match=complaint):
        load_generator(stock / "ada_resnet.pkl", **options)


def test_a_bare_state_dict_needs_its_clamp_only_if_that_shows(stock, load):
    state = read(stock / "ada_state_dict.pt")
    assert load(state).shape.clamp is None
    state["synthesis.b4.const"] *= 1000
    state |= {name: value / 1000 for name, value in state.items() if name.endswith("torgb.weight")}
    with pytest.raises(WalkatlasError, match="conv_clamp = 256"):
        load(state)
    assert [load(state, conv_clamp=clamp).shape.clamp for clamp in (256, "none")] == [256, None]


@pytest.mark.parametrize("name", ["pggan_fused_snapshot", "stylegan_classes", "ada_classes"])
def test_a_final_tanh_is_applied_and_saved(stock, load, tmp_path, name):
    state = genforce(stock, name)
    expected = images(load(state)).tanh()
    save_generator(load(state, final_tanh=True), tmp_path / "ours")
    alike(images(load_generator(tmp_path / "ours")), expected)


@pytest.mark.parametrize(
    ("name", "gain"), [("pggan_fused_snapshot", 2**0.5), ("stylegan_classes", 2**0.5), ("ada_classes", 1)]
)
def test_weights_without_an_equalised_learning_rate_are_recognised(stock, load, name, gain):
    state, folded = genforce(stock, name), {}
    for key, weight in state.items():
        if key.endswith(".weight") and weight.ndim > 1:
            turned = name.startswith("pggan") and key in ("layer2.weight", "layer4.weight")
            fan_in = weight[:, 0].numel() if turned else weight[0].numel()
            folded[key] = weight * (1 if "output" in key or "style" in key else gain) / math.sqrt(fan_in)
    alike(images(load(state | folded)), images(load(state)))
    halved = state | {key: state[key] / 2 for key in folded if "layer" in key}
    with pytest.raises(WalkatlasError, match="use_wscale"):
        load(halved)
    assert images(load(halved, use_wscale=True)).isfinite().all()


def test_forced_fused_upsampling_mirrors_the_kernels(stock, load):
    state = genforce(stock, "stylegan_classes")
    mirrored = {name: state[name].flip(2, 3) for name in ("synthesis.layer2.weight", "synthesis.layer4.weight")}
    alike(images(load(state | mirrored, fused_scale=True)), images(load(state)))


def test_a_progans_classes_without_its_discriminator(stock, load):
    state = genforce(stock, "pggan_fused_snapshot")
    alike(images(load(state, label_size=3)), images(load_generator(stock / "genforce_pggan_fused_snapshot.pth")))
    wide = {inputs: state | {"layer0.weight": torch.randn(5, inputs, 4, 4)} for inputs in (512, 522)}
    assert load(wide[512]).classes == 0
    with pytest.raises(WalkatlasError, match="label_size = 10 or label_size = 0"):
        load(wide[522])
    assert [load(wide[522], label_size=size).z_dim for size in (10, 0)] == [512, 522]


def test_a_biggans_epsilon_is_stated_or_read_from_its_second_file(stock, load):
    state, expected = read(stock / "G_ema_standing.pth"), images(load_generator(stock / "G_ema_standing.pth"))
    alike(images(load(state, bn_eps=0.1)), expected)
    alike(images(load(state, training_state=stock / "state_dict_standing.pth")), expected)
    with pytest.raises(WalkatlasError, match="no config with a BN_eps"):
        load(state, training_state=stock / "G_ema_plain.pth")


def test_a_biggan_needs_its_epsilon_only_if_that_shows(stock, load):
    state = read(stock / "G_ema_plain.pth")
    alike(images(load(state)), images(load(state, bn_eps=1e-5)))
    state["blocks.1.0.bn2.stored_var"].fill_(1e-5)
    state["blocks.1.0.conv2.weight"] /= 300
    with pytest.raises(WalkatlasError, match=r"training_state = .* or bn_eps = "):
        load(state)


def test_an_option_that_a_tensorflow_forks_code_reads_is_refused(stock, tmp_path):
    original = (stock / "tf4_grown.pkl").read_bytes()
    source = b"raise RuntimeError('embedded source ran')"
    (path := tmp_path / "fork.pkl").write_bytes(original.replace(source, b"def G(fork_option=0):".ljust(len(source))))
    with pytest.raises(WalkatlasError, match=r'ignore_options = \["fork_option"\]'):
        load_generator(path)
    alike(images(load_generator(path, ignore_options="fork_option")), images(load_generator(stock / "tf4_grown.pkl")))


def test_an_option_that_a_pytorch_forks_code_reads_is_refused(stock, tmp_path, monkeypatch):
    def _reconstruct_persistent_obj(record):
        raise AssertionError("the wrapper ran")

    persistence = types.SimpleNamespace(_reconstruct_persistent_obj=_reconstruct_persistent_obj)
    _reconstruct_persistent_obj.__module__ = "torch_utils.persistence"
    _reconstruct_persistent_obj.__qualname__ = "_reconstruct_persistent_obj"
    monkeypatch.setitem(sys.modules, "torch_utils", types.SimpleNamespace(persistence=persistence))
    monkeypatch.setitem(sys.modules, "torch_utils.persistence", persistence)
    state = {name: value.numpy() for name, value in read(stock / "ada_state_dict.pt").items()}
    state["_init_kwargs"] = {"z_dim": 5, "synthesis_kwargs": {"channel_max": 5, "wrap_edges": True}}

    class Forked:
        def __reduce__(self):
            source = "def __init__(self, z_dim, channel_max, wrap_edges=False): ..."
            return _reconstruct_persistent_obj, ({"class_name": "Generator", "module_src": source, "state": state},)

    (path := tmp_path / "fork.pkl").write_bytes(pickle.dumps(Forked()))
    with pytest.raises(WalkatlasError, match=r'ignore_options = \["wrap_edges"\]'):
        load_generator(path)
    assert load_generator(path, ignore_options=["wrap_edges"]).z_dim == 5
