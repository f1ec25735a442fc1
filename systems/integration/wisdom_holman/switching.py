"""Moves bodies between the map and the adaptive method, through the corrector, so that a switch adds little error.

A massless body goes alone. If a planet must go, all bodies do: Jacobi coordinates tie the planets together.
"""

from typing import NamedTuple

import numpy as np

from gravwell.engine.astro.kepler import pericentre
from gravwell.engine.numerics.arrays import Floats, Ints
from gravwell.engine.numerics.jit import inner_kernel, kernel, lean_kernel
from gravwell.engine.numerics.lanes import one
from gravwell.engine.numerics.vectors import norm, offset, square
from gravwell.systems.integration.wisdom_holman.corrector import correct
from gravwell.systems.integration.wisdom_holman.drift import kick_and_drift
from gravwell.systems.integration.wisdom_holman.encounters import MASSIVE, mark_rough
from gravwell.systems.integration.wisdom_holman.interaction import interact, kernel_shift
from gravwell.systems.integration.wisdom_holman.other_forces import Forces, add_other_forces, aim_at
from gravwell.systems.integration.wisdom_holman.table import (
    ADAPTIVE,
    BLOCK,
    GM,
    HELIO_V,
    HELIO_X,
    KEPT,
    KICK,
    LOST_X,
    MU,
    PULL,
    REACH,
    ROUGH,
    ROW,
    SHARE,
    STAR,
    Plan,
    V,
    X,
    add_as_jacobi,
    inertial,
    to_heliocentric,
)

_TO_REAL, _TO_MAP = np.array([1, -1])


class Bodies(NamedTuple):
    table: Floats
    real: Floats
    """(4, N, 3): inertial positions and velocities, and what rounding dropped, of those in the adaptive method."""
    external: Floats
    external_gain: Floats
    """What the coming kick will add to `external`."""
    columns: Ints
    """Each row's."""
    blocks: Ints
    """The first column of each."""
    sized: Ints
    """The columns of the massless bodies that have a reach."""


@kernel
def choose_methods(bodies: Bodies, plan: Plan, forces: Forces, time: float) -> Ints:
    """Settle who takes the coming step by which method, and work out the map's kick.

    Returns the rows that the adaptive method needs, whose states are then in `real`: none, or the massive bodies and
    after them the massless ones that it has.
    """
    table, real, blocks = bodies.table, bodies.real, bodies.blocks
    heavy, light = blocks[: plan.heavy], range(BLOCK * plan.heavy, table.shape[1])
    if table[ADAPTIVE, STAR]:
        everyone = _group(table, plan)
        if not table[GM, STAR] > 0:
            return everyone
        aim_at(forces, everyone, real)
        _seat_planets(table, plan, heavy, real, bodies.columns)
        if prepare_kick(bodies, plan, heavy, forces, time) & MASSIVE:
            return everyone
        correct(table, plan, heavy, forces, time, bodies.external, _TO_MAP)
        table[ADAPTIVE, : light.start] = 0.0
    waiting = _seat_massless(table, plan, heavy, real)
    rough = prepare_kick(bodies, plan, blocks, forces, time)
    if rough & MASSIVE:
        synchronize(table, real, plan, blocks, forces, time, bodies.external)
        for column in range(table.shape[1]):
            table[ADAPTIVE, column] = table[ROW, column] >= 0
        return _group(table, plan)
    if not (rough or waiting):
        return blocks[:0]
    # The planets' own coordinates are left alone: a copy is corrected.
    changing, copy, unused = _changing_blocks(table, plan, blocks), table.copy(), bodies.external.copy()
    synchronize(copy, real, plan, changing, forces, time, unused)
    returning = False
    for column in light:
        returning |= table[ADAPTIVE, column] > table[ROUGH, column]
    if returning:
        _seat_massless(copy, plan, heavy, real)
        correct(copy, plan, changing, forces, time, unused, _TO_MAP)
    for column in light:
        for row in range(KEPT if table[ADAPTIVE, column] > table[ROUGH, column] else 0):
            table[row, column] = copy[row, column]
        table[ADAPTIVE, column] = table[ROUGH, column]
    if returning:
        prepare_kick(bodies, plan, blocks, forces, time)
    group = _group(table, plan)
    return group if len(group) > plan.planets + 1 else blocks[:0]


@lean_kernel
def synchronize(
    table: Floats, real: Floats, plan: Plan, blocks: Ints, forces: Forces, time: float, external: Floats
) -> None:
    """Correct these blocks of the table, and put the states of the bodies that the map has into `real`."""
    correct(table, plan, blocks, forces, time, external, _TO_REAL)
    to_heliocentric(table, plan, blocks, X, HELIO_X)
    to_heliocentric(table, plan, blocks, V, HELIO_V)
    for block in blocks:
        for column in range(block, block + BLOCK):
            row = int(table[ROW, column])
            if row >= 0 and not table[ADAPTIVE, column]:
                for axis in range(3):
                    real[0, row, axis] = inertial(table, X + axis, HELIO_X + axis, column)
                    real[1, row, axis] = inertial(table, V + axis, HELIO_V + axis, column)
                    real[2, row, axis] = real[3, row, axis] = 0.0


