"""Pausing, saving and looking change no bit of what the map does."""

import numpy as np
import pytest
from exact_motion import on_ellipse
from planetary_systems import MAP, SYSTEMS, add_comets, busy, gaps, giants
from reference_orbits import bits, two_bodies

import gravwell
from gravwell import Spline
from gravwell.components import Trail

pytestmark = pytest.mark.slow  # whichever comes first loads the kernels


@pytest.mark.parametrize("systems", SYSTEMS)
def test_batches_pauses_and_saves_do_not_change_a_bit(systems, tmp_path):
    at_once, in_pieces = busy(tmp_path, systems), busy(tmp_path, systems)
    at_once.step(80)
    for ticks in (1, 1, 5, 13, 20):
        in_pieces.step(ticks)
        if systems != "edits":  # those systems act at a pause too
            in_pieces.run(in_pieces.time + 0.037)
        in_pieces.save(tmp_path / "save.gwell")
        in_pieces = gravwell.load(tmp_path / "save.gwell")
    in_pieces.record(until=8, every=0.07)
    assert at_once.events
    assert bits(in_pieces) == bits(at_once)
    assert in_pieces.external.tobytes() == at_once.external.tobytes()


def test_a_calm_run_ends_the_same_at_any_playback_speed():
    ends = set()
    for ticks_in_frame in (1, 30, 600):
        world = add_comets(giants(), 6, (3, 5), (5, 9))
        for _ in range(600 // ticks_in_frame):
            world.step(ticks_in_frame)
        ends.add(bits(world))
    assert len(ends) == 1


def test_a_new_dt_takes_over():
    world = giants()
    world.run(1234)
    world.dt = 70
    assert gaps(world, 9000).max() < 1e-8


def test_a_path_is_true_between_its_ticks_and_lasts():
    world, paths = two_bodies(e=0.9, dt=0.25, **MAP), []
    world.on(Spline, lambda path: paths.append(path.head()))
    world.step(100)
    world["Planet"].velocity = (0, 0, 0.5)
    world.step(3)
    for time in (3.1, 24.9, 9.43, 9.5, 0.0):
        np.testing.assert_allclose(paths[0].at(time)[0][1], on_ellipse(time, 0.9)[0], atol=1e-11, rtol=0)


def test_trails_follow_a_close_pericentre_and_the_bodies_beside_it():
    world = two_bodies(e=0.95, dt=0.2, **MAP)
    world.spawn(Trail(), mass=0, position=(-1, 0), velocity=(0, -1))
    world["Planet"].add(Trail())
    world.run(7.03)
    trail = world.system("trail")
    assert np.linalg.norm(trail.states[:, 1, :3], axis=1).min() < 0.052
    np.testing.assert_allclose(trail.states[:, 1, :3], on_ellipse(trail.times, 0.95)[0], atol=1e-11, rtol=0)
    np.testing.assert_allclose(trail.states[:, 2, :3], on_ellipse(trail.times, 0)[0], atol=1e-5, rtol=0)
