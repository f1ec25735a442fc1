"""Moves many massless bodies, each from a time of its own, among massive ones whose paths are known.

The method is Gragg-Bulirsch-Stoer extrapolation of velocity Verlet (Hairer, Norsett & Wanner 1993, section II.14).
Bodies on like orbits share their steps in batches, so that the massive bodies are located once for many.
"""

import math
from typing import NamedTuple

import numpy as np

from gravwell.engine.numerics.arrays import Floats
from gravwell.engine.numerics.hermite import piece_coefficients, slope_at, value_at
from gravwell.engine.numerics.jit import INNER, LEAN, inline_kernel, kernel
from gravwell.engine.numerics.threads import in_parts

_BATCH = 128
_COLUMNS = 7  # of extrapolation, so the order is up to 14
_TOLERANCE = 1e-11  # of the distance from the centre, in one step
_SPARE_STEPS, _STEPS_A_TURN = 200_000, 1000  # a batch that needs more has a body caught on a tiny orbit

_FAST = {"contract", "nsz", "arcp"}
_inner_kernel = kernel(**INNER, fastmath=_FAST)


class Field(NamedTuple):
    """M massive bodies between K + 1 rising times, of which the last is 0."""

    times: Floats
    paths: Floats
    """(K, M, 3, 6), from `fit_paths`."""
    gm: Floats
    radius: Floats
    """Inside it a body pulls as a uniform sphere, so that one can pass through."""
    centre: Floats
    """(M,): the weights of the barycentre that states are measured from."""
    c: float
    """The heaviest body bends orbits as in Schwarzschild's metric, unless this is infinite."""
    j2: float
    """Of the centre's heaviest body, times the square of its reference radius."""
    pole: Floats


@kernel
def fit_paths(times: Floats, positions: Floats, velocities: Floats, accelerations: Floats) -> Floats:
    """The coefficients of the quintics that join states, which are each (K + 1, M, 3)."""
    paths = np.empty((len(times) - 1, positions.shape[1], 3, 6))
    for piece, body, axis in np.ndindex(paths.shape[:3]):
        c = piece_coefficients(times, positions, velocities, accelerations, piece, body, axis)
        for power in range(6):
            paths[piece, body, axis, power] = c[power]
    return paths


def carry_massless(field: Field, states: Floats, times: Floats) -> Floats:
    """From states (2, N, 3) at these times to those at time 0, all measured from the centre. NaN where that fails."""
    quickness, turns = pace_of(states, float(field.gm[field.centre > 0].sum()), times)
    order, carried = np.argsort(quickness, kind="stable"), np.empty_like(states)

    def carry(batch: range) -> None:
        rows = order[batch.start : batch.stop]
        rows = rows[np.argsort(times[rows], kind="stable")]
        state = np.ascontiguousarray(states[:, rows].transpose(0, 2, 1).reshape(6, -1))
        work = np.empty((_COLUMNS + 2, *state.shape))
        is_done = _carry_batch(field, state, times[rows], work, _SPARE_STEPS + _STEPS_A_TURN * turns[rows].sum())
        carried[:, rows] = state.reshape(2, 3, -1).transpose(0, 2, 1) if is_done else np.nan

    list(in_parts(carry, len(times), _BATCH))
    return carried


@np.errstate(all="ignore")
def pace_of(states: Floats, mu: float, times: Floats) -> tuple[Floats, Floats]:
    """For each two-body orbit: its angular speed at periapsis, and the turns that it makes in its time."""
    position, velocity = states
    h2 = np.square(np.cross(position, velocity)).sum(axis=1)
    inverse_a = 2 / np.linalg.norm(position, axis=1) - np.square(velocity).sum(axis=1) / mu
    q = h2 / mu / (1 + np.sqrt((1 - h2 * inverse_a / mu).clip(0)))
    return np.sqrt(h2) / q**2, np.nan_to_num(np.abs(times) * np.sqrt(mu * inverse_a.clip(0) ** 3) / math.tau)


