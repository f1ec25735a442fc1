"""Text: each string is drawn once into an atlas, which starts afresh when it is full."""

from __future__ import annotations

import functools
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, cast

if TYPE_CHECKING:
    import moderngl
    from PIL.ImageFont import FreeTypeFont

_SIDE = 2048
_LONGEST = 80  # characters


@functools.lru_cache(maxsize=8)
def _font(pixels: int) -> FreeTypeFont:
    """The panels' own typeface, found without importing them."""
    from PIL import ImageFont

    package = Path(cast(str, getattr(find_spec("imgui_bundle"), "origin", None))).parent
    return ImageFont.truetype(package / "assets/fonts/Roboto/Roboto-Regular.ttf", pixels)


def _one_line(text: str) -> str:
    line = " ".join(text.splitlines())
    return line if len(line) <= _LONGEST else line[: _LONGEST - 1] + "…"


@functools.lru_cache(maxsize=4096)
def text_width(text: str, size: float) -> float:
    """In the same pixels as `size`."""
    return _font(64).getlength(_one_line(text)) * size / 64


class TextAtlas:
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

    font, margin = _font(pixels), pixels // 4
    width, height = min(int(font.getlength(text)) + 2 * margin + 1, _SIDE), min(pixels + 2 * margin, _SIDE)
    letters = Image.new("L", (width, height))
    ImageDraw.Draw(letters).text((margin, height / 2), text, fill=255, font=font, anchor="lm")
    outline = letters.filter(ImageFilter.GaussianBlur(pixels / 9))
    both = Image.merge("LA", (letters, outline)).transpose(Image.Transpose.FLIP_TOP_BOTTOM)
    return both.tobytes(), width, height
