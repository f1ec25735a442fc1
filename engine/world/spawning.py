"""Checks the values of new bodies, and gives them what their kind implies."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from gravwell.components import BlackHole, Name
from gravwell.components.base.component import Component, check_rows, per_body
from gravwell.components.base.dimensions import LENGTH, MASS, SPEED
from gravwell.components.base.handle import Handle
from gravwell.components.base.quantities import take_units
from gravwell.components.render import color_values, kind_code
from gravwell.engine.astro.units import quantity
from gravwell.engine.ecs.entities import name_taken
from gravwell.engine.errors import SceneError
from gravwell.engine.limits import check_body_count
from gravwell.engine.numerics.arrays import Ints
from gravwell.engine.physics.columns import LAYOUT, checked
from gravwell.engine.world.black_holes import HOLE, complete_holes
from gravwell.engine.world.mistakes import warn_of_units
from gravwell.engine.world.needed_systems import add_needed_systems
from gravwell.engine.world.placing import count_orbits, plan_orbits, set_circular_speeds
from gravwell.engine.world.renaming import follow_renames

if TYPE_CHECKING:
    from gravwell.engine.world.world import World

_DIMENSIONS = {"position": LENGTH, "velocity": SPEED, "mass": MASS, "radius": LENGTH}


def spawn(
    world: "World",
    count: int,
    components: Sequence[object],
    given: dict[str, Any],
    names: Sequence[str | None] | None,
    orbit: Mapping[str, Any] | None = None,
) -> Ints:
    """Nothing is created unless all of it is valid."""
    check_body_count(len(world) + count)
    plain = []
    for component in components:
        _check_component(world, component, count)
        if isinstance(component, Name):
            names = [component.value] * count
        elif not isinstance(component, Handle):
            plain.append(component)
    given = {key: in_units(world, key, value) for key, value in given.items() if value is not None}
    values = _column_values(count, components, given)
    if orbit is not None and given.keys() & {"position", "velocity"}:
        raise SceneError("give `orbit`, or `position` and `velocity`, but not both")
    if plan := None if orbit is None else plan_orbits(world, orbit, values["mass"]):
        for column, vectors in zip(("position", "velocity"), plan.state, strict=True):
            values[column] = checked(column, vectors, (count, 3))
    if names is not None:
        names = _checked_names(world, names, count)
    hole = next((component for component in plain if isinstance(component, BlackHole)), None)
    if hole is not None:
        values["kind"] = np.full(count, HOLE)
    for row in np.flatnonzero((values["kind"] == HOLE) & np.equal(hole.horizon if hole else 0, 0)):
        BlackHole().default_horizon(values["mass"][row], values["radius"][row], world.G, world.c)

    entities = world._entities.create(count, values)
    if names is not None:
        world._entities.name_all(entities, names)
    for component in {type(component): component for component in plain}.values():
        world._entities.attach_to_new(entities, component)
    if len(holes := entities[values["kind"] == HOLE]):
        if hole is None:
            world._entities.attach_to_new(holes, BlackHole())
        complete_holes(world, holes)
    add_needed_systems(world, [type(component) for component in plain])
    try:
        if plan:
            set_circular_speeds(world, np.arange(len(world) - count, len(world)), plan)
    except Exception:
        world.remove(entities)
        raise
    if plan and orbit:
        new = {column: getattr(world.columns, column)[len(world) - count :] for column in _DIMENSIONS}
        warn_of_units(world, orbit, plan.primaries, new)
    return entities


def in_units(world: "World", column: str, value: Any) -> Any:
    """With texts such as `2 Mearth` turned into numbers."""
    if column not in _DIMENSIONS:
        return value
    if isinstance(value, list | tuple) and any(isinstance(part, str) for part in value):
        return [in_units(world, column, part) for part in value]
    return quantity(value, _DIMENSIONS[column], world.units) if isinstance(value, str) else value


def count_rows(world: "World", components: Sequence[object], given: dict[str, Any], orbit: object) -> int:
    """How many bodies some arrays describe. Values without a row for each body are shared by all."""
    handled = (item for handle in components if isinstance(handle, Handle) for item in handle.values().items())
    for column, value in (*given.items(), *handled):
        if not isinstance(value, str) and np.ndim(value) > np.ndim(LAYOUT[column].blank):
            return len(value)
    for component in (component for component in components if isinstance(component, Component)):
        take_units(component, world._entities.convert)
        for array in per_body(component).values():
            return len(array)
    if orbit is not None and (count := count_orbits(orbit)) is not None:
        return count
    raise SceneError("spawn_many needs at least one array with a row for each body")


def add_component(world: "World", entity: int, component: object) -> None:
    _check_component(world, component, 1)
    if isinstance(component, BlackHole) and not component.horizon:
        body = world[entity]
        component.default_horizon(body.mass, body.radius, world.G, world.c)
    old_name = world[entity].name if isinstance(component, Name) else None
    world._entities.attach(entity, component)
    if old_name:
        follow_renames(world, {old_name: entity})
    complete_holes(world, np.array([entity]))
    add_needed_systems(world, [type(component)])


def _column_values(count: int, components: Sequence[object], given: dict[str, Any]) -> dict[str, Any]:
    values = {column: blank for column, (_, blank) in LAYOUT.items()}
    for handle in components:
        if isinstance(handle, Handle):
            values |= handle.values()
    values |= given
    if isinstance(values["kind"], str):
        values["kind"] = kind_code(values["kind"])
    elif np.asarray(values["kind"]).dtype.kind == "U":
        values["kind"] = list(map(kind_code, values["kind"]))
    if "color" in given and np.ndim(given["color"]) < 2:
        values["color"] = color_values(given["color"])
    return {
        column: checked(column, value, (count, *np.shape(LAYOUT[column].blank))) for column, value in values.items()
    }


def _check_component(world: "World", component: object, count: int) -> None:
    if isinstance(component, Component):
        take_units(component, world._entities.convert)
        check_rows(component, count)
    if isinstance(component, type):
        raise SceneError(f"a component must be an instance: write {component.__name__}()")
    if type(component) in (str, int, float, tuple, list, dict, np.ndarray):
        raise SceneError(f"a {type(component).__name__} is no component: give values by keyword, as in `mass=1`")


def _checked_names(world: "World", given: Sequence[str | None], count: int) -> list[str | None]:
    names = [None if name is None else str(name) for name in ([given] if isinstance(given, str) else given)]
    if len(names) != count:
        raise SceneError(f"there are {len(names)} names for {count} bodies")
    seen: set[str] = set()
    for name in filter(None, names):
        if name in seen or name in world._entities.names:
            raise name_taken(name)
        seen.add(name)
    return names
