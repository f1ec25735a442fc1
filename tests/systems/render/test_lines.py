import math
from pathlib import Path

import numpy as np
import pytest
from exact_motion import Coast, KeplerPath, on_ellipse
from pytest import approx

import gravwell
from gravwell.components import Trail
from gravwell.engine.gfx.lines import Lines
from gravwell.engine.gfx.offscreen import picture, render, snapshots_at
from gravwell.systems import GravitySystem, TrailSystem
from gravwell.systems.render.lines.orbits import ellipse_through

SIZE = (200, 200)


def lit_points(world, unit=10):
    """Where the picture is not black, in the scene's units."""
    rows, columns = np.nonzero(picture(world, SIZE).max(axis=2) > 40)
    return (columns - 99.5) / unit, (99.5 - rows) / unit


def orbiter(world, e, substeps, dt):
    world.dt = dt
    position, velocity = on_ellipse(0.0, e)
    world.spawn(Trail(), name="Comet", position=position, velocity=velocity, color="white")
    world.add_system(KeplerPath(e=e, substeps=substeps))
    world.add_system(TrailSystem())


def test_a_trail_follows_the_ellipse_through_a_pericentre_that_lies_inside_one_tick(stage):
    orbiter(stage, e=0.95, substeps=200, dt=0.25)
    stage.view.camera.distance = 0.1
    stage.run(until=4)
    x, y = lit_points(stage, unit=1000)
    assert np.abs(np.hypot(x, y) + 0.95 * x - (1 - 0.95**2)).max() < 0.003  # r (1 + e cos v) = p
    assert y.min() < -0.09 and y.max() > 0.09 and x.max() > 0.049


def test_a_trail_of_eight_points_an_orbit_is_still_round(stage):
    orbiter(stage, e=0, substeps=1, dt=math.tau / 8)
    stage.view.camera.distance, stage.view.visuals.min_size = 1.25, 0.5
    stage.step(16)
    assert np.hypot(*lit_points(stage, unit=1)) == approx(80, abs=2)  # chords would be 6 short


def test_in_a_frame_that_rotates_with_it_a_body_leaves_no_trail(stage):
    stage.spawn(name="Sun", mass=1)
    orbiter(stage, e=0, substeps=1, dt=0.2)
    stage.view.camera.distance, stage.view.camera.frame = 1.25, ("Sun", "Comet")
    stage.step(40)
    x, y = lit_points(stage, unit=1)
    assert np.minimum(np.hypot(x, y), np.hypot(x - 80, y)).max() < 8


def test_in_a_frame_centred_on_a_body_trails_show_motion_relative_to_it(stage):
    stage.add_system(Coast())
    stage.add_system(TrailSystem())
    stage.spawn(name="Ship", velocity=(40, 0, 0), position=(0, 0, 0))
    stage.spawn(Trail(), velocity=(40, 10, 0), position=(5, -5, 0), color="white")
    stage.view.camera.frame = "Ship"
    stage.step(100)
    x, y = lit_points(stage)
    assert x[x > 2] == approx(5, abs=0.8)
    assert y[x > 2].min() < -3


def test_a_body_that_is_moved_by_hand_starts_a_new_trail(stage):
    stage.add_system(Coast())
    stage.add_system(TrailSystem())
    body = stage.spawn(Trail(), velocity=(5, 0, 0), position=(-5, -5, 0))
    stage.step(50)
    body.position = (0, 5, 0)
    stage.step(50)
    assert lit_points(stage)[1].min() > 4


def test_a_small_body_far_from_the_origin_is_steady_and_on_its_own_trail(stage):
    stage.dt = 86_400
    stage.add_system(Coast())
    stage.add_system(TrailSystem())
    far = 30 * 149_597_870.7 / math.sqrt(2)
    stage.spawn(Trail(), name="Rock", radius=10, position=(far, far, 0), velocity=(5.4, 0, 0), color="white")
    stage.view.camera.follow, stage.view.camera.distance = "Rock", 100
    stage.step(300)
    first = picture(stage, SIZE).astype(int)
    stage.step()
    assert np.abs(picture(stage, SIZE) - first).max() <= 2
    x, y = lit_points(stage, unit=1)
    assert np.abs(y[np.hypot(x, y) > 11.5]).max() <= 1
    assert (x.min(), y.max()) == approx((-99.5, 10), abs=1)


