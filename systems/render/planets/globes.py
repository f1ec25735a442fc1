"""Globes: the planets that are large enough to show a shape, a surface, air, rings and shadows."""

from __future__ import annotations

import functools
import math
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from gravwell.components import Bulge, Looks, Rings, Spin, Surface
from gravwell.engine.gfx.reference import unit
from gravwell.engine.gfx.spheroid import spheroid_of
from gravwell.systems.render.colors import PLANET, linear
from gravwell.systems.render.planets.eclipses import shadow_uniforms
from gravwell.systems.render.planets.looks import NO_AIR, ROCK
from gravwell.systems.render.planets.materials import look_of, material, smeared
from gravwell.systems.render.planets.ring_particles import FEWEST, REACH, RingParticles
from gravwell.systems.render.planets.rings import ring_uniforms
from gravwell.systems.render.planets.textures import MOST_CACHED

if TYPE_CHECKING:
    from gravwell.engine.gfx.frame import Frame
    from gravwell.engine.numerics.arrays import Floats, Ints
    from gravwell.systems.render.planets.lights import Lights
    from gravwell.systems.render.sprites import Sprites

SMALLEST_GLOBE = 6.0  # pixels of radius
_MOST_PLAIN = 8  # globes that have nothing to show but shadows and air
_EYE_HEIGHT = 1e-6  # in radii: 6 m on the Earth
_CLOUD_HEIGHT = 0.002


def globe_indices(frame: Frame, sprites: Sprites) -> Ints:
    """The sprites that are globes, from far to near."""
    snapshot, (width, height) = frame.snapshot, frame.camera.size
    ids, reach = snapshot.ids[sprites.rows], (REACH if len(snapshot) > FEWEST else 1.5) * sprites.radii
    wanted = sprites.pixels > SMALLEST_GLOBE
    ringed = snapshot.having(Rings)
    for index in np.flatnonzero(np.isin(ids, list(ringed))) if ringed else ():
        outer = _ring_reach(frame, ringed[ids.item(index)])
        wanted[index] |= outer > sprites.radii[index]
        reach[index] = max(reach[index], outer)
    if not wanted.any():
        return np.empty(0, np.int64)
    if not frame.lens:  # which may bend anything into view
        slopes = np.array([width, height]) / 2 / frame.camera.focal_length
        outside = (np.abs(sprites.centers[:, :2]) - slopes * sprites.centers[:, 2:]) / np.hypot(1, slopes)
        wanted &= np.maximum(outside.max(axis=1), -sprites.centers[:, 2]) < reach
    large = np.flatnonzero(wanted & (sprites.kinds == PLANET))
    large = large[np.argsort(-sprites.pixels[large], kind="stable")]
    special = [body for kind in (Bulge, Looks, Rings, Spin, Surface) for body in snapshot.having(kind)]
    return np.sort(large[np.isin(ids[large], special) | (np.arange(len(large)) < _MOST_PLAIN)][:MOST_CACHED])


