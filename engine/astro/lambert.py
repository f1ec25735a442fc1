"""Lambert's problem in universal variables, within one revolution (Bate, Mueller and White 1971, section 5.3)."""

import math

import numpy as np

from gravwell.engine.astro.kepler import stiefel
from gravwell.engine.numerics.arrays import Floats

_FASTEST = -400.0  # the lowest z, which is minus the square of the hyperbolic anomaly that is swept


def departure_velocity(start: Floats, end: Floats, time: float, mu: float, long_way: bool = False) -> Floats | None:
    """That which carries a body between two positions, measured from its primary, in a time.

    None where they lie on opposite sides of the primary, or no such orbit is found.
    """
    r1, r2 = math.hypot(*start), math.hypot(*end)
    span = math.sqrt(max(r1 * r2 + float(start @ end), 0)) * (-1 if long_way else 1)
    if abs(span) < 1e-6 * math.sqrt(r1 * r2):
        return None
    low, high = _FASTEST, math.tau**2 * (1 - 1e-12)  # at a whole turn, c is zero
    for _ in range(60):  # the time of flight rises with z
        z = (low + high) / 2
        _, c, s = stiefel(z, 1.0)
        y = r1 + r2 + span * (z * s - 1) / math.sqrt(c)
        flight = ((y / c) ** 1.5 * s + span * math.sqrt(y)) / math.sqrt(mu) if y > 0 else 0.0
        if abs(flight - time) < 1e-10 * time:
            break
        low, high = (z, high) if flight < time else (low, z)
    if abs(flight - time) > 1e-3 * time:
        return None
    return np.asarray((end - (1 - y / r1) * start) / (span * math.sqrt(y / mu)))
