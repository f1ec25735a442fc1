"""The boxes into which the gravity solver divides space."""

from __future__ import annotations

from itertools import combinations, product
from typing import TYPE_CHECKING

import numpy as np

from gravwell.engine.gfx.lines import Lines
from gravwell.engine.numerics.arrays import Floats

if TYPE_CHECKING:
    from gravwell.engine.gfx.frame import Frame

_MOST_CELLS = 1200
_COLOR = np.array([0.02, 0.11, 0.06, 0.0])
_CORNERS = list(product((False, True), repeat=3))
_EDGES = np.array([pair for pair in combinations(_CORNERS, 2) if np.count_nonzero(np.not_equal(*pair)) == 1])


def cell_lines(frame: Frame, cells: Floats) -> Lines:
    """`cells` is (K, 2, 3), low and high corners. The largest are drawn, and the smaller of those stand out."""
    sizes = (cells[:, 1] - cells[:, 0]).max(axis=1)
    pixels = sizes * np.nan_to_num(frame.camera.project(cells.mean(axis=1))[1])
    largest = np.argsort(-pixels, kind="stable")[:_MOST_CELLS]
    low, high = cells[largest, 0, None, None], cells[largest, 1, None, None]
    ends = frame.camera.to_view(np.where(_EDGES, high, low).reshape(-1, 2, 3))
    brightness = np.repeat((30 / np.maximum(pixels[largest], 30)) ** 1.3 + 0.02, len(_EDGES))
    return Lines.segments(frame, ends, brightness[:, None, None] * _COLOR, 1.0)
