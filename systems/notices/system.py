"""NoticesSystem: follows the bodies that have names, and emits what the search finds."""

import math
from typing import Any

import numpy as np

from gravwell.components import Name
from gravwell.components.base.fields import state
from gravwell.components.render import KINDS
from gravwell.engine.ecs.system import RARELY, System, on
from gravwell.engine.io.world import World
from gravwell.engine.numerics.arrays import Bools, Floats, Ints
from gravwell.engine.physics.contacts.wall import enclosures
from gravwell.engine.physics.force import only_looking
from gravwell.engine.physics.notice import Notice
from gravwell.engine.physics.paths.path import Spline
from gravwell.systems.notices.hierarchy import TOP, UNKNOWN, Watched
from gravwell.systems.notices.search import CAPTURE, DEPARTURE, EJECTION, first_event, keep_apart

_OUTCOMES = "", "close_pass", "capture", "departure", "ejection"
_OLDEST, _NEWEST = 48, 16  # of the bodies with names, where there are more
_NAMED_SHARE = 0.9  # of the mass; with less, the nameless decide the orbits
_KEPT = 100
_FINE = 64  # cells in the time that a pass takes
_SLIGHT = 0.1  # of gravity: another force that is stronger than this may yet hold a body
_NONE: Ints = np.empty(0, np.int64)


class NoticesSystem(System):
    """Emits a `Notice` when a body with a name passes close to another, is captured, leaves its planet or is ejected.

    Of more than 64 such bodies, it follows the first 48 and the last 16. It is silent while time runs backwards, and
    where nameless bodies have over a tenth of the mass.
    """

    affects_motion = False

    ids: Ints = state(_NONE)
    hosts: Ints = state(_NONE)
    """Places in `ids`."""
    is_free: Bools = state(np.empty(0, bool))
    told: tuple[tuple[Any, ...], ...] = state(())

    _latest: tuple[object, tuple[Notice, ...]] = (), ()

    @property
    def latest(self) -> tuple[Notice, ...]:
        """The last 100 notices, oldest first. Saves keep them."""
        if self._latest[0] is not self.told:
            self._latest = self.told, tuple(Notice(*fields) for fields in self.told)
        return self._latest[1]

    def due_in(self, world: World) -> int:
        return RARELY

    def watched_rows(self, world: World) -> Ints:
        rows, gravity = world.members(Name).rows, world.schedule.gravity
        if len(rows) < 2 or gravity is None or not world.G or world.direction < 0:
            return _NONE
        if len(rows) > _OLDEST + _NEWEST:
            rows = np.concatenate([rows[:_OLDEST], rows[-_NEWEST:]])
        mass = world.columns.mass
        return rows if len(rows) == len(mass) or mass[rows].sum() > _NAMED_SHARE * mass.sum() else _NONE

    def is_uneventful(self, world: World, path: Spline) -> bool:
        rows = self.watched_rows(world)
        if not len(rows):
            return True
        is_known = len(path.times) > 1 and np.array_equal(world.columns.entity[rows], self.ids)
        return is_known and UNKNOWN not in self.hosts and keep_apart(self._arrays(world, path, rows, rows))

    def publish(self, world: World) -> dict[str, tuple[Notice, ...]]:
        return {"notices": self.latest} if self.told else {}

    @on(Spline)
    def search(self, world: World, path: Spline) -> None:
        rows, columns = self.watched_rows(world), world.columns
        ids = columns.entity[rows]
        if ids.tobytes() != self.ids.tobytes():
            self._watch(ids)
        if not len(rows) or len(path.times) < 2:
            return
        is_whole = path.detail is None and path.entities is columns.entity
        fine, on_path = (path, rows) if is_whole else (path.of(ids), np.arange(len(ids)))
        arrays = self._arrays(world, fine, on_path, rows)
        since, piece = np.zeros(len(rows)), 0
        while (found := first_event(arrays, since, piece))[0]:
            outcome, body, other, later, s = found
            since *= later == piece
            piece, since[body] = later, s
            time = float(fine.times[piece] + s * (fine.times[piece + 1] - fine.times[piece]))
            if not self._tell(world, path, Watched(*arrays), fine.resampled(np.array([time])), outcome, body, other):
                since[body] = 2.0

    def _arrays(self, world: World, path: Spline, on_path: Ints, rows: Ints) -> tuple[Any, ...]:
        """The fields of Watched."""
        bodies = world.columns.mass[rows], world.columns.radius[rows], self.hosts, self.is_free
        curves = path.times, path.positions, path.velocities, path.accelerations
        return *curves, on_path, *bodies, world.G, float(world.schedule.softening)

    def _watch(self, ids: Ints) -> None:
        places = {body: place for place, body in enumerate(ids.tolist())}
        moved = np.array([*(places.get(body, UNKNOWN) for body in self.ids.tolist()), UNKNOWN, TOP])
        hosts, is_free, stays = np.full(len(ids), UNKNOWN), np.zeros(len(ids), bool), moved[:-2] >= 0
        hosts[moved[:-2][stays]], is_free[moved[:-2][stays]] = moved[self.hosts[stays]], self.is_free[stays]
        self.ids, self.hosts, self.is_free = ids, hosts, is_free

    def _tell(self, world: World, path: Spline, w: Watched, rough: Spline, outcome: int, body: int, other: int) -> bool:
        """Returns False if they have collided instead, which a fixed step goes straight through."""
        rows = path.entities.searchsorted(self.ids)
        if not path.adaptive and _have_touched(path, self.ids[[body, other]], w.radius[body] + w.radius[other]):
            return False
        offset, rate = (
            values[0, w.rows[body]] - values[0, w.rows[other]] for values in (rough.positions, rough.velocities)
        )
        duration = math.hypot(*offset) / (math.hypot(*rate) or 1e-300)
        time, position, velocity = _refined(world, path, w._replace(rows=rows), rough, duration, (outcome, body, other))

        is_top = self.hosts[other] == TOP
        if outcome == CAPTURE:
            self.hosts[body], self.is_free[body] = other, False
        elif outcome == DEPARTURE:
            self.hosts[body], self.is_free[body] = self.hosts[other], self.is_free[other]
        elif outcome == EJECTION:
            self.is_free[body] = True
            is_round_planet = KINDS[world.columns.kind[rows[other]]] == "planet"
            outcome = DEPARTURE if is_round_planet and w.mass[other] > 10 * w.mass[body] else EJECTION
        a, b = rows[other], rows[body]
        if is_top and _is_held_otherwise(world, time, position, velocity, a, b):
            return True
        ids, (x, y, z) = (self.ids.item(other), self.ids.item(body)), position[b].tolist()
        speed, distance = math.dist(velocity[a], velocity[b]), math.dist(position[a], position[b])
        fields = time, ids, (world[ids[0]].label, world[ids[1]].label), (x, y, z), speed, distance, _OUTCOMES[outcome]
        self.told = (*self.told[1 - _KEPT :], fields)
        world.emit(Notice(*fields))
        return True


