"""Brings a ball of packed spheres to rest under its own weight.

The outermost must roll into hollows. Soft spheres do so in few steps, so the springs are stiffened round by round.
"""

import math
from typing import TYPE_CHECKING

import numpy as np

from gravwell.engine.numerics.arrays import Floats
from gravwell.engine.physics.gravity import has_newtonian_pairs
from gravwell.engine.physics.soft.close_packing import cut_spheroid
from gravwell.engine.physics.soft.law import OVERLAP
from gravwell.engine.physics.soft.spheres import Spheres
from gravwell.engine.physics.soft.springs import Springs

if TYPE_CHECKING:
    from gravwell.engine.io.world import World

_FLATTEST = 0.75  # in eccentricity. From 0.81 on, a spheroid turns into a bar
_MANY, _FEW = 50_000, 1500  # spheres
_SOFTEST, _HEAVIEST = 0.1, 5.0  # the most that fewer start with: the overlap, and their weight over the true one
_STIFFENING = 0.85  # each round's overlap over the last
_RESTING_ROUNDS, _MOST_ROUNDS = 10, 300  # for many spheres. Fewer need more, and can afford them
_ROUND = 5.0  # radians of a spring's swing
_STILL = 1e-4  # of the speed of an orbit round the pile
_KEPT = 0.75  # of the velocities, from one round to the next
_DAMPING, _HASTE = 0.1, 1.3
_ROUNDS_FOR_A_FIELD = 4  # unless they are few
_LOAD = 0.2  # sinh(s) cosh(s) at the middle of a uniform ball, over the overlap and N^(2/3)


def settled_pile(
    world: "World", count: int, mass: float, radius: float, spin: float, overlap: float | None
) -> tuple[Floats, float]:
    """The centres, and the spheres' radius. It turns about z at the angular speed `spin`, as far as it can bear to."""
    gravity = world.schedule.gravity if has_newtonian_pairs(world) else None
    G, overlap = world.G if gravity else 1.0, overlap or OVERLAP
    masses, rate = np.full(count, mass / count), G * mass / radius**3
    flattening, spin2 = _maclaurin(spin**2 / rate if gravity else 0.0)
    position, size = _scaled(cut_spheroid(world.rng, count, flattening), 1.0, radius)
    velocity = field = np.zeros((count, 3))
    escape, strain = math.sqrt(2 * G * masses[0] / size), 0.0
    turn = _ROUND * min(max(_FEW / count, 1) ** (1 / 3), 4)  # in a small pile, each sphere that rolls upsets the rest
    for number, (depth, weight) in enumerate(_stages(count, overlap)):
        # Squeeze it as its weight will, most in the middle, which spares it a slow ringing.
        before, strain = strain, depth * math.asinh(2 * _LOAD * depth * weight * count ** (2 / 3)) / 4
        level = np.square(position / (radius, radius, radius * flattening)).sum(axis=1) * flattening ** (2 / 3)
        position *= 1 - (strain - before) * (1 - 0.5 * level[:, None])
        if gravity is None:
            field = -rate * position
        elif count < _FEW or number % _ROUNDS_FOR_A_FIELD == 0:
            field = gravity.accelerations(position, masses, G) + spin2 * rate * position * (1, 1, 0)
            field -= field.mean(axis=0)
        spheres = Spheres(position, _KEPT * velocity, masses, np.full(count, size), G, Springs(depth, 0.0, 0.0))
        spheres.feel(weight * field, 0 * field)
        spheres.move(turn * depth * size / escape, _DAMPING, _HASTE)
        position, velocity = spheres.motion
        if depth == overlap and np.square(velocity).sum(axis=1).max() < _STILL**2 * G * mass / radius:
            break
    return _scaled(position, size, radius)


def _stages(count: int, overlap: float) -> list[tuple[float, float]]:
    """Each round's overlap and weight. The first load a small pile's springs as those of a large one are."""
    softest = max(overlap, min(2 * OVERLAP * (_MANY / count) ** (2 / 3), _SOFTEST))
    heaviest = min(max(_FEW / count, 1) ** (2 / 3), _HEAVIEST)
    left = np.linspace(1, 0, round(math.log(overlap / softest / heaviest, _STIFFENING)), endpoint=False).tolist()
    left += [0.0] * min(round(_RESTING_ROUNDS * max(math.cbrt(_MANY / count), _FEW / count, 1)), _MOST_ROUNDS)
    return [(overlap * (softest / overlap) ** share, heaviest**share) for share in left]


def _scaled(position: Floats, size: float, radius: float) -> tuple[Floats, float]:
    """So that the uniform ellipsoid with its moments of inertia has this mean radius, and is about the origin."""
    position = (position - position.mean(axis=0)) / size
    squares = 5 * np.einsum("ij,ik->jk", position, position) / len(position) + np.eye(3)
    size = radius / float(np.linalg.det(squares)) ** (1 / 6)
    return position * size, size


def _maclaurin(spin2: float) -> tuple[float, float]:
    """A fluid's polar over its equatorial radius, and the squared spin that it was found for, in units of GM/R^3."""
    e = np.linspace(0.02, _FLATTEST, 50)
    spins2 = 1.5 * (np.sqrt(1 - e**2) * (3 - 2 * e**2) * np.arcsin(e) / e**3 - 3 * (1 - e**2) / e**2)
    return math.sqrt(1 - np.interp(spin2, spins2, e**2, left=0)), min(spin2, spins2.item(-1))
