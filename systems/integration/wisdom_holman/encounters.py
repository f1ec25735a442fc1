"""Finds the bodies that one step cannot follow: in a close encounter, near a close pericentre, or about to touch.

The tests look some steps ahead and behind, since the corrector that hands a body over samples those times too.
"""

import math

from gravwell.engine.numerics.arrays import Floats, Ints
from gravwell.engine.numerics.jit import inline_kernel, inner_kernel
from gravwell.engine.numerics.lanes import eight, one
from gravwell.engine.numerics.simd import Lanes, bits, load_eight, splat_eight, sqrt, store, where
from gravwell.engine.numerics.vectors import Triple, add_scaled, dot, minus, norm, square
from gravwell.systems.integration.wisdom_holman.table import (
    BLOCK,
    GM,
    HELIO_V,
    HELIO_X,
    REACH,
    ROUGH,
    ROW,
    STAR,
    Plan,
    V,
    X,
    to_heliocentric,
)

MASSIVE, MASSLESS = 1, 2  # bits that say who is rough

STAR_TURN = 0.4  # the most GM dt^2 / q^3 at pericentre: ten steps in a circular orbit
_PAIR_TURN, _COARSE_PAIR_TURN = 4e-4, 1e-2  # the same for a planet's pull
_HILL_RADII = 3  # as in TRACE (Lu, Hernandez & Rein 2024)
_PASSAGE_STEPS, _COARSE_PASSAGE_STEPS = 3.5, 1.5  # in the time that a pair takes to cover its distance
_DIVE_STEPS = 8.0  # the same for the star, on an orbit whose pericentre is too close
_FLYBY_STEPS = 1.2  # and on any orbit
_SLIGHT = 1e-10  # of the orbital speed: a passage that changes it less may be stepped over
_CLEARANCE = 1.25  # times the distance at contact
_OFF_CENTRE = 0.03  # of a body's distance: how far the centre of its Kepler orbit may be from the star


@inner_kernel
def mark_rough(table: Floats, plan: Plan, blocks: Ints, sized: Ints) -> int:
    """After `interact`: fill HELIO_V and ROUGH, and say who is. `sized` are the massless columns that have a reach."""
    to_heliocentric(table, plan, blocks, V, HELIO_V)
    rough, most = 0, (_COARSE_PAIR_TURN if plan.is_coarse else _PAIR_TURN) / (plan.dt * plan.dt)
    for place in range(1, len(blocks)):
        block = blocks[place]
        x, v = eight(table, HELIO_X, block), eight(table, HELIO_V, block)
        row, reach, r2 = load_eight(table, ROW, block), load_eight(table, REACH, block), square(x)
        depth = table[GM, STAR] / sqrt(r2)
        hill = 3 / _HILL_RADII**3 * depth / r2
        strongest = where(hill < most, hill, most)  # the most GM / d^3 of a planet
        close, passing = _meets_star(table, plan, x, v, eight(table, X, block), reach, depth), 0
        for planet in range(BLOCK, BLOCK + plan.planets):
            offset = minus(one(table, HELIO_X, planet), x)
            d2 = where(row == table[ROW, planet], math.inf, square(offset))
            close |= bits((strongest * d2) * (strongest * d2) * d2 < table[GM, planet] ** 2)
            passing |= _are_passing(table, planet, d2, v, reach, plan)
        store(table, ROUGH, block, splat_eight(0.0))
        if (close | passing) & bits(row > -1.0) and _mark(table, plan, block, close, passing):
            rough |= MASSIVE if place < plan.heavy else MASSLESS
    return rough | _mark_massless_pairs(table, plan, blocks, sized) if len(sized) else rough


