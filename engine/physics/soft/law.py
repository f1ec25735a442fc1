"""The force between two bodies that overlap.

The spring is stated by y(overlap), the closing speed that it would stop at that overlap. The pair is pushed apart
with the acceleration y' (y + 2 zeta v), where v is its closing speed. With time counted in units of 1 / y', that is a
linear oscillator of damping ratio zeta whatever y is, so the restitution does not depend on the speed.

Here y is close to u sinh(overlap / depth). The spring is linear up to the usual depth, and stiffens beyond it, so
that a blow 10,000 times as fast as u goes only 12 times as deep.
"""

import functools
import math

from gravwell.engine.numerics.jit import inline_kernel
from gravwell.engine.numerics.simd import Lanes

OVERLAP = 0.01  # the usual depth, in radii of the smaller body
_MOST_DAMPING = 4.0  # which leaves a restitution of 0.014


@inline_kernel
def spring(s: Lanes) -> tuple[Lanes, Lanes]:
    """y / u and its slope, at an overlap of s depths."""
    term = s * s * (1 / 18)
    factor = 1 + term
    squared = factor * factor
    return s * factor * squared, squared * (1 + 7 * term)


def restitution_of(zeta: float) -> float:
    """For a dashpot that never pulls (Schwager & Pöschel 2008)."""
    if zeta == 1:
        return math.exp(-2)
    angle = math.acos(zeta) if zeta < 1 else math.acosh(zeta)
    return math.exp(-2 * zeta * angle / math.sqrt(abs(1 - zeta**2)))


@functools.lru_cache(maxsize=16)
def damping_ratio(restitution: float) -> float:
    low, high = 0.0, _MOST_DAMPING
    for _ in range(40):
        middle = (low + high) / 2
        low, high = (middle, high) if restitution_of(middle) > restitution else (low, middle)
    return low
