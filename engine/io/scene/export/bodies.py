"""The `bodies` of an exported scene: each spelt out, but for crowds, which go into tables."""

import itertools
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any, Protocol, runtime_checkable

import numpy as np

from gravwell.components import BlackHole, Expiry, Spin, Trail
from gravwell.components.heat import Heat
from gravwell.components.render import KINDS
from gravwell.engine.astro.rotation import meridian_at
from gravwell.engine.astro.units import Units
from gravwell.engine.ecs.system import System, scene_name
from gravwell.engine.io.formats.table_writer import BODY_COLUMNS, TableWriter, body_values
from gravwell.engine.io.output import replacing
from gravwell.engine.io.scene.export.destination import Destination
from gravwell.engine.numerics.arrays import Floats, Ints
from gravwell.engine.world.world import World

_LONG_RUN = 2000  # this many alike bodies in a row go into a table beside the scene
_LONGEST_LISTED = 5000  # of bodies that are alike but for their spins: in a longer run, those that spin go last


@runtime_checkable
class Emitting(Protocol):
    """A system that removes the bodies that it has made, once they reach an age."""

    ids: Ints
    births: Floats
    lifetime: float | None


class BodyWriter:
    def __init__(self, destination: Destination, units: Units | None) -> None:
        self.destination, self.world, self.path, self.units = destination, destination.world, destination.path, units
        self.names = self.world.names
        self.keys = {kind: key for key, kind in self.world.registry.components.items()}
        self.expiries = _expiries(self.world)

    def entries(self) -> Iterator[dict[str, Any]]:
        components = self._components()
        kinds = [KINDS[code] for code in self.world.columns.kind.tolist()]
        for row in self.world.query(BlackHole).rows.tolist():
            kinds[row] = kinds[row] if scene_name(BlackHole) in components.get(row, {}) else "planet"
        groups: list[str | None] = [None] * len(kinds)
        for name, (first, last) in self.world.info.groups.items():
            start, end = self.world.columns.entity.searchsorted([first, last + 1]).tolist()
            groups[start:end] = [None if name in self.world else name] * (end - start)
        sizes, tables = Counter(groups), itertools.count(1)
        of_merges = dict.fromkeys((self.keys[Spin], self.keys[Heat]))

        def likeness(row: int) -> object:
            return kinds[row], groups[row], row in self.expiries, components.get(row, {})

        def likeness_but_for_spin(row: int) -> object:
            return kinds[row], groups[row], row in self.expiries, components.get(row, {}) | of_merges

        def has_merged(row: int) -> bool:
            return not components.get(row, {}).keys().isdisjoint(of_merges)

        order: list[int] = []
        for _, run in itertools.groupby(range(len(kinds)), likeness_but_for_spin):
            rows = list(run)
            is_long = len(rows) > _LONGEST_LISTED  # merges have broken it up, and it could outgrow a scene file
            order += sorted(rows, key=has_merged) if is_long else rows
        if order != sorted(order):
            self.world.note(f"{self.path} lists a crowd's spinning bodies after the rest of it; a save keeps the order")
        for _, run in itertools.groupby(order, likeness):
            rows = list(run)
            kind, group, shared = kinds[rows[0]], groups[rows[0]], components.get(rows[0], {})
            if len(rows) < _LONG_RUN:
                yield from (self._body(row, kind, shared | self._expiry([row])) for row in rows)
                continue
            table = {"table": self._write_table(rows, next(tables)), "kind": kind}
            named = {"name": group} if group and sizes[group] == len(rows) else {}
            yield named | table | shared | self._expiry(rows)

    def _components(self) -> dict[int, dict[str, Any]]:
        """By row, and then by key. Expiries are apart, since they differ between bodies that are otherwise alike."""
        world = self.world
        components: dict[int, dict[str, Any]] = defaultdict(dict)
        for kind, name in self.keys.items():
            for holder in world.query(kind) if kind is not Expiry else ():
                if self.destination.is_orphaned(component := holder[kind]):
                    continue
                values = self.destination.values(component)
                if isinstance(component, BlackHole) and not component.horizon:
                    world.warn(f"{self.path}: `{name}` is left out of {holder.label}, which has no size")
                    continue
                if isinstance(component, BlackHole) and component.derived > 0:
                    del values["horizon"]  # left out, it goes on following the mass
                if isinstance(component, Spin) and world.time:
                    values["meridian"] = meridian_at(component, world.time)
                if isinstance(component, Heat) and world.time:
                    values |= {"time": component.time - world.time, "struck": component.struck - world.time}
                components[holder.row][name] = values
        for kind in world._entities.components().keys() - self.keys.keys():
            world.warn(f"{self.path}: the component {kind.__name__} is left out, since it is in no plugin of the scene")
        return components

    def _expiry(self, rows: list[int]) -> dict[str, Any]:
        if rows[0] not in self.expiries:
            return {}
        times = [self.expiries[row] for row in rows]
        return {self.keys[Expiry]: {"at": times if len(times) > 1 else times[0]}}

    def _body(self, row: int, kind: str, components: dict[str, Any]) -> dict[str, Any]:
        columns = self.world.columns
        color = _hex_colors(columns.color[row : row + 1])[0]
        body = {
            "name": self.names[row],
            "kind": None if kind == "planet" else kind,
            "mass": float(columns.mass[row]),
            "radius": float(columns.radius[row]) or None,
            "position": columns.position[row].tolist(),
            "velocity": columns.velocity[row].tolist(),
            "render": color and {"color": color},
        } | components
        trail, has_one_by_default = body.get(scene_name(Trail)), kind != "particle"
        if has_one_by_default and not trail:
            body[scene_name(Trail)] = False if trail is None else None
        return {key: value for key, value in body.items() if value is not None}

    def _write_table(self, rows: list[int], number: int) -> str:
        columns, path = self.world.columns, self.destination.beside(f"{number}.csv")
        arrays = (array[rows] for array in (columns.mass, columns.position, columns.velocity, columns.radius))
        values = body_values([self.names[row] for row in rows], *arrays) | {"color": _hex_colors(columns.color[rows])}
        with replacing(path) as partial, partial.open("w", encoding="utf-8", newline="") as file:
            TableWriter(file, BODY_COLUMNS | {"color": None}, self.units).write(values)
        return path.name


def _expiries(world: World) -> dict[int, float]:
    """By row, the time that is left to each body that has an end."""
    bodies, entities = world.query(Expiry), world.columns.entity
    ends = dict(zip(bodies.rows.tolist(), bodies[Expiry].at.tolist(), strict=True))
    for system in world.schedule.having(System):
        if isinstance(system, Emitting) and system.lifetime is not None:
            alive = np.isin(system.ids, entities)
            rows, times = entities.searchsorted(system.ids[alive]), system.births[alive] + system.lifetime
            ends |= {row: min(end, ends.get(row, end)) for row, end in zip(rows.tolist(), times.tolist(), strict=True)}
    return {row: end - world.time for row, end in ends.items()}


def _hex_colors(colors: np.ndarray) -> list[str | None]:
    codes = (np.rint(np.nan_to_num(colors) * 255).astype(int) * [1 << 16, 1 << 8, 1]).sum(axis=1)
    unset = np.isnan(colors[:, 0]).tolist()
    return [None if blank else f"#{code:06x}" for blank, code in zip(unset, codes.tolist(), strict=True)]
