"""Shadow cones: the umbra, from which a star is wholly hidden, and the penumbra, from which a part is."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

import numpy as np

from gravwell.engine.astro.rotation import equator_axes
from gravwell.engine.gfx.lines import Lines
from gravwell.engine.numerics.arrays import Floats
from gravwell.systems.render.colors import PLANET, STAR

if TYPE_CHECKING:
    from gravwell.engine.gfx.frame import Frame
    from gravwell.systems.render.sprites import Sprites

UMBRA, PENUMBRA = np.array([0.016, 0.009, 0.06]), np.array([0.012, 0.008, 0.003])  # linear
_OUTLINE = 12.0  # times as bright as the skin
_MOST_CASTERS = 16
_SIDES = 48
_PENUMBRA_IN_UMBRAS = 1.5


def draw_cones(frame: Frame, sprites: Sprites) -> None:
    """Of the largest planets in the picture, each in the light of its brightest star."""
    snapshot, camera = frame.snapshot, frame.camera
    radii, masses = snapshot.radii[sprites.rows] * frame.body_scale / camera.distance, snapshot.masses[sprites.rows]
    stars, planets = np.flatnonzero(sprites.kinds == STAR), np.flatnonzero((sprites.kinds == PLANET) & (radii > 0))
    if not (len(stars) and len(planets)):
        return
    sizes = radii[planets] / np.linalg.norm(sprites.centers[planets], axis=1)
    skins, outlines = [np.empty((0, 6))], [np.empty((0, 2, 6))]
    for planet in planets[np.argsort(-sizes)[:_MOST_CASTERS]]:
        offsets = sprites.centers[planet] - sprites.centers[stars]
        star = np.argmax((masses[stars] + 1e-300) / np.maximum(np.square(offsets).sum(axis=1), 1e-100))
        distance, radius, star_radius = math.hypot(*offsets[star]), radii[planet], radii[stars[star]]
        if distance <= radius + star_radius:
            continue
        # The sines of the half angles. An umbra that never closes is drawn as far again as the star.
        umbra, penumbra = (radius - star_radius) / distance, (radius + star_radius) / distance
        length = radius / max(-umbra, radius / distance)
        cones = (umbra, length, UMBRA, 1.0), (penumbra, _PENUMBRA_IN_UMBRAS * length, PENUMBRA, 0.0)
        for sine, reach, color, left_at_end in cones:
            center, axis, colors = sprites.centers[planet], offsets[star] / distance, (color, color * left_at_end)
            turns = np.linspace(0, math.tau, _SIDES + 1)
            skin = _painted(_sides(center, axis, radius, sine, reach, turns), colors).reshape(-1, 6)
            skins += [skin[:1], skin, skin[-1:]]  # repeated ends join the strips by triangles of no area
            turns = _edges(center, axis, radius, sine)
            outlines.append(_painted(_sides(center, axis, radius, sine, reach, turns), colors))
    skin, outline = np.concatenate(skins), np.concatenate(outlines)
    frame.graphics.configure(depth_test=True)
    shader = frame.graphics.shader("render/lines/cone.vert", "render/lines/cone.frag")
    shader.load({"position": skin[:, :3], "shade": skin[:, 3:]})
    shader.strip(**frame.uniforms)
    shades = np.pad(_OUTLINE * outline[..., 3:], ((0, 0), (0, 0), (0, 1)))
    Lines.segments(frame, outline[..., :3], shades, 1.0).draw(frame)


def _sides(center: Floats, axis: Floats, radius: float, sine: float, length: float, turns: Floats) -> Floats:
    """(N, 2, 3): lines along a cone at these angles about its axis, from where they touch the sphere."""
    first, second, _ = equator_axes(axis)
    outward, cosine = np.cos(turns)[:, None] * first + np.sin(turns)[:, None] * second, math.sqrt(1 - sine * sine)
    starts = center + radius * (cosine * outward - sine * axis)
    return np.stack([starts, center + length * axis + (radius + length * sine) / cosine * outward], axis=1)


def _edges(center: Floats, axis: Floats, radius: float, sine: float) -> Floats:
    """The angles of the two sides whose tangent planes hold the eye. From inside the cone there are none."""
    first, second, _ = equator_axes(axis)
    x, y, needed = -center @ first, -center @ second, (radius - sine * center @ axis) / math.sqrt(1 - sine * sine)
    if abs(needed) >= math.hypot(x, y):
        return np.empty(0)
    return np.asarray(math.atan2(y, x) + math.acos(needed / math.hypot(x, y)) * np.array([-1, 1]))


def _painted(sides: Floats, colors: tuple[Floats, Floats]) -> Floats:
    return np.concatenate([sides, np.broadcast_to(colors, sides.shape)], axis=2)
