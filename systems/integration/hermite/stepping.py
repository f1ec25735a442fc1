"""One block: predict the sources, sum the pulls on the bodies that are due, correct them, and choose their steps."""

import numpy as np

from gravwell.engine.numerics.jit import inner_kernel, lean_kernel
from gravwell.engine.numerics.lanes import WIDTH
from gravwell.engine.numerics.threads import share
from gravwell.systems.integration.compiled_forces import has_others
from gravwell.systems.integration.hermite import tables as at
from gravwell.systems.integration.hermite.broad_phase import mark_near
from gravwell.systems.integration.hermite.other_forces import BATCH, Others, account, avoid_jumps, differentiate, keep
from gravwell.systems.integration.hermite.packed import differentiate_followers, differentiate_sources
from gravwell.systems.integration.hermite.pairs import part_and_join, pull_if_near_a_pair, resolve_pairs
from gravwell.systems.integration.hermite.pulls import add_tide, forget_pulls, pull_on_followers, pull_on_one
from gravwell.systems.integration.hermite.scheme import begin, correct, predict
from gravwell.systems.integration.hermite.tables import Bodies, Laws, State, padded, shortest_step, sort_by_step

Due = tuple[int, int]
"""How many sources and followers."""

CHUNK = 64  # followers that stay in the first-level cache from prediction to correction
PASSES, PASSES_IF_PACKED, PASSES_WITH_OTHERS = 2, 3, 5  # at a start, where each derivative needs the one before it


@inner_kernel
def start(state: State, laws: Laws, others: Others, due: Due) -> bool:
    """Find the first derivatives and steps. False if a force is not finite."""
    none = np.int64(0).item()  # a literal would be compiled for separately
    for _ in range(PASSES_IF_PACKED if others.is_packed else PASSES_WITH_OTHERS if others.is_used else PASSES):
        if others.is_used:
            sort_by_step(state.sources.table, due[0])
            sort_by_step(state.followers.table, due[1])
        if not prepare(state, laws, others, due):
            return False
        _pull_on_sources(state, laws, others.is_used, none, due[0])
        _pull_on_followers(state, laws, others, none, none, due[1])
        for bodies, count in ((state.sources, due[0]), (state.followers, due[1])):
            for slot in range(count):
                begin(bodies, slot, state.clock)
    finish(state, laws, others, due)
    return True


@inner_kernel
def prepare(state: State, laws: Laws, others: Others, due: Due) -> bool:
    """All that comes before `step`. False if a force is not finite."""
    clock = state.clock
    predict(state.sources, range(int(clock[at.SOURCES])), clock)
    if laws.is_mutual:
        predict(state.followers, range(int(clock[at.FOLLOWERS]) if due[0] else due[1]), clock)
    if clock[at.PAIRS] and due[1]:
        resolve_pairs(state, laws)
    if not others.is_used:
        return True
    if others.is_packed:  # the followers' turn comes in `step`
        if not differentiate_sources(state, others, due[0]):
            return False
    elif not (
        differentiate(state, others, state.sources, due[0]) and differentiate(state, others, state.followers, due[1])
    ):
        return False
    for slot in range(due[0] if clock[at.NEXT] and has_others(others.forces) else 0):
        account(state, others, slot, state.sources.table[at.STEP, slot] / 2, state.external)
    return True


@lean_kernel
def step(part: int, parts: int, state: State, laws: Laws, others: Others, due: Due) -> None:
    """One thread's share. No body's result depends on another's, so the shares do not matter."""
    first, last = share(part, parts, 0, padded(due[0]) // WIDTH)
    _pull_on_sources(state, laws, others.is_used, WIDTH * first, min(WIDTH * last, due[0]))
    correct(state.sources, WIDTH * first, WIDTH * last, state.clock, laws, laws.eta[0])
    first, last = share(part, parts, 0, padded(due[1]) // WIDTH)
    chunk = BATCH if others.is_packed else CHUNK
    for slot in range(WIDTH * first, WIDTH * last, chunk):
        end = min(slot + chunk, WIDTH * last, due[1])
        _pull_on_followers(state, laws, others, part, slot, end)
        correct(state.followers, slot, end, state.clock, laws, laws.eta[1])


@inner_kernel
def finish(state: State, laws: Laws, others: Others, due: Due) -> None:
    """All that comes after `step`."""
    clock, is_rough = state.clock, False
    if others.is_packed:
        keep(state.sources, due[0])
    for bodies, count in ((state.sources, due[0]), (state.followers, due[1])):
        if others.is_used and not others.is_packed:
            keep(bodies, count)
            is_rough |= avoid_jumps(state, others, bodies.table, count)
        for slot in range(count if len(laws.reach) else 0):
            mark_near(state, bodies, slot)
    for slot in range(due[0] if clock[at.NEXT] and has_others(others.forces) else 0):
        account(state, others, slot, -state.sources.scratch[at.LATEST_STEP, slot] / 2, state.external)
    has_changed = laws.allows_pairs and clock[at.NEXT] > 0 and part_and_join(state, laws, due[0])
    sort_by_step(state.sources.table, int(clock[at.SOURCES]) if has_changed else due[0])
    sort_by_step(state.followers.table, due[1])
    is_rough |= min(state.sources.table[at.STEP, 0], state.followers.table[at.STEP, 0]) <= 2 * shortest_step(clock)
    clock[at.ROUGH_BLOCKS] = clock[at.ROUGH_BLOCKS] + 1 if is_rough else 0
    clock[at.NOW] = clock[at.NEXT]


@inner_kernel
def _pull_on_sources(state: State, laws: Laws, has_extra: bool, first: int, last: int) -> None:
    scratch, clock = state.sources.scratch, state.clock
    for slot in range(first, last):
        forget_pulls(scratch, slot)
        pull_on_one(scratch, slot, scratch, int(clock[at.SOURCES]), laws)
        if laws.is_mutual:
            pull_on_one(scratch, slot, state.followers.scratch, int(clock[at.FOLLOWERS]), laws)
    _add_the_rest(state.sources, state, laws, has_extra, first, last)


@inner_kernel
def _pull_on_followers(state: State, laws: Laws, others: Others, thread: int, first: int, last: int) -> None:
    clock = state.clock
    if not laws.is_mutual:
        predict(state.followers, range(first, last), clock)
    if others.is_packed:
        differentiate_followers(state, others, thread, first, last)
    pull_on_followers(state.followers.scratch, first, last, state.sources.scratch, int(clock[at.SOURCES]), laws)
    for slot in range(first, last if clock[at.PAIRS] else first):
        pull_if_near_a_pair(state, laws, slot)
    _add_the_rest(state.followers, state, laws, others.is_used, first, last)


@inner_kernel
def _add_the_rest(bodies: Bodies, state: State, laws: Laws, has_extra: bool, first: int, last: int) -> None:
    scratch = bodies.scratch
    for slot in range(first, last if len(laws.tide) else first):
        add_tide(scratch, slot, laws.tide, state.clock)
    for field in range(9 * has_extra):
        for slot in range(first, last):
            scratch[at.NEW + field, slot] += scratch[at.EXTRA + field, slot]
