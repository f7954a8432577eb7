"""Arithmetic on whole rows of features, which LLVM turns into the processor's SIMD instructions.

numba may unroll a loop this short instead of vectorising it, so the vectors are spelled out.
"""

from collections.abc import Callable
from typing import Any, TypeAlias, cast

import numba
import numpy as np
from llvmlite import ir
from numba.extending import intrinsic, models, register_model

from game.bots.engines.gomoku.weights import FEATURES
from game.bots.engines.jit import define_struct

Vector: TypeAlias = Any
"""A row held in registers. It exists only inside compiled code."""
SHORT_ROW = define_struct(items=(np.int16, FEATURES))
FLOAT_ROW = define_struct(items=(np.float32, FEATURES))
_FAST = ("fast",)


class _VectorType(numba.types.Type):
    def __init__(self, item: Any) -> None:
        self.item = item
        super().__init__(f"vector({item})")


@register_model(_VectorType)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: _VectorType) -> None:
        item = manager.lookup(kind.item).get_value_type()
        super().__init__(manager, kind, ir.VectorType(item, FEATURES))  # type: ignore[no-untyped-call]


_FLOATS = _VectorType(numba.float32)


def _define(typing: Callable[..., Any]) -> Callable[..., Vector]:
    """Make an operation of a function that returns its signature and the code that emits it."""
    return cast(Callable[..., Vector], intrinsic(typing))


@_define
def load(typing: Any, row: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        kind = context.get_value_type(signature.return_type)
        return builder.load(builder.bitcast(arguments[0], kind.as_pointer()), align=2)

    return _VectorType(row.typeof("items").dtype)(row), emit


@_define
def store(typing: Any, row: Any, vector: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        address = builder.bitcast(arguments[0], arguments[1].type.as_pointer())
        builder.store(arguments[1], address, align=2)
        return context.get_dummy_value()

    return numba.none(row, _VectorType(row.typeof("items").dtype)), emit


def _define_binary(for_shorts: str, for_floats: str) -> Callable[..., Vector]:
    def operation(typing: Any, left: Any, right: Any) -> Any:
        def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            if left == _FLOATS:
                return getattr(builder, for_floats)(*arguments, flags=_FAST)
            return getattr(builder, for_shorts)(*arguments)

        return left(left, left), emit

    return _define(operation)


add = _define_binary("add", "fadd")
subtract = _define_binary("sub", "fsub")
multiply = _define_binary("mul", "fmul")


@_define
def relu(typing: Any, vector: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        value, zero = arguments[0], arguments[0].type(None)
        compare = builder.fcmp_ordered if vector == _FLOATS else builder.icmp_signed
        return builder.select(compare(">", value, zero), value, zero)

    return vector(vector), emit


@_define
def to_floats(typing: Any, shorts: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.sitofp(arguments[0], context.get_value_type(_FLOATS))

    return _FLOATS(shorts), emit


@_define
def repeat(typing: Any, number: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        blank, index = context.get_value_type(_FLOATS)(None), ir.IntType(32)
        first = builder.insert_element(blank, arguments[0], index(0))
        return builder.shuffle_vector(first, blank, ir.VectorType(index, FEATURES)(None))

    return _FLOATS(numba.float32), emit


@_define
def sum_items(typing: Any, floats: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        number = ir.FloatType()
        kind = ir.FunctionType(number, [number, arguments[0].type])
        name = f"llvm.vector.reduce.fadd.v{FEATURES}f32"
        reduce = builder.module.declare_intrinsic(name, fnty=kind)
        return builder.call(reduce, [number(0), arguments[0]], fastmath=_FAST)

    return numba.float32(_FLOATS), emit
