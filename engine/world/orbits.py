"""The elements of many bodies, at one time or at many."""

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from gravwell.engine.astro.elements import Orbits, dominant_primary_over_time, orbits_from_states
from gravwell.engine.astro.primaries import dominant_primaries
from gravwell.engine.errors import SceneError
from gravwell.engine.numerics.arrays import Floats, Ints

if TYPE_CHECKING:
    from gravwell.engine.world.world import World

_FEW = 32
_MOST_NAMED = 16


class States(NamedTuple):
    """N bodies at T times. NaN stands for one that does not exist."""

    ids: Ints
    vectors: Floats
    """(T, N, 6): positions and velocities."""
    masses: Floats
    names: dict[str, int]
    G: float


def states_of(world: "World") -> States:
    columns = world.columns
    vectors = np.hstack([columns.position, columns.velocity])
    return States(columns.entity, vectors[None], columns.mass[None], world._entities.names, world.G)


@np.errstate(all="ignore")
def orbits_of(states: States, rows: Ints, around: Ints | None, jacobi: bool = False) -> Orbits:
    """(T, rows), about the barycentre of the rows in `around`, of all earlier rows, or else each one's primary."""
    vectors, masses = states.vectors, states.masses
    if jacobi:
        if around is not None:
            raise SceneError("give `around` or `jacobi`, but not both")
        weights = np.nan_to_num(masses)
        inner = np.cumsum(weights, axis=1)[:, rows - 1] * (rows > 0)
        centre = np.cumsum(weights[..., None] * np.nan_to_num(vectors), axis=1)[:, rows - 1] / inner[..., None]
        inner, labels = np.where(inner > 0, inner, np.nan), np.array("earlier bodies", object)
    elif around is not None:
        inner = np.where(np.isin(rows, around), np.nan, np.nansum(masses[:, around], axis=1, keepdims=True))
        centre, labels = (
            barycentres(states, around)[:, None],
            np.array(label_of(states.names, states.ids[around]), object),
        )
    else:
        primaries, times = primaries_of(states, rows), np.arange(len(masses))[:, None]
        inner, centre = np.where(primaries < 0, np.nan, masses[times, primaries]), vectors[times, primaries]
        used, places = np.unique(primaries, return_inverse=True)
        labels = np.array(labels_of(states.names, states.ids[used]), object)[places.reshape(primaries.shape)]
    relative = vectors[:, rows] - centre
    return orbits_from_states(relative[..., :3], relative[..., 3:], states.G * (inner + masses[:, rows]), labels)


@np.errstate(all="ignore")
def barycentres(states: States, rows: Ints) -> Floats:
    """(T, 6). Test particles alone weigh equally."""
    masses = states.masses[:, rows]
    weights = np.where(np.nansum(masses, axis=1, keepdims=True) > 0, np.nan_to_num(masses), ~np.isnan(masses))
    weights /= weights.sum(axis=1, keepdims=True)
    return np.asarray((weights[..., None] * np.nan_to_num(states.vectors[:, rows])).sum(axis=1))


def primaries_of(states: States, rows: Ints) -> Ints:
    """(T, rows): the row of the body that dominates each one's motion, or -1."""
    positions, velocities, masses = states.vectors[..., :3], states.vectors[..., 3:], states.masses
    found = np.full((len(masses), len(rows)), -1)
    if len(rows) <= _FEW:
        for place, row in enumerate(rows.tolist()):
            found[:, place] = dominant_primary_over_time(row, positions, velocities, masses, states.G)
        return found
    for time, exists in enumerate(~np.isnan(masses)):
        present, wanted = np.flatnonzero(exists), exists[rows]
        state = positions[time, present], velocities[time, present], masses[time, present]
        primaries = dominant_primaries(present.searchsorted(rows[wanted]), *state, states.G)
        found[time, wanted] = np.where(primaries < 0, -1, present[primaries])
    return found


def taken(orbits: Orbits, take: Callable[[np.ndarray], np.ndarray]) -> Orbits:
    return Orbits(**{name: take(array) for name, array in vars(orbits).items()})


def labels_of(names: dict[str, int], ids: Ints) -> list[str]:
    """Each one's name, or `#` and its id."""
    name_of = {entity: name for name, entity in names.items()}
    return [name_of.get(entity, f"#{entity}") for entity in ids.tolist()]


def label_of(names: dict[str, int], ids: Ints) -> str:
    """Of their barycentre."""
    return f"{len(ids):,} bodies" if len(ids) > _MOST_NAMED else " and ".join(labels_of(names, ids))
