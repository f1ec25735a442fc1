"""Where panels go: a rail of buttons down each side, and one open panel beside each rail, so none can overlap."""

from typing import Literal

from imgui_bundle import ImVec2, imgui
from imgui_bundle.immapp.icons_fontawesome_6 import ICON_FA_PUZZLE_PIECE, ICON_FA_XMARK

from gravwell.engine.window.gui import bold_font, literal

Side = Literal["left", "right"]

MARGIN = 8.0
BAR_HEIGHT = 40.0
BELOW_BAR = BAR_HEIGHT + 2 * MARGIN
FIXED = (
    imgui.WindowFlags_.no_title_bar
    | imgui.WindowFlags_.no_resize
    | imgui.WindowFlags_.no_move
    | imgui.WindowFlags_.no_nav
    | imgui.WindowFlags_.no_focus_on_appearing
)
FITTED = FIXED | imgui.WindowFlags_.always_auto_resize
POPUP = FITTED & ~imgui.WindowFlags_.no_focus_on_appearing

_BUTTON = 62.0, 48.0
_RAIL_PADDING = 4.0
_INSET = _BUTTON[0] + 2 * _RAIL_PADDING + 2 * MARGIN
_PANEL_WIDTH = 316.0


class Layout:
    def __init__(self) -> None:
        self.hidden = False
        self.open: dict[Side, str | None] = {"left": None, "right": None}
        """The title of the panel on each side."""
        self._offered: dict[Side, dict[str, str]] = {"left": {}, "right": {}}
        self._places: dict[str, int] = {}
        """A button that comes later goes below the others, so that they stay where they are."""
        self._begun = False
        self._was_open = self.open.copy()
        self._newest: Side = "right"

    def begin_panel(self, title: str, icon: str, side: Side) -> bool:
        """Put a button on a rail. If the panel is open, widgets go into it until `end_panel`."""
        self.end_panel()
        self._offered[side][title] = icon or ICON_FA_PUZZLE_PIECE
        self._places.setdefault(title, len(self._places))
        if self.hidden or self.open[side] != title:
            return False
        size, width = imgui.get_io().display_size, _panel_width()
        imgui.set_next_window_pos(ImVec2(_INSET if side == "left" else size.x - _INSET - width, BELOW_BAR))
        imgui.set_next_window_size_constraints(ImVec2(width, 0), ImVec2(width, size.y - BELOW_BAR - MARGIN))
        imgui.begin(f"##panel {literal(title)}", flags=FITTED)
        self._begun = True
        imgui.push_font(bold_font(), 16)
        imgui.text_unformatted(literal(title))
        imgui.pop_font()
        imgui.same_line(imgui.get_cursor_pos_x() + imgui.get_content_region_avail().x - 20)
        imgui.push_style_color(imgui.Col_.button, 0)
        if imgui.small_button(f"{ICON_FA_XMARK}###close"):
            self.open[side] = None
        imgui.pop_style_color()
        imgui.spacing()
        return True

    def end_panel(self) -> None:
        if self._begun:
            self._begun = False
            imgui.end()

    def close_newest(self) -> None:
        """Close the panel that was opened last."""
        self.open[self._newest if self.open[self._newest] else "left" if self.open["left"] else "right"] = None

    def suggest_corner(self, number: int) -> None:
        """For a plugin that begins an ImGui window of its own, which would otherwise cover a rail."""
        size, step = imgui.get_io().display_size, MARGIN + 28 * number
        imgui.set_next_window_pos(ImVec2(size.x - step, size.y - step), imgui.Cond_.first_use_ever, ImVec2(1, 1))

    def free_span(self) -> tuple[float, float]:
        """From left to right, what the rails and the open panels leave of the window."""
        left, right = (_INSET + (_panel_width() + MARGIN) * bool(title) for title in self.open.values())
        return left, imgui.get_io().display_size.x - right

    def free_area(self) -> tuple[float, float, float, float]:
        """As `Frame.free_area`."""
        (left, right), (width, height) = self.free_span(), imgui.get_io().display_size
        return (0, 0, width - MARGIN, height - MARGIN) if self.hidden else (left, 0, right, height - BELOW_BAR)

    def draw_rails(self) -> None:
        """After all panels have been offered."""
        for side, offered in self._offered.items():
            if self.open[side] not in offered:
                self.open[side] = None
            if offered and not self.hidden:
                self._rail(side, offered)
            offered.clear()
            if self.open[side] not in (None, self._was_open[side]):
                self._newest = side
        self._was_open = self.open.copy()

    def _rail(self, side: Side, offered: dict[str, str]) -> None:
        size = imgui.get_io().display_size
        imgui.set_next_window_pos(ImVec2(MARGIN if side == "left" else size.x - _INSET + MARGIN, BELOW_BAR))
        imgui.set_next_window_size_constraints(ImVec2(0, 0), ImVec2(_INSET, size.y - BELOW_BAR - MARGIN))
        imgui.push_style_var(imgui.StyleVar_.window_padding, ImVec2(_RAIL_PADDING, _RAIL_PADDING))
        imgui.push_style_var(imgui.StyleVar_.item_spacing, ImVec2(0, 2))
        imgui.begin(f"##rail {side}", flags=FITTED | imgui.WindowFlags_.no_scrollbar)
        for title in sorted(offered, key=self._places.__getitem__):
            if _rail_button(title, offered[title], self.open[side] == title):
                self.open[side] = None if self.open[side] == title else title
        imgui.end()
        imgui.pop_style_var(2)


def _panel_width() -> float:
    return min(_PANEL_WIDTH, (imgui.get_io().display_size.x - MARGIN) / 2 - _INSET)


def _rail_button(title: str, icon: str, chosen: bool) -> bool:
    corner, title = imgui.get_cursor_screen_pos(), literal(title)
    imgui.push_style_color(imgui.Col_.button, imgui.get_color_u32(imgui.Col_.header) if chosen else 0)
    clicked = imgui.button(f"##{title}", ImVec2(*_BUTTON))
    imgui.pop_style_color()
    lit = imgui.Col_.check_mark if chosen else imgui.Col_.text if imgui.is_item_hovered() else imgui.Col_.text_disabled
    for text, size, top in ((icon, 19, 6), (title, 12, 29)):
        imgui.push_font(None, size)
        shown = text if imgui.calc_text_size(text).x <= _BUTTON[0] - 6 else text.split()[0][:10]
        place = ImVec2(corner.x + round((_BUTTON[0] - imgui.calc_text_size(shown).x) / 2), corner.y + top)
        imgui.get_window_draw_list().add_text(place, imgui.get_color_u32(lit), shown)
        imgui.pop_font()
    return clicked
