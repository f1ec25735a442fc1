"""The ten quantities that gravity conserves, in the order of `world.external`, and the scales of their errors."""

import numpy as np

from gravwell.engine.io.world import World
from gravwell.engine.numerics.arrays import Floats, Ints
from gravwell.engine.numerics.jit import kernel
from gravwell.engine.numerics.vectors import add_scaled, cross, norm, square, vector_at
from gravwell.engine.physics.events import Motion
from gravwell.engine.physics.external import TOTALS, put_totals

ENERGY, MOMENTUM, ANGULAR_MOMENTUM, MOMENT = 0, slice(1, 4), slice(4, 7), slice(7, 10)
SIZES = 4
# For a system in equilibrium, K + |U| is three times the size of the energy, so that the energy itself is the scale.
ENERGY_SHARE = 1 / 4


def totals_of(motion: Motion, time: float) -> Floats:
    """Kinetic energy, momentum P, angular momentum, and sum(m x) - t P."""
    return _sum_totals(motion.position, motion.velocity, motion.mass, time)


def potential_energy(world: World, motion: Motion) -> float:
    gravity, massive = world.schedule.gravity, motion.mass > 0
    if gravity is None or np.count_nonzero(massive) < 2:
        return 0.0
    mass = motion.mass[massive]
    return float((mass * gravity.potentials(motion.position[massive], mass, world.G)).sum() / 2)


def potential_energy_of(world: World, motion: Motion, rows: Ints) -> float:
    """Of every pair that has a body among these rows. It costs as much as their gravity alone."""
    gravity, sources = world.schedule.gravity, np.zeros(len(motion.mass))
    sources[rows] = motion.mass[rows]
    if gravity is None or not sources.any():
        return 0.0
    massive = motion.mass > 0
    potential = gravity.potentials(motion.position[massive], sources[massive], world.G)
    return float(((motion.mass - sources / 2)[massive] * potential).sum())


@kernel
def _sum_totals(position: Floats, velocity: Floats, mass: Floats, time: float) -> Floats:
    kinetic = 0.0
    momentum = angular_momentum = moment = 0.0, 0.0, 0.0
    for i in range(len(mass)):
        m, x, v = mass[i], vector_at(position, i), vector_at(velocity, i)
        kinetic += m * square(v) / 2
        momentum, moment = add_scaled(momentum, m, v), add_scaled(moment, m, x)
        angular_momentum = add_scaled(angular_momentum, m, cross(x, v))
    totals = np.empty(TOTALS)
    put_totals(totals, kinetic, momentum, angular_momentum, add_scaled(moment, -time, momentum))
    return totals


@kernel
def raise_sizes(sizes: Floats, positions: Floats, velocities: Floats, mass: Floats, energy_too: bool) -> None:
    """Raise each size to what its terms add up to without their signs, in any of several states."""
    for knot in range(len(positions)):
        x, v = positions[knot], velocities[knot]
        kinetic = momentum = angular_momentum = moment = 0.0
        for i in range(len(mass)):
            distance, speed = norm(vector_at(x, i)), norm(vector_at(v, i))
            kinetic += mass[i] * speed**2 / 2
            momentum += mass[i] * speed
            angular_momentum += mass[i] * distance * speed
            moment += mass[i] * distance
        for place, size in enumerate((energy_too * ENERGY_SHARE * kinetic, momentum, angular_momentum, moment)):
            sizes[place] = max(sizes[place], size)
