"""The exact times of transits and periapses: where a distance, on the sky or in space, is least."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from gravwell.components.base.fields import state
from gravwell.engine.ecs.system import RARELY, System
from gravwell.engine.errors import SceneError
from gravwell.engine.numerics.arrays import Floats, Ints
from gravwell.engine.physics.columns import checked
from gravwell.engine.physics.paths.path import Spline
from gravwell.engine.world.body import Around
from gravwell.engine.world.clock import ON_GRID
from gravwell.engine.world.control import Run
from gravwell.engine.world.partial import keeping
from gravwell.engine.world.placing import rows_of

if TYPE_CHECKING:
    from gravwell.engine.world.world import World

_PARTS = np.arange(4) / 4  # of each piece of a path, where a change of sign is sought
_HALVINGS = 12
_MOST_NEWTON_STEPS = 6
_SETTLED = 1e-7  # of a piece: the slope is good to about 1e-4, so the next correction would be near rounding


class _Watcher(System):
    """Has the integrator keep every turn of some bodies."""

    affects_motion = False
    ids: Ints = state(np.empty(0, np.int64))

    def due_in(self, world: Any) -> int:
        return RARELY

    def watched_rows(self, world: Any) -> Ints:
        return np.flatnonzero(np.isin(world.columns.entity, self.ids))


def passages(
    world: "World", bodies: Around, around: Around | None, end: float, observer: ArrayLike | None
) -> Floats | list[Floats]:
    """Runs to `end`. With the direction of an `observer` they are transits, and otherwise periapses."""
    if observer is not None:
        observer = checked("position", observer, (3,))
        if not observer.any():
            raise SceneError("observer: give the direction in which the observer lies, such as (1, 0, 0)")
        observer = observer / np.linalg.norm(observer)
    ids = world.columns.entity[rows_of(world, bodies, "bodies")].tolist()
    searches = [_Search(world, entity, around, observer) for entity in ids]
    start = world.time

    def search(path: Spline) -> None:
        guesses = [(*guess, one) for one in searches for guess in one.guesses(path)]
        for *guess, one in sorted(guesses, key=lambda guess: world.direction * guess[0]):  # in order, a replay is quick
            if abs((time := one.refined(path, *guess)) - start) > ON_GRID * world.dt:
                one.times.append(time)

    def found() -> Floats | list[Floats]:
        times = [np.array(one.times) for one in searches]
        is_one = isinstance(bodies, str) and bodies not in world.info.groups
        return times[0] if is_one or not isinstance(bodies, Iterable) else times

    watcher = world.add_system(_Watcher(id="passages"))
    watcher.ids = np.concatenate([one.ids for one in searches])
    stop_searching = world.on(Spline, search)
    try:
        with keeping(found, world), Run(world, end) as run:
            run.to(end)
    finally:
        stop_searching()
        world.remove_system(watcher)
    return found()


class _Search:
    """For one body. The rate of change of half the squared distance rises through zero at each passage."""

    def __init__(self, world: "World", entity: int, around: Around | None, observer: Floats | None) -> None:
        self.ids = np.array([entity, *world.columns.entity[world[entity]._primary_rows(around)]])
        self.times: list[float] = []
        self._observer, self._columns = observer, world.columns

    def guesses(self, path: Spline) -> Iterable[tuple[float, float, float]]:
        """For each passage by the spline: its time, the slope there, and the span of time in which it was found."""
        if len(path.times) < 2 or not np.isin(self.ids, path.entities).all():
            return ()
        self._rows = path.entities.searchsorted(self.ids)
        masses = self._columns.mass[self._rows[1:]]
        self._weights = np.append(1, -(masses / masses.sum() if masses.any() else masses + 1 / len(masses)))
        spline, way = path.of(self.ids), np.sign(path.times[-1] - path.times[0])

        def rates(times: Floats) -> Floats:
            states = spline.resampled(times)
            return float(way) * self._rate(states.positions, states.velocities)

        times = np.append(spline.times[:-1, None] + np.diff(spline.times)[:, None] * _PARTS, spline.times[-1])
        values = rates(times)
        values[-1] = way * self._rate(spline.positions[-1], spline.velocities[-1])  # as the next path will have it
        if not len(found := np.flatnonzero((values[:-1] < 0) & (values[1:] >= 0))):
            return ()
        low, high = times[found], times[found + 1]
        for _ in range(_HALVINGS):
            is_before = rates(middle := (low + high) / 2) < 0
            low, high = np.where(is_before, middle, low), np.where(is_before, high, middle)
        with np.errstate(all="ignore"):
            slopes = way * (rates(high) - rates(low)) / (high - low)
        return zip(low.tolist(), slopes.tolist(), np.abs(times[found + 1] - times[found]).tolist(), strict=True)

    def refined(self, path: Spline, time: float, slope: float, span: float) -> float:
        """By Newton's method on the integrator's own path. NaN if it is no transit."""
        earliest, latest = sorted(path.times[[0, -1]].tolist())
        for _ in range(_MOST_NEWTON_STEPS):
            position, velocity = (values[self._rows] for values in path.at(time))
            if self._observer is not None and self._weights @ position @ self._observer <= 0:
                return np.nan
            step = -float(self._rate(position, velocity)) / slope if slope > 0 else 0.0
            if abs(step) > span:  # a circle has no periapsis to settle on
                break
            time = min(max(time + step, earliest), latest)
            if abs(step) <= _SETTLED * span:
                break
        radii = self._columns.radius[self._rows]
        if self._observer is not None and len(radii) == 2 and radii[1] > 0:
            return time if np.linalg.norm(self._on_sky(self._weights @ position)) <= radii.sum() else np.nan
        return time

    def _rate(self, positions: Floats, velocities: Floats) -> Floats:
        return np.asarray((self._on_sky(self._weights @ positions) * (self._weights @ velocities)).sum(axis=-1))

    def _on_sky(self, offset: Floats) -> Floats:
        return offset if self._observer is None else offset - (offset @ self._observer)[..., None] * self._observer
