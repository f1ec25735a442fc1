"""The map of Wisdom & Holman (1991): each body follows a Kepler orbit for a tick, and all else is a kick between two.

It is symplectic, so the error in energy does not grow. Ticks that hold a close encounter or a close pericentre go to
Gauss-Radau substeps instead, as in TRACE (Lu, Hernandez & Rein 2024). The world is shown corrected states, while the
map's own stay in the memory, at the latest tick's end. So where a run pauses does not change what follows.
"""

from contextlib import nullcontext

import numpy as np

from gravwell.engine.errors import SceneError, SimulationError
from gravwell.engine.io.world import World
from gravwell.engine.numerics.arrays import Floats
from gravwell.engine.physics.integrator import ShortRunner
from gravwell.engine.physics.paths.path import Spline
from gravwell.engine.physics.paths.watching import is_uneventful, watched_rows
from gravwell.systems.integration.method import Method
from gravwell.systems.integration.wisdom_holman.log import NO_LOG
from gravwell.systems.integration.wisdom_holman.other_forces import forces_of
from gravwell.systems.integration.wisdom_holman.short_runs import MapShortRunner
from gravwell.systems.integration.wisdom_holman.stepper import Stepper
from gravwell.systems.integration.wisdom_holman.stretch import Stretch
from gravwell.systems.integration.wisdom_holman.suitability import (
    Orbits,
    natural_step,
    objection_to_bodies,
    objection_to_gravity,
)
from gravwell.systems.integration.wisdom_holman.table import ADAPTIVE


class WisdomHolman(Method):
    _last: Stretch | None = None

    def check_world(self, world: World) -> None:
        if objection := objection_to_gravity(world) or objection_to_bodies(world):
            raise SceneError(objection)

    def natural_dt(self, world: World) -> float | None:
        orbits = Orbits.of(world)
        return natural_step(world, orbits) if orbits else None

    def advance(self, world: World, stops: Floats) -> Spline:
        if not self.is_under_way(world) and (objection := objection_to_gravity(world)):
            raise SimulationError(f"at t = {world.describe_time()}, {objection}")
        if not len(world):
            path = Spline([world.time, stops[-1]], *np.empty((2, 2, 0, 3)))
            path.adaptive, path.external = True, world.external
            return path
        with forces_of(world) if (spare := self._spare()) is None else nullcontext(spare.forces) as forces:
            last, self._last = self._last, None
            log, watched = last.log if last else NO_LOG, watched_rows(world)
            # The log is a tenth of the work, so while nothing happens it leaves out what is watched only for that.
            fewer = watched_rows(world, if_calm=True) if spare and last and last.is_uneventful else watched
            for rows in (fewer, watched):
                stretch = Stretch(world, forces, self.memory, spare, log, rows)
                path, spare = stretch.run(world, stops), None
                stretch.is_uneventful = stretch.stepper.is_calm and is_uneventful(world, path)
                if stretch.is_uneventful or len(rows) == len(watched):
                    break
        self._keep(stretch)
        return path

    def short_runner(self, world: World) -> ShortRunner | None:
        if not (self._last and self._last.forces.of_group.all_compiled) or self.memory.arrays["map"][ADAPTIVE].any():
            return None
        with forces_of(world) as forces:
            stretch = Stretch(world, forces, self.memory, None, self._last.log, watched_rows(world))
        is_on_grid = stretch.is_under_way and stretch.start.dt == stretch.dt
        return MapShortRunner(world, stretch, self._keep) if is_on_grid else None

    def _keep(self, stretch: Stretch) -> None:
        self.memory.stalls, self.memory.arrays, self._last = stretch.stalls, stretch.remembered, stretch
        stretch.remembered = self.memory.arrays

    def _spare(self) -> Stepper | None:
        """Under gravity alone, the last stretch's stepper goes on, if the memory is still what that stretch left."""
        return self._last.spare if self._last and self._last.remembered is self.memory.arrays else None
