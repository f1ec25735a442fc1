"""What a session does with a far date, and with the speed in a save."""

import math
from pathlib import Path

import numpy as np
import pytest
from pytest import approx
from sessions import settled

import gravwell
from gravwell.engine.astro.dates import parse_epoch
from gravwell.engine.window.session import Session
from gravwell.engine.window.source import Source

pytestmark = pytest.mark.slow

SKY = """
units: {length: au, time: day, mass: Msun}
epoch: 2027-06-01
dt: 1
duration: 10
bodies: [{catalog: Sun}, {catalog: Earth, trail: false}, {catalog: Moon}]
"""
START, ECLIPSE = parse_epoch("2027-06-01"), parse_epoch("2027-08-02 10:07:50 TDB")  # at its greatest


@pytest.fixture
def start(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("sky.yaml").write_text(SKY)
    session = Session()

    def start(*overrides, scene="sky.yaml"):
        session.open(Source(scene, overrides))
        session.request(lambda: setattr(session.playback, "paused", True))
        session.seek(0)
        settled(session)
        return session

    yield start
    session.close()


def go_to_eclipse(session):
    session.go_to_date(ECLIPSE)
    return settled(session)


def test_the_real_sky_begins_again_on_a_far_date_with_nothing_to_save_and_undo_goes_back(start):
    session = start()
    session.status.view.camera.fov = 12
    snapshot = go_to_eclipse(session)
    assert (snapshot.info.epoch, snapshot.time, session.unsaved) == (ECLIPSE, 0, False)
    assert session.status.view.camera.fov == 12
    sun, earth, moon = snapshot.positions
    gamma = np.linalg.norm(np.cross(moon - earth, moon - sun)) / math.dist(moon, sun) * 149597870.7 / 6378.137
    assert gamma == approx(0.142, abs=0.005)  # from the Earth's centre to the shadow's axis, in radii
    session.go_to_date(ECLIPSE + 100)
    assert settled(session).info.epoch == ECLIPSE + 100
    session.undo()
    session.undo()
    assert settled(session).info.epoch == START


@pytest.mark.parametrize(
    "override", ["duration=100", "bodies.Earth.mass=2 Mearth", "systems.relativity=false", "bodies.Moon.orbit.a=0.002"]
)
def test_a_near_date_and_a_changed_scene_are_run_to(start, override):
    snapshot = go_to_eclipse(start(override, *["bodies.Moon.orbit.around=Earth"] * ("orbit" in override)))
    assert (snapshot.info.epoch, snapshot.time) == (START, approx(ECLIPSE - START))


def test_an_edit_is_run_to_the_date_even_when_it_is_saved(start):
    session = start()
    session.edit("remove", lambda world: world.remove(world["Moon"]))
    session.save(Path("mine.gwell"), gravwell.World.save, None)
    session.go_to(-1)
    settled(session)
    assert len(go_to_eclipse(session)) == len(go_to_eclipse(start(scene="mine.gwell"))) == 2


def test_a_reset_and_a_reload_keep_the_new_start(start):
    go_to_eclipse(session := start())
    session.seek(3)
    session.reset()
    assert (settled(session).info.epoch, session.snapshot.time) == (ECLIPSE, 0)
    Path("sky.yaml").write_text(f"{SKY}name: Edited")
    assert settled(session, lambda: session.title == "Edited").info.epoch == ECLIPSE


@pytest.mark.parametrize("speed", [1e-4, 10, math.inf])
def test_a_save_keeps_the_speed_and_a_scene_opens_at_its_own(start, speed):
    session = start()
    session.playback.speed = speed
    session.seek(1)
    settled(session)
    session.save(Path("mine.gwell"), gravwell.World.save, None)
    assert start().playback.speed == 1
    assert start(scene="mine.gwell").playback.speed == speed
