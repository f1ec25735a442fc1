"""Catches wrong names and units that would pass unnoticed, above all those that people bring from REBOUND."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, NoReturn

import numpy as np

from gravwell.engine.astro.radians import look_like_radians
from gravwell.engine.errors import SceneError
from gravwell.engine.numerics.arrays import Floats, Ints

if TYPE_CHECKING:
    from gravwell.engine.world.world import World

_ANGLES = {
    "inc": "i",
    "Omega": "node",
    "omega": "arg_periapsis",
    "pomega": "longitude_of_periapsis",
    "f": "true_anomaly",
    "M": "mean_anomaly",
    "l": "mean_longitude",
}
_OTHERS = {"P": "period", "primary": "around"}
_OUTWEIGHS = 1e9  # times its primary: the Sun may go round the Earth


class _WrongName:
    """An attribute that a world does not have. Assigning it would otherwise do nothing, and say nothing."""

    def __init__(self, ours: str) -> None:
        self._ours = ours

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, world: object, owner: type | None = None) -> NoReturn:
        raise AttributeError(f"a World has no `{self._name}`: use {self._ours}")

    def __set__(self, world: object, value: object) -> NoReturn:
        self.__get__(world)


class WrongNamesMixin:
    if not TYPE_CHECKING:
        position, velocity, mass, radius = map(_WrongName, ("`positions`", "`velocities`", "`masses`", "`radii`"))
        t, integrate, add, move_to_com = map(_WrongName, ("`time`", "`run`", "`spawn`", "`recenter`"))
        particles = _WrongName("`world[name]`, or `list(world)`")
        integrator = _WrongName('`system("integration").method`')
        softening = _WrongName('`system("gravity").softening`')
        collision_resolve = _WrongName('`system("collision").mode`')
        additional_forces = _WrongName("`add_system`, with a Force")
        exit_max_distance = _WrongName("`run(stop=...)`, or the system `boundary`")


def refuse_rebound_keys(orbit: Mapping[str, Any]) -> None:
    for key in orbit:
        if key in _ANGLES:
            raise SceneError(f"orbit: `{key}` is `{_ANGLES[key]}` here, in degrees or with a unit, as in '0.1 rad'")
        if key in _OTHERS:
            raise SceneError(f"orbit: `{key}` is `{_OTHERS[key]}` here")


def warn_of_units(world: "World", orbit: Mapping[str, Any], primaries: Ints, new: Mapping[str, Floats]) -> None:
    """For bodies that have been given this orbit. `new` has their columns."""
    for key in _ANGLES.values():
        angles = np.asarray(orbit.get(key, ""))
        if angles.dtype.kind == "f" and (key != "i" or angles.size == 1) and look_like_radians(angles):
            world.warn(f"orbit: `{key}` looks like radians, but is read as degrees: convert it with np.degrees")
    if not len(primaries):
        return
    columns, primary = world.columns, world[world.columns.entity.item(primaries[0])].label
    central, heaviest = columns.mass[primaries].sum(), new["mass"].max(initial=0)
    if heaviest > _OUTWEIGHS * central > 0:
        ratio = f"{heaviest / central:.0e} times the mass of {primary}"
        world.warn(f"a new body has {ratio}, which it orbits: if that is the wrong unit, write it as '6e24 kg'")
    distance = np.linalg.norm(new["position"] - columns.position[primaries[0]], axis=1)
    if len(primaries) == 1 and (distance < np.maximum(new["radius"], columns.radius[primaries[0]])).any():
        world.warn(
            f"a new body overlaps {primary}, which it orbits: if a length has the wrong unit, write it as '9 km'"
        )
