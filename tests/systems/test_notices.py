import csv
import math
from pathlib import Path

import numpy as np
import pytest
from pytest import approx

import gravwell
from gravwell import Force
from gravwell.engine.physics.notice import Notice
from gravwell.engine.runs.watching import EveryTurn
from gravwell.engine.world.sentences import in_familiar_terms, sentence
from gravwell.systems import GravitySystem, IntegrationSystem
from gravwell.systems.collision import CollisionSystem
from gravwell.systems.notices import NoticesSystem

pytestmark = pytest.mark.slow


def system(dt=0.01, method="radau", *others):
    world = gravwell.World(dt=dt)
    for one in (GravitySystem(), IntegrationSystem(method=method), NoticesSystem(), *others):
        world.add_system(one)
    world.spawn(name="Star", kind="star", mass=1)
    return world


def with_planet(world):
    return world.spawn(name="Planet", mass=1e-3, position=(1, 0, 0), velocity=(0, math.sqrt(1.001), 0))


def heard(world, until):
    notices = []
    world.on(Notice, notices.append)
    world.run(until)
    return notices


def stories(notices):
    return [(notice.outcome, *notice.names) for notice in notices]


@pytest.mark.parametrize(("dt", "method"), [(0.01, "radau"), (7, "radau"), (0.5, "hermite"), (1e-3, "verlet")])
def test_a_visitor_passes_at_the_time_and_distance_of_its_hyperbola(dt, method):
    world, a, e, anomaly = system(dt, method), 0.5, 2.0, 2.0
    rate = a**-1.5 / (e * math.cosh(anomaly) - 1)
    b = a * math.sqrt(e * e - 1)
    position = a * (e - math.cosh(anomaly)), -b * math.sinh(anomaly)
    world.spawn(
        name="Visitor", position=position, velocity=(a * math.sinh(anomaly) * rate, b * math.cosh(anomaly) * rate)
    )
    (notice,) = heard(world, 7)
    assert (notice.outcome, notice.names) == ("close_pass", ("Star", "Visitor"))
    expected = (e * math.sinh(anomaly) - anomaly) * a**1.5, a * (e - 1), math.sqrt((e + 1) / (e - 1) / a)
    assert (notice.time, notice.distance, notice.speed) == approx(expected, rel=1e-8 if method == "radau" else 1e-4)


def fleeing_moon(speed, dt=0.01, method="radau"):
    world = system(dt, method)
    planet = with_planet(world)
    moon = world.spawn(name="Moon", position=(1.01, 0, 0), velocity=np.add(planet.velocity, (0, math.sqrt(0.1), 0)))
    assert heard(world, 0.4) == []
    ahead = planet.velocity / np.linalg.norm(planet.velocity)
    moon.position, moon.velocity = planet.position + 0.01 * ahead, planet.velocity + speed * ahead
    return world


@pytest.mark.parametrize(("dt", "method"), [(0.4, "radau"), (0.01, "wisdom_holman")])
def test_a_moon_leaves_at_the_hill_radius_whatever_the_step(dt, method):
    fine, world = heard(fleeing_moon(0.5, 0.001), 2), fleeing_moon(0.5, dt, method)
    (notice,) = heard(world, 2)
    assert stories(fine) == stories([notice]) == [("departure", "Planet", "Moon")]
    assert notice.time == approx(fine[0].time, rel=1e-7 if method == "radau" else 1e-3)
    assert notice.distance == approx(math.cbrt(1e-3 / 3), rel=1e-6)


def test_a_faster_moon_leaves_the_system_too_as_it_leaves_its_planet():
    departure, ejection = heard(fleeing_moon(1.0, 0.4), 4)
    assert stories([departure, ejection]) == [("departure", "Planet", "Moon"), ("ejection", "Star", "Moon")]
    assert ejection.time == approx(departure.time)


@pytest.mark.slow
def test_the_map_keeps_no_detail_of_calm_stretches_and_misses_nothing():
    """A nameless star comes by at t = 0, and flings Rock out."""
    bodies = [{"name": "Star", "mass": 1}, {"name": "Planet", "mass": 1e-3, "orbit": {"around": "Star", "a": 1}}]
    start = gravwell.load({"dt": 0.05, "bodies": bodies, "systems": [{"trail": False}]})
    start.spawn(mass=0.05, position=(3, 0.03), velocity=(2, 0))
    start.run(-100)
    start.spawn(name="Rock", orbit={"around": "Star", "a": 3, "mean_anomaly": math.degrees(-100 / 27**0.5)})
    start.system("integration").method = "wisdom_holman"
    sparing, watched, has_detail = start.copy(), start.copy(), []
    watched.add_system(EveryTurn())
    sparing.on(gravwell.Spline, lambda path: has_detail.append(path.detail is not None))
    for until in (-95, -90, -85, 200):
        sparing.run(until), watched.run(until)
    assert has_detail[-2:] == [False, True]
    assert sparing.system("notices").latest == watched.system("notices").latest != ()
    assert sparing.positions.tolist() == watched.positions.tolist()


def test_no_digit_depends_on_how_a_run_is_cut_or_on_a_save(tmp_path):
    whole, world = heard(fleeing_moon(0.5), 2), fleeing_moon(0.5)
    for _ in range(100):
        world.step()
    assert len(whole) == 1
    assert world.system("notices").latest == tuple(whole)
    world = fleeing_moon(0.5)
    world.step(3)
    world.save(tmp_path / "early.gwell")
    resumed = gravwell.load(tmp_path / "early.gwell")
    assert heard(resumed, 2) == whole
    resumed.save(tmp_path / "late.gwell")
    assert gravwell.load(tmp_path / "late.gwell").system("notices").latest == tuple(whole)


