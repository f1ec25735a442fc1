import math

import numpy as np
import pytest
from pytest import approx

from gravwell import Force, SceneError, World
from gravwell.systems import DragSystem, GravitySystem, IntegrationSystem, PotentialSystem

GM, A, B = 3.0, 0.7, 0.2
CLOSED_FORMS = {
    "point": ({}, lambda R, z: -GM / math.hypot(R, z)),
    "plummer": ({"scale_radius": A}, lambda R, z: -GM / math.hypot(R, z, A)),
    "hernquist": ({"scale_radius": A}, lambda R, z: -GM / (math.hypot(R, z) + A)),
    "nfw": ({"scale_radius": A}, lambda R, z: -GM * math.log(1 + math.hypot(R, z) / A) / math.hypot(R, z)),
    "miyamoto_nagai": ({"scale_radius": A, "scale_height": B}, lambda R, z: -GM / math.hypot(R, A + math.hypot(z, B))),
}


def world_with(*forces, method="auto", dt=0.01):
    world = World(dt=dt)
    for system in (GravitySystem(), *forces, IntegrationSystem(method=method)):
        world.add_system(system)
    return world


def plummer():
    return PotentialSystem(kind="plummer", mass=1, scale_radius=0.5)


@pytest.mark.parametrize("kind", CLOSED_FORMS)
def test_the_energy_is_the_closed_form_and_the_pull_is_its_slope(kind):
    sizes, potential = CLOSED_FORMS[kind]
    world, center, offset = World(G=2), np.array([1, 2, 3]), np.array([0.3, -0.4, 0.25])
    world.add_system(PotentialSystem(kind=kind, mass=GM / 2, center=center, **sizes))
    body = world.spawn(mass=5, position=center + offset)

    def at(x, y, z):
        return potential(math.hypot(x, y), z)

    assert world.energy() == approx(5 * at(*offset), rel=1e-13)
    slope = [(at(*offset + step) - at(*offset - step)) / 2e-5 for step in 1e-5 * np.eye(3)]
    assert -body.acceleration == approx(slope, rel=1e-8)


def test_a_cusp_pulls_evenly_down_to_its_centre_and_not_there(world):
    world.add_system(PotentialSystem(kind="nfw", mass=GM, scale_radius=A))
    world.spawn_many(mass=1, position=[[1e-12, 0, 0], [0, 0, 0]])
    assert world.accelerations[:, 0] == approx([-GM / (2 * A * A), 0])
    assert world.energy() == approx(-2 * GM / A)


@pytest.mark.parametrize("length", ["kpc", "au"])
def test_the_milky_way_turns_at_the_suns_speed_in_any_units(length):
    world = World(units={"length": length, "time": "s", "mass": "kg"})
    world.add_system(PotentialSystem(kind="milky_way"))
    sun = world.spawn(position=("8.122 kpc", 0, 0))
    km = world.spawn(position=("1 km", 0, 0)).position[0]
    assert math.sqrt(-sun.acceleration[0] * sun.position[0]) / km == approx(229, rel=0.02)  # Eilers et al. (2019)


@pytest.mark.slow
@pytest.mark.parametrize(("method", "dt"), [("auto", 50), ("hermite", 50), ("verlet", 0.005), ("rk4", 0.02)])
def test_a_circle_has_its_period(method, dt):
    world, rate = world_with(plummer(), method=method, dt=dt), 1.25**-0.75
    body = world.spawn(mass=1e-3, position=(1, 0), velocity=(0, rate))
    world.run(until=math.tau / rate)
    assert body.position == approx([1, 0, 0], abs=1e-4)


@pytest.mark.slow
def test_a_crowd_circles_whatever_dt_is():
    world, angles, rate = world_with(plummer(), dt=100), np.linspace(0, math.tau, 5001), 1.25**-0.75
    ring = np.column_stack([np.cos(angles), np.sin(angles)])
    world.spawn_many(position=ring, velocity=rate * ring[:, ::-1] * (-1, 1))
    world.run(until=10)
    assert np.linalg.norm(world.positions, axis=1) == approx(1, abs=5e-3)


def test_the_monitor_measures_the_error_of_the_whole_energy():
    world = world_with(plummer(), method="verlet", dt=0.1)
    world.spawn(mass=2, position=(1, 0), velocity=(0, 0.3))
    first = world.energy()
    world.step(15)
    health = world.system("monitor").report(world)
    assert (health.energy, health.kinetic + health.potential) == approx((world.energy(),) * 2)
    assert health.energy_error == approx(abs(world.energy() / first - 1), rel=1e-2)
    assert health.energy_error > 1e-4


def test_edits_and_other_forces_are_no_errors():
    world = world_with(background := plummer())
    body = world.spawn(mass=2, position=(1, 0), velocity=(0, 0.3))
    edits = (
        lambda: setattr(body, "position", (0, 2, 0)),
        lambda: setattr(background, "mass", 3),
        lambda: world.spawn(mass=1, position=(5, 0)),
        lambda: world.add_system(DragSystem(rate=1)),
        lambda: world.remove_system("drag"),
        lambda: setattr(background, "enabled", False),
    )
    for edit in edits:
        world.step(20)
        edit()
    world.step(20)
    assert world.system("monitor").report(world).energy_error < 1e-13


class Spring(Force):
    claimed: float = 1.0

    def process(self, world):
        bodies = world.query()
        bodies.accelerate(-bodies.position)

    def potential_energy(self, world):
        bodies = world.query()
        return self.claimed * bodies.mass @ (bodies.position**2).sum(axis=1) / 2


@pytest.mark.parametrize("claimed", [1, 2])
def test_a_plugins_potential_counts_and_a_wrong_one_is_noticed(claimed):
    world = world_with(Spring(claimed=claimed), dt=0.25)
    world.spawn(mass=2, position=(3, 0))
    assert world.energy() == approx(9 * claimed)
    world.step(4)
    assert world.system("monitor").report(world).healthy == (claimed == 1)


def test_a_potential_for_each_body_is_summed(world):
    class Each(Spring):
        def potential_energy(self, world):
            return world.masses

    world.add_system(Each())
    world.spawn_many(mass=[1, 2])
    assert world.energy() == 3


def test_missing_and_idle_sizes_are_named(world):
    with pytest.raises(SceneError, match="needs `scale_radius` and `scale_height`"):
        world.run_system(PotentialSystem(kind="miyamoto_nagai", mass=1))
    with pytest.raises(SceneError, match="`units`"):
        world.run_system(PotentialSystem())
    world.run_system(PotentialSystem(kind="point", mass=1, scale_radius=1))
    assert "no `scale_radius`" in world.warnings[0]


def test_the_centre_takes_units():
    world = World(units={"length": "pc", "time": "Myr", "mass": "Msun"})
    world.add_system(PotentialSystem(center=("8 kpc", 0, "20 pc")))
    assert world.system("potential").center == approx((8000, 0, 20))
