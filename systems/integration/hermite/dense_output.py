"""The bodies' states at any time before the next block, from the polynomials of their latest steps."""

import math
from typing import NamedTuple

import numpy as np

from gravwell.engine.numerics.arrays import Floats, Ints
from gravwell.engine.numerics.jit import inner_kernel, lean_kernel
from gravwell.engine.numerics.lanes import WIDTH, eight, put_eight
from gravwell.engine.numerics.simd import load_eight
from gravwell.engine.numerics.vectors import add_scaled, square
from gravwell.systems.integration.hermite import tables as at
from gravwell.systems.integration.hermite.pairs import relative_motion
from gravwell.systems.integration.hermite.tables import State

TURN_BETWEEN_KNOTS = 0.3  # radians of a pair's orbit


class Selection(NamedTuple):
    places: Ints
    """By row: where its state goes, or -1."""
    has_followers: bool
    least_period: float
    """The members of a quicker pair are given its velocity and acceleration, so that a coarse curve stays near it."""
    degree: int
    """Of the polynomial for a position: 7, or the predictor's 5."""
    spare: Floats

    @classmethod
    def of(cls, rows: Ints, bodies: int, has_followers: bool = True, least_period: float = 0.0) -> "Selection":
        places = np.full(bodies, -1, np.int64)
        places[rows] = np.arange(len(rows))
        return cls(places, has_followers, least_period, 7, np.empty((9, WIDTH)))


@lean_kernel
def read_states(state: State, time: float, chosen: Selection, states: Floats) -> float:
    """Fill (3, n, 3) with positions, velocities and accelerations. Returns when the pairs among them next need it."""
    clock, due = state.clock, np.inf
    _read(state.sources.table, int(clock[at.SOURCES]), time, clock[at.UNIT], chosen, states)
    if chosen.has_followers:
        _read(state.followers.table, int(clock[at.FOLLOWERS]), time, clock[at.UNIT], chosen, states)
    for slot in range(int(clock[at.SOURCES]) if clock[at.PAIRS] else 0):
        if state.sources.table[at.APOCENTRE, slot]:
            due = min(due, _read_pair(state.sources.table, slot, time, clock[at.UNIT], chosen, states))
    return due


@inner_kernel
def _read(table: Floats, count: int, time: float, unit: float, chosen: Selection, states: Floats) -> None:
    for first in range(0, count, WIDTH):
        is_known = False
        for slot in range(first, min(first + WIDTH, count)):
            place = chosen.places[int(table[at.ROW, slot])]
            if place < 0:
                continue
            if not is_known:
                _extrapolate(table, first, time, unit, chosen)
                is_known = True
            for k in range(3):
                for axis in range(3):
                    states[k, place, axis] = chosen.spare[3 * k + axis, slot - first]


@inner_kernel
def _extrapolate(table: Floats, first: int, time: float, unit: float, chosen: Selection) -> None:
    h = (time - load_eight(table, at.TIME, first)) * unit
    for k in range(3):
        total = eight(table, 3 * chosen.degree, first)
        for order in range(chosen.degree - 1, k - 1, -1):
            total = add_scaled(eight(table, 3 * order, first), h * (1 / (order + 1 - k)), total)
        put_eight(chosen.spare, 3 * k, 0, total)


@inner_kernel
def _read_pair(table: Floats, slot: int, time: float, unit: float, chosen: Selection, states: Floats) -> float:
    first, second = chosen.places[int(table[at.ROW, slot])], chosen.places[int(table[at.PARTNER, slot])]
    if max(first, second) < 0:
        return np.inf
    _extrapolate(table, slot - slot % WIDTH, time, unit, chosen)
    share, motion = table[at.PARTNER_SHARE, slot], relative_motion(table, slot, time, unit)
    is_followed = 2 * math.pi * math.sqrt(table[at.APOCENTRE, slot] ** 3 / table[at.GM, slot]) >= chosen.least_period
    for place, weight in ((first, -share), (second, 1 - share)):
        for k in range(3 if place >= 0 else 0):
            for axis in range(3):
                own = weight * motion[k][axis] if is_followed or k == 0 else 0.0
                states[k, place, axis] = chosen.spare[3 * k + axis, slot % WIDTH] + own
    turning = square(motion[1]) / square(motion[0]) + math.sqrt(square(motion[2]) / square(motion[0]))
    return float(time + TURN_BETWEEN_KNOTS / abs(math.sqrt(turning) * unit) if is_followed else np.inf)
