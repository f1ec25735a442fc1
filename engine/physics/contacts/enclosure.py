"""When a body meets the inside of a sphere or a box along a segment. Rates here are per unit of s, not of time."""

import math
from typing import NamedTuple

import numpy as np

from gravwell.engine.numerics.arrays import Floats, Ints
from gravwell.engine.numerics.jit import kernel, lean_kernel
from gravwell.engine.numerics.vectors import Triple, dot, minus, norm, square, vector_at
from gravwell.engine.physics.contacts.time_of_impact import RESTING_TICKS, safe_step
from gravwell.engine.physics.paths.segment import Segment
from gravwell.engine.physics.paths.separation import Curve, acceleration_bound, curve_of, offset_and_rate

WALL_SKIN = 1e-6  # of the size: how far a body at rest on a wall may sink in
_CAREFUL_STEPS, _HASTY_STEP = 1000, 1e-3


class Enclosure(NamedTuple):
    """A sphere has one face. A box has six: +x, -x, +y and so on."""

    center: Triple
    size: float
    """The sphere's radius, or half the box's side."""
    is_box: bool
    removes: bool
    """Whether a body goes when its centre has passed. Otherwise it is reflected when its surface arrives."""


@kernel
def extents(wall: Enclosure, position: Floats) -> Floats:
    """The size of the wall that would pass through each position."""
    sizes = np.empty(len(position))
    for row in range(len(position)):
        sizes[row] = _extent(wall, minus(vector_at(position, row), wall.center))
    return sizes


@lean_kernel
def _extent(wall: Enclosure, offset: Triple) -> float:
    return max(abs(offset[0]), abs(offset[1]), abs(offset[2])) if wall.is_box else norm(offset)


@kernel
def rows_near(path: Segment, wall: Enclosure, rows: Ints, radius: Floats) -> Ints:
    """Those that could reach the wall from a knot, with twice their speed and acceleration there.

    `path` may have any number of knots.
    """
    span, is_near = np.abs(path.times[1:] - path.times[:-1]).max(), np.zeros(len(rows), np.bool_)
    for knot in range(len(path.times)):
        sizes, v, a = extents(wall, path.positions[knot]), path.velocities, path.accelerations
        for place, row in enumerate(rows):
            travel = 2 * span * (abs(v[knot, row, 0]) + abs(v[knot, row, 1]) + abs(v[knot, row, 2]))
            if len(a):
                travel += span**2 * (abs(a[knot, row, 0]) + abs(a[knot, row, 1]) + abs(a[knot, row, 2]))
            is_near[place] |= sizes[row] + travel + radius[row] >= wall.size * (1 - WALL_SKIN)
    return rows[is_near]


@lean_kernel
def _curve(segment: Segment, wall: Enclosure, row: int) -> Curve:
    x, y, z = curve_of(segment, row)
    return (
        (x[0] - wall.center[0], x[1], x[2], x[3], x[4], x[5]),
        (y[0] - wall.center[1], y[1], y[2], y[3], y[4], y[5]),
        (z[0] - wall.center[2], z[1], z[2], z[3], z[4], z[5]),
    )


