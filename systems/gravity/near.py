"""A group's field: its expansion at each body, plus the pulls of the near cells that the expansion leaves out."""

import numpy as np

from gravwell.engine.numerics.arrays import Floats, Floats32
from gravwell.engine.numerics.jit import inline_kernel, inner_kernel
from gravwell.engine.numerics.simd import LANES, bits, double, load, splat, store
from gravwell.systems.gravity.batch import BATCH, FIRST_BODY, OPENED, Batch, Choice, Contents, choose, fill, store_rows
from gravwell.systems.gravity.division import Links, body_range, child_range
from gravwell.systems.gravity.expansion import psi_and_gradient, read_expansion
from gravwell.systems.gravity.octree import MASS, Octree, X, Y, Z, point, prefetch_row
from gravwell.systems.gravity.precision import Precision
from gravwell.systems.gravity.pulls import (
    AS_POINTS,
    Place,
    Sums,
    exact_pull,
    sum_neighbours,
    sum_points,
    sum_points_thoroughly,
    sum_quadrupoles,
)
from gravwell.systems.gravity.sink import Sink, eight_numbers, load_places, pad_list
from gravwell.systems.gravity.sorting import row_of

# Rows of the lists of near cells: those that may have to be opened, that act as a quadrupole, and as a point.
LEAVES, QUADRUPOLES, MONOPOLES = range(3)
# Rows of a field, and of the sums of points.
PSI, AX, AY, AZ, TIDE = range(5)

ROUNDING = 2e-7  # of a float32 offset, in the sink's unit


@inline_kernel
def list_own_leaves(links: Links, group: int, lists: Links) -> int:
    """They begin the list of leaves, in the order of their bodies. Returns their number."""
    stack, waiting, leaves = QUADRUPOLES, 1, 0  # that list is still empty
    lists[stack, 0] = group
    while waiting:
        waiting -= 1
        cell = np.uint64(lists[stack, np.uint64(waiting)])
        first, last = child_range(links, cell)
        store(lists, stack, waiting, last - 1 - eight_numbers())
        lists[LEAVES, np.uint64(leaves)] = cell
        waiting, leaves = waiting + last - first, leaves + (first == last)
    return leaves


@inline_kernel
def sum_group(
    tree: Octree,
    sink: Sink,
    lists: Links,
    lengths: tuple[int, ...],
    expansions: Floats32,
    depth: int,
    scale: float,
    precision: Precision,
    batch: Batch,
    acceleration: Floats,
) -> None:
    """Fills `batch.field`, and meanwhile fetches the rows of `acceleration` where that will go."""
    start, stop = body_range(tree.links, sink.cell)
    for first in range(0, stop - start, LANES):
        for body in range(start + first, start + first + LANES):
            prefetch_row(acceleration, row_of(tree.keys, np.uint64(min(body, stop - 1))))
        place = load_places(sink, tree.bodies, start + first)
        store_rows(batch.targets, first, place)
        store_rows(batch.field, first, _in_tree_units(sink, psi_and_gradient(read_expansion(expansions, depth), place)))

    length = lengths[LEAVES]
    for row in (QUADRUPOLES, MONOPOLES):  # they join the first list, in that order
        for entry in range(0, lengths[row], LANES):
            store(lists, LEAVES, length + entry, load(lists, row, entry))
        length += lengths[row]
    pad_list(lists, LEAVES, length)
    for done in range(0, length, BATCH):
        cells = min(length - done, BATCH)
        leaves = min(max(lengths[LEAVES] - done, 0), cells)
        quadrupoles = min(max(lengths[LEAVES] + lengths[QUADRUPOLES] - done, 0), cells) - leaves
        contents = Contents(done, leaves, quadrupoles, cells - leaves - quadrupoles)
        fill(batch, tree, sink, lists, LEAVES, contents)
        for first in range(0, stop - start, LANES):
            _add_batch(tree, sink, lists, contents, first, scale / (sink.per_unit * sink.per_unit), precision, batch)


@inline_kernel
def _add_batch(
    tree: Octree,
    sink: Sink,
    lists: Links,
    contents: Contents,
    first: int,
    scale: float,
    precision: Precision,
    batch: Batch,
) -> None:
    """To the field of one vector of the group's bodies. The scale is in the sink's units."""
    start, stop = body_range(tree.links, sink.cell)
    count, chosen, softening2 = min(LANES, stop - start - first), batch.chosen, sink.softening2
    choice = choose(batch, contents, first, count, softening2, scale, precision)
    place = _places(batch.targets, first)
    own_start, own_stop = chosen[FIRST_BODY, choice.own_start], chosen[FIRST_BODY, choice.own_stop]
    own = sum_neighbours(place, batch.points, own_start, own_stop, chosen[FIRST_BODY, 0] + first, softening2)
    if precision.thorough:
        psi, ax, ay, az, tide = sum_points_thoroughly(place, batch.points, chosen, choice.points, softening2)
    else:
        psi, ax, ay, az, tide = sum_points(place, batch.points, chosen, choice.points, softening2)
    psi, ax, ay, az, tide = psi + own[PSI], ax + own[AX], ay + own[AY], az + own[AZ], tide + own[TIDE]

    rounding = tide * (ROUNDING / precision.rounding_error)
    if ~bits(rounding * rounding < ax * ax + ay * ay + az * az + min(scale * scale, 1e36)) & ((1 << count) - 1):
        near = _sum_exactly(tree, lists, contents.first, choice, start + first, precision.softening, batch)
    else:
        near = _in_tree_units(sink, (psi, ax, ay, az))
    cells = sum_quadrupoles(
        _places(batch.targets, first), batch.cells, chosen, choice.quadrupoles, softening2, precision.thorough
    )
    beyond = _in_tree_units(sink, cells)
    for row in range(4):
        store(batch.field, row, first, load(batch.field, row, first) + near[row] + beyond[row])


@inner_kernel
def _sum_exactly(
    tree: Octree, lists: Links, done: int, choice: Choice, first: int, softening: float, batch: Batch
) -> Sums:
    """The points again, in float64, for bodies so close to another that float32 blurs the gap."""
    targets = batch.exact_targets
    for lane in range(LANES):
        targets[X, lane], targets[Y, lane], targets[Z, lane] = point(tree.bodies, first + lane)
    place, zero = _places(targets, 0), splat(0.0)
    sums: Sums = zero, zero, zero, zero
    for entry in range(choice.monopoles):
        cell = lists[LEAVES, done + batch.chosen[AS_POINTS, entry]]
        sums = exact_pull(sums, place, point(tree.spheres, cell), tree.boxes[cell, MASS], -1, softening)
    for entry in range(choice.opened + choice.own_stop - choice.own_start):
        leaf = choice.own_start + entry - choice.opened
        if entry < choice.opened:
            leaf = batch.chosen[OPENED, entry]
        start, stop = body_range(tree.links, lists[LEAVES, done + leaf])
        for body in range(start, stop):
            mass = tree.bodies[body, MASS]
            if mass > 0:
                sums = exact_pull(sums, place, point(tree.bodies, body), mass, body - first, softening)
    return sums


@inline_kernel
def _in_tree_units(sink: Sink, field: Sums) -> Sums:
    psi, ax, ay, az = field
    scale = sink.per_unit * sink.per_unit
    return double(psi) * sink.per_unit, double(ax) * scale, double(ay) * scale, double(az) * scale


@inline_kernel
def _places(table: Floats | Floats32, first: int) -> Place:
    return load(table, X, first), load(table, Y, first), load(table, Z, first)
