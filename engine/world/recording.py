"""Samples a run at any times, without changing it."""

import dataclasses
import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from gravwell.engine.astro.elements import Orbits
from gravwell.engine.astro.units import Units
from gravwell.engine.ecs.commands import listed
from gravwell.engine.errors import SceneError, suggest
from gravwell.engine.numerics.arrays import Floats, Ints
from gravwell.engine.physics.paths.path import Spline
from gravwell.engine.world.body import Around, Body
from gravwell.engine.world.clock import MOST_TICKS
from gravwell.engine.world.orbits import States, label_of, orbits_of, taken

if TYPE_CHECKING:
    from gravwell.engine.world.world import World


@dataclass(frozen=True)
class Sample:
    """Every body at one time, in row order."""

    time: float
    ids: Ints
    names: dict[str, int]
    positions: Floats
    velocities: Floats
    masses: Floats
    radii: Floats


def sample_times(start: float, end: float, every: float) -> Iterator[float]:
    """`start`, and each multiple of `every` from there that does not pass `end`."""
    if not (every > 0 and math.isfinite(every)):
        raise SceneError(f"the time between samples must be positive, not {every:g}")
    if abs(end - start) / every > MOST_TICKS:
        raise SceneError(f"{every:g} between samples makes more than {MOST_TICKS:.0e} of them")
    step = math.copysign(every, end - start)
    count = math.floor((end - start) / step + 1e-9)
    times = (start + index * step for index in range(count + 1))
    return (end if abs(time - end) <= 1e-9 * every else time for time in times)


def samples(world: "World", times: Iterable[float], end: float) -> Iterator[Sample]:
    """Run to `end`, giving a sample at each of the times on the way.

    Times inside a tick are read off the integrator's path, so the world may be up to a tick past such a sample.
    """
    direction = 1 if end >= world.time else -1
    upcoming = iter(times)
    due = next(upcoming, None)
    ready: list[Sample] = []

    def read_off(path: Spline) -> None:
        nonlocal due
        while due is not None and direction * world.clock.snap(due) < direction * path.times[-1]:
            sample = _sample(world, due, *path.at(due))
            ready.append(dataclasses.replace(sample, masses=path.masses_at(due)) if path.masses_at else sample)
            due = next(upcoming, None)

    while due is not None:
        time = world.clock.snap(due)
        if direction * time <= direction * world.clock.snap(world.time):
            yield dataclasses.replace(present_sample(world), time=due)
            due = next(upcoming, None)
            continue
        tick_end = world.clock.end_of_tick_at(time, direction)
        stop_reading = world.on(Spline, read_off)
        try:
            world.run(tick_end if direction * tick_end < direction * world.clock.snap(end) else end)
        finally:
            stop_reading()
        yield from ready
        ready.clear()
    world.run(end)


def present_sample(world: "World") -> Sample:
    return _sample(world, world.time, world.columns.position.copy(), world.columns.velocity.copy())


def _sample(world: "World", time: float, position: Floats, velocity: Floats) -> Sample:
    columns, names = world.columns, world._entities.names.copy()
    return Sample(time, columns.entity.copy(), names, position, velocity, columns.mass.copy(), columns.radius.copy())


@dataclass(frozen=True)
class Track:
    """One body over the T times of a recording. NaN where it did not exist."""

    position: Floats
    """(T, 3)."""
    velocity: Floats
    """(T, 3)."""
    mass: Floats
    """(T,)."""

    def orbit(self, around: Around | None = None) -> Orbits:
        """Its elements, each (T,), as `Body.orbit` has them."""
        return vars(self)["_orbit"](around)  # type: ignore[no-any-return]


@dataclass(frozen=True, eq=False, repr=False)
class Recording:
    """What `World.record` keeps: N bodies at T times. A value is NaN where the body did not exist.

    `path[name or id]` gives one body's Track.
    """

    times: Floats
    """(T,)."""
    ids: Ints
    """(N,): all the bodies that existed at any of the times, or those in `only`."""
    positions: Floats
    """(T, N, 3)."""
    velocities: Floats
    """(T, N, 3)."""
    masses: Floats
    """(T, N)."""
    radii: Floats
    """(T, N)."""
    names: dict[str, int]
    units: Units | None
    groups: dict[str, tuple[int, int]]
    states: States
    """Of these bodies, and of others that they may be measured from."""
    stopped_by: Any = None
    """What `World.run` would have returned."""

    def __getitem__(self, which: str | int | Body) -> Track:
        entity = self._id_of(which, self.names, self.ids)
        place, row = self.ids.searchsorted(entity), self.states.ids.searchsorted([entity])
        track = Track(self.positions[:, place], self.velocities[:, place], self.masses[:, place])
        object.__setattr__(track, "_orbit", partial(self._orbit, row))
        return track

    def orbits(self, around: Around | None = None, *, jacobi: bool = False) -> Orbits:
        """Every body's elements, each (T, N), as `World.orbits` has them."""
        return self.orbits_of(self.states.ids.searchsorted(self.ids), around, jacobi)

    def orbits_of(self, rows: Ints, around: Around | None, jacobi: bool = False) -> Orbits:
        return orbits_of(self.states, rows, None if around is None else self.rows_of(around), jacobi)

    def rows_of(self, bodies: Around) -> Ints:
        """In `states`."""
        ids, names = self.states.ids, self.states.names
        rows: list[int] = []
        for body in listed(bodies):
            if isinstance(body, str) and body not in names and body in self.groups:
                rows += range(*ids.searchsorted([self.groups[body][0], self.groups[body][1] + 1]))
            else:
                rows.append(int(ids.searchsorted(self._id_of(body, names, ids))))
        if not 0 < len(rows) == len(set(rows)):
            raise SceneError("name at least one body, and each only once")
        return np.array(rows)

    def _orbit(self, row: Ints, around: Around | None) -> Orbits:
        if around is not None and row[0] in self.rows_of(around):
            raise SceneError(f"{label_of(self.names, self.states.ids[row])} cannot orbit itself")
        return taken(self.orbits_of(row, around), lambda array: array[:, 0])

    @staticmethod
    def _id_of(which: str | int | Body, names: dict[str, int], ids: Ints) -> int:
        if isinstance(which, str) and which not in names:
            raise KeyError(f"no body named {which!r} was recorded; {suggest(which, names)}")
        entity = names[which] if isinstance(which, str) else which.id if isinstance(which, Body) else which
        if entity not in ids:
            raise KeyError(f"body {entity} was not recorded")
        return entity
