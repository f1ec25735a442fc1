"""The part of gravity that the Kepler orbits leave out."""

import math

from gravwell.engine.numerics.arrays import Floats, Ints
from gravwell.engine.numerics.jit import inline_kernel, inner_kernel
from gravwell.engine.numerics.lanes import eight, one, put_eight, put_one
from gravwell.engine.numerics.simd import load_eight, sqrt, total, where
from gravwell.engine.numerics.vectors import add_scaled, minus, scaled, square
from gravwell.systems.integration.wisdom_holman.table import (
    BLOCK,
    GM,
    HELIO_X,
    KICK,
    MU,
    PULL,
    ROW,
    SHIFTED,
    SHIFTED_HELIO,
    STAR,
    Plan,
    X,
    add_as_jacobi,
    to_heliocentric,
)


@inline_kernel
def kernel_shift(plan: Plan) -> float:
    return 0.0 if plan.is_coarse else 1 / 12


@inner_kernel
def interact(table: Floats, plan: Plan, blocks: Ints, shift: float) -> None:
    """Fill HELIO_X and KICK. With a `shift`, the kick is taken again, that many dt^2 along its first value.

    At `kernel_shift` this is the kernel method (Wisdom, Holman & Touma 1996). It removes the leading error that is of
    second order in the masses, which no corrector can.
    """
    _pull(table, plan, blocks, X, HELIO_X)
    if shift:
        for block in blocks[1:]:
            x, kick = eight(table, X, block), eight(table, KICK, block)
            put_eight(table, SHIFTED, block, add_scaled(x, shift * plan.dt * plan.dt, kick))
        _pull(table, plan, blocks, SHIFTED, SHIFTED_HELIO)


@inner_kernel
def _pull(table: Floats, plan: Plan, blocks: Ints, jacobi: int, heliocentric: int) -> None:
    to_heliocentric(table, plan, blocks, jacobi, heliocentric)
    on_star = 0.0, 0.0, 0.0
    for place in range(1, len(blocks)):
        block = blocks[place]
        x, own = eight(table, heliocentric, block), eight(table, jacobi, block)
        row, r2, own2 = load_eight(table, ROW, block), square(x), square(own)
        over_r3 = 1.0 / (r2 * sqrt(r2))
        put_eight(table, KICK, block, scaled(load_eight(table, MU, block) / (own2 * sqrt(own2)), own))
        if place < plan.heavy:
            tug = scaled(load_eight(table, GM, block) * over_r3, x)
            on_star = on_star[0] + total(tug[0]), on_star[1] + total(tug[1]), on_star[2] + total(tug[2])
        pull = scaled(-table[GM, STAR] * over_r3, x)
        for planet in range(BLOCK, BLOCK + plan.planets):
            offset = minus(one(table, heliocentric, planet), x)
            d2 = where(row == table[ROW, planet], math.inf, square(offset))
            pull = add_scaled(pull, table[GM, planet] / (d2 * sqrt(d2)), offset)
        put_eight(table, PULL, block, pull)
    put_one(table, PULL, STAR, on_star)
    add_as_jacobi(table, plan, blocks, PULL, KICK)
    table[KICK, STAR] = table[KICK + 1, STAR] = table[KICK + 2, STAR] = 0.0  # gravity cannot move the barycentre
