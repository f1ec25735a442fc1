import io
import itertools
import re

import numpy as np
import pytest
from manual import ROOT
from PIL import Image
from pytest import approx
from window_driver import PAIR

from gravwell.components import BlackHole, Surface, Trail
from gravwell.engine.window import bindings

pytestmark = pytest.mark.slow

EARTH = """
units: {length: au, time: day, mass: Msun}
dt: 1
systems: [render: false]
camera: {distance: 5, elevation: 90}
bodies:
  - {name: Sun, kind: star, mass: 1}
  - {name: Earth, mass: 1 Mearth, radius: 6371 km, orbit: {around: Sun, a: 1, e: 0.2, true_anomaly: 180}}
"""
LEFT = "Scenes", "Add body", "Simulation", "Systems", "Visuals", "Camera"
RIGHT = "Selected body", "Stats", "Plots"


def test_a_body_shows_its_orbit_and_takes_values_in_units(play):
    window = play(EARTH)
    window.click(window.pixel_of("Earth"))
    assert re.search(r"Orbit round Sun\n.*Distance\n1.2 au from Sun\nSpeed\n24.32 km/s", window.shown, re.DOTALL)
    window.fill("Mass", "2").fill("Radius", "1 Rjupiter").fill("Velocity z", "3 km/s").fill("Length", "50")
    earth = window.world()["Earth"]
    assert earth.mass == approx(2 / 332946.05)  # a plain number keeps the unit that was shown
    assert earth.radius == approx(71492 / 149597870.7)
    assert earth.velocity[2] == approx(3 * 86400 / 149597870.7)
    assert earth[Trail].length == 50


def test_bad_values_are_explained_and_change_nothing(play):
    window = play(EARTH)
    window.click(window.pixel_of("Earth"))
    assert "'km' measures a length, but this is a mass" in window.fill("Mass", "3 km").shown
    assert "negative" in window.fill("Mass", "-1").shown
    assert "too large" in window.fill("Radius", "1e200").shown
    assert "'Sun'" in window.fill("Name", "Sun").shown
    assert window.session.status.undo is None


def test_typing_and_dragging_in_a_panel_leave_the_scene_alone(play):
    window = play()
    window.click(window.pixel_of("Planet"))
    before = window.view.clone()
    window.xdotool(*window.at(window.widget("Name")), "click", 1, "key", "ctrl+a", "type", "--delay", 0, "r g t w 1")
    window.key("Return")
    window.xdotool(*window.at(window.widget("Mass")), "click", 1, "type", "--delay", 0, "rg")
    window.key("Escape")
    assert list(window.snapshot.names.values()) == ["Star", "r g t w 1"]
    start = window.widget("Radius")
    window.send(*window.at(start), "mousedown", 1, *window.at(start - np.array([40, 0])))
    window.send(*window.at((300, 100))).send("mouseup", 1)
    assert window.snapshot.radii[1] < 0.003
    assert window.view == before
    assert window.session.playback.paused
    assert window.key("ctrl+z").snapshot.radii[1] == 0.03


def test_leaving_a_field_for_another_keeps_what_was_typed(play):
    window = play().press("Selected body", "body", "Planet")
    for field, text in (("Radius", "0.5"), ("Mass", "0.25"), ("Name", "Moved"), ("Position y", "3")):
        window.press(field).send("key", "ctrl+a", "type", "--delay", 0, text)
    moved = window.press("Stats").world()["Moved"]
    assert (moved.radius, moved.mass, moved.position[1]) == (0.5, 0.25, 3)


def test_hovering_over_a_label_explains_the_field(play, monkeypatch):
    window, tips = play().press("Systems", "Gravity"), []
    monkeypatch.setattr(window.imgui, "set_tooltip", tips.append)
    window.send(*window.at((110, window.widget("Softening")[1]))).until(lambda: tips)
    assert "Plummer softening length" in tips[-1]


def test_names_stay_text(play):
    names = "a##b", "100%s", "[red]x", "=1+1"
    bodies = "".join(f"  - {{name: '{name}', mass: 0, position: [{n + 1}, 1]}}\n" for n, name in enumerate(names))
    window = play(PAIR + bodies)
    window.press("Selected body", "body")
    imgui = window.imgui
    for name in names:
        label = next(key for key in window.widgets if key.replace("\N{ZERO WIDTH SPACE}", "") == f"/{name}")[1:]
        letters = sum(imgui.calc_text_size(letter).x for letter in name)
        assert imgui.calc_text_size(label, hide_text_after_double_hash=True).x == approx(letters, abs=len(name))


