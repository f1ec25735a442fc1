"""The octree: bodies in Morton order, and the bounds and mass moments of every cell."""

import math
from typing import NamedTuple

import numpy as np

from gravwell.engine.numerics.arrays import Floats, Floats32, Ints
from gravwell.engine.numerics.jit import inline_kernel, lean_kernel
from gravwell.engine.numerics.lanes import larger, smaller
from gravwell.engine.numerics.simd import LANES, single
from gravwell.engine.numerics.simd_records import pack, record, store_record, unpack
from gravwell.engine.numerics.simd_scalar import prefetch
from gravwell.engine.numerics.threads import in_parallel, thread_count
from gravwell.engine.numerics.tickets import increment
from gravwell.systems.gravity.division import (
    CHILDREN,
    COUNT,
    FIRST_CHILD,
    GROUP_SIZE,
    LEAF_SIZE,
    Division,
    Links,
    body_range,
    child_range,
    divide,
)
from gravwell.systems.gravity.scratch import Scratch
from gravwell.systems.gravity.sorting import BODIES_FOR_A_THREAD, Subscript, row_of

# Columns of the bodies, and of the boxes, which hold all of a cell's bodies: the centre and the mass.
X, Y, Z, MASS = range(4)
RADIUS = 3  # of the spheres, which are about the centre of mass and enclose the mass

AHEAD = 24  # bodies, whose rows are fetched from memory while the present one is dealt with


class Octree(NamedTuple):
    """The tables have a row for each body or cell, but for `links`. Spare bodies follow, to fill any vector."""

    keys: Ints
    bodies: Floats
    links: Links
    spheres: Floats
    boxes: Floats
    half_sides: Floats
    weights: Floats32
    """The mass, the number of bodies, the trace of the second moments, and the moment xx."""
    moments: Floats32
    """xy, xz, yy and yz. All are about the centre of mass, per unit of mass, and in units of the radius."""
    groups: Ints
    branches: Ints
    """The cells above the groups, parents first."""
    group_of: Ints
    """For the cells that are groups: where each is in `groups`."""


def build_octree(position: Floats, mass: Floats, mass_scale: float, scratch: Scratch) -> Octree:
    """The tree's masses are `mass * mass_scale`."""
    division = divide(position, scratch)
    sizes = division.stops - division.firsts - 1
    cells, places = division.trunk + int(sizes.sum()), division.trunk + sizes.cumsum() - sizes
    tree = Octree(
        division.keys,
        scratch.array("bodies", (len(mass) + LEAF_SIZE + LANES, 4)),
        scratch.array("links", (5, cells), np.int32),
        *(scratch.array(name, (cells, 4)) for name in ("spheres", "boxes", "half sides")),
        *(scratch.array(name, (cells, 4), np.float32) for name in ("weights", "moments")),
        *scratch.array("groups", (3, cells), np.int64),
    )
    tree.bodies[len(mass) :] = 0
    tree.links[:, : division.trunk] = division.links[:, : division.trunk]
    parts, tickets = thread_count(len(mass), BODIES_FOR_A_THREAD), np.zeros(1, np.int64)
    in_parallel(_fill_subtrees, parts, position, mass, mass_scale, division, places, tree, tickets)
    groups, branches = _finish(tree, division.trunk, division.roots)
    return tree._replace(groups=tree.groups[:groups], branches=tree.branches[:branches])


@inline_kernel
def point(table: Floats, row: Subscript) -> tuple[float, float, float]:
    x, y, z, _ = unpack(record(table, row))
    return x, y, z


@inline_kernel
def prefetch_row(vectors: Floats, row: np.uint64) -> None:
    """One row in four lies across two cache lines."""
    prefetch(vectors, row)
    prefetch(vectors, row + np.uint64(1))


@inline_kernel
def box_radius(half_sides: Floats, cell: int) -> float:
    x, y, z = point(half_sides, cell)
    return math.sqrt(x * x + y * y + z * z)


@lean_kernel
def stacked_body(tree: Octree) -> int:
    """The row of a body in a massive cell whose bodies are all at one point, or -1."""
    for cell in range(len(tree.boxes)):
        if tree.links[COUNT, cell] > 1 and box_radius(tree.half_sides, cell) == 0 and tree.boxes[cell, MASS] > 0:
            return int(np.int64(row_of(tree.keys, body_range(tree.links, cell)[0])))
    return -1


