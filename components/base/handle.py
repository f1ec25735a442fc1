"""The base of the components that every body has: thin handles onto one row of its world's columns."""

from typing import Any, ClassVar, NamedTuple, Protocol

import numpy as np
from numpy.typing import ArrayLike, NDArray


class Column(NamedTuple):
    """An array with a row for each body."""

    dtype: type
    blank: Any
    """A new row's value, which gives its shape."""

    def empty(self, rows: int = 0) -> NDArray[Any]:
        return np.empty((rows, *np.shape(self.blank)), self.dtype)


class Storage(Protocol):
    def read(self, column: str, entity: int) -> Any: ...
    def write(self, column: str, entity: int, value: Any) -> None: ...


class _Loose(dict[str, Any]):
    """Holds the values of a handle until a world takes it in."""

    def read(self, column: str, entity: int) -> Any:
        return self[column]

    def write(self, column: str, entity: int, value: Any) -> None:
        self[column] = value


class Handle:
    __slots__ = ("_entity", "_storage")
    columns: ClassVar[dict[str, Column]]

    def __init__(self, *values: object) -> None:
        self._storage: Storage = _Loose(zip(self.columns, values, strict=True))
        self._entity = 0

    def values(self) -> dict[str, Any]:
        """By column."""
        return {column: self._storage.read(column, self._entity) for column in self.columns}


class ScalarHandle(Handle):
    __slots__ = ()

    def __init__(self, value: float = 0.0) -> None:
        super().__init__(value)

    @property
    def value(self) -> float:
        """In the world's units. It can be assigned."""
        return float(self._storage.read(next(iter(self.columns)), self._entity))

    @value.setter
    def value(self, value: float) -> None:
        self._storage.write(next(iter(self.columns)), self._entity, value)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.value!r})"


class _Axis:
    def __init__(self, index: int) -> None:
        self.index = index

    def __get__(self, vector: "VectorHandle", owner: type) -> float:
        return float(vector.value[self.index])

    def __set__(self, vector: "VectorHandle", value: float) -> None:
        parts = vector.value.copy()
        parts[self.index] = value
        vector.value = parts


class VectorHandle(Handle):
    __slots__ = ()
    x = _Axis(0)
    """One coordinate, as are `y` and `z`. Each can be assigned."""
    y = _Axis(1)
    z = _Axis(2)

    def __init__(self, x: float = 0.0, y: float = 0.0, z: float = 0.0) -> None:
        super().__init__((x, y, z))

    @property
    def value(self) -> NDArray[np.float64]:
        """A read-only copy: assign to change it."""
        parts = np.array(self._storage.read(next(iter(self.columns)), self._entity), dtype=float)
        parts.flags.writeable = False
        return parts

    @value.setter
    def value(self, value: ArrayLike) -> None:
        self._storage.write(next(iter(self.columns)), self._entity, value)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.x!r}, {self.y!r}, {self.z!r})"
