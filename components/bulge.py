from typing import Annotated, ClassVar

from pydantic import Field

from gravwell.components.base.component import Component
from gravwell.components.base.dimensions import LENGTH

FLATTEST = 0.5  # a fluid body sheds its equator before this


class Bulge(Component):
    """Flattens the body about its spin's pole, or about z, and makes orbits round it precess.

    It brings the system `bulge` with it.
    """

    needs_system: ClassVar[str] = "bulge"

    j2: float = 0.0
    """The second zonal harmonic of its gravity, unnormalised: 0.00108 for the Earth."""
    j4: float = 0.0
    """The fourth zonal harmonic, unnormalised."""
    radius: Annotated[float, Field(gt=0), LENGTH] | None = None
    """The equatorial radius that `j2` and `j4` refer to. By default, the body's radius."""
    flattening: Annotated[float, Field(ge=0, lt=1)] | None = None
    """1 less polar over equatorial radius, for looks only. By default a fluid's with this J2 and spin, up to 0.5."""

    def shape(self, rotation: float = 0.0) -> float:
        """The flattening. `rotation` is the centrifugal acceleration at the equator over gravity, w^2 R^3 / GM."""
        if self.flattening is not None:
            return self.flattening
        return min(max(1.5 * self.j2 + rotation / 2, 0.0), FLATTEST)  # Clairaut's theorem
