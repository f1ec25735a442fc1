"""The short steps, in which contacts change and the field stands still.

Each body sums its own contacts, in the order of its list, so no two threads write to one place.
"""

from typing import NamedTuple

import numpy as np

from gravwell.engine.numerics.alignment import aligned_zeros
from gravwell.engine.numerics.arrays import Floats, Ints
from gravwell.engine.numerics.jit import inner_kernel, lean_kernel
from gravwell.engine.numerics.lanes import WIDTH, larger, smaller
from gravwell.engine.numerics.simd import double, greatest, load_eight, splat_eight, sqrt, store, where
from gravwell.engine.numerics.threads import in_parallel, share
from gravwell.engine.numerics.tickets import increment, wait_for
from gravwell.engine.numerics.vectors import add_scaled, dot, minus, plus, square
from gravwell.engine.physics.soft.law import spring
from gravwell.engine.physics.soft.tables import (
    FIELD,
    NEARLY_ZERO,
    Neighbours,
    of_block,
    of_partners,
    prefetch_partners,
    put_block,
)

_HEAT, _WORK = 0, WIDTH  # columns of the sums
_DRAWN, _DONE, _LAST = 0, 8, 16  # the counters, each in its own line of the cache
_SHARES_FOR_A_THREAD = 4
_AHEAD = 12  # rows, by which neighbours are asked for before they are needed
_LEAST_PORTION = 0.08  # of a contact's heat
_STRAYED = 0.7  # of its margin: the list is then made again
_MOST_TURN = 0.9  # radians of a body's swing among its springs, in one step


class Leap(NamedTuple):
    states: Floats
    steps: int
    heat: Floats
    """What the dashpots took from each body, for its unit of mass."""
    work: Floats
    """What its contacts should have done, by the law: the energy that left the springs, less the dashpots' work."""
    excess: float
    """Above 1, the step was too long by about this factor, and the rest cannot be trusted."""


class _Run(NamedTuple):
    start: Floats
    even: Floats
    odd: Floats
    traits: Floats
    margins: Floats
    neighbours: Neighbours
    fields: Floats
    """By block: eight of x, then of y and z."""
    sums: Floats
    step: float
    damping: float
    patience: int
    """Steps between looks at how far the bodies have strayed."""


def leapfrog(
    states: Floats,
    traits: Floats,
    margins: Floats,
    neighbours: Neighbours,
    damping: float,
    step: float,
    steps: int,
    patience: int,
    threads: int,
) -> Leap:
    """It ends early if a body strays, or the step proves too long. `states` is left as it was."""
    even, odd, sums = aligned_zeros(states.shape), aligned_zeros(states.shape), np.zeros((len(margins), 2 * WIDTH))
    even[margins.size :] = odd[margins.size :] = states[margins.size :]
    fields = traits[: margins.size, FIELD].reshape(-1, WIDTH, 3).transpose(0, 2, 1).reshape(-1, 3 * WIDTH)
    run = _Run(
        states, even, odd, traits, margins, neighbours, np.ascontiguousarray(fields), sums, step, damping, patience
    )
    counters, excess = np.zeros(_LAST + 1, np.int64), np.zeros(1 if threads == 1 else threads * _SHARES_FOR_A_THREAD)
    counters[_LAST] = steps
    in_parallel(_take_turns, threads, run, counters, excess)
    steps = counters.item(_LAST)
    heat, work = sums[:, _HEAT:_WORK].ravel(), sums[:, _WORK:].ravel()
    return Leap(odd if steps % 2 else even, steps, heat, work, float(excess.max()))


@lean_kernel
def _take_turns(_part: int, _parts: int, run: _Run, counters: Ints, excess: Floats) -> None:
    """Round n kicks at time n, and drifts on. The first and the last kicks are halves."""
    shares = len(excess)
    while True:
        number, own = divmod(increment(counters, _DRAWN), shares)
        wait_for(counters, _DONE, number * shares)
        if number > counters[_LAST]:
            return
        first, stop = share(own, shares, 0, len(run.margins))
        is_last = number == counters[_LAST]
        strayed, turn = _step(run, first, stop, number, is_last)
        excess[own] = max(excess[own], strayed, turn / _MOST_TURN)
        if not is_last and (strayed > _STRAYED or turn > _MOST_TURN):
            counters[_LAST] = number + 1
        increment(counters, _DONE)


