"""A tight pair that nothing disturbs moves as one body, and its members follow Kepler's orbit about that."""

import math

import numpy as np

from gravwell.engine.astro.kepler import inverse_axis, kepler_drift
from gravwell.engine.numerics.arrays import Floats
from gravwell.engine.numerics.jit import inner_kernel
from gravwell.engine.numerics.lanes import one, put_one
from gravwell.engine.numerics.vectors import Triple, add_scaled, dot, minus, norm, scaled, square
from gravwell.systems.integration.hermite import tables as at
from gravwell.systems.integration.hermite.broad_phase import mark_near
from gravwell.systems.integration.hermite.pulls import add_tide, forget_pulls, pull_on_one
from gravwell.systems.integration.hermite.scheme import begin, predict
from gravwell.systems.integration.hermite.tables import Laws, State, clear, swap

# A pair is left alone while no other source is within this many apocentres, or has the tide of its own mass there.
CLEARANCE = 100.0
MARGIN = 1.25  # on that, to form one
STEPS_BETWEEN_TRIES = 128


@inner_kernel
def part_and_join(state: State, laws: Laws, due: int) -> bool:
    """For the sources that have just stepped. Says whether any columns changed."""
    (table, scratch), clock, changed = state.sources, state.clock, False
    for slot in range(due):
        neighbours = scratch[at.CLOSENESS, slot], scratch[at.TIDE, slot], scratch[at.GAP, slot]
        if table[at.APOCENTRE, slot] and not _is_alone(table[at.APOCENTRE, slot], table[at.GM, slot], *neighbours):
            _part(state, laws, slot)
            changed = True
    for slot in range(due):
        steps = clock[at.NEXT] / (table[at.STEP, slot] * STEPS_BETWEEN_TRIES)
        if slot < clock[at.SOURCES] and steps == math.floor(steps) and _can_join(table, slot, clock):
            changed |= _try_to_join(state, laws, slot)
    return changed


@inner_kernel
def relative_motion(table: Floats, slot: int, time: float, unit: float) -> tuple[Triple, Triple, Triple]:
    """The partner's position, velocity and acceleration, from the pair's first member."""
    gm, since = table[at.GM, slot], (time - table[at.EPOCH, slot]) * unit
    x, v = kepler_drift(gm, one(table, at.PAIR_X, slot), one(table, at.PAIR_V, slot), since)
    return x, v, scaled(-gm / (square(x) * norm(x)), x)


@inner_kernel
def resolve_pairs(state: State, laws: Laws) -> None:
    """Fill `state.resolved`. The partners come after the sources."""
    (table, scratch), resolved, clock = state.sources, state.resolved, state.clock
    count = partner = int(clock[at.SOURCES])
    for field in range(at.NEW):
        for slot in range(resolved.shape[1]):
            resolved[field, slot] = scratch[field, slot] if slot < count else at.NOWHERE * (field == at.X)
    for slot in range(count):
        if table[at.APOCENTRE, slot]:
            share, motion = table[at.PARTNER_SHARE, slot], relative_motion(table, slot, clock[at.NEXT], clock[at.UNIT])
            for place, weight, row in ((partner, 1 - share, at.PARTNER), (slot, -share, at.ROW)):
                for k in range(3):
                    put_one(resolved, 3 * k, place, add_scaled(one(scratch, 3 * k, slot), weight, motion[k]))
                resolved[at.PREDICTED_GM, place] = laws.gm[int(table[row, slot])]
                resolved[at.PREDICTED_REACH, place] = _reach(laws, table[row, slot])
            resolved[at.NEW, partner - count] = slot
            partner += 1


@inner_kernel
def pull_if_near_a_pair(state: State, laws: Laws, slot: int) -> None:
    """A follower does not part a pair. Close to one, it feels the two members instead."""
    (table, sources), scratch, pairs = state.sources, state.followers.scratch, int(state.clock[at.PAIRS])
    for k in range(pairs):
        pair = int(state.resolved[at.NEW, k])
        apart = square(minus(one(scratch, at.X, slot), one(sources, at.X, pair)))
        if apart < (CLEARANCE * table[at.APOCENTRE, pair]) ** 2:
            forget_pulls(scratch, slot)
            pull_on_one(scratch, slot, state.resolved, int(state.clock[at.SOURCES]) + pairs, laws)
            return


@inner_kernel
def _is_alone(apocentre: float, gm: float, closeness: float, tide: float, gap: float) -> bool:
    clearance = CLEARANCE * apocentre
    return closeness * clearance**2 < 1 and tide * clearance**3 < gm and gap > 0


@inner_kernel
def _can_join(table: Floats, slot: int, clock: Floats) -> bool:
    return bool(table[at.TIME, slot] == clock[at.NEXT] and table[at.GM, slot] > 0 and not table[at.APOCENTRE, slot])


