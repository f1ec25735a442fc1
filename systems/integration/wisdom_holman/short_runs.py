"""The map for short calls in a row: the calm ticks that `advance` would take, all in one Stretch."""

from collections.abc import Callable

import numpy as np

from gravwell.engine.io.world import World
from gravwell.engine.numerics.arrays import Floats
from gravwell.engine.numerics.jit import call_again, kernel
from gravwell.engine.physics.external import TOTALS
from gravwell.engine.physics.paths.path import Spline
from gravwell.engine.world.tick import MOST_TICKS_AT_ONCE
from gravwell.systems.integration.wisdom_holman.log import Log, log_tick
from gravwell.systems.integration.wisdom_holman.other_forces import Forces
from gravwell.systems.integration.wisdom_holman.stepper import Stepper
from gravwell.systems.integration.wisdom_holman.stretch import Stretch
from gravwell.systems.integration.wisdom_holman.switching import (
    Bodies,
    choose_methods,
    prepare_kick,
    synchronize,
    take_step,
)
from gravwell.systems.integration.wisdom_holman.table import Plan

_Shown = tuple[Floats, Floats, Floats]
"""The world's positions, velocities and `external`."""


class MapShortRunner:
    """It leaves encounters, and a log that is full, to `advance`."""

    def __init__(self, world: World, stretch: Stretch, keep: Callable[[Stretch], None]) -> None:
        stepper, stretch.log = stretch.stepper, stretch.log.renewed(stretch.watched, MOST_TICKS_AT_ONCE)
        self._stretch, self._keep, self._time = stretch, keep, stretch.time
        self._shown = world.columns.position, world.columns.velocity, world.external
        blank = Stepper(stepper.restarted(stretch.dt), stretch.forces, stretch.reach).bodies.table
        self._arguments = stepper.bodies, stepper.plan, stretch.forces, stretch.log, blank, self._shown

    def go(self, end: float, stops: Callable[[], Floats]) -> bool:
        stretch, stepper = self._stretch, self._stretch.stepper
        is_inside = stretch.origin + round((end - stretch.origin) / stretch.dt) * stretch.dt != end
        stepper.time, is_there = call_again(_run_short, *self._arguments, stepper.time, stops(), is_inside)
        self._time = end if is_there else self._time
        return bool(is_there)

    def finish(self, world: World) -> Spline:
        stretch, stepper, (position, velocity, external) = self._stretch, self._stretch.stepper, self._shown
        if stepper.time > self._time:
            self._time, ((position[...], velocity[...]), external[...]) = stepper.time, stepper.present()
        first, last = (round((time - stretch.origin) / stretch.dt) for time in (stretch.start.time, stepper.time))
        stretch.ends = stretch.origin + np.arange(first + 1, last + 1) * stretch.dt
        stretch.stalls *= first == last
        stretch.remember(stepper.state(), self._time)
        self._keep(stretch)
        ends = [(self._time, np.array([position, velocity]))] if self._time > stretch.time else []
        return stretch.path(world, ends, external.copy())


@kernel
def _run_short(
    bodies: Bodies,
    plan: Plan,
    forces: Forces,
    log: Log,
    blank: Floats,
    shown: _Shown,
    time: float,
    stops: Floats,
    is_inside: bool,
) -> tuple[float, bool]:
    """Returns the map's time, and whether `shown` has reached the last stop. That may lie inside a tick.

    `blank` is a table from which a shorter step can start, as in `Stepper.aside`.
    """
    if log.filled[0] and log.times[log.filled[0] - 1] == time:  # the last call ended inside this tick
        log.filled[0] -= 1
    for tick in range(len(stops)):
        if log.filled[0] >= log.enough or prepare_kick(bodies, plan, bodies.blocks, forces, time):
            return time, False
        log_tick(log, time, bodies.table, bodies.real, bodies.columns, plan.dt)
        if tick < len(stops) - is_inside:
            take_step(bodies, plan)
            time = stops[tick]
    real, external = bodies.real.copy(), bodies.external.copy()
    synchronize(bodies.table.copy(), real, plan, bodies.blocks, forces, time, external)
    if is_inside:
        dt = stops[-1] - time
        short = Plan(plan.planets, plan.heavy, dt, plan.closest * (dt / plan.dt) ** (2 / 3), plan.is_coarse)
        aside = Bodies(
            blank.copy(), real, external, bodies.external_gain, bodies.columns.copy(), bodies.blocks, bodies.sized
        )
        if len(choose_methods(aside, short, forces, time)):
            return time, False
        take_step(aside, short)
        synchronize(aside.table, real, short, bodies.blocks, forces, stops[-1], external)
    for row in range(len(bodies.columns)):
        for axis in range(3):
            shown[0][row, axis], shown[1][row, axis] = real[0, row, axis], real[1, row, axis]
    for k in range(TOTALS):
        shown[2][k] = external[k]
    return time, True
