"""A table keeps the units and velocities that its file gives, or is refused with the cause."""

import bz2
import gzip
import lzma
import zipfile

import pytest
from pytest import approx

from gravwell import SceneError
from gravwell.engine.astro.units import Units
from gravwell.engine.io.formats.tables import read_table

SI, CLUSTER = Units(), Units("pc", "Myr", "Msun")
SUN, AU, PARSEC = 1.98841e30, 1.495978707e11, 3.08567758e16  # kg and m
ROW = "2,3,4,5,6\n"
ECSV = """\
# %ECSV 1.0
# ---
# datatype:
# - {name: mass, unit: solMass, datatype: float64}
# - {name: x, unit: kpc, datatype: float64, description: 'mass, x, y in m'}
# - {name: y, unit: kpc, datatype: float64}
# - {name: vx, unit: km / s, datatype: float64}
# - name: vy
#   unit: km / s
#   datatype: float64
# meta: !!omap
# - {x: !astropy.units.Unit {unit: m}}
mass x y vx vy
1.0 8.2 0.0 11.0 232.0
"""
IN_GRAMS_AND_KM = {
    "underscores": "mass_g,x_km,y_km,vx_km_s,vy_km_per_s\n" + ROW,
    "run together": "massG,xKm,yKm,vx_kms,vy_kmps\n" + ROW,
    "capitals": "MASS (G),X (KM),Y (KM),VX (KM/S),VY_KM_S\n" + ROW,
    "words": "Mass (grams),X Position (km),Position Y (km),X Velocity (km/s),vel_y (kilometres per second)\n" + ROW,
    "in": "mass in g,x in km,y / km,dx/dt [km s⁻¹],Initial Velocity (y) [km.s-1]\n" + ROW,
    "after commas": "mass, g;x, km;y, km;vx, km/s;vy, km/s\n2;3;4;5;6\n",
    "powers of ten": "mass (10⁻³ kg),x (1000 m),y (x10^3 m),vx (1e3 m/s),vy (10**3 m/s)\n" + ROW,
    "one axis": "mass (g),x (km),y,vx,vy (km/s)\n" + ROW,
    "galactic": "m [g],X [km],Y [km],U [km/s],V [km/s]\n" + ROW,
    "commented row": "#mass,x,y,vx,vy\n#g,km,km,km * s**-1,km * s**-1\n" + ROW,
    "commented row with spaces": "#mass x y vx vy\n#g km km km * s**-1 kms\n2 3 4 5 6\n",
    "row after a rule": "mass,x,y,vx,vy\n\n---,---,---,---,---\n[g],[km],[km],[km/s],[km/s]\n" + ROW,
    "row above": "g,km,km,km/s,km/s\nmass,x,y,vx,vy\n" + ROW,
    "row without the name": "name mass x y vx vy\n     g km km km/s km/s\nBig Rock 2 3 4 5 6\n",
    "merged cells": ",Position (km),,Velocity (km/s),\nmass (g),x,y,x,y\n" + ROW,
    "groups": "Mass (g),Position (km),Position (km),Velocity (km/s),Velocity (km/s)\nmass,x,y,vx,vy\n" + ROW,
    "ipac": "|mass|x|y|vx|vy|\n|double|double|double|double|double|\n|g|km|km|km/s|km/s|\n 2 3 4 5 6\n",
    "title": "Rocks within 20 pc (masses in g; positions in km and velocities in km/s)\nmass,x,y,vx,vy\n" + ROW,
    "list of units": "# Units: km, s, g\nmass,x,y,vx,vy\n" + ROW,
    "a comment for each": "# m: mass [g]\n# x, y: position [km]\n# vx, vy = km/s\nm,x,y,vx,vy\n" + ROW,
    "commented copy": "# mass (g), x (km), y (km), vx (km/s), vy (km/s)\nmass,x,y,vx,vy\n" + ROW,
    "footnote": "mass,x,y,vx,vy\n" + ROW + "Note: mass in g; lengths in km; speeds in km/s\n",
    "long preamble": "# more about the survey\n" * 300 + "mass_g,x_km,y_km,vx_kms,vy_kms\n" + ROW,
    "spaces over tabs": "#Mass_[g] x_[km] y_[km] vx_[km/s] vy_[km/s]\n2\t3\t4\t5\t6\n",
    "runs of tabs": "#Mass_[g]\tx_[km]\t\t\ty_[km]\t\t\tvx_[km/s]\t\tvy_[km/s]\n2\t3\t4\t5\t6\n",
    "runs of tabs in a row": "name\tmass (g)\tx (km)\ty\tvx (km/s)\tvy\nVoyager 1\t\t\t2\t3\t4 5\t6\n",
    "commas over spaces": "# mass (g), x (km), y (km), vx (km/s), vy (km/s)\n2.000 3.000 4.000 5.000 6.000\n",
    "spaces over commas": "# columns: mass(g) x(km) y(km) vx(km/s) vy(km/s)\n" + ROW,
    "spaces in headings": "mass (g) x (km) y (km) vx (km s-1) vy (km/s)\n 2 \t3 4 5 6 # the first\n",
    "lined up": "Body       Mass (g)  X pos (km)  Y pos  X vel (km/s)  Y vel\nVoyager 1  2  3  4  5  6\n",
    "many other columns": "k a1 a2 a3 a4 a5 Z m_g mass_g x_km y vx_kms vy\n0 0 0 0 0 0 0 9 2 3 4 5 6\n",
}


