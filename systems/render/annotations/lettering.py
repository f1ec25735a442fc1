"""Measurements written in the picture: their wording, and a place for each that covers nothing else."""

from __future__ import annotations

import cmath
import itertools
import math
import re
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from gravwell.components.base.dimensions import ENERGY, LENGTH, Dimension
from gravwell.engine.astro.units import fitting_unit, unit_size
from gravwell.engine.gfx.text import Box, claim_box, text_width
from gravwell.systems.render.annotations.labels import place_labels

if TYPE_CHECKING:
    from gravwell.engine.astro.units import Units
    from gravwell.engine.gfx.drawing import Color
    from gravwell.engine.gfx.frame import Frame
    from gravwell.engine.numerics.arrays import Floats
    from gravwell.systems.render.sprites import Sprites

FORCE, AREA = Dimension(mass=1, length=1, time=-2), Dimension(length=2)
SIZE = 13.0
_RAISED = 0.76  # an exponent's size, over that of the text
_TURNS = 0, 45, -45, 90, -90, 135, -135, 180  # degrees from the side that is wanted
_MOST_AVOIDED = 40  # bodies


def measure(value: float, dimension: Dimension, units: Units | None, per_mass: bool = False, figures: int = 3) -> str:
    """With `^` before each exponent. With `per_mass`, a force or an energy for unit mass."""
    if units is None:
        unit, size = "per unit mass" * per_mass, 1.0
    elif dimension in (FORCE, ENERGY):
        unit = ("N" if dimension == FORCE else "J") + "/kg" * per_mass
        size = unit_size(unit, Dimension(dimension.length, dimension.time, 0 if per_mass else 1), units)
    elif dimension == AREA:
        unit, size = fitting_unit(math.sqrt(value), LENGTH, units)
        unit, size = f"{unit}^2", size * size
    else:
        unit, size = fitting_unit(value, dimension, units)
    rounded = float(f"{value / size:.{figures}g}")
    if 1e-3 <= abs(rounded) < 1e6 or not rounded or not math.isfinite(rounded):
        number = f"{rounded:,.0f}" if abs(rounded) >= 10 ** (figures - 1) or not rounded else f"{rounded:#.{figures}g}"
    else:
        digits, exponent = f"{rounded:.{figures - 1}e}".split("e")
        number = f"{digits}\N{MULTIPLICATION SIGN}10^{int(exponent)}"
    return f"{number} {unit}".strip().replace("-", "\N{MINUS SIGN}")


def _pieces(text: str) -> list[tuple[str, float]]:
    """Each with its size. The bundled font lacks most superscripts."""
    parts = re.split("\\^(\N{MINUS SIGN}?\\d+)", text)
    return [(part, SIZE * _RAISED if number % 2 else SIZE) for number, part in enumerate(parts) if part]


def width_of(text: str) -> float:
    return sum(text_width(*piece) for piece in _pieces(text))


def write(frame: Frame, x: float, y: float, text: str, color: Color = None) -> None:
    """As `screen_text`, with exponents raised."""
    for piece, size in _pieces(text):
        frame.draw.screen_text(x, y + 4 * (size < SIZE), piece, color, size)
        x += text_width(piece, size)


class Lettering:
    """Keeps clear of the bodies, their names, and whatever it has written before."""

    def __init__(self, frame: Frame, sprites: Sprites) -> None:
        self._frame, self._sprites = frame, sprites

    @cached_property
    def _taken(self) -> list[Box]:
        frame, sprites = self._frame, self._sprites
        boxes = [box for _, box in place_labels(frame, sprites)] if frame.visuals.labels else []
        largest = np.argsort(-sprites.pixels)[:_MOST_AVOIDED]
        pixels = frame.camera.project(frame.snapshot.positions[sprites.rows[largest]])[0]
        return boxes + [(x, x, y) for x, y in pixels.tolist() if math.isfinite(x + y)]

    def beside(self, position: Floats, text: str, color: Color = None, away_from: Floats | None = None) -> None:
        """Next to a position, on the far side from another if there is room, and not at all if there is none."""
        camera = self._frame.camera
        here = complex(*camera.project(position)[0])
        way = 0j if away_from is None else here - complex(*camera.project(away_from)[0])
        wanted, half = cmath.phase(way) if way and cmath.isfinite(way) else -math.pi / 2, width_of(text) / 2
        for lines, turn in itertools.product((1, 2), _TURNS):
            side = cmath.rect(1.4, wanted + math.radians(turn))
            across, up = (min(max(part, -1), 1) for part in (side.real, side.imag))
            if self._place(here.real + (half + 8) * across, here.imag + 16 * lines * up, text, color):
                return

    def over(self, position: Floats, text: str, color: Color = None) -> None:
        """Centred on a position, if there is room."""
        x, y = self._frame.camera.project(position)[0].tolist()
        self._place(x, y, text, color)

    def _place(self, x: float, y: float, text: str, color: Color) -> bool:
        half, (left, bottom, right, top) = width_of(text) / 2, self._frame.free_area or (0, 0, *self._frame.camera.size)
        inside = left + half <= x <= right - half and bottom + SIZE <= y <= top - SIZE
        if not (inside and claim_box([(x - half, x + half, y)], self._taken)):
            return False
        write(self._frame, x - half, y, text, color)
        return True
