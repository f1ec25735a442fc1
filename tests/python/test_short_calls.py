"""Short calls in a row take a cheaper way, which must give the bits of the ordinary one."""

import gc
import signal
import weakref

import numpy as np
import pytest

import gravwell
from gravwell import Collision, Spline, System
from gravwell.systems.integration.radau import short_runs


def pair(scene, **options):
    """A handler of paths keeps the second to the ordinary way."""
    quick, ordinary = gravwell.load(scene, **options), gravwell.load(scene, **options)
    ordinary.on(Spline, id)
    return quick, ordinary


def assert_same(quick, ordinary):
    assert (quick.time, quick.ticks) == (ordinary.time, ordinary.ticks)
    for name in ("positions", "velocities", "accelerations", "external"):
        assert np.array_equal(getattr(quick, name), getattr(ordinary, name)), name


def is_in_short_runs(world):
    return bool(world._short_runs and world._short_runs._runner)


@pytest.mark.slow
@pytest.mark.parametrize("ticks", [0.37, 1, 10.3, 300])
@pytest.mark.parametrize("scene", ["figure_eight", "solar_system", "pythagorean"])
def test_short_calls_keep_their_bits(scene, ticks):
    worlds, taken = pair(scene), 0
    for call in range(1, 20 if ticks == 300 else 80):
        for world in worlds:
            world.run(call * ticks * world.dt)
        assert_same(*worlds)
        taken += is_in_short_runs(worlds[0])
    assert taken > call / 2
    worlds = [world.copy() for world in worlds]
    for world in worlds:
        world.step(50)
    assert_same(*worlds)


PLANETS = {
    "units": {"length": "au", "time": "year", "mass": "Msun"},
    "dt": 0.04,
    "systems": [{"integration": {"method": "wisdom_holman"}}],
    "bodies": [
        {"name": "Star", "mass": 1},
        {"name": "Inner", "mass": 1e-3, "orbit": {"around": "Star", "a": 1}, "trail": {}},
        {"name": "Outer", "mass": 3e-4, "orbit": {"around": "Star", "a": 3, "mean_anomaly": 100}},
        {"name": "Rock", "mass": 0, "orbit": {"around": "Star", "a": 6}},
    ],
}
VARIANTS = {
    "calm": [],
    "coarse": ["systems.integration.coarse=true"],
    "forces": ["systems.relativity=true", "bodies.Outer.migration={tau_a: 1e3}"],
    "encounters": ["bodies.Outer.orbit.a=1.5"],
    "comet": ["bodies.Rock.orbit.a=2", "bodies.Rock.orbit.e=0.97"],
}


@pytest.mark.slow
@pytest.mark.parametrize("ticks", [0.37, 1, 10.3])
@pytest.mark.parametrize("overrides", VARIANTS.values(), ids=VARIANTS)
def test_short_calls_of_the_map_keep_their_bits(overrides, ticks):
    worlds, taken = pair(PLANETS, overrides=overrides), 0
    for call in range(1, 60):
        for world in worlds:
            world.run(call * ticks * world.dt)
        taken += is_in_short_runs(worlds[0])
        assert np.array_equal(worlds[0].positions, worlds[1].positions)
        if call % 20 == 0:
            assert_same(*worlds)
    assert taken > 5
    middle = worlds[0].path.times.mean()
    assert worlds[0].path.at(middle)[0] == pytest.approx(ran(PLANETS, overrides, middle).positions, abs=1e-12)
    worlds = [world.copy() for world in worlds]
    for world in worlds:
        world.step(50)
    assert_same(*worlds)


def ran(scene, overrides, until):
    world = gravwell.load(scene, overrides=overrides)
    world.run(until)
    return world


def test_trails_and_the_monitor_miss_nothing():
    quick, ordinary = pair("figure_eight")
    for world in (quick, ordinary):
        for call in range(1, 60):
            world.run(3 * call * world.dt)
            assert [body.name for body in world] == world.names
            assert world.energy() < 0 < world["A"].orbit("B").q
    assert is_in_short_runs(quick)
    assert quick.system("trail").states == pytest.approx(ordinary.system("trail").states, abs=1e-6)
    assert quick.system("monitor").report(quick) == ordinary.system("monitor").report(ordinary)


EDITS = {
    "velocity": lambda world: setattr(world[1], "velocity", (0.3, 0.1)),
    "spawn": lambda world: world.spawn(mass=0.01, position=(5, 0)),
    "remove": lambda world: world.remove(1),
    "dt": lambda world: setattr(world, "dt", 0.013),
    "G": lambda world: setattr(world, "G", 1.1),
    "time": lambda world: setattr(world, "time", 0.05),
    "parameter": lambda world: setattr(world.schedule.gravity, "softening", 0.1),
    "queued": lambda world: world.commands.remove(2),
    "backwards": lambda world: world.run(0.1),
    "step": lambda world: world.step(3),
    "look": lambda world: world.copy(),
}


@pytest.mark.parametrize("edit", EDITS.values(), ids=EDITS)
def test_anything_may_come_between_calls(edit):
    worlds = pair("figure_eight")
    for call in range(1, 16):
        for world in worlds:
            world.run(0.037 * call)
            if call == 8:
                assert is_in_short_runs(world) == (world is worlds[0])
                edit(world)
        assert_same(*worlds)
    assert worlds[0].system("monitor").report(worlds[0]).energy_error < 1e-12


@pytest.mark.slow
def test_a_collision_is_met_in_the_same_call():
    bodies = [{"mass": 1, "radius": 0.1, "position": [x, 0], "velocity": [0, 0.05 * x]} for x in (-1, 1)]
    worlds, hits = pair({"dt": 0.01, "bodies": bodies}), []
    worlds[0].on(Collision, hits.append)
    for call in range(1, 50):
        for world in worlds:
            world.run(0.067 * call)
        assert_same(*worlds)
    assert hits == list(worlds[1].events) != []


def test_a_plugin_hears_of_every_run():
    class Counter(System):
        affects_motion = False
        runs: int = 0

        def due_in(self, world):
            return 1000

        def before_run(self, world):
            self.runs += 1

    world = gravwell.load("figure_eight")
    counter = world.add_system(Counter())
    for call in range(1, 6):
        world.run(0.1 * call)
    assert counter.runs == 5


def test_ctrl_c_just_after_a_kernel_lets_the_call_finish(monkeypatch):
    def interrupted(*arguments):
        monkeypatch.setattr(short_runs, "call_again", original)
        result = original(*arguments)
        signal.raise_signal(signal.SIGINT)
        return result

    (quick, ordinary), original = pair("figure_eight"), short_runs.call_again
    for world in (quick, ordinary):
        for call in range(1, 6):
            world.run(7 * call * world.dt)
    monkeypatch.setattr(short_runs, "call_again", interrupted)
    with pytest.raises(KeyboardInterrupt):
        quick.run(100 * quick.dt)
    ordinary.run(100 * ordinary.dt)
    assert_same(quick, ordinary)
    for world in (quick, ordinary):
        world.step(100)
    assert_same(quick, ordinary)


@pytest.mark.parametrize("scene", ["figure_eight", pytest.param(PLANETS, marks=pytest.mark.slow)])
def test_a_world_in_short_runs_is_freed(scene):
    world = gravwell.load(scene)
    for call in range(1, 4):
        world.run(0.1 * call)
    assert is_in_short_runs(world)
    reference = weakref.ref(world)
    del world
    gc.collect()
    assert reference() is None
