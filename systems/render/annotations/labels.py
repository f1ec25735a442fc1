"""Names beside bodies, and the mark on the selected one."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

import numpy as np

from gravwell.engine.gfx.drawing import TEXT_SIZE
from gravwell.engine.gfx.subject import in_picture
from gravwell.engine.gfx.text import Box, claim_box, text_width
from gravwell.systems.render.colors import PLANET

if TYPE_CHECKING:
    from gravwell.engine.gfx.frame import Frame
    from gravwell.systems.render.sprites import Sprites

_MOST_LABELS = 40
_MOST_TRIED = 200
_GAP = 5.0  # pixels
_LARGEST_MARK = 80.0  # pixels in radius; a larger body needs no pointing out


def place_labels(frame: Frame, sprites: Sprites) -> list[tuple[str, Box]]:
    """The selected body first, then the heaviest, each at a corner where it covers no earlier body or label."""
    snapshot, (width, height) = frame.snapshot, frame.camera.size
    ids = snapshot.ids[sprites.rows]
    pixels = frame.camera.project(snapshot.positions[sprites.rows])[0]
    shown = in_picture(frame, sprites.rows) & ~sprites.hidden(frame)
    shown &= sprites.pixels < 0.6 * height  # there is no room beside a body that fills the picture
    order = np.lexsort((ids, -snapshot.masses[sprites.rows], ids != frame.selected))
    named = [index for index in order[shown[order]].tolist() if ids[index] in snapshot.names]
    ringed = (ids == frame.selected) | (sprites.kinds != PLANET)  # by a marker or a glow
    placed: list[tuple[str, Box]] = []
    spots: list[list[float]] = []
    taken: list[Box] = []
    for index in named[:_MOST_TRIED]:
        name, (x, y) = snapshot.names[int(ids[index])], pixels[index].tolist()
        if len(placed) == _MOST_LABELS or any(math.dist((x, y), spot) < 2 * _GAP for spot in spots):
            continue  # from afar, a moon is not told from its planet
        clearance = 0.75 * float(sprites.pixels[index]) + _GAP * (2 if ringed[index] else 1)
        length = text_width(name, TEXT_SIZE)
        lefts = [left for left in (x + clearance, x - clearance - length) if 0 <= left <= width - length]
        middles = min(y + clearance + 2, height - TEXT_SIZE), max(y - clearance - 2, TEXT_SIZE)
        corners = ((left, left + length, middle) for left in lefts or [0.0] for middle in middles)
        if box := claim_box(corners, taken):
            placed.append((name, box))
            spots.append([x, y])
            taken.append((x, x, y))
    return placed


def draw_labels(frame: Frame, sprites: Sprites) -> None:
    for name, (left, _, middle) in place_labels(frame, sprites):
        frame.draw.screen_text(left, middle, name, frame.draw.ink(0.9))


def draw_selection(frame: Frame, sprites: Sprites) -> None:
    for index in np.flatnonzero(frame.snapshot.ids[sprites.rows] == frame.selected):
        radius = 1.1 * float(sprites.pixels[index]) + 6
        if radius < _LARGEST_MARK and not sprites.hidden(frame)[index]:
            frame.draw.marker(frame.snapshot.positions[sprites.rows[index]], None, radius, "brackets")