@inner_kernel
def prepare_kick(bodies: Bodies, plan: Plan, blocks: Ints, forces: Forces, time: float) -> int:
    """Work out the coming kick, and say who is rough. No state changes."""
    interact(bodies.table, plan, blocks, kernel_shift(plan))
    rough = mark_rough(bodies.table, plan, blocks, bodies.sized)
    if forces.has_others:
        bodies.external_gain.fill(0.0)
        rough |= add_other_forces(bodies.table, plan, blocks, forces, time, plan.dt, bodies.external_gain)
    return rough


@inner_kernel
def take_step(bodies: Bodies, plan: Plan) -> None:
    """After `prepare_kick`, for the bodies that the map has."""
    for k in range(len(bodies.external)):
        bodies.external[k] += bodies.external_gain[k]
    if not bodies.table[ADAPTIVE, STAR]:
        kick_and_drift(bodies.table, bodies.blocks, plan.dt, plan.dt)


@kernel
def _group(table: Floats, plan: Plan) -> Ints:
    rows, count = np.empty(table.shape[1], np.int64), 0
    for column in range(table.shape[1]):
        if table[ROW, column] >= 0 and (column < BLOCK * plan.heavy or table[ADAPTIVE, column]):
            rows[count] = table[ROW, column]
            count += 1
    return rows[:count]


@kernel
def _changing_blocks(table: Floats, plan: Plan, blocks: Ints) -> Ints:
    """The massive bodies', and those in which a body changes its method."""
    chosen, count = np.empty(len(blocks), np.int64), 0
    for place, block in enumerate(blocks):
        is_chosen = place < plan.heavy
        for column in range(block, block + BLOCK):
            is_chosen |= table[ADAPTIVE, column] != table[ROUGH, column]
        chosen[count] = block
        count += is_chosen
    return chosen[:count]


@inner_kernel
def _seat_planets(table: Floats, plan: Plan, heavy: Ints, real: Floats, columns: Ints) -> None:
    """Put their real states into the table, in order of distance, which an encounter may have changed."""
    star, planets = int(table[ROW, STAR]), range(BLOCK, BLOCK + plan.planets)
    for column in planets:
        table[MU, column] = square(offset(real[0], star, int(table[ROW, column])))
        place = column
        while place > BLOCK and table[MU, place] < table[MU, place - 1]:
            for field in (MU, GM, REACH, ROW):
                table[field, place], table[field, place - 1] = table[field, place - 1], table[field, place]
            place -= 1
    mu = table[GM, STAR]
    for column in planets:
        mu += table[GM, column]
        table[MU, column], table[SHARE, column] = mu, table[GM, column] / mu
        columns[int(table[ROW, column])] = column
    table[MU, STAR] = mu
    for part in range(2):
        for column in range(BLOCK + plan.planets):
            for axis in range(3 if table[ROW, column] >= 0 else 0):
                table[PULL + axis, column] = real[part, int(table[ROW, column]), axis]
                for field in (X + 3 * part, LOST_X + 3 * part, KICK):
                    table[field + axis, column] = 0.0
        add_as_jacobi(table, plan, heavy, PULL, X + 3 * part)


@inner_kernel
def _seat_massless(table: Floats, plan: Plan, heavy: Ints, real: Floats) -> bool:
    """The same for those that the adaptive method has, if there are any."""
    to_heliocentric(table, plan, heavy, X, HELIO_X)
    to_heliocentric(table, plan, heavy, V, HELIO_V)
    found = False
    for column in range(BLOCK * plan.heavy, table.shape[1]):
        if table[ADAPTIVE, column]:
            for k in range(6):
                table[X + k, column] = real[k // 3, int(table[ROW, column]), k % 3]
                table[X + k, column] -= inertial(table, X + k, HELIO_X + k, STAR)
            is_outer = _is_outer(table, plan, column)
            table[SHARE, column], table[MU, column] = is_outer, table[MU if is_outer else GM, STAR]
            for k in range(6):
                table[X + k, column] -= is_outer * table[HELIO_X + k, STAR]
                table[LOST_X + k, column] = 0.0
            for axis in range(3):
                table[KICK + axis, column] = 0.0
            found = True
    return found


@inner_kernel
def _is_outer(table: Floats, plan: Plan, column: int) -> bool:
    """Whether the barycentre is a better centre than the star, for a body whose state is still heliocentric.

    At its pericentre, the planets further in shake the star, and those further out displace the barycentre.
    """
    q = pericentre(one(table, X, column), one(table, V, column), table[GM, STAR])
    shaken = displaced = 0.0
    for planet in range(BLOCK, BLOCK + plan.planets):
        r = norm(one(table, HELIO_X, planet))
        if r < q:
            shaken += table[GM, planet] / r**2
        else:
            displaced += 2 * table[GM, planet] * r / q**3
    return displaced < shaken
