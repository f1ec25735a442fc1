"""Tables of orbital elements. Ceres's figures are NASA/JPL's, and the planets' mean elements Standish's, of JPL."""

import math
from pathlib import Path

import numpy as np
import pytest
from ephemeris_files import CERES_30_DAYS_LATER, CERES_DATE, CERES_STATE, KM_PER_AU
from pytest import approx

import gravwell
from gravwell.engine.astro.dates import parse_epoch

AU_DAY, KM_S = "units: {length: au, time: day, mass: Msun}\n", "units: {length: km, time: s, mass: kg}\n"
K = 0.01720209895  # Gauss's constant: the mean motion at 1 au, in radians a day
CERES_2019 = """\
"spkid","full_name","pdes","name","neo","H","diameter","GM","epoch","epoch_mjd","epoch_cal","e","a","q","i","om","w","ma","n","tp","per","per_y"
2000001,"     1 Ceres (A801 AA)",1,Ceres,N,3.4,939.4,62.6284,2458600.5,58600,20190427.0000000,.0760090265983052,\
2.769165148633284,2.558683601195717,10.59406719506626,80.30553090445737,73.59769469844186,77.37209751948711,\
.2138852265918273,2458238.754129317955,1683.145702657688,4.60820178687936
"""
CERES_POSITION = [CERES_STATE[axis] for axis in "XYZ"]
ARCHIVE = """\
# This file was produced by the NASA Exoplanet Archive
# COLUMN pl_orbper:      Orbital Period [days]
# COLUMN pl_orbsmax:     Orbit Semi-Major Axis [au]
# COLUMN pl_bmasse:      Planet Mass or Mass*sin(i) [Earth Mass]
#
pl_name,hostname,default_flag,pl_refname,pl_orbper,pl_orbpererr1,pl_orbsmax,pl_rade,pl_bmasse,pl_bmassj,pl_orbeccen,\
pl_orbincl,pl_orblper,pl_tranmid,st_mass,rowupdate
Other b,Other,1,"<a href=x>Lee, 2008</a>",326.03,0.32,1.29,,6165.6,19.4,0.231,,94.8,,2.7,2014-05-14
Sun b,Sun,0,"<a href=x>Ng, 2011</a>",11.0,0.1,0.1,2.0,9.0,0.028,0.0,88.0,0.0,2455000.0,1.0,2014-05-14
Sun b,Sun,1,"<a href=x>Ng, 2013</a>",10.0,0.1,0.09,1.8,2.0,0.006,0.2,89.0,30.0,2459000.5,1.0,2014-05-14
Sun c,Sun,1,"<a href=x>Ng, 2013</a>",,,0.5,,,,,,,,1.0,2014-05-14
Sun d,Sun,1,"<a href=x>Ng, 2013</a>",,,,,,,,,,,1.0,2014-05-14
"""


@pytest.fixture
def table(load):
    """Loads a table round a Sun at rest."""

    def table(text, keys="", top=AU_DAY, sun="mass: 1 Msun, radius: 1 Rsun"):
        Path("t.csv").write_text(text, encoding="utf-8")
        return load(f"{top}bodies:\n  - {{name: Sun, {sun}}}\n  - {{table: t.csv, around: Sun, {keys}}}")

    return table


def refused(table, *arguments, **options):
    with pytest.raises(gravwell.SceneError) as error:
        table(*arguments, **options)
    return str(error.value)


@pytest.mark.slow
def test_a_row_of_jpl_is_carried_to_where_horizons_has_it_three_years_later(load):
    Path("t.csv").write_text(CERES_2019)
    world = load("extends: solar_system\nepoch: 2022-06-10\nbodies: [{table: t.csv, around: Sun}]")
    ceres = world["1 Ceres (A801 AA)"]
    assert math.dist(ceres.position - world["Sun"].position, CERES_POSITION) * KM_PER_AU < 300  # Kepler: a million
    assert (ceres.mass, ceres.radius) == approx((62.6284 / 132712440041.3, 469.7 / KM_PER_AU))
    assert not world.warnings


