"""MEGNO (Cincotta & Simo 2000) and the Lyapunov time, from how a world parts from a twin that starts beside it.

A twin needs no derivatives of the forces, so any will do. It is brought back whenever it has strayed too far for the
difference to be linear (Benettin et al. 1976).
"""

import math
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass, field

import numpy as np

from gravwell.engine.errors import SceneError
from gravwell.engine.io.world import World
from gravwell.engine.numerics.arrays import Floats
from gravwell.engine.physics.gravity import gravity_is_exact
from gravwell.engine.physics.paths.path import Spline
from gravwell.engine.runs.watching import EveryTurn
from gravwell.engine.world import state
from gravwell.engine.world.progress import Progress

# Distances in phase space, over the world's size. Regular orbits part by shear, from a difference in energy that is
# far smaller than the distance and would not survive being scaled down. So their twin is left alone for longer.
FIRST, AGAIN, TOO_FAR, TOO_FAR_IF_REGULAR, ROUNDING = 1e-11, 1e-8, 1e-5, 1e-2, 1e-14
CHAOTIC = 3.0  # a MEGNO
SAMPLES, SAMPLES_IF_LOGGED, EARLY_SAMPLES = 256, 1024, 24
FIRST_LEG, LONGEST_LEG, MOST_LENGTHENING = 1 / 512, 1 / 8, 8  # they are compared after each; shares of the whole time
VERDICT = 25.0  # e-folds, which shear would need ten billion orbits for
MOST_FOR_RADAU = 50  # massive bodies; more are chaotic beyond doubt


@dataclass(frozen=True)
class Chaos:
    """What `chaos` returns."""

    megno: float
    """The mean exponential growth factor of nearby orbits. It tends to 2 on regular orbits, and to 0 where all have
    one period. On chaotic ones it grows as the time over twice the Lyapunov time."""
    lyapunov_time: float
    """The time in which a small difference grows by a factor of e. It is infinite unless `megno` is over 3."""
    times: Floats = field(repr=False)
    """Times on the way."""
    megnos: Floats = field(repr=False)
    """The MEGNO up to each of those times, to see whether it has settled. That takes some hundreds of orbits."""


def chaos(world: World, until: float | str | None = None) -> Chaos:
    """How chaotic the motion is from now to a time, or for the scene's `duration`. The world is left as it is.

    It runs a copy beside a twin, so it works under any force, but not with gravity by the tree or on the GPU. All
    bodies count, massless ones too: the most chaotic one decides.
    """
    end, copy = world.end_time(until), _copy(world)
    if has_uneven_errors(copy):
        copy.schedule.integrator.method = "radau"  # type: ignore[union-attr]
    progress = Progress(lambda: f"t = {copy.describe_time()}")
    with closing(progress):
        return Twins(copy, end).run(on_leg=None if world.quiet else progress.update)


def has_uneven_errors(world: World) -> bool:
    """Whether the integrator is one whose errors jump with the choice of step, which would pass for chaos."""
    integrator = world.schedule.integrator
    if integrator is None or _method(world) not in ("auto", "hermite"):
        return False
    has_few = int(np.count_nonzero(world.columns.mass)) <= MOST_FOR_RADAU
    return has_few and integrator.describe_choice(world) != "radau"


def check_world(world: World, end: float) -> None:
    if not (len(world) and world.schedule.integrator) or end == world.time:
        raise SceneError("chaos needs some bodies, an integrator, and a time to run to that is not the present")
    if not gravity_is_exact(world):
        raise SceneError("chaos needs exact forces: set `gravity: {method: direct, device: cpu}`")


