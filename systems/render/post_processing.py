"""Bloom and tone mapping."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

from gravwell.systems.render.sky.stars import add_milky_way

if TYPE_CHECKING:
    import moderngl

    from gravwell.engine.gfx.frame import Frame
    from gravwell.engine.gfx.graphics import Graphics, Target

_BLOOM_GAIN = 0.12
_BLOOM_HEIGHT = 180  # pixels in the finest level, so that bloom keeps its size in any picture
_BLOOM_LEVELS = 5


def develop(frame: Frame, light: moderngl.Texture, milky_way: bool) -> None:
    """Turn HDR light into the finished picture, in the frame's target."""
    visuals = frame.visuals
    on_paper = visuals.theme == "light"
    haze, gain = light, _BLOOM_GAIN * visuals.glow
    if not on_paper:
        haze = blurred(frame.graphics, "bloom", light, _BLOOM_HEIGHT, _BLOOM_LEVELS)
    with frame.graphics.unfiltered(light):
        if milky_way:
            add_milky_way(frame, light, gain)
        frame.use_target()
        frame.graphics.configure(blend=False)
        frame.graphics.screen_shader("render/tone.frag", {"LIGHT_THEME": 1} if on_paper else None).fill(
            light=light, haze=haze, haze_gain=1.0 if milky_way else gain, exposure=visuals.exposure
        )
    frame.graphics.flush()


def blurred(graphics: Graphics, name: str, source: moderngl.Texture, height: int, levels: int) -> moderngl.Texture:
    """The mean of `levels` blurs, each twice as wide as the last, in a target of about this height, left current."""
    blur = graphics.screen_shader("render/blur.frag")
    first = max(round(math.log2(source.height / max(height, 1))), 1)
    graphics.configure(blend=False)
    pyramid: list[Target] = []
    for level in range(2 - first % 2, first + levels):
        if level < first and (first - level) % 2:
            continue  # four taps cover 4 x 4 texels, so the way down takes two halvings at a time
        size = max(source.width >> level, 1), max(source.height >> level, 1)
        finer = pyramid[-1].texture if pyramid else source
        pyramid.append(graphics.target(f"{name} {len(pyramid)}", size, "f4"))  # quicker to filter than halves
        pyramid[-1].framebuffer.use()
        blur.fill(source=finer, spread=(1 / finer.width, 1 / finer.height), share=1.0)
    graphics.configure()
    for count in range(1, levels):
        coarser = pyramid.pop().texture
        pyramid[-1].framebuffer.use()
        blur.fill(source=coarser, spread=(0.6 / coarser.width, 0.6 / coarser.height), share=count / (count + 1))
    return pyramid[-1].texture
