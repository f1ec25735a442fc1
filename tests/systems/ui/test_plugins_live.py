from pathlib import Path

import numpy as np
import pytest
from pytest import approx
from window_driver import PAIR

import gravwell
from gravwell.engine.io.plugins.trust import remember, trusted_list

pytestmark = pytest.mark.slow

PUSH = """
from gravwell import Component, Force, System, state


class Tag(Component):
    weight: float = 1.0


class Push(Force):
    strength: float = 1.0

    def process(self, world):
        world.query(Tag).accelerate((self.strength, 0, 0))


class Counter(System):
    count: int = state(0)

    def process(self, world):
        self.count += 1
"""
PUSHED = """
plugins: [push.py]
dt: 0.1
systems: [render: false, push: {strength: 1}, counter]
bodies:
  - {name: Probe, mass: 1, tag: {weight: 2}}
"""


def rewrite(window, file, old, new):
    """Returns what the window says about it."""
    window.session.notices.dismiss("reload")
    Path(file).write_text(Path(file).read_text().replace(old, new))
    window.until(lambda: any(notice.topic == "reload" for notice in window.session.notices.shown))
    return window.settle().shown


def test_a_strangers_code_waits_for_consent(play):
    Path("push.py").write_text(f"open('ran', 'w').close()\n{PUSH}")
    window = play(PUSHED)
    assert "push.py" in window.shown
    assert (Path("ran").exists(), window.snapshot.time) == (False, 0)
    window.press("Always")
    assert len(window.snapshot) == 1
    assert str(Path("push.py").resolve()) in trusted_list().read_text()


def test_an_author_is_not_asked_about_edits_until_the_scene_has_been_closed(play):
    Path("push.py").write_text(PUSH)
    remember([Path("push.py").resolve()])
    window = play(PUSHED)
    Path("gusts.py").write_text("GUST = 2")
    assert "Reloaded" in rewrite(window, "push.py", "from gravwell", "import gusts\nfrom gravwell")
    Path("other.yaml").write_text(PAIR)
    for scene in ("other.yaml", "scene.yaml"):
        window.window.native.dispatch_event("on_file_drop", 0, 0, [scene])
        window.settle()
    assert "Run this scene's code?" in window.shown and "gusts.py" in window.shown


def test_saving_asks_about_files_from_outside_the_scenes_folder(play):
    Path("rocks.csv").write_text("name,mass,x,y\nRock,1,0,0\n")
    Path("download").mkdir()
    Path("download/scene.yaml").write_text("{systems: [render: false], bodies: [table: ../rocks.csv]}")
    window = play("download/scene.yaml").key("ctrl+s")
    assert "rocks.csv" in window.shown
    window.press("Include them").type("kept.gwell")
    assert gravwell.load(next(Path().rglob("kept.gwell"))).names == ["Rock"]


def test_refusing_the_first_scene_ends_the_window(play):
    Path("push.py").write_text(f"open('ran', 'w').close()\n{PUSH}")
    window = play(PUSHED).key("Escape")
    assert window.session.finished
    assert "--trust" in str(window.session.failure)
    assert not Path("ran").exists()


def test_new_parameters_and_code_keep_the_state_and_new_bodies_restart(play):
    Path("push.py").write_text(PUSH)
    window = play(PUSHED, "bodies.Probe.mass=5", trust=True).run_to(10)
    rewrite(window, "scene.yaml", "strength: 1", "strength: 3")
    assert window.run_to(20).snapshot.velocities[0] == approx([1 + 3, 0, 0])
    rewrite(window, "push.py", "(self.strength, 0, 0)", "(0, self.strength, 0)")
    assert window.run_to(30).snapshot.velocities[0] == approx([4, 3, 0])
    assert window.world().system("counter").count == 30

    assert "push.py:10" in rewrite(window, "push.py", "strength: float =", "strength: float = =")
    assert window.run_to(40).snapshot.velocities[0] == approx([4, 6, 0])
    assert "push.py:10" not in rewrite(window, "push.py", "= =", "=")

    assert "restarted" in rewrite(window, "scene.yaml", "name: Probe,", "name: Probe, radius: 1,")
    assert (window.snapshot.ticks, window.snapshot.radii[0], window.snapshot.masses[0]) == (0, 1, 5)
    assert window.key("ctrl+z").snapshot.velocities[0] == approx([4, 6, 0])


def test_a_plugin_that_raises_pauses_at_the_last_whole_tick(play, capsys):
    Path("push.py").write_text(PUSH + "        world.velocities = 2 * world.velocities\n        1 / (self.count - 4)\n")
    window = play(PUSHED, trust=True).key("4", "space")
    window.until(lambda: "Paused" in window.shown)
    assert "push.py:22: in system 'counter': ZeroDivisionError" in window.shown
    assert window.session.playback.paused
    assert "line 22, in process" in capsys.readouterr().err
    assert (window.snapshot.ticks, window.snapshot.velocities[0, 0]) == (3, approx(0.2 + 0.4 + 0.8))
    assert "Paused" not in rewrite(window, "push.py", "1 / (self.count - 4)", "")
    window.key("space").until(lambda: window.snapshot.ticks > 4)


