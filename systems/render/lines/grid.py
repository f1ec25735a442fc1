"""The rubber sheet, which sinks with the potential of the bodies in view."""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from gravwell.engine.numerics.arrays import Floats, Ints
from gravwell.systems.render.colors import PLANET

if TYPE_CHECKING:
    from gravwell.engine.gfx.frame import Frame
    from gravwell.systems.render.sprites import Sprites

# Lengths are in units of the half height of the picture, at the camera's target.
_RADIUS = 2.4
_FINEST_SPACING = 0.068
_SOFTENING = 0.14
_SAG = 0.36

_POINTS_IN_LINE, _POINTS_IF_TALL = 44, 96
_TALL = 900  # pixels
_SINGLE_SOURCES = 48  # lighter bodies than these are gathered in bins
_NEGLIGIBLE = 1e-4  # of the heaviest source
_BINS = 6
_SAMPLE = 4096
_FADES = 0.07, 0.15  # a planet's radius over the picture's height


class Grid:
    def __init__(self, frame: Frame, rows: Ints, opacity: float) -> None:
        """These rows count in full; a sample stands for the rest."""
        camera = frame.camera
        points = _POINTS_IF_TALL if frame.size[1] > _TALL else _POINTS_IN_LINE  # each count has its own program
        defines = {"MOST_SOURCES": _SINGLE_SOURCES + _BINS**2, "POINTS": points, "LENSED": int(frame.lens is not None)}
        self._shader = frame.graphics.shader("render/lines/grid.vert", "render/lines/grid.frag", defines)
        if not self._shader.count:
            self._shader.load({"vertex": _ribbons(points)})

        unit = camera.size[1] / 2 / camera.focal_length  # in view space
        axes = camera.reference.axes
        middle = camera.target - axes[2] * ((camera.target - camera.anchor) @ axes[2])
        sources, rim = _potential(frame, rows, middle, unit * camera.distance)

        # Zooming out fades every other line, until the rest are the grid of twice the spacing.
        octave = math.log2(_FINEST_SPACING * unit * camera.distance)
        spacing = 2.0 ** math.ceil(octave)
        phase = (spacing - camera.reference.position_in(middle)[:2]) % (2 * spacing) - spacing
        self._vertices = 4 * points * (2 * _lines_aside(spacing / (unit * camera.distance)) + 1)
        self._uniforms = frame.uniforms | {
            "sources": np.pad(sources, ((0, defines["MOST_SOURCES"] - len(sources)), (0, 0))),
            "source_count": len(sources),
            "rim": rim,
            "sag": _SAG * frame.visuals.grid_depth,
            "radius": _RADIUS,
            "spacing": spacing / (unit * camera.distance),
            "phase": phase / (unit * camera.distance),
            "minor_opacity": min(2.2 * (math.ceil(octave) - octave), 1.0) ** 2,
            "opacity": opacity * min(0.15 + 2 * abs(float(camera.axes[2] @ axes[2])), 1.0),  # edge on, they pile up
            "sheet_to_view": unit * camera.axes @ axes.T,
            "sheet_origin": camera.to_view(middle),
        }

    def draw(self, uniforms: Mapping[str, Any]) -> None:
        self._shader.strip(self._vertices, **self._uniforms, **uniforms)


def grid_opacity(frame: Frame, sprites: Sprites) -> float:
    """The sheet has nothing to say about a planet that fills the picture."""
    if frame.camera.site:
        return 0.0
    edges = np.divide(frame.camera.size, 2 * frame.camera.focal_length) * sprites.centers[:, 2:]
    in_view = (np.abs(sprites.centers[:, :2]) < edges + 2 * sprites.radii[:, None]).all(axis=1)
    largest = sprites.pixels[in_view & (sprites.kinds == PLANET)].max(initial=0)
    return float(np.interp(largest / frame.camera.size[1], _FADES, (1, 0)))


def _lines_aside(spacing: float) -> int:
    """How many can lie on the sheet, on each side of the middle one."""
    return math.ceil(_RADIUS / max(spacing, _FINEST_SPACING)) + 1


def _ribbons(points: int) -> Floats:
    """One triangle strip, from the middle lines outwards, so that a coarse grid needs only its start.

    Each line ends on the sheet's rim, where it has no width, so the joins are unseen.
    """
    half = _lines_aside(_FINEST_SPACING)
    lines = sorted(range(-half, half + 1), key=abs)
    even = np.linspace(-1, 1, points)
    places = even * (0.4 + 0.6 * even**4)  # closer together in the middle, where the wells usually are
    line, axis, place, side = np.meshgrid(lines, (0, 1), places, (-1, 1), indexing="ij")
    return np.stack([line, place, axis, side], axis=-1).reshape(-1, 4)


def _potential(frame: Frame, rows: Ints, middle: Floats, unit: float) -> tuple[Floats, float]:
    """Sources for the shader, and the level of the rim, scaled so that the deepest well has depth 1."""
    snapshot = frame.snapshot
    stride = len(snapshot.ids) // _SAMPLE + 1
    sampled = np.ones(len(snapshot.ids), bool)
    sampled[rows] = False
    crowd = np.flatnonzero(sampled[::stride]) * stride
    masses = np.concatenate([snapshot.masses[rows], snapshot.masses[crowd] * stride])
    points = (snapshot.positions[np.concatenate([rows, crowd])] - middle) @ frame.camera.reference.axes.T / unit
    # A far heavier body outside the picture would only tilt the sheet, and flatten the wells on it.
    masses *= (snapshot.acting_G != 0) * np.clip(2 - np.linalg.norm(points, axis=1) / _RADIUS, 0, 1) ** 2

    heavy = masses > (masses.sum() / _SINGLE_SOURCES if np.count_nonzero(masses) > _SINGLE_SOURCES else 0)
    single = np.column_stack([points[heavy, :2], points[heavy, 2] ** 2, masses[heavy]])
    sources = np.concatenate([single, _binned(points[~heavy], masses[~heavy])])
    sources[:, 2] += _SOFTENING**2
    sources = sources[sources[:, 3] > _NEGLIGIBLE * sources[:, 3].max(initial=0)]
    if not len(sources):
        return sources, 0.0
    separations = np.square(sources[:, None, :2] - sources[:, :2]).sum(axis=2)
    deepest = (sources[:, 3] / np.sqrt(separations + sources[:, 2])).sum(axis=1).max()
    sources[:, 3] /= deepest
    return sources, float(sources[:, 3].sum() / _RADIUS)


def _binned(points: Floats, masses: Floats) -> Floats:
    """Each bin's centre of mass in the plane, its mean squared spread, and its mass."""
    near = (np.abs(points) < _RADIUS).all(axis=1) & (masses > 0)
    (x, y, z), masses = points[near].T, masses[near]
    column, row = ((np.tanh(along) + 1) * (_BINS / 2) // 1 for along in (x, y))
    bins = (row * _BINS + column).astype(int)
    total, *moments = (np.bincount(bins, masses * value) for value in (1, x, y, x * x + y * y + z * z))
    mean_x, mean_y, mean_square = (moment[total > 0] / total[total > 0] for moment in moments)
    spread = np.maximum(mean_square - mean_x**2 - mean_y**2, 0)
    return np.column_stack([mean_x, mean_y, spread, total[total > 0]])
