"""Direction files as they are published."""

import json
import pickle

import numpy as np
import pytest
import torch
from safetensors.torch import save_file
from scipy.linalg import expm

import walkatlas
from fuzzing import altered, damaged, refusals
from studies import direction, run, unit
from stylegan import BRIGHTNESS, GENERATOR, LAYERS, SIZE, tiny
from walkatlas.checkpoints.files import read
from walkatlas.directions.formats import read_directions

ROWS = np.random.default_rng(0).normal(size=(18, SIZE))
WIDE = 'python = "models.py:wide"\nlatent_size = 512'
WIDE_CODE = """
class Wide(Painter):
    def map(self, z):
        return z[:, None].repeat(1, 18, 1)

    def synthesize(self, ws):
        return self(ws.mean(1)[:, :SIZE])

def wide():
    return Wide()
"""


def vector_of(study, content, name="a.npy", **keys):
    tiny(study)
    if name.endswith(".npy"):
        study.save(name, content)
    elif name.endswith(".npz"):
        np.savez(study.path / name, **content)
    elif name.endswith(".pkl"):
        (study.path / name).write_bytes(pickle.dumps(content))
    elif name.endswith(".safetensors"):
        save_file({key: torch.from_numpy(value) for key, value in content.items()}, study.path / name)
    else:
        torch.save(content, study.path / name)
    return study.vectors(direction("A", "file", path=name, **keys), GENERATOR, BRIGHTNESS, "count = 2")["A"]


@pytest.mark.parametrize("shape", [(SIZE,), (1, SIZE), (LAYERS, SIZE), (1, LAYERS, SIZE), (LAYERS * SIZE,)])
def test_one_row_in_any_shape_is_one_direction(study, shape):
    np.testing.assert_allclose(vector_of(study, np.resize(ROWS[0], shape), space="w"), unit(ROWS[0]))


@pytest.mark.parametrize("content", [np.tile(ROWS[0], (18, 1)), ROWS, ROWS[None], ROWS.ravel()])
def test_another_models_layer_count_is_reported_with_ours(study, content):
    with pytest.raises(walkatlas.WalkatlasError, match=f"18 (layers|directions).*generator has {LAYERS}"):
        vector_of(study, content, space="w")


def test_rows_are_never_guessed_to_be_directions_or_layers(study):
    with pytest.raises(walkatlas.WalkatlasError, match=r'holds 6 directions. Set index = 0 to 5 or.*space = "w\+"'):
        vector_of(study, ROWS[:LAYERS], space="w")
    np.testing.assert_allclose(vector_of(study, ROWS[:LAYERS], space="w", index=4), unit(ROWS[4]))
    np.testing.assert_allclose(vector_of(study, ROWS[:LAYERS], space="W+"), unit(ROWS[:LAYERS]))


@pytest.mark.parametrize(
    ("content", "keys", "expected"),
    [
        (ROWS[:1], {}, "does not record its space"),
        (ROWS[0, :5], {"space": "w"}, "W has 8 dimensions"),
        (ROWS[:2].ravel(), {"space": "w"}, r"has shape \[16\], but W has 8"),
        (ROWS[:LAYERS].ravel(), {"space": "w"}, r'end to end, set space = "w\+"'),
        (0 * ROWS[0], {"space": "w"}, "all zeros"),
        (np.nan * ROWS[0], {"space": "w"}, "not finite"),
        (ROWS[None, :LAYERS], {"space": "z"}, "as a direction in W"),
        (ROWS, {"space": "w", "index": 18}, "no index 18"),
        (np.array(["a"]), {"space": "w"}, "a.npy"),
    ],
)
def test_an_unusable_file(study, content, keys, expected):
    with pytest.raises(walkatlas.WalkatlasError, match=expected):
        vector_of(study, content, **keys)


def test_rosinalitys_factors_are_columns_in_w(study):
    content = {"ckpt": "a.pt", "eigvec": torch.from_numpy(ROWS[:SIZE])}
    np.testing.assert_allclose(vector_of(study, content, "factor.pt", index=2), unit(ROWS[:SIZE, 2]))
    with pytest.raises(walkatlas.WalkatlasError, match="records its space as W"):
        vector_of(study, content, "factor.pt", index=2, space="z")


