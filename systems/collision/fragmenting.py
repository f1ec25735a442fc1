"""`mode: fragment`: which outcome an impact has."""

import math

import numpy as np

from gravwell.components.base.dimensions import DENSITY, LENGTH
from gravwell.components.debris import Debris
from gravwell.engine.astro.disruption import SPLASHING, Impact
from gravwell.engine.astro.units import unit_size
from gravwell.engine.io.world import World
from gravwell.engine.physics.contacts.contact import Contact
from gravwell.engine.physics.debris.parents import Parents
from gravwell.engine.physics.debris.sizes import fragment_count
from gravwell.systems.collision.accretion import merge_unless_ring
from gravwell.systems.collision.ejecta import run_on, splash
from gravwell.systems.collision.gas import is_gas

_LEAST_DEBRIS = 1e-3  # of the projectile's mass
_FEWEST_FRAGMENTS = 2


def can_break(world: World, ids: tuple[int, int], reach: float, speed: float) -> bool:
    """Whether this impact, with the heavier body first, can be anything but a merge."""
    target, projectile = world[ids[0]], world[ids[1]]
    if Debris in projectile or not (projectile.mass and target.radius and world.G > 0):
        return False
    is_fast = speed**2 * reach > SPLASHING**2 * 2 * world.G * (target.mass + projectile.mass)
    return is_fast and not is_gas(world)[[target.row, projectile.row]].any()


def fragment(world: World, contact: Contact, most: int) -> str | None:
    """None lets the pair pass."""
    if not can_break(world, contact.ids, contact.reach, contact.speed):
        return merge_unless_ring(world, contact)
    parents = Parents(world, [body.id for body in contact.bodies])
    impact, (target, projectile) = _impact(parents), contact.masses
    remnant, count = impact.largest_remnant(), fragment_count(world, most, _FEWEST_FRAGMENTS)
    if impact.over_escape < 1:
        remnant = target + projectile - impact.spray()
    elif impact.is_grazing and remnant >= target:
        runner = impact.runner()
        is_chipped = projectile - runner > _LEAST_DEBRIS * projectile and count > _FEWEST_FRAGMENTS
        parents.queue(*run_on(parents, impact, runner, count * is_chipped))
        return "hit_and_run"
    lost = target + projectile - remnant
    if lost < _LEAST_DEBRIS * projectile:
        return contact.merge()
    parents.queue(*splash(parents, impact, remnant, count))
    return "shatter" if lost >= remnant else "erode" if lost > projectile / 2 else "merge"


def _impact(parents: Parents) -> Impact:
    world, (mass, radius, position, velocity) = parents.world, parents.pieces
    offset, relative = position[1] - position[0], velocity[1] - velocity[0]
    if not offset.any():  # one was put at the other's very centre
        position[1] = offset = -1e-9 * radius[0] * relative / np.linalg.norm(relative)
    speed = math.hypot(*relative)
    b = min(math.hypot(*np.cross(offset, relative)) / (math.hypot(*offset) * speed), 1.0)
    water = unit_size("kg/m^3", DENSITY, world.units) * 1000 if world.units else parents.pieces.density() / 3
    km = unit_size("km", LENGTH, world.units) if world.units else None
    return Impact((mass.item(0), mass.item(1)), (radius.item(0), radius.item(1)), speed, b, world.G, water, km)
