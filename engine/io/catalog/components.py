"""The components that a real body has."""

import math
from typing import get_args

import numpy as np

from gravwell.components import BlackHole, Comet, Component, Looks, Rings, Spin, Temperature
from gravwell.components.base.dimensions import LENGTH
from gravwell.components.looks import RealWorld
from gravwell.engine.astro.time_scales import J2000
from gravwell.engine.astro.units import Units, unit_size
from gravwell.engine.io.catalog.axes import axes_at, bulge_of, spin_period, spin_with
from gravwell.engine.io.catalog.bodies import RealBody
from gravwell.engine.io.catalog.places import state_at
from gravwell.engine.io.catalog.propagation import UNITS
from gravwell.engine.io.catalog.rows import TABLES, read_rows
from gravwell.engine.numerics.arrays import Floats


def components_of(body: RealBody, units: Units) -> list[Component]:
    """As at J2000. `spin_of` gives the spin for another date."""
    hole = BlackHole(disk=False) if body.kind == "black_hole" else None
    comet = Comet() if body.category == "comet" else None
    temperature = Temperature(kelvin=body.temperature) if body.temperature else None
    parts = spin_of(body, units), bulge_of(body, units), _rings(body, units), hole, comet, _looks(body), temperature
    return [part for part in parts if part is not None]


def spin_of(
    body: RealBody, units: Units, date: float = J2000, time: float = 0.0, *, in_true_place: bool = False
) -> Spin | None:
    """Turned as on `date` when the simulated time is `time`. In its true place, a locked body faces its parent."""
    if not (body.spin_row or body.is_locked):
        return None
    days = spin_period(body) if body.spin_row else body.row.number("period")
    if not (in_true_place and body.is_locked) or body.name == "Moon":
        axes = axes_at(body, date) if body.spin_row else np.eye(3)
    elif body.spin_row:  # its pole and meridian keep the small offsets from its orbit that they had at J2000
        axes = _facing_parent(body, date) @ _facing_parent(body, J2000).T @ axes_at(body, J2000)
    else:
        axes = _facing_parent(body, date)
    return spin_with(body, axes, days, units, time)


def _facing_parent(body: RealBody, date: float) -> Floats:
    """Axes that turn evenly with the orbit: x points to where the parent is on average."""
    position, velocity = state_at(body, date, UNITS) - state_at(body.ancestors[0], date, UNITS)
    outward, pole = position / np.linalg.norm(position), np.cross(position, velocity)
    pole /= np.linalg.norm(pole)
    ahead = 2 * (outward @ velocity) / np.linalg.norm(velocity)  # the equation of the centre, 2 e sin M
    meridian = math.sin(ahead) * np.cross(pole, outward) - math.cos(ahead) * outward
    return np.transpose([meridian, np.cross(pole, meridian), pole])


def _looks(body: RealBody) -> Looks | None:
    return next((Looks(like=world) for world in get_args(RealWorld) if world == body.name), None)


def _rings(body: RealBody, units: Units) -> Rings | None:
    km, rows = unit_size("km", LENGTH, units), read_rows(TABLES / "rings.csv")
    bands = [
        (row.number("inner") * km, row.number("outer") * km, row.number("depth"))
        for row in rows
        if row["planet"] == body.name
    ]
    return Rings(inner=bands[0][0], outer=bands[-1][1], bands=tuple(bands)) if bands else None
