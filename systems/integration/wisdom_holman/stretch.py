"""The ticks of one `advance`, and the path that they make."""

from functools import partial

import numpy as np

from gravwell.engine.errors import SimulationError
from gravwell.engine.io.world import World
from gravwell.engine.numerics.arrays import Floats, Ints
from gravwell.engine.physics.contacts.lookahead import first_contact
from gravwell.engine.physics.contacts.rule import rule_groups, widest_reach
from gravwell.engine.physics.paths.path import Spline
from gravwell.systems.integration import diagnosis
from gravwell.systems.integration.method import MOST_STALLS, Memory, first_contact_among, time_to_stop
from gravwell.systems.integration.radau.collocation import integrate
from gravwell.systems.integration.radau.substeps import Halt
from gravwell.systems.integration.wisdom_holman.log import Log, fill_gaps
from gravwell.systems.integration.wisdom_holman.other_forces import Forces
from gravwell.systems.integration.wisdom_holman.replay import Replay
from gravwell.systems.integration.wisdom_holman.stepper import Halted, State, Stepper

_PAIRS_IN_A_CALL = 15_000_000  # over all its ticks: about 25 ms
_OTHER_FORCES_COST = 20  # times a plain tick's


class Stretch:
    """It changes neither the world nor the memory. It outlasts the call, and so must not hold the world."""

    is_uneventful = False

    def __init__(
        self, world: World, forces: Forces, memory: Memory, spare: Stepper | None, log: Log, watched: Ints
    ) -> None:
        self.forces, self.stalls, self.watched = forces, memory.stalls, watched
        self.time, self.origin, self.entities = world.time, world.clock.origin, world.columns.entity
        self.groups, self.way, self.dt = rule_groups(world), world.direction, world.direction * world.dt
        self.reach = np.zeros(len(world)) if (reach := widest_reach(self.groups)) is None else reach
        self.now = np.array([world.columns.position, world.columns.velocity])
        self.remembered: dict[str, Floats] = {}
        self.spare: Stepper | None = None
        arrays, is_coarse = memory.arrays, getattr(world.schedule.integrator, "coarse", False)
        self.is_under_way = "map" in arrays and arrays["grid"].tolist() == [world.time, self.dt, world.clock.origin]
        if self.is_under_way:
            time, dt = arrays["step"].tolist()
            self.start = State(time, dt, arrays["map"], arrays["real"], arrays["external"], is_coarse)
        else:
            end = world.clock.end_of_tick_at(world.time, self.way)
            gm = world.columns.mass * (world.G if world.schedule.gravity else 0.0)
            dt = self.dt if end == world.time else end - world.time
            self.start = State.of(world.time, dt, gm, self.now, world.external.copy(), is_coarse)
        if not (spare and self.is_under_way and np.array_equal(spare.reach, self.reach)):
            spare = Stepper(self.start, forces, self.reach)
        self.stepper, self.ends, self.log, spare.is_calm = spare, np.empty(0), log, True

    def run(self, world: World, stops: Floats) -> Spline:
        stepper, search = self.stepper, partial(first_contact_among, world, self.groups) if self.groups else None
        # Bodies that overlap may be at one place, where their forces cannot be evaluated.
        may_overlap = not self.is_under_way and self.stalls < MOST_STALLS
        if may_overlap and first_contact(world, self.groups, Spline([world.time], *self.now[:, None])) is not None:
            self.stalls += 1
            return self.path(world, [], world.external, ends_in_contact=True)
        if (end := world.clock.end_of_tick_at(float(stops[-1]), self.way)) != stops[-1]:
            if len(stops) == 1:
                return self._stop_inside_tick(world, float(stops[0]), end)
            stops = stops[:-1]
        # Python forces may raise, and should leave the world at the end of a tick.
        is_partial = self.start.dt != self.dt
        self.ends = stops[:1] if is_partial or not self.forces.of_group.all_compiled else stops
        self.log = self.log.renewed(self.watched, len(self.ends))
        halted = stepper.run(self.ends, self.log, search, self._budget())
        if stepper.time != self.start.time:
            self.stalls = 0
        if halted and halted.why == Halt.NEAR:
            return self._stop_at(world, halted, *self._time_to_stop(halted))
        if halted and stepper.time == self.start.time:  # otherwise the next call meets the same problem at once
            raise self._explain(world, stepper, halted)
        real, external = stepper.present()
        self.remember(stepper.restarted(self.dt) if is_partial else stepper.state(), stepper.time)
        self.spare = None if is_partial or self.forces.has_others else stepper
        return self.path(world, [(stepper.time, real)], external)

    def _budget(self) -> float:
        columns, sized = self.stepper.bodies.table.shape[1], len(self.stepper.bodies.sized)
        pairs = columns * (self.stepper.plan.planets + sized / 4 + 8)
        return float(_PAIRS_IN_A_CALL / pairs / (_OTHER_FORCES_COST if self.forces.has_others else 1))

    def _stop_inside_tick(self, world: World, stop: float, end: float) -> Spline:
        """The map stays at the tick's start. Contacts are sought on the whole tick, as they would be without a stop."""
        if self.groups:
            self.log = self.log.renewed(self.watched, 1)
            halted = self.stepper.run(np.array([end]), self.log, partial(first_contact_among, world, self.groups))
            if halted and halted.why == Halt.NEAR:
                contact, stalls = self._time_to_stop(halted)
                if self.way * contact <= self.way * stop:
                    return self._stop_at(world, halted, contact, stalls)
            self.stepper = Stepper(self.start, self.forces, self.reach)
        self.log = self.log.renewed(self.watched, 1)
        other, halted = self.stepper.aside(stop, self.log)
        if halted:
            raise self._explain(world, other, halted)
        (real, external), self.stepper.is_calm = other.present(), False
        self.remember(self.start, stop)
        return self.path(world, [(stop, real)], external)

    def _time_to_stop(self, halted: Halted) -> tuple[float, int]:
        start, end = halted.crossing.knots.times.tolist()
        return time_to_stop(start, end, halted.contact, self.stalls if start == self.start.time else 0)

    def _stop_at(self, world: World, halted: Halted, stop: float, stalls: int) -> Spline:
        """The group integrates again, up to the contact, and the others take a shorter step."""
        forces, knots, _, _, last, new, nodes, *_ = halted.crossing
        self.stalls, start, external = stalls, float(knots.times[0]), world.external
        if stop != start:
            integrate(forces, knots, 0, stop, last, new, nodes)
        ends = []
        for knot, time in enumerate([start, stop][: 1 + (stop != start)]):
            if self.way * time > self.way * self.time:
                real, external = self.stepper.aside(time)[0].present()
                real[:, halted.rows] = knots.positions[knot], knots.velocities[knot]
                ends.append((time, real))
        is_exact = stalls <= MOST_STALLS
        path = self.path(world, ends, external, is_exact, ends_in_contact=is_exact)
        path.final_acceleration = world.acceleration_at(path.times[-1], path.positions[-1], path.velocities[-1])
        return path

    def _explain(self, world: World, stepper: Stepper, halted: Halted) -> SimulationError:
        crossing, (real, _) = halted.crossing, stepper.present()
        real[:, halted.rows] = crossing.knots.positions[0], crossing.knots.velocities[0]
        is_endless = halted.why == Halt.ENDLESS
        latest = crossing.last if is_endless else crossing.new
        row = int(halted.rows[np.abs(latest.b[-1]).argmax() // 3])
        return diagnosis.explain(world, self.time, real[0], real[1], latest.span[0], row, is_endless)

    def remember(self, state: State, shown: float) -> None:
        self.remembered = {
            "grid": np.array([shown, self.dt, self.origin]),
            "step": np.array([state.time, state.dt]),
            "map": state.table,
            "real": state.real,
            "external": state.external,
        }

    def path(
        self,
        world: World,
        ends: list[tuple[float, Floats]],
        external: Floats,
        adaptive: bool = True,
        ends_in_contact: bool = False,
    ) -> Spline:
        """From the present through these states."""
        times, states = zip((self.time, self.now), *ends, strict=True)
        path = Spline(times, [state[0] for state in states], [state[1] for state in states])
        path.adaptive, path.ends_in_contact, path.external = adaptive, ends_in_contact, external
        forces = self.forces if self.forces.of_group.all_compiled else world
        path.source, path.is_one_step = Replay(path.times, self.start, self.ends, forces, self.reach), False
        if ends and len(self.log.rows):
            path.detail = self._detail(path)
        return path

    def _detail(self, path: Spline) -> Spline:
        """The log's knots that lie inside the path, between the path's own ends."""
        log = self.log
        logged = self.way * log.times[: log.filled[0]]
        first = int(logged.searchsorted(self.way * path.times[0], "right")) - 1
        last = int(logged.searchsorted(self.way * path.times[-1]))
        for knot, end in ((first, 0), (last, -1)):
            log.times[knot] = path.times[end]
            log.states[:, knot] = path.positions[end, log.rows], path.velocities[end, log.rows]
        knots = slice(first, last + 1)
        detail = Spline(log.times[knots], *log.states[:, knots], entities=self.entities[log.rows])
        if log.filled[1]:
            fill_gaps(detail.times, detail.positions, detail.velocities)
        return detail