def _have_touched(path: Spline, pair: Ints, reach: float) -> bool:
    return path.of(pair).closest_approach(0, 1)[1] <= reach


def _refined(
    world: World, path: Spline, w: Watched, rough: Spline, duration: float, event: tuple[int, int, int]
) -> tuple[float, Floats, Floats]:
    """The time, and every body's state then.

    They are found again on a short cell of the grid of ticks, so that no digit depends on where the path was cut.
    """
    time, origin = float(rough.times[0]), world.clock.origin
    cell = world.dt / 2.0 ** math.ceil(math.log2(min(max(_FINE * world.dt / duration, 1), 2.0**30)))
    place = math.floor((time - origin) / cell)
    since = np.where(np.arange(len(w.rows)) == event[1], 0.0, 2.0)
    for step in (0, -1, 1):
        start, end = np.clip(origin + (place + step + np.arange(2)) * cell, path.times[0], path.times[-1]).tolist()
        if start < end:
            short = Spline([start, end], *zip(path.at(start), path.at(end), strict=True))
            arrays = short.times, short.positions, short.velocities, short.accelerations
            *found, _, s = first_event((*arrays, *w[4:]), since, 0)
            if tuple(found) == event and (s > 0 or start == time):
                time = start + s * (end - start)
                return time, *short.at(time)
    return time, *path.at(time)


def _is_held_otherwise(world: World, time: float, position: Floats, velocity: Floats, top: int, row: int) -> bool:
    """By a wall that reflects, or by a force such as a halo's."""
    if not all(wall.removes for wall in enclosures(world)):
        return True
    if not (forces := world.schedule.other_forces):
        return False
    with only_looking(world):
        pull = world.acceleration_at(time, position, velocity, using=forces)[row]
    return math.hypot(*pull) * math.dist(position[top], position[row]) ** 2 > _SLIGHT * world.G * world.masses.item(top)
