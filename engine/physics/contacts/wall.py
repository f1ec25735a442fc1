"""Wall, the role of the systems that enclose the world, and the queue of meetings with them along a segment."""

import heapq
import math
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from gravwell.components.base.fields import state
from gravwell.engine.ecs.calls import call
from gravwell.engine.ecs.system import System
from gravwell.engine.numerics.arrays import Floats, Ints
from gravwell.engine.physics.contacts.enclosure import (
    Enclosure,
    facing,
    reflect_throughout,
    rows_near,
    time_at_wall,
    times_at_wall,
)
from gravwell.engine.physics.paths.segment import Segment

if TYPE_CHECKING:
    from gravwell.engine.io.world import World
    from gravwell.engine.world.world import World as BaseWorld


class Wall(System):
    """Says where the world ends. The engine meets it at the exact time, in the one order of contacts."""

    last_stop: float | None = state(None)
    stalls: int = state(0)
    """Stops in a row that have let almost no time pass."""

    def enclosure(self, world: "World") -> Enclosure:
        raise NotImplementedError("a wall needs an `enclosure` method")


def enclosures(world: "BaseWorld", walls: list[Wall] | None = None) -> list[Enclosure]:
    """Of these walls, or of the world's."""
    return [call(world, wall, wall.enclosure) for wall in (world.schedule.walls if walls is None else walls)]


class Escaped(NamedTuple):
    """A body as its centre passes a wall that removes it."""

    time: float
    body: int
    position: Floats
    velocity: Floats


def escaped(segment: Segment, row: int, body: int, s: float) -> Escaped:
    position, velocity = segment.take(np.array([row])).states(s)
    return Escaped(segment.time_at(s), body, position[0], velocity[0])


def arrivals(
    segment: Segment, wall: Enclosure, rows: Ints, radius: Floats, start: float = 0.0
) -> tuple[Ints, Floats, Ints]:
    """Those of these rows that meet the wall, the s at which each first does, and the face."""
    rows = rows_near(segment, wall, rows, radius)
    times, faces = np.empty(len(rows)), np.empty(len(rows), np.int64)
    times_at_wall(segment, wall, rows, radius, start, times, faces)
    met = np.flatnonzero(times <= segment.last)
    return rows[met], times[met], faces[met]


class WallQueue:
    """In order of time. A meeting that a change of path has made void is dropped when its turn comes."""

    def __init__(self, walls: list[Enclosure], segment: Segment, radius: Floats, gone: list[int], start: float) -> None:
        self.walls, self._gone = walls, set(gone)
        self._looks: dict[int, int] = defaultdict(int)
        self._heap: list[tuple[float, int, int, int, int]] = []
        for place, wall in enumerate(walls):
            rows, times, faces = arrivals(segment, wall, np.arange(len(radius)), radius, start)
            found = zip(times.tolist(), rows.tolist(), faces.tolist(), strict=True)
            self._heap += [(s, row, place, face, 0) for s, row, face in found if row not in self._gone]
        heapq.heapify(self._heap)

    @property
    def next_s(self) -> float:
        return self._heap[0][0] if self._heap else math.inf

    @property
    def rows(self) -> Ints:
        return np.unique(np.array([row for _, row, *_ in self._heap], np.int64))

    def pop(self) -> tuple[float, int, Enclosure, int] | None:
        """The s, the row, the wall and its face."""
        s, row, place, face, looks = heapq.heappop(self._heap)
        return None if row in self._gone or looks != self._looks[row] else (s, row, self.walls[place], face)

    def remove(self, row: int) -> None:
        self._gone.add(row)

    def update(self, rows: Iterable[int], segment: Segment, radius: Floats, start: float) -> None:
        """Search again for bodies whose paths or sizes have changed."""
        for row in rows:
            self._looks[row] += 1
            for place, wall in enumerate(self.walls):
                s, face = time_at_wall(segment, wall, row, radius[row], start)
                if s <= segment.last:
                    heapq.heappush(self._heap, (s, row, place, face, self._looks[row]))

    def play_out(self, rows: Ints, segment: Segment, radius: Floats) -> None:
        """Reflect bodies that meet nothing else, off the only wall, in compiled code."""
        reflect_throughout(segment, self.walls[0], rows, radius)
        done = set(rows.tolist())
        self._heap = sorted(entry for entry in self._heap if entry[1] not in done)

    def faces_within(
        self, slack: float, segment: Segment, row: int, radius: float, s: float
    ) -> Iterator[tuple[Floats, float]]:
        """The outward normal and the gap of each reflecting face that a body is so close to."""
        for wall in (wall for wall in self.walls if not wall.removes and radius < wall.size):
            for face in range(6 if wall.is_box else 1):
                normal, gap = facing(segment, wall, row, radius, face, s)
                if gap <= slack:
                    yield np.array(normal), gap
