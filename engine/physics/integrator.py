"""Integrator, the role that moves the bodies, and the one door through which its paths enter a world."""

from collections import deque
from collections.abc import Callable
from copy import copy
from typing import TYPE_CHECKING, Protocol

import numpy as np
from numpy.typing import ArrayLike

from gravwell.engine.ecs.calls import call
from gravwell.engine.ecs.system import Phase, System
from gravwell.engine.errors import SceneError
from gravwell.engine.numerics.arrays import Floats
from gravwell.engine.numerics.bulk import copy_into
from gravwell.engine.physics.contacts.crossings import Crossings, up_to_first_wall
from gravwell.engine.physics.contacts.lookahead import up_to_first_contact
from gravwell.engine.physics.contacts.rule import held_apart
from gravwell.engine.physics.contacts.wall import Wall
from gravwell.engine.physics.external import external_rate
from gravwell.engine.physics.paths.path import Path, Spline
from gravwell.engine.physics.remote import RemoteStep

if TYPE_CHECKING:
    from gravwell.engine.io.world import World
    from gravwell.engine.world.world import World as BaseWorld

_MOST_STAGES = 6  # a `step` that evaluates the forces more often than this is taken to have substeps


class Accelerate(Protocol):
    def __call__(self, time: float, position: Floats, velocity: Floats, rows: ArrayLike | None = None) -> Floats:
        """The sum of all forces' accelerations in a trial state of all bodies: for those in `rows`, or for all."""


class ShortRunner(Protocol):
    """Moves the bodies forwards as `advance` would, in many short stretches that make one path."""

    def go(self, end: float, stops: Callable[[], Floats]) -> bool:
        """Put them at this time, which is the last of the stops. False if that needs `advance`."""

    def finish(self, world: "World") -> Spline:
        """The whole path, with the bodies at its end. That may lie beyond the latest time that `go` reached."""


class Integrator(System):
    """Moves the bodies. Listed in a scene, a subclass replaces `integration`. It defines `step` or `advance`."""

    phase = Phase.INTEGRATE

    def step(
        self, accelerate: Accelerate, time: float, dt: float, position: Floats, velocity: Floats
    ) -> tuple[Floats, Floats]:
        """The position and velocity after `dt`, which is negative when time runs backwards.

        `accelerate(time, position, velocity, rows=None)` gives the accelerations of all bodies, or of those rows. For
        a time inside the tick, the engine calls this on a copy of the integrator, with a shorter `dt`.
        """
        raise NotImplementedError("an integrator needs a `step` or an `advance` method")

    def advance(self, world: "World", stops: Floats) -> Path:
        """The path from now to the first of these times, or further to any other. The engine moves the bodies.

        It may also end short of a stop. Where it ends should not change the bits of what follows.
        """
        return _StepPath(self, world, float(stops[0]))

    def natural_dt(self, world: "World") -> float | None:
        """The `dt` for a scene that gives none. None leaves it to the general rule."""
        return None

    def adapts(self, world: "World") -> bool:
        """Whether it follows close pairs whatever `dt` is. The monitor then leaves those to it."""
        return False

    def short_runner(self, world: "World") -> ShortRunner | None:
        """A cheaper way to go on from its latest path, if it has one."""
        return None


def adapts(world: "BaseWorld") -> bool:
    if (integrator := world.schedule.integrator) is None:
        return False
    return held_apart(world) is not None or bool(call(world, integrator, integrator.adapts))


class _StepPath(Path):
    """A time inside a step is reached by a shorter step from its start, which a copy of the integrator takes."""

    def __init__(self, integrator: Integrator, world: "World", end: float) -> None:
        super().__init__([world.time, end])
        self._accelerate, self._random = world.acceleration_at, world.rng.bit_generator
        self._at_start, self._random_at_start = _twin(integrator), self._random.state
        self._states = {world.time: (world.columns.position.copy(), world.columns.velocity.copy())}
        self._evaluations = 0
        self._states[end] = self._step(integrator, end)
        self.is_one_step = 0 < self._evaluations <= _MOST_STAGES

    def at(self, time: float) -> tuple[Floats, Floats]:
        if time in self._states:
            return self._states[time]
        present, self._random.state = self._random.state, self._random_at_start  # a force may draw from it
        try:
            return self._step(_twin(self._at_start), time)
        finally:
            self._random.state = present

    def end_early(self, integrator: Integrator, time: float) -> None:
        """Leave the integrator as if it had been asked for only this much."""
        twin, self._random.state = _twin(self._at_start), self._random_at_start
        self._step(twin, time)
        vars(integrator).update(vars(twin))
        integrator.__pydantic_private__ = twin.__pydantic_private__

    def _step(self, integrator: Integrator, end: float) -> tuple[Floats, Floats]:
        def accelerate(time: float, position: Floats, velocity: Floats, rows: ArrayLike | None = None) -> Floats:
            self._evaluations += 1
            return self._accelerate(time, position, velocity, rows)

        start = float(self.times[0])
        position, velocity = (values.copy() for values in self._states[start])
        position, velocity = integrator.step(accelerate, start, end - start, position, velocity)
        return np.array(position, float), np.array(velocity, float)


