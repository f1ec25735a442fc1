import csv
import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from pytest import approx

import gravwell
from gravwell import SceneError

pandas = pytest.importorskip("pandas")
Figure = pytest.importorskip("matplotlib.figure").Figure
pytestmark = pytest.mark.slow

SCENE = {
    "units": {"length": "au", "time": "year", "mass": "Msun"},
    "dt": 0.05,
    "duration": 500,
    "systems": [{"integration": {"method": "wisdom_holman"}}],
    "bodies": [
        {"name": "Star", "mass": 1},
        {"name": "Inner", "mass": 1e-3, "orbit": {"around": "Star", "a": 1, "e": 0.05}},
        {"name": "Outer", "mass": 3e-4, "orbit": {"around": "Star", "a": 2, "e": 0.3, "mean_anomaly": 100}},
    ],
}
A, E = "bodies.Outer.orbit.a", "bodies.Outer.orbit.e"
SCRIPT = """
import gravwell
from gravwell import Force

class Push(Force):
    strength: float = 1.0
    def process(self, world):
        world.query().accelerate((self.strength, 0, 0))

def build(strength):
    world = gravwell.load({"dt": 1, "bodies": [{"name": "Ball", "mass": 1}]})
    world.add_system(Push(strength=strength))
    return world

print("started")
print(*gravwell.sweep(build, {"strength": [1, 3]}, until=2, final="Ball.x", workers=2)["Ball.x"].round(9))
"""


def test_a_warning_from_making_each_world_is_logged_once_and_kept_in_every_row(caplog):
    def build(mass):
        world = gravwell.load({"bodies": [{"mass": mass}]})
        world.warn("a doubt")
        return world

    table = gravwell.sweep(build, {"mass": [1, 2, 3]}, until=1, workers=1)
    assert list(table["warnings"]) == ["a doubt"] * 3
    build(1)
    assert caplog.messages.count("a doubt") == 2


def test_a_sweep_gives_a_row_for_each_case_with_the_megno_of_chaos():
    table = gravwell.sweep(SCENE, {A: np.array([1.45, 3.3]), E: [0.3, -1]}, chaos=True, workers=1)
    assert table[["run", A, E, "status"]].values.tolist() == [
        [1, 1.45, 0.3, "ok"],
        [2, 1.45, -1, "invalid"],
        [3, 3.3, 0.3, "ok"],
        [4, 3.3, -1, "invalid"],
    ]
    assert (table.megno[0] > 10, table.time[0] < 500, table.time[2]) == (True, True, 500)
    assert table.megno[2] == approx(gravwell.chaos(gravwell.load(SCENE, overrides=[f"{A}=3.3"])).megno, abs=1e-3)
    assert table.megno[2] == approx(2, abs=0.2)
    assert table.attrs["units"]["closest_approach"] == "au"


@pytest.mark.parametrize("method", ["wisdom_holman", "auto", "hermite"])
def test_measuring_chaos_changes_no_final_value(method):
    options = {"until": 60, "final": "Outer.x", "workers": 1, "overrides": f"systems.integration.method={method}"}
    plain, measured = (gravwell.sweep(SCENE, {A: "1.45,3.3"}, chaos=chaos, **options) for chaos in (False, True))
    assert measured[["time", "Outer.x"]].equals(plain[["time", "Outer.x"]])
    assert measured.megno[0] > 3 > measured.megno[1]


def test_a_map_agrees_with_the_variational_equations_of_rebound():
    pytest.importorskip("rebound")
    table = gravwell.sweep(SCENE, {A: "1.45:2.2:6", E: "0:0.3:5"}, until=2000, chaos=True, workers=1)
    agreed = 0
    for a, e, megno in table[[A, E, "megno"]].values:
        simulation = gravwell.load(SCENE, overrides=[f"{A}={a}", f"{E}={e}"]).to_rebound()
        simulation.integrator = "whfast"
        simulation.init_megno(seed=1)
        simulation.integrate(2000, exact_finish_time=0)
        agreed += (simulation.megno() < 3) == (megno < 3)
    assert 5 < (table.megno > 3).sum() < 25
    assert agreed >= 0.9 * len(table)


