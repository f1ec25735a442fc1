import math
from typing import Annotated

from pydantic import Field

from gravwell.components.base.component import Component
from gravwell.components.base.dimensions import MASS, TIME
from gravwell.components.base.fields import Vector

HOTTEST = 1e9  # kelvin


class Heat(Component):
    """Heat that the body glows with and radiates away: some all over, and some round its last great impact."""

    affects_motion = False

    kelvin: float = Field(default=0.0, ge=0, le=HOTTEST)
    """The temperature of the heat that is all over it, at `time`."""
    mass: Annotated[float, Field(ge=0), MASS] = math.inf
    """How much of the body is that hot. By default, all of it."""
    time: Annotated[float, TIME] = math.inf
    """When it had these temperatures. It has been cooling since. By default, when it first moves with them."""
    spot: Vector = (0.0, 0.0, 0.0)
    """The direction of the impact, along the body's own axes. Zero for debris, which is hot on every side."""
    spot_kelvin: float = Field(default=0.0, ge=0, le=HOTTEST)
    """The temperature of the impact's heat, at `time`."""
    spot_mass: Annotated[float, Field(ge=0), MASS] = 0.0
    """How much of the body the impact heated."""
    struck: Annotated[float, TIME] = 0.0
    """The time of the impact."""
