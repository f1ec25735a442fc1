"""A sink is a cell as it receives gravity. Its float32 work is done about its own centre, in its own unit.

That is why precision and range hold at any place and scale: only differences are ever rounded.
"""

from typing import NamedTuple

import numpy as np

from gravwell.engine.numerics.arrays import Floats, Floats32
from gravwell.engine.numerics.jit import inline_kernel
from gravwell.engine.numerics.simd import LANES, Lanes, load, load_eight, rough_rsqrt, single, store
from gravwell.engine.numerics.simd_records import gather_offsets, gather_records, pack, permute, record
from gravwell.engine.numerics.simd_scalar import count_bits
from gravwell.systems.gravity.division import Links, child_range
from gravwell.systems.gravity.octree import Octree, box_radius, point
from gravwell.systems.gravity.sorting import Subscript

# Row b lists the bits that are set in b. The last row numbers all the lanes.
SET_BITS = np.array(
    [([bit for bit in range(8) if byte >> bit & 1] + [0] * LANES)[:LANES] for byte in range(256)] + [range(LANES)],
    np.int32,
)


class Sink(NamedTuple):
    cell: int
    x: float
    y: float
    z: float
    per_unit: float  # 1 / the unit of length
    softening2: np.float32  # in that unit


@inline_kernel
def sink_at(tree: Octree, cell: int, softening: float, parent_unit: float) -> Sink:
    size = max(box_radius(tree.half_sides, cell), softening)
    per_unit = 1 / (max(size, 1e-12 * parent_unit) if size > 0 else parent_unit)
    x, y, z = point(tree.boxes, cell)
    return Sink(cell, x, y, z, per_unit, np.float32((softening * per_unit) ** 2))


def root_unit(tree: Octree) -> float:
    return float(tree.half_sides[0, :3].max()) or 1.0


@inline_kernel
def lane_numbers() -> Lanes:
    return load(SET_BITS, 256, 0)


@inline_kernel
def eight_numbers() -> Lanes:
    return load_eight(SET_BITS, 256, 0)


@inline_kernel
def lowest_bits(count: int) -> int:
    """Up to eight."""
    return (1 << min(count, 8)) - 1


@inline_kernel
def append_cells(lists: Links, row: int, length: int, cells: Lanes, chosen: int) -> int:
    """Append to a list those of eight cells whose bits are set. Returns its new length."""
    store(lists, row, length, permute(cells, load_eight(SET_BITS, chosen, 0)))
    return length + int(count_bits(chosen))


@inline_kernel
def list_children(links: Links, lists: Links, parents_row: int, parents: int, row: int) -> int:
    """Make one list of the children of the cells in another, padded. Returns its length."""
    length = 0
    for entry in range(np.uint64(parents)):
        first, last = child_range(links, np.uint64(lists[parents_row, entry]))
        store(lists, row, length, eight_numbers() + first)
        length += last - first
    store(lists, row, length, 0)
    return length


@inline_kernel
def _origin(sink: Sink) -> Lanes:
    return pack(sink.x, sink.y, sink.z, 0)


@inline_kernel
def _body_scale(sink: Sink) -> Lanes:
    return pack(sink.per_unit, sink.per_unit, sink.per_unit, 1)


@inline_kernel
def load_point(sink: Sink, table: Floats, row: Subscript) -> Lanes:
    """A body's place, as the sink sees it, and its mass. It rounds as `load_places` does."""
    return single((record(table, row) - _origin(sink)) * _body_scale(sink))


@inline_kernel
def load_places(sink: Sink, bodies: Floats, first: int) -> tuple[Lanes, Lanes, Lanes]:
    """Of consecutive bodies."""
    x, y, z, _ = gather_offsets(bodies, lane_numbers() + first, _origin(sink), _body_scale(sink))
    return x, y, z


@inline_kernel
def gather_spheres(sink: Sink, spheres: Floats, cells: Lanes) -> tuple[Lanes, ...]:
    """Their places and radii."""
    scale = pack(sink.per_unit, sink.per_unit, sink.per_unit, sink.per_unit)
    return gather_offsets(spheres, cells, _origin(sink), scale)  # type: ignore[no-any-return]


@inline_kernel
def gather_moments(weights: Floats32, moments: Floats32, cells: Lanes) -> tuple[Lanes, ...]:
    """Their masses, and the trace and the six components of their second moments."""
    mass, _, spread, xx = gather_records(weights, cells)
    xy, xz, yy, yz = gather_records(moments, cells)
    return mass, spread, xx, xy, xz, yy, yz, spread - xx - yy


@inline_kernel
def pad_list(lists: Links, row: int, length: int) -> None:
    """Repeat a list's last cell, so that a whole vector can be read from anywhere in it."""
    if length:
        store(lists, row, length, lists[row, length - 1])


@inline_kernel
def rsqrt(square: Lanes) -> Lanes:
    """To float32's precision, by one step of Newton's method."""
    guess = rough_rsqrt(square)
    return guess * (1.5 - 0.5 * square * guess * guess)
