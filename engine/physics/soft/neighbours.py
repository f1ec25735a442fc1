"""Lists the pairs that may touch within a span of time.

Each body is expected to follow its parabola in the smooth field, to within a margin. Only relative motion counts, so
a pile that hurtles round a planet keeps its list as long as one at rest. A parabola lies among its three Bezier points:
two boxes stay apart if they are apart, on the same side, at all three.
"""

from typing import Any, NamedTuple

import numpy as np

from gravwell.engine.numerics.arrays import Floats, Ints
from gravwell.engine.numerics.jit import inline_kernel, inner_kernel, lean_kernel
from gravwell.engine.numerics.lanes import WIDTH, eight, in_every_lane, larger, put_eight, repeated, smaller
from gravwell.engine.numerics.simd import Lanes, bits, greatest, load_eight, magnitude, sqrt, store, where
from gravwell.engine.numerics.simd_scalar import highest_bit
from gravwell.engine.numerics.threads import in_parallel, share
from gravwell.engine.numerics.vectors import add_scaled, dot, minus, square, vector_at
from gravwell.engine.physics.soft.tables import NEARLY_ZERO, RADIUS, Neighbours, of_block

_REACH, _OWN_RADIUS, _LINES = 9, 10, 11  # of the table of paths, after the three points
_BOX = 3 * WIDTH  # at each point: the low corner, and minus the high corner, in four numbers each
_USUAL_ROWS = 16  # for a block
_MOST_ROWS, _SPARE_ROWS = 200, 250_000  # for a block, and for all besides


class _Search(NamedTuple):
    states: Floats
    bodies: int
    """Copies of the last fill its block, and the walls follow."""
    paths: Floats
    boxes: Floats
    """A binary heap, whose second half is the blocks."""


