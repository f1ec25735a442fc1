"""The colour of each body: its own, its kind's, or one that shows its speed, mass or Doppler shift."""

from __future__ import annotations

import functools
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from gravwell.components import Temperature
from gravwell.components.base.dimensions import MASS, SPEED
from gravwell.components.base.fields import parse_color
from gravwell.components.render import KINDS
from gravwell.engine.astro.blackbody import blackbody_rgb
from gravwell.engine.astro.main_sequence import main_sequence_kelvin
from gravwell.engine.astro.units import describe, unit_size
from gravwell.engine.gfx.reference import unit
from gravwell.engine.numerics.arrays import Bools, Floats, Floats32, Ints

if TYPE_CHECKING:
    from gravwell.engine.gfx.frame import Frame
    from gravwell.engine.world.snapshot import Snapshot
    from gravwell.systems.render.gauges import Gauges

PLANET, STAR, NEUTRON_STAR, BLACK_HOLE, PARTICLE = map(
    KINDS.index, ("planet", "star", "neutron_star", "black_hole", "particle")
)
GAMMA = 2.2
SHADES = 64  # default colours of each kind, chosen by id

_WHITE_BALANCE = 1.0, 1.0, 0.77  # makes the Sun pale yellow, since a pure white one looks wrong
_COOLEST, _HOTTEST = 1000.0, 50_000.0  # kelvin; beyond these the colour hardly changes
_HEAVIEST_STAR = 300.0  # in Suns; anything heavier in a crowd stands for many stars
_SAMPLE = 4096
_PLANET_COLORS = "#d9a066", "#5b9cf5", "#e0704f", "#6fd0c0", "#c9b8f0", "#e8cf8a", "#8fce74", "#e88fb0"
_HEAT_RAMP = "#4a3bd0", "#b13fc0", "#f25c66", "#ffae3c", "#fff6b0"
_DOPPLER_RAMP = "#2060ff", "#4488ff", "#70b0ff", "#dcdcdc", "#ff8868", "#ff5038", "#ff2418"


def scattered(ids: Any) -> Any:
    """From 0 to 1, evenly and far apart for neighbours: multiples of the golden ratio."""
    return ids * 0.618034 % 1


def linear(color: str) -> Floats:
    return np.power(parse_color(color), GAMMA)


@functools.cache
def default_colors() -> Floats32:
    """sRGB, by kind and shade."""
    colors = np.empty((len(KINDS), SHADES, 3), np.float32)
    shares = scattered(np.arange(SHADES))
    colors[PLANET] = np.resize([parse_color(color) for color in _PLANET_COLORS], (SHADES, 3))
    colors[STAR] = blackbody_rgb(3200 * 4.5**shares) ** (1 / GAMMA)
    colors[NEUTRON_STAR] = 0.62, 0.78, 1.0
    colors[BLACK_HOLE] = 1.0, 0.62, 0.3
    colors[PARTICLE] = blackbody_rgb(3400 * 6.0**shares) ** (1 / GAMMA)
    return colors


@dataclass(frozen=True)
class Legend:
    title: str
    low: str
    high: str
    ramp: Floats32


