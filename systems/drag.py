"""Drag from a gas that fills the scene."""

from typing import Annotated

from numpy.typing import ArrayLike
from pydantic import Field

from gravwell.components.base.dimensions import RATE, Dimension
from gravwell.components.base.fields import BodyName
from gravwell.engine.io.world import World
from gravwell.engine.numerics.arrays import Floats, Ints
from gravwell.engine.numerics.jit import kernel
from gravwell.engine.numerics.vectors import add_to_row, minus, norm, vector_at
from gravwell.engine.physics.force import Force, ForceKernel


class DragSystem(Force):
    """Slows every body alike, whatever its size, as a uniform gas would.

    The acceleration is -(rate + quadratic |v|) v, where v is the velocity through the gas.
    """

    uses_velocity = True
    is_smooth = True

    rate: Annotated[float, Field(ge=0), RATE] = 0.0
    """Alone, it divides speeds by e in a time of 1 / rate. With a fixed step, keep rate times `dt` well under 1."""
    quadratic: Annotated[float, Field(ge=0), Dimension(length=-1)] = 0.0
    """Alone, it divides speeds by e over a distance of 1 / quadratic."""
    around: BodyName | None = None
    """A body that the gas moves with, and vanishes with. By default the gas is at rest."""

    def before_run(self, world: World) -> None:
        if not (self.rate or self.quadratic):
            world.warn("drag does nothing until it is given a `rate` or a `quadratic`")
        elif self.around is not None and self.around not in world and not world.ticks:
            world.warn(f"drag does nothing, since there is no body named {self.around!r}")

    def numba_kernel(self, world: World) -> tuple[ForceKernel, ArrayLike]:
        if self.around is None:
            return add_drag, [self.rate, self.quadratic, -1]
        if self.around not in world:
            return add_drag, [0, 0, -1]
        return add_drag, [self.rate, self.quadratic, world[self.around].row]


@kernel
def add_drag(
    time: float, position: Floats, v: Floats, mass: Floats, parameters: Floats, acceleration: Floats, targets: Ints
) -> None:
    rate, quadratic, carrier = parameters[0], parameters[1], int(parameters[2])
    wind = vector_at(v, carrier) if carrier >= 0 else (0.0, 0.0, 0.0)
    for i in targets:
        through = minus(vector_at(v, i), wind)
        add_to_row(acceleration, i, -(rate + quadratic * norm(through)), through)
