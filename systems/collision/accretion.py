"""Debris gathers into moons, except inside a Roche limit, where it stays a ring."""

import math

import numpy as np

from gravwell.components.debris import Debris
from gravwell.engine.astro.roche import critical_densities, roche_limits
from gravwell.engine.io.world import World
from gravwell.engine.physics.contacts.contact import Contact

_CLEAR = 1.5  # times the escape speed
_RESTITUTION = 0.5


def merge_unless_ring(world: World, contact: Contact) -> str | None:
    """They merge, but in a ring they bounce, and never so gently that they would come to rest on each other."""
    if not _is_ring(world, contact):
        return contact.merge()
    if (closing := contact.encounter.closing) <= 0:
        return None
    clear = _CLEAR * math.sqrt(2 * world.G * sum(contact.masses) / contact.reach)
    return contact.bounce(min(max(clear / closing, _RESTITUTION), 1.0))


def _is_ring(world: World, contact: Contact) -> bool:
    """Whether both are debris, inside a fluid's Roche limit. Friction holds small bodies together, but gathers none."""
    debris = world._entities.tables.get(Debris)
    if not (debris and all(body in debris for body in contact.ids)):
        return False
    columns = world.columns
    rows = columns.entity.searchsorted(contact.ids)
    mass, radius = np.array([sum(contact.masses)]), np.cbrt([(columns.radius[rows] ** 3).sum()])
    limits = roche_limits(critical_densities(mass, radius, world.G, None), mass, columns.mass)[0]
    return bool((np.linalg.norm(columns.position - contact.position, axis=1) < limits).any())
