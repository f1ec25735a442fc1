"""The gravity between bodies that have met. A fixed step worked it out as if they had passed through each other."""

import math

import numpy as np

from gravwell.engine.numerics.arrays import Floats, Ints
from gravwell.engine.numerics.jit import kernel
from gravwell.engine.numerics.vectors import offset, square
from gravwell.engine.physics.contacts.resolver import Impact, Resolver
from gravwell.engine.physics.events import ContactAccount

_MOST_CORRECTION = 0.1  # of a bounce; more would mean that the step cannot follow the pair at all


class PairGravity:
    """Only the gravity between bodies that met is worked out again; every other pull is taken to be the same.

    `start` and `mass` are the bodies' positions at the segment's start, and their masses before the contacts.
    """

    def __init__(self, resolver: Resolver, start: Floats, mass: Floats) -> None:
        world, segment = resolver.world, resolver.segment
        columns, gravity = world.columns, world.schedule.gravity
        pairs = np.array(sorted({(min(impact.rows), max(impact.rows)) for impact in resolver.impacts}))
        self.rows = rows = np.unique(pairs)
        self.heirs = heirs = np.array([resolver.survivor(row) for row in rows.tolist()])
        self.acceleration = columns.acceleration[rows]
        """Of `rows`, at their heirs' new positions."""
        self.potential_change = self.first_order = self.doubt = 0.0
        if gravity is None:
            return
        pairs, mass, laws = rows.searchsorted(pairs), mass[rows], (world.G, gravity.softening)
        before, after = columns.position[rows], segment.positions[int(segment.last), heirs]
        merged = heirs[pairs[:, 0]] == heirs[pairs[:, 1]]
        pull_before, energy_before = _mutual(before, mass, pairs, *laws)
        pull_after, energy_after = _mutual(after, mass, pairs[~merged], *laws)
        outside = self.acceleration - pull_before
        self.acceleration = outside + pull_after
        work = mass * (outside * (after - before)).sum(axis=1)
        self.potential_change = energy_after - energy_before - float(work.sum())
        self.first_order = float(np.abs(work).sum())
        self.doubt = _doubt(start[rows], before, columns.velocity[rows], mass, pairs[merged], *laws, segment.span)

    def account(self, impacts: list[Impact]) -> ContactAccount:
        only_bounces = all(impact.kick for impact in impacts)
        energy_change = -sum(impact.energy_lost for impact in impacts) if only_bounces else None
        return ContactAccount(self.potential_change, self.first_order, energy_change, self.doubt)


def correct_bounces(resolver: Resolver) -> None:
    """Give back the speed that each bounce lost to a pull that was felt too deep, or elastic pairs would sink.

    With R the distance at contact, Verlet's step leaves the kick short by (GM / R^3) dt^2 (1 - s^2) of itself.
    """
    world, segment, mass = resolver.world, resolver.segment, resolver.mass
    gravity = world.schedule.gravity
    if gravity is None or not segment.last or len(segment.accelerations):
        return
    for impact in resolver.impacts:
        a, b = impact.rows
        total = mass.item(a) + mass.item(b)
        if not (impact.kick and total) or a in resolver.removed or b in resolver.removed:
            continue
        reach, apart = impact.reach, segment.positions[1, b] - segment.positions[1, a]
        squared = reach**2 + gravity.softening**2
        tide = world.G * total * (reach**2 - gravity.softening**2 / 2) / squared**2.5
        # The pull no longer goes evenly with distance for a pair that crosses its own size in a step.
        share = (
            tide * segment.span**2 * (1 - impact.s**2) / (1 + (impact.encounter.speed * segment.span) ** 2 / squared)
        )
        kick = math.copysign(impact.kick, segment.span) * min(max(share, -_MOST_CORRECTION), _MOST_CORRECTION)
        change = apart * (kick / max(math.hypot(*apart), reach) / total)
        segment.velocities[1, a] -= mass[b] * change
        segment.velocities[1, b] += mass[a] * change


@kernel
def _mutual(position: Floats, mass: Floats, pairs: Ints, G: float, softening: float) -> tuple[Floats, float]:
    """The accelerations and the potential energy due to these pairs alone."""
    pull, energy = np.zeros(position.shape), 0.0
    for pair in range(len(pairs)):
        a, b = pairs[pair, 0], pairs[pair, 1]
        r = offset(position, a, b)
        distance = math.sqrt(square(r) + softening**2)
        if distance > 0:
            energy -= G * mass[a] * mass[b] / distance
            for axis in range(3):
                field = G * r[axis] / distance**3
                pull[a, axis] += mass[b] * field
                pull[b, axis] -= mass[a] * field
    return pull, energy


@kernel
def _doubt(
    start: Floats, end: Floats, velocity: Floats, mass: Floats, pairs: Ints, G: float, softening: float, dt: float
) -> float:
    """A second-order step errs by up to about (GM / r^3) dt^2 / 4 of a pair's own energy."""
    doubt = 0.0
    for pair in range(len(pairs)):
        a, b = pairs[pair, 0], pairs[pair, 1]
        first, last, v = offset(start, a, b), offset(end, a, b), offset(velocity, a, b)
        distance = math.sqrt(min(square(first), square(last)) + softening**2)
        if min(mass[a], mass[b], distance) > 0:
            total = mass[a] + mass[b]
            energy = mass[a] * mass[b] * (square(v) / (2 * total) + G / distance)
            doubt += energy * min(G * total * dt**2 / (4 * distance**3), 1.0)
    return doubt
