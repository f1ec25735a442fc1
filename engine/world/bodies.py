# mypy: disable-error-code=misc
"""The part of a World that adds, finds and removes bodies, and shows them as arrays."""

from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from gravwell.components import Name
from gravwell.components.render import Kind
from gravwell.engine.astro.elements import Orbits
from gravwell.engine.ecs.commands import listed
from gravwell.engine.ecs.entities import Members
from gravwell.engine.ecs.table import read_only
from gravwell.engine.errors import SceneError, suggest
from gravwell.engine.numerics.arrays import Floats, Ints
from gravwell.engine.physics.force import declared_energies, present_accelerations
from gravwell.engine.physics.spins import spin_momenta
from gravwell.engine.world import spawning
from gravwell.engine.world.body import Around, Body, id_in
from gravwell.engine.world.orbits import orbits_of, states_of, taken
from gravwell.engine.world.placing import rows_of
from gravwell.engine.world.query import Query

if TYPE_CHECKING:
    from gravwell.engine.world.world import World

_FATES = {"merge": "merged with", "absorb": "fell into"}


class BodiesMixin:
    def spawn(self: "World", *components: Any, **values: Any) -> Body:
        """Add one body. The public World lists the keywords, and adds those for real bodies."""
        name, orbit = values.pop("name", None), values.pop("orbit", None)
        with self._restructuring("spawn"):
            ids = spawning.spawn(self, 1, components, values, None if name is None else [str(name)], orbit)
        return Body(self, int(ids[0]))

    def spawn_many(
        self: "World",
        *components: object,
        name: Sequence[str | None] | None = None,
        mass: ArrayLike | None = None,
        position: ArrayLike | None = None,
        velocity: ArrayLike | None = None,
        radius: ArrayLike | None = None,
        kind: Kind | ArrayLike | None = None,
        color: str | ArrayLike | None = None,
        orbit: Mapping[str, Any] | None = None,
    ) -> Ints:
        """As `spawn`, with a body for each row of some arrays. A single value stands for all. Returns their ids.

        Any element of `orbit` may be an array, and so may a component's numbers: `spawn_many(Sail(area=areas))`.
        """
        given = {"mass": mass, "position": position, "velocity": velocity, "radius": radius}
        given |= {"kind": kind, "color": color}
        with self._restructuring("spawn_many"):
            count = spawning.count_rows(self, components, given, orbit)
            return spawning.spawn(self, count, components, given, name, orbit)

    def remove(self: "World", bodies: Body | ArrayLike) -> None:
        """Remove one body or many, given as themselves or by name or id. For a mask, pass `world.entities[mask]`.

        Bodies and ids that are already gone are passed over.
        """
        with self._restructuring("remove"):
            try:
                ids = [self[body].id if isinstance(body, str) else id_in(self, body) for body in listed(bodies)]
            except KeyError as error:
                raise SceneError(error.args[0]) from None
            self._entities.delete(ids)

    def __len__(self: "World") -> int:
        return len(self.columns)

    def __iter__(self: "World") -> Iterator[Body]:
        return iter(self.query())

    def __getitem__(self: "World", which: str | int | Body) -> Body:
        """A body by name or id."""
        columns, names = self.columns, self._entities.names
        if isinstance(which, str):
            if which not in names:
                lost = (one for one in reversed(self.events) if one.outcome in _FATES and which in one.names[1:])
                fates = (f"it {_FATES[one.outcome]} {one.names[0]} at t = {one.time:g}" for one in lost)
                raise KeyError(f"no body named {which!r}; {next(fates, None) or suggest(which, names)}")
            return Body(self, names[which])
        return Body(self, columns.require(id_in(self, which)))

    def __contains__(self: "World", which: str | int | Body) -> bool:
        if isinstance(which, str):
            return len(self) > 0 and which in self._entities.names
        try:
            self[which]
        except (LookupError, SceneError):
            return False
        return True

    def query(self: "World", *components: type) -> Query:
        """The bodies that have all these components, as arrays. With none, every body."""
        return Query(self, components)

    def targets(self: "World", *components: type) -> Query:
        """As `query`, but in a force only those bodies whose accelerations have been asked for."""
        return Query(self, components, self._columns.targets)

    def members(self: "World", component: type) -> Members:
        """The bodies with one type of component. Do not alter the arrays."""
        with self._context.to_read:
            self._catch_up()
            return self._entities.members(component)

    @property
    def positions(self: "World") -> Floats:
        """(N, 3), in creation order. It can be assigned."""
        return read_only(self.columns.position)

    @positions.setter
    def positions(self: "World", value: ArrayLike) -> None:
        self.columns.assign("position", slice(None), value)

    @property
    def velocities(self: "World") -> Floats:
        """(N, 3). It can be assigned."""
        return read_only(self.columns.velocity)

    @velocities.setter
    def velocities(self: "World", value: ArrayLike) -> None:
        self.columns.assign("velocity", slice(None), value)

    @property
    def masses(self: "World") -> Floats:
        """(N,). It can be assigned."""
        return read_only(self.columns.mass)

    @masses.setter
    def masses(self: "World", value: ArrayLike) -> None:
        self.columns.assign("mass", slice(None), value)

    @property
    def radii(self: "World") -> Floats:
        """(N,), to read only."""
        return read_only(self.columns.radius)

    @property
    def accelerations(self: "World") -> Floats:
        """(N, 3), from all forces or, after `run_system` of a force, from that one."""
        return read_only(present_accelerations(self))

    @property
    def entities(self: "World") -> Ints:
        """(N,): the bodies' ids."""
        return read_only(self.columns.entity)

    @property
    def names(self: "World") -> list[str | None]:
        """Each body's name, or None."""
        names: list[str | None] = [None] * len(self)
        rows, _, named = self.members(Name)
        for row, name in zip(rows.tolist(), named, strict=True):
            names[row] = name.value
        return names

    def orbits(self: "World", around: Around | None = None, *, jacobi: bool = False) -> Orbits:
        """What `Body.orbit` gives, for every body, as arrays. They are NaN where there is no orbit.

        `jacobi` measures each body from the barycentre of those before it.
        """
        primaries = None if around is None else rows_of(self, around)
        return taken(orbits_of(states_of(self), np.arange(len(self)), primaries, jacobi), lambda array: array[0])

    def recenter(self: "World") -> None:
        """Move to the centre-of-mass frame."""
        if (masses := self.masses).any():
            self.positions = self.positions - np.average(self.positions, axis=0, weights=masses)
            self.velocities = self.velocities - np.average(self.velocities, axis=0, weights=masses)

    def energy(self: "World") -> float:
        """Kinetic energy, plus gravity's potential energy, as for points, and the potentials that forces declare."""
        columns, gravity = self.columns, self.schedule.gravity
        energy = (columns.velocity**2).sum(axis=1)
        if gravity and len(columns):
            energy += gravity.potentials(columns.position, columns.mass, self.G)
        return float((columns.mass * energy)[columns.mass > 0].sum() / 2) + sum(declared_energies(self))

    def angular_momentum(self: "World") -> Floats:
        """(3,), about the origin, with the spins of bodies and black holes."""
        columns = self.columns
        return np.asarray(columns.mass @ np.cross(columns.position, columns.velocity) + spin_momenta(self).sum(axis=0))
