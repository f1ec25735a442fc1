"""Saves in format 2 must open, whole, in every later release."""

import json
import zipfile
from pathlib import Path
from typing import Annotated

import numpy as np
import pytest
from pytest import approx

import gravwell
from gravwell import Bulge, Comet, Component, Debris, Merge, Rings, Spin, Tides, Vector
from gravwell.components import BlackHole, Looks, Trail
from gravwell.engine.io.scene.lessons import go_to_step
from gravwell.engine.world.registry import BUILT_IN

FOLDER = Path(__file__).parents[2] / "fixtures" / "format_2"


class Tank(Component):
    fuel: Annotated[float, Merge.SUM] = 0.0
    heading: Vector = (0.0, 0.0, 0.0)


class Tag(Component):
    text: str = ""


def test_its_columns_are_read_and_its_run_goes_on():
    """Three test particles that began at (r, 0) on circles round a hole of mass 1, saved at t = 1."""
    world, radius = gravwell.load(FOLDER / "circles.gwell", plugins=[Tank, Tag]), np.array([1, 2, 3])
    assert [body[Tank] for body in world.query(Tank)] == [Tank(fuel=fuel, heading=(0, 1)) for fuel in (0.5, 1.5, 2.5)]
    assert world.query(Trail)[Trail].length.tolist() == [10, 20, 30]
    assert (world["Hole"][Tag].text, world["Hole"][BlackHole].spin, world.time) == ("heavy", 0.5, 1)
    world.run(until=2)
    assert world.positions[1:, 1] == approx(radius * np.sin(2 * radius**-1.5), abs=1e-12)
    assert world.warnings == []


@pytest.mark.slow
@pytest.mark.parametrize("method", ["radau", "hermite", "radau and hermite", "bridge", "wisdom_holman"])
def test_each_integrator_goes_on_from_its_memory(method):
    """Light bodies that began on circles round a mass of 1, from (1, 0) to (3, 0), saved at t = 1."""
    world = gravwell.load(FOLDER / f"{method.replace(' ', '_')}.gwell")
    integration, radius = world.system("integration"), np.linspace(1, 3, len(world) - 1)
    assert (integration.in_use, bool(integration.memory.arrays), world.edited) == (method, True, False)
    world.run(until=2)
    assert world.positions[1:, 1] == approx(radius * np.sin(2 * radius**-1.5), abs=1e-10)
    assert world.warnings == []


@pytest.mark.slow
def test_forces_and_their_components_go_on():
    """Light bodies round a mass of 1, saved at t = 1. Drifter began at a = 1, and Comet with a mass of 1e-12."""
    world = gravwell.load(FOLDER / "forces.gwell")
    top = world["Top"]
    assert (top[Bulge].j2, top[Rings].outer, top[Tides].k2) == approx((0.01, 3e-3, 0.2))
    braking = 3 * 0.2 * 0.01 * top.radius**3 / (0.4 * top.mass * 3**6)  # by its tide, at a = 3 with a lag of 0.01
    assert top[Spin].period == approx(0.5 * np.exp(braking), rel=2e-3)
    assert (top[Looks].like, world["Comet"][Comet].ion, gravwell.temperatures(world)[0]) == ("Saturn", 2, 4000)
    assert "Grain" in world
    world.run(until=2)
    assert world["Drifter"].orbit().a == approx(np.exp(-2 / 100), rel=1e-3)
    assert world["Comet"].mass / 1e-12 == approx(np.exp(-2 / 4))
    assert "Grain" not in world  # it expires at t = 1.5
    assert world.warnings == []


@pytest.mark.slow
def test_an_impact_keeps_its_heat_its_debris_and_its_place_in_a_lesson():
    """1e21 kg hit 1e22 kg at 10 km/s in the first step. The second gave Mine 2e18 kg, and it was then blown up."""
    world = gravwell.load(FOLDER / "impact.gwell")
    lesson, kelvin = world.info.lesson, gravwell.temperatures(world)
    assert (world.time, world.view.speed, lesson.place, lesson.steps[1].answer) == (120, 4, 1, "Yes")
    assert [event.outcome for event in world.events] == ["shatter", "explosion"]
    assert world.query(Debris).entities.tolist() == [body for event in world.events for body in event.debris]
    assert (kelvin > 2000).all()
    world.step(10)
    assert (gravwell.temperatures(world) < kelvin).all()
    assert (world.masses.sum(), world.masses @ world.velocities[:, 0]) == approx((1.1002e22, 1e22))
    go_to_step(world, 0)
    assert (world.time, world.masses.tolist()) == (0, [1e22, 1e21, 1e18])
    assert world.warnings == []


@pytest.mark.slow
def test_a_rubble_pile_holds_together():
    """30 spheres with a mass and a radius of 1 in all, which left the origin at a speed of 1."""
    world = gravwell.load(FOLDER / "rubble.gwell")
    assert world.system("collision").soft.is_moving
    world.run(until=3)
    assert world.masses @ world.positions == approx([3, 0, 0])
    assert np.linalg.norm(world.positions - (3, 0, 0), axis=1).max() < 1.1
    assert (len(world), world.warnings) == (30, [])


def test_every_built_in_system_and_component_is_in_a_kept_save():
    """When this fails, add a small save that has the new one, and a test of it."""
    saved = set()
    for file in FOLDER.parent.glob("format_*/*.gwell"):
        content = json.loads(zipfile.Path(file, "world.json").read_bytes())
        saved |= {("system", system["name"]) for system in content["systems"]}
        saved |= {("component", name) for name in content["components"]}
    built_in = {("system", name) for name in BUILT_IN.systems} | {("component", name) for name in BUILT_IN.components}
    assert built_in - saved == set()
