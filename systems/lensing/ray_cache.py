"""The rays of the live picture, kept in textures and traced again only when the view changes."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import moderngl

from gravwell.engine.gfx.frame import Frame
from gravwell.engine.gfx.graphics import Graphics, Target
from gravwell.systems.lensing.detail import Pacer, Quality
from gravwell.systems.lensing.disk import NO_DISK
from gravwell.systems.lensing.glsl import DEFINES, disk_textures, struct_uniforms
from gravwell.systems.lensing.placement import Placement

HOLE_PIXELS, ROUGH_PIXELS = 0.3, 0.7  # depths just short of those that mask.frag gives such pixels

_CORNERS = ("corner_sky", "corner_radii", "corner_azimuths")
_RAYS_A_PASS = 16  # keeps a shader inside llvmpipe's limit on loops, and a GPU's watchdog quiet
_STILL_PIXELS = 0.05  # in the window, a picture that would move less than this counts as at rest
_SHIFTS = (0.5, 0.0, 0.75, 0.25, 0.625, 0.125, 0.875, 0.375)  # each pass halves the gaps that the earlier ones left


class RayCache:
    """One for each GL context."""

    def __init__(self, graphics: Graphics) -> None:
        self._graphics = graphics
        self._pacer = Pacer()
        self._framebuffers: dict[str, tuple[list[Target], moderngl.Framebuffer]] = {}
        self._placement: Placement | None = None
        self._format: object = None
        self._last_moved: float | None = None
        self.cell_size = 0
        self.fine_rays = 0
        self.uniforms: dict[str, Any] = {}

    def update(self, frame: Frame, placement: Placement, quality: Quality) -> None:
        """Trace what this frame can afford. Outside the window, that is everything."""
        focal_length = frame.uniforms["focal_length"]
        picture_format = frame.size, focal_length, quality
        moved = (
            self._placement is None
            or picture_format != self._format
            or not placement.same_rays_as(self._placement, _STILL_PIXELS / focal_length if frame.interactive else 0)
        )
        cell_size = self._choose_cell_size(frame, quality, moved)
        if moved or cell_size != self.cell_size:
            self._placement, self._format, self.cell_size = placement, picture_format, cell_size
            self._trace_corners(frame, placement)
        if frame.interactive:
            self._add_fine_rays(min(quality.rays_a_frame, quality.rays_at_rest - self.fine_rays))
        while not frame.interactive and self.fine_rays < quality.rays_at_rest:
            self._add_fine_rays(_RAYS_A_PASS)

    @contextmanager
    def masked(self, target: Target) -> Iterator[None]:
        """Direct drawing to a target, but only where the mask is deeper than the shader's `screen_depth`."""
        self._framebuffer("masked", [target], depth=self._mask).use()
        self._graphics.configure(depth_test=True)
        yield
        target.framebuffer.use()

    def _choose_cell_size(self, frame: Frame, quality: Quality, moved: bool) -> int:
        if not frame.interactive:
            return quality.finest_cell
        now = time.perf_counter()
        if moved and self._last_moved is not None:
            self._pacer.note_frame(now - self._last_moved)
        self._last_moved = now if moved else None
        if moved:
            return self._pacer.cell_size(quality, frame.size[1])
        # A drag has gaps between its events, which are no time to start on a slow, fine picture.
        resting = not frame.moving and self.fine_rays >= min(3 * quality.rays_a_frame, quality.rays_at_rest)
        return max(self.cell_size // 2, quality.finest_cell) if resting else self.cell_size

    def _trace_corners(self, frame: Frame, placement: Placement) -> None:
        graphics = self._graphics
        columns, rows = (-(-side // self.cell_size) for side in frame.size)
        corners = [graphics.target(name, (columns + 1, rows + 1), "f4") for name in _CORNERS]
        cells = graphics.target("lens cells", (columns, rows), "f1")
        self._mask = graphics.target("lens rays", frame.size, depth=True)
        self.uniforms = {
            **frame.uniforms,
            **graphics.resource(disk_textures, lambda: disk_textures(graphics)),
            **{name: target.texture for name, target in zip(_CORNERS, corners, strict=True)},
            "cells": cells.texture,
            "fine_sum": self._mask.texture,
            "rim": float(placement.disk == NO_DISK),
            "cell_size": self.cell_size,
            "view_to_look": placement.view_to_look,
            **struct_uniforms("observer", placement.observer.viewpoint()),
            **struct_uniforms("disk", placement.disk.profile(placement.observer)),
        }
        graphics.configure(blend=False)
        for framebuffer, shader in (self._framebuffer("corners", corners), "corners"), (cells.framebuffer, "cells"):
            framebuffer.use()
            graphics.screen_shader(f"lensing/{shader}.frag", DEFINES).fill(**self.uniforms)
        self._mask.clear()
        graphics.configure(blend=False, depth_test=True, depth_write=True)
        graphics.screen_shader("lensing/mask.frag", DEFINES).fill(**self.uniforms)
        self.fine_rays = 0

    def _add_fine_rays(self, count: int) -> None:
        if count <= 0:
            return
        self._mask.framebuffer.use()
        self._graphics.configure(depth_test=True)
        self._graphics.context.blend_func = moderngl.ONE, moderngl.ONE
        self._graphics.screen_shader("lensing/fine.frag", DEFINES).fill(
            **self.uniforms,
            screen_depth=ROUGH_PIXELS,
            ray_count=count,
            first_ray=self.fine_rays,
            lattice_shift=_SHIFTS[self.fine_rays // count % len(_SHIFTS)],
        )
        self.fine_rays += count

    def _framebuffer(self, name: str, colors: list[Target], depth: Target | None = None) -> moderngl.Framebuffer:
        """One that joins parts of several targets, made anew when any of them is."""
        parts = [*colors, depth] if depth else colors
        earlier_parts, framebuffer = self._framebuffers.get(name, ([], None))
        if framebuffer is None or earlier_parts != parts:
            if framebuffer is not None:
                framebuffer.release()
            textures = [target.texture for target in colors]
            depths = depth.framebuffer.depth_attachment if depth else None
            framebuffer = self._graphics.context.framebuffer(textures, depths)
            self._framebuffers[name] = parts, framebuffer
        return framebuffer
