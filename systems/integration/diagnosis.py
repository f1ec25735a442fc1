"""Explains why the adaptive step cannot go on, naming the bodies."""

import numpy as np

from gravwell.components.base.dimensions import LENGTH, TIME
from gravwell.engine.astro.units import describe
from gravwell.engine.errors import SimulationError
from gravwell.engine.io.world import World
from gravwell.engine.numerics.arrays import Floats
from gravwell.systems.integration.method import Memory

PAIR_REMEDY = (
    "give them a `radius` so that they collide, or, if they are not meant to orbit, give gravity a `softening`"
)
PAIR_IS_TO_BLAME = 1e6  # when it passes or falls together within this many substeps
SLOW_TICK = 1e6  # substeps, which take seconds


class AbruptForces(SimulationError):
    """No step is short enough for them, as when they are random."""


def limiting_pair(world: World, position: Floats, velocity: Floats, step: float) -> tuple[int, int] | None:
    """The rows of the two bodies whose pull on each other changes fastest, if that is what makes steps so short."""
    gravity, mass = world.schedule.gravity, world.columns.mass
    if gravity is None:
        return None
    pair, shortest = None, PAIR_IS_TO_BLAME * step
    for row in np.flatnonzero(world.G * mass).tolist():
        distance = np.sqrt(((position - position[row]) ** 2).sum(axis=1) + gravity.softening**2)
        with np.errstate(all="ignore"):
            speed = np.sqrt(((velocity - velocity[row]) ** 2).sum(axis=1) + world.G * (mass + mass[row]) / distance)
            times = distance / speed
        times[row] = np.inf
        if times.min() < shortest:
            other = int(times.argmin())
            pair, shortest = (min(row, other), max(row, other)), times[other]
    return pair


def note_if_slow(world: World, memory: Memory, step: float) -> None:
    if 0 < step < world.dt / SLOW_TICK and not memory.has_been_slow:
        memory.has_been_slow = True
        world.note(_slow(world, step))


def _slow(world: World, step: float) -> str:
    cost = f"steps of {describe(step, TIME, world.units)}, so a tick takes about {world.dt / step:,.0f} of them"
    if pair := limiting_pair(world, world.columns.position, world.columns.velocity, step):
        return f"{label(world, pair[0])} and {label(world, pair[1])} need {cost}; to go faster, {PAIR_REMEDY}"
    return f"the forces need {cost}"


def explain(
    world: World, time: float, position: Floats, velocity: Floats, span: float, row: int, endless: bool
) -> SimulationError:
    """Why steps of this span cannot go on. `row` needs them most. `endless` steps are sound, but too many."""
    # Within a trial substep, gravity spreads one body's NaN to all. A straight line ahead shows whose it is.
    ahead, step = (time + 2 * span, position + 2 * span * velocity, velocity), abs(span)
    if not np.isfinite(acceleration := world.acceleration_at(*ahead)).all():
        return not_finite(world, *ahead, acceleration)
    when, steps = describe(time, TIME, world.units), describe(step, TIME, world.units)
    shorter = f"use a dt shorter than {describe(world.dt, TIME, world.units)}, or " if endless else ""
    if pair := limiting_pair(world, position, velocity, step):
        first, second = (label(world, row) for row in pair)
        apart = describe(float(np.linalg.norm(position[pair[0]] - position[pair[1]])), LENGTH, world.units)
        return SimulationError(
            f"{first} and {second} are {apart} apart at t = {when} and need steps of {steps}, too short to finish "
            f"the tick; {shorter}{PAIR_REMEDY}"
        )
    return AbruptForces(
        f"the forces on {label(world, row)} change too abruptly at t = {when}: steps of {steps} are too short to "
        f"finish the tick; {shorter}make the forces finite and smooth, or use `integration: {{method: verlet}}`"
    )


def not_finite(world: World, time: float, position: Floats, velocity: Floats, acceleration: Floats) -> SimulationError:
    world.acceleration_at(time, position, velocity)  # outside compiled code, a force may have a better explanation
    row = int(np.isfinite(acceleration).all(axis=1).argmin())
    when = describe(time, TIME, world.units)
    return SimulationError(f"the acceleration of {label(world, row)} is not finite at t = {when}; check its forces")


def label(world: World, row: int) -> str:
    return world[int(world.columns.entity[row])].label