@pytest.mark.parametrize(
    "left_out",
    [(), ("a", "ma"), ("q", "tp", "epoch"), ("a", "q", "epoch", "epoch_mjd"), ("a", "q", "per", "ma")],
)
def test_any_choice_of_jpls_fields_gives_one_state_in_any_units(table, left_out):
    cells = list(zip(*(line.split(",") for line in CERES_2019.splitlines()), strict=True))
    text = "\n".join(",".join(row[k] for row in cells if row[0].strip('"') not in left_out) for k in (0, 1))
    world = table(text, top=KM_S + "epoch: 2019-04-27\n")
    orbit = world["1 Ceres (A801 AA)"].orbit()
    assert (orbit.a / KM_PER_AU, orbit.e, orbit.i) == approx((2.769165148633, 0.0760090265983, 10.594067195), rel=1e-8)
    assert (orbit.node, orbit.arg_periapsis, orbit.mean_anomaly) == approx((80.3055309, 73.5976947, 77.3720975))
    assert world.masses[1] == approx(9.3835e20, rel=1e-4)


@pytest.mark.parametrize(
    "header",
    [
        "name,a,e,i,node,arg_periapsis,true_anomaly",
        "Asteroid,a (AU),e,i (°),Ω (°),ω (°),\N{GREEK SMALL LETTER NU} (°)",
        "Object,a_au,ecc,incl_deg,Omega_deg,omega_deg,f_deg",
        'Body,"Semi-major axis, a [au]",Eccentricity (e),Inclination to the ecliptic (degrees),'
        "Longitude of the ascending node,Argument of perihelion,True anomaly",
        "name,a,e,Incl.,Node,Peri.,TA\n,au,,deg,deg,deg,deg",
    ],
)
def test_usual_headings_give_the_state_of_horizons(table, header):
    row = "Ceres,2.766380805878023,7.857509431507990e-2,10.58712597794349,80.26775296710701,73.56968535036279,315.3704983697174"  # noqa: E501
    ceres = table(f"{header}\n{row}\n")["Ceres"]
    assert [*ceres.position, *ceres.velocity] == approx(list(CERES_STATE.values()), rel=1e-8)


@pytest.mark.slow
def test_a_textbooks_planets_at_j2000_are_carried_to_the_scenes_date(table, load):
    text = """\
Planet;Mass (Earth masses);a (AU);e;i (°);L (°);ϖ (°);Ω (°)
Sun;332946;—;—;—;—;—;—
Earth;1,012;1,00000261;0,01671123;-0,00001531;100,46457166;102,93768193;0,0
Mars;0,107;1,52371034;0,09339410;1,84969142;-4,55343205;-23,94362959;49,55953891
Total;332947,119;2,52371295;0,11;1,85;95,9;78,9;49,6
"""
    world = table(text, "epoch: J2000", top=AU_DAY + "epoch: 2000-07-01\n")
    true = load("extends: solar_system\nepoch: 2000-07-01")
    for name in ("Earth", "Mars"):
        assert world[name].position == approx(true[name].position - true["Sun"].position, abs=1e-3)
    assert (len(world), world["Mars"].mass, world.warnings) == (3, approx(0.107 / 332946, rel=1e-5), [])


def test_periods_serve_without_distances_and_missing_angles_are_zero(table):
    world = table("Planet\tMass (10^24 kg)\tDiameter (km)\tOrbital Period (years)\nSlow\t0\t12,000.0\t8\n")
    assert world["Slow"].position == approx([4, 0, 0], rel=1e-4)
    assert world["Slow"].radius == approx(6000 / KM_PER_AU)
    assert "start at periapsis" in world.notes[0]


def test_parabolas_and_hyperbolas_are_placed_by_their_time_of_periapsis(table):
    # At 90 degrees from periapsis: Barker's D = 1, and for e = 2, cosh H = 2.
    parabola, hyperbola = 4 / 3 * math.sqrt(2) / K, (2 * math.sqrt(3) - math.acosh(2)) / K
    text = f"full_name,a,q,e,i,om,w,tp\nP,,1,1.0,0,0,0,{2451545 - parabola}\nH,-1,1,2,0,0,0,{2451545 + hyperbola}\n"
    world = table(text, top=AU_DAY + "epoch: J2000\n")
    assert world.positions[1:] == approx(np.array([[0, 2, 0], [0, -3, 0]]), abs=1e-7)


