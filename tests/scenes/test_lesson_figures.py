"""Each figure is looked for in its step's text, and then measured in that step."""

import math

import numpy as np
import pytest
from pytest import approx

import gravwell
from gravwell.components import Spin
from gravwell.engine.io.scene.built_in import gallery
from gravwell.engine.io.scene.lessons import go_to_step, spans_of, ticks_until

pytestmark = pytest.mark.slow

norm = np.linalg.norm


class Class:
    def __init__(self, name):
        self.world = gravwell.load(name)
        self.lesson = self.world.info.lesson

    def step(self, number, *figures, onward=False):
        written = " ".join(map(str, self.lesson.steps[number - 1].as_written().values()))
        assert [figure for figure in figures if figure not in written] == []
        go_to_step(self.world, number - 1, onward=onward)
        self.end = self.world.ticks + ticks_until(self.world, spans_of(self.lesson)[number - 1].end)
        return self

    def play(self):
        if self.end > self.world.ticks:
            self.world.step(self.end - self.world.ticks)
        return self

    def offset(self, name, origin):
        return self.world[name].position - self.world[origin].position

    def km(self, name, origin):
        return norm(self.offset(name, origin)) / self.world.units.convert("1 km", gravwell.Dimension(length=1))

    def speed(self, name, origin=None):
        velocity = self.world[name].velocity - (self.world[origin].velocity if origin else 0)
        return norm(velocity) / self.world.units.convert("1 km/s", gravwell.Dimension(length=1, time=-1))

    def angle(self, first, second, vertex):
        a, b = self.offset(first, vertex), self.offset(second, vertex)
        return math.degrees(math.acos(a @ b / norm(a) / norm(b)))


@pytest.mark.parametrize("name", ["tour", *gallery()["Lessons"]])
def test_every_step_plays_without_a_warning_or_a_crash(name):
    room = Class(name)
    count = len(room.world)
    for number in range(len(room.lesson.steps)):
        world = room.step(number + 1, onward=number > 0).play().world
        assert (world.warnings, len(world)) == ([], count)
    assert not world.registry.plugin_files


def test_the_tour():
    room = Class("tour")
    assert room.step(2, "88 days").world["Mercury"].orbit(around="Sun").period == approx(88, abs=0.1)
    world = room.step(5, "swing far out or leave").world
    assert min(world[name].orbit(around="Sun").e for name in ("Venus", "Earth", "Mars", "Jupiter")) > 0.8
    world = room.step(6, "about five days").world
    world["Moon"].velocity = world["Earth"].velocity
    world.run(until=4.5)
    assert room.km("Moon", "Earth") > 50_000
    world.run(until=5.1)
    assert room.km("Moon", "Earth") < 90_000


def test_keplers_laws():
    room = Class("keplers_laws")
    mars = room.step(1, "1.38 au", "1.67 au").world["Mars"].orbit(around="Sun")
    assert (mars.q, 2 * mars.a - mars.q) == approx((1.38, 1.67), abs=0.005)
    room.step(3, "1.6 au", "29.8 km/s", "6.4 au", "7.4 km/s")
    assert (norm(room.offset("Comet", "Sun")), room.speed("Comet", "Sun")) == approx((1.6, 29.8), abs=0.05)
    assert (norm(room.play().offset("Comet", "Sun")), room.speed("Comet", "Sun")) == approx((6.4, 7.4), abs=0.05)
    comet = room.step(4, "5.03 square au").play().world["Comet"].orbit(around="Sun")
    assert (math.pi * comet.a**2 * math.sqrt(1 - comet.e**2) / 8, comet.period) == approx((5.03, 8), abs=0.005)


def test_newtons_cannon():
    room = Class("newtons_cannon")
    mu = room.step(1, "400 km", "98 newtons", "87 newtons", "89%").world.G * room.world["Earth"].mass
    assert (1e4 * mu / 6371**2, 1e4 * mu / 6771**2, 100 * (6371 / 6771) ** 2) == approx((98, 87, 89), abs=0.5)
    shots = (1, "five minutes", 5, 0), (2, "610 km", 5, 610), (3, "2,860 km", 8, 2860), (4, "quarter", 20.5, 8960)
    for number, figure, minutes, km in shots:
        room.step(number, figure).play().world.step(2)
        landing = room.world.events[0]
        assert landing.time / 60 == approx(minutes, abs=0.2)
        assert 6371 * math.atan2(*landing.position[:2]) == approx(km, abs=5)
    circle = room.step(5, "7.67 km/s", "92 minutes").world["Ball"].orbit(around="Earth")
    assert circle.e < 1e-3 and circle.period / 60 == approx(92, abs=0.5)
    ellipse = room.step(6, "8,560 km").world["Ball"].orbit(around="Earth")
    assert 2 * ellipse.a - ellipse.q - 6371 == approx(8560, abs=5)
    assert not room.step(7, "10.85 km/s").world["Ball"].orbit(around="Earth").bound
    assert math.sqrt(2 * mu / 6771) == approx(10.85, abs=0.005)
    assert room.step(8, "27 days").world["Ball"].orbit(around="Earth").period / 86400 == approx(27, abs=0.5)
    room.step(9, "7.55 km/s")
    assert math.sqrt(mu * (2 / 6771 - 2 / (6771 + 6371))) == approx(7.55, abs=0.005)


