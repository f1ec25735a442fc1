"""Short vectors for numba kernels. Each operator on one is an instruction on all its lanes.

The vectors are LLVM's own, so they compile for any processor; only `rough_rsqrt` names instructions.
Scalars mix freely with vectors. Loads and stores obey numba's bounds-check switch.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import config, types
from numba.core import cgutils, codegen
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import intrinsic, lower_builtin, models, register_model

Lanes = Any  # a vector, in annotations

FEATURES = (codegen.get_host_cpu_features() if config.CPU_FEATURES is None else config.CPU_FEATURES).split(",")
LANES = 16 if "+avx512f" in FEATURES else 8
ROUGH_ERROR = 2.0**-14 if LANES == 16 else 1.5 * 2.0**-12  # the most that `rough_rsqrt` is off by, on LANES lanes
FUSE = ("contract", "nsz")


class SimdType(types.Type):  # type: ignore[misc]
    def __init__(self, dtype: Any, lanes: int = LANES) -> None:
        self.dtype, self.lanes = dtype, lanes
        super().__init__(f"SimdType({dtype}, {lanes})")


@register_model(SimdType)
class _SimdModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, vector: SimdType) -> None:
        super().__init__(manager, vector, ir.VectorType(manager.lookup(vector.dtype).get_value_type(), vector.lanes))


def primitive(typer: Callable[..., Any]) -> Callable[..., Any]:
    """numba's `intrinsic`: `typer` returns a signature and a function that emits the code."""
    return intrinsic(typer)  # type: ignore[no-any-return]


def as_vector(context: Any, builder: Any, value: Any, given: Any, wanted: SimdType) -> Any:
    if isinstance(given, SimdType):
        return value
    empty = ir.Constant(context.get_value_type(wanted), ir.Undefined)
    first = builder.insert_element(empty, context.cast(builder, value, given, wanted.dtype), cgutils.int32_t(0))
    return builder.shuffle_vector(first, empty, ir.Constant(ir.VectorType(cgutils.int32_t, wanted.lanes), None))


def item_address(context: Any, builder: Any, kind: Any, array: Any, *indices: Any, checked: bool = True) -> Any:
    """Of `array[indices]`, where `kind` is the array's numba type."""
    array, checked = context.make_array(kind)(context, builder, array), checked and context.enable_boundscheck
    return cgutils.get_item_pointer(context, builder, kind, array, indices, boundscheck=checked)


def _call(builder: Any, name: str, result: Any, *arguments: Any, **options: Any) -> Any:
    signature = ir.FunctionType(result, [argument.type for argument in arguments])
    return builder.call(cgutils.get_or_insert_function(builder.module, signature, name), arguments, **options)


def _common_vector(*operands: Any) -> SimdType | None:
    vectors = {operand for operand in operands if isinstance(operand, SimdType)}
    return vectors.pop() if len(vectors) == 1 else None


def _define_operator(function: Any, emit: Callable[[Any, bool, Any, Any], Any], compares: bool) -> None:
    @infer_global(function)
    class Typing(AbstractTemplate):  # type: ignore[misc]
        def generic(self, operands: Any, _keywords: Any) -> Any:
            vector = _common_vector(*operands)
            return vector and (SimdType(types.boolean, vector.lanes) if compares else vector)(*operands)

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        vector = _common_vector(*signature.args)
        assert vector is not None
        operands = [as_vector(context, builder, *pair, vector) for pair in zip(values, signature.args, strict=True)]
        return emit(builder, isinstance(vector.dtype, types.Float), *operands)

    for operands in ((SimdType, SimdType), (SimdType, types.Number), (types.Number, SimdType)):
        lower_builtin(function, *operands)(lower)


def _define_arithmetic(name: str, on_floats: str, on_integers: str) -> None:
    def emit(builder: Any, floats: bool, left: Any, right: Any) -> Any:
        if floats:
            return getattr(builder, on_floats)(left, right, flags=FUSE)
        return getattr(builder, on_integers)(left, right)

    for function in (getattr(operator, name), getattr(operator, "i" + name)):
        _define_operator(function, emit, compares=False)


def _define_comparison(function: Any, symbol: str) -> None:
    def emit(builder: Any, floats: bool, left: Any, right: Any) -> Any:
        return (builder.fcmp_ordered if floats else builder.icmp_signed)(symbol, left, right)

    _define_operator(function, emit, compares=True)


_define_arithmetic("add", "fadd", "add")
_define_arithmetic("sub", "fsub", "sub")
_define_arithmetic("mul", "fmul", "mul")
_define_arithmetic("truediv", "fdiv", "sdiv")
_define_comparison(operator.lt, "<")
_define_comparison(operator.gt, ">")
_define_comparison(operator.eq, "==")


def _address(context: Any, builder: Any, signature: Any, values: Any, lanes: int) -> Any:
    """Of `table[row, column]`, given as a call's first three arguments, with room for `lanes` values."""
    table = context.make_array(signature.args[0])(context, builder, values[0])
    row, column = (context.cast(builder, values[k], signature.args[k], types.intp) for k in (1, 2))
    if config.BOUNDSCHECK:
        rows, columns = cgutils.unpack_tuple(builder, table.shape)
        last = builder.add(column, column.type(lanes - 1))
        for index, size in ((row, rows), (column, columns), (last, columns)):
            cgutils.do_boundscheck(context, builder, index, size)
    return cgutils.get_item_pointer(context, builder, signature.args[0], table, [row, column])


