import numpy as np

from gravwell import Force, World
from gravwell.systems import IntegrationSystem


class Noise(Force):
    def process(self, world):
        world.query().accelerate(world.rng.normal(size=(len(world), 3)))


def test_reading_accelerations_leaves_a_random_force_its_numbers():
    world = World(dt=0.01)
    world.add_system(IntegrationSystem(method="verlet"))
    world.add_system(Noise())
    world.spawn(mass=1)
    watched = world.copy()
    assert watched.accelerations.any()
    world.step(3)
    watched.step(3)
    assert np.array_equal(world.positions, watched.positions)
