import numpy as np
import pytest
from pytest import approx
from real_sky import angle, errors, offset, positions_on

import gravwell
from gravwell.engine.io.catalog import find, real_bodies, search, spawn_in_true_place, spawn_keywords


def test_the_catalogue_has_every_kind():
    categories = [body.category for body in real_bodies().values()]
    assert [categories.count(name) for name in ("planet", "moon", "exoplanet", "spacecraft")] == [8, 21, 111, 2]
    assert len(find("Sgr A*").satellites) == 39
    assert sum(body.parent is None for body in real_bodies().values()) == 1 + 26 + 1


def test_every_name_finds_its_own_body():
    for body in real_bodies().values():
        assert {find(name) for name in (body.name, *body.other_names, *body.system_names)} == {body}


def test_search_goes_by_names_and_descriptions():
    assert search("titan")[:2] == [find("Titan"), find("Titania")]
    assert search("moon mars") == [find("Phobos"), find("Deimos")]
    assert search("jupitre")[0] is find("Jupiter")
    assert search("") == list(real_bodies().values())


@pytest.mark.slow
def test_every_body_can_be_spawned_in_any_units():
    world = gravwell.World(units={"length": "km", "time": "h", "mass": "kg"})
    for real in real_bodies().values():
        components, keywords = spawn_keywords(real, world.units)
        body = world.spawn(*components, **keywords)
        density = body.mass / (4.19e12 * body.radius**3) if body.radius else 1  # g/cm^3
        assert 1e-5 < density < 100 or real.kind == "neutron_star", real.name


@pytest.mark.slow
def test_a_moon_joins_a_world_that_is_under_way():
    world, date = gravwell.load("solar_system"), 2451564.58715491
    world.run(until=f"JD {date}")
    mass, momentum, centre = world.masses.sum(), world.masses @ world.velocities, world["Pluto"].position
    for name in "Charon", "Io", "Europa":
        spawn_in_true_place(world, find(name))
    assert world["Io"].orbit().around == "Jupiter"
    true = {names: place for names, place in positions_on(date).items() if names[0] in ("Io", "Europa")}
    assert max(errors(world, true).values()) < 3
    assert world.masses.sum() == approx(mass, rel=1e-15)
    assert world.masses @ world.velocities == approx(momentum, abs=1e-19)
    pair = world["Pluto"], world["Charon"]
    assert np.average([b.position for b in pair], 0, [b.mass for b in pair]) == approx(centre, rel=0, abs=1e-13)
    assert angle(world["Io"].orientation[:, 0], offset(world, "Jupiter", "Io")) < 3


def test_what_has_no_true_place_is_refused():
    world = gravwell.load("solar_system")
    for name, cause in ("Mars", "has Mars already"), ("S2", r"no Sagittarius A\*"):
        with pytest.raises(gravwell.SceneError, match=cause):
            spawn_in_true_place(world, find(name))
    with pytest.raises(gravwell.SceneError, match="need `units"):
        spawn_in_true_place(gravwell.World(), find("Sun"))
