"""How the Hermite method holds its bodies: a column each, sorted by step, so that those due next come first.

Sources pull. Followers are only pulled, unless the laws are mutual: then they pull the sources, but not each other.
Times and steps count from the latest fresh start, in a unit that is negative when time runs backwards.
"""

from typing import NamedTuple

import numpy as np

from gravwell.engine.numerics.alignment import aligned_zeros
from gravwell.engine.numerics.arrays import Bools, Floats, Ints
from gravwell.engine.numerics.jit import inner_kernel, lean_kernel
from gravwell.engine.numerics.lanes import WIDTH
from gravwell.engine.physics.external import TOTALS
from gravwell.systems.integration.radau.substeps import RESOLUTION

# Fields of a table. First the position and its seven derivatives at TIME, and what rounding has dropped.
X, V, A, JERK, SNAP, CRACKLE, POP, SEVENTH, LOST_X, LOST_V = range(0, 30, 3)
GM, REACH, TIME, STEP, ROW = range(30, 35)
NEAR_UNTIL = 35  # it may touch another body before this time
APOCENTRE = 36  # 0, unless the column stands for a tight pair
FIELDS = 37
OTHERS = 37  # the acceleration that is not gravity's, and its first two derivatives
FIELDS_WITH_OTHERS = 46
PAIR_X, PAIR_V, EPOCH, PARTNER, PARTNER_SHARE = 46, 49, 52, 53, 54  # the partner's relative orbit, row and mass
FIELDS_WITH_PAIRS = 55

# Fields of a block's scratch table, which begins with the predicted X, V and A.
PREDICTED_GM, PREDICTED_REACH = 9, 10
NEW = 11  # the acceleration and its first two derivatives
# The most, over all that pull it, of v^2 / r^2, G m / r^3 and 1 / r^2, and a GAP that is negative if one is in reach.
PASSING, TIDE, CLOSENESS, GAP = range(20, 24)
EXTRA = 24  # the part of NEW that is not summed over pairs
NEW_OTHERS = 33
LATEST_STEP = 42
LEEWAY = 43  # 1, or the inverse sixth power of how much longer its short steps may be
SCRATCH_FIELDS = 44

# Places in the clock.
ORIGIN, UNIT, NOW, NEXT, SOURCES, FOLLOWERS, PAIRS, STAGE, LATEST_NEAR = range(9)
ROUGH_BLOCKS = 9  # in a row, with a step that was too long but could not be shortened
LAP_BLOCKS, LAP_START, MEAN_STEP, DUE_SOURCES, DUE_FOLLOWERS = range(10, 15)
CLOCK = 15

NOWHERE = 1e100  # the place of an unused column


class Bodies(NamedTuple):
    table: Floats
    scratch: Floats


class State(NamedTuple):
    sources: Bodies
    followers: Bodies
    resolved: Floats
    """The sources as predicted, with each pair as two bodies. A last line lists the pairs' columns."""
    clock: Floats
    external: Floats
    """`world.external`, with each body counted up to its own time."""
    shape: tuple[int, int, bool]
    """The arguments of `blank`."""

    @classmethod
    def blank(cls, sources: int, followers: int, has_others: bool) -> "State":
        pulling = Bodies(_table(FIELDS_WITH_PAIRS, sources), _table(SCRATCH_FIELDS, sources))
        pulled = Bodies(
            _table(FIELDS_WITH_OTHERS if has_others else FIELDS, followers), _table(SCRATCH_FIELDS, followers)
        )
        shape = sources, followers, has_others
        return cls(pulling, pulled, _table(NEW + 1, sources), np.zeros(CLOCK), np.zeros(TOTALS), shape)

    def saved(self) -> dict[str, Floats]:
        """Copies of all that lasts from block to block."""
        return {name: array.copy() for name, array in self._lasting().items()}

    def load(self, saved: dict[str, Floats]) -> None:
        for name, array in self._lasting().items():
            array[:] = saved[name][: len(array)]  # followers may have been saved with fields that they no longer need

    def _lasting(self) -> dict[str, Floats]:
        tables = {"sources": self.sources.table, "followers": self.followers.table}
        return tables | {"clock": self.clock, "external_so_far": self.external}


