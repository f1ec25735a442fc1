"""What the methods of integration have in common."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from gravwell.components.base.fields import state
from gravwell.components.base.model import Model
from gravwell.engine.io.world import World
from gravwell.engine.numerics.arrays import Floats, Ints
from gravwell.engine.physics.contacts.lookahead import first_contact
from gravwell.engine.physics.contacts.rule import RuleGroup
from gravwell.engine.physics.integrator import Integrator
from gravwell.engine.physics.paths.path import Spline

STALL = 1e-3  # of a substep
MOST_STALLS = 8
RESTING_SHARE = 1 / 16  # of a substep

ContactSearch = Callable[[Ints, Spline], float | None]
"""The time of the first contact among the bodies in these rows, on their path."""


class Knots(NamedTuple):
    """The states between substeps: a Spline, as kernels take it."""

    times: Floats
    positions: Floats
    velocities: Floats
    accelerations: Floats

    @classmethod
    def blank(cls, knots: int, bodies: int) -> "Knots":
        return cls(np.empty(knots), *np.empty((3, knots, bodies, 3)))


class Memory(Model):
    """All that a method carries from one step to the next. It is saved."""

    arrays: dict[str, Floats] = state({})
    """Any edit empties it."""
    stalls: int = state(0)
    """Contacts in a row that have let almost no time pass. It outlasts the edits that they make."""
    has_been_slow: bool = state(False)
    """Whether the user has been told that ticks need very many substeps."""
    is_split: bool = state(False)
    """Whether the latest step had groups, so that the world's accelerations cannot start the next."""


class Method(Integrator):
    """What the built-in integrators share. If a force raises, the memory stays as it was."""

    memory: Memory = state(Memory())

    def is_under_way(self, world: World) -> bool:
        """Whether the memory still holds. If not, it is emptied."""
        if world.edited:
            self.memory.arrays = {}
        return bool(self.memory.arrays)


def first_contact_among(world: World, groups: list[RuleGroup], rows: Ints, path: Spline) -> float | None:
    return first_contact(world, [group.take(rows) for group in groups], path)


def time_to_stop(start: float, end: float, contact: float, stalls: int) -> tuple[float, int]:
    """Where to end a substep that holds a contact, and the new count of stalls.

    Bodies at rest on each other touch again at once. Time must pass, so after MOST_STALLS the substep goes on past the
    contact, as a fixed step would.
    """
    stalls = stalls + 1 if (contact - start) / (end - start) < STALL else 0
    if stalls <= MOST_STALLS:
        return contact, stalls
    later = start + RESTING_SHARE * (end - start)
    return end if later == start else later, stalls


def standing_contact(world: World, groups: list[RuleGroup], memory: Memory) -> Spline | None:
    """Bodies at one place must meet before their forces can be found. If they do not, gravity raises its error."""
    columns = world.columns
    if np.diff(np.sort(columns.position.sum(axis=1))).all():
        return None
    if memory.stalls < MOST_STALLS and first_contact(world, groups, path := contact_at_once(world)) is not None:
        memory.stalls += 1
        return path
    if gravity := world.schedule.gravity:
        world.acceleration_at(world.time, columns.position, columns.velocity, using=[gravity])
    return None


def contact_at_once(world: World) -> Spline:
    path = Spline([world.time], world.columns.position[None].copy(), world.columns.velocity[None].copy())
    path.adaptive, path.ends_in_contact, path.external = True, True, world.external.copy()
    return path
