"""A second torch device, "sim", whose values are held on the CPU but which has CUDA's rules about mixing devices.

Importing this registers it for good, through a private API, so it is only imported in a process of its own. It says
nothing of cuDNN, autocast or memory.
"""

from functools import partial

import torch
from torch.utils._pytree import tree_leaves, tree_map
from torch.utils.backend_registration import _setup_privateuseone_for_python_backend

_setup_privateuseone_for_python_backend("sim")
torch.sim.get_rng_state, torch.sim.set_rng_state = (lambda device: None), (lambda state, device: None)
SIM, CPU, aten = torch.device("sim", 0), torch.device("cpu"), torch.ops.aten
INDEXING = {aten.index.Tensor, aten.index_put_.default, aten.index_put.default, aten._index_put_impl_.default}
COPIES = {aten.copy_.default, aten._to_copy.default}
FACTORIES = [aten.empty.memory_format, aten.empty_strided.default, aten.eye.default]
FACTORIES += [aten.arange.default, aten.arange.start, aten.arange.start_step]


class Sim(torch.Tensor):
    __torch_function__ = torch._C._disabled_torch_function_impl

    @staticmethod
    def __new__(cls, held):
        layout = {"strides": held.stride(), "storage_offset": held.storage_offset(), "dtype": held.dtype}
        made = torch.Tensor._make_wrapper_subclass(cls, held.shape, device=SIM, **layout)
        made.held = held
        return made

    def __repr__(self):
        return f"Sim({self.held!r})"

    def tolist(self):
        return self.held.tolist()

    def numpy(self, force=False):
        if not force:
            raise TypeError("can't convert sim:0 device type tensor to numpy. Use Tensor.cpu() first.")
        return self.held.numpy(force=True)

    @classmethod
    def __torch_dispatch__(cls, op, types, args=(), kwargs=None):
        return run(op, args, kwargs or {})


def _on_cpu(value):
    return isinstance(value, torch.Tensor) and not isinstance(value, Sim) and value.ndim


def run(op, args, kwargs):
    op = aten.convolution.default if op is aten.convolution_overrideable.default else op
    # As on CUDA, indices and single numbers may stay on the CPU.
    checked = (args[0], args[2:]) if op in INDEXING and isinstance(args[0], Sim) else (args, kwargs)
    if op not in COPIES and any(map(_on_cpu, tree_leaves(checked))):
        raise RuntimeError(f"Expected all tensors to be on the same device, but found sim:0 and cpu in {op}")
    if kwargs.get("generator") is not None:
        raise RuntimeError("Expected a 'sim' device type for generator but found 'cpu'")
    held_args, held_kwargs = tree_map(lambda value: value.held if isinstance(value, Sim) else value, (args, kwargs))
    result = op(*held_args, **held_kwargs | ({"device": CPU} if "device" in kwargs else {}))
    leaves = torch.device(kwargs.get("device") or SIM).type != "sim"
    if leaves or (op is aten.copy_.default and not isinstance(args[0], Sim)):
        return result
    changed = {
        id(each.held): each for each in tree_leaves((args, kwargs)) if isinstance(each, Sim) and op._schema.is_mutable
    }

    def wrap(value):
        if not isinstance(value, torch.Tensor):
            return value
        return changed[id(value)] if id(value) in changed else Sim(value)

    return tree_map(wrap, result)


def _make(op, *args, **kwargs):
    return run(op, args, kwargs | {"device": SIM})


def _copy(source, target, non_blocking=False):
    return run(aten.copy_.default, (target, source), {})


library = torch.library.Library("aten", "IMPL")
for factory in FACTORIES:
    library.impl(factory, partial(_make, factory), "PrivateUse1")
library.impl(aten._copy_from.default, _copy, "PrivateUse1")
