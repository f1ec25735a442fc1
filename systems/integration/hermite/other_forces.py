"""Forces that give no derivatives of their own. Theirs come from differences along the predicted motion."""

import math
from typing import NamedTuple

import numba
import numpy as np

from gravwell.engine.numerics.arrays import Floats, Ints
from gravwell.engine.numerics.jit import inner_kernel, lean_kernel
from gravwell.engine.numerics.lanes import one
from gravwell.engine.numerics.vectors import square
from gravwell.engine.physics.external import TOTALS, measure_rates
from gravwell.systems.integration.compiled_forces import ForceTable, accelerate, accelerate_by_others, has_others
from gravwell.systems.integration.hermite import tables as at
from gravwell.systems.integration.hermite.dense_output import Selection, read_states
from gravwell.systems.integration.hermite.tables import Bodies, State, shortest_step
from gravwell.systems.integration.radau.step_size import HARMLESS_JUMP
from gravwell.systems.integration.radau.substeps import RESOLUTION

SPACING = 1 / 128  # of the shortest of the steps that share a set of differences
WIDEST_RATIO = 32  # among those steps; beyond it, rounding would show in the second difference
LOOK_AHEAD = 1.02  # steps, which takes in the differences at the next one's end
JUMP, FAINT_JUMP = 1e-4, 1e-9  # of the force itself, and of the body's whole acceleration
ABOVE_SHORTEST = 1024  # the shortest step that still leaves digits for the differences
SLIVER = 1e-6  # of a tick
BATCH = 256  # followers that are packed at a time


class Others(NamedTuple):
    forces: ForceTable
    is_used: bool
    has_gravity: bool
    """Whether gravity is among them, since its law is not Newton's."""
    is_smooth: bool
    everyone: Selection
    states: Floats
    samples: Floats
    """(2, 3, N, 3): the acceleration by all of them, and by all but gravity, at three times."""
    point: Floats
    rates: Floats
    is_packed: bool
    """Whether `forces` are those among the sources, whose places there are in `everyone`."""
    packed: Floats
    """(threads, 3, 3, n, 3): positions, velocities and accelerations at three times, of the sources and a batch."""
    packed_mass: Floats
    spare_rows: Ints
    """The batch's."""

    @classmethod
    def of(cls, forces: ForceTable, has_gravity: bool = False, is_smooth: bool = True) -> "Others":
        is_used = has_gravity or len(forces.addresses) > forces.first_other
        count = len(forces.mass) * is_used
        states, samples, point, rates = map(np.zeros, ((3, count, 3), (2, 3, count, 3), (3, 1, 3), (TOTALS,)))
        # With a degree of 7, drag is stable to only a third of the step.
        everyone = Selection.of(np.arange(count), count)._replace(degree=5)
        unpacked = False, np.empty((0, 3, 3, 0, 3)), np.empty(0), np.arange(0)
        return cls(forces, is_used, has_gravity, is_smooth, everyone, states, samples, point, rates, *unpacked)

    @classmethod
    def packing(cls, forces: ForceTable, sources: Ints, bodies: int) -> "Others":
        """`forces` are those among these rows."""
        if not (others := cls.of(forces)).is_used:
            return others
        return others._replace(
            everyone=Selection.of(sources, bodies),
            is_packed=True,
            packed=np.empty((numba.config.NUMBA_NUM_THREADS, 3, 3, len(sources) + BATCH, 3)),
            packed_mass=np.append(forces.mass, np.zeros(BATCH)),
            spare_rows=len(sources) + np.arange(BATCH),
        )


@inner_kernel
def differentiate(state: State, others: Others, bodies: Bodies, due: int) -> bool:
    """Fill EXTRA and NEW_OTHERS, and say whether they are finite. At a start, nothing earlier is asked of a force."""
    (table, scratch), clock, targets = bodies, state.clock, others.forces.targets
    now, lead, first, total = clock[at.NEXT], 0.0 if clock[at.NEXT] else 1.0, 0, 0.0
    while first < due:
        spacing, targets[0] = SPACING * table[at.STEP, first], 0
        last = first
        while last < due and table[at.STEP, last] <= WIDEST_RATIO * table[at.STEP, first]:
            targets[0] += 1
            targets[targets[0]], last = table[at.ROW, last], last + 1
        for k in range(3):
            _sample(state, others, now + (k - 1 + lead) * spacing, k)
        delta = spacing * clock[at.UNIT]
        for field, samples in (
            (at.EXTRA, others.samples[0 if others.has_gravity else 1]),
            (at.NEW_OTHERS, others.samples[1]),
        ):
            for slot in range(first, last):
                row = int(table[at.ROW, slot])
                for axis in range(3):
                    before, middle, after = samples[0, row, axis], samples[1, row, axis], samples[2, row, axis]
                    second = (after - middle) - (middle - before)
                    scratch[field + axis, slot] = before if lead else middle
                    scratch[field + 3 + axis, slot] = ((after - before) / 2 - lead * second) / delta
                    scratch[field + 6 + axis, slot] = second / (delta * delta)
                    total += second
        first = last
    return math.isfinite(total)


