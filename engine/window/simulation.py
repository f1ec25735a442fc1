"""The thread that owns every World in the window. It takes jobs, runs ticks, and publishes snapshots."""

import math
import threading
from dataclasses import replace
from time import perf_counter

from gravwell.components.base.dimensions import TIME
from gravwell.engine.io.world import World
from gravwell.engine.numerics.jit import is_compiling
from gravwell.engine.physics.paths.path import Spline
from gravwell.engine.window.autosave import Autosave
from gravwell.engine.window.jobs import Abandoned, Job, JobQueue, abandon_tick, is_running
from gravwell.engine.window.journey import Journey
from gravwell.engine.window.playback import LastTick, Playback
from gravwell.engine.window.prediction import Prediction, Predictor, Question
from gravwell.engine.window.real_dates import restart_on
from gravwell.engine.window.source import Source
from gravwell.engine.window.stage import Stage
from gravwell.engine.window.status import Status
from gravwell.engine.window.tracking import Tracker
from gravwell.engine.world.snapshot import Snapshot, take_snapshot

_SLICE_SECONDS = 0.01  # of ticks between two looks at the jobs
_LATE_SECONDS = 0.03  # a frame waits no longer than this for the ticks that it is owed
_PROGRESS_SECONDS = 0.25  # between the snapshots from inside a long tick or replay
_FIRST_FRAME_SECONDS = 1.0
_PATIENCE_SECONDS = 0.5  # a job waits this long for a tick that is made of substeps,
_PLUGIN_PATIENCE_SECONDS = 3.0  # and this long for a plugin's code
_SMOOTH_BELOW = 1000  # ticks a second; above it, a fraction of a tick cannot be seen
_JUMPS_BELOW = 5  # and below this, a jump to the end of a tick can
_LONGEST_FRAME_SECONDS = 0.5  # a playhead that moved further than this is worth was going at another pace
_ROUNDING = 1e-6  # of a tick
_FEW_BODIES = 5000  # for a snapshot at every contact


