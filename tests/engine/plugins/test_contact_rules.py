"""Outcomes of contacts, written with the manual's names alone."""

import numpy as np
import pytest
from pytest import approx

from gravwell import ContactRule, Force, SimulationError, World, state
from gravwell.components import BlackHole, Trail
from gravwell.systems import AbsorptionSystem, CollisionSystem, GravitySystem, IntegrationSystem, MonitorSystem


@pytest.fixture(params=["verlet", "radau"])
def arena(request):
    def make(*rules, dt=1.0, **collision):
        world = World(dt=dt)
        for system in (
            IntegrationSystem(method=request.param),
            CollisionSystem(**collision),
            AbsorptionSystem(),
            *rules,
        ):
            world.add_system(system)
        return world

    return make


class Split(ContactRule):
    """Above a speed, the pair becomes two halves that fly apart along y."""

    speed: float = 5.0

    def resolve(self, world, contact):
        if contact.speed < self.speed:
            return None
        a, b = contact.bodies
        mass, apart = a.mass + b.mass, np.array([(0, 1, 0), (0, -1, 0)])
        world.commands.remove([a, b])
        world.commands.spawn_many(
            mass=mass / 2,
            radius=0.01,
            position=(a.mass * a.position + b.mass * b.position) / mass + 0.1 * apart,
            velocity=(a.mass * a.velocity + b.mass * b.velocity) / mass + 2 * apart,
        )
        return "split"


class Swap(ContactRule):
    """An elastic bounce of equal masses on a line."""

    bounces = True

    def resolve(self, world, contact):
        a, b = contact.bodies
        a.velocity, b.velocity = b.velocity, a.velocity
        return "swap"


class Count(ContactRule):
    times: list[float] = state([])

    def resolve(self, world, contact):
        self.times.append(contact.time)


def shoot(world, speed):
    world.spawn(name="bullet", mass=1, radius=0.1, position=(-1.2, 0), velocity=(speed, 0))
    world.spawn(name="target", mass=3, radius=0.1)


@pytest.mark.parametrize("dt", [1, 0.25, 0.03125])
def test_an_outcome_of_its_own_happens_at_the_moment_of_contact(arena, dt):
    world = arena(Split(), dt=dt)
    shoot(world, 10)
    world.run(until=1)
    assert world.positions == approx(np.array([(2.2, 1.9, 0), (2.2, -1.9, 0)]))
    (event,) = world.events
    assert (event.outcome, event.names) == ("split", ("target", "bullet"))
    assert (event.time, event.speed, event.energy_lost) == approx((0.1, 10, 50 - 12.5 - 8))


def test_what_a_rule_passes_over_is_left_to_the_next(arena):
    world = arena(Split(), Count())
    shoot(world, 2)
    world.step()
    assert ([event.outcome for event in world.events], world.masses.tolist()) == (["merge"], [4])
    assert world.system(Count).times == approx([0.5])


def test_all_outcomes_share_one_order_of_time_and_fragments_take_part(arena):
    world = arena(Split())
    shoot(world, 10)
    world.spawn(name="hole", mass=10, position=(0.95, -1.1)).add(BlackHole(horizon=0.2))
    world.spawn(name="rock", mass=10, radius=0.1, position=(1.45, 1.3))
    world.step()
    assert [event.outcome for event in world.events] == ["split", "absorb", "merge"]
    assert (world.names, world.masses.tolist()) == (["hole", "rock"], [12, 12])
    assert world.masses @ world.velocities == approx([10, 0, 0])


def test_a_body_that_has_crossed_a_horizon_hits_nothing_later_in_the_tick(arena):
    world = arena()
    world.spawn(mass=1e-6, radius=0.1, position=(-2, 0), velocity=(10, 0))
    world.spawn(BlackHole(horizon=1), name="hole", mass=1)
    world.spawn(name="bystander", mass=1e-6, radius=0.1, position=(3, 0))
    world.step()
    assert [(event.outcome, event.time) for event in world.events] == [("absorb", approx(0.1))]
    assert world.names == ["hole", "bystander"]


def test_a_rule_that_assigns_velocities_passes_a_blow_along_a_row(arena):
    world = arena(Swap())
    world.spawn(mass=1, radius=0.25, position=(-1, 0), velocity=(4, 0))
    world.spawn_many(mass=1, radius=0.25, position=[(x, 0) for x in range(3)])
    world.step()
    assert world.positions[:, 0] == approx([-0.5, 0.5, 1.5, 4.5])
    assert [event.time for event in world.events] == approx([0.125, 0.25, 0.375])


