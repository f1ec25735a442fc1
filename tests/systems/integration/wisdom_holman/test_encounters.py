"""Close encounters and pericentres, which the map hands to substeps."""

import numpy as np
import pytest
from planetary_systems import MAP, YEAR, add_comets, busy, gaps, giants, ticks_with_substeps
from reference_orbits import ASTRONOMICAL, KM_IN_AU, default_world, read_table, table_world, two_bodies

from gravwell import SimulationError
from gravwell.engine.astro.elements import state_from_elements

pytestmark = pytest.mark.slow  # whichever comes first loads the kernels


def test_the_moon_comes_out_right():
    world = table_world("solar_system_2000", units=ASTRONOMICAL, dt=4, **MAP)
    world.run(50 * YEAR)
    off = np.linalg.norm(world.positions - read_table("solar_system_2050_ias15_newtonian")["position"], axis=1)
    assert off.max() * KM_IN_AU < 0.1


def test_comets_keep_their_jacobi_constants_through_close_encounters():
    world, mass = default_world(dt=0.15, **MAP), 1e-3
    world.spawn(mass=1 - mass, position=(-mass, 0), velocity=(0, -mass))
    world.spawn(mass=mass, position=(1 - mass, 0), velocity=(0, 1 - mass))
    add_comets(world, 40, (0.1, 1), (1, 2))

    def constants():
        x, v = world.positions, world.velocities
        depth = sum(world.masses[row] / np.linalg.norm(x[2:] - x[row], axis=1) for row in (0, 1))
        return 2 * depth + 2 * np.cross(x[2:], v[2:])[:, 2] - np.square(v[2:]).sum(axis=1)

    before, axes = constants(), [world[body].orbit(around=world[1]).a for body in world.entities[2:].tolist()]
    world.step(1000)
    after = [world[body].orbit(around=world[1]).a for body in world.entities[2:].tolist()]
    assert np.abs(np.divide(after, axes) - 1).max() > 0.2
    assert np.abs(constants() / before - 1).max() < 1e-6


def test_planets_that_scatter_keep_their_energy():
    world = default_world(dt=0.075, **MAP)
    x, v = state_from_elements(1.0, [1, 1.2, 1.45], 0.0, [0, 2, 4], 0.0, 0.0, [0, 100, 220])
    world.spawn(mass=1)
    world.spawn_many(mass=[1e-3] * 3, position=x, velocity=v)
    assert gaps(world.copy(), 30).max() < 1e-5
    energy = world.energy()
    assert 0 < ticks_with_substeps(world, 10_000) < 5000
    assert abs(world.energy() / energy - 1) < 1e-6


def test_only_the_pericentre_of_an_eccentric_planet_takes_substeps():
    world = giants(dt=50)
    x, v = state_from_elements(world.G, 0.05, 0.995, 80.0, true_anomaly=180.0)
    world.spawn(mass=1e-4, position=x, velocity=v)
    assert 0 < ticks_with_substeps(world.copy(), 2000) < 200
    assert gaps(world, 100_000).max() < 1e-5


def test_a_planet_that_leaves_does_not_take_the_centre_with_it():
    world = two_bodies(mass=1e-5, dt=0.1, **MAP)
    world.spawn(mass=1e-3, position=(0, 0, 0.7), velocity=(3, 0, 0))
    assert ticks_with_substeps(world.copy(), 10_000) < 20
    assert gaps(world, 1000).max() < 1e-6


@pytest.mark.parametrize("systems", ["defaults", "forces"])
def test_massless_bodies_do_not_change_a_bit_of_the_others(systems, tmp_path):
    crowded, alone = busy(tmp_path, systems), busy(tmp_path, systems)
    for world in (crowded, alone):
        world.system("collision").enabled = False
        world["Meteor"].velocity = (0.3, 0, 0)
    add_comets(crowded, 20, (0.1, 1), (1, 2))
    alone.remove(alone.entities[3:])
    for world in (crowded, alone):
        world.run(12.34)
    assert crowded.positions[:3].tobytes() == alone.positions.tobytes()
    assert crowded.velocities[:3].tobytes() == alone.velocities.tobytes()


def test_a_fall_onto_a_point_is_explained():
    world = default_world(dt=0.1, **MAP)
    world.spawn(name="Star", mass=1)
    world.spawn(name="Stone", mass=0, position=(1, 0))
    with pytest.raises(SimulationError, match=r"Star and Stone .* give them a `radius`"):
        world.run(2)
    assert world.time == pytest.approx(1.1)
