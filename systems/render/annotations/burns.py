"""Marks where each burn was made, with the speeds before and after."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

from gravwell.components.base.dimensions import SPEED
from gravwell.engine.astro.units import describe
from gravwell.engine.gfx.reference import unit
from gravwell.engine.gfx.text import text_width

if TYPE_CHECKING:
    from gravwell.engine.gfx.frame import Frame

_ARROW_PIXELS = 40.0
_COLOR = {"dark": "#ff9860", "light": "#c2410c"}


def draw_burns(frame: Frame) -> None:
    snapshot, color = frame.snapshot, _COLOR[frame.visuals.theme]
    for number, time, primary, offset, velocity, change in snapshot.extras.get("burns", ()):
        if time > snapshot.time or (primary and snapshot.row_of(primary) is None):
            continue
        center = snapshot.positions[snapshot.row_of(primary)] if primary else 0 * offset
        ((x, _), (middle, _)), (magnification, _) = frame.camera.project([center + offset, center])
        frame.draw.marker(center + offset, color, 5)
        frame.draw.arrow(center + offset, center + offset + unit(change) * _ARROW_PIXELS / magnification, color, 2)
        size, before, after = (
            describe(math.hypot(*vector), SPEED, snapshot.units) for vector in (change, velocity, velocity + change)
        )
        for text, height in ((f"Burn {number}: {size}", 8), (f"from {before} to {after}", -9)):
            aside = -14 - text_width(text, 14) if x < middle else 14  # away from what it orbits
            frame.draw.text(center + offset, text, color, (aside, height), 14)
