"""The Milky Way and the distant stars."""

from __future__ import annotations

from typing import TYPE_CHECKING

from gravwell.engine.astro.milky_way import TO_GALACTIC, milky_way
from gravwell.engine.astro.sky import STAR_GROWTH, glow_gain, star_field, star_spot

if TYPE_CHECKING:
    import moderngl

    from gravwell.engine.gfx.frame import Frame


def draw_stars(frame: Frame) -> None:
    stars = frame.graphics.shader("render/sky/sky_star.vert", "render/sky/sky_star.frag")
    if not stars.count:
        stars.load(dict(zip(("direction", "peak"), star_field(), strict=True)))
    sigma, gain = star_spot(frame.size[1], frame.camera.settings.fov)
    frame.graphics.configure()
    stars.points(sigma=sigma, gain=gain, growth=STAR_GROWTH, view_to_world=frame.camera.axes.T, **frame.uniforms)


def add_milky_way(frame: Frame, light: moderngl.Texture, bloom_gain: float) -> None:
    """Into the current target, which holds the bloom. It is as smooth, and so needs no full-size pass of its own."""
    graphics = frame.graphics
    graphics.configure()
    graphics.screen_shader("render/sky/milky_way.frag").fill(
        panorama=graphics.resource(milky_way, lambda: graphics.texture(milky_way(), wraps=(True, False))),
        light=light,
        bloom_gain=bloom_gain,
        gain=glow_gain(frame.camera.settings.fov),
        view_to_galactic=TO_GALACTIC @ frame.camera.axes.T,
        **frame.uniforms,
    )
