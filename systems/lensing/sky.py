"""The sky as a bent ray sees it. sky.glsl is the same in GLSL.

A star is a point, so a lens moves and brightens it but cannot smear it. Each pixel looks up the star nearest
its ray, maps the offset back to the picture through the local Jacobian of the lens, and draws a round spot
there (after James, von Tunzelmann, Franklin and Thorne 2015). The diffuse glow is an ordinary mipmap.
"""

import math
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from numpy import float32 as f32
from numpy.typing import NDArray

from gravwell.engine.astro.milky_way import TO_GALACTIC, milky_way
from gravwell.engine.astro.sky import STAR_GROWTH, glow_gain, star_field
from gravwell.engine.errors import SceneError
from gravwell.engine.io.formats.maps import read_map
from gravwell.engine.numerics.arrays import Floats, Floats32, Ints
from gravwell.engine.numerics.jit import kernel
from gravwell.systems.lensing.bundle import inline_kernel

if TYPE_CHECKING:
    from PIL.Image import Image

MAX_STARS = 100_000
_LARGEST_PANORAMA = (16_384, 8192)
STAR_REACH = 0.02  # radians: the chart names a star at least this far from it, unless another is nearer
STAR_SIZE = 0.02  # in pixels, before the lens magnifies it
MAX_MAGNIFICATION = 10.0
GLOW_GAMMA = 2.0  # texels hold the square root of light
MILKY_WAY_PEAK = 0.05

CHART_SIZE = 1024
_TEXEL_ANGLE = math.sqrt(4 * math.pi) / CHART_SIZE

Triple32 = tuple[f32, f32, f32]
Stars = tuple[NDArray[np.int32], Floats32]  # the chart, and direction and colour (N + 1, 6)
# Texels of all levels; each level's start, width and height; the peak; and the turn from the hole's axes to the map's.
Glow = tuple[NDArray[np.uint8], Ints, f32, Floats32]


def chart_stars(count: int, seed: int, axes: Floats) -> Stars:
    """An octahedral map of the sphere that names the nearest star. Star 0 is black, and stands for none.

    The rows of `axes` are the map's. A bright star has a wide image, and so counts as nearer.
    """
    directions, colours = star_field(count, seed)
    directions = directions @ axes.T
    table = np.vstack([[0, 0, 0, 0, 0, 0], np.hstack([directions, colours])]).astype(f32)
    chart = np.zeros((CHART_SIZE, CHART_SIZE), np.int32)
    spacing = math.sqrt(4 * math.pi / max(count, 1))
    reach = math.ceil(1.3 * min(STAR_REACH, spacing / 2) / _TEXEL_ANGLE)
    places = (_octahedral(directions) + 1) * (CHART_SIZE / 2)
    _claim_texels(chart, np.full(chart.shape, np.inf, f32), places, colours.max(axis=1) ** -0.6, reach)
    columns, rows = np.minimum(places.astype(int), CHART_SIZE - 1).T
    owners = chart[rows, columns]
    merged = np.flatnonzero(owners != np.arange(1, count + 1))  # too close to another to be told apart
    np.add.at(table[:, 3:], owners[merged], colours[merged])
    table[merged + 1, 3:] = 0
    return chart, table


@kernel
def _claim_texels(chart: NDArray[np.int32], least_gaps: Floats32, places: Floats, weights: Floats, reach: int) -> None:
    for star in range(len(places)):
        x, y = places[star]
        for row in range(int(y) - reach, int(y) + reach + 1):
            for column in range(int(x) - reach, int(x) + reach + 1):
                gap, texel = (column + 0.5 - x) ** 2 + (row + 0.5 - y) ** 2, _wrapped_texel(row, column)
                weighted = (gap + 0.5) * weights[star]
                if gap < reach**2 and weighted < least_gaps[texel]:
                    chart[texel], least_gaps[texel] = star + 1, weighted


def _octahedral(directions: Floats) -> Floats:
    flat = directions[:, :2] / np.abs(directions).sum(axis=1, keepdims=True)
    return np.asarray(np.where(directions[:, 2:] >= 0, flat, np.copysign(1 - np.abs(flat[:, ::-1]), flat)))


@inline_kernel
def _wrapped_texel(row: int, column: int) -> tuple[int, int]:
    """Each edge of an octahedral map joins its own mirror image."""
    last = CHART_SIZE - 1
    if not 0 <= row <= last:
        row, column = last - row % CHART_SIZE, last - column
    if not 0 <= column <= last:
        row, column = last - row, last - column % CHART_SIZE
    return row, column


def milky_way_texels() -> NDArray[np.uint8]:
    light = np.minimum(milky_way() / MILKY_WAY_PEAK, 1)
    return np.asarray(np.rint(255 * light ** (1 / GLOW_GAMMA)), dtype=np.uint8)


