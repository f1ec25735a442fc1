"""Divide bodies into nested cells along a Morton curve.

When the bodies of a cell are too close for their keys to tell apart, they get new keys within their own bounds, so
the depth has no limit. The largest cells make a trunk. Each subtree below that is work for one thread.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gravwell.engine.numerics.arrays import Floats, Ints
from gravwell.engine.numerics.jit import inline_kernel, inner_kernel, lean_kernel
from gravwell.engine.numerics.simd_scalar import highest_bit
from gravwell.engine.numerics.threads import in_parallel, thread_count
from gravwell.engine.numerics.tickets import increment
from gravwell.systems.gravity.scratch import Scratch
from gravwell.systems.gravity.sorting import BODIES_FOR_A_THREAD, ROW_BITS, Sorter, Subscript, sort_alone, sort_together

Links = NDArray[np.int32]

# Rows of the links table, which has a column for each cell. Parents come before their children.
START, COUNT, FIRST_CHILD, CHILDREN, DEPTH = range(5)

LEAF_SIZE = 16
GROUP_SIZE = 80  # the largest cells this small are the groups, whose bodies share their lists of sources
SUBTREES = 128  # at least, in a large tree. It does not depend on the threads, and so neither do the cells' numbers.
SPARE = 32  # columns after a subtree's, in which `_add_children` works


class Division(NamedTuple):
    """The columns of `links` are the trunk's cells and then, with gaps, each subtree's: its root first."""

    keys: Ints
    links: Links
    trunk: int
    """The number of its cells, which include the roots."""
    roots: Ints
    firsts: Ints
    """Each subtree's first column, and below the one after its last."""
    stops: Ints


def divide(position: Floats, scratch: Scratch) -> Division:
    count = len(position)
    keys, spare = scratch.array("keys", (2, count), np.int64)
    largest = max(GROUP_SIZE, count // SUBTREES)
    links = scratch.array("divided", (5, 2 * count + (8 * SUBTREES + 1) * SPARE), np.int32)
    sorter = Sorter.allocate(position, keys, spare, thread_count(count, BODIES_FOR_A_THREAD))
    links[:, 0] = 0, count, 0, 0, 0
    cell, trunk = 0, 1
    while cell < trunk:
        start = int(links[START, cell])
        sort_together(sorter, start, start + int(links[COUNT, cell]), is_first=not cell)
        cell, trunk = _divide_trunk(keys, links, cell, trunk, largest)

    roots = np.flatnonzero(links[CHILDREN, :trunk] == 0)
    room = np.where(links[COUNT, roots] > LEAF_SIZE, 2 * links[COUNT, roots] + SPARE, 1).astype(np.int64)
    firsts = trunk + room.cumsum() - room
    if (needed := trunk + int(room.sum())) > links.shape[1]:
        top, links = links[:, :trunk].copy(), scratch.array("divided", (5, needed), np.int32)
        links[:, :trunk] = top
    division = Division(keys, links, trunk, roots, firsts, np.empty_like(firsts))
    in_parallel(_divide_subtrees, len(sorter.boxes), sorter, division, np.zeros(1, np.int64))
    return division


@lean_kernel
def _divide_trunk(keys: Ints, links: Links, first: int, cells: int, largest: int) -> tuple[int, int]:
    """From a cell that has just been sorted up to the next that needs it. Returns that, and the number of cells."""
    cell = first
    while cell < cells:
        start, stop = body_range(links, cell)
        if stop - start > largest:
            if cell > first and _splitting_bit(keys, start, stop) < ROW_BITS:
                break
            cells = _add_children(keys, links, cell, cells)
        cell += 1
    return cell, cells


@lean_kernel
def _divide_subtrees(part: int, _parts: int, sorter: Sorter, division: Division, tickets: Ints) -> None:
    keys, links = division.keys, division.links
    while True:
        subtree = increment(tickets, 0)
        if subtree >= len(division.roots):
            return
        root, cell = division.roots[subtree], division.firsts[subtree]
        start, stop = body_range(links, root)
        cells = _add_cell(links, cell, start, stop, links[DEPTH, root])
        while cell < cells:
            start, stop = body_range(links, cell)
            if stop - start > LEAF_SIZE:
                # Bodies that even new keys cannot tell apart are all at one point, and their rows split them.
                if _splitting_bit(keys, start, stop) < ROW_BITS:
                    sort_alone(sorter, part, start, stop)
                cells = _add_children(keys, links, cell, cells)
            cell += 1
        division.stops[subtree] = cells


@inline_kernel
def body_range(links: Links, cell: Subscript) -> tuple[int, int]:
    start = np.int64(links[START, cell])
    return int(start), int(start + links[COUNT, cell])


@inline_kernel
def child_range(links: Links, cell: Subscript) -> tuple[int, int]:
    first = np.int64(links[FIRST_CHILD, cell])
    return int(first), int(first + links[CHILDREN, cell])


@inline_kernel
def _splitting_bit(keys: Ints, start: int, stop: int) -> int:
    return int(highest_bit(keys[start] ^ keys[stop - 1]))


@inline_kernel
def _add_cell(links: Links, cell: int, start: int, stop: int, depth: int) -> int:
    links[START, cell], links[COUNT, cell], links[DEPTH, cell] = start, stop - start, depth
    links[FIRST_CHILD, cell] = links[CHILDREN, cell] = 0
    return cell + 1


@inner_kernel
def _add_children(keys: Ints, links: Links, cell: int, cells: int) -> int:
    """Halve a cell along each axis, but leave whole any part that is small enough already."""
    start, end = body_range(links, cell)
    small = GROUP_SIZE if end - start > GROUP_SIZE else LEAF_SIZE
    top_bit = _splitting_bit(keys, start, end)
    lowest_bit = max(top_bit - 2, min(top_bit, ROW_BITS))
    links[FIRST_CHILD, cell] = cells
    stop, waiting = end, 0  # the ends of the upper halves wait in the columns after the eighth child
    stack = cells + 8
    while True:
        bit = _splitting_bit(keys, start, stop)
        if stop - start > small and bit >= lowest_bit:
            links[START, stack + waiting] = stop
            waiting += 1
            stop = _first_with_bit(keys, start, stop, bit)
            continue
        cells = _add_cell(links, cells, start, stop, links[DEPTH, cell] + 1)
        if not waiting:
            links[CHILDREN, cell] = cells - links[FIRST_CHILD, cell]
            return cells
        waiting -= 1
        start, stop = stop, links[START, stack + waiting]


@inline_kernel
def _first_with_bit(keys: Ints, start: int, stop: int, bit: int) -> int:
    """A binary search without branches."""
    length = stop - start
    while length > 1:
        half = length >> 1
        start += half * (~keys[np.uint64(start + half)] >> bit & 1)
        length -= half
    return start + 1
