"""Dates, the time of day, and going to any moment."""

import math
from datetime import UTC, datetime

import pytest
from pytest import approx
from window_driver import PAIR

import gravwell
from gravwell import SceneError
from gravwell.components.base.dimensions import TIME
from gravwell.engine.astro.dates import parse_epoch, utc_of
from gravwell.engine.astro.units import Units
from gravwell.systems.ui.widgets.clock import Times, pace_text

slow = pytest.mark.slow
DAYS = Units("au", "day", "Msun")
GAUSS = 0.01720209895  # radians a day, at 1 au from the Sun
CIRCLE = """
units: {length: au, time: day, mass: Msun}
epoch: 2029-01-01
dt: 1
systems: [render: false]
camera: {distance: 5, elevation: 90}
bodies:
  - {name: Sun, kind: star, mass: 1}
  - {name: Rock, mass: 0, orbit: {around: Sun, a: 1}}
"""


def on_circle(days):
    return approx([math.cos(GAUSS * days), math.sin(GAUSS * days), 0], abs=1e-7)


def clock_of(window):
    return Times.of(window.snapshot).date(window.snapshot.time, window.snapshot.units)


@pytest.mark.parametrize(
    ("days", "text"),
    [(60, "2 months a second"), (1, "1 day a second"), (6, "6 days a second"), (365, "1 year a second"),
     (1 / 86400, "real time"), (1 / 24, "1 hour a second"), (1.1e9, "3 million years a second"),
     (2e-3 / 86400, "2 milliseconds a second"), (36525 * 12, "1,200 years a second")],
)  # fmt: skip
def test_speed_is_said_in_words(days, text):
    assert pace_text(days, DAYS) == text


@pytest.mark.parametrize(
    ("typed", "days"),
    [("2029-01-03", 2), ("3rd of January 2029 at 6 pm", 2.75), ("Jan 3, 2029 06:00", 2.25), ("2030", 365),
     ("2029-02", 31), ("february 2029", 31), ("18:00", 10.75), ("12am", 10), ("13/1/2029", 12), ("1/13/2029", 12),
     ("Wednesday, 3 January 2029 at noon", 2.5), ("2 weeks", 14),
     ("12 months", 365.25), ("2029-01-02 00:00 UTC", 1 + 69.184 / 86400), ("31 Dec 2028", -1)],
)  # fmt: skip
def test_dates_are_read_as_people_type_them(typed, days):
    assert Times(TIME, epoch=parse_epoch("2029-01-01")).read(typed, 10.2, DAYS) == approx(days, abs=1e-8)


@pytest.mark.parametrize(("typed", "cause"), [("2/3/2029", "either of two days"), ("2029-02-30", "expected a date")])
def test_a_doubtful_date_is_refused(typed, cause):
    with pytest.raises(SceneError, match=cause):
        Times(TIME, epoch=parse_epoch("2029-01-01")).read(typed, 0, DAYS)


@pytest.mark.parametrize(
    ("epoch", "shown"), [("2029-01-01", "1 Jan 2029 00:00 TDB"), ("2029-04-13 23:46+02:00", "13 Apr 2029 21:46 UTC")]
)
def test_the_clock_starts_as_the_epoch_says_and_reads_its_own_text(epoch, shown):
    times = Times(TIME, epoch=parse_epoch(epoch))
    assert times.date(0, DAYS) == shown
    assert times.read(shown, 5, DAYS) == times.read(shown[:-4], 5, DAYS) == 0


@slow
def test_go_to_takes_a_date_and_today(play):
    window = play(CIRCLE.replace("2029-01-01", "2025-01-01 12:00")).press("Simulation")
    assert "2 months a second" in window.shown
    window.fill("Go to", "2026-12-29")
    assert (clock_of(window), window.snapshot.time) == ("29 Dec 2026 00:00 TDB", 726.5)
    assert window.snapshot.positions[1] == on_circle(726.5)
    days = {datetime.now(UTC).date()}
    window.fill("Go to", "today")
    days.add(datetime.now(UTC).date())
    assert clock_of(window) in {f"{day.day} {day:%b %Y} 00:00 UTC" for day in days}


