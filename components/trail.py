from pydantic import Field

from gravwell.components.base.component import Component


class Trail(Component):
    """Draws where the body has been. In a scene, all but particles have one unless they say `trail: false`.

    Moving a body by hand starts a new trail.
    """

    affects_motion = False

    length: int = Field(default=600, ge=0)
    """The points kept: one a tick, and more on sharp turns. The system's `memory` can shorten it."""
