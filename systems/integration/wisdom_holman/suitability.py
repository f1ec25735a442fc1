"""Which scenes the method refuses, and the step that suits the others."""

import math
from typing import NamedTuple

import numpy as np

from gravwell.engine.io.world import World
from gravwell.engine.numerics.arrays import Floats, Ints
from gravwell.systems.integration.diagnosis import label

_STEPS_IN_ORBIT = 25
_STEPS_AT_PERICENTRE = 16  # in a circular orbit at a planet's pericentre


class Orbits(NamedTuple):
    """Of all bodies but the heaviest, about that one. An open orbit has an infinite period and apocentre."""

    star: int
    rows: Ints
    period: Floats
    pericentre: Floats
    apocentre: Floats

    @classmethod
    def of(cls, world: World) -> "Orbits | None":
        columns = world.columns
        if len(columns) < 2 or world.schedule.gravity is None or not world.G * columns.mass.max() > 0:
            return None
        star = int(columns.mass.argmax())
        rows = np.delete(np.arange(len(columns)), star)
        x, v = columns.position[rows] - columns.position[star], columns.velocity[rows] - columns.velocity[star]
        mu, h2 = world.G * (columns.mass[star] + columns.mass[rows]), np.square(np.cross(x, v)).sum(axis=1)
        with np.errstate(all="ignore"):
            beta = 2 * mu / np.linalg.norm(x, axis=1) - np.square(v).sum(axis=1)
            pericentre = h2 / (mu + np.sqrt(np.maximum(mu * mu - h2 * beta, 0)))
            axis = np.where((beta > 0) & np.isfinite(beta), mu / beta, np.inf)
            return cls(star, rows, 2 * np.pi * np.sqrt(axis**3 / mu), pericentre, 2 * axis - pericentre)

    def without(self, rows: Ints) -> "Orbits":
        kept = ~np.isin(self.rows, rows)
        return Orbits(self.star, self.rows[kept], self.period[kept], self.pericentre[kept], self.apocentre[kept])


def objection_to_gravity(world: World) -> str:
    gravity, remedy = world.schedule.gravity, "or leave the method to `auto`"
    if gravity is None:
        return ""
    if not gravity.is_newtonian():
        return f"wisdom_holman has Newton's gravity built in, so it cannot use a plugin's: add it as a Force, {remedy}"
    if gravity.softening:
        return f"wisdom_holman follows Kepler orbits, which a `softening` would change: set it to 0, {remedy}"
    if not gravity.is_exact(world):
        return f"wisdom_holman needs exact gravity: set `gravity: {{method: direct, device: cpu}}`, {remedy}"
    return ""


def objection_to_bodies(world: World) -> str:
    mass = world.columns.mass
    if not mass.any() or mass.max() > mass.sum() / 2:
        return ""
    return (
        f"wisdom_holman needs one body with most of the mass, but the heaviest, {label(world, int(mass.argmax()))}, "
        f"has {mass.max() / mass.sum():.0%}: leave the method to `auto`"
    )


def natural_step(world: World, orbits: Orbits) -> float | None:
    """A 25th of the shortest period, or less for an eccentric planet, cut to two digits. None if nothing orbits."""
    if not np.isfinite(orbits.period).any():
        return None
    mass = world.columns.mass
    step = orbits.period.min() / _STEPS_IN_ORBIT
    if len(pericentres := orbits.pericentre[(mass[orbits.rows] > 0) & np.isfinite(orbits.period)]):
        turn = 2 * math.pi * math.sqrt(pericentres.min() ** 3 / (world.G * mass[orbits.star]))
        # Beyond a point it is cheaper to leave the pericentre to substeps.
        step = min(step, max(turn / _STEPS_AT_PERICENTRE, step / 8))
    digits, exponent = f"{step:e}".split("e")
    return float(f"{digits[:3]}e{exponent}")
