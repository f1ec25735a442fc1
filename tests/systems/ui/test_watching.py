"""What an edit sets going is slow enough to see, and what is measured follows the hand."""

import math

import numpy as np
import pytest
from pytest import approx
from window_driver import PAIR

from gravwell.systems.ui.tools.grabbing import Grabbing, selected_handle

pytestmark = pytest.mark.slow

UNDRAWN = "systems.render=false"
AT_SATURN = UNDRAWN, "camera={follow: Saturn, distance: 1e6 km, elevation: 90}"


def pace(window):
    """The simulated time in a second."""
    return window.snapshot.dt * window.session.playback.rate(window.view.visuals.tick_rate)


def throw_at_saturn(window, pull=60):
    start = window.pixel_of("Saturn") - (250, 0)
    return window.drag(start, start + np.array([pull, 0]), "shift")


def test_a_moon_thrown_at_saturn_is_seen_to_fly_and_again_after_undo(play):
    window, speeds = play("solar_system", *AT_SATURN), []
    for pull in (60, 200):
        slowed = pace(throw_at_saturn(window, pull))
        (hit,) = window.run_to(1).snapshot.events
        assert "Saturn" in hit.names and hit.time < window.snapshot.dt
        assert 0.8 < hit.time / slowed < 6
        speeds.append(hit.speed)
        assert window.view.camera.frame == ("Saturn",)  # so that its trail lies along the predicted path
        assert (window.key("ctrl+z").snapshot.time, window.session.playback.speed) == (0, 1)
    assert speeds[1] > speeds[0]


def test_the_timeline_is_dragged_back_into_the_flight_of_a_thrown_moon(play):
    window = throw_at_saturn(play("solar_system", *AT_SATURN))
    window.session.playback.filming = True  # time passes by the frames that are asked for
    window.session.pause(False)
    while not window.settle().snapshot.events:
        window.session.simulation.ask_for_film_frame()
        window.until(lambda: window.session.status.film_frame == window.session.playback.film_frame)
    (hit,) = window.snapshot.events
    window.press("timeline")
    assert window.snapshot.time == approx(hit.time / 2, rel=0.1)
    assert "Planet 1" in window.snapshot.names.values()


def test_after_a_throw_the_speed_comes_back_by_steps_unless_another_is_chosen(play):
    window = play("solar_system", *AT_SATURN).key("2")
    playback = throw_at_saturn(window).session.playback
    speeds = [window.run_to(tick).session.playback.speed for tick in (0, 3, 10, 200)]
    assert speeds[0] < speeds[1] < speeds[2] < speeds[3] == 2
    assert window.run_to(0).session.playback.speed == speeds[0]
    chosen = window.key("bracketright").session.playback.speed
    window.run_to(200)
    assert playback.speed == chosen < 0.01


def test_a_planet_flung_round_the_sun_leaves_the_speed_alone(play):
    window = play("solar_system", UNDRAWN)
    start = window.pixel_of("Sun") - (100, 0)
    window.drag(start, start + np.array([60, 0]), "shift")
    assert (window.session.status.undo, window.session.playback.speed) == ("add a planet", 1)


def test_the_fall_of_a_stopped_moon_can_be_watched(play):
    window = play("solar_system", UNDRAWN).press("Selected body", "body", "Moon", "Stop")
    assert math.dist(window.pixel_of("Moon"), window.pixel_of("Earth")) > 100
    slowed = pace(window)
    assert 2 < window.run_to(6).snapshot.events[0].time / slowed < 7


def test_jupiter_in_place_of_a_magnified_moon_neither_hides_the_earth_nor_takes_it_unseen(play):
    window = play("earth_moon", UNDRAWN).press("Selected body", "body", "Moon", "replace with", "Jupiter")
    assert window.view.visuals.body_scale == 1
    slowed = pace(window)
    assert 2 < window.run_to(6).snapshot.events[0].time / slowed < 7


def test_an_explosion_seen_from_close_by_stays_in_the_picture_for_a_second(play):
    window = play("solar_system", *AT_SATURN)
    snapshot = window.click(window.pixel_of("Saturn")).press("Explode").snapshot
    fastest = np.linalg.norm(snapshot.velocities[-200:] - snapshot.velocities[window.row("Saturn")], axis=1).max()
    assert window.view.camera.distance / 2 / fastest / pace(window) > 1


def test_the_orbit_that_is_drawn_follows_the_arrow_and_esc_takes_it_back(play):
    window = play(PAIR, "bodies.Planet.position=[-2, 0]", "bodies.Planet.velocity=[0, -0.6]")
    handle = selected_handle(window.click(window.pixel_of("Planet")).frame).pixel
    window.send(*window.at(handle), "mousedown", 1).send(*window.at(handle + np.array([30, 0])))
    throw = window.session.resource(Grabbing).aim.throw
    assert throw[0] > 0.1 and window.frame.snapshot.velocities[1] == approx(throw)
    assert window.snapshot.velocities[1] == approx([0, -0.6, 0])
    window.key("Escape").send("mouseup", 1)
    assert window.frame.snapshot.velocities[1] == approx([0, -0.6, 0])


def test_the_subject_keeps_its_body_through_a_rename_and_its_undo(play):
    window = play(PAIR, "visuals.subject=Planet", "bodies.Planet.position=[-2, 0]")
    assert window.click(window.pixel_of("Planet")).fill("Name", "Home").view.visuals.subject == "Home"
    assert window.key("ctrl+z").view.visuals.subject == "Planet"
    assert window.key("ctrl+y").view.visuals.subject == "Home"