def test_ctrl_c_keeps_the_finished_rows():
    def build(mass):
        if mass == 3:
            raise KeyboardInterrupt
        return {"dt": 1, "bodies": [{"mass": mass}]}

    with pytest.raises(KeyboardInterrupt) as stop:
        gravwell.sweep(build, {"mass": [1, 2, 3, 4]}, until=1, workers=1)
    assert list(stop.value.partial.mass) == [1, 2]


def test_a_script_needs_no_guard_and_can_use_its_own_classes(tmp_path):
    (tmp_path / "script.py").write_text(SCRIPT)
    done = subprocess.run([sys.executable, "script.py"], cwd=tmp_path, capture_output=True, text=True, check=True)
    assert (done.stdout.split(), "started" in done.stderr) == (["started", "2.0", "6.0"], False)


@pytest.mark.parametrize(
    ("scene", "vary", "cause"),
    [
        (SCENE, {"bodies.Outr.mass": [1]}, "Outer"),
        (SCENE, {A: 2}, "list of values"),
        (SCENE, {A: range(1000), E: range(1000)}, "at most 100,000"),
        (SCENE, {"duration": [1, 2]}, "cannot be varied"),
        (lambda a: None, {"a": [1]}, "must return a World"),
        (gravwell.World(), {"a": [1]}, "a function"),
    ],
)
def test_a_mistake_is_refused_before_any_run(scene, vary, cause):
    with pytest.raises(SceneError, match=cause):
        gravwell.sweep(scene, vary)


def test_the_command_adds_megno_and_draws_the_map(cli):
    Path("two.json").write_text(json.dumps(SCENE))
    flags = "sweep", "two.json", "--vary", f"{A}=1.45 au,3.3 au", "--vary", f"{E}=0.25,0.3", "--out", "map.csv"
    assert cli(*flags, "--plot", "map.txt").status == 2
    assert not list(Path().glob("map*"))
    assert cli(*flags, "--chaos", "--plot", "map.png", "--workers", "1").status == 0
    with Path("map.csv").open() as file:
        assert [float(row["megno"]) > 3 for row in csv.DictReader(file)] == [True, True, False, False]
    with Image.open("map.png") as picture:
        left, right = (picture.convert("RGB").getpixel((int(x * picture.width), 300)) for x in (0.25, 0.65))
    assert sum(left) > 2 * sum(right)  # chaos is yellow, and regular motion dark


def table_of(varied, megno):
    others = {"status": "ok", "collisions": 0, "ejections": [0] * (len(megno) - 1) + [1], "megno": megno}
    return pandas.DataFrame({"run": range(len(megno)), **varied, **others})


def test_a_map_shows_the_worst_of_each_place_and_marks_losses():
    varied = {"a": ["2 au", "2 au", "1 au", "1 au", "1 au"], "$kind^": list("ppppq"), "seed": [1, 2, 1, 2, 1]}
    ax = gravwell.stability_map(table_of(varied, [2, 5, 3, 2, 7]), ax=Figure().subplots())
    assert ax.collections[0].get_array().tolist() == [[3, 5], [7, None]]
    assert (ax.get_xlabel(), [label.get_text() for label in ax.get_yticklabels()]) == ("a (au)", ["p", "q"])
    assert ax.lines[0].get_xydata().tolist() == [[1, 1]]
    ax.figure.draw_without_rendering()


def test_one_key_gives_a_line():
    ax = gravwell.stability_map(table_of({"a": [3, 1, 2]}, [2, 50, 4]), ax=Figure().subplots())
    assert ax.lines[0].get_xydata().tolist() == [[1, 50], [2, 4], [3, 2]]