@kernel(**LEAN, fastmath=_FAST)
def _carry_batch(field: Field, state: Floats, starts: Floats, work: Floats, most_steps: float) -> bool:
    """`state` is (6, N). Bodies join as the batch reaches their `starts`, which rise."""
    time, step, count, steps = starts[0], math.inf, 0, 0
    while True:
        while count < len(starts) and starts[count] <= time:
            step = min(step, 0.5 * math.sqrt(_square(state, 0, count) / _square(state, 3, count)))
            _shift(field, time, state, count, count + 1, 1.0)
            count += 1
        stop = starts[count] if count < len(starts) else 0.0
        if time >= 0:
            _shift(field, 0.0, state, 0, count, -1.0)
            return True
        taken = min(step, stop - time)
        column, error = _extrapolate(field, time, taken, state, count, work)
        factor = 0.85 * max(error, 1e-30) ** (-1 / (2 * column + 1))
        if error <= 1:
            for k in range(6):
                for n in range(count):
                    state[k, n] += work[0, k, n]
            time = stop if taken == stop - time else time + taken
            grown = taken * min(factor * (1.4 if column < _COLUMNS - 1 else 1.0), 3.0)
            step = max(step, grown) if taken < step else grown
        else:
            step = taken * (min(factor, 0.7) if factor > 0.2 else 0.2)
        steps += 1
        if steps > most_steps:
            return False


@_inner_kernel
def _extrapolate(field: Field, time: float, span: float, state: Floats, count: int, work: Floats) -> tuple[int, float]:
    """Puts the change over `span` in `work[0]`. Gives the last column, and its error over the tolerance."""
    trial, pull = work[_COLUMNS], work[_COLUMNS + 1]  # `pull` has the present acceleration, then the first
    _accelerate(field, time, 0.0, state, count, pull[3:])
    centre = _centre(field, time, 0)[0], _centre(field, time, 1)[0], _centre(field, time, 2)[0]
    error = math.inf
    for column in range(_COLUMNS):
        step = span / (column + 1)
        for k in range(3):
            for n in range(count):
                trial[k, n], trial[3 + k, n] = state[k, n], state[3 + k, n] + step / 2 * pull[3 + k, n]
        for substep in range(column + 1):
            for k in range(3):
                for n in range(count):
                    trial[k, n] += step * trial[3 + k, n]
            _accelerate(field, time + (substep + 1) * step, step / 2, trial, count, pull[:3])
            kick = step if substep < column else step / 2
            for k in range(3):
                for n in range(count):
                    trial[3 + k, n] += kick * pull[k, n]
        for k in range(6):
            for n in range(count):
                work[column, k, n] = trial[k, n] - state[k, n]
        for j in range(column - 1, -1, -1):  # Neville's scheme, to a substep of zero
            weight = 1 / (((column + 1) / (j + 1)) ** 2 - 1)
            for k in range(6):
                for n in range(count):
                    work[j, k, n] = work[j + 1, k, n] + weight * (work[j + 1, k, n] - work[j, k, n])
        if column > 1:
            worst = 0.0
            for n in range(count):
                slip = reach = 0.0
                for k in range(3):
                    slip += (work[0, k, n] - work[1, k, n]) ** 2 + (span * (work[0, 3 + k, n] - work[1, 3 + k, n])) ** 2
                    reach += (state[k, n] - centre[k]) ** 2
                worst = max(worst, slip / reach) if slip < math.inf else math.inf
            error = math.sqrt(worst) / _TOLERANCE
            if error <= 1:
                return column, error
    return _COLUMNS - 1, error


@_inner_kernel
def _accelerate(field: Field, time: float, lag: float, state: Floats, count: int, pull: Floats) -> None:
    """The velocities in `state` are those of `lag` earlier."""
    x, y, z, ax, ay, az = state[0], state[1], state[2], pull[0], pull[1], pull[2]
    for n in range(count):
        ax[n] = ay[n] = az[n] = 0.0
    piece, s = _place(field, time)
    heaviest = host = 0
    for body in range(len(field.gm)):
        gm, least = field.gm[body], field.radius[body] ** 2
        heaviest = body if gm > field.gm[heaviest] else heaviest
        host = body if field.centre[body] > field.centre[host] else host
        bx, by, bz = _position(field, piece, s, body)
        for n in range(count):
            dx, dy, dz = bx - x[n], by - y[n], bz - z[n]
            r2 = dx * dx + dy * dy + dz * dz
            r2 = r2 if r2 > least else least
            strength = gm / (r2 * math.sqrt(r2))
            ax[n] += strength * dx
            ay[n] += strength * dy
            az[n] += strength * dz
    if field.j2:
        _add_bulge(field, piece, s, host, state, count, pull)
    if field.c < math.inf:
        _add_relativity(field, piece, s, heaviest, lag, state, count, pull)


