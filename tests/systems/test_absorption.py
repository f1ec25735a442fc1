import numpy as np
import pytest
from pytest import approx

from gravwell import Absorption, World
from gravwell.components import BlackHole
from gravwell.systems import AbsorptionSystem, CollisionSystem, GravitySystem, IntegrationSystem


@pytest.fixture(params=["verlet", "radau"])
def moving(request):
    world = World(dt=1)
    for system in (IntegrationSystem(method=request.param), CollisionSystem(), AbsorptionSystem()):
        world.add_system(system)
    return world


def test_a_body_that_crosses_a_horizon_between_ticks_is_absorbed(moving):
    moving.spawn(name="rock", mass=1, position=(-5, 0.05), velocity=(20, 0))
    hole = moving.spawn(BlackHole(horizon=0.13), name="hole", mass=3, radius=0.26)
    events = []
    moving.on(Absorption, events.append)
    moving.step()
    assert moving.names == ["hole"]
    assert (hole.mass, hole.radius, hole[BlackHole].horizon) == approx((4, 0.26 * 4 / 3, 0.13 * 4 / 3))
    assert hole.velocity == approx([5, 0, 0])
    assert hole.position == approx([3.75, 0.0125, 0])
    (event,) = events
    assert (event.names, event.outcome) == (("hole", "rock"), "absorb")
    assert (event.time, event.speed, event.energy_lost) == approx((4.88 / 20, 20, 150))


def test_a_body_whose_centre_misses_the_horizon_goes_on(moving):
    moving.spawn(BlackHole(horizon=0.1), mass=3, radius=1)
    rock = moving.spawn(mass=1, radius=0.5, position=(-5, 0.1001), velocity=(20, 0))
    moving.step()
    assert rock.position == approx([15, 0.1001, 0])
    assert not moving.events


def test_a_hole_outlives_a_heavier_star(moving):
    moving.spawn(name="star", mass=9, radius=1, position=(-2, 0), velocity=(4, 0))
    moving.spawn(BlackHole(horizon=0.01), name="hole", mass=1)
    moving.step()
    assert moving.names == ["hole"]
    assert moving["hole"][BlackHole].horizon == approx(0.1)


def test_the_heavier_of_two_holes_survives_when_their_horizons_touch(moving):
    moving.spawn(BlackHole(horizon=0.3), name="light", mass=1, position=(-1, 0), velocity=(2, 0))
    moving.spawn(BlackHole(horizon=0.2), name="heavy", mass=2)
    moving.step()
    assert moving.names == ["heavy"]
    assert moving.events[0].time == approx(0.25)
    assert moving["heavy"][BlackHole].horizon == approx(0.3)


def test_a_grown_horizon_takes_what_the_old_one_would_have_missed(moving):
    moving.spawn(BlackHole(horizon=1), name="hole", mass=1)
    moving.spawn(mass=1, position=(0, 0, 1.01), velocity=(0, 0, -0.1))
    moving.spawn(mass=0, position=(-40, 1.5, 0.5), velocity=(50, 0))
    moving.step()
    assert moving.names == ["hole"]


def test_bodies_that_merge_and_then_fall_in_during_one_tick_are_absorbed_once(moving):
    moving.spawn(mass=1, radius=0.1, position=(-5, 1), velocity=(10, -10))
    moving.spawn(mass=1, radius=0.1, position=(-5, -1), velocity=(10, 10))
    hole = moving.spawn(BlackHole(horizon=2), mass=2)
    moving.step()
    assert [event.outcome for event in moving.events] == ["merge", "absorb"]
    assert (len(moving), hole.mass) == (1, 4)
    assert hole.velocity == approx([5, 0, 0])


def test_alone_it_absorbs_what_is_inside_now(world):
    hole = world.spawn(BlackHole(horizon=1), mass=3)
    world.spawn(mass=1, position=(0.8, 0), velocity=(4, 0))
    outside = world.spawn(mass=1, position=(3, 0), velocity=(-1000, 0))
    world.run_system(AbsorptionSystem())
    assert list(world) == [hole, outside]
    assert (*hole.position, *hole.velocity) == approx((0.2, 0, 0, 1, 0, 0))


def test_a_hole_without_mass_takes_in_test_particles_unmoved(world):
    hole = world.spawn(BlackHole(horizon=1), mass=0)
    world.spawn(mass=0, position=(0.5, 0), velocity=(1, 0))
    world.run_system(AbsorptionSystem())
    assert (len(world), hole[BlackHole].horizon, *hole.velocity) == (1, 1, 0, 0, 0)


def test_a_radial_fall_ends_at_the_time_that_newton_gives():
    world = World(dt=0.5)
    for system in (GravitySystem(), IntegrationSystem(method="radau"), AbsorptionSystem()):
        world.add_system(system)
    world.spawn(BlackHole(horizon=0.1), mass=1)
    world.spawn(mass=0, position=(1, 0))
    world.run(until=2)
    assert world.events[0].time == approx((np.sqrt(0.1 * 0.9) + np.arccos(np.sqrt(0.1))) / np.sqrt(2), abs=1e-8)
