"""A globe's axis, equator, parallels and meridians."""

from __future__ import annotations

import functools
from typing import TYPE_CHECKING

import numpy as np

from gravwell.engine.gfx.lines import Lines

if TYPE_CHECKING:
    from gravwell.engine.gfx.frame import Frame
    from gravwell.engine.numerics.arrays import Floats
    from gravwell.systems.render.planets.globes import Globe

SMALLEST_GRID = 25.0  # pixels of radius: below this, only the axis and the equator
_PIECES = 96
_LIFT, _AXIS = 1.003, 1.35  # in radii
_FAINT, _EQUATOR, _PRIME = (0.2, 0.24, 0.3, 0.4), (1.2, 0.25, 0.08, 0.9), (0.9, 0.7, 0.1, 0.8)
_NORTH, _SOUTH = (1.6, 1.6, 1.6, 1.0), (0.3, 0.35, 0.5, 1.0)


def graticule(frame: Frame, globe: Globe) -> Lines:
    """The near side alone, since from far away the depth buffer cannot tell it from the far side."""
    ends, colors = _segments(globe.pixels > SMALLEST_GRID)
    semi_axes = globe.radius * np.array([1, 1, globe.polar])
    eye, middles = -globe.center @ globe.axes / semi_axes, ends.mean(axis=1)
    towards = eye - middles
    passing = np.clip(-(middles * towards).sum(axis=1) / np.square(towards).sum(axis=1), 0, 1)
    shown = np.linalg.norm(middles + passing[:, None] * towards, axis=1) > 1.001
    view = globe.center + (ends[shown] * semi_axes) @ globe.axes.T
    return Lines.segments(frame, view, colors[shown, None], 1.3)


@functools.cache
def _segments(with_grid: bool) -> tuple[Floats, Floats]:
    """On the unit sphere, every 30 degrees."""
    turn, half_turn = np.linspace(-180, 180, _PIECES + 1), np.linspace(-90, 90, _PIECES // 2 + 1)
    lines = [(_on_sphere(0, turn), _EQUATOR)]
    if with_grid:
        lines += [(_on_sphere(latitude, turn), _FAINT) for latitude in (-60, -30, 30, 60)]
        lines += [(_on_sphere(half_turn, east), _FAINT if east else _PRIME) for east in range(0, 360, 30)]
    axis = np.linspace(1, _AXIS, 17)[:, None] * (0, 0, 1)
    lines += [(axis, _NORTH), (-axis, _SOUTH)]
    ends = _LIFT * np.concatenate([np.stack([points[:-1], points[1:]], axis=1) for points, _ in lines])
    return ends, np.concatenate([np.tile(color, (len(points) - 1, 1)) for points, color in lines])


def _on_sphere(latitudes: Floats | float, longitudes: Floats | float) -> Floats:
    north, east = np.radians(np.broadcast_arrays(latitudes, longitudes))
    return np.column_stack([np.cos(north) * np.cos(east), np.cos(north) * np.sin(east), np.sin(north)])
