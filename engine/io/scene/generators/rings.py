"""Bodies on circles. Their speeds are set once the whole scene is in place, from all of its forces."""

from typing import TYPE_CHECKING

import numpy as np
from pydantic import Field, field_validator

from gravwell.engine.io.scene.generators.crowd import Distances, TiltedCrowd, from_cylindrical, power_law
from gravwell.engine.numerics.arrays import Floats
from gravwell.engine.world.generator import Bodies
from gravwell.engine.world.orbit_spec import Names

if TYPE_CHECKING:
    from gravwell.engine.world.world import World


class Circling(TiltedCrowd):
    default_mass = 0.0

    distance: Distances
    """From the centre: one number, or a range such as [1, 5]."""
    around: Names = ()
    """A body, or several for their barycentre. By default the centre is the entry's `position`."""

    @field_validator("distance")
    @classmethod
    def _has_size(cls, distance: tuple[float, float]) -> tuple[float, float]:
        if distance[1] == 0:
            raise ValueError("must be more than 0")
        return distance


class Ring(Circling):
    """Bodies on circular orbits, evenly spaced in angle. Their speeds come from all the scene's forces."""

    def _arrange(self, masses: Floats, world: "World") -> Bodies:
        azimuth = 2 * np.pi * np.arange(self.count) / self.count
        radius = world.rng.uniform(*self.distance, self.count)
        return Bodies(mass=masses, position=from_cylindrical(azimuth, radius, 0.0, 0.0))


class Disk(Circling):
    """Bodies on circular orbits, scattered at random. Their speeds come from all the scene's forces."""

    slope: float = Field(default=1.0, ge=-10, lt=2)
    """The number of bodies in unit area falls as distance^-slope."""
    aspect_ratio: float = Field(default=0.02, ge=0, le=1)
    """The root mean square of height over distance."""

    def _arrange(self, masses: Floats, world: "World") -> Bodies:
        rng, count = world.rng, self.count
        radius = power_law(rng, self.distance, 2 - self.slope, count)
        latitude = np.arctan(rng.normal(0, 0 if self.flat else self.aspect_ratio, count))
        azimuth = rng.uniform(0, 2 * np.pi, count)
        position = from_cylindrical(azimuth, radius * np.cos(latitude), 0.0, radius * np.sin(latitude))
        return Bodies(mass=masses, position=position)
