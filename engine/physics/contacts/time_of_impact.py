"""When two bodies first touch along a segment. Rates here are per unit of s, not of time."""

import math

from gravwell.engine.numerics.arrays import Floats
from gravwell.engine.numerics.hermite import second_derivative_at
from gravwell.engine.numerics.jit import lean_kernel
from gravwell.engine.numerics.vectors import dot, norm, square
from gravwell.engine.physics.paths.segment import Segment
from gravwell.engine.physics.paths.separation import Curve, acceleration_bound, offset_and_rate, separation

SKIN = 1e-3  # of the summed radii: how far a body at rest on another may sink in
RESTING_TICKS = 0.5  # and how long it sinks, if that is less far
_ROUNDING = 1e-15
_LEVEL = 1e-9  # of the pull: by how much a level body's swing must outdo it
_CAREFUL_STEPS, _HASTY_STEP = 100, 1e-3


@lean_kernel
def resting_rate(segment: Segment, bend: float, reach: float) -> float:
    """How fast two bodies close after sinking from rest as far as they may. Slower, they are left to sink.

    Without this, a ball that loses speed at each bounce would bounce infinitely often in a finite time.
    """
    ticks = abs(segment.times[1] - segment.times[0]) / segment.tick
    return float(min(bend * RESTING_TICKS / ticks, math.sqrt(2 * bend * SKIN * reach)))


@lean_kernel
def safe_step(gap: float, closing: float, bend: float) -> float:
    """How far s can go before the gap could have closed: the root of gap - closing h - bend h^2 / 2."""
    root = math.sqrt(closing * closing + 2 * bend * gap)
    return 2 * gap / (closing + root) if closing >= 0 else (root - closing) / bend


@lean_kernel
def _tolerance(segment: Segment, a: int, b: int, curve: Curve, reach: float) -> float:
    """The least gap that the rounding of positions and of time leaves room for."""
    size = 0.0
    for axis in range(3):
        travel = curve[axis][1] * segment.times[0] / (segment.times[1] - segment.times[0])
        size = max(size, abs(segment.positions[0, a, axis]), abs(segment.positions[0, b, axis]), abs(travel))
    return 1e-12 * reach + _ROUNDING * size


@lean_kernel
def _level_flight(curve: Curve, s: float, bend: float, least: float) -> float:
    """How far s can go while two bodies that move level are sure to draw apart, or 0 if they fall together.

    Half the second derivative of their squared distance is v.v + x.a, which must be over `least`. It changes at the
    rate 3 v.a + x.j.
    """
    offset, rate = offset_and_rate(curve, s)
    rise, jerk = square(rate), 0.0
    for axis in range(3):
        c = curve[axis]
        rise += offset[axis] * second_derivative_at(c, s)
        jerk += 6 * abs(c[3]) + 24 * abs(c[4]) + 60 * abs(c[5])
    speed = norm(rate) + bend
    return rise / (3 * speed * bend + (norm(offset) + speed) * jerk) if rise > least else 0.0


@lean_kernel
def time_of_impact(segment: Segment, radius: Floats, sticky: bool, a: int, b: int, start: float) -> float:
    """The first s from `start` at which two bodies are in contact, or infinity (conservative advancement).

    Sticky bodies need only touch, unless one is just lifting off: rising, or level and too fast to fall. Others must
    also be closing faster than at rest, or overlap deeply.
    """
    reach = radius[a] + radius[b]
    if not reach > 0:
        return math.inf
    curve = separation(segment, a, b)
    bend = acceleration_bound(curve)
    # An instant is judged more loosely, so that it holds whatever contact a search along a segment stopped for.
    strictness = 0.5 + 0.5 * segment.last
    touching = _tolerance(segment, a, b, curve, reach) / strictness
    standstill = 1e3 * touching * abs(segment.times[1] - segment.times[0]) / segment.tick * strictness**2
    slow = max(standstill, resting_rate(segment, bend, reach) * strictness)
    deep = 2 * SKIN * reach * strictness
    parting = standstill / strictness**4
    s, steps = start, 0
    while s <= segment.last:
        offset, rate = offset_and_rate(curve, s)
        distance = norm(offset)
        gap, closing = distance - reach, -dot(offset, rate) / distance
        lifting_off = sticky and abs(gap) <= touching and closing < -parting
        if sticky and abs(gap) <= touching and abs(closing) <= parting:
            flight = _level_flight(curve, s, bend, _LEVEL * bend * reach / strictness)
            if flight > 0 and square(rate) > 4 * parting**2:
                s, steps = s + (flight if steps < _CAREFUL_STEPS else max(flight, _HASTY_STEP)), steps + 1
                continue
        if gap <= touching and not lifting_off and (sticky or gap <= -deep or closing >= slow):
            return s
        step = safe_step(max(gap, 0.0), closing, bend) if gap > touching or lifting_off else 0.0
        if not sticky:  # aiming a little past each limit, or s would creep up on it for ever
            if closing < slow:
                step = max(step, (1.01 * slow - closing) / bend)
            step = min(step, safe_step(gap + 1.01 * deep, closing, bend))
        steps += 1
        s += step if steps < _CAREFUL_STEPS else max(step, _HASTY_STEP)
    return math.inf