@pytest.mark.parametrize(
    ("heading", "cell"),
    [("epoch", "2451545.0"), ("epoch", "51544.5"), ("epoch", "J2000"), ("epoch", "2000.0"), ("epoch_mjd", "51544.5"),
     ("Epoch (JD)", '"2,451,545.00"'), ("epoch.cal", "2000-01-01.5"), ("epoch_cal", "20000101.5000000"),
     ("Date", "1 Jan 2000 12:00"), ("Epoch (UTC)", "2000-01-01 11:58:55.816"), ("tp (BJD - 2450000)", "1545")],
)  # fmt: skip
def test_a_scene_without_an_epoch_takes_the_tables(table, heading, cell):
    assert table(f"a,e,{heading}\n1,0,{cell}\n").info.epoch == approx(2451545, abs=1e-8)


@pytest.mark.slow
def test_each_row_is_carried_from_its_own_date(table):
    count, random = 300, np.random.default_rng(1)
    a, e, days = random.uniform([0.5, 0, -900], [5, 0.95, 900], (count, 3)).T
    rows = [f"{a[k]},{e[k]},20,30,40,50,{2451545 + days[k]}" for k in range(count)]
    world = table("\n".join(["a,e,i,node,w,M,epoch", *rows]), top=AU_DAY + "epoch: J2000\n", sun="mass: 1")
    orbits = [body.orbit(around="Sun") for body in list(world)[1:]]
    late = np.array([orbit.mean_anomaly for orbit in orbits]) - (50 - np.degrees(K / a**1.5 * days))
    assert (late + 180) % 360 - 180 == approx(0, abs=1e-5)
    assert [orbit.a for orbit in orbits] == approx(a, rel=1e-8)


@pytest.mark.slow
@pytest.mark.parametrize("years", [-6, 6])
def test_a_catalogue_ends_where_the_scenes_own_integrator_takes_it(load, years):
    random = np.random.default_rng(2)
    numbers = random.uniform([0.9, 0, 0, 0, 0, 0], [5.5, 0.7, 20, 360, 360, 360], (40, 6))
    rows = [",".join(map(str, [*row, 2451545])) for row in numbers]
    Path("t.csv").write_text("\n".join(["a,e,i,om,w,ma,epoch", *rows]))
    gravwell.load("solar_system").export("typed.yaml")  # so that the planets are carried too, and not looked up
    systems = "systems: [relativity, collision: false, bulge: false]"  # only the primary's bulge pulls on the way
    scene = f"extends: typed.yaml\n{systems}\nbodies: [{{table: t.csv, around: Sun}}]\n"
    carried, stepped = load(scene + f"epoch: JD {2451545 + 365.25 * years}"), load(scene)
    extended = load(f"extends: scene.yaml\nepoch: JD {2451545 + 365.25 * years}", file="later.yaml")
    stepped.run(until=f"{years} year")
    for world in (carried, extended):
        errors = np.linalg.norm(world.positions[-40:] - stepped.positions[-40:], axis=1)
        assert errors.max() * KM_PER_AU < 5  # relativity alone makes hundreds


@pytest.mark.slow
def test_a_catalogue_meets_horizons_a_month_later(load):
    row = f"2.549012173144731,7.857509431507990e-2,10.58712597794349,80.26775296710701,73.56968535036279,315.3704983697174,{CERES_DATE}\n"  # noqa: E501
    Path("t.csv").write_text("q,e,i,om,w,true_anomaly,epoch\n" + row)
    world = load("extends: solar_system\nepoch: 2022-07-10\nbodies: [{table: t.csv, around: Sun}]")
    assert math.dist(world.positions[-1] - world["Sun"].position, CERES_30_DAYS_LATER) * KM_PER_AU < 1  # Kepler: 497


@pytest.mark.slow
@pytest.mark.parametrize(("systems", "degrees_a_day"), [("[]", 0.9856), ("[bulge: false]", 0)])
def test_a_sun_synchronous_satellites_node_turns_on_the_way(table, systems, degrees_a_day):
    earth = "mass: 1 Mearth, radius: 6378.137, bulge: {j2: 0.00108263}"
    top = f"{KM_S}systems: {systems}\nepoch: 2024-01-11\n"
    world = table("name,a,i,node,epoch\nS,7078.137,98.19,100,2024-01-01\n", top=top, sun=earth)
    assert world["S"].orbit().node - 100 == approx(10 * degrees_a_day, rel=0.01, abs=1e-6)


