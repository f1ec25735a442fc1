import csv
import re
import subprocess
import sys

import numpy as np
import pytest
from pytest import approx

import gravwell
from gravwell import SceneError

pytestmark = pytest.mark.slow
pytest.importorskip("pandas")
pytest.importorskip("matplotlib").use("agg")
ODD_NAME = r"_<b>$\frac$ & co"


@pytest.fixture
def world():
    import matplotlib.pyplot as plt

    world = gravwell.load({"units": {"length": "au", "time": "year", "mass": "Msun"}, "bodies": []})
    world.spawn(name="Sun", mass=1, position=(1, 0))
    world.spawn(name=ODD_NAME, mass=1e-9, orbit={"around": "Sun", "a": 2, "e": 0.5})
    world.spawn(orbit={"around": "Sun", "q": 1.5, "e": 1.5, "i": 30})
    yield world
    plt.close("all")


def test_a_frame_has_the_columns_and_values_of_out(cli):
    cli("run", "solar_system", "--steps", 3, "--out", "final.csv")
    with open("final.csv", encoding="utf-8-sig") as file:  # noqa: PTH123
        header, *rows = csv.reader(file)
    world = gravwell.load("solar_system")
    world.step(3)
    frame = world.to_pandas()
    units = frame.attrs["units"]
    assert [f"{name} ({units[name]})" if name in units else name for name in frame] == header
    assert frame.astype(str).to_numpy().tolist() == rows


def test_a_recordings_frame_has_a_row_for_each_body_and_time(world):
    world.add_system(gravwell.systems.ExpirySystem())
    world[3].add(gravwell.components.Expiry(at=1.5))
    frame = world.record(times=[0, 1, 2]).to_pandas(around="Sun")
    assert (frame.time.tolist(), frame.id.tolist()) == ([0, 0, 0, 1, 1, 1, 2, 2], [1, 2, 3, 1, 2, 3, 1, 2])
    assert frame[frame.name == ODD_NAME].e.tolist() == approx([0.5] * 3)
    assert frame[frame.id == 1].a.isna().all()


def test_tables_show_names_as_text_and_stay_short(world):
    world.spawn_many(orbit={"around": "Sun", "a": np.linspace(3, 4, 100)})
    for shown in (world, world[ODD_NAME], world.copy().record(times=[0, 0.1])):
        markup = shown._repr_html_()
        assert r"_&lt;b&gt;$\frac$ &amp; co" in markup
        assert ODD_NAME not in markup
        assert markup.count("<tr>") <= 22
    assert "<th>a (au)</th>" in world._repr_html_()
    assert "0 bodies" in gravwell.World()._repr_html_()
    assert "0 bodies" in gravwell.World().record(1, 0.5)._repr_html_()


def test_a_worlds_plot_has_its_conics_with_units_and_plain_names(world):
    ax = world.plot(around="Sun")
    ax.figure.canvas.draw()
    assert (ax.get_xlabel(), ax.get_ylabel()) == ("x (au)", "y (au)")
    assert len(ax.get_legend().get_texts()) == 3
    ellipse, hyperbola = (line.get_xydata() for line in ax.lines if len(line.get_xdata()) > 1)
    assert np.hypot(*ellipse.T) + np.hypot(ellipse[:, 0] + 2, ellipse[:, 1]) == approx(np.full(len(ellipse), 4))
    assert hyperbola[:, 0].max() == approx(1.5)
    assert world.plot(plane="xz", ax=ax) is ax
    with pytest.raises(SceneError, match="two axes"):
        world.plot(plane="xx")


def test_a_recording_plots_paths_and_elements(world):
    world.spawn_many(orbit={"around": "Sun", "a": np.linspace(3, 4, 30)})
    path = world.record(2, every=0.1)
    assert path.plot(around="Sun", only=ODD_NAME).lines[0].get_xydata()[0] == approx([1, 0])
    ax = path.plot("a", around="Sun")
    ax.figure.canvas.draw()
    assert (ax.get_xlabel(), ax.get_ylabel()) == ("time (year)", "a (au)")
    assert ax.lines[0].get_xydata() == approx(np.column_stack([path.times, np.full(21, 2)]))
    assert path.plot("mean_longitude").get_ylabel() == "mean_longitude (deg)"
    with pytest.raises(SceneError, match="did you mean 'period'"):
        path.plot("periode")


def test_one_quantity_is_plotted_against_another_now_or_at_the_end(world):
    a, e = np.linspace(3, 4, 30), np.linspace(0.1, 0.4, 30)
    world.spawn_many(orbit={"around": "Sun", "a": a, "e": e})
    ax = world.plot("a", "e", around="Sun")
    assert (ax.get_xlabel(), ax.get_ylabel(), len(ax.get_legend().get_texts())) == ("a (au)", "e", 1)
    crowd, planet = (line.get_xydata() for line in ax.lines)
    assert crowd == approx(np.column_stack([[-3, *a], [1.5, *e]]))
    assert planet == approx(np.array([[2, 0.5]]))

    half_orbit = np.pi * np.sqrt(8 / world.G)
    ax = world.record(times=[0, half_orbit]).plot("distance", "true_anomaly", around="Sun", only=ODD_NAME)
    assert ax.lines[0].get_xydata() == approx(np.array([[3, 180]]))
    with pytest.raises(SceneError, match="two quantities"):
        world.plot("e")
    with pytest.raises(SceneError, match="did you mean 'mass'"):
        world.plot("a", "mas")


def test_a_recording_plays_as_an_animation(world):
    frames = re.findall(r'frames\[\d+\] = "([^"]+)"', world.record(1, every=0.1).animate(frames=3)._repr_html_())
    assert len(set(frames)) == 3


def test_the_extras_are_imported_only_when_used_and_missed_by_name():
    script = """
import sys, gravwell
world = gravwell.World()
world.record(1, 0.5)._repr_html_()
assert not {"pandas", "matplotlib", "rebound"} & sys.modules.keys()
sys.modules["pandas"] = None
world.to_pandas()
"""
    assert (
        "this needs pandas: run `pip install pandas`"
        in subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stderr
    )


def test_samples_that_are_far_apart_are_not_joined(world):
    for every, style in ((0.02, "-"), (1.1, "None")):
        assert world.copy().record(9, every, only=ODD_NAME).plot().lines[0].get_linestyle() == style


def test_a_far_body_does_not_shrink_a_crowd_to_a_dot(world):
    world.spawn_many(mass=0, orbit={"around": "Sun", "a": np.linspace(2, 3, 200), "mean_anomaly": np.arange(200) * 50})
    assert "outside" not in world.plot().get_title()
    world.spawn(orbit={"around": "Sun", "a": 5000})
    for ax in world.plot(), world.plot("a", "e"):
        ax.figure.canvas.draw()
        assert 3 < ax.get_xlim()[1] < 10
        assert "outside" in ax.get_title()
    earlier = world.plot("a", "e", only=world.entities[-1:])
    assert world.plot("a", "e", ax=earlier).get_xlim()[1] > 5000
