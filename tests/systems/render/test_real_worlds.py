"""Places on real globes are worked out here from `body.orientation` and a pinhole camera."""

import math
from pathlib import Path
from typing import get_args

import numpy as np
import pytest
from pytest import approx

import gravwell
from gravwell import SceneError, picture
from gravwell.components import Looks
from gravwell.components.looks import RealWorld
from gravwell.engine.gfx.drawing import Drawing
from gravwell.engine.world.view import CameraSettings, Visuals
from gravwell.systems.render.planets import materials
from gravwell.systems.render.planets.real_maps import map_file, real_map

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("needs_gl", "cli")]
needs_maps = pytest.mark.skipif(map_file("Earth") is None, reason="needs the extra `maps`")
SIDE, FAR = 400, 1e3


def scene(*bodies, epoch="2000-01-01 12:00"):
    entries = (body if "{" in body else f"{{catalog: {body}}}" for body in bodies)
    Path("scene.yaml").write_text(
        f"units: {{length: km, time: day, mass: Mearth}}\nepoch: {epoch}\nbodies: [{', '.join(entries)}]"
    )
    world = gravwell.load("scene.yaml")
    world.view.visuals = Visuals(
        sky=False, grid=False, labels=False, scale_bar=False, trails=False, glow=0, atmospheres=False
    )
    return world


def direction(body, latitude, longitude):
    north, east = math.radians(latitude), math.radians(longitude)
    return body.orientation @ [math.cos(north) * math.cos(east), math.cos(north) * math.sin(east), math.sin(north)]


def seen_from(world, body, towards, reach=1.05, far=FAR, side=SIDE):
    """The picture, out to `reach` radii, and a function from offsets in radii to its rows and columns."""
    towards = towards / np.linalg.norm(towards)
    world.view.camera = CameraSettings(
        follow=body.name,
        distance=far * body.radius * world.view.visuals.body_scale,
        azimuth=math.degrees(math.atan2(towards[0], -towards[1])),
        elevation=math.degrees(math.asin(towards[2])),
        fov=math.degrees(2 * math.atan(reach / far)),
    )
    right = np.cross([0, 0, 1], towards) / math.hypot(*towards[:2])
    down = np.cross(right, towards)

    def pixel(offset):
        return side / 2 * (1 + np.array([offset @ down, offset @ right]) / reach * far / (far - offset @ towards))

    return picture(world, (side, side)).astype(float), pixel


def near(image, pixel, radius):
    rows, columns = np.indices(image.shape[:2]) + 0.5
    return np.hypot(rows - pixel[0], columns - pixel[1]) < radius


def centroid(chosen):
    return np.argwhere(chosen).mean(axis=0) + 0.5


def landmark(name, latitude, longitude, reach):
    """Lit from overhead and seen from 10 degrees to one side, so that a mirrored map would fail."""
    world = scene(name)
    body = world[name]
    place = direction(body, latitude, longitude)
    world.spawn(kind="star", position=body.position + 1e5 * body.radius * direction(body, latitude + 40, longitude))
    image, pixel = seen_from(world, body, direction(body, latitude + 7, longitude - 7), reach)
    return image, pixel(place), SIDE / 2 / reach * math.radians(1)


@needs_maps
def test_lake_victoria_is_where_it_belongs():
    image, place, degree = landmark("Earth", -1, 33, 0.3)
    brightness, around = image[..., :2].sum(axis=2), near(image, place, 3 * degree)
    lake = around & (brightness < 0.6 * np.median(brightness[around]))
    assert centroid(lake) == approx(place, abs=0.5 * degree)
    assert lake.sum() / degree**2 * 111.2**2 == approx(60_000, rel=0.35)  # square kilometres


@needs_maps
def test_tycho_is_where_it_belongs():
    """It is 2.8 degrees across, and stands out from its surroundings more than any other crater near it."""
    image, place, degree = landmark("Moon", -43.3, -11.2, 0.5)
    patches = {
        tuple(middle): image[near(image, middle, 1.5 * degree)].mean() / image[near(image, middle, 3 * degree)].mean()
        for middle in place + degree * (np.argwhere(np.ones((11, 11))) - 5)
    }
    assert np.array(max(patches, key=patches.get)) == approx(place, abs=1.1 * degree)


@needs_maps
def test_syrtis_major_is_where_it_belongs():
    """A dark wedge between the bright plains of Arabia and Isidis."""
    world = scene("Mars")
    body = world["Mars"]
    world.spawn(kind="star", position=body.position + 1e5 * body.radius * direction(body, 10, 70))
    image, pixel = seen_from(world, world["Mars"], direction(body, 10, 60))
    arabia, syrtis, isidis = (
        image[near(image, pixel(direction(body, 13, east)), 8), 0].mean() for east in (48, 69, 88)
    )
    assert syrtis < 0.8 * min(arabia, isidis)


@needs_maps
@pytest.mark.parametrize("world", sorted(set(get_args(RealWorld)) - {"Earth"}))
def test_no_map_has_a_black_or_blank_white_region(world):
    patches = np.asarray(real_map(world, map_file(world)).convert("L").reduce(32))
    assert 25 < patches.min() <= np.quantile(patches, 0.85) < 250


