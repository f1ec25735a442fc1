"""How close two bodies come along a path."""

import math
from typing import NamedTuple

import numpy as np

from gravwell.engine.numerics.arrays import Ints
from gravwell.engine.numerics.jit import inline_kernel, lean_kernel
from gravwell.engine.numerics.morton import morton_order
from gravwell.engine.physics.contacts.search import Search
from gravwell.engine.physics.paths.path import Spline
from gravwell.engine.physics.paths.segment import Segment
from gravwell.engine.physics.paths.separation import nearest_point, separation, stays_beyond

_FEW_BODIES = 40  # up to this, trying every pair is quicker than a search


class Approach(NamedTuple):
    time: float
    ids: tuple[int, int]
    distance: float
    """Between centres."""


def closest_approach(path: Spline, within: float = math.inf) -> Approach | None:
    """The least distance between any two bodies anywhere on a path, if it is less than `within`."""
    bodies = len(path.entities)
    if bodies < 2:
        return None
    if len(path.times) == 1:
        still = np.zeros((2, bodies, 3))
        times = path.times[0] + np.array([0, 1 + abs(path.times[0])])
        path = Spline(times, path.positions + still, still, entities=path.entities)
    distance, time, a, b = _among_few(path, within) if bodies <= _FEW_BODIES else _among_many(path, within)
    if not distance < within:
        return None
    return Approach(time, (int(path.entities[min(a, b)]), int(path.entities[max(a, b)])), distance)


def _among_few(path: Spline, within: float) -> tuple[float, float, int, int]:
    whole = Segment(path.times, path.positions, path.velocities, path.accelerations, 1.0, 1.0)
    return _closest(whole, np.column_stack(np.triu_indices(len(path.entities), 1)), within)


def _among_many(path: Spline, within: float) -> tuple[float, float, int, int]:
    best = within, 0.0, 0, 0
    if within == math.inf:  # neighbours give a first bound
        order, _ = morton_order(path.positions[0])
        best = _closest(path.segment(0), np.column_stack([order[:-1], order[1:]]), within)
    for piece in range(len(path.times) - 1):
        segment = path.segment(piece)
        # Where many pairs are that close, a search gives only some of them.
        while touches := Search(segment, np.full(len(path.entities), best[0] / 2)).everywhere():
            found = _closest(segment, np.array([(a, b) for _, a, b in touches]), best[0])
            if not found[0] < best[0]:
                break
            best = found
    return best


@lean_kernel
def _closest(segments: Segment, pairs: Ints, within: float) -> tuple[float, float, int, int]:
    """The distance, time and rows. `segments` may have any number of knots."""
    best = within, 0.0, 0, 0
    for piece in range(len(segments.times) - 1):
        for pair in range(len(pairs)):
            if not len(segments.accelerations) and _cubic_stays_beyond(segments, piece, pairs, pair, best[0]):
                continue
            knots = slice(piece, piece + 2)
            segment = Segment(
                segments.times[knots],
                segments.positions[knots],
                segments.velocities[knots],
                segments.accelerations[knots],
                1.0,
                1.0,
            )
            curve = separation(segment, pairs[pair, 0], pairs[pair, 1])
            if not stays_beyond(curve, best[0]):
                distance, s = nearest_point(curve)
                if distance < best[0]:
                    time = segment.times[0] + s * (segment.times[1] - segment.times[0])
                    best = distance, time, pairs[pair, 0], pairs[pair, 1]
    return best


@inline_kernel
def _cubic_stays_beyond(segments: Segment, piece: int, pairs: Ints, pair: int, distance: float) -> bool:
    """The squared distance is no less than its Bernstein coefficients. On a circle, unlike a chord, they are tight."""
    x, v, a, b = segments.positions, segments.velocities, pairs[pair, 0], pairs[pair, 1]
    third = (segments.times[piece + 1] - segments.times[piece]) / 3
    b0 = b1 = b2 = b3 = b4 = b5 = b6 = 0.0
    for axis in range(3):
        p0, p3 = x[piece, b, axis] - x[piece, a, axis], x[piece + 1, b, axis] - x[piece + 1, a, axis]
        p1 = p0 + third * (v[piece, b, axis] - v[piece, a, axis])
        p2 = p3 - third * (v[piece + 1, b, axis] - v[piece + 1, a, axis])
        b0, b1, b2 = b0 + p0 * p0, b1 + p0 * p1, b2 + 0.4 * p0 * p2 + 0.6 * p1 * p1
        b3 += 0.1 * p0 * p3 + 0.9 * p1 * p2
        b4, b5, b6 = b4 + 0.4 * p1 * p3 + 0.6 * p2 * p2, b5 + p2 * p3, b6 + p3 * p3
    return min(b0, b1, b2, b3, b4, b5, b6) > distance * distance
