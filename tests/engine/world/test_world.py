import gc

import esper
import numpy as np
import pytest
from pytest import approx

from gravwell import Component, Force, SceneError, SimulationError, System, World
from gravwell.components import BlackHole, Mass, Name, Position, Render, Trail, Velocity


class Tag(Component):
    size: float = 1.0


def test_rows_keep_the_order_of_creation_through_removals(world):
    ids = world.spawn_many(mass=[1, 2, 3, 4], position=np.arange(8).reshape(4, 2))
    world.remove(ids[1])
    world.spawn(mass=5)
    assert world.masses.tolist() == [1, 3, 4, 5]
    assert world.positions[1].tolist() == [4, 5, 0]


def test_plain_esper_queries_read_and_write_the_columns(world):
    world.spawn_many(mass=[1, 2], position=[[0, 0, 0], [10, 0, 0]])
    for _, (position, mass) in esper.get_components(Position, Mass):
        position.x += mass.value
    assert world.positions[:, 0].tolist() == [1, 12]


def test_an_entity_made_with_esper_becomes_a_body(world):
    position = Position(1, 2, 3)
    entity = esper.create_entity(position, Mass(4), Name("Made"), Render(color="red"), Tag(size=7))
    assert (world["Made"].entity, world["Made"].mass) == (entity, 4)
    assert world["Made"][Render].color == (1, 0, 0)
    assert world.query(Tag)[Tag].size.tolist() == [7]
    position.y = 9
    assert world.positions.tolist() == [[1, 9, 3]]
    esper.delete_entity(entity)
    assert len(world) == 0


def test_an_old_entity_that_gains_a_position_takes_its_place_in_order(world):
    old = esper.create_entity(Tag())
    world.spawn(mass=2)
    esper.add_component(old, Position(5, 0, 0))
    esper.add_component(old, Velocity(0, 1, 0))
    assert world.masses.tolist() == [0, 2]
    assert world[old].velocity.tolist() == [0, 1, 0]


def test_worlds_used_in_turn_do_not_see_each_other():
    first, second = World(), World()
    first.spawn(mass=1, name="A")
    second.spawn_many(mass=[2, 3])
    with first.active():
        with second.active():
            assert sorted(mass.value for _, mass in esper.get_component(Mass)) == [2, 3]
        assert [mass.value for _, mass in esper.get_component(Mass)] == [1]
    assert "A" not in second
    assert first["A"] not in second


def test_a_handle_to_a_removed_body_never_points_at_another(world):
    doomed = world.spawn(mass=1)
    handle = doomed[Mass]
    world.spawn(mass=2)
    world.remove(doomed)
    world.spawn(mass=3)
    for read in (lambda: doomed.mass, lambda: handle.value, lambda: doomed[Mass]):
        with pytest.raises(LookupError):
            read()


def test_reads_are_copies_that_refuse_edits(world):
    body = world.spawn(mass=1, velocity=(1, 0))
    before = body.velocity
    body.velocity = before + np.array([0, 2, 0])
    assert before.tolist() == [1, 0, 0]
    for array in (before, world.positions, world.masses, world.query().velocity, body[Position].value):
        with pytest.raises(ValueError, match="read-only"):
            array[0] = 5


@pytest.mark.parametrize(
    ("values", "complaint"),
    [
        ({"mass": -1}, "negative"),
        ({"mass": float("nan")}, "finite"),
        ({"position": 3}, "two or three"),
        ({"velocity": (1, 2, 3, 4)}, "two or three"),
        ({"mass": "heavy"}, "expected a number"),
        ({"kind": "stra"}, "did you mean 'star'"),
        ({"color": "gould"}, "did you mean 'gold'"),
        ({"name": "Taken"}, "already a body"),
        ({"kind": "black_hole", "mass": 1}, "needs a size"),
    ],
)
def test_a_bad_body_is_refused_whole(world, values, complaint):
    world.spawn(name="Taken")
    with pytest.raises(SceneError, match=complaint):
        world.spawn(**values)
    assert len(world) == len(esper.get_component(Position)) == 1


def test_bodies_spawned_together_each_get_their_own_component(world):
    first, second = world.spawn_many(Tag(size=2), Trail(), mass=[1, 1])
    world[first][Tag].size = 5
    assert world[second][Tag].size == 2


def test_a_query_reads_and_writes_fields_as_arrays(world):
    world.spawn(Tag(size=1), mass=1)
    world.spawn(mass=2)
    world.spawn(Tag(size=3), Trail(), mass=3)
    tagged = world.query(Tag)
    tagged[Tag].size = tagged[Tag].size * tagged.mass
    tagged.velocity = (1, 0)
    assert world.query(Tag, Trail, Mass)[Tag].size.tolist() == [9]
    assert world.velocities[:, 0].tolist() == [1, 0, 1]


def test_the_horizon_defaults_to_kerr_or_else_half_the_radius():
    assert World(c=10).spawn(BlackHole(spin=0.6), mass=50)[BlackHole].horizon == approx(0.5 * 1.8)
    assert World().spawn(mass=1, radius=3, kind="black_hole")[BlackHole].horizon == 1.5


def test_a_force_may_not_edit_bodies(world):
    class Shove(Force):
        def process(self, world):
            world.query().velocity = (1, 0, 0)

    world.spawn(mass=1)
    with pytest.raises(SimulationError, match="may only add acceleration"):
        world.run_system(Shove())


def test_systems_are_esper_processors(world):
    class Idle(System):
        pass

    system = world.add_system(Idle())
    assert esper.get_processor(Idle) is system is world.system("idle")
    with pytest.raises(SceneError, match="give each an `id`"):
        world.add_system(Idle())


