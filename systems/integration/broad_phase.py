"""A quick test of whether any two bodies can touch during a substep. It never says no wrongly."""

from typing import NamedTuple

import numpy as np

from gravwell.engine.numerics.arrays import Floats, Ints
from gravwell.engine.numerics.hermite import piece_coefficients
from gravwell.engine.numerics.jit import lean_kernel
from gravwell.engine.numerics.vectors import norm
from gravwell.engine.physics.paths.separation import distance_to_chord
from gravwell.systems.integration.method import Knots

BULGES = (0.25, 0.385, 0.473, 0.535)  # the most that s - s^k reaches on [0, 1], for k = 2 to 5
MARGIN = 1e-6  # of the radii, for the tolerance that contact systems allow


class Spheres(NamedTuple):
    radii: Floats
    """Empty if nothing can touch."""
    curves: Floats
    """(N, 3, 6): each coordinate's polynomial."""
    extents: Floats
    """(N, 2): the least and greatest x that each sphere reaches."""
    order: Ints
    """Rows by least x. It changes little from one substep to the next."""

    @classmethod
    def around(cls, position: Floats, radii: Floats | None) -> "Spheres":
        radii = np.empty(0) if radii is None else radii * (1 + MARGIN)
        count = len(radii)
        return cls(radii, np.empty((count, 3, 6)), np.empty((count, 2)), position[:count, 0].argsort())


@lean_kernel
def may_touch(knots: Knots, piece: int, spheres: Spheres) -> bool:
    radii, curves, extents, order = spheres
    for row in range(len(radii)):
        for axis in range(3):
            c = piece_coefficients(knots[0], knots[1], knots[2], knots[3], piece, row, axis)
            for k in range(6):
                curves[row, axis, k] = c[k]
        reach = radii[row]
        for k in range(4):
            reach += BULGES[k] * abs(curves[row, 0, k + 2])
        first, last = knots.positions[piece, row, 0], knots.positions[piece + 1, row, 0]
        extents[row, 0], extents[row, 1] = min(first, last) - reach, max(first, last) + reach
    _sort(order, extents)
    for place in range(len(order)):
        i = order[place]
        for j in order[place + 1 :]:
            if extents[j, 0] > extents[i, 1]:
                break
            if radii[i] + radii[j] > 0 and _least_distance(curves, i, j) <= radii[i] + radii[j]:
                return True
    return False


@lean_kernel
def _sort(order: Ints, extents: Floats) -> None:
    for place in range(1, len(order)):
        while place and extents[order[place], 0] < extents[order[place - 1], 0]:
            order[place], order[place - 1] = order[place - 1], order[place]
            place -= 1


@lean_kernel
def _least_distance(curves: Floats, i: int, j: int) -> float:
    """A lower bound: the distance to the chord of the relative path, less the most that the path strays from it."""
    sx, cx, bx = _chord(curves, i, j, 0)
    sy, cy, by = _chord(curves, i, j, 1)
    sz, cz, bz = _chord(curves, i, j, 2)
    return distance_to_chord((sx, sy, sz), (cx, cy, cz)) - norm((bx, by, bz))


@lean_kernel
def _chord(curves: Floats, i: int, j: int, axis: int) -> tuple[float, float, float]:
    """Along one axis: where the relative path starts, how far it moves, and how far it can bulge."""
    shift, bulge = curves[j, axis, 1] - curves[i, axis, 1], 0.0
    for k in range(4):
        term = curves[j, axis, k + 2] - curves[i, axis, k + 2]
        shift += term
        bulge += BULGES[k] * abs(term)
    return curves[j, axis, 0] - curves[i, axis, 0], shift, bulge
