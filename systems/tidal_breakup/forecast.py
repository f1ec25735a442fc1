"""Which body is inside its Roche limit, and how long it is sure that none will be (conservative advancement)."""

import math
from typing import NamedTuple

import numpy as np

from gravwell.components.debris import Debris
from gravwell.components.render import KINDS
from gravwell.engine.astro.roche import critical_densities, roche_limits
from gravwell.engine.io.world import World
from gravwell.engine.numerics.arrays import Floats, Ints
from gravwell.engine.physics.force import only_looking
from gravwell.engine.world.clock import ON_GRID

_MOST_PAIRS, _FEWEST_PRIMARIES = 10_000, 8
_HOLE = KINDS.index("black_hole")
_AT_LIMIT = 1 + 1e-9
_TEARING = 2.0  # dynamical times that a body needs to come apart. A straight fall from afar takes less from the limit
_MARGIN = 2.0  # on the forces other than the pair's own gravity, which may grow


class Outlook(NamedTuple):
    wait: float
    torn: tuple[int, int, float] | None = None
    """The ids of a body whose tide is too strong now and of its victim, and their Roche limit."""


class _Pairs(NamedTuple):
    """Each array has a value for each pair."""

    body: Ints
    primary: Ints
    limit: Floats


def look_ahead(world: World, spare: list[str]) -> Outlook:
    columns, (body, primary, limit) = world.columns, _pairs(world, spare)
    if not len(body):
        return Outlook(math.inf)
    rows, acceleration = np.union1d(body, primary), np.zeros((len(world), 3))
    offset, velocity = (values[body] - values[primary] for values in (columns.position, columns.velocity))
    distance, speed = np.linalg.norm(offset, axis=1), np.linalg.norm(velocity, axis=1)
    with only_looking(world):
        acceleration[rows] = world.acceleration_at(world.time, columns.position, columns.velocity, rows)
    gm, gap = world.G * (columns.mass[body] + columns.mass[primary]), np.maximum(distance - limit, 0)
    closing = -(offset * velocity).sum(axis=1) / distance
    pull = offset * (gm / distance**3)[:, None]
    others = _MARGIN * np.linalg.norm(acceleration[body] - acceleration[primary] + pull, axis=1)
    h2 = (np.cross(offset, velocity) ** 2).sum(axis=1)
    periapsis = h2 / (gm + np.sqrt(np.maximum(gm**2 + h2 * (speed**2 - 2 * gm / distance), 0)))

    with np.errstate(divide="ignore", invalid="ignore"):
        # Either bound will do: the most that it can gain in speed on the way in, or in inward acceleration.
        fastest = np.sqrt(speed**2 + 2 * gm * gap / (limit * distance))
        inward = np.maximum(gm / limit**2 - h2 / distance**3, 0) + others
        wait = np.fmax(_time_to_close(gap, fastest, others), _time_to_close(gap, np.abs(closing), inward))
        # An orbit that clears the limit needs no look within a tick, until other forces could have lowered it.
        lowered = (periapsis - limit) * np.sqrt(h2) / (periapsis * 4 * distance * others)
        wait = np.fmax(wait, np.minimum(lowered, world.dt))
    soonest = 4 * ON_GRID * world.dt + 4 * math.ulp(world.time)
    is_inside = (distance <= limit * _AT_LIMIT) | ((gap <= closing * soonest) & (periapsis < limit))

    # One that will strike before it has had time to come apart strikes whole.
    contact = columns.radius[body] + columns.radius[primary]
    tearing = _TEARING * np.sqrt(columns.radius[body] ** 3 / (world.G * columns.mass[body]))
    landing = np.sqrt(np.maximum(speed**2 + 2 * gm * (1 / contact - 1 / distance) - h2 / contact**2, 0))
    strikes = (periapsis < contact) & ((distance - contact) ** 2 < tearing**2 * closing * landing)
    if (is_torn := is_inside & ~strikes).any():
        deepest = np.where(is_torn, distance / limit, np.inf).argmin()
        heavy, light = columns.entity[[primary[deepest], body[deepest]]].tolist()
        return Outlook(0.0, (heavy, light, limit.item(deepest)))
    return Outlook(max(float(np.where(is_inside, world.dt, wait).min()), soonest))


def _pairs(world: World, spare: list[str]) -> _Pairs:
    """In a crowd, only the heaviest raise tides."""
    columns = world.columns
    densities = critical_densities(columns.mass, columns.radius, world.G, world.units)
    densities[world.members(Debris).rows] = densities[[world[name].row for name in spare if name in world]] = np.inf
    bodies = np.flatnonzero(np.isfinite(densities) & (columns.kind != _HOLE))
    if not len(bodies):
        return _Pairs(bodies, bodies, np.empty(0))
    heavy = np.flatnonzero(columns.mass > columns.mass[bodies].min())
    heavy = heavy[np.argsort(-columns.mass[heavy], kind="stable")[: max(_MOST_PAIRS // len(bodies), _FEWEST_PRIMARIES)]]
    limits = roche_limits(densities[bodies], columns.mass[bodies], columns.mass[heavy])
    is_apart = (columns.position[bodies, None] != columns.position[heavy]).any(axis=2)
    first, second = np.nonzero((limits > columns.radius[bodies, None] + columns.radius[heavy]) & is_apart)
    return _Pairs(bodies[first], heavy[second], limits[first, second])


def _time_to_close(gap: Floats, speed: Floats, acceleration: Floats) -> Floats:
    return np.asarray(2 * gap / (speed + np.sqrt(speed**2 + 2 * acceleration * gap)))
