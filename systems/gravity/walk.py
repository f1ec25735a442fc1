"""The cell-cell walk. It descends the tree of sinks, carrying an expansion and the sources not yet used.

A source far enough from a sink joins its expansion. Otherwise the larger of the two is opened. The descent
ends at the groups, where what is left is the near field. What happens at a sink depends only on its
ancestors, so the result is the same however the threads divide the work.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gravwell.engine.numerics.alignment import align_stack, aligned_zeros
from gravwell.engine.numerics.arrays import Floats, Floats32, Ints
from gravwell.engine.numerics.jit import inline_kernel, inner_kernel, lean_kernel
from gravwell.engine.numerics.simd import (
    LANES,
    Lanes,
    bits,
    load,
    load_eight,
    magnitude,
    rough_rsqrt,
    store,
    total,
    where,
)
from gravwell.engine.numerics.simd_records import gather_records
from gravwell.engine.numerics.simd_scalar import claim
from gravwell.engine.numerics.simd_unroll import write_tuple
from gravwell.engine.numerics.threads import in_parallel, thread_count
from gravwell.systems.gravity.batch import Batch
from gravwell.systems.gravity.delivery import Results, deliver
from gravwell.systems.gravity.division import COUNT, DEPTH, FIRST_CHILD, GROUP_SIZE, LEAF_SIZE, Links, child_range
from gravwell.systems.gravity.expansion import (
    SUM_COUNT,
    TERMS,
    add_source,
    add_sums,
    inherit,
    read_expansion,
    read_sums,
)
from gravwell.systems.gravity.near import LEAVES, MONOPOLES, QUADRUPOLES, list_own_leaves, sum_group
from gravwell.systems.gravity.octree import Octree, point
from gravwell.systems.gravity.opening import usable_multipoles
from gravwell.systems.gravity.precision import Precision
from gravwell.systems.gravity.scratch import Scratch
from gravwell.systems.gravity.sink import (
    Sink,
    append_cells,
    eight_numbers,
    gather_moments,
    gather_spheres,
    lane_numbers,
    list_children,
    lowest_bits,
    pad_list,
    root_unit,
    rsqrt,
    sink_at,
)

BODIES_FOR_A_THREAD = 1_000
TASKS_FOR_A_THREAD = 32
LARGE = 0.5  # a source is opened before the sink if its squared radius exceeds this share of the sink's

# Rows of `lists`, after those of the near field: cells to add to the expansion, to open, and to judge.
FAR, OPENED, QUEUE = 3, 4, 5
# Rows of `path`, which has a column for each depth: the sink there, the child to visit next, and the range
# of `waiting` that holds the sources that it left unused. The root is at depth 1, below an empty column.
SINK, NEXT_CHILD, WAITING_START, WAITING_END = range(4)


class Walker(NamedTuple):
    """One thread's working memory."""

    lists: Links
    waiting: Links
    path: Ints
    units: Floats
    expansions: Floats32
    sums: Floats32
    """Of the far cells, lane by lane; zero between sinks."""
    totals: Floats32
    batch: Batch


def make_walkers(tree: Octree, scratch: Scratch) -> list[Walker]:
    cells, depths = len(tree.boxes), int(tree.links[DEPTH, tree.groups].max()) + 2
    return [
        Walker(
            scratch.array(("lists", part), (6, cells + LANES), np.int32),
            scratch.array(("waiting", part), (1, depths * cells + LANES), np.int32),
            np.zeros((4, depths), np.int64),
            np.full(depths, root_unit(tree)),
            np.zeros((depths, TERMS), np.float32),
            aligned_zeros((SUM_COUNT, LANES), np.float32),
            np.zeros((1, SUM_COUNT), np.float32),
            Batch.allocate(scratch, part),
        )
        for part in range(thread_count(len(tree.keys), BODIES_FOR_A_THREAD))
    ]


