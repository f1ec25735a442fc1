"""Tables as people save them, and as gravwell writes them."""

import csv
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from manual import example
from pytest import approx

import gravwell
from gravwell.engine.io.formats.table_writer import BODY_COLUMNS, TableWriter, body_values
from gravwell.engine.io.formats.tables import read_table

CLEAN = "name,mass,x,y,vx,vy\nCérès,1200.5,-1.5,2,0.25,0\nBig Rock,3,4,5e-3,0,-7\n"
HEADER, FIRST, SECOND = CLEAN.splitlines(keepends=True)
GERMAN = CLEAN.replace(",", ";").replace(".", ",")
AS_SAVED = {
    "clean": CLEAN,
    "byte-order mark": "\N{ZERO WIDTH NO-BREAK SPACE}" + CLEAN,
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "no last newline": CLEAN.strip(),
    "tabs": CLEAN.replace(",", "\t"),
    "spaces": CLEAN.replace("Big Rock", '"Big Rock"').replace(",", "   "),
    "padded": CLEAN.replace(",", " , "),
    "decimal commas": GERMAN,
    "quoted decimal commas": "".join('"' + line.replace(";", '","') + '"\n' for line in GERMAN.splitlines()),
    "semicolons with points": CLEAN.replace(",", ";"),
    "thousands points": GERMAN.replace("1200,5", "1.200,5"),
    "thousands spaces": GERMAN.replace("1200,5", "1\N{NARROW NO-BREAK SPACE}200,5"),
    "thousands commas": CLEAN.replace("1200.5", '"1,200.5"'),
    "separator line": "sep=;\n" + GERMAN,
    "typed header": " Name ,MASS, X,Y ,V_x,v y\n" + FIRST + SECOND,
    "commented header": "# " + CLEAN,
    "title rows": "Rocks by mass, x and y\n,,,,,\n\n" + CLEAN,
    "blank and comment rows": HEADER + "\n" + FIRST + ",,,,,\n# a remark\n" + SECOND + "\n\n",
    "rule under the header": HEADER + "-,-,-,-,-,-\n" + FIRST + SECOND,
    "markdown": "```\n" + (HEADER + "---,:-:,---,---,---,---\n" + FIRST + SECOND).replace(",", " | ") + "```\n",
    "row of totals": CLEAN + "Total,1203.5,2.5,2.005,0.25,-7\n",
    "trailing commas": CLEAN.replace("\n", ",\n"),
    "other order": "vy,y,x,name,mass,vx,notes\n0,2,-1.5,Cérès,1200.5,0.25,icy\n-7,5e-3,4,Big Rock,3,0,\n",
    "empty optional cells": CLEAN.replace(",0,", ",,"),
    "accountants' negatives": CLEAN.replace("-1.5", "(1.5)").replace("-7", "7-"),
    "full-width digits": CLEAN.replace("0.25", "\uff10\uff0e\uff12\uff15"),
    "uncertainties": CLEAN.replace("1200.5", "1200.5 ± 0.3"),
    "typeset minus and fortran": CLEAN.replace("-1.5", "\N{MINUS SIGN}1.5").replace("5e-3", "5D-3"),
}


@pytest.fixture
def table(load):
    def table(text, keys="", units=""):
        Path("t.csv").write_bytes(text if isinstance(text, bytes) else text.encode())
        return load(f"{units}\nbodies: [{{table: t.csv, {keys}}}]")

    return table


@pytest.mark.parametrize("form", AS_SAVED)
@pytest.mark.slow
def test_a_table_reads_the_same_however_it_was_saved(table, form):
    world = table(AS_SAVED[form])
    assert (world.names, world.masses.tolist(), world.warnings) == (["Cérès", "Big Rock"], [1200.5, 3], [])
    assert world.positions.tolist() == [[-1.5, 2, 0], [4, 0.005, 0]]
    assert world.velocities.tolist() == [[0.25, 0, 0], [0, -7, 0]]


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_another_encoding_is_refused_until_it_is_named(table, encoding):
    with pytest.raises(gravwell.SceneError, match=r"not UTF-8 text.*`encoding: "):
        table(CLEAN.encode(encoding))
    assert table(CLEAN.encode(encoding), f"encoding: {encoding}").names[0] == "Cérès"


@pytest.mark.parametrize(
    "text",
    [
        "mass (kg),x [km],y_km,vx (km/s)\n2,3,4,5\n",
        "mass,x,y,vx\nkg,km,(km),km/s\n2,3,4,5\n",
        "mass,x,y (au),vx\n2000 g,3 km,4 km,5 km/s\n",
    ],
)
def test_units_come_in_the_header_under_it_or_in_the_cells(table, text):
    (body,) = table(text, units="units: {length: m}")
    assert (body.mass, *body.position, *body.velocity) == (2, 3000, 4000, 0, 5000, 0, 0)


def test_a_number_that_reads_two_ways_is_refused_until_the_mark_is_given(table):
    text = "mass\tx\ty\n1.234\t0\t0\n"
    with pytest.raises(gravwell.SceneError, match=r"t\.csv:2:1: 1\.234 may be a decimal or thousands"):
        table(text)
    assert [table(text, f'decimal: "{mark}"').masses[0] for mark in ".,"] == [1.234, 1234]


def test_a_number_far_down_settles_the_decimal_mark(table):
    rows = "".join(f"2\t{row}\t0\n" for row in range(1200))
    assert table(f"mass\tx\ty\n{rows}1.234\t0,5\t0\n").masses[[0, -1]].tolist() == [2, 1234]


