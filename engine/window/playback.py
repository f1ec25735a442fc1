"""How many ticks the wall clock asks for, and what to show between two of them."""

import dataclasses
import math
from collections import deque
from time import perf_counter
from typing import cast

import numpy as np

from gravwell.engine.astro.units import round_down
from gravwell.engine.numerics.remote import Remote
from gravwell.engine.physics.paths.path import Spline
from gravwell.engine.physics.remote import RemoteStep
from gravwell.engine.world.snapshot import Snapshot

FILM_RATE = 30  # frames a second
SPEEDS = (1e-7, 1e-6, 1e-5, 1e-4, 3e-4, 1e-3, 3e-3, 0.01, 0.03, 0.1, 0.25, 0.5, 1.0, 2.0, 5.0, 10.0, 50.0, math.inf)

_MOST_OWED_SECONDS = 0.5  # a machine that falls further behind does not try to catch up
_METER_SECONDS = 0.5
_FEWEST_PATHS, _MOST_PATHS = 32, 512
_PATH_NUMBERS = 2_000_000  # coordinates, in all the paths that are kept beyond the fewest
_HELD_FOR = 2  # times an encounter's duration, since a throw may swing round before it hits


@dataclasses.dataclass(frozen=True)
class SlowMotion:
    """Of an encounter that an edit sets up. It depends on the time alone, so a rewind shows it slowly again."""

    start: float
    duration: float
    """Roughly."""
    speed: float

    def speed_at(self, time: float) -> float:
        """Afterwards it rises by steps, so that debris is seen to spread.

        With a power above 1 it passes any speed within twice the wall-clock time for which it was held.
        """
        beyond = (time - self.start) / (_HELD_FOR * self.duration)
        speed = self.speed * max(beyond, 1) ** 1.5
        return round_down(speed) if time > self.start - self.duration and speed < SPEEDS[-2] else math.inf


class Playback:
    """The window sets `paused`, the speed and its limits, `pause_at` and `filming`. The rest is the simulation's."""

    def __init__(self) -> None:
        self.paused = True
        """Until a scene is opened."""
        self.chosen_speed = 1.0
        self.speed_limit = math.inf
        """One that suits the view, such as that from the ground."""
        self.slow_motion: SlowMotion | None = None
        self.time = 0.0
        """The one that is shown."""
        self.pause_at: int | None = None
        """A tick."""
        self.held = False
        """Time stands still while a body is aimed or dragged."""
        self.goal: int | None = None
        """A tick to reach as fast as possible, also while paused."""
        self.owed = 0.0
        """Ticks still to run. From -1 to 0, the moment to show lies that far back inside the last tick."""
        self.head_start = 0.0
        """How far into the next tick the moment that is shown lies, for playing on from there."""
        self.filming = False
        """Time passes by the frames of a film that are asked for, and not by the wall clock."""
        self.film_frame = self._filmed = 0
        self.achieved = 0.0
        """Ticks a second."""
        self._accrued_at = self._metered_at = perf_counter()
        self._metered = 0.0

    @property
    def speed(self) -> float:
        """To set it is to choose it, which ends all slowing."""
        slow = self.slow_motion
        return min(self.usual_speed, slow.speed_at(self.time)) if slow else self.usual_speed

    @speed.setter
    def speed(self, speed: float) -> None:
        self.chosen_speed, self.speed_limit, self.slow_motion = speed, math.inf, None

    @property
    def usual_speed(self) -> float:
        """Without slow motion."""
        return min(self.chosen_speed, self.speed_limit)

    @property
    def is_slowed(self) -> bool:
        """Whether it is in slow motion, which must neither skip ahead nor show what is still to come."""
        return self.speed < self.usual_speed

    @property
    def running(self) -> bool:
        return not (self.paused or self.held)

    def pace(self, tick_rate: float) -> float:
        """Ticks a second: as many as are asked for, unless the machine is known to manage fewer."""
        achieved = 0.0 if self.filming else self.achieved
        return min(self.rate(tick_rate), achieved or math.inf) if self.running else 0.0

    def rate(self, tick_rate: float) -> float:
        """The ticks a second that are asked for. A film needs a number, so there Max is the highest."""
        return (SPEEDS[-2] if self.filming and math.isinf(self.speed) else self.speed) * tick_rate

    @property
    def film_frame_reached(self) -> int | None:
        return self._filmed if self.goal is None and not (self.running and self.owed > 0) else None

    def accrue(self, tick_rate: float) -> None:
        """Owe the ticks that the time since the last call is worth."""
        now = perf_counter()
        elapsed, self._accrued_at = now - self._accrued_at, now
        elapsed = min(elapsed, _MOST_OWED_SECONDS) if self.is_slowed else elapsed
        frames = self.film_frame - self._filmed
        self._filmed += frames
        rate, elapsed = self.rate(tick_rate), frames / FILM_RATE if self.filming else elapsed
        if not self.running:
            self.owed = 0.0
        elif math.isinf(rate):
            self.owed = math.inf
        else:
            self._metered -= min(self.owed, 0)
            owed = 0.0 if math.isinf(self.owed) else self.owed + self.head_start
            self.owed, self.head_start = min(owed + rate * elapsed, max(rate * _MOST_OWED_SECONDS, 1)), 0.0
            self._metered += min(self.owed, 0)

    def due(self, tick: int) -> float:
        """How many ticks to run from this one."""
        if self.goal is not None and tick >= self.goal:
            self.goal = None
        if self.pause_at is not None and tick >= self.pause_at:
            self.paused, self.pause_at, self.owed = True, None, 0.0
        if self.goal is not None:
            return self.goal - tick
        if not self.running or self.owed <= 0:
            return 0
        return min(float(np.ceil(self.owed)), math.inf if self.pause_at is None else self.pause_at - tick)

    def pay(self, ticks: float) -> None:
        self.head_start = 0.0
        self.owed = 0.0 if self.goal is not None else self.owed - ticks
        self._metered += ticks + min(self.owed, 0)

    def meter(self) -> None:
        now = perf_counter()
        if now - self._metered_at >= _METER_SECONDS:
            self.achieved = max(self._metered, 0) / (now - self._metered_at)
            self._metered, self._metered_at = 0.0, now


