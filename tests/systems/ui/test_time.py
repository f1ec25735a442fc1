import time
from pathlib import Path

import numpy as np
import pytest
from pytest import approx
from window_driver import PAIR

import gravwell
from gravwell.systems import RenderSystem
from gravwell.systems.ui.panels.plots import Samples
from gravwell.systems.ui.panels.series import MOST_SAMPLES, Series

pytestmark = pytest.mark.slow

ECCENTRIC = """
dt: 0.05
systems: [render: false]
camera: {distance: 6, elevation: 90}
bodies:
  - {name: Star, kind: star, mass: 1}
  - {name: Planet, mass: 1e-6, position: [1, 0, 0], velocity: [0, 0.4, 0]}
"""
CRASH = """
dt: 0.01
systems: [render: false, gravity: false]
camera: {distance: 10, elevation: 90, follow: Small}
bodies:
  - {name: Large, mass: 3, radius: 0.1}
  - {name: Small, mass: 1, radius: 0.1, position: [-1.2, 0], velocity: [1, 0]}
"""


def test_pause_step_and_reset_keep_set_values(play):
    window = play(PAIR, "dt=0.02")
    assert window.key("period", "period", "period", "comma").snapshot.time == 0.04
    window.key("space").until(lambda: window.snapshot.ticks > 5)
    stopped = window.press("pause").snapshot.ticks
    window.draw(5)
    assert window.snapshot.ticks == stopped
    window.key("ctrl+r")
    assert (window.snapshot.time, window.snapshot.dt) == (0, 0.02)
    assert window.key("ctrl+z").snapshot.ticks == stopped


@pytest.mark.parametrize(("integrator", "keys"), [("radau", ["1", "bracketleft", "bracketleft"]), ("verlet", ["4"])])
def test_the_window_ends_on_the_same_bits_as_run(play, cli, integrator, keys):
    """At 0.25x or at top speed, then at 50x, with plots open and predictions made on the way."""
    setting = f"systems.integration.method={integrator}"
    window = play(ECCENTRIC, setting, "visuals.tick_rate=240")
    window.click(window.pixel_of("Planet")).press("Plots").key(*keys)
    for tick in (25, 400):
        window.press("Simulation").fill("Pause at", f"{tick * 0.05:g}").press("Simulation").key("space")
        window.until(lambda tick=tick: window.snapshot.ticks == tick and window.session.status.paused)
        window.send(
            *window.at((300, 300)), "keydown", "shift", "mousedown", 1, "keyup", "shift", *window.at((300, 380))
        )
        assert window.session.status.prediction is not None
        window.key("Escape").send("mouseup", 1).key("3", "bracketright")
    assert cli("run", "scene.yaml", "--set", setting, "--until", 20, "--save", "end.gwell").status == 0
    expected = gravwell.load("end.gwell")
    assert window.snapshot.time == expected.time == 20
    assert window.snapshot.positions.tobytes() == expected.positions.tobytes()
    assert window.snapshot.velocities.tobytes() == expected.velocities.tobytes()


def test_slow_motion_shows_moments_inside_a_tick(play):
    window = play(PAIR, "bodies.Planet.velocity=[0, 0.7071071347]", "dt=1", "visuals.tick_rate=1").key("0", "space")
    window.until(lambda: 0.01 < window.snapshot.time % 1 < 0.99)
    angle = window.snapshot.time / 8**0.5
    assert window.snapshot.positions[1, :2] == approx([2 * np.cos(angle), 2 * np.sin(angle)], abs=1e-4)


def test_the_timeline_rewinds_across_a_merge_and_can_be_edited_from_there(play):
    window = play(CRASH).run_to(200)
    assert "Small hit Large at a speed of 1, and is now part of it." in window.shown
    window.press("Stats")
    assert len(window.snapshot) == 1
    assert "t = 1: Small hit Large at a speed of 1" in window.shown
    assert window.view.camera.follow == "Large"
    window.click(window.widget("timeline") - np.array([80, 0]))
    ticks = window.snapshot.ticks
    assert 0 < ticks < 100
    assert window.snapshot.positions[:, 0] == approx([0, -1.2 + ticks / 100])
    window.click(window.pixel_of("Small")).key("Delete").run_to(200)
    assert window.snapshot.masses.tolist() == [3]


def test_a_pair_that_limits_the_step_is_named_and_the_window_answers(play):
    tight = "  - {name: Twin, mass: 1, orbit: {around: Star, a: 1e-9}}\n"
    window = play(ECCENTRIC.rpartition("  - ")[0] + tight, runs=True)
    window.until(lambda: "Twin" in window.shown)
    assert len(window.key("ctrl+Delete").snapshot) == 0


