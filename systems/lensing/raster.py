"""Rows of a picture, traced on the CPU, as linear light.

Each pixel gets one ray, and its neighbours' rays say how much to blur the streaks and the sky. Where
neighbours differ too much for that (the shadow's edge, the photon ring, a disk seen edge on) it gets many.
A bundle holds one row of a strip, and three bundles roll down the strip.
"""

from typing import NamedTuple

import numpy as np
from numpy import float32 as f32

from gravwell.engine.numerics.arrays import Floats32, Ints
from gravwell.systems.lensing import disk, geodesic
from gravwell.systems.lensing.bundle import (
    CROSSED,
    CROSSINGS,
    ENERGY,
    ESCAPED,
    FATE,
    FORWARD,
    LAMBDA,
    LANES,
    PSI,
    RIGHT,
    SKY,
    UP,
    U,
    X,
    Y,
    Z,
    crossing_at,
    inline_kernel,
    new_bundles,
    ray_kernel,
)
from gravwell.systems.lensing.camera import Viewpoint
from gravwell.systems.lensing.disk import DiskProfile, DiskTables, disk_light, ring_gain
from gravwell.systems.lensing.geodesic import redshift, trace_bundle
from gravwell.systems.lensing.sky import Glow, Stars, Triple32, glow_light, star_light

STRIP = LANES - 2  # the outer lanes are only neighbours
_GOLDEN = (5**0.5 - 1) / 2
_WHOLE_SKY = f32(4), f32(4), f32(4)  # as a change of direction across a pixel

Rows = tuple[Floats32, Floats32, Floats32]  # the bundles above, on and below a row of pixels


class Optics(NamedTuple):
    """Everything that decides a pixel but the tables."""

    observer: Viewpoint
    width: int
    height: int
    pixel_width: f32  # on the plane one unit ahead
    pixel_height: f32
    star_spot: f32
    star_gain: f32
    samples: int
    max_steps: int


class Scratch(NamedTuple):
    """Working space. All but the first have a row for each pixel of a strip's row."""

    bundles: Floats32  # three that roll down the strip, and one for extra rays
    blurs: Floats32  # the change of ln r across the pixel, in each image of the disk
    layers: Floats32  # the disk's light, and the share of the sky that shows through
    rough: Ints  # a list of the pixels that need extra rays


def trace_rows(rows: range, optics: Optics, gas: DiskTables, stars: Stars, glow: Glow) -> Floats32:
    """(rows, width, 3)."""
    light = np.empty((len(rows), optics.width, 3), f32)
    scratch = Scratch(
        new_bundles(4), np.zeros((LANES, CROSSINGS), f32), np.zeros((LANES, 4), f32), np.zeros(LANES, np.int64)
    )
    for left in range(0, optics.width, STRIP):
        _trace_strip(light, scratch, rows.start, left, optics, gas, stars, glow)
    return light


@ray_kernel
def _trace_strip(
    light: Floats32,
    scratch: Scratch,
    first_row: int,
    left: int,
    optics: Optics,
    gas: DiskTables,
    stars: Stars,
    glow: Glow,
) -> None:
    bundles, blurs, layers, rough = scratch
    count = min(STRIP, optics.width - left)
    for row in range(-2, len(light)):
        rows = bundles[(row + 2) % 3], bundles[(row + 3) % 3], bundles[(row + 4) % 3]
        for lane in range(LANES):
            _aim(rows[2], lane, optics, f32(left + lane) - f32(0.5), f32(first_row + row) + f32(1.5))
        trace_bundle(rows[2], optics.observer, f32(geodesic.STEP), optics.max_steps, f32(1), f32(0))
        if row < 0:
            continue
        rough_count = 0
        for lane in range(1, count + 1):
            for channel in range(4):
                layers[lane, channel] = 0
            if _measure_blur(rows, lane, gas[0], blurs) and optics.samples > 1:
                rough[rough_count] = lane
                rough_count += 1
            else:
                _add_disk(layers, lane, f32(1), rows[1], lane, optics, gas, blurs)
        _supersample(layers, rough[:rough_count], bundles[3], left, first_row + row, optics, gas, blurs)
        for lane in range(1, count + 1):
            sky = _sky_light(rows, lane, optics, stars, glow) if layers[lane, 3] > 0 else (f32(0), f32(0), f32(0))
            for channel in range(3):
                light[row, left + lane - 1, channel] = layers[lane, channel] + layers[lane, 3] * sky[channel]


@inline_kernel
def _aim(bundle: Floats32, lane: int, optics: Optics, x: f32, y: f32) -> None:
    """Point a ray through a place given in pixels from the picture's top left corner."""
    bundle[RIGHT + lane] = (x - f32(0.5) * f32(optics.width)) * optics.pixel_width
    bundle[UP + lane] = (f32(0.5) * f32(optics.height) - y) * optics.pixel_height
    bundle[FORWARD + lane] = 1


@inline_kernel
def _crossing_u(bundle: Floats32, lane: int, order: int) -> f32:
    """1/r at a crossing. One that the ray never makes lies where the ray ends: at infinity or in the hole."""
    if f32(order) < bundle[CROSSED + lane]:
        return f32(bundle[np.uint64(crossing_at(order) + U + lane)])
    return f32(0) if bundle[FATE + lane] == f32(ESCAPED) else f32(1)


