"""The scenes that the method refuses, and those that it is suggested for."""

import re

import numpy as np
import pytest
from planetary_systems import MAP, YEAR, ticks_with_substeps
from reference_orbits import ASTRONOMICAL, bits, table_world, two_bodies

import gravwell
from gravwell import GravitySolver, SceneError
from gravwell.cli import check
from gravwell.systems import GravitySystem

pytestmark = pytest.mark.slow  # whichever comes first loads the kernels


class OtherGravity(GravitySolver):
    def process(self, world):
        pass


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda world: setattr(world.system(GravitySystem), "softening", 0.01), "softening"),
        (lambda world: setattr(world.system(GravitySystem), "method", "tree"), "method: direct"),
        (lambda world: world.add_system(OtherGravity()), "a plugin's"),
        (lambda world: world.spawn(mass=1, position=(5, 0)), "has 50%"),
    ],
)
def test_what_it_cannot_follow_is_refused(change, message):
    world = two_bodies(**MAP)
    change(world)
    with pytest.raises(SceneError, match=message):
        world.step()


def test_it_stays_right_when_the_star_gets_an_equal_or_goes():
    world = two_bodies(mass=1e-3, dt=0.2, **MAP)
    world.step(3)
    world.spawn(mass=1, position=(0, 0, 3), velocity=(0.8, 0, 0))
    exact = world.copy()
    exact.system("integration").method = "radau"
    for each in (world, exact):
        each.run(10)
    np.testing.assert_allclose(world.positions, exact.positions, atol=1e-10, rtol=0)
    world.spawn(mass=0, velocity=(1, 0))
    world.remove(world.entities[:3])
    world.run(12)
    np.testing.assert_allclose(world.positions, [(2, 0, 0)], atol=1e-14)
    world.remove(world.entities)
    world.step(5)


def test_the_natural_step_needs_no_substeps_among_the_planets():
    world = table_world("solar_system_2000", units=ASTRONOMICAL, **MAP)
    assert "Earth and Moon" in world.system("integration").advise(world)
    world.remove(world["Moon"])
    world.dt = world.system("integration").natural_dt(world)
    assert 88 / 40 < world.dt < 88 / 25
    assert ticks_with_substeps(world, 20_000) == 0


LONG = """
G: 1
duration: 1e6
bodies:
  - {name: Star, mass: 1}
  - {name: Inner, mass: 1e-5, orbit: {around: Star, a: 1}}
  - {name: Outer, mass: 1e-3, orbit: {around: Star, a: 3, e: 0.1}}
"""


@pytest.mark.parametrize(
    ("scene", "expected"),
    [
        (LONG, "159,156 orbits round Star: `integration: {method: wisdom_holman}` with `dt: 0.25`"),
        (LONG.replace("1e6", "1e3"), None),
        (LONG.replace("1e-3", "0.5"), None),
        (LONG.replace("e: 0.1", "e: 0.7"), None),
        (LONG + "  - {name: Moon, mass: 1e-8, orbit: {around: Outer, a: 0.02}}", None),
        (LONG + "  - {name: Moon, mass: 0, orbit: {around: Outer, a: 0.02}}", None),
        (LONG + "systems: [gravity: {softening: 0.01}]", None),
        (LONG + "dt: 0.2\nsystems: [integration: {method: wisdom_holman}]", None),
        (LONG + "dt: 1\nsystems: [integration: {method: wisdom_holman}]", "needs substeps at this dt: `dt: 0.25`"),
    ],
)
def test_check_suggests_it_only_where_it_suits(scene, expected, tmp_path, capsys):
    (tmp_path / "scene.yaml").write_text(scene)
    check.command(str(tmp_path / "scene.yaml"))
    printed = " ".join(capsys.readouterr().out.split())
    assert expected in printed if expected else "advice" not in printed


def belt(folder, scene, a=(2.2, 3.2)):
    """A student's table, with diameters as JPL gives them."""
    least, most = [a[0], 0, 0, 0, 0, 0, 1], [a[1], 0.15, 15, 360, 360, 360, 100]
    elements = np.random.default_rng(1).uniform(least, most, (100, 7))
    np.savetxt(folder / "belt.csv", elements, delimiter=",", header="a,e,i,om,w,ma,diameter (km)", comments="")
    (folder / "belt.yaml").write_text(scene)
    return gravwell.load(folder / "belt.yaml")


@pytest.mark.parametrize("method", ["auto", "wisdom_holman"])
def test_the_advice_for_a_belt_can_be_pasted(method, cli, tmp_path):
    scene = f"extends: solar_system\nduration: 1e5 year\nsystems: [integration: {{method: {method}}}]\n"
    world = belt(tmp_path, scene + "bodies: [{table: belt.csv, around: Sun}]")
    integration = world.system("integration")
    *_, flags, _, code = re.findall("`(.*?)`", integration.advise(world))
    exec(code)
    assert world.names[:5] == ["Sun", "Jupiter", "Saturn", "Uranus", "Neptune"]
    assert (len(world), integration.method, integration.advise(world)) == (105, "wisdom_holman", "")
    assert 2.2**1.5 * YEAR / 27 < world.dt < 2.3**1.5 * YEAR / 25
    assert not any(world.system(key).enabled for key in ("relativity", "bulge", "collision"))
    world.step(20)
    assert cli("run", "belt.yaml", "--steps", 20, "--save", "end.gwell", *flags.split()).status == 0
    assert bits(gravwell.load("end.gwell")) == bits(world)


def test_a_crowd_that_crosses_the_planets_keeps_them_and_its_method(tmp_path):
    scene = "extends: solar_system\nduration: 1e5 year\nbodies: [{table: belt.csv, around: Sun}]"
    world = belt(tmp_path, scene, a=(0.9, 1.6))
    integration = world.system("integration")
    exec(re.findall("`(.*?)`", integration.advise(world))[-1])
    assert (len(world), world.dt, integration.method, integration.advise(world)) == (111, 1, "auto", "")
    assert not any(world.system(key).enabled for key in ("relativity", "bulge", "collision"))


def test_a_planet_is_not_advised_to_lose_its_moons(tmp_path):
    scene = "units: {length: au, time: day, mass: Msun}\nduration: 1e5 year\n"
    world = belt(
        tmp_path, scene + "bodies: [catalog: Sun, {catalog: Jupiter, moons: true}, {table: belt.csv, around: Sun}]"
    )
    assert "remove" not in world.system("integration").advise(world)


def test_run_refuses_to_remove_a_body_that_is_not_there(cli):
    outcome = cli("run", "solar_system", "--remove", "Plut")
    assert outcome.status == 2
    assert "--remove: no body named 'Plut'" in outcome.err
