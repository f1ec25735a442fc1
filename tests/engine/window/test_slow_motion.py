"""What is shown inside a tick that plays slowly, and how the timeline gets back there."""

from pathlib import Path

import pytest
from pytest import approx
from sessions import settled

import gravwell
from gravwell.engine.window.session import Session
from gravwell.engine.window.source import Source
from gravwell.engine.window.timeline_axis import TimelineAxis

pytestmark = pytest.mark.slow

# The gaps close at 100.2 and at 100.6, both within one tick.
CRASHES = """
dt: 1
systems: [gravity: false, integration: {method: radau}]
bodies:
  - {name: A, mass: 1, radius: 0.5}
  - {name: B, mass: 1, radius: 0.5, position: [-101.2, 0], velocity: [1, 0]}
  - {name: C, mass: 1, radius: 0.5, position: [0, 9]}
  - {name: D, mass: 1, radius: 0.5, position: [-101.6, 9], velocity: [1, 0]}
"""
SMASH = """
units: {length: km, time: s, mass: Mearth}
dt: 1 day
systems: [collision: {mode: fragment, fragments: 30}]
bodies:
  - {name: Mars, mass: 0.107, radius: 3390}
  - {name: Moon, mass: 0.0123, radius: 1737, position: [60000, 0], velocity: [-7, 0]}
"""


@pytest.fixture
def session(tmp_path):
    """At tick 100. It plays by the frames of a film, so that the wall clock has no say: 1/16 of a tick to each."""
    Path(scene := str(tmp_path / "crashes.yaml")).write_text(CRASHES)
    session = Session()
    session.open(Source(scene))
    session.request(lambda: setattr(session.playback, "paused", True))
    session.seek(100)
    settled(session)
    session.playback.filming, session.playback.speed = True, 1 / 32
    yield session
    session.close()


def watch(session, frames):
    session.pause(False)
    settled(session)
    shown = []
    for _ in range(frames):
        session.simulation.ask_for_film_frame()
        shown.append(settled(session, lambda: session.status.film_frame == session.playback.film_frame))
    session.pause()
    settled(session)
    return shown


def test_each_contact_of_a_tick_is_shown_when_it_happens(session):
    shown = watch(session, 12)
    assert [snapshot.time for snapshot in shown] == approx([100 + frame / 16 for frame in range(1, 13)])
    assert [len(snapshot) for snapshot in shown] == [4] * 3 + [3] * 6 + [2] * 3
    assert [len(snapshot.events) for snapshot in shown] == [0] * 3 + [1] * 6 + [2] * 3


def test_debris_is_seen_within_the_tick_of_its_impact_and_watching_changes_nothing(session):
    Path(scene := session.status.source.scene.replace("crashes", "smash")).write_text(SMASH)
    session.open(Source(scene))
    session.request(lambda: setattr(session.playback, "paused", True))
    session.seek(0)
    settled(session)
    session.playback.speed = 1 / 32
    shown = watch(session, 12)
    assert len(shown[0]) == 2 < len(shown[2]) and shown[2].time < shown[2].dt
    session.seek(0)
    settled(session)
    watch(session, 16)
    world = gravwell.load(scene)
    world.step()
    assert session.snapshot.positions.tobytes() == world.positions.tobytes()


def test_slow_motion_takes_room_on_the_timeline_by_how_long_it_was_watched(session):
    watch(session, 12)  # 0.4 s, in which 24 ticks pass at 1x
    axis = TimelineAxis(session.status)
    assert axis.share_at(100) == approx(100 / 124.75)
    assert axis.time_at(1) == approx(100.75)
    assert axis.tick_for(50.2 / 124.75, tolerance=0.005) == 50
    assert axis.tick_for(100.2 / 124.75, tolerance=0.005) == 100
    assert axis.tick_for(0.9, tolerance=0.005) is None
    session.go_to(axis.time_at(0.9))
    assert len(settled(session)) == 3
    assert session.snapshot.positions[-1, 0] == approx(session.snapshot.time - 101.6)


def test_slow_motion_goes_and_comes_back_with_the_future_that_it_is_in(session):
    watch(session, 12)
    session.seek(100)
    settled(session)
    watch(session, 4)
    session.seek(50)
    settled(session)
    session.edit("remove", lambda world: world.remove(world["D"]))
    session.seek(200)
    settled(session)
    assert TimelineAxis(session.status).share_at(100) == approx(0.5)
    session.undo()
    settled(session)
    assert TimelineAxis(session.status).share_at(100) == approx(100 / 124.75)


def test_playing_passes_evenly_through_an_edit_that_was_made_inside_a_tick(session):
    session.go_to(100.1)
    settled(session)
    session.edit("remove", lambda world: world.remove(world["A"]))
    session.go_to(100.01)
    settled(session)
    shown = watch(session, 20)
    assert [snapshot.time for snapshot in shown] == approx([100.01 + frame / 16 for frame in range(1, 21)])
    assert ["A" in snapshot.names.values() for snapshot in shown] == [True] + [False] * 19
