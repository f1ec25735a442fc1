import math
from typing import Annotated, Any

import numpy as np
from pydantic import Field, ValidationInfo, field_validator

from gravwell.components.base.component import Component
from gravwell.components.base.dimensions import LENGTH
from gravwell.components.base.errors import SceneError
from gravwell.components.base.fields import Direction, state

UNSEEN = -1.0  # the `derived` of a hole that no world has seen yet


def horizon_radius(spin: float) -> float:
    """In GM/c^2."""
    return 1 + math.sqrt(1 - spin**2)


def default_horizons(spin: Any, mass: Any, radius: Any, G: float, c: float | None) -> Any:
    """Kerr's or, without c, half the radius. For numbers or arrays."""
    return radius / 2 if c is None else G * mass / c**2 * (1 + np.sqrt(1 - spin * spin))


class BlackHole(Component):
    """Absorbs what crosses its horizon, and bends light."""

    spin: float = Field(default=0.0, ge=-1, le=1)
    """Angular momentum, as a share of the most that its mass allows: from -1 to 1. It is drawn as at most 0.998."""
    horizon: Annotated[float, Field(ge=0), LENGTH] = 0.0
    """The radius that absorbs bodies. 0 is the default: Kerr's or, without c, half the body's radius.

    The default follows the mass, spin, radius, G and c. One that you give changes only as the hole feeds.
    """
    axis: Direction = (0.0, 0.0, 1.0)
    """Where the spin points."""
    disk: bool = True
    """Whether it is drawn with a disk of glowing gas, which has no effect on any body."""
    disk_outer: float = Field(default=10.667, ge=2, le=1000)
    """Where the disk ends, in GM/c^2."""
    disk_inner: Annotated[float, Field(ge=1, le=1000)] | None = None
    """Where the disk starts, in GM/c^2. By default, at the innermost stable orbit."""

    derived: float = state(UNSEEN)
    """The horizon that its world last gave it, or 0 if the user has given one, which then stays."""

    @field_validator("disk_outer", "disk_inner")
    @classmethod
    def _refuse_disk_inside_out(cls, radius: float | None, info: ValidationInfo) -> float | None:
        radii = {**info.data, str(info.field_name): radius}
        inner, outer = radii.get("disk_inner"), radii.get("disk_outer")
        if inner is not None and outer is not None and inner >= outer:
            raise ValueError(f"disk_inner, {inner:g}, must be less than disk_outer, {outer:g}")
        return radius

    def default_horizon(self, mass: float, radius: float, G: float, c: float | None) -> float:
        horizon = float(default_horizons(self.spin, mass, radius, G, c))
        if horizon == 0:
            raise SceneError("a black hole needs a size: give it a `horizon` or a `radius`, or a mass and set `c`")
        return horizon
