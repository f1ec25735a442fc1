"""A group's near sources in float32, about its own centre, and how each is to act on a vector of its bodies.

A leaf that touches one side of the group is far from the other. So each vector judges the leaves again, and opens only
those that are near to it.
"""

import math
from typing import NamedTuple

import numpy as np

from gravwell.engine.numerics.arrays import Floats, Floats32
from gravwell.engine.numerics.jit import inline_kernel
from gravwell.engine.numerics.lanes import smaller
from gravwell.engine.numerics.simd import LANES, Lanes, bits, load, load_eight, rough_rsqrt, splat_eight, store
from gravwell.engine.numerics.simd_records import gather_records, store_record
from gravwell.engine.numerics.simd_scalar import count_bits, prefetch
from gravwell.systems.gravity.division import GROUP_SIZE, LEAF_SIZE, START, Links, body_range
from gravwell.systems.gravity.octree import MASS, Octree, X, Y, Z
from gravwell.systems.gravity.opening import usable_multipoles
from gravwell.systems.gravity.precision import Precision
from gravwell.systems.gravity.pulls import AS_POINTS, AS_QUADRUPOLES, HALF_TRACE
from gravwell.systems.gravity.scratch import Scratch
from gravwell.systems.gravity.sink import (
    Sink,
    append_cells,
    eight_numbers,
    gather_moments,
    gather_spheres,
    lane_numbers,
    load_point,
    lowest_bits,
)

BATCH = 512  # cells at a time, so that their tables stay in the cache

# The last rows of `cells`.
MEMBERS, SPREAD, RADIUS = range(HALF_TRACE + 1, HALF_TRACE + 4)
# The last rows of `chosen`: the leaves that a vector opens, and where each leaf's bodies begin among the points.
OPENED, FIRST_BODY = range(AS_QUADRUPOLES + 1, AS_QUADRUPOLES + 3)


class Batch(NamedTuple):
    """`points` has a row for each cell and then for the leaves' bodies. The others have a column for each."""

    cells: Floats32
    points: Floats32
    chosen: Links
    targets: Floats32
    exact_targets: Floats
    field: Floats

    @staticmethod
    def allocate(scratch: Scratch, thread: int) -> "Batch":
        targets, points = math.ceil(GROUP_SIZE / LANES) * LANES, (BATCH + LANES) * (LEAF_SIZE + 1)
        return Batch(
            scratch.array(("cells", thread), (RADIUS + 1, BATCH + LANES), np.float32),
            scratch.array(("points", thread), (points, 4), np.float32),
            scratch.array(("chosen", thread), (FIRST_BODY + 1, points), np.int32),
            scratch.array(("targets", thread), (3, targets), np.float32),
            scratch.array(("exact targets", thread), (3, LANES)),
            scratch.array(("field", thread), (4, targets)),
        )


class Contents(NamedTuple):
    """Where a batch begins in the list of near cells, and how many of each kind it has, in this order."""

    first: int
    leaves: int
    quadrupoles: int
    monopoles: int


class Choice(NamedTuple):
    """The lengths of a vector's lists. Its points are monopoles, and then the bodies of the opened leaves."""

    monopoles: int
    points: int
    quadrupoles: int
    opened: int
    own_start: int
    own_stop: int
    """The range of the leaves that hold its own bodies, which are in no list."""


@inline_kernel
def store_rows(table: Floats | Floats32, first: int, rows: tuple[Lanes, ...]) -> None:
    for row in range(len(rows)):
        store(table, row, first, rows[row])


