"""The list of controls that H shows."""

from imgui_bundle import ImVec2, imgui

from gravwell.engine.window.bindings import SECTIONS
from gravwell.engine.window.frame import WindowFrame
from gravwell.engine.window.notices import Dialog
from gravwell.systems.ui import widgets

TITLE = "Controls"

_COLUMN_WIDTH = 370.0
_KEYS_WIDTH = 182.0


def dialog() -> Dialog:
    return Dialog(TITLE, "", {"Close": lambda: None}, _list_controls, width=1200)


def _list_controls(frame: WindowFrame) -> None:
    columns = max(int(imgui.get_content_region_avail().x // _COLUMN_WIDTH), 1)
    if not imgui.begin_table("controls", columns, imgui.TableFlags_.sizing_stretch_same):
        return
    imgui.push_style_var(imgui.StyleVar_.item_spacing, ImVec2(6, 3))
    for title, section in SECTIONS.items():
        imgui.table_next_column()
        widgets.heading(title)
        with widgets.font(14):
            for binding in section:
                imgui.text_colored(imgui.get_style_color_vec4(imgui.Col_.check_mark), " or ".join(binding.chords))
                imgui.same_line(_KEYS_WIDTH)
                imgui.text_wrapped(binding.description)
    imgui.pop_style_var()
    imgui.end_table()
