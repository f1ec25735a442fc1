"""Physical dimensions. A field that declares one takes quantities such as `30 km/s` in a scene."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from pydantic import GetCoreSchemaHandler, GetJsonSchemaHandler, ValidationInfo
from pydantic_core import CoreSchema, core_schema

QUANTITY = "quantity"
"""Key in a validation context: a function from (text, dimension) to a number in the scene's units."""


@dataclass(frozen=True)
class Dimension:
    """Makes a field a quantity, so that a scene can say `3 km/s`: `rate: Annotated[float, Dimension(time=-1)]`.

    Your code gets a plain number in the scene's units.
    """

    length: float = 0
    """The exponent of length."""
    time: float = 0
    """That of time."""
    mass: float = 0
    """That of mass."""
    angle: float = 0
    """That of angle, which your code gets in degrees."""

    def __get_pydantic_core_schema__(self, source: type, handler: GetCoreSchemaHandler) -> CoreSchema:
        return core_schema.with_info_before_validator_function(self._convert, handler(source))

    def __get_pydantic_json_schema__(self, schema: CoreSchema, handler: GetJsonSchemaHandler) -> dict[str, Any]:
        return _allow_text(handler(schema))

    def _convert(self, value: object, info: ValidationInfo) -> object:
        if isinstance(value, list | tuple | np.ndarray):
            return [self._convert(part, info) for part in value]
        if isinstance(value, bool):
            raise ValueError(f"expected a number, not {str(value).lower()}")
        quantity: Callable[[str, Dimension], float] | None = (info.context or {}).get(QUANTITY)
        return quantity(value, self) if quantity and isinstance(value, str) else value


def _allow_text(schema: dict[str, Any]) -> dict[str, Any]:
    """Widen a JSON Schema so that each of its numbers may be a quantity."""
    if schema.get("type") == "number":
        return schema | {"type": ["number", "string"]}
    widened = dict(schema)
    if "items" in schema:
        widened["items"] = _allow_text(schema["items"])
    for key in schema.keys() & {"anyOf", "prefixItems"}:
        widened[key] = [_allow_text(part) for part in schema[key]]
    return widened


LENGTH = Dimension(length=1)
TIME = Dimension(time=1)
MASS = Dimension(mass=1)
ANGLE = Dimension(angle=1)
RATE = Dimension(time=-1)
SPEED = Dimension(length=1, time=-1)
ACCELERATION = Dimension(length=1, time=-2)
DENSITY = Dimension(mass=1, length=-3)
ENERGY = Dimension(mass=1, length=2, time=-2)
MOMENTUM = Dimension(mass=1, length=1, time=-1)
ANGULAR_MOMENTUM = Dimension(mass=1, length=2, time=-1)
