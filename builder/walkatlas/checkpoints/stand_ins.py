"""Everything that a pickle may name, each replaced by a function of ours that only builds data."""

import math
import re
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
import torch
from torch import Tensor


class Damaged(Exception):
    """The file contradicts itself. The message is a clause that says how."""


class StandIn(dict[Any, Any]):
    """An object's attributes without its behaviour. `kind` is the name of its class."""

    kind = ""
    source = ""
    """The text of the code that NVlabs embeds with a module."""

    def __init__(self, *arguments: Any) -> None:
        super().__init__()


class Dtype:
    """A NumPy type under construction. NumPy's own unpickling trusts flags that can corrupt memory."""

    def __init__(self, code: str, *flags: Any) -> None:
        if not isinstance(code, str) or not re.fullmatch(r"[biufcSUO]\d+", code):
            raise Damaged("it holds a NumPy array of records or dates, which walkatlas does not read")
        self.dtype: np.dtype[Any] = np.dtype("O" if code[0] == "O" else code)

    def restore(self, state: tuple[Any, ...]) -> None:
        if state[1] in ("<", ">"):
            self.dtype = self.dtype.newbyteorder(state[1])


def _raw(data: str | bytes) -> bytes:
    """Python 2 wrote bytes as strings."""
    return data.encode("latin1") if isinstance(data, str) else data


def restore_array(array: np.ndarray, state: tuple[Any, ...]) -> None:
    """Fills the empty array that `_reconstruct` gave, once the declared shape is seen to fit the data."""
    shape, wrapped, fortran, data = state[-4:]
    dtype = wrapped.dtype
    data = data if dtype.hasobject else _raw(data)
    expected = math.prod(map(int, shape)) * (1 if dtype.hasobject else dtype.itemsize)
    if array.size or not isinstance(wrapped, Dtype) or len(data) != expected:
        raise Damaged("an array's declared shape does not match its data")
    array.__setstate__((1, shape, dtype, fortran, data))


def _from_buffer(data: bytes, wrapped: Dtype, shape: Any, order: Any, axes: Any = None) -> np.ndarray:
    flat = np.frombuffer(data, wrapped.dtype).copy()
    return flat.reshape(shape).transpose(axes) if order == "K" else flat.reshape(shape, order=order)


def _tensor(storage: Tensor, offset: int, size: Any, stride: Any, *autograd: Any) -> Tensor:
    return torch.as_strided(storage, size, stride, storage.storage_offset() + offset)


def _persistent_object(record: dict[str, Any]) -> StandIn:
    """NVlabs' wrapper holds a module's state beside its source, which is never run."""
    module = StandIn()
    module.update(record["state"] or {})
    module.kind = record["class_name"]
    module.source = source if isinstance(source := record.get("module_src"), str) else ""
    return module


def _old_style_object(cls: type, base: Any, items: Any) -> StandIn:
    if not issubclass(cls, StandIn):
        raise Damaged("it rebuilds an object of no known kind")
    instance = cls()
    instance.update(items or {})
    return instance


def _set(items: Iterable[Any] = ()) -> set[Any]:
    return set(items)


STORAGES = {
    "FloatStorage": torch.float32,
    "DoubleStorage": torch.float64,
    "HalfStorage": torch.float16,
    "BFloat16Storage": torch.bfloat16,
    "LongStorage": torch.int64,
    "IntStorage": torch.int32,
    "ShortStorage": torch.int16,
    "CharStorage": torch.int8,
    "ByteStorage": torch.uint8,
    "BoolStorage": torch.bool,
}
DTYPES = STORAGES | {str(dtype).removeprefix("torch."): dtype for dtype in STORAGES.values()}

BUILDERS: dict[str, Callable[..., Any]] = {
    "builtins.bytes": lambda: b"",
    "builtins.dict": lambda items=(): dict(items),
    "builtins.frozenset": _set,
    "builtins.list": lambda items=(): list(items),
    "builtins.set": _set,
    "_codecs.encode": lambda text, encoding: _raw(text),
    "collections.Counter": lambda items=(): dict(items),
    "collections.OrderedDict": lambda items=(): dict(items),
    "collections.defaultdict": lambda factory=None: {},
    "collections.deque": lambda items=(), limit=None: list(items),
    "copyreg._reconstructor": _old_style_object,
    "numpy.dtype": Dtype,
    "numpy.core.multiarray._reconstruct": lambda *ignored: np.empty(0),
    "numpy.core.multiarray.scalar": lambda wrapped, data: np.frombuffer(_raw(data), wrapped.dtype).item(),
    "numpy.core.numeric._frombuffer": _from_buffer,
    "torch.Size": lambda sizes: sizes,
    "torch._utils._rebuild_parameter": lambda tensor, *autograd: tensor,
    "torch._utils._rebuild_parameter_with_state": lambda tensor, *autograd: tensor,
    "torch._utils._rebuild_tensor": _tensor,
    "torch._utils._rebuild_tensor_v2": _tensor,
    "torch_utils.persistence._reconstruct_persistent_obj": _persistent_object,
}

INERT = re.compile(
    r"""argparse\.Namespace | types\.SimpleNamespace | (dnnlib\.util|easydict|config)\.EasyDict
    | (dnnlib\.tflib\.network|tfutil|network)\.Network
    | torch\.nn\.modules\.\w+\.[A-Z]\w+ | torch\.nn\.backends\.thnn\._get_thnn_function_backend
    | torch\.device | runners\.running_stats\.(Running|Single)Stats | pathlib(\._local)?\.\w*Path
    | numpy\.ndarray | builtins\.(object|int|float)""",
    re.VERBOSE,
)
"""What training scripts save beside the weights."""

RENAMED = {"__builtin__": "builtins", "copy_reg": "copyreg"}


def substitute(module: str, name: str) -> Any | None:
    """What takes the place of a pickle's global, or None if it is not allowed."""
    if module in ("torch", "torch.cuda") and name in DTYPES:
        return DTYPES[name]
    full = f"{RENAMED.get(module, module).replace('numpy._core', 'numpy.core')}.{name}"
    if INERT.fullmatch(full):
        return type(name, (StandIn,), {"kind": name})
    return BUILDERS.get(full)
