"""Vectors of floats for numba, as wide as the processor's registers. LLVM comes with numba.

numba caches a kernel by its own file's date: after changing this one, delete the *.nbi files in __pycache__.
"""

import operator
from collections.abc import Callable
from typing import Any

import numba
from llvmlite import ir
from numba import types
from numba.core import cgutils, codegen
from numba.extending import intrinsic, models, overload, register_model

_target = numba.config.CPU_FEATURES
_features = (codegen.get_host_cpu_features() if _target is None else _target).split(",")
LANES = 16 if "+avx512f" in _features else 8 if "+avx" in _features else 4
ROWS = 6 if "+sse2" in _features and LANES < 16 else 12
"""`multiply` keeps ROWS × 2 vectors of sums in registers, of which x86 has only 16 before AVX-512."""
PANEL = 2 * LANES

_VECTOR = ir.VectorType(ir.FloatType(), LANES)
_FUSE = ("contract",)


class _VectorType(types.Type):
    pass


vector = _VectorType("Vector")


@register_model(_VectorType)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, _VECTOR)


def _spread(builder: Any, scalar: Any) -> Any:
    first = builder.insert_element(_VECTOR(None), scalar, ir.IntType(32)(0))
    return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), LANES)(None))


def _as_vector(context: Any, builder: Any, kind: Any, value: Any) -> Any:
    return value if kind == vector else _spread(builder, context.cast(builder, value, kind, types.float32))


def _address(context: Any, builder: Any, kind: Any, array: Any, index: Any) -> Any:
    return builder.gep(context.make_array(kind)(context, builder, array).data, [index])


def _vector_at(builder: Any, pointer: Any, offset: int = 0) -> Any:
    return builder.bitcast(builder.gep(pointer, [ir.IntType(64)(offset)]), _VECTOR.as_pointer())


@intrinsic
def load(typing: Any, array: Any, index: Any) -> Any:
    """The LANES numbers from `index` on, in a contiguous float32 array taken as flat. Nothing is checked."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.load(_vector_at(builder, _address(context, builder, array, *values)), align=4)

    return vector(array, types.intp), generate


@intrinsic
def store(typing: Any, array: Any, index: Any, value: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        target = _vector_at(builder, _address(context, builder, array, *values[:2]))
        builder.store(_as_vector(context, builder, value, values[2]), target, align=4)

    return types.void(array, types.intp, value), generate


def _lanewise(instruction: Callable[[Any, Any, Any], Any]) -> Any:
    """An operation on two vectors, either of which may be a number."""

    @intrinsic
    def apply(typing: Any, left: Any, right: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            operands = (_as_vector(context, builder, *pair) for pair in zip((left, right), values, strict=True))
            return instruction(builder, *operands)

        return vector(left, right), generate

    return apply


def _operator(symbol: Any, name: str) -> None:
    apply = _lanewise(lambda builder, left, right: getattr(builder, name)(left, right, flags=_FUSE))
    overload(symbol)(lambda left, right: (lambda left, right: apply(left, right)) if vector in (left, right) else None)


_operator(operator.add, "fadd")
_operator(operator.sub, "fsub")
_operator(operator.mul, "fmul")
# A NaN in `value` passes through both, as it does in torch.
at_least = _lanewise(lambda builder, value, low: builder.select(builder.fcmp_ordered("<", value, low), low, value))
at_most = _lanewise(lambda builder, value, top: builder.select(builder.fcmp_ordered(">", value, top), top, value))


@numba.njit(forceinline=True)
def activate(value: Any, slope: Any, limit: Any) -> Any:
    """Leaky ReLU with a slope from 0 to 1, then a clamp to ±limit."""
    return at_most(at_least(at_least(value, value * slope), -limit), limit)


@intrinsic
def multiply(typing: Any, a: Any, a_at: Any, b: Any, b_at: Any, out: Any, out_at: Any, blocks: Any) -> Any:
    """The matrix product of `a` [blocks, ROWS, LANES] and `b` [blocks × LANES, PANEL], into [ROWS, PANEL]."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        left, right, target = (
            _address(context, builder, kind, *values[2 * i : 2 * i + 2]) for i, kind in enumerate((a, b, out))
        )
        whole = ir.IntType(64)
        sums = [cgutils.alloca_once_value(builder, _VECTOR(None)) for _ in range(2 * ROWS)]
        with cgutils.for_range(builder, values[6]) as block, cgutils.for_range(builder, whole(LANES)) as lane:
            numbers = builder.gep(left, [builder.add(builder.mul(block.index, whole(ROWS * LANES)), lane.index)])
            depth = builder.add(builder.mul(block.index, whole(LANES)), lane.index)
            line = builder.gep(right, [builder.mul(depth, whole(PANEL))])
            halves = [builder.load(_vector_at(builder, line, half * LANES), align=4) for half in range(2)]
            for row in range(ROWS):
                number = _spread(builder, builder.load(builder.gep(numbers, [whole(row * LANES)])))
                for half, total in zip(halves, sums[2 * row : 2 * row + 2], strict=True):
                    product = builder.fmul(number, half, flags=_FUSE)
                    builder.store(builder.fadd(builder.load(total), product, flags=_FUSE), total)
        for i, total in enumerate(sums):
            builder.store(builder.load(total), _vector_at(builder, target, i * LANES), align=4)

    return types.void(a, types.intp, b, types.intp, out, types.intp, types.intp), generate
