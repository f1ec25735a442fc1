"""The radial profile of a planet's rings, as a texture."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from gravwell.systems.render.planets.textures import cached_textures

if TYPE_CHECKING:
    from gravwell.components import Rings
    from gravwell.engine.gfx.frame import Frame
    from gravwell.engine.numerics.arrays import Floats

_TEXELS = 4096
_MARGIN = 0.04  # of the outer radius: clear texels at each end, for the edges to blur into


def ring_uniforms(frame: Frame, rings: Rings, radius: float) -> dict[str, Any]:
    """For shadows.glsl. `radius` is the planet's equatorial one."""
    span = max(rings.inner - _MARGIN * rings.outer, 0), rings.outer * (1 + _MARGIN)

    def upload() -> dict[str, Any]:
        opacities = _opacities(rings, np.linspace(*span, _TEXELS + 1))
        brightness = (0.5 + 0.55 * opacities) * grooves(_TEXELS)  # thin rings are dirtier, as Saturn's are
        profile = frame.graphics.texture(np.dstack([opacities, brightness]), mipmaps=True)
        profile.filter = frame.context.LINEAR_MIPMAP_NEAREST, frame.context.LINEAR  # one level costs half of two
        return {"ring_profile": profile}

    textures = cached_textures(frame.graphics, "rings", (rings.inner, rings.outer, rings.bands), upload)
    return {**textures, "ring_span": (span[0] / radius, span[1] / radius)}


def _opacities(rings: Rings, edges: Floats) -> Floats:
    """Seen face on. A band that is narrower than a texel counts by the share that it covers."""
    inner, outer, bands = rings.inner, rings.outer, rings.layers()
    cuts = np.unique(np.clip([inner, outer, *(radius for band in bands for radius in band[:2])], inner, outer))
    middles, between = (cuts[1:] + cuts[:-1]) / 2, np.zeros(len(cuts) - 1)
    for first, last, depth in bands:
        between[(first < middles) & (middles < last)] = -np.expm1(-depth)
    covered = np.interp(edges, cuts, np.append(0, np.cumsum(between * np.diff(cuts))))
    return np.asarray(np.diff(covered) / np.diff(edges))


def grooves(count: int) -> Floats:
    """Factors round 1 for the brightness of so many annuli. They are made up, and hide no light."""
    random, places = np.random.default_rng(0), np.linspace(0, 1, count)
    knots = 2 ** np.arange(5, int(np.log2(count - 1)) + 1)
    octaves = [np.interp(places, np.linspace(0, 1, number), random.uniform(-1, 1, number)) for number in knots]
    return np.asarray(1 + 0.085 * np.sum(octaves, axis=0))