@pytest.fixture
def read(tmp_path):
    def read(text, units=SI):
        (path := tmp_path / "t.csv").write_text(text, "utf-8")
        return read_table(path, units)

    return read


@pytest.mark.parametrize("form", IN_GRAMS_AND_KM)
def test_units_are_read_wherever_the_file_gives_them(read, form):
    table = read(IN_GRAMS_AND_KM[form])
    assert table.vectors("mass", "x", "y", "vx", "vy").tolist() == [approx([0.002, 3000, 4000, 5000, 6000])]
    assert table.warnings == []


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (ECSV, {"mass": 1, "x": 8200, "vy": 237.27}),
        ("#mass,x,y,vx,vy\n#kg,m,m,m * s**-1,m * s**-1\n2e30,3e16,0,100,200\n", {"mass": 1.0058, "vx": 0.10227}),
        ("#mass radius vx x y\n#MSun RSun kms parsec parsec\n1 1 0.5 1 0\n", {"radius": 2.2546e-8, "vx": 0.51136}),
        ("mass,X,Y,Z,U,V,W\n1,1,2,3,10,-20,5\n", {"z": 3, "vx": 10, "vy": -20, "vz": 5}),
        ("mass,x,y,z,Z,vx_pc_myr\n1,0,0,3,0.02,7\n", {"z": 3, "vx": 7}),
        ("mass,x,y,U,B,V (mag),vx\n1,0,0,9,9,9,7\n", {"vx": 7, "vy": 0}),
        (
            "# d: distance [kpc]\n# escape velocity in km/s\nmass,x,y,vx,d,escape_velocity\n1,2,3,4,5,6\n",
            {"x": 2, "vx": 4},
        ),
        ("# x in kpc, period in days\nmass,x,y,vx\n1,2,3,4\n", {"x": 2000, "vx": 4}),
        ("# x in kpc, time in Gyr\nmass,x,y,vx\n1,2,3,4\n", {"x": 2000, "vx": 4}),
        ("# N-body units: G = M = 1, c = 1\n# made in May, 4 km from here\nmass,x,y\n1,2,3\n", {"mass": 1, "x": 2}),
    ],
)
def test_star_clusters_as_their_programs_write_them(read, text, expected):
    assert read(text, CLUSTER).vectors(*expected)[0] == approx(list(expected.values()), rel=1e-4)


