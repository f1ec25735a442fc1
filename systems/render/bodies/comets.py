"""Comets' comas and tails. They follow from the present orbit alone, so a still shows what the window does."""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from gravwell.components import Comet
from gravwell.components.base.dimensions import LENGTH
from gravwell.engine.astro.dust import grains
from gravwell.engine.astro.units import unit_size
from gravwell.engine.gfx.lens import UNBENT
from gravwell.engine.numerics.arrays import Floats
from gravwell.systems.render.colors import STAR

if TYPE_CHECKING:
    from gravwell.engine.gfx.frame import Frame

_ION, _DUST, _COMA = np.array([[0.1, 0.33, 1.0], [1.0, 0.82, 0.55], [0.45, 1.0, 0.75]])  # linear
_ONSET = 3.0  # au, where water ice starts to sublime
_MOST_COMETS = 12
_MOST_STARS = 16
_COARSE = 8  # pixels in one of the small picture
_AGES = np.linspace(0.15, 1, 56) ** 2  # of the oldest dust's
_BETAS = np.linspace(0.06, 0.95, 14)
_OLDEST = 1.3  # radians of a circular orbit at the comet's distance
_ALONG = np.linspace(0, 1, 130) ** 1.8  # of the ion tail's length


class Comets:
    def __init__(self, frame: Frame) -> None:
        self._frame = frame
        puffs = [_puffs(frame, *active) for active in _active(frame)]
        self._puffs = np.concatenate(puffs) if puffs else None

    def draw(self, uniforms: Mapping[str, Any]) -> None:
        frame, puffs = self._frame, self._puffs
        if puffs is None:
            return
        centers, spreads = frame.camera.to_view(puffs[:, :3]), puffs[:, 3] / frame.camera.distance
        graphics, defines = frame.graphics, {"LENSED": int(uniforms["lens_image"] != UNBENT)}
        shader = graphics.shader("render/bodies/tail.vert", "render/bodies/tail.frag", defines)
        attributes = {"center": centers, "spread": spreads, "peak": puffs[:, 4:]}
        # Close up, hundreds of puffs lie over each pixel. The wide ones are summed in a small picture.
        pixels = spreads * frame.uniforms["focal_length"] / np.where(centers[:, 2] > 0, centers[:, 2], np.inf)
        wide = (pixels > 1.5 * _COARSE) & (frame.lens is None)
        if wide.any():
            haze = graphics.target("tails", (frame.size[0] // _COARSE + 1, frame.size[1] // _COARSE + 1), "f4")
            haze.clear()
            graphics.configure()
            shader.quads({name: values[wide] for name, values in attributes.items()}, **frame.uniforms)
            frame.use_target()
            graphics.configure(depth_test=True)
            forward = float(np.median(centers[wide, 2]))
            graphics.screen_shader("render/bodies/haze.frag").fill(haze=haze.texture, forward=forward)
        graphics.configure(depth_test=True)
        shader.quads({name: values[~wide] for name, values in attributes.items()}, **frame.uniforms, **uniforms)


def _active(frame: Frame) -> list[tuple[Comet, int, int, float]]:
    """The most active comets, each with its row, the row of its brightest star, and its onset."""
    snapshot, comets = frame.snapshot, frame.snapshot.having(Comet)
    if not comets or not len(stars := np.flatnonzero(snapshot.kinds == STAR)):
        return []
    stars, ids = stars[np.argsort(-snapshot.masses[stars], kind="stable")[:_MOST_STARS]], list(comets)
    rows = snapshot.ids.searchsorted(ids)
    ranges = np.linalg.norm(snapshot.positions[rows, None] - snapshot.positions[stars], axis=2)
    ranges[ranges == 0] = np.inf
    brightest = np.argmax(snapshot.masses[stars] / ranges**2, axis=1)
    usual = _ONSET * (unit_size("au", LENGTH, snapshot.units) if snapshot.units else 1)
    ranges = ranges[np.arange(len(rows)), brightest]
    chosen = [(comets[ids[k]], k) for k in np.argsort(ranges, kind="stable")[: 4 * _MOST_COMETS]]
    found = [(comet, int(rows[k]), int(stars[brightest[k]]), comet.onset or usual, ranges[k]) for comet, k in chosen]
    return [(comet, row, star, onset) for comet, row, star, onset, far in found if far < onset][:_MOST_COMETS]


def _activity(distances: Floats | float, onset: float) -> Floats:
    """From nothing at the onset to 1 at a third of it, and levelling off at 1.5."""
    return np.asarray(1.5 * np.maximum(1 - np.asarray(distances) / onset, 0))


def _puffs(frame: Frame, comet: Comet, row: int, star: int, onset: float) -> Floats:
    """(N, 7): the position, spread and peak colour of each."""
    snapshot = frame.snapshot
    nucleus, origin = snapshot.positions[row], snapshot.positions[star]
    offset, velocity = nucleus - origin, snapshot.velocities[row] - snapshot.velocities[star]
    distance, mu = math.hypot(*offset), snapshot.G * float(snapshot.masses[star])
    activity = float(_activity(distance, onset))
    length = 0.6 * activity * math.sqrt(distance * onset / 3)

    sizes = length * np.array([0.0005, 0.0015, 0.004, 0.01])
    parts = [_rows(nucleus, sizes, activity * np.array([0.6, 0.4, 0.25, 0.06]), _COMA)]
    spreads = length * (0.0025 + 0.016 * _ALONG)
    share = np.gradient(_ALONG) * length / spreads  # so that their spacing does not show in the brightness
    peaks = 0.45 * comet.ion * activity * share * (1 - _ALONG) ** 1.5 / (1 + 5 * _ALONG)
    parts.append(_rows(nucleus + offset * (_ALONG * length / distance)[:, None], spreads, peaks, _ION))
    if mu > 0 and comet.dust:
        oldest = _OLDEST * math.sqrt(distance**3 / mu)
        with np.errstate(all="ignore"):  # dust that has gone through the star is lost
            places, origins = grains(mu, offset, velocity, _AGES * oldest, _BETAS)
        made = _activity(np.linalg.norm(origins, axis=1), onset) * np.gradient(_AGES) * (1 - _AGES) ** 1.5
        gaps = np.maximum(*(np.linalg.norm(np.gradient(places, axis=axis), axis=2) for axis in (0, 1)))
        spreads = np.maximum(gaps, distance * (0.002 + 0.022 * _AGES)[:, None])
        amounts = made[:, None] * _BETAS * (1.05 - _BETAS) * (_AGES[:, None] + 0.01) ** 1.7
        parts.append(_rows(origin + places, spreads, 0.012 * comet.dust * amounts * (distance / spreads) ** 2, _DUST))
    table = np.concatenate(parts)
    return np.asarray(table[np.isfinite(table).all(axis=1)])


def _rows(positions: Floats, spreads: Floats, peaks: Floats, color: Floats) -> Floats:
    places = np.broadcast_to(positions, (*spreads.shape, 3))
    return np.concatenate([places, spreads[..., None], peaks[..., None] * color], axis=-1).reshape(-1, 7)