@pytest.mark.parametrize(
    ("text", "place", "advice"),
    [
        ("planet,mass,diameter\nMercury,0.33,4879\n", "1:1", "lacks the columns x, y"),
        ("1,2,3\n", "1:1", "no header row"),
        ("mass,x,y,X\n1,2,3,4\n", "1:4", "two columns called 'x'"),
        ("mass (kg),x,y\n1,2,3\n", "1:1", "needs a scene with units"),
        ("mass,x,y\n1,2,3\n\n1,n/a,3\n", "4:2", "expected a number, not 'n/a'"),
        ("mass,x,y\n1,NaN,3\n", "2:2", "finite"),
        ("mass,x,y\n-1,2,3\n", "2:1", "0 or more"),
        ("mass,x,y\n1,2,\n", "2:3", "the cell is empty"),
        ("mass,x,y\n1,5,2,3\n", "2:1", "quote a cell that holds a comma"),
        ("mass,x,y,vx\n1,2\n", "2:1", "the header has 4 cells, and this row 2"),
        ("mass;x;y\n1,5;2.5;3\n", "2:2", "does not use ',' as the decimal mark"),
        ('name,mass,x,y\n"A,1,2,3\nB,1,2,3\n', "2:1", "a quote is left open"),
        ("name,mass,x,y\nA,1,2,3\nA,1,4,5\n", "3:1", "already used at t.csv:2:1"),
        ("time,mass,x,y\n0,1,2,3\n1,1,4,5\n", "1:1", "several times"),
    ],
)
@pytest.mark.slow
def test_a_bad_table_is_refused_at_its_cell(table, text, place, advice):
    with pytest.raises(gravwell.SceneError) as error:
        table(text)
    assert str(error.value).startswith(f"t.csv:{place}: ")
    assert advice in str(error.value)


def test_lines_are_counted_past_a_cell_that_spans_two(table):
    with pytest.raises(gravwell.SceneError, match=r"t\.csv:4:2: mass"):
        table('name,mass,x,y\n"two\nlines",1,2,3\nB,heavy,2,3\n')


def test_a_misspelt_column_is_warned_of(table):
    assert "did you mean 'radius'?" in table("mass,x,y,vx,vy,raduis\n1,2,3,4,5,6\n").warnings[0]


def test_the_entry_may_give_the_mass_and_move_the_table(table):
    (body,) = table("x,y,color\n1,2,red\n", "mass: 5, position: [10, 0]")
    assert (body.mass, *body.position, *body[gravwell.components.Render].color) == (5, 11, 2, 0, 1, 0, 0)


def written(path, names, numbers):
    with path.open("w", encoding="utf-8", newline="") as file:
        values = body_values(names, abs(numbers[:, 0]), numbers[:, 1:4], numbers[:, 4:7], abs(numbers[:, 7]))
        TableWriter(file, BODY_COLUMNS, None).write(values)
    return path


def test_names_stay_text_in_a_spreadsheet_and_read_back_unchanged(tmp_path):
    risky = ["=1+1", "+1", "-x", "@SUM(A1)", "\t=1", "007", "1e3", "3-4"]
    names = [*risky, "[red]x", "a##b", "100%s", "#7", "#x", "'=1", 'a,"b";c', "two\nlines", " padded ", "Total"]
    path = written(tmp_path / "t.csv", names, np.ones((len(names), 8)))
    with path.open(newline="") as file:
        assert [row["name"] for row in csv.DictReader(file)][: len(risky)] == ["'" + name for name in risky]
    assert read_table(path, None).names == names


@pytest.mark.slow
def test_any_names_and_doubles_read_back_unchanged(tmp_path):
    doubles = st.floats(allow_nan=False, allow_infinity=False) | st.sampled_from([1.234, 12.345])
    names = st.text("ae01#'\"=+-@,;:/|` \t\r\n\x85\N{NO-BREAK SPACE}é🚀")

    @given(names, st.lists(doubles, min_size=8, max_size=8))
    def check(name, numbers):
        table = read_table(written(tmp_path / "t.csv", [name], np.array([numbers])), None)
        assert table.names == [name]
        assert table.vectors("x", "y", "z", "vx", "vy", "vz").tolist() == [numbers[1:7]]

    check()


def test_the_output_of_a_run_starts_another_scene(cli):
    assert cli("run", "binary_stars", "--steps", 3, "--out", "end.csv", "--save", "end.gwell").status == 0
    Path("next.yaml").write_text("units: {length: km}\nbodies: [table: end.csv]")
    world, saved = gravwell.load("next.yaml"), gravwell.load("end.gwell")
    assert (world.names, world.warnings) == (saved.names, [])
    assert world.positions == approx(saved.positions * 149597870.7, rel=1e-15)


def test_the_example_in_the_manual_loads_without_a_warning(load):
    Path("rocks.csv").write_text(example("guides/scene-authors.md", "rocks.csv"))
    world = load(example("guides/scene-authors.md", "rocks.yaml"))
    assert (world.names, world.warnings) == (["Sun", "Pebble", "Boulder"], [])
    assert world["Pebble"].velocity[1] == approx(27.2 * 86400 / 149597870.7)


@pytest.mark.slow
def test_the_manuals_example_of_elements_loads_without_a_warning(load):
    Path("asteroids.csv").write_text(example("reference/files.md", "asteroids.csv"))
    world = load(example("reference/files.md", "belt.yaml"))
    assert (world["1 Ceres (A801 AA)"].orbit().a, world.warnings) == (approx(2.769, abs=2e-3), [])
