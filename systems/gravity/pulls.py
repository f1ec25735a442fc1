"""The pulls of near sources on a vector of bodies: each lane is a body, and the sources pass one by one.

Sums are psi, the acceleration and, for points in float32, the tide. That is the sum of m / r^3, which is how much the
acceleration changes when the body moves.
"""

import numpy as np

from gravwell.engine.numerics.alignment import align_stack
from gravwell.engine.numerics.arrays import Floats32
from gravwell.engine.numerics.jit import inline_kernel, inner_kernel
from gravwell.engine.numerics.simd import Lanes, rough_rsqrt, splat, sqrt, where
from gravwell.systems.gravity.division import Links
from gravwell.systems.gravity.octree import MASS, X, Y, Z
from gravwell.systems.gravity.sink import lane_numbers, rsqrt

Sums = tuple[Lanes, ...]
Place = tuple[Lanes, ...]

TINY = 1e-20  # keeps the pull of no mass at no distance at zero

# Rows of a table of cells, after their places and masses: Q, which is three times the second moments, and tr Q / 6.
XX, XY, XZ, YY, YZ, ZZ, HALF_TRACE = range(4, 11)
# Rows of the lists of chosen sources.
AS_POINTS, AS_QUADRUPOLES = range(2)


@inner_kernel
def sum_neighbours(place: Place, points: Floats32, start: int, stop: int, own: int, softening2: np.float32) -> Sums:
    """A range of points, among which the bodies themselves begin at `own`.

    Always thorough: the nearest neighbours pull hardest, and a rough sum shows where their pulls cancel.
    """
    sums, padded, body = _no_pull(), splat(np.float32(softening2 + TINY)), lane_numbers() + own
    for source in range(np.uint64(start), np.uint64(stop)):
        mass = where(body == source, 0, splat(points[source, MASS]))
        sums = _point_pull(sums, place, points, source, mass, padded, True)
    return sums


@inner_kernel
def sum_points(place: Place, points: Floats32, chosen: Links, length: int, softening2: np.float32) -> Sums:
    """With the processor's rough 1 / sqrt. In one function with the next, its loop would run short of registers."""
    sums, padded = _no_pull(), splat(np.float32(softening2 + TINY))
    for entry in range(np.uint64(length)):
        source = np.uint32(chosen[AS_POINTS, entry])
        sums = _point_pull(sums, place, points, source, points[source, MASS], padded, False)
    return sums


@inner_kernel
def sum_points_thoroughly(place: Place, points: Floats32, chosen: Links, length: int, softening2: np.float32) -> Sums:
    sums, padded = _no_pull(), splat(np.float32(softening2 + TINY))
    for entry in range(np.uint64(length)):
        source = np.uint32(chosen[AS_POINTS, entry])
        sums = _point_pull(sums, place, points, source, points[source, MASS], padded, True)
    return sums


@inner_kernel
def sum_quadrupoles(
    place: Place, cells: Floats32, chosen: Links, length: int, softening2: np.float32, thorough: bool
) -> Sums:
    align_stack()
    sums = _no_pull()[:4]
    if thorough:  # the compiler would leave this test inside a single loop
        for entry in range(np.uint64(length)):
            sums = _quadrupole_pull(sums, place, cells, np.uint32(chosen[AS_QUADRUPOLES, entry]), softening2, True)
        return sums
    for entry in range(np.uint64(length)):
        sums = _quadrupole_pull(sums, place, cells, np.uint32(chosen[AS_QUADRUPOLES, entry]), softening2, False)
    return sums


@inline_kernel
def _no_pull() -> Sums:
    zero = splat(np.float32(0))
    return zero, zero, zero, zero, zero


@inline_kernel
def _point_pull(
    sums: Sums, place: Place, points: Floats32, source: int | np.uint32, mass: Lanes, softening2: Lanes, thorough: bool
) -> Sums:
    psi, ax, ay, az, tide = sums
    dx, dy, dz = points[source, X] - place[X], points[source, Y] - place[Y], points[source, Z] - place[Z]
    r2 = dx * dx + softening2 + dy * dy + dz * dz
    inverse = rough_rsqrt(r2)
    inverse2, depth = inverse * inverse, mass * inverse
    pull = depth * inverse2
    if thorough:
        pull *= 2.5 - 1.5 * r2 * inverse2  # a step of Newton's method for the cube
        psi += depth
    return psi, ax + pull * dx, ay + pull * dy, az + pull * dz, tide + pull


@inline_kernel
def _quadrupole_pull(
    sums: Sums, place: Place, cells: Floats32, source: np.uint32, softening2: np.float32, thorough: bool
) -> Sums:
    """With u the direction: psi = m/r (1 + (u.Q.u - tr Q / 3) / 2r^2)."""
    psi, ax, ay, az = sums
    xx, xy, xz = cells[XX, source], cells[XY, source], cells[XZ, source]
    yy, yz, zz = cells[YY, source], cells[YZ, source], cells[ZZ, source]
    half_trace = cells[HALF_TRACE, source]
    dx, dy, dz = cells[X, source] - place[X], cells[Y, source] - place[Y], cells[Z, source] - place[Z]
    r2 = dx * dx + softening2 + dy * dy + dz * dz
    inverse = rsqrt(r2) if thorough else rough_rsqrt(r2)
    inverse2, depth = inverse * inverse, cells[MASS, source] * inverse
    qx, qy, qz = xx * dx + xy * dy + xz * dz, xy * dx + yy * dy + yz * dz, xz * dx + yz * dy + zz * dz
    along, pull = (qx * dx + qy * dy + qz * dz) * inverse2, depth * inverse2
    sideways = pull * inverse2
    radial = pull + sideways * (2.5 * along - half_trace)
    if thorough:
        psi += depth + pull * (1.5 * along - half_trace) * (1 / 3)
    return psi, ax - sideways * qx + radial * dx, ay - sideways * qy + radial * dy, az - sideways * qz + radial * dz


@inline_kernel
def exact_pull(
    sums: Sums, place: Place, source: tuple[float, ...], mass: float, own_lane: int, softening: float
) -> Sums:
    """In float64."""
    psi, ax, ay, az = sums
    dx, dy, dz = source[X] - place[X], source[Y] - place[Y], source[Z] - place[Z]
    inverse = where(lane_numbers() == own_lane, 0, 1 / sqrt(dx * dx + dy * dy + dz * dz + softening * softening))
    depth = mass * inverse
    pull = depth * inverse * inverse
    return psi + depth, ax + pull * dx, ay + pull * dy, az + pull * dz