def test_looks_follow_a_body_under_another_name_and_through_a_save():
    world = scene("{catalog: Mars, name: Twin, position: [0, 0, 0]}")
    first = seen_from(world, world["Twin"], np.ones(3))[0]
    world["Twin"].name = "Earth"
    world.save("twin.gwell")
    again = gravwell.load("twin.gwell")
    assert again["Earth"][Looks].like == "Mars"
    assert np.array_equal(seen_from(again, again["Earth"], np.ones(3))[0], first)


def test_an_unknown_world_is_refused_with_the_choices():
    assert scene("{name: A, mass: 1, looks: {like: mars}}")["A"][Looks].like == "Mars"
    with pytest.raises(SceneError, match=r"scene\.yaml:3:.*Mars"):
        scene("{mass: 1, looks: {like: Marz}}")


@pytest.mark.parametrize(("name", "order"), [("Mars", [2, 1, 0]), ("Neptune", [0, 1, 2]), ("Titan", [2, 1, 0])])
def test_without_the_maps_a_world_has_made_up_ground_in_its_own_colours(monkeypatch, name, order):
    monkeypatch.setattr(materials, "map_file", lambda world: None)
    world = scene(name)
    middle = seen_from(world, world[name], np.array([1, 1, 0.1]))[0][120:280, 120:280]
    assert np.argsort(middle.mean(axis=(0, 1))).tolist() == order
    assert middle.min() > 20


@needs_maps
def test_a_map_is_credited_only_while_it_shows(monkeypatch):
    texts, world = [], scene("Venus")
    monkeypatch.setattr(Drawing, "screen_text", lambda self, x, y, text, *rest, **options: texts.append(text))
    world.view.visuals.labels = world.view.visuals.atmospheres = True
    seen_from(world, world["Venus"], np.ones(3))
    assert not any("Magellan" in text for text in texts)
    world.view.visuals.atmospheres = False
    seen_from(world, world["Venus"], np.ones(3))
    assert "Map of Venus: NASA Magellan, USGS" in texts


@pytest.mark.parametrize("magnification", [1, 20])
def test_the_umbra_of_2024_april_8_falls_on_mexico(magnification):
    """At greatest eclipse, 18:17 UTC, NASA has it at 25.3 N, 104.1 W."""
    world = scene("Sun", "Earth", "Moon", epoch="2024-04-08 18:18:09")  # TDB
    world.view.visuals.body_scale, world.view.visuals.exposure = magnification, 8
    earth = world["Earth"]
    image, pixel = seen_from(world, earth, direction(earth, 20, -95), reach=0.4, far=2.5)
    world["Moon"].radius = 0
    share = (image.sum(axis=2) + 1) / (seen_from(world, earth, direction(earth, 20, -95), 0.4, 2.5)[0].sum(axis=2) + 1)
    umbra, degree = share < share.min() + 0.1, pixel(direction(earth, 21, -95)) - pixel(direction(earth, 20, -95))
    miss = np.linalg.norm(centroid(umbra) - pixel(direction(earth, 25.3, -104.1))) / np.linalg.norm(degree)
    assert miss < 1.5
    assert share.min() < 0.25


def test_the_moon_is_copper_in_the_earths_umbra():
    """Totality on 2025 March 14 was deepest at 06:59 UTC, and the penumbra had gone by 10:01."""
    colors = []
    for time in ("07:00", "10:30"):
        world = scene("Sun", "Earth", "Moon", epoch=f"2025-03-14 {time}")
        image = seen_from(world, world["Moon"], world["Earth"].position - world["Moon"].position, far=100)[0]
        colors.append(image[100:300, 100:300].mean(axis=(0, 1)))
    (red, green, blue), full = colors
    assert 0.6 * full[0] > red > 1.5 * green > 1.5 * blue
    assert red > 35
    assert np.ptp(full) < 10


def test_ios_shadow_falls_where_the_line_from_the_sun_meets_jupiter():
    world = scene("Sun", "Jupiter", "Io")
    jupiter, io = world["Jupiter"], world["Io"]
    sun = world["Sun"].position - jupiter.position
    sun, pole = sun / np.linalg.norm(sun), jupiter.orientation[:, 2]
    east = np.cross(pole, sun) / np.linalg.norm(np.cross(pole, sun))
    clear, pixel = seen_from(world, jupiter, sun + 0.2 * east, reach=0.5)
    io.position = jupiter.position + 421_700 * sun + 20_000 * east
    shadowed = seen_from(world, jupiter, sun + 0.2 * east, reach=0.5)[0].sum(axis=2) < 0.73 * clear.sum(axis=2)
    ground = 20_000 * east + math.sqrt(71_492**2 - 20_000**2) * sun
    assert centroid(shadowed) == approx(pixel(ground / jupiter.radius), abs=1.5)
    assert math.sqrt(shadowed.sum() / math.pi) * jupiter.radius / SIDE == approx(1821, rel=0.1)


def test_the_cassini_division_is_at_its_radius():
    world = scene("Sun", "Saturn", epoch="2017-05-24")
    saturn = world["Saturn"]
    pole = saturn.orientation[:, 2]
    image, pixel = seen_from(world, saturn, pole, reach=2.4, side=1000)
    outward = np.cross(pole, saturn.position) / np.linalg.norm(np.cross(pole, saturn.position))
    radii = np.arange(100_000, 131_000, 50)
    light = np.array([image[tuple(pixel(radius / saturn.radius * outward).astype(int))].sum() for radius in radii])
    assert radii[light < 0.7 * np.median(light)][[0, -1]] == approx([117_500, 122_050], abs=420)  # 1.5 pixels
