"""Going to any time: along the timeline, into a tick, or back before the start."""

import dataclasses
import math
from collections.abc import Callable, Sequence
from time import perf_counter

from gravwell.components.base.model import state_fields
from gravwell.engine.ecs.system import System
from gravwell.engine.errors import SceneError
from gravwell.engine.io.world import World
from gravwell.engine.physics.paths.path import Spline
from gravwell.engine.window.stage import Stage
from gravwell.engine.world.clock import MOST_TICKS, Clock
from gravwell.engine.world.state import WorldState, capture, restore, world_from

_ON_TICK = 1e-6  # of a tick. A Julian date is coarser than the clock's own tolerance
_SLICE_SECONDS = 0.05


def tick_at(clocks: Sequence[Clock], time: float) -> tuple[int, bool]:
    """The last tick that ends by this time, and whether it ends just then. `clocks` are those after each edit."""
    clock = next((clock for clock in reversed(clocks) if clock.time <= time + _ON_TICK * clock.dt), clocks[0])
    then, now = ((moment - clock.origin) / clock.dt for moment in (time, clock.time))
    if not abs(then) <= MOST_TICKS:
        raise SceneError("that is too many ticks away")
    tick = clock.ticks + math.floor(then + _ON_TICK) - math.floor(now + _ON_TICK)
    return tick, min(abs(then - round(then)), abs(then - now)) <= _ON_TICK


def time_at(clocks: Sequence[Clock], tick: int) -> float:
    clock = next((clock for clock in reversed(clocks) if clock.ticks <= tick), clocks[0])
    return clock.time_after(max(tick - clock.ticks, 0), 1)


class Journey:
    """The window reads `start` and `end`. The rest is for the simulation thread, which `on_path` may interrupt."""

    def __init__(self, stage: Stage, end: float, on_path: Callable[[Spline], None]) -> None:
        tick_at(stage.clocks, end)
        self.start, self.end = stage.shown.time, end
        self._stage, self._on_path = stage, on_path
        self._past: World | None = None
        self._ticks = 1

    def proceed(self) -> int | None:
        """Returns the tick to reach before the next call, or None on arrival."""
        stage = self._stage
        tick, is_exact = tick_at(stage.clocks, self.end)
        first = stage.clocks[0]
        if self.end < first.time - _ON_TICK * first.dt:
            self._run_back(first)
            return stage.world.ticks
        if stage.world.ticks != tick:
            return tick
        stage.detour = None
        if not is_exact:
            inside = self._copy(capture(stage.world))
            inside.run(until=self.end)
            stage.detour = inside
        return None

    def stop(self) -> None:
        """What has been run backwards becomes the start of the timeline."""
        past, self._past, stage = self._past, None, self._stage
        if past is not None and stage.detour is past:
            state, stage.detour = capture(past), None
            state = dataclasses.replace(state, systems=[_forgetting(system) for system in state.systems])
            stage.begin_at("go back before the start", state)

    def _run_back(self, first: Clock) -> None:
        """One slice, towards the last tick before the time."""
        past = self._past = self._copy(self._stage.timeline.stretches[0].start) if self._past is None else self._past
        end = first.origin + math.floor((self.end - first.origin) / first.dt + _ON_TICK) * first.dt
        whole, started = capture(past), perf_counter()
        try:
            past.run(until=max(end, past.clock.time_after(self._ticks, -1)))
        except BaseException:
            restore(past, whole)
            self.stop()
            raise
        self._stage.detour = past
        fitting = int(self._ticks * _SLICE_SECONDS / max(perf_counter() - started, 1e-6))
        self._ticks = max(1, min(fitting, 4 * self._ticks))
        if past.time <= end:
            self.stop()

    def _copy(self, state: WorldState) -> World:
        world = world_from(World, state, self._stage.world.sources)
        world.quiet, world.view = True, self._stage.view
        world.on(Spline, self._on_path)
        return world


def _forgetting(system: System) -> System:
    """Trails and the like hold the way back, which is now the future."""
    if not system.affects_motion:
        for name in state_fields(type(system)):
            setattr(system, name, type(system).model_fields[name].get_default(call_default_factory=True))
    return system
