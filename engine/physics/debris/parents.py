"""Parents: the bodies that break, and putting their pieces into the world in their place."""

from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from gravwell.components import Bulge, Looks, Render, Rings, Spin, Surface, Temperature
from gravwell.components.base.component import merge_rules
from gravwell.components.base.fields import Merge
from gravwell.components.debris import Debris
from gravwell.components.render import KINDS, Kind
from gravwell.engine.astro.blackbody import blackbody_rgb
from gravwell.engine.ecs.merging import merge_components
from gravwell.engine.numerics.arrays import Floats, Ints
from gravwell.engine.physics.debris.packing import Obstacles
from gravwell.engine.physics.debris.pieces import Pieces
from gravwell.engine.physics.spins import set_spin_momenta, spin_momenta

if TYPE_CHECKING:
    from gravwell.engine.world.world import World

_RECOGNISABLE = 0.5  # of its mass: with less, a body loses its map, its bulge and its rings
_ROCK = 0.66, 0.58, 0.5


class Parents:
    """One body, or two that have met with the heavier first. Motions are forwards in the direction of the run."""

    def __init__(self, world: "World", ids: list[int]) -> None:
        columns, self.world, self.ids = world.columns, world, ids
        rows = columns.entity.searchsorted(ids)
        mass, position, velocity = columns.mass[rows], columns.position[rows], columns.velocity[rows]
        offset, drift = position - position[0], velocity - velocity[0]
        middle, pace = mass @ offset / mass.sum(), mass @ drift / mass.sum()
        self.center, self._velocity = position[0] + middle, velocity[0] + pace
        self.pieces = Pieces(mass, columns.radius[rows], offset - middle, world.direction * (drift - pace))
        self.spins = world.direction * spin_momenta(world)[rows]
        self.obstacles = Obstacles.near(world, rows.tolist(), self.center)

    def angular_momentum(self) -> Floats:
        return np.asarray(self.pieces.angular_momentum() + self.spins.sum(axis=0))

    def replace(self, world: "World", pieces: Pieces, spins: Floats, is_gone: bool = False) -> Ints:
        """A parent lives on as one of the first pieces for each of `spins`. Returns the ids of the rest.

        Call it between systems, or from a command. A parent that does not live on is the caller's to remove.
        With `is_gone`, the first piece is debris like the rest, but for its name.
        """
        kept, mass, colors = len(spins), self.pieces.mass, [_debris_color(world, body) for body in self.ids]
        position, velocity = self.center + pieces.position, self._velocity + world.direction * pieces.velocity
        if kept < len(self.ids):
            merge_components(world._entities, self.ids[0], self.ids[1], mass[1] / mass.sum())
        for place, body in enumerate(self.ids[:kept]):
            _reshape(world, body, pieces.mass[place], pieces.radius[place])
            world[body].position, world[body].velocity = position[place], velocity[place]
        order = np.argsort(self.ids[:kept])
        set_spin_momenta(world, world.columns.entity.searchsorted(self.ids)[order], world.direction * spins[order])
        if len(pieces.mass) == kept:
            return np.empty(0, np.int64)
        is_last = np.cumsum(pieces.mass[kept:]) - pieces.mass[kept:] < mass[-1]  # the projectile goes first
        is_solid = pieces.radius.any() and world[self.ids[0]][Render].kind == "planet"
        kind: Kind = "planet" if is_solid else "particle"
        born = world.spawn_many(
            Debris(),
            mass=pieces.mass[kept:],
            radius=pieces.radius[kept:],
            position=position[kept:],
            velocity=velocity[kept:],
            kind=kind,
            color=np.where(is_last[:, None], colors[-1], colors[0]),
        )
        if is_gone:
            _become_debris(world, self.ids[0], kind, colors[0])
        _share_components(world, self.ids[kept - 1], born, pieces.mass[kept:] / pieces.mass[kept - 1 :].sum())
        return born

    def queue(self, pieces: Pieces, spins: Floats) -> None:
        """Have them replaced when the running system has finished."""
        self.world.commands.queue.append(partial(self.replace, pieces=pieces, spins=spins))
        self.world.commands.remove(self.ids[len(spins) :])


def _debris_color(world: "World", entity: int) -> Floats:
    """sRGB. Left to their kind, the pieces of one body would be of every shade."""
    body = world[entity]
    if (color := body[Render].color) is not None:
        return np.array(color)
    if body[Render].kind != "star":
        return np.array(_ROCK)
    kelvin = (body[Temperature] if Temperature in body else Temperature()).kelvin
    return np.asarray(blackbody_rgb(max(kelvin, 1000.0)) ** (1 / 2.2))


def _reshape(world: "World", entity: int, mass: float, radius: float) -> None:
    body = world[entity]
    if mass < _RECOGNISABLE * body.mass:
        for kind in (Bulge, Looks, Rings, Surface):
            body.discard(kind)
    elif Bulge in body and (reference := body[Bulge].radius) and body.radius and radius:
        body[Bulge].radius = reference * radius / body.radius
    body.mass, body.radius = mass, radius


def _become_debris(world: "World", entity: int, look: Kind, color: Floats) -> None:
    """It keeps its name and its trail, but moves as the rest do."""
    for kind in [kind for kind, table in world._entities.tables.items() if entity in table]:
        if kind.affects_motion and kind is not Spin and not merge_rules(kind):  # type: ignore[attr-defined]
            world[entity].discard(kind)
    world[entity].add(Debris())
    world.columns.write("kind", entity, KINDS.index(look))
    world.columns.write("color", entity, color)


def _share_components(world: "World", parent: int, born: Ints, shares: Floats) -> None:
    """A merge in reverse: what it would add up is divided by mass, and the component's other fields are copied."""
    for table in list(world._entities.tables.values()):
        if not (rules := merge_rules(table.kind)) or parent not in table:
            continue
        world._entities.attach_to_new(born, table[parent].clone())
        for name in (name for name, rule in rules.items() if rule is Merge.SUM):
            whole = np.asarray(table.read(name, parent))
            parts = np.multiply.outer(shares, whole)
            if whole.dtype.kind == "i":
                parts = np.diff(np.round(np.cumsum(parts)), prepend=0).astype(whole.dtype)
            table.assign_rows(name, table.entity.searchsorted(born), parts)
            left = whole - parts.sum(axis=0)
            table.assign(name, parent, tuple(left.tolist()) if left.ndim else left.item())
