"""Makes a loop of short `run` calls cheap.

While nothing acts on the bodies but compiled forces, such calls only move them. The systems that look, such as trails
and the monitor, are shown all that path in one piece before anything can edit the world or see what they keep.
"""

import weakref
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from gravwell.engine.ecs.calls import call
from gravwell.engine.ecs.system import Phase, System
from gravwell.engine.numerics.arrays import Floats
from gravwell.engine.physics.events import ContactEvent
from gravwell.engine.physics.force import Force
from gravwell.engine.physics.integrator import ShortRunner
from gravwell.engine.physics.paths.path import Spline
from gravwell.engine.world import tick
from gravwell.engine.world.clock import ON_GRID
from gravwell.engine.world.dispatch import dispatch
from gravwell.engine.world.interrupts import HeldInterrupt
from gravwell.engine.world.registry import is_built_in

if TYPE_CHECKING:
    from gravwell.engine.world.world import World

MOST_TICKS = 4096  # in a call that counts as short
_FEW_TICKS = 24  # for which Python is quicker than NumPy


def prepare(world: "World") -> None:
    """After a run. The next may be a short one, if nothing happens in between."""
    if not world._context.outer:
        _attach(world, ShortRuns(world))


class ShortRuns:
    """A row of short runs, which begins with the first `go`. Places count the ticks from the grid's origin."""

    def __init__(self, world: "World") -> None:
        self._owner, self._revision = weakref.ref(world), world.schedule.revision
        self._runner: ShortRunner | None = None
        self._place = self._due = 0

    def go(self, until: float) -> bool:
        """Whether it has reached this time. If not, it has finished, and an ordinary run goes on from there."""
        world = self._owner()
        assert world is not None
        clock = world.clock
        is_quiet = self._revision == world.schedule.revision and not (world.commands.queue or world._undelivered)
        is_short = 2 * ON_GRID < (until - clock.time) / clock.dt < MOST_TICKS
        with HeldInterrupt():
            if is_quiet and is_short and (runner := self._runner or self._begin(world)):
                place, end, is_off_grid = self._locate(until)
                count = place - self._place + is_off_grid  # a shortened tick counts
                self._goal = count, end
                if clock.ticks + count < self._due and runner.go(end, self._stops):
                    self._place, clock.ticks, clock.time, world._shown = place, clock.ticks + count, until, None
                    return True
            self.finish()
        return False

    def finish(self) -> None:
        """Hand the path so far to the systems, as the end of a run would have."""
        if (world := self._owner()) is not None:
            with HeldInterrupt():
                _attach(world, None)
                if self._runner:
                    self._hand_over(world, self._runner)

    def _hand_over(self, world: "World", runner: ShortRunner) -> None:
        clock, schedule = world.clock, world.schedule
        with world._context:
            path = call(world, self._integrator, runner.finish)
            if len(path.times) < 2:
                return
            place, end, _ = self._locate(path.times.item(-1))
            shown = clock.time if clock.snap(clock.time) == end else end
            clock.time, clock.ticks = end, clock.ticks + place - self._place
            world._path, world._shown, path.entities = path, None, world.columns.entity
            dispatch(world, path)
            for phase in tick.BETWEEN_SUBSTEPS[1:]:
                tick.process(world, schedule.in_phase[phase], partial(float, end - path.times[0]))
            clock.time = shown

    def _begin(self, world: "World") -> ShortRunner | None:
        clock, schedule = world.clock, world.schedule
        _attach(world, None)
        if not (integrator := schedule.integrator) or not _only_moves(world):
            return None
        with world._context:
            clock.time = clock.snap(shown := clock.time)
            soonest = tick.ticks_until_due(world)
            runner = call(world, integrator, integrator.short_runner) if soonest > 1 else None
            clock.time = shown
        self._origin, self._dt, self._integrator = clock.origin, clock.dt, integrator
        self._place = self._locate(shown)[0]
        self._due, self._runner = clock.ticks + soonest, runner
        _attach(world, self)
        return runner

    def _locate(self, time: float) -> tuple[int, float, bool]:
        """The place of the latest whole tick, the time as `Clock.snap` has it, and whether that is off the grid."""
        origin, dt = self._origin, self._dt
        place = round((time - origin) / dt)
        nearest = origin + place * dt
        if abs(nearest - time) <= ON_GRID * dt:
            return place, nearest, False
        return place - (nearest > time), time, True

    def _stops(self) -> Floats:
        """As `Clock.tick_ends`."""
        count, end = self._goal
        if count <= _FEW_TICKS:
            origin, dt, first = self._origin, self._dt, self._place + 1
            return np.array([*[origin + place * dt for place in range(first, first + count - 1)], end])
        stops = self._origin + np.arange(self._place + 1.0, self._place + 1 + count) * self._dt
        stops[-1] = end
        return stops


def _attach(world: "World", runs: ShortRuns | None) -> None:
    world._short_runs = runs
    world._context.before_entering = world._columns.before_edit = runs.finish if runs else None


def _only_moves(world: "World") -> bool:
    """A plugin or a handler may count on hearing of every run."""
    schedule = world.schedule
    if schedule.stoppers or schedule.walls or schedule.in_phase[Phase.PRE_STEP] or world.columns.edited:
        return False
    if any(handlers and not issubclass(event, ContactEvent) for event, handlers in world._handlers.items()):
        return False
    systems = (system for system in schedule if system.enabled and system.phase < Phase.INPUT)
    return not any(rule.passing for rule in schedule.contact_rules) and all(_can_wait(world, one) for one in systems)


def _can_wait(world: "World", system: System) -> bool:
    kind = type(system)
    if not is_built_in(kind):
        return False
    if (answer := system.can_wait(world)) is not None:  # type: ignore[arg-type]
        return answer
    listens = any(listener is system for listener, _ in world.schedule.handlers.get(Spline, ()))
    acts = (
        type(system).before_advance is not Force.before_advance
        if isinstance(system, Force)
        else kind.process is not System.process
    )
    return not (system.affects_motion and (listens or acts))
