"""Other stars' planets and the stars round Sagittarius A*, on the Kepler orbits of their tables. In au and days."""

import functools
import math

import numpy as np

from gravwell.engine.astro.elements import plane_axes, state_from_elements, true_from_mean
from gravwell.engine.io.catalog.bodies import RealBody, real_bodies
from gravwell.engine.io.catalog.propagation import UNITS
from gravwell.engine.numerics.arrays import Floats


@functools.lru_cache(maxsize=64)
def system_at(root: RealBody, date: float) -> dict[RealBody, Floats]:
    """Each member's state, (2, 3), from the root."""
    members = [body for body in real_bodies().values() if root in body.ancestors]
    if root.kind == "black_hole":
        return {root: np.zeros((2, 3))} | {star: _round_black_hole(star, root, date) for star in members}
    return _hierarchy(root, members, date)


def _hierarchy(root: RealBody, members: list[RealBody], date: float) -> dict[RealBody, Floats]:
    """Jacobi orbits. The planets' mean plane is xy, and we look from the side of +x."""
    states = {body: np.zeros((2, 3)) for body in (root, *members)}
    families = {body: [body] for body in states}
    planets = [body.row for body in members if body.category == "exoplanet"]
    tilts = [row.number("i") for row in planets if row["i"]] or [90.0]
    i, node = float(np.median(tilts)), next((row.number("node") for row in planets if row["node"]), 0.0)
    normals = []
    for body in sorted(members, key=lambda body: body.row.number("period")):
        row, inner, outer = body.row, families[body.ancestors[0]], families[body]
        mu, e = UNITS.G * sum(member.mass_in(UNITS) for member in (*inner, *outer)), row.number("e")
        q = math.cbrt(mu * (row.number("period") / math.tau) ** 2) * (1 - e)
        angles = row.number("i", i), row.number("node", node), row.number("arg_periapsis")
        orbit = np.array(state_from_elements(mu, q, e, *angles, true_from_mean(_mean_anomaly(body, date), e)))
        shift = _barycentre(inner, states) + orbit - _barycentre(outer, states)
        states |= {member: states[member] + shift for member in outer}
        families |= dict.fromkeys(inner + outer, inner + outer)
        if body.category == "exoplanet":
            normals.append(np.cross(*plane_axes(np.array(angles[0]), np.array(angles[1]), np.array(0.0))))
    z = np.sum(normals, axis=0)
    y = np.cross(z, [0, 0, 1])  # on the sky, z points at us
    turn = np.array([axis / np.linalg.norm(axis) for axis in (np.cross(y, z), y, z)])
    return {body: state @ turn.T for body, state in states.items()}


def _mean_anomaly(body: RealBody, date: float) -> float:
    """One that is made up is the same at any date, so that planets in resonance keep clear of each other."""
    row = body.row
    if row["periapsis"]:
        return 360 * (date - row.number("periapsis")) / row.number("period")
    if not row["transit"]:
        return row.number("mean_anomaly")
    e, true = row.number("e"), math.radians(90 - row.number("arg_periapsis"))
    eccentric = math.atan2(math.sqrt(1 - e * e) * math.sin(true), e + math.cos(true))
    at_transit = math.degrees(eccentric - e * math.sin(eccentric))
    return at_transit + 360 * (date - row.number("transit")) / row.number("period")


def _barycentre(family: list[RealBody], states: dict[RealBody, Floats]) -> Floats:
    return np.asarray(np.average([states[body] for body in family], axis=0, weights=[body.gm for body in family]))


def _round_black_hole(star: RealBody, hole: RealBody, date: float) -> Floats:
    """x is east, y north and z away from us. The periapsis turns, and the period holds, under relativity."""
    row, mu, c = star.row, UNITS.G * hole.mass_in(UNITS), UNITS.c
    a, e, mean = math.cbrt(mu * (row.number("period") / math.tau) ** 2), row.number("e"), _mean_anomaly(star, date)
    periapsis = row.number("arg_periapsis") + 3 * mu / (c * c * a * (1 - e * e)) * mean
    elements = a * (1 - e), e, row.number("i"), row.number("node"), periapsis, true_from_mean(mean, e)
    position, velocity = state_from_elements(mu, *elements)
    # The first post-Newtonian terms of the energy, in harmonic coordinates, come out of the speed.
    v2, depth = velocity @ velocity, mu / np.linalg.norm(position)
    excess = (3 / 8 * v2 * v2 + 1.5 * v2 * depth + depth * depth / 2) / (c * c)
    return np.array([position, velocity * math.sqrt(1 - 2 * excess / v2)])[:, [1, 0, 2]]