@inner_kernel
def _mark_massless_pairs(table: Floats, plan: Plan, blocks: Ints, sized: Ints) -> int:
    """Those that may touch."""
    rough = 0
    for other in sized:
        for block in blocks[plan.heavy :]:
            reach = load_eight(table, REACH, block)
            if block + BLOCK <= other and not bits(reach == 0.0):  # each of these has had its own turn
                continue
            offset = minus(one(table, HELIO_X, other), eight(table, HELIO_X, block))
            v = eight(table, HELIO_V, block)
            passing = _are_passing(table, other, square(offset), v, reach, plan)
            for lane in range(BLOCK if passing else 0):
                column = block + lane
                if passing >> lane & 1 and table[ROW, column] >= 0 and _passage_matters(table, column, other, plan.dt):
                    table[ROUGH, column] = table[ROUGH, other] = 1.0
                    rough = MASSLESS
    return rough


@inline_kernel
def _meets_star(table: Floats, plan: Plan, x: Triple, v: Triple, own: Triple, reach: Lanes, depth: Lanes) -> int:
    """`depth` is GM / r."""
    r2, v2, eta, dt2 = square(x), square(v), dot(x, v), plan.dt * plan.dt
    surface = _CLEARANCE * (reach + table[REACH, STAR])
    q = where(surface > plan.closest, surface, plan.closest)
    # The orbit reaches q if it has the energy there to carry its angular momentum.
    dives = bits(r2 * v2 - eta * eta < q * (q * (v2 - 2.0 * depth) + 2 * table[GM, STAR]))
    soon = bits(r2 < 2.0 * surface * surface + _DIVE_STEPS**2 * dt2 * (v2 + depth))
    centre = minus(x, own)
    is_off_centre = bits(square(centre) > _OFF_CENTRE**2 * r2)
    return int((dives & soon) | bits(r2 < q * q) | bits(r2 < _FLYBY_STEPS**2 * dt2 * v2) | is_off_centre)


@inline_kernel
def _are_passing(table: Floats, other: int, d2: Lanes, v: Triple, reach: Lanes, plan: Plan) -> int:
    """A pair that is not cannot touch within the step."""
    rate, together = minus(one(table, HELIO_V, other), v), reach + table[REACH, other]
    span = (_COARSE_PASSAGE_STEPS if plan.is_coarse else _PASSAGE_STEPS) * plan.dt
    return int(bits(d2 < span * span * square(rate) + 4.0 * together * together))


@inner_kernel
def _mark(table: Floats, plan: Plan, block: int, close: int, passing: int) -> bool:
    found = False
    for column in range(block, block + BLOCK):
        is_rough = close >> (column - block) & 1 == 1
        if passing >> (column - block) & 1:
            for planet in range(BLOCK, BLOCK + plan.planets):
                is_rough = is_rough or _passage_matters(table, column, planet, plan.dt)
        if is_rough and table[ROW, column] >= 0:
            table[ROUGH, column], found = 1.0, True
    return found


@inner_kernel
def _passage_matters(table: Floats, column: int, other: int, dt: float) -> bool:
    """Whether two bodies pass too quickly for the step, and may touch or give more than a slight kick."""
    x = one(table, HELIO_X, column)
    offset = minus(one(table, HELIO_X, other), x)
    rate = minus(one(table, HELIO_V, other), one(table, HELIO_V, column))
    d2, speed2, reach = square(offset), square(rate), table[REACH, column] + table[REACH, other]
    if column == other or d2 >= (_PASSAGE_STEPS * dt) ** 2 * speed2 + 4 * reach * reach:
        return False
    when = min(max(-dot(offset, rate) / speed2, -1.5 * abs(dt)), 1.5 * abs(dt)) if speed2 else 0.0
    miss, r = add_scaled(offset, when, rate), norm(x)
    depth = table[GM, STAR] / r
    bend = 2 * depth * (dt / r) ** 2 * (math.sqrt(d2) + abs(dt) * math.sqrt(speed2))  # by the star's tide
    nearest = max(norm(miss) - bend, 0.0)
    return bool(nearest < _CLEARANCE * reach or table[GM, other] * abs(dt) > _SLIGHT * math.sqrt(depth) * nearest**2)
