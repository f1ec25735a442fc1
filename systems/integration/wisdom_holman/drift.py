"""The Kepler drift of eight bodies at once, in universal variables, with the kick that comes before it."""

import math

from gravwell.engine.astro.kepler import kepler_drift
from gravwell.engine.numerics.arrays import Floats, Ints
from gravwell.engine.numerics.jit import inline_kernel, inner_kernel
from gravwell.engine.numerics.lanes import eight, one, put_eight, put_one
from gravwell.engine.numerics.simd import Lanes, bits, load_eight, magnitude, sqrt
from gravwell.engine.numerics.vectors import add_scaled, compensated_sum, dot, square
from gravwell.systems.integration.wisdom_holman.table import (
    BLOCK,
    HELIO_V,
    HELIO_X,
    KICK,
    LOST_V,
    LOST_X,
    MU,
    STAR,
    V,
    X,
)

_C2, _C3 = (tuple((-1) ** k / math.factorial(2 * k + n) for k in range(8)) for n in (2, 3))  # Stumpff's series
_LONGEST_ARC = 0.6  # the squared change of eccentric anomaly up to which those are exact
_SETTLED = 1e-6  # of the anomaly: Halley's method cubes the error
_MOST_ITERATIONS = 4
_ALL = (1 << BLOCK) - 1


@inner_kernel
def kick_and_drift(table: Floats, blocks: Ints, kick: float, time: float) -> None:
    """Apply the rates in KICK for one time, and then follow the Kepler orbits for another."""
    for axis in range(3):
        table[V + axis, STAR] += kick * table[KICK + axis, STAR]
        table[X + axis, STAR] += time * table[V + axis, STAR]
    for block in blocks[1:]:
        x, mu = eight(table, X, block), load_eight(table, MU, block)
        gain = add_scaled(eight(table, LOST_V, block), kick, eight(table, KICK, block))
        v, lost_v = compensated_sum(eight(table, V, block), gain)
        r0 = sqrt(square(x))
        over_r0, eta = 1.0 / r0, dot(x, v)
        beta = 2.0 * mu * over_r0 - square(v)
        zeta = mu - beta * r0
        g1, g2, settled = _solve(r0, over_r0, eta, beta, zeta, time)
        mu_over_r = mu / (r0 + eta * g1 + zeta * g2)
        # Gauss's functions, f and dg less 1. This form of g keeps the body on its orbit whatever the anomaly's error.
        f, g = 0.0 - mu * over_r0 * g2, r0 * g1 + eta * g2
        df, dg = 0.0 - mu_over_r * (over_r0 * g1), 0.0 - mu_over_r * g2
        new_x, lost_x = compensated_sum(x, add_scaled(add_scaled(eight(table, LOST_X, block), f, x), g, v))
        new_v, lost_v = compensated_sum(v, add_scaled(add_scaled(lost_v, dg, v), df, x))
        put_eight(table, X, block, new_x)
        put_eight(table, V, block, new_v)
        put_eight(table, LOST_X, block, lost_x)
        put_eight(table, LOST_V, block, lost_v)
        if settled != _ALL:
            put_eight(table, HELIO_X, block, x)
            put_eight(table, HELIO_V, block, v)
            _drift_one_by_one(table, block, settled, time)


@inline_kernel
def _solve(r0: Lanes, over_r0: Lanes, eta: Lanes, beta: Lanes, zeta: Lanes, time: float) -> tuple[Lanes, Lanes, int]:
    """Stiefel's G1 and G2 at the root of Kepler's equation, and a bit for each lane that has found it."""
    s = time * over_r0
    second, third = eta * over_r0 * s, zeta * over_r0 * s * s
    s = s * (1.0 + 0.5 * second * (second - 1.0) - third * (1 / 6))  # the series of the time, reverted
    iterations = 0
    while True:
        s2 = s * s
        z = beta * s2
        g2, g3 = s2 * _series(_C2, z), s2 * s * _series(_C3, z)
        g0, g1 = 1.0 - beta * g2, s - beta * g3
        late, r, bend = r0 * s - time + eta * g2 + zeta * g3, r0 + eta * g1 + zeta * g2, eta * g0 + zeta * g1
        change = late * r / (0.5 * late * bend - r * r)
        # The second test is for a pericentre so sharp that a small change is no proof.
        unsettled = bits(magnitude(late) > _SETTLED * magnitude(s) * r) | bits(
            magnitude(late * bend) > 10 * _SETTLED * r * r
        )
        iterations += 1
        if not unsettled or iterations == _MOST_ITERATIONS:
            break
        s = s + change
    settled = bits(magnitude(z) < _LONGEST_ARC) & ~unsettled
    return g1 + change * (g0 - 0.5 * change * beta * g1), g2 + change * (g1 + 0.5 * change * g0), settled


@inline_kernel
def _series(c: tuple[float, ...], z: Lanes) -> Lanes:
    """Estrin's scheme: with few planets, the length of the chain of operations sets the speed."""
    z2 = z * z
    return c[0] + z * ((c[1] + z * c[2]) + z2 * (c[3] + z * c[4]) + z2 * z2 * ((c[5] + z * c[6]) + z2 * c[7]))


@inner_kernel
def _drift_one_by_one(table: Floats, block: int, settled: int, time: float) -> None:
    for column in range(block, block + BLOCK):
        if not settled >> (column - block) & 1:
            start = one(table, HELIO_X, column), one(table, HELIO_V, column)
            x, v = kepler_drift(table[MU, column], start[0], start[1], time)
            put_one(table, X, column, x)
            put_one(table, V, column, v)
            for axis in range(3):
                table[LOST_X + axis, column] = table[LOST_V + axis, column] = 0.0
