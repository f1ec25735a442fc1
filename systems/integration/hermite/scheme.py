"""The predictor, the corrector and the choice of step, for eight bodies at a time."""

import math

from gravwell.engine.numerics.alignment import align_stack
from gravwell.engine.numerics.arrays import Floats
from gravwell.engine.numerics.jit import inline_kernel, inner_kernel
from gravwell.engine.numerics.lanes import WIDTH, eight, larger, one, put_eight, put_where, smaller
from gravwell.engine.numerics.simd import Lanes, load_eight, splat_eight, sqrt, store, where
from gravwell.engine.numerics.vectors import Triple, add_scaled, compensated_sum, minus, plus, scaled, square
from gravwell.systems.integration.hermite import tables as at
from gravwell.systems.integration.hermite.tables import Bodies, Laws, shortest_step

# `eta` in Nitadori & Makino's criterion, for sources and followers. Errors add up along orbits that last, and not
# among passing stars.
ETA_FOR_ORBITS, ETA_FOR_CROWDS = (0.07, 0.04), (0.3, 0.3)
# A step is also at most these shares of two times: so that a binary in a crowd does not drift, and so that no body,
# however light, passes unseen.
OF_ORBIT = 0.06  # of the time in which the acceleration turns by a radian
OF_PASSAGE = 0.5  # of distance over speed
FIRST_SHARE = 0.25  # of those, while the high derivatives are unknown
MOST_HALVINGS = 6
# Debris starts on made-up orbits, of hours in a scene whose tick is a day. It, and a body with another within so many
# radii, may stretch a step so many times, up to this share of a tick.
MIDST, STRETCH, LONGEST_STRETCHED = 30.0, 4.0, 1 / 16

# Changes of the acceleration that are put down to rounding: of the position, of a body's speed in one step, and of
# a force whose derivatives are differences.
POSITION_NOISE = 2e-14
SPEED_NOISE = 1e-14
DIFFERENCE_NOISE = 1e-9
TINY = 1e-300


@inner_kernel
def predict(bodies: Bodies, slots: range, clock: Floats) -> None:
    (table, scratch), time, unit = bodies, clock[at.NEXT], clock[at.UNIT]
    for slot in range(slots.start, slots.stop, WIDTH):
        h = (time - load_eight(table, at.TIME, slot)) * unit
        half, third, quarter = h * 0.5, h * (1 / 3), h * 0.25
        v, a, jerk = eight(table, at.V, slot), eight(table, at.A, slot), eight(table, at.JERK, slot)
        snap, crackle = eight(table, at.SNAP, slot), eight(table, at.CRACKLE, slot)
        mean_v = add_scaled(
            v, half, add_scaled(a, third, add_scaled(jerk, quarter, add_scaled(snap, h * 0.2, crackle)))
        )
        put_eight(scratch, at.X, slot, add_scaled(eight(table, at.X, slot), h, mean_v))
        put_eight(
            scratch,
            at.V,
            slot,
            add_scaled(v, h, add_scaled(a, half, add_scaled(jerk, third, add_scaled(snap, quarter, crackle)))),
        )
        put_eight(scratch, at.A, slot, add_scaled(a, h, add_scaled(jerk, half, add_scaled(snap, third, crackle))))
        store(scratch, at.PREDICTED_GM, slot, load_eight(table, at.GM, slot))
        store(scratch, at.PREDICTED_REACH, slot, load_eight(table, at.REACH, slot))


