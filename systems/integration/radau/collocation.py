"""One Gauss-Radau substep: fit a polynomial of degree 7 to the acceleration at eight nodes, and integrate it twice.

With s from 0 to 1 across the substep, a(s) = a(0) + b[0] s + ... + b[6] s^7. The nodes' states depend on the
polynomial, so the fit is iterated. Coordinates are flattened to (3N,).
"""

import itertools
from decimal import Decimal, localcontext
from typing import NamedTuple

import numpy as np

from gravwell.engine.numerics.arrays import Floats
from gravwell.engine.numerics.jit import lean_kernel
from gravwell.engine.physics.external import TOTALS, measure_rates
from gravwell.systems.integration.compiled_forces import ForceTable, accelerate, has_others
from gravwell.systems.integration.method import Knots

_NODES = [
    Decimal(digits)
    for digits in (
        "0.0562625605369221464656521910318",
        "0.180240691736892364987579942780",
        "0.352624717113169637373907769648",
        "0.547153626330555383001448554766",
        "0.734210177215410531523210605558",
        "0.885320946839095768090359771030",
        "0.977520613561287501891174488626",
    )
]
DEGREE = END = len(_NODES)  # END is the place of s = 1 in the tables


def _lagrange(node: Decimal) -> list[Decimal]:
    """The coefficients of s to s^7 in the polynomial that is 1 at this node, and 0 at s = 0 and the other nodes."""
    powers = [1 / node]
    for other in set(_NODES) - {node}:
        neighbours = itertools.pairwise([Decimal(0), *powers, Decimal(0)])
        powers = [(low - other * high) / (node - other) for low, high in neighbours]
    return powers


def _integral(powers: list[Decimal], s: Decimal, times: int) -> float:
    """From 0 to s, once or twice."""
    return float(sum(b * s ** (k + times) / (k + 1) / (k + 2) ** (times - 1) for k, b in enumerate(powers, 1)))


_PLACES = [*_NODES, Decimal(1)]
with localcontext(prec=50):  # so that the tables are right to the last bit
    _BASIS = [_lagrange(node) for node in _NODES]
    ONCE = np.array([[_integral(powers, s, 1) for powers in _BASIS] for s in _PLACES])
    TWICE = np.array([[_integral(powers, s, 2) for powers in _BASIS] for s in _PLACES])
PLACES = np.array(_PLACES, float)
TO_POWERS = np.array(_BASIS, float).T.copy()

MOST_SWEEPS = 12
SETTLED = 1e-17  # of the largest acceleration
NOISE = 1e-6  # of it too: the most that rounding is blamed for when the sweeps stop improving
FURTHEST_GUESS = 5  # in lengths of the last substep


class Substep(NamedTuple):
    """What one substep hands to the next."""

    span: Floats
    """(1,): its length, or 0 if there has been none."""
    b: Floats
    """(7, 3N)"""
    lost: Floats
    """(2, 3N): what rounding has dropped from the positions and velocities (Kahan 1965)."""
    external_rate: Floats
    """At its end."""
    external: Floats
    """Up to its end."""

    @classmethod
    def blank(cls, bodies: int) -> "Substep":
        return cls(*map(np.zeros, ((1,), (DEGREE, 3 * bodies), (2, 3 * bodies), (TOTALS,), (TOTALS,))))


class Nodes(NamedTuple):
    """Scratch space."""

    rise: Floats
    """(7, 3N): the acceleration at each node, less that at the start."""
    external_rates: Floats
    trial: Floats
    """(4, N, 3): the position, velocity, acceleration and its part that is not gravity, at one node."""

    @classmethod
    def blank(cls, bodies: int) -> "Nodes":
        return cls(*map(np.zeros, ((DEGREE, 3 * bodies), (DEGREE, TOTALS), (4, bodies, 3))))


@lean_kernel
def evaluate_knot(forces: ForceTable, knots: Knots, knot: int, nodes: Nodes, external_rate: Floats) -> None:
    time, x, v, others = knots.times[knot], knots.positions[knot], knots.velocities[knot], nodes.trial[3]
    accelerate(forces, time, x, v, knots.accelerations[knot], others)
    if has_others(forces):
        measure_rates(time, x, v, forces.mass, others, external_rate)


