"""The light of the accretion disk. disk.glsl is the same in GLSL, and takes the same tables.

The gas is a black body at g T, where g is the full redshift factor; that alone beams the approaching side.
Its visible radiance spans more than a million to one, so brightness goes through a film-like power law.
"""

import functools
import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy import float32 as f32
from numpy.typing import NDArray

from gravwell.engine.astro.blackbody import LUMINANCE, blackbody_radiance
from gravwell.engine.numerics.arrays import Floats, Floats32
from gravwell.systems.lensing.bundle import inline_kernel
from gravwell.systems.lensing.camera import Observer

INNER_KELVIN, OUTER_KELVIN = 11_000.0, 1_800.0

COLDEST, HOTTEST, PALETTE_SIZE = 400.0, 100_000.0, 512  # the palette is even in log temperature
_FILM_POWER = 0.46
_WHITE_KELVIN = 8000.0  # the film's white balance
_SATURATION = 1.1
_THIN_WITHIN = 4.8  # GM/c^2: gas any nearer would hide the photon ring
RING_GAIN = 3.5  # how much brighter the film makes the photon ring, which is otherwise lost in the disk
_KEY = 0.3  # the mean light of a disk seen face on; tilted, it is smaller and may blaze more

STREAK_SIZE = (1024, 256)  # texels over STREAK_SPAN in ln r, and round the disk
STREAK_SPAN = 2.0
STREAK_WAVES = ((7.0, 3.0), (20.0, 5.0), (55.0, 9.0), (150.0, 20.0))  # of each octave, in those directions
STREAK_STRENGTHS = (0.55, 0.55, 0.5, 0.42)
STREAK_RANGE = 8.0  # standard deviations between a texel of 0 and one of 255
STILL_AGE = 20.0  # how long the streaks of a still picture have been sheared, in GM/c^3
HEAT_CONTRAST = 0.09  # the change of ln T for one standard deviation of the streaks
GLOW_CONTRAST = 0.16  # and that of ln brightness, which keeps them visible on the blazing side
ROUGH_SHARE = 0.12  # of the disk's span in ln r: an image that changes more in a pixel needs more rays


class DiskProfile(NamedTuple):
    """A Disk, as the kernels and shaders need it. u is 1/r."""

    inner_u: f32
    outer_u: f32
    log_inner: f32
    log_span: f32
    thin_share: f32  # of that span, over which the gas thickens
    late_cooling: f32  # at 0, T is a power of r; above that, it stays hot through the thin gas
    gain: f32


@dataclass(frozen=True)
class Disk:
    """Radii are in GM/c^2."""

    inner: float
    outer: float

    def profile(self, observer: Observer) -> DiskProfile:
        tilt = math.sin(math.radians(observer.inclination))
        log_span = math.log(self.outer / self.inner)
        thin_share = min(max(math.log(_THIN_WITHIN / self.inner) / log_span, 0.16), 0.6)
        late_cooling = 1.8 * thin_share - 0.65
        gain = _KEY * (1 + 0.8 * tilt**2) / self._metered_brightness(observer, late_cooling)
        shape = 1 / self.inner, 1 / self.outer, math.log(self.inner), log_span, thin_share, late_cooling, gain
        return DiskProfile._make(map(f32, shape))

    def _metered_brightness(self, observer: Observer, late_cooling: float) -> float:
        """A light meter, from a rough estimate of the redshift. It is smooth, so the picture never pumps."""
        outward = (np.arange(16)[:, None] + 0.5) / 16
        azimuth = 2 * np.pi * (np.arange(24) + 0.5) / 24
        r = self.inner * (self.outer / self.inner) ** outward
        a, tilt = abs(observer.spin), math.sin(math.radians(observer.inclination))
        approach = tilt * np.sin(azimuth)
        speed = np.minimum(r**-0.5, 0.6) * approach
        dilation = np.sqrt(np.maximum(1 - 3 / r + 2 * a * r**-1.5, 0)) / (1 + a * r**-1.5)
        shift = dilation / (1 - speed) / max(float(observer.viewpoint().lapse), 1e-3)
        kelvin = INNER_KELVIN * (OUTER_KELVIN / INNER_KELVIN) ** (outward * (1 - late_cooling * (1 - outward)))
        brightness = np.interp(shift * kelvin, _temperatures(), palette() @ LUMINANCE)
        gap = r**2 + observer.distance**2 - 2 * r * observer.distance * tilt * np.cos(azimuth)
        solid_angle = r**2 / (gap + r**2 / 4)
        return float(np.average(brightness, weights=solid_angle))


NO_DISK = Disk(0.5, 0.9)  # inside every horizon, where no ray goes


def _temperatures() -> Floats:
    return np.geomspace(COLDEST, HOTTEST, PALETTE_SIZE)


@functools.cache
def palette() -> Floats32:
    """Black-body light from COLDEST to HOTTEST, (PALETTE_SIZE, 3), as the film records it."""
    radiance = blackbody_radiance(_temperatures())
    luminance = (radiance @ LUMINANCE)[:, None]
    colour = (radiance / blackbody_radiance(_WHITE_KELVIN)) ** _SATURATION
    colour /= (colour @ LUMINANCE)[:, None]
    recorded = colour * (luminance / (blackbody_radiance(INNER_KELVIN) @ LUMINANCE)) ** _FILM_POWER
    return np.ascontiguousarray(recorded, dtype=f32)