@inner_kernel
def _reach(laws: Laws, row: float) -> float:
    return float(laws.reach[int(row)]) if len(laws.reach) else 0.0


@inner_kernel
def _try_to_join(state: State, laws: Laws, slot: int) -> bool:
    """With its nearest neighbour."""
    (table, scratch), count = state.sources, int(state.clock[at.SOURCES])
    here, partner, nearest = one(scratch, at.X, slot), slot, np.inf
    for other in range(count):
        apart = square(minus(one(scratch, at.X, other), here))
        if apart < nearest and other != slot:
            partner, nearest = other, apart
    if partner == slot or not _can_join(table, partner, state.clock):
        return False
    x = minus(one(table, at.X, partner), one(table, at.X, slot))
    v = minus(one(table, at.V, partner), one(table, at.V, slot))
    gm = table[at.GM, slot] + table[at.GM, partner]
    axis = 1 / inverse_axis(x, v, gm)
    apocentre = axis * (1 + math.sqrt(max(1 - (square(x) * square(v) - dot(x, v) ** 2) / (gm * axis), 0.0)))
    if not (axis > 0 and 2 * axis - apocentre > 1.001 * (table[at.REACH, slot] + table[at.REACH, partner])):
        return False
    reach = apocentre + max(table[at.REACH, slot], table[at.REACH, partner]) if len(laws.reach) else 0.0
    tide = 0.0
    for part in laws.tide[:1].reshape(-1):
        tide = max(tide, abs(part))
    for other in range(count):
        apart = square(minus(one(scratch, at.X, other), here))
        gap = apart - 16 * (reach + table[at.REACH, other]) ** 2
        if other != slot and other != partner:
            tide = max(tide, table[at.GM, other] / (apart * math.sqrt(apart)))
            if not _is_alone(MARGIN * apocentre, gm, 1 / apart, tide, gap):
                return False
    if not _is_alone(MARGIN * apocentre, gm, 0.0, tide, 1.0):
        return False
    _join(state, laws, min(slot, partner), max(slot, partner), apocentre, reach)
    return True


@inner_kernel
def _join(state: State, laws: Laws, slot: int, partner: int, apocentre: float, reach: float) -> None:
    table, clock = state.sources.table, state.clock
    gm = table[at.GM, slot] + table[at.GM, partner]
    share = table[at.GM, partner] / gm
    for field, relative in ((at.X, at.PAIR_X), (at.V, at.PAIR_V)):
        put_one(table, relative, slot, minus(one(table, field, partner), one(table, field, slot)))
    for field in range(at.X, at.JERK):
        table[field, slot] += share * (table[field, partner] - table[field, slot])
    table[at.GM, slot], table[at.REACH, slot], table[at.APOCENTRE, slot] = gm, reach, apocentre
    table[at.EPOCH, slot], table[at.PARTNER, slot] = clock[at.NEXT], table[at.ROW, partner]
    table[at.PARTNER_SHARE, slot] = share
    clock[at.SOURCES] -= 1
    clock[at.PAIRS] += 1
    swap(table, partner, int(clock[at.SOURCES]))
    clear(table, int(clock[at.SOURCES]))
    _begin_again(state, laws, slot)


@inner_kernel
def _part(state: State, laws: Laws, slot: int) -> None:
    table, clock = state.sources.table, state.clock
    partner, share = int(clock[at.SOURCES]), table[at.PARTNER_SHARE, slot]
    motion = relative_motion(table, slot, clock[at.NEXT], clock[at.UNIT])
    for field in range(len(table)):
        table[field, partner] = table[field, slot]
    for place, weight, row in ((partner, 1 - share, table[at.PARTNER, slot]), (slot, -share, table[at.ROW, slot])):
        for k in range(3):
            put_one(table, 3 * k, place, add_scaled(one(table, 3 * k, place), weight, motion[k]))
        table[at.ROW, place], table[at.APOCENTRE, place] = row, 0.0
        table[at.GM, place], table[at.REACH, place] = laws.gm[int(row)], _reach(laws, row)
    clock[at.SOURCES] += 1
    clock[at.PAIRS] -= 1
    _begin_again(state, laws, slot)
    _begin_again(state, laws, partner)


@inner_kernel
def _begin_again(state: State, laws: Laws, slot: int) -> None:
    scratch, clock, count = state.sources.scratch, state.clock, int(state.clock[at.SOURCES])
    predict(state.sources, range(count), clock)
    forget_pulls(scratch, slot)
    pull_on_one(scratch, slot, scratch, count, laws)
    if len(laws.tide):
        add_tide(scratch, slot, laws.tide, clock)
    begin(state.sources, slot, clock)
    mark_near(state, state.sources, slot)
