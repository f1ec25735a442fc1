"""How the kernels hold bodies: a row of eight numbers each, so that one fetch brings a neighbour whole.

Eight bodies that are near each other make a block, and each has a lane of the block's vectors.
"""

from typing import Any, NamedTuple

import numpy as np
from llvmlite import ir
from numba.core import cgutils
from numpy.typing import NDArray

from gravwell.engine.numerics.arrays import Floats, Ints
from gravwell.engine.numerics.jit import inline_kernel
from gravwell.engine.numerics.lanes import WIDTH
from gravwell.engine.numerics.simd import Lanes, load_eight, primitive, store
from gravwell.engine.numerics.simd_scalar import prefetch

POSITION, VELOCITY, RADIUS, MASS = slice(0, 3), slice(3, 6), 6, 7
"""Of a body's state. A wall is the inside of a sphere, and has a negative radius."""
FIELD, SMOOTH_FIELD, SIZE, ESCAPE_SPEED = slice(0, 3), slice(3, 6), 6, 7
"""Of its traits: its acceleration by all but contacts; the part of that which its neighbours share; its radius or,
for a point, a typical one; and its own escape speed, or infinity if it has none."""

NEARLY_ZERO = 1e-200  # keeps a body's distance from itself, which fills spare lanes, from being divided by

Eight = tuple[Lanes, ...]


class Neighbours(NamedTuple):
    """A block has some rows of these tables, in which each lane lists one body's neighbours, and then that body."""

    rows: Ints
    """(blocks, 2): its first, and one past its last."""
    partners: NDArray[np.int32]
    per_depth: NDArray[np.float32]
    """One over the pair's usual overlap."""
    speed: NDArray[np.float32]
    """The closing speed that gives about that overlap."""


@primitive
def _transposed(_typing: Any, vectors: Any) -> Any:
    def emit(context: Any, builder: Any, _: Any, values: Any) -> Any:
        rows = cgutils.unpack_tuple(builder, values[0])
        for bit in (4, 2, 1):  # swap this bit of the row's number with that of the lane's
            low = [WIDTH + lane - bit if lane & bit else lane for lane in range(WIDTH)]
            masks = [ir.Constant(ir.VectorType(cgutils.int32_t, WIDTH), [at + by for at in low]) for by in (0, bit)]
            rows = [builder.shuffle_vector(rows[k & ~bit], rows[k | bit], masks[k & bit > 0]) for k in range(WIDTH)]
        return context.make_tuple(builder, vectors, rows)

    return vectors(vectors), emit


@inline_kernel
def _columns(table: Floats, a: int, b: int, c: int, d: int, e: int, f: int, g: int, h: int) -> Eight:
    first = load_eight(table, a, 0), load_eight(table, b, 0), load_eight(table, c, 0), load_eight(table, d, 0)
    last = load_eight(table, e, 0), load_eight(table, f, 0), load_eight(table, g, 0), load_eight(table, h, 0)
    return _transposed(first + last)  # type: ignore[no-any-return]


@inline_kernel
def of_block(table: Floats, block: int) -> Eight:
    """Each column of the table, for a block's bodies."""
    k = WIDTH * block
    return _columns(table, k, k + 1, k + 2, k + 3, k + 4, k + 5, k + 6, k + 7)


@inline_kernel
def of_partners(table: Floats, partners: Any, row: int) -> Eight:
    p, k = partners, np.uint64(row)
    return _columns(table, p[k, 0], p[k, 1], p[k, 2], p[k, 3], p[k, 4], p[k, 5], p[k, 6], p[k, 7])


@inline_kernel
def prefetch_partners(table: Floats, partners: Any, row: int) -> None:
    for lane in range(WIDTH):
        prefetch(table, partners[row, lane])


@inline_kernel
def put_block(table: Floats, block: int, columns: Eight) -> None:
    rows = _transposed(columns)
    for lane in range(WIDTH):
        store(table, WIDTH * block + lane, 0, rows[lane])
