"""A flash wherever bodies merge or break, or a black hole swallows one."""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from gravwell.engine.numerics.arrays import Floats

if TYPE_CHECKING:
    from gravwell.engine.gfx.frame import Frame
    from gravwell.engine.physics.events import ContactEvent
    from gravwell.engine.world.snapshot import Snapshot

_SECONDS = 1.2
_PIXELS = 46.0  # the least radius of a great flash that is alone
_RADII = 4.0  # its radius, in those of its body
_GREAT = 0.03  # of the body's GM^2/R. The flash of less energy is smaller, by the cube root
_MOST = 48
_FIRE = 1.0, 0.5, 0.18
_COLORS = dict.fromkeys(("merge", "hit_and_run", "erode", "shatter", "explosion"), _FIRE) | {"absorb": (0.45, 0.6, 1.0)}


class _Flash(NamedTuple):
    birth: float
    body: int
    offset: Floats
    """From the body's centre, in radii."""
    size: float
    """Up to 1."""


class Flashes:
    """They age by the animation clock, so that they are seen at any speed and fade during a pause."""

    def __init__(self) -> None:
        self._alive: dict[ContactEvent, _Flash] = {}
        self._seen: set[ContactEvent] = set()
        self._clock = math.inf

    def update(self, frame: Frame) -> None:
        snapshot = frame.snapshot
        past = [event for event in snapshot.events if event.outcome in _COLORS and event.time <= snapshot.time]
        still, self._clock = frame.clock <= self._clock, frame.clock
        if still:
            self._alive.clear()
        for event in past[-_MOST:]:
            # A picture that follows no other shows what the window would at 1x.
            age = (snapshot.time - event.time) / snapshot.dt / frame.visuals.tick_rate if still else 0.0
            if age < _SECONDS and (still or event not in self._seen):
                self._alive[event] = _flash(snapshot, event, frame.clock - age)
        self._seen = set(past[-_MOST:])
        # That of a body which has itself hit another since would hang where a moving scene has left it.
        gone = {event.ids[1] for event in past[-_MOST:] if snapshot.row_of(event.ids[1]) is None}
        alive = [
            (event, flash)
            for event, flash in self._alive.items()
            if 0 <= frame.clock - flash.birth < _SECONDS and event.ids[0] not in gone
        ]
        self._alive = dict(sorted(alive, key=lambda item: item[1].size)[-_MOST:])

    def draw(self, frame: Frame, uniforms: Mapping[str, Any]) -> None:
        if not self._alive:
            return
        snapshot, camera, flashes = frame.snapshot, frame.camera, self._alive.values()
        rows = [snapshot.row_of(flash.body) for flash in flashes]
        radii = np.array([0.0 if row is None else snapshot.radii[row] * frame.body_scale for row in rows])
        places = [
            event.position if row is None else snapshot.positions[row]
            for event, row in zip(self._alive, rows, strict=True)
        ]
        offsets, sizes = np.array([flash.offset for flash in flashes]), np.array([flash.size for flash in flashes])
        centers = camera.to_view(places + radii[:, None] * offsets)
        modesty = float(np.clip((30 / len(snapshot.ids)) ** 0.25, 0.3, 1))  # where they are common
        pixel = np.abs(centers[:, 2]) / camera.focal_length
        least, radii = _PIXELS * modesty * np.maximum(sizes, 0.25) * pixel, radii / camera.distance
        # A small one on the far side of a globe is hidden.
        facing = -np.einsum("ij,ij->i", offsets @ camera.axes.T, centers / np.linalg.norm(centers, axis=1)[:, None])
        seen = np.clip(1 + 5 * facing + 4 * np.maximum(sizes, least / np.maximum(_RADII * radii, least)) ** 2, 0, 1)
        ages = (frame.clock - np.array([flash.birth for flash in flashes])) / _SECONDS
        strengths = seen * np.where(radii > 10 * pixel, 1, modesty)
        frame.graphics.configure()
        frame.graphics.shader("render/bodies/sphere.vert", "render/bodies/flash.frag").quads(
            {
                "center": centers,
                "radius": np.minimum(np.maximum(_RADII * sizes * radii, least), 0.9 * np.linalg.norm(centers, axis=1)),
                "reach": np.ones(len(rows)),
                "color": [_COLORS[event.outcome] for event in self._alive],
                "traits": np.column_stack([ages, strengths, np.clip(4 * sizes - 0.6, 0, 1), 0 * ages]),
            },
            **frame.uniforms,
            **uniforms,
        )


def _flash(snapshot: Snapshot, event: ContactEvent, birth: float) -> _Flash:
    body, offset, size = event.ids[0] or event.ids[1], np.zeros(3), 1.0
    if event.outcome in ("absorb", "explosion") or (row := snapshot.row_of(body)) is None:
        return _Flash(birth, body, offset, size)
    radius, mass = snapshot.radii.item(row), snapshot.masses.item(row)
    if radius > 0 and snapshot.G * mass**2 > 0:
        size = min(math.cbrt(max(event.energy_lost, 0) * radius / (_GREAT * snapshot.G * mass**2)), 1)
    since = snapshot.time - event.time
    away = event.position - snapshot.positions[row] + since * snapshot.velocities[row]
    if 0 < (distance := math.hypot(*away)) < 2 * radius:  # or else the body has turned too far since to tell
        offset = away / max(distance, radius)
    return _Flash(birth, body, offset, size)