def test_systems_switch_and_laws_change_live(play):
    window = play().press("Systems", "Gravity").fill("G", "4").fill("Softening", "1.5").run_to(1)
    assert window.snapshot.accelerations[1, 0] == approx(-4 * 2 / 2.5**3, rel=1e-3)
    speed = window.press("gravity/enabled").snapshot.velocities[1].tolist()
    assert window.run_to(20).snapshot.velocities[1].tolist() == speed
    window.press("add system", "Drag").key("space")
    window.until(lambda: re.search(r"\d [µm]s", window.shown))
    assert "drag" in [system.key for system in window.snapshot.systems]


def test_c_can_be_given_to_a_scene_without_it_and_relativity_added(play):
    window = play().press("Simulation").fill("Speed of light", "50").press("Systems", "add system", "Relativity")
    world = window.world()
    assert (world.c, world.system("relativity").enabled) == (50, True)


def test_spin_disk_and_quality_are_editable_live(play):
    window = play("gargantua", "systems.lensing.quality=low", "visuals.sky=false", size=(760, 480))
    window.click(window.pixel_of("Gargantua") + np.array([0, 40]))  # on its shadow
    middle = (330, 190, 380, 290)
    before = np.asarray(window.picture().crop(middle)).sum()
    window.send(*window.at(window.widget("Mass"))).scroll(-12).fill("Spin", "-0.5").press("Disk")
    assert np.asarray(window.picture().crop(middle)).sum() < before / 4
    window.key("Escape").press("Systems", "Lensing", "Quality", "medium")
    world = window.world()
    assert (world["Gargantua"][BlackHole].spin, world.system("lensing").quality) == (-0.5, "medium")
    assert world["Gargantua"][BlackHole].horizon == approx(1.5 * (1 + 0.75**0.5))


def test_every_panel_fits_the_window_and_none_overlaps(play):
    window = play(EARTH, size=(1280, 720))
    window.click(window.pixel_of("Earth")).press("Stats").run_to(5)
    for left, right in zip(LEFT, itertools.cycle(RIGHT)):
        window.press(left, right).draw(2)
        shown = [one for one in window.imgui.get_current_context().windows if one.active and one.name[:2] == "##"]
        boxes = [
            (*one.pos, *(one.pos + one.size)) for one in shown if "/" not in one.name and "Tooltip" not in one.name
        ]
        assert len(boxes) >= 5
        assert all(x0 >= 0 and y0 >= 0 and x1 <= 1280 and y1 <= 720 for x0, y0, x1, y1 in boxes)
        for a, b in itertools.combinations(boxes, 2):
            assert a[2] <= b[0] or b[2] <= a[0] or a[3] <= b[1] or b[3] <= a[1]


def test_keys_and_the_visuals_panel_change_the_view(play):
    window = play().key("t", "g").press("Visuals", "Force arrows", "Colour by", "doppler").fill("Grid depth", "2")
    visuals = window.view.visuals
    assert (visuals.trails, visuals.grid, visuals.force_arrows) == (False, False, True)
    assert (visuals.color_by, visuals.grid_depth) == ("doppler", 2)
    assert "less than or equal to 3" in window.fill("Grid depth", "9").shown


def test_the_h_key_lists_what_the_manual_does(play):
    manual = (ROOT / "docs/reference/controls.md").read_text("utf-8")
    shown = re.sub(" +", " ", play().key("h").shown)
    rows = re.findall(r"^\| (`.*`) \| (.*) \|$", manual, re.MULTILINE)
    assert len(rows) == len(bindings.BINDINGS)
    for chords, action in rows:
        assert f"{chords.replace('`', '')}\n{action}" in shown


def test_components_come_and_go_and_a_dropped_picture_wraps_the_body(play):
    window = play().press("Selected body", "body", "Planet", "Kind", "Black hole")
    assert window.world()["Planet"][BlackHole].horizon == 0.015  # half its radius, without c
    assert BlackHole not in window.press("Kind", "Planet").world()["Planet"]
    assert BlackHole in window.press("add component", "Black hole").world()["Planet"]
    Image.new("RGB", (8, 4), "teal").save("map.png")
    window.window.native.dispatch_event("on_file_drop", 0, 0, ["map.png"])
    world = window.settle().world()
    assert Image.open(io.BytesIO(world.files[world["Planet"][Surface].image])).getcolors() == [(32, (0, 128, 128))]
