"""Run a formula's Python loops, dictionaries and recursion at compile time, leaving only its arithmetic."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils

from gravwell.engine.numerics.simd import FUSE, SimdType, as_vector, item_address, primitive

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
            if isinstance(number, SimdType):
                given = [as_vector(context, builder, value, coefficients.dtype, number) for value in given]
            traced = formula(*([_Traced(builder, value) for value in group] for group in (given, unknowns)))
            return context.make_tuple(builder, signature.return_type, [result.value for result in traced])

        return types.UniTuple(number, results)(coefficients, variables), emit

    typer.__module__ = formula.__module__  # so that editing the formula outdates the cached kernels that use it
    return primitive(typer)


def _row_addresses(context: Any, builder: Any, table: Any, values: Any, length: int) -> list[Any]:
    """Of `table[row, :length]`, given as a call's first two arguments."""
    return [item_address(context, builder, table, *values[:2], values[1].type(column)) for column in range(length)]


def tuple_reader(length: int) -> Callable[..., Any]:
    """A function for kernels: `read(table, row)` is the first `length` values of that row, as a tuple."""

    def typer(_typing: Any, table: Any, row: Any) -> Any:
        def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            addresses = _row_addresses(context, builder, table, values, length)
            return context.make_tuple(builder, signature.return_type, [builder.load(at) for at in addresses])

        return types.UniTuple(table.dtype, length)(table, types.intp), emit

    return primitive(typer)


@primitive
def write_tuple(_typing: Any, table: Any, row: Any, numbers: Any) -> Any:
    """`table[row, : len(numbers)] = numbers`. A loop would index the tuple by a jump table."""

    def emit(context: Any, builder: Any, _: Any, values: Any) -> Any:
        addresses = _row_addresses(context, builder, table, values, len(numbers))
        for address, number in zip(addresses, cgutils.unpack_tuple(builder, values[2]), strict=True):
            builder.store(number, address)

    return types.void(table, types.intp, numbers), emit


def accumulating(formula: Callable[[Sequence[Any]], Iterable[tuple[int, Iterable[Any]]]]) -> Callable[..., Any]:
    """A function for kernels, `add(sums, variables)`, for more sums of vectors than there are registers.

    `formula(variables)` yields a row of `sums`, which is one vector wide, and the terms to add to it.
    """

    def typer(_typing: Any, sums: Any, variables: Any) -> Any:
        def emit(context: Any, builder: Any, _: Any, values: Any) -> Any:
            builder.fence("seq_cst", "singlethread")  # no instruction; LLVM would keep a second copy on the stack
            array = context.make_array(sums)(context, builder, values[0])
            rows = builder.bitcast(array.data, context.get_value_type(variables.dtype).as_pointer())
            for row, terms in formula([_Traced(builder, value) for value in cgutils.unpack_tuple(builder, values[1])]):
                if context.enable_boundscheck:
                    last = cgutils.intp_t((row + 1) * variables.dtype.lanes - 1)
                    cgutils.do_boundscheck(context, builder, last, array.nitems)
                address = builder.gep(rows, [cgutils.intp_t(row)])
                builder.store(sum(terms, _Traced(builder, builder.load(address, align=4))).value, address, align=4)

        return types.void(sums, variables), emit

    typer.__module__ = formula.__module__
    return primitive(typer)
