"""RenderSystem: the order of the passes."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

from pydantic import PrivateAttr

from gravwell.components import BlackHole, Bulge, Comet, Debris, Heat, Looks, Rings, Spin, Surface, Temperature
from gravwell.engine.ecs.system import FrameSystem
from gravwell.systems.render.annotations.overlay import Overlay
from gravwell.systems.render.bodies.flashes import Flashes
from gravwell.systems.render.colors import Palette
from gravwell.systems.render.gauges import Gauges
from gravwell.systems.render.post_processing import develop
from gravwell.systems.render.scenery import Scenery
from gravwell.systems.render.sky.ground import Ground
from gravwell.systems.render.sky.star_chart import draw_chart_names
from gravwell.systems.render.sky.stars import draw_stars
from gravwell.systems.render.sprites import Sprites, is_crowded

if TYPE_CHECKING:
    from gravwell.engine.gfx.frame import Frame
    from gravwell.engine.io.world import World


class RenderSystem(FrameSystem):
    """Draws the scene, as its `camera` and `visuals` say."""

    components = (BlackHole, Bulge, Comet, Debris, Heat, Looks, Rings, Spin, Surface, Temperature)
    takes_remote_arrays = True
    render_passes = ("bodies", "bloom", "arrows", "labels")

    _flashes: Flashes = PrivateAttr(default_factory=Flashes)
    _gauges: Gauges = PrivateAttr(default_factory=Gauges)
    _crowded: bool = False

    def publish(self, world: World) -> dict[str, Any]:
        gravity, columns = world.schedule.gravity, world.columns
        if gravity is None or not world.view.visuals.cells:
            return {}
        return {"cells": gravity.cells(columns.position, columns.mass)}

    def process(self, frame: Frame) -> None:
        for render_pass in self.begin_frame(frame):
            render_pass()

    def begin_frame(self, frame: Frame) -> Sequence[Callable[[], None]]:
        """Draws the sky, which nothing can be behind."""
        frame.light = light = frame.graphics.target("light", frame.size, depth=True)
        light.clear()
        frame.graphics.has_lens = frame.lens is not None
        visuals = frame.visuals
        sky = visuals.sky and visuals.theme == "dark" and not frame.lens  # a lens draws its own
        charted = visuals.sky and not frame.lens and (visuals.constellations or visuals.star_names)  # on paper too
        if sky or charted:
            draw_stars(frame)
        frame.graphics.flush()

        palette = Palette(frame, self._gauges)
        self._crowded = is_crowded(len(frame.snapshot.ids), self._crowded)
        sprites = Sprites.of(frame, palette, self._crowded)
        self._flashes.update(frame)
        ground = Ground(frame, frame.camera.site, sprites) if frame.camera.site else None
        scenery = Scenery(frame, sprites, palette, self._flashes)
        overlay = Overlay(frame, sprites, self._gauges, palette.legend)
        if frame.lens:
            frame.lens.draw_sky(scenery, light)
        if ground:
            ground.draw_backdrop()
        draw_chart_names(frame)

        def draw_bodies() -> None:
            frame.use_target()
            if frame.lens:
                frame.lens.draw(scenery, light)
            else:
                scenery({})
            if ground:
                ground.draw()

        def draw_bloom() -> None:
            frame.light = None
            develop(frame, light.texture, milky_way=sky)

        return draw_bodies, draw_bloom, overlay.draw_measurements, lambda: overlay.draw_labels(scenery.globes)
