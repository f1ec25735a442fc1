"""States at any date, carried from the nearest that `scripts/store_states.py` has stored. In au and days."""

import functools

import numpy as np

from gravwell.engine.astro.dates import format_epoch, parse_epoch
from gravwell.engine.errors import SceneError
from gravwell.engine.io.catalog.bodies import RealBody
from gravwell.engine.io.catalog.propagation import carry_planets, carry_satellites
from gravwell.engine.io.catalog.rows import TABLES
from gravwell.engine.io.formats.ephemeris import SAME_DATE, SUN
from gravwell.engine.numerics.arrays import Floats

STATES = TABLES / "states.npz"
"""A table for the planets, for each host's satellites and for each small body: a date and then the states, a row."""
_MOST_YEARS, _MOST_YEARS_FOR_SATELLITES = 10_000, 500  # a few minutes of integration


@functools.lru_cache(maxsize=64)
def planets_at(date: float) -> Floats:
    """(2, 11, 3), from the barycentre of the solar system."""
    start, state = _nearest(SUN, date, _MOST_YEARS, "the planets")
    return carry_planets(state, start, date)


@functools.lru_cache(maxsize=64)
def satellites_at(host: RealBody, date: float) -> Floats:
    """(2, N, 3), from the centre of the host."""
    start, state = _nearest(host.name, date, _MOST_YEARS_FOR_SATELLITES, f"the satellites of {host.name}")
    return carry_satellites(host, state, planets_at(start) if host.parent else None, start, date)


@functools.lru_cache(maxsize=256)
def small_body_at(body: RealBody, date: float) -> Floats:
    """(2, 3), from the Sun."""
    first, last = body.row["first"], body.row["last"]
    if (first and date < parse_epoch(first)) or (last and date > parse_epoch(last)):
        raise SceneError(
            f"{body.name} has a place only from {first}{last and f' to {last}'}, and not on {format_epoch(date)}"
        )
    start, state = _nearest(body.name, date, _MOST_YEARS, body.name)
    planets = planets_at(start)
    everyone = carry_planets(np.concatenate([planets, planets[:, :1] + state], axis=1), start, date)
    return np.asarray(everyone[:, -1] - everyone[:, 0])


def is_stored(name: str) -> bool:
    return name in _tables()


def _nearest(name: str, date: float, most_years: float, what: str) -> tuple[float, Floats]:
    table = _tables()[name]
    row = table[np.abs(table[:, 0] - date).argmin()]
    if abs(row[0] - date) > 365.25 * most_years:
        raise SceneError(
            f"carrying {what} to {format_epoch(date)} would take too long, "
            f"being over {most_years:,} years from {format_epoch(row[0])}"
        )
    return date if abs(row[0] - date) < SAME_DATE else float(row[0]), row[1:].reshape(2, -1, 3)


@functools.cache
def _tables() -> dict[str, Floats]:
    with np.load(STATES) as tables:
        return dict(tables)
