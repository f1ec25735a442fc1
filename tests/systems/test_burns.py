import numpy as np
import pytest
from pytest import approx
from reference_orbits import METHODS, default_world, two_bodies

from gravwell import SimulationError
from gravwell.systems import BurnsSystem


def burns(*schedule):
    return BurnsSystem(schedule=[{"body": "Planet"} | burn for burn in schedule])


@pytest.mark.parametrize(
    ("direction", "change"), [("prograde", (0, -0.1, 0)), ("radial", (-0.1, 0, 0)), ("normal", (0, 0, 0.1))]
)
@pytest.mark.parametrize("around", [None, "Star"])
def test_directions_are_measured_from_the_primary(direction, change, around):
    world = two_bodies()
    world.positions, world.velocities = world.positions + 5, world.velocities + 7
    before = world["Planet"].velocity
    world.run_system(burns({"at": 0, direction: 0.1, "around": around}))
    assert world["Planet"].velocity - before == approx(change)


@pytest.mark.parametrize("method", METHODS)
def test_burns_fire_at_their_exact_times_in_any_order_and_are_undone_backwards(method):
    schedule = burns({"at": 1, "prograde": 4}, {"at": 0.25, "prograde": 1}, {"at": 0.3, "prograde": 2})
    world = default_world(schedule, method=method, dt=1)
    planet = world.spawn(name="Planet", mass=1, velocity=(1, 0))
    for _ in range(2):
        world.run(until=2)
        assert (planet.position[0], planet.velocity[0]) == approx((2 + 1.75 + 2 * 1.7 + 4, 8))
        assert world.system("monitor").report(world).energy_error < 1e-13
        world.run(until=0)
        assert (planet.position[0], planet.velocity[0]) == approx((0, 1), abs=1e-13)


def test_two_burns_make_a_hohmann_transfer():
    arrival = 1 + np.pi * 2.5**1.5
    world = two_bodies(
        burns({"at": 1, "prograde": np.sqrt(1.6) - 1}, {"at": arrival, "prograde": 0.5 - np.sqrt(0.1)}), dt=7
    )
    world.run(until=20)
    orbit = world["Planet"].orbit()
    assert (orbit.a, orbit.e) == approx((4, 0), abs=1e-12)


def test_a_burn_whose_time_has_passed_does_not_fire():
    world = two_bodies()
    world.run(until=1)
    world.add_system(burns({"at": 0.5, "prograde": 1}))
    world.run(until=2)
    assert world["Planet"].orbit().a == approx(1)


def test_a_burn_for_a_body_that_has_gone_is_skipped_with_a_warning():
    world = two_bodies(burns({"at": 0.5, "prograde": 1}))
    world.remove(world["Planet"])
    world.run(until=1)
    assert world.warnings == ["the burn at t = 0.5 was skipped: there is no body named 'Planet' by then"]


def test_a_burn_without_a_direction_is_an_error():
    world = default_world(burns({"at": 0.5, "prograde": 1}))
    world.spawn(name="Planet")
    with pytest.raises(SimulationError, match=r"Planet has no prograde direction for its burn at t = 0\.5"):
        world.run(until=1)


def test_a_misspelt_body_is_refused_with_its_line(cli):
    outcome = cli("check", "hohmann_transfer", "--set", "systems.burns.schedule.0.body=Kraft")
    assert outcome.status == 2
    assert "did you mean" in outcome.err and "Craft" in outcome.err
