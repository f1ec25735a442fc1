"""Orders of convergence, forces of every kind, and time in both directions."""

import numba
import numpy as np
import pytest
from exact_motion import on_ellipse
from pytest import approx
from reference_orbits import METHODS, bits, default_world, two_bodies

from gravwell import Force, SceneError, World
from gravwell.systems import DragSystem, GravitySystem, IntegrationSystem
from gravwell.systems.integration.compiled_forces import force_table
from gravwell.systems.integration.method import Knots
from gravwell.systems.integration.radau.collocation import Nodes, Substep, evaluate_knot, integrate
from gravwell.systems.integration.system import method_named

ORDERS = {"euler": 1, "verlet": 2, "rk4": 4}


class Gyration(Force):
    """A magnetic field along z."""

    uses_velocity = True

    def process(self, world):
        world.query().accelerate(np.cross(world.query().velocity, (0, 0, 1)))


class Shake(Force):
    def process(self, world):
        world.query().accelerate((np.cos(world.time), 0, 0))


@numba.njit
def add_shake(time, position, velocity, mass, parameters, acceleration):
    for row in range(len(mass)):
        acceleration[row, 0] += np.cos(time)


class CompiledShake(Force):
    def numba_kernel(self, world):
        return add_shake, []


class Thruster(Force):
    def process(self, world):
        world.query().accelerate((0.3 < world.time < 0.7, 0, 0))


# Each is a force, and the position and velocity at time t.
PROBLEMS = {
    "kepler": (GravitySystem, lambda t: on_ellipse(np.array(t), 0.3)),
    "drag": (lambda: DragSystem(rate=1), lambda t: ((-np.exp(-t), 1, 0), (np.exp(-t), 0, 0))),
    "gyration": (Gyration, lambda t: ((np.sin(t), np.cos(t), 0), (np.cos(t), -np.sin(t), 0))),
    "time": (Shake, lambda t: ((-np.cos(t), 1, 0), (np.sin(t), 0, 0))),
}


def error_of(problem, method, dt, until=2.0):
    force, exact = PROBLEMS[problem]
    world = World(dt=dt)
    world.add_system(force())
    world.add_system(IntegrationSystem(method=method))
    world.spawn(mass=1)
    body = world.spawn(position=exact(0.0)[0], velocity=exact(0.0)[1])
    world.run(until=until)
    return np.linalg.norm(np.array([body.position, body.velocity]) - exact(until))


@pytest.mark.parametrize("until", [2.0, -2.0])
@pytest.mark.parametrize("problem", PROBLEMS)
@pytest.mark.parametrize("method", ORDERS)
@pytest.mark.slow
def test_fixed_steps_converge_at_their_order(method, problem, until):
    coarse, fine = (error_of(problem, method, dt, until) for dt in (0.04, 0.02))
    assert np.log2(coarse / fine) == approx(ORDERS[method], abs=0.15)


@pytest.mark.parametrize("until", [2.0, -2.0])
@pytest.mark.parametrize("problem", PROBLEMS)
@pytest.mark.slow
def test_radau_is_exact_to_rounding_whatever_the_tick(problem, until):
    assert max(error_of(problem, "radau", dt, until) for dt in (0.3, 5)) < 1e-13


def radau_error_with_equal_substeps(count, orbits=4):
    world = two_bodies()
    knots = Knots(np.zeros(count + 1), *np.zeros((3, count + 1, 2, 3)))
    knots.positions[0], knots.velocities[0] = world.positions, world.velocities
    last, new, nodes = Substep.blank(2), Substep.blank(2), Nodes.blank(2)
    with force_table(world) as forces:
        evaluate_knot(forces, knots, 0, nodes, last.external_rate)
        for knot in range(count):
            assert integrate(forces, knots, knot, 2 * np.pi * orbits * (knot + 1) / count, last, new, nodes)
            last, new = new, last
    return np.linalg.norm(knots.positions[-1] - knots.positions[0])


def test_radau_converges_at_order_fifteen():
    counts = np.arange(11, 17)  # with more substeps than this, rounding takes over
    errors = [radau_error_with_equal_substeps(count) for count in counts]
    assert -np.polyfit(np.log(counts), np.log(errors), 1)[0] == approx(15, abs=1)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.slow
def test_a_compiled_force_acts_as_its_python_twin(method):
    worlds = [two_bodies(force(), e=0.2, mass=0.1, method=method, dt=0.05) for force in (Shake, CompiledShake)]
    for world in worlds:
        world.run(until=1)
    assert worlds[0].positions == approx(worlds[1].positions, abs=1e-14)


def test_radau_finds_the_moments_at_which_a_force_switches():
    world = default_world(Thruster(), dt=1)
    body = world.spawn(mass=1)
    world.step()
    assert (body.position[0], body.velocity[0]) == approx((0.2, 0.4), abs=1e-12)


