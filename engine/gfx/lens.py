"""How a black hole's lens and the renderer share a frame."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Protocol

if TYPE_CHECKING:
    from collections.abc import Mapping

    from gravwell.engine.gfx.graphics import Target
    from gravwell.engine.numerics.arrays import Floats

# Values of the `lens_image` uniform, as in `lensing/bend.glsl`: which part of the scenery a draw is for.
UNBENT = 0  # all of it, where there is no lens
FRONT = 1  # what is nearer than the hole
PRIMARY, SECONDARY = 2, 3  # the two images of what is beyond it
TRACED = 4  # the one body whose image is ray traced


class Scenery(Protocol):
    def __call__(self, uniforms: Mapping[str, Any], bodies_only: bool = False) -> None:
        """Draw the grid, trails and bodies into the current target, with these `bend.glsl` uniforms."""


class Lens(Protocol):
    """A black hole that bends the picture. An INPUT system puts one in `Frame.lens`."""

    @property
    def row(self) -> int:
        """The hole, which gets no sprite."""

    def draw_sky(self, scenery: Scenery, light: Target) -> None:
        """Fill the HDR target with what is far behind the hole."""

    def draw(self, scenery: Scenery, light: Target) -> None:
        """Add the hole and the scenery."""

    def apparent(self, directions: Floats) -> Floats:
        """Where stars in these unit directions (N, 3) of view space are seen."""
