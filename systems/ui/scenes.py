"""The Scenes panel: the gallery of built-in scenes, and files."""

import functools

from imgui_bundle import ImVec2, imgui
from imgui_bundle.immapp.icons_fontawesome_6 import ICON_FA_FOLDER_OPEN

from gravwell.engine.ecs.system import FrameSystem, Phase
from gravwell.engine.scene.catalog import built_in_scenes, describe_scene
from gravwell.engine.window.frame import WindowFrame
from gravwell.systems.ui import widgets
from gravwell.systems.ui.files import open_scene

_FIRST = "solar_system", "toy_solar_system", "empty", "gargantua", "galaxy_collision", "binary_stars", "earth_moon"
_PADDING = 7.0


@functools.cache
def _gallery() -> dict[str, tuple[str, str]]:
    """Titles and descriptions by name, with the best to start from first."""
    scenes = built_in_scenes()
    return {name: describe_scene(scenes[name]) for name in (*filter(scenes.__contains__, _FIRST), *scenes)}


class ScenesPanel(FrameSystem):
    phase = Phase.UI

    _search: str = ""

    def process(self, frame: WindowFrame) -> None:
        if not frame.panel("Scenes", ICON_FA_FOLDER_OPEN, "left"):
            return
        widgets.actions(frame, open="Open…", save="Save…", export="Export…")
        widgets.note("Or drop a scene or a save on the window.")
        imgui.set_next_item_width(-imgui.FLT_MIN)
        _, self._search = imgui.input_text_with_hint("##search", "Search the gallery", self._search)
        height = imgui.get_io().display_size.y - imgui.get_cursor_screen_pos().y - 20
        imgui.begin_child("gallery", ImVec2(0, max(height, 100)))
        for name, (title, description) in _gallery().items():
            matches = all(word in f"{name} {title} {description}".lower() for word in self._search.lower().split())
            if matches and _card(name, title, description, frame.session.status.source.scene == name):
                open_scene(frame, name)
        imgui.end_child()


def _card(name: str, title: str, description: str, chosen: bool) -> bool:
    corner, width = imgui.get_cursor_screen_pos(), imgui.get_content_region_avail().x
    wrap, canvas = width - 2 * _PADDING - 4, imgui.get_window_draw_list()
    with widgets.font(14):
        height = imgui.calc_text_size(description, wrap_width=wrap).y + 19 + 2 * _PADDING
    imgui.push_style_color(imgui.Col_.button, imgui.get_color_u32(imgui.Col_.header if chosen else imgui.Col_.button))
    clicked = imgui.button(f"##{name}", ImVec2(width, height))
    imgui.pop_style_color()
    if imgui.is_item_visible():
        x, y = corner.x + _PADDING + 2, corner.y + _PADDING
        with widgets.font(bold=True):
            canvas.add_text(ImVec2(x, y), imgui.get_color_u32(imgui.Col_.text), title)
        color = imgui.get_color_u32(imgui.Col_.text_disabled)
        canvas.add_text(imgui.get_font(), 14, ImVec2(x, y + 19), color, description, wrap)
    return clicked
