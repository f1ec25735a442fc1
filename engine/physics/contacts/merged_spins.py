"""A merge turns the pair's angular momentum about its own centre of mass into spin."""

import math
from typing import TYPE_CHECKING

import numpy as np

from gravwell.engine.numerics.arrays import Floats
from gravwell.engine.numerics.jit import lean_kernel
from gravwell.engine.numerics.vectors import cross, norm, offset, square
from gravwell.engine.physics.paths.segment import Segment
from gravwell.engine.physics.spins import set_spin_momenta, spin_momenta

if TYPE_CHECKING:
    from gravwell.engine.world.world import World

_HEAD_ON = 1e-14  # the sine of an angle of impact that is only rounding


class MergedSpins:
    """It adds them up over a segment's merges, and gives them to the world all at once."""

    def __init__(self, world: "World") -> None:
        self._world, self._momenta = world, np.empty((0, 3))
        self._changed: set[int] = set()

    def add(self, segment: Segment, kept: int, lost: int, reduced_mass: float) -> None:
        """Call before the merge changes their masses and paths."""
        if max(kept, lost) >= len(self._momenta):
            self._momenta = np.concatenate([self._momenta, spin_momenta(self._world)[len(self._momenta) :]])
        if _take_in(self._momenta, segment, kept, lost, reduced_mass):
            self._changed.add(kept)

    def store(self, removed: set[int]) -> None:
        """Call once the survivors have their new sizes, and before a rule may read or change a spin."""
        if len(rows := np.array(sorted(self._changed - removed), np.int64)):
            set_spin_momenta(self._world, rows, self._momenta[rows])
        self._momenta, self._changed = np.empty((0, 3)), set()


@lean_kernel
def _take_in(momenta: Floats, segment: Segment, kept: int, lost: int, reduced_mass: float) -> bool:
    """Says whether either turned. It measures at the segment's end, since that is the state which the world keeps."""
    x, v = segment.positions[int(segment.last)], segment.velocities[int(segment.last)]
    r, u = offset(x, kept, lost), offset(v, kept, lost)
    orbit = cross(r, u)
    is_off_centre = norm(orbit) > _HEAD_ON * math.sqrt(square(r) * square(u))
    turned = False
    for axis in range(3):
        gained = momenta[lost, axis] + (reduced_mass * orbit[axis] if is_off_centre else 0.0)
        turned |= gained != 0 or momenta[kept, axis] != 0
        momenta[kept, axis] += gained
    return turned
