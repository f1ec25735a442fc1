import math
from typing import TYPE_CHECKING, Annotated, Any

from pydantic import Field

from gravwell.components.base.component import Component, home_of
from gravwell.components.base.dimensions import ANGLE, TIME
from gravwell.components.base.fields import Direction, Vector

UNIFORM_SPHERE = 0.4
_SAME_TILT = 1e-9  # degrees


class Spin(Component):
    """Turns the body about a fixed pole."""

    period: Annotated[float, Field(gt=0), TIME]
    """The time of one turn, against the stars. A change during a run moves `meridian`, so the body does not jump."""
    tilt: Annotated[float, Field(ge=0, le=180, exclude=True), ANGLE] = 0.0
    """Instead of `pole`: its angle from z. It turns the equator about x, so an orbit with that `i` lies in it."""
    pole: Direction = (0.0, 0.0, 1.0)
    """The direction about which it turns anticlockwise."""
    meridian: Annotated[float, ANGLE] = 0.0
    """Longitude 0 at time 0: anticlockwise from the equator's ascending node, or from +x if the pole is along z."""
    retrograde: bool = False
    """Whether its north is opposite the pole, as on maps of Venus and Uranus."""
    inertia: float = Field(default=UNIFORM_SPHERE, gt=0, le=1)
    """The moment of inertia over mass times radius squared: 0.4 for a uniform sphere, 0.33 for the Earth."""

    def model_post_init(self, context: Any) -> None:
        given = self.model_fields_set
        if not given >= {"pole", "tilt"}:
            self._follow("tilt" if "tilt" in given else "pole")
        elif abs(_tilt_of(self.pole) - self.tilt) > _SAME_TILT:
            raise ValueError("give a `pole` or a `tilt`, not both")

    if not TYPE_CHECKING:

        def __setattr__(self, name: str, value: Any) -> None:
            super().__setattr__(name, value)
            if not home_of(self):  # in a world, the table has assigned to a copy
                self._follow(name)

    def _follow(self, changed: str) -> None:
        """The tilt and the pole say one thing. A new tilt leans the pole the way that it leant before."""
        if changed == "pole":
            vars(self)["tilt"] = _tilt_of(self.pole)
        elif changed == "tilt":
            (x, y, _), tilt = self.pole, math.radians(self.tilt)
            x, y = (x, y) if x or y else (0.0, -1.0)
            lean = math.sin(tilt) / math.hypot(x, y)
            vars(self)["pole"] = lean * x + 0.0, lean * y + 0.0, math.cos(tilt)


def _tilt_of(pole: Vector) -> float:
    return math.degrees(math.atan2(math.hypot(pole[0], pole[1]), pole[2]))
