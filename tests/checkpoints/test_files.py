import argparse
import collections
import io
import os
import pickle
import struct
import zipfile
from pathlib import Path

import numpy as np
import pytest
import torch
from safetensors.torch import save

from fuzzing import damaged, ran_out_of_memory, refusals
from walkatlas.checkpoints.files import read
from walkatlas.errors import WalkatlasError

GRID = torch.arange(24.0).reshape(1, 2, 3, 4)


class Call:
    """Pickles as a call."""

    def __init__(self, function, *arguments, state=None):
        self.recipe = function, arguments, state

    def __reduce__(self):
        return self.recipe


def written(write, *content, **options):
    write(stream := io.BytesIO(), *content, **options)
    return stream.getvalue()


def torch_bytes(content, zipped=True):
    return written(lambda stream: torch.save(content, stream, _use_new_zipfile_serialization=zipped))


def nested(content):
    return pickle.dumps(Call(torch.storage._load_from_bytes, torch_bytes(content, zipped=False)))


TORCH_WRITERS = {"zip": torch_bytes, "legacy": lambda x: torch_bytes(x, zipped=False), "pickle": pickle.dumps}
FILES = {name: write({"a": GRID}) for name, write in TORCH_WRITERS.items()} | {
    "safetensors": save({"a": GRID}),
    "npy": written(np.save, GRID.numpy()),
    "npz": written(np.savez_compressed, a=GRID.numpy()),
    "objects": written(np.save, {"a": GRID.numpy()}),
}


@pytest.fixture
def load(tmp_path):
    def write_and_read(data):
        (tmp_path / "file.pt").write_bytes(data)
        return read(tmp_path / "file.pt")

    return write_and_read


@pytest.mark.parametrize("kind", FILES)
def test_every_kind_is_told_by_content(load, kind):
    content = load(FILES[kind])
    np.testing.assert_array_equal(content if kind == "npy" else content["a"], GRID)


@pytest.mark.parametrize("kind", TORCH_WRITERS)
def test_tensors_keep_their_types_strides_and_offsets(load, kind):
    tensors = [GRID[0, 1, 1:], GRID.contiguous(memory_format=torch.channels_last), GRID.expand(5, -1, -1, -1)]
    tensors += [GRID.half(), GRID.bfloat16(), GRID > 3, GRID.long(), torch.tensor(2.0), torch.empty(0, 3)]
    tensors += [torch.nn.Parameter(GRID.clone())]
    for found, expected in zip(load(TORCH_WRITERS[kind](tensors)), tensors, strict=True):
        assert found.dtype == expected.dtype and torch.equal(found, expected) and not found.requires_grad


@pytest.mark.parametrize("protocol", range(6))
def test_numpy_values_under_every_protocol(load, protocol):
    grid = GRID.numpy()
    arrays = [grid, np.asfortranarray(grid), grid.astype(">f8"), grid.transpose(0, 2, 1, 3), np.array(["é", "bc"])]
    content = load(pickle.dumps({"arrays": arrays, "scalar": np.float32(1.5), "set": {1}}, protocol))
    assert (content["scalar"], content["set"]) == (1.5, {1})
    for found, expected in zip(content["arrays"], arrays, strict=True):
        np.testing.assert_array_equal(found, expected)


def test_npy_layouts(load):
    for array in (np.asfortranarray(GRID.numpy()), GRID.numpy().astype(">f4"), np.float64(3)):
        assert torch.equal(torch.from_numpy(load(written(np.save, array))).float(), torch.tensor(array.tolist()))


def test_a_cuda_tensor_arrives_on_the_cpu(load):
    data = torch_bytes(GRID, zipped=False).replace(b"X\x03\0\0\0cpu", b"X\x06\0\0\0cuda:0")
    assert b"cuda:0" in data
    assert torch.equal(load(data), GRID)


@pytest.mark.filterwarnings("ignore:Couldn't retrieve source")
@pytest.mark.parametrize("kind", TORCH_WRITERS)
def test_training_leftovers_become_plain_data(load, kind):
    leftovers = {"args": argparse.Namespace(size=256, out=Path("runs")), "device": torch.device("cpu")}
    leftovers |= {"config": {"G_activation": torch.nn.ReLU(inplace=True)}, "state": collections.defaultdict(dict)}
    content = load(TORCH_WRITERS[kind](leftovers))
    assert content["args"]["size"] == 256
    activation = content["config"]["G_activation"]
    assert (activation.kind, activation["inplace"], callable(activation)) == ("ReLU", True, False)


def test_restyle_latents(load):
    content = load(written(np.save, {"face.jpg": [np.zeros((18, 4)), np.ones((18, 4))]}))
    assert content["face.jpg"][-1].sum() == 72


def test_every_published_direction_file_opens(shared):
    contents = {path.name: read(path) for path in (shared / "directions").iterdir() if path.suffix != ".md"}
    assert contents["e4e_pose.pt"].shape == (1, 18, 512)
    assert contents["ganspace_light_direction.pkl"]["lat_comp"].shape == (1, 512)
    expected = torch.load(shared / "directions/e4e_ffhq_pca.pt", map_location="cpu", weights_only=True)
    torch.testing.assert_close(contents["e4e_ffhq_pca.pt"], expected, atol=0, rtol=0)
    for path in (shared / "directions").glob("*.npy"):
        np.testing.assert_array_equal(contents[path.name], np.load(path))