def test_euler_kicks_before_it_drifts():
    world = two_bodies(method="euler", dt=0.1)
    world.step()
    assert world["Planet"].position == approx([-0.99, -0.1, 0])


@pytest.mark.parametrize("method", ["verlet", "radau"])
@pytest.mark.slow
def test_running_back_returns_to_the_start(method):
    world = two_bodies(e=0.5, mass=0.1, method=method)
    positions, velocities = world.positions, world.velocities
    world.run(until=7)
    world.run(until=0)
    assert world.positions == approx(positions, abs=1e-12)
    assert world.velocities == approx(velocities, abs=1e-12)
    assert not world.warnings


def test_going_back_and_forth_is_not_taken_for_standing_still():
    world = two_bodies()
    world.step(2048)
    world.run(until=-1)
    assert world["Planet"].position == approx([-np.cos(1), np.sin(1), 0], abs=1e-12)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("masses", [[], [1], [0, 0, 0]], ids=["no bodies", "one body", "test particles"])
def test_bodies_that_feel_nothing_coast(method, masses):
    world = default_world(method=method, dt=0.25)
    for row, mass in enumerate(masses):
        world.spawn(mass=mass, position=(0, row), velocity=(2, 0))
    world.run(until=1)
    assert (world.time, world.positions.tolist()) == (1, [[2, row, 0] for row in range(len(masses))])
    assert not world.warnings


def test_three_bodies_on_a_line_fall_as_two_would():
    world = default_world()
    world.spawn_many(mass=[1, 1, 1], position=[(-1, 0), (0, 0), (1, 0)])
    world.run(until=(np.pi / 2 + 1) / np.sqrt(8 * 1.25))  # half way in, under 1 + 1/4 of a central mass
    assert world.positions[:, 0] == approx([-0.5, 0, 0.5], abs=1e-13)


def add_ring(world, count, mass, radius):
    angle = 2 * np.pi * np.arange(count) / count
    outward, forward = np.c_[np.cos(angle), np.sin(angle)], np.c_[-np.sin(angle), np.cos(angle)]
    return world.spawn_many(mass=mass, position=radius * outward, velocity=forward / np.sqrt(radius))


@pytest.mark.parametrize(
    ("asteroids", "mass", "softening", "method"),
    [
        (10, 0, 0, "radau"),
        (40, 1e-12, 0, "radau"),
        (6000, 0, 0, "radau and hermite"),
        (500, 1e-12, 0, "hermite"),
        (500, 1e-12, 1e-5, "hermite"),
        (500, 1e-12, 0.5, "bridge"),
    ],
)
@pytest.mark.slow
def test_auto_goes_by_need(asteroids, mass, softening, method):
    world = two_bodies(mass=1e-6)
    world.system(GravitySystem).softening = softening
    add_ring(world, 7, 1e-6, radius=2)
    add_ring(world, asteroids, mass, radius=3)
    choices = [world.system(name).describe_choice(world) for name in ("gravity", "integration")]
    world.step()
    assert choices == ["direct", method] == ["direct", world.system("integration").in_use]


@pytest.mark.slow
def test_auto_reports_a_change_of_method_and_does_not_dither():
    world = two_bodies()
    ids = add_ring(world, 49, 1e-12, radius=2)
    world.step()
    for _ in range(3):
        newcomer = world.spawn(mass=1e-12, position=(9, 0))
        world.step()
        world.remove(newcomer)
        world.step()
    world.remove(ids[:10])
    world.step()
    assert [note.split(" (")[0] for note in world.notes] == [
        "integration changed from radau to hermite at t = 0.01",
        "integration changed from hermite to radau at t = 0.07",
    ]


def test_radau_refuses_the_tree_and_auto_avoids_it():
    world = two_bodies(method="radau")
    world.system(GravitySystem).method = "tree"
    before = bits(world)
    with pytest.raises(SceneError, match="radau needs direct gravity"):
        world.step()
    assert bits(world) == before
    world.system(IntegrationSystem).method = "auto"
    assert world.system(IntegrationSystem).describe_choice(world) == "bridge"


@pytest.mark.parametrize("method", METHODS)
def test_each_method_is_an_integrator_by_itself(method):
    worlds = []
    for integrator in (method_named(method)(), IntegrationSystem(method=method)):
        worlds.append(world := World())
        world.spawn_many(mass=[1, 0.1], position=[(0, 0), (1, 0)], velocity=[(0, 0), (0, 1)])
        world.add_system(GravitySystem())
        world.add_system(integrator)
        world.step(50)
    assert worlds[0].positions.tobytes() == worlds[1].positions.tobytes()
