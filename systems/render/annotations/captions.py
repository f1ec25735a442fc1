"""Words beside the scale bar: where the camera stands and looks, how bodies are magnified, and whose map is shown."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

import numpy as np

from gravwell.engine.gfx.reference import locate, reference_to
from gravwell.engine.gfx.text import text_width
from gravwell.systems.render.annotations.scale_bar import BAR_PIXELS, SMALL_TEXT

if TYPE_CHECKING:
    from gravwell.engine.gfx.frame import Frame
    from gravwell.engine.gfx.site import Site
    from gravwell.systems.render.planets.globes import Globe

_POINTS = "N", "NE", "E", "SE", "S", "SW", "W", "NW"
_MARGIN = 14.0  # pixels
_CREDITED_PIXELS, _CREDIT_SIZE = 20, 10


def _captions(frame: Frame) -> tuple[str, str]:
    """For the left of the bar, and the right."""
    if site := frame.camera.site:
        return _place(frame, site), _direction(frame, site)
    scale = frame.body_scale
    return "", f"Bodies drawn {float(f'{scale:.3g}'):,g}\N{MULTIPLICATION SIGN} true size" * (scale != 1)


def draw_captions(frame: Frame) -> None:
    (left, right), width, ink = _captions(frame), frame.camera.size[0], frame.draw.ink(0.75)
    gap = min(BAR_PIXELS, width / 3) / 2 + _MARGIN
    for line, text in enumerate((right, left)):
        length = text_width(text, SMALL_TEXT)
        if gap + length < width / 2:
            x, y = width / 2 - gap - length if line else width / 2 + gap, 26
        else:
            x, y = (width - length) / 2, (44 if frame.visuals.color_by == "body" else 82) + 16 * line
        if text:
            frame.draw.screen_text(x, y, text, ink, SMALL_TEXT)


def draw_compass(frame: Frame, site: Site) -> None:
    camera, headings = frame.camera, np.radians(np.arange(0, 360, 45))[:, None]
    points = camera.eye + camera.distance * (np.sin(headings) * site.axes[0] + np.cos(headings) * site.axes[1])
    for name, point, (x, y) in zip(_POINTS, points, camera.project(points)[0], strict=True):
        if 0 <= x <= camera.size[0] and 0 <= y <= camera.size[1]:
            frame.draw.text(point, name, frame.draw.ink(0.8), (-text_width(name, 14) / 2, -13), 14)


def draw_credit(frame: Frame, globes: Iterable[Globe]) -> None:
    """For the largest map in the picture, beside the scale bar. A picture with no words in it gets none."""
    mapped = [globe for globe in globes if globe.credit and globe.pixels > _CREDITED_PIXELS]
    if mapped and (frame.interactive or frame.visuals.labels):
        credit, width = max(mapped, key=lambda globe: globe.pixels).credit, frame.camera.size[0]
        x = min(width / 2 + 110, width - text_width(credit, _CREDIT_SIZE) - 4)
        frame.draw.screen_text(x, 9, credit, frame.draw.ink(0.5), _CREDIT_SIZE)


def _place(frame: Frame, site: Site) -> str:
    settings, name = frame.view.camera, reference_to(frame.snapshot, int(frame.snapshot.ids[site.row]))
    north, east = settings.latitude, (settings.longitude + 180) % 360 - 180
    return f"From {name}, {abs(north):.1f}° {'NS'[north < 0]} {abs(east):.1f}° {'EW'[east < 0]}"


def _direction(frame: Frame, site: Site) -> str:
    if not site.has_horizon:
        return ""
    name, (heading, altitude) = frame.view.camera.look_at, site.angles_of(frame.camera.axes[2])
    if locate(frame.snapshot, name) is None:
        return f"Heading {heading:.1f}°, altitude {altitude:.1f}°"
    if altitude < 0:
        return f"{name} is {-altitude:.1f}° below the horizon"
    return f"{name}: heading {heading:.1f}°, altitude {altitude:.1f}°"
