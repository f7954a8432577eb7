"""Arithmetic on whole rows of numbers, which LLVM turns into the processor's SIMD instructions.

numba may unroll a loop this short instead of vectorising it, so the vectors are spelled out.
"""

from collections.abc import Callable
from typing import Any, TypeAlias, cast

import numba
import numpy as np
from llvmlite import ir
from numba.extending import intrinsic, models, register_model

from game.bots.engines.jit import define_struct

Vector: TypeAlias = Any
"""A row held in registers. It exists only inside compiled code."""
_FAST = ("fast",)


def define_row(item: type, size: int) -> np.dtype[Any]:
    return define_struct(items=(item, size))


class _VectorType(numba.types.Type):
    def __init__(self, item: Any, size: int) -> None:
        self.item, self.size = item, size
        super().__init__(f"vector({item}, {size})")

    @classmethod
    def of_row(cls, row: Any) -> "_VectorType":
        return cls(row.typeof("items").dtype, *row.typeof("items").shape)


@register_model(_VectorType)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: _VectorType) -> None:
        item = manager.lookup(kind.item).get_value_type()
        super().__init__(manager, kind, ir.VectorType(item, kind.size))  # type: ignore[no-untyped-call]


def _define(typing: Callable[..., Any]) -> Callable[..., Vector]:
    """Make an operation of a function that returns its signature and the code that emits it."""
    return cast(Callable[..., Vector], intrinsic(prefer_literal=True)(typing))


@_define
def load(typing: Any, row: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        kind = context.get_value_type(signature.return_type)
        return builder.load(builder.bitcast(arguments[0], kind.as_pointer()), align=2)

    return _VectorType.of_row(row)(row), emit


@_define
def store(typing: Any, row: Any, vector: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        address = builder.bitcast(arguments[0], arguments[1].type.as_pointer())
        builder.store(arguments[1], address, align=2)
        return context.get_dummy_value()

    return numba.none(row, _VectorType.of_row(row)), emit


def _define_binary(for_shorts: str, for_floats: str) -> Callable[..., Vector]:
    def operation(typing: Any, left: Any, right: Any) -> Any:
        def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            if left.item == numba.float32:
                return getattr(builder, for_floats)(*arguments, flags=_FAST)
            return getattr(builder, for_shorts)(*arguments)

        return left(left, left), emit

    return _define(operation)


add = _define_binary("add", "fadd")
subtract = _define_binary("sub", "fsub")
multiply = _define_binary("mul", "fmul")


def _emit_is_positive(builder: Any, kind: _VectorType, value: Any) -> Any:
    compare = builder.fcmp_ordered if kind.item == numba.float32 else builder.icmp_signed
    return compare(">", value, value.type(None))


@_define
def relu(typing: Any, vector: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        value, zero = arguments[0], arguments[0].type(None)
        return builder.select(_emit_is_positive(builder, vector, value), value, zero)

    return vector(vector), emit


@_define
def keep_where_positive(typing: Any, vector: Any, signs: Any) -> Any:
    """Zero each item unless the same item of `signs` is above zero."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        value, zero = arguments[0], arguments[0].type(None)
        return builder.select(_emit_is_positive(builder, signs, arguments[1]), value, zero)

    return vector(vector, signs), emit


@_define
def find_positive(typing: Any, vector: Any, start: Any) -> Any:
    """Return a bit for each of the 64 items from `start`, which is set if it is above zero."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        whole = ir.IntType(vector.size)
        bits = builder.bitcast(_emit_is_positive(builder, vector, arguments[0]), whole)
        return builder.trunc(builder.lshr(bits, builder.zext(arguments[1], whole)), ir.IntType(64))

    return numba.int64(vector, numba.int64), emit


@_define
def to_floats(typing: Any, shorts: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.sitofp(arguments[0], context.get_value_type(signature.return_type))

    return _VectorType(numba.float32, shorts.size)(shorts), emit


@_define
def zeros(typing: Any, size: Any) -> Any:
    """Return a vector of floats. `size` must be a constant."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return context.get_value_type(signature.return_type)(None)

    return _VectorType(numba.float32, size.literal_value)(size), emit


@_define
def scale(typing: Any, floats: Any, number: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        blank, index = arguments[0].type(None), ir.IntType(32)
        first = builder.insert_element(blank, arguments[1], index(0))
        repeated = builder.shuffle_vector(first, blank, ir.VectorType(index, floats.size)(None))
        return builder.fmul(arguments[0], repeated, flags=_FAST)

    return floats(floats, numba.float32), emit


@_define
def sum_items(typing: Any, floats: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        number = ir.FloatType()
        kind = ir.FunctionType(number, [number, arguments[0].type])
        name = f"llvm.vector.reduce.fadd.v{floats.size}f32"
        reduce = builder.module.declare_intrinsic(name, fnty=kind)
        return builder.call(reduce, [number(0), arguments[0]], fastmath=_FAST)

    return numba.float32(floats), emit
