from typing import Literal, get_args

import numpy as np

from gravwell.components.base.choices import chosen
from gravwell.components.base.errors import SceneError, suggest
from gravwell.components.base.fields import Rgb, parse_color
from gravwell.components.base.handle import Column, Handle

Kind = Literal["planet", "star", "neutron_star", "black_hole", "particle"]
KINDS: tuple[Kind, ...] = get_args(Kind)
"""The `kind` column holds places in this tuple."""

NO_COLOR = (np.nan, np.nan, np.nan)


class Render(Handle):
    """How a body is drawn. Without a colour, its kind chooses one."""

    __slots__ = ()
    columns = {"kind": Column(np.uint8, 0), "color": Column(np.float32, NO_COLOR)}

    def __init__(self, color: str | Rgb | None = None, kind: Kind = "planet") -> None:
        super().__init__(kind_code(kind), color_values(color))

    @property
    def kind(self) -> Kind:
        """`planet`, `star`, `neutron_star`, `black_hole` or `particle`."""
        return KINDS[int(self._storage.read("kind", self._entity))]

    @kind.setter
    def kind(self, kind: Kind) -> None:
        self._storage.write("kind", self._entity, kind_code(kind))

    @property
    def color(self) -> Rgb | None:
        """sRGB from 0 to 1, or None. It can also be assigned a CSS name or `"#rrggbb"`."""
        red, green, blue = map(float, self._storage.read("color", self._entity))
        return None if np.isnan(red) else (red, green, blue)

    @color.setter
    def color(self, color: str | Rgb | None) -> None:
        self._storage.write("color", self._entity, color_values(color))

    def __repr__(self) -> str:
        return f"Render(color={self.color!r}, kind={self.kind!r})"


def kind_code(kind: str) -> int:
    if kind not in KINDS and (kind := chosen(str(kind), KINDS)) not in KINDS:
        raise SceneError(f"unknown kind {kind!r}; {suggest(str(kind), KINDS)}")
    return KINDS.index(kind)


def color_values(color: object) -> Rgb:
    try:
        return NO_COLOR if color is None else parse_color(color)
    except ValueError as error:
        raise SceneError(str(error)) from None
