"""Real bodies for a world that is under way.

`spawn_keywords` needs no World and integrates nothing, so any thread may call it. The others belong to the thread that
owns the world, between ticks.
"""

from typing import Any

import numpy as np

from gravwell.components import Component, Spin, Trail
from gravwell.components.base.dimensions import TIME
from gravwell.engine.astro.units import Units, unit_size
from gravwell.engine.errors import SceneError
from gravwell.engine.io.catalog.bodies import RealBody
from gravwell.engine.io.catalog.components import components_of, spin_of
from gravwell.engine.io.catalog.places import earth_moon_barycentre, own_date, state_at
from gravwell.engine.numerics.arrays import Floats
from gravwell.engine.world.body import Body
from gravwell.engine.world.registry import is_built_in
from gravwell.engine.world.world import World

NEEDS_UNITS = "real bodies need `units: {length: au, time: day, mass: Msun}`, or the like"


def spawn_keywords(real: RealBody, units: Units | None) -> tuple[list[Component], dict[str, Any]]:
    """For a place of one's own: `world.spawn(*components, **keywords, position=...)`. The mass is without moons."""
    if units is None:
        raise SceneError(NEEDS_UNITS)
    sizes = {"mass": real.mass_in(units), "radius": real.radius_in(units)}
    return [*components_of(real, units), Trail()], sizes | {"name": real.name, "kind": real.kind, "color": real.color}


def _true_state(world: World, real: RealBody) -> Floats:
    """(2, 3), at the world's present date, measured from the nearest of its ancestors that the world has by name."""
    units, date = _units_and_date(world, real)
    ancestor = next((ancestor for ancestor in real.ancestors if _named(world, ancestor)), None)
    if ancestor is None and len(world):
        lacks = f"this world has no {real.ancestors[0].name}" if real.parent else "it orbits nothing"
        raise SceneError(f"{real.name} has no true place here, since {lacks}")
    state = _state_without_moons(real, date, units)
    if ancestor is None:
        return state
    primary = _named(world, ancestor)
    assert primary
    return np.asarray(state - state_at(ancestor, date, units) + [primary.position, primary.velocity])


def spawn_in_true_place(world: World, real: RealBody) -> Body:
    """A planet comes with its moons' mass. A moon takes its own back, and leaves their barycentre where it was."""
    units, date = _units_and_date(world, real)
    if present := _named(world, real):
        raise SceneError(f"this world has {present.name} already")
    state, (components, keywords) = _true_state(world, real), spawn_keywords(real, units)
    spin = spin_of(real, units, date, world.time, in_true_place=True)
    components = [spin if spin and isinstance(component, Spin) else component for component in components]
    keywords["mass"] = real.mass_in(units, with_moons=True) - _mass_of_moons(world, real, units)
    body = world.spawn(*components, **keywords, position=state[0], velocity=state[1])
    if real.category == "moon" and (planet := _named(world, real.ancestors[0])):
        _take_out(world, body, planet, real.ancestors[0], units)
    return body


def add_relativity(world: World) -> None:
    """Bodies stay in their true places only with it. A world that has it off, or has a law of its own, has chosen."""
    kind, gravity = world.registry.systems["relativity"], world.schedule.gravity
    if is_built_in(kind) and gravity and gravity.is_newtonian() and kind not in map(type, world.systems):
        world.add_system(kind())


def holds_moons(planet: RealBody, mass: float, taken: float, units: Units) -> bool:
    """Whether a body of this mass stands for the planet's whole system, less the mass of moons already `taken` out."""
    whole = planet.mass_in(units, with_moons=True)
    return abs(mass + taken - whole) < (whole - planet.mass_in(units)) / 2


def _take_out(world: World, moon: Body, planet: Body, real: RealBody, units: Units) -> None:
    family = [planet, *filter(None, (_named(world, satellite) for satellite in real.satellites))]
    if holds_moons(real, planet.mass, _mass_of_moons(world, real, units) - moon.mass, units):
        planet.mass -= moon.mass
    elif real.system_gm:
        return
    share = moon.mass / sum(member.mass for member in family)
    position, velocity = share * (planet.position - moon.position), share * (planet.velocity - moon.velocity)
    for member in family:
        member.position, member.velocity = member.position + position, member.velocity + velocity


def _mass_of_moons(world: World, planet: RealBody, units: Units) -> float:
    moons = [moon for moon in planet.satellites if planet.system_gm and _named(world, moon)]
    return sum(moon.mass_in(units) for moon in moons)


def _state_without_moons(real: RealBody, date: float, units: Units) -> Floats:
    return earth_moon_barycentre(real, date, units) if real.name == "Earth" else state_at(real, date, units)


def _named(world: World, real: RealBody) -> Body | None:
    return next((world[name] for name in (real.name, *real.other_names) if name in world), None)


def _units_and_date(world: World, real: RealBody) -> tuple[Units, float]:
    if world.units is None:
        raise SceneError(NEEDS_UNITS)
    epoch = own_date(real) if world.info.epoch is None else world.info.epoch
    return world.units, epoch + world.time / unit_size("day", TIME, world.units)