class LastTick:
    """The integrator's own paths through the latest tick, from which slow motion is read."""

    def __init__(self) -> None:
        self._paths: deque[tuple[Spline, Snapshot | None]] = deque(maxlen=_MOST_PATHS)
        self._before: Snapshot | None = None
        self.recording = self.ends_in_edit = False

    def begin(self, recording: bool, before: Snapshot | None = None) -> None:
        self._paths.clear()
        self.recording, self._before, self.ends_in_edit = recording, before, False

    def add(self, path: Spline, before_contact: Snapshot | None = None) -> None:
        """`before_contact` has the bodies that there are until the contact in which the path ends."""
        if self.recording:
            paths = self._paths
            paths.append((path.head(), before_contact))
            while len(paths) > _FEWEST_PATHS and sum(kept.positions.size for kept, _ in paths) > _PATH_NUMBERS:
                paths.popleft()

    def inside(self, after: Snapshot, ticks_back: float) -> Snapshot:
        """The moment so far before the tick's end, if it is known."""
        time = after.time - ticks_back * after.dt
        path = next((path for path, _ in self._paths if path.times[0] <= time <= path.times[-1]), None)
        if path is None or ticks_back <= 0:
            return after
        changes_later = self.ends_in_edit or (after.events and after.events[-1].time > time)
        shown = next((seen for _, seen in self._paths if seen and seen.time > time), None)
        if shown is None:
            shown = self._before if self._before and changes_later else after
        is_remote = isinstance(path, RemoteStep) and isinstance(shown.positions, Remote)
        positions, velocities = cast(RemoteStep, path).held_at(time) if is_remote else path.at(time)
        if not np.array_equal(shown.ids, path.entities):
            _, rows, on_path = np.intersect1d(shown.ids, path.entities, assume_unique=True, return_indices=True)
            moved = positions[on_path], velocities[on_path]
            positions, velocities = shown.positions.copy(), shown.velocities.copy()
            positions[rows], velocities[rows] = moved
        return dataclasses.replace(shown, time=time, positions=positions, velocities=velocities)
