"""An instrument's box in the corner of the picture: lines of text, and a plot under them."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from gravwell.components.base.dimensions import Dimension
from gravwell.engine.astro.units import Units, fitting_unit, round_down
from gravwell.engine.ecs.system import FrameSystem
from gravwell.engine.gfx.text import text_width
from gravwell.engine.numerics.arrays import Floats

if TYPE_CHECKING:
    from gravwell.engine.gfx.drawing import Color
    from gravwell.engine.gfx.frame import Frame

_WIDTH, _LINE, _PADDING = 330.0, 19.0, 10.0
_PLOT_HEIGHTS = 100.0, 170.0
_MARGIN, _ABOVE_CAPTIONS = 8.0, 44.0
_RAIL = 100.0, 220.0  # the top right corner that the window's buttons take, with no panel open
_TEXT, _SMALL = 14.0, 12.0
_COLORS = {
    "dark": ("#ffd080", "#70e0a0", "#70b0ff", "#ff7090"),
    "light": ("#a85f00", "#12853c", "#0b68c4", "#c62828"),
}
_PAPER = {"dark": (0.067, 0.082, 0.122, 0.95), "light": (0.93, 0.94, 0.96, 0.97)}


class Axis(NamedTuple):
    """From `low` to `high` in the scene's units. Its numbers are written in a `unit` of this `size`."""

    low: float
    high: float
    unit: str
    size: float

    @classmethod
    def of(cls, low: float, high: float, dimension: Dimension, units: Units | None) -> Axis:
        return cls(low, high, *fitting_unit(max(abs(low), abs(high)), dimension, units))

    def ticks(self) -> Floats:
        step = round_down((self.high - self.low) / self.size / 2.5)
        return step * np.arange(math.ceil(self.low / self.size / step - 1e-9), self.high / self.size / step + 1e-9)

    def share(self, values: ArrayLike) -> Floats:
        return np.asarray((np.asarray(values, float) - self.low) / (self.high - self.low))


class Instrument(FrameSystem):
    """Their boxes stack up from the bottom right corner, in the order of the scene's `systems`.

    They are left out when the visuals' `labels` and `scale_bar` are both off.
    """

    has_plot: ClassVar[bool] = True

    def lines(self) -> int:
        """How many lines of text its box has."""
        raise NotImplementedError

    def _height(self, frame: Frame) -> float:
        return 2 * _PADDING + self.lines() * _LINE + _plot_height(frame) * self.has_plot

    def open_box(self, frame: Frame) -> Box | None:
        """None in a picture that is to have no words."""
        if not (frame.visuals.labels or frame.visuals.scale_bar):
            return None
        others = [system for system in frame.snapshot.frame_systems if isinstance(system, Instrument)]
        place = next((place for place, system in enumerate(others) if system is self), 0)
        bottom = _ABOVE_CAPTIONS + sum(system._height(frame) + _MARGIN for system in others[:place])
        (width, height), top = frame.camera.size, bottom + self._height(frame)
        right, stack = width - _MARGIN, _ABOVE_CAPTIONS + sum(system._height(frame) + _MARGIN for system in others)
        if frame.free_area and (width - frame.free_area[2] > _RAIL[0] or stack > height - _RAIL[1]):
            right = frame.free_area[2]
        beside = (box[0] - _MARGIN for box in frame.covered if box[1] < top and bottom < box[3] and box[2] >= right)
        right = min(beside, default=right)
        left = max(right - _WIDTH, _MARGIN)
        frame.covered.append((left, bottom, right, top))
        frame.draw.screen_fill(
            [(left, bottom), (right, bottom), (right, top), (left, top)], _PAPER[frame.visuals.theme]
        )
        return Box(frame, left + _PADDING, right - _PADDING, top - _PADDING)


def _plot_height(frame: Frame) -> float:
    return min(max(0.24 * frame.camera.size[1], _PLOT_HEIGHTS[0]), _PLOT_HEIGHTS[1])


def color_of(frame: Frame, number: int) -> str:
    colors = _COLORS[frame.visuals.theme]
    return colors[number % len(colors)]


@dataclass
class Box:
    """It is filled from the top down."""

    frame: Frame
    left: float
    right: float
    top: float

    def write(self, text: str, value: str = "", color: Color = None) -> None:
        y, self.top = self.top - _LINE / 2 + 2, self.top - _LINE
        self.frame.draw.screen_text(self.left, y, text, color, _TEXT)
        if value:
            self.frame.draw.screen_text(self.right - text_width(value, _TEXT), y, value, color, _TEXT)

    def note(self, text: str) -> None:
        y, self.top = self.top - _LINE / 2 + 2, self.top - _LINE
        self.frame.draw.screen_text(self.left, y, text, self.frame.draw.ink(0.7), _SMALL)

    def axes(self, x: Axis, y: Axis, x_name: str) -> Plot:
        draw, ink = self.frame.draw, self.frame.draw.ink(0.7)
        numbers = [f"{tick + 0:,.6g}" for tick in y.ticks()]
        left = self.left + max(text_width(number, _SMALL) for number in numbers) + 6
        plot = Plot(self.frame, x, y, (left, self.top - _plot_height(self.frame) + 30), (self.right - 6, self.top - 8))
        (_, bottom), (right, top), lines = plot.low, plot.high, []
        for number, (_, height) in zip(numbers, plot.pixels(x.low, y.ticks() * y.size), strict=True):
            draw.screen_text(left - 6 - text_width(number, _SMALL), height, number, ink, _SMALL)
            lines += [(left, height), (right, height), (np.nan, np.nan)]
        for tick, (across, _) in zip(x.ticks(), plot.pixels(x.ticks() * x.size, y.low), strict=True):
            number = f"{tick + 0:,.6g}"
            draw.screen_text(across - text_width(number, _SMALL) / 2, bottom - 11, number, ink, _SMALL)
            lines += [(across, bottom), (across, top), (np.nan, np.nan)]
        draw.screen_line(lines, draw.ink(0.16), 1)
        name = with_unit(x_name, x.unit)
        draw.screen_text((left + right - text_width(name, _SMALL)) / 2, bottom - 26, name, ink, _SMALL)
        return plot


@dataclass(frozen=True)
class Plot:
    frame: Frame
    x: Axis
    y: Axis
    low: tuple[float, float]
    high: tuple[float, float]

    def pixels(self, x: ArrayLike, y: ArrayLike) -> Floats:
        """NaN outside the axes."""
        shares = np.column_stack(np.broadcast_arrays(self.x.share(x), self.y.share(y)))
        shares[~(np.abs(shares - 0.5) < 0.5 + 1e-6).all(axis=1)] = np.nan
        return np.asarray(self.low + shares * np.subtract(self.high, self.low))

    def line(self, x: ArrayLike, y: ArrayLike, color: Color) -> None:
        self.frame.draw.screen_line(self.pixels(x, y), color, 1.8)

    def dots(self, x: ArrayLike, y: ArrayLike, color: Color, size: float = 2.0) -> None:
        self.frame.draw.screen_marker(self.pixels(x, y), color, size / 1.5, "dot")


def with_unit(name: str, unit: str) -> str:
    return f"{name} ({unit})" if unit else name
