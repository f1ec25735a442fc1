"""What the monitor says: who, when, and what to do about it.

It never advises softening, which would quiet the monitor by destroying the very pairs that it warned of.
"""

import math
from collections.abc import Iterable, Sequence

from gravwell.components.base.dimensions import LENGTH, TIME
from gravwell.engine.astro.units import describe
from gravwell.engine.io.world import World
from gravwell.engine.physics.gravity import gravity_is_exact
from gravwell.engine.physics.integrator import adapts
from gravwell.engine.world.health import OrbitError
from gravwell.systems.monitor.close_pairs import ClosePair, safe_step

_AUTO = "leave `integration.method` at `auto`"
_HOPELESS = 1e-6  # of dt: nobody would wait for a smaller step
_MOST_NAMED = 3
_HARMLESS_SOFTENING = 0.01  # of a pair's distance: it weakens their pull by 1.5e-4


def labels(world: World, rows: Iterable[int]) -> dict[int, str]:
    """By id."""
    return {body: world[body].label for body in world.columns.entity[sorted(rows)].tolist()}


def about_close_pair(world: World, pair: ClosePair) -> str:
    names, units = " and ".join(labels(world, pair.rows).values()), world.units
    return (
        f"{names} are {describe(pair.distance, LENGTH, units)} apart at t = {describe(pair.time, TIME, units)}, "
        f"too close for a tick of {describe(world.dt, TIME, units)} to follow; {_remedies(world, pair.step)}"
    )


def about_orbits(world: World, errors: Sequence[OrbitError]) -> str:
    worst, *others = errors
    names = ", ".join(error.body for error in others[: _MOST_NAMED - 1])
    more = f" ({names}{' and more' * (len(errors) > _MOST_NAMED)} too)" if others else ""
    return (
        f"{worst.body} is about {describe(float(f'{worst.distance:.2g}'), LENGTH, world.units)} off in its orbit round "
        f"{worst.primary} at t = {world.describe_time()}{more}, and the fixed step will add to that; "
        f"{_AUTO}, or use a smaller dt"
    )


def about_softening(world: World, rows: tuple[int, int]) -> str:
    names, units = " and ".join(labels(world, rows).values()), world.units
    distance = math.dist(*world.columns.position[list(rows)])
    return (
        f"{names} are a bound pair {describe(distance, LENGTH, units)} apart, which a `softening` of "
        f"{describe(world.schedule.softening, LENGTH, units)} will undo. It is one length for all bodies: make any "
        "galaxy a fixed `potential` and leave the softening out, or use "
        f"{describe(_one_digit(_HARMLESS_SOFTENING * distance), LENGTH, units)} or less"
    )


def about_error(
    world: World, quantity: str, error: float, tolerance: float, suspects: dict[int, str], adaptive: bool
) -> str:
    blame = f", most likely from {' and '.join(suspects.values())}" if suspects else ""
    problem = f"{quantity} is off by {error:.1e} at t = {world.describe_time()}{blame}"
    if adaptive and adapts(world) and gravity_is_exact(world):
        return f"{problem}; check that the forces are smooth, and that close bodies are near the origin"
    step = world.dt * math.sqrt(tolerance / error) / 3  # for a method of second order, with a margin
    if not adapts(world) and len(rows := [world[body].row for body in suspects if body in world]) == 2:
        step = min(step, safe_step(world, world.columns.position, world.columns.velocity, *rows))
    finer = "" if gravity_is_exact(world) else ", or a smaller `accuracy`"
    return f"{problem}; {_remedies(world, step)}{finer}"


def _remedies(world: World, step: float) -> str:
    if step < _HOPELESS * world.dt:
        remedy = "give them a `radius` so that they collide"
    else:
        remedy = f"use dt = {describe(_one_digit(step), TIME, world.units)} or less"
    return remedy if adapts(world) else f"{_AUTO}, or {remedy}"


def _one_digit(value: float) -> float:
    """Cut down, as a scene would give it."""
    digits, exponent = f"{value:e}".split("e")
    return float(f"{digits[0]}e{exponent}")
