"""What a contact does to the bodies' rows in a segment."""

import math
from typing import NamedTuple

import numpy as np

from gravwell.engine.numerics.arrays import Floats, Ints
from gravwell.engine.numerics.jit import kernel, lean_kernel
from gravwell.engine.numerics.vectors import Triple, add_scaled, add_to_row, dot, norm, put_vector, vector_at
from gravwell.engine.physics.contacts.time_of_impact import resting_rate
from gravwell.engine.physics.paths.segment import Segment
from gravwell.engine.physics.paths.separation import acceleration_bound, curve_of, offset_and_rate, separation

_MOST_SWEEPS = 200


class Encounter(NamedTuple):
    """What `encounter` gives."""

    place: Triple
    normal: Triple
    """The unit vector from the first body to the second."""
    overlap: float
    speed: float
    closing: float
    """The part of the speed that is along the normal."""
    resting: bool


@lean_kernel
def place_at(segment: Segment, row: int, s: float) -> Triple:
    return offset_and_rate(curve_of(segment, row), s)[0]


@lean_kernel
def encounter(
    segment: Segment, radius: Floats, a: int, b: int, s: float
) -> tuple[Triple, Triple, float, float, float, bool]:
    """The fields of an Encounter."""
    curve, span, reach = separation(segment, a, b), abs(segment.times[1] - segment.times[0]), radius[a] + radius[b]
    offset, rate = offset_and_rate(curve, s)
    distance, speed = norm(offset), norm(rate)
    (x, y, z), length = (offset, distance) if distance else (rate, speed) if speed else ((1.0, 0.0, 0.0), 1.0)
    normal = x / length, y / length, z / length
    closing = -dot(normal, rate)
    resting = closing <= 1.5 * resting_rate(segment, acceleration_bound(curve), reach)
    place = add_scaled(place_at(segment, a, s), distance * radius[a] / reach if reach else 0.0, normal)
    return place, normal, reach - distance, speed / span, closing / span, resting


def measure(segment: Segment, radius: Floats, a: int, b: int, s: float) -> Encounter:
    return Encounter(*encounter(segment, radius, a, b, s))


@lean_kernel
def blend(segment: Segment, kept: int, lost: int, share: float) -> float:
    """Put one body on the path of the pair's centre of mass. Returns how far that shifts the end of its path."""
    shift = 0.0
    for axis in range(3):
        shift += share * abs(segment.positions[1, lost, axis] - segment.positions[1, kept, axis])
    for knots in (segment.positions, segment.velocities, segment.accelerations):
        for knot in range(len(knots)):
            for axis in range(3):
                knots[knot, kept, axis] += share * (knots[knot, lost, axis] - knots[knot, kept, axis])
    return shift


@kernel
def _part(bodies: int, pairs: Ints, normals: Floats, shares: Floats, demands: Floats) -> tuple[Floats, Floats]:
    """The least mass-weighted change that parts each pair by its demand, or more (projected Gauss-Seidel).

    Returns each body's change, and how much each pair pushed.
    """
    changes, pushes = np.zeros((bodies, 3)), np.zeros(len(pairs))
    for _ in range(_MOST_SWEEPS):
        largest = unsettled = 0.0
        for pair in range(len(pairs)):
            a, b, unmet = pairs[pair, 0], pairs[pair, 1], demands[pair]
            for axis in range(3):
                unmet -= (changes[b, axis] - changes[a, axis]) * normals[pair, axis]
            push = max(unmet, -pushes[pair])
            pushes[pair] += push
            add_to_row(changes, a, -shares[pair] * push, vector_at(normals, pair))
            add_to_row(changes, b, (1 - shares[pair]) * push, vector_at(normals, pair))
            largest, unsettled = max(largest, pushes[pair]), max(unsettled, abs(push))
        if unsettled <= 1e-15 * largest:
            break
    return changes, pushes


@kernel
def rebound(
    segment: Segment, radius: Floats, rows: Ints, pairs: Ints, shares: Floats, restitution: float, s: float
) -> tuple[Floats, Floats]:
    """Bounce pairs, given as places in `rows`, all at once, and move overlapping ones apart.

    The impulses are 1 + restitution times those that would just stop every approach (Poisson's hypothesis).
    Returns each pair's impulse over its reduced mass, and how far each body's path is shifted.
    """
    normals, overlaps, closings = np.empty((len(pairs), 3)), np.empty(len(pairs)), np.empty(len(pairs))
    for pair in range(len(pairs)):
        _, normal, overlaps[pair], _, closings[pair], _ = encounter(
            segment, radius, rows[pairs[pair, 0]], rows[pairs[pair, 1]], s
        )
        put_vector(normals, pair, normal)
    moves, _ = _part(len(rows), pairs, normals, shares, overlaps)
    kicks, pushes = _part(len(rows), pairs, normals, shares, closings)
    span, shifts = segment.times[1] - segment.times[0], np.zeros(len(rows))
    for place, row in enumerate(rows):
        for axis in range(3):
            kick = math.copysign(1 + restitution, span) * kicks[place, axis]
            for knot in range(2):
                segment.velocities[knot, row, axis] += kick
                segment.positions[knot, row, axis] += moves[place, axis] + kick * span * (knot - s)
            shifts[place] += abs(moves[place, axis]) + abs(kick * span * (1 - s))
    for pair in range(len(pairs)):
        pushes[pair] *= 1 + restitution
    return pushes, shifts


def displace(segment: Segment, rows: Ints, s: float, move: Floats, kick: Floats) -> None:
    """Change some bodies' positions and velocities at s. They go on under the same accelerations."""
    for knot in range(2):
        segment.positions[knot, rows] += move + kick * segment.span * (knot - s)
        segment.velocities[knot, rows] += kick
