"""The ellipse that each body would follow round its primary alone."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

import numpy as np

from gravwell.components import Debris
from gravwell.engine.astro.elements import dominant_primary
from gravwell.engine.gfx.lines import Lines
from gravwell.engine.numerics.arrays import Floats, Ints
from gravwell.systems.render.colors import PARTICLE
from gravwell.systems.render.lines.clearings import clearings
from gravwell.systems.render.sprites import UNDERFOOT

if TYPE_CHECKING:
    from gravwell.engine.gfx.frame import Frame
    from gravwell.systems.render.sprites import Sprites

_MOST_ORBITS = 40
_BRIGHTNESS = 0.13
_INK = 0.45


def orbit_lines(frame: Frame, sprites: Sprites) -> Lines:
    snapshot, camera = frame.snapshot, frame.camera
    rows = sprites.rows
    positions, velocities, masses = snapshot.positions[rows], snapshot.velocities[rows], snapshot.masses[rows]
    points, colors = [np.empty((0, 3))], [np.empty((0, 4))]
    owners: list[int] = []
    for index in _chosen(frame, sprites).tolist():
        primary = dominant_primary(index, positions, velocities, masses, snapshot.G)
        if primary is None:
            continue
        total = masses[primary] + masses[index]
        offset, velocity = positions[index] - positions[primary], velocities[index] - velocities[primary]
        pixels = math.hypot(*offset) / camera.distance / math.hypot(*sprites.centers[index]) * camera.focal_length
        count = int(min(24 + 6 * math.sqrt(pixels), 400))
        if pixels > 2 and (ellipse := ellipse_through(offset, velocity, snapshot.acting_G * total, count)) is not None:
            # About the barycentre, unless the frame of reference holds the primary still.
            share = 1.0 if camera.reference.rows == (rows[primary],) else masses[primary] / total
            points += [positions[index] + (ellipse - offset) * share, np.full((1, 3), np.nan)]
            colors.append(np.full((count + 1, 4), [*_dimmed(sprites.colors[index], frame.visuals.theme), 0]))
            owners += [rows[index]] * (count + 1)
    fades = clearings(frame, sprites, np.array(owners, dtype=np.int64))
    return Lines.chain(frame, camera.to_view(np.concatenate(points)), np.concatenate(colors), 1.0, clearings=fades)


def _dimmed(color: Floats, theme: str) -> Floats:
    """On paper, light becomes ink, and a pale colour needs as much of it as any."""
    return color * _BRIGHTNESS if theme == "dark" else (color + 1e-3) * (_INK / (color.max() + 1e-3))


def _chosen(frame: Frame, sprites: Sprites) -> Ints:
    """The selected, then the named, then the heaviest. Many particles, or debris, would be a smear, and get none."""
    snapshot = frame.snapshot
    ids = snapshot.ids[sprites.rows]
    nameless, unselected = ~np.isin(ids, list(snapshot.names)), ids != frame.selected
    ranking = np.lexsort((ids, -snapshot.masses[sprites.rows], nameless, unselected))
    if len(ranking) > _MOST_ORBITS:
        is_speck = (sprites.kinds == PARTICLE) | np.isin(ids, list(snapshot.having(Debris)))
        ranking = ranking[~(nameless & unselected & is_speck)[ranking]]
    return np.asarray(ranking[sprites.kinds[ranking] != UNDERFOOT][:_MOST_ORBITS])


def ellipse_through(position: Floats, velocity: Floats, mu: float, count: int) -> Floats | None:
    """Points round the orbit from this state and back, by Lagrange's f and g; None unless it is bound."""
    r = math.hypot(*position)
    binding = 2 / r - float(velocity @ velocity) / mu if mu > 0 else 0.0
    if not binding > 0:
        return None
    a = 1 / binding
    turn = np.arange(count)[:, None] * (math.tau / (count - 1))
    anomaly = turn - 0.6 * np.sin(turn)  # eccentric; closer together near the body, where the camera may be
    versine = 1 - np.cos(anomaly)
    f = 1 - a / r * versine
    g = float(position @ velocity) * a / mu * versine + r * math.sqrt(a / mu) * np.sin(anomaly)
    return np.asarray(f * position + g * velocity)
