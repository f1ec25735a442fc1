import numpy as np
import pytest
from pytest import approx
from reference_orbits import default_world

from gravwell import SceneError
from gravwell.components import BlackHole
from gravwell.systems import EmitterSystem


def emitting(dt=0.1, G=0, **parameters):
    return default_world(EmitterSystem(**parameters), G=G, dt=dt)


@pytest.mark.parametrize("dt", [0.03, 0.7, 5])
def test_a_stream_is_evenly_spaced_whatever_the_tick(dt):
    world = emitting(dt, position=(1, 0), direction=(0, 5), spread=0, speed=2, rate=3.9)
    world.run(until=2.1)
    assert world.positions == approx(np.array([(1, 2 * (2.1 - number / 3.9), 0) for number in range(1, 9)]))
    assert world.velocities == approx(np.tile([0, 2, 0], (8, 1)))


def test_particles_go_when_their_lifetime_is_over():
    world = emitting(rate=20, lifetime=0.52)
    world.run(until=3)
    assert np.sort(np.linalg.norm(world.positions, axis=1)) == approx(np.arange(11) / 20, abs=2e-4)


def test_headings_fill_the_cone_evenly_and_take_turns():
    world = emitting(direction=(1, 0), spread=60, both_ways=True, rate=20_010)
    world.step(2)
    along = world.velocities[:, 0]
    assert np.sign(along).tolist() == [1, -1] * 2001
    assert np.percentile(np.abs(along), [0, 50, 100]) == approx([0.5, 0.75, 1], abs=0.01)
    assert np.linalg.norm(world.velocities, axis=1) == approx(1)


@pytest.mark.parametrize("components", [(), (BlackHole(horizon=0.5),)], ids=["star", "hole"])
def test_a_jet_leaves_the_surface_of_a_moving_source_and_raises_no_alarm(components):
    world = emitting(G=0.01, source="Star", spread=0, speed=3, rate=10, mass=1e-9, radius=0.01)
    star = world.spawn(*components, name="Star", mass=1, radius=0 if components else 0.5, velocity=(1, 0))
    world.step(10)
    assert len(world) == 11
    assert world.positions[1:, 0] == approx(star.position[0])
    assert (world.positions[-1, 2], world.velocities[-1, 2]) == approx((0.52, 3), abs=0.02)
    assert world.system("monitor").report(world).energy_error < 1e-12


def test_a_jet_stops_with_its_source():
    world = emitting(source="Star", lifetime=0.5)
    star = world.spawn(name="Star", mass=1)
    world.step(3)
    world.remove(star)
    world.step(10)
    assert (len(world), world.warnings) == (0, [])


def test_nothing_is_launched_while_time_runs_backwards():
    world = emitting()
    world.run(until=-1)
    assert len(world) == 0


def test_mistakes_are_explained():
    with pytest.raises(ValueError, match="expected a direction"):
        EmitterSystem(direction=(0, 0))
    with pytest.raises(SceneError, match="lower its `rate`"):
        emitting(rate=1e9).step()
    world = emitting(G=1, source="Point")
    world.spawn(name="Point", mass=1)
    with pytest.raises(SceneError, match="nothing can leave Point"):
        world.step()
    world = emitting(source="Nobody")
    world.step()
    assert world.warnings == ["the emitter does nothing, since there is no body named 'Nobody'"]