@inline_kernel
def fill(batch: Batch, tree: Octree, sink: Sink, lists: Links, row: int, contents: Contents) -> None:
    """From a padded list. The cells that are not leaves begin every vector's lists."""
    first, leaves, quadrupoles, monopoles = contents
    filled = leaves + quadrupoles + monopoles
    for start, stop in ((0, leaves), (leaves + quadrupoles, filled)):
        for entry in range(np.uint64(start), np.uint64(stop)):
            cell = np.uint64(lists[row, np.uint64(first) + entry])
            store_record(batch.points, entry, load_point(sink, tree.spheres, cell))
            batch.points[entry, MASS] = tree.weights[cell, 0]
    for entry in range(0, leaves + quadrupoles, LANES):
        cells = load(lists, row, first + entry)
        x, y, z, radius = gather_spheres(sink, tree.spheres, cells)
        mass, spread, xx, xy, xz, yy, yz, zz = gather_moments(tree.weights, tree.moments, cells)
        members, size = gather_records(tree.weights, cells)[1], 3 * radius * radius
        moments = size * xx, size * xy, size * xz, size * yy, size * yz, size * zz, 0.5 * size * spread
        store_rows(batch.cells, entry, (x, y, z, mass) + moments + (members, spread, radius))  # noqa: RUF005
    _list_range(batch.chosen, AS_QUADRUPOLES, 0, leaves, quadrupoles)
    _list_range(batch.chosen, AS_POINTS, 0, leaves + quadrupoles, monopoles)

    for leaf in range(np.uint64(leaves)):
        later = tree.links[START, np.uint64(lists[row, np.uint64(first + 4) + leaf])]
        for body in range(0, LEAF_SIZE, 2):
            prefetch(tree.bodies, later + body)
        start, stop = body_range(tree.links, np.uint64(lists[row, np.uint64(first) + leaf]))
        for body in range(LEAF_SIZE):  # copying too many costs less than a loop whose end is hard to foresee
            store_record(batch.points, filled + body, load_point(sink, tree.bodies, start + body))
        batch.chosen[FIRST_BODY, leaf] = filled
        filled += stop - start
    store(batch.chosen, FIRST_BODY, leaves, filled)


@inline_kernel
def choose(
    batch: Batch, contents: Contents, first: int, count: int, softening2: np.float32, scale: float, precision: Precision
) -> Choice:
    """For `count` of the group's bodies. Its own leaves begin the first batch."""
    table, chosen, targets, leaves = batch.cells, batch.chosen, batch.targets, contents.leaves
    own_start, own_stop = (0, 0) if contents.first else _leaves_holding(chosen, chosen[FIRST_BODY, 0] + first, count)
    monopoles, quadrupoles, opened = contents.monopoles, contents.quadrupoles, 0
    for entry in range(0, leaves, 8):
        x, y, z = load_eight(table, X, entry), load_eight(table, Y, entry), load_eight(table, Z, entry)
        nearest2 = splat_eight(np.float32(np.inf))
        for lane in range(LANES):
            body = np.uint64(first + min(lane, count - 1))
            dx, dy, dz = x - targets[X, body], y - targets[Y, body], z - targets[Z, body]
            nearest2 = smaller(dx * dx + softening2 + dy * dy + dz * dz, nearest2)
        mass = load_eight(table, MASS, entry)
        as_monopole, as_quadrupole = usable_multipoles(
            mass,
            load_eight(table, MEMBERS, entry),
            load_eight(table, SPREAD, entry),
            load_eight(table, RADIUS, entry),
            rough_rsqrt(nearest2),
            precision.vector_share * scale,
            precision,
        )
        own = _entries_before(own_stop, entry) & ~_entries_before(own_start, entry)
        others, numbers = _entries_before(leaves, entry) & ~own & bits(mass > 0), eight_numbers() + entry
        monopoles = append_cells(chosen, AS_POINTS, monopoles, numbers, others & as_monopole)
        quadrupoles = append_cells(chosen, AS_QUADRUPOLES, quadrupoles, numbers, others & as_quadrupole & ~as_monopole)
        opened = append_cells(chosen, OPENED, opened, numbers, others & ~as_quadrupole)
    points = monopoles
    for place in range(np.uint64(opened)):
        leaf = np.uint64(chosen[OPENED, place])
        _list_range(chosen, AS_POINTS, points, chosen[FIRST_BODY, leaf], LEAF_SIZE)
        points += chosen[FIRST_BODY, leaf + np.uint64(1)] - chosen[FIRST_BODY, leaf]
    return Choice(monopoles, points, quadrupoles, opened, own_start, own_stop)


@inline_kernel
def _list_range(lists: Links, row: int, place: int, start: int, count: int) -> None:
    for entry in range(0, count, LANES):
        store(lists, row, place + entry, lane_numbers() + (start + entry))


@inline_kernel
def _leaves_holding(chosen: Links, first: int, count: int) -> tuple[int, int]:
    """The range of the leaves that some consecutive points are in."""
    start, stop, entry = -1, 0, 0
    while stop == entry:
        firsts = load(chosen, FIRST_BODY, entry)
        start += int(count_bits(bits(firsts < first + 1)))
        stop += int(count_bits(bits(firsts < first + count)))
        entry += LANES
    return start, stop


@inline_kernel
def _entries_before(stop: int, entry: int) -> int:
    """As bits, of the eight from `entry`."""
    return lowest_bits(max(stop - entry, 0))
