from pydantic import Field

from gravwell.components.base.component import Component


class Temperature(Component):
    """The surface's temperature. It makes a planet glow, and colours a star that has no `render.color`."""

    affects_motion = False

    kelvin: float = Field(default=5772.0, ge=0, le=1e9)
    """In kelvin, whatever the scene's units. The default is the Sun's."""
