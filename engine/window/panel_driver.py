"""Runs a plugin's panel in Dear ImGui without a window or GL, for its tests."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from unittest.mock import create_autospec

from imgui_bundle import imgui, implot

from gravwell.engine.ecs.system import FrameSystem
from gravwell.engine.gfx.drawing import Drawing
from gravwell.engine.io.world import World
from gravwell.engine.window.input import Input
from gravwell.engine.world.snapshot import Snapshot, take_snapshot

Widget = str | tuple[str | int, ...]
"""A label, or the ids that were pushed round it and then the label."""

_SIZE = 1280, 720
_NO_SUCH = "the panel has no {!r} to {}; under a tree node, a table or `push_id`, give (id, label). It shows:\n{}"


@dataclass
class _Frame:
    """Its `draw` only checks arguments. Every panel is open, and all share one ImGui window."""

    snapshot: Snapshot
    selected: int | None
    input: Input
    draw: Drawing
    size: tuple[int, int] = _SIZE
    clock: float = 0.0
    interactive: bool = True
    edits: list[Callable[[World], object]] = field(default_factory=list)

    def panel(self, title: str, icon: str = "", side: str = "right") -> bool:
        return True

    def edit(self, label: str, change: Callable[[World], object]) -> None:
        self.edits.append(change)


def run_panel(
    world: World,
    system: FrameSystem,
    press: Widget | None = None,
    selected: int | None = None,
    *,
    enter: Mapping[Widget, object] | None = None,
    keys: Sequence[str] = (),
) -> str:
    """The text that it shows after `keys` are struck, values are entered, a widget is pressed, and edits are made."""
    drawing = create_autospec(Drawing, instance=True)

    def draw(chords: Sequence[str] = (), activating: Widget | None = None, for_typing: bool = False) -> int:
        frame = _Frame(take_snapshot(world, selected, system.components), selected, Input(list(chords)), drawing)
        imgui.new_frame()
        imgui.set_next_window_size(imgui.ImVec2(*_SIZE))
        imgui.begin("panel")
        activated = _activate(activating, for_typing) if activating else 0
        imgui.log_to_clipboard()
        system.process(frame)
        imgui.log_finish()
        imgui.end()
        imgui.end_frame()
        for change in frame.edits:
            change(world)
        return activated

    with _context() as shown:
        io = imgui.get_io()
        draw(keys)
        for widget, value in (enter or {}).items():
            wanted = draw(activating=widget, for_typing=True)
            draw()  # it takes effect in the frame after
            if imgui.get_current_context().input_text_state.id_ != wanted:
                raise LookupError(_NO_SUCH.format(widget, "enter a value in", shown[-1]))
            io.add_input_characters_utf8(str(value))
            draw()
            for is_down in (True, False):
                io.add_key_event(imgui.Key.enter, is_down)
                draw()
        if press:
            wanted = draw(activating=press)
            draw()
            if imgui.internal.get_active_id() != wanted:
                raise LookupError(_NO_SUCH.format(press, "press", shown[-1]))
        if keys or press:
            draw()
        return shown[-1]


def _activate(widget: Widget, for_typing: bool) -> int:
    """Returns its ImGui id."""
    *scopes, label = (widget,) if isinstance(widget, str) else widget
    for scope in scopes:
        imgui.push_id(scope)
    imgui.internal.activate_item_by_id(found := imgui.get_id(label))
    for _ in scopes:
        imgui.pop_id()
    if for_typing:
        imgui.get_current_context().nav_next_activate_flags = imgui.internal.ActivateFlags_.prefer_input.value
    return found


@contextmanager
def _context() -> Iterator[list[str]]:
    """Gives a list that gains the text of each frame."""
    outer, contexts = imgui.get_current_context(), (imgui.create_context(), implot.create_context())
    try:
        imgui.set_current_context(contexts[0])
        io, shown = imgui.get_io(), [""]
        io.set_ini_filename("")
        io.display_size = imgui.ImVec2(*_SIZE)
        io.backend_flags |= imgui.BackendFlags_.renderer_has_textures.value
        imgui.get_platform_io().platform_set_clipboard_text_fn = lambda _, text: shown.append(
            text.replace("\r\n", "\n").strip()
        )
        yield shown
    finally:
        implot.destroy_context(contexts[1])
        imgui.destroy_context(contexts[0])
        if outer is not None:
            imgui.set_current_context(outer)
