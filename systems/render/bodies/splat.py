"""Sums the light of many bodies into an image.

A software GL takes ten times as long to draw them as points, and half floats stall when so many are added.
"""

from typing import Any, NamedTuple

import numpy as np
from numba.extending import register_jitable
from numpy.typing import NDArray

from gravwell.engine.numerics.arrays import Bools, Floats, Floats32, Ints
from gravwell.engine.numerics.jit import Function, kernel

TILE = 16  # pixels in the side of a tile, in which bodies are counted


def _helper(function: Function) -> Function:
    """It stays plain Python outside the kernel, which the window runs uncompiled until numba is free."""
    register_jitable(error_model="numpy", fastmath={"contract", "arcp"}, inline="always")(function)
    return function


class Specks(NamedTuple):
    """What decides the light of each body. All but `colors` have a row for every body."""

    ids: Ints
    kinds: NDArray[np.uint8]
    skipped: Bools
    stride: int  # one body in so many is drawn, and is that much brighter
    colors: Floats32  # sRGB, of those that are drawn, or NaN
    default_colors: Floats32  # in place of NaN, by kind and shade


class Projection(NamedTuple):
    eye: Floats
    to_view: Floats
    focal_length: float  # in pixels of the image
    nearest: float  # this, and all that follows, in view space
    farthest: float
    blockers: Floats  # (N, 4): the centres and radii of spheres that hide what is behind them


@kernel(fastmath={"contract", "arcp"})
def splat(positions: Floats, specks: Specks, projection: Projection, image: Floats32, tiles: Floats) -> None:
    """Add each body to the four pixels round it, and to its tile."""
    ids, kinds, skipped, stride, colors, default_colors = specks
    eye, to_view, focal_length, nearest, farthest, blockers = projection
    height, width = image.shape[:2]
    for index in range(len(colors)):
        row = index * stride
        dx, dy, dz = positions[row, 0] - eye[0], positions[row, 1] - eye[1], positions[row, 2] - eye[2]
        right = to_view[0, 0] * dx + to_view[0, 1] * dy + to_view[0, 2] * dz
        up = to_view[1, 0] * dx + to_view[1, 1] * dy + to_view[1, 2] * dz
        forward = to_view[2, 0] * dx + to_view[2, 1] * dy + to_view[2, 2] * dz
        x = 0.5 * (width - 1) + focal_length * right / forward
        y = 0.5 * (height - 1) + focal_length * up / forward
        if not (nearest < forward <= farthest and 0 <= x < width - 1 and 0 <= y < height - 1):
            continue
        if skipped[row] or (len(blockers) and _is_blocked(right, up, forward, blockers)):
            continue
        red, green, blue = colors[index, 0], colors[index, 1], colors[index, 2]
        if red != red:
            kind, shade = kinds[row], ids[row] % default_colors.shape[1]
            red, green = default_colors[kind, shade, 0], default_colors[kind, shade, 1]
            blue = default_colors[kind, shade, 2]
        brightness = stride * min(max(1 / forward, 0.5), 2.0) * brightness_of(ids[row])
        red, green, blue = linear(red), linear(green), linear(blue)

        column, line = np.uint64(x), np.uint64(y)  # unsigned, so that indexing need not wrap round
        east, north = x - column, y - line
        for above in range(2):
            for beside in range(2):
                share = np.float32(brightness * (east if beside else 1 - east) * (north if above else 1 - north))
                pixel = line + np.uint64(above), column + np.uint64(beside)
                image[pixel[0], pixel[1], 0] += share * red
                image[pixel[0], pixel[1], 1] += share * green
                image[pixel[0], pixel[1], 2] += share * blue
        tiles[line // np.uint64(TILE), column // np.uint64(TILE)] += brightness * (red + green + blue) / 3


@_helper
def brightness_of(body: Any) -> Any:
    """Scattered by id: many are faint, and a few bright."""
    return 0.2 + 0.2 / ((body * 40_503 & 0xFFFF) / 0x10000 + 0.02)


@_helper
def linear(value: Any) -> Any:
    """Close to value ** 2.2."""
    return value * value * (np.float32(0.8) + np.float32(0.2) * value)


@_helper
def _is_blocked(x: float, y: float, z: float, spheres: Floats) -> bool:
    """Whether the line from the eye to this point meets one of the spheres."""
    for index in range(len(spheres)):
        cx, cy, cz, radius = spheres[index, 0], spheres[index, 1], spheres[index, 2], spheres[index, 3]
        share = min(max((cx * x + cy * y + cz * z) / (x * x + y * y + z * z), 0.0), 1.0)
        if (share * x - cx) ** 2 + (share * y - cy) ** 2 + (share * z - cz) ** 2 < radius**2:
            return True
    return False
