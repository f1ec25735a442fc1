"""The pull of a planet's equatorial bulge, J2, as a compiled kernel."""

from typing import Annotated

import numba
import numpy as np
from numpy.typing import NDArray

from gravwell import BodyName, Dimension, Force, ForceKernel, Vector, World

Array = NDArray[np.float64]


@numba.njit(cache=True, nogil=True)  # type: ignore[untyped-decorator]
def bulge(time: float, position: Array, velocity: Array, mass: Array, parameters: Array, acceleration: Array) -> None:
    """a = -3/2 G M J2 R^2 / r^5 ((1 - 5 z^2 / r^2) r + 2 z pole), with z the height above the equator."""
    planet, strength, pole = int(parameters[0]), parameters[1], parameters[2:]
    if planet < 0:
        return
    for row in range(len(mass)):
        if row == planet:
            continue
        squared = height = 0.0
        for axis in range(3):
            offset = position[row, axis] - position[planet, axis]
            squared += offset * offset
            height += offset * pole[axis]
        scale = -1.5 * strength / (squared * squared * np.sqrt(squared))
        for axis in range(3):
            offset = position[row, axis] - position[planet, axis]
            pull = scale * ((1 - 5 * height * height / squared) * offset + 2 * height * pole[axis])
            acceleration[row, axis] += mass[planet] * pull
            acceleration[planet, axis] -= mass[row] * pull


class Oblateness(Force):
    """Makes orbits round a flattened planet precess. Its pole stays fixed."""

    planet: BodyName
    j2: float
    radius: Annotated[float, Dimension(length=1)]
    """Equatorial: the one that J2 refers to."""
    pole: Vector = (0.0, 0.0, 1.0)

    def numba_kernel(self, world: World) -> tuple[ForceKernel, list[float]]:
        row = world[self.planet].row if self.planet in world else -1
        pole = np.array(self.pole) / np.linalg.norm(self.pole)
        return bulge, [row, world.G * self.j2 * self.radius**2, *pole]
