"""One frame of the live lens: the sky, what is behind the hole, the hole, and what is in front."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from gravwell.engine.astro.milky_way import TO_GALACTIC
from gravwell.engine.astro.sky import glow_gain, star_spot
from gravwell.engine.gfx.frame import Frame
from gravwell.engine.gfx.graphics import Target
from gravwell.engine.gfx.lens import FRONT, PRIMARY, SECONDARY, TRACED, Scenery
from gravwell.engine.numerics.arrays import Floats
from gravwell.systems.lensing.detail import QUALITIES
from gravwell.systems.lensing.disk import STILL_AGE
from gravwell.systems.lensing.glsl import DEFINES, FAN_SIZE, sky_textures, struct_uniforms
from gravwell.systems.lensing.placement import Placement, main_images, traced_body
from gravwell.systems.lensing.ray_cache import HOLE_PIXELS, RayCache

_GAS_TIME = 7.0  # GM/c^3 in a second of animation
_SAME_PLACE = 1e-5  # relative: a shader's float32 copy of a position is nearer than this


@dataclass(frozen=True)
class KerrLens:
    frame: Frame
    placement: Placement
    quality: str
    disk_speed: float
    disk_brightness: float

    @property
    def row(self) -> int:
        return self.placement.row

    def draw_sky(self, scenery: Scenery, light: Target) -> None:
        self._rays.update(self.frame, self.placement, QUALITIES[self.quality])
        body = {} if self._traced is None else self._trace_body(scenery)
        light.framebuffer.use()
        self._draw_background(body)

    def draw(self, scenery: Scenery, light: Target) -> None:
        frame, placement, graphics, rays, bend = self.frame, self.placement, self.frame.graphics, self._rays, self._bend
        scenery(bend | {"lens_image": SECONDARY}, bodies_only=True)
        scenery(bend | {"lens_image": PRIMARY})
        with rays.masked(light):
            graphics.screen_shader("lensing/hole.frag", DEFINES).fill(
                **rays.uniforms,
                **streak_uniforms(frame.clock * self.disk_speed * _GAS_TIME),
                screen_depth=HOLE_PIXELS,
                fine_rays=rays.fine_rays,
                camera_azimuth=placement.azimuth,
                brightness=self.disk_brightness,
            )
        scenery(bend | {"lens_image": FRONT})

    def apparent(self, directions: Floats) -> Floats:
        return main_images(self.placement, directions)

    @property
    def _rays(self) -> RayCache:
        return self.frame.graphics.resource(RayCache, lambda: RayCache(self.frame.graphics))

    @cached_property
    def _traced(self) -> Floats | None:
        return traced_body(self.frame, self.placement)

    @cached_property
    def _bend(self) -> dict[str, Any]:
        body = self._traced
        return {
            "lens_hole": (*self.placement.center, self.placement.mass),
            "lens_axes": self.placement.view_to_look,
            **struct_uniforms("observer", self.placement.observer.viewpoint()),
            "lens_traced": (0, 0, 0, 0) if body is None else (*body, _SAME_PLACE * np.linalg.norm(body)),
        }

    def _trace_body(self, scenery: Scenery) -> dict[str, Any]:
        """Draw it unbent, and find where in that picture each ray looks. The uniforms that this returns hold both."""
        graphics, placement, camera = self.frame.graphics, self.placement, self.frame.camera
        unbent = graphics.target("lens body", self.frame.size, depth=True)
        unbent.clear()
        scenery(self._bend | {"lens_image": TRACED}, bodies_only=True)
        off_middle = math.acos(min(max(placement.view_to_look[2, 2], -1), 1))
        corner = math.atan2(math.hypot(*camera.size) / 2, camera.focal_length)
        furthest = min(off_middle + corner, math.pi)
        nearest = min(max(off_middle - corner, 1.5 / placement.observer.distance), furthest / 1.001)
        fan = {"fan_angles": (math.log(nearest), math.log(furthest / nearest))}
        misses = graphics.target("lens misses", FAN_SIZE, "f4")
        misses.framebuffer.use()
        graphics.configure(blend=False)
        graphics.screen_shader("lensing/misses.frag", DEFINES).fill(**self._bend, **fan)
        return fan | {"misses": misses.texture, "traced_body": unbent.texture}

    def _draw_background(self, body: dict[str, Any]) -> None:
        frame, graphics, hole_to_world = self.frame, self.frame.graphics, self.placement.hole_to_world
        spot, gain = star_spot(frame.size[1], frame.camera.settings.fov)
        graphics.configure(blend=False)
        graphics.screen_shader("lensing/background.frag", DEFINES | {"TRACES_BODY": int(bool(body))}).fill(
            **self._rays.uniforms,
            **body,
            **graphics.resource(sky_textures, lambda: sky_textures(graphics)),
            hole_to_galactic=TO_GALACTIC @ hole_to_world,
            brightness=self.disk_brightness,
            star_spot=spot,
            star_gain=gain,
            glow_gain=glow_gain(frame.camera.settings.fov),
            sky_gain=float(frame.visuals.sky and frame.visuals.theme == "dark"),
        )


def streak_uniforms(time: float) -> dict[str, tuple[float, ...]]:
    """Two patterns, half a life apart. At time 0 the first is in its prime, and is that of a still picture."""
    lives = [time / (2 * STILL_AGE) + head_start for head_start in (0.5, 0.0)]
    return {
        "streak_ages": tuple(2 * STILL_AGE * (life % 1) for life in lives),
        "streak_weights": tuple(math.sin(math.pi * (life % 1)) for life in lives),
        "streak_offsets": tuple((0.382 * math.floor(life) + 0.5 * index) % 1 for index, life in enumerate(lives)),
    }