def test_a_rule_can_choose_a_built_in_outcome_and_edit_the_bodies_too(arena):
    class Chip(ContactRule):
        bounces = True

        def resolve(self, world, contact):
            contact.bodies[0].mass = 1
            return contact.bounce(restitution=0.5)

    world = arena(Chip())
    shoot(world, 2)
    world.step()
    assert world.velocities[:, 0] == approx([0.5, 1.5])
    assert [event.outcome for event in world.events] == ["bounce"]


def test_a_rule_with_a_reach_of_its_own_takes_in_points(arena):
    class Scoop(ContactRule):
        def reach(self, world):
            return np.where(world.entities == world["scoop"].id, 1.0, 0.0)

        def resolve(self, world, contact):
            scoop, dust = contact.bodies
            scoop.mass += dust.mass
            world.commands.remove(dust)
            return "scoop"

    world = arena(Scoop())
    world.spawn(name="scoop", mass=10, position=(-3, 0), velocity=(6, 0))
    world.spawn_many(mass=1, position=[(1, 0), (0, 0), (0, 1.1)])
    world.step()
    assert [event.time for event in world.events] == approx([1 / 3, 1 / 2])
    assert (world.masses.tolist(), world["scoop"].position[0]) == ([12, 1], approx(3))


def test_bodies_that_no_rule_takes_pass_through_each_other(arena):
    world = arena(Count())
    world.remove_system("collision")
    shoot(world, 2)
    world.step(2)
    assert (world["bullet"].position[0], len(world.events)) == (approx(2.8), 0)


def test_an_outcome_under_gravity_keeps_momentum_and_raises_no_alarm(arena):
    world = arena(Split(), GravitySystem(softening=0.5), MonitorSystem(every=1), dt=0.003)
    shoot(world, 10)
    world.run(until=0.15)
    assert (world.events[0].outcome, world.warnings) == ("split", [])
    assert world.masses @ world.velocities == approx([10, 0, 0], abs=1e-9)


@pytest.mark.parametrize(
    ("decide", "complaint"),
    [(lambda contact: contact.merge() and None, "outcome's name"), (lambda contact: 1 / 0, "ZeroDivisionError")],
)
def test_a_rule_that_fails_is_named_and_no_mass_is_counted_twice(arena, decide, complaint):
    class Faulty(ContactRule):
        def resolve(self, world, contact):
            return decide(contact) if contact.bodies[0].mass > 3 else None

    world = arena(Faulty())
    shoot(world, 10)
    world.spawn(mass=2, radius=0.1, position=(1, 0))
    with pytest.raises(SimulationError, match=f"in system 'faulty'.*{complaint}"):
        world.step()
    assert world.masses.tolist() == [4, 2]


def test_a_rule_can_be_tested_alone(world):
    world.spawn_many(mass=1, radius=1, position=[(0, 0), (1, 0)], velocity=[(6, 0), (0, 0)])
    world.run_system(Split())
    assert world.velocities == approx(np.array([(3, 2, 0), (3, -2, 0)]))


@pytest.mark.parametrize("outcome", [None, "tag"])
def test_a_pair_that_passes_through_is_offered_once_each_time(arena, outcome):
    class Tag(Count):
        def resolve(self, world, contact):
            super().resolve(world, contact)
            return outcome

    class Spring(Force):
        def process(self, world):
            world.query().accelerate(-world.positions)

    world = arena(Tag(), Spring(), dt=0.05)
    world.remove_system("collision")
    world.spawn_many(mass=1, radius=0.5, position=[(-1, 0), (1, 0)])
    world.run(until=1.5)
    world = world.copy()
    world.run(until=9)
    assert world.system(Tag).times == approx(np.pi / 3 + np.pi * np.arange(3), abs=0.01)
    assert len(world.events) == (3 if outcome else 0)


def test_a_merge_stands_though_the_rule_has_no_reach_left(arena):
    class Catch(ContactRule):
        def reach(self, world):
            return np.array([0, 1.0]) if len(world.query(Trail)) else None

        def resolve(self, world, contact):
            world.commands.remove_component(contact.bodies[0], Trail)
            return contact.merge()

    world = arena(Catch())
    shoot(world, 2)
    world["target"].add(Trail())
    world.step()
    assert (world.masses.tolist(), [event.time for event in world.events]) == ([4], approx([0.1]))


def test_spawning_without_end_is_an_error(arena):
    class Spark(ContactRule):
        def resolve(self, world, contact):
            world.commands.spawn(position=contact.bodies[0].position)
            return contact.merge()

    world = arena(Spark())
    shoot(world, 2)
    with pytest.raises(SimulationError, match=r"'spark'.*place them apart"):
        world.step()
