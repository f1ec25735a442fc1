"""From linear light to a picture: the bloom and tone curve of the GL renderer, on the CPU."""

import functools

import numpy as np
from numpy import float32 as f32
from numpy.typing import NDArray

from gravwell.engine.numerics.arrays import Floats32
from gravwell.systems.lensing.bundle import inline_kernel, ray_kernel

BLOOM_SHARE = 0.12
_BLOOM_WIDTHS = 1 / np.array([180, 90, 45, 22, 11])  # standard deviations, over the picture's height
_WHITE, _CURVE_SIZE = 12.0, 4096  # the tone curve is a table, even in the square root of the light


def bloom(light: Floats32) -> Floats32:
    """The mean of several Gaussian blurs of a small picture."""
    height, width = light.shape[:2]
    margin = height // 4 + 1
    padded = np.pad(light, [(margin, margin), (margin, margin), (0, 0)], mode="edge")
    frequency = np.hypot(np.fft.fftfreq(padded.shape[0])[:, None], np.fft.rfftfreq(padded.shape[1]))
    response = np.exp(-np.minimum(2 * (np.pi * frequency[..., None] * height * _BLOOM_WIDTHS) ** 2, 50))
    spectrum = np.fft.rfft2(padded, axes=(0, 1)) * response.mean(axis=-1, keepdims=True, dtype=f32)
    blurred = np.fft.irfft2(spectrum, padded.shape[:2], axes=(0, 1))
    return np.ascontiguousarray(blurred[margin : margin + height, margin : margin + width].clip(0), dtype=f32)


def develop(light: Floats32, halo: Floats32, first_row: int, height: int, exposure: float) -> NDArray[np.uint8]:
    """Some rows of a picture of this height, with the whole picture's small `halo` added."""
    pixels = np.empty(light.shape, np.uint8)
    _develop(pixels, light, halo, first_row, height, f32(exposure), _tone_curve())
    return pixels


@functools.cache
def _tone_curve() -> Floats32:
    light = _WHITE * np.linspace(0, 1, _CURVE_SIZE) ** 2
    return np.asarray(255 * (-np.expm1(-light)) ** (1 / 2.2), dtype=f32)


@ray_kernel
def _develop(
    pixels: NDArray[np.uint8],
    light: Floats32,
    halo: Floats32,
    first_row: int,
    height: int,
    exposure: f32,
    curve: Floats32,
) -> None:
    width = light.shape[1]
    for row in range(len(light)):
        top, bottom, lower = _neighbours(first_row + row, height, halo.shape[0])
        for column in range(width):
            left, right, further = _neighbours(column, width, halo.shape[1])
            for channel in range(3):
                above = halo[top, left, channel] * (f32(1) - further) + halo[top, right, channel] * further
                below = halo[bottom, left, channel] * (f32(1) - further) + halo[bottom, right, channel] * further
                total = exposure * (light[row, column, channel] + above + lower * (below - above))
                place = np.sqrt(min(max(total * f32(1 / _WHITE), f32(0)), f32(1))) * f32(_CURVE_SIZE - 1)
                pixels[row, column, channel] = np.uint8(curve[np.uint32(place + f32(0.5))] + f32(0.5))


@inline_kernel
def _neighbours(pixel: int, pixels: int, texels: int) -> tuple[np.uint32, np.uint32, f32]:
    """The two texels either side of a pixel's centre, and the second one's share."""
    place = max((f32(pixel) + f32(0.5)) * f32(texels / pixels) - f32(0.5), f32(0))
    return np.uint32(place), np.uint32(min(int(place) + 1, texels - 1)), place - np.floor(place)
