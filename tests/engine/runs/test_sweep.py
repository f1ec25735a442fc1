import _thread
import csv
import json
import os
import shlex
import subprocess
import sys
import threading
import time
from contextlib import ExitStack
from pathlib import Path

import numpy as np
import pytest
from pytest import approx

import gravwell
from gravwell import SceneError
from gravwell.engine.runs.sweep.bundle import Bundle
from gravwell.engine.runs.sweep.data_files import data_files
from gravwell.engine.runs.sweep.escapes import free_bodies
from gravwell.engine.runs.sweep.grid import grid
from gravwell.engine.runs.sweep.job import Job, run_case
from gravwell.engine.runs.sweep.results import Results

pytestmark = pytest.mark.slow

SCENE = """
plugins: [../code/mishap.py]
dt: 0.5
duration: 8
systems: [mishap]
bodies:
  - {name: Star, mass: 1, radius: 0.01}
  - {name: Comet, mass: 0, orbit: {around: Star, a: 1, e: 0.5, true_anomaly: 180}}
  - table: far.csv
"""
MISHAP = """
import os, time
from pathlib import Path
from gravwell import System

class Mishap(System):
    kind: str = "none"
    def process(self, world):
        if self.kind == "raise":
            raise ValueError("no good")
        if self.kind == "die":
            os._exit(1)
        if self.kind == "kick" and world.ticks == 1:
            world["Comet"].velocity = 5 * world["Comet"].velocity
        once = Path(os.environ.get("MISHAP_ONCE", "/none"))
        if self.kind == "once" and once.is_file():
            if once.read_text() == "wait":
                once.write_text("waiting")
                time.sleep(100)
            once.unlink()
            os._exit(9)
"""


def rows(path):
    with Path(path).open(newline="") as file:
        return list(csv.DictReader(file))


@pytest.fixture
def sweep(cli, tmp_path, monkeypatch):
    for name, text in (("in/scene.yaml", SCENE), ("in/far.csv", "mass,x,y\n0,900,0\n"), ("code/mishap.py", MISHAP)):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    monkeypatch.setenv("MISHAP_ONCE", str(tmp_path / "once"))
    return lambda *arguments: cli("sweep", "in/scene.yaml", "--trust", *arguments)


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        ("1,2, 5", ["1", "2", "5"]),
        ("0.1:0.3:3", ["0.1", "0.2", "0.3"]),
        ("(3:1:3)", ["3", "2", "1"]),
        ("1 au:2 au:3", ["1 au", "1.5 au", "2 au"]),
        ("[1, 0],[2, 0]", ["[1, 0]", "[2, 0]"]),
        ('"a,b",{e: 1, i: 2}', ['"a,b"', "{e: 1, i: 2}"]),
    ],
)
def test_lists_and_ranges(values, expected):
    assert [case["key"] for case in grid([f"key={values}"])] == expected


@pytest.mark.parametrize(
    "varied", [["a"], ["a=1:2"], ["a=1,,2"], ["a=1 au:2 km:3"], ["a=0:1:999999999999"], ["a=1", "a=2"]]
)
def test_bad_values_are_refused(varied):
    with pytest.raises(SceneError):
        grid(varied)


def test_a_planet_is_not_free_just_because_an_intruder_is(world):
    world.add_system(gravwell.systems.GravitySystem())
    ids = world.spawn_many(
        mass=[1, 1e-6, 1e-6, 0.9],
        position=[[0, 0], [1, 0], [-1, 0], [50, 0]],
        velocity=[[0, 0], [0, 1], [0, 30], [20, 0]],
    )
    assert free_bodies(world).tolist() == ids[2:].tolist()


def test_each_run_is_a_row_whatever_becomes_of_it(sweep, cli):
    varied = "--vary", "systems.mishap.kind=none,raise,die,kick", "--vary", "bodies.Comet.orbit.e=0.6,0.995,-1"
    assert sweep(*varied, "--final", "Comet.e", "--out", "out.csv", "--workers", 1).status == 0
    table = rows("out.csv")
    assert [row["status"] for row in table[::3]] == ["ok", "failed", "failed", "ok"]
    calm, crash, invalid = table[:3]
    assert [float(calm[name]) for name in ("closest_approach", "Comet.e", "time")] == approx([0.4, 0.6, 8])
    assert (calm["closest_pair"], calm["collisions"], calm["ejections"]) == ("Star and Comet", "0", "0")
    assert (crash["bodies"], crash["collisions"], crash["ejections"], crash["Comet.e"]) == ("2", "1", "0", "")
    assert invalid["status"] == "invalid"
    assert f"{Path.cwd() / 'code' / 'mishap.py'}:10" in table[3]["error"]
    assert table[9]["ejections"] == "1"
    reopened = cli("run", *shlex.split(crash["reopen"].removeprefix("gravwell play")), "--trust", "--json")
    assert json.loads(reopened.out)["bodies"] == 2
    assert sorted(file.name for file in Path().iterdir()) == ["code", "in", "out.csv"]


