"""Blowing a body apart."""

import math
from functools import partial
from numbers import Integral
from typing import TYPE_CHECKING

import numpy as np

from gravwell.components import BlackHole, Render
from gravwell.components.base.dimensions import ENERGY
from gravwell.engine.astro.units import quantity
from gravwell.engine.errors import SceneError
from gravwell.engine.physics.debris.sizes import MOST_FRAGMENTS, fragment_masses
from gravwell.engine.physics.events import Breakup

if TYPE_CHECKING:
    from gravwell.engine.world.body import Body
    from gravwell.engine.world.world import World

FEWEST_FRAGMENTS = 3
_DISPERSING = 1.5  # times the binding energy


def explode(world: "World", body: "Body | str | int", energy: float | str | None = None, fragments: int = 200) -> None:
    """Blow a body into its largest piece, which keeps its name, and so many fragments. It emits a `Breakup`.

    `energy` goes into their flight: by default 1.5 times the binding energy, 3GM^2 / 5R. With much less they fall
    back together. Called by a system, it takes effect when that has finished, as a command does.
    The body needs a mass and a radius, and must not be a black hole.
    """
    body = world[body]
    if BlackHole in body:
        raise SceneError(f"{body.label} is a black hole, which nothing can blow apart")
    if not (body.mass and body.radius):
        raise SceneError(f"{body.label} needs a mass and a radius to explode")
    if not (isinstance(fragments, Integral) and FEWEST_FRAGMENTS <= fragments <= MOST_FRAGMENTS):
        raise SceneError(
            f"`fragments` is a whole number from {FEWEST_FRAGMENTS} to {MOST_FRAGMENTS:,}, not {fragments}"
        )
    if energy is None:
        energy = _DISPERSING * 0.6 * world.G * body.mass**2 / body.radius
    if not 0 < (energy := quantity(energy, ENERGY, world.units)) < math.inf:
        raise SceneError(f"an explosion needs an `energy` above 0, not {energy:g}")
    blast = partial(_blast, body=body.id, energy=energy, count=int(fragments))
    if world._running is None:
        with world.active():
            blast(world)
    else:
        world.commands.queue.append(blast)


def _blast(world: "World", body: int, energy: float, count: int) -> None:
    from gravwell.engine.physics.debris.packing import cone, pack
    from gravwell.engine.physics.debris.parents import Parents
    from gravwell.engine.physics.debris.pieces import Pieces

    if body not in world or not world[body].radius:
        return
    parents, names = Parents(world, [body]), ("explosion", world[body].label)
    whole = parents.pieces
    pieces = Pieces.at_rest(fragment_masses(whole.mass.item(), count + 1), whole.density())
    directions = parents.obstacles.deflect(cone(world.rng, count, np.array([0, 0, 1.0])), whole.radius.item())
    pack(pieces, directions, parents.obstacles)
    # Speeds in proportion to distance keep every pair parting.
    rate = math.sqrt(energy / pieces.moving(pieces.position).kinetic_energy())
    spin = parents.spins * pieces.mass[0] / whole.mass * (pieces.radius[0] / whole.radius) ** 2
    pieces = pieces.moving(rate * pieces.position).turning(parents.angular_momentum() - spin[0])
    born = tuple(parents.replace(world, pieces, spin, is_gone=world[body][Render].kind != "planet").tolist())
    x, y, z = parents.center.tolist()
    speed = math.sqrt(2 * energy / whole.mass.item())
    world.emit(Breakup(world.time, (0, body), names, (x, y, z), speed, 0.0, "explosion", born, energy))
