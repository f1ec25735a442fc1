"""Bodies that are squeezed together bounce without end in a finite time. Such a jam is solved as one rigid group."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np

from gravwell.engine.numerics.arrays import Floats, Ints
from gravwell.engine.physics.contacts.impulses import displace, measure
from gravwell.engine.physics.contacts.search import ABSENT
from gravwell.engine.physics.contacts.wall import WallQueue
from gravwell.engine.physics.paths.segment import Segment

_MOST_PIVOTS = 32
_LIGHTEST = 1e-9  # of the mass that presses; a lighter body passes on the push just as well, but spoils the sums


class Jam(NamedTuple):
    rows: Ints
    normals: Floats
    """(K, n, 3): how fast each of its contacts opens as each body moves."""
    overlaps: Floats
    is_walled: bool


def find_jam(
    segment: Segment,
    reach: Floats,
    radius: Floats,
    partners: Mapping[int, Iterable[int]],
    walls: WallQueue,
    first: int,
    slack: float,
    s: float,
    most: float,
) -> Jam | None:
    """The bodies that have bounced off this one, or off those, and are still within `slack`; and the walls there."""
    places, rows = {first: 0}, [first]
    contacts: list[tuple[int, int | None, Floats, float]] = []
    for a in rows:
        for b in partners[a]:
            if places.get(b, len(rows)) > places[a] and reach[b] != ABSENT:
                found = measure(segment, reach, a, b, s)
                if found.overlap >= -slack:
                    if b not in places:
                        places[b] = len(rows)
                        rows.append(b)
                    contacts.append((places[a], places[b], np.array(found.normal), found.overlap))
        faces = walls.faces_within(slack, segment, a, radius.item(a), s)
        contacts += [(places[a], None, normal, -gap) for normal, gap in faces]
        if len(rows) > most:
            return None
    if len(contacts) < 2:
        return None
    normals = np.zeros((len(contacts), len(rows), 3))
    for opening, (a, other, normal, _) in zip(normals, contacts, strict=True):
        opening[a] = -normal
        if other is not None:
            opening[other] = normal
    is_walled = any(other is None for _, other, *_ in contacts)
    return Jam(np.array(rows), normals, np.array([overlap for *_, overlap in contacts]), is_walled)


def pressing_mass(mass: Floats, is_walled: bool) -> float:
    """The lighter jaw of the vice that these bodies could make."""
    felt = np.sort(mass[mass > 0])
    return float(felt[-1 if is_walled or len(felt) < 2 else -2]) if len(felt) else 1.0


def release(segment: Segment, jam: Jam, mass: Floats, restitution: float, s: float) -> tuple[Floats, float] | None:
    """Bounce it as `rebound` would. Returns how far each path shifts and the energy lost, or None if it is wedged."""
    mass, way = mass[jam.rows], np.sign(segment.span)
    weights = np.maximum(mass / pressing_mass(mass, jam.is_walled), _LIGHTEST)
    velocity = way * segment.take(jam.rows).states(s)[1]
    kicks = _least_change(jam.normals, weights, -np.einsum("kni,ni->k", jam.normals, velocity))
    moves = _least_change(jam.normals, weights, jam.overlaps)
    if kicks is None or moves is None:
        return None
    if mass.any() and not jam.is_walled:  # the lightest were given more weight than they have
        kicks, moves = (change - mass @ change / mass.sum() for change in (kicks, moves))
    lost = (1 - restitution**2) * float(mass @ np.square(kicks).sum(axis=1)) / 2
    kicks *= 1 + restitution
    displace(segment, jam.rows, s, moves, way * kicks)
    return (np.abs(moves) + np.abs(kicks * segment.span) * (1 - s)).sum(axis=1), lost


def _least_change(normals: Floats, weights: Floats, demands: Floats) -> Floats | None:
    """The least weighted change that opens each contact by its demand, or more (an active-set method).

    Unlike sweeps over the contacts, its work does not grow with the ratio of the masses.
    """
    scale = 1 / np.sqrt(weights)[:, None]
    matrix, allowed = (normals * scale).reshape(len(demands), -1), 1e-9 * np.abs(demands).max()
    is_active = demands > 0
    for _ in range(_MOST_PIVOTS + 2 * len(demands)):
        inverse = np.linalg.pinv(matrix[is_active], rtol=1e-12)
        change = inverse @ demands[is_active] * matrix.any(axis=0)  # so that rounding leaves a flat scene flat
        pushes, unmet = change @ inverse, demands - matrix @ change
        if pushes.min(initial=0) < 0:
            is_active[np.flatnonzero(is_active)[pushes.argmin()]] = False
        elif unmet[~is_active].max(initial=0) > allowed:
            is_active[np.where(is_active, -np.inf, unmet).argmax()] = True
        else:
            return np.asarray(change.reshape(-1, 3) * scale) if unmet.max() <= 1e3 * allowed else None
    return None
