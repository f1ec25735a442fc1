"""Everything that has a place in the scene, prepared once and drawn as often as a lens needs."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from gravwell.engine.gfx.lens import UNBENT
from gravwell.systems.render.bodies.black_holes import BlackHoles
from gravwell.systems.render.bodies.comets import Comets
from gravwell.systems.render.bodies.crowd import Crowd
from gravwell.systems.render.bodies.spheres import Spheres
from gravwell.systems.render.lines.cells import cell_lines
from gravwell.systems.render.lines.grid import Grid, grid_opacity
from gravwell.systems.render.lines.orbits import orbit_lines
from gravwell.systems.render.lines.shadow_cones import draw_cones
from gravwell.systems.render.lines.streaks import streak_lines
from gravwell.systems.render.lines.trails import trail_lines
from gravwell.systems.render.sky.star_chart import chart_lines

if TYPE_CHECKING:
    from gravwell.engine.gfx.frame import Frame
    from gravwell.engine.gfx.lines import Lines
    from gravwell.systems.render.bodies.flashes import Flashes
    from gravwell.systems.render.colors import Palette
    from gravwell.systems.render.planets.globes import Globe
    from gravwell.systems.render.sprites import Sprites


class Scenery:
    def __init__(self, frame: Frame, sprites: Sprites, palette: Palette, flashes: Flashes) -> None:
        self._frame, self._sprites, self._palette, self._flashes = frame, sprites, palette, flashes
        opacity = grid_opacity(frame, sprites) if frame.visuals.grid else 0.0
        self._grid = Grid(frame, sprites.rows, opacity) if opacity else None
        self._comets = Comets(frame)
        self._spheres = Spheres(frame, sprites)
        self._holes = BlackHoles(frame, sprites)
        drawn = np.union1d(np.append(sprites.rows, sprites.buried), self._spheres.rows_in_rings)
        self._crowd = Crowd(frame, sprites, palette, drawn) if len(drawn) < len(frame.snapshot.ids) else None

    def __call__(self, uniforms: Mapping[str, Any], bodies_only: bool = False) -> None:
        """Solid things come first and fill the depth buffer; light is then added wherever they leave it."""
        uniforms = {"lens_image": UNBENT, **uniforms}
        self._spheres.draw_surfaces(uniforms)
        if not bodies_only:
            if self._grid:
                self._frame.graphics.configure(depth_test=True)
                self._grid.draw(uniforms)
            if self._grid or self.globes:
                self._frame.graphics.flush()
            self._frame.graphics.configure(depth_test=True, brightest=True)  # or overlaps would burn out
            for lines in self._lines:
                lines.draw(self._frame, **uniforms)
            if self._crowd:
                self._crowd.draw(uniforms)
            self._comets.draw(uniforms)
            if self._frame.visuals.shadow_cones and not self._frame.lens:
                draw_cones(self._frame, self._sprites)
        self._spheres.draw_glows(uniforms)
        self._holes.draw(uniforms)
        self._flashes.draw(self._frame, uniforms)

    @property
    def globes(self) -> list[Globe]:
        return list(self._spheres.globes.values())

    @cached_property
    def _lines(self) -> list[Lines]:
        """Worked out late, while the GL is busy with the grid and the globes."""
        frame, sprites, palette = self._frame, self._sprites, self._palette
        visuals, history, cells = frame.visuals, *map(frame.snapshot.extras.get, ("trails", "cells"))
        layers: list[Lines | None] = [*chart_lines(frame)]
        if len(frame.snapshot):
            # Over a horizon the sky is as people see it, and no path crosses an eclipse.
            has_paths = not (frame.camera.site and frame.camera.site.has_horizon)
            layers += [
                cell_lines(frame, cells) if visuals.cells and cells is not None else None,
                orbit_lines(frame, sprites) if has_paths and visuals.orbits else None,
                trail_lines(frame, history, palette, sprites) if has_paths and visuals.trails and history else None,
                streak_lines(frame, palette) if has_paths and visuals.trails else None,
            ]
        if frame.lens:
            hole = frame.camera.to_view(frame.snapshot.positions[frame.lens.row])
            return [lines.refined_about(hole) for lines in layers if lines]
        return [lines for lines in layers if lines]
