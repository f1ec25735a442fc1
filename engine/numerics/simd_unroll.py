"""Run a formula's Python loops, dictionaries and recursion at compile time, leaving only its arithmetic."""

from collections.abc import Callable, Sequence
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils

from gravwell.engine.numerics.simd import FUSE, Vector, as_vector, emit_total, primitive

Formula = Callable[[Sequence[Any], Sequence[Any]], Sequence[Any]]


class _Traced:
    """Stands for a number while the formula runs, and emits an instruction for each sum and product."""

    def __init__(self, builder: Any, value: Any) -> None:
        self.builder, self.value = builder, value

    def _apply(self, instruction: Callable[..., Any], other: "_Traced | float") -> "_Traced":
        if isinstance(other, _Traced):
            operand = other.value
        else:
            kind = self.value.type
            operand = kind([float(other)] * kind.count if isinstance(kind, ir.VectorType) else float(other))
        return _Traced(self.builder, instruction(self.value, operand, flags=FUSE))

    def __add__(self, other: "_Traced | float") -> "_Traced":
        return self._apply(self.builder.fadd, other)

    def __mul__(self, other: "_Traced | float") -> "_Traced":
        return self._apply(self.builder.fmul, other)

    __radd__ = __add__
    __rmul__ = __mul__


def unrolled(formula: Formula, results: int) -> Callable[..., Any]:
    """Make `formula(coefficients, variables)` callable from kernels. It takes two tuples and returns one.

    The variables are all vectors or all scalars, and so are the results.
    """

    def typer(_typing: Any, coefficients: Any, variables: Any) -> Any:
        number = variables.dtype

        def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            given, unknowns = (cgutils.unpack_tuple(builder, value) for value in values)
            if isinstance(number, Vector):
                given = [as_vector(context, builder, value, coefficients.dtype, number) for value in given]
            traced = formula(*([_Traced(builder, value) for value in group] for group in (given, unknowns)))
            return context.make_tuple(builder, signature.return_type, [result.value for result in traced])

        return types.UniTuple(number, results)(coefficients, variables), emit

    typer.__module__ = formula.__module__  # so that editing the formula outdates the cached kernels that use it
    return primitive(typer)


def _row_addresses(context: Any, builder: Any, table: Any, values: Any, length: int) -> list[Any]:
    """Of `table[row, :length]`, given as a call's first two arguments."""
    array, row = context.make_array(table)(context, builder, values[0]), values[1]
    checked = context.enable_boundscheck
    return [
        cgutils.get_item_pointer(context, builder, table, array, [row, row.type(column)], boundscheck=checked)
        for column in range(length)
    ]


def tuple_reader(length: int) -> Callable[..., Any]:
    """A function for kernels: `read(table, row)` is the first `length` values of that row, as a tuple."""

    def typer(_typing: Any, table: Any, row: Any) -> Any:
        def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            addresses = _row_addresses(context, builder, table, values, length)
            return context.make_tuple(builder, signature.return_type, [builder.load(at) for at in addresses])

        return types.UniTuple(table.dtype, length)(table, types.intp), emit

    return primitive(typer)


@primitive
def write_totals(_typing: Any, table: Any, row: Any, scalars: Any, vectors: Any) -> Any:
    """`table[row, k] = scalars[k] + total(vectors[k])`. A loop would index the tuples by a jump table."""

    def emit(context: Any, builder: Any, _: Any, values: Any) -> Any:
        addresses = _row_addresses(context, builder, table, values, len(scalars))
        for address, scalar, vector in zip(
            addresses, *(cgutils.unpack_tuple(builder, v) for v in values[2:]), strict=True
        ):
            builder.store(builder.fadd(scalar, emit_total(builder, vectors.dtype, vector)), address)

    return types.void(table, types.intp, scalars, vectors), emit


def tuple_of_zeros(length: int) -> Callable[..., Any]:
    """A function for kernels that returns `length` float32 vectors of zeros."""
    zeros = types.UniTuple(Vector(types.float32), length)
    return primitive(lambda _typing: (zeros(), lambda context, *_: context.get_constant_null(zeros)))