class Simulation:
    """The main thread has `submit`, `take`, `ask_for_film_frame`, `close`, `selected` and `tracker`. Jobs have all."""

    def __init__(self, autosave: Autosave | None = None) -> None:
        self.autosave = autosave
        self.playback = Playback()
        self.selected: int | None = None
        self.tracker: Tracker | None = None
        self.ticking_since: float | None = None
        self._jobs = JobQueue()
        self._finished: list[Job] = []
        self._outbox: list[Job] = []
        self._lock, self._wake = threading.Lock(), threading.Event()
        self._wanted = False
        self._closed = False
        self._last_tick = LastTick()
        self._predictor: Predictor | None = None
        self._prediction: Prediction | None = None
        self._whole: Snapshot | None = None
        self._seen_as: object = None
        self._journey: Journey | None = None
        self._inside: float | None = None
        """The time that was last shown, if it is inside a tick that plays slowly or is filmed."""
        self._playhead = 0.0
        self._slice = self._goal = 1
        self._published_at = 0.0
        self.stage = Stage(Source(""), World())
        nothing = take_snapshot(self.stage.world)
        self._published = nothing, self._status()
        self._thread = threading.Thread(target=self._serve, name="simulation", daemon=True)
        self._thread.start()

    def submit(self, job: Job) -> Job | None:
        """Returns the job that it replaces, if any."""
        replaced = self._jobs.add(job)
        self._wake.set()
        return replaced

    def take(self) -> tuple[Snapshot, Status, list[Job]]:
        """The latest snapshot, and the jobs whose effects it is the first to show. This asks for the next."""
        with self._lock:
            published, finished, self._outbox = self._published, self._outbox, []
            self._wanted = True
        self._wake.set()
        self._break_into_plugin()
        return *published, finished

    def ask_for_film_frame(self) -> None:
        with self._lock:
            self.playback.film_frame += 1
            self._wanted = True
        self._wake.set()

    def close(self) -> None:
        self._closed = True
        self.submit(Job(lambda: None, submitted=-_PLUGIN_PATIENCE_SECONDS))
        self._break_into_plugin()
        self._thread.join(timeout=0.5)

    @property
    def alive(self) -> bool:
        """After `close`, whether the thread is still inside something long, such as a compilation."""
        return self._thread.is_alive()

    def open(self, source: Source, loaded: World | None = None) -> None:
        stage = Stage(source, source.load() if loaded is None else loaded)
        if not self.stage.source.scene:
            self._show_early(stage)
        take_snapshot(stage.world)  # a scene that cannot be shown is refused while the old one is still there
        stage.world.on(Spline, self._on_path)
        if (theme := self.stage.view.visuals.theme) != self.stage.initial.view.visuals.theme:
            stage.view.visuals.theme = theme  # it was chosen for the room
        self.stage, self.selected, self.tracker = stage, None, None
        self.playback.goal = self.playback.pause_at = self._journey = None
        self.playback.paused = bool(stage.saved_as or stage.world.info.lesson)
        self.playback.speed = stage.view.speed or math.inf

    def seek(self, tick: int) -> None:
        self.stop()
        self._head_for(tick)

    def go_to(self, time: float) -> None:
        self.stop()
        self._journey = Journey(self.stage, time, self._give_way)

    def go_to_date(self, date: float) -> bool:
        """Returns whether the scene has begun again on that date, in place of running there."""
        self.stop()
        world = self.stage.world
        assert world.units and world.info.epoch is not None
        time = (date - world.info.epoch) * world.units.convert("1 day", TIME)
        if has_restarted := restart_on(self.stage, date, time):
            self.playback.pause_at = self.playback.slow_motion = None
        else:
            self.go_to(time)
        return has_restarted

    def stop(self) -> None:
        """Go no further towards a tick or a time."""
        journey, self._journey, self.playback.goal = self._journey, None, None
        if journey:
            journey.stop()

    def predict(self, question: Question | None) -> None:
        """Time must be held from the first question until None."""
        if question is None:
            self._predictor = self._prediction = None
            return
        if self._predictor is None or self._predictor.anchors != question.anchors:
            self._predictor = Predictor(self.stage.shown, question.anchors)
        self._predictor.ask(question)
        self._prediction = self._predictor.extend()

    def _head_for(self, tick: int) -> None:
        self.playback.goal = max(tick, self.stage.timeline.first)
        self.stage.approach(self.playback.goal)

    def _travel(self, journey: Journey) -> None:
        self._journey = None  # in case it fails
        try:
            tick = journey.proceed()
        finally:
            self._moved()
        if tick is not None:
            self._journey = journey
            if tick != self.stage.world.ticks:
                self._head_for(tick)

    def _stay_inside(self, time: float) -> None:
        """Jobs find the world at the moment that the user saw, not at the end of its tick."""
        self.stage.replay_to(self.stage.world.ticks - 1)
        Journey(self.stage, time, lambda path: None).proceed()

    def _moved(self) -> None:
        """Other than by playing."""
        world, self._playhead = self.stage.world, self.stage.shown.time
        self.playback.owed, self.playback.head_start = 0.0, max((self._playhead - world.time) / world.dt, 0)
        self._whole, self._slice, self._inside = None, 1, None
        self._last_tick.begin(recording=False)

    def _show_early(self, stage: Stage) -> None:
        """The monitor's first kernel waits for numba to start, which would keep the first bodies off the screen."""
        snapshot = take_snapshot(stage.world, monitored=False)
        with self._lock:
            self._published = snapshot, replace(self._status(), view=stage.view)
        for _ in range(2):  # the frame that takes it is over when the next one asks
            self._wake.clear()
            self._wake.wait(_FIRST_FRAME_SECONDS)

    def _serve(self) -> None:
        while not self._closed:
            self._wake.clear()
            try:
                busy = self._work()
            except Abandoned:
                busy = True
            except BaseException as error:
                self._pause_for(error)
                self.playback.owed = 0.0
                self._publish()
                busy = bool(self._jobs)
            if not busy:
                self._wake.wait()

    def _pause_for(self, error: BaseException) -> None:
        self.playback.paused, self.playback.goal, self._journey = True, None, None
        self._finished.append(Job(lambda: None, requested=False, error=error))

    def _work(self) -> bool:
        """One round. Returns whether there is more to do before the next frame."""
        playback = self.playback
        if self.stage.view.speed != (speed := None if math.isinf(playback.speed) else playback.speed):
            self.stage.view.speed = speed  # for saves
        self._run_jobs()
        wanted = self._wanted
        if self._journey and playback.goal is None:
            self._travel(self._journey)
        if self._finished and playback.goal is None:
            self._publish()
        if self.autosave and not self._closed:
            self.autosave.keep(self.stage)
        if wanted or playback.owed > 0:
            playback.accrue(self.stage.view.visuals.tick_rate)
        if (due := playback.due(self.stage.world.ticks)) and not (self._journey and playback.goal is None):
            self._advance(due)
        predictor = self._predictor
        if predictor and not predictor.finished and not self._jobs:
            self._prediction = predictor.extend()
        behind = playback.due(self.stage.world.ticks) > 0 or self._journey is not None
        longest = _PROGRESS_SECONDS if self._is_seeking else _LATE_SECONDS
        if wanted and (not behind or perf_counter() - self._published_at > longest):
            self._publish()
        return behind or bool(self._jobs) or bool(predictor and not predictor.finished)

    @property
    def _is_seeking(self) -> bool:
        return self.playback.goal is not None or self._journey is not None

    @property
    def _shows_inside(self) -> bool:
        """Whether ticks pass so slowly that their insides can be watched."""
        return self.playback.rate(self.stage.view.visuals.tick_rate) < _JUMPS_BELOW

    def _run_jobs(self) -> None:
        if self._jobs and (time := self._inside) is not None:
            self._inside = None
            self._stay_inside(time)
        for _ in range(len(self._jobs)):
            job = self._jobs.pop()
            try:
                job.result = job.work()
            except BaseException as error:
                job.error = error
            self._finished.append(job)
            self._moved()

    def _advance(self, due: float) -> None:
        """Run one slice. The tick that the playhead stops in runs alone, so that its paths can be kept."""
        world, playback = self.stage.world, self.playback
        is_slow = playback.rate(self.stage.view.visuals.tick_rate) < _SMOOTH_BELOW
        smooth, self._inside = playback.goal is None and (is_slow or playback.filming), None
        count = int(min(max(due - smooth, 1), self._slice))
        self._last_tick.begin(recording=smooth and due == 1, before=self._whole)
        start, self._goal, self._whole = world.ticks, world.ticks + count, None
        time, dt, started = world.time, world.dt, perf_counter()
        self.ticking_since = started
        try:
            self.stage.advance(count)
        finally:
            self.ticking_since = None
        self._last_tick.ends_in_edit = world.ticks in self.stage.timeline.edit_ticks
        ticks, elapsed = world.ticks - start, (world.time - time) / dt
        playback.pay(elapsed if 0 <= elapsed < ticks - _ROUNDING else ticks)  # an edit can split a tick in two
        fitting = int(count * _SLICE_SECONDS / max(perf_counter() - started, 1e-6))
        self._slice = max(1, min(fitting, 4 * self._slice) if count == self._slice else max(fitting, self._slice // 2))

    def _on_path(self, path: Spline) -> None:
        """Keeps the window alive inside a slice that turns out to be long."""
        is_watched = self._last_tick.recording and self._shows_inside and len(path.entities) <= _FEW_BODIES
        self._last_tick.add(path, self._snapshot() if is_watched and path.ends_in_contact else None)
        if tracker := self.tracker:
            tracker.add(path)
        if self.ticking_since is None or self.stage.world.ticks >= self._goal:
            return
        if self._jobs.waited > _PATIENCE_SECONDS:
            self._goal = 0  # the replay that follows is not to be given up too
            raise Abandoned
        is_late = perf_counter() - max(self.ticking_since, self._published_at) > _PROGRESS_SECONDS
        if is_late and not (is_watched and self.playback.is_slowed):
            self._publish()
            self._whole = None

    def _give_way(self, path: Spline) -> None:
        if self._jobs.waited > _PATIENCE_SECONDS:
            raise Abandoned

    def _break_into_plugin(self) -> None:
        """A plugin's endless loop gives no path to stop at."""
        is_stuck = (
            self.ticking_since is not None and not is_compiling() and self._jobs.waited >= _PLUGIN_PATIENCE_SECONDS
        )
        if is_stuck and is_running(self._thread, self._published[0].registry.plugin_files):
            self.ticking_since = None
            abandon_tick(self._thread)

    def _publish(self) -> None:
        playback, visuals = self.playback, self.stage.view.visuals
        seen_as = self.selected, visuals.cells, visuals.force_arrows
        if self._whole is None or seen_as != self._seen_as:
            self._whole, self._seen_as = self._snapshot(), seen_as
        shown = self._last_tick.inside(self._whole, -playback.owed if playback.running else 0)
        if shown is not self._whole and (playback.filming or self._shows_inside):
            self._inside = shown.time
        elif playback.running and playback.owed == 0:
            self._inside = None
        if self.ticking_since is None:  # progress inside a long tick runs ahead of the playhead
            self._move_playhead(self._whole)
            playback.time = shown.time
        playback.meter()
        with self._lock:
            self._published, self._wanted = (shown, self._status()), False
            self._outbox += self._finished
        self._finished, self._published_at = [], perf_counter()

    def _move_playhead(self, whole: Snapshot) -> None:
        """Tells the timeline what is watched slowly."""
        playback, start = self.playback, self._playhead
        end = self._playhead = whole.time + min(playback.owed, 0) * whole.dt
        if playback.running and self._shows_inside and not self._is_seeking:
            pace = playback.rate(self.stage.view.visuals.tick_rate) * whole.dt
            self.stage.timeline.add_slow_span(max(start, end - pace * _LONGEST_FRAME_SECONDS), end, pace)

    def _snapshot(self) -> Snapshot:
        try:
            return take_snapshot(self.stage.shown, self.selected, evaluate=self.stage.view.visuals.force_arrows)
        except Exception as error:  # a plugin's `publish`, say. The old snapshot still lets it be switched off.
            self._pause_for(error)
            return self._published[0]

    def _status(self) -> Status:
        stage, timeline = self.stage, self.stage.timeline
        return Status(
            source=stage.source,
            saved_as=stage.saved_as,
            files=stage.files,
            view=stage.view,
            home=stage.home,
            paused=self.playback.paused,
            seeking=self._is_seeking,
            journey=self._journey,
            film_frame=None if self._journey else self.playback.film_frame_reached,
            first_tick=timeline.first,
            last_tick=timeline.last,
            clocks=stage.clocks,
            slow_spans=timeline.slow_spans,
            timeline_bytes=timeline.nbytes,
            ticks_run=stage.ticks_run,
            undo=stage.undos.label,
            redo=stage.redos.label,
            unsaved=stage.unsaved,
            prediction=self._prediction,
        )
