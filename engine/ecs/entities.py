"""A world's esper context, kept in step with its tables. Everything here needs that context active."""

import copy
import gc
import itertools
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from operator import itemgetter
from typing import Any, NamedTuple, TypeVar

import esper
import numpy as np

from gravwell.components.base.component import Component, home_of
from gravwell.components.base.handle import Handle
from gravwell.components.base.model import Model
from gravwell.components.base.quantities import Convert, take_units
from gravwell.components.name import Name
from gravwell.engine.ecs.component_table import AssignmentHook, ComponentTable
from gravwell.engine.ecs.lazy_handles import create_bodies, has_lazy_handles
from gravwell.engine.ecs.table import Table
from gravwell.engine.errors import SceneError
from gravwell.engine.numerics.arrays import Ints

Part = TypeVar("Part")
Components = dict[type, Mapping[int, Any]]
"""By type, and then by entity."""
_MANY_OBJECTS = 1000


class Members(NamedTuple):
    """The bodies that have one type of component, in row order."""

    rows: Ints
    places: slice | Ints
    """Their rows in the component's own table."""
    objects: list[Any]
    """Their components, for a type that is no Component and so has no table."""


class _Unused:
    """No entity has this, so esper's empty list of it stays one object until something changes."""


class Entities:
    """Every body has all the `handles`, whose columns are in `bodies`. The first of them makes an entity a body.

    `on_edit` is told of each change to another component that could affect the motion.
    """

    def __init__(
        self, bodies: Table, handles: Sequence[type[Handle]], on_edit: Callable[[], None], convert: Convert
    ) -> None:
        self.bodies, self._handles = bodies, handles
        self.names: dict[str, int] = {}
        self.last = 0
        """The highest entity that has ever been seen."""
        self.tables: dict[type, ComponentTable] = {}
        self.around_assignment: dict[type, AssignmentHook] = {}
        """By type of component."""
        self._on_edit, self.convert = on_edit, convert
        self._members: dict[type, Members] = {}
        self._plain_types: dict[type, None] = {}
        self._token: object = None

    def create(self, count: int, values: dict[str, Any]) -> Ints:
        """New bodies with these checked column values."""
        with _collector_paused(count):
            entities = np.array(create_bodies(count, self._handles, self.bodies), np.int64)
        if count:
            self.bodies.insert(entities, values)
            self.last = int(entities[-1])
        self._changed()
        return entities

    def recreate(self, bodies: Ints, others: Sequence[int], last: int) -> None:
        """Have exactly these entity numbers, which plugins may have kept. Only those that differ are touched.

        The columns are for the caller to replace afterwards.
        """
        gone = np.setdiff1d(self.bodies.entity, bodies, assume_unique=True).tolist()
        new = np.setdiff1d(bodies, self.bodies.entity, assume_unique=True).tolist()
        with _collector_paused(len(gone) + len(new)):
            self._drop([*gone, *self.others()])
            _number_entities(itertools.chain(new, others, itertools.count(last + 1)))
            create_bodies(len(new), self._handles, self.bodies)
            for _ in others:
                esper.create_entity()
        self.last = last
        self._changed()

    def others(self) -> list[int]:
        """The entities that are not bodies."""
        everything = np.fromiter(esper.get_entities(), np.int64)
        return sorted(np.setdiff1d(everything, self.bodies.entity, assume_unique=True).tolist())

    def release_tables(self) -> None:
        while self.tables:
            self.tables.popitem()[1].release()

    def delete(self, entities: Iterable[int]) -> None:
        """Remove these bodies, but for those already gone."""
        existing = filter(esper.entity_exists, set(entities))
        alive = sorted(entity for entity in existing if esper.has_component(entity, self._handles[0]))
        if not alive:
            return
        self.bodies.delete(np.array(alive))
        self._drop(alive)
        self._changed()

    def attach(self, entity: int, component: object) -> None:
        """Add a component, or replace the one of its type."""
        if isinstance(component, Handle):
            self._copy_values(entity, component)
        elif isinstance(component, Name):
            if self.names.get(component.value, entity) != entity:
                raise name_taken(component.value)
            self._forget_name(entity)
            self.name_all(np.array([entity]), [component.value])
        else:
            self.detach(entity, type(component))
            self._note_edit(type(component))
            self.attach_to_new(np.array([entity]), component)

    def attach_to_new(self, entities: Ints, component: object) -> None:
        """Give each entity a component of its own: this one, unless a body has it already, or a copy."""
        listed = entities.tolist()
        with _collector_paused(len(listed)):
            if not isinstance(component, Component):
                self._plain_types[type(component)] = None
                parts = [duplicate(component) if place else component for place in range(len(listed))]
            elif parts := listed:
                take_units(component, self.convert)
                table = self.table(type(component))
                table.add(entities, component)
                parts = table.objects(listed)
                if len(listed) == 1 and not home_of(component):
                    table.adopt(listed[0], component)
                    parts = [component]
            for entity, part in zip(listed, parts, strict=True):
                esper.add_component(entity, part)
        self._changed()

    def name_all(self, entities: Ints, names: Sequence[str | None]) -> None:
        """Name bodies in bulk. The names have been checked."""
        with _collector_paused(len(names)):
            for entity, name in zip(entities.tolist(), names, strict=True):
                if name:
                    self.names[name] = entity
                    esper.add_component(entity, Name(name))
        self._changed()

    def detach(self, entity: int, kind: type) -> None:
        if issubclass(kind, Handle):
            raise SceneError(f"every body has a {kind.__name__}; remove the body instead")
        if kind is Name:
            self._forget_name(entity)
        if esper.try_remove_component(entity, kind) is not None:
            self._note_edit(kind)
            if kind in self.tables:
                self.tables[kind].remove(entity)
        self._changed()

    def table(self, kind: type[Component]) -> ComponentTable:
        if kind not in self.tables:
            self.tables[kind] = table = ComponentTable(kind)
            table.convert = self.convert
            if kind.affects_motion:
                table.on_edit = self._on_edit
            table.around_assignment = self.around_assignment.get(kind, table.around_assignment)
        return self.tables[kind]

    def members(self, kind: type) -> Members:
        if kind not in self._members:
            if issubclass(kind, Component) and esper.get_component(_Unused) is not self._token:
                self._sync_table(kind)  # the running system has called esper; the rest waits until it has finished
                self._token = None
            found = {} if issubclass(kind, Component) else dict(esper.get_component(kind))
            entities = self.tables[kind].entity if kind in self.tables else np.sort(np.fromiter(found, np.int64))
            rows = self.bodies.entity.searchsorted(entities)
            are_bodies = rows < self.bodies.entity.searchsorted(entities, side="right")
            places = slice(None) if are_bodies.all() else np.flatnonzero(are_bodies)
            objects = [found[body] for body in entities[places].tolist()] if found else []
            self._members[kind] = Members(rows[places], places, objects)
        return self._members[kind]

    def components(self) -> Components:
        """All but the handles and names, also on what is not a body. They are not copied."""
        plain: Components = {
            kind: dict(sorted(esper.get_component(kind), key=itemgetter(0))) for kind in self._plain_types
        }
        every: Components = {**self.tables, **plain}
        return {kind: components for kind, components in every.items() if components}

    def put_back(self, components: Components, names: dict[str, int]) -> None:
        """Replace all names and components with copies of these, without calling it an edit."""
        for kind, table in list(self.tables.items()):
            if kind not in components or table.kind.__private_attributes__:  # otherwise its objects can stay
                self._remove_all(kind)
                self.tables.pop(kind).release()
        for kind in self._plain_types:
            self._remove_all(kind)
        self._put_back_names(names)
        for kind, held in components.items():
            if issubclass(kind, Component):
                self._put_back_table(kind, held if isinstance(held, ComponentTable) else ComponentTable.of(kind, held))
            else:
                for entity, part in held.items():
                    self.attach_to_new(np.array([entity]), duplicate(part))
        self._changed()

    def sync(self) -> bool:
        """Catch up with direct calls to esper, and say whether there were any."""
        esper.clear_dead_entities()
        if esper.get_component(_Unused) is self._token:
            return False
        with _collector_paused(len(self.bodies)):
            self._sync_rows()
            self._sync_handles()
            held = (type(part) for entity in esper.get_entities() for part in parts_of(entity))
            for kind in dict.fromkeys([*self.tables, *held]):
                if issubclass(kind, Component):
                    self._sync_table(kind)
                else:
                    self._plain_types[kind] = None
        self.names = {}
        for entity, name in esper.get_component(Name):
            if self.names.setdefault(name.value, entity) != entity:
                self._changed()
                raise name_taken(name.value)
        self._on_edit()
        self.last = max(self.last, max(esper.get_entities(), default=0))
        self._changed()
        return True

    def _drop(self, entities: list[int]) -> None:
        for entity in entities:
            self._forget_name(entity)
            for kind, table in self.tables.items():
                if esper.has_component(entity, kind):
                    table.remove(entity)
            esper.delete_entity(entity, immediate=True)

    def _put_back_names(self, names: dict[str, int]) -> None:
        present = self.names
        if present != names:
            for entity in [entity for name, entity in present.items() if names.get(name) != entity]:
                esper.remove_component(entity, Name)
            new = [name for name, entity in names.items() if present.get(name) != entity]
            self.name_all(np.array([names[name] for name in new], np.int64), new)
        self.names = names.copy()

    def _put_back_table(self, kind: type[Component], wanted: ComponentTable) -> None:
        table = self.table(kind)
        new = np.setdiff1d(wanted.entity, table.entity, assume_unique=True).tolist()
        for entity in np.setdiff1d(table.entity, wanted.entity, assume_unique=True).tolist():
            esper.remove_component(entity, kind)
            table.remove(entity)
        table.fill_from(wanted)
        with _collector_paused(len(new)):
            for entity, part in zip(new, table.objects(new), strict=True):
                esper.add_component(entity, part)

    def _sync_rows(self) -> None:
        bodies = np.array(sorted(entity for entity, _ in esper.get_component(self._handles[0])), np.int64)
        if len(gone := np.setdiff1d(self.bodies.entity, bodies, assume_unique=True)):
            self.bodies.delete(gone)
        if len(new := np.setdiff1d(bodies, self.bodies.entity, assume_unique=True)):
            self.bodies.insert(new, {})

    def _sync_handles(self) -> None:
        bodies = self.bodies.entity.tolist()
        for kind in self._handles:
            handles = dict(esper.get_component(kind))
            for entity in bodies:
                handle = handles.get(entity) or kind()
                if handle._storage is self.bodies and handle._entity == entity:
                    continue
                self._copy_values(entity, handle)
                if isinstance(handle._storage, Table):  # another body's, which keeps it
                    handle = kind()
                handle._storage, handle._entity = self.bodies, entity
                esper.add_component(entity, handle)

    def _sync_table(self, kind: type[Component]) -> None:
        table, found = self.table(kind), dict(esper.get_component(kind))
        for entity in [entity for entity in table if found.get(entity) is not table[entity]]:
            table.remove(entity)
        for entity in sorted(found.keys() - set(table)):
            self.attach_to_new(np.array([entity]), found[entity])

    def _copy_values(self, entity: int, handle: Handle) -> None:
        for column, value in handle.values().items():
            self.bodies.write(column, entity, value)

    def _remove_all(self, kind: type) -> None:
        for entity, _ in esper.get_component(kind):
            esper.remove_component(entity, kind)

    def _forget_name(self, entity: int) -> None:
        if name := esper.try_component(entity, Name):
            del self.names[name.value]

    def _note_edit(self, kind: type) -> None:
        if kind is not Name and getattr(kind, "affects_motion", True):
            self._on_edit()

    def _changed(self) -> None:
        self._members.clear()
        self._token = esper.get_component(_Unused)


