"""Edits of a body's motion round its primary. Its moons and rings go with it."""

import math
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from gravwell.engine.astro.satellites import satellites
from gravwell.engine.errors import SceneError
from gravwell.engine.gfx.reference import unit
from gravwell.engine.io.world import World
from gravwell.engine.numerics.arrays import Floats
from gravwell.engine.world.body import Body

_PERTURBATION = 0.05  # of the primary's pull: other forces that are weaker than this come and go round an orbit


@contextmanager
def _with_moons(world: World, body: Body, primary: Body | None, leaving: Body | None = None) -> Iterator[None]:
    """Gives them whatever change is made to the body's position and velocity."""
    rows = np.empty(0, np.int64)
    if primary is not None and world.schedule.gravity:
        rows = satellites(body.row, primary.row, world.positions, world.velocities, world.masses, world.G)
        rows = rows if leaving is None else rows[rows != leaving.row]
    before = {"position": body.position, "velocity": body.velocity}
    yield
    for name, earlier in before.items():
        if len(rows) and (change := getattr(body, name) - earlier).any():
            world.columns.assign(name, rows, getattr(world.columns, name)[rows] + change)


def set_velocity(world: World, body: Body, primary: Body | None, velocity: Floats, leaving: Body | None = None) -> Body:
    with _with_moons(world, body, primary, leaving):
        body.velocity = velocity
    return body


def set_element(world: World, body: Body, primary: Body, name: str, value: float) -> None:
    with _with_moons(world, body, primary):
        body.set_orbit(primary, **{name: value})


def plane_of(position: Floats, velocity: Floats, otherwise: Floats) -> Floats:
    """The normal of an orbit. A body that falls straight in gets the one nearest to `otherwise`."""
    outward = unit(position)
    normal = np.cross(outward, velocity)
    if math.hypot(*normal) <= 1e-9 * math.hypot(*velocity):
        normal = otherwise - (otherwise @ outward) * outward
    return unit(normal, otherwise=unit(np.cross(outward, np.roll(otherwise, 1))))


def circularise(world: World, body: Body, primary: Body, up: Floats) -> None:
    """Where it is, and in its own plane. A force such as a dark halo's counts, but another planet's pull does not."""
    offset = body.position - primary.position
    newtonian = world.G * (body.mass + primary.mass) / math.hypot(*offset)
    squared = float((primary.acceleration - body.acceleration) @ offset)
    if abs(squared - newtonian) < _PERTURBATION * newtonian:
        squared = newtonian
    if squared <= 0:
        raise SceneError(f"the forces on {body.label} pull it away from {primary.label}, so it has no circle there")
    forward = np.cross(plane_of(offset, body.velocity - primary.velocity, up), unit(offset))
    set_velocity(world, body, primary, primary.velocity + math.sqrt(squared) * forward)