def test_a_deformators_directions_are_the_shifts_that_it_gives_for_one_hot_inputs(study):
    half, linear = ROWS[:SIZE], torch.nn.Linear(5, SIZE)
    ortho = vector_of(study, {"log_mat_half": torch.from_numpy(half)}, "ortho.pt", index=3, space="z")
    np.testing.assert_allclose(ortho, expm(half - half.T) @ np.eye(SIZE)[3], atol=1e-9)
    state = {f"linear.{name}": tensor for name, tensor in linear.state_dict().items()}
    shift = (linear(torch.eye(5)[3]) - linear(torch.zeros(5))).detach().numpy()
    np.testing.assert_allclose(vector_of(study, state, "linear.pt", index=3, space="z"), unit(shift), atol=1e-6)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.pt", {"basis": torch.from_numpy(ROWS[:3])}),
        ("a.npz", {"basis": ROWS[:SIZE]}),
        ("a.safetensors", {"shift.weight": ROWS[:3]}),
        ("a.pkl", {"basis": ROWS[:3], "other": ROWS[3:6]}),
    ],
)
def test_an_unknown_container_is_read_only_by_a_key(study, name, content):
    with pytest.raises(walkatlas.WalkatlasError, match=r"no known layout.*key = "):
        vector_of(study, content, name, index=2, space="w")
    chosen = vector_of(study, content, name, key=next(iter(content)), index=2, space="w")
    np.testing.assert_allclose(chosen, unit(ROWS[2]))
    with pytest.raises(walkatlas.WalkatlasError, match='no entry "age"'):
        read_directions(study.path / name, "age")


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.pt", {"smile": torch.from_numpy(ROWS[:1])}),
        ("a.npz", {"arr_0": ROWS[:SIZE]}),
        ("a.npz", {"edits": ROWS[:3]}),
        ("a.safetensors", {"edits": ROWS[:3]}),
    ],
)
def test_a_lone_array_with_one_reading_needs_no_key(study, name, content):
    np.testing.assert_allclose(vector_of(study, content, name, index=0, space="w"), unit(ROWS[0]))


def test_ganspace_components_and_edits(study):
    components = {"lat_comp": ROWS[:, None], "lat_stdev": np.ones(18), "act_comp": np.ones((18, 1, 3))}
    np.testing.assert_allclose(vector_of(study, components, "pca.npz", index=17, space="w"), unit(ROWS[17]))
    edit = {"lat_comp": ROWS[:1], "latent_space": "W", "edit_start": 2, "edit_end": 4, "sigma_range": -3.0}
    np.testing.assert_allclose(vector_of(study, edit, "edit.pkl"), -unit(ROWS[0]))
    assert study.site.direction("A")["layers"] == [2, 3]
    with pytest.raises(walkatlas.WalkatlasError, match="another model"):
        vector_of(study, edit | {"edit_end": 18}, "edit.pkl")


@pytest.mark.parametrize("checkpoint", ["biggan_G_ema.pth", "genforce_pggan.pth"])
def test_a_w_direction_is_refused_where_there_is_no_w(study, golden, checkpoint):
    entry = direction("A", "file", path=study.save("a.npy", np.ones(16)), space="w")
    assert "has no W space" in study.refusal(entry, f"checkpoint = '{golden / checkpoint}'", BRIGHTNESS)


@pytest.fixture
def published(study, shared):
    study.add_code(WIDE_CODE)

    def entry(name, file, **keys):
        return direction(name, "file", path=str(shared / "directions" / file), **keys)

    return entry


def test_the_published_conditional_boundary(study, published):
    names = ["gender", "eyeglasses", "age_c_gender", "age_c_gender_eyeglasses"]
    entries = [published(name, f"pggan_celebahq_{name}_boundary.npy", space="z") for name in names]
    entries += [
        published(f"ours {n}", "pggan_celebahq_age_boundary.npy", space="z", orthogonal_to=names[:n]) for n in (1, 2)
    ]
    vectors = study.vectors("".join(entries), WIDE, walks="count = 1")
    assert vectors["ours 1"] @ vectors["age_c_gender"] == pytest.approx(1, abs=1e-9)
    assert vectors["ours 2"] @ vectors["age_c_gender_eyeglasses"] == pytest.approx(1, abs=1e-9)
    cosines = [entry["cosine"] for entry in study.site.direction("ours 2")["orthogonal_to"]]
    assert cosines == pytest.approx([0.486, 0.378], abs=1e-3)


