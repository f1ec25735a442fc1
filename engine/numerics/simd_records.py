"""Records: the rows of a table that is four columns wide, each as one short vector.

Several are loaded whole and transposed, which takes fewer instructions and cache lines than a gather for each column.
"""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils

from gravwell.engine.numerics.simd import FEATURES, SimdType, primitive


def _address(context: Any, builder: Any, table: Any, array: Any, row: Any) -> Any:
    """The width is a constant, which saves a multiplication."""
    array = context.make_array(table)(context, builder, array)
    if context.enable_boundscheck:
        rows, columns = cgutils.unpack_tuple(builder, array.shape)
        for index, size in ((row, rows), (columns.type(3), columns)):
            cgutils.do_boundscheck(context, builder, index, size)
    return builder.gep(
        builder.bitcast(array.data, context.get_value_type(SimdType(table.dtype, 4)).as_pointer()), [row]
    )


def _shuffle(builder: Any, first: Any, second: Any, lanes: list[int]) -> Any:
    return builder.shuffle_vector(first, second, ir.Constant(ir.VectorType(cgutils.int32_t, len(lanes)), lanes))


def _vector_of(builder: Any, numbers: list[Any]) -> Any:
    vector = ir.Constant(ir.VectorType(numbers[0].type, len(numbers)), ir.Undefined)
    for lane, number in enumerate(numbers):
        vector = builder.insert_element(vector, number, cgutils.int32_t(lane))
    return vector


@primitive
def record(_typing: Any, table: Any, row: Any) -> Any:
    """`table[row]`."""

    def emit(context: Any, builder: Any, _: Any, values: Any) -> Any:
        return builder.load(_address(context, builder, table, *values), align=4)

    return SimdType(table.dtype, 4)(table, types.intp), emit


@primitive
def store_record(_typing: Any, table: Any, row: Any, vector: Any) -> Any:
    """`table[row] = vector`."""

    def emit(context: Any, builder: Any, _: Any, values: Any) -> Any:
        builder.store(values[2], _address(context, builder, table, *values[:2]), align=4)

    return types.void(table, types.intp, SimdType(table.dtype, 4)), emit


@primitive
def pack(_typing: Any, a: Any, b: Any, c: Any, d: Any) -> Any:
    """A float64 record."""
    return SimdType(types.float64, 4)(*[types.float64] * 4), lambda _, builder, __, values: _vector_of(builder, values)


@primitive
def unpack(_typing: Any, vector: Any) -> Any:
    """The lanes, as a tuple."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        lanes = [builder.extract_element(values[0], cgutils.int32_t(lane)) for lane in range(vector.lanes)]
        return context.make_tuple(builder, signature.return_type, lanes)

    return types.UniTuple(vector.dtype, vector.lanes)(vector), emit


def _gather(context: Any, builder: Any, signature: Any, values: Any, change: Callable[[Any], Any]) -> Any:
    """The first two arguments are the table and the rows. `change` makes float32 of each record."""
    table, rows = signature.args[:2]

    def joined(lanes: range) -> Any:
        if len(lanes) == 1:
            row = builder.zext(builder.extract_element(values[1], cgutils.int32_t(lanes[0])), cgutils.intp_t)
            return change(builder.load(_address(context, builder, table, values[0], row), align=4))
        half = len(lanes) // 2
        return _shuffle(builder, joined(lanes[:half]), joined(lanes[half:]), list(range(4 * len(lanes))))

    def mixed(first: Any, second: Any, picks: tuple[int, ...]) -> Any:
        """Within each block of four lanes, where shuffles are cheap. Picks from 4 up are the second's."""
        lanes = [block + pick % 4 + pick // 4 * rows.lanes for block in range(0, rows.lanes, 4) for pick in picks]
        return _shuffle(builder, first, second, lanes)

    a, b, c, d = (joined(range(first, rows.lanes, 4)) for first in range(4))
    pairs = [(mixed(a, b, picks), mixed(c, d, picks)) for picks in ((0, 4, 1, 5), (2, 6, 3, 7))]
    columns = [mixed(*pair, picks) for pair in pairs for picks in ((0, 1, 4, 5), (2, 3, 6, 7))]
    return context.make_tuple(builder, signature.return_type, columns)


@primitive
def gather_records(_typing: Any, table: Any, rows: Any) -> Any:
    """The four columns of `table[rows]`, which is float32."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return _gather(context, builder, signature, values, lambda loaded: loaded)

    return types.UniTuple(SimdType(types.float32, rows.lanes), 4)(table, rows), emit


@primitive
def gather_offsets(_typing: Any, table: Any, rows: Any, origin: Any, scale: Any) -> Any:
    """The four columns of `(table[rows] - origin) * scale`, worked out in float64 and rounded to float32."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        def change(loaded: Any) -> Any:
            offset = builder.fmul(builder.fsub(loaded, values[2]), values[3])
            return builder.fptrunc(offset, ir.VectorType(ir.FloatType(), 4))

        return _gather(context, builder, signature, values, change)

    return types.UniTuple(SimdType(types.float32, rows.lanes), 4)(table, rows, origin, scale), emit


@primitive
def permute(_typing: Any, vector: Any, order: Any) -> Any:
    """`vector[order]`, of eight int32 lanes."""

    def emit(_: Any, builder: Any, __: Any, values: Any) -> Any:
        if "+avx2" in FEATURES:
            kind = ir.FunctionType(values[0].type, [values[0].type] * 2)
            return builder.call(cgutils.get_or_insert_function(builder.module, kind, "llvm.x86.avx2.permd"), values)
        picks = [builder.extract_element(values[1], cgutils.int32_t(lane)) for lane in range(8)]
        return _vector_of(builder, [builder.extract_element(values[0], pick) for pick in picks])

    return vector(vector, order), emit
