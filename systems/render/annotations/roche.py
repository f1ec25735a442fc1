"""Roche limits: round each heavier body, the circle inside which a lighter one comes apart."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from gravwell.engine.astro.roche import critical_densities, roche_limits
from gravwell.engine.gfx.reference import reference_to
from gravwell.engine.physics.events import Breakup
from gravwell.systems.render.colors import BLACK_HOLE

if TYPE_CHECKING:
    from gravwell.engine.gfx.frame import Frame
    from gravwell.engine.world.snapshot import Snapshot
    from gravwell.systems.render.annotations.lettering import Lettering
    from gravwell.systems.render.sprites import Sprites

_COLOR = {"dark": (1.0, 0.45, 0.4), "light": (0.75, 0.15, 0.1)}
_MOST_BODIES, _MOST_CIRCLES = 64, 3
_LEAST_PIXELS = 8.0
_ANGLES = np.linspace(0, 2 * np.pi, 361)[:, None]

Limit = tuple[int, float, str]
"""The row of the heavier body, the distance, and the name of the lighter."""


def draw_roche_limits(frame: Frame, sprites: Sprites, lettering: Lettering) -> None:
    snapshot, camera, color = frame.snapshot, frame.camera, _COLOR[frame.visuals.theme]
    limits = {
        name: (row, distance) for row, distance, name in [*_ahead(snapshot, frame.selected_row), *_crossed(snapshot)]
    }
    for name, (row, distance) in limits.items():
        center = snapshot.positions[row]
        if distance * camera.project(center)[1] > _LEAST_PIXELS:
            x, y, _ = camera.reference.axes
            circle = center + distance * (np.cos(_ANGLES) * x + np.sin(_ANGLES) * y)
            circle[sprites.hides(camera.to_view(circle))] = np.nan
            frame.draw.line(circle, color, 1.0)
            turn = np.radians(camera.settings.azimuth)
            nearest = center + distance * (np.sin(turn) * x - np.cos(turn) * y)
            if frame.visuals.labels:
                lettering.beside(nearest, f"Roche limit for {name}", color, away_from=center)


def _ahead(snapshot: Snapshot, chosen: int | None) -> list[Limit]:
    """For the body in the chosen row, and the named ones that are nearest to theirs."""
    named = snapshot.ids.searchsorted(list(snapshot.names)[:_MOST_BODIES])
    rows = np.union1d(named, np.array([] if chosen is None else [chosen], np.int64))
    rows = rows[snapshot.kinds[rows] != BLACK_HOLE]
    if not len(rows):
        return []
    heavy, masses = np.argsort(-snapshot.masses, kind="stable")[:_MOST_BODIES], snapshot.masses[rows]
    densities = critical_densities(masses, snapshot.radii[rows], snapshot.G, snapshot.units)
    limits = roche_limits(densities, masses, snapshot.masses[heavy])
    apart = np.linalg.norm(snapshot.positions[rows, None] - snapshot.positions[heavy], axis=2)
    limit_over_r = np.divide(
        limits, apart, out=np.zeros_like(limits), where=(apart > 0) & (limits > snapshot.radii[heavy])
    )
    ranking = np.lexsort((-limit_over_r.max(axis=1), rows != chosen))[:_MOST_CIRCLES]
    return [
        (heavy.item(primary), limits.item(place, primary), reference_to(snapshot, snapshot.ids.item(rows[place])))
        for place, primary in zip(ranking, limit_over_r.argmax(axis=1)[ranking], strict=True)
        if limit_over_r[place, primary]
    ]


def _crossed(snapshot: Snapshot) -> list[Limit]:
    """Where the latest body came apart, which its debris can be seen against."""
    for event in reversed(snapshot.events):
        if isinstance(event, Breakup) and (row := snapshot.row_of(event.ids[0])) is not None:
            return [(row, event.limit, event.name)]
    return []
