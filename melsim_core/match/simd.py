"""A numba type for 32 integers that are added and compared at once.

With it, `a + b` and `max(a, b)` mean the same for 32 tunes as for one, so a cell rule is written
once. LLVM turns each operation into the processor's vector instructions. (Left to find the
vectors in a loop over lanes, the compiler is slower, and a small edit can make it give up.)
This file is plumbing: no algorithm depends on reading it.
"""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic, models, overload, register_jitable, register_model

LANES = 32  # with 64, a processor without AVX-512 runs out of registers


class Vector(types.Type):
    def __init__(self, dtype: Any) -> None:
        self.dtype, self.bitwidth = dtype, dtype.bitwidth
        super().__init__(f"Vector({dtype})")

    @property
    def llvm(self) -> Any:
        return ir.VectorType(ir.IntType(self.bitwidth), LANES)


@register_model(Vector)
class VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, vector: Vector) -> None:
        super().__init__(manager, vector, vector.llvm)


def _address(context: Any, builder: Any, kind: Any, array: Any, row: Any) -> Any:
    struct = context.make_array(kind)(context, builder, array)
    first = builder.gep(struct.data, [builder.mul(row, row.type(LANES))])
    return builder.bitcast(first, Vector(kind.dtype).llvm.as_pointer())


@intrinsic
def load(typing: Any, array: Any, row: Any) -> Any:
    """A row of a contiguous array that is LANES wide."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.load(_address(context, builder, array, *args), align=1)

    return Vector(array.dtype)(array, types.intp), emit


@intrinsic
def store(typing: Any, array: Any, row: Any, vector: Any) -> Any:
    """Write a vector to a row of a contiguous array that is LANES wide."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        builder.store(args[2], _address(context, builder, array, *args[:2]), align=1)

    return types.none(array, types.intp, Vector(array.dtype)), emit


@intrinsic
def look_up(typing: Any, table: Any, row: Any, places: Any) -> Any:
    """table[row, place] for the place in each lane, given a contiguous table."""
    result = Vector(table.dtype)

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        struct, found = context.make_array(table)(context, builder, args[0]), result.llvm(None)
        first = builder.gep(
            struct.data, [builder.mul(args[1], builder.extract_value(struct.shape, 1))]
        )
        for lane in map(ir.IntType(32), range(LANES)):
            value = builder.load(builder.gep(first, [builder.extract_element(args[2], lane)]))
            found = builder.insert_element(found, value, lane)
        return found

    return (result(table, types.intp, places), emit) if table.layout == "C" else None


def _widened(builder: Any, value: Any, to: Vector) -> Any:
    """A number or a narrower vector, as a vector of this type."""
    if isinstance(value.type, ir.IntType):
        blank = ir.VectorType(value.type, LANES)(ir.Undefined)
        first = builder.insert_element(blank, value, ir.IntType(32)(0))
        value = builder.shuffle_vector(first, blank, ir.VectorType(ir.IntType(32), LANES)(None))
    return builder.sext(value, to.llvm)


@intrinsic
def spread(typing: Any, number: Any) -> Any:
    """The same number in every lane."""
    vector = Vector(number)
    return vector(number), lambda context, builder, _, args: _widened(builder, args[0], vector)


@intrinsic
def pick(typing: Any, a: Any, b: Any, this: Any, that: Any) -> Any:
    """In each lane, `this if a < b else that`."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.select(builder.icmp_signed("<", *args[:2]), *args[2:])

    return this(a, b, this, that), emit


def _define(function: Callable[..., Any], instruction: Callable[[Any, Any, Any], Any]) -> None:
    """Teach numba `function(a, b)` for vectors. As in numpy, the wider type wins."""

    @intrinsic
    def lanewise(typing: Any, a: Any, b: Any) -> Any:
        result = Vector(types.Integer.from_bitwidth(max(a.bitwidth, b.bitwidth)))

        def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            return instruction(builder, *(_widened(builder, arg, result) for arg in args))

        return result(a, b), emit

    @overload(function, strict=False)
    def for_vectors(a: Any, b: Any) -> Any:
        if isinstance(a, Vector) or isinstance(b, Vector):
            return lambda a, b: lanewise(a, b)
        return None


_define(operator.add, ir.IRBuilder.add)
_define(operator.sub, ir.IRBuilder.sub)
_define(operator.mul, ir.IRBuilder.mul)
_define(operator.rshift, ir.IRBuilder.ashr)
_define(min, lambda builder, a, b: builder.select(builder.icmp_signed("<", a, b), a, b))
_define(max, lambda builder, a, b: builder.select(builder.icmp_signed(">", a, b), a, b))


@overload(max, strict=False)
def _max_of_four(a: Any, b: Any, c: Any, d: Any) -> Any:
    return (lambda a, b, c, d: max(max(max(a, b), c), d)) if isinstance(a, Vector) else None


@register_jitable
def rows(count: int, dtype: Any) -> np.ndarray:
    """Room for `count` vectors. It starts on a cache line, or every load would touch two."""
    room = np.empty((count + 1) * LANES, dtype)
    start = -np.int64(room.ctypes.data) % 64 // room.itemsize
    return room[start : start + count * LANES].reshape(count, LANES)
