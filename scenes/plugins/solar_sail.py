"""Light pressure on a flat, perfectly reflecting sail (McInnes 1999, Solar Sailing, section 2.6)."""

from typing import Annotated

import numpy as np

from gravwell import BodyName, Component, Dimension, Force, World


class SolarSail(Component):
    """A sail, turned within the reference plane."""

    lightness: float = 0.05
    """Light pressure over the star's pull, when the sail faces the star."""
    angle: Annotated[float, Dimension(angle=1)] = 35.0
    """From the sunlight to the sail's normal. Positive pushes anticlockwise; 35 degrees pushes most."""


class Sunlight(Force):
    """Pushes every body that has a `solar_sail`."""

    star: BodyName = "Sun"

    def process(self, world: World) -> None:
        if self.star not in world:
            return
        star, craft = world[self.star], world.query(SolarSail)
        offset = craft.position - star.position
        distance = np.linalg.norm(offset, axis=1, keepdims=True)
        outward = offset / distance
        sideways = np.cross((0, 0, 1), outward)
        sideways /= np.linalg.norm(sideways, axis=1, keepdims=True).clip(1e-12)
        angle = np.radians(craft[SolarSail].angle)[:, None]
        normal = np.cos(angle) * outward + np.sin(angle) * sideways
        pressure = craft[SolarSail].lightness[:, None] * world.G * star.mass / distance**2
        craft.accelerate(pressure * np.cos(angle) ** 2 * normal)
