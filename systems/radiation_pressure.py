"""Starlight's push on dust, with Poynting-Robertson drag (Burns, Lamy & Soter 1979)."""

from typing import ClassVar

import numpy as np
from numpy.typing import ArrayLike
from pydantic import Field

from gravwell.components import Component
from gravwell.components.base.fields import BodyName
from gravwell.engine.errors import SceneError
from gravwell.engine.io.world import World
from gravwell.engine.numerics.arrays import Floats, Ints
from gravwell.engine.numerics.jit import lean_kernel
from gravwell.engine.numerics.vectors import add_scaled, add_to_row, dot, norm, offset, scaled
from gravwell.engine.physics.force import Force, ForceKernel

BETAS = 3  # the parameters are G, 1 / c and the source's row, and from here every body's beta


class RadiationPressure(Component):
    """Lets starlight push the body outwards, and drag it into a spiral."""

    needs_system: ClassVar[str] = "radiation_pressure"

    beta: float = Field(ge=0)
    """The push over the star's pull. In sunlight, about 0.2 for a rocky grain with a radius of a micron."""


class RadiationPressureSystem(Force):
    """Shines on the bodies that have `radiation_pressure`. A world gains this system with the first of them.

    Nothing casts a shadow. For two stars, list it twice, each with an `id` and a `source`.
    """

    uses_velocity = True
    is_smooth = True

    source: BodyName | None = None
    """The star. By default, the heaviest body."""
    drag: bool = True
    """Poynting-Robertson drag, which needs the speed of light: `units` or `c`."""

    def check_world(self, world: World) -> None:
        self._slowness(world)

    def before_run(self, world: World) -> None:
        if self.source is not None and self.source not in world and not world.ticks:
            world.warn(f"radiation pressure does nothing, since there is no body named {self.source!r}")

    def numba_kernel(self, world: World) -> tuple[ForceKernel, ArrayLike]:
        grains, betas, source = world.query(RadiationPressure), np.zeros(len(world)), 0
        if len(grains) and (self.source is None or self.source in world):
            source = int(world.columns.mass.argmax()) if self.source is None else world[self.source].row
            betas[grains.rows] = grains[RadiationPressure].beta
        return add_radiation, np.append((world.G, self._slowness(world), source), betas)

    def _slowness(self, world: World) -> float:
        if not self.drag:
            return 0.0
        if world.c is None:
            raise SceneError(
                "Poynting-Robertson drag needs the speed of light: give the scene `units` or `c`, "
                "or list `radiation_pressure: {drag: false}` in `systems`"
            )
        return 1 / world.c


@lean_kernel
def add_radiation(
    time: float, x: Floats, velocity: Floats, mass: Floats, parameters: Floats, acceleration: Floats, targets: Ints
) -> None:
    """beta G M / r^2 ((1 - (dr/dt) / c) n - v / c), where n points away from the star."""
    G, slowness, source = parameters[0], parameters[1], int(parameters[2])
    for i in targets:
        r, v = offset(x, source, i), offset(velocity, source, i)
        distance = norm(r)
        if parameters[BETAS + i] * distance > 0:
            push = parameters[BETAS + i] * G * mass[source] / distance**2
            outward = (1 - slowness * dot(r, v) / distance) / distance
            add_to_row(acceleration, i, push, add_scaled(scaled(outward, r), -slowness, v))
