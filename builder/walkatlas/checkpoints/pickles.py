"""The restricted unpickler, and the two containers that `torch.save` wraps around a pickle."""

import io
import pickle
import struct
import zipfile
from collections.abc import Callable
from typing import IO, Any, ClassVar

import numpy as np
import torch
from torch import Tensor

from walkatlas.checkpoints.stand_ins import Damaged, Dtype, StandIn, restore_array, substitute

LEGACY_MAGIC = 0x1950A86A20F9469CFC6C
SPARE_BYTES = 128 << 20
GROWTH = 20
MOST_NESTING = 100
MOST_TUPLE_ITEMS = 1_000_000


class Refused(Exception):
    """The pickle names a global that is not allowed. The message is that name."""


class Budget:
    """The bytes that a file may unpack to. Declared sizes are charged before anything is allocated."""

    def __init__(self, file_size: int) -> None:
        self.left = SPARE_BYTES + GROWTH * file_size

    def spend(self, size: int) -> None:
        if not 0 <= size <= self.left:
            raise Damaged(f"it declares {size:,} bytes of data, far more than it can hold")
        self.left -= size


class Bounded:
    """A stream of `size` bytes that refuses a read past its end."""

    def __init__(self, stream: IO[bytes], size: int) -> None:
        self.stream, self.left = stream, size

    def read(self, count: int = 0) -> bytes:
        if not 0 <= count <= self.left:
            raise Damaged(f"it ends {count - self.left:,} bytes before a part of it does")
        self.left -= count
        return self.stream.read(count)

    def readline(self) -> bytes:
        line = self.stream.readline()
        if not line.endswith(b"\n"):
            raise Damaged("it ends in the middle of a name")
        self.left -= len(line)
        return line


def _then(opcode: bytes, check: Callable[[Any], None]) -> Callable[[Any], None]:
    """The standard handler of an opcode, followed by a check of what it made."""
    standard: Any = pickle._Unpickler.dispatch[opcode[0]]

    def handler(unpickler: Any) -> None:
        standard(unpickler)
        check(unpickler)

    return handler


class Unpickler(pickle._Unpickler):
    """Builds data only. The base is the Python unpickler: the C one allocates whatever a file declares."""

    stack: list[Any]
    read: Callable[[int], bytes]

    def __init__(self, source: Bounded, budget: Budget, storage: Callable[..., Tensor] | None = None) -> None:
        super().__init__(source, encoding="latin1")
        self.budget, self.storage = budget, storage
        self.tuples: dict[int, tuple[Any, int, int]] = {}

    def find_class(self, module: str, name: str) -> Any:
        if (module, name) == ("torch.storage", "_load_from_bytes"):
            return lambda data: read_pickle(Bounded(io.BytesIO(data), len(data)), self.budget)
        if (found := substitute(module, name)) is None:
            raise Refused(f"{module}.{name}")
        return found

    def persistent_load(self, record: Any) -> Any:
        if self.storage is None:
            raise Damaged("it refers to tensors that are stored elsewhere")
        # Old versions of torch saved a module's class with its source; the class is already a stand-in.
        return record[1] if record[0] == "module" else self.storage(*record[1:])

    def _build(self) -> None:
        state, target = self.stack.pop(), self.stack[-1]
        if isinstance(target, StandIn):
            target.update(state if isinstance(state, dict) else {"state": state})
        elif isinstance(target, Dtype):
            target.restore(state)
        elif isinstance(target, np.ndarray):
            restore_array(target, state)
            self.budget.spend(target.nbytes)
        elif not isinstance(target, dict):  # A state dict's `_metadata` is of no use here.
            raise Damaged("it sets attributes on something that has none")

    def _bytearray(self) -> None:
        self.stack.append(self.read(struct.unpack("<Q", self.read(8))[0]))

    def _charge(self) -> None:
        """A stride of 0 lets a few stored numbers declare a tensor of any size."""
        made = self.stack[-1]
        if isinstance(made, Tensor | np.ndarray):
            self.budget.spend(made.nbytes)
        elif isinstance(made, bytes | list | dict | set):
            self.budget.spend(len(made))

    def _measure(self) -> None:
        """Hashing a tuple visits all that is nested in it, with no limit on time or stack."""
        made = self.stack[-1]
        inner = [self.tuples[id(item)] for item in made if id(item) in self.tuples]
        depth = 1 + max((entry[1] for entry in inner), default=0)
        items = len(made) + sum(entry[2] for entry in inner)
        if depth > MOST_NESTING or items > MOST_TUPLE_ITEMS:
            raise Damaged("its tuples are nested without reason")
        self.tuples[id(made)] = (made, depth, items)

    dispatch: ClassVar[dict[int, Any]] = {
        **pickle._Unpickler.dispatch,
        pickle.BUILD[0]: _build,
        pickle.BYTEARRAY8[0]: _bytearray,
        pickle.REDUCE[0]: _then(pickle.REDUCE, _charge),
        pickle.TUPLE[0]: _then(pickle.TUPLE, _measure),
        pickle.TUPLE1[0]: _then(pickle.TUPLE1, _measure),
        pickle.TUPLE2[0]: _then(pickle.TUPLE2, _measure),
        pickle.TUPLE3[0]: _then(pickle.TUPLE3, _measure),
    }


