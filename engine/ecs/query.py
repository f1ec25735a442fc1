"""Many bodies at once, with their components' fields as arrays."""

from functools import reduce
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gravwell.components.base.component import Component
from gravwell.components.base.handle import Handle
from gravwell.engine.ecs.component_table import ComponentTable
from gravwell.engine.ecs.table import read_only
from gravwell.engine.errors import SceneError, suggest
from gravwell.engine.numerics.arrays import Ints

if TYPE_CHECKING:
    from gravwell.engine.world.world import World


class ComponentQuery:
    """The bodies that have certain components and, if it is given, are `within` some sorted rows."""

    __slots__ = ("_census", "_chosen", "_world")

    def __init__(self, world: "World", kinds: tuple[type, ...], within: Ints | None = None) -> None:
        self._world = world
        for kind in kinds:
            if not isinstance(kind, type):
                raise SceneError(f"a query takes types of component, as in `world.query(Trail)`, not {kind!r}")
        rows = [world.members(kind).rows for kind in kinds if not issubclass(kind, Handle)]
        rows += [] if within is None else [within]
        self._census = world.columns.entity
        self._chosen: Ints | None = reduce(self._common, rows) if rows else None

    def _common(self, first: Ints, second: Ints) -> Ints:
        few, many = sorted((first, second), key=len)
        return few if len(many) == len(self._census) else few[np.isin(few, many, kind="table")]

    @property
    def _rows(self) -> slice | Ints:
        if self._chosen is None:
            return slice(None)
        present = self._world.columns.entity
        if present is not self._census and not np.array_equal(present[: len(self._census)], self._census):
            raise SceneError("bodies have been removed since this query was made: make it again")
        return slice(len(self._census)) if len(self._chosen) == len(self._census) else self._chosen

    @property
    def entities(self) -> Ints:
        """Their ids."""
        return read_only(self._world.columns.entity[self._rows])

    @property
    def rows(self) -> Ints:
        """Their places in the world's arrays."""
        return np.arange(len(self._world))[self._rows]

    def __getitem__(self, kind: type) -> Any:
        """One type of component, with each field as an array."""
        if issubclass(kind, Handle):
            raise SceneError(f"{kind.__name__} is kept in columns: use `bodies.{next(iter(kind.columns))}`")
        rows, places, objects = self._world.members(kind)
        if rows is not self._chosen and (len(rows), len(self)) != (len(self._world),) * 2:
            wanted = self.rows
            among = rows.searchsorted(wanted)
            if among.max(initial=-1) == len(rows) or (rows[among] != wanted).any():
                raise SceneError(f"not all these bodies have {kind.__name__}: use `world.query({kind.__name__})`")
            places = among if isinstance(places, slice) else places[among]
            objects = objects and [objects[place] for place in among]
        if issubclass(kind, Component):
            return _Columns(self._world._entities.table(kind), places)
        return _Attributes(objects)

    def __len__(self) -> int:
        return len(self._world.columns.entity[self._rows])


class _Columns:
    """The fields of some rows of a table."""

    _table: ComponentTable
    _places: slice | Ints
    _entities: Ints

    def __init__(self, table: ComponentTable, places: slice | Ints) -> None:
        vars(self).update(_table=table, _places=places, _entities=table.entity)

    def __getattr__(self, field: str) -> NDArray[Any]:
        table = self._table
        if field not in table.fields:
            raise AttributeError(f"{table.kind.__name__} has no field {field!r}; {suggest(field, table.fields)}")
        if table.entity is not self._entities and not np.array_equal(table.entity, self._entities):
            raise SceneError(
                f"bodies have gained or lost a {table.kind.__name__} since this query was made: make it again"
            )
        values = table.column(field)[self._places]
        return read_only(values.tolist() if values.dtype == object else values)

    def __setattr__(self, field: str, values: ArrayLike) -> None:
        self._table.assign_rows(field, self._places, np.broadcast_to(values, getattr(self, field).shape))


class _Attributes:
    """The same for plain objects, one by one."""

    _objects: list[object]

    def __init__(self, objects: list[object]) -> None:
        vars(self).update(_objects=objects)

    def __getattr__(self, field: str) -> NDArray[Any]:
        return read_only([getattr(component, field) for component in self._objects])

    def __setattr__(self, field: str, values: ArrayLike) -> None:
        spread = np.broadcast_to(values, getattr(self, field).shape).tolist()
        for component, value in zip(self._objects, spread, strict=True):
            setattr(component, field, value)
