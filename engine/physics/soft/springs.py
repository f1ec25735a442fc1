"""Gives each pair of neighbours its spring, and finds the step that the contacts to come will need."""

from typing import NamedTuple

import numpy as np

from gravwell.engine.numerics.arrays import Floats
from gravwell.engine.numerics.jit import lean_kernel
from gravwell.engine.numerics.lanes import larger, smaller
from gravwell.engine.numerics.simd import greatest, magnitude, single, splat_eight, sqrt, store, total, where
from gravwell.engine.numerics.threads import in_parallel, share
from gravwell.engine.numerics.vectors import dot, minus, square
from gravwell.engine.physics.soft.law import spring
from gravwell.engine.physics.soft.tables import NEARLY_ZERO, Neighbours, of_block, of_partners

MOST_STEPS = 128  # before the springs are set again
# Radians of a spring's swing in one step. A gentle contact lasts 26 steps, and a steady load need only be stable.
_TURN_AT_ONSET, _TURN_AT_PEAK, _TURN_AT_REST = 0.12, 0.38, 0.65
_GRAZE = 4.0  # depths: a pair that will miss by less is taken to touch


class Springs(NamedTuple):
    overlap: float
    """The usual depth, in radii of the smaller body."""
    least_speed: float
    """Joins each pair's own speed, the lesser of their escape speeds, where that is too little for the scene."""
    least_rate: float
    """The angular frequency of a spring that has no speed of its own."""


class Forecast(NamedTuple):
    pace: float
    """Steps in unit time."""
    fastest: float
    """The greatest closing speed that a contact has, or will have, at zero overlap."""
    outrunning: float
    """The same, of the pairs that close at over twice their spring's speed."""
    blow: float
    """The energy of the hardest of those."""
    compliance: float
    """The energy in the springs grows by this times the square of `least_speed`."""


def set_springs(
    states: Floats, traits: Floats, neighbours: Neighbours, springs: Springs, span: float, threads: int
) -> Forecast:
    found = np.empty((len(neighbours.rows), len(Forecast._fields)))
    in_parallel(_set_springs, threads, states, traits, neighbours, springs, span, found)
    return Forecast._make([*found[:, :-1].max(axis=0).tolist(), float(found[:, -1].sum())])


@lean_kernel
def _set_springs(
    part: int,
    parts: int,
    states: Floats,
    traits: Floats,
    neighbours: Neighbours,
    springs: Springs,
    span: float,
    found: Floats,
) -> None:
    zero = splat_eight(0.0)
    first, stop = share(part, parts, 0, len(found))
    for block in range(first, stop):
        own, own_traits = of_block(states, block), of_block(traits, block)
        pace = fastest = outrunning = blow = compliance = zero
        for row in range(neighbours.rows[block, 0], neighbours.rows[block, 1]):
            other = of_partners(states, neighbours.partners, row)
            other_traits = of_partners(traits, neighbours.partners, row)
            offset, motion = minus(own[:3], other[:3]), minus(own[3:6], other[3:6])
            is_pair, side = square(offset) > 0.0, where(other[6] < 0.0, zero - 1.0, 1.0)
            distance = sqrt(square(offset) + NEARLY_ZERO)
            per_distance, depth = side / distance, springs.overlap * smaller(own_traits[6], other_traits[6])
            per_depth, own_speed = where(is_pair, 1.0 / depth, 0.0), smaller(own_traits[7], other_traits[7])
            own_speed = where(own_speed < np.inf, own_speed, springs.least_rate * depth)
            speed = where(is_pair, sqrt(own_speed * own_speed + springs.least_speed**2), 0.0)
            store(neighbours.per_depth, row, 0, single(per_depth))
            store(neighbours.speed, row, 0, single(speed))

            touching = own[6] + other[6]
            gap, closing = side * distance - touching, zero - dot(offset, motion) * per_distance
            stretch, _ = spring(larger(zero - gap, zero) * per_depth)
            across2 = larger(square(motion) - closing * closing, zero)
            pressing = zero - dot(offset, minus(own_traits[:3], other_traits[:3])) * per_distance
            pressing = larger(pressing, zero) + where(side < 0.0, across2 / magnitude(touching), 0.0)
            # Along a straight line, angular momentum tells how squarely they will meet.
            nearing = where(side > 0.0, larger(distance / (touching + _GRAZE * depth), zero + 1.0), 1.0)
            arriving2 = larger(closing * closing - across2 * (nearing * nearing - 1.0), zero)
            gap = larger(gap, zero)
            arriving2 = where(gap > 0.0, where(closing > 0.0, arriving2, 0.0), arriving2)
            arriving2 += 2.0 * pressing * (gap + depth)
            load2 = stretch * stretch * speed * speed
            peak2 = arriving2 * (2 / _TURN_AT_PEAK**2) + (2.0 * load2 + speed * speed) * (1 / _TURN_AT_REST**2)
            needed = per_depth * larger(speed * (1 / _TURN_AT_ONSET), sqrt(peak2))
            # One over the least time until they touch. Until then, longer steps will do.
            soon = (larger(closing, zero) + sqrt(0.5 * pressing * gap) + NEARLY_ZERO) / gap
            counts = where(soon * span > 1.0, where(is_pair, zero + 1.0, 0.0), 0.0)
            pace = larger(counts * smaller(needed, MOST_STEPS * soon), pace)
            fastest = larger(counts * (arriving2 + load2), fastest)

            reduced_mass = own[7] * other[7] / (own[7] + other[7])
            too_fast = where(arriving2 > 4.0 * speed * speed, counts * arriving2, 0.0)
            outrunning, blow = larger(too_fast, outrunning), larger(0.5 * reduced_mass * too_fast, blow)
            compliance += 0.25 * reduced_mass * stretch * stretch
        found[block, 0], found[block, 1] = greatest(pace), np.sqrt(greatest(fastest))
        found[block, 2], found[block, 3] = np.sqrt(greatest(outrunning)), greatest(blow)
        found[block, 4] = total(compliance)
