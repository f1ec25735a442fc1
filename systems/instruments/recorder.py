"""Keeps the recent motion of some bodies, as seen from another."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated, ClassVar, NamedTuple

import numpy as np
from pydantic import Field

from gravwell.components.base.dimensions import TIME
from gravwell.components.base.fields import BodyName, state
from gravwell.engine.ecs.system import key_of, on
from gravwell.engine.numerics.arrays import Floats, Ints
from gravwell.engine.physics.paths.path import Spline
from gravwell.systems.instruments.box import Axis, Instrument

if TYPE_CHECKING:
    from gravwell.engine.gfx.frame import Frame
    from gravwell.engine.io.world import World

_DEFAULT_TICKS = 1000


class Record(NamedTuple):
    ids: Ints
    """(K + 1,): the bodies, and last the one that they are measured from."""
    mu: Floats
    """(K,): G times each pair's mass."""
    times: Floats
    states: Floats
    """(T, K, 6): position and velocity."""
    span: float


class Recorder(Instrument):
    """Its samples are evenly spaced whatever the tick, and rewind with the run."""

    samples: ClassVar[int] = 600

    around: BodyName
    """The body that is measured from."""
    span: Annotated[float, Field(gt=0), TIME] | None = None
    """How much time the plot shows, after which it scrolls. By default, the scene's `duration`."""

    ids: Ints = state(np.empty(0, np.int64))
    masses: Floats = state(np.empty(0))
    times: Floats = state(np.empty(0))
    states: Floats = state(np.empty((0, 0, 6)))

    def names(self) -> Sequence[str]:
        raise NotImplementedError

    def watched_rows(self, world: World) -> Ints:
        return np.sort(rows_of(world, (*self.names(), self.around)))

    @on(Spline)
    def record(self, world: World, path: Spline) -> None:
        rows = rows_of(world, (*self.names(), self.around))
        ids, (start, end) = world.columns.entity[rows], path.times[[0, -1]]
        if not len(rows) or start == end or not np.isin(ids, path.entities).all():
            return
        if not np.array_equal(ids, self.ids):
            self.ids, self.times, self.states = ids, np.empty(0), np.empty((0, len(ids) - 1, 6))
        self.masses, interval = world.columns.mass[rows], self._span(world) / self.samples
        last = math.floor(end / interval)
        times = interval * np.arange(max(math.ceil(start / interval), last - self.samples), last + 1)
        times = times[times > self.times[-1]] if len(self.times) else times
        if len(times):
            new = relative_states(path.of(np.unique(ids)).resampled(times.clip(start, end)), ids)
            self.times, self.states = np.append(self.times, times), np.concatenate([self.states, new])
        count = int(self.times.searchsorted(end + interval / 2))  # running backwards takes samples away
        kept = slice(max(count - self.samples - 1, 0), count)
        self.times, self.states = self.times[kept], self.states[kept]

    def publish(self, world: World) -> dict[str, Record]:
        ids, masses, times, states = self.ids, self.masses, self.times, self.states
        if len(rows := rows_of(world, (*self.names(), self.around))) and not np.array_equal(world.entities[rows], ids):
            ids, masses, times = world.entities[rows], world.masses[rows], np.empty(0)
            states = np.empty((0, len(ids) - 1, 6))
        if not len(ids):
            return {}
        return {key_of(self): Record(ids, world.G * (masses[:-1] + masses[-1]), times, states, self._span(world))}

    def up_to_now(self, frame: Frame) -> Record | None:
        """With the moment that is shown as its last sample, while the bodies last."""
        snapshot, record = frame.snapshot, frame.snapshot.extras.get(key_of(self))
        if not isinstance(record, Record):
            return None
        count = record.times.searchsorted(snapshot.time)
        times, states, rows = record.times[:count], record.states[:count], list(map(snapshot.row_of, record.ids))
        if None not in rows:
            now = np.hstack([snapshot.positions[rows], snapshot.velocities[rows]])  # type: ignore[index]
            times, states = np.append(times, snapshot.time), np.concatenate([states, [now[:-1] - now[-1]]])
        return record._replace(times=times, states=states) if len(times) else None

    def _span(self, world: World) -> float:
        return self.span or world.info.duration or _DEFAULT_TICKS * world.dt


def time_axis(frame: Frame, record: Record) -> Axis:
    start = max(record.times[0], record.times[-1] - record.span)
    return Axis.of(start, start + record.span, TIME, frame.snapshot.units)


def rows_of(world: World, names: Sequence[str]) -> Ints:
    """None of them, if one is gone."""
    return np.array([world[name].row for name in names] if all(name in world for name in names) else [], np.int64)


def relative_states(path: Spline, ids: Ints) -> Floats:
    """(T, K, 6), from the last of these bodies."""
    states = np.concatenate([path.positions, path.velocities], axis=2)[:, path.entities.searchsorted(ids)]
    return np.asarray(states[:, :-1] - states[:, -1:])


def eccentricity_vectors(states: Floats, mu: Floats | float) -> Floats:
    """They point at periapsis."""
    r, v = states[..., :3], states[..., 3:]
    return np.asarray(np.cross(v, np.cross(r, v)) / np.expand_dims(mu, -1) - r / np.linalg.norm(r, axis=-1)[..., None])
