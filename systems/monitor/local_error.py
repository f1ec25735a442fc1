"""The error that one step makes in a pair's orbit, whatever the method.

The step is taken again, finely, under the pair's own pull and the perturbation that the run felt. The two ends are
compared in orbital elements, whose errors simply add up, except that one in the mean motion goes on adding to the
phase. A second copy of the orbit would not do: once out of phase, it would feel the wrong perturbation.
"""

import math

import numpy as np

from gravwell.engine.astro.kepler import inverse_axis, pericentre
from gravwell.engine.astro.perturbed import central_pull, nystrom_step
from gravwell.engine.numerics.arrays import Floats, Ints
from gravwell.engine.numerics.jit import kernel, lean_kernel
from gravwell.engine.numerics.vectors import (
    Triple,
    add_scaled,
    dot,
    minus,
    norm,
    offset,
    plus,
    put_vector,
    scaled,
    square,
    vector_at,
)

# A pair's account has a row for each of these, of three numbers.
PHASE = 0  # the errors in mean longitude and in mean motion, and the semi-major axis
SHAPE = 1  # the error in the eccentricity vector
PULL, SLOPE = 2, 3  # the perturbation at the end of the latest step, and its rate over that step
SPAN = 4  # of that step, or zero if the slope is unknown
ROWS = 5

MOST_PERTURBED = 0.25  # of the pair's own pull; beyond it, elements mean little
_WIDEST_TURN, _FINE_TURN, _FEWEST_SUBSTEPS = 1.0, 0.04, 4  # turns are in radians


@lean_kernel
def _is_orbit(r: Triple, v: Triple, perturbation: Triple, mu: float) -> bool:
    return inverse_axis(r, v, mu) > 0 and norm(perturbation) * square(r) < MOST_PERTURBED * mu


@kernel
def difficulties(
    position: Floats, velocity: Floats, acceleration: Floats, mu: Floats, softening: float, primary: Ints, reach: Floats
) -> Floats:
    """How fast a fixed step loses each body's place round its primary, up to a factor.

    Zero if that is no orbit, or one that a contact will end.
    """
    difficulty = np.zeros(len(mu))
    for b in range(len(mu)):
        a = primary[b]
        r, v, both = offset(position, a, b), offset(velocity, a, b), mu[a] + mu[b]
        # Softening counts as a perturbation here, since it too spoils the elements.
        if a >= 0 and _is_orbit(r, v, minus(offset(acceleration, a, b), central_pull(r, both, 0.0)), both):
            closest = pericentre(r, v, both)
            if closest > reach[a] + reach[b]:
                difficulty[b] = both * math.sqrt(both * (inverse_axis(r, v, both) / (closest**2 + softening**2)) ** 3)
    return difficulty


@lean_kernel
def note_pulls(accounts: Floats, rows: Ints, position: Floats, pulls: Floats, mu: Floats, softening: float) -> None:
    """Start each pair's record of its perturbation afresh. `pulls` (K, 2, 3) holds the accelerations of `rows`."""
    for pair in range(len(rows)):
        own = central_pull(offset(position, rows[pair, 0], rows[pair, 1]), mu[pair], softening)
        put_vector(accounts[pair], PULL, minus(offset(pulls[pair], 0, 1), own))
        accounts[pair, SPAN, 0] = 0.0


@lean_kernel
def add_step(
    accounts: Floats,
    rows: Ints,
    dt: float,
    positions: Floats,
    velocities: Floats,
    pulls: Floats,
    mu: Floats,
    softening: float,
) -> bool:
    """From the first knot to the last, where `pulls` belongs. False if it was too long to judge for some pair."""
    is_judged = True
    for pair in range(len(rows)):
        account, a, b = accounts[pair], rows[pair, 0], rows[pair, 1]
        r0, v0 = offset(positions[0], a, b), offset(velocities[0], a, b)
        r1, v1 = offset(positions[-1], a, b), offset(velocities[-1], a, b)
        before = vector_at(account, PULL)
        after = minus(offset(pulls[pair], 0, 1), central_pull(r1, mu[pair], softening))
        slope, bend = scaled(1 / dt, minus(after, before)), (0.0, 0.0, 0.0)
        # A parabola through three steps' ends. A line would err as much as Runge-Kutta does.
        if account[SPAN, 0] / dt > 0.1:
            bend = add_scaled(bend, 1 / (dt + account[SPAN, 0]), minus(slope, vector_at(account, SLOPE)))
        put_vector(account, PULL, after)
        put_vector(account, SLOPE, slope)
        account[SPAN, 0] = dt
        account[PHASE, 0] += account[PHASE, 1] * dt
        turn = abs(dt) * math.sqrt(mu[pair] / min(square(r0), square(r1)) ** 1.5)
        if not turn < _WIDEST_TURN:
            is_judged = False
        elif _is_orbit(r0, v0, before, mu[pair]) and _is_orbit(r1, v1, after, mu[pair]):
            substeps = max(_FEWEST_SUBSTEPS, math.ceil(turn / _FINE_TURN))
            r, v, h, powers = r0, v0, dt / substeps, (before, add_scaled(slope, -dt, bend), bend)
            for substep in range(substeps):
                r, v = nystrom_step(r, v, mu[pair], softening, powers, substep * h, h)
            if inverse_axis(r, v, mu[pair]) > 0:
                _add_difference(account, r, v, r1, v1, after, mu[pair])
    return is_judged


@lean_kernel
def _add_difference(
    account: Floats, r: Triple, v: Triple, found_r: Triple, found_v: Triple, perturbation: Triple, mu: float
) -> None:
    motion, centre, shape = _elements(r, v, mu)
    found_motion, found_centre, found_shape = _elements(found_r, found_v, mu)
    forward = add_scaled(v, -dot(r, v) / square(r), r)
    scale = math.sqrt(square(forward) * square(r))
    miss, axis = minus(found_r, r), 1 / inverse_axis(r, v, mu)
    account[PHASE, 0] += (dot(miss, forward) / scale if scale else 0.0) - (found_centre - centre)
    # The period goes by the whole energy. Without the perturbation's potential, Euler's errors would not cancel.
    account[PHASE, 1] += found_motion - motion + 3 * motion * axis * dot(perturbation, miss) / mu
    account[PHASE, 2] = axis
    put_vector(account, SHAPE, plus(vector_at(account, SHAPE), minus(found_shape, shape)))


@lean_kernel
def _elements(r: Triple, v: Triple, mu: float) -> tuple[float, float, Triple]:
    """The mean motion, the true less the mean anomaly, and the eccentricity vector: all smooth through e = 0."""
    distance, inverse = norm(r), inverse_axis(r, v, mu)
    e_cos, e_sin = 1 - distance * inverse, dot(r, v) * math.sqrt(inverse / mu)  # of the eccentric anomaly
    centre = e_sin + 2 * math.atan2(e_sin, 1 - e_cos + math.sqrt(max(1 - e_cos**2 - e_sin**2, 0.0)))
    shape = add_scaled(scaled(1 / distance - inverse, r), -dot(r, v) / mu, v)
    return math.sqrt(mu * inverse**3), centre, shape
