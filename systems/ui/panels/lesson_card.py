"""The card that shows a lesson's step, with its question and the buttons that lead on."""

from imgui_bundle import ImVec2, imgui
from imgui_bundle.immapp import icons_fontawesome_6 as icons

from gravwell.engine.ecs.system import FrameSystem, Phase
from gravwell.engine.io.scene.lessons import spans_of
from gravwell.engine.io.world import World
from gravwell.engine.window.bindings import hint
from gravwell.engine.window.frame import WindowFrame
from gravwell.engine.window.gui import literal
from gravwell.engine.window.layout import BELOW_BAR, FITTED, MARGIN
from gravwell.engine.world.lesson import Lesson, Step
from gravwell.systems.ui.tools.lesson_guide import Progress
from gravwell.systems.ui.widgets import basic
from gravwell.systems.ui.widgets.theme import tone

_WIDTH, _NARROWEST = 330.0, 200.0
_SHARE = 0.25  # of the window's width, at most, so that large text leaves the same part of the picture clear
_TEXT = 16.0
_ICON = 24.0
_SCROLL_SECONDS = 0.5


class LessonCard(FrameSystem):
    phase = Phase.UI

    _folded: bool = False
    _seen: object = None

    def process(self, frame: WindowFrame) -> None:
        lesson, progress = frame.snapshot.info.lesson, frame.session.resource(Progress)
        if lesson is None or frame.layout.hidden or not frame.session.has_scene:
            return
        place = min(lesson.place or 0, len(lesson.steps) - 1)
        if (lesson.steps, place) != self._seen:
            self._seen, self._folded = (lesson.steps, place), False
        (left, right), opened = frame.layout.free_span(), frame.layout.open
        width = max(min(_WIDTH, right - left, round(_SHARE * imgui.get_io().display_size.x)), _NARROWEST)
        imgui.set_next_window_pos(ImVec2(right - width if opened["left"] and not opened["right"] else left, BELOW_BAR))
        imgui.set_next_window_size_constraints(ImVec2(width, 0), ImVec2(width, imgui.FLT_MAX))
        imgui.begin("##lesson", flags=FITTED | imgui.WindowFlags_.no_scrollbar)
        with basic.scope("lesson"):
            self._heading(frame)
            if len(lesson.steps) > 1 or not self._folded:
                _buttons(frame, lesson, place, progress)  # above the text, so that they stay under the pointer
            if not self._folded:
                room = imgui.get_io().display_size.y - imgui.get_cursor_screen_pos().y - 2.5 * MARGIN
                imgui.set_next_window_size_constraints(ImVec2(0, 0), ImVec2(imgui.FLT_MAX, max(room, 40)))
                imgui.begin_child(f"step {place}", ImVec2(0, 0), imgui.ChildFlags_.auto_resize_y)
                _step(frame, lesson.steps[place], place, progress)
                if frame.clock - progress.picked_at < _SCROLL_SECONDS:  # the reply may be below the edge
                    imgui.set_scroll_here_y(1)
                imgui.end_child()
        imgui.end()

    def _heading(self, frame: WindowFrame) -> None:
        corner, width = imgui.get_cursor_pos(), imgui.get_content_region_avail().x
        imgui.set_cursor_pos(ImVec2(corner.x + width - 2 * _ICON, corner.y - 2))
        arrow = icons.ICON_FA_CHEVRON_DOWN if self._folded else icons.ICON_FA_CHEVRON_UP
        self._folded ^= basic.button(f"{arrow}###fold", _ICON, flat=True)
        basic.tip("Show the text" if self._folded else "Hide the text")
        imgui.same_line(spacing=0)
        if basic.button(f"{icons.ICON_FA_XMARK}###leave", _ICON, flat=True):
            frame.edit("leave the lesson", _leave)
            frame.session.notices.say("You have left the lesson. Ctrl+Z brings it back.", topic="undo")
        basic.tip("Leave the lesson, and keep the run")
        imgui.set_cursor_pos(corner)
        imgui.push_text_wrap_pos(corner.x + width - 2 * _ICON - 4)
        with basic.font(_TEXT, bold=True):
            imgui.text_unformatted(literal(frame.snapshot.info.name[:200]))
        imgui.pop_text_wrap_pos()
        imgui.spacing()


