import math
from typing import Annotated

from pydantic import Field

from gravwell.components.base import Component
from gravwell.components.dimensions import LENGTH
from gravwell.components.errors import SceneError
from gravwell.components.fields import Vector


class BlackHole(Component):
    """Absorbs what crosses its horizon, and bends light."""

    spin: float = Field(default=0.0, ge=-1, le=1)
    """Angular momentum, as a share of the most that its mass allows."""
    horizon: Annotated[float, Field(ge=0), LENGTH] = 0.0
    """Radius of no return. By default the Kerr horizon or, without c, half the body's radius."""
    axis: Vector = (0.0, 0.0, 1.0)
    """Where the spin points."""

    def default_horizon(self, mass: float, radius: float, G: float, c: float | None) -> float:
        horizon = radius / 2 if c is None else G * mass / c**2 * (1 + math.sqrt(1 - self.spin**2))
        if horizon == 0:
            raise SceneError(
                "a black hole needs a size: give it a `horizon` or a `radius`, or a mass and set `c`"
            )
        return horizon
