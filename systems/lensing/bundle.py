"""A bundle: LANES rays in one flat float32 array of rows, which loops without branches turn into SIMD.

Rows are at fixed offsets, so that the compiler can prove that they do not overlap. A ray's value is at
`bundle[ROW + lane]`, and a point's at `bundle[POINT + X + lane]`.
"""

import numpy as np
from numpy import float32 as f32

from gravwell.engine.numerics.alignment import aligned_zeros
from gravwell.engine.numerics.arrays import Floats32
from gravwell.engine.numerics.jit import INNER, LEAN, kernel

ray_kernel = kernel(**LEAN, fastmath=True)
inline_kernel = kernel(**INNER, fastmath=True, forceinline=True)

LANES = 64
CROSSINGS = 6  # passages through the disk's plane that are kept; later ones replace the last
UNFINISHED, CAPTURED, ESCAPED, STOPPED = 0, 1, 2, 3

# The caller fills the first three rows; the next four, SKY and the crossings are the results.
RIGHT, UP, FORWARD, FATE, ENERGY, LAMBDA, CROSSED = range(0, 7 * LANES, LANES)
L_SQUARED, SWIRL, QUADRATIC, CUBIC, LONGEST, TAKEN, CROSSING = range(7 * LANES, 14 * LANES, LANES)

# A point has five rows: 1/r, a unit vector, and an angle by which that is still to be turned about z.
U, X, Y, Z, PSI = range(0, 5 * LANES, LANES)
POINT = 5 * LANES
PLACE, VELOCITY, LAST_PLACE, LAST_VELOCITY, FOUND, SKY, K1, K2, K3, K4, K5, _FIRST_CROSSING = range(
    14 * LANES, 14 * LANES + 12 * POINT, POINT
)
_SIZE = _FIRST_CROSSING + CROSSINGS * POINT

Offset = int | np.int64  # numba would compile a kernel again for each plain constant that it is passed
Quad = tuple[f32, f32, f32, f32]  # u, x, y, z, or their derivatives


def new_bundles(count: int) -> Floats32:
    """One in each row, starting on a cache line."""
    return aligned_zeros((count, _SIZE), f32)


@inline_kernel
def crossing_at(order: int) -> int:
    """The point of the rays' first (0), second, ... passage through the plane."""
    return _FIRST_CROSSING + order * POINT


@inline_kernel
def load(bundle: Floats32, at: int) -> Quad:
    return bundle[at + U], bundle[at + X], bundle[at + Y], bundle[at + Z]


@inline_kernel
def store(bundle: Floats32, at: Offset, vector: Quad) -> None:
    bundle[at + U], bundle[at + X], bundle[at + Y], bundle[at + Z] = vector


@inline_kernel
def add_scaled(base: Quad, scale: f32, by: Quad) -> Quad:
    return base[0] + scale * by[0], base[1] + scale * by[1], base[2] + scale * by[2], base[3] + scale * by[3]
