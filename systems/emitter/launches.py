"""The first moments of particles that enter the world a little after they were launched.

A stream of thousands a tick cannot stop the integrator for each. They enter together, before any can meet anything.
"""

import math
from typing import NamedTuple

import numpy as np

from gravwell.engine.astro.perturbed import nystrom_step
from gravwell.engine.io.world import World
from gravwell.engine.numerics.arrays import Floats, Ints
from gravwell.engine.numerics.jit import lean_kernel
from gravwell.engine.numerics.vectors import minus, put_vector, scaled, square, vector_at
from gravwell.engine.physics.contacts.enclosure import extents
from gravwell.engine.physics.contacts.rule import widest_reaches
from gravwell.engine.physics.contacts.search import may_meet
from gravwell.engine.physics.contacts.wall import arrivals, enclosures
from gravwell.engine.physics.paths.path import Spline

_STEP = 0.02  # of the time in which a particle crosses, or falls, its distance from the source


class Nozzle(NamedTuple):
    source: int | None
    """Its row."""
    offset: Floats
    """From the source, or else from the origin."""
    surface: float
    """How far from there particles start, heading straight away."""
    speed: float
    radius: float
    """Of a particle."""

    def frame(self, position: Floats, velocity: Floats) -> tuple[Floats, Floats]:
        """The source's position and velocity among these."""
        return (np.zeros(3), np.zeros(3)) if self.source is None else (position[self.source], velocity[self.source])


class Flight(NamedTuple):
    place: Floats
    motion: Floats
    change: float
    """The most that the change in forces other than the source's pull has added to a speed, as a share of it."""
    pull: float
    """The greatest acceleration at launch."""


def catch_up(world: World, nozzle: Nozzle, rows: Ints, place: Floats, motion: Floats, ages: Floats) -> Flight:
    """Where these massless bodies are now, which set out so long ago. Places and motions are relative to the source.

    Its pull is followed closely. All other forces are taken to change evenly between a particle's birth and now.
    """
    columns, gravity, source = world.columns, world.schedule.gravity, nozzle.source
    is_pulled = source is not None and gravity is not None and gravity.is_newtonian()
    gm, softening = world.G * columns.mass.item(source or 0) * is_pulled, float(world.schedule.softening)

    def others(ago: float, place: Floats, motion: Floats) -> Floats:
        position, velocity = columns.position - ago * columns.velocity, columns.velocity.copy()
        origin, drift = nozzle.frame(position, velocity)
        position[rows], velocity[rows] = origin + place, drift + motion
        felt = world.acceleration_at(world.time - ago, position, velocity, np.append(rows, source or 0))
        felt = felt[:-1] - (source is not None) * felt[-1]
        if gm:
            felt += gm * place / (np.square(place).sum(axis=1, keepdims=True) + softening**2) ** 1.5
        return np.asarray(felt)

    first = last = others(float(ages.max()), place, motion)
    ends = np.empty((2, len(rows), 3))
    _fly(place, motion, ages, first, last, gm, softening, ends)
    last = others(0.0, *ends)
    _fly(place, motion, ages, first, last, gm, softening, ends)
    change = float((np.linalg.norm(last - first, axis=1) * ages).max())
    pull = float(np.linalg.norm(first, axis=1).max())
    pull += gm / (float(np.square(place).sum(axis=1).min()) + softening**2) if gm else 0.0
    return Flight(ends[0], ends[1], change / (max(nozzle.speed, float(np.abs(ends[1]).max())) or 1.0), pull)


def time_in_the_clear(world: World, nozzle: Nozzle, pull: float) -> float:
    """For how long no particle can reach a body or a wall, if it is accelerated by at most `pull`."""
    columns = world.columns
    origin, drift = nozzle.frame(columns.position, columns.velocity)
    start, times = origin + nozzle.offset, [math.inf]
    for wall in enclosures(world):
        gap = wall.size - extents(wall, start[None]) - nozzle.surface - nozzle.radius
        times.append(_time_to_close(gap, np.array(nozzle.speed + math.hypot(*drift)), np.array(pull)))
    reach = widest_reaches(world)
    rows = np.flatnonzero(reach + nozzle.radius > 0)
    offset = columns.position[rows] - start
    distance = np.linalg.norm(offset, axis=1)
    receding = np.einsum("ij,ij->i", offset, columns.velocity[rows] - drift) / np.where(distance, distance, 1)
    gap, closing = distance - nozzle.surface - reach[rows] - nozzle.radius, nozzle.speed - receding
    is_behind = (rows == nozzle.source) & (distance < nozzle.surface)  # they can only fall back on it
    gap = np.where(is_behind, nozzle.surface - distance - reach[rows] - nozzle.radius, gap)
    closing = np.where(is_behind, -nozzle.speed, closing)
    is_ahead = (receding > nozzle.speed / 2) & (reach[rows] <= nozzle.radius)  # the stream itself
    bend = 2 * pull + np.linalg.norm(columns.acceleration[rows], axis=1)
    return min(*times, _time_to_close(gap[~is_ahead], closing[~is_ahead], bend[~is_ahead]))


def stay_clear(world: World, rows: Ints, pull: float, stream: Ints, span: float) -> bool:
    """Whether for so long these bodies can meet no wall and no body, apart from those of their own stream."""
    columns = world.columns
    reach = widest_reaches(world) + columns.radius[rows].max()
    reach[stream] = 0
    both = np.union1d(rows, np.flatnonzero(reach))
    own, position, velocity = both.searchsorted(rows), columns.position[both], columns.velocity[both]
    segment = Spline([0.0, span], [position, position + span * velocity], [velocity, velocity]).segment(0, world.dt)
    margin = 2 * span**2 * float(max(pull, np.abs(columns.acceleration[both]).max()))
    for wall in (wall._replace(size=wall.size - margin) for wall in enclosures(world) if wall.removes):
        if wall.size <= 0 or len(arrivals(segment, wall, own, np.zeros(len(both)))[0]):
            return False
    return not may_meet(segment, reach[both], own, margin).any()


def _time_to_close(gap: Floats, closing: Floats, bend: Floats) -> float:
    """The least root of gap - closing t - bend t^2 / 2."""
    if (gap <= 0).any():
        return 0.0
    rate = ((closing + np.sqrt(closing**2 + 2 * bend * gap)) / (2 * gap)).max(initial=0)
    return 1 / float(rate) if rate > 0 else math.inf


@lean_kernel
def _fly(
    place: Floats, motion: Floats, ages: Floats, first: Floats, last: Floats, gm: float, softening: float, ends: Floats
) -> None:
    """It is exact where the source does not pull."""
    for i in range(len(ages)):
        x, v, t, start = vector_at(place, i), vector_at(motion, i), 0.0, vector_at(first, i)
        powers = start, scaled(1 / ages[i], minus(vector_at(last, i), start)), (0.0, 0.0, 0.0)
        while t < ages[i]:
            squared = square(x) + softening**2
            pace = math.sqrt(square(v) / squared + gm / squared**1.5) if gm else 0.0
            h = min(ages[i] - t, max(_STEP / pace, 1e-4 * ages[i]))
            (x, v), t = nystrom_step(x, v, gm, softening, powers, t, h), t + h
        put_vector(ends[0], i, x)
        put_vector(ends[1], i, v)
