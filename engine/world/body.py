"""One body, as users handle it."""

from collections.abc import Iterable
from numbers import Real
from typing import TYPE_CHECKING, Any, Generic, TypeVar

import esper
import numpy as np
from numpy.typing import ArrayLike

from gravwell.components import BlackHole, Name, Spin
from gravwell.components.render import KINDS
from gravwell.engine.astro.elements import Orbit, dominant_primary, orbit_from_state
from gravwell.engine.astro.rotation import orientation
from gravwell.engine.ecs.table import read_only
from gravwell.engine.errors import SceneError
from gravwell.engine.numerics.arrays import Floats, Ints
from gravwell.engine.physics import force
from gravwell.engine.world import placing
from gravwell.engine.world.markup import body_table
from gravwell.engine.world.orbits import label_of
from gravwell.engine.world.renaming import follow_renames
from gravwell.engine.world.spawning import add_component, in_units

if TYPE_CHECKING:
    from gravwell.engine.world.world import World

Part = TypeVar("Part")
Value = TypeVar("Value")


class _Column(Generic[Value]):
    def __set_name__(self, owner: type, name: str) -> None:
        self.column = name

    def __get__(self, body: "Body", owner: type) -> Value:
        value = body._world.columns.read(self.column, body.id)
        return read_only(value) if value.ndim else float(value)  # type: ignore[return-value]

    def __set__(self, body: "Body", value: ArrayLike) -> None:
        body._world.columns.write(self.column, body.id, in_units(body._world, self.column, value))


