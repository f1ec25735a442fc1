"""Arrows, Kepler's figure and the cards, against closed forms and published figures."""

import dataclasses
import math
from itertools import combinations

import numpy as np
import pytest
from manual import example
from PIL import Image
from pytest import approx

import gravwell
from gravwell.components.base.dimensions import ENERGY, LENGTH
from gravwell.engine.astro.conics import Conic
from gravwell.engine.astro.elements import state_from_elements
from gravwell.engine.astro.units import Units
from gravwell.engine.gfx.drawing import Drawing
from gravwell.engine.gfx.frame import Frame
from gravwell.engine.gfx.offscreen import picture, snapshots_at
from gravwell.engine.gfx.subject import Periods, subject_of
from gravwell.engine.gfx.text import text_width
from gravwell.engine.world.snapshot import take_snapshot
from gravwell.systems import DragSystem, GravitySystem
from gravwell.systems.render.annotations.arrows import NET, forces_on
from gravwell.systems.render.annotations.cards import energies
from gravwell.systems.render.annotations.lettering import AREA, FORCE, measure
from gravwell.systems.render.gauges import Gauges

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("needs_gl")]

SIZE = 1000, 600
TIMES, MINUS = "\N{MULTIPLICATION SIGN}", "\N{MINUS SIGN}"


class Drawn:
    """The overlays of one picture, in pixels."""

    def __init__(self, world, size=SIZE):
        self.arrows, self.texts, self.fills = [], [], []
        arrow, text, fill = Drawing.arrow, Drawing.screen_text, Drawing.fill

        def on_arrow(draw, start, end, color, width):
            self.arrows += [(color, *ends) for ends in zip(draw._pixels(start), draw._pixels(end), strict=True)]
            arrow(draw, start, end, color, width)

        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(Drawing, "arrow", on_arrow)
            patch.setattr(Drawing, "screen_text", lambda *given: (self.texts.append(given[1:4]), text(*given)))
            patch.setattr(Drawing, "fill", lambda *given: (self.fills.append(np.array(given[1])), fill(*given)))
            self.image = picture(world, size).astype(int)
        self.frame = frame_of(world, size)
        self.world, self.words = world, "".join(text for *_, text in self.texts)

    def pixel(self, name):
        return self.frame.camera.project(self.world[name].position)[0]

    def from_body(self, name, color):
        start = self.pixel(name)
        return [end - start for tint, tail, end in self.arrows if tint == color and math.dist(tail, start) < 1e-6]


GREEN, ORANGE, VIOLET = "#5fe08a", "#ff8a5c", "#d9a0ff"


def frame_of(world, size=SIZE, **given):
    return Frame(take_snapshot(world, evaluate=True), world.view, None, None, size, **given)


def scene(name, **visuals):
    world = gravwell.load(name)
    for key, value in ({"sky": False, "glow": 0} | visuals).items():
        setattr(world.view.visuals, key, value)
    return world


def look_down_from_afar(world):
    """The same picture, with next to no perspective."""
    camera = world.view.camera
    camera.elevation, camera.fov, camera.distance = 90, 1, camera.distance * 47.5


def cosine(first, second):
    return first @ second / math.hypot(*first) / math.hypot(*second)


@pytest.fixture
def planet(stage):
    """a = 5 and e = 0.6 round a unit mass, so b = 4; at 600 pixels high, a unit is 30."""
    stage.add_system(GravitySystem(method="direct"))
    stage.spawn(name="Star", mass=1)
    position, velocity = state_from_elements(1.0, 2.0, 0.6, true_anomaly=90.0)
    return stage.spawn(name="Planet", mass=1e-9, position=position, velocity=velocity)


