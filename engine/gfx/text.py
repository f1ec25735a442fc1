"""Text: each string is drawn once into an atlas, which starts afresh when it is full."""

from __future__ import annotations

import functools
import itertools
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from gravwell.engine.gfx.fonts import bundled_font, font_for
from gravwell.engine.gfx.shaping import is_right_to_left, visual_order, vowels_first

if TYPE_CHECKING:
    import moderngl
    from PIL.ImageFont import FreeTypeFont

    from gravwell.engine.gfx.frame import Frame

_SIDE = 2048
_LONGEST = 80  # characters
_WORD_GAP = 5.0  # pixels

Box = tuple[float, float, float]
"""The room that a line of text takes: its left and right, and the height of its middle."""


@functools.lru_cache(maxsize=32)
def _font(file: Path, pixels: int, shaping: bool = True) -> FreeTypeFont:
    from PIL import ImageFont

    return ImageFont.truetype(file, pixels, layout_engine=None if shaping else ImageFont.Layout.BASIC)


def _runs(text: str, pixels: int) -> list[tuple[str, FreeTypeFont]]:
    """From left to right, each with a font that has its letters."""
    from PIL.ImageFont import Layout

    runs = []
    for file, letters in itertools.groupby(visual_order(text), font_for):
        run = "".join(letters)
        font = _font(file, pixels, not is_right_to_left(run))  # shaping would reverse it again
        runs.append((run if font.layout_engine == Layout.RAQM else vowels_first(run), font))
    return runs


def _one_line(text: str) -> str:
    line = " ".join(text.splitlines())
    return line if len(line) <= _LONGEST else line[: _LONGEST - 1] + "…"


@functools.lru_cache(maxsize=4096)
def text_width(text: str, size: float) -> float:
    """In the same pixels as `size`."""
    return sum(font.getlength(run) for run, font in _runs(_one_line(text), 64)) * size / 64


def claim_box(choices: Iterable[Box], taken: list[Box], line_height: float = 15.0) -> Box | None:
    """The first that is clear of those taken, to which it is added."""
    for box in choices:
        left, right, y = box[0] - _WORD_GAP, box[1] + _WORD_GAP, box[2]
        if all(end < left or right < start or abs(y - middle) >= line_height for start, end, middle in taken):
            taken.append(box)
            return box
    return None


def draw_texts(frame: Frame, texts: Iterable[tuple[str, float, float]], size: float, **colors: Any) -> None:
    """Each with the pixel at the middle of its left edge. `colors` are the uniforms of `common/text.frag`."""
    atlas, pixels = frame.graphics.resource(_Atlas, lambda: _Atlas(frame.context)), max(round(size * frame.scale), 1)
    boxes, corners = [], []
    for text, x, y in texts:
        boxes.append(box := atlas.box(text, pixels))
        corners.append((round(x * frame.scale) - pixels // 4, round(y * frame.scale - box[3] / 2)))
    if boxes:
        frame.use_target()
        frame.graphics.shader("common/text.vert", "common/text.frag").quads(
            {"corner": corners, "box": boxes}, **frame.uniforms, atlas=atlas.texture, **colors
        )


class _Atlas:
    """Red holds the letters, and green a soft outline that keeps them legible on any background."""

    def __init__(self, context: moderngl.Context) -> None:
        self.texture = context.texture((_SIDE, _SIDE), 2)
        self._boxes: dict[tuple[str, int], tuple[int, int, int, int]] = {}
        self._x = self._y = self._shelf_height = 0

    def box(self, text: str, pixels: int) -> tuple[int, int, int, int]:
        """Left, bottom, width and height of this text in the texture."""
        if (text, pixels) not in self._boxes:
            image, width, height = _rasterize(_one_line(text), pixels)
            box = (*self._find_room(width, height), width, height)
            self.texture.write(image, viewport=box)
            self._boxes[text, pixels] = box
        return self._boxes[text, pixels]

    def _find_room(self, width: int, height: int) -> tuple[int, int]:
        if self._x + width > _SIDE:
            self._x, self._y, self._shelf_height = 0, self._y + self._shelf_height, 0
        if self._y + height > _SIDE:
            self._boxes.clear()
            self._x = self._y = self._shelf_height = 0
        self._x += width
        self._shelf_height = max(self._shelf_height, height)
        return self._x - width, self._y


def _rasterize(text: str, pixels: int) -> tuple[bytes, int, int]:
    from PIL import Image, ImageDraw, ImageFilter

    runs, margin = _runs(text, pixels), pixels // 4
    lefts = list(itertools.accumulate((font.getlength(run) for run, font in runs), initial=float(margin)))
    width, height = min(int(lefts[-1]) + margin + 1, _SIDE), min(pixels + 2 * margin, _SIDE)
    own = _font(bundled_font(), pixels)
    baseline = height / 2 + own.getbbox("x", anchor="lm")[3] - own.getbbox("x", anchor="ls")[3]
    letters = Image.new("L", (width, height))
    for (run, font), left in zip(runs, lefts, strict=False):
        ImageDraw.Draw(letters).text((left, baseline), run, fill=255, font=font, anchor="ls")
    outline = letters.filter(ImageFilter.GaussianBlur(pixels / 9))
    both = Image.merge("LA", (letters, outline)).transpose(Image.Transpose.FLIP_TOP_BOTTOM)
    return both.tobytes(), width, height
