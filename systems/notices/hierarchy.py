"""Who orbits whom. The heaviest body is at the top, and every other has a host, in whose Hill sphere it is bound.

A moment is a piece of a path and a fraction s of the way along it.
"""

import math
from typing import NamedTuple

from gravwell.engine.numerics.arrays import Bools, Floats, Ints
from gravwell.engine.numerics.hermite import piece_coefficients, slope_at, value_at
from gravwell.engine.numerics.jit import inner_kernel
from gravwell.engine.numerics.vectors import Triple, add_scaled, dot, norm, square

TOP, UNKNOWN = -1, -2  # in place of a host
_PEER = 10.0  # a Hill sphere means nothing to a body within this factor of the mass that raises the tide
_APART = 6.0  # times the mean radius of the rest: from this far they pull as one body
_CLOSE = 3.0  # times the sum of two radii

Moment = tuple[int, float]


class Watched(NamedTuple):
    """A path, and W bodies on it."""

    times: Floats
    positions: Floats
    velocities: Floats
    accelerations: Floats
    rows: Ints
    """(W,): their rows in the path. All else is by their places in this."""
    mass: Floats
    radius: Floats
    host: Ints
    is_free: Bools
    """Whether it is unbound from the top, and the rest that are bound to that."""
    G: float
    softening: float


@inner_kernel
def _along(w: Watched, body: int, axis: int, at: Moment) -> tuple[float, float]:
    (piece, s), row = at, w.rows[body]
    if s == 0 or s == 1:
        return w.positions[piece + int(s), row, axis], w.velocities[piece + int(s), row, axis]
    c = piece_coefficients(w.times, w.positions, w.velocities, w.accelerations, piece, row, axis)
    return value_at(c, s), slope_at(c, s) / (w.times[piece + 1] - w.times[piece])


@inner_kernel
def _offset(w: Watched, a: int, b: int, at: Moment) -> tuple[Triple, Triple]:
    """The position and velocity of a from b."""
    x, y, z = _along(w, a, 0, at), _along(w, a, 1, at), _along(w, a, 2, at)
    p, q, r = _along(w, b, 0, at), _along(w, b, 1, at), _along(w, b, 2, at)
    return (x[0] - p[0], y[0] - q[0], z[0] - r[0]), (x[1] - p[1], y[1] - q[1], z[1] - r[1])


@inner_kernel
def apart(w: Watched, a: int, b: int, at: Moment) -> tuple[float, float, float]:
    """Their distance, that times its rate of change, and the square of their relative speed."""
    x, v = _offset(w, a, b, at)
    return norm(x), dot(x, v), square(v)


@inner_kernel
def is_bound(w: Watched, a: int, b: int, at: Moment) -> bool:
    distance, _, speed_squared = apart(w, a, b, at)
    return bool(speed_squared * math.hypot(distance, w.softening) < 2 * w.G * (w.mass[a] + w.mass[b]))


@inner_kernel
def outweighs(w: Watched, a: int, b: int) -> bool:
    return bool(w.mass[a] > w.mass[b] or (w.mass[a] == w.mass[b] and a < b))


@inner_kernel
def hill_radius(w: Watched, body: int, host: int, at: Moment) -> float:
    """Of a host that is not the top, with this body's mass added."""
    above = w.host[host]
    return float(apart(w, host, above, at)[0] * ((w.mass[host] + w.mass[body]) / (3 * w.mass[above])) ** (1 / 3))


@inner_kernel
def zone(w: Watched, body: int, other: int, at: Moment) -> float:
    """The distance inside which a pass is close."""
    return float(max(hill_radius(w, body, other, at), _CLOSE * (w.radius[body] + w.radius[other])))


@inner_kernel
def can_hold(w: Watched, host: int, body: int) -> bool:
    above = w.host[host]
    return bool(above >= 0 and w.mass[host] > 0 and outweighs(w, host, body) and w.mass[above] >= _PEER * w.mass[body])


@inner_kernel
def has_left(w: Watched, body: int, at: Moment) -> bool:
    """Of a moon. One that is still bound gets twice the room, since retrograde orbits are stable out there."""
    host = w.host[body]
    distance, limit = apart(w, body, host, at)[0], hill_radius(w, body, host, at)
    return distance > 2 * limit or (distance > limit and not is_bound(w, body, host, at))


@inner_kernel
def is_loose(w: Watched, body: int, at: Moment, nearly: float) -> bool:
    """Of a body whose host is the top: whether it is clear of the rest, and too fast for them to hold.

    `nearly` scales both thresholds.
    """
    top, mass, potential, spread = w.host[body], 0.0, 0.0, 0.0
    x = v = 0.0, 0.0, 0.0
    for other in range(len(w.mass)):
        if other != body and w.mass[other] and (other == top or (w.host[other] == top and not w.is_free[other])):
            (r, u), m = _offset(w, body, other, at), w.mass[other]
            x, v = add_scaled(x, m, r), add_scaled(v, m, u)
            mass, potential = mass + m, potential + m / math.sqrt(square(r) + w.softening**2)
            spread += m * apart(w, other, top, at)[0]
    is_fast = square(v) / mass**2 > nearly * 2 * w.G * potential * (1 + w.mass[body] / mass)
    return bool(is_fast and norm(x) > nearly * _APART * spread)


@inner_kernel
def is_ejected(w: Watched, body: int, at: Moment) -> bool:
    """Inside a planet's Hill sphere, its speed is only borrowed."""
    if apart(w, body, w.host[body], at)[1] <= 0 or not is_loose(w, body, at, 1.0):
        return False
    for other in range(len(w.mass)):
        if other != body and w.host[other] == w.host[body] and w.mass[other] > 0:
            light, heavy = (body, other) if outweighs(w, other, body) else (other, body)
            if can_hold(w, heavy, light) and apart(w, body, other, at)[0] < hill_radius(w, light, heavy, at):
                return False
    return True


@inner_kernel
def find_hosts(w: Watched) -> None:
    """At the path's start, for bodies that are new, or that an edit has left heavier than their hosts."""
    count, top, at = len(w.mass), 0, (0, 0.0)
    for body in range(count):
        top = body if outweighs(w, body, top) else top
    is_new_top = w.host[top] != TOP
    for body in range(count):
        if is_new_top or (w.host[body] >= 0 and outweighs(w, body, w.host[body])):
            w.host[body], w.is_free[body] = UNKNOWN, False
    w.host[top] = TOP
    while True:
        body = -1
        for other in range(count):
            if w.host[other] == UNKNOWN and (body < 0 or outweighs(w, other, body)):
                body = other
        if body < 0:
            return
        host = top
        for other in range(count):
            if can_hold(w, other, body) and outweighs(w, host, other) and is_bound(w, body, other, at):
                host = other if apart(w, body, other, at)[0] < hill_radius(w, body, other, at) else host
        w.host[body] = host
        w.is_free[body] = host == top and is_loose(w, body, at, 1.0)
