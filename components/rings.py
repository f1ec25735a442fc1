from typing import Annotated, Any

from pydantic import Field, ValidationInfo, field_validator

from gravwell.components.base.component import Component
from gravwell.components.base.dimensions import LENGTH

_Size = Annotated[float, Field(ge=0, allow_inf_nan=False)]
Band = tuple[Annotated[_Size, LENGTH], Annotated[_Size, LENGTH], _Size]
"""Inner radius, outer radius and normal optical depth."""

PLAIN_DEPTH = 1.0


class Rings(Component):
    """Rings, drawn in the plane of the equator. They have no mass."""

    affects_motion = False

    inner: Annotated[float, Field(ge=0), LENGTH]
    """Where they start, from the body's centre."""
    outer: Annotated[float, Field(gt=0), LENGTH]
    """Where they end, from the body's centre."""
    bands: tuple[Band, ...] = ()
    """Rows of [inner, outer, optical depth], of which a later overrides an earlier. Only these are then drawn.

    By default there is one band from `inner` to `outer`, with a depth of 1.
    """

    @field_validator("inner", "outer")
    @classmethod
    def _refuse_inside_out(cls, radius: float, info: ValidationInfo) -> float:
        radii = {**info.data, str(info.field_name): radius}
        if radii.keys() >= {"inner", "outer"} and radii["inner"] >= radii["outer"]:
            raise ValueError(f"inner, {radii['inner']:g}, must be less than outer, {radii['outer']:g}")
        return radius

    @field_validator("bands", mode="before")
    @classmethod
    def _refuse_other_rows(cls, bands: Any) -> Any:
        bands = bands.tolist() if hasattr(bands, "tolist") else bands
        if not (isinstance(bands, list | tuple) and all(isinstance(b, list | tuple) and len(b) == 3 for b in bands)):
            raise ValueError("expected rows of inner radius, outer radius and optical depth, as in [[2, 3, 0.5]]")
        return bands

    @field_validator("bands")
    @classmethod
    def _refuse_bands_inside_out(cls, bands: tuple[Band, ...]) -> tuple[Band, ...]:
        for number, (inner, outer, _) in enumerate(bands, 1):
            if inner >= outer:
                raise ValueError(f"in band {number} the inner radius must come first, and be less than the outer")
        return bands

    def layers(self) -> tuple[Band, ...]:
        """The bands or, if it has none, one plain band from `inner` to `outer`."""
        return self.bands or ((self.inner, self.outer, PLAIN_DEPTH),)
