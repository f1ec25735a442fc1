"""The view from the ground, against spherical astronomy and the circumstances of real eclipses."""

import math
from pathlib import Path

import numpy as np
import pytest
from pytest import approx

import gravwell
from gravwell import Bulge, SceneError, Spin
from gravwell.engine.gfx.camera import Camera
from gravwell.engine.gfx.offscreen import render
from gravwell.engine.world.snapshot import take_snapshot
from gravwell.engine.world.view import CameraSettings
from gravwell.systems import RenderSystem
from gravwell.systems.render.sky.ground import covered_share

SIZE = 300, 200
PLAIN = ["visuals.labels=false", "visuals.scale_bar=false", "visuals.sky=false", "visuals.glow=0"]


def camera_of(world):
    return Camera(world.view.camera, take_snapshot(world), SIZE)


def horizontal(latitude, hour_angle, declination):
    """Heading and altitude, by the textbook's formulas."""
    f, h, d = np.radians([latitude, hour_angle, declination])
    altitude = math.asin(math.sin(f) * math.sin(d) + math.cos(f) * math.cos(d) * math.cos(h))
    from_south = math.atan2(math.sin(h), math.cos(h) * math.sin(f) - math.tan(d) * math.cos(f))
    return (math.degrees(from_south) + 180) % 360, math.degrees(altitude)


def far_star(world, declination, radius=0.0, distance=1e8):
    """On the meridian of longitude 0 at time 0."""
    d = math.radians(declination)
    position = distance * np.array([math.cos(d), 0, math.sin(d)])
    return world.spawn(name="Star", mass=0, radius=radius, position=position, kind="star")


def home(world, **camera):
    body = world.spawn(name="Home", mass=0, radius=1)
    body.add(Spin(period=24))
    world.view.camera = CameraSettings(stand_on="Home", **camera)
    return body


def eclipse(when, latitude=25.3, longitude=-104.1, *more):
    place = [f"camera.latitude={latitude}", f"camera.longitude={longitude}"]
    return gravwell.load("eclipse", overrides=[f"epoch={when}", *place, *PLAIN, *more])


def disc(picture, threshold=150):
    """The centre, from the bottom left, and the radius of what is bright."""
    rows, columns = np.nonzero(picture[::-1].min(axis=2) > threshold)
    return (columns.mean() + 0.5, rows.mean() + 0.5), math.sqrt(len(rows) / math.pi)


@pytest.mark.parametrize(
    ("latitude", "longitude", "hours", "declination"), [(52, 0, 0, 23), (52, 30, 2, -10), (-33, -70, 7.5, 40)]
)
def test_a_star_crosses_the_sky_as_the_ground_turns(world, latitude, longitude, hours, declination):
    world.add_system(RenderSystem())
    home(world, latitude=latitude, longitude=longitude, look_at="Star")
    far_star(world, declination)
    world.run(until=hours)
    camera = camera_of(world)
    expected = horizontal(latitude, longitude + 15 * hours, declination)
    assert camera.site.angles_of(camera.axes[2]) == approx(expected, abs=1e-5)
    assert camera.axes[0] @ camera.site.axes[2] == approx(0, abs=1e-12)  # the horizon is level


def test_the_observer_stands_on_the_spheroid_at_a_geodetic_latitude(world):
    world.add_system(RenderSystem())
    body = home(world, latitude=45, longitude=90)
    body.radius = 6371.0008
    body.add(Bulge(flattening=1 / 298.257223563))
    camera = camera_of(world)
    assert camera.eye == approx([0, 4517.591, 4487.348], abs=0.002)  # WGS 84
    assert camera.site.axes[2] == approx([0, 0.5**0.5, 0.5**0.5])
    assert camera.site.velocity == approx([-4517.591 * math.tau / 24, 0, 0], abs=0.002)


