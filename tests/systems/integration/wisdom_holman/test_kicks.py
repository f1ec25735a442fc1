"""Forces other than gravity, which join the map's kick."""

import numba
import numpy as np
import pytest
from exact_motion import on_ellipse
from planetary_systems import MAP, YEAR, busy, gaps, ticks_with_substeps
from reference_orbits import ASTRONOMICAL, table_world, two_bodies

from gravwell import Force, SimulationError
from gravwell.systems import DragSystem, MonitorSystem, RelativitySystem

pytestmark = pytest.mark.slow  # whichever comes first loads the kernels


class PythonDrag(Force):
    uses_velocity = True

    def process(self, world):
        bodies = world.targets()
        bodies.accelerate(-0.01 * bodies.velocity)


@numba.njit
def add_late_push(time, position, velocity, mass, parameters, acceleration):
    if time > parameters[0]:
        acceleration[:, 2] += parameters[1]


class LatePush(Force):
    def numba_kernel(self, world):
        return add_late_push, [1.0, 1e-3]


class Broken(Force):
    def process(self, world):
        if world.time > 1.05:
            raise ValueError("no more")


def test_mercury_precesses_by_43_arcseconds_a_century():
    world = table_world("mercury_two_body", RelativitySystem(), units=ASTRONOMICAL, dt=3, **MAP)
    assert ticks_with_substeps(world.copy(), 100) == 0
    recording = world.record(100 * YEAR, every=51)
    x, v = (values[:, 1] - values[:, 0] for values in (recording.positions, recording.velocities))
    towards = np.cross(v, np.cross(x, v)) / (world.G * world.masses.sum()) - x / np.linalg.norm(x, axis=1)[:, None]
    slope = np.polyfit(recording.times, np.arctan2(towards[:, 1], towards[:, 0]), 1)[0]
    assert np.degrees(slope) * 3600 * 100 * YEAR == pytest.approx(42.98, abs=0.01)


@pytest.mark.parametrize("force", [lambda: DragSystem(rate=0.01), PythonDrag])
def test_drag_is_of_second_order(force):
    coarse, fine = (gaps(two_bodies(force(), e=0.2, mass=1e-3, dt=dt, **MAP), 6).max() for dt in (0.2, 0.1))
    assert fine < 1e-3
    assert coarse / fine > 3.7


def test_stiff_drag_is_left_to_substeps():
    assert gaps(two_bodies(DragSystem(rate=30), dt=0.2, **MAP), 2).max() < 1e-10


@pytest.mark.parametrize("e", [0, 0.95])
def test_a_force_may_switch_on(e):
    world = two_bodies(LatePush(), e=e, mass=1e-3, dt=0.5 if e else 0.01, **MAP)
    world.run(5)
    # It is the same for both bodies. A kick cannot place its start more closely than half a tick.
    np.testing.assert_allclose(world.velocities[:, 2], 1e-3 * 4, rtol=1e-9 if e else 0.005 / 4 * 1.001)


def test_the_monitor_knows_what_other_forces_supply(tmp_path):
    world = busy(tmp_path, "forces")
    energy = world.energy()
    world.run(10.03)
    assert abs(world.energy() / energy - 1) > 0.1
    health = world.system(MonitorSystem).report(world)
    assert max(health.energy_error, health.momentum_error, health.angular_momentum_error) < 1e-4


@pytest.mark.parametrize("dt", [0.1, 1.0])
def test_a_force_that_raises_is_named_and_the_run_can_go_on(dt):
    world = two_bodies(Broken(), dt=dt, **MAP)
    with pytest.raises(SimulationError, match=r"broken"):
        world.run(3)
    assert world.time == 1
    world.system(Broken).enabled = False
    world.run(3)
    np.testing.assert_allclose(world.positions[1], on_ellipse(3.0, 0)[0], atol=1e-12)
