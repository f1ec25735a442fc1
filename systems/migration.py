"""A gas disk's damping of orbits, as forces (Papaloizou & Larwood 2000).

Theirs are of first order in e and i. Here each has the factor that makes a, e and i fall at exactly their own rates,
averaged round the orbit, which is the prescription of Lee & Peale (2002).
"""

import math
from typing import Annotated, ClassVar

import numpy as np
from numpy.typing import ArrayLike
from pydantic import field_validator

from gravwell.components import Component
from gravwell.components.base.dimensions import TIME
from gravwell.components.base.fields import BodyName, state
from gravwell.engine.astro.kepler import inverse_axis
from gravwell.engine.astro.primaries import dominant_primaries
from gravwell.engine.io.world import World
from gravwell.engine.numerics.arrays import Floats, Ints
from gravwell.engine.numerics.jit import lean_kernel
from gravwell.engine.numerics.vectors import Triple, add_scaled, add_to_row, cross, dot, offset, scaled, square
from gravwell.engine.physics.force import Force, ForceKernel

ROW, PRIMARY, A, E, INCLINATION, NUMBERS = range(6)  # the parameters are G, then these rows and rates for each body
FADE = 1e-3  # where 1 - e^2 is less, the damping of e and i dies away


class Migration(Component):
    """Damps the body's orbit, as a gas disk does. Leave a time out for no damping.

    A negative time makes that element grow, which is the opposite sign to REBOUNDx's.
    """

    needs_system: ClassVar[str] = "migration"

    tau_a: Annotated[float, TIME] = math.inf
    """The time in which the semi-major axis falls by a factor of e."""
    tau_e: Annotated[float, TIME] = math.inf
    """The time in which the eccentricity falls by a factor of e. It leaves the semi-major axis alone."""
    tau_i: Annotated[float, TIME] = math.inf
    """The time in which the inclination to the xy plane falls by a factor of e."""
    around: BodyName | None = None
    """The body that it orbits. By default, the one that dominates its motion when it begins to migrate."""

    @field_validator("tau_a", "tau_e", "tau_i")
    @classmethod
    def _refuse_zero(cls, time: float) -> float:
        if time == 0:
            raise ValueError("the time cannot be 0; for no damping, leave it out")
        return time


class MigrationSystem(Force):
    """Damps the orbits of the bodies that have `migration`. A world gains this system with the first of them."""

    uses_velocity = True
    is_smooth = True

    pairs: Ints = state(np.empty((0, 2), np.int64))
    """The ids of each body and its primary, so that a close encounter cannot change that."""

    def before_advance(self, world: World) -> None:
        if world.edited:
            self.pairs = world.columns.entity[self._numbers(world)[:, :A].astype(np.int64)]
            migrations = world.query(Migration)[Migration]
            if np.any(np.minimum(migrations.tau_e, migrations.tau_i) < 0):
                world.warn("migration: a negative time makes its element grow; REBOUNDx's times have the opposite sign")
            for name in set(migrations.around.tolist()) - {None}:
                if name not in world:
                    world.warn(f"migration: there is no body named {name!r}, so nothing migrates around it")

    def can_wait(self, world: World) -> bool:
        return True

    def numba_kernel(self, world: World) -> tuple[ForceKernel, ArrayLike]:
        numbers = world.columns.derived(("migration", self.pairs.tobytes()), lambda: self._numbers(world))
        return add_migration, np.append(world.G, numbers)

    def _numbers(self, world: World) -> Floats:
        if not len(bodies := world.query(Migration)):
            return np.empty((0, NUMBERS))
        rates = (1 / getattr(bodies[Migration], name) for name in ("tau_a", "tau_e", "tau_i"))
        numbers = np.column_stack([bodies.rows, self._primaries(world), *rates])
        return np.asarray(numbers[numbers[:, PRIMARY] >= 0])

    def _primaries(self, world: World) -> Ints:
        """Their rows, or -1."""
        columns, bodies = world.columns, world.query(Migration)
        primaries, names = np.full(len(bodies), -1), bodies[Migration].around
        kept = self.pairs[np.isin(self.pairs[:, 0], bodies.entities) & np.isin(self.pairs[:, 1], columns.entity)]
        primaries[bodies.entities.searchsorted(kept[:, 0])] = columns.entity.searchsorted(kept[:, 1])
        new = primaries < 0
        primaries[new] = dominant_primaries(bodies.rows[new], columns.position, columns.velocity, columns.mass, world.G)
        for name in set(names.tolist()) - {None}:
            primaries[names == name] = world[name].row if name in world else -1
        return primaries


@lean_kernel
def add_migration(time: float, x: Floats, v: Floats, mass: Floats, parameters: Floats, acceleration: Floats) -> None:
    """A body and its primary share the change in their orbit, so that their centre of mass is left alone."""
    for body in parameters[1:].reshape(-1, NUMBERS):
        i, j = int(body[ROW]), int(body[PRIMARY])
        r, total = offset(x, j, i), mass[i] + mass[j]
        if parameters[0] * total * square(r) > 0:
            change = _damping(body, r, offset(v, j, i), parameters[0] * total)
            add_to_row(acceleration, i, mass[j] / total, change)
            add_to_row(acceleration, j, -mass[i] / total, change)


@lean_kernel
def _damping(body: Floats, r: Triple, v: Triple, mu: float) -> Triple:
    h = cross(r, v)
    r2, h2 = square(r), square(h)
    s2 = max(h2 / mu * inverse_axis(r, v, mu), 0.0)  # 1 - e^2
    per_s2 = s2**3 / (s2**4 + FADE**4)
    # A radial drag takes e, and some a with it. A drag on the whole velocity takes a alone.
    radial = -body[E] * (1 + math.sqrt(s2)) * per_s2 * dot(r, v) / r2
    along = body[E] * (1 - s2) * per_s2 - body[A] / 2
    # A push out of the orbit's plane takes i alone. Weighted by the angular speed, its mean is the same at any e.
    normal, lean = 0.0, math.hypot(h[0], h[1])
    if lean and body[INCLINATION]:
        from_node = (h[0] * r[1] - h[1] * r[0]) / lean  # r cos u
        weight = (h2 / (mu * r2)) ** 2 * per_s2 * math.sqrt(per_s2)
        normal = -2 * body[INCLINATION] * math.atan2(lean, h[2]) * from_node * weight
    return add_scaled(add_scaled(scaled(radial, r), along, v), normal, h)
