"""EmitterSystem: when particles enter the world, and when they leave it."""

import math
from dataclasses import dataclass
from typing import Annotated

import numpy as np
from pydantic import Field, field_validator

from gravwell.components import BlackHole
from gravwell.components.base.dimensions import ANGLE, LENGTH, MASS, RATE, SPEED, TIME
from gravwell.components.base.fields import BodyName, Color, Vector, state
from gravwell.engine.ecs.system import System
from gravwell.engine.errors import SceneError
from gravwell.engine.io.world import World
from gravwell.engine.limits import MAX_BODIES
from gravwell.engine.numerics.arrays import Floats, Ints
from gravwell.engine.world.body import Body
from gravwell.engine.world.clock import ON_GRID
from gravwell.systems.emitter.launches import Nozzle, catch_up, stay_clear, time_in_the_clear

CLEARANCE = 1.05  # particles start this many of the source's radii from its centre
TOLERANCE = 5e-5  # of a particle's speed: the most that forces which are only roughly followed may add while it waits
DENSE, DENSE_STOPS = 64, 4  # with more than so many in a tick, particles begin to act on each other in so many groups


@dataclass
class _Tick:
    start: float
    end: float
    served: float = 0.0
    """The time up to the latest stop."""
    stop: float | None = None


class EmitterSystem(System):
    """Launches particles at a steady rate, and removes them when their lifetime is over.

    Each leaves at its own time, whatever `dt` is. Nothing is launched while time runs backwards.
    """

    source: BodyName | None = None
    """The body from whose surface they leave, with its velocity added. It loses no mass and feels no recoil.

    One with a mass needs a `radius`, or the nozzle a `position`, since nothing can escape from a point.
    """
    position: Annotated[Vector, LENGTH] = (0.0, 0.0, 0.0)
    """The nozzle's place, measured from the source if there is one."""
    direction: Vector = (0.0, 0.0, 1.0)
    """The axis of the cone in which they leave."""
    spread: Annotated[float, Field(ge=0, le=180), ANGLE] = 5.0
    """From the axis of the cone to its edge. 180 is every direction."""
    both_ways: bool = False
    """Send every other particle the opposite way."""
    speed: Annotated[float, Field(ge=0), SPEED] = 1.0
    """At launch, relative to the source."""
    rate: Annotated[float, Field(ge=0), RATE] = 10.0
    """How many leave in a unit of time."""
    lifetime: Annotated[float, Field(gt=0), TIME] | None = None
    """The age at which they are removed. By default they stay for ever."""
    mass: Annotated[float, Field(ge=0), MASS] = 0.0
    """Of each particle."""
    radius: Annotated[float, Field(ge=0), LENGTH] = 0.0
    """Of each particle."""
    color: Color | None = None
    """Of each particle. By default it is automatic."""

    owed: float = state(0.0)
    launched: int = state(0)
    ids: Ints = state(np.empty(0, np.int64))
    births: Floats = state(np.empty(0))
    seed: int | None = state(None)
    window: float = state(0.0)
    """How long a particle may wait to enter with others, as far as the forces are concerned."""
    pull: float = state(0.0)
    """The greatest acceleration on the latest particles' way out."""
    _tick: _Tick | None = None

    @field_validator("direction")
    @classmethod
    def _refuse_no_direction(cls, direction: Vector) -> Vector:
        if not any(direction):
            raise ValueError("expected a direction, such as [0, 0, 1]")
        return direction

    def check_world(self, world: World) -> None:
        if self.rate * max(world.dt, self.lifetime or 0) > MAX_BODIES:
            raise SceneError(f"this emitter would make more than {MAX_BODIES:,} bodies; lower its `rate`")
        if self.source is not None and self.source in world and not any(self.position):
            source, gravity = world[self.source], world.schedule.gravity
            if gravity and not gravity.softening and world.G * source.mass and not _size(source):
                raise SceneError(
                    f"nothing can leave {source.label}, a point whose escape speed is infinite; "
                    "give it a `radius`, or give the emitter a `position`"
                )

    def before_run(self, world: World) -> None:
        self._tick = None
        if self.seed is None:
            self.seed = int(world.rng.integers(1 << 53))

    def next_stop(self, world: World) -> float | None:
        if world.direction < 0:
            return None
        if (tick := self._tick) is None:
            self._tick = tick = _Tick(world.time, world.clock.time_after(1, 1))
        if tick.stop is None:
            tick.stop = min(self._next_launch(world, tick.end), self._next_removal(world, tick.end))
        return tick.stop if tick.stop < tick.end - _slack(world) else None

    def at_stop(self, world: World) -> None:
        tick = self._tick
        assert tick is not None
        self._serve(world, world.time - tick.start - tick.served)
        tick.served, tick.stop = world.time - tick.start, None

    def process(self, world: World) -> None:
        served, self._tick = self._tick.served if self._tick else 0.0, None
        if world.direction > 0:
            self._serve(world, world.elapsed - served)

    def _serve(self, world: World, elapsed: float) -> None:
        if self.lifetime is not None:
            expired = self.births + self.lifetime <= world.time + _slack(world)
            world.commands.remove(self.ids[expired])
            self.ids, self.births = self.ids[~expired], self.births[~expired]
        if self.source is not None and self.source not in world:
            if not self.launched:
                world.warn(f"the emitter does nothing, since there is no body named {self.source!r}")
            return
        owed = self.owed + self.rate * elapsed
        count = math.floor(owed + self.rate * _slack(world))
        self.owed = owed - count
        if count:
            ages = np.maximum(owed - np.arange(1, count + 1), 0) / self.rate
            world.commands.queue.append(lambda world: self._launch(world, ages))

    def _next_launch(self, world: World, end: float) -> float:
        """When the next particle is due, or later if those until then can enter together."""
        if not self.rate or (self.source is not None and self.source not in world):
            return math.inf
        due = world.time + (1 - self.owed) / self.rate
        wait = min(self.window, self._longest_wait(world), (self.lifetime or math.inf) / 2)
        if due >= end or not wait:
            return due
        return max(due, min(due + wait, world.time + time_in_the_clear(world, self._nozzle(world), self.pull)))

    def _next_removal(self, world: World, end: float) -> float:
        """When the next particle expires, or later if those until then would meet nothing."""
        if self.lifetime is None or not len(self.ids):
            return math.inf
        deaths, entity = self.births + self.lifetime, world.columns.entity
        if deaths.min() >= end - _slack(world) or not len(entity):
            return math.inf
        rows = entity.searchsorted(self.ids).clip(max=len(entity) - 1)
        deaths, rows = deaths[is_left := entity[rows] == self.ids], rows[is_left]
        if (due := float(deaths.min(initial=math.inf))) <= world.time + _slack(world):
            return world.time
        span = min(end, due + self._longest_wait(world)) - world.time
        while world.time + span > due:
            expiring = rows[deaths < world.time + span]
            pull = self.pull * (self.lifetime < 2 * world.dt)  # the youngest have no acceleration yet
            if stay_clear(world, expiring, pull, rows, span):
                return world.time + span
            span /= 4
        return due

    def _longest_wait(self, world: World) -> float:
        """How late particles may come or go, as far as their effect on each other is concerned."""
        if self.rate * world.dt <= 1:
            return 0.0
        if not (self.mass or self.radius):
            return world.dt
        is_left = self.source is None or self.source in world
        spacing, surface = self.speed / self.rate, self._nozzle(world).surface if is_left else 0.0
        area = 2 * math.pi * surface**2 * (1 - math.cos(math.radians(self.spread)))
        apart = max(spacing, math.cbrt(spacing * area))
        pull = world.G * self.mass * (world.schedule.gravity is not None)
        may_touch = 2 * self.radius > max(spacing / 2, apart / 100)
        if may_touch or pull * world.dt > TOLERANCE * self.speed * apart**2:
            return world.dt / DENSE_STOPS if self.rate * world.dt > DENSE else 0.0
        return world.dt

    def _nozzle(self, world: World) -> Nozzle:
        source, surface, offset = None, 0.0, math.hypot(*self.position)
        if self.source is not None:
            source, size = world[self.source].row, _size(world[self.source]) + self.radius
            surface = 0.0 if offset > size else CLEARANCE * size + offset
        return Nozzle(source, np.array(self.position), surface, self.speed, self.radius)

    def _launch(self, world: World, ages: Floats) -> None:
        nozzle, columns, headings = self._nozzle(world), world.columns, self._headings(len(ages))
        origin, drift = (np.array(values) for values in nozzle.frame(columns.position, columns.velocity))
        surface = nozzle.surface
        if not surface and (columns.position == origin + nozzle.offset).all(axis=1).any():
            surface = 1e-3 * self.speed / self.rate  # or it would be at the very place of a point
        place, motion = nozzle.offset + surface * headings, self.speed * headings
        ids = world.spawn_many(
            position=origin + place, velocity=drift + motion, radius=self.radius, kind="particle", color=self.color
        )
        rows, oldest = np.arange(len(columns) - len(ids), len(columns)), float(ages[0])
        if oldest > _slack(world):
            place, motion = self._catch_up(world, nozzle, rows, place, motion, ages)
            columns.position[rows], columns.velocity[rows] = origin + place, drift + motion
        elif self._longest_wait(world):  # a trial flight tells how long the next may wait
            self._catch_up(world, nozzle, rows, place, motion, np.full(len(ids), 1 / self.rate))
        columns.mass[rows] = self.mass
        self.launched += len(ids)
        if self.lifetime is not None:
            self.ids, self.births = np.append(self.ids, ids), np.append(self.births, world.time - ages)

    def _catch_up(
        self, world: World, nozzle: Nozzle, rows: Ints, place: Floats, motion: Floats, ages: Floats
    ) -> tuple[Floats, Floats]:
        flight, oldest = catch_up(world, nozzle, rows, place, motion, ages), float(ages[0])
        window = oldest * math.sqrt(TOLERANCE / flight.change) if flight.change else world.dt
        self.window = min(window, max(self.window, 8 * oldest), world.dt) if math.isfinite(flight.change) else 0.0
        self.pull = flight.pull if math.isfinite(flight.pull) else 0.0
        return flight.place, flight.motion

    def _headings(self, count: int) -> Floats:
        """Unit vectors spread evenly over the cone. Each goes by its particle's number, however they are grouped."""
        stream = np.random.PCG64(self.seed or 0).advance(2 * self.launched)
        height, turn = np.random.Generator(stream).random((count, 2)).T
        axis = np.array(self.direction) / math.hypot(*self.direction)
        cosine, turn = 1 - height * (1 - math.cos(math.radians(self.spread))), 2 * math.pi * turn
        sine = np.sqrt(1 - cosine**2)
        parts = sine * np.cos(turn), sine * np.sin(turn), cosine
        headings: Floats = sum(map(np.outer, parts, (*_across(*axis), axis)), np.zeros(3))
        if self.both_ways:
            headings[(self.launched + 1) % 2 :: 2] *= -1
        return headings


def _across(x: float, y: float, z: float) -> tuple[Vector, Vector]:
    """Two unit vectors at right angles to this one and to each other."""
    sign = math.copysign(1, z)
    a = -1 / (sign + z)
    return (1 + sign * x * x * a, sign * x * y * a, -sign * x), (x * y * a, sign + y * y * a, -y)


def _slack(world: World) -> float:
    """Times this close are one, for the engine's stops."""
    return 2 * ON_GRID * world.dt + 4 * math.ulp(world.time)


def _size(body: Body) -> float:
    return max(body.radius, body[BlackHole].horizon if BlackHole in body else 0)
