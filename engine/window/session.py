"""The main thread's side of an open window: what panels read, and the requests that they make."""

import logging
import sys
import threading
import traceback
from collections import deque
from collections.abc import Callable, Hashable
from concurrent.futures import Future
from functools import partial
from pathlib import Path
from time import monotonic
from typing import Any, TypeVar, cast

from gravwell.engine.errors import SceneError, SimulationError
from gravwell.engine.gfx.reference import heir_of
from gravwell.engine.io.world import World
from gravwell.engine.window import large_text
from gravwell.engine.window.autosave import Autosave
from gravwell.engine.window.consent import ask_trust
from gravwell.engine.window.film import Film
from gravwell.engine.window.jobs import Job
from gravwell.engine.window.journey import tick_at
from gravwell.engine.window.notices import Dialog, Notices
from gravwell.engine.window.prediction import Question
from gravwell.engine.window.recovery import offer_recovery
from gravwell.engine.window.reloading import Watcher, reload
from gravwell.engine.window.simulation import Simulation
from gravwell.engine.window.source import Source

Result = TypeVar("Result")
Resource = TypeVar("Resource")

_MOST_ERRORS = 20
_RESTARTED = "The scene now starts on this date, with every body in its true place. Ctrl+Z goes back."
_LAST_SAVE_SECONDS = 20.0
log = logging.getLogger("gravwell")


