"""Motion on a two-body orbit of any eccentricity, in universal variables (Danby 1988, section 6.9)."""

import math

from gravwell.engine.numerics.jit import lean_kernel
from gravwell.engine.numerics.vectors import Triple, add_scaled, cross, dot, norm, plus, scaled, square

_MOST_ITERATIONS = 200  # enough to bisect down to the last bit
_MOST_LEGS = 60
_SETTLED = 1e-9  # of the anomaly: Halley's method cubes the error, so the next change would be rounding


@lean_kernel
def kepler_drift(mu: float, x: Triple, v: Triple, time: float) -> tuple[Triple, Triple]:
    """A relative position and velocity after this time, which may be negative. `mu` is G (m1 + m2)."""
    # From far up a hyperbola's incoming arm, the terms of Kepler's equation cancel. Shorter legs keep the digits.
    for _ in range(_MOST_LEGS):
        r2, v2, eta = square(x), square(v), dot(x, v)
        leg = -eta / v2 / 2  # not near the pericentre, where rounding would spoil the energy
        if not (v2 * math.sqrt(r2) > 6 * mu and eta * eta > r2 * v2 / 2 and time / leg > 1):
            break
        x, v = _drift(mu, x, v, leg)
        time -= leg
    return _drift(mu, x, v, time)


@lean_kernel
def _drift(mu: float, x: Triple, v: Triple, time: float) -> tuple[Triple, Triple]:
    r0, eta = norm(x), dot(x, v)
    beta = 2 * mu / r0 - square(v)
    if beta > 0:
        period = 2 * math.pi * mu / (beta * math.sqrt(beta))
        if abs(time) > period / 2:
            time -= period * math.floor(time / period + 0.5)
    way = math.copysign(1.0, time)
    g1, g2, _ = stiefel(beta, way * _anomaly(mu, r0, way * eta, beta, abs(time)))
    r = r0 + eta * g1 + (mu - beta * r0) * g2
    f, g, df, dg = -mu * g2 / r0, r0 * g1 + eta * g2, -mu * g1 / (r * r0), -mu * g2 / r  # f and dg less 1
    return plus(x, add_scaled(scaled(f, x), g, v)), plus(v, add_scaled(scaled(df, x), dg, v))


@lean_kernel
def _anomaly(mu: float, r0: float, eta: float, beta: float, time: float) -> float:
    """Solves Kepler's equation for a time that is not negative. Time rises with s, so the root is kept in a bracket."""
    zeta, low, high = mu - beta * r0, 0.0, 2 * math.pi / math.sqrt(beta) if beta > 0 else math.inf
    s, last_change = min(time / r0, high / 2), math.inf
    if beta < 0:  # time then grows exponentially
        s = min(s, (1 + math.asinh(-beta * math.sqrt(-beta) * time / zeta)) / math.sqrt(-beta))
    for _ in range(_MOST_ITERATIONS):
        g1, g2, g3 = stiefel(beta, s)
        late, r = r0 * s + eta * g2 + zeta * g3 - time, r0 + eta * g1 + zeta * g2
        if late < 0:
            low = s
        else:  # also where a hyperbola's functions overflow
            high = s
        change = -late / (r - late / r * (eta * (1 - beta * g2) + zeta * g1) / 2)
        if abs(change) <= _SETTLED * s and abs(late) <= 2 * _SETTLED * s * r:
            return s + change
        if not (low < s + change < high and abs(change) < last_change / 2):
            change = s if high == math.inf else (low + high) / 2 - s
        if s + change == s:
            break
        s, last_change = s + change, abs(change)
    return s


@lean_kernel
def stiefel(beta: float, s: float) -> Triple:
    """G1 to G3, where Gn is s^n times Stumpff's cn(beta s^2): by series for a small argument, which is then doubled."""
    z, doublings = beta * s * s, 0
    while abs(z) > 0.1 and doublings < 600:
        z, doublings = z / 4, doublings + 1
    c2 = c3 = 1.0
    for k in range(7, 0, -1):
        c2 = 1 - z * c2 * (1 / ((2 * k + 1) * (2 * k + 2)))
        c3 = 1 - z * c3 * (1 / ((2 * k + 2) * (2 * k + 3)))
    c2, c3 = c2 / 2, c3 / 6
    c0, c1 = 1 - z * c2, 1 - z * c3
    for _ in range(doublings):
        c0, c1, c2, c3 = 1 - 2 * z * c1 * c1, c0 * c1, c1 * c1 / 2, (c2 + c0 * c3) / 4
        z *= 4
    return s * c1, s * s * c2, s * s * s * c3


@lean_kernel
def pericentre(r: Triple, v: Triple, mu: float) -> float:
    h2 = square(cross(r, v))
    energy = square(v) / 2 - mu / norm(r)
    return h2 / (mu + math.sqrt(max(mu * mu + 2 * energy * h2, 0.0))) if h2 else 0.0


@lean_kernel
def inverse_axis(r: Triple, v: Triple, mu: float) -> float:
    """1 / a, which is positive for a bound orbit."""
    return 2 / norm(r) - square(v) / mu
