"""Moves each group's members about its centre of mass by the Hermite method, while that centre goes straight."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from gravwell.engine.numerics.arrays import Bools, Floats, Ints
from gravwell.engine.numerics.jit import lean_kernel
from gravwell.engine.numerics.threads import in_parallel, thread_count
from gravwell.systems.integration.bridge.groups import Groups
from gravwell.systems.integration.compiled_forces import NO_FORCES
from gravwell.systems.integration.hermite.blocks import NO_LEADER, Halt, Limits, Near, Trace, take_blocks
from gravwell.systems.integration.hermite.dense_output import Selection, read_states
from gravwell.systems.integration.hermite.other_forces import Others
from gravwell.systems.integration.hermite.run import NO_TRACE, Run
from gravwell.systems.integration.hermite.tables import Laws, State, fill
from gravwell.systems.integration.method import ContactSearch, Knots

LARGE_GROUP = 256  # members: it is given all threads, and not one
GROUPS_FOR_A_THREAD = 50
NO_OTHERS = Others.of(NO_FORCES)


class Start(NamedTuple):
    """Arrays have a row for each member, in the order of `groups.rows`."""

    groups: Groups
    position: Floats
    velocity: Floats
    tides: Floats
    """(G, K, 3, 3)"""
    tide_terms: Ints
    """(G,): how many of each group's are in use."""
    laws: Laws
    time: float
    step: float


class Contact(NamedTuple):
    time: float
    block: tuple[float, float]
    """The times between which it was found."""


def drift(
    start: Start,
    inside: dict[int, Others],
    chosen: Ints,
    times: Floats,
    wanted: Ints,
    search: ContactSearch | None = None,
    fail: Callable[[Run, Halt], Exception] | None = None,
) -> tuple[Floats, Contact | None]:
    """(K, 3, n, 3): the states of these members of the chosen groups at times in order. Or else the first contact.

    `inside` has the forces other than gravity that act within some of the groups.
    """
    groups, members = start.groups, len(start.position)
    states, sizes = np.zeros((len(times), 3, len(wanted), 3)), np.diff(groups.starts)
    selection, elapsed = Selection.of(wanted, members), (times - start.time) / start.step
    is_small, is_done = sizes <= LARGE_GROUP, np.zeros(len(sizes), bool)
    is_small[list(inside)] = False
    small, rows = chosen[is_small[chosen]], np.arange(members)

    def drift_share(part: int, parts: int) -> None:
        room, own_selection = int(sizes[small].max()), selection._replace(spare=selection.spare.copy())
        space = State.blank(room, room, False), Near.blank(len(start.laws.reach)), own_selection
        unused = NO_OTHERS, NO_LEADER, NO_TRACE
        _drift_groups(start, small[part::parts].copy(), rows, elapsed, *space, *unused, states, is_done)

    if len(small):
        in_parallel(drift_share, thread_count(len(small), GROUPS_FOR_A_THREAD))
    first: Contact | None = None
    for group in chosen[~is_done[chosen]].tolist():
        state = State.blank(int(groups.sources[group]), int(sizes[group] - groups.sources[group]), False)
        _take_in(start, group, rows, state)
        tide = start.tides[group, : start.tide_terms[group]]
        laws = start.laws._replace(tide=tide, allows_pairs=start.laws.allows_pairs and group not in inside)
        run = Run(state, laws, inside.get(group, NO_OTHERS), NO_LEADER)
        for time, moment in zip(times.tolist(), states, strict=True):
            halt = run.go(time if first is None else first.time, search, math.inf)
            if halt == Halt.NEAR and run.contact is not None:
                if run.to_elapsed(run.contact) <= run.to_elapsed(time if first is None else first.time):
                    first = Contact(run.contact, (run.near.times.item(0), run.near.times.item(1)))
            elif halt != Halt.DONE and fail is not None:
                raise fail(run, halt)
            if first is None:
                read_states(state, run.to_elapsed(time), selection, moment)
    return states, first


@lean_kernel
def _take_in(start: Start, group: int, members: Ints, state: State) -> None:
    first, end = start.groups.starts[group], start.groups.starts[group + 1]
    middle = first + start.groups.sources[group]
    sources, followers = members[first:middle], members[middle:end]
    fill(state, start.laws, start.position, start.velocity, sources, followers, start.time, start.step)


@lean_kernel
def _drift_groups(
    start: Start,
    chosen: Ints,
    members: Ints,
    elapsed: Floats,
    state: State,
    near: Near,
    selection: Selection,
    others: Others,
    leader: Knots,
    trace: Trace,
    states: Floats,
    is_done: Bools,
) -> None:
    """A group that needs Python is left undone."""
    for group in chosen:
        _take_in(start, group, members, state)
        tide, is_done[group] = start.tides[group, : start.tide_terms[group]], True
        laws = Laws(start.laws.gm, start.laws.reach, start.laws.softening, tide, *start.laws[4:])
        for k in range(len(elapsed)):
            if take_blocks(state, laws, others, leader, near, trace, Limits(elapsed[k], np.inf, np.inf))[0]:
                is_done[group] = False
                break
            read_states(state, elapsed[k], selection, states[k])