class Session:
    """It starts with no scene, and needs no GL. With `autosaves` it keeps unsaved work, and offers it back."""

    def __init__(self, autosaves: bool = False) -> None:
        self.simulation = Simulation(Autosave() if autosaves else None)
        self._will_offer = autosaves
        self.playback = self.simulation.playback
        self.snapshot, self.status, _ = self.simulation.take()
        self.notices = Notices()
        self.errors: deque[str] = deque(maxlen=_MOST_ERRORS)
        """For the event log."""
        self.dialog: Dialog | None = None
        self.opening: str | None = None
        """The name of the scene that is being loaded."""
        self.broken: set[type] = set()
        """Frame systems that have raised. They get a new chance after undo or reset, and a reload makes new ones."""
        self.frame_seconds: dict[type, float] = {}
        self.mouse_captured = self.full_screen = self.finished = False
        self.large_text = large_text.is_chosen()
        self.film: Film | None = None
        self.failure: BaseException | None = None
        """Why the first scene could not be opened."""
        self.saving = 0
        """Files still being written, which the window stays open for."""
        self._outstanding = 0
        self._edit_outstanding = False
        self._held = self._held_again = False
        self._watcher = Watcher(())
        self._resources: dict[type, Any] = {}

    def close(self) -> None:
        """Unless the user has chosen to quit, unsaved work is left for the next window."""
        simulation, autosave = self.simulation, self.simulation.autosave
        if self.film:
            self.film.stop()
        if autosave and not self.finished and self.unsaved:
            kept, deadline = threading.Event(), monotonic() + _LAST_SAVE_SECONDS
            simulation.submit(Job(lambda: autosave.keep(simulation.stage, at_once=True)))
            simulation.submit(Job(kept.set))
            while not kept.wait(0.05) and monotonic() < deadline:
                simulation.take()  # which breaks into a plugin that never returns
        simulation.close()
        if autosave:
            (autosave.discard if self.finished or not self.unsaved else autosave.release)()
        if self.film and (problem := self.film.written.exception()):
            log.error("%s", problem)

    @property
    def settled(self) -> bool:
        """Whether the snapshot shows everything that has been asked for."""
        return not (self._outstanding or self.status.seeking)

    @property
    def unsaved(self) -> bool:
        return self.status.unsaved or self._edit_outstanding

    @property
    def has_scene(self) -> bool:
        return bool(self.status.source.scene)

    @property
    def title(self) -> str:
        """A save goes by the name that the user gave it, unless it is a lesson, which has a title."""
        saved_as, info = self.status.saved_as, self.snapshot.info
        return saved_as.stem if saved_as and not (info.lesson and info.name) else info.name or self.status.source.name

    @property
    def selected(self) -> int | None:
        """The selected body's id, while it exists."""
        body = self.simulation.selected
        return None if body is None or self.snapshot.row_of(body) is None else body

    def select(self, body: int | None) -> None:
        self.simulation.selected = body

    def resource(self, kind: type[Resource]) -> Resource:
        """The one object of a class that the window's systems share, until another scene is opened."""
        if kind not in self._resources:
            self._resources[kind] = kind()
        return cast(Resource, self._resources[kind])

    def update(self) -> None:
        """Once a frame."""
        if self._held and not self._held_again:
            self._held = False
            self.request(partial(setattr, self.playback, "held", False))
        self._held_again = False
        self.snapshot, self.status, finished = self.simulation.take()
        if (lost := self.simulation.selected) is not None and self.selected is None:
            self.select(heir_of(self.snapshot, lost) or lost)
        for job in finished:
            self._outstanding -= job.requested
            self._edit_outstanding &= self._outstanding > 0
            try:
                if job.error is not None:
                    (job.failed or partial(self.complain, topic="" if job.requested else "run"))(job.error)
                elif job.then:
                    job.then(job.result)
            except Exception as error:
                self.complain(error)
        if (autosave := self.simulation.autosave) and (problem := autosave.problem):
            self.notices.say_once(f"Your work could not be saved automatically: {problem}", "warning")
        if self._will_offer and self.has_scene and not self.dialog:
            self._will_offer = False
            offer_recovery(self)
        if self._watcher.files != self.status.files:
            self._watcher = Watcher(self.status.files)
        if self._watcher.changed():
            self._reload(self.status.source)

    def request(
        self,
        work: Callable[[], Result],
        then: Callable[[Result], object] | None = None,
        failed: Callable[[BaseException], object] | None = None,
        key: Hashable = None,
    ) -> None:
        """Have `work` done on the simulation thread, between ticks, and `then` or `failed` called on this one."""
        self._outstanding += self.simulation.submit(Job(work, then, failed, key)) is None

    def edit(
        self,
        label: str,
        change: Callable[[World], Result],
        gesture: Hashable = None,
        then: Callable[[Result], object] | None = None,
        may_skip: bool = True,
    ) -> None:
        """Change the world, undoably. Edits in a row with one `gesture` are undone together.

        If it `may_skip`, one that is still waiting gives way to the next.
        """

        def work() -> Result:
            self.simulation.stop()
            return self.simulation.stage.edit(label, change, gesture)

        self._edit_outstanding = True
        self.request(work, then, key=gesture if may_skip else None)

    def complain(self, error: BaseException, topic: str = "") -> None:
        ours = isinstance(error, SceneError | SimulationError)
        text = str(error) if ours else f"{type(error).__name__}: {error}"
        self.notices.say(f"Paused: {text}" if topic == "run" else text, "error", topic)
        if topic or not ours:
            self.errors.append(text)
            cause = error.__cause__ if ours else error
            for line in "".join(traceback.format_exception(cause) if cause else ()).splitlines():
                print("".join(filter(str.isprintable, line)), file=sys.stderr)
            log.error("%s", text)

    # Time

    def pause(self, paused: bool = True) -> None:
        self.playback.paused = paused
        if not paused:
            self.notices.dismiss("run")
        self.request(self.simulation.stop, key="pause")

    def hold(self) -> None:
        """Stop time, without pausing, for as long as this is called in every frame."""
        if not self._held:
            self.request(partial(setattr, self.playback, "held", True))
        self._held = self._held_again = True

    def step(self, ticks: int) -> None:
        def work() -> None:
            goal, stage = self.playback.goal, self.simulation.stage
            self.simulation.stop()
            present = (stage.shown if ticks < 0 else stage.world).ticks  # from inside a tick, to either of its ends
            self.simulation.seek((present if goal is None or self.status.journey else goal) + ticks)

        self.playback.paused = True
        self.request(work)

    def seek(self, tick: int) -> None:
        self.playback.paused = True
        self.request(partial(self.simulation.seek, tick), key="seek")

    def go_to(self, time: float) -> None:
        """Exactly, and pause. Raises SceneError if it is out of reach."""
        tick_at(self.status.clocks, time)
        self.playback.paused = True
        self.request(partial(self.simulation.go_to, time), key="seek")

    def go_to_date(self, date: float) -> None:
        """A Julian date, in a scene that has an epoch. The real sky begins again on a far one."""

        def arrived(has_restarted: bool) -> None:
            if has_restarted:
                self.notices.say(_RESTARTED, topic="undo")

        self.playback.paused = True
        self.request(partial(self.simulation.go_to_date, date), arrived, key="seek")

    def predict(self, question: Question | None) -> None:
        """The answer grows in `status.prediction`."""
        self.request(partial(self.simulation.predict, question), failed=lambda error: None, key="predict")

    def reset(self) -> None:
        self.notices.dismiss("run")
        self._travel(lambda: self.simulation.stage.reset())

    def undo(self) -> None:
        self._travel(lambda: self.simulation.stage.undo(), partial(self._announce, "Undid", "undo"))

    def redo(self) -> None:
        self._travel(lambda: self.simulation.stage.redo(), partial(self._announce, "Redid", "redo"))

    def _travel(self, work: Callable[[], Result], then: Callable[[Result], object] | None = None) -> None:
        self.request(self.simulation.stop, lambda _: self.broken.clear())
        self.request(partial(setattr, self.playback, "slow_motion", None))
        self.request(work, then)

    def _announce(self, verb: str, noun: str, label: str | None) -> None:
        self.notices.say(f"{verb}: {label}" if label else f"Nothing to {noun}", topic="undo")

    # Files

    def open(self, source: Source) -> None:
        """In place of the present scene, which stays if this one cannot be loaded."""

        def refused(error: BaseException) -> None:
            self.opening = None
            if self.has_scene:
                self.complain(error)
            else:
                self.failure, self.finished = error, True

        self.opening, failed = source.name, partial(ask_trust, self, source, self.open, refused)
        self.request(partial(self.simulation.open, source), lambda _: self.forget_scene(), failed)

    def forget_scene(self) -> None:
        """Once another has been opened."""
        self.opening, self.notices = None, Notices()
        self._resources.clear()
        self.errors.clear()
        self.broken.clear()
        self.frame_seconds.clear()

    def save(self, path: Path, write: Callable[[World, Path], None], then: Callable[[], object] | None) -> None:
        """If it fails, whatever was to follow does not, quitting included."""

        def written(_: None) -> None:
            self.saving -= 1
            self.notices.say(f"Wrote {path}")
            if then:
                then()

        def failed(error: BaseException) -> None:
            self.saving, self.finished = self.saving - 1, False
            self.dialog = Dialog("Nothing was saved", f"{error}\n\nYour work is still open.", {"OK": lambda: None})

        self.saving += 1
        self.request(lambda: self.simulation.stage.save(path, write), written, failed)

    def end_writing(self, written: Future[Any], text: str, topic: str) -> None:
        """For a file that another thread has written, and that `saving` counted. If it failed, the window stays."""
        self.saving -= 1
        self.notices.dismiss(topic)
        if problem := written.exception():
            self.finished = False
            self.complain(problem)
        else:
            self.notices.say(text, topic=topic)

    def _reload(self, source: Source) -> None:
        def work() -> bool | None:
            stage = self.simulation.stage
            return reload(stage, source) if stage.source.scene == source.scene else None

        def reloaded(restarted: bool | None) -> None:
            if restarted is not None:
                how = "The bodies changed, so the scene restarted (Ctrl+Z goes back)." if restarted else ""
                self.notices.say(f"Reloaded {source.name}. {how}".strip(), topic="reload")
                self.notices.dismiss("run")
                self.notices.dismiss("frame")

        refused = partial(self.complain, topic="reload")
        self.request(work, reloaded, partial(ask_trust, self, source, self._reload, refused), key="reload")