def test_force_arrows_are_forces_and_the_sun_has_them_too():
    world = scene("solar_system", force_arrows=True, subject="Venus")
    look_down_from_afar(world)
    drawn = Drawn(world)
    (mercury,), (venus,) = (drawn.from_body(name, ORANGE) for name in ("Mercury", "Venus"))
    ratio = 0.815 / 0.0553 * (0.4665 / 0.7202) ** 2  # masses in Earths, and distances in au on 1 January 2000
    assert math.hypot(*venus) / math.hypot(*mercury) == approx(ratio, rel=0.01)
    assert min(math.dist(arrow, -venus) for arrow in drawn.from_body("Sun", ORANGE)) < 0.5
    assert f"Sun's pull 5.56{TIMES}1022 N" in drawn.words
    assert f"Venus's pull 5.56{TIMES}1022 N" in drawn.words


def test_a_selected_body_with_a_weak_pull_sets_the_scale():
    world = scene("solar_system", force_arrows=True)
    assert f"Sun's pull 1.97{TIMES}1021 N" in Drawn(world).words  # on Mars, at 1.391 au
    sun, mars = world["Sun"].row, world["Mars"].row
    forces = forces_on(frame_of(world, selected=world["Mars"].id), np.arange(6), Gauges())
    assert set(zip(forces.rows.tolist(), forces.sources.tolist(), strict=True)) == {(mars, sun), (sun, mars)}
    assert np.linalg.norm(forces.vectors, axis=1) * forces.pixels_per_force == approx([96, 96], abs=1)


def test_the_moon_has_a_visible_tangent_and_both_its_pulls():
    world = scene("earth_moon", force_arrows=True, velocity_arrows=True)
    look_down_from_afar(world)
    drawn = Drawn(world, (1366, 768))
    inward = drawn.pixel("Earth") - drawn.pixel("Moon")
    (velocity,), (net,) = drawn.from_body("Moon", GREEN), drawn.from_body("Moon", VIOLET)
    assert math.hypot(*velocity) > 40 and abs(cosine(velocity, inward)) < 0.1
    earths, suns = sorted(drawn.from_body("Moon", ORANGE), key=np.linalg.norm)
    assert math.hypot(*earths) > 40 and cosine(earths, inward) > 0.999
    assert net == approx(earths + suns, abs=1)
    assert f"Earth's pull 1.81{TIMES}1020 N" in drawn.words  # at 402,450 km


def test_the_size_control_scales_both_kinds_and_the_net_force_can_go():
    lengths = []
    for scale in (1, 0.5):
        drawn = Drawn(scene("earth_moon", force_arrows=True, velocity_arrows=True, arrow_scale=scale, net_force=False))
        lengths.append([min(map(np.linalg.norm, drawn.from_body("Moon", color))) for color in (GREEN, ORANGE)])
        assert not drawn.from_body("Moon", VIOLET)
    assert np.divide(*lengths) == approx((2, 2), rel=0.05)


def test_the_scale_of_forces_holds_all_round_an_eccentric_orbit(stage, planet):
    scales = []
    for anomaly in (0.0, 180.0):
        planet.position, planet.velocity = state_from_elements(1.0, 2.0, 0.6, true_anomaly=anomaly)
        scales.append(forces_on(frame_of(stage), np.arange(2), Gauges()).pixels_per_force[0])
    assert scales[0] == approx(scales[1], rel=1e-6)


def test_the_net_force_has_the_other_forces_and_a_massless_body_that_on_unit_mass(stage, planet):
    stage.add_system(DragSystem(rate=0.5))
    planet.mass = 0
    forces = forces_on(frame_of(stage), np.arange(2), Gauges())
    assert forces.vectors[forces.sources == 0][0] == approx([0, -1 / 3.2**2, 0])
    assert forces.vectors[forces.sources == NET][0] == approx(planet.acceleration)
    assert planet.acceleration[0] > 0.1


def test_between_ticks_a_lone_pull_is_still_the_net_force():
    world = scene("binary_stars", force_arrows=True)
    world.remove(world.entities[2:])
    world.dt *= 20
    (snapshot,) = snapshots_at(world, [world.dt / 2], world.dt)
    frame = dataclasses.replace(frame_of(world), snapshot=snapshot)
    assert forces_on(frame, np.arange(2), Gauges()).sources.tolist() == [1, 0]


