"""Setting up a sky, handing it out, and showing it on a projector."""

from pathlib import Path

import pytest
from pytest import approx
from window_driver import PAIR

from gravwell.components.base.dimensions import ANGLE
from gravwell.engine.errors import SceneError
from gravwell.systems.ui.widgets.scales import Coordinate

LONGITUDE = Coordinate(ANGLE, -180, 180, letters="EW")


@pytest.mark.parametrize(
    ("text", "degrees"),
    [
        ("32.6", 32.6),
        ("-104.1°", -104.1),
        ("32.6 E", 32.6),
        ("104.1° W", -104.1),
        ("3 west", -3),
        ("32°38\N{PRIME}24\N{DOUBLE PRIME}E", 32.64),
        ("32° 30' w", -32.5),
        ("1e1 deg", 10),
    ],
)
def test_a_longitude_is_read_as_maps_write_it(text, degrees):
    assert LONGITUDE.read(text, 0, None) == approx(degrees)


@pytest.mark.parametrize("text", ["25.7 N", "-3 W"])
def test_a_latitude_or_two_signs_are_refused_as_a_longitude(text):
    with pytest.raises(SceneError, match="E or W"):
        LONGITUDE.read(text, 0, None)


@pytest.mark.slow
def test_a_sky_that_is_handed_out_plays_at_the_teachers_pace(play):
    window = play("solar_system", "systems.render=false", "camera.follow=Earth", "camera.distance=1e5 km")
    window.click(window.pixel_of("Earth")).press("Stand on", "Camera", "Place").type("lux")
    assert (window.view.camera.longitude, "Luxor" in window.shown) == (approx(32.64, abs=0.02), True)
    window.fill("Latitude", "25.7° N")
    window.press("date").type("2000-01-02 09:00 UTC").press("date").type("10:05")
    pace = window.session.playback.rate(window.view.visuals.tick_rate)
    assert pace < 0.1
    window.key("ctrl+l").type("Luxor, 4b").send("type", "--delay", 0, "Play.").press("Save…").key("Return")
    window.until(Path("luxor_4b.gwell").exists)
    window.key("3", "ctrl+o").type("luxor_4b.gwell")
    window.until(lambda: window.session.status.source.name == "luxor_4b")
    for _ in range(2):
        assert window.settle().session.playback.rate(window.view.visuals.tick_rate) == approx(pace)
        assert window.view.camera.latitude == 25.7
        assert window.snapshot.time * 86400 == approx(22 * 3600 + 5 * 60 + 64.184, abs=0.01)  # TDB - UTC in 2000
        window.key("3").press("Start again")


@pytest.mark.slow
def test_with_large_text_the_cards_leave_the_middle_clear(play):
    window = play("keplers_laws", size=(1366, 768)).key("ctrl+t")
    window.view.visuals.energy_bars = True
    width, height = window.settle().frame.camera.size
    assert len(window.frame.covered) == 2
    assert all(left > 2 / 3 * width and top < height / 2 for left, _, _, top in window.frame.covered)
    assert window.widget("leave")[0] < width / 3


@pytest.mark.slow
@pytest.mark.parametrize(
    ("component", "row"),
    [("Migration", "Tau a"), ("Mass loss", "Tau"), ("Tides", "Time lag"), ("Radiation pressure", "Beta")],
)
def test_a_component_that_is_added_in_the_panel_acts(play, component, row):
    window = play(f"{PAIR}c: 100\n", "bodies.Planet.position=[-2, 0]", size=(1000, 1100))
    window.click(window.pixel_of("Planet")).widget("trail/Length")  # components come with a later snapshot
    window.settle().press("add component", component).widget(row)
    held = [holders[2] for kind, holders in window.snapshot.components.items() if 2 in holders]
    (value,) = (getattr(one, key) for one in held if hasattr(one, key := row.lower().replace(" ", "_")))
    assert 0 < value < 1e3
    assert window.run_to(2).snapshot.ticks == 2 and not window.session.errors


@pytest.mark.slow
def test_an_endless_time_can_be_typed_over_and_had_back(play):
    window = play(PAIR, "bodies.Planet.position=[-2, 0]", "bodies.Planet.migration={tau_a: 5}", size=(1000, 1100))
    window.click(window.pixel_of("Planet")).fill("Tau e", "3").fill("Tau a", "infinite")
    migration = window.world()["Planet"][window.snapshot.registry.components["migration"]]
    assert (migration.tau_a, migration.tau_e) == (float("inf"), 3)


@pytest.mark.slow
def test_a_potential_is_added_to_a_scene_without_units(play):
    window = play().press("Systems", "add system", "Potential", "potential/Potential", "potential/Kind", "hernquist")
    assert window.world().system("potential").kind == "hernquist"
