"""Worlds and recordings as data frames, and as tables in a notebook."""

from typing import Any

import numpy as np

from gravwell.components.base.dimensions import TIME
from gravwell.engine.astro.elements import Orbits
from gravwell.engine.astro.units import Units, describe
from gravwell.engine.io.formats.table_writer import BODY_COLUMNS, body_values
from gravwell.engine.io.notebook.optional import require
from gravwell.engine.world.markup import ELEMENT_COLUMNS, table, unit_of, with_unit
from gravwell.engine.world.orbits import States, labels_of, orbits_of, states_of
from gravwell.engine.world.recording import Recording
from gravwell.engine.world.world import World

DIMENSIONS = {"time": TIME} | BODY_COLUMNS | {"id": None} | ELEMENT_COLUMNS
_FIRST, _LAST = 15, 5  # rows of a long table
_SHOWN_ELEMENTS = "around", "a", "e", "i"


def world_frame(world: World, orbits: Orbits | None) -> Any:
    values = body_values(world.names, world.masses, world.positions, world.velocities, world.radii)
    values["id"] = world.entities
    return _frame(values | {name: getattr(orbits, name) for name in ELEMENT_COLUMNS if orbits}, world.units)


def recording_frame(path: Recording, orbits: Orbits | None) -> Any:
    """Bodies have rows only while they exist."""
    time, body = exists = np.nonzero(~np.isnan(path.masses))
    name_of = {entity: name for name, entity in path.names.items()}
    names: Any = np.array([name_of.get(entity) for entity in path.ids.tolist()], object)[body]
    state = path.masses[exists], path.positions[exists], path.velocities[exists], path.radii[exists]
    values = {"time": path.times[time]} | body_values(names, *state) | {"id": path.ids[body]}
    return _frame(values | {name: getattr(orbits, name)[exists] for name in ELEMENT_COLUMNS if orbits}, path.units)


def world_table(world: World) -> str:
    columns, rows = world.columns, _shown(len(world))
    values = {"mass": columns.mass[rows], "radius": columns.radius[rows]}
    values |= zip(
        ("x", "y", "z", "vx", "vy", "vz"), [*columns.position[rows].T, *columns.velocity[rows].T], strict=True
    )
    caption = f"{world.info.name or 'World'}: {_counted(len(world))} at t = {world.describe_time()}"
    return _table(caption, states_of(world), rows, values, len(world), world.units)


def recording_table(path: Recording) -> str:
    if not len(path.times):
        return table(describe_recording(path), (), ())
    places, last = _shown(len(path.ids)), last_states(path)
    exists = ~np.isnan(path.masses[:, places])
    ends = path.times[exists.argmax(axis=0)], path.times[::-1][exists[::-1].argmax(axis=0)]
    values = {with_unit(name, TIME, path.units): times for name, times in zip(("from", "until"), ends, strict=True)}
    values |= {"mass": path.masses[-1, places], **dict(zip("xyz", path.positions[-1, places].T, strict=True))}
    caption = f"{describe_recording(path)}. At the last:"
    return _table(caption, last, last.ids.searchsorted(path.ids[places]), values, len(path.ids), path.units)


def last_states(path: Recording) -> States:
    return path.states._replace(vectors=path.states.vectors[-1:], masses=path.states.masses[-1:])


def describe_recording(path: Recording) -> str:
    ends = " to ".join(describe(time, TIME, path.units) for time in (*path.times[:1], *path.times[1:][-1:]))
    return f"Recording of {_counted(len(path.ids))} at {len(path.times):,} times{ends and ', t = '}{ends}"


def _frame(values: dict[str, Any], units: Units | None) -> Any:
    frame = require("pandas").DataFrame(values)
    frame.attrs["units"] = {name: unit for name in values if (unit := unit_of(DIMENSIONS[name], units))}
    return frame


def _table(caption: str, states: States, rows: Any, values: dict[str, Any], count: int, units: Units | None) -> str:
    orbits = orbits_of(states, rows, None)
    values = {"name": labels_of(states.names, states.ids[rows])} | values
    values |= {name: getattr(orbits, name)[0] for name in _SHOWN_ELEMENTS}
    lines = list(zip(*values.values(), strict=True))
    lines[_FIRST:_FIRST] = [("…",) * len(values)] * (count > len(rows))
    return table(caption, [with_unit(name, DIMENSIONS.get(name), units) for name in values], lines)


def _shown(count: int) -> Any:
    return np.r_[:_FIRST, count - _LAST : count] if count > _FIRST + _LAST else np.arange(count)


def _counted(bodies: int) -> str:
    return "1 body" if bodies == 1 else f"{bodies:,} bodies"
