import math

import numpy as np
import pytest
from pytest import approx
from reference_orbits import bits, default_world

from gravwell import SceneError, load
from gravwell.systems import Migration

ORBIT = {"a": 1, "e": 0.4, "i": 35, "node": 20, "arg_periapsis": 70}


def planet(migration, *more, **settings):
    return load(
        {
            "bodies": [
                {"name": "Star", "mass": 0.99},
                {"name": "Planet", "mass": 0.01, "orbit": {"around": "Star", **ORBIT}, "migration": migration},
                *more,
            ],
            **settings,
        }
    )


def elements(world):
    orbit = world["Planet"].orbit(around="Star")
    return np.array([orbit.a, orbit.e, orbit.i])


@pytest.mark.slow
@pytest.mark.parametrize("times", [(2e4, 1e4, 5e3), (-2e4, None, None), (None, 1e4, None), (None, None, 1e4)])
def test_each_element_falls_by_e_in_its_time_and_leaves_the_others_alone(times):
    given = {name: time for name, time in zip(("tau_a", "tau_e", "tau_i"), times, strict=True) if time}
    world = planet(given, dt=100)
    first, momentum = elements(world), world.masses @ world.velocities
    world.run(until=1e4)
    assert elements(world) == approx(first * np.exp([-1e4 / (time or math.inf) for time in times]), rel=1e-3)
    assert world.masses @ world.velocities == approx(momentum, abs=1e-14)
    assert not world.warnings


@pytest.mark.slow
def test_damping_with_the_sign_of_reboundx_is_warned_of():
    world = planet({"tau_a": -2e4, "tau_e": -1e4}, dt=100)
    world.step()
    assert "opposite sign" in world.warnings[0]


@pytest.mark.slow
@pytest.mark.parametrize(("method", "dt"), [("hermite", 50), ("wisdom_holman", 0.1), ("rk4", 0.04)])
def test_other_integrators_agree(method, dt):
    settings = {"dt": dt, "systems": [{"integration": {"method": method}}, {"trail": False}]}
    world = planet({"tau_a": 2e3, "tau_e": 2e3, "tau_i": 2e3}, **settings)
    first = elements(world)
    world.run(until=100)
    assert elements(world) == approx(first * math.exp(-0.05), rel=1e-3)


@pytest.mark.slow
def test_a_moon_migrates_round_its_planet_and_a_copy_goes_on_alike():
    world = default_world(dt=1)
    world.spawn(name="Star", mass=1)
    world.spawn(name="Planet", mass=1e-3, position=(1000, 0), velocity=(0, 1000**-0.5))
    moon = world.spawn(Migration(tau_a=1e3), position=(1000.1, 0), velocity=(0, 1000**-0.5 + 0.1))
    world.run(until=400)
    twin = world.copy()
    for each in (world, twin):
        each.run(until=1000)
    assert moon.orbit(around="Planet").a == approx(0.1 / math.e, rel=1e-3)
    assert bits(twin) == bits(world)


def test_many_bodies_take_their_times_from_an_array_and_stop_with_their_primary(world):
    star = world.spawn(name="Star", mass=1)
    world.spawn_many(Migration(tau_a=np.array([1.0, 2.0]), around="Star"), position=[[1, 0], [2, 0]], velocity=(0, 1))
    assert world.accelerations[1:, 1] == approx([-0.5, -0.25])
    world.remove(star)
    assert not world.accelerations.any()


def test_a_time_of_zero_is_refused():
    with pytest.raises(SceneError, match="cannot be 0"):
        Migration(tau_e=0)