def test_the_archive_gives_one_hosts_default_solutions_in_any_units(table):
    world = table(ARCHIVE, top=KM_S + "epoch: JD 2459030.5\n")
    assert [body.name for body in world] == ["Sun", "Sun b", "Sun c"]
    b, c = world["Sun b"], world["Sun c"]
    assert (b.orbit().period, b.orbit().e, b.radius) == approx((864000, 0.2, 1.8 * 6378.1))
    assert (b.mass, c.mass, c.orbit().a) == approx((2 * 5.9722e24, 0, 0.5 * KM_PER_AU), rel=1e-4)
    # Three periods after its transit, it is in front of the star again, a degree off our line of sight.
    assert b.position / np.linalg.norm(b.position) == approx([math.cos(math.radians(1)), 0, -math.sin(math.radians(1))])
    assert c.orbit().i == approx(1)
    assert world.warnings == ["t.csv:11:1: none of a, q and period is given. This row is left out"]


def test_a_host_of_another_name_is_selected_and_a_wrong_mass_is_pointed_out(table):
    world = table(ARCHIVE, "select: other")
    assert (len(world), world["Other b"].orbit().period) == (2, approx(326.03))
    assert "need 2.6" in world.warnings[0]
    assert "none is 'Sun'" in refused(table, ARCHIVE.replace("Sun", "Star"))


def test_select_takes_names_numbers_and_designations(table):
    names = ["433 Eros (A898 PA)", "(2019 AB)", "1P/Halley", "C/2020 F3 (NEOWISE)", "C/2016 U1 (NEOWISE)", "4 Vesta"]
    text = "full_name,a,e\n" + "".join(f"  {name},{2 + k},0.1\n" for k, name in enumerate(names))
    world = table(text, "select: [433, 2019 ab, halley, C/2020 F3]")
    assert [body.name for body in world][1:] == names[:4]
    pasted = table(text.replace(" ", "\N{NO-BREAK SPACE}"), "select: [433, 2019 ab, halley, C/2020 F3]")
    assert pasted.names == world.names
    assert "fits 2 rows" in refused(table, text, "select: NEOWISE")
    assert "did you mean 'Vesta'" in refused(table, text, "select: Vesat")


@pytest.mark.parametrize(
    ("row", "cause"),
    [("B,2,0.1", "this row 3"), ("B,2,oops,5,2451545", "e: "), ("B,-2,0.1,5,2451545", "a is negative"),
     ("B,2,1,5,2451545", "needs q"), ("B,2,-0.1,5,2451545", "e is negative"), ("B,2,0.1,5,01/02/2024", "a date such"),
     ("B,2,,5,2451545", "e is empty"), ("B,2,0.1,inf,2451545", "i is"), ('"B,2,0.1,5,24', "a quote is left open")],
)  # fmt: skip
def test_a_damaged_row_is_left_out_by_name(table, row, cause):
    world = table(f"full_name,a,e,i,epoch\nA,1,0,0,2451545\nC,3,0,0,2451545\n{row}\n")
    assert [body.name for body in world] == ["Sun", "A", "C"]
    assert world.warnings[0].startswith("t.csv:4:1: ")
    assert cause in world.warnings[0]


def test_of_repeated_rows_the_latest_counts(table):
    world = table("name,a,epoch\nA,1,2451000.5\nA,2,2451545\nA,3,2451100.5\n")
    assert (len(world), world["A"].orbit().a, world.info.epoch) == (2, approx(2), parse_epoch("J2000"))


@pytest.mark.parametrize(
    ("text", "top", "place", "cause"),
    [
        ("name,a,e\nA,2.7,0.1\n", KM_S, "1:2", "the orbits lie inside Sun"),
        ("name,a (au),period\nA,4,8\n", AU_DAY, "1:3", "does not suit the orbits' size"),
        ("name,mass,a\nJupiter,317.8,5.2\n", AU_DAY, "1:2", "outweighs Sun"),
        ("name,radius,a\nEarth,6371,1\n", AU_DAY, "1:2", "larger than its orbit"),
        ("name,a (furlongs),e\nA,1,0\n", AU_DAY, "1:2", "unknown unit 'furlongs'"),
        ("name,a,e,anomaly\nA,1,0,30\n", AU_DAY, "1:4", "'anomaly' is not a known element"),
        ("name,a (au),e,peri,m\nA,1,0.1,10,30\n", KM_S, "1:5", "the mass or the mean anomaly"),
        ("name,q,e,T\nA,1,1,2451545\n", AU_DAY, "1:4", "'T' is not a known element"),
        ("name,a,e,tp\nA,1,0,8000.5\n", AU_DAY, "2:1", "is no Julian date"),
        ("name,a,date\nA,1,43582\n", AU_DAY, "2:1", "write a calendar date"),
        ("name,a,excentricity\nA,1,0.5\n", AU_DAY, "1:3", "did you mean 'eccentricity'"),
        ("name,a,e,e\nA,1,0,0\n", AU_DAY, "1:4", "two columns called 'e'"),
        ("# in radians or degrees\nname,a,i\nA,1,0.1\n", AU_DAY, "2:3", "add (deg) or (rad)"),
        ("name,a,e\nA,1,9.3\nB,-2,0.5\nC,0,0\n", AU_DAY, "3:1", "a is negative"),
    ],
)
def test_what_is_ambiguous_is_refused_with_its_cause(table, text, top, place, cause):
    message = refused(table, text, top=top)
    assert f"t.csv:{place}: " in message
    assert cause in message


