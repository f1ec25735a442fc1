"""The map's coordinates: a table with a column for each body, in blocks of eight that kernels take as vectors.

The star has the first block to itself. The planets, which are all other massive bodies, follow from the inside out, in
Jacobi coordinates. Massless bodies have blocks of their own, and each orbits either the star or the barycentre.
"""

from typing import Any, NamedTuple

import numpy as np

from gravwell.engine.numerics.alignment import aligned_zeros
from gravwell.engine.numerics.arrays import Floats, Ints
from gravwell.engine.numerics.jit import inline_kernel, inner_kernel
from gravwell.engine.numerics.lanes import WIDTH, eight, one, put_eight, put_one
from gravwell.engine.numerics.simd import load_eight
from gravwell.engine.numerics.vectors import add_scaled, minus, plus

BLOCK = WIDTH

# As NumPy's integers, indices do not make numba compile a kernel again for each.
_INDEX: list[Any] = list(np.arange(37))
STAR = _INDEX[0]

# The rows.
# The first of three: position and velocity about the body's centre, and what rounding has dropped from them.
# In the star's column they are the barycentre's.
X, V, LOST_X, LOST_V = _INDEX[0:12:3]
GM, MU, REACH = _INDEX[12:15]  # MU is that of the body's Kepler orbit, and for the star that of all bodies
ROW = _INDEX[15]  # the body's row in the world, or -1 in a spare column
SHARE = _INDEX[16]  # a planet's part of its MU; for a massless body, 1 if it orbits the barycentre
ADAPTIVE = _INDEX[17]  # 1 while the adaptive method has the body, and the column means nothing
KEPT = 18  # the rest are scratch
# Position and velocity about the star (in its column, the barycentre's), inertial acceleration, and the kick's rate.
HELIO_X, HELIO_V, PULL, KICK = _INDEX[18:30:3]
SHIFTED, SHIFTED_HELIO = _INDEX[30:36:3]  # the positions at which the kernel method kicks
ROUGH = _INDEX[36]  # 1 if one step cannot follow the body
ROWS = len(_INDEX)

_FAR = 1e50  # where spare columns rest


class Plan(NamedTuple):
    planets: int
    heavy: int
    """The blocks of the star and the planets, which lead any list of blocks."""
    dt: float
    closest: float
    """The least pericentre that the step can follow."""
    is_coarse: bool
    """Whether to do without the kernel method, and leave only the closest encounters to substeps."""


def blank_table(columns: int) -> Floats:
    table = aligned_zeros((ROWS, columns))
    table[X] = table[HELIO_X] = table[SHIFTED_HELIO] = _FAR
    return table


def lay_out(gm: Floats) -> Floats:
    """A table in which the adaptive method has every body."""
    star = int(gm.argmax())
    others = np.delete(np.arange(len(gm)), star)
    groups = np.array([star]), others[gm[others] != 0], others[gm[others] == 0]
    rows = np.concatenate([np.append(group, np.full(-len(group) % BLOCK, -1)) for group in groups])
    table = blank_table(len(rows))
    table[ROW], table[ADAPTIVE], table[GM] = rows, rows >= 0, np.where(rows >= 0, gm[rows], 0)
    return table


@inner_kernel
def to_heliocentric(table: Floats, plan: Plan, blocks: Ints, source: int, target: int) -> None:
    """From three rows of Jacobi coordinates, velocities or accelerations."""
    centre = 0.0, 0.0, 0.0
    for column in range(BLOCK, BLOCK + plan.planets):
        jacobi = one(table, source, column)
        put_one(table, target, column, plus(jacobi, centre))
        centre = add_scaled(centre, table[SHARE, column], jacobi)
    put_one(table, target, STAR, centre)
    for block in blocks[plan.heavy :]:
        own = eight(table, source, block)
        put_eight(table, target, block, add_scaled(own, load_eight(table, SHARE, block), centre))


@inner_kernel
def add_as_jacobi(table: Floats, plan: Plan, blocks: Ints, source: int, target: int) -> None:
    """From three rows of inertial ones."""
    centre = star = one(table, source, STAR)
    for column in range(BLOCK, BLOCK + plan.planets):
        jacobi = minus(one(table, source, column), centre)
        for axis in range(3):
            table[target + axis, column] += jacobi[axis]
        centre = add_scaled(centre, table[SHARE, column], jacobi)
    for axis in range(3):
        table[target + axis, STAR] += centre[axis]
    for block in blocks[plan.heavy :]:
        centres = add_scaled(star, load_eight(table, SHARE, block), minus(centre, star))
        own = eight(table, source, block)
        put_eight(table, target, block, minus(eight(table, target, block), minus(centres, own)))


@inline_kernel
def inertial(table: Floats, jacobi: int, heliocentric: int, column: int) -> float:
    """One coordinate, given the row that `to_heliocentric` read and the one that it wrote."""
    star = table[jacobi, STAR] - table[heliocentric, STAR]
    return float(star if column == STAR else star + table[heliocentric, column])