@inner_kernel
def _step(run: _Run, first: int, stop: int, number: int, is_last: bool) -> tuple[float, float]:
    """For some blocks. Returns the most that a body has strayed, in margins, and swung, in radians."""
    old = run.start if number == 0 else run.even if number % 2 else run.odd
    new = run.odd if number % 2 else run.even
    rows, partners, per_depths, speeds = run.neighbours
    step, per_step, zero = run.step, 1 / run.step, splat_eight(0.0)
    kick, drift = step / 2 if is_last or number == 0 else step, 0.0 if is_last else step
    time, stored_sign = number * step + drift, 0.5 * ((number == 0) - is_last)
    strayed = stiffest = zero
    looks = is_last or number % run.patience == 0
    for block in range(first, stop):
        own = of_block(old, block)
        push = drag = zero, zero, zero
        power = stored = stiffness = zero
        for row in range(rows[block, 0], rows[block, 1]):
            prefetch_partners(old, partners, min(row + _AHEAD, rows[stop - 1, 1] - 1))
            other = of_partners(old, partners, row)
            offset, is_wall = minus(own[:3], other[:3]), other[6] < 0.0
            distance = sqrt(square(offset) + NEARLY_ZERO)
            distance = where(is_wall, zero - distance, distance)
            overlap, per_depth = own[6] + other[6] - distance, double(load_eight(per_depths, row, 0))
            both = own[7] + other[7]
            inverse = 1.0 / (distance * both)
            closing = dot(offset, minus(other[3:6], own[3:6])) * (inverse * both)
            speed = where(overlap > 0.0, double(load_eight(speeds, row, 0)), 0.0)
            y, slope = spring(overlap * per_depth)
            y, slope = y * speed, slope * speed * per_depth
            # In a contact's first step, the dashpot has only moved by the overlap.
            dashpot = where(is_wall, zero, 2 * run.damping) * smaller(closing, overlap * per_step)
            dashpot = larger(dashpot, zero - y) * slope
            weight = other[7] * inverse
            own_share = weight * distance
            push, drag = add_scaled(push, weight * y * slope, offset), add_scaled(drag, weight * dashpot, offset)
            # Both warm alike, unless the lighter is so light that it would get none of the heat.
            portion = smaller(larger(1.0 - own_share, zero + _LEAST_PORTION), zero + (1 - _LEAST_PORTION))
            power += portion * own_share * dashpot * closing
            stored += where(is_wall, own_share + own_share, own_share) * y * y
            stiffness += own_share * slope * slope
        fields = run.fields
        field = load_eight(fields, block, 0), load_eight(fields, block, WIDTH), load_eight(fields, block, 2 * WIDTH)
        gain = plus(plus(push, drag), field)
        velocity = add_scaled(own[3:6], kick, gain)
        position = add_scaled(own[:3], drift, velocity)
        put_block(new, block, position + velocity + own[6:])

        # Each of a pair keeps part of its account. A kick does its work at the mean of the two velocities.
        heat = power * kick
        work = stored * (stored_sign / 2) - heat + dot(drag, gain) * (kick * kick / 2)
        store(run.sums, block, _HEAT, load_eight(run.sums, block, _HEAT) + heat)
        store(run.sums, block, _WORK, load_eight(run.sums, block, _WORK) + work)
        stiffest = larger(stiffness, stiffest)
        if looks:
            start, smooth = of_block(run.start, block), of_block(run.traits, block)[3:6]
            miss = minus(position, add_scaled(start[:3], time, add_scaled(start[3:6], time / 2, smooth)))
            margin = load_eight(run.margins, block, 0)
            strayed = larger(square(miss) / (margin * margin), strayed)
    return np.sqrt(greatest(strayed)), step * np.sqrt(greatest(stiffest))
