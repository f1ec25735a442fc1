"""Worlds to and from REBOUND's simulations."""

import dataclasses
import math
import warnings
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import numpy as np

from gravwell.components import BlackHole, Trail
from gravwell.components.base.dimensions import Dimension
from gravwell.engine.astro.units import Units
from gravwell.engine.ecs.system import System, key_of, scene_name
from gravwell.engine.errors import SceneError
from gravwell.engine.io.notebook.optional import require
from gravwell.engine.io.scene.loader import load_scene
from gravwell.engine.io.scene.system_list import default_systems
from gravwell.engine.world.log import log
from gravwell.engine.world.state import AnyWorld
from gravwell.engine.world.world import World

_THEIR_UNITS = {
    "length": ("m", "cm", "km", "au", "pc"),
    "time": ("s", "hr", "day", "yr", "kyr", "Myr", "Gyr"),
    "mass": ("kg", "g", "Msun", "Mearth", "Mjupiter"),
}
"""Those that both know, as we spell them. REBOUND takes any letter case."""
_SPELLINGS = {name.lower(): name for names in _THEIR_UNITS.values() for name in names}
_SPELLINGS |= {"aus": "au", "jyr": "yr", "solarmass": "Msun", "sunmass": "Msun", "msolar": "Msun"}
_SAME_G = 1e-4  # REBOUND has an earlier measurement
_MOST_TRAILS = 64
_FIXED_STEPS = {
    **dict.fromkeys(("whfast", "whfast512", "saba", "eos", "mercurius", "trace"), "wisdom_holman"),
    **dict.fromkeys(("leapfrog", "janus"), "verlet"),
}
"""REBOUND's integrators that step by `dt`, with the nearest of ours."""
_SETTINGS = {
    "_additional_forces": "additional forces: add each as a `gravwell.Force`",
    "_gravity_custom": "its own law of gravity: add it as a `gravwell.GravitySolver`",
    "extras": "REBOUNDx's effects: see the systems `relativity`, `bulge`, `migration`, `mass_loss` and `tides`",
    "_pre_timestep_modifications": "pre_timestep_modifications: add a `gravwell.System`",
    "_post_timestep_modifications": "post_timestep_modifications: add a `gravwell.System`",
    "_heartbeat": "the heartbeat: add a `gravwell.System`",
    "exit_max_distance": "exit_max_distance: `world.run(t, stop=function)`",
    "exit_min_distance": "exit_min_distance: `world.run(t, stop=function)`",
    "N_var": "variational particles: for MEGNO, `gravwell.chaos(world, until=t)`",
    **dict.fromkeys(("N_ghost_x", "N_ghost_y", "N_ghost_z"), "ghost boxes, which gravwell lacks"),
}
"""Fields of a simulation that are zero or null until they are set, with what to say of each."""


def world_from(kind: type[AnyWorld], simulation: Any) -> AnyWorld:
    if not isinstance(simulation, require("rebound").Simulation):
        raise SceneError(f"expected a rebound.Simulation, not {type(simulation).__name__}")
    units, systems = _our_units(simulation), [{"gravity": {"softening": simulation.softening}}]
    world = load_scene(kind, {"units": units and dataclasses.asdict(units), "systems": systems, "bodies": []})
    world.G, world.time = simulation.G, simulation.t
    mass, radius, state = np.zeros(simulation.N), np.zeros(simulation.N), np.zeros((simulation.N, 6))
    _synchronized(simulation).serialize_particle_data(m=mass, r=radius, xyzvxvyvz=state)
    passive = mass[min(simulation.N_active, simulation.N) :]
    has_passive_mass = bool(passive.any())
    if not simulation.testparticle_type:
        passive[:] = 0
    names = _unique([particle.name for particle in simulation.particles], world)
    trails = [Trail()] * (simulation.N <= _MOST_TRAILS)
    world.spawn_many(*trails, name=names, mass=mass, radius=radius, position=state[:, :3], velocity=state[:, 3:])
    lost = dict.fromkeys([*_other_methods(simulation, world), *_other_laws(simulation, world, has_passive_mass)])
    if lost:  # a note would not be shown in a script
        world.warn("\n- ".join(["this world has the default systems, and did not take from the simulation:", *lost]))
    return world


def _synchronized(simulation: Any) -> Any:
    """A copy, unless the last half step needs additional forces, which a copy loses."""
    if not simulation._additional_forces:
        with warnings.catch_warnings(action="ignore"):  # that its other functions are not copied either
            simulation = simulation.copy()
    simulation.synchronize()
    return simulation


