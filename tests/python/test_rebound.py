import re

import numpy as np
import pytest
from pytest import approx

import gravwell
from gravwell.components import Trail

pytestmark = pytest.mark.slow
rebound = pytest.importorskip("rebound")


def simulation(units=None):
    sim = rebound.Simulation()
    if units:
        sim.units = units
    sim.add(m=1, r=0.005, name="Sun")
    sim.add(m=1e-3, a=1, e=0.1, inc=0.2, r=1e-4, name="Jüpiter")
    sim.add(m=1e-4, a=2.3, e=0.2, Omega=1, omega=2, M=3)
    sim.t = 5
    return sim


def positions(sim):
    return np.array([particle.xyz for particle in sim.particles])


@pytest.mark.filterwarnings("ignore:At least one test particle")
@pytest.mark.parametrize("units", [None, ("AU", "yr", "Msun"), ("AU", "yr2pi", "Msun")])
def test_a_simulation_goes_on_as_it_would_have(units):
    sim = simulation(units)
    sim.N_active = 2
    world = gravwell.from_rebound(sim)
    assert (world.names, world.radii.tolist(), world.time) == (["Sun", "Jüpiter", None], [0.005, 1e-4, 0], 5)
    assert (world.G, world.masses.tolist()) == (sim.G, [1, 1e-3, 0])
    assert bool(world.units) == (units == ("AU", "yr", "Msun"))
    assert Trail in world["Sun"]
    world.run(15)
    sim.integrate(15)
    assert world.positions == approx(positions(sim), abs=1e-11)


def test_jacobi_elements_are_rebounds():
    sim = simulation()
    ours = gravwell.from_rebound(sim).orbits(jacobi=True)
    for row, theirs in enumerate(sim.orbits(), 1):
        assert (ours.a[row], ours.e[row], ours.period[row]) == approx((theirs.a, theirs.e, theirs.P))
        assert ours.mean_longitude[row] == approx(np.degrees(theirs.l) % 360, abs=1e-5)


def test_a_world_goes_on_in_rebound_and_comes_back_whole():
    world = gravwell.load({"units": {"length": "AU", "time": "year", "mass": "Msun"}, "bodies": []})
    world.spawn(name="Sun", mass=1, radius="1 Rsun")
    world.spawn(name="Dust", orbit={"around": "Sun", "a": 3})
    world.spawn(name="Planet", mass=1e-3, orbit={"around": "Sun", "a": 1, "e": 0.3})
    world.spawn(orbit={"around": "Sun", "a": 2})
    world.system("gravity").softening, world.time = 0.01, 3
    sim = world.to_rebound()
    assert (sim.N_active, sim.particles["Planet"].m) == (3, 1e-3)
    assert sim.units == {"length": "au", "time": "yr", "mass": "msun"}
    back = gravwell.from_rebound(sim)
    assert (back.names, back.G, back.time, back.system("gravity").softening) == (world.names, world.G, 3, 0.01)
    for name in ("positions", "velocities", "masses", "radii"):
        assert np.array_equal(getattr(back, name), getattr(world, name))
    world.run(8)
    sim.integrate(8)
    assert world.positions == approx(positions(sim), abs=1e-11)


def test_what_is_left_behind_is_said(caplog):
    gravwell.load("solar_system").to_rebound()
    assert set(caplog.text.partition("without: ")[2].strip().split(", ")) == {"relativity", "bulge", "collision"}
    gravwell.load("hohmann_transfer").to_rebound()
    assert "burns" in caplog.text
    sim = simulation()
    sim.additional_forces = lambda pointer: None
    sim.particles[2].name = "Sun"
    world = gravwell.from_rebound(sim)
    assert [("additional forces" in text, "share a name" in text) for text in world.warnings] == [(0, 1), (1, 0)]
    assert len(gravwell.from_rebound(rebound.Simulation()).to_rebound().particles) == 0


def test_nothing_is_said_of_points_under_ias15():
    sim = rebound.Simulation()
    sim.add(m=1)
    sim.add(a=1)
    assert gravwell.from_rebound(sim).warnings == []


def test_the_words_of_the_warning_make_the_world_run_as_the_simulation_does():
    sim = rebound.Simulation()
    sim.integrator, sim.dt, sim.gravity = "leapfrog", 0.25, "none"
    sim.root_size, sim.boundary = 20, "open"
    for x, vx in (-1, 1), (1, -1), (8, 1):
        sim.add(m=1, r=0.1, x=x, vx=vx)
    world = gravwell.from_rebound(sim)
    (warning,) = world.warnings
    for words in re.findall("`(.*?)`", warning):
        exec(words, {"world": world, "gravwell": gravwell})
    world.run(4)
    sim.integrate(4)
    assert (world.system("integration").method, world.dt) == ("verlet", 0.25)
    assert world.positions[:, 0] == approx([3, -3]) == positions(sim)[:, 0]


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"integrator": "whfast", "dt": -0.03}, 'method = "wisdom_holman"; world.dt = 0.03`'),
        ({"integrator": "sei"}, "sei, which gravwell lacks"),
        ({"collision": "direct", "collision_resolve": "hardsphere"}, 'mode = "bounce"'),
        ({"N_active": 2}, "they are now 0"),
        ({"N_active": 1, "testparticle_type": 1}, "attract each other"),
        ({"boundary": "periodic"}, "periodic"),
        ({"exit_max_distance": 9}, "exit_max_distance"),
        ({"post_timestep_modifications": lambda pointer: None}, "post_timestep"),
    ],
)
def test_one_warning_names_each_setting_that_is_left_behind(settings, words):
    sim = simulation()
    for name, value in settings.items():
        setattr(sim, name, value)
    world = gravwell.from_rebound(sim)
    (warning,) = world.warnings
    assert words in warning
    assert (world.system("integration").method, sim.particles[2].m) == ("auto", 1e-4)