class Body:
    """One body of a world, as `world[name]` and `world.spawn` give it.

    Its values are read-only copies: assign to change them. A world with units takes quantities such as `"2 Mearth"`.
    `body[Trail]` and `Trail in body` give its components. Once it has merged or been removed, using it raises
    LookupError.
    """

    __slots__ = ("_id", "_world")
    _id: int
    _world: "World"

    position = _Column[Floats]()
    """(3,). It can be assigned two numbers or three."""
    velocity = _Column[Floats]()
    """(3,). It can be assigned two numbers or three."""
    mass = _Column[float]()
    """0 makes a test particle, which feels gravity and exerts none."""
    radius = _Column[float]()
    """0 makes a point. Two points never collide."""

    def __init__(self, world: "World", entity: int) -> None:
        object.__setattr__(self, "_world", world)
        object.__setattr__(self, "_id", entity)

    @property
    def id(self) -> int:
        """A number that stays with the body, also in saves and tables."""
        return self._id

    @property
    def entity(self) -> int:
        """Its number in esper, which is its id."""
        return self._id

    @property
    def row(self) -> int:
        """Its place in the world's arrays, until a body before it is removed."""
        return self._world.columns.row_of(self._id)

    @property
    def name(self) -> str | None:
        """Unique in its world, or None. The camera and every `BodyName` follow a new one."""
        return self[Name].value if Name in self else None

    @name.setter
    def name(self, name: str | None) -> None:
        if name:
            self.add(Name(str(name)))
        else:
            self.discard(Name)

    @property
    def label(self) -> str:
        """What messages call it: its name, or `#` and its id."""
        return self.name or f"#{self._id}"

    @property
    def acceleration(self) -> Floats:
        """(3,), from all forces."""
        return read_only(force.present_accelerations(self._world)[self.row])

    @property
    def orientation(self) -> Floats:
        """(3, 3), now. Its columns point to longitude 0, to 90 east, and north. Without a Spin they are x, y and z."""
        return read_only(orientation(self[Spin], self._world.time) if Spin in self else np.eye(3))

    def accelerate(self, acceleration: ArrayLike) -> None:
        """Add to its acceleration. For forces only."""
        force.accelerate(self._world._columns, self.row, acceleration)

    def orbit(self, around: "Around | None" = None) -> Orbit:
        """Its orbital elements, by default about the body that dominates its motion.

        `around` is a Body, a name, an id, a group's name, or a list of them for their barycentre. Assigning, as in
        `body.orbit = {"around": "Sun", "a": 2}`, replaces all the elements.
        """
        world, columns, rows = self._world, self._world.columns, self._primary_rows(around)
        position, velocity = np.array([self.position, self.velocity]) - placing.barycentre(world, rows)
        mu = world.G * (self.mass + float(columns.mass[rows].sum()))
        ids = columns.entity[rows]
        label = Body(world, ids.item()).label if len(ids) == 1 else label_of(world._entities.names, ids)
        return orbit_from_state(position, velocity, mu, label)

    def set_orbit(self, around: "Around | None" = None, **elements: Any) -> None:
        """Change some of its elements, and keep the rest. Its moons do not come along."""
        around = self._primary() if around is None else around
        orbit = placing.completed(elements, vars(self.orbit(around)))
        placing.set_orbit(self._world, self._id, orbit | {"around": around})

    def _primary_rows(self, around: "Around | None") -> Ints:
        rows = placing.rows_of(self._world, self._primary() if around is None else around)
        if self.row in rows:
            raise SceneError(f"{self.label} cannot orbit itself")
        return rows

    def _primary(self) -> "Body":
        columns = self._world.columns
        row = dominant_primary(self.row, columns.position, columns.velocity, columns.mass, self._world.G)
        if row is None:
            raise SceneError(f"{self.label} orbits nothing heavier; name a body with `around`")
        return Body(self._world, columns.entity.item(row))

    if not TYPE_CHECKING:

        def __setattr__(self, name: str, value: Any) -> None:
            if name == "orbit":
                placing.set_orbit(self._world, self._id, value)
            else:
                object.__setattr__(self, name, value)

    def add(self, component: object) -> None:
        """Give it a component, in place of any of that type."""
        with self._world._restructuring("add_component"):
            add_component(self._world, self._living(), component)

    def discard(self, kind: type) -> None:
        """Take a component away, if it has one."""
        with self._world._restructuring("remove_component"):
            if kind is BlackHole and kind in self:
                self._world.columns.write("kind", self._id, KINDS.index("planet"))
            name = self.name if kind is Name else None
            self._world._entities.detach(self._living(), kind)
            if name:
                follow_renames(self._world, {name: self._id})

    def __getitem__(self, kind: type[Part]) -> Part:
        with self._world._context.to_read:
            component = esper.try_component(self._living(), kind)
        if component is None:
            raise KeyError(f"{self.label} has no {kind.__name__}")
        return component

    def __contains__(self, kind: type) -> bool:
        with self._world._context.to_read:
            return esper.has_component(self._living(), kind)

    def _living(self) -> int:
        return self._world.columns.require(self._id)

    def __eq__(self, other: Any) -> bool:
        return isinstance(other, Body) and other._world is self._world and other._id == self._id

    def __hash__(self) -> int:
        return hash(self._id)

    def _repr_html_(self) -> str | None:
        return body_table(self) if self in self._world else None

    def __repr__(self) -> str:
        if self not in self._world:
            return f"<Body #{self._id}, gone>"
        return f"<Body {self.label}: mass {self.mass:g} at {np.array2string(self.position, precision=6)}>"


Around = str | int | Body | Iterable[str | int | Body]
"""A body or a group, or several for their barycentre."""


def id_in(world: "World", value: Any) -> int:
    """Of a body or a whole number, whether or not that body is still there."""
    if isinstance(value, Body):
        if value._world is not world:
            raise KeyError("that body belongs to another world")
        return value.id
    value = value[()] if isinstance(value, np.ndarray) else value
    if isinstance(value, bool | np.bool_):
        raise SceneError("expected bodies, names or ids, not a mask: use `world.entities[mask]`, or the query's")
    if not (isinstance(value, Real) and float(value).is_integer()):
        raise SceneError(f"expected a body, a name or an id, not {value!r}")
    return int(float(value))