def test_frames_go_on_during_a_tick_that_takes_a_second(play):
    """The tick lasts until the test has turned the camera and opened a panel."""
    Path("slow.py").write_text(
        "import threading\nfrom gravwell import System\n"
        "inside, leave = threading.Event(), threading.Event()\n"
        "class Slow(System):\n    def process(self, world):\n        inside.set()\n        leave.wait(60)\n"
    )
    window = play(PAIR, "systems.slow={}", plugins=(Path("slow.py"),))
    plugin = next(iter(window.snapshot.registry.plugin_files.values())).module
    window.key("space").until(plugin.inside.is_set)
    started = time.monotonic()
    window.drag((500, 200), (600, 200), button="right").press("Stats")
    window.until(lambda: time.monotonic() - started > 1)
    assert (window.view.camera.azimuth, window.snapshot.ticks) == (approx(330), 0)
    assert "Event log" in window.shown
    plugin.leave.set()
    window.until(lambda: window.snapshot.ticks > 0)


def test_plots_hold_every_step_and_export_as_a_table(play):
    window = play(ECCENTRIC)
    window.click(window.pixel_of("Planet")).press("Plots").run_to(100).run_to(60)
    window.press("Export as CSV…").type("plots")
    table = np.genfromtxt("plots.csv", delimiter=",", names=True)
    assert table["time"][[0, -1]] == approx([0, 3])
    assert len(table) > 60
    assert table["speed"] ** 2 / 2 - 1.000001 / table["distance"] == approx(np.full(len(table), 0.08 - 1.000001))
    assert np.nanmax(np.abs(table["energy"] + 0.92e-6)) < 1e-15
    assert np.nanmax(np.abs(table["angular_momentum"] - 0.4e-6)) < 1e-15


def test_a_series_stays_small_and_covers_the_whole_run():
    series = Series(1)
    for start in range(0, 100_000, 500):
        times = np.arange(start, start + 500.0)
        series.add([times, 2 * times])
    times, values = series.table
    assert len(times) <= MOST_SAMPLES
    assert (times[0], times[-1]) == (0, 99_999)
    assert np.diff(times).max() < 500
    assert values.tolist() == (2 * times).tolist()


def test_a_large_scene_that_stands_still_is_drawn_once(play, monkeypatch):
    window = play("bodies: [generate: {cloud: {count: 20000}}]\n", "visuals.grid=false", size=(640, 480))
    window.window.layout.hidden = True
    begin, calls = RenderSystem.begin_frame, []
    monkeypatch.setattr(RenderSystem, "begin_frame", lambda system, frame: calls.append(frame) or begin(system, frame))
    window.view.visuals.exposure = 2
    drawn = window.picture()
    monkeypatch.setattr("gravwell.engine.window.still._LONGEST_SECONDS", 600)
    assert window.picture() == drawn
    assert len(calls) == 1
    window.view.camera.azimuth = 90
    assert window.picture() != drawn


def test_go_to_finds_a_time_on_either_side_of_a_change_of_dt(play):
    window = play(ECCENTRIC).press("Simulation")
    window.fill("Go to", "1").until(lambda: window.snapshot.ticks == 20)
    window.fill("Tick (dt)", "0.5")
    for typed, tick in ("0.5", 10), ("3", 24):
        window.fill("Go to", typed).until(lambda tick=tick: window.snapshot.ticks == tick)
    assert window.snapshot.time == 3


def test_an_edit_is_plotted_as_a_step():
    series = Series(1)
    for sample in (0, 5), (3, 5), (3, 5), (3, 6), (3, 7), (4, 7):
        series.add(sample)
    assert series.table.tolist() == [[0, 3, 3, 4], [5, 5, 7, 7]]


def test_growing_into_a_large_world_keeps_what_was_plotted(play):
    window = play("solar_system")
    window.session.seek(20)
    window.until(lambda: window.snapshot.ticks == 20)
    window.press("Plots")
    plotted = window.session.resource(Samples).totals.table.tolist()
    window.session.edit("add", lambda world: world.spawn_many(position=[(50 + n, 0) for n in range(400)]))
    window.until(lambda: len(window.snapshot) > 400)
    window.press("Plots")
    assert plotted[0][-1] == window.snapshot.time
    assert window.session.resource(Samples).totals.table.tolist() == plotted
