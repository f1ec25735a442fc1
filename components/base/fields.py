"""Kinds of field that components, systems and generators can declare, and how to recognise them."""

from collections.abc import Iterator
from enum import Enum
from numbers import Real
from typing import Annotated, Any, TypeVar, cast, get_args

import numpy as np
from pydantic import AfterValidator, BeforeValidator, Field, ValidationInfo, WithJsonSchema
from pydantic.fields import FieldInfo

from gravwell.components.base.dimensions import Dimension
from gravwell.components.base.errors import suggest

Value = TypeVar("Value")
Rgb = tuple[float, float, float]


class Mark(Enum):
    STATE = "saved, but not a parameter"
    BODY = "the name of a body"
    FILE = "a file, relative to the scene, whose bytes are kept in `world.files`"
    PICTURE = "a FILE that must be a picture, of which only the pixels are kept"
    COLOR = "a colour"


class Merge(Enum):
    """What becomes of a component's field when two bodies merge: `amount: Annotated[float, Merge.SUM]`.

    A survivor that lacks a component with a `SUM` or `MASS_WEIGHTED` field gains a copy of the other's.
    """

    KEEP = "keep"
    """The survivor's value stays. This is the default."""
    SUM = "sum"
    """The two are added. A body without the component counts as 0."""
    MASS_WEIGHTED = "mass_weighted"
    """Their mean by mass. A body without the component counts as the field's default."""


def state(default: Value) -> Value:
    """Declare a field that is saved and rewound, but is no parameter: `count: int = state(0)`.

    It may hold numbers, text, collections and NumPy arrays.
    """
    field = Field(default=default, repr=False)
    cast(FieldInfo, field).metadata.append(Mark.STATE)
    return field


def has_mark(field: FieldInfo, mark: Mark) -> bool:
    return any(note is mark for note in _notes(field))


def dimension_of(field: FieldInfo) -> Dimension | None:
    return next((note for note in _notes(field) if isinstance(note, Dimension)), None)


def merge_of(field: FieldInfo) -> Merge:
    return next((note for note in _notes(field) if isinstance(note, Merge)), Merge.KEEP)


def _notes(field: FieldInfo) -> Iterator[object]:
    """What `Annotated` attaches to a field, also inside unions and lists."""
    unread = [*field.metadata, field.annotation]
    while unread:
        note = unread.pop()
        yield note
        unread.extend(get_args(note))


def parse_color(value: Any) -> Rgb:
    """sRGB from 0 to 1, given a CSS name, `#rrggbb` or three such numbers."""
    if isinstance(value, str):
        from PIL import ImageColor

        try:
            red, green, blue = ImageColor.getrgb(value.strip())[:3]
        except ValueError:
            hint = suggest(value, ImageColor.colormap)
            raise ValueError(f'{value!r} is not a colour such as "#4488ff" or gold; {hint}') from None
        return red / 255, green / 255, blue / 255
    parts = value if isinstance(value, list | tuple | np.ndarray) else ()
    if len(parts) == 3 and all(isinstance(part, Real) and 0 <= float(part) <= 1 for part in parts):
        return float(parts[0]), float(parts[1]), float(parts[2])
    raise ValueError('a colour is a name such as gold, "#4488ff" in quotes, or three numbers from 0 to 1')


def _fill_z(value: object) -> object:
    if not isinstance(value, list | tuple | np.ndarray) or len(value) not in (2, 3):
        raise ValueError("a vector is two or three numbers, such as [1, 0, 0]")
    return (*value, 0.0)[:3]


def _refuse_zero(vector: tuple[float, float, float], info: ValidationInfo) -> tuple[float, float, float]:
    if not any(vector):
        raise ValueError(f"the {info.field_name} needs a direction, such as [0, 0, 1]")
    return vector


BodyName = Annotated[str, Mark.BODY]
"""A body's name, checked when the scene loads. It follows a rename. The body may merge, so test `name in world`."""
FileName = Annotated[str, Mark.FILE]
Color = Annotated[Rgb, BeforeValidator(parse_color), Mark.COLOR, WithJsonSchema({"type": ["string", "array"]})]
"""A CSS name, `"#rrggbb"` or three numbers. Your code gets sRGB from 0 to 1."""
Vector = Annotated[
    tuple[float, float, float],
    BeforeValidator(_fill_z),
    WithJsonSchema({"type": "array", "items": {"type": "number"}, "minItems": 2, "maxItems": 3}),
]
"""Two or three numbers. Your code gets three."""
Direction = Annotated[Vector, AfterValidator(_refuse_zero)]