@slow
def test_the_date_in_the_bar_takes_a_time_of_day_and_leaves_the_run_as_it_was(play):
    window = play(CIRCLE).press("date").type("5 Jan 2029").press("date").type("6 pm")
    assert (window.snapshot.time, window.session.status.undo) == (4.75, None)
    window.press("date", "+1 hour").key("Escape")
    assert clock_of(window) == "5 Jan 2029 19:00 TDB"
    assert window.key("comma").snapshot.time == 4
    window.key("ctrl+g").type("the day after").draw()
    assert "expected a date such as" in window.shown
    assert window.type("5 Jan 2029 18:00").key("period").snapshot.time == 5
    straight = gravwell.load("scene.yaml")
    straight.step(30)
    assert window.run_to(30).snapshot.positions.tobytes() == straight.positions.tobytes()


@slow
def test_a_moment_inside_a_tick_is_what_is_saved_and_edited(play):
    window = play(CIRCLE).press("date").type("2.25 day").key("ctrl+s").type("moment")
    saved = gravwell.load("moment.gwell")
    assert (saved.time, saved["Rock"].position) == (2.25, on_circle(2.25))
    window.click(window.pixel_of("Rock")).fill("Name", "Stone")
    assert window.snapshot.time == 2.25
    for days in 7, 2.5, 1.5:
        window.press("date").type(f"{days} day")
        assert (window.snapshot.time, window.snapshot.positions[1]) == (days, on_circle(days))
        assert ("Stone" in window.snapshot.names.values()) == (days > 2.25)
    assert window.key("ctrl+z").snapshot.time == 2.25


@slow
def test_now_and_dates_before_the_start_are_reached_backwards(play):
    window = play(CIRCLE).press("date").type("1 July 2028 06:00")
    assert (window.snapshot.time, window.snapshot.positions[1]) == (-183.75, on_circle(-183.75))
    assert not window.session.unsaved
    assert window.key("period", "period").snapshot.time == -182
    assert window.key("ctrl+z").snapshot.time == 0
    before = datetime.now(UTC).replace(second=0, microsecond=0, tzinfo=None)
    window.press("date", "Now")
    shown = utc_of(window.snapshot.info.julian_date_of(window.snapshot.time, DAYS))
    assert before <= shown <= datetime.now(UTC).replace(tzinfo=None)


@slow
def test_a_far_date_restarts_the_real_sky_but_a_time_is_run_to(play, monkeypatch):
    monkeypatch.setattr("gravwell.engine.window.notices.perf_counter", lambda: 0.0)
    window = play("eclipse", "systems.render=false").press("date").type("2 Aug 2027 10:05")
    assert (clock_of(window), window.snapshot.time) == ("2 Aug 2027 10:05 UTC", 0)
    assert "now starts on this date" in window.shown
    assert window.press("date").type("1.25 h").snapshot.time == approx(1.25)


@slow
@pytest.mark.parametrize("way", [1, -1])
def test_the_way_to_a_far_time_can_be_stopped(play, way):
    window = play(PAIR).press("date")
    for stop in ("Stop", "Escape", "space"):
        start = window.snapshot.time
        window.send("type", "--delay", 0, "--", f"{way}e11").xdotool("key", "Return")
        window.until(lambda start=start: "/Stop" in window.widgets and way * (window.snapshot.time - start) > 0)
        window.press(stop) if stop == "Stop" else window.key(stop)
        assert (window.session.playback.paused, window.session.status.seeking) == (True, False)
        assert 0 < way * window.snapshot.time < 1e11
        window.press("date")


@slow
def test_in_real_time_a_pause_keeps_the_time_of_day(play):
    window = play(CIRCLE).press("date").type("18:00").press("Simulation", "Pace", "real time").key("space")
    window.until(lambda: window.snapshot.time > 0.75)
    assert 0.75 < window.key("space").snapshot.time < 0.76  # the driver gives up sooner than this


@slow
def test_the_window_opens_with_no_more_controls_than_it_had(play):
    window = play(CIRCLE, size=(1366, 768))
    assert len(window.widgets) <= 19