def walk_cells(tree: Octree, scales: Floats, precision: Precision, walkers: list[Walker], results: Results) -> None:
    """Find the results for the groups whose acceleration scale is finite."""
    taken = np.zeros(len(tree.boxes), np.uint8)
    task_size = max(GROUP_SIZE, len(tree.keys) // (TASKS_FOR_A_THREAD * len(walkers)))
    in_parallel(lambda part, _: _walk(tree, scales, precision, task_size, taken, walkers[part], results), len(walkers))


@lean_kernel
def _walk(
    tree: Octree,
    scales: Floats,
    precision: Precision,
    task_size: int,
    taken: NDArray[np.uint8],
    walker: Walker,
    results: Results,
) -> None:
    """Every thread visits the largest sinks. Each subtree of up to `task_size` bodies goes to the first to reach it."""
    align_stack()
    links, path = tree.links, walker.path
    depth = cell = 0
    while True:
        starts_task = links[COUNT, cell] <= task_size and (depth == 0 or links[COUNT, path[SINK, depth]] > task_size)
        if scales[cell] < np.inf and (not starts_task or claim(taken, cell)):
            _visit(tree, cell, depth + 1, scales[cell], precision, walker, results)
            if links[COUNT, cell] > GROUP_SIZE:
                depth += 1
                path[SINK, depth], path[NEXT_CHILD, depth] = cell, links[FIRST_CHILD, cell]
        while depth > 0 and path[NEXT_CHILD, depth] == child_range(links, path[SINK, depth])[1]:
            depth -= 1
        if depth == 0:
            return
        cell = path[NEXT_CHILD, depth]
        path[NEXT_CHILD, depth] += 1


@inline_kernel
def _visit(
    tree: Octree, cell: int, depth: int, scale: float, precision: Precision, walker: Walker, results: Results
) -> None:
    parent, parent_unit = walker.path[SINK, depth - 1], walker.units[depth - 1]
    sink = sink_at(tree, cell, precision.softening, parent_unit)
    walker.units[depth] = 1 / sink.per_unit
    x, y, z = point(tree.boxes, parent)
    change = (
        np.float32((sink.x - x) / parent_unit),
        np.float32((sink.y - y) / parent_unit),
        np.float32((sink.z - z) / parent_unit),
        np.float32(walker.units[depth] / parent_unit),
    )
    lengths = _sort_sources(tree, sink, depth, scale, precision, walker)
    _sum_far_cells(tree.spheres, tree.weights, tree.moments, sink, walker.lists, lengths[FAR], walker.sums)
    _expand(change, walker.sums, walker.totals, walker.expansions, depth)
    if tree.links[COUNT, cell] <= GROUP_SIZE:
        lists, batch = walker.lists, walker.batch
        sum_group(tree, sink, lists, lengths, walker.expansions, depth, scale, precision, batch, results.acceleration)
        deliver(tree, cell, batch.field, precision.softening, results)


@inline_kernel
def _sort_sources(
    tree: Octree, sink: Sink, depth: int, scale: float, precision: Precision, walker: Walker
) -> tuple[int, ...]:
    """Decide what to do with each source that the parent left, and with the sink's siblings.

    Returns the lengths of the lists.
    """
    links, lists, waiting, path = tree.links, walker.lists, walker.waiting, walker.path
    is_group = links[COUNT, sink.cell] <= GROUP_SIZE
    half_x, half_y, half_z = point(tree.half_sides, sink.cell)
    half_sides = half_x * sink.per_unit, half_y * sink.per_unit, half_z * sink.per_unit
    scale /= sink.per_unit * sink.per_unit
    path[WAITING_START, depth] = waiting_end = path[WAITING_END, depth - 1]
    queued = waiting_end - path[WAITING_START, depth - 1]
    for entry in range(0, queued, LANES):
        store(lists, QUEUE, entry, load(waiting, 0, waiting_end - queued + entry))
    if depth > 1:
        first, last = child_range(links, path[SINK, depth - 1])
        siblings = lowest_bits(last - first) & ~(1 << (sink.cell - first))
        queued = append_cells(lists, QUEUE, queued, eight_numbers() + first, siblings)
    store(lists, QUEUE, queued, 0)

    leaves = list_own_leaves(links, sink.cell, lists) if is_group else 0
    monopoles = quadrupoles = far = 0
    while queued:
        opened, later = 0, gather_spheres(sink, tree.spheres, load_eight(lists, QUEUE, 0))
        for entry in range(0, queued, 8):
            spheres, later = later, gather_spheres(sink, tree.spheres, load_eight(lists, QUEUE, min(entry + 8, queued)))
            cells = load_eight(lists, QUEUE, entry)
            massive, has_children, as_far, as_monopole, as_quadrupole, larger = _judge(
                spheres, gather_records(tree.weights, cells), sink, half_sides, scale, precision
            )
            unused = massive & lowest_bits(queued - entry)
            far = append_cells(lists, FAR, far, cells, unused & as_far)
            unused &= ~as_far
            if is_group:
                monopoles = append_cells(lists, MONOPOLES, monopoles, cells, unused & as_monopole)
                unused &= ~as_monopole
                quadrupoles = append_cells(lists, QUADRUPOLES, quadrupoles, cells, unused & as_quadrupole)
                unused &= ~as_quadrupole
                leaves = append_cells(lists, LEAVES, leaves, cells, unused & ~has_children)
                opened = append_cells(lists, OPENED, opened, cells, unused & has_children)
            else:
                opened = append_cells(lists, OPENED, opened, cells, unused & has_children & larger)
                waiting_end = append_cells(waiting, 0, waiting_end, cells, unused & ~(has_children & larger))
        queued = list_children(links, lists, OPENED, opened, QUEUE)
    path[WAITING_END, depth] = waiting_end
    return leaves, quadrupoles, monopoles, far


@inline_kernel
def _judge(
    spheres: tuple[Lanes, ...],
    weights: tuple[Lanes, ...],
    sink: Sink,
    half_sides: tuple[float, ...],
    scale: float,
    precision: Precision,
) -> tuple[int, ...]:
    """Test eight cells against a sink.

    Returns their bits: has mass; has children; may join the expansion; act as a monopole; as a quadrupole; is larger.
    """
    half_x, half_y, half_z = half_sides
    sink_radius2 = half_x * half_x + half_y * half_y + half_z * half_z
    x, y, z, radius = spheres
    mass, members, spread, _ = weights
    to_centre = rough_rsqrt(x * x + sink.softening2 + y * y + z * z)
    x, y, z = magnitude(x) - half_x, magnitude(y) - half_y, magnitude(z) - half_z
    x, y, z = where(x > 0, x, 0), where(y > 0, y, 0), where(z > 0, z, 0)
    to_box = rough_rsqrt(x * x + sink.softening2 + y * y + z * z)

    as_monopole, as_quadrupole = usable_multipoles(mass, members, spread, radius, to_box, scale, precision)
    from_centre, sink_angle2 = radius * to_centre, sink_radius2 * (to_centre * to_centre)
    expansion_error = mass * (to_box * to_box) * sink_angle2 * (sink_angle2 + spread * from_centre * from_centre)
    as_far = as_quadrupole & bits(sink_angle2 < precision.sink_angle * precision.sink_angle)
    as_far &= bits(expansion_error < scale * precision.expansion_error)
    larger = bits(radius * radius > LARGE * sink_radius2)
    return bits(mass > 0), bits(members > LEAF_SIZE), as_far, as_monopole, as_quadrupole, larger


@inner_kernel
def _sum_far_cells(
    spheres: Floats, weights: Floats32, moments: Floats32, sink: Sink, lists: Links, length: int, sums: Floats32
) -> None:
    """Each vector of cells is fetched a turn ahead, as the processor cannot look past a loop so long."""
    align_stack()
    if not length:
        return
    pad_list(lists, FAR, length)
    x, y, z, radius, inverse = _far_places(spheres, sink, load(lists, FAR, 0))
    for first in range(0, length, LANES):
        mass, spread, xx, xy, xz, yy, yz, zz = gather_moments(weights, moments, load(lists, FAR, first))
        mass = where(lane_numbers() < length - first, mass, 0)
        source = x, y, z, inverse, mass, radius, spread, xx, xy, xz, yy, yz, zz
        x, y, z, radius, inverse = _far_places(spheres, sink, load(lists, FAR, min(first + LANES, length)))
        add_source(sums, source)


@inline_kernel
def _far_places(spheres: Floats, sink: Sink, cells: Lanes) -> tuple[Lanes, ...]:
    x, y, z, radius = gather_spheres(sink, spheres, cells)
    return x, y, z, radius, rsqrt(x * x + sink.softening2 + y * y + z * z)


@inner_kernel
def _expand(change: tuple[np.float32, ...], sums: Floats32, totals: Floats32, expansions: Floats32, depth: int) -> None:
    """The sink's expansion is its parent's, after a change of centre and unit, plus the sums. It clears those."""
    for row in range(np.uint64(len(sums))):
        totals[0, row] = total(load(sums, row, 0))
        store(sums, row, 0, 0)
    write_tuple(
        expansions, depth, add_sums(inherit(read_expansion(expansions, depth - 1), change), read_sums(totals, 0))
    )