class Laws(NamedTuple):
    gm: Floats
    """By row."""
    reach: Floats
    """By row, or empty if nothing can touch."""
    softening: float
    tide: Floats
    """(K, 3, 3): a tidal tensor about the origin, as a polynomial in the time. K is 0 if there is none."""
    eta: tuple[float, float]
    longest_step: float
    longest_first_step: float
    is_mutual: bool
    allows_pairs: bool
    is_debris: Bools = np.empty(0, bool)
    """By row, or empty if no body gets longer steps for being debris, or for being in its midst."""


NO_TIDE = np.empty((0, 3, 3))


def _table(fields: int, bodies: int) -> Floats:
    """Its lines start on cache lines, an odd number of them apart, so that they do not evict each other."""
    return aligned_zeros((fields, (-(-bodies // WIDTH) | 1) * WIDTH))


@lean_kernel
def fill(
    state: State,
    laws: Laws,
    position: Floats,
    velocity: Floats,
    sources: Ints,
    followers: Ints,
    time: float,
    unit: float,
) -> None:
    """Take in the bodies in these rows."""
    state.clock.fill(0.0)
    state.clock[ORIGIN], state.clock[UNIT] = time, unit
    state.clock[SOURCES], state.clock[FOLLOWERS] = len(sources), len(followers)
    for table, rows in ((state.sources.table, sources), (state.followers.table, followers)):
        for slot in range(padded(max(len(rows), 1))):
            clear(table, slot)
        for slot, row in enumerate(rows):
            table[GM, slot], table[ROW, slot], table[STEP, slot] = laws.gm[row], row, laws.longest_first_step
            table[REACH, slot] = laws.reach[row] if len(laws.reach) else 0.0
            for axis in range(3):
                table[X + axis, slot], table[V + axis, slot] = position[row, axis], velocity[row, axis]
    table = state.followers.table
    for slot in range(len(followers) if len(followers) > 1 else 0):
        if table[REACH, slot] > 0:  # nothing else tells when followers meet each other
            state.clock[LATEST_NEAR] = np.inf
            table[NEAR_UNTIL, slot] = np.inf
    if state.clock[LATEST_NEAR] and not laws.is_mutual:
        table[NEAR_UNTIL, : len(followers)] = np.inf


@inner_kernel
def padded(count: int) -> int:
    return (count + WIDTH - 1) // WIDTH * WIDTH


@inner_kernel
def clear(table: Floats, slot: int) -> None:
    for field in range(len(table)):
        table[field, slot] = 0.0
    table[X, slot], table[STEP, slot] = NOWHERE, np.inf


@inner_kernel
def swap(table: Floats, first: int, second: int) -> None:
    for field in range(len(table)):
        table[field, first], table[field, second] = table[field, second], table[field, first]


@inner_kernel
def sort_by_step(table: Floats, count: int) -> None:
    """One partition for each length of step, so that only misplaced columns move."""
    low, step = 0, np.inf
    for slot in range(count):
        step = min(step, table[STEP, slot])
    while low < count:
        high, next_step = count - 1, np.inf
        while low <= high:
            if not table[STEP, low] > step:
                low += 1
            elif table[STEP, high] > step:
                next_step = min(next_step, table[STEP, high])
                high -= 1
            else:
                swap(table, low, high)
        step = next_step


@inner_kernel
def count_due(table: Floats, count: int, time: float) -> int:
    low = 0
    while low < count:
        middle = (low + count) // 2
        if table[TIME, middle] + table[STEP, middle] <= time:
            low = middle + 1
        else:
            count = middle
    return low


@inner_kernel
def shortest_step(clock: Floats) -> float:
    return float(RESOLUTION * max(abs(clock[ORIGIN] / clock[UNIT]) + clock[NEXT], 2.0**-200))
