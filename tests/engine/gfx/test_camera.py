import math

import numpy as np
import pytest
from pytest import approx

from gravwell import SceneError
from gravwell.engine.gfx.camera import Camera
from gravwell.engine.gfx.reference import ReferenceFrame, reference_to
from gravwell.engine.world.snapshot import take_snapshot
from gravwell.engine.world.view import CameraSettings
from gravwell.systems import CollisionSystem
from gravwell.systems.render.annotations.lagrange import lagrange_points

SIZE = (800, 600)


def camera_for(world, settings=None, **fields):
    return Camera(settings or CameraSettings(**fields), take_snapshot(world), SIZE)


def pixel(camera, position):
    return camera.project(position)[0]


def test_looking_straight_down_puts_x_to_the_right_and_y_up(world):
    camera = camera_for(world, distance=10, elevation=90, fov=90)
    assert pixel(camera, (5, 10, 0)) == approx([550, 600])


def test_a_point_behind_the_camera_has_no_pixel(world):
    assert np.isnan(pixel(camera_for(world, distance=1, elevation=90), (0, 0, 2))).all()


def test_the_default_camera_is_forty_degrees_above_the_plane(world):
    camera = camera_for(world, distance=2)
    assert camera.eye == approx([0, -2 * math.cos(math.radians(40)), 2 * math.sin(math.radians(40))])


def test_a_pixel_on_the_plane_projects_back_to_itself(world):
    camera = camera_for(world, distance=7, azimuth=33, target=(1, 2))
    point = camera.on_plane(123, 234)
    assert point[2] == approx(0, abs=1e-12)
    assert pixel(camera, point) == approx([123, 234])


def test_a_pixel_above_the_horizon_meets_no_plane(world):
    assert camera_for(world, distance=7, elevation=5).on_plane(400, 590) is None


def test_a_click_picks_the_nearest_body_within_reach(world):
    left, right = (world.spawn(position=(x, 0, 0)).id for x in (0, 0.2))
    camera = camera_for(world, distance=10, elevation=90, fov=90)
    assert [camera.pick(x, 300) for x in (402, 404, 413, 415)] == [left, right, right, None]


def test_a_click_on_a_disc_picks_the_body_in_front(world):
    world.spawn(position=(0.5, 0, -3))
    front = world.spawn(position=(0, 0, 0), radius=2)
    camera = camera_for(world, distance=10, elevation=90)
    assert camera.pick(*pixel(camera, (0.5, 0, -3))) == front.id


def test_panning_carries_the_target_with_the_pointer(world):
    settings = CameraSettings(distance=5, azimuth=70)
    camera_for(world, settings).pan(30, -12)
    assert pixel(camera_for(world, settings), (0, 0, 0)) == approx([430, 288])


def test_looking_about_leaves_the_eye_in_place(world):
    settings = CameraSettings(distance=5)
    before = camera_for(world, settings)
    ahead = before.target
    before.look(10, 5)
    after = camera_for(world, settings)
    assert after.eye == approx(before.eye)
    assert (pixel(after, ahead) < (400, 300)).all()


def test_zoom_stops_at_the_surface_of_the_followed_body(world):
    world.spawn(name="Moon", position=(9, 9, 9), radius=2)
    settings = CameraSettings(follow="Moon", distance=5)
    camera_for(world, settings).zoom(1e-9)
    assert 2 < settings.distance < 2.1


@pytest.mark.parametrize("elevation", [0, 40, 90, -60])
@pytest.mark.parametrize("scale", [1e-9, 1, 1e21])
def test_fitting_shows_every_body_and_fills_the_picture(world, elevation, scale):
    positions = scale * (np.random.default_rng(1).normal(size=(50, 3)) + 40)
    world.spawn_many(mass=1.0, position=positions)
    offsets = np.abs(pixel(camera_for(world, elevation=elevation), positions) / SIZE - 0.5)
    assert 0.25 < offsets.max() < 0.5


def test_following_the_centre_of_mass_or_a_nameless_body(world):
    world.spawn(mass=3, position=(1, 0, 0))
    light = world.spawn(mass=1, position=(5, 0, 0))
    assert camera_for(world, follow="center_of_mass").target == approx([2, 0, 0])
    assert camera_for(world, follow=reference_to(take_snapshot(world), light.id)).target == approx([5, 0, 0])


def test_a_point_at_rest_in_a_rotating_frame_goes_round_with_the_pair(world):
    world.spawn(name="A", mass=3, position=(10, -1, 0), velocity=(2, 0, 7))
    world.spawn(name="B", mass=1, position=(10, 3, 0), velocity=(-6, 0, 7))
    camera = camera_for(world, frame=["A", "B"], distance=10, elevation=90, fov=90)
    assert pixel(camera, world["B"].position) == approx([490, 300])
    assert camera.rest_velocity(camera.on_plane(400, 330)) == approx([0, -2, 7])


def test_a_pair_that_falls_straight_together_still_has_axes():
    frame = ReferenceFrame.attached(np.ones(2), np.array([[0, 0, 0], [0, 0, 2.0]]), np.zeros((2, 3)))
    assert frame.axes @ frame.axes.T == approx(np.eye(3))


def test_lagrange_points_of_the_earth_and_moon():
    points = lagrange_points(1 - 0.012150585, 0.012150585)
    assert points[:3, 0] == approx([0.836915, 1.155682, -1.005063], abs=1e-6)
    assert points[3] == approx([0.487849, math.sqrt(3) / 2, 0], abs=1e-6)
    assert lagrange_points(0.012150585, 1 - 0.012150585) == approx(-points)


@pytest.mark.parametrize("fields", [{"distance": 0}, {"elevation": 91}, {"frame": ["a", "b", "c"]}, {"zoom": 2}])
def test_impossible_settings_are_refused(fields):
    with pytest.raises(SceneError, match=next(iter(fields))):
        CameraSettings(**fields)


def test_a_followed_body_that_has_merged_leaves_the_camera_with_the_survivor(world):
    world.spawn_many(name=["Star", "Planet"], mass=[1, 0], radius=1, position=[(50, 0), (51, 0)])
    world.run_system(CollisionSystem())
    assert camera_for(world, follow="Planet", distance=6).target == approx([50, 0, 0])