@lean_kernel
def _normal(wall: Enclosure, face: int, offset: Triple) -> Triple:
    if wall.is_box:
        sign = 1.0 - 2 * (face % 2)
        return sign * (face // 2 == 0), sign * (face // 2 == 1), sign * (face // 2 == 2)
    distance = norm(offset)
    return (offset[0] / distance, offset[1] / distance, offset[2] / distance) if distance else (1.0, 0.0, 0.0)


@lean_kernel
def facing(segment: Segment, wall: Enclosure, row: int, radius: float, face: int, s: float) -> tuple[Triple, float]:
    """A face's outward normal, and its gap to the body's surface."""
    offset, _ = offset_and_rate(_curve(segment, wall, row), s)
    normal = _normal(wall, face, offset)
    return normal, wall.size - radius - dot(normal, offset)


@lean_kernel
def _time_at_face(segment: Segment, wall: Enclosure, curve: Curve, room: float, face: int, start: float) -> float:
    """By conservative advancement, with the rule for resting bodies that pairs have.

    A sphere's gap is taken as (room^2 - x.x) / (2 room), which is smooth at the centre too.
    """
    span = abs(segment.times[1] - segment.times[0])
    _, rate = offset_and_rate(curve, start)
    if wall.is_box:
        flat = 0.0, 0.0, 0.0, 0.0, 0.0, 0.0
        bend = acceleration_bound((curve[face // 2], flat, flat))
    else:
        pull = acceleration_bound(curve)
        bend = (norm(rate) + pull) ** 2 / room + 1.01 * pull
    travel = norm(rate) * (1 + abs(segment.times[0]) / span)
    touching = 1e-14 * wall.size + 1e-15 * (norm(wall.center) + travel)
    deep = 2 * WALL_SKIN * wall.size + touching
    resting = min(bend * RESTING_TICKS * segment.tick / span, math.sqrt(bend * deep))
    slow = max(1e3 * touching * span / segment.tick, resting)
    s, steps = start, 0
    while s <= segment.last:
        offset, rate = offset_and_rate(curve, s)
        if wall.is_box:
            sign = 1 - 2 * (face % 2)
            gap, closing = room - sign * offset[face // 2], sign * rate[face // 2]
        else:
            gap, closing = (room**2 - square(offset)) / (2 * room), dot(offset, rate) / room
        if wall.removes:
            if gap < -touching:
                return s
            step = safe_step(gap + 2 * touching, closing, bend)
        else:
            if gap <= touching and (closing >= slow or gap <= -deep):
                return s
            step = safe_step(gap, closing, bend) if gap > touching else 0.0
            if closing < slow:
                step = max(step, (1.01 * slow - closing) / bend)
            step = min(step, safe_step(gap + 1.01 * deep, closing, bend))
        steps += 1
        s += step if steps < _CAREFUL_STEPS else max(step, _HASTY_STEP)
    return math.inf


@lean_kernel
def time_at_wall(segment: Segment, wall: Enclosure, row: int, radius: float, start: float) -> tuple[float, int]:
    """The first s from `start` at which a body meets a face, or infinity; and that face."""
    room, curve, first = wall.size - (0.0 if wall.removes else radius), _curve(segment, wall, row), (math.inf, 0)
    offset, rate = offset_and_rate(curve, start)
    travel = segment.last * (norm(rate) + acceleration_bound(curve) / 2)
    if room <= 100 * WALL_SKIN * wall.size or _extent(wall, offset) + travel < room * (1 - WALL_SKIN):
        return first
    for face in range(6 if wall.is_box else 1):
        s = _time_at_face(segment, wall, curve, room, face, start)
        if s < first[0]:
            first = s, face
    return first


@lean_kernel
def times_at_wall(
    segment: Segment, wall: Enclosure, rows: Ints, radius: Floats, start: float, times: Floats, faces: Ints
) -> None:
    for place in range(len(rows)):
        times[place], faces[place] = time_at_wall(segment, wall, rows[place], radius[rows[place]], start)


@lean_kernel
def reflect(segment: Segment, wall: Enclosure, row: int, radius: float, face: int, s: float) -> float:
    """Turn a body back at s. It goes on under the same accelerations. Returns how far that shifts its path."""
    offset, rate = offset_and_rate(_curve(segment, wall, row), s)
    normal = _normal(wall, face, offset)
    gap, kick = wall.size - radius - dot(normal, offset), -2 * max(dot(normal, rate), 0.0)
    move = gap if gap < -1.9 * WALL_SKIN * wall.size else 0.0  # moving it would change its energy
    for axis in range(3):
        for knot in range(2):
            segment.velocities[knot, row, axis] += normal[axis] * kick / (segment.times[1] - segment.times[0])
            segment.positions[knot, row, axis] += normal[axis] * (move + kick * (knot - s))
    return abs(move) + abs(kick) * (1 - s)


@lean_kernel
def reflect_throughout(segment: Segment, wall: Enclosure, rows: Ints, radius: Floats) -> None:
    """Every reflection of bodies that meet nothing else."""
    for row in rows:
        s, face = time_at_wall(segment, wall, row, radius[row], 0.0)
        while s <= segment.last:
            reflect(segment, wall, row, radius[row], face, s)
            s, face = time_at_wall(segment, wall, row, radius[row], s)