@functools.cache
def streaks() -> NDArray[np.uint8]:
    """Four octaves of turbulence, (ln r, azimuth, 4)."""
    rng = np.random.default_rng(1)
    octaves = np.stack([_tiling_noise(rng, STREAK_SIZE, waves) for waves in STREAK_WAVES], axis=-1)
    return np.asarray(np.rint(255 * np.clip(0.5 + octaves / STREAK_RANGE, 0, 1)), dtype=np.uint8)


DiskTables = tuple[DiskProfile, Floats32, NDArray[np.uint8]]  # the last two are the palette and the streaks


@inline_kernel
def smoothstep(start: f32, end: f32, value: f32) -> f32:
    t = min(max((value - start) / (end - start), f32(0)), f32(1))
    return t * t * (f32(3) - f32(2) * t)


@inline_kernel
def disk_light(tables: DiskTables, spin: f32, u: f32, azimuth: f32, shift: f32, blur: f32) -> tuple[f32, f32, f32, f32]:
    """Premultiplied colour and opacity at 1/r = u. `blur` is the change of ln r across the pixel."""
    disk, colours, pattern = tables
    log_radius = -np.log(u)
    outward = max((log_radius - disk.log_inner) / disk.log_span, f32(0))
    kepler = u * np.sqrt(u)
    turned = f32(STILL_AGE) * kepler / (f32(1) + abs(spin) * kepler)
    with_hole = azimuth if spin >= f32(0) else -azimuth
    turbulence = _turbulence(pattern, log_radius, with_hole - turned, blur)

    inside, outside = smoothstep(f32(0), disk.thin_share, outward), smoothstep(f32(1), f32(0.6), outward)
    clumps = np.exp(turbulence * (f32(0.35) + f32(0.5) * outward))
    depth = f32(5) * inside * (f32(0.08) + inside * inside) * outside * outside * clumps
    filled = f32(1) - f32(1) / (f32(1) + depth + f32(0.5) * depth * depth)
    # The inner gas hides little of what is behind it, so that the photon ring shows all the way round.
    opacity = filled * (f32(2) - filled) * smoothstep(f32(0.7), f32(1.5), outward / disk.thin_share)

    cooled = outward * (f32(1) - disk.late_cooling * (f32(1) - outward))
    log_kelvin = f32(math.log(INNER_KELVIN)) - f32(math.log(INNER_KELVIN / OUTER_KELVIN)) * cooled
    log_kelvin += f32(HEAT_CONTRAST) * turbulence + np.log(max(shift, f32(1e-6)))
    place = (log_kelvin - f32(math.log(COLDEST))) * f32((PALETTE_SIZE - 1) / math.log(HOTTEST / COLDEST))
    place = min(max(place, f32(0)), f32(PALETTE_SIZE - 1.001))
    cooler = np.uint32(place)
    hotter = cooler + np.uint32(1)
    glow = disk.gain * filled * np.exp(f32(GLOW_CONTRAST) * turbulence)
    hot = (place - f32(cooler)) * glow
    cool = glow - hot
    red = cool * colours[cooler, 0] + hot * colours[hotter, 0]
    green = cool * colours[cooler, 1] + hot * colours[hotter, 1]
    blue = cool * colours[cooler, 2] + hot * colours[hotter, 2]
    return red, green, blue, opacity


@inline_kernel
def ring_gain(order: int, towards_camera: f32) -> f32:
    """For light that has gone round the hole. At a ray's second crossing, that is on the camera's side."""
    round_hole = f32(0) if order == 0 else smoothstep(f32(-0.9), f32(0.3), towards_camera) if order == 1 else f32(1)
    return f32(1) + f32(RING_GAIN - 1) * round_hole


@inline_kernel
def _turbulence(pattern: NDArray[np.uint8], log_radius: f32, azimuth: f32, blur: f32) -> f32:
    """The sum of the octaves that the pixel can resolve, with a standard deviation of about 1."""
    rows, columns = STREAK_SIZE
    down = log_radius * f32(rows / STREAK_SPAN) - f32(0.5)
    across = azimuth * f32(columns / (2 * np.pi)) - f32(0.5)
    row, column = int(np.floor(down)), int(np.floor(across))
    lower, further = down - f32(row), across - f32(column)
    top, bottom = row & (rows - 1), (row + 1) & (rows - 1)
    left, right = column & (columns - 1), (column + 1) & (columns - 1)
    total = f32(0)
    for octave in range(4):
        above = _mix(f32(pattern[top, left, octave]), f32(pattern[top, right, octave]), further)
        below = _mix(f32(pattern[bottom, left, octave]), f32(pattern[bottom, right, octave]), further)
        noise = (_mix(above, below, lower) * f32(1 / 255) - f32(0.5)) * f32(STREAK_RANGE)
        resolved = smoothstep(f32(0.7), f32(0.15), blur * f32(STREAK_WAVES[octave][0] / STREAK_SPAN))
        total += f32(STREAK_STRENGTHS[octave]) * resolved * noise
    return total


@inline_kernel
def _mix(first: f32, second: f32, share: f32) -> f32:
    return first + share * (second - first)


def _tiling_noise(rng: np.random.Generator, shape: tuple[int, int], waves: tuple[float, float]) -> Floats:
    """Noise of unit variance that wraps both ways, with about `waves` waves down it and across it."""
    down = np.fft.fftfreq(shape[0], 1 / shape[0])[:, None] / waves[0]
    across = np.fft.rfftfreq(shape[1], 1 / shape[1]) / waves[1]
    frequency = np.hypot(down, across)
    spectrum = np.fft.rfft2(rng.normal(size=shape)) * frequency * np.exp(-np.minimum(frequency**2, 50))
    noise = np.fft.irfft2(spectrum, shape)
    return noise / float(noise.std())