def test_a_bad_parameter_is_a_scene_error():
    with pytest.raises(SceneError, match="did you mean 'size'"):
        Tag(sise=1)
    with pytest.raises(SceneError, match="not true"):
        Tag(size=True)


@pytest.mark.slow
def test_a_dropped_world_is_freed_without_the_garbage_collector():
    gc.collect()
    gc.disable()
    try:
        before = esper.list_worlds()
        world = World()
        world.spawn(Tag(), mass=1)
        world.add_system(System())
        world.step()
        del world
        assert esper.list_worlds() == before
    finally:
        gc.enable()


def test_bodies_take_quantities_and_are_removed_by_name():
    world = World(units={"length": "km", "time": "s", "mass": "kg"})
    probe = world.spawn(name="Probe", mass="500 g", position=("2000 m", 3))
    probe.velocity = ("3600 km/h", 0, 0)
    assert (probe.mass, *probe.position, probe.velocity[0]) == (0.5, 2, 3, 0, 1)
    with pytest.raises(SceneError, match="did you mean 'Probe'"):
        world.remove("Prob")
    world.remove(["Probe", world.spawn()])
    assert len(world) == 0


@pytest.mark.parametrize("bodies", [np.array([False, True]), [True], [1.7], None])
def test_a_mask_or_a_fraction_is_not_taken_for_an_id(world, bodies):
    world.spawn_many(mass=[1, 2])
    with pytest.raises(SceneError, match="expected"):
        world.remove(bodies)
    assert world.masses.tolist() == [1, 2]


def test_numpy_scalars_are_numbers():
    world = World(dt=np.float32(0.5))
    world.run(until=np.int64(2))
    assert (world.time, world.ticks) == (2, 4)


def test_an_orbit_may_be_about_a_barycentre(world):
    world.spawn(name="A", mass=3, position=(-1, 0), velocity=(0, -1))
    world.spawn(name="B", mass=1, position=(3, 0), velocity=(0, 3))
    orbit = world.spawn(position=(0, 100), velocity=(-0.2, 0)).orbit(around=["A", "B"])
    assert (orbit.a, orbit.e) == approx((100, 0), abs=1e-9)


def test_a_queued_spawn_keeps_the_values_that_it_was_given(world):
    class Sower(System):
        def process(self, world):
            place = np.zeros(3)
            for place[0] in range(3):
                world.commands.spawn(position=place)

    world.run_system(Sower())
    assert world.positions[:, 0].tolist() == [0, 1, 2]


def test_names_become_text(world):
    world.spawn_many(mass=[1, 2], name=np.array([7, 8]))
    assert [(type(name), name) for name in world.names] == [(str, "7"), (str, "8")]
    assert None not in world


class Spawner(Force):
    def process(self, world):
        world.commands.spawn(mass=1)


class Returner(Force):
    def numba_kernel(self, world):
        return lambda time, position, *_: -position, []


def use_a_stale_query(world):
    bodies = world.query(Tag)
    world.remove("A")
    bodies.mass = 9


@pytest.mark.parametrize(
    ("slip", "cause"),
    [
        (lambda world: world.remove(World().spawn()), "another world"),
        (lambda world: setattr(world, "velocity", 0), "velocities"),
        (lambda world: world.spawn("Moon", mass=1), "by keyword"),
        (lambda world: world.spawn_many(mass=[1, 2], name="ab"), "1 names for 2"),
        (lambda world: world["A"].add(Trail), "instance"),
        (lambda world: world.on("collision", print), "type of event"),
        (lambda world: world.query(Tag()), "types of component"),
        (lambda world: World(units="SI"), "units"),
        (lambda world: world.run_system(Spawner()), "trial states"),
        (lambda world: world.run_system(Returner()), "last argument"),
        (use_a_stale_query, "make it again"),
        (lambda world: world.remove_system(System()), "not in this world"),
    ],
)
def test_a_slip_is_explained_and_changes_nothing(world, slip, cause):
    for name, parts in ("A", ()), ("B", (Tag(),)), ("C", ()):
        world.spawn(*parts, name=name, mass=1)
    with pytest.raises((SceneError, SimulationError, AttributeError), match=cause):
        slip(world)
    assert (world["B"].mass, world["C"].mass, len(world) <= 3) == (1, 1, True)


def test_a_copy_cannot_take_a_system_from_its_original(world):
    system = world.add_system(System())
    with pytest.raises(SceneError, match="not in this world"):
        world.copy().remove_system(system)
    system.enabled = False
    assert world.schedule.having(System) == []


@pytest.mark.parametrize("constant", ["G", "c"])
def test_a_refused_constant_is_no_edit(world, constant):
    revision = world.columns.revision
    with pytest.raises(SceneError, match="positive"):
        setattr(world, constant, -1)
    assert world.columns.revision == revision


def test_a_queued_spawn_keeps_the_orbit_that_it_was_given(world):
    sun = world.spawn(mass=1)
    orbit = {"around": [sun]}
    for orbit["a"] in (1, 2, 3):
        world.commands.spawn(orbit=orbit)
    world.run_system(System())
    assert world.positions[1:, 0] == approx([1, 2, 3])


def test_numpy_integers_serve_as_a_seed_and_a_colour():
    world = World(seed=np.int64(7))
    assert world.info.seed == 7
    assert world.spawn(color=np.array([1, 0, 0]))[Render].color == (1, 0, 0)


def test_a_body_that_loses_its_hole_is_no_longer_drawn_as_one(world):
    body = world.spawn(BlackHole(horizon=1))
    body.discard(BlackHole)
    assert body[Render].kind == "planet"