@pytest.mark.slow
def test_a_disc_is_drawn_at_its_true_place_and_size_whatever_the_magnification(stage):
    heading, altitude = horizontal(40, 30, 10)
    home(stage, latitude=40, longitude=30, heading=heading - 1, altitude=altitude, fov=4)
    far_star(stage, 10, radius=1e8 * math.sin(math.radians(0.7)))
    stage.view.visuals.body_scale = 30
    focal, a, turn = 100 / math.tan(math.radians(2)), math.radians(altitude), math.radians(1)
    ahead = math.sin(a) ** 2 + math.cos(a) ** 2 * math.cos(turn)
    right, up = math.cos(a) * math.sin(turn), math.sin(a) * math.cos(a) * (1 - math.cos(turn))
    center, radius = disc(gravwell.picture(stage, SIZE))
    assert center == approx((150 + focal * right / ahead, 100 + focal * up / ahead), abs=0.4)
    assert radius == approx(focal * math.tan(math.radians(0.7)), abs=0.7)


@pytest.mark.slow
def test_the_horizon_cuts_a_setting_star_in_half_unless_it_is_switched_off(stage):
    home(stage, longitude=90, look_at="Star", fov=4)
    far_star(stage, 0, radius=2e6)
    stage.view.visuals.atmospheres = False
    bright = gravwell.picture(stage, SIZE).min(axis=2) > 150
    assert not bright[101:].any()
    stage.view.camera.horizon = False
    assert (gravwell.picture(stage, SIZE).min(axis=2) > 150).sum() == approx(2 * bright.sum(), rel=0.03)


def test_the_covered_share_of_a_disc():
    shares = covered_share(2.0, np.array([2.0, 1.0, 3.0, 1.0]), np.array([2.0, 0.5, 0.0, 3.5]))
    assert shares == approx([2 / 3 - math.sqrt(3) / math.tau, 0.25, 1, 0])


@pytest.mark.slow
@pytest.mark.parametrize(
    ("when", "latitude", "longitude", "altitude"),
    [("2024-04-08 18:17 UTC", 25.3, -104.1, 70), ("2027-08-02 10:05 UTC", 25.7, 32.6, 82)],
    ids=["Nazas", "Luxor"],
)
def test_totality_hides_the_sun_and_darkens_the_sky(needs_gl, when, latitude, longitude, altitude):
    world = eclipse(when, latitude, longitude)
    camera, total = camera_of(world), gravwell.picture(world, SIZE).astype(int)
    assert camera.site.angles_of(camera.axes[2])[1] == approx(altitude, abs=0.5)
    radii = np.hypot(*np.mgrid[-99.5:100, -149.5:150]) / (0.265 / 2.2 * 200)  # of the Sun
    assert total[radii < 0.98].max() < 70
    assert total[(radii > 1.12) & (radii < 1.2)].mean() > 120  # the corona
    world.view.camera.latitude -= 12
    partial = gravwell.picture(world, SIZE).astype(int)
    assert 0.2 < (partial[radii < 0.98].min(axis=1) > 150).mean() < 0.6
    assert partial[0, 0, 2] > 2 * total[0, 0, 2]


@pytest.mark.slow
@pytest.mark.parametrize(("when", "side"), [("2025-01-06 23:56 UTC", 1), ("2025-01-21 20:31 UTC", -1)])
def test_the_quarter_moons_are_lit_on_the_right_and_then_on_the_left(needs_gl, when, side):
    picture = gravwell.picture(gravwell.load("moon_phases", overrides=[f"epoch={when}", *PLAIN]), SIZE)
    halves = picture[70:130, 105:140].mean(), picture[70:130, 160:195].mean()
    dark, lit = halves[::side]
    assert lit > 2 * dark


@pytest.mark.slow
def test_mars_goes_backwards_between_its_stations():
    """They were on 6 December 2024 and 24 February 2025, which are 78 and 157 days into the scene."""
    world, longitudes = gravwell.load("mars_retrograde"), []
    for day in range(200):
        world.run(until=day)
        x, y, _ = camera_of(world).axes[2]
        longitudes.append(math.atan2(y, x))
    assert np.flatnonzero(np.diff(longitudes) < 0)[[0, -1]] == approx([78, 156], abs=1.5)


