"""Where any real body is at a date."""

import numpy as np

from gravwell.components.base.dimensions import LENGTH, SPEED
from gravwell.engine.astro.time_scales import J2000
from gravwell.engine.astro.units import Units, unit_size
from gravwell.engine.io.catalog.bodies import RealBody
from gravwell.engine.io.catalog.other_stars import system_at
from gravwell.engine.io.catalog.propagation import PLANETS
from gravwell.engine.io.catalog.stored import is_stored, planets_at, satellites_at, small_body_at
from gravwell.engine.io.formats.ephemeris import SUN
from gravwell.engine.numerics.arrays import Floats

_OWN_DATES = {"TRAPPIST-1": 2457257.93115525, "Shoemaker-Levy 9": 2449480.5}  # those of their published states


def own_date(body: RealBody) -> float:
    """The date that it has in a scene without one."""
    return _OWN_DATES.get(body.name) or _OWN_DATES.get(body.root.name, J2000)


def state_at(body: RealBody, date: float, units: Units) -> Floats:
    """(2, 3), from the barycentre of the solar system, or from the root of any other.

    Mars to Pluto are at their systems' barycentres, and their moons are placed from there as from their centres.
    """
    return np.asarray(_state(body, date) * [[unit_size("au", LENGTH, units)], [unit_size("au/day", SPEED, units)]])


def earth_moon_barycentre(earth: RealBody, date: float, units: Units) -> Floats:
    pair = [earth, *earth.satellites]
    return np.asarray(np.average([state_at(body, date, units) for body in pair], 0, [body.gm for body in pair]))


def _state(body: RealBody, date: float) -> Floats:
    parent = body.parent
    if body.name in PLANETS:
        return planets_at(date)[:, PLANETS.index(body.name)]
    if parent is None:
        return np.zeros((2, 3))
    if parent.name == SUN:
        return _state(parent, date) + small_body_at(body, date)
    if is_stored(parent.name):
        return _state(parent, date) + satellites_at(parent, date)[:, parent.satellites.index(body)]
    return system_at(body.root, date)[body]
