"""Tides tear a moon apart inside the fluid Roche limit, d = 2.44 r (M / m)^(1/3)."""

import numpy as np

from gravwell import Body, BodyName, Component, System, World
from gravwell.components import Render


class Rubble(Component):
    """A body held together by its own gravity alone. It needs a radius."""

    pieces: int = 400


class Tides(System):
    """Breaks up `rubble` that comes too near the planet."""

    planet: BodyName

    def process(self, world: World) -> None:
        if self.planet not in world:
            return
        planet = world[self.planet]
        for moon in world.query(Rubble):
            distance = np.linalg.norm(moon.position - planet.position)
            if moon != planet and distance**3 * moon.mass < (2.44 * moon.radius) ** 3 * planet.mass:
                self.shatter(world, moon)

    def shatter(self, world: World, moon: Body) -> None:
        """Into points that fill its ball, with its mass, centre of mass and momentum."""
        count = moon[Rubble].pieces
        offset = world.rng.normal(size=(count, 3))
        offset *= (moon.radius * np.cbrt(world.rng.random(count)) / np.linalg.norm(offset, axis=1))[:, None]
        world.commands.remove(moon)
        world.commands.spawn_many(
            mass=moon.mass / count,
            position=moon.position + offset - offset.mean(axis=0),
            velocity=moon.velocity,
            kind="particle",
            color=moon[Render].color,
        )