@pytest.mark.parametrize("time", [0, 1, 3.1])
def test_an_orbit_is_the_same_ellipse_from_any_point_on_it(time):
    x, y, _ = ellipse_through(*on_ellipse(time, 0.7), mu=1.0, count=50).T
    assert np.hypot(x, y) + 0.7 * x == approx(1 - 0.7**2)
    assert np.ptp(x) == approx(2, rel=0.01)


def test_orbits_are_drawn_for_bound_bodies_only(stage):
    stage.add_system(GravitySystem())
    stage.view.visuals.orbits = True
    stage.spawn(mass=8)
    planet = stage.spawn(position=(8, 0, 0), velocity=(0, 1, 0), color="white")
    assert lit_points(stage)[0].min() == approx(-8, abs=0.15)
    planet.velocity = (0, 1.5, 0)
    assert lit_points(stage)[0].min() > -1


def test_the_grid_sinks_and_turns_cyan_under_a_mass(stage):
    stage.view.visuals.grid, stage.view.camera.elevation, stage.view.camera.fov = True, 25, 45
    stage.add_system(GravitySystem())
    flat = picture(stage, SIZE)
    stage.spawn(mass=1, color="black")
    sunk = picture(stage, SIZE).astype(int)
    rows, columns = np.nonzero(sunk[..., 1] > 1.4 * flat[..., 1].max())
    assert rows.mean() > 115 and columns.mean() == approx(100, abs=3)
    assert (sunk[rows, columns, 0] < sunk[rows, columns, 1] / 2).all()


def test_a_belt_gets_no_orbits_but_its_planets_do(stage):
    stage.add_system(GravitySystem())
    stage.view.visuals.orbits = True
    stage.spawn(mass=8)
    stage.spawn(position=(8, 0, 0), velocity=(0, 1, 0), color="white")
    stage.spawn_many(position=np.tile((2, 0, 0), (50, 1)), velocity=(0, 2, 0), kind="particle")
    x, y = lit_points(stage)
    assert np.hypot(x, y)[x < -1] == approx(8, abs=0.2)
    assert x.min() < -7


def test_a_line_that_passes_behind_a_lens_is_cut_into_small_angles_about_it():
    ends = {"start": np.array([[-1, 0.1, 2]]), "end": np.array([[1, 0.1, 2]])}
    colors = {"start_color": np.zeros((1, 4)), "end_color": np.ones((1, 4))}
    cut = Lines(ends | colors, 1).refined_about(np.array([0, 0, 1])).attributes
    x, y, _ = np.vstack([cut["start"], cut["end"][-1]]).T
    assert (x[0], x[-1]) == approx((-1, 1))
    assert np.abs(np.diff(np.arctan2(y, x))).max() < 0.1
    assert cut["start_color"][:, 0] == approx((x[:-1] + 1) / 2)


def test_a_10_km_body_in_orbit_at_30_au_stays_on_its_pixel_and_its_trail_between_ticks_too(cli, needs_gl):
    Path("far.yaml").write_text(
        "units: {length: au, time: day, mass: Msun}\n"
        "dt: 1\n"
        "camera: {follow: Rock, distance: 100 km, elevation: 90, fov: 90, azimuth: 35}\n"
        "visuals: {sky: false, grid: false, labels: false, scale_bar: false, glow: 0, orbits: true}\n"
        "bodies:\n"
        "  - {name: Sun, mass: 1, position: [0.3, 0.1], kind: star, trail: false}\n"
        "  - {name: Rock, mass: 0, radius: 10 km, orbit: {around: Sun, a: 30, true_anomaly: 35}}\n"
    )
    world = gravwell.load("far.yaml")
    snapshots = snapshots_at(world, [1e-3, 0.5, 1, 1.001, 7.3, 9], 9)
    for lit in [render(snapshot, world.view, SIZE).max(axis=2) > 12 for snapshot in snapshots]:
        assert np.flatnonzero(lit[100])[[0, -1]] == approx([90, 109], abs=1.1)
        assert np.flatnonzero(lit[190]).mean() == approx(99.5, abs=0.5)
        assert lit[190].sum() <= 4
