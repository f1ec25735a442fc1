"""The role of gravity, which the engine needs for energies."""

from typing import TYPE_CHECKING, Annotated

import numpy as np
from pydantic import Field

from gravwell.components.base.dimensions import LENGTH
from gravwell.engine.numerics.arrays import Floats
from gravwell.engine.physics.force import Force
from gravwell.engine.physics.remote import RemoteStep

if TYPE_CHECKING:
    from gravwell.engine.io.world import World


class GravitySolver(Force):
    """The force whose potential is part of the energy. Listed in a scene, a subclass replaces `gravity`."""

    softening: Annotated[float, Field(ge=0), LENGTH] = 0.0
    """Plummer softening length: the pull between two bodies levels off inside it.

    Orbits within a few of these lengths are slower than Kepler's, and precess backwards.
    """

    def potentials(self, position: Floats, mass: Floats, G: float) -> Floats:
        """(N,): the potential at each body due to all the others. It must leave the solver's state alone.

        Override it if the law is not Newton's, so that the energy stays right.
        """
        potential = np.zeros(len(mass))
        for source in np.flatnonzero(mass):
            squared = ((position - position[source]) ** 2).sum(axis=1) + self.softening**2
            squared[source] = np.inf
            potential -= G * mass[source] / np.sqrt(squared)
        return potential

    def is_exact(self, world: "World") -> bool:
        """Whether the force is smooth to rounding error, as the adaptive integrator needs."""
        return True

    def is_newtonian(self) -> bool:
        """Whether its law is Newton's with Plummer softening, so that an integrator may sum close pairs itself."""
        return False

    def accelerations(self, position: Floats, mass: Floats, G: float) -> Floats:
        """(N, 3), among any set of bodies. Only a solver that is Newtonian needs it."""
        raise NotImplementedError("a Newtonian solver needs an `accelerations` method")

    def verlet_step(
        self, world: "World", end: float, acceleration: Floats, memory: dict[str, Floats]
    ) -> RemoteStep | None:
        """A step under its pull alone, on a device where the bodies then stay. None leaves it to the integrator.

        What it needs at the next step goes in `memory["gravity"]`, which is saved, and emptied by any edit.
        """
        return None

    def cells(self, position: Floats, mass: Floats) -> Floats:
        """(K, 2, 3): the low and high corners of the boxes that it divides space into, for drawing."""
        return np.empty((0, 2, 3))


def gravity_is_exact(world: "World") -> bool:
    gravity = world.schedule.gravity
    return gravity is None or gravity.is_exact(world)


def has_newtonian_pairs(world: "World") -> bool:
    gravity = world.schedule.gravity
    return gravity is not None and gravity.is_newtonian() and world.G > 0
