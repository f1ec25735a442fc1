"""Small pieces that the panels share. Whatever text they are given is shown as it is."""

import textwrap
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from typing import TypeVar

from imgui_bundle import ImVec2, ImVec4, imgui

from gravwell.engine.gfx.reference import reference_to
from gravwell.engine.window.bindings import hint
from gravwell.engine.window.frame import WindowFrame
from gravwell.engine.window.gui import bold_font, literal
from gravwell.engine.window.layout import BELOW_BAR, MARGIN, POPUP
from gravwell.systems.ui.widgets.search import search_list

Item = TypeVar("Item")

_LABEL_SHARE = 0.4
_SEARCH_FROM = 9  # choices
_SPELLED = {"color": "colour", "fov": "field of view", "min": "minimum"}


def words(name: str) -> str:
    """`grid_depth` as `Grid depth`. A symbol such as `c` keeps its case."""
    name = " ".join(_SPELLED.get(word, word) for word in name.split("_"))
    return name if len(name) < 2 else name[0].upper() + name[1:]


def dim() -> ImVec4:
    return imgui.get_style_color_vec4(imgui.Col_.text_disabled)


def paragraph(text: str, color: ImVec4 | None = None) -> None:
    imgui.push_style_color(imgui.Col_.text, color or imgui.get_style_color_vec4(imgui.Col_.text))
    imgui.text_wrapped(literal(text))
    imgui.pop_style_color()


def note(text: str) -> None:
    with font(14):
        paragraph(text, dim())


def heading(text: str) -> None:
    with font(14, bold=True):
        imgui.separator_text(literal(text))


@contextmanager
def font(size: float = 0, bold: bool = False) -> Iterator[None]:
    imgui.push_font(bold_font() if bold else None, size)
    yield
    imgui.pop_font()


@contextmanager
def scope(name: str) -> Iterator[None]:
    """Tells widgets with the same label apart."""
    imgui.push_id(literal(name))
    yield
    imgui.pop_id()


def tip(text: str | None) -> None:
    """For the last widget."""
    if text and imgui.is_item_hovered(imgui.HoveredFlags_.for_tooltip) and not imgui.is_item_active():
        imgui.set_tooltip(literal(textwrap.fill(text.replace("`", ""), 52)))


def label(text: str, explanation: str | None = None, framed: bool = True) -> None:
    """The left of a row. The next widget fills the right."""
    left, width = imgui.get_cursor_pos_x(), imgui.get_content_region_avail().x
    if framed:
        imgui.align_text_to_frame_padding()
    imgui.text_disabled(shortened(text, width * _LABEL_SHARE - 4))
    tip(explanation or text)
    imgui.same_line(left + round(width * _LABEL_SHARE))
    imgui.set_next_item_width(-imgui.FLT_MIN)


def shortened(text: str, width: float) -> str:
    text = literal(text[:200]).replace("\n", " ")
    while len(text) > 2 and imgui.calc_text_size(text).x > width:
        text = text[:-2] + "…"
    return text


def text_field(key: str, hint: str, text: str, is_typing: bool) -> str:
    """ImGui edits letters in the order that they are stored, so at rest they are drawn over it as they are read."""
    seen = literal(text)
    if is_typing or text.isascii():
        return imgui.input_text_with_hint(key, hint, text)[1]
    ink, padding = imgui.get_color_u32(imgui.Col_.text), imgui.get_style().frame_padding
    imgui.push_style_color(imgui.Col_.text, 0)
    text = imgui.input_text_with_hint(key, hint, text)[1]
    imgui.pop_style_color()
    low, high, canvas = imgui.get_item_rect_min(), imgui.get_item_rect_max(), imgui.get_window_draw_list()
    canvas.push_clip_rect(low, high, True)
    canvas.add_text(ImVec2(low.x + padding.x, low.y + padding.y), ink, seen)
    canvas.pop_clip_rect()
    return text


def reading(name: str, value: str, explanation: str | None = None) -> None:
    """A row that cannot be edited."""
    label(name, explanation, framed=False)
    imgui.text_wrapped(literal(value))


def button(text: str, width: float = 0, chosen: bool = False, enabled: bool = True, flat: bool = False) -> bool:
    fill = imgui.get_color_u32(imgui.Col_.header if chosen else imgui.Col_.button)
    imgui.push_style_color(imgui.Col_.button, 0 if flat and not chosen else fill)
    imgui.push_style_color(imgui.Col_.text, imgui.get_color_u32(imgui.Col_.check_mark if chosen else imgui.Col_.text))
    imgui.begin_disabled(not enabled)
    clicked = imgui.button(text, ImVec2(width, 0))
    imgui.end_disabled()
    imgui.pop_style_color(2)
    return clicked


def share(count: int) -> float:
    """The width of each of so many widgets that fill what is left of a line."""
    return (imgui.get_content_region_avail().x - (count - 1) * imgui.get_style().item_spacing.x) // count


def side_by_side(items: Collection[Item]) -> Iterator[tuple[Item, float]]:
    """Each item, with its share of the line, for the caller to draw one widget."""
    width = share(len(items))
    for number, item in enumerate(items):
        if number:
            imgui.same_line()
        yield item, width


def buttons(texts: Sequence[str], chosen: str | None = None) -> str | None:
    """A line of equal buttons. Returns the one that was clicked."""
    clicked = [text for text, width in side_by_side(texts) if button(text, width, text == chosen)]
    return clicked[0] if clicked else None


def actions(frame: WindowFrame, **texts: str) -> None:
    """A line of buttons that do what keys do, by the names in `bindings.py`."""
    for (action, text), width in side_by_side(texts.items()):
        if button(f"{text}###{action}", width):
            frame.input.requested.add(action)
        tip(hint(action))


def menu(key: str, shown: str, choices: Sequence[str], search: bool = False) -> int | None:
    """A list that drops down. Returns the place of the choice that was made. A long one can always be searched."""
    clicked = None
    if imgui.begin_combo(f"##{key}", literal(shown), imgui.ComboFlags_.height_large):
        if search or len(choices) >= _SEARCH_FROM:
            clicked = search_list(choices, shown)
        else:
            for place, choice in enumerate(choices):
                if imgui.selectable(f"{literal(choice)}##{place}", choice == shown)[0]:
                    clicked = place
        imgui.end_combo()
    return clicked


def begin_below_bar(name: str, middle: float, width: float) -> bool:
    """A popup that hangs from the bar. If it is open, widgets go into it until `imgui.end_popup`."""
    if not imgui.is_popup_open(name):
        return False
    size = imgui.get_io().display_size
    imgui.set_next_window_pos(ImVec2(min(middle - width / 2, size.x - width - MARGIN) // 1, BELOW_BAR))
    imgui.set_next_window_size_constraints(ImVec2(width, 0), ImVec2(width, size.y))
    return imgui.begin_popup(name, POPUP)


def body_menu(frame: WindowFrame, key: str, body: int | None, blank: str = "Choose a body") -> int | None:
    """A list of the named bodies that shows this one. Returns the id of the one that was chosen."""
    names = frame.snapshot.names
    place = menu(key, blank if body is None else reference_to(frame.snapshot, body), list(names.values()), search=True)
    return None if place is None else list(names)[place]
