"""Drives the compiled loops, and makes the decisions that they hand back: contacts, and forces that jump."""

import math
from typing import NamedTuple

import numpy as np

from gravwell.engine.numerics.arrays import Floats, Ints
from gravwell.engine.physics.external import TOTALS
from gravwell.engine.physics.paths.path import Spline
from gravwell.systems.integration.method import ContactSearch
from gravwell.systems.integration.radau.substeps import MOST_ROUGH_STEPS, ROUGH_STEPS, Halt, accept
from gravwell.systems.integration.wisdom_holman.crossing import Crossing, follow, move_on, open_crossing
from gravwell.systems.integration.wisdom_holman.encounters import STAR_TURN
from gravwell.systems.integration.wisdom_holman.log import NO_LOG, Log
from gravwell.systems.integration.wisdom_holman.other_forces import Forces
from gravwell.systems.integration.wisdom_holman.switching import Bodies, choose_methods, synchronize
from gravwell.systems.integration.wisdom_holman.table import (
    ADAPTIVE,
    BLOCK,
    GM,
    KEPT,
    MU,
    REACH,
    ROW,
    STAR,
    Plan,
    blank_table,
    lay_out,
)
from gravwell.systems.integration.wisdom_holman.ticks import calm_ticks, crossings, finish_tick, keep, mixed_ticks

NO_ROWS = np.empty(0, np.int64)


class State(NamedTuple):
    """All that the next step depends on. Its arrays are never changed."""

    time: float
    dt: float
    table: Floats
    real: Floats
    external: Floats
    is_coarse: bool

    @classmethod
    def of(cls, time: float, dt: float, gm: Floats, real: Floats, external: Floats, is_coarse: bool) -> "State":
        """From real positions and velocities."""
        return cls(time, dt, lay_out(gm)[:KEPT], np.concatenate([real, np.zeros_like(real)]), external, is_coarse)


class Halted(NamedTuple):
    """A tick that cannot be finished. The crossing holds the substep that it ended at."""

    why: Halt
    rows: Ints
    crossing: Crossing
    contact: float = math.nan


class Stepper:
    """Works on a copy of a state."""

    def __init__(self, state: State, forces: Forces, reach: Floats) -> None:
        table = blank_table(state.table.shape[1])
        table[:KEPT] = state.table
        rows, planets = table[ROW].astype(np.int64), int(np.count_nonzero(table[GM, BLOCK:]))
        heavy, closest = 1 + math.ceil(planets / BLOCK), math.cbrt(table[GM, STAR] * state.dt**2 / STAR_TURN)
        columns = np.empty(state.real.shape[1] + 1, np.int64)  # the last is for the spare ones
        columns[rows] = np.arange(len(rows))
        table[REACH] = np.append(reach, 0)[rows]
        sized = BLOCK * heavy + table[REACH, BLOCK * heavy :].nonzero()[0]
        blocks = np.arange(0, len(rows), BLOCK)
        self.bodies = Bodies(
            table, state.real.copy(), state.external.copy(), np.zeros(TOTALS), columns[:-1], blocks, sized
        )
        self.plan, self.forces = Plan(planets, heavy, state.dt, closest, state.is_coarse), forces
        self.time, self.reach = state.time, reach.copy()
        self.is_calm = True
        """Until a tick needs more than the map under gravity. Whoever wants to know for a stretch sets it again."""

    def state(self) -> State:
        table, real, external, *_ = self.bodies
        return State(self.time, self.plan.dt, table[:KEPT].copy(), real.copy(), external.copy(), self.plan.is_coarse)

    def present(self) -> tuple[Floats, Floats]:
        """Real positions and velocities, (2, N, 3), and what other forces have supplied."""
        table, real, external = (values.copy() for values in self.bodies[:3])
        if not table[ADAPTIVE, STAR]:
            synchronize(table, real, self.plan, self.bodies.blocks, self.forces, self.time, external)
        return real[:2], external

    def restarted(self, dt: float) -> State:
        """The present, for another length of step."""
        gm = self.bodies.table[GM, self.bodies.columns]
        return State.of(self.time, dt, gm, *self.present(), self.plan.is_coarse)

    def aside(self, time: float, log: Log = NO_LOG) -> "tuple[Stepper, Halted | None]":
        """Another stepper, which has gone on to a time within the coming tick by one shorter step."""
        if time == self.time:
            return self, None
        other = Stepper(self.restarted(time - self.time), self.forces, self.reach)
        return other, other.run(np.array([time]), log)

    def run(
        self, ends: Floats, log: Log, search: ContactSearch | None = None, budget: float = math.inf
    ) -> Halted | None:
        """Take a step to each of these times, or to as many as the budget and the log allow, which is at least one."""
        bodies, plan, forces = self.bodies, self.plan, self.forces
        times = np.append(self.time, ends)
        if not bodies.table[MU, STAR]:  # a first step: a calm run then never waits for the substeps to compile
            choose_methods(bodies, plan, forces, self.time)
        while len(times) > 1 and budget > 0 and log.filled[0] < log.enough:
            rows, done = NO_ROWS, 0
            if not (forces.has_others or bodies.table[ADAPTIVE].any()):
                done = calm_ticks(bodies, plan, log, times[: 1 + math.ceil(min(budget, len(times)))])
                budget -= done
            if not done:
                self.is_calm = False
                done, budget, rows = mixed_ticks(bodies, plan, forces, log, times, search is not None, float(budget))
            times = times[done:]
            self.time = float(times[0])
            if len(rows):
                return self._cross(rows, times[:2], log, search)
        return None

    def _cross(self, rows: Ints, ends: Floats, log: Log, search: ContactSearch | None) -> Halted | None:
        """As a tick of `mixed_ticks`, with the same substeps."""
        bodies, after = self.bodies, np.zeros((4, len(rows), 3))
        for turn in range(crossings(bodies.table, self.plan, rows)):
            group, watched = (rows[: self.plan.planets + 1], NO_ROWS) if turn else (rows, log.rows)
            crossing = open_crossing(bodies, self.forces, group, ends, watched, search is not None and not turn)
            while (halt := Halt(follow(crossing, log)[0])) != Halt.DONE:
                rough_steps = crossing.pace[ROUGH_STEPS]
                if halt == Halt.NEAR:
                    if search and (contact := search(group, Spline(*crossing.knots))) is not None:
                        return Halted(halt, group, crossing, contact)
                elif not (halt == Halt.ROUGH and self._may_be_a_jump(crossing)):
                    return Halted(halt, group, crossing)
                accept(crossing.pace, crossing.last, crossing.new)
                crossing.pace[ROUGH_STEPS] = rough_steps + 1 if halt == Halt.ROUGH else 0
                move_on(crossing.knots, ends[1], crossing.places, log)
            keep(crossing.knots, crossing.last, after, bodies.external_gain, bool(bodies.table[ADAPTIVE, STAR]))
        finish_tick(bodies, self.plan, rows, after)
        self.time = float(ends[1])
        return None

    def _may_be_a_jump(self, crossing: Crossing) -> bool:
        """A force that switches on is too much for the shortest substep, but only once."""
        is_finite = all(np.isfinite(values).all() for values in crossing.knots)
        return self.forces.has_others and is_finite and crossing.pace[ROUGH_STEPS] < MOST_ROUGH_STEPS
