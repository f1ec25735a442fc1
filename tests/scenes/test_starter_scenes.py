"""The first scenes that people meet do what their descriptions say."""

import numpy as np
from pytest import approx
from reference_orbits import read_table

import gravwell


def test_the_solar_system_is_de440s():
    world, de440 = gravwell.load("solar_system"), read_table("solar_system_2000")
    assert (world.names, world.info.epoch) == (de440["name"], 2451545)
    assert np.array_equal(world.masses, de440["mass"])
    assert np.array_equal([world.positions, world.velocities], [de440["position"], de440["velocity"]])


def test_the_toy_planets_keep_to_their_circles():
    world = gravwell.load("toy_solar_system")
    path = world.record(until=2, every=0.1)
    assert (world.G, world.system("gravity").softening, len(world)) == (800, 0.15, 7)
    for name in world.names[1:]:
        distance = np.linalg.norm(path[name].position - path["Star"].position, axis=1)
        assert distance == approx(distance[0], rel=5e-3)


def test_the_binary_keeps_its_planet():
    world = gravwell.load("binary_stars")
    assert world["B"].orbit().period == approx(41)
    assert np.linalg.norm(world.record(every=20)["Planet"].position, axis=1) == approx(0.72, rel=0.1)


def test_the_figure_eight_closes():
    world = gravwell.load("figure_eight")
    start = world.positions
    world.run()
    assert world.positions == approx(start, abs=1e-9)


def test_the_accretion_rings_stay_round():
    world = gravwell.load("accretion_rings")
    world.run(until=3)
    assert np.linalg.norm(world.positions[1:], axis=1) == approx(np.repeat([4, 6.5, 9], 12))


def test_the_swarm_has_a_hundred_different_masses_bound_to_its_sun():
    sun, *swarm = gravwell.load("swarm")
    assert len({body.mass for body in swarm}) == 100
    assert all(body.orbit(around=sun).bound for body in swarm)
