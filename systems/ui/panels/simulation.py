"""The Simulation panel: speed, the step, and the constants."""

import math
from functools import partial

from imgui_bundle import imgui
from imgui_bundle.immapp.icons_fontawesome_6 import ICON_FA_GAUGE_HIGH

from gravwell.components.base.dimensions import SPEED, TIME, Dimension
from gravwell.engine.astro.units import Units, describe
from gravwell.engine.ecs.system import FrameSystem, Phase
from gravwell.engine.errors import SceneError
from gravwell.engine.io.world import World
from gravwell.engine.physics.gravity import GravitySolver
from gravwell.engine.window.frame import WindowFrame
from gravwell.engine.window.journey import tick_at, time_at
from gravwell.engine.window.timeline import TIMELINE_BYTES
from gravwell.systems.ui.panels.impacts import impact_rows
from gravwell.systems.ui.tools.shortcuts import SPEED_KEYS
from gravwell.systems.ui.widgets import basic, fields
from gravwell.systems.ui.widgets.clock import SECONDS, Times, pace_text, speed_text
from gravwell.systems.ui.widgets.form import Form
from gravwell.systems.ui.widgets.scales import Scale

_PACES = "second", "minute", "hour", "day", "week", "month", "year"


def gravitational_constant(form: Form) -> None:
    """In a scene with units it is shown as a multiple of the true one."""
    snapshot = form.frame.snapshot
    name, true = ("G / true G", snapshot.units.G) if snapshot.units else ("G", 1.0)
    assign = form.edit("G", lambda world, value: setattr(world, "G", value * true))
    form.number(name, snapshot.G / true, Scale(Dimension(), 0), assign, "The strength of gravity.")


class SimulationPanel(FrameSystem):
    phase = Phase.UI

    def process(self, frame: WindowFrame) -> None:
        if not frame.panel("Simulation", ICON_FA_GAUGE_HIGH, "left"):
            return
        form, snapshot, playback = Form(frame), frame.snapshot, frame.session.playback
        if snapshot.info.description:
            basic.note(snapshot.info.description)
        basic.heading("Speed")
        speeds = {speed_text(speed): speed for speed in SPEED_KEYS.values()}
        if clicked := basic.buttons(list(speeds), speed_text(playback.speed)):
            playback.speed = speeds[clicked]
        passed, units = playback.achieved * snapshot.dt, snapshot.units
        if units:
            _pace(form, units)
        pace = pace_text(passed, units) if units else f"{describe(passed, TIME, None)} a second"
        achieved = f"{speed_text(playback.achieved / frame.visuals.tick_rate)}: {pace}"
        basic.reading("Achieved", achieved if playback.running else "paused")
        fields.model_rows(form, frame.visuals, ["tick_rate"])

        basic.heading("Time")
        times = Times.of(snapshot)
        about = "Run to a time or a date, earlier or later, and pause."
        form.number("Go to", snapshot.time, times, frame.session.go_to, about)
        stop = None if playback.pause_at is None else time_at(frame.session.status.clocks, playback.pause_at)
        form.number(
            "Pause at", stop, times, partial(_pause_at, frame), "Play on to the end of this time's tick.", blank="never"
        )
        assign = form.edit("dt", lambda world, dt: setattr(world, "dt", dt))
        form.number("Tick (dt)", snapshot.dt, Scale(TIME, 0), assign, "The simulated time in one tick.")
        used = f"{frame.session.status.timeline_bytes / 1e6:,.1f} of {TIMELINE_BYTES / 1e6:.0f} MB"
        basic.reading("Timeline", used, "Memory for rewinding. When it is full, fewer states are kept.")

        impact_rows(form)

        basic.heading("Laws")
        gravitational_constant(form)
        assign = form.edit("c", _set_c)
        about = "Relativity needs it, and it sets the size of new black holes."
        form.number("Speed of light", snapshot.c, Scale(SPEED, 0, typical=100), assign, about, blank="not set")
        for system in snapshot.systems:
            if issubclass(system.kind, GravitySolver) and system.parameters["enabled"]:
                softening = {"softening": system.parameters["softening"]}
                fields.world_rows(form, system.kind, softening, lambda world, key=system.key: world.system(key))  # type: ignore[misc]
        imgui.spacing()
        basic.actions(frame, reset="Reset", clear="Remove all bodies")


def _set_c(world: World, c: float | None) -> None:
    if c is None:
        raise SceneError("the speed of light cannot be unset; undo can take it back")
    world.c = c


def _pause_at(frame: WindowFrame, time: float | None) -> None:
    if time is None:
        frame.session.playback.pause_at = None
    else:
        tick, is_exact = tick_at(frame.session.status.clocks, time)
        frame.session.playback.pause_at = tick + (not is_exact)


def _pace(form: Form, units: Units) -> None:
    playback, normal = form.frame.session.playback, form.frame.snapshot.dt * form.frame.visuals.tick_rate
    times = [SECONDS[name] * units.convert("1 s", TIME) for name in _PACES]
    paces = {time / normal: pace_text(time, units) for time in times}
    if playback.speed not in paces:
        paces[playback.speed] = "Max" if math.isinf(playback.speed) else pace_text(playback.speed * normal, units)
    about = "How much time passes. It never changes the result."
    form.choice("Pace", playback.speed, dict(sorted(paces.items())), partial(setattr, playback, "speed"), about)