def test_phases_and_eclipses():
    room = Class("phases_and_eclipses")
    assert room.step(2, "new Moon").angle("Moon", "Sun", "Earth") < 5.2
    assert room.play().angle("Moon", "Sun", "Earth") == approx(90, abs=0.3)
    assert 1.5 < 180 - room.step(5, "above or below").play().angle("Moon", "Sun", "Earth") < 5.2
    assert room.world["Moon"].orbit(around="Earth").i == approx(5, abs=0.3)
    world = room.step(7, "400 times").play().world
    sun, moon, earth = world["Sun"], world["Moon"], world["Earth"]
    assert (sun.radius / moon.radius, room.km("Sun", "Earth") / room.km("Moon", "Earth")) == approx(
        (400, 400), rel=0.04
    )
    north, east = np.radians([42.3 - 0.19, -3.7])  # geocentric
    ground = earth.position + earth.orientation @ (
        6368 * np.array([*np.cos(north) * np.array([np.cos(east), np.sin(east)]), np.sin(north)])
    )
    to_sun, to_moon = sun.position - ground, moon.position - ground
    apart = norm(np.cross(to_sun / norm(to_sun), to_moon / norm(to_moon)))
    assert apart < moon.radius / norm(to_moon) - sun.radius / norm(to_sun)
    assert 180 - room.step(8, "almost wholly").play().angle("Moon", "Sun", "Earth") == approx(0.46, abs=0.03)


def test_the_seasons():
    room = Class("why_seasons")

    def overhead():
        return math.degrees(
            math.asin(room.offset("Sun", "Earth") @ room.world["Earth"][Spin].pole / norm(room.offset("Sun", "Earth")))
        )

    assert room.step(2, "147 million", "152 million").km("Sun", "Earth") == approx(147e6, abs=0.5e6)
    room.world.run(until="2026-07-06")
    assert room.km("Sun", "Earth") == approx(152e6, abs=0.5e6)
    heights = []
    for number, figure, height, hours in ((6, "62 degrees", 62, (16, 17)), (7, "15 degrees", 15, (7, 8))):
        room.step(number, figure).play()
        heights.append(90 - 51.5 + overhead())
        day = 24 / math.pi * math.acos(-math.tan(math.radians(51.5)) * math.tan(math.radians(overhead())))
        assert heights[-1] == approx(height, abs=0.5) and hours[0] < day < hours[1]
    assert np.divide(*np.sin(np.radians(heights))) > 3
    room.step(8).play()
    assert overhead() == approx(0, abs=0.01)


def test_gravity_assists():
    room, craft = Class("gravity_assists"), "Voyager 2"
    assert room.step(1, "15 km/s to 10.5").speed(craft, "Sun") == approx(15, abs=0.5)
    assert room.play().speed(craft, "Sun") == approx(10.5, abs=0.05)
    alone = room.step(2, "6.3 au").world[craft].orbit(around="Sun")
    assert 2 * alone.a - alone.q == approx(6.3, abs=0.05)
    assert norm(room.step(3, "August 1981").play().offset(craft, "Saturn")) < 0.1
    assert room.step(4, "8 km/s").speed(craft, "Jupiter") == approx(8, abs=0.1)
    assert room.play().speed(craft, "Jupiter") == approx(8, abs=0.1)
    assert room.step(5, "13 km/s").play().speed("Jupiter", "Sun") == approx(13, abs=0.5)
    assert room.speed(craft, "Sun") == approx(20, abs=0.6)
    assert room.world["Jupiter"].mass / room.world[craft].mass > 1e24
    before = room.step(5).world[craft].position
    assert norm(room.step(6, "6 million km", "5.4 km/s").world[craft].position - before) * 149.6 == approx(6, abs=0.5)
    assert room.play().speed(craft, "Sun") == approx(5.4, abs=0.05)


def test_dark_matter():
    room = Class("dark_matter")
    assert room.step(1, "229 km/s", "220 million years").speed("Sun") == approx(229, abs=0.5)
    assert room.play().world["Sun"].position == approx([8.2, 0, 0], abs=0.1)
    assert room.speed("Far star") == approx(210, abs=5)
    world = room.step(4, "flies apart").world
    assert norm(room.play().world["Far star"].position) > 55
    visible, measured = next(system for system in world.systems if hasattr(system, "curves")).curves
    for distance, speed in visible.points:
        probes = np.tile([distance, 0.0, 0], (len(world), 1))
        with world.active():
            pull = -world.acceleration_at(world.time, probes, 0 * probes)[0, 0]
        assert math.sqrt(pull * distance) == approx(speed, rel=0.006)
    for distance, speed in measured.points:
        assert speed * 977.79 == approx(229 - 1.7 * (distance - 8.122), abs=0.1)
