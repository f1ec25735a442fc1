"""Single instructions that numba does not expose."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils

from gravwell.engine.numerics.simd import item_address, primitive


@primitive
def count_bits(_typing: Any, value: Any) -> Any:
    """How many bits of an integer are set."""
    return types.int64(types.int64), lambda _, builder, __, values: builder.ctpop(values[0])


@primitive
def highest_bit(_typing: Any, value: Any) -> Any:
    """The place of the highest bit that is set; -1 for zero."""

    def emit(_: Any, builder: Any, __: Any, values: Any) -> Any:
        return builder.sub(values[0].type(63), builder.ctlz(values[0], cgutils.false_bit))

    return types.int64(types.int64), emit


@primitive
def claim(_typing: Any, taken: Any, index: Any) -> Any:
    """Set `taken[index]` atomically. True for the one thread that found it zero."""

    def emit(context: Any, builder: Any, _: Any, values: Any) -> Any:
        address = item_address(context, builder, taken, *values)
        one = context.get_constant(taken.dtype, 1)
        return builder.icmp_unsigned("!=", builder.atomic_rmw("xchg", address, one, "monotonic"), one)

    return types.boolean(taken, types.intp), emit


@primitive
def prefetch(_typing: Any, array: Any, row: Any) -> Any:
    """Start to load `array[row]` into the cache."""

    def emit(context: Any, builder: Any, _: Any, values: Any) -> Any:
        address = item_address(context, builder, array, *values, *[values[1].type(0)] * (array.ndim - 1), checked=False)
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, *[cgutils.int32_t] * 3])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(function, [builder.bitcast(address, cgutils.voidptr_t), *map(cgutils.int32_t, (0, 3, 1))])

    return types.void(array, types.intp), emit
