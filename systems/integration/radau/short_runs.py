"""The Gauss-Radau method for short calls in a row: the substeps that `advance` would take, all in one Stretch."""

from collections.abc import Callable

import numpy as np

from gravwell.engine.io.world import World
from gravwell.engine.numerics.arrays import Floats
from gravwell.engine.numerics.jit import call_again
from gravwell.engine.physics.paths.path import Spline
from gravwell.systems.integration.method import Knots
from gravwell.systems.integration.radau.collocation import Substep, integrate
from gravwell.systems.integration.radau.stretch import Stretch
from gravwell.systems.integration.radau.substeps import Halt, accept, take_substeps

_DONE, _PAST = Halt.DONE.value, Halt.PAST.value


class RadauShortRunner:
    """It leaves contacts and rough steps to `advance`, which meets them again at once."""

    def __init__(self, stretch: Stretch, remember: Callable[[Stretch], None]) -> None:
        world, columns = stretch.world, stretch.world.columns
        self._remember, self._stretch, self._grid, self._time = remember, stretch, stretch.grid(), world.time
        self._shown = columns.position, columns.velocity, columns.acceleration, world.external
        stretch.present = world.time, columns.position.copy(), columns.velocity.copy(), columns.acceleration.copy()
        del stretch.world  # which must not be kept alive
        self._ends, self._aside, self._aside_from = Knots.blank(2, len(columns)), Substep.blank(len(columns)), -1
        self._state_aside = (*(values[1] for values in self._ends[1:]), self._aside.external)

    def go(self, end: float, stops: Callable[[], Floats]) -> bool:
        stretch = self._stretch
        knots = stretch.knots
        if not (stretch.is_ahead and knots.times.item(stretch.knot + 1) > end) and not self._take_substeps(stops()):
            return False
        knot = stretch.knot
        if stretch.is_ahead:
            if knot != self._aside_from:
                for values, ends in zip(knots, self._ends, strict=True):
                    ends[0] = values[knot]
                self._aside_from = knot
            call_again(integrate, stretch.forces, self._ends, 0, end, stretch.last, self._aside, stretch.nodes)
            self._show(*self._state_aside)
        else:
            self._show(knots.positions[knot], knots.velocities[knot], knots.accelerations[knot], stretch.last.external)
        self._time = end
        return True

    def finish(self, world: World) -> Spline:
        stretch = self._stretch
        stretch.world = world
        path = stretch.path(self._time if self._time > stretch.knots.times[stretch.knot] else None)
        self._show(path.positions[-1], path.velocities[-1], path.accelerations[-1], np.asarray(path.external))
        self._remember(stretch)
        return path

    def _take_substeps(self, stops: Floats) -> bool:
        stretch = self._stretch
        pace, last, new, start = stretch.pace, stretch.last, stretch.new, stretch.knot + stretch.is_ahead
        if stretch.is_ahead:
            call_again(accept, pace, last, new)
        scratch = stretch.nodes, stretch.spheres, self._grid
        halt, knot = call_again(take_substeps, stretch.forces, stretch.knots, start, stops, pace, last, new, *scratch)
        stretch.knot, stretch.is_ahead, stretch.stalls = knot, halt == _PAST, stretch.stalls * (knot == start)
        return bool(halt == _PAST or (halt == _DONE and stretch.knots.times.item(knot) == stops.item(-1)))

    def _show(self, *state: Floats) -> None:
        position, velocity, acceleration, external = self._shown
        position[...], velocity[...], acceleration[...], external[...] = state
