"""What newcomers get wrong, and what they are told."""

import math

import numpy as np
import pytest

import gravwell
from gravwell import Migration, SceneError

UNITS = {"length": "au", "time": "year", "mass": "Msun"}
TURN = np.linspace(0, 6.2, 30)


def star(**settings):
    return gravwell.load({"units": UNITS, "bodies": [{"name": "Sun", "mass": 1, "radius": "1 Rsun"}], **settings})


@pytest.mark.parametrize(
    ("body", "elements", "warning"),
    [
        ({}, {"mean_anomaly": TURN}, "`mean_anomaly` looks like radians"),
        ({}, {"i": math.pi / 6}, "`i` looks like radians"),
        ({"mass": 6e24}, {}, "6e+24 times the mass of Sun"),
        ({"radius": 6371}, {}, "overlaps Sun"),
        ({}, {"mean_anomaly": np.degrees(TURN), "i": TURN}, None),
        ({"mass": "6e24 kg", "radius": "6371 km"}, {"node": 3.0, "i": f"{math.pi} rad"}, None),
    ],
)
def test_a_wrong_unit_is_pointed_out(body, elements, warning):
    world = star()
    world.spawn_many(**{"mass": [0.0] * np.size(elements.get("mean_anomaly"))} | body, orbit=orbit(**elements))
    assert [warning in given for given in world.warnings] == [True] if warning else not world.warnings


def orbit(**elements):
    return {"around": "Sun", "a": np.ones(np.size(elements.get("mean_anomaly"))), **elements}


@pytest.mark.slow
def test_a_table_in_radians_is_pointed_out(tmp_path):
    for scale, count in ((1, 1), (180 / math.pi, 0)):
        (tmp_path / "rocks.csv").write_text("a,e,mean_anomaly\n" + "".join(f"2,0.1,{scale * m}\n" for m in TURN))
        bodies = [{"name": "Sun", "mass": 1}, {"table": str(tmp_path / "rocks.csv"), "around": "Sun"}]
        assert sum("radians" in warning for warning in star(bodies=bodies).warnings) == count


def test_the_names_of_rebound_lead_to_ours():
    world = star()
    with pytest.raises(SceneError, match="`inc` is `i` here, in degrees"):
        world.spawn(orbit={"around": "Sun", "a": 1, "inc": 0.1})
    with pytest.raises(AttributeError, match=r'system\("integration"\).method'):
        world.integrator = "whfast"
    with pytest.raises(AttributeError, match="no `integrate`: use `run`"):
        world.integrate(1)


def test_a_world_with_no_systems_says_that_nothing_moves():
    world = gravwell.World()
    world.spawn(mass=1, velocity=(1, 0))
    world.run(1)
    assert "nothing moves" in world.warnings[0]


@pytest.mark.slow
def test_a_missing_body_is_accounted_for():
    world = star()
    world.spawn(name="Rock", mass=1e-9, position=(1, 0))
    world.spawn(Migration(tau_a=1e3, around="Sol"), orbit={"around": "Sun", "a": 2})
    world.run(0.5)
    assert ["'Sol'" in warning for warning in world.warnings] == [True]
    with pytest.raises(KeyError, match=r"merged with Sun at t = 0\.176"):
        world["Rock"]


@pytest.mark.slow
def test_real_bodies_move_alike_from_a_scene_and_from_spawn():
    names = "Sun", "Mercury", "Jupiter"
    for systems in ([], [{"relativity": False}]):
        scene, built = (star(bodies=[{"catalog": name} for name in listed], systems=systems) for listed in (names, ()))
        for name in names:
            built.spawn(catalog=name)
        assert built.system("relativity").enabled == (not systems)
        scene.run(5), built.run(5)
        assert built.positions - built.positions[0] == pytest.approx(scene.positions - scene.positions[0], abs=1e-10)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("names", "method", "advice"),
    [
        (["Sun", "Jupiter"], "auto", "wisdom_holman}` with `dt:"),
        (["Sun", "Earth", "Moon"], "auto", "as close as Earth and Moon"),
        (["Sun", "Jupiter"], "wisdom_holman", "`relativity: false`"),
    ],
)
def test_a_long_run_says_what_would_be_quicker(names, method, advice, monkeypatch, caplog):
    monkeypatch.setattr("gravwell.engine.world.advice.PATIENCE", 0)
    world = star(bodies=[{"catalog": name} for name in names], systems=[{"integration": {"method": method}}])
    world.spawn_many(orbit={"around": "Sun", "a": np.linspace(2, 3, 100)})
    world.run(1e5, stop=lambda world: True)
    assert caplog.text.count(advice) == 1
    assert (world.warnings, world.info.duration) == ([], None)


@pytest.mark.slow
def test_a_named_crowd_stays_out_of_the_legend():
    figure = pytest.importorskip("matplotlib.figure").Figure()
    world = star()
    world.spawn_many(name=[f"A{k}" for k in range(30)], orbit={"around": "Sun", "a": np.linspace(2, 3, 30)})
    assert [text.get_text() for text in world.plot(ax=figure.subplots()).get_legend().get_texts()] == ["Sun"]