def _loader(lanes: int) -> Callable[..., Any]:
    """`load(table, row, column)` is `table[row, column : column + lanes]`."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        address = _address(context, builder, signature, values, lanes)
        vector = context.get_value_type(signature.return_type)
        return builder.load(builder.bitcast(address, vector.as_pointer()), align=4)

    return primitive(lambda _typing, table, row, column: (SimdType(table.dtype, lanes)(table, row, column), emit))


load = _loader(LANES)
load_eight = _loader(8)


@primitive
def store(_typing: Any, table: Any, row: Any, column: Any, vector: Any) -> Any:
    """`table[row, column : column + lanes] = vector`. A scalar fills LANES lanes."""
    stored = SimdType(table.dtype, getattr(vector, "lanes", LANES))

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        address = _address(context, builder, signature, values, stored.lanes)
        lanes = as_vector(context, builder, values[3], vector, stored)
        builder.store(lanes, builder.bitcast(address, lanes.type.as_pointer()), align=4)

    return types.void(table, row, column, vector), emit


def _splatter(lanes: int) -> Callable[..., Any]:
    """`splat(value)` has one value in every lane."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return as_vector(context, builder, values[0], signature.args[0], signature.return_type)

    return primitive(lambda _typing, value: (SimdType(value, lanes)(value), emit))


splat = _splatter(LANES)
splat_eight = _splatter(8)


@primitive
def single(_typing: Any, vector: Any) -> Any:
    """Round float64 lanes to float32."""
    result = ir.VectorType(ir.FloatType(), vector.lanes)
    return SimdType(types.float32, vector.lanes)(vector), lambda _, builder, __, values: builder.fptrunc(
        values[0], result
    )


@primitive
def double(_typing: Any, vector: Any) -> Any:
    """Widen float32 lanes to float64."""
    result = ir.VectorType(ir.DoubleType(), vector.lanes)
    return SimdType(types.float64, vector.lanes)(vector), lambda _, builder, __, values: builder.fpext(
        values[0], result
    )


@primitive
def where(_typing: Any, condition: Any, chosen: Any, otherwise: Any) -> Any:
    vector = _common_vector(chosen, otherwise)
    assert vector is not None

    def emit(context: Any, builder: Any, _: Any, values: Any) -> Any:
        left = as_vector(context, builder, values[1], chosen, vector)
        return builder.select(values[0], left, as_vector(context, builder, values[2], otherwise, vector))

    return vector(condition, chosen, otherwise), emit


@primitive
def bits(_typing: Any, condition: Any) -> Any:
    """A comparison's lanes as the bits of an integer, the first lane lowest."""

    def emit(_: Any, builder: Any, __: Any, values: Any) -> Any:
        return builder.zext(builder.bitcast(values[0], ir.IntType(condition.lanes)), ir.IntType(64))

    return types.int64(condition), emit


def _lanewise(name: str) -> Callable[..., Any]:
    def typer(_typing: Any, vector: Any) -> Any:
        full_name = f"{name}.v{vector.lanes}f{vector.dtype.bitwidth}"
        return vector(vector), lambda _, builder, __, values: _call(builder, full_name, values[0].type, *values)

    return primitive(typer)


sqrt = _lanewise("llvm.sqrt")
magnitude = _lanewise("llvm.fabs")


def emit_total(builder: Any, vector: SimdType, value: Any) -> Any:
    name, scalar = f"llvm.vector.reduce.fadd.v{vector.lanes}f{vector.dtype.bitwidth}", value.type.element
    return _call(builder, name, scalar, scalar(-0.0), value, fastmath=("reassoc", "nsz"))


@primitive
def total(_typing: Any, vector: Any) -> Any:
    """The sum of the lanes."""
    return vector.dtype(vector), lambda _, builder, __, values: emit_total(builder, vector, values[0])


@primitive
def greatest(_typing: Any, vector: Any) -> Any:
    """The largest of the lanes, none of which may be NaN."""
    name = f"llvm.vector.reduce.fmax.v{vector.lanes}f{vector.dtype.bitwidth}"
    return vector.dtype(vector), lambda _, builder, __, values: _call(
        builder, name, values[0].type.element, values[0], fastmath=("nnan", "nsz")
    )


@primitive
def rough_rsqrt(_typing: Any, vector: Any) -> Any:
    """1 / sqrt of float32 lanes, to 11 bits or better."""

    def emit(_: Any, builder: Any, __: Any, values: Any) -> Any:
        (square,) = values
        if vector.lanes == 16:
            unmasked = ir.Constant(square.type, None), ir.IntType(16)(-1)
            return _call(builder, "llvm.x86.avx512.rsqrt14.ps.512", square.type, square, *unmasked)
        if "+avx" in FEATURES:
            return _call(builder, "llvm.x86.avx.rsqrt.ps.256", square.type, square)
        root = _call(builder, f"llvm.sqrt.v{vector.lanes}f32", square.type, square)
        return builder.fdiv(ir.Constant(square.type, [1.0] * vector.lanes), root)

    return vector(vector), emit