def _other_methods(simulation: Any, world: World) -> Iterator[str]:
    """Each with the words that give the nearest thing here."""
    if simulation.gravity == "tree":
        yield 'the tree: `world.system("gravity").method = "tree"`'
    elif simulation.gravity != "none" and not world.system("gravity").is_exact(world):
        yield 'direct summation: `world.system("gravity").method = "direct"`'
    integrator, choose = simulation.integrator.name.decode(), 'world.system("integration").method = '
    if method := _FIXED_STEPS.get(integrator):
        yield f'{integrator} and its dt: `{choose}"{method}"; world.dt = {abs(simulation.dt)!r}`'
    elif integrator not in ("ias15", "bs"):
        yield f"the integrator {integrator}, which gravwell lacks"
    elif integrator == "bs" or world.system("integration").describe_choice(world) != "radau":
        yield f'{integrator}: `{choose}"radau"`'


def _other_laws(simulation: Any, world: World, has_passive_mass: bool) -> Iterator[str]:
    if simulation.gravity == "none":
        yield 'having no gravity: `world.remove_system("gravity")`'
    if has_passive_mass and simulation.testparticle_type:
        yield "N_active: the particles beyond it keep their masses, and so attract each other too"
    elif has_passive_mass:
        yield "the masses of the particles beyond N_active, which pull on nothing: they are now 0"

    has_radii = world.columns.radius.any()
    if has_radii and simulation.collision == "none":
        yield 'having no collisions, so bodies that touch will merge: `world.remove_system("collision")`'
    elif has_radii:
        yield (
            "collision_resolve, so bodies that touch will merge: for hard spheres, "
            '`world.system("collision").mode = "bounce"`, with its `restitution`; to halt, '
            "`world.run(t, stop=gravwell.Collision)`"
        )
    if simulation.boundary == "open":
        wall = f'BoundarySystem(mode="remove", shape="box", size={simulation.root_size * simulation.N_root_x / 2!r})'
        yield f"the open boundary: `world.add_system(gravwell.systems.{wall})`"
    elif simulation.boundary != "none":
        yield f"the {simulation.boundary} boundary, which gravwell lacks"
    yield from (advice for field, advice in _SETTINGS.items() if getattr(simulation, field))


def simulation_from(world: World) -> Any:
    simulation, columns = require("rebound").Simulation(), world.columns
    if world.units and None not in (names := [_their_name(world.units, key) for key in _THEIR_UNITS]):
        simulation.units = names
    simulation.G = world.G if world.schedule.gravity or not world.schedule.integrator else 0.0
    simulation.t, simulation.dt, simulation.softening = world.time, world.dt, world.schedule.softening
    for name in world.names:
        simulation.add(m=0, name=name)
    state = np.hstack([columns.position, columns.velocity])
    simulation.set_serialized_particle_data(m=columns.mass.copy(), r=columns.radius.copy(), xyzvxvyvz=state)
    if len(world) and not columns.mass[-1]:
        simulation.N_active = int(np.flatnonzero(columns.mass).max(initial=-1)) + 1
    if others := ", ".join(map(key_of, _other_physics(world))):
        log.warning("REBOUND gets Newton's gravity alone, without: %s", others)
    return simulation


def _other_physics(world: World) -> list[System]:
    """The running systems, besides gravity and the integrator, that may change the bodies."""
    schedule, idle = world.schedule, set(default_systems(world.registry))
    if world.columns.radius.any():
        idle.discard("collision")
    if len(world.query(BlackHole)):
        idle.discard("absorption")
    others = (system for system in schedule.having(System) if system not in (schedule.gravity, schedule.integrator))
    return [system for system in others if scene_name(type(system)) not in idle]


def _our_units(simulation: Any) -> Units | None:
    """None if we lack one of them, or G has since been set to something else."""
    with suppress(SceneError):
        if None not in (names := simulation.units).values():
            units = Units(**{key: _SPELLINGS.get(name, name) for key, name in names.items()})
            return units if math.isclose(units.G, simulation.G, rel_tol=_SAME_G) else None
    return None


def _their_name(units: Units, key: str) -> str | None:
    dimension = Dimension(**{key: 1})
    return next((name for name in _THEIR_UNITS[key] if units.convert(f"1 {name}", dimension) == 1), None)


def _unique(names: list[str | None], world: World) -> list[str | None]:
    """REBOUND finds only the first of a name."""
    first = {name: place for place, name in reversed(list(enumerate(names))) if name}
    if len(first) < sum(map(bool, names)):
        world.warn("several particles share a name, which only the first of them keeps")
    return [name if name and first[name] == place else None for place, name in enumerate(names)]