def test_a_cluster_gets_one_arrow_for_each_star(stage):
    stage.add_system(GravitySystem(method="direct"))
    stage.spawn_many(mass=1.0, position=np.random.default_rng(0).normal(size=(150, 3)))
    forces = forces_on(frame_of(stage), np.arange(150), Gauges())
    assert forces.vectors == approx(np.array([body.acceleration for body in stage]))


def test_foci_axes_and_apsides_say_what_the_ellipse_is(stage, planet):
    visuals = stage.view.visuals
    visuals.foci = visuals.axes = visuals.apsides = True
    drawn = Drawn(stage)
    said = [text for *_, text in drawn.texts]
    assert {"a = 5.00", "b = 4.00", "e = 0.600", "Periapsis 2.00, 0.894", "Apoapsis 8.00, 0.224"} <= set(said)
    assert {"3.20", "6.80", "Distances from the foci add up to 10.0", "Period 70.2"} <= set(said)
    red, green, blue = drawn.image[295, 500 - 6 * 30]  # on the cross of the empty focus
    assert red > blue > green > 50


def test_wedges_have_the_area_that_they_say_and_take_equal_times(stage, planet):
    stage.view.visuals.equal_areas, stage.view.visuals.wedges = True, 6
    drawn = Drawn(stage)
    *wedges, swept = drawn.fills
    assert len(wedges) == 6 and "Each wedge: 10.5 in 11.7" in drawn.words
    for number, (focus, *rim) in enumerate(wedges):
        rim = np.array(rim) - focus
        assert np.cross(rim[:-1], rim[1:])[:, 2].sum() / 2 == approx(math.pi * 5 * 4 / 6, rel=1e-3)
        anomaly = math.atan2(rim[0, 1] / 4, (rim[0, 0] + 3) / 5)
        assert math.remainder(anomaly - 0.6 * math.sin(anomaly) - math.tau * number / 6, math.tau) == approx(
            0, abs=1e-5
        )
    assert swept[-1] == approx(planet.position, abs=1e-5)
    assert np.count_nonzero(drawn.image[:, :700].max(axis=2) > 15) == approx(math.pi * 150 * 120, rel=0.03)


@pytest.mark.parametrize("e", [1.0, 1.5])
def test_an_open_orbit_is_drawn_on_its_conic(e):
    points = Conic.through(*state_from_elements(1.0, 2.0, e, true_anomaly=-40.0), 1.0).branch(30)
    assert np.linalg.norm(points, axis=1) + e * points[:, 0] == approx(2 * (1 + e))


def test_the_energy_bars_trade_and_their_total_is_that_of_the_orbit(stage, planet):
    stage.view.visuals.energy_bars = True
    for anomaly, r in ((0.0, 2), (180.0, 8)):
        planet.position, planet.velocity = state_from_elements(1.0, 2.0, 0.6, true_anomaly=anomaly)
        frame, drawn = frame_of(stage), Drawn(stage)
        assert energies(frame.snapshot, subject_of(frame)) == approx((1e-9 * (1 / r - 0.1), -1e-9 / r))
        assert f"Total{MINUS}1.00{TIMES}10{MINUS}10" in drawn.words
        teal = (drawn.image == (0x5F, 0xE0, 0xD0)).all(axis=2).sum(axis=1).max()
        assert teal == approx(133 * (1 / r - 0.1) / 0.5, abs=2)


def test_the_barycentre_of_earth_and_moon_is_inside_the_earth():
    world = scene("earth_moon", barycenter=True, subject="Moon", body_scale=1, labels=False)
    world.view.camera.distance, world.view.camera.elevation = 60_000, 90
    drawn = Drawn(world)
    rows, columns = np.nonzero((drawn.image == 255).all(axis=2))
    kilometres = math.hypot(columns.mean() - 499.5, rows.mean() - 299.5) * 60_000 / drawn.frame.camera.focal_length
    assert kilometres == approx(402_450 / 82.3, rel=0.03)


