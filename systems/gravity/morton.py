"""Sort bodies along a Morton curve and divide them into nested cells.

A key holds a body's place on the curve above its row number. When the bodies of a cell are too close for
their keys to tell apart, they get new keys within their own bounds, so the depth has no limit.
"""

import numpy as np
from numpy.typing import NDArray

from gravwell.engine.numerics.arrays import Floats, Ints
from gravwell.engine.numerics.simd import LANES
from gravwell.engine.numerics.simd_scalar import highest_bit
from gravwell.systems.gravity.scratch import Scratch
from gravwell.systems.gravity.threads import (
    in_parallel,
    inline_kernel,
    inner_kernel,
    serial_kernel,
    share,
    thread_count,
)

Links = NDArray[np.int32]

# Rows of the links table, which has a column for each cell. Parents come before their children.
START, COUNT, FIRST_CHILD, CHILDREN, DEPTH = range(5)

LEAF_SIZE = 16
GROUP_SIZE = 80  # the largest cells this small are the groups, whose bodies share their lists of sources
BODIES_FOR_A_THREAD = 8_000

# Each number below 2^11, with two zeros between each bit and the next.
SPREAD_BITS = np.array([int("00".join(f"{number:b}"), 2) for number in range(1 << 11)], np.int64)


def divide(position: Floats, scratch: Scratch) -> tuple[Ints, Links, int]:
    """The sorted keys, the links table and the number of cells."""
    count = len(position)
    keys = scratch.array("keys", (count,), np.int64)
    links = scratch.array("links", (5, 2 * count + 2 * LANES), np.int32)
    crowded = scratch.array("crowded", (count // LEAF_SIZE + 1,), np.int64)
    _key_and_sort_all(position, keys)
    links[:, 0] = 0
    links[COUNT, 0] = count
    cells, roots = 1, np.zeros(1, np.int64)
    while True:
        cells, still_crowded = _split_cells(keys, links, cells, roots, crowded)
        if not still_crowded:
            return keys, links, cells
        roots = crowded[:still_crowded].copy()
        _renew_keys(position, keys, links, roots)
        for start, size in links[:2, roots].T.tolist():
            keys[start : start + size].sort()


def _key_and_sort_all(position: Floats, keys: Ints) -> None:
    parts = thread_count(len(keys), BODIES_FOR_A_THREAD)
    bounds = np.empty((parts, 6))
    in_parallel(_start_keys, parts, position, keys, bounds)
    in_parallel(_finish_keys, parts, position, keys, np.append(bounds[:, :3].min(0), bounds[:, 3:].max(0)))
    if parts == 1:
        keys.sort()
        return
    middle = len(keys) // 2
    keys.partition(middle)
    halves = keys[:middle], keys[middle:]
    in_parallel(lambda part, _: halves[part].sort(), 2)


@inline_kernel
def row_bits(keys: Ints) -> int:
    """How many of a key's low bits hold its body's row."""
    return int(highest_bit(len(keys))) + 1


@inline_kernel
def row_of(keys: Ints, body: int) -> int:
    return int(keys[body] & ((1 << row_bits(keys)) - 1))


@inline_kernel
def _spread_bits(value: int) -> int:
    return int(SPREAD_BITS[value & 2047] | SPREAD_BITS[value >> 11 & 2047] << 33)


@inner_kernel
def _bounds(position: Floats, keys: Ints, start: int, stop: int) -> tuple[float, ...]:
    low_x = low_y = low_z = np.inf
    high_x = high_y = high_z = -np.inf
    for body in range(np.uint64(start), np.uint64(stop)):
        row = np.uint64(row_of(keys, body))
        x, y, z = position[row, 0], position[row, 1], position[row, 2]
        low_x, low_y, low_z = min(low_x, x), min(low_y, y), min(low_z, z)
        high_x, high_y, high_z = max(high_x, x), max(high_y, y), max(high_z, z)
    return low_x, low_y, low_z, high_x, high_y, high_z


@inner_kernel
def _write_keys(position: Floats, keys: Ints, start: int, stop: int, bounds: tuple[float, ...]) -> None:
    low_x, low_y, low_z, high_x, high_y, high_z = bounds
    side = max(high_x - low_x, high_y - low_y, high_z - low_z, 1e-290)
    steps = 1 << (63 - row_bits(keys)) // 3
    scale = (steps - 0.5) / side
    for body in range(np.uint64(start), np.uint64(stop)):
        row = np.uint64(row_of(keys, body))
        x = _spread_bits(int((position[row, 0] - low_x) * scale))
        y = _spread_bits(int((position[row, 1] - low_y) * scale))
        z = _spread_bits(int((position[row, 2] - low_z) * scale))
        keys[body] = (x << 2 | y << 1 | z) << row_bits(keys) | np.int64(row)


@serial_kernel
def _start_keys(part: int, parts: int, position: Floats, keys: Ints, bounds: Floats) -> None:
    start, stop = share(part, parts, 0, len(keys))
    for body in range(start, stop):
        keys[body] = body
    for side, bound in enumerate(_bounds(position, keys, start, stop)):
        bounds[part, side] = bound


@serial_kernel
def _finish_keys(part: int, parts: int, position: Floats, keys: Ints, bounds: Floats) -> None:
    start, stop = share(part, parts, 0, len(keys))
    _write_keys(position, keys, start, stop, (bounds[0], bounds[1], bounds[2], bounds[3], bounds[4], bounds[5]))


@serial_kernel
def _renew_keys(position: Floats, keys: Ints, links: Links, cells: Ints) -> None:
    for cell in cells:
        start, stop = body_range(links, cell)
        _write_keys(position, keys, start, stop, _bounds(position, keys, start, stop))


@inline_kernel
def body_range(links: Links, cell: int) -> tuple[int, int]:
    start = np.int64(links[START, cell])
    return int(start), int(start + links[COUNT, cell])


@inline_kernel
def child_range(links: Links, cell: int) -> tuple[int, int]:
    first = np.int64(links[FIRST_CHILD, cell])
    return int(first), int(first + links[CHILDREN, cell])


@inline_kernel
def _splitting_bit(keys: Ints, start: int, stop: int) -> int:
    return int(highest_bit(keys[start] ^ keys[stop - 1]))


@serial_kernel
def _split_cells(keys: Ints, links: Links, cells: int, roots: Ints, crowded: Ints) -> tuple[int, int]:
    """Split `roots` and their descendants. Returns the numbers of cells, and of those that need new keys."""
    crowded_count, first_new, visited = 0, cells, 0
    while visited < len(roots) + cells - first_new:
        is_root = visited < len(roots)
        cell = roots[visited] if is_root else first_new + visited - len(roots)
        visited += 1
        start, stop = body_range(links, cell)
        if stop - start <= LEAF_SIZE:
            continue
        # A root that fresh keys cannot split has all its bodies at one point; their rows split it.
        if is_root or _splitting_bit(keys, start, stop) >= row_bits(keys):
            cells = _add_children(keys, links, cell, cells)
        else:
            crowded[crowded_count] = cell
            crowded_count += 1
    return cells, crowded_count


@inline_kernel
def _add_children(keys: Ints, links: Links, cell: int, cells: int) -> int:
    """Halve a cell along each axis, but leave whole any part that is small enough already."""
    start, end = body_range(links, cell)
    small = GROUP_SIZE if end - start > GROUP_SIZE else LEAF_SIZE
    top_bit = _splitting_bit(keys, start, end)
    lowest_bit = max(top_bit - 2, min(top_bit, row_bits(keys)))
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
        links[START, cells], links[COUNT, cells] = start, stop - start
        links[FIRST_CHILD, cells], links[CHILDREN, cells] = 0, 0
        links[DEPTH, cells] = links[DEPTH, cell] + 1
        cells += 1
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
