"""The forces that change slowly, for soft contacts.

The tree's error is a share of the whole pull on a body. A comet's own gravity is a hundred-thousandth of Jupiter's, so
heavy bodies are summed apart, and the solver is given only the rest.
"""

import math
from typing import NamedTuple

import numpy as np

from gravwell.engine.io.world import World
from gravwell.engine.numerics.arrays import Bools, Floats
from gravwell.engine.numerics.jit import lean_kernel
from gravwell.engine.numerics.vectors import add_to_row, offset, square
from gravwell.engine.physics.external import external_rate
from gravwell.engine.physics.gravity import GravitySolver

_MOST_HEAVY, _HEAVY = 64, 100.0  # bodies, and times the median mass
_TURN_IN_ORBIT, _TURN_IN_PILE = 0.03, 0.2  # radians in one step


class Field(NamedTuple):
    total: Floats
    smooth: Floats
    """All but the light bodies' gravity."""
    external_rate: Floats
    pace: float
    """How many times it must be worked out in unit time."""


def field_at(world: World, time: float, position: Floats, velocity: Floats) -> Field:
    columns, gravity, forces = world.columns, world.schedule.gravity, world.schedule.other_forces
    others = world.acceleration_at(time, position, velocity, using=forces) if forces else None
    rate = external_rate(time, position, velocity, columns.mass, others)
    smooth = np.zeros_like(position) if others is None else others.copy()
    if gravity is None or not columns.mass.any():
        return Field(smooth, smooth, rate, 0.0)

    is_heavy, heavy_pull = _heavy(columns.mass, columns.radius), np.zeros_like(position)
    bodies = position, velocity, world.G * columns.mass, is_heavy
    pace = _add_heavy(*bodies, gravity.softening, heavy_pull) / _TURN_IN_ORBIT
    light = np.flatnonzero(~is_heavy)
    mass, radius = columns.mass[light], columns.radius[light]
    if len(densities := mass[radius > 0] / np.hypot(radius[radius > 0], gravity.softening) ** 3):
        rank = len(densities) * 19 // 20
        pace = max(pace, math.sqrt(abs(world.G) * np.partition(densities, rank)[rank]) / _TURN_IN_PILE)
    if gravity.is_newtonian():
        smooth += heavy_pull
        total = smooth.copy()
        if mass.any():
            total[light] += _among(world, gravity, position.take(light, axis=0), mass)
        if math.isfinite(total.sum()):
            return Field(total, smooth, rate, pace)
    pull = world.acceleration_at(time, position, velocity, using=[gravity])  # it explains an infinity, too
    return Field(smooth + pull, smooth + np.median(pull, axis=0), rate, pace)


def _heavy(mass: Floats, radius: Floats) -> Bools:
    """Massive points count too, since nothing keeps them apart."""
    massive = np.flatnonzero(mass)
    if len(massive) > _MOST_HEAVY:
        massive = massive[(mass[massive] > _HEAVY * np.median(mass[massive])) | (radius[massive] == 0)]
        massive = massive[np.argsort(-mass[massive], kind="stable")[:_MOST_HEAVY]]
    is_heavy = np.zeros(len(mass), bool)
    is_heavy[massive] = True
    return is_heavy


def _among(world: World, gravity: GravitySolver, position: Floats, mass: Floats) -> Floats:
    """Less the tree's net force and torque, which would slowly set a pile at rest drifting and turning."""
    pull = gravity.accelerations(position, mass, world.G)
    if gravity.is_exact(world):
        return pull
    size = np.sqrt(np.einsum("ij,ij->i", pull, pull))  # each body's error goes as this, and so does its correction
    if not (whole := (mass * size).sum()) > 0:
        return pull
    pull = pull - size[:, None] * np.einsum("i,ij->j", mass / whole, pull)
    return np.asarray(pull - couple(position, mass, size, moment(position - position[0], mass, pull)))


def moment(arm: Floats, mass: Floats, vectors: Floats) -> Floats:
    """The sum of m (arm x vector). einsum, unlike BLAS, gives the same bits on any number of threads."""
    products = np.einsum("ij,ik->jk", arm * mass[:, None], vectors)
    return np.asarray((products - products.T)[[1, 2, 0], [2, 0, 1]])


def couple(position: Floats, mass: Floats, size: Floats, wanted: Floats) -> Floats:
    """Vectors that have this moment and sum to nothing by mass: a solid's turning, scaled by each body's `size`."""
    if not (whole := (weight := mass * size).sum()) > 0:
        return np.zeros_like(position)
    arm = position - np.einsum("i,ij->j", weight / whole, position)
    second = np.einsum("ij,ik->jk", arm * weight[:, None], arm)
    turn = np.linalg.lstsq(np.trace(second) * np.eye(3) - second, wanted, rcond=1e-9)[0]
    return np.asarray(size[:, None] * np.cross(turn, arm))


@lean_kernel
def _add_heavy(x: Floats, v: Floats, gm: Floats, is_heavy: Bools, softening: float, pull: Floats) -> float:
    """The pulls in every pair that has a heavy body. Returns the greatest angular frequency among those pairs."""
    quickest = 0.0
    for j in range(len(gm)):
        for i in range(len(gm) if is_heavy[j] else 0):
            if is_heavy[i] and i >= j:
                continue
            r = offset(x, i, j)
            inverse2 = 1 / (square(r) + softening * softening)
            inverse3 = inverse2 * math.sqrt(inverse2)
            add_to_row(pull, i, gm[j] * inverse3, r)
            add_to_row(pull, j, -gm[i] * inverse3, r)
            falling = abs(gm[i] + gm[j]) * inverse3
            passing = square(offset(v, i, j)) * inverse2
            quickest = max(quickest, falling * max(falling, passing))  # a pass that bends little needs less care
    return math.sqrt(math.sqrt(quickest))
