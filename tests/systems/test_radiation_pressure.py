import math

import pytest
from pytest import approx
from reference_orbits import default_world

from gravwell import SceneError
from gravwell.systems import RadiationPressure, RadiationPressureSystem

BETA = 0.2


def grain_in(world, e=0.0):
    """At periapsis, with a = 1 under the weakened pull of a star that drifts."""
    world.spawn(name="Star", mass=1, velocity=(0, 0, 0.3))
    speed = math.sqrt((1 - BETA) * (1 + e) / (1 - e))
    return world.spawn(RadiationPressure(beta=BETA), position=(1 - e, 0), velocity=(0, speed, 0.3))


def test_the_push_weakens_the_stars_pull():
    world = default_world(RadiationPressureSystem(drag=False))
    grain = grain_in(world, e=0.5)
    world.run(until=math.tau / math.sqrt(1 - BETA))
    assert grain.position[:2] == approx([0.5, 0], abs=1e-12)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("method", "dt", "until"),
    [("auto", 1e3, 6e3), ("hermite", 1e3, 6e3), ("wisdom_holman", 0.1, 6e3), ("rk4", 0.05, 99)],
)
def test_drag_winds_a_circle_in(method, dt, until):
    world = default_world(method=method, dt=dt, c=1e4)
    grain = grain_in(world)
    world.run(until=until)
    assert math.hypot(*grain.position[:2]) == approx(math.sqrt(1 - 4 * BETA * until / 1e4), rel=2e-4)


@pytest.mark.slow
def test_an_ellipse_shrinks_and_rounds_as_wyatt_and_whipple_found():
    world = default_world(dt=100, c=1e4)
    grain = grain_in(world, e=0.5)
    world.run(until=5e3)
    world.G = 1 - BETA
    orbit = grain.orbit(around="Star")
    assert orbit.e < 0.35
    assert orbit.a * (1 - orbit.e**2) / orbit.e**0.8 == approx(0.75 / 0.5**0.8, rel=1e-3)


def test_a_named_source_shines_until_it_is_gone(world):
    world.add_system(RadiationPressureSystem(source="Lamp", drag=False))
    world.spawn(mass=9, position=(5, 5))
    lamp, grain = world.spawn(name="Lamp", mass=2), world.spawn(RadiationPressure(beta=3), position=(0, 2))
    assert grain.acceleration == approx([0, 1.5, 0])
    world.remove(lamp)
    assert not grain.acceleration.any()


def test_drag_needs_the_speed_of_light():
    world = default_world()
    grain_in(world)
    with pytest.raises(SceneError, match="drag: false"):
        world.step()


def test_a_source_that_is_not_there_gets_a_warning():
    world = default_world(RadiationPressureSystem(source="Sol", drag=False))
    grain_in(world)
    world.step()
    assert world.warnings == ["radiation pressure does nothing, since there is no body named 'Sol'"]
