"""What a camera that stands on a body sees of it: the ground, the daylight, and the glare of its sun."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any

import numpy as np

from gravwell.engine.gfx.reference import unit
from gravwell.engine.numerics.arrays import Floats
from gravwell.systems.render.colors import PARTICLE, STAR, linear
from gravwell.systems.render.planets.looks import NO_AIR, OCEAN
from gravwell.systems.render.planets.materials import look_of, styles_of

if TYPE_CHECKING:
    from gravwell.engine.gfx.frame import Frame
    from gravwell.engine.gfx.site import Site
    from gravwell.systems.render.sprites import Sprites

_LAND = np.array([0.05, 0.058, 0.032])  # linear
_ALBEDO = 0.16
_DAYLIGHT = 1.3  # the eye adapts less to the sky than to a sunlit globe
_COARSE = 4  # pixels in one of the sky's light
_SLIVER = 0.08  # with more of the disc than this uncovered, no corona shows


class Ground:
    def __init__(self, frame: Frame, site: Site, sprites: Sprites) -> None:
        self._frame, self._zenith = frame, site.axes[2]
        snapshot, on_paper = frame.snapshot, frame.visuals.theme == "light"
        ranges = np.linalg.norm(sprites.centers, axis=1)
        directions = sprites.centers / ranges[:, None]
        sizes = np.arcsin(np.minimum(snapshot.radii[sprites.rows] / frame.camera.distance / ranges, 1))
        view_to_site = site.axes @ frame.camera.axes.T
        uncovered = 1.0
        light = {"sun": np.array([0.0, 0.0, 1.0]), "sun_color": np.zeros(3), "sun_radius": 1e-6}
        if len(stars := np.flatnonzero(sprites.kinds == STAR)):
            sun = stars[np.argmax(snapshot.masses[sprites.rows[stars]] / ranges[stars] ** 2)]
            nearer = (ranges < ranges[sun]) & (sprites.rows != site.row) & (sprites.kinds != PARTICLE)
            apart = 2 * np.arcsin(np.linalg.norm(directions[nearer] - directions[sun], axis=1).clip(0, 2) / 2)
            uncovered = max(1 - float(covered_share(sizes[sun], sizes[nearer], apart).sum()), 0.0)
            light["sun"], light["sun_radius"] = view_to_site @ directions[sun], max(float(sizes[sun]), 1e-6)
            light["sun_color"] = sprites.colors[sun] ** 0.25 * (not on_paper)  # the eye adapts to its colour
        color = sprites.colors[sprites.rows == site.row].sum(axis=0)
        style = int(styles_of(snapshot, np.array([site.row]), color[None])[0])
        look = look_of(frame, int(snapshot.ids[site.row]), style)[1]
        air = (look.air if site.has_horizon and frame.visuals.atmospheres else None) or NO_AIR
        soil = _LAND if look.style == OCEAN else _ALBEDO * unit(linear(look.color) if look.color else color)
        self._uniforms: dict[str, Any] = frame.uniforms | light
        self._uniforms |= {
            "view_to_site": view_to_site,
            "site_to_world": site.axes.T,
            "uncovered": uncovered,
            "air": np.array(air.depth),
            "air_color": np.multiply(air.color, _DAYLIGHT),
            "soil": soil * 150 if on_paper else soil,
            "has_ground": float(site.has_horizon),
        }

    def draw_backdrop(self) -> None:
        """Over the distant stars, and behind all bodies."""
        frame, (width, height) = self._frame, self._frame.size
        skylight = frame.graphics.target("skylight", (width // _COARSE + 1, height // _COARSE + 1), "f4")
        skylight.clear()
        self._uniforms["skylight"] = skylight.texture
        has_air, has_corona = self._uniforms["air"].any(), self._uniforms["uncovered"] < _SLIVER
        if has_air:
            frame.graphics.configure(blend=False)
            frame.graphics.screen_shader("render/sky/skylight.frag").fill(**self._uniforms)
        frame.use_target()
        if has_air or has_corona:
            frame.graphics.screen_shader("render/sky/backdrop.frag", {"CORONA": int(has_corona)}).fill(**self._uniforms)

    def draw(self) -> None:
        frame, (width, _) = self._frame, self._frame.camera.size
        lowest = min(frame.camera.ray(x, -1) @ self._zenith for x in (0, width / 2, width))
        in_view = self._uniforms["has_ground"] and (lowest < 0 or frame.camera.axes[2] @ self._zenith < 0)
        frame.use_target()
        frame.graphics.screen_shader("render/sky/ground.frag", {"GROUND": int(in_view)}).fill(**self._uniforms)


def covered_share(radius: float, others: Floats, apart: Floats) -> Floats:
    """Of a disc's area, by each of some other discs whose centres are so far from its own."""
    if radius == 0:
        return (apart < others).astype(float)
    r, d = others / radius, np.maximum(apart / radius, 1e-9)
    chord = (d * d + 1 - r * r) / (2 * d)  # from the disc's centre to the line through the crossings

    def segment(cosine: Floats) -> Floats:
        angle = np.arccos(np.clip(cosine, -1, 1))
        return np.asarray(angle - np.sin(2 * angle) / 2)

    return np.asarray((segment(chord) + r * r * segment((d - chord) / np.maximum(r, 1e-30))) / math.pi)
