"""Black holes that no lens has taken over, as sprites."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from gravwell.components import BlackHole
from gravwell.engine.astro.kerr import SHADOW_RADIUS, Appearance
from gravwell.systems.render.colors import BLACK_HOLE

if TYPE_CHECKING:
    from gravwell.engine.gfx.frame import Frame
    from gravwell.systems.render.sprites import Sprites

_HALO_REACH = 3.5  # in radii of the shadow


class BlackHoles:
    """A sprite's black disc is as large as the shadow that the lens would give the same hole."""

    def __init__(self, frame: Frame, sprites: Sprites) -> None:
        self._frame = frame
        chosen = (sprites.kinds == BLACK_HOLE) & (sprites.rows != (frame.lens.row if frame.lens else -1))
        self._attributes: dict[str, Any] = {}
        if not chosen.any():
            return
        camera, holes, centers = frame.camera, frame.snapshot.having(BlackHole), sprites.centers[chosen]
        looks = [Appearance.of(holes.get(body) or BlackHole()) for body in frame.snapshot.ids[sprites.rows[chosen]]]
        ranges = np.linalg.norm(centers, axis=1)
        shadows = np.array([SHADOW_RADIUS * look.mass for look in looks]) / camera.distance
        smallest = frame.visuals.min_size * 1.5 * ranges / camera.focal_length
        disks = np.array([look.disk or (0, 0) for look in looks]) / SHADOW_RADIUS
        turning_axes = np.array([np.multiply(look.axis, np.copysign(1, look.spin)) for look in looks])
        self._attributes = {
            "center": centers,
            "radius": np.clip(shadows, smallest, 0.99 * ranges),
            "reach": np.maximum(1.1 * disks[:, 1], _HALO_REACH),
            "color": np.column_stack([disks, sprites.rows[chosen]]),
            "traits": np.column_stack([turning_axes @ camera.axes.T, np.zeros(len(looks))]),
        }

    def draw(self, uniforms: Mapping[str, Any]) -> None:
        if self._attributes:
            frame = self._frame
            frame.graphics.configure(depth_test=True)
            frame.graphics.shader("render/bodies/sphere.vert", "render/bodies/hole.frag").quads(
                self._attributes, **frame.uniforms, **uniforms, clock=frame.clock
            )
