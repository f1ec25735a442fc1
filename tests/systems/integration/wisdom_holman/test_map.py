"""The Wisdom-Holman map, against closed forms, WHFast, and Gauss-Radau, which has tests of its own."""

import math

import numpy as np
import pytest
from exact_motion import on_ellipse
from planetary_systems import MAP, YEAR, add_comets, gaps, giants, ticks_with_substeps
from reference_orbits import default_world, two_bodies

from gravwell.engine.astro.elements import state_from_elements
from gravwell.systems import MonitorSystem

pytestmark = pytest.mark.slow  # whichever comes first loads the kernels


@pytest.mark.parametrize("e", [0, 0.5, 0.9, 0.999])
@pytest.mark.parametrize("mass", [0, 0.01])
def test_two_bodies_follow_their_ellipse(e, mass):
    world = two_bodies(e=e, mass=mass, dt=0.25, **MAP)
    world.run(100.1)
    np.testing.assert_allclose(world.positions[1] - world.positions[0], on_ellipse(100.1, e)[0], atol=1e-9, rtol=0)


def test_a_hyperbola_is_followed_past_the_star():
    def state(anomaly):  # a = -1 and e = 2
        r, sinh, cosh = 2 * math.cosh(anomaly) - 1, math.sinh(anomaly), math.cosh(anomaly)
        return (2 - cosh, math.sqrt(3) * sinh, 0), (-sinh / r, math.sqrt(3) * cosh / r, 0)

    world = default_world(dt=0.5, **MAP)
    world.spawn(mass=1)
    world.spawn(mass=0, position=state(-4)[0], velocity=state(-4)[1])
    world.run(2 * (2 * math.sinh(4) - 4))
    np.testing.assert_allclose([world.positions[1], world.velocities[1]], state(4), atol=1e-11, rtol=0)


def test_the_giants_keep_their_energy_without_substeps():
    world = giants()
    assert ticks_with_substeps(world.copy(), 2000) == 0
    energy = world.energy()
    for _ in range(20):
        world.step(18_000)
        assert abs(world.energy() / energy - 1) < 1e-11
    assert world.system(MonitorSystem).report(world).angular_momentum_error < 1e-13


def test_it_is_no_worse_than_whfast():
    rebound = pytest.importorskip("rebound")
    world = add_comets(giants(dt=20), 12, (2, 2.5), (2.5, 3.5))
    ends = {}
    for name in ("ias15", "whfast"):
        simulation = rebound.Simulation()
        simulation.G, simulation.dt, simulation.integrator = world.G, world.dt, name
        for mass, (x, y, z), (vx, vy, vz) in zip(world.masses, world.positions, world.velocities, strict=True):
            simulation.add(m=mass, x=x, y=y, z=z, vx=vx, vy=vy, vz=vz)
        simulation.N_active = 5
        if name == "whfast":
            simulation.integrator.safe_mode, simulation.integrator.corrector = 0, 11
        simulation.integrate(40_000)
        ends[name] = np.array([particle.xyz for particle in simulation.particles])
    world.run(40_000)
    ours, theirs = (np.linalg.norm(found - ends["ias15"], axis=1) for found in (world.positions, ends["whfast"]))
    assert (ours < theirs).all()


def test_the_error_is_of_fourth_order():
    coarse, fine = (gaps(giants(dt=dt), 200_000).max() for dt in (200, 100))
    assert coarse / fine > 12


def test_more_planets_than_a_block_holds_in_any_order():
    world, rng = default_world(dt=0.15, **MAP), np.random.default_rng(2)
    x, v = state_from_elements(1.0, rng.permutation(1.4 ** np.arange(19)), 0.02, 2.0, *rng.uniform(0, 360, (3, 19)))
    world.spawn_many(mass=np.arange(19) % 5 * 1e-6, position=x + 7, velocity=v + 0.1)
    world.spawn(mass=1, position=(7, 7, 7), velocity=(0.1, 0.1, 0.1))
    assert ticks_with_substeps(world.copy(), 400) == 0
    assert gaps(world, 60).max() < 1e-9


def test_running_backwards_retraces_the_way():
    world = add_comets(giants(dt=50), 10, (2.5, 3), (3, 3.5))
    start = world.positions.copy()
    assert gaps(world.copy(), -30_030).max() < 1e-4
    world.run(-30_030)
    world.run(0)
    np.testing.assert_allclose(world.positions, start, atol=1e-6, rtol=0)


def test_a_coarse_run_keeps_its_energy_without_drift():
    world, errors = giants(), []
    world.system("integration").coarse = True
    start = world.energy()
    for years in range(1000, 20_001, 1000):
        world.run(years * YEAR)
        errors.append(abs(world.energy() / start - 1))
    assert 1e-11 < max(errors) < 1e-3**2 * (2 * math.pi * 100 / 4333) ** 2  # Jupiter's (m n dt)^2
