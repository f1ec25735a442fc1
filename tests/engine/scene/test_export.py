from pathlib import Path

import pytest
from PIL import Image
from pytest import approx

import gravwell
from gravwell.components import BlackHole, Render, Surface, Trail
from gravwell.engine.io.scene.validation import scene_values
from gravwell.systems import DragSystem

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
    world.export(file)
    again = gravwell.load(file)
    assert described(again) == described(world)
    assert (again.time, again.info.epoch) == (0, approx(world.info.epoch + 1.5, abs=1e-9))
    assert "starts at time 0" in world.notes[-1]


@pytest.mark.slow
def test_a_crowd_goes_into_a_table_beside_the_scene(load):
    world = load("bodies: [{name: A, mass: 1}, {generate: {cloud: {count: 2500}}, render: {color: gold}}]")
    world.export("out.yaml")
    assert Path("out.yaml").stat().st_size < 1000
    assert described(gravwell.load("out.yaml")) == described(world)


def test_an_export_overwrites_no_table_that_it_came_from(load):
    load("bodies: [generate: {cloud: {count: 2500}}]").export("out.yaml")
    with pytest.raises(gravwell.SceneError, match="one of the inputs"):
        load("bodies: [table: out.yaml.1.csv]").export("out.yaml")


def test_a_world_built_in_python_keeps_its_lack_of_systems(load, world):
    world.spawn(mass=1)
    world.export("out.yaml")
    assert not any(system.enabled for system in gravwell.load("out.yaml").systems)


def test_a_plugins_components_and_parameters_are_kept(air):
    gravwell.load(air / "air.yaml", trust=True).export(air / "out.yaml")
    assert gravwell.load(air / "out.yaml", trust=True)["probe"].acceleration == approx([-3, 0, 0])


@pytest.mark.parametrize(("moment", "left"), [(0, 2), (5431, 1), (9000, 1), (30_000, 0)])
@pytest.mark.slow
def test_a_scene_exported_in_mid_run_fires_only_the_burns_to_come(load, moment, left):
    world = gravwell.load("hohmann_transfer")
    world.run(moment)
    world.export("out.yaml")
    again = gravwell.load("out.yaml")
    assert [burn.at + moment for burn in again.system("burns").schedule] == [5431, 24_421][2 - left :]
    world.run(40_000)
    again.run(40_000 - moment)
    assert again["Craft"].position == approx(world["Craft"].position, abs=1e-6)
    assert again["Craft"].orbit().a == approx(42_164, rel=1e-4)


def test_what_names_a_body_that_is_gone_is_left_out(load):
    world = load("""
        systems:
          - drag: {rate: 1, around: B}
          - burns: {schedule: [{body: B, at: 1, prograde: 1}, {body: A, at: 2, prograde: 1}]}
        bodies: [{name: A, mass: 1}, {name: B, mass: 1, position: [1, 0]}]
    """)
    world.remove(world["B"])
    world.export("out.yaml")
    again = gravwell.load("out.yaml")
    assert [burn.body for burn in again.system("burns").schedule] == ["A"]
    assert not any(isinstance(system, DragSystem) for system in again.systems)
    assert world.warnings == ["out.yaml: `drag` is left out, since 'B' is gone"]


def test_pictures_of_one_name_from_two_folders_stay_apart(load):
    for color in ("red", "blue"):
        Path(color).mkdir()
        Image.new("RGB", (4, 2), color).save(f"{color}/map.png")
    load("""
        bodies:
          - {mass: 1, surface: {image: red/map.png}}
          - {mass: 1, position: [1, 0], surface: {image: blue/map.png}}
    """).export("out.yaml")
    colors = [Image.open(body[Surface].image).getpixel((0, 0)) for body in gravwell.load("out.yaml")]
    assert colors == [(255, 0, 0), (0, 0, 255)]


NAMED = {
    "spring": "Left",
    "jets": "Star",
    "oblate_planet": "Earth",
    "planet_near_black_hole": "Hole",
}


@pytest.mark.parametrize("scene", NAMED)
@pytest.mark.slow
def test_an_export_loads_after_a_named_body_is_renamed_or_removed(load, scene):
    world = gravwell.load(scene)
    world[NAMED[scene]].name = "Other"
    world.export("renamed.yaml")
    assert (len(gravwell.load("renamed.yaml", trust=True).systems), world.warnings) == (len(world.systems), [])
    world.remove(world["Other"])
    world.export("removed.yaml")
    assert len(gravwell.load("removed.yaml", trust=True)) == len(world)


def test_burns_follow_a_renamed_craft():
    world = gravwell.load("hohmann_transfer")
    world["Craft"].name, world["Earth"].name = "Probe", "Home"
    world.run(30_000)
    assert (world["Probe"].orbit().a, world.warnings) == (approx(42_164, rel=1e-4), [])


def test_an_export_does_not_depend_on_where_gravwell_is_installed(tmp_path):
    gravwell.load("solar_sail").export(tmp_path / "sail.yaml")
    plugins = gravwell.load(tmp_path / "sail.yaml", trust=True).registry.plugin_files
    assert [file.parent for file in plugins] == [tmp_path]


@pytest.mark.slow
@pytest.mark.parametrize("rate", [10, 2000])
def test_emitted_particles_keep_the_rest_of_their_lifetime(load, rate):
    world = load(f"{{dt: 0.1, systems: [emitter: {{rate: {rate}, lifetime: 2}}], bodies: []}}")
    world.run(3)
    for file in ("once.yaml", "twice.yaml"):
        world.export(file)
        world = gravwell.load(file)
        world.run(0.7)
        assert len(world) == approx(2 * rate, abs=1)
    world.run(5)
    assert len(world) == approx(2 * rate, abs=1)
    assert world.warnings == []
    assert Path("once.yaml").read_text().count("table") == (rate > 1000)


def test_an_expiry_without_its_system_is_pointed_out(load):
    assert "add expiry to `systems`" in load("bodies: [{mass: 0, expiry: {at: 1}}]").warnings[0]


def test_a_list_in_a_groups_component_needs_a_value_for_each_body(refusal):
    message = refusal("bodies: [{generate: {cloud: {count: 3}}, expiry: {at: [1, 2]}}]")
    assert message.startswith("scene.yaml:1:")
    assert "has 2 values, for 3 bodies" in message


@pytest.mark.slow
def test_the_seed_and_the_name_of_a_large_group_are_kept(load):
    load("{seed: 7, bodies: [{name: mist, generate: {cloud: {count: 2000}}}]}").export("out.yaml")
    again = gravwell.load("out.yaml")
    assert (again.rng.random(), again.info.groups) == (gravwell.World(seed=7).rng.random(), {"mist": (1, 2000)})
