"""Streaks behind fresh debris. They are worked out from its present motion, since trails for so many would be dear."""

from __future__ import annotations

import itertools
from typing import TYPE_CHECKING

import numpy as np

from gravwell.engine.gfx.lines import Lines
from gravwell.engine.gfx.reference import locate
from gravwell.engine.numerics.arrays import Floats, Ints
from gravwell.systems.render.incandescence import Incandescence

if TYPE_CHECKING:
    from gravwell.engine.gfx.frame import Frame
    from gravwell.engine.world.snapshot import Snapshot
    from gravwell.systems.render.colors import Palette

_SECONDS = 1.6  # of playing at 1x, that a streak reaches back
_LASTING = 30.0  # seconds until the last has faded
_MOST_TURN = 0.55  # radians: a parabola follows an orbit that far
_POINTS = 5
_MOST = 600


def streak_lines(frame: Frame, palette: Palette) -> Lines | None:
    snapshot, camera = frame.snapshot, frame.camera
    second = snapshot.dt * frame.visuals.tick_rate
    if (found := _fresh_debris(snapshot, _LASTING * second)) is None:
        return None
    rows, ages, parents = found
    position, velocity, pull = snapshot.positions[rows], snapshot.velocities[rows], snapshot.accelerations[rows]

    # The turn is that about the parent, round which it may go far faster than the frame shows.
    own_speed = np.linalg.norm(velocity - snapshot.velocities[parents], axis=1)
    own_pull = np.linalg.norm(pull - snapshot.accelerations[parents], axis=1)
    distance = np.linalg.norm(position - snapshot.positions[parents], axis=1)
    with np.errstate(all="ignore"):
        turning = _MOST_TURN * np.fmax(own_speed / own_pull, np.sqrt(distance / own_pull))
    back = (
        np.fmin(np.minimum(0.6 * ages, _SECONDS * second), turning)[:, None, None] * np.linspace(0, 1, _POINTS)[:, None]
    )
    if camera.reference.rows or not (followed := locate(snapshot, frame.view.camera.follow)):
        velocity = velocity - camera.reference.velocity_at(position)
        pull = pull - (snapshot.accelerations[camera.reference.rows[0]] if camera.reference.rows else 0)
    else:
        velocity = velocity - followed[1]
    points = position[:, None] - back * (velocity[:, None] - back / 2 * pull[:, None])

    light, fading = 0.25 * palette.linear(rows), np.full((len(rows), 1, 3), 2.0)
    if hot := Incandescence.of(frame, rows):
        glow, fading[hot.places] = hot.light, (1.5, 2.5, 3.5)  # it reddens as it fades
        light[hot.places] = np.maximum(light[hot.places] / (1 + 8 * glow[:, :1]), glow / (1 + glow[:, :1]))
    light *= (np.clip(2 - 2 * ages / (_LASTING * second), 0, 1) * min((40 / len(rows)) ** 0.3, 1))[:, None]
    colors = np.zeros((len(rows), _POINTS, 4))
    left = np.linspace(1, 0, _POINTS)[:, None]
    colors[..., :3] = light[:, None] * left**fading
    joined = np.arange(len(rows) * _POINTS) % _POINTS < _POINTS - 1
    width = 0.8 * frame.visuals.trail_width
    return Lines.chain(frame, camera.to_view(points.reshape(-1, 3)), colors.reshape(-1, 4), width, joined)


def _fresh_debris(snapshot: Snapshot, oldest: float) -> tuple[Ints, Floats, Ints] | None:
    """Their rows, their ages, and the row of the body that they went out from or round."""
    recent = itertools.takewhile(lambda event: snapshot.time - event.time < oldest, reversed(snapshot.events))
    ids: list[int] = []
    ages: list[float] = []
    parents: list[int] = []
    for event in recent:
        if (debris := getattr(event, "debris", ())) and event.time < snapshot.time and len(ids) < _MOST:
            debris, parent = debris[:: len(debris) // _MOST + 1], snapshot.row_of(event.ids[0] or event.ids[1])
            ids += debris
            ages += [snapshot.time - event.time] * len(debris)
            parents += [parent or 0] * len(debris)
    if not ids or not len(snapshot):
        return None
    rows = snapshot.ids.searchsorted(ids).clip(max=len(snapshot) - 1)
    remain = snapshot.ids[rows] == ids
    return (rows[remain], np.array(ages)[remain], np.array(parents)[remain]) if remain.any() else None
