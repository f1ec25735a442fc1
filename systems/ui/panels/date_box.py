"""What drops from the clock in the bar: a field for a date or a time, and buttons that move it."""

from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC

from imgui_bundle import imgui

from gravwell.components.base.dimensions import TIME
from gravwell.engine.astro.dates import calendar_of
from gravwell.engine.astro.units import describe, quantity
from gravwell.engine.errors import SceneError
from gravwell.engine.window.frame import WindowFrame
from gravwell.systems.ui.widgets import basic
from gravwell.systems.ui.widgets.clock import Times
from gravwell.systems.ui.widgets.search import is_entered
from gravwell.systems.ui.widgets.theme import tone

_WIDTH = 350.0
_MINUS = "\N{MINUS SIGN}"
_STEPS = f"{_MINUS}1 day", f"{_MINUS}1 hour", "Now", "+1 hour", "+1 day"


@dataclass
class _Entry:
    text: str = ""
    is_typing: bool = False
    problem: str = ""


def date_box(frame: WindowFrame, opening: bool, middle: float) -> None:
    entry = frame.session.resource(_Entry)
    if opening:
        entry.problem, entry.is_typing = "", False
        imgui.open_popup("##date")
    if basic.begin_below_bar("##date", middle, _WIDTH):
        try:
            _contents(frame, entry)
        except SceneError as error:
            entry.problem = str(error)
        imgui.end_popup()


def _contents(frame: WindowFrame, entry: _Entry) -> None:
    snapshot, times = frame.snapshot, Times.of(frame.snapshot)
    has_date = times.epoch is not None
    if imgui.is_window_appearing() or (
        entry.problem and not imgui.is_any_item_active() and not imgui.is_any_mouse_down()
    ):
        imgui.set_keyboard_focus_here()
    if not (entry.is_typing or entry.problem):
        entry.text = times.for_typing(snapshot.time, snapshot.units)
    imgui.set_next_item_width(-imgui.FLT_MIN)
    entry.text = imgui.input_text("##go to", entry.text, imgui.InputTextFlags_.auto_select_all)[1]
    entry.is_typing, is_done = imgui.is_item_active(), imgui.is_item_deactivated() and is_entered()
    step = basic.buttons(_STEPS) if has_date else None
    if entry.problem:
        basic.paragraph(entry.problem, tone(frame, "error"))
    if has_date:
        basic.note("Type a date such as 29 Dec 2026 18:30, a year, a time of day, or today. Enter goes there.")
        basic.note(_about(frame, times))
    else:
        basic.note("Type a time. Enter goes there.")
    if is_done or step == "Now":
        if (date := times.read_date(step or entry.text, snapshot.time, snapshot.units)) is None:
            frame.session.go_to(times.read(entry.text, snapshot.time, snapshot.units))
        else:
            frame.session.go_to_date(date)
        imgui.close_current_popup()
    elif step:
        journey, entry.problem = frame.session.status.journey, ""
        frame.session.go_to((journey.end if journey else snapshot.time) + quantity(step, TIME, snapshot.units))


def _about(frame: WindowFrame, times: Times) -> str:
    snapshot = frame.snapshot
    date, lines = times.date(snapshot.time, snapshot.units), [f"t = {describe(snapshot.time, TIME, snapshot.units)}."]
    with suppress(OSError, OverflowError, ValueError):  # Windows knows no local time before 1970
        moment = calendar_of(snapshot.info.julian_date_of(snapshot.time, snapshot.units) or 0, date.endswith("UTC"))
        if moment and (local := moment.replace(tzinfo=UTC).astimezone()).utcoffset():
            lines.append(f"In your time zone it is {local:%H:%M}.")
    if date.endswith("TDB"):
        lines.append("TDB is astronomers' time, which nowadays is 69 s ahead of UTC.")
    return " ".join(lines)
