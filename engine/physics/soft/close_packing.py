"""A random close packing of equal spheres, in a cube that repeats, from which piles of any size are cut."""

import math

import numpy as np

from gravwell.engine.numerics.arrays import Floats

_SPHERES = 300
_FIRST_PACKING, _LAST_OVERLAP = 0.67, 0.002  # the second is the mean among those that touch, in radii
_ROUNDS, _STEPS = 30, 30
_STEP, _INERTIA = 0.2, 0.95
_NEAR = 3.3  # radii


def close_packing(rng: np.random.Generator) -> tuple[Floats, float]:
    """Centres of spheres of radius 1 that just touch, and the cube's side.

    Random overlaps are relaxed, as in O'Hern et al. (2003), while the cube grows until they are nearly gone.
    """
    side = math.cbrt(4 / 3 * math.pi * _SPHERES / _FIRST_PACKING)
    position, velocity = side * rng.random((3, _SPHERES)), np.zeros((3, _SPHERES))
    pairs = np.triu_indices(_SPHERES, 1)
    for number in range(_ROUNDS):
        offset = position[:, pairs[0]] - position[:, pairs[1]]
        images = side * np.round(offset / side)
        near = np.square(offset - images).sum(axis=0) < _NEAR**2
        a, b, images = pairs[0][near], pairs[1][near], images[:, near]
        inertia = min(0.15 * number, _INERTIA)  # or the first pushes would carry spheres past their listed neighbours
        for _ in range(_STEPS):
            offset = position.take(a, axis=1) - position.take(b, axis=1) - images
            distance = np.sqrt(np.square(offset).sum(axis=0))
            overlap = np.maximum(2 - distance, 0)
            pushes = offset * (overlap / distance)
            force = np.array([np.bincount(a, push, _SPHERES) - np.bincount(b, push, _SPHERES) for push in pushes])
            velocity = inertia * velocity + _STEP * force
            position += velocity
        mean = overlap.sum() / max(np.count_nonzero(overlap), 1)
        growth = 1 + (mean / 2 if number == _ROUNDS - 1 else (mean - _LAST_OVERLAP) / 8 * (number > 2))
        position, side = growth * position, growth * side
    return position.T % side, side


def cut_spheroid(rng: np.random.Generator, count: int, flattening: float) -> Floats:
    """So many of its spheres, round the origin. `flattening` is the polar over the equatorial radius."""
    cell, side = close_packing(rng)
    reach = math.ceil(math.cbrt(count / _SPHERES * 3 / (4 * math.pi) / flattening) + 0.2)
    corners = side * (np.indices((2 * reach,) * 3).reshape(3, -1).T - reach)
    points = (corners[:, None] + cell).reshape(-1, 3)
    return np.asarray(points[np.argsort(np.square(points / (1, 1, flattening)).sum(axis=1), kind="stable")[:count]])
