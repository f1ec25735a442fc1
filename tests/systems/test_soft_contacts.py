"""`collision: {mode: soft}` among a few bodies, where the answers are known."""

import math

import numpy as np
import pytest
from pytest import approx

import gravwell
from gravwell import Absorption, Collision, Force
from gravwell.engine.physics.heat import Dissipation
from gravwell.engine.physics.soft.spheres import Spheres
from gravwell.engine.physics.soft.springs import Springs

pytestmark = pytest.mark.slow


def soft(bodies, *systems, dt=0.01, gravity=False, **collision):
    listed = [{"collision": {"mode": "soft", **collision}}, {"gravity": gravity}, *systems]
    return gravwell.load({"dt": dt, "systems": listed, "bodies": bodies})


def health(world):
    return world.system("monitor").report(world)


def billiards(speed=20.0, **options):
    cue = {"name": "cue", "mass": 1, "radius": 0.1, "position": [-1, 0], "velocity": [speed, 0]}
    return soft([cue, {"name": "target", "mass": 3, "radius": 0.2}], **options)


class Weight(Force):
    def process(self, world):
        world.query().accelerate((0, 0, -1))


@pytest.mark.parametrize("speed", [1e-3, 20, 1e5])
@pytest.mark.parametrize("restitution", [1, 0.8, None, 0.1])
def test_a_bounce_has_its_restitution_at_any_speed_and_the_loss_becomes_heat(restitution, speed):
    world, heat = billiards(speed, dt=0.9 / speed, restitution=restitution), []
    world.on(Dissipation, lambda event: heat.append(np.sum(event.energy)))
    before = world.energy()
    world.step(2)
    cue, target = world.velocities[:, 0] / speed
    assert target - cue == approx(restitution or 0.5, abs=0.005)
    assert cue + 3 * target == approx(1, abs=1e-12)
    assert sum(heat) == approx(before - world.energy(), abs=0.02 * before)
    assert health(world).energy_error < 1e-3


@pytest.mark.parametrize("overlap", [0.01, 0.002])
def test_bodies_sink_in_by_about_the_overlap(overlap):
    world = billiards(1.0, dt=overlap / 100, restitution=1, overlap=overlap)
    world["cue"].position = -0.3 - overlap / 10, 0, 0
    nearest = np.diff(world.record(until=overlap).positions[:, :, 0]).min()
    assert (0.3 - nearest) / 0.1 == approx(overlap, rel=0.25)


def test_dashpots_take_energy_backwards_in_time_too():
    world = billiards(-20.0)
    world.run(until=-0.1)
    assert np.diff(world.velocities[:, 0]) == approx(-10, abs=0.1)
    assert health(world).healthy


def test_a_pebble_comes_to_rest_on_a_planet_a_million_times_its_size():
    pebble = {"name": "pebble", "mass": 1e-18, "radius": 1e-6, "position": [1 + 2e-5, 0]}
    world = soft([{"mass": 1, "radius": 1}, pebble], gravity=True, dt=1e-3)
    world.run(until=0.04)  # six times its fall
    assert world["pebble"].position[0] - 1 == approx(1e-6, rel=0.02)
    assert abs(world["pebble"].velocity[0]) < 1e-5


def test_points_and_massless_spheres_bounce_without_moving_what_they_hit():
    shots = [{"mass": 0, "radius": size, "position": [x, 0], "velocity": [-x, 0]} for size, x in ((0, 2), (0.1, -2))]
    world = soft([{"mass": 1, "radius": 1}, *shots], restitution=1)
    world.run(until=1)
    assert world.velocities[:, 0] == approx([0, 2, -2], abs=0.01)


def test_bodies_that_never_touch_keep_the_integrators_accuracy():
    sun, planet = {"name": "Sun", "mass": 1, "radius": 0.01}, {"mass": 0, "radius": 0.01}
    world = soft([sun, planet | {"orbit": {"around": "Sun", "a": 1, "e": 0.9}}], gravity=True, dt=0.5)
    world.run(until=math.tau)
    assert world.positions[1] == approx([0.1, 0, 0], abs=1e-10)