def test_periods_follow_the_third_law_and_are_charted():
    world = scene("solar_system", period_chart=True)
    periods = Periods.of(take_snapshot(world))
    found = {world.names[row]: period for row, period in zip(periods.rows, periods.period, strict=True)}
    assert [found[name] for name in ("Mercury", "Moon", "Mars", "Neptune")] == approx([87.97, 27.3, 687, 60190], 0.015)
    assert all(part in Drawn(world).words for part in ("T2 = 1.00 a3", "a (au)", "T (year)", "Neptune"))


def test_the_subject_is_the_selected_the_named_or_the_heaviest_in_view():
    world = scene("solar_system")
    assert subject_of(frame_of(world)).names == ("Earth with Moon", "Sun")
    assert subject_of(frame_of(scene("earth_moon"))).names == ("Moon", "Earth")
    world.view.visuals.subject = "Mars"
    world["Mars"].name = "Ares"
    assert subject_of(frame_of(world, selected=world["Sun"].id)).names == ("Ares", "Sun")
    assert subject_of(frame_of(world, selected=world["Venus"].id)).names == ("Venus", "Sun")


def test_without_gravity_there_is_no_well_and_no_ellipse():
    world = scene("solar_system", labels=False, trails=False, equal_areas=True, force_arrows=True)
    world.system("gravity").enabled = False
    drawn = Drawn(world)
    assert not drawn.fills and "pull" not in drawn.words
    world.view.visuals.orbits, world.view.visuals.grid_depth = False, 0
    assert np.abs(Drawn(world).image - drawn.image).max() <= 2


def test_l1_and_l2_are_written_apart():
    world = scene("solar_system")
    world.view.camera.frame = "Sun", "Earth"
    texts = [(x, y, text) for x, y, text in Drawn(world).texts if text in ("L1", "L2", "Earth")]
    assert len(texts) == 3
    for (x, y, text), (other_x, other_y, _) in combinations(sorted(texts), 2):
        assert x + text_width(text, 13) < other_x or abs(y - other_y) > 13


def test_on_paper_the_orbit_of_venus_stands_out():
    world = scene("solar_system", theme="light", grid=False, labels=False, trails=False)
    world.view.camera.elevation = 90
    drawn = Drawn(world)
    x, y = np.round(np.array(SIZE) - drawn.pixel("Venus")).astype(int)  # across the Sun from the planet
    line, paper = drawn.image[SIZE[1] - y, x - 5 : x + 6].mean(axis=1).min(), drawn.image[5, 5].mean()
    assert line < 0.75 * paper


def test_measurements_are_in_the_units_of_a_classroom():
    units = Units("km", "s", "kg")
    assert measure(2e17, FORCE, units) == f"2.00{TIMES}10^20 N"
    assert measure(0.00981, FORCE, units, per_mass=True) == "9.81 N/kg"
    assert measure(-1e-3, ENERGY, units) == f"{MINUS}1,000 J"
    assert measure(4e10, AREA, units) == f"4.00{TIMES}10^10 km^2"
    assert measure(384_400, LENGTH, units) == "384,000 km"


def test_a_film_has_the_figure_and_the_run_is_unchanged(cli):
    keys = [word for key in ("equal_areas", "force_arrows") for word in ("--set", f"visuals.{key}=true")]
    for folder, words in (("plain", []), ("measured", keys)):
        size = "--size", "320x200", "--seconds", 1, "--fps", 2, "--until", "3 day"
        assert cli("video", "earth_moon", "-o", folder, *size, *words).status == 0
    plain, measured = (np.asarray(Image.open(f"{folder}/frame_000001.png"), int) for folder in ("plain", "measured"))
    assert np.count_nonzero(np.abs(measured - plain).max(axis=2) > 10) > 5000
    looked, alone = scene("earth_moon", force_arrows=True), scene("earth_moon")
    for world in (looked, alone):
        world.step(3)
    picture(looked, (32, 32))
    for world in (looked, alone):
        world.step(3)
    assert looked.positions.tolist() == alone.positions.tolist()


def test_the_manuals_example_is_drawn(tmp_path):
    (tmp_path / "comet.yaml").write_text(example("guides/teachers.md", "kepler.yaml"))
    assert "Perihelion 1.60 au, 29.8 km/s" in Drawn(gravwell.load(tmp_path / "comet.yaml")).words
