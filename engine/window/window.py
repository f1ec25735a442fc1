"""The window, which runs the frame systems."""

import signal
import sys
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from time import perf_counter

from gravwell.engine.ecs.calls import failure
from gravwell.engine.ecs.system import FrameSystem, Phase
from gravwell.engine.errors import SimulationError
from gravwell.engine.gfx.context import window_context
from gravwell.engine.gfx.graphics import Graphics
from gravwell.engine.gfx.passes import draw_calls
from gravwell.engine.io.signals import on_stop
from gravwell.engine.numerics.jit import is_compiling
from gravwell.engine.window import large_text
from gravwell.engine.window.frame import WindowFrame
from gravwell.engine.window.gui import Gui
from gravwell.engine.window.layout import Layout
from gravwell.engine.window.loop import POLL_SECONDS, Loop
from gravwell.engine.window.native import open_native
from gravwell.engine.window.platforms import PLATFORM, Platform
from gravwell.engine.window.playback import FILM_RATE
from gravwell.engine.window.session import Session
from gravwell.engine.window.still import Still
from gravwell.engine.world.registry import is_built_in

SIZE = 1280, 720
_FRAME_SECONDS = 1 / 60
_IDLE_SECONDS = 1 / 20  # while nothing changes, the cores are better left to the simulation or the compiler
_SWITCH_SECONDS = 0.0002  # Python's default of 5 ms would stall a frame each time that it lets go of the GIL
_BACKGROUND = 0.012, 0.016, 0.03


