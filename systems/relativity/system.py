"""RelativitySystem: says which bodies' corrections are summed in full, and warns where the series fails."""

import numpy as np
from numpy.typing import ArrayLike

from gravwell.components.base.dimensions import TIME
from gravwell.engine.astro.units import describe
from gravwell.engine.ecs.system import on
from gravwell.engine.errors import SceneError
from gravwell.engine.io.world import World
from gravwell.engine.numerics.arrays import Floats, Ints
from gravwell.engine.numerics.jit import kernel
from gravwell.engine.numerics.vectors import offset, square, vector_at
from gravwell.engine.physics.force import Force, ForceKernel
from gravwell.engine.physics.paths.path import Spline
from gravwell.systems.relativity.sums import add_relativity
from gravwell.systems.relativity.terms import WEAK_FIELD

FEW_MASSIVE, FEW_IN_ALL = 50, 66  # up to these, every pair is summed
MAIN_IN_A_CROWD = 16
FASTEST = 1 / 3  # of c
FAST = 1 / 20  # of c: one of any pair that has fallen too deep is faster than this


class RelativitySystem(Force):
    """Makes orbits precess and, with `radiation`, shrink by emitting gravitational waves. It needs `units` or `c`."""

    uses_velocity = True
    is_smooth = True

    precession: bool = True
    """The first post-Newtonian terms (1PN) of Einstein, Infeld and Hoffmann."""
    radiation: bool = False
    """The reaction to gravitational waves (2.5PN), pair by pair."""
    warn: bool = True
    """Whether to warn once where its series fails: when a pair comes within 20 GM/c^2, or passes at over c/3."""

    def check_world(self, world: World) -> None:
        _light_speed(world)

    def kernel_among(self, world: World, rows: Ints) -> tuple[ForceKernel, ArrayLike]:
        mass = world.columns.mass[rows]
        is_main = _main_bodies(mass)
        main, rest = np.flatnonzero(is_main), np.flatnonzero(~is_main & (mass > 0))
        laws = world.G, _light_speed(world), world.schedule.softening, self.precession, self.radiation, len(main)
        return add_relativity, np.concatenate([laws, main.view(float), rest.view(float)])

    @on(Spline)
    def warn_if_invalid(self, world: World, path: Spline) -> None:
        mass = world.columns.mass
        is_wanted = self.warn and (self.precession or self.radiation) and not world.has_warned("relativity")
        if len(mass) != len(path.entities) or not is_wanted:
            return
        laws = _light_speed(world), world.schedule.softening
        knot, i, j, is_deep = _first_excess(path.positions, path.velocities, world.G * mass, _main_bodies(mass), *laws)
        if knot >= 0:
            first, second = (world[int(path.entities[row])].label for row in sorted((i, j)))
            what = f"are within {1 / WEAK_FIELD:g} GM/c^2" if is_deep else "pass at over a third of the speed of light"
            world.warn(
                f"{first} and {second} {what} at t = {describe(float(path.times[knot]), TIME, world.units)}, where "
                "relativity's post-Newtonian series fails: take their motion from here on as a sketch",
                key="relativity",
            )

    def can_wait(self, world: World) -> bool:
        """Unless a warning may soon be due, as it would be now if light were 30 times slower."""
        columns = world.columns
        if not self.warn or world.has_warned("relativity"):
            return True
        state = columns.position[None], columns.velocity[None], world.G * columns.mass, _main_bodies(columns.mass)
        return _first_excess(*state, _light_speed(world) / 30, world.schedule.softening)[0] < 0


def _light_speed(world: World) -> float:
    if world.c is None:
        raise SceneError("relativity needs the speed of light: give the scene `units`, or `c`")
    return world.c


def _main_bodies(mass: Floats) -> np.ndarray:
    """A mask. In a crowd they are the heaviest but for those that share a mass with many, as a galaxy's do.

    It goes by mass alone, so that where a run pauses cannot change it.
    """
    is_massive = mass > 0
    if np.count_nonzero(is_massive) <= FEW_MASSIVE:
        return is_massive | (len(mass) <= FEW_IN_ALL)
    masses, counts = np.unique(mass[is_massive], return_counts=True)
    masses, counts = masses[counts <= MAIN_IN_A_CROWD][::-1], counts[counts <= MAIN_IN_A_CROWD][::-1]
    return np.isin(mass, masses[counts.cumsum() <= MAIN_IN_A_CROWD])


@kernel
def _first_excess(
    positions: Floats, velocities: Floats, gm: Floats, is_main: np.ndarray, c: float, softening: float
) -> tuple[int, int, int, bool]:
    """The first knot and pair too deep or too fast for the series, and whether it is too deep. -1 if none is."""
    massive, per_gm = np.flatnonzero(gm), 1 / (WEAK_FIELD * c**2)
    main = massive[is_main[massive]]
    for knot in range(len(positions)):
        x, v = positions[knot], velocities[knot]
        for j in main:
            for i in range(len(gm)):
                if square(offset(x, j, i)) + softening**2 < ((gm[i] + gm[j]) * per_gm) ** 2 and i != j:
                    return knot, i, j, True
        for i in range(len(gm)):
            if square(vector_at(v, i)) > (FAST * c) ** 2:
                for place in range(len(gm) if gm[i] else len(massive)):
                    j = place if gm[i] else massive[place]
                    is_deep = square(offset(x, j, i)) + softening**2 < ((gm[i] + gm[j]) * per_gm) ** 2
                    if (is_deep or square(offset(v, j, i)) > (FASTEST * c) ** 2) and i != j:
                        return knot, i, j, is_deep
    return -1, 0, 0, False
