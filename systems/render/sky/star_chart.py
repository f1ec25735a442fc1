"""Constellations, the ecliptic and names, drawn on the sky so that every body hides them."""

from __future__ import annotations

import functools
import math
from typing import TYPE_CHECKING

import numpy as np

from gravwell.components.base.fields import Rgb
from gravwell.engine.astro.constellations import constellations, star_names
from gravwell.engine.astro.sky import bright_stars
from gravwell.engine.gfx.lines import Lines
from gravwell.engine.gfx.text import Box, claim_box, draw_texts, text_width
from gravwell.engine.numerics.arrays import Floats

if TYPE_CHECKING:
    from gravwell.engine.gfx.frame import Frame

_FAR = 1e12  # in view space
_FIGURE_LIGHT, _ECLIPTIC_LIGHT = (0.035, 0.075, 0.16), (0.2, 0.11, 0.03)
_CONSTELLATION_LIGHT, _STAR_LIGHT = (0.11, 0.21, 0.45), (0.42, 0.39, 0.32)
_ON_PAPER = 3.0  # faint light would print as almost nothing
_GAP = 5.0  # pixels between a star and a line or its name
_WIDEST_GAP = 0.007  # radians; or a wide view would break figures into dashes
_TEXT_SIZE = 12.0
_NAMED_MAGNITUDE = 2.1  # the faintest that is named in a view 45 degrees high


def chart_lines(frame: Frame) -> list[Lines]:
    visuals, camera = frame.visuals, frame.camera
    layers = []
    if visuals.constellations:
        ends = _figure_lines()
        chords = ends[:, ::-1] - ends
        gap = min(_GAP / camera.focal_length, _WIDEST_GAP)
        gaps = np.minimum(gap / np.linalg.norm(chords, axis=2, keepdims=True), 0.2)
        layers.append((ends + gaps * chords, _FIGURE_LIGHT))
    if visuals.ecliptic:
        longitudes = np.radians(np.arange(0, 360, 2)[:, None] + (0, 2))
        layers.append((np.stack([np.cos(longitudes), np.sin(longitudes), 0 * longitudes], axis=2), _ECLIPTIC_LIGHT))
    return [Lines.segments(frame, _FAR * ends @ camera.axes.T, _shown(frame, light), 1.2) for ends, light in layers]


def draw_chart_names(frame: Frame) -> None:
    """Stars from the brightest, and then constellations, each where it covers no earlier name."""
    visuals, taken = frame.visuals, list[Box]()
    if visuals.star_names:
        directions, magnitudes, _ = bright_stars()
        faintest = _NAMED_MAGNITUDE + 4 * math.log10(45 / min(frame.camera.settings.fov, 60))
        stars = {name: directions[row] for row, name in star_names().items() if magnitudes[row] <= faintest}
        _write(frame, stars, taken, _STAR_LIGHT, centred=False)
    if visuals.constellation_names:
        middles = {figure.name.upper(): figure.middle for figure in constellations()}
        _write(frame, middles, taken, _CONSTELLATION_LIGHT, centred=True)


def _write(frame: Frame, directions: dict[str, Floats], taken: list[Box], light: Rgb, centred: bool) -> None:
    """As light, which `frame.draw` cannot do: that is what the light theme turns into ink."""
    camera, names, placed = frame.camera, list(directions), []
    views = np.array(list(directions.values())) @ camera.axes.T
    if frame.lens:
        views = frame.lens.apparent(views)
    shown = (np.abs(views[:, :2]) * camera.focal_length < views[:, 2:] * camera.size / 2).all(axis=1)
    for index in np.flatnonzero(shown):
        x, y = views[index, :2] / views[index, 2] * camera.focal_length + np.divide(camera.size, 2)
        width = text_width(names[index], _TEXT_SIZE)
        left = x - width / 2 if centred else x + _GAP + 2
        heights = (0, -1.5, 1.5) if centred else (0.6, -0.6)
        if box := claim_box(((left, left + width, y + height * _TEXT_SIZE) for height in heights), taken, _TEXT_SIZE):
            placed.append((names[index], left, box[2]))
    draw_texts(frame, placed, _TEXT_SIZE, color=_shown(frame, light))


def _shown(frame: Frame, light: Rgb) -> Floats:
    return np.multiply((*light, 0), (_ON_PAPER if frame.visuals.theme == "light" else 1) / frame.visuals.exposure)


@functools.cache
def _figure_lines() -> Floats:
    return np.concatenate([figure.lines for figure in constellations()])
