"""The bar along the top: play and pause, the timeline, speed, and undo."""

import math

from imgui_bundle import ImVec2, imgui
from imgui_bundle.immapp import icons_fontawesome_6 as icons

from gravwell.components.base.dimensions import TIME
from gravwell.engine.astro.units import Units, describe
from gravwell.engine.ecs.system import FrameSystem, Phase
from gravwell.engine.window.bindings import hint
from gravwell.engine.window.film import Film
from gravwell.engine.window.frame import WindowFrame
from gravwell.engine.window.journey import Journey, time_at
from gravwell.engine.window.layout import BAR_HEIGHT, FIXED, MARGIN
from gravwell.engine.window.timeline_axis import TimelineAxis
from gravwell.systems.ui.panels.date_box import date_box
from gravwell.systems.ui.tools.filming import length_of
from gravwell.systems.ui.widgets import basic
from gravwell.systems.ui.widgets.clock import Times, pace_text, speed_text
from gravwell.systems.ui.widgets.theme import tone

_BUTTON, _HEIGHT = 30.0, 28.0
_TITLE, _SHORT_TITLE, _RECORDING, _STOP = 170.0, 120.0, 70.0, 48.0  # widths, like the next
_DATE, _CLOCK, _SPEED, _PACE = 168.0, 104.0, 92.0, 160.0
_PACE_FROM, _TITLE_FROM, _BOTH_FROM = 760, 900, 1150  # pixels of window
_PATIENCE_SECONDS = 0.3  # before the timeline gives way to the progress towards a date
_MOST_MARKS = 100
_SNAP_PIXELS = 2.0
_KEEPING_UP = 0.85