@inner_kernel
def correct(bodies: Bodies, first: int, last: int, clock: Floats, laws: Laws, eta: float) -> None:
    """End the step of each body that is due, and choose its next."""
    align_stack()
    table, scratch = bodies
    now, shortest = clock[at.NEXT], shortest_step(clock)
    longest = min(laws.longest_step, largest_factor(now))
    for slot in range(first, last if len(laws.is_debris) else first):
        is_in_midst = scratch[at.CLOSENESS, slot] * (MIDST * table[at.REACH, slot]) ** 2 > 1
        scratch[at.LEEWAY, slot] = STRETCH**-6 if is_in_midst or laws.is_debris[int(table[at.ROW, slot])] else 1.0
    for slot in range(first, last, WIDTH):
        time, step = load_eight(table, at.TIME, slot), load_eight(table, at.STEP, slot)
        is_due, h = time + step == now, step * clock[at.UNIT]
        g, v0 = h * 0.5, eight(table, at.V, slot)
        a0, j0, s0 = eight(table, at.A, slot), eight(table, at.JERK, slot), eight(table, at.SNAP, slot)
        a, j, s = eight(scratch, at.NEW, slot), eight(scratch, at.NEW + 3, slot), eight(scratch, at.NEW + 6, slot)
        # Sums and differences between the ends. From here on the nth derivative of the acceleration is times g^n.
        a_less, j_sum, j_less = minus(a, a0), scaled(g, plus(j, j0)), scaled(g, minus(j, j0))
        s_sum, s_less = scaled(g * g, plus(s, s0)), scaled(g * g, minus(s, s0))
        dv = scaled(g, add_scaled(add_scaled(plus(a, a0), -0.4, j_less), 1 / 15, s_sum))
        dx = scaled(h, add_scaled(add_scaled(v0, 0.5, dv), g, add_scaled(scaled(-0.2, a_less), 1 / 30, j_sum)))
        odd = minus(a_less, j_sum)
        a5, a4 = add_scaled(scaled(22.5, odd), 7.5, s_less), scaled(1.5, minus(s_sum, j_less))
        a3 = add_scaled(plus(add_scaled(scaled(-3.75, odd), -0.75, s_less), a4), 0.5, a5)
        a4, over = plus(a4, a5), 1.0 / g
        _accumulate(is_due, table, at.X, at.LOST_X, slot, dx)
        _accumulate(is_due, table, at.V, at.LOST_V, slot, dv)
        put_where(is_due, table, at.A, slot, a)
        put_where(is_due, table, at.JERK, slot, j)
        put_where(is_due, table, at.SNAP, slot, s)
        cube = over * over * over
        put_where(is_due, table, at.CRACKLE, slot, scaled(cube, a3))
        put_where(is_due, table, at.POP, slot, scaled(cube * over, a4))
        put_where(is_due, table, at.SEVENTH, slot, scaled(cube * over * over, a5))
        tide = load_eight(scratch, at.TIDE, slot) * POSITION_NOISE
        noise = tide * tide * square(eight(scratch, at.X, slot)) + square(scaled(SPEED_NOISE * over, v0))
        noise = noise + square(scaled(DIFFERENCE_NOISE, eight(scratch, at.EXTRA, slot)))
        sizes = square(a), square(scaled(g, j)), square(scaled(g * g, s)), square(a3), square(a4), square(a5)
        excess = _excess(sizes, noise, eta)
        if len(laws.is_debris):
            up_to_longest = _cubed(step * step * LONGEST_STRETCHED**-2)
            excess = larger(excess * load_eight(scratch, at.LEEWAY, slot), smaller(up_to_longest, excess))
        excess = larger(excess, _cubed(load_eight(scratch, at.PASSING, slot) * h * h * (1 / OF_PASSAGE**2)))
        wanted = where(excess * 64.0 > 1.0, step, where(step < longest, step * 2.0, step))
        for _ in range(MOST_HALVINGS):
            wanted = where(excess > 1.0, where(wanted > 2 * shortest, wanted * 0.5, wanted), wanted)
            excess = excess * (1 / 64)
        store(scratch, at.LATEST_STEP, slot, step)
        store(table, at.STEP, slot, where(is_due, wanted, step))
        store(table, at.TIME, slot, where(is_due, splat_eight(now), time))


@inline_kernel
def _accumulate(chosen: Lanes, table: Floats, field: int, lost: int, slot: int, change: Triple) -> None:
    new, dropped = compensated_sum(eight(table, field, slot), plus(change, eight(table, lost, slot)))
    put_where(chosen, table, field, slot, new)
    put_where(chosen, table, lost, slot, dropped)


@inline_kernel
def _excess(sizes: tuple[Lanes, ...], noise: Lanes, eta: float) -> Lanes:
    """The sixth power of the step over the longest allowed. All arguments are squared."""
    a, a1, a2, a3, a4, a5 = sizes
    low, high = sqrt(a * a2) + a1, sqrt(a3 * a5) + a4
    by_high = high / (low * (eta / 2) ** 6 + noise + TINY)
    # Where the acceleration passes through zero, its next derivatives tell how fast it turns.
    turn = (low - sqrt(a * noise)) / (a * (OF_ORBIT**2 / 2) + noise + TINY)
    turn = smaller(a2 / (a1 * (OF_ORBIT / 2) ** 2 + noise + TINY), turn)
    return larger(by_high, _cubed(turn))


@inline_kernel
def _cubed(value: Lanes) -> Lanes:
    return value * value * value


@inner_kernel
def begin(bodies: Bodies, slot: int, clock: Floats) -> None:
    """Give a body the derivatives that have just been found, and no longer a step than suits them."""
    table, scratch = bodies
    for axis in range(9):
        table[at.A + axis, slot], table[at.CRACKLE + axis, slot] = scratch[at.NEW + axis, slot], 0.0
    a, j, s = square(one(table, at.A, slot)), square(one(table, at.JERK, slot)), square(one(table, at.SNAP, slot))
    turn = min((j + math.sqrt(a * s)) / (2 * a + TINY), s / (j + TINY))
    rate = max(max(turn, scratch[at.TIDE, slot]) / OF_ORBIT**2, scratch[at.PASSING, slot] / ETA_FOR_CROWDS[0] ** 2)
    longest = max(FIRST_SHARE / abs(math.sqrt(rate) * clock[at.UNIT]), 2 * shortest_step(clock))
    while table[at.STEP, slot] > longest:
        table[at.STEP, slot] /= 2


@inner_kernel
def largest_factor(time: float) -> float:
    """The largest power of two that divides it."""
    fraction, exponent = math.frexp(time)
    digits = int(fraction * 2.0**53)
    return math.ldexp(float(digits & -digits), exponent - 53)
