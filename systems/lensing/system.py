"""LensingSystem: true light paths round one black hole, live."""

from __future__ import annotations

from typing import TYPE_CHECKING, Literal

from pydantic import Field

from gravwell.components import BlackHole
from gravwell.engine.ecs.system import FrameSystem, Phase

if TYPE_CHECKING:
    from gravwell.engine.gfx.frame import Frame


class LensingSystem(FrameSystem):
    """Ray traces the black hole that is largest on screen, and bends what is behind it."""

    phase = Phase.INPUT  # it hands RenderSystem a lens, so it must come first
    components = (BlackHole,)
    takes_remote_arrays = True

    quality: Literal["low", "medium", "high"] = "medium"
    """`low` traces every other pixel each way at best. `high` traces every pixel even while the view moves."""
    disk_speed: float = Field(default=1.0, ge=0, le=10)
    """How fast the gas is seen to turn. At 1 it ages by 7 GM/c³ a second, whatever the simulated time does."""
    disk_brightness: float = Field(default=1.0, ge=0, le=10)
    """Multiplies the disk's light, which is otherwise metered to suit the view."""

    def process(self, frame: Frame) -> None:
        from gravwell.systems.lensing.lens import KerrLens
        from gravwell.systems.lensing.placement import place_largest_hole

        if placement := place_largest_hole(frame):
            frame.lens = KerrLens(frame, placement, self.quality, self.disk_speed, self.disk_brightness)
