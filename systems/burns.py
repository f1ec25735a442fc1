"""Timed changes of velocity, for spacecraft."""

import math
from typing import Annotated, Any, Self

import numpy as np
from pydantic import Field

from gravwell.components.base.dimensions import SPEED, TIME
from gravwell.components.base.fields import BodyName, state
from gravwell.components.base.model import Model
from gravwell.engine.astro.elements import dominant_primary
from gravwell.engine.ecs.system import RARELY, System
from gravwell.engine.errors import SimulationError
from gravwell.engine.io.world import World
from gravwell.engine.numerics.arrays import Floats
from gravwell.engine.world.clock import ON_GRID

_MOST_MARKED = 8

Mark = tuple[int, float, int, Floats, Floats, Floats]
"""A burn's number and time; its primary's id, or 0; its place and velocity from there; and the change."""


class Burn(Model):
    """One sudden change of velocity. Negative amounts go the opposite way."""

    body: BodyName
    """Whose velocity changes."""
    at: Annotated[float, Field(ge=0), TIME]
    """The exact time of the burn."""
    around: BodyName | None = None
    """The body from which the directions are measured. By default, the one that it orbits."""
    prograde: Annotated[float, SPEED] = 0.0
    """Speed added along its velocity."""
    radial: Annotated[float, SPEED] = 0.0
    """Speed added straight away from the body that it orbits."""
    normal: Annotated[float, SPEED] = 0.0
    """Speed added along its angular momentum."""


class BurnsSystem(System):
    """Changes velocities at exact times, whatever the tick. Running backwards undoes them.

    With `labels` on, the latest eight are marked, with the change of velocity and the speeds before and after.
    """

    schedule: list[Burn] = []
    """The burns, in any order. Each has a `body`, a time `at`, and speeds to add: `prograde`, `radial` or `normal`."""

    fired: list[tuple[float, list[tuple[int, Floats]]]] = state([])
    """Each time that has been served, with the ids and changes of velocity."""
    marks: list[Mark] = state([])
    """The latest burns, for the picture."""

    def due_in(self, world: World) -> int:
        return RARELY

    def next_stop(self, world: World) -> float | None:
        if world.direction < 0:
            return self.fired[-1][0] if self.fired else None
        return min((burn.at for burn in self._to_come(world)), default=None)

    def at_stop(self, world: World) -> None:
        if world.direction < 0:
            self.marks = [mark for mark in self.marks if mark[1] < self.fired[-1][0]]
            for entity, change in self.fired.pop()[1]:
                if entity in world:
                    world[entity].velocity = world[entity].velocity - change
        elif (time := self.next_stop(world)) is not None:
            changes = []
            for burn in self.schedule:
                if burn.at == time and (made := _fire(world, burn)):
                    changes.append((world[burn.body].id, made[-1]))
                    number = self.marks[-1][0] + 1 if self.marks else 1
                    self.marks = [*self.marks, (number, time, *made)][-_MOST_MARKED:]
            self.fired.append((time, changes))

    def publish(self, world: World) -> dict[str, Any]:
        return {"burns": tuple(self.marks)}

    def counted_from_now(self, world: World) -> Self:
        """For an exported scene, whose clock starts again."""
        twin = self.clone()
        twin.schedule = [
            burn.model_copy(update={"at": max(burn.at - world.time, 0.0)})
            for burn in self._to_come(world)
            if _missing_body(world, burn) is None
        ]
        return twin

    def _to_come(self, world: World) -> list[Burn]:
        served = self.fired[-1][0] if self.fired else -math.inf
        earliest = world.time - 2 * ON_GRID * world.dt
        return [burn for burn in self.schedule if burn.at >= earliest and burn.at > served]


def _missing_body(world: World, burn: Burn) -> str | None:
    return next((name for name in (burn.body, burn.around) if name is not None and name not in world), None)


def _fire(world: World, burn: Burn) -> tuple[int, Floats, Floats, Floats] | None:
    if (name := _missing_body(world, burn)) is not None:
        world.warn(f"the burn at t = {world.describe_time()} was skipped: there is no body named {name!r} by then")
        return None
    body, columns = world[burn.body], world.columns
    if burn.around is None:
        primary = dominant_primary(body.row, columns.position, columns.velocity, columns.mass, world.G)
    else:
        primary = world[burn.around].row
    r, v = body.position, body.velocity
    if primary is not None:
        r, v = r - columns.position[primary], v - columns.velocity[primary]
    change = np.zeros(3)
    for name, direction in (("prograde", v), ("radial", r), ("normal", np.cross(r, v))):
        if amount := getattr(burn, name):
            if not direction.any():
                raise SimulationError(
                    f"{burn.body} has no {name} direction for its burn at t = {world.describe_time()}; "
                    "it must be moving round the body that `around` names"
                )
            change += amount * direction / np.linalg.norm(direction)
    made = 0 if primary is None else int(columns.entity[primary]), r.copy(), v.copy(), change
    body.velocity = body.velocity + change
    return made