class Palette:
    def __init__(self, frame: Frame, gauges: Gauges) -> None:
        self._frame, self._mode = frame, frame.visuals.color_by
        self.legend: Legend | None = None
        snapshot = frame.snapshot
        if self._mode == "body" or not len(snapshot.ids):
            return
        sample = self._values(slice(None, None, len(snapshot.ids) // _SAMPLE + 1))
        if self._mode == "mass":
            massive = sample[sample > 0] if sample.any() else np.ones(1)
            self._range = float(massive.min()), float(max(snapshot.masses.max(), massive.max()))
        else:
            top = gauges.steady(self._mode, float(np.quantile(np.abs(sample), 0.95)))
            self._range = (-top if self._mode == "doppler" else 0.0), top
        low, high = (describe(end, MASS if self._mode == "mass" else SPEED, snapshot.units) for end in self._range)
        title = "speed away from the camera" if self._mode == "doppler" else self._mode
        self.legend = Legend(title, low, high, _ramp(_DOPPLER_RAMP if self._mode == "doppler" else _HEAT_RAMP))

    def chosen(self, rows: Ints | slice) -> Floats32:
        """sRGB, with NaN where the body's kind is to choose."""
        if self.legend is None:
            return self._frame.snapshot.colors[rows]
        values, (low, high) = self._values(rows), self._range
        if self._mode == "mass":
            values, low, high = np.log(np.maximum(values, low)), np.log(low), np.log(high)
        place = np.clip(np.nan_to_num((values - low) / (high - low or 1)), 0, 1)
        return np.asarray(self.legend.ramp[(place * (len(self.legend.ramp) - 1)).astype(int)])

    def linear(self, rows: Ints) -> Floats:
        snapshot, chosen = self._frame.snapshot, self.chosen(rows)
        defaults = default_colors()[snapshot.kinds[rows], snapshot.ids[rows] % SHADES]
        chosen = self._with_stars(chosen, rows, np.isnan(chosen[:, 0]) & (snapshot.kinds[rows] == STAR))
        return np.asarray(np.where(np.isnan(chosen), defaults, chosen).astype(float) ** GAMMA)

    def of_crowd(self, rows: slice) -> Floats32:
        """As `chosen`, with the colours of stars where the scene says enough for them to be real ones."""
        snapshot, chosen = self._frame.snapshot, self.chosen(rows)
        known, stars = snapshot.having(Temperature), snapshot.kinds[rows] == STAR
        if not ((snapshot.units or known) and stars.any()):
            return chosen
        real = np.isin(snapshot.ids[rows], list(known))
        if snapshot.units:
            real |= snapshot.masses[rows] < _HEAVIEST_STAR * unit_size("Msun", MASS, snapshot.units)
        return self._with_stars(chosen, np.arange(len(snapshot.ids))[rows], stars & real & np.isnan(chosen[:, 0]))

    def _with_stars(self, colors: Floats32, rows: Ints, stars: Bools) -> Floats32:
        if stars.any():
            colors, kelvin = colors.copy(), _star_kelvin(self._frame.snapshot, rows[stars])
            colors[np.flatnonzero(stars)[np.isfinite(kelvin)]] = _star_colors(kelvin[np.isfinite(kelvin)])
        return colors

    def _values(self, rows: Ints | slice) -> Floats:
        snapshot, camera = self._frame.snapshot, self._frame.camera
        if self._mode == "mass":
            return snapshot.masses[rows]
        positions, velocities = snapshot.positions[rows], snapshot.velocities[rows]
        if self._mode == "speed":
            return np.asarray(np.linalg.norm(velocities - camera.reference.velocity_at(positions), axis=1))
        relative = velocities - camera.rest_velocity(positions)
        return np.asarray(np.einsum("ij,ij->i", relative, unit(positions - camera.eye)))


@functools.cache
def _ramp(stops: tuple[str, ...]) -> Floats32:
    channels = np.transpose([parse_color(stop) for stop in stops])
    places = np.linspace(0, len(stops) - 1, 256)
    return np.stack([np.interp(places, range(len(stops)), channel) for channel in channels], 1, dtype=np.float32)


def _star_kelvin(snapshot: Snapshot, rows: Ints) -> Floats:
    """Their own temperatures or else the main sequence's, and NaN for a star with neither one nor a mass.

    Without units, the scene's average star is a Sun.
    """
    if snapshot.units:
        sun = unit_size("Msun", MASS, snapshot.units)
    else:
        sun = float(snapshot.masses[snapshot.kinds == STAR].mean()) or 1.0
    kelvin = np.where(snapshot.masses[rows] > 0, main_sequence_kelvin(snapshot.masses[rows] / sun), np.nan)
    if known := snapshot.having(Temperature):
        ids = snapshot.ids[rows]
        own = np.flatnonzero(np.isin(ids, list(known)))
        kelvin[own] = [known[body].kelvin for body in ids[own].tolist()]
    return kelvin


def _star_colors(kelvin: Floats) -> Floats32:
    """sRGB."""
    steps = np.log(np.clip(kelvin, _COOLEST, _HOTTEST) / _COOLEST) / np.log(_HOTTEST / _COOLEST)
    return np.asarray(_star_ramp()[np.rint(steps * (len(_star_ramp()) - 1)).astype(int)])


@functools.cache
def _star_ramp() -> Floats32:
    light = blackbody_rgb(np.geomspace(_COOLEST, _HOTTEST, 512)) * _WHITE_BALANCE
    return np.asarray((light / light.max(axis=1, keepdims=True)) ** (1 / GAMMA), np.float32)
