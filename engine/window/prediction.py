"""Where a body would go if it were launched now, found by running a copy of the world."""

import dataclasses
import math
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from time import perf_counter, thread_time

import numpy as np
from numba.core import event

from gravwell.engine.errors import SceneError
from gravwell.engine.io.world import World
from gravwell.engine.numerics.arrays import Floats, Ints
from gravwell.engine.physics.events import ContactEvent
from gravwell.engine.physics.gravity import GravitySolver
from gravwell.engine.physics.paths.path import Spline
from gravwell.engine.window.jobs import Abandoned
from gravwell.engine.world.body import Body
from gravwell.engine.world.state import WorldState, capture, restore

MOST_BODIES = 200
"""A larger world is stood in for by this many of its bodies."""
_SMOOTH_POINTS = 300
_MOST_POINTS = 3000
_SLICE_SECONDS = 0.015
_LONGEST_SLICE_SECONDS = 0.5
_MOST_SECONDS = 3.0


@dataclass(frozen=True)
class Question:
    launch: Callable[[World, list[Body]], Body]
    """Adds or changes a body in the copy, given the anchors as they are there."""
    duration: float
    anchors: tuple[int, ...] = ()
    """Bodies whose paths are wanted too, or that the launch needs."""


@dataclass(frozen=True)
class Prediction:
    times: Floats
    """(T,), from the launch."""
    states: Floats
    """(T, 1 + anchors, 6): positions and velocities, the launched body's first."""
    anchors: tuple[int, ...]
    hits: str | None
    """The body that it meets where the path ends."""
    hits_anchor: int | None
    """Its id, if that is an anchor."""
    approximate: bool


class _Stopwatch(event.Listener):  # type: ignore[misc]
    """Times a slice. It starts again when a kernel has been compiled or loaded, which says nothing of the scene."""

    def __init__(self) -> None:
        self._started = perf_counter()

    @property
    def seconds(self) -> float:
        return perf_counter() - self._started

    def on_start(self, started: object) -> None:
        pass

    def on_end(self, ended: object) -> None:
        self._started = perf_counter()