class Twins:
    """Runs a world without changing its course, and a twin beside it."""

    def __init__(self, world: World, end: float) -> None:
        check_world(world, end)
        self.world, self.start, self.end, self.way = world, world.time, end, 1 if end > world.time else -1
        span, random = abs(end - world.time), np.random.default_rng(0)
        size = math.sqrt(np.square(world.positions).mean()) or 1.0
        self.scale = np.array([size, math.sqrt(np.square(world.velocities).mean()) or size / span])[:, None, None]
        self.is_logged = _method(world) == "wisdom_holman" and span > SAMPLES * world.dt
        self.random, self.times = random, self._sample_times(SAMPLES_IF_LOGGED if self.is_logged else SAMPLES, random)
        self.growth = np.full(len(self.times), np.nan)
        """The logarithm of the distance that they would be apart, had the twin never been brought back."""
        self.taken_back = 0.0

    def run(self, is_survey: bool = False, on_leg: Callable[[float], None] | None = None) -> Chaos:
        """A survey pauses seldom, and only between ticks. Once chaos is certain it stops, and extends the growth."""
        world, span = self.world, abs(self.end - self.start)
        twin, distance, leg = self._twin(None, FIRST), FIRST, span * FIRST_LEG * (MOST_LENGTHENING if is_survey else 1)
        while (elapsed := abs(world.time - self.start)) < span:
            if is_survey and (grown := self.taken_back + math.log(distance / FIRST)) > VERDICT:
                later = self.way * self.times > self.way * world.time
                self.growth[later] = math.log(FIRST) + grown * np.abs(self.times[later] - self.start) / elapsed
                break
            before, stop = distance, self._stop(leg, is_survey)
            leg, gap = abs(stop - world.time), self._follow(twin, stop)
            distance = max(float(np.linalg.norm(gap)), ROUNDING / 100) if gap is not None else 1.0
            rate = math.log(distance / before) / leg
            is_chaotic = distance > TOO_FAR and (self.taken_back > 0 or self._result().megno > CHAOTIC)
            if is_chaotic or not ROUNDING < distance < TOO_FAR_IF_REGULAR:
                again = AGAIN if distance > ROUNDING else FIRST
                self.taken_back += math.log(distance / again)
                twin, distance = self._twin(gap, again), again
            if self.taken_back > 0:  # chaos comes in bursts
                rate = max(rate, self.taken_back / (elapsed + leg))
            room = max(math.log(10 * TOO_FAR / distance), 2.0)
            longest = max(span * LONGEST_LEG, (elapsed + leg) * is_survey)
            leg = min(MOST_LENGTHENING * leg, longest, room / rate if rate > 0 else math.inf)
            if on_leg:
                on_leg(abs(world.time - self.start) / span)
        return self._result()

    def _sample_times(self, count: int, random: np.random.Generator) -> Floats:
        """Unevenly, so that they keep step with no orbit. On the ticks, if there are enough, where states are exact."""
        early = np.geomspace(1e-5, 1 / count, EARLY_SAMPLES, endpoint=False)
        shares = np.concatenate([early, (np.arange(1, count) + random.random(count - 1)) / count])
        times, clock = self.start + shares * (self.end - self.start), self.world.clock
        if abs(self.end - self.start) > SAMPLES * clock.dt:
            times = clock.origin + np.round((times - clock.origin) / clock.dt) * clock.dt
        times = times[(times - self.start) * (self.end - times) > 0]
        return np.unique(np.append(times, self.end))[:: self.way]

    def _stop(self, leg: float, in_whole_ticks: bool) -> float:
        world = self.world
        if in_whole_ticks or leg >= world.dt or not world.schedule.integrator.adapts(world):  # type: ignore[union-attr]
            stop = world.clock.time_after(max(math.floor(leg / world.dt), 1), self.way)
        else:
            stop = world.time + self.way * max(leg, 1e-6 * world.dt)
        return stop if self.way * stop < self.way * world.clock.snap(self.end) else self.end

    def _twin(self, direction: Floats | None, distance: float) -> World:
        """A fresh copy, so that what else they have come to differ in, such as spin, goes too."""
        twin = _copy(self.world)
        if direction is None or not direction.any():
            direction = self.random.normal(size=(2, len(twin), 3))
        shift = direction * self.scale * (distance / np.linalg.norm(direction))
        twin.positions, twin.velocities = twin.positions + shift[0], twin.velocities + shift[1]
        return twin

    def _follow(self, twin: World, stop: float) -> Floats | None:
        """Run both, and sample them on the way. Returns the gap, or None if they no longer have the same bodies."""
        world = self.world
        due = slice(*(self.way * self.times).searchsorted([self.way * world.time, self.way * stop], "right"))
        first, second = (_states_at(each, self.times[due], stop, self.is_logged) for each in (world, twin))
        squares = np.square((second - first) / self.scale).reshape(-1, math.prod(first.shape[1:]) or 1)
        growth = self.taken_back + np.log(np.maximum(np.nansum(squares, axis=1), ROUNDING**2 / 1e4)) / 2
        if squares.size:
            self.growth[due] = np.where(np.isnan(squares).all(axis=1), np.nan, growth)
        if not np.array_equal(world.entities, twin.entities):
            return None
        return np.asarray(np.array([twin.positions - world.positions, twin.velocities - world.velocities]) / self.scale)

    def _result(self) -> Chaos:
        """MEGNO is the mean over time of 2 / t times the integral of t d(growth). Between samples it is a power law."""
        known = np.isfinite(self.growth)
        times, growth, t = self.times[known], self.growth[known], np.abs(self.times[known] - self.start)
        if len(t) < 2:
            return Chaos(0.0, math.inf, t[:0], t[:0])
        log = np.log(t)
        power = np.diff(growth) / np.diff(log)
        megnos = 2 * (log[1:] * np.cumsum(power * np.diff(t)) - np.cumsum(power * np.diff(t * (log - 1)))) / t[1:]
        rate = np.polyfit(t / t[-1], growth, 1, w=np.sqrt(np.diff(t, prepend=0)))[0] / t[-1]
        is_chaotic = megnos[-1] > CHAOTIC and rate > 0
        return Chaos(float(megnos[-1]), float(1 / rate) if is_chaotic else math.inf, times[1:], megnos)


def _states_at(world: World, times: Floats, stop: float, is_logged: bool) -> Floats:
    """(T, 2, N, 3), on the way to `stop`, of the bodies that it has now. NaN where there is none to be had."""
    ids, way = world.entities, 1 if stop > world.time else -1
    states = np.full((len(times), 2, len(ids), 3), np.nan)

    def read(path: Spline) -> None:
        due = np.arange(*(way * times).searchsorted(way * path.times[[0, -1]], "right"))
        if not len(due):
            return
        if is_logged:  # its log is free to read, but only the ends are corrected
            log = path.of(path.entities)
            knots = (way * log.times).searchsorted(way * times[due])
            is_inside = (knots < len(log.times) - 1) & (log.times[knots] == times[due])
            due, found = due[is_inside], np.stack([log.positions[knots], log.velocities[knots]], axis=1)[is_inside]
        else:
            found = np.array([path.at(time) for time in times[due].tolist()])
        _, ours, theirs = np.intersect1d(ids, path.entities, assume_unique=True, return_indices=True)
        states[np.ix_(due, np.arange(2), ours)] = found[:, :, theirs]

    stop_reading = world.on(Spline, read)
    try:
        world.run(stop, progress=False)
    finally:
        stop_reading()
    return states


def _copy(world: World) -> World:
    copy = state.world_from(type(world), state.capture(world, motion_only=True), world.sources)
    copy.quiet = True
    if _method(copy) == "wisdom_holman":
        copy.add_system(EveryTurn())
    return copy


def _method(world: World) -> object:
    return getattr(world.schedule.integrator, "method", None)
