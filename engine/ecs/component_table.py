"""The fields of all the components of one type, as columns."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, nullcontext, suppress
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gravwell.components.base.component import (
    Component,
    bind,
    bound,
    check_rows,
    checked_at_once,
    columns_of,
    per_body,
    unbind,
)
from gravwell.components.base.handle import Column
from gravwell.components.base.model import copied
from gravwell.components.base.quantities import Convert, in_numbers
from gravwell.engine.ecs.references import NameIndex, naming_fields
from gravwell.engine.ecs.table import Table
from gravwell.engine.numerics.arrays import Ints

AssignmentHook = Callable[[Ints], AbstractContextManager[object]]
"""Given the entities whose fields are assigned."""


class ComponentTable(Mapping[int, Any]):
    """It maps each entity to its component, an object that shows one row.

    State and defaults are never checked, so a column that is given what its type cannot hold becomes one of objects.
    """

    def __init__(self, kind: type[Component]) -> None:
        self.kind, self.fields = kind, list(columns_of(kind))
        self.on_edit: Callable[[], None] = lambda: None
        self.convert: Convert | None = None
        self.around_assignment: AssignmentHook = nullcontext
        # `given` marks the fields that were set, rather than left to a default which a plugin's author may change.
        given = Column(np.bool_, (False,) * len(self.fields))
        self._table = Table({"given": given, **{f".{name}": column for name, column in columns_of(kind).items()}})
        self._objects: dict[int, Any] = {}
        self._name_index: NameIndex | None = None  # made for the first rename

    @classmethod
    def of(cls, kind: type[Component], components: Mapping[int, Any]) -> "ComponentTable":
        """A copy of some components, by entity."""
        table = cls(kind)
        if isinstance(components, ComponentTable):
            table.fill_from(components)
        else:
            for entity in sorted(components):
                table.add(np.array([entity]), components[entity])
        return table

    def __reduce__(self) -> tuple[Any, ...]:
        return ComponentTable, (self.kind,), self._table.arrays()

    def __setstate__(self, arrays: dict[str, NDArray[Any]]) -> None:
        self._table.replace(arrays)

    @property
    def entity(self) -> Ints:
        return self._table.entity

    @property
    def nbytes(self) -> int:
        """Roughly."""
        return sum(array.nbytes * (10 if array.dtype == object else 1) for array in self._table.arrays().values())

    def column(self, field: str) -> NDArray[Any]:
        """Not copied."""
        return getattr(self._table, f".{field}")  # type: ignore[no-any-return]

    def __len__(self) -> int:
        return len(self._table)

    def __iter__(self) -> Iterator[int]:
        return map(int, self.entity.tolist())

    def __getitem__(self, entity: int) -> Any:
        if entity in self._objects:
            return self._objects[entity]
        try:
            self._table.require(entity)
        except (LookupError, TypeError):
            raise KeyError(entity) from None
        return bound(self.kind, self, entity)

    def naming(self, names: Iterable[str]) -> list[Any]:
        """The components that may name these bodies."""
        if self._name_index is None:
            self._name_index = NameIndex()
            for field in naming_fields(self.kind):
                for entity, value in zip(self, self.column(field).tolist(), strict=True):
                    self._name_index.note(entity, value)
        return [self[entity] for entity in self._name_index.holders(names) if entity in self]

    def objects(self, entities: list[int]) -> list[Any]:
        """New ones, for rows that have none yet."""
        made = [bound(self.kind, self, entity) for entity in entities]
        self._objects.update(zip(entities, made, strict=True))
        return made

    def adopt(self, entity: int, component: Component) -> None:
        """Make a component that belongs to no table the object for a row."""
        bind(component, self, entity)
        self._objects[entity] = component

    def release(self) -> None:
        """Leave its world. The objects point here, so this lets both go without the garbage collector."""
        self._objects, self.on_edit = {}, lambda: None

    def fill_from(self, other: "ComponentTable") -> None:
        """Take a copy of another's rows in place of these."""
        arrays, self._name_index = other._table.arrays().items(), None
        self._table.replace({name: _copies(array) if array.dtype == object else array.copy() for name, array in arrays})

    def add(self, entities: Ints, component: Component) -> None:
        """Give sorted entities that have none a copy of a component's values, which may have a row for each."""
        values = vars(component)
        arrays, given = per_body(component), component.model_fields_set
        check_rows(component, len(entities))
        self._table.insert(entities, {})
        rows = self.entity.searchsorted(entities)
        self._table.assign("given", rows, [field in given for field in self.fields])
        for field in self.fields:
            if field not in arrays:
                self._store(field, rows, values[field], copied)
            elif np.can_cast(arrays[field].dtype, self.column(field).dtype) and self.column(field).dtype != object:
                self.column(field)[rows] = arrays[field]
            else:
                for row, value in zip(rows.tolist(), arrays[field].tolist(), strict=True):
                    self._store(field, row, value)

    def remove(self, entity: int) -> None:
        """Whoever holds the component can still read it."""
        if (component := self._objects.pop(entity, None)) is not None:
            unbind(component)
        self._table.delete(np.array([entity]))

    def read(self, field: str, entity: int) -> Any:
        return self._table.item(f".{field}", entity)

    def given(self, entity: int) -> set[str]:
        return {field for field, given in zip(self.fields, self._table.read("given", entity), strict=True) if given}

    def assign(self, field: str, entity: int, value: Any) -> None:
        self.update(entity, {field: value})

    def update(self, entity: int, values: dict[str, Any]) -> None:
        """Check a user's values together, note the edit, and store them."""
        values = in_numbers(self.kind, values, self.convert) if self.convert else values
        probe = self[entity].model_copy(update=values if len(values) > 1 else None)
        for field, value in values.items():
            setattr(probe, field, value)
        self.on_edit()
        row = self._table.row_of(entity)
        with self.around_assignment(np.array([entity])):
            for name, held in vars(probe).items():  # a validator may have changed others
                self._store(name, row, held)
            self._table.assign("given", row, [name in probe.model_fields_set for name in self.fields])

    def assign_rows(self, field: str, rows: slice | Ints, values: NDArray[Any]) -> None:
        entities = self.entity[rows]
        if not len(entities):
            return
        checked = checked_at_once(self[entities.item(0)], field, values)
        if checked is None or self.column(field).dtype == object:
            for entity, value in zip(entities.tolist(), values.tolist(), strict=True):
                self.assign(field, entity, value)
            return
        self.on_edit()
        with self.around_assignment(entities):
            self.column(field)[rows] = checked
            self._table.arrays()["given"][rows, self.fields.index(field)] = True

    def _store(
        self, field: str, rows: int | Ints, value: Any, each: Callable[[Any], Any] = lambda value: value
    ) -> None:
        column = self.column(field)
        if column.dtype != object:
            with suppress(TypeError, ValueError, OverflowError):
                array = np.asarray(value)
                reads_back = not isinstance(value, list | np.ndarray)  # a row comes back as a tuple
                if reads_back and array.shape == column.shape[1:] and np.can_cast(array.dtype, column.dtype):
                    column[rows] = array
                    return
            column = np.fromiter((self.read(field, entity) for entity in self), object, len(self))
            self._table.replace(self._table.arrays() | {f".{field}": column})
        for row in np.atleast_1d(rows).tolist():
            column[row] = each(value)
            if self._name_index and field in naming_fields(self.kind):
                self._name_index.note(self.entity.item(row), value)


def _copies(objects: NDArray[Any]) -> NDArray[Any]:
    return np.fromiter(map(copied, objects), object, len(objects))
