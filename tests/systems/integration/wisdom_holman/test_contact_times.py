"""Contacts under the map keep their time and place."""

import math

import numpy as np
import pytest
from planetary_systems import MAP, add_comets, by_radau
from reference_orbits import default_world, two_bodies

pytestmark = pytest.mark.slow  # whichever comes first loads the kernels


@pytest.mark.parametrize("mass", [0, 1e-3])
@pytest.mark.parametrize("way", [1, -1])
def test_a_fall_into_the_star_ends_at_its_surface(mass, way):
    world = default_world(dt=0.3, **MAP)
    world.spawn(mass=1 - mass, radius=0.1)
    world.spawn(mass=mass, position=(2, 0))
    world.run(way * 4)
    angle = math.acos(0.1 - 1)
    (contact,) = world.events
    assert contact.time == pytest.approx(way * (angle + math.sin(angle)), abs=1e-9)
    assert contact.speed == pytest.approx(math.tan(angle / 2), rel=1e-7)
    assert len(world) == 1


@pytest.mark.parametrize("masses", [(0, 0), (1e-20, 0), (1e-20, 1e-20)])
def test_small_bodies_meet_head_on_inside_a_tick(masses):
    world = default_world(dt=0.25, **MAP)
    world.spawn(mass=1)
    world.spawn(mass=masses[0], radius=1e-4, position=(1, 0), velocity=(0, 1))
    world.spawn(mass=masses[1], radius=1e-4, position=(-1, 0), velocity=(0, 1))
    world.run(2)
    (contact,) = world.events
    assert contact.time == pytest.approx(math.acos(1e-4), abs=1e-9)


def test_it_finds_the_contacts_that_radau_finds():
    world = two_bodies(mass=1e-4, dt=0.1, **MAP)
    world["Star"].radius, world["Planet"].radius = 0.15, 0.04
    exact = by_radau(add_comets(world, 60, (0.1, 1), (1, 1.5), radius=0.005))
    for each in (world, exact):
        each.run(25)
    assert len(exact.events) > 5
    assert [event.ids for event in world.events] == [event.ids for event in exact.events]
    np.testing.assert_allclose(*([event.time for event in each.events] for each in (world, exact)), atol=1e-6)


def test_a_ball_bounces_and_comes_to_rest_on_the_star():
    world = default_world(dt=0.1, **MAP)
    world.system("collision").mode, world.system("collision").restitution = "bounce", 0.5
    world.spawn(mass=1, radius=1)
    world.spawn(mass=1e-9, radius=0.1, position=(1.5, 0))
    world.run(5)
    assert np.linalg.norm(world.positions[1] - world.positions[0]) == pytest.approx(1.1, abs=3e-3)


def test_bodies_at_one_place_merge_before_they_move():
    world = two_bodies(mass=1e-3, dt=0.1, **MAP)
    world.spawn(mass=1e-3, radius=0.01, position=(-1, 0), velocity=(0, -1))
    world.step()
    assert [event.time for event in world.events] == [0]
