"""Worlds and measures that the tests of the Wisdom-Holman method share."""

import math

import numpy as np
from reference_orbits import ASTRONOMICAL, table_world

import gravwell
from gravwell import Spline
from gravwell.components import Trail
from gravwell.engine.astro.elements import state_from_elements

MAP = {"method": "wisdom_holman"}
YEAR = 365.25
BUSY = """
G: 1
c: 100
dt: 0.1
seed: 3
bodies:
  - {name: Star, mass: 1, radius: 0.05}
  - {name: Planet, mass: 1e-3, radius: 0.002, orbit: {around: Star, a: 1, e: 0.1, i: 10}}
  - {name: Outer, mass: 1e-4, orbit: {around: Star, a: 1.6, e: 0.85, i: 100, mean_anomaly: 230}}
  - {name: Craft, mass: 0, orbit: {around: Star, a: 2}}
  - {name: Comet, mass: 0, orbit: {around: Star, a: 1.2, e: 0.9, i: 60, mean_anomaly: 300}}
  - {name: Meteor, mass: 0, radius: 0.01, position: [0, 0, 2.5]}
"""
SYSTEMS = {
    "defaults": "",
    "forces": "relativity: {radiation: true}, drag: {rate: 0.01, quadratic: 0.01, around: Star}",
    "burns": "burns: {schedule: [{body: Craft, at: 0.33, prograde: 0.1}, {body: Craft, at: 2, normal: 0.1}]}",
    "edits": "boundary: {size: 3}, emitter: {source: Planet, rate: 1, lifetime: 1, mass: 1e-12}",
}


def busy(folder, systems="defaults", method="wisdom_holman"):
    """It has close pericentres of a planet and of a comet, and a fall into the star."""
    (folder / "busy.yaml").write_text(f"{BUSY}systems: [integration: {{method: {method}}}, {SYSTEMS[systems]}]")
    return gravwell.load(folder / "busy.yaml")


def giants(*systems, dt=100, **settings):
    return table_world("outer_solar_system_2000", *systems, units=ASTRONOMICAL, dt=dt, **MAP | settings)


def add_comets(world, count, pericentres, apocentres, **more):
    rng = np.random.default_rng(5)
    near, far = rng.uniform(*pericentres, count), rng.uniform(*apocentres, count)
    angles = rng.uniform(0, 10, count), *rng.uniform(0, 360, (3, count))
    x, v = state_from_elements(world.G * world.masses[0], near, (far - near) / (far + near), *angles)
    world.spawn_many(position=x + world.positions[0], velocity=v + world.velocities[0], **{"mass": 0.0} | more)
    return world


def by_radau(world):
    twin = world.copy()
    twin.system("integration").method = "radau"
    return twin


def gaps(world, until):
    """Each body's distance from where Gauss-Radau takes it."""
    exact = by_radau(world)
    exact.run(until)
    world.run(until)
    return np.linalg.norm(world.positions - exact.positions, axis=1)


def ticks_with_substeps(world, ticks):
    """Counted from the detail that a trail on every body asks for."""
    for body in world.entities.tolist():
        world[body].add(Trail())
    times = []
    world.on(Spline, lambda path: times.extend(path.detail.times / world.dt))
    world.step(ticks)
    return len({math.floor(time) for time in times if abs(time - round(time)) > 1e-9})
