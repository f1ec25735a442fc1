from typing import Annotated

from pydantic import Field

from gravwell.components.base.component import Component
from gravwell.components.base.dimensions import LENGTH


class Comet(Component):
    """Grows a coma and two tails near its brightest star. They are only drawn: the body loses no mass."""

    affects_motion = False

    ion: float = Field(default=1.0, ge=0, le=10)
    """The brightness of the blue tail, which points straight away from the star."""
    dust: float = Field(default=1.0, ge=0, le=10)
    """The brightness of the pale tail, which curves behind the comet."""
    onset: Annotated[float, Field(gt=0), LENGTH] | None = None
    """The distance from the star within which it is active. By default 3 au or, in a scene without units, 3."""
