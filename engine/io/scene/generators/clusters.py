"""Round crowds: a star cluster in equilibrium, and a uniform cloud."""

from typing import TYPE_CHECKING, Annotated

import numpy as np
from pydantic import Field

from gravwell.components.base.dimensions import LENGTH, TIME
from gravwell.engine.io.scene.generators.crowd import Crowd, Distances, directions, mean_by_mass, power_law
from gravwell.engine.numerics.arrays import Floats
from gravwell.engine.world.generator import Bodies

if TYPE_CHECKING:
    from gravwell.engine.world.world import World

_MASS_KEPT = 0.999  # the rest lies beyond 39 scale radii
# A flat cluster is the sphere's shadow. Twice its kinetic energy would be 1/3, and its potential energy is
# 3 pi^2 / 64, in units of G M^2 / scale: this factor makes them equal.
_FLAT_HEATING = 9 * np.pi**2 / 64


class Plummer(Crowd):
    """A star cluster in equilibrium: Plummer's sphere, with isotropic velocities.

    It ignores softening, so keep that well under `scale`.
    """

    scale: Annotated[float, Field(gt=0), LENGTH] = 1.0
    """The core's radius. Half of the mass lies within 1.3 times this."""
    distance: Distances | None = None
    """Keeps only this range of distances from the centre, which upsets the equilibrium if it cuts much."""

    def _arrange(self, masses: Floats, world: "World") -> Bodies:
        rng, count = world.rng, self.count
        power = 1.0 if self.flat else 1.5  # the share of mass inside r is (r^2 / (r^2 + scale^2))^power
        least, most = [(r / np.hypot(r, self.scale)) ** (2 * power) for r in self.distance or ()] or (0, _MASS_KEPT)
        inside = rng.uniform(least, most, count).clip(0, 1 - 1e-15) ** (1 / power)
        radius = self.scale * np.sqrt(inside / (1 - inside))
        escape_squared = 2 * world.G * masses.sum() / np.hypot(radius, self.scale)
        # f(E) ~ (-E)^3.5 makes (v / escape speed)^2 a beta variate.
        speed = np.sqrt(escape_squared * rng.beta(1.5, 4.5, count) * (_FLAT_HEATING if self.flat else 1))
        position = radius[:, None] * directions(rng, count, self.flat)
        velocity = speed[:, None] * directions(rng, count, self.flat)
        if self.distance is None:
            position -= mean_by_mass(position, masses)
        return Bodies(mass=masses, position=position, velocity=velocity - mean_by_mass(velocity, masses))


class Cloud(Crowd):
    """Bodies spread evenly through a ball or a shell, at rest but for `random_speed` and `rotation_period`."""

    distance: Distances = (0.0, 1.0)
    """The range of distances from the centre. One number makes a thin shell."""
    rotation_period: Annotated[float, Field(gt=0), TIME] | None = None
    """Turns the cloud about z like a solid, anticlockwise, once in this time."""

    def _arrange(self, masses: Floats, world: "World") -> Bodies:
        radius = power_law(world.rng, self.distance, 2 if self.flat else 3, self.count)
        position = radius[:, None] * directions(world.rng, self.count, self.flat)
        angular_speed = 2 * np.pi / (self.rotation_period or np.inf)
        return Bodies(mass=masses, position=position, velocity=np.cross([0, 0, angular_speed], position))
