"""Fixed backgrounds, such as a galaxy's (Binney & Tremaine 2008, sections 2.2 and 2.3)."""

import math
from typing import Annotated, Literal

import numpy as np
from numpy.typing import ArrayLike
from pydantic import Field

from gravwell.components.base.dimensions import LENGTH, MASS
from gravwell.components.base.fields import Vector
from gravwell.engine.astro.units import unit_size
from gravwell.engine.errors import SceneError
from gravwell.engine.io.world import World
from gravwell.engine.numerics.arrays import Floats, Ints
from gravwell.engine.numerics.jit import inner_kernel, lean_kernel
from gravwell.engine.physics.force import Force, ForceKernel

# The parameters are the centre, and then these four for each part: its shape, G M, a and b.
DISK, HERNQUIST, NFW = range(3)  # a disk with a = 0 is Plummer's sphere, and with b = 0 too, a point
# Disk, bulge, nucleus and halo, in Msun and kpc: `MilkyWayPotential` of gala (Price-Whelan 2017).
MILKY_WAY = (DISK, 6.8e10, 3.0, 0.28), (HERNQUIST, 5e9, 1.0, 0), (HERNQUIST, 1.71e9, 0.07, 0), (NFW, 5.4e11, 15.62, 0)
SIZES = "mass", "scale_radius", "scale_height"
SIZES_NEEDED = {"milky_way": 0, "point": 1, "plummer": 2, "hernquist": 2, "nfw": 2, "miyamoto_nagai": 3}
SERIES_BELOW = 1e-3  # scale radii: nearer, the two terms of an NFW halo's mass cancel


class PotentialSystem(Force):
    """A fixed background, such as a galaxy's, that pulls on every body. To add several, give each an `id`.

    Its energy counts in `world.energy()` and in the monitor.
    """

    is_smooth = True

    kind: Literal["point", "plummer", "hernquist", "nfw", "miyamoto_nagai", "milky_way"] = "milky_way"
    """The shape. `milky_way` has a disk, bulge, nucleus and halo with sizes of their own, and needs `units`."""
    mass: Annotated[float, Field(ge=0), MASS] | None = None
    """In all. An `nfw` halo has no total: this is 4 pi rho0 a^3, the mass within 5.3 scale radii."""
    scale_radius: Annotated[float, Field(gt=0), LENGTH] | None = None
    """The a of its formula, for all kinds but `point` and `milky_way`."""
    scale_height: Annotated[float, Field(gt=0), LENGTH] | None = None
    """Of a `miyamoto_nagai` disk, which lies in the xy plane."""
    center: Annotated[Vector, LENGTH] = (0.0, 0.0, 0.0)
    """Where its middle is, and stays."""

    def model_post_init(self, context: object) -> None:
        if problem := self._missing():
            raise ValueError(problem)

    def check_world(self, world: World) -> None:
        self._parameters(world)
        if unused := [name for name in SIZES[SIZES_NEEDED[self.kind] :] if getattr(self, name) is not None]:
            world.warn(f"a potential of the `kind` {self.kind} has no `{unused[0]}`, so that does nothing")

    def numba_kernel(self, world: World) -> tuple[ForceKernel, ArrayLike]:
        return add_background, self._parameters(world)

    def potential_energy(self, world: World) -> float:
        return _energy(world.columns.position, world.columns.mass, self._parameters(world))

    def _missing(self) -> str:
        missing = [name for name in SIZES[: SIZES_NEEDED[self.kind]] if getattr(self, name) is None]
        return f"a potential of the `kind` {self.kind} needs `{'` and `'.join(missing)}`" if missing else ""

    def _parameters(self, world: World) -> Floats:
        if problem := self._missing():  # the kind has been changed
            raise SceneError(problem)
        if self.kind == "milky_way":
            if world.units is None:
                raise SceneError("the milky_way potential needs a scene with `units`: add them, or choose a `kind`")
            sun, kpc = unit_size("Msun", MASS, world.units), unit_size("kpc", LENGTH, world.units)
            return np.append(self.center, np.multiply(MILKY_WAY, (1, world.G * sun, kpc, kpc)))
        shape, a, b = {
            "point": (DISK, 0, 0),
            "plummer": (DISK, 0, self.scale_radius),
            "miyamoto_nagai": (DISK, self.scale_radius, self.scale_height),
            "hernquist": (HERNQUIST, self.scale_radius, 0),
            "nfw": (NFW, self.scale_radius, 0),
        }[self.kind]
        return np.array([*self.center, shape, world.G * (self.mass or 0), a, b], float)


@lean_kernel
def add_background(
    time: float, position: Floats, v: Floats, mass: Floats, parameters: Floats, acceleration: Floats, targets: Ints
) -> None:
    for i in targets:
        x, y, z = position[i, 0] - parameters[0], position[i, 1] - parameters[1], position[i, 2] - parameters[2]
        for part in range(3, len(parameters), 4):
            _, inward, downward = _field(parameters, part, x * x + y * y, z)
            acceleration[i, 0] -= inward * x
            acceleration[i, 1] -= inward * y
            acceleration[i, 2] -= downward * z


@lean_kernel
def _energy(position: Floats, mass: Floats, parameters: Floats) -> float:
    energy = 0.0
    for i in range(len(mass)):
        x, y, z = position[i, 0] - parameters[0], position[i, 1] - parameters[1], position[i, 2] - parameters[2]
        for part in range(3, len(parameters) if mass[i] else 0, 4):
            energy += mass[i] * _field(parameters, part, x * x + y * y, z)[0]
    return energy


@inner_kernel
def _field(parameters: Floats, part: int, across2: float, z: float) -> tuple[float, float, float]:
    """The potential, and its slopes from the axis and from the plane, each over that distance."""
    shape, gm, a, b = parameters[part], parameters[part + 1], parameters[part + 2], parameters[part + 3]
    if shape == DISK:
        height = math.sqrt(z * z + b * b)
        distance = math.sqrt(across2 + (a + height) ** 2)
        slope = gm / distance**3
        return -gm / distance, slope, slope * (1 + a / height) if a else slope
    r = math.sqrt(across2 + z * z)
    if r == 0:
        return -gm / a, 0.0, 0.0
    if shape == HERNQUIST:
        slope = gm / (r * (r + a) ** 2)
        return -gm / (r + a), slope, slope
    s = r / a
    logarithm = math.log1p(s)
    within = logarithm - s / (1 + s) if s > SERIES_BELOW else s * s * (1 / 2 - s * (2 / 3 - s * (3 / 4 - s * 4 / 5)))
    slope = gm * within / r**3
    return -gm * logarithm / r, slope, slope
