"""Direct summation in float64. The cost is massive bodies times all bodies.

A body at the very place of a massive one, without softening, gets an acceleration that is not finite.
"""

import math

import numpy as np
from numpy.typing import NDArray

from gravwell.engine.numerics.arrays import Floats, Ints
from gravwell.engine.numerics.jit import kernel
from gravwell.engine.numerics.simd_scalar import claim
from gravwell.engine.numerics.threads import in_parallel, share, thread_count

# Sums may be reordered, so that they vectorise; infinities and NaN keep their meaning.
summing_kernel = kernel(fastmath={"reassoc", "contract", "nsz"}, _nrt=False)

PAIRS_FOR_A_THREAD = 100_000
SERIAL_PAIRS = 40_000  # below this, setting up columns costs more than it saves
BANDS = 16  # fixed, so that the order of the sums does not depend on the thread count
TILE = 512  # targets that stay in the first-level cache while the sources pass


@summing_kernel
def add_direct(
    time: float, position: Floats, velocity: Floats, mass: Floats, parameters: Floats, acceleration: Floats
) -> None:
    """On one thread, with no set-up: for a few massive bodies. `parameters` is (G, softening)."""
    G, softening2 = parameters[0], parameters[1] ** 2
    count = np.uint64(len(mass))
    first_massless = count
    for i in range(count):
        if mass[i] == 0:
            first_massless = min(first_massless, np.uint64(i))
            continue
        x, y, z, gm = position[i, 0], position[i, 1], position[i, 2], G * mass[i]
        ax = ay = az = 0.0
        # Massive bodies before this one have already exchanged pulls with it.
        for j in range(first_massless, i):
            if mass[j] == 0:
                dx, dy, dz = position[j, 0] - x, position[j, 1] - y, position[j, 2] - z
                r2 = dx * dx + dy * dy + dz * dz + softening2
                pull = gm / (r2 * math.sqrt(r2))
                acceleration[j, 0] -= pull * dx
                acceleration[j, 1] -= pull * dy
                acceleration[j, 2] -= pull * dz
        for j in range(i + np.uint64(1), count):
            dx, dy, dz = position[j, 0] - x, position[j, 1] - y, position[j, 2] - z
            r2 = dx * dx + dy * dy + dz * dz + softening2
            inverse_cube = 1 / (r2 * math.sqrt(r2))
            pull, reaction = mass[j] * inverse_cube, gm * inverse_cube
            ax += pull * dx
            ay += pull * dy
            az += pull * dz
            acceleration[j, 0] -= reaction * dx
            acceleration[j, 1] -= reaction * dy
            acceleration[j, 2] -= reaction * dz
        acceleration[i, 0] += G * ax
        acceleration[i, 1] += G * ay
        acceleration[i, 2] += G * az


def direct_accelerations(position: Floats, mass: Floats, G: float, softening: float) -> Floats:
    acceleration = np.zeros_like(position)
    massive = np.flatnonzero(mass)
    if len(massive) * len(mass) <= SERIAL_PAIRS:
        add_direct(0.0, position, position, mass, np.array([G, softening]), acceleration)
        return acceleration
    sources = _columns(position, G * mass, massive)
    by_band = np.zeros((BANDS, 3, len(massive)))
    parts = min(BANDS, thread_count(len(massive) ** 2 // 2, PAIRS_FOR_A_THREAD))
    in_parallel(_exchange_pulls, parts, sources, softening**2, np.zeros(BANDS, np.uint8), by_band)
    acceleration[massive] = by_band.sum(axis=0).T
    if len(massive) < len(mass):
        massless = np.flatnonzero(mass == 0)
        acceleration[massless] = direct_field(position, G * mass, massless, softening)[:3].T
    return acceleration


def direct_field(position: Floats, gm: Floats, targets: Ints, softening: float) -> Floats:
    """Rows of acceleration (x, y, z) and potential at the bodies `targets`, from all the other bodies."""
    massive = np.flatnonzero(gm)
    field = np.zeros((4, len(targets)))
    parts = thread_count(len(massive) * len(targets), PAIRS_FOR_A_THREAD)
    sources, places = _columns(position, gm, massive), _columns(position, gm, targets)
    in_parallel(_sum_field, parts, sources, massive, places, targets, softening**2, field)
    return field


def _columns(position: Floats, gm: Floats, rows: Ints) -> Floats:
    table = np.empty((4, len(rows)))
    table[:3], table[3] = position.take(rows, axis=0).T, gm[rows]
    return table


@summing_kernel
def _exchange_pulls(
    _part: int, _parts: int, bodies: Floats, softening2: float, taken: NDArray[np.uint8], by_band: Floats
) -> None:
    """Visit each pair once. Body i belongs to band i mod BANDS, which has its own sums and goes to a free thread."""
    count = np.uint64(bodies.shape[1])
    x, y, z, gm = bodies[0], bodies[1], bodies[2], bodies[3]
    for band in range(BANDS):
        if not claim(taken, band):
            continue
        sum_x, sum_y, sum_z = by_band[band, 0], by_band[band, 1], by_band[band, 2]
        for i in range(band, len(x), BANDS):
            xi, yi, zi, gmi = x[i], y[i], z[i], gm[i]
            ax = ay = az = 0.0
            for j in range(np.uint64(i + 1), count):
                dx, dy, dz = x[j] - xi, y[j] - yi, z[j] - zi
                r2 = dx * dx + dy * dy + dz * dz + softening2
                inverse_cube = 1 / (r2 * math.sqrt(r2))
                pull, reaction = gm[j] * inverse_cube, gmi * inverse_cube
                ax += pull * dx
                ay += pull * dy
                az += pull * dz
                sum_x[j] -= reaction * dx
                sum_y[j] -= reaction * dy
                sum_z[j] -= reaction * dz
            sum_x[i] += ax
            sum_y[i] += ay
            sum_z[i] += az


@summing_kernel
def _sum_field(
    part: int,
    parts: int,
    sources: Floats,
    source_rows: Ints,
    targets: Floats,
    target_rows: Ints,
    softening2: float,
    field: Floats,
) -> None:
    count = len(target_rows)
    first_tile, last_tile = share(part, parts, 0, (count + TILE - 1) // TILE)
    for tile in range(first_tile, last_tile):
        for j in range(len(source_rows)):
            x, y, z, gm, row = sources[0, j], sources[1, j], sources[2, j], sources[3, j], source_rows[j]
            for i in range(np.uint64(tile * TILE), np.uint64(min(count, (tile + 1) * TILE))):
                dx, dy, dz = x - targets[0, i], y - targets[1, i], z - targets[2, i]
                inverse = 1 / math.sqrt(dx * dx + dy * dy + dz * dz + softening2)
                inverse = 0.0 if target_rows[i] == row else inverse
                pull = gm * inverse * inverse * inverse
                field[0, i] += pull * dx
                field[1, i] += pull * dy
                field[2, i] += pull * dz
                field[3, i] -= gm * inverse
