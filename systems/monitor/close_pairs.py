"""Finds pairs whose pull on each other changes too fast for a fixed step, however light they are."""

import math
from functools import partial
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from gravwell.engine.astro.kepler import pericentre
from gravwell.engine.io.world import World
from gravwell.engine.numerics.arrays import Floats, Ints
from gravwell.engine.numerics.bulk import by_shares
from gravwell.engine.numerics.jit import kernel, lean_kernel
from gravwell.engine.numerics.vectors import minus, norm, offset, square
from gravwell.engine.physics.contacts.rule import rule_groups
from gravwell.engine.physics.contacts.search import Search
from gravwell.engine.physics.pairs import heaviest
from gravwell.engine.physics.paths.segment import Segment
from gravwell.engine.physics.paths.separation import nearest_point, offset_and_rate, separation, stays_beyond

# A pair's turn is dt sqrt(GM / r^3): the angle that a circular orbit at its distance sweeps in one step.
WIDEST_TURN = 0.3  # 21 steps in an orbit
SAFE_TURN = 0.02
SLIGHT_KICK = 0.1  # of their relative speed; a passage that changes it less may be stepped over
PAIRS_EACH_TICK, FEWEST_WATCHED = 20_000, 4


class Laws(NamedTuple):
    G: float
    softening: float


class ClosePair(NamedTuple):
    rows: tuple[int, int]
    time: float
    distance: float
    step: float


def watched_pairs(segment: Segment, mass: Floats, laws: Laws, suspect: int) -> Ints:
    """Those that may be too close, of the pairs with one of the heaviest bodies or the suspect. The cost is linear."""
    count = max(FEWEST_WATCHED, PAIRS_EACH_TICK // len(mass))
    watched = np.arange(len(mass)) if count >= len(mass) else np.union1d(heaviest(mass, count), [suspect])
    return _near_pairs(segment, mass, laws, watched)


def all_pairs(segment: Segment, mass: Floats, laws: Laws) -> Ints:
    """All that may be too close. The cost is that of a search for contacts."""
    squared = np.cbrt(2 * laws.G * mass * (segment.span / WIDEST_TURN) ** 2) ** 2 - laws.softening**2
    touches = Search(segment, np.sqrt(squared.clip(min=0))).everywhere()
    return np.array([(a, b) for _, a, b in touches], np.int64).reshape(-1, 2)


def softening_suffices(world: World, step: float) -> bool:
    return bool(2 * world.G * world.columns.mass.max() * (step / WIDEST_TURN) ** 2 <= world.schedule.softening**3)


def worst_pair(world: World, segment: Segment, laws: Laws, pairs: Ints) -> ClosePair | None:
    """Pairs that are about to touch are left to the contact systems."""
    place, s, distance = _worst(segment, world.columns.mass, laws, pairs, _reaches(world, pairs))
    if place < 0:
        return None
    a, b = pairs[place].tolist()
    return ClosePair(
        (a, b), segment.time_at(s), distance, safe_step(world, segment.positions[0], segment.velocities[0], a, b)
    )


def safe_step(world: World, position: Floats, velocity: Floats, a: int, b: int) -> float:
    """A dt that follows a pair through pericentre, or to contact. Zero if two points fall straight together."""
    gravity, mu = world.schedule.gravity, world.G * float(world.columns.mass[[a, b]].sum())
    if gravity is None or not mu:
        return math.inf
    nearest = pericentre(tuple(position[b] - position[a]), tuple(velocity[b] - velocity[a]), mu)
    closest = math.hypot(max(nearest, _reaches(world, np.array([(a, b)])).item()), gravity.softening)
    return SAFE_TURN * math.sqrt(closest**3 / mu)


def _reaches(world: World, pairs: Ints) -> Floats:
    """The distance at which each pair touches."""
    widest = np.zeros(len(pairs))
    for group in rule_groups(world):
        widest = np.maximum(widest, group.reach[pairs].clip(min=0).sum(axis=1))
    return widest


def roughest_row(segment: Segment, mass: Floats) -> tuple[int, float]:
    """The body whose pull changed most in a step, weighted by mass, and the energy at stake in that change."""
    return max(by_shares(partial(_roughest_among, segment, mass), len(mass)), key=itemgetter(1))


@lean_kernel
def _roughest_among(segment: Segment, mass: Floats, start: int, stop: int) -> tuple[int, float]:
    span, roughest, most = segment.times[1] - segment.times[0], start, 0.0
    for i in range(start, stop):
        energy = 0.0
        for axis in range(3):
            mean_velocity = (segment.positions[1, i, axis] - segment.positions[0, i, axis]) / span
            energy += (
                mass[i] * (segment.velocities[0, i, axis] + segment.velocities[1, i, axis] - 2 * mean_velocity) ** 2
            )
        if energy > most:
            roughest, most = i, energy
    return roughest, most


@lean_kernel
def partner_of(segment: Segment, mass: Floats, softening: float, row: int) -> int:
    """The body whose tide on this one is strongest at either end of a step, or -1."""
    partner, strongest = -1, 0.0
    for other in range(len(mass)):
        start, end = offset(segment.positions[0], row, other), offset(segment.positions[1], row, other)
        squared = min(square(start), square(end)) + softening**2
        if other != row and mass[other] ** 2 > strongest * squared**3:
            partner, strongest = other, mass[other] ** 2 / squared**3
    return partner


@kernel
def _near_pairs(segment: Segment, mass: Floats, laws: Laws, watched: Ints) -> Ints:
    """Each watched body with the others, no heavier than itself, that come near it."""
    found, first, last = [0][:0], segment.positions[0], segment.positions[1]
    for a in watched:
        limit = np.cbrt(2 * laws.G * mass[a] * ((segment.times[1] - segment.times[0]) / WIDEST_TURN) ** 2)
        for b in range(len(mass) if limit > laws.softening else 0):
            start, end = offset(first, a, b), offset(last, a, b)
            near = min(square(start), square(end)) < limit**2 + square(minus(end, start)) / 4
            if near and a != b and mass[b] <= mass[a] and not stays_beyond(separation(segment, a, b), limit):
                found.append(a)
                found.append(b)
    return np.array(found).reshape(-1, 2)


@lean_kernel
def _worst(segment: Segment, mass: Floats, laws: Laws, pairs: Ints, reach: Floats) -> tuple[int, float, float]:
    """The place in `pairs` of the widest turn that matters, or -1; and its s and distance."""
    dt, widest, worst = abs(segment.times[1] - segment.times[0]), WIDEST_TURN, (-1, 0.0, 0.0)
    for place in range(len(pairs)):
        a, b = pairs[place, 0], pairs[place, 1]
        mu, curve = laws.G * (mass[a] + mass[b]), separation(segment, a, b)
        distance, s = nearest_point(curve)
        softened = math.hypot(distance, laws.softening)
        turn = dt * math.sqrt(mu / softened**3)
        if not turn > widest:
            continue
        velocity, (end, _) = offset(segment.velocities[0], a, b), offset_and_rate(curve, 1.0)
        nearest, speed = pericentre(offset(segment.positions[0], a, b), velocity, mu), norm(velocity)
        true_kick, given_kick = 2 * mu / (softened * speed), mu * dt / (square(end) + laws.softening**2)
        touches = reach[place] > 0 and min(distance, nearest) <= reach[place]
        if max(true_kick, given_kick) > SLIGHT_KICK * speed and not touches:
            widest, worst = turn, (place, s, distance)
    return worst
