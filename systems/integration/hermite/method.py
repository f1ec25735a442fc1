"""The Hermite method as an integrator: it starts a run or takes it up again, and makes its path.

Steps do not end at ticks. Each body keeps its own time, and the world is shown the polynomials' values, so where a
run pauses does not change what follows.
"""

import math
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from gravwell.components.debris import Debris
from gravwell.engine.errors import SimulationError
from gravwell.engine.io.world import World
from gravwell.engine.numerics.arrays import Floats, Ints
from gravwell.engine.physics.contacts.rule import RuleGroup, rule_groups, widest_reach
from gravwell.engine.physics.paths.path import Path, Spline
from gravwell.engine.physics.paths.watching import watched_rows
from gravwell.systems.integration import diagnosis
from gravwell.systems.integration.broad_phase import Spheres, may_touch
from gravwell.systems.integration.compiled_forces import ForceTable, are_packable, force_table
from gravwell.systems.integration.dominance import dominant_rows
from gravwell.systems.integration.hermite import tables as at
from gravwell.systems.integration.hermite.blocks import FEW_NEAR, NO_LEADER, Halt
from gravwell.systems.integration.hermite.dense_output import Selection
from gravwell.systems.integration.hermite.other_forces import Others
from gravwell.systems.integration.hermite.run import Run
from gravwell.systems.integration.hermite.scheme import ETA_FOR_CROWDS, ETA_FOR_ORBITS
from gravwell.systems.integration.hermite.tables import NO_TIDE, Laws, State, fill
from gravwell.systems.integration.method import (
    MOST_STALLS,
    Knots,
    Memory,
    Method,
    first_contact_among,
    standing_contact,
    time_to_stop,
)
from gravwell.systems.integration.radau.substeps import MOST_TICKS_IN_STEP

FEW_BODIES = 64  # are all traced
SWEPT_BODIES = 1000  # up to this, a sweep along x rules contacts out sooner than a tree
TRACED_STATES, MOST_KNOTS = 100_000, 4096
SHORTEST_TRACED_PERIOD = 0.25  # of a tick


class Hermite(Method):
    _state: State | None = None

    def advance(self, world: World, stops: Floats) -> Spline:
        if self.is_under_way(world) and self.memory.arrays["clock"][at.UNIT] * world.direction < 0:
            self.memory.arrays = {}
        groups = rule_groups(world)
        if not self.memory.arrays and (stacked := standing_contact(world, groups, self.memory)) is not None:
            return stacked
        with force_table(world, self.packed_rows(world)) as forces:
            # Python forces may raise, and should leave the world at the end of a tick.
            return self.follow(world, forces, groups, stops if forces.all_compiled else stops[:1])

    def packed_rows(self, world: World) -> Ints | None:
        """The bodies among which the forces are asked for, unless all."""
        return np.flatnonzero(world.columns.mass) if world.schedule.other_forces and are_packable(world) else None

    def follow(self, world: World, forces: ForceTable, groups: list[RuleGroup], stops: Floats) -> Spline:
        stretch = Stretch(world, self.take_up(world, forces, groups, NO_LEADER), groups, self.memory)
        end = stretch.go(float(stops[-1]), may_pause=True)
        if stretch.halt in (Halt.ROUGH, Halt.ENDLESS):
            return self.follow(world, forces, groups, stretch.stops_before_failure(stops))
        return self.commit(stretch, stretch.path(end))

    def take_up(self, world: World, forces: ForceTable, groups: list[RuleGroup], leader: Knots) -> Run:
        """From the memory, which it leaves alone, or else from the world."""
        columns, gravity, arrays = world.columns, world.schedule.gravity, self.memory.arrays
        is_newtonian = gravity is not None and gravity.is_newtonian()
        is_smooth = all(force.is_smooth for force in world.schedule.forces)
        if (packed := self.packed_rows(world)) is None:
            others = Others.of(forces._replace(mass=forces.mass.copy()), bool(gravity) and not is_newtonian, is_smooth)
        else:
            others = Others.packing(forces, packed, len(columns))
        reach, softening = widest_reach(groups), world.schedule.softening
        is_crowd = columns.mass.any() and not len(dominant_rows(columns.mass))
        debris = world.members(Debris).rows
        is_debris = np.zeros(len(columns) if len(debris) and not is_crowd else 0, bool)
        is_debris[debris[: len(is_debris)]] = True
        laws = Laws(
            gm=world.G * is_newtonian * columns.mass,
            reach=np.empty(0) if reach is None else reach,
            softening=float(softening),
            tide=NO_TIDE,
            eta=ETA_FOR_CROWDS if is_crowd else ETA_FOR_ORBITS,
            longest_step=float(MOST_TICKS_IN_STEP if is_smooth else 1),
            longest_first_step=0.5,  # so that the first tick is not read off a series that lacks its high terms
            is_mutual=False,
            allows_pairs=not (others.is_used or softening),
            is_debris=is_debris,
        )
        massive = int(np.count_nonzero(columns.mass))
        shape = massive, len(columns) - massive, others.is_used and not others.is_packed
        if self._state is None or self._state.shape != shape:
            self._state = State.blank(*shape)
        state = self._state
        if arrays:
            state.load(arrays)
        else:
            unit = math.ldexp(world.direction, math.frexp(world.dt)[1] - 1)
            rows = np.flatnonzero(columns.mass), np.flatnonzero(columns.mass == 0)
            fill(state, laws, columns.position, columns.velocity, *rows, float(world.time), unit)
            state.external[:] = world.external
        return Run(state, laws, others, leader)

    def commit(self, stretch: "Stretch", path: Spline) -> Spline:
        clock = stretch.run.state.clock
        self.memory.stalls = stretch.stalls
        self.memory.arrays = {} if stretch.has_met else stretch.run.state.saved()
        diagnosis.note_if_slow(stretch.world, self.memory, abs(clock[at.MEAN_STEP] * clock[at.UNIT]))
        return path


