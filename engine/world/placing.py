"""Puts bodies on the orbits that Python code gives, each of whose elements may be an array."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from gravwell.components.base.quantities import in_numbers
from gravwell.engine.astro.center_of_mass import center_of_mass
from gravwell.engine.ecs.commands import listed
from gravwell.engine.errors import SceneError
from gravwell.engine.numerics.arrays import Floats, Ints
from gravwell.engine.world.mistakes import refuse_rebound_keys
from gravwell.engine.world.orbit_spec import NO_ATTRACTION, OrbitSpec, kepler_state

if TYPE_CHECKING:
    from gravwell.engine.world.world import World

_MOST_ROUNDS = 30  # for forces that depend on the speeds being sought
_ALTERNATIVES = (
    ("a", "q", "period"),
    ("arg_periapsis", "longitude_of_periapsis"),
    ("true_anomaly", "mean_anomaly", "mean_longitude"),
)


@dataclass(frozen=True)
class Plan:
    """Orbits that have been checked, but not yet taken."""

    spec: OrbitSpec
    primaries: Ints
    """Their rows."""
    state: Floats
    """(2, N, 3): positions, then velocities."""


def rows_of(world: "World", bodies: Any, what: str = "around") -> Ints:
    """Of a body or a group, or of a list of them, in that order."""
    rows: list[int] = []
    for body in listed(bodies):
        if isinstance(body, str) and body not in world and body in world.info.groups:
            first, last = world.info.groups[body]
            rows += range(*world.columns.entity.searchsorted([first, last + 1]))
        else:
            rows.append(world[body].row)
    if not 0 < len(rows) == len(set(rows)):
        raise SceneError(f"{what}: name at least one body, and each only once")
    return np.array(rows)


def barycentre(world: "World", rows: Ints) -> Floats:
    """(2, 3): position and velocity."""
    columns = world.columns
    return center_of_mass(columns.mass[rows], np.array([columns.position[rows], columns.velocity[rows]]))


def count_orbits(orbit: object) -> int | None:
    """How many its arrays describe, if it has any."""
    return next((len(value) for value in _elements(orbit).values() if np.ndim(value)), None)


def plan_orbits(world: "World", orbit: Mapping[str, Any], mass: Floats) -> Plan:
    """For bodies of these masses."""
    spec, around = _checked(world, orbit, len(mass)), orbit.get("around")
    try:
        primaries = np.empty(0, np.int64) if around is None else rows_of(world, around)
    except LookupError as error:
        raise SceneError(f"orbit: around: {error.args[0]}") from None
    mu = world.G * (world.columns.mass[primaries].sum() + mass)
    if not (spec.circular or mu.all()):
        raise SceneError(NO_ATTRACTION)
    return Plan(spec, primaries, kepler_state(spec, mu) + barycentre(world, primaries)[:, None])


def set_orbit(world: "World", entity: int, orbit: Mapping[str, Any]) -> None:
    body = world[entity]
    planned = plan_orbits(world, orbit, np.array([body.mass]))
    if body.row in planned.primaries:
        raise SceneError(f"{body.label} cannot orbit itself")
    if not np.isfinite(planned.state).all():
        raise SceneError("orbit: these numbers are too large or too small to work with")
    before = body.position, body.velocity
    body.position, body.velocity = planned.state[:, 0]
    try:
        set_circular_speeds(world, np.array([body.row]), planned)
    except Exception:
        body.position, body.velocity = before
        raise


def completed(changes: Mapping[str, Any], present: Mapping[str, Any]) -> dict[str, Any]:
    """With the present value of each element that the changes leave open."""
    kept = {key: present[key] for key in ("e", "i", "node")}
    kept |= {keys[0]: present[keys[0]] for keys in _ALTERNATIVES if changes.keys().isdisjoint(keys)}
    if changes.get("circular"):
        kept["e"] = 0.0
    e = np.asarray(changes.get("e", kept["e"]))
    if "a" in kept and e.dtype.kind in "fi" and not np.all((kept["a"] * (1 - e) > 0) & math.isfinite(kept["a"])):
        kept["q"] = present["q"]  # `a` cannot stay as an ellipse opens, or a hyperbola closes
        del kept["a"]
    return kept | dict(changes)


def set_circular_speeds(world: "World", rows: Ints, orbits: Plan) -> None:
    """From all the forces, for bodies that are in their places, if `circular` asks for it."""
    if not (orbits.spec.circular and len(rows)):
        return
    columns, centre = world.columns, barycentre(world, orbits.primaries)
    offset, forward = orbits.state - centre[:, None]
    forward /= np.linalg.norm(forward, axis=1)[:, None]
    for _ in range(_MOST_ROUNDS if any(force.uses_velocity for force in world.schedule.forces) else 1):
        before = columns.velocity.copy()
        pull = world.acceleration_at(world.time, columns.position, before)
        pull = pull[rows] - center_of_mass(columns.mass[orbits.primaries], pull[orbits.primaries])
        speed_squared = -(pull * offset).sum(axis=1)
        if not (speed_squared > 0).all():
            raise SceneError("circular: nothing pulls towards the centre; add the forces before the body")
        columns.assign("velocity", rows, centre[1] + forward * np.sqrt(speed_squared)[:, None])
        if np.abs(columns.velocity - before).max() <= 1e-15 * np.abs(before).max():
            break


def _elements(orbit: object) -> dict[str, Any]:
    if not isinstance(orbit, Mapping):
        raise SceneError(f"orbit: expected a dict such as {{'around': 'Sun', 'a': 1}}, not {type(orbit).__name__}")
    refuse_rebound_keys(orbit)
    return {key: value for key, value in orbit.items() if key != "around"}


def _checked(world: "World", orbit: Mapping[str, Any], count: int) -> OrbitSpec:
    """The first orbit speaks for the keys, and the first that is out of bounds for the numbers."""
    given = in_numbers(OrbitSpec, _elements(orbit), world._entities.convert)
    arrays = {key: np.asarray(value) for key, value in given.items() if np.ndim(value)}
    for key, array in arrays.items():
        if array.shape != (count,) or array.dtype.kind not in "fiu":
            raise SceneError(f"orbit: {key} needs one number, or one for each of the {count:,} bodies")

    def one(row: int) -> OrbitSpec:
        values: dict[str, Any] = given | {
            key: array.item(row) if count else float(key != "e") for key, array in arrays.items()
        }
        try:
            return OrbitSpec(around=() if orbit.get("around") is None else ("",), **values)
        except SceneError as error:
            cause = str(error).removeprefix("OrbitSpec").lstrip(".: ")
            raise SceneError(f"orbit{f' {row}' * bool(arrays)}: {cause}") from None

    spec = one(0).model_copy(update={key: array.astype(float) for key, array in arrays.items()})
    if arrays:
        with np.errstate(all="ignore"):
            e, size = np.asarray(spec.e), spec.q if spec.a is None else spec.a * (1 - spec.e)
            size = np.multiply(np.asarray(spec.period), e < 1) if size is None else size
            is_fine = (
                np.isfinite(list(arrays.values())).all(axis=0) & (e >= 0) & (size > 0) & ~(spec.circular & (e > 0))
            )
        for row in np.flatnonzero(~is_fine)[:1]:
            one(row)
    return spec.without_longitudes()