@_inner_kernel
def _add_bulge(field: Field, piece: int, s: float, body: int, state: Floats, count: int, pull: Floats) -> None:
    bx, by, bz = _position(field, piece, s, body)
    px, py, pz, scale = field.pole[0], field.pole[1], field.pole[2], 1.5 * field.j2 * field.gm[body]
    for n in range(count):
        x, y, z = state[0, n] - bx, state[1, n] - by, state[2, n] - bz
        r2, height = x * x + y * y + z * z, x * px + y * py + z * pz
        strength = scale / (r2 * r2 * math.sqrt(r2))
        outward, upward = strength * (5 * height * height / r2 - 1), -2 * strength * height
        pull[0, n] += outward * x + upward * px
        pull[1, n] += outward * y + upward * py
        pull[2, n] += outward * z + upward * pz


@_inner_kernel
def _add_relativity(
    field: Field, piece: int, s: float, body: int, lag: float, state: Floats, count: int, pull: Floats
) -> None:
    """The first post-Newtonian term, in harmonic coordinates."""
    bx, bu = _along(field, piece, s, body, 0)
    by, bv = _along(field, piece, s, body, 1)
    bz, bw = _along(field, piece, s, body, 2)
    gm, scale = field.gm[body], field.gm[body] / field.c**2
    for n in range(count):
        x, y, z = state[0, n] - bx, state[1, n] - by, state[2, n] - bz
        u = state[3, n] + lag * pull[0, n] - bu
        v = state[4, n] + lag * pull[1, n] - bv
        w = state[5, n] + lag * pull[2, n] - bw
        inverse = 1 / math.sqrt(x * x + y * y + z * z)
        strength = scale * inverse * inverse * inverse
        outward, forward = strength * (4 * gm * inverse - u * u - v * v - w * w), strength * 4 * (x * u + y * v + z * w)
        pull[0, n] += outward * x + forward * u
        pull[1, n] += outward * y + forward * v
        pull[2, n] += outward * z + forward * w


@_inner_kernel
def _place(field: Field, time: float) -> tuple[int, float]:
    """The piece of the paths that holds this time, and how far along it that is."""
    low, high = 0, len(field.times) - 1
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (middle, high) if field.times[middle] <= time else (low, middle)
    return low, (time - field.times[low]) / (field.times[high] - field.times[low])


@inline_kernel
def _along(field: Field, piece: int, s: float, body: int, axis: int) -> tuple[float, float]:
    """A massive body's position and velocity on one axis."""
    p = field.paths[piece, body, axis]
    c = p[0], p[1], p[2], p[3], p[4], p[5]
    return value_at(c, s), slope_at(c, s) / (field.times[piece + 1] - field.times[piece])


@inline_kernel
def _position(field: Field, piece: int, s: float, body: int) -> tuple[float, float, float]:
    return _along(field, piece, s, body, 0)[0], _along(field, piece, s, body, 1)[0], _along(field, piece, s, body, 2)[0]


@_inner_kernel
def _centre(field: Field, time: float, axis: int) -> tuple[float, float]:
    piece, s = _place(field, time)
    position = velocity = 0.0
    for body in range(len(field.gm)):
        weight = field.centre[body]
        if weight > 0:
            x, v = _along(field, piece, s, body, axis)
            position, velocity = position + weight * x, velocity + weight * v
    return position, velocity


@_inner_kernel
def _shift(field: Field, time: float, state: Floats, first: int, last: int, sign: float) -> None:
    for axis in range(3):
        position, velocity = _centre(field, time, axis)
        for n in range(first, last):
            state[axis, n] += sign * position
            state[3 + axis, n] += sign * velocity


@_inner_kernel
def _square(state: Floats, first: int, n: int) -> float:
    return float(state[first, n] ** 2 + state[first + 1, n] ** 2 + state[first + 2, n] ** 2)
