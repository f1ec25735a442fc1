"""Writes small files in the formats of JPL Horizons and the Minor Planet Center.

Figures for Ceres are from NASA/JPL Horizons (solution JPL#48), and the orbits from the IAU Minor Planet Center.
"""

KM_PER_AU = 149597870.7
CERES_DATE = 2459740.5  # 2022-06-10
CERES_STATE = {
    "X": -0.8354726583796999,
    "Y": 2.455132459520164,
    "Z": 0.2314862198331841,
    "VX": -1.000026022185188e-2,
    "VY": -4.171663864644086e-3,
    "VZ": 1.710462301123233e-3,
}
CERES_30_DAYS_LATER = (-1.128387470845915, 2.311682815778683, 0.2809145935195726)
CERES_ELEMENTS = {
    "EC": 7.857509431507990e-2,
    "QR": 2.549012173144731,
    "IN": 10.58712597794349,
    "OM": 80.26775296710701,
    "W": 73.56968535036279,
    "TA": 315.3704983697174,
}


def horizons(
    rows=None,
    target="1 Ceres (A801 AA)",
    centre="Sun (10)",
    physical="   GM= 62.6284      RAD= 469.7",
    units="AU-D",
    frame="Ecliptic of J2000.0",
    kind="GEOMETRIC cartesian states",
    extra="",
    csv=False,
):
    """`rows` holds values by Julian date. The header has a state for another date, as real ones do."""
    rows = rows or {CERES_DATE: CERES_STATE}
    lines = [
        physical,
        f"Target body name: {target}     {{source: DE441}}",
        f"Center body name: {centre}     {{source: DE441}}",
        "Center-site name: BODY CENTER",
        extra,
        f"Output units    : {units}",
        f"Output type     : {kind}",
        f"Reference frame : {frame}",
        "   X= 9.0E+00  Y=-9.0E+00  Z=-9.0E+00",
        "  JDTDB,  Calendar Date (TDB), " + ", ".join(next(iter(rows.values()))) + "," if csv else "JDTDB",
        "*" * 40,
        "$$SOE",
    ]
    for date, values in rows.items():
        if csv:
            lines.append(f"{date:.9f}, A.D. date, " + "".join(f"{value: .15E}, " for value in values.values()))
        else:
            pairs = [f"{key:2}={value: .15E}" for key, value in values.items()]
            lines += [f"{date:.9f} = A.D. date TDB", " " + " ".join(pairs[:3]), " " + " ".join(pairs[3:])]
    return "\n".join([*lines, "$$EOE", ""])


def asteroid(number, name, mean_anomaly, arg_periapsis, node, i, e, a, epoch="K205V"):
    angles = "  ".join(f"{angle:9.5f}" for angle in (mean_anomaly, arg_periapsis, node, i))
    orbit = f"{number:05d}{'':15}{epoch} {angles}  {e:9.7f} {0.9856076686 / a**1.5:11.8f} {a:11.7f}"
    return f"{orbit:166}{f'({number})':>8} {name}\n"


def comet(code, name, perihelion, q, e, arg_periapsis, node, i, epoch=""):
    year, month, day = perihelion
    angles = "  ".join(f"{angle:8.4f}" for angle in (arg_periapsis, node, i))
    orbit = f"{code:12}  {year} {month:02} {day:7.4f} {q:9.6f}  {e:8.6f}  {angles}  {epoch}"
    return f"{orbit:102}{name}\n"


MPC_CERES = asteroid(1, "Ceres", 162.68631, 73.73161, 80.28698, 10.58862, 0.0775571, 2.7676569)
NEOWISE = comet(
    "    CK20F030", "C/2020 F3 (NEOWISE)", (2020, 7, 3.6813), 0.294707, 0.999191, 37.2744, 61.0112, 128.9373, "20200723"
)
