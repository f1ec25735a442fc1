"""Hooke's law between two named bodies."""

from typing import Annotated

import numpy as np

from gravwell import BodyName, Dimension, Force, World


class Spring(Force):
    """Pulls two bodies towards its rest length. List it again, with an `id`, for each further spring."""

    between: tuple[BodyName, BodyName]
    stiffness: Annotated[float, Dimension(mass=1, time=-2)] = 1.0
    length: Annotated[float, Dimension(length=1)] = 1.0
    """At rest."""

    def process(self, world: World) -> None:
        if not all(name in world for name in self.between):
            return  # an end has been removed
        first, second = (world[name] for name in self.between)
        offset = second.position - first.position
        distance = np.linalg.norm(offset)
        tension = self.stiffness * (distance - self.length) * offset / distance
        first.accelerate(tension / first.mass)
        second.accelerate(-tension / second.mass)