@pytest.mark.parametrize("text", ["q,Q\n1,3", "a,q\n2,1", "Distance (AU),Aphelion (AU)\n2,3"])
def test_two_distances_give_the_eccentricity(table, text):
    orbit = list(table(text))[1].orbit()
    assert (orbit.a, orbit.e) == approx((2, 0.5))


@pytest.mark.slow
def test_a_comet_dated_inside_the_sun_keeps_its_orbit(table):
    orbit = table("name,q,e,tp,epoch\nA,0.001,1,2451600.5,2451600.5\n", top=AU_DAY + "epoch: J2000\n")["A"].orbit()
    assert (orbit.q, orbit.e) == approx((0.001, 1))


def test_remarks_give_units(table):
    orbit = table("# distances in km, angles in radians\nname,a,i\nA,149597870.7,0.5\n")["A"].orbit()
    assert (orbit.a, orbit.i) == approx((1, math.degrees(0.5)))


def test_elements_need_a_primary(load, refusal):
    Path("t.csv").write_text("full_name,a,e,i,node,peri,M,neo\nRock A,1.1,0.8,22,88,31,160,Y\n")
    message = refusal(AU_DAY + "bodies: [table: t.csv]")
    assert "t.csv:1:1: this is a table of orbital elements" in message
    assert "around: NAME" in message
    assert "did you mean 'Sun'" in refusal(AU_DAY + "bodies: [{name: Sun, mass: 1}, {table: t.csv, around: Sunn}]")
    world = load(AU_DAY + "bodies: [{table: t.csv, around: Sun}, {name: Sun, mass: 1, position: [5, 0, 0]}]")
    assert [body.name for body in world] == ["Rock A", "Sun"]
    orbit = world["Rock A"].orbit()
    assert (orbit.a, orbit.arg_periapsis, orbit.mean_anomaly) == approx((1.1, 31, 160))


@pytest.mark.parametrize("text", ["name,a,tp\nMoon,0.01,0\n", "name,mass,x,y,vy\nMoon,0,0.01,0,0.1\n"])
def test_rows_follow_their_primary_in_a_scene_without_units(load, text):
    Path("t.csv").write_text(text)
    planet = "{name: Planet, mass: 1e-4, orbit: {around: Sun, a: 1}}"
    world = load(f"bodies: [{{name: Sun, mass: 1}}, {planet}, {{table: t.csv, around: Planet}}]")
    assert world["Moon"].position - world["Planet"].position == approx([0.01, 0, 0])
    assert world["Moon"].velocity - world["Planet"].velocity == approx([0, 0.1, 0])


@pytest.mark.slow
def test_a_body_of_the_catalogue_is_not_added_again(load):
    Path("t.csv").write_text(CERES_2019)
    world = load("extends: solar_system\nepoch: 2019-04-27\nbodies: [{table: t.csv, around: Sun}, catalog: Ceres]")
    assert world.names[11:] == ["Ceres"]


def test_a_body_that_the_scene_has_is_not_added_again_but_its_namesake_is(load):
    rows = "134340 Pluto (1930 BM),39.59,0.2518,17.15,110.3,113.7,14.9\n99 Moon,2.7,0.1,10,80,73,77\n"
    Path("t.csv").write_text("full_name,a,e,i,om,w,ma\n" + rows)
    world = load("extends: solar_system\nbodies: [{table: t.csv, around: Sun}]")
    assert [body.name for body in world][11:] == ["99 Moon"]
    assert any("left out 134340 Pluto" in note for note in world.notes)
