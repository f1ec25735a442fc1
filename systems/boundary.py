"""An edge to the world."""

import math
from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from gravwell.components.base.dimensions import LENGTH
from gravwell.components.base.fields import Vector
from gravwell.engine.astro.units import describe
from gravwell.engine.ecs.system import on
from gravwell.engine.errors import SceneError
from gravwell.engine.io.world import World
from gravwell.engine.physics.contacts.enclosure import WALL_SKIN, Enclosure, extents
from gravwell.engine.physics.contacts.wall import Wall
from gravwell.engine.physics.events import Edited

MOST_NAMED = 4


class BoundarySystem(Wall):
    """Turns back the bodies that reach a wall, or removes them.

    A reflection is elastic and has no friction, and every body must start inside. A removal emits an `Escape`.
    Under soft collisions the wall is a spring, and a heap rests 5 overlaps clear of it.
    """

    mode: Literal["reflect", "remove"] = "reflect"
    """`reflect` a body when its surface reaches the wall, or `remove` it when its centre has passed."""
    shape: Literal["sphere", "box"] = "sphere"
    """A box has its faces square to the axes."""
    size: Annotated[float, Field(gt=0), LENGTH] = 10.0
    """From the centre to the wall: the sphere's radius, or half the box's side."""
    center: Annotated[Vector, LENGTH] = (0.0, 0.0, 0.0)
    """The middle of the sphere or the box."""

    def enclosure(self, world: World) -> Enclosure:
        x, y, z = map(float, self.center)
        return Enclosure((x, y, z), float(self.size), self.shape == "box", self.mode == "remove")

    def check_world(self, world: World) -> None:
        self.before_run(world)
        self._warn_of_strays(world)

    def before_run(self, world: World) -> None:
        if not (world.ticks or world.time) and (problem := self._strays(world)):
            raise SceneError(problem)

    @on(Edited)
    def check_edit(self, world: World, edit: Edited) -> None:
        if world.ticks or world.time:
            self._warn_of_strays(world)

    def _warn_of_strays(self, world: World) -> None:
        """A run that is under way goes on."""
        if problem := self._strays(world):
            world.warn(f"{problem}. What is outside is put on the wall", key="outside the boundary")

    def _strays(self, world: World) -> str:
        if self.mode == "remove":
            return ""
        columns = world.columns
        sizes = extents(self.enclosure(world), columns.position)
        rows = np.flatnonzero(sizes > self.size * (1 + 4 * WALL_SKIN))
        if not len(rows):
            return ""
        furthest = rows[np.argsort(-sizes[rows], kind="stable")[:MOST_NAMED]]
        names = ", ".join(world[body].label for body in columns.entity[furthest].tolist())
        names += f" and {len(rows) - MOST_NAMED:,} more" if len(rows) > MOST_NAMED else ""
        needed = float((sizes + columns.radius).max())
        unit = 10.0 ** (math.floor(math.log10(needed)) - 2)
        return (
            f"{names} {'is' if len(rows) == 1 else 'are'} outside the boundary, whose `size` is "
            f"{describe(self.size, LENGTH, world.units)}; a `size` of {math.ceil(needed / unit) * unit:g} "
            "would hold every body"
        )
