"""A real body with the satellites that come with it."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from gravwell.components import BlackHole, Render
from gravwell.engine.ecs.entities import name_taken
from gravwell.engine.errors import SceneError
from gravwell.engine.io.catalog.bodies import SOLAR_SYSTEM, RealBody
from gravwell.engine.io.catalog.names import Match, look_up
from gravwell.engine.io.catalog.places import own_date
from gravwell.engine.io.catalog.propagation import PLANETS
from gravwell.engine.io.catalog.spawning import add_relativity, spawn_in_true_place, spawn_keywords
from gravwell.engine.world.body import Body
from gravwell.engine.world.placing import barycentre
from gravwell.engine.world.state import capture, restore
from gravwell.engine.world.world import World


def satellites_of(match: Match, moons: bool | None) -> list[RealBody]:
    """By default a star's planets come, and a planet's moons do not."""
    body = match.body
    if moons is not None:
        return list(_descendants(body)) if moons else []
    if match.is_system and SOLAR_SYSTEM in body.system_names:
        return [member for member in _descendants(body) if member.name in PLANETS]
    has_only_planets = all(satellite.category == "exoplanet" for satellite in body.satellites)
    return list(_descendants(body)) if match.is_system or has_only_planets else []


def spawn_real(
    world: World, text: str, moons: bool | None, components: Sequence[object], given: dict[str, Any]
) -> Body:
    """What is `given`, as keywords of `spawn`, replaces the catalogue's values. If any fails, nothing is added."""
    match = look_up(text)
    satellites, given = satellites_of(match, moons), {key: value for key, value in given.items() if value is not None}
    given.setdefault("name", match.name)
    if given["name"] in world:
        raise name_taken(given["name"])
    is_placed = bool(given.keys() & {"position", "orbit"})
    if is_placed and not satellites:
        return _spawn_placed(world, match.body, components, given)
    before = capture(world)
    try:
        return (_spawn_family if is_placed else _spawn_true)(world, match.body, satellites, components, given)
    except SceneError:
        restore(world, before)
        raise


def _descendants(body: RealBody) -> Iterator[RealBody]:
    for satellite in body.satellites:
        yield satellite
        yield from _descendants(satellite)


def _spawn_placed(world: World, real: RealBody, components: Sequence[object], given: dict[str, Any]) -> Body:
    own, keywords = spawn_keywords(real, world.units)
    is_hole = given.get("kind", real.kind) == "black_hole"
    own = [part for part in own if is_hole or not isinstance(part, BlackHole)]
    return world.spawn(*own, *components, **keywords | given)


def _spawn_true(
    world: World, real: RealBody, satellites: list[RealBody], components: Sequence[object], given: dict[str, Any]
) -> Body:
    if world.info.epoch is None and not len(world):
        world.info.epoch = own_date(real)
    body = spawn_in_true_place(world, real)
    for satellite in satellites:
        spawn_in_true_place(world, satellite)
    for key, value in given.items():
        if key in ("kind", "color"):
            setattr(body[Render], key, value)
        else:
            setattr(body, key, value)
    for component in components:
        body.add(component)
    add_relativity(world)
    return body


def _spawn_family(
    world: World, real: RealBody, satellites: list[RealBody], components: Sequence[object], given: dict[str, Any]
) -> Body:
    """They stand round it as they truly do. As in a scene, an orbit places the barycentre of all."""
    true = World(units=world.units)
    true.info.epoch, true.time = world.info.epoch, world.time
    host, *others = (spawn_in_true_place(true, member) for member in (real, *satellites))
    body = _spawn_placed(world, real, components, given)
    true.positions, true.velocities = true.positions - host.position, true.velocities - host.velocity
    if "orbit" in given:
        host.mass = body.mass
        body.mass = float(true.masses.sum())
        body.orbit = given["orbit"]  # type: ignore[method-assign]
        centre = barycentre(true, np.arange(len(true)))
        body.mass, body.position, body.velocity = host.mass, body.position - centre[0], body.velocity - centre[1]
    for member, other in zip(satellites, others, strict=True):
        name = f"{member.name} ({body.name})" if member.name in world else member.name
        state = {"position": body.position + other.position, "velocity": body.velocity + other.velocity}
        _spawn_placed(world, member, (), {"name": name, "mass": other.mass, **state})
    return body