def test_the_camera_keeps_its_bodies_through_a_rename_an_export_and_a_save(world, tmp_path):
    home(world, look_at="Star", latitude=12).name = "Base"
    far_star(world, 0).name = "Sun"
    world.export(tmp_path / "scene.yaml")
    world.save(tmp_path / "save.gravwell")
    for other in (world, *(gravwell.load(tmp_path / name) for name in ("scene.yaml", "save.gravwell"))):
        camera = other.view.camera
        assert (camera.stand_on, camera.look_at, camera.latitude) == ("Base", "Sun", 12)


@pytest.mark.slow
def test_after_a_merge_it_stands_on_the_survivor(tmp_path):
    (tmp_path / "s.yaml").write_text(
        "dt: 0.05\ncamera: {stand_on: Small, look_at: Big}\n"
        "bodies: [{name: Big, mass: 9, radius: 1}, {name: Small, mass: 1, radius: 0.5, position: [2, 0, 0]}]"
    )
    world = gravwell.load(tmp_path / "s.yaml")
    world.step(30)
    assert math.dist(camera_of(world).eye, world["Big"].position) == approx(world["Big"].radius)


@pytest.mark.parametrize(
    ("camera", "message"),
    [
        ("{stand_on: Hom}", "no body named 'Hom'"),
        ("{look_at: Home}", "needs `stand_on`"),
        ("{stand_on: Home, look_at: Home}", "another body"),
        ("{stand_on: center_of_mass}", "no ground"),
        ("{stand_on: Home, latitude: 91}", "latitude"),
    ],
)
def test_mistakes_are_named(tmp_path, camera, message):
    Path(tmp_path / "s.yaml").write_text(f"dt: 1\ncamera: {camera}\nbodies: [{{name: Home, mass: 1}}]")
    with pytest.raises(SceneError, match=f"s.yaml:2.*{message}"):
        gravwell.load(tmp_path / "s.yaml")


@pytest.mark.slow
def test_the_noon_sky_is_blue_on_the_earth_and_black_on_the_moon(needs_gl):
    world = eclipse("2024-04-07 18:00 UTC", 0, -90, "camera.fov=60")
    red, _, blue = gravwell.picture(world, SIZE)[5, 5].astype(int)
    assert blue > red + 40
    world.view.camera.stand_on, world.view.camera.longitude = "Moon", 180
    assert gravwell.picture(world, SIZE)[5, 5].max() < 15


def luxor(*more):
    """A day after it opens, so that there are trails."""
    camera = ["stand_on=Earth", "look_at=Sun", "latitude=25.69", "longitude=32.64"]
    overrides = ["epoch=2027-08-01 10:05 UTC", *(f"camera.{setting}" for setting in camera), *PLAIN, *more]
    world = gravwell.load("solar_system", overrides=overrides)
    world.run(until=1)
    return world


@pytest.mark.slow
def test_no_trail_or_orbit_crosses_the_sky_over_a_horizon(needs_gl):
    world = luxor("camera.fov=10")
    snapshot, view, bare = take_snapshot(world), world.view, world.view.clone()
    bare.visuals.trails = bare.visuals.orbits = False

    def has_lines():
        return not np.array_equal(*(render(snapshot, one, SIZE, selected=world["Moon"].id) for one in (view, bare)))

    assert not has_lines()
    view.camera.horizon = bare.camera.horizon = False
    assert has_lines()


@pytest.mark.slow
@pytest.mark.parametrize("fov", [45, 12], ids=["dot", "globe"])
def test_to_the_naked_eye_the_moon_is_as_dark_as_the_sky_at_totality(needs_gl, fov):
    picture = gravwell.picture(luxor(f"camera.fov={fov}"), (600, 400)).astype(int)
    assert picture[199:201, 299:301].max() < picture[5, 5].max() + 20
    assert picture[200, 285:315].max() > 150  # the corona


def test_arrows_are_drawn_from_a_body_that_has_no_size(stage):
    home(stage, heading=0, altitude=0, horizon=False).radius = 0
    stage.spawn(mass=0, position=(0, 8, 0), velocity=(1, 0, 0))
    plain = gravwell.picture(stage, SIZE)
    stage.view.visuals.velocity_arrows = True
    assert not np.array_equal(gravwell.picture(stage, SIZE), plain)