def _leave(world: World) -> None:
    world.info = world.info.model_copy(update={"lesson": None})


def _buttons(frame: WindowFrame, lesson: Lesson, place: int, progress: Progress) -> None:
    (start, end), count = spans_of(lesson)[place], len(lesson.steps)
    is_waiting = (
        end > start and frame.session.playback.paused and frame.snapshot.ticks <= frame.session.status.first_tick
    )
    again = ("pause", "Play") if is_waiting else ("reset", "Replay" if end > start else "Start again")
    row = [("previous_step", "Back"), again, ("next_step", "Next")] if count > 1 else [again]
    for (action, text), width in basic.side_by_side(row):
        enabled = {"previous_step": place > 0, "next_step": place < count - 1}.get(action, True)
        if basic.button(text, width, chosen=action == "next_step" and enabled, enabled=enabled):
            frame.input.requested.add(action)
        if enabled:
            basic.tip("Put this step back as it began (Ctrl+R)" if action == "reset" else hint(action))
    if progress.wanted not in (None, place):
        basic.note(f"Going to step {(progress.wanted or 0) + 1}… Space stops.")
    elif count > 1:
        basic.note(f"Step {place + 1} of {count}")


def _step(frame: WindowFrame, step: Step, place: int, progress: Progress) -> None:
    if step.title:
        with basic.font(18, bold=True):
            basic.paragraph(step.title)
    with basic.font(_TEXT):
        _paragraphs(step.text)
        if not step.question:
            return
        with basic.font(_TEXT, bold=True):
            basic.paragraph(step.question.strip(), tone(frame, "accent"))
        for number, choice in enumerate(step.choices):
            color = "good" if choice == step.answer else "error"
            if _choice(frame, number, choice, color if progress.picks.get(place) == choice else None):
                progress.picks[place], progress.picked_at = choice, frame.clock
        is_hidden = not step.choices and (step.answer or step.explanation) and place not in progress.picks
        if is_hidden and basic.button("Show the answer"):
            progress.picks[place], progress.picked_at = step.answer, frame.clock
        if (pick := progress.picks.get(place)) is None:
            return
        if step.choices:
            is_right = pick == step.answer
            basic.paragraph(
                "Right." if is_right else "Not that one. Try again.", tone(frame, "good" if is_right else "error")
            )
        if pick == step.answer:
            _paragraphs(step.explanation if step.choices else f"{step.answer}\n{step.explanation}")


def _paragraphs(text: str) -> None:
    for paragraph in filter(str.strip, text.splitlines()):
        basic.paragraph(paragraph)
        imgui.spacing()


def _choice(frame: WindowFrame, number: int, text: str, color: str | None) -> bool:
    """A button whose text wraps."""
    corner, width, padding = imgui.get_cursor_screen_pos(), imgui.get_content_region_avail().x, ImVec2(9, 5)
    text, wrap = literal(text[:500]), width - 2 * padding.x
    for part in (imgui.Col_.button, imgui.Col_.button_hovered):
        imgui.push_style_color(part, tone(frame, color, 0.28) if color else imgui.get_style_color_vec4(part))
    height = imgui.calc_text_size(text, wrap_width=wrap).y + 2 * padding.y
    clicked = imgui.button(f"##choice {number + 1}", ImVec2(width, height))
    imgui.pop_style_color(2)
    ink, place = imgui.get_color_u32(imgui.Col_.text), ImVec2(corner.x + padding.x, corner.y + padding.y)
    imgui.get_window_draw_list().add_text(imgui.get_font(), imgui.get_font_size(), place, ink, text, wrap_width=wrap)
    return clicked