def find_neighbours(
    states: Floats, traits: Floats, margins: Floats, count: int, span: float, threads: int
) -> Neighbours | None:
    """Their order does not depend on `threads`. None if there are too many to hold."""
    blocks = margins.shape[0]
    search = _Search(states, count, np.empty((_LINES, WIDTH * blocks)), np.empty((2 * blocks, _BOX)))
    _fit_boxes(search, traits, margins, span)
    rows, room = np.empty((blocks, 2), np.int64), _USUAL_ROWS * (blocks // threads + 8)
    scratch = np.empty((threads, 128), np.int64), np.empty((threads, 1, _BOX + WIDTH))
    while room * threads <= 2 * (_MOST_ROWS * blocks + _SPARE_ROWS):
        partners, needed = np.empty((threads * room, WIDTH), np.int32), np.zeros(threads, np.int64)
        in_parallel(_list_blocks, threads, search, rows, partners, needed, *scratch)
        if needed.sum() > _MOST_ROWS * blocks + _SPARE_ROWS:
            return None
        if needed.max() <= room:
            return Neighbours(rows, partners, *np.empty((2, *partners.shape), np.float32))
        room = int(needed.max())
    return find_neighbours(states, traits, margins, count, span, 1) if threads > 1 else None


@lean_kernel
def _fit_boxes(search: _Search, traits: Floats, margins: Floats, span: float) -> None:
    paths, boxes, blocks = search.paths, search.boxes, len(margins)
    for block in range(blocks):
        x, y, z, vx, vy, vz, radius, _ = of_block(search.states, block)
        _, _, _, ax, ay, az, _, _ = of_block(traits, block)
        slot, reach = WIDTH * block, radius + load_eight(margins, block, 0)
        put_eight(paths, 0, slot, (x, y, z))
        put_eight(paths, 3, slot, add_scaled((x, y, z), span / 2, (vx, vy, vz)))
        put_eight(paths, 6, slot, add_scaled((x, y, z), span, add_scaled((vx, vy, vz), span / 2, (ax, ay, az))))
        store(paths, _REACH, slot, reach)
        store(paths, _OWN_RADIUS, slot, radius)
        for point in range(3):
            node, first = _node_of(block, blocks), WIDTH * point
            boxes[node, first + 3] = boxes[node, first + 7] = -np.inf
            for axis in range(3):
                place = load_eight(paths, 3 * point + axis, slot)
                boxes[node, first + axis] = -greatest(reach - place)
                boxes[node, first + 4 + axis] = -greatest(place + reach)
    for node in range(blocks - 1, 0, -1):
        for first in range(0, _BOX, WIDTH):
            left, right = load_eight(boxes, 2 * node, first), load_eight(boxes, 2 * node + 1, first)
            store(boxes, node, first, smaller(left, right))


@inline_kernel
def _deepest_row(blocks: int) -> int:
    """The first node in the heap's last row. The leaves that follow along the curve are in the row above."""
    return 1 << highest_bit(2 * blocks - 1)  # type: ignore[no-any-return]


@inline_kernel
def _node_of(block: int, blocks: int) -> int:
    node = block + _deepest_row(blocks)
    return node if node < 2 * blocks else node - blocks


@lean_kernel
def _list_blocks(
    part: int, parts: int, search: _Search, rows: Ints, partners: Any, needed: Ints, scratch: Ints, corners: Floats
) -> None:
    """Each part has its own stretch of `partners`. Past the end of that, rows are only counted."""
    first, stop = share(part, parts, 0, len(rows))
    start, end = share(part, parts, 0, len(partners))
    row = start
    for block in range(first, stop):
        found = scratch[part, :WIDTH]
        found[:] = 0
        _search_round(search, block, partners[min(row, end) : end], found, scratch[part, WIDTH:], corners[part])
        longest = 0
        for lane in range(min(WIDTH, search.bodies - WIDTH * block)):
            longest = max(longest, found[lane])
        for lane in range(WIDTH):
            is_body = WIDTH * block + lane < search.bodies
            for spare in range(row + found[lane] * is_body, min(row + longest, end)):
                partners[spare, lane] = WIDTH * block + lane
        rows[block, 0], rows[block, 1] = row, row + longest
        row += longest
    needed[part] = row - start


@inner_kernel
def _search_round(search: _Search, block: int, partners: Any, found: Ints, stack: Ints, corners: Floats) -> None:
    paths, boxes = search.paths, search.boxes
    blocks, slot = len(boxes) // 2, WIDTH * block
    own, deepest = _node_of(block, blocks), _deepest_row(blocks)
    # With its corners swapped, one comparison tries every side.
    for place in range(_BOX):
        corners[0, place] = -boxes[own, place ^ 4]
    first, middle, last = load_eight(corners, 0, 0), load_eight(corners, 0, WIDTH), load_eight(corners, 0, 2 * WIDTH)
    stack[0], waiting = 1, 1
    while waiting:
        waiting -= 1
        node = stack[waiting]
        apart = bits(load_eight(boxes, node, 0) > first) & bits(load_eight(boxes, node, WIDTH) > middle)
        if apart & bits(load_eight(boxes, node, 2 * WIDTH) > last):
            continue
        if node < blocks:
            stack[waiting], stack[waiting + 1] = 2 * node + 1, 2 * node
            waiting += 2
            continue
        others = WIDTH * (node - deepest + (blocks if node < deepest else 0))
        near = _in_box(paths, others, corners) & ((1 << min(WIDTH, search.bodies - others)) - 1)
        while near:
            other = others + highest_bit(near & -near)
            near &= near - 1
            itself = 1 << (other - slot) if others == slot else 0
            _append(partners, found, other, _come_near(paths, slot, other) & ~itself)
    for wall in range(WIDTH * blocks, len(search.states)):
        centre = in_every_lane(vector_at(search.states, wall))
        furthest = square(minus(eight(paths, 0, slot), centre))
        for point in range(1, 3):
            furthest = larger(furthest, square(minus(eight(paths, 3 * point, slot), centre)))
        reach = sqrt(furthest) + load_eight(paths, _REACH, slot)
        _append(partners, found, wall, bits(reach > -search.states[wall, RADIUS]))


@inline_kernel
def _append(partners: Any, found: Ints, other: int, lanes: int) -> None:
    while lanes:
        lane = highest_bit(lanes)
        lanes ^= 1 << lane
        if found[lane] < len(partners):
            partners[found[lane], lane] = other
        found[lane] += 1


@inline_kernel
def _in_box(paths: Floats, slot: int, corners: Floats) -> int:
    """As bits: which of a block's bodies enter the box."""
    reach, outside = load_eight(paths, _REACH, slot), 0
    for axis in range(3):
        above = below = 0xFF
        for point in range(3):
            place = load_eight(paths, 3 * point + axis, slot)
            above &= bits(place - reach > corners[0, WIDTH * point + axis])
            below &= bits(place + reach < -corners[0, WIDTH * point + 4 + axis])
        outside |= above | below
    return ~outside


@inline_kernel
def _come_near(paths: Floats, slot: int, other: int) -> int:
    """As bits. Their relative path stays within its sag of its chord."""
    start = minus(eight(paths, 0, slot), repeated(paths, 0, other))
    chord = minus(minus(eight(paths, 6, slot), repeated(paths, 6, other)), start)
    bend = minus(minus(eight(paths, 3, slot), repeated(paths, 3, other)), add_scaled(start, 0.5, chord))
    along = (0.0 - dot(start, chord)) / (square(chord) + NEARLY_ZERO)
    nearest = add_scaled(start, where(along > 0.0, where(along < 1.0, along, 1.0), 0.0), chord)
    sag = 0.5 * (magnitude(bend[0]) + magnitude(bend[1]) + magnitude(bend[2]))
    reach: Lanes = load_eight(paths, _REACH, slot) + paths[_REACH, other] + sag
    has_surface = load_eight(paths, _OWN_RADIUS, slot) + paths[_OWN_RADIUS, other] > 0.0
    return bits(square(nearest) < where(has_surface, reach * reach, 0.0))  # type: ignore[no-any-return]
