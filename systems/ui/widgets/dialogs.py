"""Shows the session's question. While that or any list is open, keys are kept from the scene."""

from imgui_bundle import ImVec2, imgui

from gravwell.engine.ecs.system import FrameSystem, Phase
from gravwell.engine.window.frame import WindowFrame
from gravwell.engine.window.input import FRAMES_TO_FOCUS
from gravwell.engine.window.layout import MARGIN, POPUP
from gravwell.engine.window.session import Session
from gravwell.systems.ui.widgets import basic, help


def answer(session: Session, text: str) -> None:
    dialog, session.dialog = session.dialog, None
    if dialog:
        dialog.answers[text]()


def _open_popups() -> int:
    return len(imgui.get_current_context().open_popup_stack)


class DialogKeys(FrameSystem):
    phase = Phase.INPUT

    def process(self, frame: WindowFrame) -> None:
        session, given = frame.session, frame.input
        if (popups := _open_popups()) > imgui.is_popup_open("##dialog"):
            if imgui.is_key_pressed(imgui.Key.escape, repeat=False):  # a search field keeps it from the chords
                imgui.internal.close_popup_to_level(popups - 1, True)
            if given.pressed("quit"):
                imgui.internal.close_popup_to_level(0, True)
                given.requested.add("quit")
            given.chords.clear()
            given.keys_down.clear()
        if session.dialog is None:
            if given.pressed("help"):
                session.dialog = help.dialog()
            return
        session.mouse_captured = False
        is_help = session.dialog.title == help.TITLE
        if is_help and given.pressed("quit"):
            session.dialog = None
            given.requested.add("quit")  # asking has used it up
            return
        if not is_help:
            session.hold()
        if given.pressed("dismiss") or (is_help and given.pressed("help")):
            answer(session, list(session.dialog.answers)[-1])
        given.chords.clear()
        given.keys_down.clear()
        given.dropped.clear()


class DialogBox(FrameSystem):
    phase = Phase.UI

    _popup_age: int = 0
    """In frames."""

    def process(self, frame: WindowFrame) -> None:
        self._show(frame)
        self._popup_age = self._popup_age + 1 if _open_popups() > imgui.is_popup_open("##dialog") else 0
        frame.input.focusing |= 0 < self._popup_age <= FRAMES_TO_FOCUS

    def _show(self, frame: WindowFrame) -> None:
        dialog, size = frame.session.dialog, imgui.get_io().display_size
        if dialog is None:
            if imgui.is_popup_open("##dialog"):
                imgui.internal.close_popup_to_level(0, True)
            return
        if not imgui.is_popup_open("##dialog"):
            imgui.open_popup("##dialog")
        width = min(dialog.width, size.x - 2 * MARGIN)
        imgui.set_next_window_pos(ImVec2(size.x / 2, size.y / 2), pivot=ImVec2(0.5, 0.5))
        imgui.set_next_window_size_constraints(ImVec2(width, 0), ImVec2(width, size.y - 2 * MARGIN))
        imgui.push_style_var(imgui.StyleVar_.window_padding, ImVec2(20, 16))
        shown = imgui.begin_popup_modal("##dialog", flags=POPUP)[0]
        imgui.pop_style_var()
        if not shown:
            return
        with basic.font(18, bold=True):
            basic.paragraph(dialog.title)
        if dialog.text:
            basic.paragraph(dialog.text)
        if dialog.content:
            dialog.content(frame)
        imgui.dummy(ImVec2(0, 4))
        if clicked := basic.buttons(list(dialog.answers), chosen=next(iter(dialog.answers))):
            answer(frame.session, clicked)
        imgui.end_popup()
