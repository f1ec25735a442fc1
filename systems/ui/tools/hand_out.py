"""Gives a run a title and instructions, and saves it as one file for a class."""

import re
from dataclasses import dataclass
from functools import partial

from imgui_bundle import ImVec2, imgui

from gravwell.engine.ecs.system import FrameSystem, Phase
from gravwell.engine.io.plugins.trust import BUILT_IN_SCENES
from gravwell.engine.io.saves.suffix import SAVE_SUFFIX
from gravwell.engine.io.scene.lessons import begin_lesson
from gravwell.engine.io.world import World
from gravwell.engine.window.frame import WindowFrame
from gravwell.engine.window.gui import want_fonts
from gravwell.engine.window.input import FRAMES_TO_FOCUS
from gravwell.engine.window.notices import Dialog
from gravwell.engine.world.lesson import LONGEST_TEXT, Step
from gravwell.engine.world.view import TICK_RATES
from gravwell.systems.ui.tools.files import Proceed, write_file
from gravwell.systems.ui.widgets import basic
from gravwell.systems.ui.widgets.file_chooser import free_path
from gravwell.systems.ui.widgets.theme import tone

_LONGEST_NAME = 60  # letters
_ONWARD = imgui.Key.tab, imgui.Key.enter
_WRAPPING = getattr(imgui.InputTextFlags_, "word_wrap", 0)  # Intel Macs have an older ImGui


@dataclass
class Draft:
    """It outlasts the dialog, so that Cancel loses no typing."""

    title: str = ""
    text: str = ""
    problem: str = ""
    age: int = 0
    """In frames."""


class HandOut(FrameSystem):
    phase = Phase.INPUT

    def process(self, frame: WindowFrame) -> None:
        if frame.input.pressed("hand_out") and frame.session.has_scene:
            draft, info = frame.session.resource(Draft), frame.snapshot.info
            draft.title = draft.title or (info.name if info.lesson else frame.session.title)
            if info.lesson and len(info.lesson.steps) == 1:
                draft.text = draft.text or info.lesson.steps[0].text
            _ask(frame, "")


def _ask(frame: WindowFrame, problem: str) -> None:
    draft, lesson = frame.session.resource(Draft), frame.snapshot.info.lesson
    draft.problem, draft.age = problem, 0
    lines = ["The file opens paused at this moment, with this view and this pace, and your words beside it."]
    if lesson and len(lesson.steps) > 1:
        lines.append(f"They replace this lesson's {len(lesson.steps)} steps. To hand those out, cancel and use Save.")
    if plugins := [file.name for file in frame.snapshot.registry.plugin_files if BUILT_IN_SCENES not in file.parents]:
        lines.append(f"A save holds no code, so hand out {', '.join(plugins)} with it.")
    answers: dict[str, Proceed] = {"Save…": partial(_save, frame), "Cancel": lambda: None}
    frame.session.dialog = Dialog("Hand out as a lesson", " ".join(lines), answers, _fields, width=540)


def _fields(frame: WindowFrame) -> None:
    draft = frame.session.resource(Draft)
    want_fonts(draft.title + draft.text)
    draft.age += 1
    frame.input.focusing |= draft.age <= FRAMES_TO_FOCUS
    basic.heading("Title")
    if draft.age == 2:  # a new dialog is measured, unseen, in its first frame
        imgui.set_keyboard_focus_here()
    imgui.set_next_item_width(-imgui.FLT_MIN)
    draft.title = imgui.input_text("##title", draft.title, imgui.InputTextFlags_.auto_select_all)[1]
    moves_on = (imgui.is_item_active() or imgui.is_item_deactivated()) and any(map(imgui.is_key_pressed, _ONWARD))
    basic.heading("Instructions")
    if moves_on:
        imgui.set_keyboard_focus_here()
        draft.age = 2
    size = ImVec2(-imgui.FLT_MIN, min(180, max(imgui.get_io().display_size.y - 300, 50)))
    text = imgui.input_text_multiline("##instructions", draft.text, size, _WRAPPING)[1]
    if not imgui.is_key_pressed(imgui.Key.escape):  # with which ImGui would take the typing back
        draft.text = text
    if draft.problem:
        basic.paragraph(draft.problem, tone(frame, "error"))


def _save(frame: WindowFrame) -> None:
    draft = frame.session.resource(Draft)
    title, text = draft.title.strip(), draft.text.strip()
    if not (title and text):
        _ask(frame, "Give it a title and some instructions.")
    elif len(text) > LONGEST_TEXT:
        _ask(frame, f"The instructions have {len(text):,} letters, and may have {LONGEST_TEXT:,}.")
    else:
        frame.session.pause()
        _make_pace_normal(frame)
        frame.edit("make a lesson", partial(_make_lesson, title, text))
        offered = free_path(frame.session, SAVE_SUFFIX, "_".join(re.findall(r"\w+", title.lower()))[:_LONGEST_NAME])
        write_file(frame, "Save the lesson", (SAVE_SUFFIX,), World.save, None, offered)


def _make_pace_normal(frame: WindowFrame) -> None:
    """Each step of a lesson plays at 1x."""
    playback, visuals = frame.session.playback, frame.visuals
    visuals.tick_rate = min(max(playback.rate(visuals.tick_rate), TICK_RATES[0]), TICK_RATES[1])
    playback.speed = 1.0


def _make_lesson(title: str, text: str, world: World) -> None:
    world.info = world.info.model_copy(update={"name": title})
    begin_lesson(world, [Step(text=text)], place=0)