def _twin(integrator: Integrator) -> Integrator:
    """With its scratch too, which `step` may need."""
    twin = integrator.clone()
    if scratch := integrator.__pydantic_private__:
        containers = list, dict, set, deque, np.ndarray
        twin.__pydantic_private__ = {
            name: copy(it) if isinstance(it, containers) else it for name, it in scratch.items()
        }
    return twin


def integrate(
    world: "World", integrator: Integrator, stops: Floats, walls: list[Wall]
) -> tuple[Spline, list[Crossings]]:
    """Have it make a path, and put the bodies at the end. The caller sets the time, and meets the walls."""
    columns, whole = world.columns, _advance(world, integrator, stops)
    if isinstance(whole, Spline) and whole.external is not None:
        uncut, is_true = whole, whole.adaptive
    else:
        _admit(world, whole, stops)
        uncut, is_true = up_to_first_contact(world, whole), not whole.is_one_step
    path, crossings = up_to_first_wall(world, walls, uncut, is_true)
    if isinstance(whole, _StepPath) and path.times[-1] != whole.times[-1]:
        whole.end_early(integrator, float(path.times[-1]))
    if path.external is None:
        path.external = world.external + _external_along(world, path)
    path.entities = columns.entity
    world.external[:], columns.edited, columns.forces_stale = path.external, False, False
    columns.use_remote(path.last if isinstance(path, RemoteStep) else None)
    if columns.remote is None:
        copy_into(columns.position, path.positions[-1])
        copy_into(columns.velocity, path.velocities[-1])
        columns.forces_stale = path.final_acceleration is None
        if path.final_acceleration is not None:
            copy_into(columns.acceleration, path.final_acceleration)
    if path is not uncut:  # the integrator has gone further
        columns.outdate_forces()
    return path, crossings


def _advance(world: "World", integrator: Integrator, stops: Floats) -> Path:
    for rule in world.schedule.contact_rules:
        if (path := call(world, rule, rule.move_bodies, stops)) is not None:
            return path
    return integrator.advance(world, stops)


def _admit(world: "World", path: Path, stops: Floats) -> None:
    """Check a plugin's path, and make its times exact."""
    if not isinstance(path, Path):
        raise SceneError(f"`advance` must return a gravwell.Path or Spline, not {type(path).__name__}")
    times = path.times = path.times.copy()
    if times.ndim == 1 and len(times) > 1:
        for place, exact in ((0, world.time), (-1, stops[np.abs(stops - times[-1]).argmin()])):
            times[place] = exact if abs(times[place] - exact) <= 1e-9 * world.dt else times[place]
    is_ordered = times.ndim == 1 and len(times) > 1 and (world.direction * np.diff(times) > 0).all()
    if not (is_ordered and times[0] == world.time and world.direction * (stops[-1] - times[-1]) >= 0):
        raise SceneError(f"a path's times must go in order from `world.time`, {world.time:g}, towards {stops[-1]:g}")
    shape: tuple[int, ...] = (len(world), 3)
    if isinstance(path, Spline):
        shape, arrays = (len(times), *shape), [path.positions, path.velocities]
        arrays += [path.accelerations] if len(path.accelerations) else []
    else:  # it is sampled at each tick too, so that trails and contacts do not depend on how many go together
        path.times = np.union1d(times, stops[world.direction * (times[-1] - stops) > 0])[:: world.direction]
        arrays = list(path.at(world.time))
    for array in arrays:
        if np.shape(array) != shape:
            raise SceneError(f"this path's states have the shape {np.shape(array)}, but {shape} is needed")


def _external_along(world: "World", path: Spline) -> Floats | float:
    """By Simpson's rule on each piece."""
    if not (others := world.schedule.other_forces) or len(path.times) < 2:
        return 0.0
    spans = np.diff(path.times)
    weights = np.concatenate([np.append(spans, 0) + np.append(0, spans), 4 * spans]) / 6
    segments = map(path.segment, range(len(spans)))
    middles = [(segment.time_at(0.5), *segment.states(0.5)) for segment in segments]
    states = [*zip(path.times.tolist(), path.positions, path.velocities, strict=True), *middles]
    rates = [external_rate(*state, world.columns.mass, world.acceleration_at(*state, using=others)) for state in states]
    return np.asarray(weights @ rates)