class Stretch:
    """The blocks of one `advance`."""

    def __init__(self, world: World, run: Run, groups: list[RuleGroup], memory: Memory) -> None:
        self.world, self.run, self.groups, self.stalls = world, run, groups, memory.stalls
        self.has_met, self.halt = False, Halt.DONE if memory.arrays else run.go(world.time)
        if self.halt == Halt.ROUGH or not np.isfinite(first := run.states(world.time)).all():
            state = world.time, world.columns.position, world.columns.velocity
            raise diagnosis.not_finite(world, *state, world.acceleration_at(*state))
        self.first, self.replay = first, Replay(world, run, memory.arrays or run.state.saved())
        self.watched = np.arange(len(world)) if len(world) <= FEW_BODIES else watched_rows(world)
        if count := len(self.watched):
            has_followers = not world.columns.mass[self.watched].all()
            watched = Selection.of(self.watched, len(world), has_followers, SHORTEST_TRACED_PERIOD * world.dt)
            run.watch(watched, count, min(MOST_KNOTS, 8 + TRACED_STATES // count), world.time)

    def go(self, until: float, may_pause: bool) -> float:
        """Returns the time reached: this one, a contact's, or with `may_pause` any block's."""
        world, run, way = self.world, self.run, self.world.direction
        while (halt := run.go(until, self._search if self.groups else None)) == Halt.PAUSED:
            if may_pause and way * run.time > way * world.time:
                until = run.time
            if run.is_trace_full:
                run.make_room()
        self.halt = halt
        self.stalls = 0 if run.state.clock[at.NOW] else self.stalls
        if halt != Halt.NEAR or run.contact is None or way * run.contact > way * until:
            return until
        stop, self.stalls = time_to_stop(run.near.times[0], run.near.times[1], run.contact, self.stalls)
        self.has_met = True
        return float(way * min(max(way * stop, way * world.time), way * until))

    def stops_before_failure(self, stops: Floats) -> Floats:
        """So that what went well can be handed over. If there are none, this raises."""
        world, run, way = self.world, self.run, self.world.direction
        if len(passed := stops[:-1][way * stops[:-1] <= way * run.time]):
            return passed
        position, velocity, _ = run.states(run.time)
        raise diagnosis.explain(world, run.time, position, velocity, *run.quickest(), self.halt == Halt.ENDLESS)

    def path(self, end: float) -> Spline:
        world, run, entities = self.world, self.run, self.world.columns.entity
        path = Spline([world.time, end], *np.stack([self.first, run.states(end)], axis=1))
        if end == world.time:
            path = path.head(0)
        elif len(self.watched):
            detail = run.traced(world.time, end)
            detail.entities = entities[self.watched]
            if len(self.watched) == len(world):
                ends, path = path, detail.head()
                for name in ("positions", "velocities", "accelerations"):
                    getattr(path, name)[[0, -1]] = getattr(ends, name)
            path.detail = detail
        is_exact = self.stalls <= MOST_STALLS or not self.has_met
        path.adaptive, path.ends_in_contact = is_exact, is_exact and self.has_met
        path.external, path.final_acceleration = run.external(end), path.accelerations[-1]
        path.source, path.is_one_step, self.replay.times = self.replay, False, path.times[[0, -1]]
        return path

    def _search(self, rows: Ints, path: Spline) -> float | None:
        if FEW_NEAR < len(rows) <= SWEPT_BODIES:  # such as a cloud of debris; the block loop has swept fewer already
            knots = Knots(path.times, path.positions, path.velocities, path.accelerations)
            if not may_touch(knots, 0, Spheres.around(path.positions[0], self.run.laws.reach[rows])):
                return None
        return first_contact_among(self.world, self.groups, rows, path)


class Replay(Path):
    """The state at any time, by taking the same blocks again. Times in order cost one run in all."""

    def __init__(self, world: World, run: Run, arrays: dict[str, Floats]) -> None:
        super().__init__([world.time])
        self._arrays = arrays
        self.is_lasting = run.others.forces.all_compiled or run.others.is_packed
        self._world = None if self.is_lasting else world
        self._shape, self._laws, self._others, self._leader = run.state.shape, run.laws, run.others, run.leader
        self._run: Run | None = None

    def at(self, time: float) -> tuple[Floats, Floats]:
        if (run := self._run) is None or run.to_elapsed(time) < run.state.clock[at.NOW]:
            self._run = run = Run(State.blank(*self._shape), self._laws, self._others, self._leader)
            run.state.load(self._arrays)
        with self._forces() as forces:
            run.others = self._others._replace(forces=forces)
            if run.go(time, most_work=math.inf) != Halt.DONE:
                raise SimulationError(f"the path does not reach t = {time:g}")
        position, velocity, _ = run.states(time)
        return position, velocity

    @contextmanager
    def _forces(self) -> Iterator[ForceTable]:
        if self._world is None:
            yield self._others.forces
        else:
            with force_table(self._world) as forces:
                yield forces