def load_glow(panorama: Path | None, axes: Floats, fov: float) -> Glow:
    """An equirectangular picture, or else the Milky Way, with its mipmaps. The rows of `axes` are the hole's."""
    from PIL import Image

    levels = [_read_panorama(panorama) if panorama else Image.fromarray(milky_way_texels())]
    while max(levels[-1].size) > 1:
        levels.append(levels[-1].resize([(side + 1) // 2 for side in levels[-1].size], Image.Resampling.BOX))
    starts = np.cumsum([0] + [level.width * level.height for level in levels])
    texels = np.empty((starts[-1], 3), np.uint8)
    for start, end, level in zip(starts, starts[1:], levels, strict=False):
        texels[start:end] = np.asarray(level).reshape(-1, 3)
    layout = np.array([(start, *level.size) for start, level in zip(starts, levels, strict=False)])
    if panorama:
        return texels, layout, f32(1), np.eye(3, dtype=f32)
    return texels, layout, f32(MILKY_WAY_PEAK * glow_gain(fov)), (TO_GALACTIC @ axes.T).astype(f32)


def _read_panorama(path: Path) -> "Image":
    try:
        return read_map(str(path), path.read_bytes(), _LARGEST_PANORAMA)
    except OSError as error:
        raise SceneError(f"{path}: cannot read the sky: {error.strerror}") from None


@inline_kernel
def _dot(first: Triple32, second: Triple32) -> f32:
    return first[0] * second[0] + first[1] * second[1] + first[2] * second[2]


@inline_kernel
def _less(base: Triple32, scale: f32, by: Triple32) -> Triple32:
    return base[0] - scale * by[0], base[1] - scale * by[1], base[2] - scale * by[2]


@inline_kernel
def star_light(
    stars: Stars, sky: Triple32, across: Triple32, down: Triple32, spot: f32, gain: f32, flat_area: f32
) -> Triple32:
    """`across` and `down` are the changes of `sky` over one pixel, whose solid angle is `flat_area`."""
    chart, table = stars
    scale = f32(1) / (abs(sky[0]) + abs(sky[1]) + abs(sky[2]))
    x, y = sky[0] * scale, sky[1] * scale
    if sky[2] < f32(0):
        x, y = np.copysign(f32(1) - abs(y), x), np.copysign(f32(1) - abs(x), y)
    half = f32(CHART_SIZE / 2 - 0.001)
    star = chart[np.uint32((y + f32(1)) * half), np.uint32((x + f32(1)) * half)]
    if star == 0:
        return f32(0), f32(0), f32(0)

    offset = table[star, 0] - sky[0], table[star, 1] - sky[1], table[star, 2] - sky[2]
    # Giving the star a size keeps the Jacobian invertible on the Einstein ring.
    size = max(flat_area * f32(STAR_SIZE**2), f32(1e-16))
    wide, tall, skew = _dot(across, across) + size, _dot(down, down) + size, _dot(across, down)
    determinant = max(wide * tall - skew * skew, size * size)
    along, below = _dot(offset, across), _dot(offset, down)
    x, y = (tall * along - skew * below) / determinant, (wide * below - skew * along) / determinant
    miss = _less(_less(offset, x, across), y, down)
    miss = _less(miss, _dot(miss, sky), sky)  # the rest is only the curve of the sphere
    pixels_squared = x * x + y * y + _dot(miss, miss) / size
    if pixels_squared > f32(200) * spot * spot:
        return f32(0), f32(0), f32(0)
    width = spot * (f32(1) + gain * max(table[star, 3], table[star, 4], table[star, 5])) ** f32(STAR_GROWTH)
    fade = max(f32(1) - (wide + tall) * (spot * f32(1.5 / STAR_REACH)) ** 2, f32(0))
    magnification = min(flat_area / np.sqrt(determinant), f32(MAX_MAGNIFICATION))
    light = gain * fade * magnification * np.exp(-min(f32(0.5) * pixels_squared / (width * width), f32(30)))
    return light * table[star, 3], light * table[star, 4], light * table[star, 5]


@inline_kernel
def glow_light(glow: Glow, sky: Triple32, across: Triple32, down: Triple32) -> Triple32:
    texels, layout, peak, turn = glow
    sky = (
        _dot((turn[0, 0], turn[0, 1], turn[0, 2]), sky),
        _dot((turn[1, 0], turn[1, 1], turn[1, 2]), sky),
        _dot((turn[2, 0], turn[2, 1], turn[2, 2]), sky),
    )
    longitude = -np.arctan2(sky[1], sky[0]) * f32(0.5 / np.pi)
    latitude = np.arccos(min(max(sky[2], f32(-1)), f32(1))) * f32(1 / np.pi)
    covered = max(_dot(across, across), _dot(down, down)) * (f32(layout[0, 2]) * f32(1 / np.pi)) ** 2
    level = min(f32(0.5) * np.log2(covered), f32(len(layout) - 1)) if covered > f32(1) else f32(0)
    red = green = blue = f32(0)
    for index in range(int(level), int(np.ceil(level)) + 1):
        start, width, height = layout[index, 0], layout[index, 1], layout[index, 2]
        x = (longitude - np.floor(longitude)) * f32(width) - f32(0.5)
        y = latitude * f32(height) - f32(0.5)
        for corner in range(4):
            column, row = int(np.floor(x)) + (corner & 1), int(np.floor(y)) + (corner >> 1)
            weight = (f32(1) - abs(level - f32(index))) * (f32(1) - abs(x - f32(column)))
            weight *= f32(1) - abs(y - f32(row))
            column = column + width if column < 0 else column - width if column >= width else column
            texel = np.uint64(start + min(max(row, 0), height - 1) * width + column)
            red += weight * f32(texels[texel, 0])
            green += weight * f32(texels[texel, 1])
            blue += weight * f32(texels[texel, 2])
    gain = peak * f32(255**-GLOW_GAMMA)
    return gain * red * red, gain * green * green, gain * blue * blue
