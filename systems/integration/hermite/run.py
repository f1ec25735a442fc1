"""Drives the block loop from Python: threads, the search for contacts, and the states at a given time."""

import math

import numpy as np

from gravwell.engine.numerics.arrays import Floats
from gravwell.engine.numerics.threads import in_parallel, thread_count
from gravwell.engine.physics.paths.path import Spline
from gravwell.systems.integration.hermite import tables as at
from gravwell.systems.integration.hermite.blocks import (
    NO_CONTACT,
    STEP_COST,
    STEPPED,
    Halt,
    Limits,
    Near,
    Trace,
    record,
    take_blocks,
)
from gravwell.systems.integration.hermite.dense_output import Selection, read_states
from gravwell.systems.integration.hermite.other_forces import Others, account_up_to
from gravwell.systems.integration.hermite.stepping import step
from gravwell.systems.integration.hermite.tables import Laws, State
from gravwell.systems.integration.method import ContactSearch, Knots

PAIRS_IN_A_CALL = 6e7  # about 40 ms
PAIRS_FOR_A_THREAD = 150_000
NO_TRACE = Trace.blank(Selection.of(np.arange(0), 0), 0, 0)


class Run:
    """Times given and returned are the world's."""

    def __init__(self, state: State, laws: Laws, others: Others, leader: Knots) -> None:
        self.state, self.laws, self.others, self.leader = state, laws, others, leader
        self.near, self.trace = Near.blank(len(laws.reach)), NO_TRACE
        self.contact: float | None = None
        """Its time, after Halt.NEAR."""
        self._everyone = Selection.of(np.arange(len(laws.gm)), len(laws.gm))
        self._earlier: list[tuple[Floats, Floats]] = []

    @property
    def time(self) -> float:
        """Of the latest block."""
        return self.to_time(self.state.clock[at.NOW])

    def to_time(self, elapsed: float) -> float:
        return float(self.state.clock[at.ORIGIN] + elapsed * self.state.clock[at.UNIT])

    def to_elapsed(self, time: float) -> float:
        return float((time - self.state.clock[at.ORIGIN]) / self.state.clock[at.UNIT])

    def go(self, until: float, search: ContactSearch | None = None, most_work: float = PAIRS_IN_A_CALL) -> Halt:
        """Take the blocks up to a time. Without a search, bodies pass through each other."""
        state, end, work = self.state, self.to_elapsed(until), 0.0
        wide = 2.0 * PAIRS_FOR_A_THREAD if thread_count(2 * PAIRS_FOR_A_THREAD, PAIRS_FOR_A_THREAD) > 1 else math.inf
        while True:
            limits = Limits(end, most_work - work, wide)
            halt, *counts, done = take_blocks(state, self.laws, self.others, self.leader, self.near, self.trace, limits)
            work += done
            if halt == Halt.WIDE:
                cost = sum(counts) * (state.clock[at.SOURCES] + STEP_COST)
                cost += counts[0] * state.clock[at.FOLLOWERS] * self.laws.is_mutual
                parts = thread_count(int(cost), PAIRS_FOR_A_THREAD)
                in_parallel(step, parts, state, self.laws, self.others, tuple(counts))
                state.clock[at.STAGE] = STEPPED
            elif halt == Halt.NEAR:
                ends = self.near.states[: 18 * counts[0]].reshape(3, 2, -1, 3)
                self.contact = search(self.near.rows[: counts[0]], Spline(self.near.times, *ends)) if search else None
                if self.contact is not None:
                    return Halt.NEAR
                state.clock[at.STAGE], work = NO_CONTACT, work + PAIRS_FOR_A_THREAD + 500 * counts[0]
            else:
                return Halt(halt)

    def states(self, time: float) -> Floats:
        """(3, N, 3), at a time before the next block."""
        states = np.empty((3, len(self.laws.gm), 3))
        read_states(self.state, self.to_elapsed(time), self._everyone, states)
        return states

    def quickest(self) -> tuple[float, int]:
        """The shortest step, and the row of the body that takes it."""
        table = min(self.state.sources.table, self.state.followers.table, key=lambda table: table[at.STEP, 0])
        return table[at.STEP, 0] * self.state.clock[at.UNIT], int(table[at.ROW, 0])

    def external(self, time: float) -> Floats:
        external = self.state.external.copy()
        if self.others.is_used:
            account_up_to(self.state, self.others, self.to_elapsed(time), external)
        return external

    def watch(self, watched: Selection, bodies: int, knots: int, time: float) -> None:
        self.trace = Trace.blank(watched, bodies, knots)
        record(self.state, self.trace, self.to_elapsed(time))

    @property
    def is_trace_full(self) -> bool:
        return bool(0 < len(self.trace.times) <= self.trace.progress[0] + 2)

    def make_room(self) -> None:
        """Set the trace's knots aside, so that it can go on."""
        count = int(self.trace.progress[0])
        self._earlier.append((self.trace.times[:count].copy(), self.trace.states[:count].copy()))
        self.trace.progress[0] = 0

    def traced(self, start: float, end: float) -> Spline:
        record(self.state, self.trace, self.to_elapsed(end))
        self.make_room()
        elapsed, states = (np.concatenate(parts) for parts in zip(*self._earlier, strict=True))
        times, way = self.to_time(0) + elapsed * self.state.clock[at.UNIT], math.copysign(1, end - start)
        times[0], times[-1] = start, end
        kept = (way * np.diff(times, prepend=start) > 0) & (way * times > way * start) & (way * times < way * end)
        kept[[0, -1]] = True
        return Spline(times[kept], *(states[kept, k] for k in range(3)))
