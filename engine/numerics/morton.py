"""The Morton curve (1966), along which neighbours in a list are near in space.

A key holds a point's cell on the curve above its row, so that sorting keys sorts rows.
"""

import numpy as np

from gravwell.engine.numerics.arrays import Floats, Ints
from gravwell.engine.numerics.jit import lean_kernel

_CROWDED = 32  # points in one cell, beyond which they get a finer curve of their own
_MOST_BITS = 14  # for each axis

# Each coordinate, with two zeros between each bit and the next.
_SPREAD = np.bitwise_or.reduce([(np.arange(1 << _MOST_BITS) >> bit & 1) << 3 * bit for bit in range(_MOST_BITS)])


@lean_kernel
def write_bounds(points: Floats, keys: Ints, row_bits: int, bounds: Floats) -> None:
    """The low and then the high corner of the box round the rows that some keys hold."""
    low_x = low_y = low_z = np.inf
    high_x = high_y = high_z = -np.inf
    for key in keys:
        row = np.uint64(key & ((1 << row_bits) - 1))
        x, y, z = points[row, 0], points[row, 1], points[row, 2]
        low_x, low_y, low_z = min(low_x, x), min(low_y, y), min(low_z, z)
        high_x, high_y, high_z = max(high_x, x), max(high_y, y), max(high_z, z)
    for place, value in enumerate((low_x, low_y, low_z, high_x, high_y, high_z)):
        bounds[place] = value


@lean_kernel
def write_keys(points: Floats, keys: Ints, bits: int, row_bits: int, boxes: Floats, new_keys: Ints) -> None:
    """For the rows that some keys hold: keys with `bits` for each axis of the cube round these (K, 6) bounds."""
    rows, last = (1 << row_bits) - 1, (1 << bits) - 1
    low_x = low_y = low_z = np.inf
    side = 1e-290
    for box in boxes:
        low_x, low_y, low_z = min(low_x, box[0]), min(low_y, box[1]), min(low_z, box[2])
    for box in boxes:
        side = max(side, box[3] - low_x, box[4] - low_y, box[5] - low_z)
    scale = (last + 0.5) / side
    for place in range(len(keys)):
        row = np.uint64(keys[place] & rows)
        cell = _SPREAD[np.uint64(int((points[row, 0] - low_x) * scale) & last)] << 2
        cell |= _SPREAD[np.uint64(int((points[row, 1] - low_y) * scale) & last)] << 1
        cell |= _SPREAD[np.uint64(int((points[row, 2] - low_z) * scale) & last)]
        new_keys[place] = cell << row_bits | np.int64(row)


def morton_order(points: Floats) -> tuple[Ints, Floats]:
    """The rows in order, and for each two neighbours a number that is greater the larger the cell that parts them."""
    row_bits = len(points).bit_length()
    keys, boxes = np.arange(len(points)), np.empty((1, 6))
    write_bounds(points, keys, row_bits, boxes[0])
    write_keys(points, keys, min((62 - row_bits) // 3, _MOST_BITS), row_bits, boxes, keys)
    keys.sort()
    order, cells = keys & ((1 << row_bits) - 1), keys >> row_bits
    divides = (keys[1:] ^ keys[:-1]).astype(float)
    for cell in np.unique(cells[_CROWDED:][cells[_CROWDED:] == cells[:-_CROWDED]]):
        start, stop = cells.searchsorted([cell, cell + 1])
        if stop - start < len(points):  # otherwise they are all at one place
            inner_order, inner_divides = morton_order(points[order[start:stop]])
            order[start:stop], divides[start : stop - 1] = order[start:stop][inner_order], inner_divides * 2.0**-64
    return order, divides