def test_a_probe_that_brakes_is_captured_as_it_turns_back():
    world = system()
    planet = with_planet(world)
    probe = world.spawn(name="Probe", position=(1.002, 0, 0), velocity=np.add(planet.velocity, (0, 2, 0)))
    world.run(1e-9)
    probe.velocity = np.add(planet.velocity, (0, math.sqrt(1e-3 * (2 / 0.002 - 1 / 0.003)), 0))
    (notice,) = heard(world, 0.5)
    assert stories([notice]) == [("capture", "Planet", "Probe")]
    assert (notice.time, notice.distance) == approx((math.pi * math.sqrt(0.003**3 / 1e-3), 0.004), rel=2e-3)


def test_without_a_star_a_moon_leaves_its_planet():
    world = system()
    world["Star"][gravwell.components.Render].kind = "planet"
    moon = world.spawn(name="Moon", mass=0.01, position=(1, 0, 0), velocity=(0, 1, 0))
    world.run(1)
    moon.velocity = 2 * moon.position
    (notice,) = heard(world, 5)
    assert (notice.outcome, notice.time) == ("departure", 1)


def test_nothing_is_ejected_from_a_halo():
    class Halo(Force):
        def process(self, world):
            bodies = world.query()
            bodies.accelerate(-bodies.position)

    world = system(0.1, "radau", Halo())
    body = with_planet(world)
    world.step()
    body.velocity = 3 * body.velocity
    assert heard(world, 7) == []


def test_a_body_that_hits_has_neither_passed_nor_left():
    world = system(0.1, "verlet", CollisionSystem())
    world["Star"].radius = 0.2
    world.spawn(name="Stone", position=(1, 1e-3, 0))
    assert (heard(world, 2), len(world)) == ([], 1)


def test_apophis_passes_when_and_where_jpl_says():
    world = gravwell.load("apophis")
    (notice,) = heard(world, "3 day")
    assert notice.names == ("Earth", "Apophis")
    assert notice.time * 24 == approx(21 + 45 / 60, abs=0.05)
    assert notice.distance * 149_597_870.7 == approx(38_010, abs=100)


def test_the_voyagers_pass_jupiter_and_are_flung_out():
    world = gravwell.load("voyager")
    notices = heard(world, "2 year")
    assert sorted(stories(notices)) == [
        *(("close_pass", "Jupiter", f"Voyager {number}") for number in (1, 2)),
        *(("ejection", "Sun", f"Voyager {number}") for number in (1, 2)),
    ]
    dates = [world.info.date_of(one.time, world.units)[:10] for one in notices if one.outcome == "close_pass"]
    assert dates == ["1979-03-05", "1979-07-09"]


@pytest.mark.parametrize("scene", ["solar_system", "figure_eight", "binary_stars", "trojans", "spring"])
def test_orbits_that_go_on_as_they_are_give_no_notice(scene):
    assert heard(gravwell.load(scene), None) == []


def test_the_lightest_of_the_pythagorean_three_is_ejected_once():
    world = gravwell.load("pythagorean")
    lightest = world.names[world.masses.argmin()]
    (notice,) = heard(world, 70)
    assert (notice.outcome, notice.names[1]) == ("ejection", lightest)
    assert 59 < notice.time < 64  # Szebehely and Peters (1967)


def test_a_run_prints_them_and_writes_them_among_its_events(cli):
    assert "Apophis passed 38," in cli("run", "apophis", "--until", "1 day", "--events", "events.csv").out
    with Path("events.csv").open(encoding="utf-8-sig", newline="") as file:
        (row,) = csv.DictReader(file)
    assert (row["event"], row["name"], row["other_name"]) == ("close_pass", "Earth", "Apophis")
    assert float(row["distance (au)"]) == approx(2.54e-4, rel=0.01)


@pytest.mark.parametrize(
    ("joules", "words"),
    [
        (6.3e13, "15 kilotons of TNT"),
        (4.184e15, "1 megaton of TNT"),
        (8.4e23, "200 million megatons of TNT, or 2 times Chicxulub, the impact that killed the dinosaurs"),
        (1.2e44, "all of the Sun's light for 9.9 billion years"),
    ],
)
def test_energies_are_put_in_familiar_terms(joules, words):
    assert in_familiar_terms(joules) == words


def test_an_impact_is_told_in_joules():
    units = gravwell.World(units={"length": "km", "time": "s", "mass": "kg"}).units
    hit = gravwell.Collision(0.0, (1, 2), ("Earth", "Moon"), (0, 0, 0), 9.8, 3.5e24, "merge")
    assert sentence(hit, units).startswith(
        "The Moon hit the Earth at 9.8 km/s, and is now part of it. "
        "That released 3.5e30 J: all of the Sun's light for 2.5 hours, or 8.4 million times Chicxulub"
    )


def test_a_plugins_outcome_is_told_by_its_own_name():
    hit = gravwell.Collision(0.0, (1, 2), ("A", "B"), (0, 0, 0), 3.0, 0.0, "burst_{open}", (3, 4))
    assert sentence(hit, None) == "B met A at a speed of 3: burst {open}. 2 pieces flew off."