@inline_kernel
def _measure_blur(rows: Rows, lane: int, gas: DiskProfile, blurs: Floats32) -> bool:
    """Note how much ln r changes across the pixel in each image of the disk, and say if one ray is too few."""
    above, middle, below = rows
    fate = middle[FATE + lane]
    rough = (above[FATE + lane] != fate) | (below[FATE + lane] != fate)
    rough |= (middle[FATE + lane - 1] != fate) | (middle[FATE + lane + 1] != fate)
    crossed = max(middle[CROSSED + lane - 1], middle[CROSSED + lane], middle[CROSSED + lane + 1])
    for order in range(min(int(max(crossed, above[CROSSED + lane], below[CROSSED + lane])), CROSSINGS)):
        u = _crossing_u(middle, lane, order)
        left, right = _crossing_u(middle, lane - 1, order), _crossing_u(middle, lane + 1, order)
        up, down = _crossing_u(above, lane, order), _crossing_u(below, lane, order)
        least, most = min(u, left, right, up, down), max(u, left, right, up, down)
        blur = np.sqrt((right - left) ** 2 + (down - up) ** 2) / (most + least + f32(1e-12))
        blurs[lane, order] = blur
        on_disk = (most > gas.outer_u) & (least < gas.inner_u)
        rough |= on_disk & (blur > f32(disk.ROUGH_SHARE) * gas.log_span)
    return bool(rough)


@ray_kernel
def _supersample(
    layers: Floats32,
    pixels: Ints,
    bundle: Floats32,
    left: int,
    row: int,
    optics: Optics,
    gas: DiskTables,
    blurs: Floats32,
) -> None:
    """Average the disk over many rays in each of these pixels."""
    total, share = len(pixels) * optics.samples, f32(1 / optics.samples)
    for first in range(0, total, LANES):
        for lane in range(LANES):
            pixel, sample = divmod(min(first + lane, total - 1), optics.samples)
            x, y = f32(left + pixels[pixel]) - f32(0.5), f32(row) + f32(0.5)
            edge_on = blurs[pixels[pixel], 0] > f32(disk.ROUGH_SHARE) * gas[0].log_span
            across, down = _sample_offset(sample, x, y, edge_on, optics)
            _aim(bundle, lane, optics, x + across, y + down)
        trace_bundle(bundle, optics.observer, f32(geodesic.STEP), optics.max_steps, f32(1), f32(0))
        for lane in range(min(LANES, total - first)):
            _add_disk(layers, pixels[(first + lane) // optics.samples], share, bundle, lane, optics, gas, blurs)


@inline_kernel
def _sample_offset(sample: int, x: f32, y: f32, edge_on: bool, optics: Optics) -> tuple[f32, f32]:
    """Rings get a row of rays across them, since they slip through a lattice at some angles and look dotted."""
    along = (f32(sample) + f32(0.5)) / f32(optics.samples) - f32(0.5)
    if edge_on:
        return along, f32((0.5 + sample * _GOLDEN) % 1 - 0.5)
    right, down = x - f32(0.5) * f32(optics.width), y - f32(0.5) * f32(optics.height)
    scale = along / np.sqrt(right * right + down * down + f32(1e-6))
    return right * scale, down * scale


@inline_kernel
def _add_disk(
    layers: Floats32,
    pixel: int,
    share: f32,
    bundle: Floats32,
    lane: int,
    optics: Optics,
    gas: DiskTables,
    blurs: Floats32,
) -> None:
    """Add a share of one ray to a pixel, front to back through the ray's crossings."""
    spin = optics.observer.spin
    for order in range(min(int(bundle[CROSSED + lane]), CROSSINGS)):
        point = crossing_at(order) + lane
        u = bundle[point + U]
        if gas[0].outer_u < u < gas[0].inner_u:
            azimuth = np.arctan2(bundle[point + Y], bundle[point + X]) + bundle[point + PSI]
            shift = redshift(u, spin, bundle[ENERGY + lane], bundle[LAMBDA + lane])
            red, green, blue, opacity = disk_light(gas, spin, u, azimuth, shift, blurs[pixel, order])
            weight = share * ring_gain(order, np.cos(azimuth) * optics.observer.sin_theta)
            layers[pixel, 0] += weight * red
            layers[pixel, 1] += weight * green
            layers[pixel, 2] += weight * blue
            share *= f32(1) - opacity
    if bundle[FATE + lane] == f32(ESCAPED):
        layers[pixel, 3] += share


@inline_kernel
def _sky_light(rows: Rows, lane: int, optics: Optics, stars: Stars, glow: Glow) -> Triple32:
    above, middle, below = rows
    if middle[FATE + lane] != f32(ESCAPED):  # only some of the pixel's extra rays escaped, and they see it all
        return glow_light(glow, (f32(1), f32(0), f32(0)), _WHOLE_SKY, _WHOLE_SKY)
    sky = middle[SKY + X + lane], middle[SKY + Y + lane], middle[SKY + Z + lane]
    across, down = _sky_change(middle, lane - 1, middle, lane + 1), _sky_change(above, lane, below, lane)
    slant = f32(1) + middle[RIGHT + lane] ** 2 + middle[UP + lane] ** 2
    flat_area = optics.pixel_width * optics.pixel_height / (slant * np.sqrt(slant))
    star = star_light(stars, sky, across, down, optics.star_spot, optics.star_gain, flat_area)
    red, green, blue = glow_light(glow, sky, across, down)
    return red + star[0], green + star[1], blue + star[2]


@inline_kernel
def _sky_change(before: Floats32, first: int, after: Floats32, last: int) -> Triple32:
    """The change of direction in a pixel, from its two neighbours. Beside the shadow it is the whole sky."""
    if before[FATE + first] != f32(ESCAPED) or after[FATE + last] != f32(ESCAPED):
        return _WHOLE_SKY
    return (
        f32(0.5) * (after[SKY + X + last] - before[SKY + X + first]),
        f32(0.5) * (after[SKY + Y + last] - before[SKY + Y + first]),
        f32(0.5) * (after[SKY + Z + last] - before[SKY + Z + first]),
    )
