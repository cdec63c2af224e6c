"""A hash of live Python values that is the same in every process."""

import dataclasses
import dis
import sys
from argparse import Namespace
from contextlib import suppress
from enum import Enum
from functools import cache as once
from functools import partial
from importlib import metadata
from pathlib import Path, PurePath
from types import CodeType, FunctionType, MethodType, ModuleType, SimpleNamespace
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from walkatlas.caching.locations import file_of, is_installed
from walkatlas.caching.own_code import SOURCES, own_code
from walkatlas.caching.source import hash_of, instructions, source_hash
from walkatlas.caching.store import digest

PLAIN = (int, float, complex, str, bytes, range, slice, Enum, PurePath, np.generic, np.dtype, torch.dtype, type(None))
MOST_DEPTH = 100
"""References are followed this far, which keeps within Python's limit on recursion."""


def tensor_bytes(tensor: Tensor) -> np.ndarray:
    dense = tensor.detach().cpu().to_dense()
    return (dense.dequantize() if dense.is_quantized else dense).contiguous().reshape(-1).view(torch.uint8).numpy()


def contents(value: object) -> str:
    """A hash of a network, a function or any data, with all that it refers to.

    A user's functions and classes count as they are in memory, with their closures and the globals that they name,
    so it does not matter where or when they were defined. A library's count by its version, and ours by their source.
    """
    walker = _Walker()
    described, files = walker.describe(value), filter(Path.is_file, walker.class_files)
    # A library's files are long, and nobody edits their comments.
    hashes = [hash_of(file.read_bytes()) if is_installed(file) else source_hash(file.read_bytes()) for file in files]
    return digest(described, sorted(hashes))


class _Walker:
    def __init__(self) -> None:
        self._depth = 0
        self.class_files: set[Path] = set()
        self._seen: dict[int, tuple[object, str]] = {}
        """Each value is held, so that no other takes its id."""

    def describe(self, value: Any) -> object:
        if isinstance(value, PLAIN):
            return value if isinstance(value, bytes) else repr(value)
        if self._depth == MOST_DEPTH:
            return "too deep"
        if id(value) not in self._seen:
            self._depth += 1
            self._seen[id(value)] = value, "a cycle"
            self._seen[id(value)] = value, digest(self._parts(value))
            self._depth -= 1
        return self._seen[id(value)][1]

    def _parts(self, value: Any) -> object:
        match value:
            case Tensor():
                empty = value.is_meta or nn.parameter.is_lazy(value)
                return "no values" if empty else (tensor_bytes(value), value.shape, str(value.dtype))
            case np.memmap():
                return "a file", value.shape
            case np.ndarray():
                return self.describe(value.tolist()) if value.dtype.hasobject else value
            case dict():
                keys = sorted(value, key=lambda key: digest(_Walker().describe(key)))
                return [(self.describe(key), self.describe(value[key])) for key in keys]
            case list() | tuple():
                return list(map(self.describe, value))
            case set() | frozenset():
                return sorted(map(contents, value))
            case nn.Module():
                return self._network(value)
            case ModuleType():
                return self._attributes(value) if _is_users(value.__name__) else _version(value.__name__)
            case type() if _is_users(value.__module__):
                return self._attributes(value), self.describe(value.__bases__)
            case FunctionType() if _is_users(value.__globals__.get("__name__")):
                return self._function(value)
            case type() | FunctionType():
                wrapped = self.describe(vars(value).get("__wrapped__"))
                return value.__qualname__, _version(value.__module__), own_code(value).key, wrapped
            case MethodType():
                return self.describe((value.__func__, value.__self__))
            case partial():
                return self.describe((value.func, value.args, value.keywords))
            case property():
                return self.describe(value.fget)
            case staticmethod() | classmethod():
                return self.describe(value.__func__)
            case CodeType():
                return self.describe(instructions(value))
        kind = type(value)
        if _is_users(kind.__module__) or dataclasses.is_dataclass(kind) or kind in (Namespace, SimpleNamespace):
            return self.describe(kind), self._attributes(value)
        # A library's other objects, such as loggers and open files, hold state that no result depends on.
        return self.describe(kind), self.describe(getattr(value, "__dict__", {}).get("__wrapped__"))

    def _attributes(self, value: object) -> object:
        """Python's own, such as `__file__`, are left out, but not methods such as `__call__`."""
        named = getattr(value, "__dict__", {}).items()
        return self.describe({name: v for name, v in named if not name.startswith("__") or isinstance(v, FunctionType)})

    def _network(self, network: nn.Module) -> object:
        module = type(network).__module__
        if module not in SOURCES and (file := file_of(sys.modules.get(module))):
            self.class_files.add(Path(file))
        # Hooks are kept under numbers that differ from run to run.
        state = {
            name: list(value.values()) if "_hooks" in name and isinstance(value, dict) else value
            for name, value in vars(network).items()
        }
        tensors = [*network.named_parameters(recurse=False), *network.named_buffers(recurse=False)]
        return self.describe((type(network), state, tensors, list(network.named_children())))

    def _function(self, function: FunctionType) -> object:
        codes, named = [function.__code__], {}
        for code in codes:
            codes += [constant for constant in code.co_consts if isinstance(constant, CodeType)]
            for step in dis.get_instructions(code):
                if step.opname == "LOAD_GLOBAL" and not step.argval.startswith("__"):
                    named[step.argval] = function.__globals__.get(step.argval)
                elif step.opname == "IMPORT_NAME":
                    # A user's module that is yet to be imported is noticed as a file that is read.
                    imported = sys.modules.get(step.argval) if _is_users(step.argval) else _version(step.argval)
                    named[f"import {step.argval}"] = imported
        for name, cell in zip(function.__code__.co_freevars, function.__closure__ or (), strict=True):
            with suppress(ValueError):  # The variable has no value yet.
                named[f"closure {name}"] = cell.cell_contents
        return self.describe((function.__code__, function.__defaults__, function.__kwdefaults__, named))


def _is_users(name: str | None) -> bool:
    """Whether a module is a user's. A notebook's has no file."""
    package = str(name).partition(".")[0]
    if file := file_of(sys.modules.get(str(name))) or file_of(sys.modules.get(package)):
        return not is_installed(file)
    return package == "__main__" or not (package in sys.stdlib_module_names or _version(package))


def _version(name: str | None) -> str | None:
    return _package_version(str(name).partition(".")[0])


@once
def _package_version(package: str) -> str | None:
    """Without a suffix such as +cpu, so that machines of different kinds can share a cache."""
    if package in sys.stdlib_module_names or package in ("", "__main__", "walkatlas"):
        return None
    with suppress(metadata.PackageNotFoundError):
        return metadata.version(package).partition("+")[0]
    return " ".join(sorted(map(metadata.version, _distributions().get(package, ())))) or None


_distributions = once(metadata.packages_distributions)