def parts_of(entity: int) -> list[Any]:
    """All of an entity's components but its handles and its name."""
    components: tuple[Any, ...] = () if has_lazy_handles(entity) else esper.components_for_entity(entity)
    return [component for component in components if not isinstance(component, Handle | Name)]


def name_taken(name: str) -> SceneError:
    return SceneError(f"there is already a body named {name!r}; names must be unique")


def duplicate(component: Part) -> Part:
    """A copy that belongs to no world."""
    return component.clone() if isinstance(component, Model) else copy.deepcopy(component)


def duplicates(kind: type, components: Mapping[int, Any]) -> Mapping[int, Any]:
    if issubclass(kind, Component):
        return ComponentTable.of(kind, components)
    return {entity: duplicate(component) for entity, component in components.items()}


def _number_entities(numbers: Iterator[int]) -> None:
    """esper's only public way to use a number again is to clear its database, which takes seconds in a large world."""
    esper._entity_count = numbers  # type: ignore[assignment]


@contextmanager
def _collector_paused(objects: int) -> Iterator[None]:
    """Left on, the garbage collector would scan a flood of new objects again and again."""
    if objects < _MANY_OBJECTS or not gc.isenabled():
        yield
        return
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.unfreeze()  # together these move everything to the oldest generation, unscanned
        gc.enable()
