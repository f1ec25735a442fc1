"""Many bodies at once, as arrays."""

from collections.abc import Iterator

from numpy.typing import ArrayLike

from gravwell.engine.ecs.query import ComponentQuery
from gravwell.engine.ecs.table import read_only
from gravwell.engine.numerics.arrays import Floats
from gravwell.engine.physics import force
from gravwell.engine.world.body import Body


class _Column:
    def __set_name__(self, owner: type, name: str) -> None:
        self.column = name

    def __get__(self, query: "Query", owner: type) -> Floats:
        return read_only(getattr(query._world.columns, self.column)[query._rows])

    def __set__(self, query: "Query", value: ArrayLike) -> None:
        query._world.columns.assign(self.column, query._rows, value)


class Query(ComponentQuery):
    """The bodies that have certain components, in creation order, for one `process` call.

    `bodies[Sail].area` is a field of a component as an array, and looping over the query gives each Body. Its arrays
    are read-only copies: assign a whole array, or one value for all, to change them.
    """

    __slots__ = ()

    position = _Column()
    """(N, 3). It can be assigned."""
    velocity = _Column()
    """(N, 3). It can be assigned."""
    mass = _Column()
    """(N,). It can be assigned."""
    radius = _Column()
    """(N,). It can be assigned."""

    @property
    def acceleration(self) -> Floats:
        """(N, 3), from all forces."""
        return read_only(force.present_accelerations(self._world)[self._rows])

    def accelerate(self, acceleration: ArrayLike) -> None:
        """Add to their accelerations: (N, 3), or one vector for all. For forces only."""
        force.accelerate(self._world._columns, self._rows, acceleration)

    def __iter__(self) -> Iterator[Body]:
        return (Body(self._world, entity) for entity in self.entities.tolist())
