"""What a frame system is given: one snapshot, the way it is seen, and somewhere to draw it."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any

from gravwell.engine.gfx.camera import Camera
from gravwell.engine.gfx.drawing import Drawing

if TYPE_CHECKING:
    import moderngl

    from gravwell.engine.gfx.graphics import Graphics, Target
    from gravwell.engine.gfx.lens import Lens
    from gravwell.engine.world.snapshot import Snapshot
    from gravwell.engine.world.view import View, Visuals


@dataclass
class Frame:
    """One picture in the making: what a frame system's `process` is given."""

    snapshot: Snapshot
    """The bodies at one moment. Frame systems see this, and never the World."""
    view: View
    """The scene's `camera` and `visuals` settings."""
    graphics: Graphics
    """Compiles shaders and makes textures, and keeps them from frame to frame."""
    target: moderngl.Framebuffer
    """Receives the finished picture, in sRGB."""
    size: tuple[int, int]
    """The width and height of the picture, in its own pixels."""
    scale: float = 1.0
    """Pixels of the target in one pixel of the window: 2 on a dense display."""
    clock: float = 0.0
    """Seconds of animation. It is not simulated time."""
    interactive: bool = False
    """True in the window, where a quick picture now is better than a perfect one later."""
    moving: bool = False
    """Whether the user is moving the camera."""
    selected: int | None = None
    """The id of the selected body."""
    shutter: float = 0.0
    """The simulated time from one frame to the next. It is 0 for a still, and while paused."""
    free_area: tuple[float, float, float, float] | None = None
    """The left, bottom, right and top of what the window's panels leave uncovered, in its pixels."""
    covered: list[tuple[float, float, float, float]] = field(default_factory=list)
    """The same edges of each box that has been drawn over the picture, for markers to keep clear of."""
    lens: Lens | None = None
    """The black hole that bends this picture, if one does."""
    light: Target | None = None
    """Until the bloom pass, drawing goes here instead of to the target: HDR, and linear."""

    @property
    def context(self) -> moderngl.Context:
        """The moderngl context, for your own shaders."""
        return self.graphics.context

    @property
    def visuals(self) -> Visuals:
        """The scene's `visuals` settings."""
        return self.view.visuals

    @property
    def selected_row(self) -> int | None:
        """The selected body's row in the snapshot's arrays."""
        return None if self.selected is None else self.snapshot.row_of(self.selected)

    @property
    def body_scale(self) -> float:
        """By how much radii are magnified. From the ground, bodies have their true sizes."""
        return 1.0 if self.camera.site else self.visuals.body_scale

    @cached_property
    def camera(self) -> Camera:
        """Where the eye is. Its `project` gives pixels, and `to_view` positions for shaders."""
        return Camera(self.view.camera, self.snapshot, (self.size[0] / self.scale, self.size[1] / self.scale))

    @property
    def draw(self) -> Drawing:
        """Lines, arrows, markers and text over the picture."""
        return Drawing(self)

    @property
    def uniforms(self) -> dict[str, Any]:
        """The uniforms that `common/camera.glsl` declares."""
        focal_length = self.camera.focal_length * self.scale
        return {"resolution": self.size, "focal_length": focal_length, "pixel_scale": self.scale}

    def use_target(self) -> None:
        """Direct drawing to the whole of the picture, blended over what is there."""
        target = self.light.framebuffer if self.light else self.target
        target.use()
        target.viewport = (0, 0, *self.size)
        self.graphics.configure()
