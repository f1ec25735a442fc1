"""Gravity and its first two derivatives, summed over pairs at the predicted states."""

import numpy as np

from gravwell.engine.numerics.alignment import align_stack
from gravwell.engine.numerics.arrays import Floats
from gravwell.engine.numerics.jit import inline_kernel, inner_kernel
from gravwell.engine.numerics.lanes import WIDTH, eight, larger, put_eight, repeated, smaller
from gravwell.engine.numerics.simd import Lanes, greatest, load_eight, splat_eight, sqrt, store, total, where
from gravwell.engine.numerics.vectors import Triple, add_scaled, dot, minus, square
from gravwell.systems.integration.hermite import tables as at
from gravwell.systems.integration.hermite.tables import Laws

FEW_SOURCES = 32  # up to this, followers go eight at a time past each source

Motion = tuple[Triple, Triple, Triple, Lanes, Lanes]
"""Position, velocity, acceleration, G m and reach."""
Sums = tuple[Triple, Triple, Triple, Lanes, Lanes, Lanes, Lanes]
"""The scratch fields from NEW to GAP."""


@inner_kernel
def pull_on_one(target: Floats, slot: int, sources: Floats, count: int, laws: Laws) -> None:
    """Add to what `forget_pulls` has cleared."""
    align_stack()
    body, sums, softening2, may_touch = _one_motion(target, slot), _no_sums(), laws.softening**2, len(laws.reach) > 0
    for source in range(0, count, WIDTH):
        sums = _add_pull(sums, body, _eight_motions(sources, source), softening2, may_touch)
    for axis in range(3):
        target[at.NEW + axis, slot] += total(sums[0][axis])
        target[at.NEW + 3 + axis, slot] += total(sums[1][axis])
        target[at.NEW + 6 + axis, slot] += total(sums[2][axis])
    target[at.PASSING, slot] = max(target[at.PASSING, slot], greatest(sums[3]))
    target[at.TIDE, slot] = max(target[at.TIDE, slot], greatest(sums[4]))
    target[at.CLOSENESS, slot] = max(target[at.CLOSENESS, slot], greatest(sums[5]))
    target[at.GAP, slot] = min(target[at.GAP, slot], -greatest(0.0 - sums[6]))


@inner_kernel
def forget_pulls(target: Floats, slot: int) -> None:
    for field in range(at.NEW, at.GAP):
        target[field, slot] = 0.0
    target[at.GAP, slot] = np.inf


@inner_kernel
def pull_on_followers(target: Floats, first: int, last: int, sources: Floats, count: int, laws: Laws) -> None:
    align_stack()
    if count > FEW_SOURCES:
        for slot in range(first, last):
            forget_pulls(target, slot)
            pull_on_one(target, slot, sources, count, laws)
        return
    softening2, may_touch = laws.softening**2, len(laws.reach) > 0
    for slot in range(first, last, WIDTH):
        bodies, sums = _eight_motions(target, slot), _no_sums()
        for source in range(count):
            sums = _add_pull(sums, bodies, _one_motion(sources, source), softening2, may_touch)
        put_eight(target, at.NEW, slot, sums[0])
        put_eight(target, at.NEW + 3, slot, sums[1])
        put_eight(target, at.NEW + 6, slot, sums[2])
        put_eight(target, at.PASSING, slot, (sums[3], sums[4], sums[5]))
        store(target, at.GAP, slot, sums[6])


@inline_kernel
def _add_pull(sums: Sums, body: Motion, source: Motion, softening2: float, may_touch: bool) -> Sums:
    """Equations 1 to 7 of Nitadori & Makino. A body does not pull on one at its own place."""
    x, v, a = minus(source[0], body[0]), minus(source[1], body[1]), minus(source[2], body[2])
    r2 = square(x)
    is_apart = r2 > 0.0
    over = where(is_apart, 1.0 / (r2 + softening2), 0.0)
    pull, alpha, passing = source[3] * over * sqrt(over), dot(x, v) * over, square(v) * over
    beta = passing + dot(x, a) * over + alpha * alpha
    jerk = add_scaled(v, -3.0 * alpha, x)
    snap = add_scaled(add_scaled(a, -6.0 * alpha, jerk), -3.0 * beta, x)
    gap = sums[6]
    if may_touch:  # a step closes at most half of the softened distance
        reach = body[4] + source[4]
        gap = smaller(where(is_apart, r2 - 12.0 * reach * reach - 2 * softening2, gap), gap)
    acceleration, jerk, snap = (
        add_scaled(sums[0], pull, x),
        add_scaled(sums[1], pull, jerk),
        add_scaled(sums[2], pull, snap),
    )
    return acceleration, jerk, snap, larger(passing, sums[3]), larger(pull, sums[4]), larger(over, sums[5]), gap


@inline_kernel
def _no_sums() -> Sums:
    zero = splat_eight(0.0)
    return (zero, zero, zero), (zero, zero, zero), (zero, zero, zero), zero, zero, zero, splat_eight(np.inf)


@inline_kernel
def _one_motion(scratch: Floats, slot: int) -> Motion:
    gm, reach = splat_eight(scratch[at.PREDICTED_GM, slot]), splat_eight(scratch[at.PREDICTED_REACH, slot])
    return repeated(scratch, at.X, slot), repeated(scratch, at.V, slot), repeated(scratch, at.A, slot), gm, reach


@inline_kernel
def _eight_motions(scratch: Floats, slot: int) -> Motion:
    gm, reach = load_eight(scratch, at.PREDICTED_GM, slot), load_eight(scratch, at.PREDICTED_REACH, slot)
    return eight(scratch, at.X, slot), eight(scratch, at.V, slot), eight(scratch, at.A, slot), gm, reach


@inner_kernel
def add_tide(scratch: Floats, slot: int, tide: Floats, clock: Floats) -> None:
    """The acceleration T x."""
    time, per_unit = clock[at.NEXT], 1 / clock[at.UNIT]
    for i in range(3):
        for k in range(3):
            tensor = rate = curve = 0.0
            for power in range(len(tide) - 1, -1, -1):
                tensor, rate, curve = tide[power, i, k] + time * tensor, tensor + time * rate, 2 * rate + time * curve
            x, v, a = scratch[at.X + k, slot], scratch[at.V + k, slot], scratch[at.A + k, slot]
            scratch[at.NEW + i, slot] += tensor * x
            scratch[at.NEW + 3 + i, slot] += tensor * v + per_unit * rate * x
            scratch[at.NEW + 6 + i, slot] += tensor * a + per_unit * (2 * rate * v + per_unit * curve * x)
            scratch[at.TIDE, slot] = max(scratch[at.TIDE, slot], abs(tensor))
