"""How much error each group can bear.

Errors are judged against a body's acceleration, which is not known beforehand. A rough walk guesses it for
each group. Afterwards the guesses are checked against the result, and the groups that they misled are redone.
"""

import math

import numpy as np

from gravwell.engine.numerics.arrays import Bools, Floats
from gravwell.engine.numerics.jit import inline_kernel, lean_kernel
from gravwell.engine.numerics.simd import LANES, bits, load_eight, rough_rsqrt, splat_eight, total, where
from gravwell.engine.numerics.simd_records import gather_records
from gravwell.engine.numerics.threads import in_parallel, share, thread_count
from gravwell.systems.gravity.division import GROUP_SIZE, Links, child_range
from gravwell.systems.gravity.octree import MASS, Octree, X, Y, Z, box_radius, point
from gravwell.systems.gravity.scratch import Scratch
from gravwell.systems.gravity.sink import (
    append_cells,
    eight_numbers,
    gather_spheres,
    list_children,
    lowest_bits,
    root_unit,
    sink_at,
)
from gravwell.systems.gravity.sorting import BODIES_FOR_A_THREAD

# Rows of the table of scales, which has a column for each group. ASSUMED is the acceleration that its errors
# are judged against, and FLOOR stands in for smaller ones. LEAST is the smallest that was then found, and
# RISK the number of its bodies that are expected to miss the accuracy.
ASSUMED, FLOOR, LEAST, RISK = range(4)

CANCELLED = 0.01  # where pulls cancel, errors are relative to this share of their summed sizes
ROUGH_OPENING = 1.2  # the radius / distance at which the rough walk opens a cell
MISS_RATE = 0.002  # of bodies whose acceleration is as assumed; it grows as the shortfall to the fourth power


def guess_scales(tree: Octree, heavy: Floats, softening: float, scratch: Scratch) -> Floats:
    parts = thread_count(len(tree.keys), BODIES_FOR_A_THREAD)
    scales = np.zeros((4, len(tree.groups)))
    queues = scratch.array("queues", (2 * parts, len(tree.boxes) + LANES), np.int32)
    in_parallel(_guess_scales, parts, tree, heavy, softening, 1e-6 * root_unit(tree), queues, scales)
    return scales


@lean_kernel
def _guess_scales(
    part: int,
    parts: int,
    tree: Octree,
    heavy: Floats,
    softening: float,
    point_unit: float,
    queues: Links,
    scales: Floats,
) -> None:
    """Sum monopoles at each group's centre, each softened by its own size and the group's."""
    queue, to_open = 2 * part, 2 * part + 1
    start, stop = share(part, parts, 0, len(tree.groups))
    for group in range(start, stop):
        sink = sink_at(tree, tree.groups[group], softening, point_unit)
        blur = sink.softening2 + 0.3 * (box_radius(tree.half_sides, sink.cell) * sink.per_unit) ** 2
        ax = ay = az = sizes = splat_eight(np.float32(0))
        queues[to_open, 0], opened = 0, 1
        while opened:
            queued, opened = list_children(tree.links, queues, to_open, opened, queue), 0
            for entry in range(0, queued, 8):
                cells = load_eight(queues, queue, entry)
                x, y, z, radius = gather_spheres(sink, tree.spheres, cells)
                mass, members, _, _ = gather_records(tree.weights, cells)
                distance2 = x * x + y * y + z * z
                too_near = where(members > GROUP_SIZE, radius * radius, 0) > ROUGH_OPENING**2 * (distance2 + blur)
                opened = append_cells(queues, to_open, opened, cells, bits(too_near) & lowest_bits(queued - entry))
                inverse = rough_rsqrt(distance2 + blur + 1e-20)
                size = where(too_near, 0, mass * inverse * inverse)
                pull = where(eight_numbers() < queued - entry, size, 0) * inverse
                ax, ay, az = ax + pull * x, ay + pull * y, az + pull * z
                sizes += pull * inverse * distance2
        scale = sink.per_unit * sink.per_unit
        light = total(ax) * scale, total(ay) * scale, total(az) * scale, total(sizes) * scale
        size, summed_sizes = _with_heavy_bodies(light, tree, sink.cell, heavy, softening)
        scales[FLOOR, group] = CANCELLED * summed_sizes
        scales[ASSUMED, group] = max(size, CANCELLED * summed_sizes)


@inline_kernel
def _with_heavy_bodies(
    light: tuple[float, ...], tree: Octree, cell: int, heavy: Floats, softening: float
) -> tuple[float, float]:
    ax, ay, az, sizes = light
    x, y, z = point(tree.boxes, cell)
    for source in range(heavy.shape[1]):
        dx, dy, dz = heavy[X, source] - x, heavy[Y, source] - y, heavy[Z, source] - z
        distance = math.sqrt(dx * dx + dy * dy + dz * dz)
        reach2 = (distance + box_radius(tree.half_sides, cell)) ** 2 + softening**2
        pull = heavy[MASS, source] / (reach2 * math.sqrt(reach2)) if distance > 0 else 0.0
        ax, ay, az, sizes = ax + pull * dx, ay + pull * dy, az + pull * dz, sizes + pull * distance
    return math.sqrt(ax * ax + ay * ay + az * az), sizes


@lean_kernel
def spread_upwards(tree: Octree, by_group: Floats, wanted: Bools, least: Floats, by_cell: Floats) -> None:
    """Give each cell the least scale of the groups within it, or infinity if none of them is wanted."""
    for group, cell in enumerate(tree.groups):
        least[cell], by_cell[cell] = by_group[group], by_group[group] if wanted[group] else np.inf
    for cell in tree.branches[::-1]:
        first, last = child_range(tree.links, cell)
        scale, wanted_scale = np.inf, np.inf
        for child in range(np.uint64(first), np.uint64(last)):
            scale, wanted_scale = min(scale, least[child]), min(wanted_scale, by_cell[child])
        least[cell], by_cell[cell] = scale, scale if wanted_scale < np.inf else np.inf