@pytest.mark.parametrize(
    ("name", "right", "wrong"),
    [("stylegan_ffhq_age_w_boundary.npy", "w", "z"), ("stylegan_ffhq_age_boundary.npy", "z", "w")],
)
def test_a_boundary_in_the_wrong_space_is_refused(study, name, right, wrong):
    with pytest.raises(walkatlas.WalkatlasError, match=f'suggests space = "{right}"'):
        vector_of(study, ROWS[:1], name)
    with pytest.raises(walkatlas.WalkatlasError, match=f'Set space = "{right}"'):
        vector_of(study, ROWS[:1], name, space=wrong)
    np.testing.assert_allclose(vector_of(study, ROWS[:1], name, space=right), unit(ROWS[0]))


def test_published_files_of_every_other_kind(study, published, shared):
    entries = [
        published("pose", "e4e_pose.pt", space="w"),
        published("pca", "e4e_ffhq_pca.pt", index=79),
        published("light", "ganspace_light_direction.pkl"),
        published("age", "latent_directions_age.npy", space="w", layers="0-7"),
        published("W age", "stylegan_ffhq_age_w_boundary.npy", space="w"),
        published("W glasses", "stylegan_ffhq_eyeglasses_w_boundary.npy", space="w"),
    ]
    vectors, folder = study.vectors("".join(entries), WIDE, walks="count = 1"), shared / "directions"
    pose = torch.load(folder / "e4e_pose.pt", map_location="cpu")[0].numpy()
    np.testing.assert_allclose(unit(np.broadcast_to(vectors["pose"], pose.shape)), unit(pose), atol=1e-6)
    np.testing.assert_allclose(
        vectors["pca"], unit(torch.load(folder / "e4e_ffhq_pca.pt", map_location="cpu")["comp"][79, 0]), atol=1e-6
    )
    np.testing.assert_allclose(vectors["age"], unit(np.load(folder / "latent_directions_age.npy")[0]), atol=1e-6)
    assert vectors["W age"] @ vectors["W glasses"] == pytest.approx(0.10, abs=0.005)
    light = read(folder / "ganspace_light_direction.pkl")
    np.testing.assert_allclose(vectors["light"], np.sign(light["sigma_range"]) * unit(light["lat_comp"][0]), atol=1e-6)
    assert study.site.direction("light")["layers"] == list(range(light["edit_start"], light["edit_end"]))


@pytest.mark.parametrize(
    ("file", "expected"),
    [
        ("e4e_ffhq_pca.pt", "80 directions"),
        ("ganspace_light_direction.pkl", "GANSpace edit"),
        ("latent_directions_age.npy", "one direction, repeated for 18 layers"),
        ("pggan_celebahq_age_boundary.npy", "not recorded"),
    ],
)
def test_inspect_says_what_a_direction_file_is(shared, file, expected):
    assert expected in run("inspect", shared / "directions" / file).output


@pytest.mark.parametrize("name", ["a.npy", "a.npz", "a.pt", "a.pkl", "a.json"])
def test_a_damaged_file_gives_directions_or_a_refusal(tmp_path, name, memory_cap):
    path = tmp_path / name
    saved = {"format": "walkatlas direction", "version": 1, "generator": "0" * 16, "space": "w", "vector": [1, 0.5]}
    edit = {"lat_comp": ROWS[:1], "latent_space": "W", "edit_start": 2, "edit_end": 4, "sigma_range": -3.0}
    writers = {
        "a.npy": lambda: np.save(path, ROWS[:2]),
        "a.npz": lambda: np.savez(path, lat_comp=ROWS[:2, None]),
        "a.pt": lambda: torch.save({"eigvec": torch.eye(2)}, path),
        "a.pkl": lambda: path.write_bytes(pickle.dumps(edit)),
        "a.json": lambda: path.write_text(json.dumps(saved)),
    }
    writers[name]()

    def load(content):
        path.write_bytes(content)
        assert np.isfinite(read_directions(path).array).all()

    assert refusals(load, damaged(path.read_bytes(), 300), name) > 30
    if name == "a.json":
        assert refusals(load, (json.dumps(each).encode() for each in altered(saved, 200)), name) > 100
    if name == "a.pkl":
        assert refusals(load, map(pickle.dumps, altered(edit, 200)), name) > 100
