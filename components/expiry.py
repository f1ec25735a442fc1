from typing import Annotated

from gravwell.components.base.component import Component
from gravwell.components.base.dimensions import TIME


class Expiry(Component):
    """Removes the body at a time, if the system `expiry` is listed."""

    affects_motion = False

    at: Annotated[float, TIME]
    """The time at which it goes."""