class Predictor:
    """Answers questions about one moment of a world, a slice of work at a time. The world is left alone."""

    def __init__(self, world: World, anchors: tuple[int, ...], budget: float | None = None) -> None:
        """`answer` needs a `budget`: the seconds of computing for all questions after the first, which may compile."""
        self.anchors, self._budget, self._deadline = anchors, budget, math.inf
        state = capture(world, motion_only=True)
        self._ids = state.columns["entity"]
        self._approximate = np.count_nonzero(state.columns["mass"]) > MOST_BODIES
        if state.last_entity > MOST_BODIES:
            state, self._ids = _stand_in(state, anchors)
        self._state = state
        self._copy = World()
        self._copy.quiet = True
        self._copy.on(Spline, self._sample)
        self._copy.on(ContactEvent, self._note_contact)
        self.finished = True

    def ask(self, question: Question) -> None:
        world = restore(self._copy, self._state)
        anchors = world.entities[self._ids.searchsorted(self.anchors)]
        self._tracked = np.array([question.launch(world, [world[one] for one in anchors.tolist()]).id, *anchors])
        self._end, self._spacing = world.time + question.duration, question.duration / _SMOOTH_POINTS
        self._times: list[Floats] = []
        self._states: list[Floats] = []
        self._hits: str | None = None
        self._hits_anchor: int | None = None
        self._seconds, self._ticks, self.finished = 0.0, 1, False

    def answer(self, question: Question) -> Prediction | None:
        """The whole path at once, which ends at a bounce too."""
        self.ask(question)
        with suppress(Exception, Abandoned):
            self._copy.step(max(math.ceil(question.duration / self._copy.dt), 1))
        if thread_time() > self._deadline:
            raise SceneError("this scene takes too long to run ahead")
        self._deadline = min(self._deadline, thread_time() + (self._budget or 0))
        return self._so_far()

    def extend(self) -> Prediction | None:
        """The path so far, a little longer."""
        world, self._slice = self._copy, _Stopwatch()
        try:
            while not self.finished and self._slice.seconds < _SLICE_SECONDS:
                started = perf_counter()
                with event.install_listener("numba:compiler_lock", self._slice):
                    world.step(min(self._ticks, max(math.ceil((self._end - world.time) / world.dt), 1)))
                self._ticks *= 2 if perf_counter() - started < _SLICE_SECONDS / 2 else 1
                self.finished = world.time >= self._end or self._hits is not None
        except (Exception, Abandoned):  # the real run will say what is wrong, if it gets there
            self.finished = True
        self._seconds += self._slice.seconds
        self.finished |= self._seconds > _MOST_SECONDS
        return self._so_far()

    def _so_far(self) -> Prediction | None:
        if not self._times:
            return None
        times = np.concatenate(self._times)
        kept = np.flatnonzero(times <= self._end)
        kept = kept[:: -(len(kept) // _MOST_POINTS + 1)][::-1]
        path = times[kept] - times[0], np.concatenate(self._states)[kept]
        return Prediction(*path, self.anchors, self._hits, self._hits_anchor, bool(self._approximate))

    def _is_late(self) -> bool:
        if self._budget is None:
            return self._slice.seconds > _LONGEST_SLICE_SECONDS
        return thread_time() > self._deadline

    def _sample(self, path: Spline) -> None:
        if self._hits is not None or not np.isin(self._tracked, path.entities).all():
            raise Abandoned
        rows = path.entities.searchsorted(self._tracked)
        times, states = path.times, np.concatenate([path.positions[:, rows], path.velocities[:, rows]], axis=2)
        if np.diff(times).max(initial=0) > 2 * self._spacing:
            times = np.union1d(times, np.arange(times[0], min(times[-1], self._end), self._spacing))
            states = np.array([np.hstack(path.at(time))[rows] for time in times])
        self._times.append(times.copy())
        self._states.append(states)
        if path.times[-1] >= self._end + self._copy.dt or self._is_late():
            raise Abandoned

    def _note_contact(self, contact: ContactEvent) -> None:
        body = int(self._tracked[0])
        ends_path = contact.outcome != "bounce" or self._budget is not None
        if body in contact.ids and ends_path and contact.time <= self._end and not self._hits:
            other = 1 - contact.ids.index(body)
            self._hits, self._end = contact.names[other], contact.time
            self._hits_anchor = dict(zip(self._tracked[1:].tolist(), self.anchors, strict=True)).get(contact.ids[other])


def _stand_in(state: WorldState, anchors: tuple[int, ...]) -> tuple[WorldState, Ints]:
    """A small world like this one, numbered afresh, and the ids that its bodies have in the real one."""
    ids, mass = state.columns["entity"], state.columns["mass"]
    massive = np.flatnonzero(mass)
    heaviest = massive[np.argsort(-mass[massive], kind="stable")]
    whole = heaviest if len(massive) <= MOST_BODIES else heaviest[: MOST_BODIES // 4]
    whole = np.union1d(whole, ids.searchsorted([*anchors, *list(state.names.values())[: MOST_BODIES // 4]]))
    crowd = np.setdiff1d(massive, whole, assume_unique=True)
    lumps = crowd[:: len(crowd) // (MOST_BODIES * 3 // 4) + 1]
    rows = np.union1d(whole, lumps)
    columns = {name: column[rows] for name, column in state.columns.items()}
    if len(lumps):  # a sample carries the whole crowd's mass, smoothed so that it does not scatter the newcomer
        places = rows.searchsorted(lumps)
        columns["mass"][places] *= mass[crowd].sum() / mass[lumps].sum()
        columns["radius"][places] = 0
        if mass[crowd].sum() > mass[whole].sum():
            _soften(state, columns["position"][places])
    columns["entity"] = np.arange(1, len(rows) + 1)
    renumbered = dict(zip(ids[rows].tolist(), columns["entity"].tolist(), strict=True))
    small = dataclasses.replace(
        state,
        columns=columns,
        forces_stale=True,
        edited=True,
        last_entity=len(rows),
        other_entities=[],
        names={name: renumbered[body] for name, body in state.names.items() if body in renumbered},
        components={
            kind: {new: holders[old] for old, new in renumbered.items() if old in holders}
            for kind, holders in state.components.items()
        },
    )
    return small, ids[rows]


def _soften(state: WorldState, positions: Floats) -> None:
    """Up to the spacing of these positions."""
    distances = np.sort(np.linalg.norm(positions[:, None] - positions, axis=2), axis=1)
    for system in state.systems:
        if isinstance(system, GravitySolver):
            system.softening = max(system.softening, float(np.median(distances[:, :2].max(axis=1))))
