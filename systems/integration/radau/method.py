"""Adaptive Gauss-Radau integration of order 15 (Everhart 1985), after IAS15 (Rein & Spiegel 2015).

Its substeps keep the error at the level of rounding. They divide a tick, or span many, so `dt` only says how often
other systems run. A substep costs about 20 evaluations of the forces, and the quickest pair sets it for all bodies.
It stops exactly at the first contact.
"""

import numpy as np

from gravwell.engine.errors import SceneError, SimulationError
from gravwell.engine.io.world import World
from gravwell.engine.numerics.arrays import Floats, Ints
from gravwell.engine.physics.gravity import gravity_is_exact
from gravwell.engine.physics.integrator import ShortRunner
from gravwell.engine.physics.paths.path import Spline
from gravwell.systems.integration import diagnosis
from gravwell.systems.integration.compiled_forces import ForceTable, force_table
from gravwell.systems.integration.method import Knots, Method
from gravwell.systems.integration.radau.collocation import Nodes, Substep
from gravwell.systems.integration.radau.short_runs import RadauShortRunner
from gravwell.systems.integration.radau.stretch import Stretch
from gravwell.systems.integration.radau.substeps import MEAN_STEP

MOST_SUBSTEPS = 2048
PAIRS_IN_A_CALL = 300_000  # over all its substeps: about 10 ms
MOST_PYTHON_SUBSTEPS = 32
NEEDS_EXACT_GRAVITY = (
    "radau needs direct gravity on the CPU: set `gravity: {method: direct, device: cpu}`, or leave the method to `auto`"
)


class Radau(Method):
    _space: tuple[Knots, Substep, Nodes] | None = None

    def check_world(self, world: World) -> None:
        if not gravity_is_exact(world):
            raise SceneError(NEEDS_EXACT_GRAVITY)

    def advance(self, world: World, stops: Floats) -> Spline:
        if not (self.is_under_way(world) or gravity_is_exact(world)):
            raise SimulationError(f"with {len(world):,} bodies at t = {world.describe_time()}, {NEEDS_EXACT_GRAVITY}")
        with force_table(world) as forces:
            stretch = self.stretch(world, forces)
            # Python forces may raise, and should leave the world at the end of a tick.
            path = stretch.run(stops if forces.all_compiled else stops[:1])
        self.remember(stretch)
        return path

    def short_runner(self, world: World) -> ShortRunner | None:
        with force_table(world) as forces:
            return RadauShortRunner(self.stretch(world, forces), self.remember) if forces.all_compiled else None

    def remember(self, stretch: Stretch) -> None:
        self.memory.stalls, self.memory.arrays = stretch.stalls, stretch.remembered()
        diagnosis.note_if_slow(stretch.world, self.memory, stretch.pace[MEAN_STEP])

    def stretch(self, world: World, forces: ForceTable, rows: Ints | None = None) -> Stretch:
        """For all bodies, or for these alone if the forces are those among them."""
        forces = forces._replace(mass=forces.mass.copy())
        bodies, massive = len(forces.mass), int(np.count_nonzero(forces.mass))
        most = MOST_SUBSTEPS if forces.all_compiled else MOST_PYTHON_SUBSTEPS
        knots = min(most, PAIRS_IN_A_CALL // (1 + bodies * (8 + massive)) + 2) + 1
        if (space := self._space) is None or space[0].positions.shape[:2] != (knots, bodies):
            self._space = space = Knots.blank(knots, bodies), Substep.blank(bodies), Nodes.blank(bodies)
        return Stretch(world, forces, rows, *space, self.memory)
