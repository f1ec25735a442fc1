"""The ellipse that each body would follow round its primary alone."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

import numpy as np

from gravwell.engine.gfx.lines import Lines
from gravwell.engine.numerics.arrays import Floats
from gravwell.engine.scene.elements import dominant_primary

if TYPE_CHECKING:
    from gravwell.engine.gfx.frame import Frame
    from gravwell.systems.render.figures import Figures

_MOST_ORBITS = 40
_BRIGHTNESS = 0.13


def orbit_lines(frame: Frame, figures: Figures) -> Lines:
    snapshot, camera = frame.snapshot, frame.camera
    rows = figures.rows
    positions, velocities, masses = snapshot.positions[rows], snapshot.velocities[rows], snapshot.masses[rows]
    ids = snapshot.ids[rows]
    ranking = np.lexsort((rows, -masses, ~np.isin(ids, list(snapshot.names)), ids != frame.selected))
    points, colors = [np.empty((0, 3))], [np.empty((0, 4))]
    for index in ranking[:_MOST_ORBITS].tolist():
        primary = dominant_primary(index, positions, velocities, masses, snapshot.G)
        if primary is None:
            continue
        total = masses[primary] + masses[index]
        offset, velocity = positions[index] - positions[primary], velocities[index] - velocities[primary]
        pixels = math.hypot(*offset) / math.dist(positions[index], camera.eye) * camera.focal_length
        ellipse = ellipse_through(offset, velocity, snapshot.G * total, int(min(24 + 6 * math.sqrt(pixels), 400)))
        if ellipse is not None and pixels > 2:
            about_barycentre = positions[index] + (ellipse - offset) * (masses[primary] / total)
            points += [camera.to_view(about_barycentre), np.full((1, 3), np.nan)]
            colors.append(np.tile([*figures.colors[index] * _BRIGHTNESS, 0], (len(ellipse) + 1, 1)))
    return Lines.chain(frame, np.concatenate(points), np.concatenate(colors), 1.0)


def ellipse_through(position: Floats, velocity: Floats, mu: float, count: int) -> Floats | None:
    """Points round the orbit from this state and back, by Lagrange's f and g; None unless it is bound."""
    r = math.hypot(*position)
    binding = 2 / r - float(velocity @ velocity) / mu if mu > 0 else 0.0
    if not binding > 0:
        return None
    a = 1 / binding
    turn = np.linspace(0, math.tau, count)[:, None]
    anomaly = turn - 0.6 * np.sin(turn)  # eccentric; closer together near the body, where the camera may be
    versine = 1 - np.cos(anomaly)
    f = 1 - a / r * versine
    g = float(position @ velocity) * a / mu * versine + r * math.sqrt(a / mu) * np.sin(anomaly)
    return np.asarray(f * position + g * velocity)
