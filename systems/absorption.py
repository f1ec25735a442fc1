"""Black holes swallow what crosses their horizons."""

import numpy as np

from gravwell.components import BlackHole
from gravwell.engine.io.world import World
from gravwell.engine.numerics.arrays import Floats, Ints
from gravwell.engine.physics.contacts.contact import Contact
from gravwell.engine.physics.contacts.rule import ContactRule
from gravwell.engine.physics.events import Absorption


class AbsorptionSystem(ContactRule):
    """Lets black holes swallow each body whose centre crosses a horizon, and join when their horizons touch.

    The hole gains the mass, momentum and angular momentum, and its horizon grows in proportion to its mass.
    """

    before = ()
    event = Absorption

    def reach(self, world: World) -> Floats | None:
        """Other bodies count as points: it is their centres that must cross."""
        if not len(rows := world.members(BlackHole).rows):
            return None
        horizons = np.zeros(len(world))
        horizons[rows] = world.query(BlackHole)[BlackHole].horizon
        return horizons

    def resolve(self, world: World, contact: Contact) -> str:
        contact.merge()
        return "absorb"

    def rank(self, mass: float, reach: float) -> tuple[float, ...]:
        return reach > 0, mass, reach

    def merged_reach(self, reach: float, mass: float, lost_reach: float, lost_mass: float) -> float:
        return reach * (1 + lost_mass / mass) if mass else reach

    def set_reach(self, world: World, rows: Ints, reach: Floats) -> None:
        super().set_reach(world, rows, reach)
        for body, horizon in zip(world.columns.entity[rows].tolist(), reach.tolist(), strict=True):
            world[body][BlackHole].horizon = horizon
