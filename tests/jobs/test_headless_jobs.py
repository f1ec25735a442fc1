"""Whole jobs, done as the manual says to do them."""

import csv
import json
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import av
import numpy as np
import pytest
from manual import example
from PIL import Image
from pytest import approx

import gravwell

pytestmark = pytest.mark.slow


def read_table(path):
    """Each column by its name less its unit."""
    with Path(path).open(newline="") as file:
        header, *rows = csv.reader(file)
    return {name.partition(" (")[0]: np.array(cells) for name, *cells in zip(header, *rows, strict=True)}


def test_keplers_third_law_from_six_recorded_paths(cli):
    assert cli("run", "toy_solar_system", "--until", 11, "--record", "paths.csv", "--every", 0.02).status == 0
    table = read_table("paths.csv")
    place = table["x"].astype(float) + 1j * table["y"].astype(float)
    star = table["name"] == "Star"
    sizes, periods = [], []
    for planet in set(table["name"][~star]):
        path = place[table["name"] == planet] - place[star]
        turned = np.unwrap(np.angle(path / path[0]))
        assert turned[-1] > 2 * np.pi
        periods.append(np.interp(2 * np.pi, turned, table["time"][star].astype(float)))
        sizes.append(abs(path).mean())
    assert len(sizes) == 6
    assert np.polyfit(np.log(sizes), np.log(periods), 1)[0] == approx(1.5, abs=0.002)


def test_trojans_keep_to_their_points_and_the_horseshoe_turns_back_from_jupiter():
    world = gravwell.load("trojans")
    assert world.view.camera.frame == ("Sun", "Jupiter")
    path = world.record(until="600 year", every="2 year")

    def degrees_ahead(name):
        body, jupiter = ((path[which].position - path["Sun"].position) @ [1, 1j, 0] for which in (name, "Jupiter"))
        return np.degrees(np.angle(body / jupiter)) % 360

    greek, trojan, horseshoe = map(degrees_ahead, ("Greek", "Trojan", "Horseshoe"))
    assert 20 < greek.min() < 60 < greek.max() < 180
    assert 180 < trojan.min() < 300 < trojan.max() < 340
    assert 5 < horseshoe.min() < 60 and 300 < horseshoe.max() < 355


def test_a_hohmann_transfer_to_geostationary_orbit(cli):
    Path("transfer.yaml").write_text("""
units: {length: km, time: h, mass: kg}
systems:
  - burns:
      schedule:
        - {body: Craft, around: Earth, at: 0, prograde: 2.426 km/s}
        - {body: Craft, around: Earth, at: 5.275 h, prograde: 1.467 km/s}
bodies:
  - {name: Earth, mass: 1 Mearth, radius: 6378}
  - {name: Craft, mass: 0, orbit: {around: Earth, a: 6678}}
""")
    flags = "--until", "30 h", "--record", "craft.csv", "--every", "3 h", "--only", "Craft", "--elements", "--json"
    assert json.loads(cli("run", "transfer.yaml", *flags).out)["warnings"] == []
    table = read_table("craft.csv")
    a, e = table["a"].astype(float), table["e"].astype(float)
    assert a[1] == approx((6678 + 42164) / 2, rel=5e-4)  # the burns are rounded to 1 m/s
    assert a[2:] == approx(42164, rel=1e-3)
    assert e[2:].max() < 1e-3


def test_a_shared_save_of_colliding_galaxies_reproduces_their_film(cli, needs_gl):
    fewer = [word for place in (0, 1) for word in ("--set", f"bodies.{place}.generate.galaxy.count=2000")]
    assert cli("run", "galaxy_collision", *fewer, "--until", "99 Myr", "--save", "near.gwell").status == 0
    Path("friend").mkdir()
    shutil.move("near.gwell", "friend")
    film = "--until", "160 Myr", "--seconds", 1, "--fps", 4, "--size", "320x180"
    assert cli("video", "galaxy_collision", *fewer, "--from", "99 Myr", *film, "-o", "ours.mp4").status == 0
    assert cli("video", "friend/near.gwell", *film, "-o", "theirs.mp4").status == 0

    def frames(path):
        with av.open(path) as container:
            return np.array([frame.to_ndarray(format="rgb24") for frame in container.decode(video=0)])

    ours = frames("ours.mp4")
    assert ours.shape == (4, 180, 320, 3)
    assert np.array_equal(ours, frames("theirs.mp4"))
    assert not np.array_equal(ours[0], ours[-1])


def test_a_wallpaper_of_a_black_hole_from_above(cli, needs_gl):
    view = "--set", "camera.elevation=89", "--set", "visuals.labels=false"
    assert cli("shot", "gargantua", *view, "--size", "640x360", "-o", "wallpaper.png").status == 0
    with Image.open("wallpaper.png") as picture:
        light = np.asarray(picture.convert("L"), float)
    from_centre = np.hypot(*np.ogrid[-179.5:180, -319.5:320])
    rings = [light[(inner <= from_centre) & (from_centre < inner + 5)].mean() for inner in range(0, 180, 5)]
    assert rings[0] < max(rings) / 3 > rings[-1]  # the shadow, the disk, the sky


def test_a_new_force_is_tested_tuned_saved_and_resumed(cli):
    cli("new", "plugin", "wind")
    subprocess.run([sys.executable, "-m", "pytest", "-q", "test_wind.py"], check=True)
    cli("run", "wind.yaml", "--trust", "--until", 2, "--save", "wind.gwell")
    cli("run", "wind.gwell", "--trust", "--until", 4, "--set", "systems.wind.rate=0.05", "--save", "wind.gwell")
    cli("run", "wind.gwell", "--trust", "--until", 6, "--save", "wind.gwell")
    world = gravwell.load("wind.gwell", trust=True)
    offset = world["Slowed"].position - world["Star"].position
    angular_momentum = np.cross(offset, world["Slowed"].velocity - world["Star"].velocity)[2]
    assert angular_momentum == approx(np.exp(-0.02 * 2 - 0.05 * 4), rel=1e-5)


def test_the_most_violent_of_a_hundred_fly_bys_reopens(cli):
    Path("flyby.yaml").write_text(example("guides/researchers.md", "flyby.yaml"))
    varied = "--vary", "bodies.Intruder.position.1=1:12:100"
    assert cli("sweep", "flyby.yaml", *varied, "--final", "Planet.e", "--around", "Sun", "--out", "out.csv").status == 0
    table = read_table("out.csv")
    assert table["status"].tolist() == ["ok"] * 100
    eccentricity = np.array([float(cell or 0) for cell in table["Planet.e"]])
    assert eccentricity[-1] < 0.05 < 1 < eccentricity.max()
    _, play, *case = shlex.split(table["reopen"][eccentricity.argmax()])
    assert (play, cli("run", *case, "--save", "worst.gwell").status) == ("play", 0)
    assert gravwell.load("worst.gwell")["Planet"].orbit(around="Sun").e == eccentricity.max()
