"""Who orbits whom, found in the time of one sort."""

from typing import TYPE_CHECKING

import numpy as np

from gravwell.components import Name
from gravwell.engine.astro.kepler import inverse_axis
from gravwell.engine.numerics.arrays import Floats, Ints
from gravwell.engine.numerics.jit import kernel
from gravwell.engine.numerics.morton import morton_order
from gravwell.engine.numerics.vectors import norm, offset, square

if TYPE_CHECKING:
    from gravwell.engine.world.world import World

SLIM_CHANCE = 1e-2
_RARER = 50  # times
_HARD = 0.25  # of the surroundings' squared speed: a pair with a greater GM / r is hard
_HEAVIEST = 16  # are tried as everyone's primary
_NEAR, _AROUND = 4, 16  # places each way on the Morton curve: tried as a primary, and taken as the surroundings


def primaries(position: Floats, mass: Floats) -> Ints:
    """For each body, the row of the heavier one whose tide on it is strongest, or -1. Of equals, the first is heavier.

    A primary that is neither among the heaviest bodies nor a close neighbour is missed.
    """
    massive = np.flatnonzero(mass)
    if len(massive) <= _HEAVIEST:
        return _primaries(position, mass, massive, massive[:0])
    return _primaries(position, mass, heaviest(mass, _HEAVIEST), morton_order(position)[0])


def bound_pairs(world: "World", chance: float, built: bool = False) -> Ints:
    """(K, 2): the rows of a primary and a body that unsoftened gravity binds to it, more closely than by accident.

    A crowd like their surroundings would hold fewer than `chance` pairs so close in both position and velocity. A cold
    disk holds more, all soft, so with `built` the lighter body must have a name, or the pair be hard and rarer still.
    """
    columns, G = world.columns, world.G if world.schedule.gravity else 0.0
    primary, order = primaries(columns.position, columns.mass), morton_order(columns.position)[0]
    accidents, is_hard = _accidents(columns.position, columns.velocity, G * columns.mass, primary, order)
    limits = np.where(is_hard, chance / _RARER, 0.0)
    limits[world.members(Name).rows if built else slice(None)] = chance
    rows = np.flatnonzero(accidents < limits)
    return np.column_stack([primary[rows], rows])


@kernel
def heaviest(mass: Floats, count: int) -> Ints:
    rows, lightest = np.arange(count), np.argmin(mass[:count])
    for row in range(count, len(mass)):
        if mass[row] > mass[rows[lightest]]:
            rows[lightest] = row
            lightest = np.argmin(mass[rows])
    return rows


@kernel
def _primaries(position: Floats, mass: Floats, heavy: Ints, order: Ints) -> Ints:
    primary, strongest = np.full(len(mass), -1), np.zeros(len(mass))

    def offer(a: int, b: int) -> None:
        r = offset(position, a, b)
        cube = square(r) ** 3
        if mass[a] ** 2 > strongest[b] * cube and cube and (mass[a] > mass[b] or (mass[a] == mass[b] and a < b)):
            primary[b], strongest[b] = a, mass[a] ** 2 / cube

    for b in range(len(mass)):
        for a in heavy:
            offer(a, b)
    for place in range(len(order)):
        for other in range(max(place - _NEAR, 0), min(place + _NEAR + 1, len(order))):
            offer(order[other], order[place])
    return primary


@kernel
def _accidents(position: Floats, velocity: Floats, mu: Floats, primary: Ints, order: Ints) -> tuple[Floats, Ints]:
    """For each body bound to its primary: how many pairs as close chance would make, and whether theirs is hard."""
    accidents, is_hard = np.full(len(mu), np.inf), np.zeros(len(mu), np.int64)
    distances, speeds = np.empty(2 * _AROUND + 1), np.empty(2 * _AROUND + 1)
    for place in range(len(order)):
        b = order[place]
        a = primary[b]
        r, v = offset(position, a, b), offset(velocity, a, b)
        if a < 0 or not inverse_axis(r, v, mu[a] + mu[b]) > 0:
            continue
        count = 0
        for other in order[max(place - _AROUND, 0) : place + _AROUND + 1]:
            if other != a and other != b:
                away, drift = offset(position, a, other), offset(velocity, a, other)
                distances[count], speeds[count] = square(away), square(drift)
                count += 1
        distance, speed = (np.median(distances[:count]), np.median(speeds[:count])) if count else (np.inf, 0.0)
        # Where the surroundings are at rest, the distances alone must decide.
        accidents[b] = len(mu) * count / 2 * (square(r) / distance * (square(v) / speed if speed else 1.0)) ** 1.5
        is_hard[b] = mu[a] + mu[b] > _HARD * speed * norm(r)
    return accidents, is_hard