class Window:
    """`panels` run in every scene, before the scene's own systems of each phase. Events are read as `platform`'s."""

    def __init__(
        self,
        session: Session,
        panels: Sequence[FrameSystem],
        size: tuple[int, int] = SIZE,
        platform: Platform = PLATFORM,
    ) -> None:
        self.session, self._panels = session, panels
        self.native = open_native(size, PLATFORM)
        from gravwell.engine.window.events import Events  # it imports pyglet's window package, which needs a display

        self.graphics = Graphics(window_context())
        self._gui = Gui(self.native, self.graphics)
        complain = partial(session.complain, topic="input")
        self.events, self.layout = Events(platform, complain), Layout()
        self._loop = Loop(self.native, self._turn, complain)
        self._still, self._showed_still, self._idle = Still(), False, False
        self.native.push_handlers(self.events)
        PLATFORM.intercept_quit(self.events.on_close)
        self._clock, self._drawn_at = 0.0, perf_counter() - _FRAME_SECONDS  # the first frame is due
        self._switch_seconds = sys.getswitchinterval()
        sys.setswitchinterval(_SWITCH_SECONDS)

    def run(self) -> None:
        """Until the user quits."""
        with on_stop(self._on_stop):
            self._loop.run()

    def draw(self) -> WindowFrame:
        """Show one frame, with the events that pyglet has delivered."""
        self.native.switch_to()
        self.session.update()
        frame = self._new_frame()
        self._run_phase(Phase.INPUT, frame)
        self._showed_still = self._still.show(frame)
        if not self._showed_still:
            self._run_phase(Phase.RENDER, frame)
            self._still.keep(frame)
        self._run_phase(Phase.UI, frame)
        self.layout.draw_rails()
        frame.use_target()
        self._gui.draw(frame.target)
        self.native.flip()
        self._follow_session()
        return frame

    def close(self) -> None:
        sys.setswitchinterval(self._switch_seconds)
        self._gui.close()
        self.native.close()

    def _turn(self) -> bool:
        pause = _IDLE_SECONDS if self._idle and not self.events.waiting else _FRAME_SECONDS
        if perf_counter() - self._drawn_at > pause - POLL_SECONDS / 2:
            given = self.draw().input
            is_wanted = any(given.motion) or given.chords or self.session.film
            self._idle = (self._showed_still or is_compiling()) and not is_wanted
        return bool(self.session.saving) or not self.session.finished

    def _on_stop(self, number: int) -> None:
        """Ctrl-C in the terminal asks first, like any other way of quitting. After the others nobody is there."""
        if number != signal.SIGINT or not self.session.unsaved or self.session.dialog:
            self._loop.fail(KeyboardInterrupt())
            raise KeyboardInterrupt  # out of a plugin that never returns
        print("There is unsaved work: answer in the window, or press Ctrl-C again.", file=sys.stderr)
        self.events.on_close()

    def _new_frame(self) -> WindowFrame:
        session, now = self.session, perf_counter()
        seconds, self._drawn_at = now - self._drawn_at, now
        filming = session.playback.filming
        seconds = min(seconds, 1 / FILM_RATE) if filming else seconds  # glides and flashes wait for a film too
        self._clock += seconds
        pace = session.playback.pace(session.status.view.visuals.tick_rate)
        width, height = self.native.get_framebuffer_size()
        size, scale = (max(width, 1), max(height, 1)), max(self.native.get_pixel_ratio(), 0.1)
        magnification = large_text.magnification(size[0] / scale, size[1] / scale) if session.large_text else 1.0
        self.events.feed(round(size[1] / scale) / magnification, scale, magnification)
        scale *= magnification
        self._gui.begin(size, scale, seconds)
        frame = WindowFrame(
            session.snapshot,
            session.status.view,
            self.graphics,
            self.graphics.context.screen,
            size,
            scale,
            clock=self._clock,
            interactive=True,
            selected=session.selected,
            shutter=pace * (1 / FILM_RATE if filming else seconds) * abs(session.snapshot.dt),
            free_area=self.layout.free_area(),
            session=session,
            input=self.events.route(),
            layout=self.layout,
            seconds=seconds,
        )
        frame.target.scissor = 0, 0, *size
        frame.use_target()
        frame.target.clear(*_BACKGROUND, viewport=(0, 0, *size))
        return frame

    def _run_phase(self, phase: Phase, frame: WindowFrame) -> None:
        self._run(draw_calls(self._panels, phase, frame))
        if phase == Phase.INPUT:
            frame.forget_camera()  # the controls have moved it
        self._run(draw_calls(frame.snapshot.frame_systems, phase, frame))

    def _run(self, calls: Iterable[tuple[FrameSystem, Callable[[], None]]]) -> None:
        session, spent = self.session, dict[type, float]()
        for number, (system, call) in enumerate(calls):
            kind, started = type(system), perf_counter()
            stays_on = any(system is panel for panel in self._panels)  # without them, nothing could be saved
            if kind in session.broken and not stays_on:
                continue
            if system.phase == Phase.UI and not is_built_in(kind):
                self.layout.suggest_corner(number)
            try:
                with self._gui.contained():
                    try:
                        call()
                    finally:
                        self.layout.end_panel()
            except (Exception, SystemExit) as error:
                if kind not in session.broken:
                    session.broken.add(kind)
                    blamed = SimulationError(
                        f"{failure(system, error)}.{'' if stays_on else ' It has been switched off.'}"
                    )
                    blamed.__cause__ = error
                    session.complain(blamed, "frame")
            spent[kind] = spent.get(kind, 0.0) + perf_counter() - started
        for kind, seconds in spent.items():
            session.frame_seconds[kind] = 0.9 * session.frame_seconds.get(kind, seconds) + 0.1 * seconds

    def _follow_session(self) -> None:
        session, native = self.session, self.native
        if session.mouse_captured != self.events.captured:
            self.events.captured = session.mouse_captured
            native.set_exclusive_mouse(session.mouse_captured)
        if session.full_screen != native.fullscreen:
            native.set_fullscreen(session.full_screen)
        name = session.title
        caption = f"{name}{' *' * session.status.unsaved} - gravwell" if name else "gravwell"
        caption = "".join(filter(str.isprintable, caption))
        if caption != native.caption:
            native.set_caption(caption)
