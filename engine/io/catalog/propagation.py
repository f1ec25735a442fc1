"""Integrates real bodies from one date to another. States are (2, N, 3), and the catalogue's are in au and days."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np

from gravwell.components import Component
from gravwell.engine.astro.units import Units
from gravwell.engine.ecs.system import System
from gravwell.engine.io.catalog.axes import axes_at, bulge_of, spin_period, spin_with
from gravwell.engine.io.catalog.bodies import RealBody, real_bodies
from gravwell.engine.io.formats.ephemeris import SUN
from gravwell.engine.numerics.arrays import Floats
from gravwell.engine.physics.paths.path import Spline
from gravwell.engine.world.registry import BUILT_IN
from gravwell.engine.world.world import World

UNITS = Units("au", "day", "Msun")
PLANETS = (SUN, "Mercury", "Venus", "Earth", "Moon", "Mars", "Jupiter", "Saturn", "Uranus", "Neptune", "Pluto")
"""The bodies of JPL's planetary ephemeris, where Mars to Pluto stand for their systems."""


def carry_planets(state: Floats, start: float, end: float) -> Floats:
    """`PLANETS` and then any number of massless bodies, with relativity and the bulges of the Sun and the Earth."""
    masses = np.zeros(state.shape[1])
    masses[: len(PLANETS)] = [real_bodies()[name].mass_in(UNITS, with_moons=True) for name in PLANETS]
    oblate = {PLANETS.index(name): real_bodies()[name] for name in (SUN, "Earth")}
    return _carry(masses, state, oblate, start, end, is_relativistic=True)


def carry_satellites(host: RealBody, state: Floats, planets: Floats | None, start: float, end: float) -> Floats:
    """States are measured from the host. `planets`, at the start, give a planet's moons the Sun's tide."""
    masses = [host.mass_in(UNITS), *(body.mass_in(UNITS) for body in host.satellites)]
    everyone = np.concatenate([np.zeros((2, 1, 3)), state], axis=1)
    if planets is not None:
        masses[0] = host.mass_in(UNITS, with_moons=True) - sum(masses[1:])
        sun = np.average(everyone, axis=1, weights=masses) + planets[:, 0] - planets[:, PLANETS.index(host.name)]
        masses, everyone = [*masses, 1.0], np.concatenate([everyone, sun[:, None]], axis=1)
    everyone = _carry(masses, everyone, {0: host}, start, end, is_relativistic=False)
    return everyone[:, 1 : 1 + state.shape[1]] - everyone[:, :1]


def _carry(
    masses: Sequence[float] | Floats,
    state: Floats,
    oblate: dict[int, RealBody],
    start: float,
    end: float,
    is_relativistic: bool,
) -> Floats:
    if start == end:
        return state
    shapes = {
        row: [spin_with(body, axes_at(body, (start + end) / 2), spin_period(body), UNITS), bulge]
        for row, body in oblate.items()
        if (bulge := bulge_of(body, UNITS))
    }
    forces = [BUILT_IN.systems["relativity"]()] if is_relativistic else []
    return integrate(masses, state, shapes, forces, end - start, UNITS)


def integrate(
    masses: Sequence[float] | Floats,
    state: Floats,
    shapes: Mapping[int, Sequence[Component]],
    forces: Sequence[System],
    span: float,
    units: Units | None,
    on_path: Callable[[Spline], None] | None = None,
) -> Floats:
    """The state after so long, under exact gravity and these forces. `shapes` are the spins and bulges, by row."""
    world = World(abs(span), units=units)
    world.quiet = True
    entities = world.spawn_many(mass=masses, position=state[0], velocity=state[1])
    for row, components in shapes.items():
        for component in components:
            world[entities.item(row)].add(component)
    world.add_system(BUILT_IN.systems["gravity"].model_validate({"method": "direct"}))
    world.add_system(BUILT_IN.systems["integration"].model_validate({"method": "radau"}))
    world.remove_system("monitor")
    for force in forces:
        world.add_system(force)
    if on_path:
        world.on(Spline, on_path)
    world.run(until=span)
    return np.array([world.positions, world.velocities])