def test_a_misspelt_key_or_a_strangers_plugin_is_refused_before_any_run(sweep, cli):
    assert "did you mean" in sweep("--vary", "bodies.Comet.mas=1,2", "--out", "out.csv").err
    assert cli("sweep", "in/scene.yaml", "--vary", "seed=1,2", "--out", "out.csv").status == 2
    assert not list(Path().glob("*out.csv*"))


@pytest.mark.parametrize("changed", [False, True])
def test_an_interrupted_sweep_resumes_unless_its_inputs_changed(sweep, changed):
    flags = "--vary", "systems.mishap.kind=none,kick,once", "--out", "out.csv", "--workers", 1
    once = Path("once")
    once.write_text("wait")

    def press_ctrl_c():
        while once.read_text() != "waiting":
            time.sleep(0.05)
        once.unlink()
        _thread.interrupt_main()

    threading.Thread(target=press_ctrl_c, daemon=True).start()
    assert sweep(*flags).status == 130
    assert len(rows("out.csv.partial")) == 2
    Path("out.csv.partial").write_text(Path("out.csv.partial").read_text().replace("none,ok", "none,kept") + "3,cut sh")
    if changed:
        Path("in/far.csv").write_text("mass,x,y\n0,800,0\n")
    assert sweep(*flags).status == 0
    assert [row["status"] for row in rows("out.csv")] == ["ok" if changed else "kept", "ok", "ok"]
    assert Path("out.csv.partial.1").exists() == changed


@pytest.mark.skipif(
    os.name == "nt" and "WINEPREFIX" in os.environ, reason="Dask waits for Windows's coarse clock, which Wine lacks"
)
def test_a_dask_cluster_gives_the_same_rows_even_when_a_worker_is_killed(sweep, tmp_path):
    flags = "--vary", "systems.mishap.kind=none,once,raise", "--vary", "bodies.Comet.orbit.e=0.1:0.7:3"
    Path("code/kind.txt").write_text("none")
    Path("code/mishap.py").write_text(MISHAP.replace('= "none"', '= Path(__file__).with_name("kind.txt").read_text()'))
    card = tmp_path / "scheduler.json"
    (tmp_path / "elsewhere").mkdir()
    with ExitStack() as stack:

        def start(*arguments):
            command = [sys.executable, "-m", "dask", *arguments, "--host", "127.0.0.1", "--no-dashboard"]
            command += ["--dashboard-address", "127.0.0.1:0", "--scheduler-file", card]
            process = stack.enter_context(subprocess.Popen(command, cwd="elsewhere", stderr=subprocess.DEVNULL))
            stack.callback(process.kill)
            return process

        start("scheduler", "--port", "0")
        workers = [start("worker", "--no-nanny", "--nthreads", "2") for _ in range(2)]
        sweep(*flags, "--out", "local.csv")
        for _ in range(600):
            if card.exists() and card.read_text():
                break
            time.sleep(0.1)
        Path("once").write_text("worker")
        assert sweep(*flags, "--out", "cluster.csv", "--scheduler", json.loads(card.read_text())["address"]).status == 0
        assert sorted(worker.poll() is None for worker in workers) == [False, True]
    assert Path("cluster.csv").read_text() == Path("local.csv").read_text()
    assert [float(row["closest_approach"]) for row in rows("cluster.csv")[:6]] == approx(np.tile([0.9, 0.6, 0.3], 2))


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (("--vary", "bodies.Earth.mass=1,2,3 Mearth"), "only some of the values have a unit"),
        (("--vary", "units.time=day,year"), "share their units"),
        (("--vary", "epoch=2001-01-01,2002-01-01", "--until", "2002-02-01"), "not a date"),
    ],
)
def test_values_that_would_be_misread_are_refused(cli, flags, cause):
    outcome = cli("sweep", "solar_system", "--out", "out.csv", *flags)
    assert (outcome.status, cause in outcome.err) == (2, True)


