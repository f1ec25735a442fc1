"""The Milky Way and the distant stars."""

from __future__ import annotations

from typing import TYPE_CHECKING

from gravwell.engine.numerics.sky import milky_way, star_field

if TYPE_CHECKING:
    import moderngl

    from gravwell.engine.gfx.frame import Frame
    from gravwell.engine.gfx.graphics import Target

_GLOW_HEIGHT = 128  # pixels: the glow is so smooth that a small picture of it can be stretched


def draw_sky(frame: Frame, light: Target) -> None:
    graphics = frame.graphics
    uniforms = frame.uniforms | {"view_to_world": frame.camera.axes.T}

    glow = graphics.target("milky way", (2 * _GLOW_HEIGHT, _GLOW_HEIGHT))
    glow.framebuffer.use()
    graphics.configure(blend=False)
    panorama = graphics.resource(milky_way, lambda: _panorama(frame.context))
    graphics.screen_shader("render/milky_way.frag").fill(panorama=panorama, **uniforms)
    light.framebuffer.use()
    graphics.screen_shader("render/copy.frag").fill(source=glow.texture)

    stars = graphics.shader("render/sky_star.vert", "render/sky_star.frag")
    if not stars.count:
        stars.load(dict(zip(("direction", "peak"), star_field(), strict=True)))
    true_sigma = 0.8 * frame.size[1] / 1080
    sigma = max(true_sigma, 0.6)  # any narrower, and stars would twinkle as the camera turns
    graphics.configure()
    stars.points(sigma=sigma, gain=(true_sigma / sigma) ** 2, **uniforms)


def _panorama(context: moderngl.Context) -> moderngl.Texture:
    glow = milky_way()
    texture = context.texture((glow.shape[1], glow.shape[0]), 3, glow.tobytes(), dtype="f4")
    texture.repeat_y = False
    return texture
