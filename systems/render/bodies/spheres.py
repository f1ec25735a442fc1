"""Planets, stars and particles, as ray-traced spheres and the glow round them."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from gravwell.engine.gfx.reference import unit
from gravwell.engine.gfx.spheroid import spheroid_of
from gravwell.engine.numerics.arrays import Bools, Floats, Ints
from gravwell.systems.render.colors import NEUTRON_STAR, PARTICLE, PLANET, STAR, scattered
from gravwell.systems.render.incandescence import Incandescence
from gravwell.systems.render.planets.globes import SMALLEST_GLOBE, Globe, globe_indices
from gravwell.systems.render.planets.graticule import graticule
from gravwell.systems.render.planets.lights import Lights
from gravwell.systems.render.planets.materials import styles_of
from gravwell.systems.render.planets.ring_particles import FEWEST, RingParticles

if TYPE_CHECKING:
    from gravwell.engine.gfx.frame import Frame
    from gravwell.systems.render.sprites import Sprites

_MOST_PARTICLE_RINGS = 2
_RESOLVED = 3.0  # pixels of radius, from which a hot spot has a place


class Spheres:
    def __init__(self, frame: Frame, sprites: Sprites) -> None:
        self._frame, self._sprites = frame, sprites
        self._uniforms = frame.uniforms | {"view_to_world": frame.camera.axes.T, "clock": frame.clock}
        self._ids = frame.snapshot.ids[sprites.rows]
        self._seeds = 40 * scattered(self._ids)
        self._luminous = (sprites.kinds == STAR) | (sprites.kinds == NEUTRON_STAR)
        self._hot = Incandescence.of(frame, sprites.rows)

    def draw_surfaces(self, uniforms: Mapping[str, Any]) -> None:
        sprites = self._sprites
        self._frame.graphics.configure(depth_test=True, depth_write=True)
        brightness = np.where(sprites.kinds == NEUTRON_STAR, 80.0, 24.0) * self._prominence()
        self._draw("star", self._luminous, {"traits": _columns(brightness, self._seeds, 0, 0)}, uniforms)

        spheres = sprites.kinds == PLANET
        if not spheres.any():
            return
        spheres[list(self.globes)] = False
        attributes = {"traits": _columns(self._styles, self._seeds, 0, 0)}
        attributes |= {"key_light": self._lights.key, "fill_light": self._lights.fill}
        is_textured = sprites.pixels[spheres].max(initial=0) > SMALLEST_GLOBE
        defines = {"TEXTURED": int(is_textured)}
        if self._hot and spheres[self._hot.places].any():
            attributes, defines = attributes | self._hot_attributes(self._hot, spheres), defines | {"HOT": 1}
        self._draw("planet", spheres, attributes, {**uniforms, "night_side": self._lights.night_side}, defines)
        for globe in self.globes.values():
            globe.draw(uniforms)
        for globe, ring in self._particle_rings:
            globe.draw_ring_particles(ring, uniforms)
        for globe in self.globes.values():
            globe.draw_rings(uniforms)
            if self._frame.visuals.graticule:
                self._frame.graphics.configure(depth_test=True)
                graticule(self._frame, globe).draw(self._frame, **uniforms)

    @cached_property
    def globes(self) -> dict[int, Globe]:
        """By their places among the sprites."""
        frame, sprites = self._frame, self._sprites
        indices = globe_indices(frame, sprites).tolist()
        return {
            index: Globe(frame, sprites, index, int(self._styles[index]), self._lights, self._glow_of(index))
            for index in indices
        }

    def _glow_of(self, index: int) -> dict[str, Floats]:
        if not (hot := self._hot) or not len(own := np.flatnonzero(hot.places == index)):
            return {}
        return {"spot": hot.spot[own[0]], "heat": hot.heat[own[0]], "mean_glow": hot.dot_light[own[0]]}

    def _hot_attributes(self, hot: Incandescence, spheres: Bools) -> dict[str, Floats]:
        sprites = self._sprites
        spot, state, light = (np.zeros((len(spheres), width)) for width in (4, 4, 3))
        spot[:, 3] = 1
        spot[hot.places], state[hot.places], light[hot.places] = hot.spot, hot.heat, hot.dot_light
        for index in np.flatnonzero(spheres & (sprites.pixels > _RESOLVED) & spot[:, :3].any(axis=1)).tolist():
            spot[index, :3] = spheroid_of(self._frame.snapshot, sprites.rows.item(index)).axes @ spot[index, :3]
        return {"hot_spot": spot, "hot_state": state, "hot_light": light}

    @cached_property
    def rows_in_rings(self) -> Ints:
        """Of the bodies that are drawn as part of a ring, and in no other way."""
        return np.concatenate([np.empty(0, np.int64), *(ring.rows for _, ring in self._particle_rings)])

    @cached_property
    def _particle_rings(self) -> list[tuple[Globe, RingParticles]]:
        frame = self._frame
        if len(frame.snapshot) <= FEWEST or frame.lens or frame.visuals.color_by != "body":
            return []
        largest = sorted(self.globes.values(), key=lambda globe: -globe.pixels)[:_MOST_PARTICLE_RINGS]
        return [(globe, ring) for globe in largest if (ring := globe.ring_particles())]

    def draw_glows(self, uniforms: Mapping[str, Any]) -> None:
        sprites = self._sprites
        star, neutron, particle = (sprites.kinds == kind for kind in (STAR, NEUTRON_STAR, PARTICLE))
        star &= self._frame.camera.site is None  # from the ground, `ground.frag` draws the glare and the corona
        small = np.clip((16 - sprites.pixels) / 12, 0, 1)
        dot = (sprites.kinds == PLANET) * (sprites.pixels > 2) * np.clip((8 - sprites.pixels) / 4, 0, 1)
        if self._frame.camera.site:  # by the share of its disc that is lit
            dot = dot * (1 - (unit(self._lights.key) * unit(sprites.centers)).sum(axis=1)) / 2
        prominence = self._prominence()
        corona = star * (1.0 + 2.5 * small) * prominence + neutron * 5 + particle * 0.05 + dot * 0.3
        rays = star * (0.9 * small * prominence**2) + neutron * 7 * small
        reach = np.select([neutron, star], [4 + 18 * small, 3.5 + 7 * small * prominence], 3.5)
        colors = sprites.colors ** (1 + 1.2 * star[:, None])  # a star's colour shows only in its glow
        if hot := self._hot:
            colors[hot.places] = hot.tinted(colors[hot.places])
            corona[hot.places] += 0.7 * np.sqrt(np.minimum(hot.light[:, 0], 2)) * small[hot.places] ** 2
        traits = _columns(particle * self._sparkle(particle), corona, rays, self._seeds)
        attributes = {"traits": traits, "reach": reach, "color": colors}
        self._frame.graphics.configure(depth_test=True)
        self._draw("glow", corona > 0, attributes, uniforms)

    def _draw(
        self,
        shader: str,
        chosen: Bools,
        attributes: Mapping[str, Floats],
        uniforms: Mapping[str, Any],
        defines: Mapping[str, int] | None = None,
    ) -> None:
        if len(self.rows_in_rings):
            chosen = chosen & ~np.isin(self._sprites.rows, self.rows_in_rings)
        if chosen.any():
            sprites = self._sprites
            spheres = {"center": sprites.centers, "radius": sprites.radii, "color": sprites.colors}
            columns = {**spheres, "reach": np.ones(len(chosen)), **attributes}
            self._frame.graphics.shader("render/bodies/sphere.vert", f"render/bodies/{shader}.frag", defines).quads(
                {name: values[chosen] for name, values in columns.items()}, **{**self._uniforms, **uniforms}
            )

    def _sparkle(self, particles: Bools) -> Floats:
        """Among many, most particles are faint and a few bright, as in the crowd that more would become."""
        company = np.clip(np.log10(max(int(particles.sum()), 1) / 50), 0, 1)
        return np.asarray(2.2 * (0.1 + 0.06 / (scattered(self._ids) + 0.06)) ** company)

    def _prominence(self) -> Floats:
        """From 0 to 1. The specks of a cluster shine less than a sun, or together they would burn out."""
        return np.clip(self._sprites.pixels / 5, 0, 1) ** 1.5

    @cached_property
    def _styles(self) -> Floats:
        return styles_of(self._frame.snapshot, self._sprites.rows, self._sprites.colors)

    @cached_property
    def _lights(self) -> Lights:
        return Lights(self._frame, self._sprites)


def _columns(*values: Floats | float) -> Floats:
    return np.column_stack(np.broadcast_arrays(*values))
