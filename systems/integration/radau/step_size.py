"""How long a Gauss-Radau substep may be, judged from the polynomial of the one just tried."""

import math

import numpy as np

from gravwell.engine.numerics.arrays import Floats
from gravwell.engine.numerics.jit import lean_kernel
from gravwell.engine.numerics.vectors import square, vector_at
from gravwell.systems.integration.radau.collocation import DEGREE

SHARE_OF_TIMESCALE = (5040 * 1e-9) ** (1 / 7)  # IAS15's epsilon = 1e-9
WEAKEST_PULL = 1e-3  # of the strongest: a smaller acceleration may be mostly the rounding of pulls that cancel
WEAKEST_KICK = 1e-10  # of a body's speed, in one substep
JUMP = 1e-6  # of a body's acceleration; smooth forces miss their polynomial by a hundredth of this
HARMLESS_JUMP = 1e-13  # of a body's speed, in one substep


@lean_kernel
def longest_step(h: float, b: Floats, start: Floats, end: Floats, velocity: Floats) -> float:
    """From the accelerations at both ends and the velocity at the second. NaN if the state is not finite."""
    strongest = 0.0
    for body in range(len(end)):
        strongest = max(strongest, square(vector_at(end, body)))
    shortest = np.inf  # the squared timescale, in substeps
    for body in range(len(end)):
        a2 = square(vector_at(end, body)) + WEAKEST_PULL**2 * strongest
        a2 += (WEAKEST_KICK / h) ** 2 * square(vector_at(velocity, body))
        jerk2 = snap2 = sixth2 = seventh2 = 0.0
        for i in range(3 * body, 3 * body + 3):
            jerk = snap = 0.0
            for k in range(DEGREE):
                jerk += (k + 1) * b[k, i]
                snap += (k + 1) * k * b[k, i]
            jerk2 += jerk * jerk
            snap2 += snap * snap
            sixth2 += (720 * b[5, i]) ** 2
            seventh2 += (5040 * b[6, i]) ** 2
        if not math.isfinite(a2 + jerk2):
            return np.nan
        timescale2 = 2 * a2 / (jerk2 + math.sqrt(snap2) * math.sqrt(a2))  # Pham, Rein & Spiegel (2024)
        if timescale2 < shortest:
            # That rule falls to zero where an acceleration passes through zero. The highest derivatives do not.
            a2 = max(a2, square(vector_at(start, body)))
            shortest = min(shortest, max(timescale2, min((a2 / sixth2) ** (1 / 6), (a2 / seventh2) ** (1 / 7))))
    return SHARE_OF_TIMESCALE * math.sqrt(shortest) * abs(h)


@lean_kernel
def force_jumps(h: float, b: Floats, start: Floats, end: Floats, velocity: Floats) -> bool:
    """Whether a force has switched on or off: then the polynomial misses the acceleration at the end."""
    strongest = 0.0
    for body in range(len(end)):
        strongest = max(strongest, square(vector_at(end, body)))
    for body in range(len(end)):
        miss2 = 0.0
        for axis in range(3):
            miss = start[body, axis] - end[body, axis]
            for k in range(DEGREE):
                miss += b[k, 3 * body + axis]
            miss2 += miss * miss
        a2 = square(vector_at(start, body)) + square(vector_at(end, body)) + WEAKEST_PULL**2 * strongest
        if miss2 > JUMP**2 * a2 and miss2 > (HARMLESS_JUMP / h) ** 2 * square(vector_at(velocity, body)):
            return True
    return False