class TimeBar(FrameSystem):
    phase = Phase.UI

    _sought: float | None = None
    """The time that the timeline is being dragged to."""
    _set_out_at: float = 0.0

    def process(self, frame: WindowFrame) -> None:
        asked = frame.input.pressed("date")
        frame.layout.hidden &= not asked
        if frame.layout.hidden:
            return
        session, width = frame.session, imgui.get_io().display_size.x - 2 * MARGIN
        imgui.set_next_window_pos(ImVec2(MARGIN, MARGIN))
        imgui.set_next_window_size(ImVec2(width, BAR_HEIGHT))
        imgui.push_style_var(imgui.StyleVar_.window_padding, ImVec2(8, 6))
        imgui.begin(
            "##time bar", flags=FIXED | imgui.WindowFlags_.no_scrollbar | imgui.WindowFlags_.no_scroll_with_mouse
        )
        imgui.pop_style_var()
        imgui.push_style_var(imgui.StyleVar_.frame_padding, ImVec2(0, 6.5))
        imgui.push_style_var(imgui.StyleVar_.item_spacing, ImVec2(2, 4))
        snapshot = frame.snapshot
        date = Times.of(snapshot).date(snapshot.time, snapshot.units)
        units = snapshot.units if width > _PACE_FROM else None
        time = f"t = {describe(snapshot.time, TIME, snapshot.units)}"
        both = bool(date) and width > _BOTH_FROM
        if session.film:
            _recording(frame, session.film)
        elif width > _TITLE_FROM:
            self._title(frame, _TITLE if both or not date else _SHORT_TITLE)
        _icon(frame, "reset", icons.ICON_FA_BACKWARD_FAST)
        _icon(frame, "step_back", icons.ICON_FA_BACKWARD_STEP, snapshot.ticks > session.status.first_tick)
        _icon(frame, "pause", icons.ICON_FA_PLAY if session.playback.paused else icons.ICON_FA_PAUSE, chosen=True)
        _icon(frame, "step", icons.ICON_FA_FORWARD_STEP)
        clock = _DATE if date else _CLOCK
        rest = clock + _CLOCK * both + (_PACE if units else _SPEED) + 5 * _BUTTON + 28
        journey = session.status.journey
        self._set_out_at = self._set_out_at if journey and self._sought is None else frame.clock
        if journey and frame.clock - self._set_out_at > _PATIENCE_SECONDS:
            _progress(frame, journey, imgui.get_content_region_avail().x - rest)
        else:
            self._timeline(frame, imgui.get_content_region_avail().x - rest)
        clicked, middle = _clock(frame, date or time, clock)
        if both:
            _centered(time, _CLOCK - 2)
            imgui.same_line()
        _icon(frame, "slower", icons.ICON_FA_MINUS)
        _speed(frame, units)
        _icon(frame, "faster", icons.ICON_FA_PLUS)
        imgui.same_line(spacing=12)
        for action, icon in (("undo", icons.ICON_FA_ROTATE_LEFT), ("redo", icons.ICON_FA_ROTATE_RIGHT)):
            what = getattr(session.status, action)
            if what or action == "undo":
                _icon(frame, action, icon, what is not None, about=f"{hint(action)}: {what}" if what else None)
            else:
                imgui.dummy(ImVec2(_BUTTON, 0))
                imgui.same_line()
        _icon(frame, "help", icons.ICON_FA_QUESTION)
        imgui.pop_style_var(2)
        date_box(frame, clicked or asked, middle)
        imgui.end()

    def _title(self, frame: WindowFrame, width: float) -> None:
        info = frame.snapshot.info
        imgui.set_cursor_pos_x(14)
        imgui.align_text_to_frame_padding()
        with basic.font(bold=True):
            imgui.text_unformatted(basic.shortened(frame.session.title, width))
        basic.tip(": ".join(filter(None, (info.name, info.description))))
        imgui.same_line(spacing=16)

    def _timeline(self, frame: WindowFrame, width: float) -> None:
        session, status = frame.session, frame.session.status
        imgui.invisible_button("##timeline", ImVec2(max(width, 30), imgui.get_frame_height()))
        low, high = imgui.get_item_rect_min(), imgui.get_item_rect_max()
        left, length, y = low.x + 12, high.x - low.x - 24, round((low.y + high.y) / 2)
        axis = TimelineAxis(status)
        if not imgui.is_item_active():
            self._sought = None
        else:
            share = (imgui.get_mouse_pos().x - left) / length
            tick = axis.tick_for(share, _SNAP_PIXELS / length)
            time = axis.time_at(share) if tick is None else time_at(status.clocks, tick)
            if time != self._sought:
                self._sought = time
                session.go_to(time) if tick is None else session.seek(tick)
        basic.tip("Drag to rewind. You can save or edit from any moment. Marks are edits and collisions.")

        def at(time: float) -> float:
            return left + length * axis.share_at(time)

        canvas, snapshot = imgui.get_window_draw_list(), frame.snapshot
        accent, now = imgui.get_color_u32(imgui.Col_.check_mark), at(snapshot.time)
        track = imgui.get_color_u32(imgui.Col_.frame_bg_active)
        canvas.add_rect_filled(ImVec2(left, y - 2), ImVec2(left + length, y + 2), track, 2)
        canvas.add_rect_filled(ImVec2(left, y - 2), ImVec2(now, y + 2), imgui.get_color_u32(accent, 0.6), 2)
        events = snapshot.events[:: len(snapshot.events) // _MOST_MARKS + 1]
        for marked, color, top in ((status.clocks[1:][-_MOST_MARKS:], "ink", y - 9), (events, "warning", y + 4)):
            mark = imgui.get_color_u32(tone(frame, color, 0.8))
            for x in {round(at(one.time)) for one in marked}:
                canvas.add_rect_filled(ImVec2(x - 1, top), ImVec2(x + 1, top + 5), mark)
        goal = session.playback.goal
        heading = snapshot.time if goal is None else time_at(status.clocks, goal)
        canvas.add_circle_filled(ImVec2(at(heading if self._sought is None else self._sought), y), 6, accent)
        imgui.same_line()


def _icon(
    frame: WindowFrame, action: str, icon: str, enabled: bool = True, chosen: bool = False, about: str | None = None
) -> None:
    if basic.button(f"{icon}###{action}", _BUTTON, chosen, enabled, flat=True):
        frame.input.requested.add(action)
    basic.tip(about or hint(action))
    imgui.same_line()


def _clock(frame: WindowFrame, text: str, width: float) -> tuple[bool, float]:
    """Returns whether it was clicked, and where its middle is."""
    clicked = basic.button(f"{text}###date", width, flat=True)
    basic.tip(hint("date"))
    middle = imgui.get_item_rect_min().x + width / 2
    imgui.same_line()
    return clicked, middle


def _speed(frame: WindowFrame, units: Units | None) -> None:
    """What is achieved, when that falls short. With units it is the time that passes."""
    playback, dt, tick_rate = frame.session.playback, frame.snapshot.dt, frame.visuals.tick_rate
    asked, achieved = playback.rate(tick_rate), playback.achieved
    is_short = playback.running and not playback.filming and 0 < achieved < _KEEPING_UP * asked
    text = speed_text(asked / tick_rate)
    about = f"The speed is {text}." + " This is as fast as the computer can go." * is_short
    if units and (is_short or math.isfinite(asked)):
        text = f"{text} ({pace_text(achieved * dt, units)})" if is_short else pace_text(asked * dt, units)
    elif is_short:
        text += f" ({speed_text(achieved / tick_rate)})"
    width = _PACE if units else _SPEED
    with basic.font(0 if imgui.calc_text_size(text).x < width else 12):
        _centered(text, width)
    basic.tip(about)
    imgui.same_line()


def _recording(frame: WindowFrame, film: Film) -> None:
    imgui.push_style_color(imgui.Col_.text, tone(frame, "error"))
    if basic.button(f"{icons.ICON_FA_STOP}  {length_of(film)}###stop recording", _RECORDING, enabled=film.is_recording):
        frame.input.requested.add("record")
    imgui.pop_style_color()
    basic.tip(f"Recording {film.path.name}. Click, or press F9, to stop.")
    imgui.same_line()


def _progress(frame: WindowFrame, journey: Journey, width: float) -> None:
    snapshot = frame.snapshot
    done = min(max((snapshot.time - journey.start) / (journey.end - journey.start or 1), 0), 1)
    when = Times.of(snapshot).written(journey.end, snapshot.units)
    texts = f"Going to {when}: {done:.0%}", f"To {' '.join(when.split()[:3])}: {done:.0%}"
    width = max(width - _STOP - 6, 1)
    corner, height = imgui.get_cursor_screen_pos(), imgui.get_frame_height()
    for share, color in (1, imgui.Col_.frame_bg), (done, imgui.Col_.header):
        end = ImVec2(corner.x + share * width, corner.y + height)
        imgui.get_window_draw_list().add_rect_filled(corner, end, imgui.get_color_u32(color), 5)
    _centered(next((text for text in texts if imgui.calc_text_size(text).x < width), f"{done:.0%}"), width)
    imgui.same_line(spacing=6)
    if basic.button("Stop", _STOP):
        frame.session.pause()
    imgui.same_line()


def _centered(text: str, width: float) -> None:
    corner, size = imgui.get_cursor_screen_pos(), imgui.calc_text_size(text)
    imgui.begin_group()
    imgui.dummy(ImVec2(width, _HEIGHT))
    imgui.set_cursor_screen_pos(
        ImVec2(corner.x + round((width - size.x) / 2), corner.y + round((_HEIGHT - size.y) / 2))
    )
    imgui.text_unformatted(basic.shortened(text, width))
    imgui.end_group()