@pytest.mark.parametrize(
    ("heading", "column", "size"),
    [
        ("mass (solar masses)", "mass", SUN),
        ("Mass (M☉)", "mass", SUN),
        ("mass_solar", "mass", SUN),
        ("mass (Earth=1)", "mass", 5.9722e24),
        ("mass (10²⁴ kg)", "mass", 1e24),
        ("radius [solRad]", "radius", 6.957e8),
        ("radius_earth", "radius", 6.3781e6),
        ("z (million km)", "z", 1e9),
        ("Z (M)", "z", 1),
        ("z (astronomical units)", "z", AU),
        ("z (Mpc)", "z", 1e6 * PARSEC),
        ("z (light-years)", "z", 9.4607e15),
        ("vx_au_d", "vx", AU / 86400),
        ("vx (kms^-1)", "vx", 1000),
        ("vx ($km s^{-1}$)", "vx", 1000),
        (r"mass ($M_\odot$)", "mass", SUN),
        ("vx_ms", "vx", 1),
        ("vx (mph)", "vx", 0.44704),
    ],
)
def test_spellings_of_units(read, heading, column, size):
    others = "x,y,z_err" if column == "mass" else "x,y,mass"
    assert read(f"{heading},{others}\n1,0,0,0\n").numbers[column] == approx([size], rel=1e-4)


@pytest.mark.parametrize(
    ("text", "place", "cause"),
    [
        ("#mass x y\n#kg furlong furlong\n1 2 3\n", "2:2", "unknown unit 'furlong'"),
        ("mass,x,y,vx\nkg,km,km,km\n1,2,3,4\n", "2:4", "'km' measures a length"),
        (ECSV.replace("solMass", "stone"), "4:1", "unknown unit 'stone'"),
        (ECSV.replace("datatype:\n", "datatype: [\n"), "1:1", "units cannot be read"),
        ("mass,x (km),y (au),z\n1,2,3,4\n", "1:4", "z has no unit"),
        ("mass,x_mpc,y_mpc\n1,2,3\n", "1:2", "megaparsecs or milliparsecs"),
        ("# measured in km\nmass,x,y\n1,2,3\n", "1:1", "mentions km, and x has no unit"),
        ("# x was in km\n# positions in au\nmass,x,y\n1,2,3\n", "1:1", "km or au"),
        ("mass,mass_unit,x,y\n1,Msun,2,3\n", "1:2", "units are not read from the column 'mass_unit'"),
        ("mass,x,y,speed,angle\n1,2,3,4,5\n", "1:4", "the velocity in 'speed' cannot be read"),
        ("mass,x,y,v_r,v_phi\n1,2,3,4,5\n", "1:4", "'v_r', 'v_phi'"),
        ("mass,x,y,px,py\n1,2,3,4,5\n", "1:4", "'px', 'py'"),
        ("mass,x,y,Tempo (km/s)\n1,2,3,4\n", "1:4", "'Tempo (km/s)'"),
        ("mass,x,y,vx,vy_helio\n1,2,3,4,5\n", "1:5", "'vy_helio'"),
        ("targetname,datetime_jd,mass,x,y\nRock,2459740.5,0,2,0\nRock,2459741.5,0,2,1\n", "1:2", "several times"),
        ("name,date (JD),mass,x,y\nRock,2460000.5,0,2,0\nStone,2460001.5,0,2,1\n", "1:2", "several times"),
        ("name,date,mass,x,y\nRock,1 May,0,2,0\nRock,2 May,0,2,1\n", "1:2", "date is 1 May, then 2 May"),
        ("step,id,mass,x,y\n0,0,1,0,0\n0,1,1,1,0\n1,0,1,0,0\n", "1:1", "several times"),
        ("t_days,mass,x,y\n0,1,0,0\n1,1,1,0\n", "1:1", "several times"),
        ("T,M,X,Y\n0,1,0,0\n1,1,1,0\n", "1:1", "several times"),
        ("k,id,mass,x,y\n0,0,1,0,0\n0,1,1,1,0\n1,0,1,0,0\n", "4:2", "the id '0' is also on line 2"),
        ("Planet;Size of orbit;Eccentricity;Inclination\nMars;1,52;0,093;1,8\n", "1:1", "the orbits' size"),
        ('{"signature":{"version":"1.0"},"fields":["a","e"],"data":[["2","0"]]}', "1:1", "this file is JSON"),
        ("JDTDB, X, Y, Z\n$$SOE\n2451545, 1, 2, 3\n", "1:1", "write `horizons:`"),
        ("name,mass,x,y\nA,1,2,3\nPluto,,,\n", "3:2", "the cell is empty"),
        ("name,mass,x,y\nA,1,2,3\nBig Rock 1 2 3\n", "3:1", "this row 1"),
        ("name mass x y\nVoyager 1 722 2 3\n", "2:1", "quote a cell that holds a space"),
    ],
)
def test_what_cannot_be_read_is_refused_with_its_cause(read, text, place, cause):
    with pytest.raises(SceneError) as error:
        read(text)
    assert f"t.csv:{place}: " in str(error.value)
    assert cause in str(error.value)