class Globe:
    def __init__(
        self, frame: Frame, sprites: Sprites, index: int, style: int, lights: Lights, glow: Mapping[str, Any]
    ) -> None:
        """`glow` has the uniforms of a hot globe. The others get a program without it."""
        snapshot, camera = frame.snapshot, frame.camera
        row, tint = int(sprites.rows[index]), sprites.colors[index]
        body, shape = int(snapshot.ids[row]), spheroid_of(snapshot, row)
        self._frame, self.center, self.pixels = frame, sprites.centers[index], float(sprites.pixels[index])
        self._row, self._glow = row, glow
        self.axes: Floats = camera.axes @ shape.axes  # columns, in view space
        self.polar, self.radius = shape.polar, float(sprites.radii[index]) / math.cbrt(shape.polar)

        # An eye that is outside the mean radius may be inside the equator's. The ground then sinks to below it.
        eye = self.center @ self.axes / (1, 1, shape.polar)
        away = math.hypot(*eye) / self.radius
        self._holds_eye = away < 0.999 * math.cbrt(shape.polar)
        if not self._holds_eye and away < 1 + _EYE_HEIGHT:
            self.radius, away = self.radius * away / (1 + _EYE_HEIGHT), 1 + _EYE_HEIGHT

        world, look = look_of(frame, body, style)
        self._air = air = (look.air if frame.visuals.atmospheres else None) or NO_AIR
        sharp = material(frame, body, world, look, tint, from_above=away > 1 + _CLOUD_HEIGHT)
        self._material = smeared(frame, sharp, _turns_in_frame(frame, row), self.pixels)
        self.credit = sharp.credit

        rings, ring_settings = snapshot.having(Rings).get(body), {}
        reach = _ring_reach(frame, rings) / self.radius if rings else 0.0
        if rings and reach > 1:
            ring_settings = ring_uniforms(frame, rings, rings.outer / reach)
            ring_settings["ring_color"] = linear(look.rings) if look.rings else 0.6 * tint + 0.3
        self._ring_span = ring_settings.get("ring_span")
        shadows = shadow_uniforms(frame, row, lights.star_of(index), lights.solids, max(reach, air.top))
        self._shadows = {"ECLIPSED": int(shadows["caster_count"] > 0)}
        self._uniforms = {
            **frame.uniforms,
            **ring_settings,
            **shadows,
            "center": self.center,
            "radius": self.radius,
            "pole": self.axes[:, 2],
            "stretch": 1 / shape.polar - 1,
            "clearance": min(away - 1, 1e9) * min(away + 1, 1e9),
            "view_to_body": self.axes.T,
            "tint": tint,
            "dust": 0.6 * (look.style == ROCK and not (look.overcast and air is not NO_AIR)),
            "key": lights.key[index],
            "fill": lights.fill[index],
            "night_side": lights.night_side,
            "sun": unit(lights.key[index]),
            "air_depth": air.depth,
            "air_color": air.color,
            "air_height": air.height,
            "air_top": air.top,
        }

    def draw(self, uniforms: Mapping[str, Any]) -> None:
        """Over what is farther away. The ground fills the depth buffer, and the air does not."""
        graphics, shadows = self._frame.graphics, self._shadows | {"RINGED": int(bool(self._ring_span))}
        graphics.configure(depth_test=True, depth_write=True)
        if not self._holds_eye:
            defines = self._material.defines | shadows | ({"HOT": 1} if self._glow else {})
            self._draw("globe", "globe", defines, (0, 1), 12, {**uniforms, **self._material.uniforms, **self._glow})
        graphics.configure(depth_test=True)
        if self._air is not NO_AIR and not self._holds_eye and self._frame.visuals.theme == "dark":
            self._draw("globe", "air", shadows, (1, self._air.top), 32, uniforms)

    def draw_rings(self, uniforms: Mapping[str, Any]) -> None:
        """After all surfaces, since a moon may be behind them and yet nearer than the planet."""
        if self._ring_span:
            self._frame.graphics.configure(depth_test=True, depth_write=True)
            plane = {"ring_pole": self.axes[:, 2], "least_slant": 0.03}
            self._draw("rings", "rings", self._shadows | {"PARTICLES": 0}, self._ring_span, 24, {**uniforms, **plane})

    def ring_particles(self) -> RingParticles | None:
        return RingParticles.round(self._frame, self._row, self.radius * self._frame.camera.distance)

    def draw_ring_particles(self, ring: RingParticles, uniforms: Mapping[str, Any]) -> None:
        graphics = self._frame.graphics
        sheet = graphics.resource(RingParticles, lambda: graphics.texture(ring.sheet, wraps=(False, True)))
        sheet.write(ring.sheet.astype(np.float32).tobytes())
        plane = {"ring_pole": ring.axes[2], "view_to_ring": ring.axes, "least_slant": 0.35}
        plane |= {"sheet": sheet, "sheet_reach": REACH}
        graphics.configure(depth_test=True)
        self._draw("rings", "rings", self._shadows | {"PARTICLES": 1}, ring.span, 24, {**uniforms, **plane})
        specks = graphics.shader("render/planets/speck.vert", "render/planets/speck.frag")
        specks.load(ring.specks)
        specks.points(**{**self._uniforms, **uniforms}, opacity=ring.speck_opacity)

    def _draw(
        self,
        vertex: str,
        fragment: str,
        defines: Mapping[str, int],
        bounds: tuple[float, float],
        sides: int,
        uniforms: Mapping[str, Any],
    ) -> None:
        shader = self._frame.graphics.shader(
            f"render/planets/{vertex}.vert", f"render/planets/{fragment}.frag", defines
        )
        if not shader.count:
            shader.load({"corner": _annulus(sides)})
        shader.strip(**{**self._uniforms, **uniforms}, bounds=bounds)


def _ring_reach(frame: Frame, rings: Rings) -> float:
    return rings.outer * frame.body_scale / frame.camera.distance


def _turns_in_frame(frame: Frame, row: int) -> float:
    """As the camera sees it: a locked moon is still in a frame that rotates with it."""
    spin = frame.snapshot.having(Spin).get(int(frame.snapshot.ids[row]))
    if spin is None or not frame.shutter:
        return 0.0
    carried = float(frame.camera.reference.spin @ unit(np.array(spin.pole))) / math.tau
    return abs((1 / spin.period - carried) * frame.shutter)


@functools.cache
def _annulus(sides: int) -> Floats:
    """For annulus.glsl. The inner polygon lies inside the unit circle, and the outer one outside it."""
    angles = np.repeat(np.arange(sides + 1) % sides * math.tau / sides, 2)
    is_outer = np.arange(len(angles)) % 2
    radii = np.where(is_outer, 1 / math.cos(math.pi / sides), 1)
    return np.column_stack([radii * np.cos(angles), radii * np.sin(angles), is_outer])