@lean_kernel
def _fill_subtrees(
    _part: int,
    _parts: int,
    position: Floats,
    mass: Floats,
    mass_scale: float,
    division: Division,
    places: Ints,
    tree: Octree,
    tickets: Ints,
) -> None:
    """Each goes to its place, without gaps, and is measured while its bodies are still in the cache."""
    links, bodies, keys = tree.links, tree.bodies, tree.keys
    while True:
        subtree = increment(tickets, 0)
        if subtree >= len(places):
            return
        root, first = division.roots[subtree], division.firsts[subtree]
        start, stop = body_range(links, root)
        for body in range(np.uint64(start), np.uint64(stop)):
            later = row_of(keys, min(int(np.int64(body)) + AHEAD, stop - 1))
            prefetch_row(position, later)
            prefetch(mass, later)
            row = row_of(keys, body)
            store_record(
                bodies, body, pack(position[row, 0], position[row, 1], position[row, 2], mass[row] * mass_scale)
            )
        shift = places[subtree] - first - 1
        for column in range(division.stops[subtree] - 1, first - 1, -1):
            cell = np.uint64(root if column == first else column + shift)
            for link in range(5):
                links[link, cell] = division.links[link, np.uint64(column)]
            links[FIRST_CHILD, cell] += shift * (links[CHILDREN, cell] > 0)
            _measure_cell(tree, cell)


@lean_kernel
def _finish(tree: Octree, trunk: int, roots: Ints) -> tuple[int, int]:
    """Measures the trunk, lists the groups and the branches, and returns their numbers."""
    links, next_root = tree.links, len(roots) - 1
    for cell in range(trunk - 1, -1, -1):
        if next_root >= 0 and roots[next_root] == cell:
            next_root -= 1
        else:
            _measure_cell(tree, np.uint64(cell))
    tree.groups[0] = tree.branches[0] = tree.group_of[0] = groups = done = 0
    branches = 1 if links[COUNT, 0] > GROUP_SIZE else 0
    while done < branches:
        first, last = child_range(links, tree.branches[done])
        done += 1
        for child in range(first, last):
            tree.groups[groups], tree.branches[branches], tree.group_of[child] = child, child, groups
            groups += links[COUNT, child] <= GROUP_SIZE
            branches += links[COUNT, child] > GROUP_SIZE
    return max(groups, 1), branches


@inline_kernel
def _measure_cell(tree: Octree, cell: Subscript) -> None:
    first, last = child_range(tree.links, cell)
    if first < last:
        _measure(tree, tree.spheres, tree.boxes, first, last, cell, True)
    else:
        start, stop = body_range(tree.links, cell)
        _measure(tree, tree.bodies, tree.bodies, start, stop, cell, False)


@inline_kernel
def _measure(
    tree: Octree, places: Floats, boxes: Floats, start: int, stop: int, cell: Subscript, are_cells: bool
) -> None:
    """Fill a cell's rows from its members, which are its bodies or its children. The fourth lanes mean nothing."""
    origin = record(places, start)  # offsets from the first member keep their precision far from zero
    low = high = record(boxes, start)
    mass, moment = 0.0, pack(0, 0, 0, 0)
    for member in range(np.uint64(start), np.uint64(stop)):
        mass += boxes[member, MASS]
        moment += boxes[member, MASS] * (record(places, member) - origin)
        least = most = record(boxes, member)
        if are_cells:
            least, most = least - record(tree.half_sides, member), most + record(tree.half_sides, member)
        low, high = smaller(least, low), larger(most, high)
    per_mass = 1 / mass if mass > 0 else 0.0
    centre = origin + moment * per_mass

    squares = products = pack(0, 0, 0, 0)  # xx, yy, zz; xy, yz, zx
    radius2 = 0.0
    for member in range(np.uint64(start), np.uint64(stop)):
        offset, weight = record(places, member) - centre, boxes[member, MASS] * per_mass
        x, y, z, _ = unpack(offset)
        squares += weight * offset * offset
        products += weight * offset * pack(y, z, x, x)
        reach2 = x * x + y * y + z * z
        if are_cells:
            radius = places[member, RADIUS]
            _mass, _members, spread, xx = unpack(record(tree.weights, member))
            xy, xz, yy, yz = unpack(record(tree.moments, member))
            squares += weight * radius * radius * pack(xx, yy, spread - xx - yy, 0)
            products += weight * radius * radius * pack(xy, yz, xz, 0)
            reach2 = (math.sqrt(reach2) + radius) ** 2
        radius2 = max(radius2, reach2 if weight > 0 else 0.0)
    x, y, z, _ = unpack(larger(centre - low, high - centre))
    radius2 = min(radius2, x * x + y * y + z * z)

    store_record(tree.spheres, cell, centre)
    store_record(tree.boxes, cell, (low + high) * 0.5)
    store_record(tree.half_sides, cell, (high - low) * 0.5)
    tree.spheres[cell, RADIUS], tree.boxes[cell, MASS] = math.sqrt(radius2), mass
    per_area = 1 / radius2 if radius2 > 1e-300 else 0.0
    xx, yy, zz, _ = unpack(squares * per_area)
    xy, yz, xz, _ = unpack(products * per_area)
    store_record(tree.weights, cell, single(pack(mass, tree.links[COUNT, cell], xx + yy + zz, xx)))
    store_record(tree.moments, cell, single(pack(xy, xz, yy, yz)))
