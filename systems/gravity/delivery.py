"""Finishes a group's field, and writes it in the world's order."""

import math
from typing import NamedTuple

import numpy as np

from gravwell.engine.numerics.arrays import Floats
from gravwell.engine.numerics.jit import inline_kernel
from gravwell.engine.numerics.simd import LANES, greatest, load, splat, total, where
from gravwell.systems.gravity.division import body_range
from gravwell.systems.gravity.near import AX, AY, AZ, PSI
from gravwell.systems.gravity.octree import MASS, Octree, X, Y, Z, point
from gravwell.systems.gravity.sink import lane_numbers
from gravwell.systems.gravity.sorting import row_of
from gravwell.systems.gravity.tolerance import ASSUMED, FLOOR, LEAST, MISS_RATE, RISK

ROW = 4  # of the table of heavy bodies, after their places and masses: where each is in the world


class Results(NamedTuple):
    """`gm` is G times the tree's unit of mass. `potential` may be empty."""

    heavy: Floats
    gm: float
    scales: Floats
    acceleration: Floats
    potential: Floats


@inline_kernel
def deliver(tree: Octree, cell: int, field: Floats, softening: float, results: Results) -> None:
    """Add the heavy bodies' field, write the results, and check the group's scale against them."""
    heavy, gm, scales, acceleration, potential = results
    start, stop = body_range(tree.links, cell)
    for member in range(np.uint64(stop - start)):
        body = np.uint64(start) + np.uint64(member)
        psi, ax, ay, az = field[PSI, member], field[AX, member], field[AY, member], field[AZ, member]
        row = row_of(tree.keys, body)
        for source in range(heavy.shape[1]):
            if heavy[ROW, source] != row:
                x, y, z = point(tree.bodies, body)
                dx, dy, dz = heavy[X, source] - x, heavy[Y, source] - y, heavy[Z, source] - z
                inverse = 1 / math.sqrt(dx * dx + dy * dy + dz * dz + softening * softening)
                depth = heavy[MASS, source] * inverse
                pull = depth * inverse * inverse
                psi, ax, ay, az = psi + depth, ax + pull * dx, ay + pull * dy, az + pull * dz
                field[AX, member], field[AY, member], field[AZ, member] = ax, ay, az
        acceleration[row, 0], acceleration[row, 1], acceleration[row, 2] = gm * ax, gm * ay, gm * az
        if len(potential):
            potential[row] = -gm * psi

    group = tree.group_of[cell]
    assumed2, floor2 = scales[ASSUMED, group] ** 2, scales[FLOOR, group] ** 2
    least2, risk = splat(np.inf), splat(0.0)
    for first in range(0, stop - start, LANES):
        size2 = load(field, AX, first) * load(field, AX, first)
        for axis in (AY, AZ):
            size2 += load(field, axis, first) * load(field, axis, first)
        size2 = where(lane_numbers() < stop - start - first, where(size2 > floor2, size2, floor2), np.inf)
        shortfall2 = assumed2 / size2
        misses = MISS_RATE * shortfall2 * shortfall2
        least2, risk = where(size2 < least2, size2, least2), risk + where(misses < 1, misses, 1)
    scales[LEAST, group], scales[RISK, group] = math.sqrt(-greatest(0 - least2)), total(risk)
