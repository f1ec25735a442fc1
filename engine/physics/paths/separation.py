"""The vector between two bodies along a segment. Rates here are per unit of s, not of time."""

import math

from gravwell.engine.numerics.hermite import Coefficients, piece_coefficients, slope_at, value_at
from gravwell.engine.numerics.jit import lean_kernel
from gravwell.engine.numerics.vectors import Triple, add_scaled, dot, minus, norm, square
from gravwell.engine.physics.paths.segment import Segment

Curve = tuple[Coefficients, Coefficients, Coefficients]

_INTERVALS = 16  # each holds at most one of the five minima that a quintic can have
_HALVINGS = 48


@lean_kernel
def coefficients(segment: Segment, row: int, axis: int) -> Coefficients:
    return piece_coefficients(segment.times, segment.positions, segment.velocities, segment.accelerations, 0, row, axis)


@lean_kernel
def curve_of(segment: Segment, row: int) -> Curve:
    """One body's position, as polynomials in s."""
    return coefficients(segment, row, 0), coefficients(segment, row, 1), coefficients(segment, row, 2)


@lean_kernel
def _difference(segment: Segment, a: int, b: int, axis: int) -> Coefficients:
    p, q = coefficients(segment, a, axis), coefficients(segment, b, axis)
    return q[0] - p[0], q[1] - p[1], q[2] - p[2], q[3] - p[3], q[4] - p[4], q[5] - p[5]


@lean_kernel
def separation(segment: Segment, a: int, b: int) -> Curve:
    """The vector from a to b, as polynomials in s."""
    return _difference(segment, a, b, 0), _difference(segment, a, b, 1), _difference(segment, a, b, 2)


@lean_kernel
def offset_and_rate(curve: Curve, s: float) -> tuple[Triple, Triple]:
    x, y, z = curve
    return (value_at(x, s), value_at(y, s), value_at(z, s)), (slope_at(x, s), slope_at(y, s), slope_at(z, s))


@lean_kernel
def acceleration_bound(curve: Curve) -> float:
    """A bound on the size of the second derivative, from its Bezier control points."""
    squared = 0.0
    for c in curve:
        start = 2 * c[2]
        inner = max(abs(start + 2 * c[3]), abs(start + 4 * c[3] + 4 * c[4]))
        squared += max(abs(start), inner, abs(start + 6 * c[3] + 12 * c[4] + 20 * c[5])) ** 2
    return math.sqrt(squared)


@lean_kernel
def nearest_point(curve: Curve) -> tuple[float, float]:
    """The least length of a separation along a segment, and the first s at which it has it."""
    offset, rate = offset_and_rate(curve, 0.0)
    least, where, closing = square(offset), 0.0, dot(offset, rate) <= 0
    for interval in range(_INTERVALS):
        low, high = interval / _INTERVALS, (interval + 1) / _INTERVALS
        offset, rate = offset_and_rate(curve, high)
        was_closing, closing = closing, dot(offset, rate) < 0
        if was_closing and not closing:
            for _ in range(_HALVINGS):
                middle = (low + high) / 2
                offset, rate = offset_and_rate(curve, middle)
                low, high = (middle, high) if dot(offset, rate) < 0 else (low, middle)
        if square(offset) < least:
            least, where = square(offset), high
    return math.sqrt(least), where


@lean_kernel
def stays_beyond(curve: Curve, distance: float) -> bool:
    """A quick test that never says yes wrongly: the distance to the chord, less how far the curve can stray."""
    (start, _), (end, _) = offset_and_rate(curve, 0.0), offset_and_rate(curve, 1.0)
    return distance_to_chord(start, minus(end, start)) - acceleration_bound(curve) / 8 > distance


@lean_kernel
def distance_to_chord(start: Triple, chord: Triple) -> float:
    """From the origin to the nearest point between `start` and `start + chord`."""
    s = min(-dot(start, chord) / square(chord), 1.0) if dot(start, chord) < 0 else 0.0
    return norm(add_scaled(start, s, chord))
