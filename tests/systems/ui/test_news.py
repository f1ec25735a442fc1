import numpy as np
import pytest
from pytest import approx

from gravwell import temperatures
from gravwell.engine.gfx.reference import reference_to

NO_PICTURE = "systems.render=false"


@pytest.fixture(autouse=True)
def nothing_expires(monkeypatch):
    monkeypatch.setattr("gravwell.engine.window.notices.perf_counter", lambda: 0.0)


def said(window):
    return [notice.text for notice in window.session.notices.shown]


def test_the_camera_and_the_selection_go_with_the_survivor_when_the_moon_is_made_a_jupiter(play):
    window = play("earth_moon", NO_PICTURE, "systems.collision.mode=merge")
    window.session.select(int(window.snapshot.ids[window.row("Earth")]))

    def swell(world):
        world["Moon"].mass, world["Moon"].radius = 317.8, 69_911

    window.session.edit("Swell", swell)
    window.settle().run_to(60)
    assert sorted(window.snapshot.names.values()) == ["Moon", "Sun"]
    assert window.view.camera.frame == ("Moon",)
    assert window.pixel_of("Moon") == approx(np.divide(window.frame.camera.size, 2), abs=1)
    assert reference_to(window.snapshot, window.session.selected) == "Moon"
    (news,) = (text for text in said(window) if text.startswith("The Earth hit the Moon at"))
    assert " J: all of the Sun's light for " in news


def test_a_close_pass_is_told_and_logged_and_unsaid_by_going_back(play):
    window = play("apophis", NO_PICTURE).run_to(440)
    assert any(text.startswith("Apophis passed 38,") for text in said(window))
    assert "2029-04-13" in next(line for line in window.press("Stats").shown.splitlines() if ": Apophis passed" in line)
    assert [text for text in said(window.run_to(400)) if "Apophis passed" in text] == []


def test_of_the_nameless_that_rain_on_a_body_only_a_record_is_told(play):
    window = play("""
dt: 1
systems: [render: false, gravity: false]
bodies:
  - {name: Target, mass: 1e9, radius: 1}
  - {mass: 8, position: [1.5, 0], velocity: [-1, 0]}
  - {mass: 2, position: [0, 2.5], velocity: [0, -1]}
  - {mass: 200, position: [-3.5, 0], velocity: [1, 0]}
""")
    for tick, energy in ((1, 4), (2, 4), (3, 100)):
        assert said(window.run_to(tick))[-1].endswith(f"energy of {energy}.")


def test_the_panel_takes_a_new_temperature_for_the_present(play):
    window = play(
        """
dt: 1
systems: [render: false]
bodies: [{name: Ember, mass: 1, radius: 1, heat: {kelvin: 3500}}]
""",
        size=(1000, 1000),
    ).run_to(5)
    window.click(window.pixel_of("Ember")).fill("Kelvin", "2000")
    assert temperatures(window.world()) == approx([2000])


@pytest.mark.slow
def test_a_change_of_integrator_is_only_logged_and_other_notes_are_told(play):
    window = play().run_to(1)

    def crowd(world):
        world.spawn_many(mass=1e-12, orbit={"around": "Star", "a": np.linspace(3, 6, 60)})
        world.note("Sixty more")

    window.session.edit("crowd", crowd)
    assert len(window.settle().run_to(2).snapshot.notes) == 2
    assert said(window) == ["Sixty more"]
