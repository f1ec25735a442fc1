"""Black holes that no lens has taken over, as sprites."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from gravwell.systems.render.colors import BLACK_HOLE

if TYPE_CHECKING:
    from gravwell.engine.gfx.frame import Frame
    from gravwell.systems.render.figures import Figures


class Holes:
    def __init__(self, frame: Frame, figures: Figures) -> None:
        self._frame, self._figures = frame, figures
        self._chosen = (figures.kinds == BLACK_HOLE) & (figures.rows != (frame.lens.row if frame.lens else -1))

    def draw(self, uniforms: Mapping[str, Any]) -> None:
        frame, figures, chosen = self._frame, self._figures, self._chosen
        if not chosen.any():
            return
        attributes = {"center": figures.centers, "radius": figures.radii, "color": figures.colors}
        frame.graphics.configure(depth_test=True)
        frame.graphics.shader("render/sphere.vert", "render/hole.frag").quads(
            {name: values[chosen] for name, values in attributes.items()} | {"reach": np.full(chosen.sum(), 3.0)},
            **frame.uniforms,
            **uniforms,
        )
