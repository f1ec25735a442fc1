"""Many small bodies that circle a globe in one plane are drawn as a ring: a sheet, with a speck for each of them."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from gravwell.engine.astro.rotation import equator_axes
from gravwell.engine.gfx.reference import unit
from gravwell.systems.render.colors import GAMMA, PARTICLE, PLANET
from gravwell.systems.render.planets.rings import grooves

if TYPE_CHECKING:
    from gravwell.engine.gfx.frame import Frame
    from gravwell.engine.numerics.arrays import Floats, Ints

FEWEST = 100
REACH = 10.0  # in the planet's radii
_LARGEST = 0.1  # of the planet's radius: anything larger is a moon
_LEAST_SPREAD = 0.1  # and bodies that keep closer together are one pile
_BALL_PIXELS = 6.0  # a planet of more is drawn as itself
_MOST_SAMPLED = 20_000
_ANNULI, _SECTORS = 384, 96  # the first are evenly spaced in the logarithm of the radius, from 1 to REACH
_TYPICAL_DEPTH = 0.22  # the bodies are a sample of the ring, so their own cross-section says nothing
_ICE = 0.8, 0.68, 0.52


@dataclass(frozen=True)
class RingParticles:
    rows: Ints
    axes: Floats
    """Of the ring's plane, as rows, in view space."""
    specks: dict[str, Floats]
    """For speck.vert, of a sample of the bodies."""
    sheet: Floats
    """Colour and optical depth, by sector and annulus."""
    span: tuple[float, float]
    """The radii between which the sheet is not empty."""
    speck_opacity: float

    @classmethod
    def round(cls, frame: Frame, row: int, radius: float) -> RingParticles | None:
        """Of the planet in this row, which is drawn with this radius. Lengths in the result are in such radii."""
        snapshot, camera = frame.snapshot, frame.camera
        offsets = (snapshot.positions - snapshot.positions[row]) / radius
        squares = np.einsum("ij,ij->i", offsets, offsets)
        rows = np.flatnonzero((squares > 1) & (squares < REACH**2))
        kinds, radii = snapshot.kinds[rows], snapshot.radii[rows] * frame.body_scale
        is_small = radii * camera.focal_length < _BALL_PIXELS * camera.distance
        is_grain = ((kinds == PARTICLE) | ((kinds == PLANET) & is_small)) & (radii < _LARGEST * radius)
        rows = rows[is_grain & (snapshot.ids[rows] != frame.selected)]
        if len(rows) < FEWEST:
            return None
        sample = rows[snapshot.ids[rows] % math.ceil(len(rows) / _MOST_SAMPLED) == 0]
        sample = sample[np.argsort(-offsets[sample] @ camera.axes[2])]
        poles = unit(np.cross(offsets[sample], snapshot.velocities[sample] - snapshot.velocities[row]))
        pole = poles.sum(axis=0) / max(len(sample), 1)
        strength = min((math.hypot(*pole) - 0.95) / 0.04, len(rows) / FEWEST - 1, 1)  # so that it fades in
        strength = min(strength, math.sqrt(offsets[sample].var(axis=0).sum()) / _LEAST_SPREAD - 1) if len(sample) else 0
        if not strength > 0:
            return None
        axes = np.array(equator_axes(pole))
        colors = np.where(np.isnan(snapshot.colors[sample]), _ICE, snapshot.colors[sample] ** GAMMA)
        sizes = snapshot.radii[sample] * (frame.body_scale / radius)
        specks = {"point": offsets[sample] @ camera.axes.T, "size": sizes, "color": colors}
        sheet = _sheet(offsets[sample] @ axes.T, colors) * (1, 1, 1, strength)
        filled = np.flatnonzero(sheet[..., 3].max(axis=0) > 1e-4)
        inner, outer = REACH ** (filled[[0, -1]] / _ANNULI) if len(filled) else (1.0, 1.0)
        opacity = 1 - strength * (1 - min(25 / math.sqrt(len(sample)), 0.9))
        return cls(rows, axes @ camera.axes.T, specks, sheet, (inner, outer), opacity)


def _sheet(points: Floats, colors: Floats) -> Floats:
    """Smoothed just enough to hide the noise of counting. It varies round the ring as far as the bodies truly do."""
    count, (x, y, _) = len(points), points.T
    place, turn = np.log(np.hypot(x, y).clip(1, REACH)) / math.log(REACH), np.arctan2(y, x) / math.tau % 1
    annulus, sector = _bins(place, _ANNULI), _bins(turn, _SECTORS)
    counts = np.bincount(sector * _ANNULI + annulus, minlength=_SECTORS * _ANNULI).reshape(_SECTORS, _ANNULI)
    counts = np.minimum(counts, 2 * np.median(counts[counts > 0]))  # a moonlet of many pieces counts as a few
    radial = max(5 * float(place.std()) * _ANNULI / math.sqrt(count), 0.8)
    even = _blurred(counts.mean(axis=0), radial)
    local = _blurred(_blurred(counts, 1.3 * radial).T, max(0.8 * _SECTORS / math.sqrt(count), 0.7)).T
    unevenness = _unevenness(place, turn)
    density = (even + unevenness * (local - even)) / REACH ** (2 * np.arange(_ANNULI) / _ANNULI)
    depth = density / max(np.median(density[sector, annulus]), 1e-30)
    depth = 2 * depth**2 / (depth + 0.15) / (depth + 1)  # a clump makes no fog round it, and a lone body none at all
    depth *= _TYPICAL_DEPTH * (1 - 0.7 * unevenness)
    depth *= np.abs(np.arange(_ANNULI) - np.arange(_ANNULI).clip(annulus.min(), annulus.max())) < 4 * radial  # no wrap
    sums = _blurred(np.array([np.bincount(annulus, part, _ANNULI) for part in (*colors.T, np.ones(count))]), radial)
    tints = (np.clip(sums[:3] / (sums[3] + 1e-9), 0, 1) * grooves(_ANNULI) ** 2).T
    return np.dstack([np.broadcast_to(tints, (_SECTORS, _ANNULI, 3)), depth])


def _unevenness(place: Floats, turn: Floats) -> float:
    """From 0 to 1: how far counts in 6 annuli of 12 sectors differ by more than chance, as in an arc or an ellipse."""
    rank = np.argsort(np.argsort(place)) / len(place)
    counts = np.bincount(_bins(rank, 6) * 12 + _bins(turn, 12), minlength=72)
    variance = max(counts.var() / counts.mean() - 1.4, 0) / counts.mean()
    return float(variance / (variance + 0.05))


def _bins(shares: Floats, count: int) -> Ints:
    return np.minimum((shares * count).astype(np.int64), count - 1)


def _blurred(values: Floats | Ints, width: float) -> Floats:
    """By a Gaussian along the last axis, which wraps round."""
    kernel = np.exp(-2 * (math.pi * width * np.fft.rfftfreq(values.shape[-1])) ** 2)
    return np.maximum(np.fft.irfft(np.fft.rfft(values) * kernel), 0)
