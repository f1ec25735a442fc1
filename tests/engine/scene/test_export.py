from pathlib import Path

import pytest
from pytest import approx

import gravwell
from gravwell.components import BlackHole, Render, Trail
from gravwell.engine.scene.export import export_scene
from gravwell.engine.scene.validation import scene_values

SCENE = """
    name: "Odd: names"
    units: {length: au, time: day, mass: Msun}
    epoch: 2020-01-01
    dt: 0.5
    systems: [gravity: {softening: 1e-5}, collision: false, relativity]
    camera: {follow: 2e30, distance: 3}
    bodies:
      - {name: NO, mass: 1, black_hole: {spin: 0.5}, trail: false}
      - {name: 2e30, mass: 1e-3, radius: 1e-4, orbit: {around: NO, a: 1, i: 9}, render: {color: "#4488ff"}}
      - {name: "=1+1 🚀", mass: 0, kind: particle, orbit: {around: NO, a: 2}, trail: {length: 9}}
      - {generate: {ring: {count: 2, around: NO, distance: 3}}}
"""


def described(world):
    bodies = [
        (body.name, body[Render].kind, body[Render].color, [body[kind] for kind in (Trail, BlackHole) if kind in body])
        for body in world
    ]
    systems = [(type(system), scene_values(system)) for system in world.systems]
    arrays = [array.tobytes() for array in (world.positions, world.velocities, world.masses, world.radii)]
    return bodies, systems, arrays, world.units, world.dt, world.view, world.info.name


@pytest.mark.parametrize("file", ["out.yaml", "out.json"])
def test_an_exported_world_loads_as_it_was(load, file):
    world = load(SCENE)
    world.step(3)
    export_scene(world, file)
    again = gravwell.load(file)
    assert described(again) == described(world)
    assert (again.time, again.info.epoch) == (0, approx(world.info.epoch + 1.5, abs=1e-9))
    assert "starts at time 0" in world.notes[-1]


def test_a_crowd_goes_into_a_table_beside_the_scene(load):
    world = load("bodies: [{name: A, mass: 1}, {generate: {cloud: {count: 2500}}, render: {color: gold}}]")
    export_scene(world, "out.yaml")
    assert Path("out.yaml").stat().st_size < 1000
    assert described(gravwell.load("out.yaml")) == described(world)


def test_an_export_overwrites_no_table_that_it_came_from(load):
    export_scene(load("bodies: [generate: {cloud: {count: 2500}}]"), "out.yaml")
    with pytest.raises(gravwell.SceneError, match="one of the inputs"):
        export_scene(load("bodies: [table: out.yaml.1.csv]"), "out.yaml")


def test_a_world_built_in_python_keeps_its_lack_of_systems(load, world):
    world.spawn(mass=1)
    export_scene(world, "out.yaml")
    assert not any(system.enabled for system in gravwell.load("out.yaml").systems)


def test_a_plugins_components_and_parameters_are_kept(air):
    export_scene(gravwell.load(air / "air.yaml", trust=True), air / "out.yaml")
    assert gravwell.load(air / "out.yaml", trust=True)["probe"].acceleration == approx([-3, 0, 0])
