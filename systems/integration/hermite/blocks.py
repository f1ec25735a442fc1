"""The compiled loop of the Hermite method: take blocks in order of time, until one needs Python."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from gravwell.engine.numerics.arrays import Floats, Ints
from gravwell.engine.numerics.hermite import piece_coefficients
from gravwell.engine.numerics.jit import inner_kernel, lean_kernel
from gravwell.systems.integration.broad_phase import MARGIN, Spheres, may_touch
from gravwell.systems.integration.hermite import tables as at
from gravwell.systems.integration.hermite.dense_output import Selection, read_states
from gravwell.systems.integration.hermite.other_forces import Others
from gravwell.systems.integration.hermite.stepping import Due, finish, prepare, start, step
from gravwell.systems.integration.hermite.tables import Laws, State, count_due
from gravwell.systems.integration.method import Knots
from gravwell.systems.integration.radau.substeps import LAP, MOST_STEPS_IN_TICK

# The clock's STAGE.
UNSTARTED, BETWEEN_BLOCKS, NO_CONTACT, STEPPED = range(4)

MOST_ROUGH_BLOCKS = 8  # a force that switches on needs a few
FEW_NEAR = 64  # more are searched with a tree
STEP_COST = 24  # the work on a body apart from its pulls, in pairs


class Halt(IntEnum):
    DONE = 0
    PAUSED = 1
    """The work allowed is done, or the trace is full."""
    WIDE = 2
    """The block is worth sharing among threads. The caller takes the `step`, and sets the stage."""
    NEAR = 3
    """Bodies may touch before the next block. The caller searches, and sets the stage if they do not."""
    ROUGH = 4
    ENDLESS = 5


class Trace(NamedTuple):
    """Knots for the watched bodies, wherever one of them has stepped."""

    watched: Selection
    times: Floats
    states: Floats
    """(K, 3, n, 3)"""
    progress: Floats
    """The count of knots, and the time at which a pair needs the next."""

    @classmethod
    def blank(cls, watched: Selection, bodies: int, knots: int) -> "Trace":
        return cls(watched, np.empty(knots), np.empty((knots, 3, bodies, 3)), np.array([0, np.inf]))


class Near(NamedTuple):
    """Room for the bodies that may touch before the next block."""

    chosen: Selection
    rows: Ints
    times: Floats
    states: Floats
    """Flat. It holds (3, 2, n, 3), and after that one moment's (3, n, 3)."""
    spheres: Spheres

    @classmethod
    def blank(cls, bodies: int) -> "Near":
        few = np.zeros((FEW_NEAR, 3))
        chosen, rows = Selection.of(np.arange(0), bodies), np.empty(bodies, np.int64)
        return cls(chosen, rows, np.empty(2), np.empty(27 * bodies), Spheres.around(few, few[:, 0]))


class Limits(NamedTuple):
    until: float
    work: float
    """In pairs."""
    wide: float
    """The least work of a block that is handed to threads."""


NO_LEADER = Knots.blank(0, 0)


@lean_kernel
def take_blocks(
    state: State, laws: Laws, others: Others, leader: Knots, near: Near, trace: Trace, limits: Limits
) -> tuple[int, int, int, float]:
    """Returns a Halt, the bodies that are due or near, and the work done.

    A `leader` is the sources' path, made by another method. Its knots count as blocks.
    """
    clock, sources, followers, work = state.clock, state.sources.table, state.followers.table, 0.0
    if clock[at.STAGE] == UNSTARTED:
        _load_piece(state, leader)
        if not start(state, laws, others, (int(clock[at.SOURCES]) * (not len(leader.times)), int(clock[at.FOLLOWERS]))):
            return Halt.ROUGH.value, 0, 0, work
        clock[at.STAGE] = BETWEEN_BLOCKS
    while True:
        if clock[at.STAGE] == BETWEEN_BLOCKS:
            if clock[at.NOW] >= limits.until:
                return Halt.DONE.value, 0, 0, work
            if clock[at.ROUGH_BLOCKS] > MOST_ROUGH_BLOCKS:
                return Halt.ROUGH.value, 0, 0, work
            if _is_endless(clock):
                return Halt.ENDLESS.value, 0, 0, work
            clock[at.NEXT] = min(_load_piece(state, leader), followers[at.TIME, 0] + followers[at.STEP, 0])
            clock[at.NEXT] = min(clock[at.NEXT], sources[at.TIME, 0] + sources[at.STEP, 0])
            count = _count_if_near(state, laws, near) if clock[at.LATEST_NEAR] > clock[at.NOW] else 0
            if count:
                return Halt.NEAR.value, count, 0, work
            clock[at.STAGE] = NO_CONTACT
        if clock[at.STAGE] == NO_CONTACT:
            while trace.progress[1] < min(clock[at.NEXT], limits.until) and not _is_full(trace):
                record(state, trace, trace.progress[1])
            if _is_full(trace) or work > limits.work:
                return Halt.PAUSED.value, 0, 0, work
            if clock[at.NEXT] > limits.until:
                return Halt.DONE.value, 0, 0, work
            pulling, pulled = int(clock[at.SOURCES]), int(clock[at.FOLLOWERS])
            due = count_due(sources, pulling, clock[at.NEXT]), count_due(followers, pulled, clock[at.NEXT])
            clock[at.DUE_SOURCES], clock[at.DUE_FOLLOWERS] = due
            if not prepare(state, laws, others, due):
                return Halt.ROUGH.value, 0, 0, work
            cost = (due[0] + due[1]) * (pulling + STEP_COST) + due[0] * pulled * laws.is_mutual
            work += cost + 2 * pulling + STEP_COST * (16 + 3 * len(others.forces.mass) * others.is_used)
            if cost >= limits.wide:
                return Halt.WIDE.value, due[0], due[1], work
            step(np.int64(0).item(), np.int64(1).item(), state, laws, others, due)
        due = int(clock[at.DUE_SOURCES]), int(clock[at.DUE_FOLLOWERS])
        is_traced = len(trace.times) > 0 and (due[0] + due[1] == 0 or _is_watched(state, trace.watched, due))
        finish(state, laws, others, due)
        clock[at.STAGE] = BETWEEN_BLOCKS
        clock[at.LAP_BLOCKS] += 1
        if is_traced:
            record(state, trace, clock[at.NOW])