@lean_kernel
def integrate(
    forces: ForceTable, knots: Knots, knot: int, end: float, last: Substep, new: Substep, nodes: Nodes
) -> bool:
    """Fill in the next knot and `new`, and say whether the fit converged. `last` is left alone."""
    knots.times[knot + 1] = end
    new.span[0] = h = end - knots.times[knot]
    _guess(last, h, nodes.rise)
    converged = _fit(forces, knots, knot, h, last.lost, nodes)
    _finish(knots, knot, h, nodes.rise, last.lost, new)
    evaluate_knot(forces, knots, knot + 1, nodes, new.external_rate)
    for k in range(TOTALS):
        mean_rate = last.external_rate[k]
        for node in range(DEGREE):
            mean_rate += ONCE[END, node] * (nodes.external_rates[node, k] - last.external_rate[k])
        new.external[k] = last.external[k] + (h * mean_rate if has_others(forces) else 0.0)
    return converged


@lean_kernel
def _weighted_sum(weights: Floats, rows: Floats, i: int) -> float:
    total = 0.0
    for k in range(DEGREE):
        total += weights[k] * rows[k, i]
    return total


@lean_kernel
def _guess(last: Substep, h: float, rise: Floats) -> None:
    """Carry the last polynomial on into the new substep."""
    rise.fill(0.0)
    if abs(h) > FURTHEST_GUESS * abs(last.span[0]):
        return
    for node in range(DEGREE):
        s, power = 1 + PLACES[node] * h / last.span[0], 1.0
        for k in range(DEGREE):
            power *= s
            for i in range(rise.shape[1]):
                rise[node, i] += (power - 1) * last.b[k, i]


@lean_kernel
def _fit(forces: ForceTable, knots: Knots, knot: int, h: float, lost: Floats, nodes: Nodes) -> bool:
    """Sweep over the nodes until their accelerations stop changing."""
    x0, v0, a0 = (
        knots.positions[knot].reshape(-1),
        knots.velocities[knot].reshape(-1),
        knots.accelerations[knot].reshape(-1),
    )
    position, velocity, acceleration, others = nodes.trial[0], nodes.trial[1], nodes.trial[2], nodes.trial[3]
    x, v, a, rise = position.reshape(-1), velocity.reshape(-1), acceleration.reshape(-1), nodes.rise
    last_change = np.inf
    for sweep in range(MOST_SWEEPS):
        change = scale = 0.0
        for node in range(DEGREE):
            s, once, twice = PLACES[node], ONCE[node], TWICE[node]
            for i in range(len(x)):
                x[i] = x0[i] + (lost[0, i] + h * (s * v0[i] + h * (s * s / 2 * a0[i] + _weighted_sum(twice, rise, i))))
            for i in range(len(v)):
                v[i] = v0[i] + (lost[1, i] + h * (s * a0[i] + _weighted_sum(once, rise, i)))
            time = knots.times[knot] + s * h
            accelerate(forces, time, position, velocity, acceleration, others)
            if has_others(forces):
                measure_rates(time, position, velocity, forces.mass, others, nodes.external_rates[node])
            if node == DEGREE - 1:  # the furthest node changes the most
                for i in range(len(a)):
                    change = max(change, abs(a[i] - a0[i] - rise[node, i]))
                    scale = max(scale, abs(a[i]), abs(a0[i]), abs(NOISE * v0[i] / h))
            for i in range(len(a)):
                rise[node, i] = a[i] - a0[i]
        # Each sweep shrinks the error by about the same factor, which tells what the next would change.
        if change <= SETTLED * scale or (sweep > 0 and change * (change / last_change) <= SETTLED * scale):
            return True
        if not change < last_change:
            return change <= NOISE * scale
        last_change = change
    return False


@lean_kernel
def _finish(knots: Knots, knot: int, h: float, rise: Floats, lost: Floats, new: Substep) -> None:
    x0, v0, a0 = (
        knots.positions[knot].reshape(-1),
        knots.velocities[knot].reshape(-1),
        knots.accelerations[knot].reshape(-1),
    )
    x1, v1 = knots.positions[knot + 1].reshape(-1), knots.velocities[knot + 1].reshape(-1)
    for i in range(len(x0)):
        curve = lost[0, i] + h * (lost[1, i] + h * (a0[i] / 2 + _weighted_sum(TWICE[END], rise, i)))
        x1[i], new.lost[0, i] = _add(x0[i], h * v0[i], curve)
        v1[i], new.lost[1, i] = _add(v0[i], h * a0[i], lost[1, i] + h * _weighted_sum(ONCE[END], rise, i))
    for k in range(DEGREE):
        for i in range(len(x0)):
            new.b[k, i] = _weighted_sum(TO_POWERS[k], rise, i)


@lean_kernel
def _add(start: float, large: float, small: float) -> tuple[float, float]:
    """The rounded sum, and what the rounding dropped."""
    partial, dropped = _two_sum(start, large)
    return _two_sum(partial, small + dropped)


@lean_kernel
def _two_sum(first: float, second: float) -> tuple[float, float]:
    total = first + second
    second_part = total - first
    return total, (first - (total - second_part)) + (second - second_part)