class Storages(dict[str, Tensor]):
    """A torch file's flat arrays by key: allocated when the pickle names them, filled afterwards."""

    def __init__(self, budget: Budget) -> None:
        super().__init__()
        self.budget = budget

    def __call__(self, dtype: torch.dtype, key: str, device: str, count: int, view: Any = None) -> Tensor:
        if key not in self:
            self.budget.spend(int(count) * dtype.itemsize)
            self[key] = torch.empty(count, dtype=dtype)
        return self[key] if view is None else self[key].narrow(0, view[1], view[2])

    def fill(self, key: str, data: bytes) -> None:
        if len(data) != self[key].nbytes:
            raise Damaged("a tensor's declared size does not match its data")
        if data:
            self[key].view(torch.uint8).numpy()[:] = np.frombuffer(data, np.uint8)


def read_pickle(source: Bounded, budget: Budget) -> Any:
    """Reads a plain pickle, or the run of pickles and raw storages that torch wrote before version 1.6."""
    first = Unpickler(source, budget).load()
    if not isinstance(first, int) or first != LEGACY_MAGIC:
        return first
    storages = Storages(budget)
    _version, _system, content, keys = (Unpickler(source, budget, storages).load() for _ in range(4))
    if sorted(keys) != sorted(storages):
        raise Damaged("some of its tensors have no data")
    for key in keys:
        (count,) = struct.unpack("<q", source.read(8))
        storages.fill(key, source.read(count * storages[key].itemsize))
    return content


def open_member(archive: zipfile.ZipFile, name: str, budget: Budget) -> Bounded:
    """One file of an archive, charged at its unpacked size."""
    size = archive.getinfo(name).file_size
    budget.spend(size)
    with archive.open(name) as member:
        # Without a size, zipfile would unpack up to a gigabyte before it looked at the declared one.
        return Bounded(io.BytesIO(member.read(size)), size)


def read_torch_zip(archive: zipfile.ZipFile, folder: str, budget: Budget) -> Any:
    """Reads what `torch.save` writes now: `folder`/data.pkl, and a file for each storage."""
    order = f"{folder}/byteorder"
    if order in archive.namelist() and open_member(archive, order, budget).read(3) == b"big":
        raise Damaged("it was written on a big-endian machine, and walkatlas does not read those")
    storages = Storages(budget)
    content = Unpickler(open_member(archive, f"{folder}/data.pkl", budget), budget, storages).load()
    for key, storage in storages.items():
        with archive.open(f"{folder}/data/{key}") as member:
            storages.fill(key, member.read(storage.nbytes))
    return content
