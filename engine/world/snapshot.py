"""What frame systems see: a copy of a world at one moment, safe to read on another thread."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

from gravwell.components.base.model import parameter_values
from gravwell.engine.astro.units import Units
from gravwell.engine.ecs.calls import call
from gravwell.engine.ecs.entities import Components, duplicate, duplicates, parts_of
from gravwell.engine.ecs.system import FrameSystem, System, key_of
from gravwell.engine.numerics.arrays import Floats, Floats32, Ints
from gravwell.engine.physics.events import ContactEvent
from gravwell.engine.physics.force import present_accelerations
from gravwell.engine.world.health import MONITOR
from gravwell.engine.world.info import SceneInfo
from gravwell.engine.world.registry import Registry
from gravwell.engine.world.world import World

Part = TypeVar("Part")


@dataclass(frozen=True)
class SystemInfo:
    key: str
    kind: type[System]
    parameters: dict[str, Any]
    """Including `enabled`."""
    seconds: float
    """Spent in it so far."""
    choice: str


@dataclass(frozen=True)
class Snapshot:
    """A copy of the world at one moment. Its arrays have a row for each body."""

    time: float
    """The simulated time."""
    ticks: int
    """How many have been run."""
    dt: float
    """The time in one tick."""
    G: float
    """The constant of gravitation."""
    c: float | None
    units: Units | None
    softening: float
    ids: Ints
    """(N,), rising."""
    positions: Floats
    """(N, 3)."""
    velocities: Floats
    """(N, 3)."""
    accelerations: Floats
    """(N, 3), as the integrator last had them."""
    masses: Floats
    """(N,)."""
    radii: Floats
    """(N,)."""
    kinds: NDArray[np.uint8]
    colors: Floats32
    """sRGB from 0 to 1; NaN where the user set none."""
    names: dict[int, str]
    """By id, for the bodies that have one."""
    components: Components
    """By type, then id: the types that frame systems ask for, and all of the selected body's."""
    events: tuple[ContactEvent, ...]
    """The latest, as in `world.events`."""
    warnings: tuple[str, ...]
    notes: tuple[str, ...]
    extras: dict[str, Any]
    """What systems `publish`."""
    systems: tuple[SystemInfo, ...]
    frame_systems: tuple[FrameSystem, ...]
    """Those that are switched on, in order: the objects themselves, for the main thread to run."""
    info: SceneInfo
    files: dict[str, bytes]
    sources: tuple[Path, ...]
    registry: Registry
    acting_G: float
    """G, or 0 while gravity is switched off."""
    other_accelerations: Floats | None
    """What forces besides gravity add. None unless it was evaluated, under Newton's law or without gravity."""

    def __len__(self) -> int:
        return len(self.ids)

    def row_of(self, body: int) -> int | None:
        """The row of the body with this id, or None if it is gone."""
        row = int(self.ids.searchsorted(body))
        return row if row < len(self.ids) and self.ids[row] == body else None

    def having(self, kind: type[Part]) -> Mapping[int, Part]:
        """One type of component, by id. The frame system must list the type in its `components`."""
        return self.components.get(kind, {})


def take_snapshot(
    world: World,
    selected: int | None = None,
    components: Iterable[type] = (),
    evaluate: bool = False,
    monitored: bool = True,
) -> Snapshot:
    """Accelerations are the integrator's last, unless `evaluate` has them brought up to date after an edit."""
    with world._context:
        columns, schedule = world.columns, world.schedule
        wanted = {*components, *(kind for system in schedule.frame_systems for kind in system.components)}
        copies: Components = {kind: _copies(world, kind) for kind in wanted}
        if selected is not None and selected in world:
            for component in parts_of(selected):
                copies.setdefault(type(component), {selected: duplicate(component)})
        extras: dict[str, Any] = {}
        for system in schedule:
            if system.enabled and (monitored or key_of(system) != MONITOR):
                extras |= call(world, system, system.publish)
        remote = columns.remote if all(system.takes_remote_arrays for system in schedule.frame_systems) else None

        def vectors(name: str) -> Floats:
            return cast(Floats, getattr(columns, name).copy() if remote is None else getattr(remote, name))

        return Snapshot(
            time=world.time,
            ticks=world.ticks,
            dt=world.dt,
            G=world.G,
            c=world.c,
            units=world.units,
            softening=schedule.softening,
            ids=columns.entity.copy(),
            positions=vectors("position"),
            velocities=vectors("velocity"),
            accelerations=present_accelerations(world).copy() if evaluate else vectors("acceleration"),
            masses=columns.mass.copy(),
            radii=columns.radius.copy(),
            kinds=columns.kind.copy(),
            colors=columns.color.copy(),
            names=dict(zip(world._entities.names.values(), world._entities.names, strict=True)),
            components=copies,
            events=tuple(world.events),
            warnings=tuple(world.warnings),
            notes=tuple(world.notes),
            extras=extras,
            systems=tuple(_describe(world, system) for system in schedule),
            frame_systems=tuple(schedule.frame_systems),
            info=world.info,
            files=world.files.copy(),
            sources=tuple(world.sources),
            registry=world.registry,
            acting_G=world.G if schedule.gravity else 0.0,
            other_accelerations=_besides_gravity(world) if evaluate else None,
        )


def _besides_gravity(world: World) -> Floats | None:
    columns, schedule = world.columns, world.schedule
    if schedule.gravity and not schedule.gravity.is_newtonian():
        return None
    return world.acceleration_at(world.time, columns.position, columns.velocity, using=schedule.other_forces)


def _copies(world: World, kind: type) -> Mapping[int, Any]:
    rows, places, _ = world.members(kind)
    if isinstance(places, slice) and kind in world._entities.tables:
        return duplicates(kind, world._entities.tables[kind])
    return {body: duplicate(world[body][kind]) for body in world.columns.entity[rows].tolist()}


def _describe(world: World, system: System) -> SystemInfo:
    values = parameter_values(system)
    choice = call(world, system, system.describe_choice) if system.enabled else ""
    return SystemInfo(key_of(system), type(system), values, world.schedule.seconds[id(system)], choice)
