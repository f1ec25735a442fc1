"""What a BlackHole component implies for its body: its kind, and a default horizon that keeps up with it."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

import numpy as np

from gravwell.components import BlackHole
from gravwell.components.black_hole import UNSEEN, default_horizons
from gravwell.components.render import KINDS
from gravwell.engine.numerics.arrays import Ints

if TYPE_CHECKING:
    from gravwell.engine.world.world import World

HOLE = KINDS.index("black_hole")


@contextmanager
def updating_horizons(world: "World", entities: Ints) -> Iterator[None]:
    """Round an assignment to these bodies' BlackHoles."""
    yield
    update_horizons(world, entities)


def complete_holes(world: "World", entities: Ints | None = None) -> None:
    """Give the new black holes among these bodies, or among all, their horizon and their look."""
    holes = _holes_among(world, entities)
    for entity in holes.tolist():
        hole, body = world._entities.tables[BlackHole][entity], world[entity]
        if hole.derived == UNSEEN and not hole.horizon:
            hole.default_horizon(body.mass, body.radius, world.G, world.c)  # refuses one without a size
        world._columns.write("kind", entity, HOLE)
    update_horizons(world, holes)


def update_horizons(world: "World", entities: Ints | None = None, restored: bool = False) -> None:
    """Bring the default horizons of these bodies, or of all, into line with their mass, spin, radius, G and c.

    Older saves do not say which horizons were given, so among those `restored` one that equals its default follows.
    """
    if not len(holes := _holes_among(world, entities)):
        return
    table, columns = world._entities.tables[BlackHole], world._columns
    places, rows = table.entity.searchsorted(holes), columns.entity.searchsorted(holes)
    spin, horizon, derived = (table.column(field)[places] for field in ("spin", "horizon", "derived"))
    default = default_horizons(spin, columns.mass[rows], columns.radius[rows], world.G, world.c)
    has_kept_up = np.abs(horizon - default) <= 1e-9 * default  # as it does when the hole feeds
    if restored:
        table.column("derived")[places] = np.where(derived == UNSEEN, horizon * has_kept_up, derived)
        return
    follows = (horizon == 0) | (horizon == derived) | ((derived > 0) & has_kept_up)
    table.column("horizon")[places] = np.where(follows, default, horizon)
    table.column("derived")[places] = np.where(follows, default, 0)


def _holes_among(world: "World", entities: Ints | None) -> Ints:
    table = world._entities.tables.get(BlackHole)
    if not table or (entities is not None and len(entities) == 1 and entities.item() not in table):
        return np.empty(0, np.int64)
    holes = table.entity if entities is None else _common(entities, table.entity)
    return _common(holes, world._columns.entity)


def _common(some: Ints, ordered: Ints) -> Ints:
    return some[ordered.searchsorted(some) < ordered.searchsorted(some, "right")]
