"""The Frame that systems get in the window."""

from collections.abc import Callable
from dataclasses import dataclass

from imgui_bundle import imgui

from gravwell.engine.gfx.frame import Frame
from gravwell.engine.io.world import World
from gravwell.engine.window.input import Input
from gravwell.engine.window.layout import Layout, Side
from gravwell.engine.window.session import Session


@dataclass(kw_only=True)
class WindowFrame(Frame):
    """A frame in the window, which also has the user's input, panels and edits."""

    session: Session
    input: Input
    """What the user did to the scene in this frame."""
    layout: Layout
    seconds: float
    """The seconds since the last frame."""

    def panel(self, title: str, icon: str = "", side: Side = "right") -> bool:
        """Offer a panel, and say whether the user has it open. If so, the ImGui widgets that follow go into it."""
        return self.layout.begin_panel(title, icon, side)

    def edit(self, label: str, change: Callable[[World], object]) -> None:
        """Have `change(world)` called between two ticks, as one step that the user can undo.

        Edits with one label during one press of the mouse, as a slider makes, are undone together.
        """
        drag = (label, imgui.get_io().mouse_clicked_time[0]) if imgui.is_mouse_down(0) else None
        self.session.edit(label, change, drag, may_skip=False)

    def forget_camera(self) -> None:
        """After its settings have changed, so that the rest of the frame sees it in its new place."""
        vars(self).pop("camera", None)
