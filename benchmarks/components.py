"""A force that reads a plugin's field for 100,000 bodies, beside the same force reading `mass`."""

import numpy as np
from harness import best_in_turn, print_table

from gravwell import Component, Force, World

BODIES = 100_000


class Sail(Component):
    area: float = 1.0


class ByMass(Force):
    def process(self, world):
        bodies = world.query(Sail)
        bodies.accelerate(-bodies.mass[:, None] * bodies.velocity)


class ByField(Force):
    def process(self, world):
        bodies = world.query(Sail)
        bodies.accelerate(-bodies[Sail].area[:, None] * bodies.velocity)


def row(name: str, others: int) -> tuple[str, ...]:
    world = World()
    world.spawn_many(mass=np.ones(others))
    world.spawn_many(Sail(), mass=np.ones(BODIES), velocity=(1, 0, 0))
    forces = ByMass(), ByField()
    mass, field = best_in_turn([lambda force=force: world.run_system(force) for force in forces], 30)
    return name, f"{mass * 1e3:.2f} ms", f"{field * 1e3:.2f} ms", f"{field / mass:.2f}"


print_table(
    ["Bodies with the component", "Reading mass", "Reading its field", "Ratio"],
    [row("All", 0), row("Half", BODIES)],
)