@pytest.mark.parametrize(
    "text",
    [
        "name,mass,x,y\nA,1,0,0\nB,2,1,1\nTotal,3,,\n",
        "name,mass,x,y\nA,1,0,0\nB,2,1,1\nTotal,,1,1\n",
        "name,mass,x,y\nA,1,0,0\nB,2,1,1\nTotal mass,3\n\nSource: a textbook\n",
        "name,mass,x,y\nA,1,0,0\nname,mass,x,y\nB,2,1,1\n",
        "mass,x,y,name\n1,0,0,A\n2,1,1,B\nTotal,1,1,\n",
        "id,body,mass,x,y\n1,A,1,0,0\n2,B,2,1,1\nTotal,,3,1,1\n",
        "planet,mass,x,y,T,escape_velocity\nA,1,0,0,300,11\nB,2,1,1,200,5\n",
        "planet,name,epoch,mass,x,y\nMars,A,0,1,0,0\nMars,B,0.0,2,1,1\n",
        "name,date,mass,x,y\nA,1781,1,0,0\nB,1846,2,1,1\n",
    ],
)
def test_two_bodies_stay_two(read, text):
    table = read(text)
    assert (table.names, table.numbers["mass"].tolist()) == (["A", "B"], [1, 2])


@pytest.mark.parametrize(("suffix", "module"), [("gz", gzip), ("bz2", bz2), ("xz", lzma)])
def test_a_compressed_table_is_read(tmp_path, suffix, module):
    path, packed = tmp_path / f"t.csv.{suffix}", module.compress(b"mass,x,y\n1,2,3\n")
    path.write_bytes(packed)
    assert read_table(path, None).vectors("mass", "x", "y").tolist() == [[1, 2, 3]]
    path.write_bytes(packed[:-9])
    with pytest.raises(SceneError, match="damaged"):
        read_table(path, None)


@pytest.mark.parametrize(("name", "cause"), [("t.zip", "unpack it"), ("t.xlsx", "workbook")])
def test_an_archive_is_refused_as_what_it_is(tmp_path, name, cause):
    with zipfile.ZipFile(tmp_path / name, "w") as archive:
        archive.writestr("t.csv", "mass,x,y\n1,2,3\n")
    with pytest.raises(SceneError, match=cause):
        read_table(tmp_path / name, None)


@pytest.mark.parametrize("end", ["", "\n", "\r\n"])
def test_one_row_too_many_is_refused_before_any_is_parsed(read, monkeypatch, end):
    monkeypatch.setattr("gravwell.engine.limits.MAX_BODIES", 3)
    assert len(read("mass,x,y" + "\n1,2,3" * 3 + end).lines) == 3
    with pytest.raises(SceneError, match=r"t\.csv:5:1: .* 4 bodies, and the limit is 3"):
        read("mass,x,y" + "\n1,not a number,3" * 4 + end)