def test_a_plugin_finds_its_own_files_wherever_it_is(sweep, tmp_path):
    Path("code/kind.txt").write_text("none")
    Path("code/mishap.py").write_text(MISHAP.replace('= "none"', '= Path(__file__).with_name("kind.txt").read_text()'))
    Path("in/scene.yaml").write_text(SCENE.replace("../code", tmp_path.as_posix() + "/code"))
    assert sweep("--vary", "seed=1", "--out", "out.csv").out == "1 runs in out.csv: 1 ok\n"


def test_a_bundle_carries_linked_plugins_and_the_packages_beside_them(sweep, link):
    Path("code/sweep_kinds").mkdir()
    Path("code/sweep_kinds/__init__.py").write_text("KIND = 'kick'")
    Path("code/mishap.py").write_text("from sweep_kinds import KIND" + MISHAP.replace('= "none"', "= KIND"))
    link(Path("code/link.py"), "mishap.py")
    Path("in/scene.yaml").write_text(SCENE.replace("mishap.py", "link.py"))
    bundle = Bundle.pack("in/scene.yaml", [], [gravwell.load("in/scene.yaml", trust=True)])
    Path("code").rename("gone")
    assert bundle.open_case([], {}).system("mishap").kind == "kick"


def test_a_bundle_carries_the_data_that_a_plugin_names_and_nothing_else(sweep, monkeypatch):
    needed = [
        "code/kind.txt",
        "code/tables/deep/a.dat",
        "code/mishap.json",
        "code/step_7.npy",
        "here.txt",
        "in/set.txt",
    ]
    for file in map(Path, [*needed, "code/diary.txt", "code/tables/.secret"]):
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text("data")
    reading = """
        here = Path(__file__).parent
        files = here / "kind.txt", *(here / "tables").rglob("*.dat"), Path(__file__).with_suffix(".json")
        assert [file.read_text() for file in (*files, here / f"step_{6 + 1}.npy", Path("here.txt"))] == ["data"] * 5
    """
    Path("code/mishap.py").write_text(MISHAP + reading)
    world = gravwell.load("in/scene.yaml", trust=True)
    bundle = Bundle.pack("in/scene.yaml", [], [world], data_files(world, ["set.txt"], Path("out.csv")))
    assert sorted(name for name, _ in bundle.data) == sorted(needed)
    Path("code").rename("gone")
    monkeypatch.chdir("in")
    row = run_case(Job(bundle, (), 1.0, (), None), {})
    assert (row["status"], row.get("error")) == ("ok", None)


def test_a_sweep_resumes_though_another_has_used_its_name_since(tmp_path):
    def start(inputs):
        return Results(tmp_path / "out.csv", {"run": None}, None, inputs)

    with start("long").appending() as table:
        table.write({"run": [1, 2]})
    short = start("short")
    with short.appending() as table:
        table.write({"run": 1})
    assert len(short.complete()) == 1
    assert start("long").finished() == {1, 2}


def test_a_body_that_outlives_a_contact_and_leaves_is_an_ejection():
    class Graze(gravwell.System):
        def process(self, world):
            if world.ticks == 1:
                world["Comet"].velocity = (0, 5, 0)
                world.emit(gravwell.Collision(world.time, (1, 2), ("Star", "Comet"), (1, 0, 0), 1, 0, "hit_and_run"))

    def grazing(a):
        bodies = [{"name": "Star", "mass": 1}, {"name": "Comet", "mass": 0, "orbit": {"around": "Star", "a": a}}]
        world = gravwell.load({"dt": 0.1, "bodies": bodies})
        world.add_system(Graze())
        return world

    pytest.importorskip("pandas")
    table = gravwell.sweep(grazing, {"a": [1]}, until=1, workers=1)
    assert (table.collisions[0], table.ejections[0]) == (1, 1)


def test_a_sweep_over_epochs_from_python_cannot_end_on_a_date():
    pytest.importorskip("pandas")
    with pytest.raises(SceneError, match="a time, not a date"):
        gravwell.sweep("solar_system", {"epoch": ["2000-01-01", "2000-01-05"]}, until="2000-01-10", workers=1)
