"""Keeps a body facing the same way when its period is changed in the middle of a run."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

import numpy as np

from gravwell.components import Spin
from gravwell.engine.astro.rotation import turned
from gravwell.engine.numerics.arrays import Ints

if TYPE_CHECKING:
    from gravwell.engine.world.world import World


@contextmanager
def keeping_orientation(world: "World", entities: Ints) -> Iterator[None]:
    """Round an assignment to these bodies' Spins."""
    table = world._entities.tables[Spin]
    places = table.entity.searchsorted(entities)
    before = turned(table.column("period")[places], world.time)
    yield
    jump, meridian = turned(table.column("period")[places], world.time) - before, table.column("meridian")
    meridian[places] = np.where(jump == 0, meridian[places], (meridian[places] - jump) % 360)
