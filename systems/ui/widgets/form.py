"""Rows of a label and a control. Each is given a value, and a function to call with a new one."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from imgui_bundle import ImVec2, imgui

from gravwell.components.base.fields import Rgb
from gravwell.engine.errors import SceneError
from gravwell.engine.io.world import World
from gravwell.engine.window.frame import WindowFrame
from gravwell.engine.window.input import FRAMES_TO_FOCUS
from gravwell.systems.ui.widgets import basic
from gravwell.systems.ui.widgets.scales import Scale

Assign = Callable[[Any], object]

_DRAG_PIXELS = 3.0


@dataclass
class _Typing:
    text: str
    first_text: str
    opened_in: int
    seen_in: int
    """Both are ImGui frames."""
    shown: float = 0.0
    """The number that the field held, whose unit a plain number takes."""


@dataclass
class _Hand:
    """What is being done to the controls. The snapshot lags behind it."""

    gesture: Hashable = None
    start: float = 0.0
    dragged_to: float | None = None
    typing: dict[int, _Typing] = field(default_factory=dict)
    """By ImGui's id. There are two while a click leaves one field for another."""

    def begin_typing(self, name: str, text: str, shown: float = 0.0) -> _Typing:
        now = imgui.get_frame_count()
        self.typing[imgui.get_id(name)] = typing = _Typing(text, text, now, now, shown)
        return typing

    def typing_in(self, name: str) -> _Typing | None:
        """It is forgotten unless it is asked for in every frame."""
        now = imgui.get_frame_count()
        self.typing = {key: typing for key, typing in self.typing.items() if typing.seen_in >= now - 1}
        if typing := self.typing.get(imgui.get_id(name)):
            typing.seen_in = now
        return typing

    def end_typing(self, name: str) -> None:
        del self.typing[imgui.get_id(name)]


