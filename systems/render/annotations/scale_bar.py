"""The scale bar, and the legend for colours that show speed or mass."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

import numpy as np

from gravwell.components.base.dimensions import LENGTH
from gravwell.engine.astro.units import describe, fitting_unit, round_down
from gravwell.engine.gfx.reference import find_row
from gravwell.engine.gfx.text import text_width

if TYPE_CHECKING:
    from gravwell.engine.astro.units import Units
    from gravwell.engine.gfx.frame import Frame
    from gravwell.systems.render.colors import Legend

BAR_PIXELS = 170.0  # at most
SMALL_TEXT = 12.0


def draw_scale_bar(frame: Frame) -> None:
    camera, units, ink = frame.camera, frame.snapshot.units, frame.draw.ink(0.6)
    longest, middle = min(BAR_PIXELS, camera.size[0] / 3), camera.size[0] / 2
    if camera.site:
        degrees, text = _round_angle(2 * math.degrees(math.atan(longest / 2 / camera.focal_length)))
        half = camera.focal_length * math.tan(math.radians(degrees / 2))
    else:
        per_pixel = _depth_behind_bar(frame) / camera.focal_length
        length = round_length(longest * per_pixel, units)
        half, text = length / per_pixel / 2, describe(length, LENGTH, units)
    left, right = round(middle - half) + 0.5, round(middle + half) + 0.5
    frame.draw.screen_line([(left, 19), (left, 14.5), (right, 14.5), (right, 19)], ink, 1)
    _centered(frame, middle, 26, text)


def _round_angle(largest: float) -> tuple[float, str]:
    """In degrees, and as it is written."""
    parts, name = (1, "°") if largest >= 1 else (60, " arcmin") if largest >= 1 / 60 else (3600, " arcsec")
    count = round_down(largest * parts)
    return count / parts, f"{count:g}{name}"


def _depth_behind_bar(frame: Frame) -> float:
    """That of the target or, where the bar lies on the body that is followed, of its ground."""
    camera, snapshot = frame.camera, frame.snapshot
    if (row := find_row(snapshot, camera.settings.follow)) is not None:
        ray, offset = camera.ray(camera.size[0] / 2, 15), snapshot.positions[row] - camera.eye
        radius, miss = snapshot.radii[row] * frame.body_scale, math.hypot(*np.cross(ray, offset))
        if miss < radius and (reach := ray @ offset - math.sqrt((radius - miss) * (radius + miss))) > 0:
            return float(reach * (ray @ camera.axes[2]))
    return camera.distance


def round_length(longest: float, units: Units | None) -> float:
    """The longest 1, 2 or 5 times a power of ten, in the unit in which it will be written."""
    for _ in range(2):  # rounding down can change that unit
        _, unit = fitting_unit(longest, LENGTH, units)
        longest = unit * round_down(longest / unit)
    return longest


def draw_legend(frame: Frame, legend: Legend) -> None:
    middle, steps = frame.camera.size[0] / 2, 32
    edges = np.round(middle + BAR_PIXELS * np.linspace(-0.5, 0.5, steps + 1))
    for step, color in enumerate(legend.ramp[:: len(legend.ramp) // steps]):
        frame.draw.screen_line([(edges[step], 50), (edges[step + 1], 50)], color.tolist(), 6)
    _centered(frame, middle, 64, legend.title)
    _centered(frame, edges[0] - 8 - text_width(legend.low, SMALL_TEXT) / 2, 50, legend.low)
    _centered(frame, edges[-1] + 8 + text_width(legend.high, SMALL_TEXT) / 2, 50, legend.high)


def _centered(frame: Frame, x: float, y: float, text: str) -> None:
    frame.draw.screen_text(x - text_width(text, SMALL_TEXT) / 2, y, text, frame.draw.ink(0.7), SMALL_TEXT)
