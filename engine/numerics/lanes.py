"""Vectors in space for eight bodies at once, in tables with a column for each body. `vectors` has the arithmetic."""

from gravwell.engine.numerics.arrays import Floats
from gravwell.engine.numerics.jit import inline_kernel
from gravwell.engine.numerics.simd import Lanes, load_eight, splat_eight, store, where
from gravwell.engine.numerics.vectors import Triple

WIDTH = 8


@inline_kernel
def eight(table: Floats, field: int, slot: int) -> Triple:
    return load_eight(table, field, slot), load_eight(table, field + 1, slot), load_eight(table, field + 2, slot)


@inline_kernel
def put_eight(table: Floats, field: int, slot: int, u: Triple) -> None:
    store(table, field, slot, u[0])
    store(table, field + 1, slot, u[1])
    store(table, field + 2, slot, u[2])


@inline_kernel
def put_where(chosen: Lanes, table: Floats, field: int, slot: int, u: Triple) -> None:
    old = eight(table, field, slot)
    put_eight(
        table, field, slot, (where(chosen, u[0], old[0]), where(chosen, u[1], old[1]), where(chosen, u[2], old[2]))
    )


@inline_kernel
def one(table: Floats, field: int, slot: int) -> Triple:
    return table[field, slot], table[field + 1, slot], table[field + 2, slot]


@inline_kernel
def put_one(table: Floats, field: int, slot: int, u: Triple) -> None:
    table[field, slot], table[field + 1, slot], table[field + 2, slot] = u


@inline_kernel
def in_every_lane(u: Triple) -> Triple:
    return splat_eight(u[0]), splat_eight(u[1]), splat_eight(u[2])


@inline_kernel
def repeated(table: Floats, field: int, slot: int) -> Triple:
    return in_every_lane(one(table, field, slot))


@inline_kernel
def larger(first: Lanes, second: Lanes) -> Lanes:
    """The second, if either is NaN."""
    return where(first > second, first, second)


@inline_kernel
def smaller(first: Lanes, second: Lanes) -> Lanes:
    return where(first < second, first, second)