class Form:
    def __init__(self, frame: WindowFrame) -> None:
        self.frame, self.units = frame, frame.snapshot.units
        self._hand = frame.session.resource(_Hand)

    def edit(self, what: str, change: Callable[[World, Any], object]) -> Assign:
        """An `assign` that changes the world. All of one drag is undone together."""

        def assign(value: Any) -> None:
            gesture = self._hand.gesture if imgui.is_mouse_down(0) else None
            self.frame.session.edit(f"change {what}", lambda world: change(world, value), gesture)

        return assign

    def toggle(self, name: str, value: bool, assign: Assign, explanation: str | None = None) -> None:
        basic.label(name, explanation)
        if imgui.checkbox(f"##{name}", value)[0]:
            self._give(name, assign, lambda: not value)

    def choice(
        self,
        name: str,
        value: Any,
        choices: Mapping[Any, str],
        assign: Assign,
        explanation: str | None = None,
        search: bool = False,
    ) -> None:
        basic.label(name, explanation)
        if (place := basic.menu(name, choices.get(value, str(value)), list(choices.values()), search)) is not None:
            self._give(name, assign, lambda: list(choices)[place])

    def color(self, name: str, value: Rgb | None, assign: Assign, optional: bool = True) -> None:
        basic.label(name)
        flags = imgui.ColorEditFlags_.no_inputs | imgui.ColorEditFlags_.no_options
        changed, chosen = imgui.color_edit3(f"##{name}", list(value or (0.6, 0.6, 0.6)), flags)
        if imgui.is_item_activated():
            self._hand.gesture = object()
        if changed:
            self._give(name, assign, lambda: tuple(min(max(float(part), 0.0), 1.0) for part in chosen))
        if optional:
            imgui.same_line()
            if basic.button(f"Automatic##{name}", basic.share(1), chosen=value is None):
                assign(None)

    def text(self, name: str, value: str, assign: Assign, explanation: str | None = None, hint: str = "") -> None:
        """It is assigned on Enter, or on leaving the field."""
        basic.label(name, explanation)
        typing = self._hand.typing_in(name)
        text = basic.text_field(f"##{name}", hint, typing.text if typing else value, is_typing=bool(typing))
        if imgui.is_item_active():
            (typing or self._hand.begin_typing(name, value)).text = text
        elif typing:
            self._hand.end_typing(name)
            if text != typing.first_text:
                self._give(name, assign, lambda: text)

    def number(
        self,
        name: str,
        value: float | None,
        scale: Scale,
        assign: Assign,
        explanation: str | None = None,
        blank: str = "",
    ) -> None:
        """Drag it, or click and type. With a word for `blank`, that word or no text means None."""
        basic.label(name, explanation)
        self._number(name, value, scale, assign, basic.share(1), blank)

    def vector(self, name: str, value: Sequence[float], scale: Scale, assign: Callable[[int, float], object]) -> None:
        """`assign` gets the axis too, since the other two may have moved on."""
        imgui.text_disabled(name)
        self.numbers([f"{name} {axis}" for axis in "xyz"], value, [scale] * 3, [partial(assign, k) for k in range(3)])

    def numbers(
        self, names: Sequence[str], values: Sequence[float], scales: Sequence[Scale], assigns: Sequence[Assign]
    ) -> None:
        """Side by side, with no labels."""
        numbers = list(zip(names, values, scales, assigns, strict=True))
        with basic.font(13):
            for (name, value, scale, assign), width in basic.side_by_side(numbers):
                self._number(name, float(value), scale, assign, width, "")

    def _number(self, name: str, value: float | None, scale: Scale, assign: Assign, width: float, blank: str) -> None:
        hand = self._hand
        if typing := hand.typing_in(name):
            if self._type(name, typing, width):
                text, shown = typing.text, typing.shown
                empty = blank and text.strip().lower() in ("", blank)
                self._give(name, assign, lambda: None if empty else scale.read(text, shown, self.units))
            return
        released = imgui.button(f"##{name}", ImVec2(width, 0))
        if imgui.is_item_activated():
            hand.gesture, hand.start, hand.dragged_to = object(), value or 0.0, None
        if released and hand.dragged_to is None:
            hand.begin_typing(name, "" if value is None else scale.for_typing(value, self.units), value or 0.0)
            self.frame.input.focusing = True
        elif imgui.is_item_active() and imgui.is_mouse_dragging(0, _DRAG_PIXELS):
            value = scale.dragged(hand.start, imgui.get_mouse_drag_delta(0, _DRAG_PIXELS).x / width)
            if value != hand.dragged_to:
                hand.dragged_to = value
                self._give(name, assign, lambda: value)
        basic.tip("Drag, or click to type")
        _paint_number(blank if value is None else scale.written(value, self.units), value, scale)

    def _type(self, name: str, typing: _Typing, width: float) -> bool:
        """Returns whether it has just been finished, with another text."""
        age = typing.seen_in - typing.opened_in
        if age == 1:
            imgui.set_keyboard_focus_here()
        imgui.set_next_item_width(width)
        _, typing.text = imgui.input_text(f"##{name} typed", typing.text, imgui.InputTextFlags_.auto_select_all)
        opening = age < FRAMES_TO_FOCUS and not (imgui.is_item_active() and imgui.get_io().want_text_input)
        self.frame.input.focusing |= opening
        if opening or imgui.is_item_active():
            return False
        self._hand.end_typing(name)
        return typing.text != typing.first_text

    def _give(self, name: str, assign: Assign, value: Callable[[], Any]) -> None:
        try:
            assign(value())
        except SceneError as error:
            self.frame.session.notices.say(f"{name}: {error}", "warning", "form")


def _paint_number(text: str, value: float | None, scale: Scale) -> None:
    canvas, low, high = imgui.get_window_draw_list(), imgui.get_item_rect_min(), imgui.get_item_rect_max()
    text = basic.shortened(text, high.x - low.x - 2)
    size = imgui.calc_text_size(text)
    place = ImVec2(round((low.x + high.x - size.x) / 2), round((low.y + high.y - size.y) / 2))
    if scale.is_slider and value is not None:
        x = round(low.x + 4 + (high.x - low.x - 8) * scale.fraction(value))
        canvas.add_rect_filled(low, ImVec2(x + 1, high.y), imgui.get_color_u32(imgui.Col_.header), 4)
        top = high.y - 4 if place.x - 3 < x < place.x + size.x + 3 else low.y  # clear of the text
        canvas.add_rect_filled(ImVec2(x - 1, top), ImVec2(x + 2, high.y), imgui.get_color_u32(imgui.Col_.slider_grab))
    elif place.x - low.x > 24:
        color, y = imgui.get_color_u32(imgui.Col_.text_disabled, 0.55), (low.y + high.y) / 2
        for tip, base in ((low.x + 7, low.x + 11), (high.x - 7, high.x - 11)):
            canvas.add_triangle_filled(
                ImVec2(tip, y), ImVec2(base, y + base - tip), ImVec2(base, y - base + tip), color
            )
    canvas.add_text(place, imgui.get_color_u32(imgui.Col_.text_disabled if value is None else imgui.Col_.text), text)
