"""Overlays for plugins and tools: `frame.draw.line(...)` and its kin draw at once, over the picture."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal, get_args

import numpy as np
from numpy.typing import ArrayLike

from gravwell.components.base.fields import parse_color
from gravwell.engine.gfx.lines import Lines
from gravwell.engine.gfx.reference import unit
from gravwell.engine.gfx.text import draw_texts
from gravwell.engine.numerics.arrays import Floats

if TYPE_CHECKING:
    from gravwell.engine.gfx.frame import Frame

Color = str | Sequence[float] | None
Shape = Literal["ring", "dot", "cross", "brackets"]

TEXT_SIZE = 13.0
_INK = {"dark": (0.84, 0.88, 0.95), "light": (0.1, 0.12, 0.17)}
_PAPER = {"dark": (0.0, 0.0, 0.0), "light": (1.0, 1.0, 1.0)}
_WHITEST = 0.97
_BARB = 8.0  # pixels


@dataclass(frozen=True)
class Drawing:
    """Lines, marks and text over the picture.

    Positions are the snapshot's own, whatever the frame of reference, and widths and sizes are pixels of the window.
    A colour is a name, `#rrggbb`, or three or four numbers from 0 to 1; by default, one that suits the theme.
    """

    _frame: Frame

    def line(self, points: ArrayLike, color: Color = None, width: float = 1.5) -> None:
        """A line through (N, 3) points. A row of NaN leaves a gap."""
        view = self._frame.camera.to_view(np.reshape(points, (-1, 3)))
        self._stroke(Lines.chain(self._frame, view, self._rgba(color), width))

    def segments(self, starts: ArrayLike, ends: ArrayLike, color: Color = None, width: float = 1.5) -> None:
        """A separate line from each start to its end."""
        pairs = np.stack(np.broadcast_arrays(starts, ends), axis=-2).reshape(-1, 2, 3)
        self._stroke(Lines.segments(self._frame, self._frame.camera.to_view(pairs), self._rgba(color), width))

    def circle(self, center: ArrayLike, radius: float, color: Color = None, width: float = 1.5) -> None:
        """A circle in the reference plane, with its radius in the scene's units."""
        angle = np.linspace(0, 2 * np.pi, 257)[:, None]
        x, y, _ = self._frame.camera.reference.axes
        self.line(np.asarray(center) + radius * (np.cos(angle) * x + np.sin(angle) * y), color, width)

    def arrow(self, start: ArrayLike, end: ArrayLike, color: Color = None, width: float = 1.5) -> None:
        """An arrow from a position to another, or from each of (N, 3) starts to its end."""
        self.segments(start, end, color, width)
        tails, tips = (self._pixels(points) for points in np.broadcast_arrays(start, end))
        length = np.linalg.norm(tips - tails, axis=1, keepdims=True)
        back = unit(tails - tips) * np.minimum(_BARB * math.sqrt(width / 1.5), length / 1.5)
        side = back[:, ::-1] * (0.45, -0.45)
        heads = np.stack([tips + back + side, tips, tips + back - side, tips * np.nan], axis=1)
        self.screen_line(heads, color, width)

    def marker(self, positions: ArrayLike, color: Color = None, radius: float = 5.0, shape: Shape = "ring") -> None:
        """A `ring`, `dot`, `cross` or `brackets` at one position or at many, with its radius in pixels."""
        self.screen_marker(self._pixels(positions), color, radius, shape)

    def fill(self, points: ArrayLike, color: Color = None) -> None:
        """A flat polygon through (N, 3) points, all of which must be in sight of the first."""
        self._fan(self._frame.camera.to_view(np.reshape(points, (-1, 3))), color)

    def screen_fill(self, pixels: ArrayLike, color: Color = None) -> None:
        """As `fill`, through (N, 2) pixels counted from the bottom left."""
        self._fan(self._in_view(pixels), color)

    def screen_marker(self, pixels: ArrayLike, color: Color = None, radius: float = 5.0, shape: Shape = "ring") -> None:
        """As `marker`, at one pixel or at many, counted from the bottom left."""
        centers = np.reshape(pixels, (-1, 2))
        self._frame.use_target()
        self._frame.graphics.shader("common/marker.vert", "common/marker.frag").quads(
            {"center": centers[np.isfinite(centers).all(axis=1)]},
            **self._frame.uniforms,
            radius=radius,
            shape=get_args(Shape).index(shape),
            color=self._rgba(color),
        )

    def text(
        self,
        position: ArrayLike,
        text: str,
        color: Color = None,
        offset: tuple[float, float] = (8, 8),
        size: float = TEXT_SIZE,
    ) -> None:
        """One line of text, which starts `offset` pixels from a position."""
        x, y = self._pixels(position)[0] + offset
        if np.isfinite(x + y):
            self.screen_text(x, y, text, color, size)

    def screen_line(self, pixels: ArrayLike, color: Color = None, width: float = 1.5) -> None:
        """A line through (N, 2) pixels, counted from the bottom left."""
        self._stroke(Lines.chain(self._frame, self._in_view(pixels), self._rgba(color), width))

    def screen_text(self, x: float, y: float, text: str, color: Color = None, size: float = TEXT_SIZE) -> None:
        """One line of text, with the middle of its left edge at a pixel counted from the bottom left."""
        paper = self._rgba(_PAPER[self._frame.visuals.theme])[:3]
        draw_texts(self._frame, [(text, x, y)], size, color=self._rgba(color), paper=paper)

    def ink(self, opacity: float = 1.0) -> tuple[float, ...]:
        """The default colour, which suits the theme, at this opacity."""
        return (*_INK[self._frame.visuals.theme], opacity)

    def _stroke(self, lines: Lines) -> None:
        self._frame.use_target()
        lines.draw(self._frame)

    def _fan(self, view: Floats, color: Color) -> None:
        """As a strip that returns to the first point after each."""
        self._frame.use_target()
        shader = self._frame.graphics.shader("common/fill.vert", "common/fill.frag")
        shader.load({"corner": np.stack(np.broadcast_arrays(view[:1], view), axis=1).reshape(-1, 3)})
        shader.strip(**self._frame.uniforms, color=self._rgba(color))

    def _in_view(self, pixels: ArrayLike) -> Floats:
        camera = self._frame.camera
        flat = (np.reshape(pixels, (-1, 2)) - np.divide(camera.size, 2)) / camera.focal_length
        return np.column_stack([flat, np.ones(len(flat))])

    def _pixels(self, positions: ArrayLike) -> Floats:
        return self._frame.camera.project(np.reshape(positions, (-1, 3)))[0]

    def _rgba(self, color: Color) -> Floats:
        """Premultiplied."""
        channels = self.ink() if color is None else parse_color(color) if isinstance(color, str) else color
        red, green, blue, alpha, *_ = (*channels, 1.0)
        rgb = np.array([red, green, blue])
        if self._frame.light:  # the light that `tone.frag` turns back into this colour
            rgb = -np.log1p(-(rgb.clip(0, _WHITEST) ** 2.2)) / self._frame.visuals.exposure
        return np.append(rgb * alpha, alpha)
