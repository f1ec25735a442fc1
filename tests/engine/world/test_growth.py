"""An edit of one body costs the same in a world of any size. Work is counted, not timed."""

from unittest import mock

import esper
import numpy as np
import pytest

from gravwell import BodyName, Component, World
from gravwell.components import Mass, Position, Trail
from gravwell.engine.astro.elements import dominant_primary
from gravwell.engine.astro.primaries import dominant_primaries
from gravwell.engine.ecs import entities, references
from gravwell.engine.ecs.lazy_handles import has_lazy_handles
from gravwell.engine.ecs.table import Table
from gravwell.engine.world.state import capture, restore


class Link(Component):
    to: BodyName


def chain(count):
    world = World()
    return world, [world.spawn(Trail(), Link(to=f"b{i - 1}"), name=f"b{i}", mass=i) for i in range(count)]


def counted(owner, name):
    return mock.patch.object(owner, name, autospec=True, side_effect=getattr(owner, name))


def test_a_rename_reads_only_the_components_that_name_the_body():
    world, bodies = chain(100)
    with counted(references, "_changes") as read:
        for body in bodies:
            body.name += "x"
    assert read.call_count == 99
    assert world.query(Link)[Link].to.tolist()[1:] == world.names[:-1]


def test_removing_one_by_one_moves_each_row_a_few_times_at_most():
    world, bodies = chain(200)
    with counted(Table, "_keep") as keep:
        for body in bodies:
            if body.mass % 4 and body in world and body[Trail].length and len(world):
                world.remove(body.name)
            else:
                body.mass += 1000
    assert sum(len(call.args[1]) for call in keep.call_args_list) <= 3 * 200  # in three tables
    assert world.masses.tolist() == list(range(1000, 1200, 4))


def test_going_back_touches_only_the_bodies_that_differ():
    world, _ = chain(50)
    before, names = capture(world), world.names
    world.remove("b7")
    world["b9"].name = "other"
    world.spawn(Trail(), name="new")
    with counted(entities, "create_bodies") as create, counted(esper, "add_component") as add:
        restore(world, before)
    assert (create.call_args.args[0], add.call_count) == (1, 4)  # b7 with its three components, and the name of b9
    assert (world.names, world["b7"].mass, world["b10"][Link].to, world.spawn().id) == (names, 7, "b9", 51)


@pytest.mark.slow
@pytest.mark.parametrize("speed", [0, 0.1, 10])
@pytest.mark.parametrize("choices", [[0, 0, 0, 1], [1], [0, 1e-3, 0.2, 1, 1, 30], np.geomspace(1e-4, 1, 999)])
def test_the_trees_find_the_primaries_that_a_search_of_all_bodies_does(choices, speed):
    rng = np.random.default_rng(1)
    positions, velocities = rng.normal(size=(400, 3)), speed * rng.normal(size=(400, 3))
    positions[:100] = positions[:100].round()  # ties, and bodies at one place
    state = positions, velocities, rng.choice(choices, 400).astype(float), 0.01
    rows = np.arange(1, 400, 2)
    found = [None if row < 0 else row for row in dominant_primaries(rows, *state).tolist()]
    assert found == [dominant_primary(row, *state) for row in rows]


def test_a_crowd_is_in_esper_and_gets_its_handles_when_they_are_asked_for():
    world = World()
    ids = world.spawn_many(mass=np.arange(1.0, 5.0)).tolist()
    with world.active():
        assert sorted(esper.get_entities()) == ids
        assert esper.has_components(ids[0], Position, Mass)
        assert esper.try_component(ids[0], Trail) is None
        assert all(map(has_lazy_handles, ids))
        mass = esper.component_for_entity(ids[1], Mass)
        assert (mass.value, mass is esper.component_for_entity(ids[1], Mass)) == (2, True)
        assert list(map(has_lazy_handles, ids)) == [True, False, True, True]
        mass.value = 7
        esper.delete_entity(ids[2])
        esper.add_component(ids[3], Trail())
    assert (world.masses.tolist(), Trail in world[ids[3]]) == ([1, 7, 4], True)
