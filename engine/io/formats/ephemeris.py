"""What every importer of dated states gives: bodies on the axes of the J2000 ecliptic, in km and seconds."""

import math
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from gravwell.engine.numerics.arrays import Floats

SUN = "Sun"
BARYCENTRE = "Solar System Barycenter"
KM_PER_AU = 149597870.7
SECONDS_PER_DAY = 86400.0
GM_SUN = 132712440041.279419  # km^3/s^2, DE440
SAME_DATE = 1e-8  # days: Julian dates are printed to about this


@dataclass(frozen=True)
class Ephemeris:
    path: Path
    centre: str
    names: list[str]
    lines: list[int]
    dates: Floats  # Julian dates, TDB
    positions: Floats
    velocities: Floats
    epoch: float | None = None
    """The date for a scene without one, if not the first row's."""
    gm: float | None = None
    radius: float = 0.0
    moon_of: int | None = None
    """The number of its planet, from 3 for the Earth to 9 for Pluto."""
    doubts: dict[str, str] = field(default_factory=dict)
    """What is wrong with the file's `mass` or `radius`, which matters unless the entry gives its own."""
    notes: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


def _turn_axes(axis: int, arcseconds: float) -> Floats:
    """The matrix that gives a vector's components on axes turned about this one."""
    angle = math.radians(arcseconds / 3600)
    first, second = (axis + 1) % 3, (axis + 2) % 3
    matrix = np.eye(3)
    matrix[first, first] = matrix[second, second] = math.cos(angle)
    matrix[first, second], matrix[second, first] = math.sin(angle), -math.sin(angle)
    return matrix


_FROM_ICRF = _turn_axes(0, 84381.448)
# IAU 1976 precession from B1950 to J2000, after the FK4 equinox correction of 0.525 arcseconds.
_FROM_FK4 = (
    _FROM_ICRF
    @ _turn_axes(2, -1153.04066200330)
    @ _turn_axes(1, 1002.26108439117)
    @ _turn_axes(2, -1152.84248596724)
    @ _turn_axes(2, -0.525)
)

# To the J2000 ecliptic, from each (equinox, plane).
ROTATIONS = {
    ("J2000", "ecliptic"): np.eye(3),
    ("J2000", "equator"): _FROM_ICRF,
    ("B1950", "ecliptic"): _FROM_FK4 @ _turn_axes(0, -84404.8362512),
    ("B1950", "equator"): _FROM_FK4,
}
