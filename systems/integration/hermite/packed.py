"""Derivatives of the forces that have a `kernel_among`. These see only the sources, and the followers that are due."""

import math

import numpy as np

from gravwell.engine.numerics.arrays import Floats, Ints
from gravwell.engine.numerics.jit import inline_kernel, inner_kernel
from gravwell.systems.integration.compiled_forces import accelerate_among
from gravwell.systems.integration.hermite import tables as at
from gravwell.systems.integration.hermite.other_forces import BATCH, SPACING, WIDEST_RATIO, Others
from gravwell.systems.integration.hermite.tables import Bodies, State


@inner_kernel
def differentiate_sources(state: State, others: Others, due: int) -> bool:
    """Fill EXTRA and NEW_OTHERS, and say whether they are finite."""
    (table, scratch), space, targets, first, total = state.sources, others.packed[0], others.forces.targets, 0, 0.0
    while first < due:
        delta, last = SPACING * table[at.STEP, first] * state.clock[at.UNIT], first
        while last < due and table[at.STEP, last] <= WIDEST_RATIO * table[at.STEP, first]:
            targets[1 + last - first], last = others.everyone.places[int(table[at.ROW, last])], last + 1
        rows = targets[1 : 1 + last - first]
        _sample(state, others, space, delta, int(state.clock[at.SOURCES]), rows)
        _take_differences(scratch, first, rows, space, delta)
        first = last
    for field in range(9):
        for slot in range(due):
            scratch[at.NEW_OTHERS + field, slot] = scratch[at.EXTRA + field, slot]
            total += scratch[at.EXTRA + field, slot]
    return math.isfinite(total)


@inner_kernel
def differentiate_followers(state: State, others: Others, thread: int, first: int, end: int) -> None:
    """Fill EXTRA for those that have been predicted. Only equal steps go together, so threads' shares do not matter."""
    (table, scratch), space, sources = state.followers, others.packed[thread], int(state.clock[at.SOURCES])
    while first < end:
        delta, last = SPACING * table[at.STEP, first] * state.clock[at.UNIT], first + 1
        while last < min(end, first + BATCH) and table[at.STEP, last] == table[at.STEP, first]:
            last += 1
        rows = others.spare_rows[: last - first]
        for slot in range(first, last):
            _pack(state.followers, slot, state.clock, delta, space, sources + slot - first)
        _sample(state, others, space, delta, sources + last - first, rows)
        _take_differences(scratch, first, rows, space, delta)
        first = last


@inner_kernel
def _sample(state: State, others: Others, space: Floats, delta: float, count: int, targets: Ints) -> None:
    clock, table = state.clock, state.sources.table
    for slot in range(int(clock[at.SOURCES])):
        _pack(state.sources, slot, clock, delta, space, others.everyone.places[int(table[at.ROW, slot])])
    for k in range(3):
        time = clock[at.ORIGIN] + clock[at.NEXT] * clock[at.UNIT] + (k - 1) * delta
        x, v, a = space[0, k][:count], space[1, k][:count], space[2, k][:count]
        accelerate_among(others.forces, time, x, v, others.packed_mass[:count], a, targets)


@inline_kernel
def _pack(bodies: Bodies, slot: int, clock: Floats, delta: float, space: Floats, place: int) -> None:
    """Its predicted state, and those `delta` before and after."""
    (table, scratch), row = bodies, np.uint64(place)
    column = np.uint64(slot)
    h = (clock[at.NEXT] - table[at.TIME, column]) * clock[at.UNIT]
    for axis in range(3):
        x, v, a = scratch[at.X + axis, column], scratch[at.V + axis, column], scratch[at.A + axis, column]
        snap = table[at.SNAP + axis, column] + h / 2 * table[at.CRACKLE + axis, column]
        jerk = table[at.JERK + axis, column] + h * snap
        for kind, value, rate, curve in ((np.int64(0), x, v, a), (np.int64(1), v, a, jerk)):
            space[kind, 0, row, axis] = value - delta * (rate - delta / 2 * curve)
            space[kind, 1, row, axis] = value
            space[kind, 2, row, axis] = value + delta * (rate + delta / 2 * curve)


@inner_kernel
def _take_differences(scratch: Floats, first: int, rows: Ints, space: Floats, delta: float) -> None:
    per_delta = 1 / delta
    for place in range(len(rows)):
        row, slot = np.uint64(rows[place]), np.uint64(first + place)
        for axis in range(3):
            before, middle, after = space[2, 0, row, axis], space[2, 1, row, axis], space[2, 2, row, axis]
            scratch[at.EXTRA + axis, slot] = middle
            scratch[at.EXTRA + 3 + axis, slot] = (after - before) * (per_delta / 2)
            scratch[at.EXTRA + 6 + axis, slot] = ((after - middle) - (middle - before)) * (per_delta * per_delta)
