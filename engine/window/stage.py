"""One open world, with its past: what edits, undo and the timeline act on. Only one thread may use it."""

import itertools
from collections.abc import Callable, Hashable
from contextlib import suppress
from pathlib import Path
from time import perf_counter
from typing import TypeVar

from gravwell.engine.io.saves.suffix import is_save
from gravwell.engine.io.world import World
from gravwell.engine.window.jobs import Abandoned
from gravwell.engine.window.source import Source
from gravwell.engine.window.timeline import Timeline, tick_of
from gravwell.engine.window.undo import Moment, Moments
from gravwell.engine.world.clock import Clock
from gravwell.engine.world.renaming import keep_on_bodies
from gravwell.engine.world.state import WorldState, capture, restore, world_from
from gravwell.engine.world.tick import MOST_TICKS_AT_ONCE
from gravwell.engine.world.view import CameraSettings

Result = TypeVar("Result")

_KEYFRAME_SECONDS = 0.03  # of computing, which is about the longest that a young timeline takes to answer
_KEYFRAME_SHARE = 0.05  # of all computing, at most
_WORTH_SAVING_SECONDS = 60.0


class Stage:
    def __init__(self, source: Source, world: World) -> None:
        self.source, self.world = source, world
        world.quiet = True  # the window shows warnings itself, and a replay would repeat them in the log
        self.view = world.view
        """The window's own. Going back in time leaves it alone."""
        started = perf_counter()
        self.initial = capture(world)
        self._capture_seconds = perf_counter() - started
        self.dated_starts: dict[float | None, WorldState] = {}
        """The scene as loaded with other epochs. A reset stays with the epoch that the world has."""
        self.detour: World | None = None
        """A copy that has run to a time at which no tick ends. It is shown, edited and saved until the world moves."""
        self.files = source.files_of(world)
        self.timeline = Timeline(self.initial)
        self.undos, self.redos = Moments(), Moments()
        self.ticks_run = 0
        self.saved_as = Path(source.scene).absolute() if is_save(source.scene) else None
        """The save that was opened, or written last."""
        self._numbers = itertools.count(1)
        self.version = 0
        """Changes with each edit, and comes back with undo."""
        self._version_in_scene, self._unedited = {0}, {0}
        self._version_in_save: dict[Path, int] = {}
        self._gesture: Hashable = None
        self._since_keyframe = self._since_save = 0.0

    @property
    def shown(self) -> World:
        return self.world if self.detour is None else self.detour

    @property
    def clocks(self) -> tuple[Clock, ...]:
        """As it stood at the start and after each edit, since an edit may change `dt`."""
        return tuple(stretch.start.clock for stretch in self.timeline.stretches)

    @property
    def unsaved(self) -> bool:
        """Whether closing it would lose edits, or a long computation."""
        return not self._is_in_files() or self._since_save > _WORTH_SAVING_SECONDS

    @property
    def is_unedited(self) -> bool:
        """Whether it follows from its source alone, with no edit made in the window, saved or not."""
        return self.version in self._unedited

    def with_every_edit(self) -> World:
        """The world or, if it has been rewound past an edit, one as it stood after the last."""
        if self.timeline.next_edit(self.world.ticks) is None:
            return self.world
        latest = world_from(World, self.timeline.stretches[-1].start, self.world.sources)
        latest.view = self.view
        return latest

    def adopt(self, label: str, other: World) -> None:
        """Become another world, camera and all, as one edit."""
        state, self.view = capture(other), other.view
        self.edit(label, lambda world: self.put(state))
        self.timeline.adopt(self.timeline.stretches[-1:], tick_of(state))  # no replay leads to it

    def begin_at(self, label: str, state: WorldState) -> None:
        """Start the timeline from the same scene at another time. Undo brings the old one back."""
        self.edit_from_files(label, lambda world: self.put(state), self.timeline.stretches[0].loaded)
        self.timeline.adopt(self.timeline.stretches[-1:], tick_of(state))

    @property
    def home(self) -> CameraSettings:
        """The scene's own camera, under the names that its bodies have now."""
        view = self.initial.view.clone()
        keep_on_bodies(view, self.initial.names, self.world._entities.names)
        return view.camera

    def _is_in_files(self) -> bool:
        return self.version in self._version_in_scene or self.version in self._version_in_save.values()

    def save(self, path: Path, write: Callable[[World, Path], None] = World.save) -> None:
        write(self.shown, path)
        self._version_in_save.pop(path.resolve(), None)
        if self.timeline.next_edit(self.world.ticks) is None:  # a save from a rewound moment lacks the later edits
            self._version_in_save[path.resolve()] = self.version
        self._since_save = 0.0
        if is_save(path):
            self.saved_as = path.absolute()

    def edit(
        self, label: str, change: Callable[[World], Result], gesture: Hashable = None, loaded: WorldState | None = None
    ) -> Result:
        """Make a change, wholly or not at all. Edits in a row with one `gesture` are undone together."""
        before = self._moment(label)
        try:
            if self.detour is not None:
                self.put(capture(self.detour))
            result = change(self.world)
            self.world.check()
            after = capture(self.world)
        except BaseException:
            self.put(before.state)
            self.detour = before.detour
            raise
        if gesture is None or gesture != self._gesture:
            self.undos.push(before)
        self.redos.clear()
        self.timeline.branch(after, loaded)
        self.version, self._gesture = next(self._numbers), gesture
        return result

    def edit_from_files(self, label: str, change: Callable[[World], object], loaded: WorldState) -> None:
        """An edit that the scene's files already hold, so that it adds nothing to save."""
        saved, unedited = self._is_in_files(), self.is_unedited
        self.edit(label, change, loaded=loaded)
        if saved:
            self._version_in_scene.add(self.version)
        if unedited:
            self._unedited.add(self.version)

    def reset(self, label: str = "reset", asked_for: bool = True) -> None:
        """Unless the user asked for it, work that was unsaved stays so: undo still holds it."""
        at_risk = not (asked_for or self._is_in_files())
        start = self.dated_starts.get(self.world.info.epoch, self.initial)
        self.edit(label, lambda world: self.put(start), loaded=self.initial)
        self.version, self._since_save = self.version if at_risk else 0, 0.0

    def undo(self) -> str | None:
        """Returns what was undone."""
        return self._swap(self.undos, self.redos)

    def redo(self) -> str | None:
        return self._swap(self.redos, self.undos)

    def put(self, state: WorldState) -> None:
        self.detour = None
        keep_on_bodies(self.view, self.world._entities.names, state.names)
        restore(self.world, state).view = self.view

    def approach(self, tick: int) -> None:
        """Jump to the nearest state from which `advance` reaches this tick."""
        nearest, self.detour = self.timeline.before(tick), None
        if not tick_of(nearest) <= self.world.ticks <= tick:
            self.put(nearest)

    def advance(self, count: int) -> None:
        """Run some ticks, but not past an edit that the timeline holds. After an error, the last tick is whole."""
        world, started, self.detour = self.world, perf_counter(), None
        start, edited = world.ticks, self.timeline.next_edit(world.ticks)
        goal = min(start + count, tick_of(edited)) if edited else start + count
        try:
            world.step(goal - start)
        except Abandoned:
            self.replay_to(start)
            raise
        except BaseException:
            self._stop_before_failure(start, goal)
            raise
        finally:
            self.timeline.last = max(self.timeline.last, world.ticks)
        self.ticks_run += goal - start
        if edited and goal == tick_of(edited):
            self.put(edited)
        self._book(perf_counter() - started)

    def replay_to(self, tick: int) -> None:
        nearest = self.timeline.before(tick)
        self.put(nearest)
        try:
            if tick > tick_of(nearest):
                self.world.step(tick - tick_of(nearest))
        except BaseException:  # a plugin that depends on something outside the world
            self.put(nearest)

    def _stop_before_failure(self, start: int, goal: int) -> None:
        """The clock is at most one tick past the last whole one, or one batch short of it."""
        reached = self.world.ticks
        self.replay_to(max(start, reached - 1))
        with suppress(Exception, SystemExit, Abandoned):
            while self.world.ticks < min(goal - 1, reached + MOST_TICKS_AT_ONCE):
                whole = capture(self.world)
                try:
                    self.world.step()
                except BaseException:
                    self.put(whole)
                    raise

    def _book(self, seconds: float) -> None:
        self._since_keyframe += seconds
        self._since_save += seconds
        if self._since_keyframe >= max(_KEYFRAME_SECONDS, self._capture_seconds / _KEYFRAME_SHARE):
            started = perf_counter()
            self.timeline.record(capture(self.world))
            self._since_keyframe, self._capture_seconds = 0.0, perf_counter() - started

    def _moment(self, label: str) -> Moment:
        timeline = self.timeline
        return Moment(label, capture(self.world), tuple(timeline.stretches), timeline.last, self.version, self.detour)

    def _swap(self, taken: Moments, given: Moments) -> str | None:
        if not taken:
            return None
        moment = taken.pop()
        given.push(self._moment(moment.label))
        self.put(moment.state)
        self.timeline.adopt(moment.stretches, moment.last_tick)
        if tick_of(moment.state) < self.timeline.first:  # its stretch no longer fits the budget
            self.timeline.branch(moment.state)
        self.timeline.record(moment.state)
        self.version, self._gesture, self.detour = moment.version, None, moment.detour
        return moment.label
