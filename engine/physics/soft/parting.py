"""Moves apart the bodies that have been put deep into each other, whose springs would otherwise blow them up."""

import math

import numpy as np

from gravwell.engine.errors import SimulationError
from gravwell.engine.numerics.arrays import Floats
from gravwell.engine.numerics.jit import lean_kernel
from gravwell.engine.numerics.lanes import WIDTH
from gravwell.engine.numerics.vectors import add_to_row, norm, offset
from gravwell.engine.physics.soft.law import spring
from gravwell.engine.physics.soft.spheres import TOO_CROWDED, Spheres
from gravwell.engine.physics.soft.tables import ESCAPE_SPEED, MASS, RADIUS, SIZE, Neighbours

_SWEEPS, _MOST_LISTS = 16, 1000
_CLEAR = 0.5  # depths are left between a pair
_HEAVIEST_LOAD = 2.0  # in a pile of N bodies, y is below this times sqrt(overlap) cbrt(N) escape speeds


def part(spheres: Spheres, fastest: float) -> bool:
    """Overlaps stay if a closing speed of `fastest`, or the weight of a pile, explains them. True if any did not."""
    for lists in range(_MOST_LISTS):
        if (neighbours := spheres.neighbours(0.0)) is None:
            break
        if not lists:
            listed = WIDTH * int(np.count_nonzero(neighbours.rows[:, 1] > neighbours.rows[:, 0]))
            load = _HEAVIEST_LOAD * math.sqrt(spheres.springs.overlap) * math.cbrt(min(listed, spheres.count))
        if not _sweep(spheres.states, spheres.traits, neighbours, *spheres.springs, load, fastest):
            return lists > 0
    raise SimulationError(TOO_CROWDED)


@lean_kernel
def _sweep(
    states: Floats,
    traits: Floats,
    neighbours: Neighbours,
    overlap: float,
    least_speed: float,
    least_rate: float,
    load: float,
    fastest: float,
) -> bool:
    """Pair by pair, about their centre of mass."""
    for sweep in range(_SWEEPS):
        has_moved = False
        for i in range(WIDTH * len(neighbours.rows)):
            for row in range(neighbours.rows[i // WIDTH, 0], neighbours.rows[i // WIDTH, 1]):
                j = neighbours.partners[row, i % WIDTH]
                if j <= i:
                    continue
                r = offset(states, j, i)
                distance = math.copysign(norm(r), states[j, RADIUS])
                depth = overlap * min(traits[i, SIZE], traits[j, SIZE])
                excess = states[i, RADIUS] + states[j, RADIUS] - distance
                if excess <= 1e-3 * depth:
                    continue
                escape = min(traits[i, ESCAPE_SPEED], traits[j, ESCAPE_SPEED])
                speed = math.hypot(escape if escape < np.inf else least_rate * depth, least_speed)
                if speed * spring(excess / depth)[0] <= max(fastest, load * escape if escape < np.inf else 0.0):
                    continue
                if not distance:  # any direction will do, if pairs differ
                    r = math.sin(i + 3.0 * j), math.cos(2.0 * i + j), math.sin(5.0 * i - j)
                    distance = norm(r)
                shift = (excess + _CLEAR * depth) / distance / (states[i, MASS] + states[j, MASS])
                add_to_row(states, i, shift * states[j, MASS], r)
                add_to_row(states, j, -shift * states[i, MASS], r)
                has_moved = True
        if not has_moved:
            return sweep > 0
    return True