@pytest.mark.parametrize(
    "write",
    [*TORCH_WRITERS.values(), nested, lambda x: written(np.save, [x]), lambda x: written(np.savez, a=[x])],
)
def test_an_unknown_global_is_refused_by_name_and_never_called(load, tmp_path, write):
    with pytest.raises(WalkatlasError, match=r"file\.pt asks for \w+\.mkdir, which is refused"):
        load(write(Call(os.mkdir, str(tmp_path / "marker"))))
    assert not (tmp_path / "marker").exists()


@pytest.mark.parametrize(
    "name", ["builtins\ngetattr", "torch\nload", "numpy\nload", "torch.nn.modules.module\ntorch.load"]
)
def test_neighbours_of_allowed_globals_are_refused(load, name):
    with pytest.raises(WalkatlasError, match="is refused"):
        load(b"\x80\x04c" + name.encode() + b"\n.")


def test_a_pickle_cannot_alter_the_reader(load):
    with pytest.raises(WalkatlasError, match="sets attributes"):
        load(b"\x80\x02cnumpy\ndtype\nN}X\x07\0\0\0restoreNs\x86b.")
    assert load(FILES["objects"])["a"].shape == GRID.shape


@pytest.mark.parametrize(
    ("data", "complaint"),
    [
        (b"<!DOCTYPE html><title>Quota exceeded</title>", r"HTML web page \(44 bytes\)"),
        (b"\n<html>" + b" " * 2000, r"HTML web page \(2\.0 kB\)"),
        (b"version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 9\n", r"Git LFS pointer \(63 bytes\)"),
        (b"", r"empty \(0 bytes\)"),
        (b"\x1f\x8b\x08 packed", r"\(10 bytes\) is not a pickle.*Unpack"),
    ],
)
def test_what_is_not_a_data_file_is_described(load, data, complaint):
    with pytest.raises(WalkatlasError, match=complaint):
        load(data)


def test_a_big_endian_torch_file_is_refused(load, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr("sys.byteorder", "big")
        data = torch_bytes(GRID)
    with pytest.raises(WalkatlasError, match="big-endian"):
        load(data)


def test_a_missing_file_a_folder_and_an_archive_of_files(tmp_path):
    with zipfile.ZipFile(tmp_path / "models.zip", "w") as archive:
        archive.writestr("ffhq.pkl", FILES["pickle"])
    for name, complaint in [("no.pt", "does not exist"), (".", "cannot be read"), ("models.zip", "ffhq.pkl")]:
        with pytest.raises(WalkatlasError, match=complaint):
            read(tmp_path / name)


@pytest.mark.parametrize("kind", FILES)
def test_a_file_cut_anywhere_is_called_truncated(load, kind):
    for size in [*range(12, len(FILES[kind]), 23), len(FILES[kind]) - 1]:
        with pytest.raises(WalkatlasError, match=r"file\.pt is a truncated or damaged .* \([\d.]+ (bytes|kB)\)"):
            load(FILES[kind][:size])


def zip_bomb():
    with zipfile.ZipFile(stream := io.BytesIO(), "w") as archive:
        archive.writestr("a.npy", FILES["npy"])
        archive.getinfo("a.npy").file_size = 1 << 31
    return stream.getvalue()


def understated_zip():
    with zipfile.ZipFile(stream := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        with archive.open("a.npy", "w") as member:
            for _ in range(600):
                member.write(bytes(1 << 20))
        archive.getinfo("a.npy").file_size = 200
    return stream.getvalue()


def test_a_member_is_unpacked_no_further_than_it_declares(load, memory_cap):
    assert refusals(load, [understated_zip()], "damaged") == 1


HUGE = struct.pack("<Q", 1 << 40)
OVERSIZED = {
    "bytes": b"\x80\x04\x8e" + HUGE,
    "bytearray": b"\x80\x05\x96" + HUGE,
    "frame": b"\x80\x04\x95" + HUGE,
    "npy": FILES["npy"].replace(b"(1, 2, 3, 4), }" + b" " * 9, b"(1000000000, 2, 3, 4), }"),
    "array": pickle.dumps(np.array([None]), 2).replace(b"K\x01\x85", b"J\xff\xff\xff\x7f\x85"),
    "storage": FILES["legacy"].replace(b"K\x18N", b"J\xff\xff\xff\x7fN"),
    "stride": torch_bytes(torch.ones(1).expand(1 << 40)),
    "safetensors": struct.pack("<Q", 1 << 31) + b'{"a":',
    "zip": zip_bomb(),
    "deep tuple": b"\x80\x02})" + b"\x85" * 200_000 + b"Ns.",
    "doubling tuple": b"\x80\x02})" + b"2\x86" * 80 + b"Ns.",
}


@pytest.mark.parametrize("kind", OVERSIZED)
def test_declared_sizes_far_beyond_the_file_are_refused_before_allocating(load, kind, memory_cap):
    with pytest.raises(WalkatlasError, match="truncated or damaged") as refusal:
        load(OVERSIZED[kind])
    assert not ran_out_of_memory(refusal.value)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("kind", FILES)
def test_random_damage_gives_data_or_our_error(load, kind, memory_cap):
    assert refusals(load, damaged(FILES[kind], 150), "file.pt") > 30