@inner_kernel
def _sample(state: State, others: Others, time: float, place: int) -> None:
    read_states(state, time, others.everyone, others.states)
    moment = state.clock[at.ORIGIN] + time * state.clock[at.UNIT], others.states[0], others.states[1]
    if others.has_gravity:
        accelerate(others.forces, *moment, others.samples[0, place], others.samples[1, place])
    else:
        accelerate_by_others(others.forces, *moment, others.samples[1, place])


@inner_kernel
def keep(bodies: Bodies, due: int) -> None:
    for field in range(9):
        for slot in range(due):
            bodies.table[at.OTHERS + field, slot] = bodies.scratch[at.NEW_OTHERS + field, slot]


@inner_kernel
def avoid_jumps(state: State, others: Others, table: Floats, due: int) -> bool:
    """Halve each new step in which a force would switch on or off, until that does no harm.

    Returns whether any step is thereby a sliver that has the jump in it.
    """
    clock, targets, step, is_rough = state.clock, others.forces.targets, np.inf, False
    while has_others(others.forces) and not others.is_smooth:
        longer, step, targets[0] = step, 0.0, 0
        for slot in range(due):
            step = max(step, table[at.STEP, slot]) if table[at.STEP, slot] < longer else step
        for slot in range(due):
            if table[at.STEP, slot] == step:
                targets[0] += 1
                targets[targets[0]] = table[at.ROW, slot]
        if not targets[0]:
            break
        for k in range(2):
            _sample(state, others, clock[at.NEXT] + LOOK_AHEAD * step * (k + 1) / 2, k)
        for slot in range(due):
            if table[at.STEP, slot] == step:
                h = LOOK_AHEAD * step * clock[at.UNIT]
                jump2 = _jump(table, slot, others.samples[1], h)
                is_harmless = jump2 * h * h <= HARMLESS_JUMP**2 * square(one(table, at.V, slot))
                if not is_harmless and step > ABOVE_SHORTEST * max(shortest_step(clock), RESOLUTION):
                    table[at.STEP, slot] /= 2
                elif jump2 != 0 and step < SLIVER:
                    is_rough = True
    return is_rough


@inner_kernel
def _jump(table: Floats, slot: int, samples: Floats, h: float) -> float:
    """Its square, or 0. A smooth force leaves its Taylor series as the cube of the time, which is taken away."""
    row, miss2, size2 = int(table[at.ROW, slot]), 0.0, 0.0
    for axis in range(3):
        now, rate = table[at.OTHERS + axis, slot], h * table[at.OTHERS + 3 + axis, slot]
        curve, half, whole = h * h / 2 * table[at.OTHERS + 6 + axis, slot], samples[0, row, axis], samples[1, row, axis]
        miss2 += (whole - now - rate - curve - 8 * (half - now - rate / 2 - curve / 4)) ** 2
        size2 += now * now + whole * whole
    return 0.0 if miss2 <= JUMP**2 * size2 + FAINT_JUMP**2 * square(one(table, at.A, slot)) else miss2


@inner_kernel
def account(state: State, others: Others, slot: int, span: float, external: Floats) -> None:
    """Add what they do to a source's totals in a span from its own time, by Gauss's rule on two points."""
    table, clock, point = state.sources.table, state.clock, others.point
    row = others.everyone.places[int(table[at.ROW, slot])]
    for share in (0.5 - 0.5 / math.sqrt(3), 0.5 + 0.5 / math.sqrt(3)):
        h = share * span * clock[at.UNIT]
        for k, (field, terms) in enumerate(((at.X, 6), (at.V, 5), (at.OTHERS, 3))):
            for axis in range(3):
                total = 0.0
                for order in range(terms - 1, -1, -1):
                    total = table[field + 3 * order + axis, slot] + h / (order + 1) * total
                point[k, 0, axis] = total
        time = clock[at.ORIGIN] + table[at.TIME, slot] * clock[at.UNIT] + h
        measure_rates(time, point[0], point[1], others.forces.mass[row : row + 1], point[2], others.rates)
        for k in range(TOTALS):
            external[k] += abs(span) * clock[at.UNIT] / 2 * others.rates[k]


@lean_kernel
def account_up_to(state: State, others: Others, time: float, external: Floats) -> None:
    for slot in range(int(state.clock[at.SOURCES]) if has_others(others.forces) else 0):
        account(state, others, slot, time - state.sources.table[at.TIME, slot], external)
