"""Drives the compiled loop, and makes the decisions that it hands back: contacts, and forces that jump."""

import numpy as np

from gravwell.engine.errors import SimulationError
from gravwell.engine.io.world import World
from gravwell.engine.numerics.arrays import Floats, Ints
from gravwell.engine.physics.contacts.lookahead import first_contact
from gravwell.engine.physics.contacts.rule import rule_groups, widest_reach
from gravwell.engine.physics.paths.path import Path, Spline
from gravwell.systems.integration import diagnosis
from gravwell.systems.integration.broad_phase import Spheres
from gravwell.systems.integration.compiled_forces import ForceTable
from gravwell.systems.integration.method import MOST_STALLS, Knots, Memory, time_to_stop
from gravwell.systems.integration.radau.collocation import Nodes, Substep, evaluate_knot, integrate
from gravwell.systems.integration.radau.substeps import (
    MOST_ROUGH_STEPS,
    NEXT_STEP,
    PACE,
    ROUGH_STEPS,
    STEP,
    Halt,
    accept,
    take_substeps,
)


class Stretch:
    """The substeps of one `advance`. It changes neither the world nor the memory.

    A substep that spans the last stop is kept for later, and the state at the stop comes from a shorter one that is
    then thrown away. So where a run pauses does not change what follows.
    """

    def __init__(
        self,
        world: World,
        forces: ForceTable,
        rows: Ints | None,
        knots: Knots,
        new: Substep,
        nodes: Nodes,
        memory: Memory,
    ) -> None:
        self.world, self.forces, self.knots, self.new, self.nodes = world, forces, knots, new, nodes
        self.rows = slice(None) if rows is None else rows
        self.knot, self.stalls, arrays, columns = 0, memory.stalls, memory.arrays, world.columns
        self.present = (
            world.time,
            columns.position[self.rows],
            columns.velocity[self.rows],
            columns.acceleration[self.rows],
        )
        self.is_ahead = "ahead_times" in arrays
        """Whether a substep from the latest knot is waiting to be accepted."""
        if self.is_ahead and world.direction * (arrays["ahead_times"][1] - world.time) < 0:
            arrays, self.is_ahead = {}, False
        self.is_under_way = "pace" in arrays
        if self.is_under_way:
            self.pace = arrays["pace"].copy()
            self.last = Substep(*(arrays[name].copy() for name in Substep._fields))
        else:
            self.pace, self.last = np.zeros(PACE), Substep.blank(len(forces.mass))
            self.pace[STEP] = np.inf
        if self.is_ahead:
            for name, values in (*knots._asdict().items(), *new._asdict().items()):
                values[: len(arrays[f"ahead_{name}"])] = arrays[f"ahead_{name}"]
        else:
            knots.times[0], knots.positions[0], knots.velocities[0], knots.accelerations[0] = self.present
            self.last.external[:], new.external_rate[:] = world.external, 0
        self.groups = [group if rows is None else group.take(rows) for group in rule_groups(world)]
        self.spheres = Spheres.around(knots.positions[0], widest_reach(self.groups))

    def run(self, stops: Floats) -> Spline:
        world = self.world
        if not self.is_under_way:
            # Bodies that overlap may be at one place, where their forces cannot be evaluated.
            if self.stalls < MOST_STALLS and first_contact(world, self.groups, self._spline(0, 0)) is not None:
                self.stalls += 1
                return self.path(ends_in_contact=True)
            self._start()
        if self.is_ahead:
            if world.direction * (self.knots.times[1] - stops[-1]) > 0:
                return self.path(float(stops[-1]))
            self._accept()
        grid = self.grid()
        while True:
            start = self.knot
            halt, self.knot = take_substeps(
                self.forces, self.knots, start, stops, self.pace, self.last, self.new, self.nodes, self.spheres, grid
            )
            if self.knot > start:
                self.stalls = 0
            if halt == Halt.DONE:
                return self.path()
            if halt == Halt.PAST:
                self.is_ahead = True
                return self.path(float(stops[-1]))
            if halt == Halt.NEAR:
                if (contact := first_contact(world, self.groups, self._spline(self.knot, self.knot + 1))) is not None:
                    return self._stop_at(contact)
                self._accept()
                self.stalls = 0
            elif halt == Halt.ROUGH and self._is_a_jump():
                rough_steps = self.pace[ROUGH_STEPS]
                self._accept()
                self.pace[ROUGH_STEPS] = rough_steps + 1
            elif self.knot:  # hand over what went well; the next call meets the same problem at once
                return self.path()
            else:
                raise self._explain(Halt(halt))

    def grid(self) -> tuple[float, float]:
        """As `take_substeps` has it."""
        world = self.world
        spans_ticks = all(force.is_smooth for force in world.schedule.forces)
        return float(world.clock.origin), float(world.direction * world.dt * spans_ticks)

    def remembered(self) -> dict[str, Floats]:
        if not self.is_under_way:
            return {}
        ahead = {}
        if self.is_ahead:
            ahead = {name: values[self.knot : self.knot + 2] for name, values in self.knots._asdict().items()}
            ahead = {f"ahead_{name}": values.copy() for name, values in (ahead | self.new._asdict()).items()}
        return {"pace": self.pace, **self.last._asdict(), **ahead}

    def substeps(self) -> Knots:
        """Their own ends, which may lie before and after the path's."""
        return Knots(*(values[: self.knot + 1 + self.is_ahead] for values in self.knots))

    def _start(self) -> None:
        evaluate_knot(self.forces, self.knots, 0, self.nodes, self.last.external_rate)
        if not np.isfinite(self.knots.accelerations[0]).all():
            raise diagnosis.not_finite(self.world, self.world.time, *self._state(0))
        self.is_under_way = True

    def _accept(self) -> None:
        accept(self.pace, self.last, self.new)
        self.knot, self.is_ahead = self.knot + 1, False

    def _stop_at(self, contact: float) -> Spline:
        """Integrate again, up to the contact."""
        start, end = self.knots.times[self.knot : self.knot + 2].tolist()
        stop, self.stalls = time_to_stop(start, end, contact, self.stalls)
        if stop != start:
            integrate(self.forces, self.knots, self.knot, stop, self.last, self.new, self.nodes)
            self._accept()
        is_exact = self.stalls <= MOST_STALLS
        return self.path(adaptive=is_exact, ends_in_contact=is_exact)

    def _is_a_jump(self) -> bool:
        """Whether the shortest substep is still too long only because a force switches on or off within it."""
        position, velocity, _ = self._state(self.knot)
        return (
            self.pace[ROUGH_STEPS] < MOST_ROUGH_STEPS
            and all(np.isfinite(values).all() for values in self._state(self.knot + 1))
            and diagnosis.limiting_pair(self.world, position, velocity, self.pace[NEXT_STEP]) is None
        )

    def _explain(self, halt: Halt) -> SimulationError:
        position, velocity, _ = self._state(0)
        latest = self.new if halt == Halt.ROUGH else self.last
        row = int(np.arange(len(position))[self.rows][np.abs(latest.b[-1]).argmax() // 3])
        return diagnosis.explain(
            self.world, self.world.time, position, velocity, latest.span[0], row, halt == Halt.ENDLESS
        )

    def _state(self, knot: int) -> tuple[Floats, Floats, Floats]:
        """With a row for every body."""
        columns = self.world.columns
        state = np.array([columns.position, columns.velocity, 0 * columns.velocity])
        state[:, self.rows] = [values[knot] for values in self.knots[1:]]
        return state[0], state[1], state[2]

    def _spline(self, first: int, last: int) -> Spline:
        return Spline(*(values[first : last + 1] for values in self.knots))

    def path(self, stop: float | None = None, adaptive: bool = True, ends_in_contact: bool = False) -> Spline:
        """From the present to the latest knot, or on to a stop inside the substep that is waiting."""
        knots, latest = Knots(*(values[: self.knot + 1] for values in self.knots)), self.last
        if stop is not None:
            latest, end = _side_step(self.forces, knots, self.knot, stop, self.last, self.nodes)
            knots = Knots(*(np.concatenate([values, more[1:]]) for values, more in zip(knots, end, strict=True)))
        if knots.times[0] != self.present[0]:
            knots = knots if stop is not None else Knots(*(values.copy() for values in knots))
            knots.times[0], knots.positions[0], knots.velocities[0], knots.accelerations[0] = self.present
        path = Spline(*knots)
        path.adaptive, path.ends_in_contact, path.external = adaptive, ends_in_contact, latest.external
        if self.is_under_way:
            path.final_acceleration = path.accelerations[-1]
        if self.forces.all_compiled:
            path.source, path.is_one_step = SideSteps(self.forces, self.substeps(), self.nodes), False
        return path


class SideSteps(Path):
    """The state at any time, by one substep from the knot before it."""

    def __init__(self, forces: ForceTable, knots: Knots, nodes: Nodes) -> None:
        super().__init__(knots.times)
        self._forces, self._knots, self._nodes = forces, knots, nodes

    def at(self, time: float) -> tuple[Floats, Floats]:
        knot = int(np.count_nonzero((self.times[1:] - time) * (self.times[-1] - self.times[0]) <= 0))
        if time == self.times[knot]:
            return self._knots.positions[knot].copy(), self._knots.velocities[knot].copy()
        last = Substep.blank(len(self._forces.mass))
        _, end = _side_step(self._forces, self._knots, knot, time, last, self._nodes)
        return end.positions[1], end.velocities[1]


def _side_step(
    forces: ForceTable, knots: Knots, knot: int, time: float, last: Substep, nodes: Nodes
) -> tuple[Substep, Knots]:
    ends, new = Knots(*(values.take((knot, knot), axis=0) for values in knots)), Substep.blank(len(forces.mass))
    integrate(forces, ends, 0, time, last, new, nodes)
    return new, ends
