# mypy: disable-error-code=misc
"""The part of a World that runs it, and what can end a run early: a condition, an event or Ctrl-C."""

import math
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from typing import TYPE_CHECKING, Any, Self

from gravwell.components.base.dimensions import TIME
from gravwell.engine.astro.units import quantity
from gravwell.engine.errors import SceneError
from gravwell.engine.world import short_runs, tick
from gravwell.engine.world.advice import Adviser
from gravwell.engine.world.clock import MOST_TICKS
from gravwell.engine.world.interrupts import HeldInterrupt
from gravwell.engine.world.progress import Progress

if TYPE_CHECKING:
    from gravwell.engine.world.world import World

Stop = Callable[[Any], object] | type | Sequence[Callable[[Any], object] | type]
"""A function of the world, a type of event, or several of either."""


class RunMixin:
    def step(self: "World", ticks: int = 1) -> None:
        """Run so many ticks."""
        if ticks < 0 or ticks != int(ticks):
            raise SceneError(f"the number of ticks must be whole and not negative, not {ticks}")
        with Run(self, self.time + ticks * self.dt) as running, tick.Running(self):
            tick.run_ticks(self, ticks, None, running.is_over)

    def run(
        self: "World",
        until: float | str | None = None,
        *,
        stop: Stop | None = None,
        every: float | str | None = None,
        progress: bool | None = None,
    ) -> Any:
        """Go to a time exactly, backwards if it is past. By default, go on for the scene's `duration`.

        `until` is a number, a quantity or, in a scene with an `epoch`, a date.

        `stop` is a function of the world, a type of event, or a list of them. The run ends with the first tick that
        has such an event or a true result, and returns that; without `until`, it goes on for as long as that takes.
        `every` is the time between tests of the function, to the nearest tick.

        `progress` shows or hides the bar, which by default appears after two seconds in a terminal or a notebook.
        Ctrl-C lets the tick finish, so the world can go on as if unbroken. A second Ctrl-C does not wait.
        """
        if every is not None and stop is None:
            raise SceneError("`every` says how often to test `stop`; to keep states on the way, use `record`")
        if self._short_runs and stop is None and isinstance(until, float | int) and self._short_runs.go(float(until)):
            return None
        is_endless = until is None and stop is not None
        end = self.time + MOST_TICKS / 2 * self.dt if is_endless else self.end_time(until)
        ticks = 1 if every is None else max(1, round(min(quantity(every, TIME, self.units) / self.dt, MOST_TICKS)))
        with Run(self, None if is_endless else end, stop, progress, ticks) as running:
            running.to(end)
        return running.stopped_by

    def end_time(self: "World", until: float | str | None = None) -> float:
        """Where `run` would stop."""
        dt = self.dt
        end = self.time + (self.info.duration or 1000 * dt) if until is None else self.info.time_of(until, self.units)
        if not abs(end - self.clock.origin) / dt <= MOST_TICKS:
            raise SceneError(f"t = {end:g} cannot be reached in {MOST_TICKS:.0e} ticks of dt = {dt:g}")
        return self.clock.snap(end) if until is None else end

    def _finish_short_runs(self: "World") -> None:
        if self._short_runs:
            self._short_runs.finish()


class Run:
    """`with Run(world, end) as run: run.to(end)`. It stops only between ticks, and so changes no result.

    Conditions are tested after every so many ticks. Without an `end`, a progress bar shows only the time.
    """

    def __init__(
        self,
        world: "World",
        end: float | None,
        stop: Stop | None = None,
        progress: bool | None = None,
        every: int = 1,
    ) -> None:
        self.world, self._end, self._every, self._wants_progress = world, end, every, progress
        stops = [] if stop is None else list(stop) if isinstance(stop, Sequence) else [stop]
        if not all(map(callable, stops)):
            raise SceneError(f"stop: expected a function of the world or a type of event, not {stop!r:.60}")
        if not world.systems and world.columns.velocity.any():
            world.warn('nothing moves in a world with no systems: `gravwell.load({"bodies": []})` has the default ones')
        self._events = [one for one in stops if isinstance(one, type)]
        self._conditions = [one for one in stops if not isinstance(one, type)]
        self.stopped_by: Any = None
        """The event, or what the condition returned."""
        self._next_test = world.ticks + every
        self._progress: Progress | None = None
        self._start, self._adviser = world.time, None if end is None else Adviser(world, end)

    def __enter__(self) -> Self:
        with ExitStack() as stack:
            self._interrupt = stack.enter_context(HeldInterrupt())
            is_ours = self._interrupt.is_holding  # a program with a handler of its own shows its own progress
            if self._wants_progress or (self._wants_progress is None and is_ours and not self.world.quiet):
                world = self.world
                self._progress = Progress(lambda: f"t = {world.describe_time()}", bool(self._wants_progress))
                stack.callback(self._progress.close)
            for event in self._events:
                stack.callback(self.world.on(event, self._hear))
            self._stack = stack.pop_all()
        return self

    def __exit__(self, *exception: Any) -> None:
        self._stack.__exit__(*exception)

    def to(self, end: float) -> None:
        """Go to a time, unless something stops it first."""
        world, clock, way = self.world, self.world.clock, 1 if end >= self.world.time else -1
        while self._conditions and not self.is_over():
            due = clock.time_after(self._next_test - clock.ticks, way)
            is_last = way * due >= way * clock.snap(end)
            self._go(end if is_last else due)
            if clock.ticks >= self._next_test and self.stopped_by is None:
                self._next_test = clock.ticks + self._every
                self.stopped_by = next(filter(None, (condition(world) for condition in self._conditions)), None)
            if is_last:
                return
        if not self.is_over():
            self._go(end)

    def is_over(self) -> bool:
        self._interrupt.release()
        if self._adviser:
            self._adviser.update()
        if self._progress:
            done, whole = self.world.time - self._start, None if self._end is None else self._end - self._start
            self._progress.update(None if whole is None else done / whole if whole else 1.0)
        return self.stopped_by is not None

    def _go(self, end: float) -> None:
        world = self.world
        if not (world._short_runs and world._short_runs.go(end)):
            with tick.Running(world, 1 if end >= world.time else -1):
                tick.run_ticks(world, math.inf, end, self.is_over)
            short_runs.prepare(world)

    def _hear(self, event: object) -> None:
        self.stopped_by = event if self.stopped_by is None else self.stopped_by