@lean_kernel
def record(state: State, trace: Trace, time: float) -> None:
    knot = int(trace.progress[0])
    trace.times[knot] = time
    trace.progress[0], trace.progress[1] = knot + 1, read_states(state, time, trace.watched, trace.states[knot])


@inner_kernel
def _is_full(trace: Trace) -> bool:
    return bool(0 < len(trace.times) <= trace.progress[0] + 2)


@inner_kernel
def _is_watched(state: State, watched: Selection, due: Due) -> bool:
    for table, count in ((state.sources.table, due[0]), (state.followers.table, due[1] * watched.has_followers)):
        for slot in range(count):
            if watched.places[int(table[at.ROW, slot])] >= 0 or table[at.APOCENTRE, slot]:
                return True
    return False


@inner_kernel
def _is_endless(clock: Floats) -> bool:
    if clock[at.LAP_BLOCKS] < LAP:
        return False
    clock[at.MEAN_STEP] = (clock[at.NOW] - clock[at.LAP_START]) / clock[at.LAP_BLOCKS]
    if clock[at.MEAN_STEP] * MOST_STEPS_IN_TICK < 1:
        return True
    clock[at.LAP_BLOCKS], clock[at.LAP_START] = 0, clock[at.NOW]
    return False


@inner_kernel
def _load_piece(state: State, leader: Knots) -> float:
    """Make the leader's present quintic the sources' predictor, and return the time at which it ends."""
    if not len(leader.times):
        return np.inf
    table, origin, unit, now = state.sources.table, state.clock[at.ORIGIN], state.clock[at.UNIT], state.clock[at.NOW]
    piece, last = 0, len(leader.times) - 2
    while piece < last:
        middle = (piece + last + 1) // 2
        piece, last = (middle, last) if (leader.times[middle] - origin) / unit <= now else (piece, middle - 1)
    first, end = (leader.times[piece] - origin) / unit, (leader.times[piece + 1] - origin) / unit
    for slot in range(int(state.clock[at.SOURCES]) if first == now else 0):
        table[at.TIME, slot], table[at.STEP, slot] = first, np.inf
        for axis in range(3):
            c, factor = piece_coefficients(leader[0], leader[1], leader[2], leader[3], piece, slot, axis), 1.0
            for order in range(6):
                table[3 * order + axis, slot] = factor * c[order]
                factor *= (order + 1) / (leader.times[piece + 1] - leader.times[piece])
    return float(end)


@inner_kernel
def _count_if_near(state: State, laws: Laws, near: Near) -> int:
    """How many bodies have been put in `near`, or 0 if it is plain that none of them touch."""
    clock, count = state.clock, 0
    for table, bodies in ((state.sources.table, clock[at.SOURCES]), (state.followers.table, clock[at.FOLLOWERS])):
        for slot in range(int(bodies)):
            if table[at.NEAR_UNTIL, slot] > clock[at.NOW]:
                near.rows[count], count = table[at.ROW, slot], count + 1
                if table[at.APOCENTRE, slot]:
                    near.rows[count], count = table[at.PARTNER, slot], count + 1
    for place in range(count):
        near.chosen.places[near.rows[place]] = place
    ends = near.states[: 18 * count].reshape(3, 2, count, 3)
    moment = near.states[18 * count : 27 * count].reshape(3, count, 3)
    for end, time in enumerate((clock[at.NOW], clock[at.NEXT])):
        near.times[end] = clock[at.ORIGIN] + time * clock[at.UNIT]
        read_states(state, time, near.chosen, moment)
        for k, place, axis in np.ndindex(3, count, 3):
            ends[k, end, place, axis] = moment[k, place, axis]
    for place in range(count):
        near.chosen.places[near.rows[place]] = -1
    if near.times[0] == near.times[1]:
        return 0
    if count > FEW_NEAR:
        return count
    radii, curves, extents, order = near.spheres
    for place in range(count):
        radii[place], order[place] = laws.reach[near.rows[place]] * (1 + MARGIN), place
    spheres = Spheres(radii[:count], curves, extents, order[:count])
    return count * may_touch(Knots(near.times, ends[0], ends[1], ends[2]), 0, spheres)