def test_plugins_add_panels_and_passes_and_a_broken_one_is_switched_off(play):
    Path("extras.py").write_text(
        """
from imgui_bundle import imgui
from gravwell import FrameSystem, Phase

class Brake(FrameSystem):
    phase = Phase.UI
    def process(self, frame):
        imgui.begin("Brake")  # and no end
        if imgui.button("Stop everything"):
            frame.edit("Stop everything", lambda world: setattr(world, "velocities", (0, 0, 0)))

class Dial(FrameSystem):
    phase = Phase.UI
    def process(self, frame):
        if frame.panel("Dial") and imgui.button("Break"):
            raise ValueError("on purpose")

class Blot(FrameSystem):
    def process(self, frame):
        frame.draw.marker(frame.snapshot.positions[0], "#ff00ff", 20, "dot")
"""
    )
    window = play(PAIR.replace("render: false", "render: false, brake, dial, blot"), plugins=(Path("extras.py"),))
    assert window.picture().getpixel((500, 350)) == (255, 0, 255)
    assert not window.press("Stop everything").snapshot.velocities.any()
    assert "extras.py:16: in system 'dial': ValueError: on purpose" in window.press("Dial", "Break").shown
    assert window.key("ctrl+z").snapshot.velocities.any()


def test_all_that_a_panel_edits_during_one_press_is_made_and_is_undone_together(play):
    Path("pump.py").write_text(
        """
from imgui_bundle import imgui
from gravwell import FrameSystem, Phase

def pump(world):
    world["Star"].mass += 1

class Pump(FrameSystem):
    phase = Phase.UI
    def process(self, frame):
        imgui.begin("Pump")
        imgui.button("Hold")
        for _ in range(2 * imgui.is_item_active()):
            frame.edit("Pump", pump)
            self._strokes += 1
        imgui.text_unformatted(f"{self._strokes} strokes")
    _strokes = 0
"""
    )
    window, masses = play(PAIR.replace("render: false", "render: false, pump"), plugins=(Path("pump.py"),)), [1]
    for _ in range(2):
        window.xdotool(*window.at(window.widget("Hold")), "mousedown", 1)
        window.until(lambda: window.snapshot.masses[0] > masses[-1] + 4)
        window.xdotool("mouseup", 1)
        window.until(lambda: not window.imgui.is_mouse_down(0))
        masses.append(window.settle().snapshot.masses[0])
    assert f"{masses[2] - 1:.0f} strokes" in window.texts
    assert [window.key("ctrl+z").snapshot.masses[0] for _ in range(2)] == [masses[1], 1]


def test_any_field_of_a_plugin_gets_a_control(play):
    Path("knobs.py").write_text(
        """
from typing import Annotated
from gravwell import BodyName, Color, Dimension, System, Vector

class Knobs(System):
    target: BodyName | None = None
    pull: Vector = (0, 0, 0)
    tint: Color = (1, 0, 0)
    note: str = ""
    stops: list[Annotated[float, Dimension(time=1)]] = []
    limit: int | None = 3
"""
    )
    scene = PAIR.replace("render: false]", "render: false, knobs]\nunits: {length: au, time: day, mass: Msun}")
    window = play(scene, plugins=(Path("knobs.py"),)).press("Systems", "Knobs", "Target", "Planet")
    window.fill("Pull y", "2").fill("Note", "hi").fill("Stops", "[1, 12 h]").fill("Limit", "auto")
    knobs = window.world().system("knobs")
    assert (knobs.target, knobs.pull, knobs.note) == ("Planet", (0, 2, 0), "hi")
    assert (knobs.stops, knobs.limit) == ([1, 0.5], None)


def test_a_plugins_columns_are_edited_and_undone_and_reach_its_pass(play):
    Path("tanks.py").write_text(
        """
from typing import Annotated
from gravwell import Component, FrameSystem, Merge

class Tank(Component):
    fuel: Annotated[float, Merge.SUM] = 2.0

class Gauge(FrameSystem):
    before = ("bodies",)
    components = (Tank,)

    def process(self, frame):
        for tank in frame.snapshot.having(Tank).values():
            frame.draw.marker((-3, 0, 0), "green", 20 * tank.fuel, "dot")
"""
    )
    window = play(
        PAIR, "systems.render=true", "systems.gauge=true", "bodies.Planet.tank=true", plugins=(Path("tanks.py"),)
    )

    def green():
        red, green, blue = np.moveaxis(np.asarray(window.picture(), int), 2, 0)
        return np.count_nonzero((green > 100) & (red < 60) & (blue < 60))

    window.click(window.pixel_of("Planet"))
    assert green() == approx(np.pi * 40**2, rel=0.15)
    window.fill("Fuel", "4")
    assert green() == approx(np.pi * 80**2, rel=0.15)
    window.key("ctrl+z")
    assert green() == approx(np.pi * 40**2, rel=0.15)
