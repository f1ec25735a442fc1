import numpy as np
from pytest import approx
from reference_orbits import default_world

from gravwell.systems import DragSystem


def test_linear_drag_decays_exponentially_and_its_work_raises_no_alarm():
    world = default_world(DragSystem(rate=0.5))
    body = world.spawn(mass=2, velocity=(3, 4))
    world.run(until=2)
    assert body.velocity == approx(np.array([3, 4, 0]) / np.e, rel=1e-13)
    assert world.system("monitor").report(world).energy_error < 1e-13


def test_quadratic_drag_decays_with_distance():
    world = default_world(DragSystem(quadratic=0.5))
    body = world.spawn(velocity=(0, 4))
    world.run(until=2)
    assert (body.position[1], body.velocity[1]) == approx((2 * np.log(5), 4 / 5), rel=1e-13)


def test_drag_far_quicker_than_a_tick_brings_a_body_to_rest():
    world = default_world(DragSystem(rate=1e4))
    body = world.spawn(mass=1, velocity=(1, 0))
    world.run(until=1)
    assert (body.position[0], body.velocity[0]) == approx((1e-4, 0), abs=1e-16)


def test_the_gas_moves_with_its_body_and_vanishes_with_it(world):
    drag = DragSystem(rate=2, around="Planet")
    planet, moon = world.spawn(name="Planet", velocity=(1, 0)), world.spawn(position=(1, 0), velocity=(1, 3))
    world.run_system(drag)
    assert world.accelerations.tolist() == [[0, 0, 0], [0, -6, 0]]
    world.remove(planet)
    world.run_system(drag)
    assert moon.acceleration.tolist() == [0, 0, 0]
    assert world.warnings == ["drag does nothing, since there is no body named 'Planet'"]


def test_drag_without_a_strength_says_so(world):
    world.run_system(DragSystem())
    assert "`rate`" in world.warnings[0]