@pytest.mark.parametrize("method", ["auto", "verlet"])
def test_a_pair_falls_together_and_stays_in_touch(method):
    bodies = [{"mass": 1, "radius": 0.5, "position": [x, 0]} for x in (-1, 1)]
    world = soft(bodies, {"integration": {"method": method}}, gravity=True)
    world.run(until=8)
    assert np.ptp(world.positions[:, 0]) == approx(1, abs=1e-3)
    assert world.energy() == approx(-1, abs=1e-3)
    assert world.warnings == []


@pytest.mark.parametrize("distance", [0, 0.3, 0.98])
def test_bodies_that_start_inside_each_other_are_parted_and_not_blown_up(distance):
    world = soft([{"mass": 1, "radius": 0.5, "position": [x, 0]} for x in (0, distance)], gravity=True)
    world.run(until=2)
    assert np.linalg.norm(np.diff(world.positions, axis=0)) == approx(1, abs=0.01)
    assert world.positions.mean(axis=0) == approx([distance / 2, 0, 0], abs=1e-9)
    assert health(world).energy_error < 1e-3


@pytest.mark.parametrize("shape", ["box", "sphere"])
def test_a_heap_settles_in_a_boundary_under_a_plugins_force(shape):
    cloud = {"cloud": {"count": 150, "distance": [0, 0.8], "random_speed": 0.3}}
    world = soft(
        [{"generate": cloud, "radius": 0.12}], {"boundary": {"shape": shape, "size": 1}}, dt=0.05, restitution=0.2
    )
    world.add_system(Weight())
    world.run(until=12)
    x = world.positions
    gaps = np.linalg.norm(x[:, None] - x, axis=2)[np.triu_indices(150, 1)] / 0.12 - 2
    assert -0.05 < gaps.min() < 0
    assert x[:, 2].max() < 0.25
    assert np.median(np.linalg.norm(world.velocities, axis=1)) < 0.05
    assert world.warnings == []


@pytest.mark.parametrize(
    ("looks", "event"), [({"kind": "star"}, Collision), ({"black_hole": {"horizon": 1}}, Absorption)]
)
def test_a_star_or_a_black_hole_swallows_a_pile(looks, event):
    pile = {"generate": {"rubble_pile": {"count": 100, "mass": 1e-3, "radius": 0.1}}, "position": [3, 0]}
    world = soft([{"name": "sink", "mass": 1, "radius": 1, **looks}, pile], gravity=True, dt=0.05)
    world.run(until=7)
    assert world.masses == approx([1.001])
    assert [type(one) for one in world.events] == [event] * 100
    assert world.warnings == []


def test_the_list_holds_every_pair_that_comes_to_touch_whatever_the_sizes_and_speeds():
    rng = np.random.default_rng(1)
    x, v, a = rng.normal(size=(3, 301, 3)) * np.array([1, 0.5, 0.5])[:, None, None]
    radius = 0.05 * rng.pareto(1.5, 301).clip(max=20)
    spheres = Spheres(x, v + 1000, np.ones(301), radius, 1.0, Springs(0.01, 0.0, 0.0))
    spheres.feel(a - 500, a - 500)
    (rows, partners, *_), order = spheres.neighbours(1.0), spheres.order
    listed = {(order[i], order[j]) for i in range(301) for j in partners[slice(*rows[i // 8]), i % 8] if i != j}
    touching = set()
    for t in np.linspace(0, 1, 50):
        now = x + v * t + a * t**2 / 2
        touching |= set(
            zip(*np.nonzero(np.linalg.norm(now[:, None] - now, axis=2) < radius[:, None] + radius), strict=True)
        )
    touching -= set(zip(range(301), range(301), strict=True))
    assert len(touching) > 300
    assert touching <= listed
    assert len(listed) < 4 * len(touching)


@pytest.mark.parametrize("mass", [1, 100])
def test_a_star_that_meets_a_body_in_a_heap_adds_their_volumes(mass):
    heap = [{"mass": 10, "radius": 1}, {"mass": 1, "radius": 1, "position": [-2, 0]}]
    world = soft([*heap, {"mass": mass, "radius": 0.2, "kind": "star", "position": [1.5, 0], "velocity": [-2, 0]}])
    world.run(until=0.7)
    assert sorted(world.masses) == [1, 10 + mass]
    assert (world.radii**3).sum() == approx(2 + 0.2**3)
