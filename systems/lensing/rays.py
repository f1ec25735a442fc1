"""`trace_rays`: where light seen in given directions came from."""

from dataclasses import dataclass

import numpy as np
from numpy import float32 as f32
from numpy.typing import ArrayLike, NDArray

from gravwell.engine.astro import kerr
from gravwell.engine.errors import SceneError
from gravwell.engine.numerics.arrays import Floats, Floats32
from gravwell.engine.numerics.threads import in_parts
from gravwell.systems.lensing import geodesic
from gravwell.systems.lensing.bundle import (
    CAPTURED,
    CROSSED,
    CROSSINGS,
    ENERGY,
    ESCAPED,
    FATE,
    FORWARD,
    LAMBDA,
    LANES,
    RIGHT,
    SKY,
    STOPPED,
    UNFINISHED,
    UP,
    U,
    X,
    crossing_at,
    inline_kernel,
    new_bundles,
    ray_kernel,
)
from gravwell.systems.lensing.camera import Observer, Viewpoint, check_camera, check_disk
from gravwell.systems.lensing.geodesic import redshift, trace_bundle

_OUTCOMES = {
    UNFINISHED: "captured",  # still circling the photon orbit, from which no light comes
    CAPTURED: "captured",
    ESCAPED: "escaped",
    STOPPED: "disk",
}
_FINE_STEP = geodesic.STEP / 2
_PART_SIZE = 1024 * LANES


@dataclass(frozen=True)
class Rays:
    """One row for each ray. Numbers are NaN where they do not apply."""

    outcome: NDArray[np.str_]
    """(N,): `captured`, `disk` or `escaped`."""
    radius: Floats
    """(N,): where the ray meets the disk, in GM/c²."""
    redshift: Floats
    """(N,): the frequency at the camera over the frequency in the gas."""
    sky: Floats
    """(N, 3): the unit vector towards the star that is seen."""


def trace_rays(
    directions: ArrayLike,
    *,
    spin: float = 0.97,
    inclination: float = 80.0,
    distance: float = 23.333,
    disk_inner: float | None = None,
    disk_outer: float = 10.667,
) -> Rays:
    """Follow light backwards from a camera that faces a spinning black hole with a thin, opaque disk.

    `directions` is (N, 3): right, up, forward, of any length. Lengths are in GM/c², in Boyer-Lindquist coordinates.
    The spin is along +z, and `inclination` is in degrees from it. The camera is on the +x side, and its right is +y.
    The disk starts at the innermost stable orbit unless `disk_inner` is given. Impossible values raise SceneError.
    """
    if not abs(spin) <= kerr.MAX_SPIN:
        raise SceneError(f"the spin is {spin:g}; it must be from {-kerr.MAX_SPIN} to {kerr.MAX_SPIN}")
    inner = kerr.innermost_stable_radius(spin) if disk_inner is None else disk_inner
    check_camera(spin, distance, inclination)
    check_disk(spin, inner, disk_outer)
    looks = _unit_directions(directions)
    fates, found = np.empty(len(looks), np.int8), np.empty((len(looks), 5), f32)
    trace_to_solid_disk(looks, Observer(spin, distance, inclination), _FINE_STEP, (inner, disk_outer), fates, found)
    outcome = np.array([_OUTCOMES[fate] for fate in range(len(_OUTCOMES))])[fates]
    return Rays(outcome, found[:, 0].astype(float), found[:, 1].astype(float), found[:, 2:].astype(float))


def _unit_directions(directions: ArrayLike) -> Floats32:
    try:
        looks = np.asarray(directions, dtype=float)
    except (TypeError, ValueError) as error:
        raise SceneError(f"directions must be an (N, 3) array of numbers: {error}") from None
    if looks.ndim != 2 or looks.shape[1] != 3:
        raise SceneError(f"directions has shape {looks.shape}; it must be (N, 3): right, up, forward")
    lengths = np.sqrt(np.einsum("ij,ij->i", looks, looks))
    if (bad := np.flatnonzero(~np.isfinite(lengths) | (lengths == 0))).size:
        raise SceneError(f"direction {bad[0]} is {looks[bad[0]].tolist()}; it must be finite and not zero")
    return np.ascontiguousarray(looks / lengths[:, None], dtype=f32)


def trace_to_solid_disk(
    looks: Floats32,
    observer: Observer,
    step: float,
    disk: tuple[float, float],
    fates: NDArray[np.int8],
    found: Floats32,
) -> None:
    """Fill `fates`, and `found` with radius, redshift and sky direction."""
    settings = observer.viewpoint(), f32(step), f32(1 / disk[1]), f32(1 / disk[0])

    def trace(rays: range) -> None:
        part = slice(rays.start, rays.stop)
        _trace_part(new_bundles(1)[0], looks[part], *settings, fates[part], found[part])

    list(in_parts(trace, len(looks), _PART_SIZE))


@ray_kernel
def _trace_part(
    bundle: Floats32,
    looks: Floats32,
    observer: Viewpoint,
    step: f32,
    outer_u: f32,
    inner_u: f32,
    fates: NDArray[np.int8],
    found: Floats32,
) -> None:
    for first in range(0, len(looks), LANES):
        _fill(bundle, looks[first : first + LANES])
        trace_bundle(bundle, observer, step, geodesic.MAX_STEPS, outer_u, inner_u)
        _read(bundle, observer.spin, fates[first : first + LANES], found[first : first + LANES])


@inline_kernel
def _fill(bundle: Floats32, looks: Floats32) -> None:
    for lane in range(LANES):
        ray = np.uint64(min(lane, len(looks) - 1))
        bundle[RIGHT + lane] = looks[ray, 0]
        bundle[UP + lane] = looks[ray, 1]
        bundle[FORWARD + lane] = looks[ray, 2]


@inline_kernel
def _read(bundle: Floats32, spin: f32, fates: NDArray[np.int8], found: Floats32) -> None:
    for lane in range(len(fates)):
        fate = fates[lane] = int(bundle[FATE + lane])
        for column in range(5):
            found[lane, column] = np.nan
        if fate == STOPPED:
            last = min(int(bundle[CROSSED + lane]), CROSSINGS) - 1
            u = bundle[crossing_at(last) + U + lane]
            found[lane, 0] = f32(1) / u
            found[lane, 1] = redshift(u, spin, bundle[ENERGY + lane], bundle[LAMBDA + lane])
        elif fate == ESCAPED:
            for axis in range(3):
                found[lane, 2 + axis] = bundle[SKY + X + axis * LANES + lane]
