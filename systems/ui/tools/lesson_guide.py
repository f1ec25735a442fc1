"""Takes the window from one step of a lesson to another."""

import math
from dataclasses import dataclass, field
from functools import partial
from time import perf_counter

from gravwell.engine.ecs.system import FrameSystem, Phase
from gravwell.engine.io.scene.lessons import go_to_step, spans_of
from gravwell.engine.io.world import World
from gravwell.engine.window.frame import WindowFrame
from gravwell.engine.window.session import Session
from gravwell.engine.world.lesson import Lesson
from gravwell.engine.world.state import WorldState, capture, restore
from gravwell.engine.world.view import View
from gravwell.systems.ui.tools.orbit_camera import Steering, glide_to

_KEPT_BYTES = 128_000_000
_SLICE_SECONDS = 0.05
_OWN_CHOICES = ("theme",)
"""The visuals that suit a room rather than a lesson. They stay as the user has them, unless a step gives them."""


class _Stopped(Exception):
    pass


@dataclass
class Progress:
    """The main thread's, but for `states` and `entered`."""

    place: int | None = None
    """The step that is shown."""
    wanted: int | None = None
    """One that is being worked out."""
    has_stopped: bool = False
    picks: dict[int, str] = field(default_factory=dict)
    """The answers that have been given or asked for, by step."""
    picked_at: float = -math.inf
    """On the window's clock."""
    start: WorldState | None = None
    states: dict[int, WorldState] = field(default_factory=dict)
    """The starts of the latest steps, which spare Back a run from the very start."""
    entered: tuple[int, int] | None = None
    """The step that was last entered, and the stage's version just after."""


class LessonGuide(FrameSystem):
    phase = Phase.INPUT

    def process(self, frame: WindowFrame) -> None:
        session, pressed, lesson = frame.session, frame.input.pressed, frame.snapshot.info.lesson
        progress = session.resource(Progress)
        if lesson is None or not session.has_scene or session.opening:
            progress.place = None
            return
        last, now = len(lesson.steps) - 1, progress.place if progress.wanted is None else progress.wanted
        if now is None and not progress.has_stopped:
            _close_panels(frame)
        if lesson.place is None:  # it has just been opened, or its file has been edited
            if progress.wanted is None and session.settled and not progress.has_stopped:
                enter(session, min(now or 0, last))
        elif progress.wanted is None and progress.place != lesson.place:
            if progress.place is not None:  # by undo or redo
                _show(frame, _view_of(lesson, lesson.place, frame.view))
                session.playback.pause_at = None
                session.pause()
            now = progress.place = lesson.place
        elif (
            session.playback.pause_at is None and session.playback.paused and session.status.paused and session.settled
        ):
            _stop_at_end(session, lesson)  # again, after a rewind
        now = min(now or 0, last)
        if (turn := pressed("next_step") - pressed("previous_step")) and 0 <= now + turn <= last:
            _close_panels(frame)
            enter(session, now + turn)
        elif pressed("reset"):
            enter(session, now, plays=True)
        elif progress.wanted is not None and pressed("pause"):
            progress.wanted, progress.has_stopped = None, True
        elif pressed("home"):
            glide_to(frame, lesson.view_of(now).camera)


def enter(session: Session, place: int, plays: bool = False) -> None:
    """As one edit, so that undo brings back whatever the student had done. The first step waits for Play."""
    progress = session.resource(Progress)

    def entered(_: None) -> None:
        if progress.wanted != place:
            return
        progress.place, progress.wanted = place, None
        session.resource(Steering).goal.clear()
        session.mouse_captured, session.playback.speed = False, 1.0
        for notice in session.notices.shown:
            if notice.topic == "run" or (notice.level == "note" and notice.topic != "reload"):
                session.notices.dismiss(notice.topic)
        if (lesson := session.snapshot.info.lesson) and _stop_at_end(session, lesson) and (place or plays):
            session.pause(False)

    def failed(error: BaseException) -> None:
        if progress.wanted == place:
            progress.wanted, progress.has_stopped = None, True
        if not isinstance(error, _Stopped):
            session.complain(error)

    progress.wanted, progress.has_stopped = place, False
    session.pause()
    session.select(None)
    session.request(partial(_put_on_stage, session, progress, place), entered, failed)


def _put_on_stage(session: Session, progress: Progress, place: int) -> None:
    """On the simulation thread."""
    stage = session.simulation.stage
    if (lesson := stage.world.info.lesson) is None or place >= len(lesson.steps) or progress.wanted != place:
        raise _Stopped
    if lesson.start is not progress.start:
        progress.start, progress.states, progress.entered = lesson.start, {}, None

    onward = progress.entered == (place - 1, stage.version) and stage.detour is None

    def advance(_: object, ticks: int) -> None:
        world = stage.world
        end, count = world.ticks + ticks, 1
        while world.ticks < end:
            if progress.wanted != place:
                raise _Stopped
            started = perf_counter()
            world.step(min(count, end - world.ticks))
            count *= 4 if perf_counter() - started < _SLICE_SECONDS else 1

    def change(world: World) -> None:
        if (state := progress.states.pop(place, None)) is None:
            go_to_step(world, place, advance, onward)
            state = capture(world)
        progress.states[place] = state
        while sum(kept.nbytes for kept in progress.states.values()) > _KEPT_BYTES:
            del progress.states[next(iter(progress.states))]
        world.schedule.replace_all([])  # new systems forget the scales and exposures that they had settled on
        restore(world, state)

    stage.edit_from_files("start again" if place == lesson.place else f"go to step {place + 1}", change, stage.initial)
    if lesson.place is None:
        stage.undos.pop()
    world, progress.entered = stage.world, (place, stage.version)
    stage.view = world.view = _view_of(lesson, place, stage.view)
    stage.timeline.adopt(stage.timeline.stretches[-1:], world.ticks)
    session.playback.pause_at = None


def _stop_at_end(session: Session, lesson: Lesson) -> bool:
    """Returns whether the step has any way still to go."""
    snapshot = session.snapshot
    if (ticks := round((spans_of(lesson)[lesson.place or 0].end - snapshot.time) / snapshot.dt)) > 0:
        session.playback.pause_at = snapshot.ticks + ticks
    return ticks > 0


def _view_of(lesson: Lesson, place: int, present: View) -> View:
    view, given = lesson.view_of(place), {key for step in lesson.steps for _, key, _ in step.parts_of_view()}
    for key in _OWN_CHOICES:
        if key not in given:
            setattr(view.visuals, key, getattr(present.visuals, key))
    return view


def _close_panels(frame: WindowFrame) -> None:
    frame.layout.open = dict.fromkeys(frame.layout.open)


def _show(frame: WindowFrame, view: View) -> None:
    frame.view.camera, frame.view.visuals = view.camera, view.visuals
    frame.session.resource(Steering).goal.clear()
    frame.forget_camera()
