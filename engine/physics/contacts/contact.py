"""Contact: what a rule is told of two bodies that touch."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from gravwell.engine.errors import SceneError
from gravwell.engine.numerics.arrays import Floats
from gravwell.engine.physics.contacts.impulses import Encounter

if TYPE_CHECKING:
    from gravwell.engine.world.body import Body


@dataclass
class Contact:
    """Two bodies at the moment that they touch. The heavier comes first."""

    time: float
    """When they touch."""
    ids: tuple[int, int]
    """Of the two bodies."""
    masses: tuple[float, float]
    """Of the two bodies, with what earlier merges in this tick have added."""
    reach: float
    """The distance between their centres at which they touch."""
    _measure: Callable[[], Encounter] = field(repr=False)
    _show_bodies: Callable[[], "tuple[Body, Body]"] = field(repr=False)
    merges: bool = field(default=False, init=False)
    restitution: float | None = field(default=None, init=False)
    """Set if they are to bounce."""

    @cached_property
    def encounter(self) -> Encounter:
        return self._measure()

    @property
    def position(self) -> Floats:
        """Where they touch."""
        return np.array(self.encounter.place)

    @property
    def normal(self) -> Floats:
        """The unit vector from the first body to the second."""
        return np.array(self.encounter.normal)

    @property
    def speed(self) -> float:
        """Of one relative to the other."""
        return self.encounter.speed

    @cached_property
    def bodies(self) -> "tuple[Body, Body]":
        """As they are at `time`, though the rest of the world may be later in the tick."""
        return self._show_bodies()

    @property
    def is_left_to_engine(self) -> bool:
        return self.merges or self.restitution is not None

    def merge(self) -> str:
        """Have the first take in the second, keeping mass, volume and both momenta. Returns the outcome's name."""
        self.merges, self.restitution = True, None
        return "merge"

    def bounce(self, restitution: float = 1.0) -> str:
        """Have them bounce along the line of their centres. Returns the outcome's name."""
        if not 0 <= restitution <= 1:
            raise SceneError(f"a restitution is from 0 to 1, not {restitution}")
        self.merges, self.restitution = False, float(restitution)
        return "bounce"
