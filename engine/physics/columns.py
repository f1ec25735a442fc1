"""The NumPy columns behind every body, and the record of edits to them."""

from collections.abc import Callable, Hashable
from typing import TYPE_CHECKING, Any, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

from gravwell.components import Mass, Position, Radius, Render, Velocity
from gravwell.engine.ecs.table import Rows, Table
from gravwell.engine.errors import SceneError, SimulationError
from gravwell.engine.numerics.arrays import Floats, Ints
from gravwell.engine.physics.events import ContactAccount, Edited, Motion
from gravwell.engine.physics.remote import RemoteBodies

Value = TypeVar("Value")

HANDLES = (Position, Velocity, Mass, Radius, Render)
LAYOUT = {name: column for handle in HANDLES for name, column in handle.columns.items()}
LAYOUT["acceleration"] = LAYOUT["velocity"]
VECTORS = ("position", "velocity", "acceleration")
LOOKS = ("kind", "color")


class Columns(Table):
    """What every body has, in creation order.

    Kernels read them directly. Whoever writes to them, other than an integrator, calls `begin_edit` first.
    """

    position: Floats
    velocity: Floats
    acceleration: Floats
    mass: Floats
    radius: Floats
    kind: NDArray[np.uint8]
    color: NDArray[np.float32]
    remote: RemoteBodies | None
    """The same bodies on a device, until an edit."""
    _derived: dict[Hashable, object]

    def __init__(self) -> None:
        self.revision = 0
        """Rises with every edit that could change the motion. For caches only: it is not saved."""
        self.forces_stale = True
        """Whether `acceleration` is out of date."""
        self.edited = True
        """Whether anything but the integrator has changed bodies or forces since its last path."""
        self.before_edits: Motion | None = None
        self.laws_changed = False
        self.contacts: ContactAccount | None = None
        self.in_force = False
        self.targets: Ints | None = None
        """While forces run: the rows that are wanted, unless all are."""
        self.after_resize: Callable[[Ints], None] = lambda entities: None
        """Told whose mass or radius has been assigned."""
        self.before_edit: Callable[[], None] | None = None
        self.placed: list[Ints] | None = []
        """The bodies that have been added or moved since the last run. None during one."""
        super().__init__(LAYOUT)

    if not TYPE_CHECKING:

        def __getattr__(self, name: str) -> Any:
            """`use_remote` takes the vectors away, and the first use of each fetches it."""
            if name not in VECTORS or vars(self).get("remote") is None:
                return super().__getattr__(name)
            column = self._buffers[name][: self._count]
            column[:] = getattr(self.remote, name).whole
            setattr(self, name, column)
            return column

    def use_remote(self, remote: RemoteBodies | None) -> None:
        """The bodies have moved on a device, or else the caller is about to write all their vectors."""
        if remote is not None or self.remote is not None:
            self.remote = remote
            self._show()
            for name in VECTORS if remote else ():
                delattr(self, name)

    def held(self, name: str) -> Floats:
        """One of the vectors, wherever it is: perhaps a `Remote`, which `np.asarray` fetches for a kernel."""
        held: Floats = getattr(self if self.remote is None or name in vars(self) else self.remote, name)
        return held

    def derived(self, name: Hashable, find: Callable[[], Value]) -> Value:
        """Something that does not go by where the bodies are. It is found again only after an edit."""
        if self.before_edits is not None:  # whoever began the edit may still be writing
            return find()
        if name not in self._derived:
            self._derived[name] = find()
        return cast(Value, self._derived[name])

    def replace(self, arrays: dict[str, NDArray[Any]]) -> None:
        self.remote, self._derived = None, {}
        super().replace(arrays)

    def _store(self, column: str, slots: Rows, value: Any) -> None:
        """Check a user's value, note the edit, and store it."""
        entities = self._uncompacted("entity")[slots]
        value = checked(column, value, (*entities.shape, *self._buffers[column].shape[1:]))
        if column not in LOOKS:
            self.begin_edit()
        super()._store(column, slots, value)
        if column in ("mass", "radius"):
            self.after_resize(np.atleast_1d(entities))
        elif column == "position":
            self._note_placed(np.atleast_1d(entities))

    def _note_placed(self, entities: Ints) -> None:
        if self.placed is not None:
            if len(entities) == len(self):
                self.placed.clear()
            self.placed.append(entities.copy())

    def begin_edit(self) -> None:
        """Call before changing bodies, so that integrators start afresh and the monitor books the change."""
        self.outdate_forces()
        if self.before_edits is None:
            self.before_edits = Motion(*(array.copy() for array in vars(self.motion()).values()))

    def end_edit(self) -> Edited:
        assert self.before_edits is not None
        edited = Edited(self.before_edits, self.motion(), self.laws_changed, self.contacts)
        self.before_edits, self.laws_changed, self.contacts = None, False, None
        return edited

    def outdate_forces(self) -> None:
        if self.in_force:
            raise SimulationError("a force may only add acceleration; make other changes in a System")
        if self.before_edit:
            self.before_edit()
        if self.remote is not None:
            self.arrays()
        self.remote, self._derived = None, {}
        self.forces_stale = self.edited = True
        self.revision += 1

    def change_laws(self) -> None:
        """Note a new G, force or force parameter."""
        self.begin_edit()
        self.laws_changed = True

    def motion(self) -> Motion:
        """Not copied."""
        return Motion(self.entity, self.position, self.velocity, self.mass)

    def insert(self, entities: Ints, values: dict[str, Any]) -> None:
        self.begin_edit()
        super().insert(entities, values)
        self._note_placed(entities)

    def delete(self, entities: Ints) -> None:
        self.begin_edit()
        super().delete(entities)


def checked(column: str, value: Any, shape: tuple[int, ...]) -> NDArray[Any]:
    """A value for a column, spread to `shape`. Vectors of two get z = 0."""
    try:
        array: NDArray[Any] = np.asarray(value, dtype=LAYOUT[column].dtype)
    except (TypeError, ValueError):
        raise SceneError(f"{column} must be made of numbers, not {value!r:.60}") from None
    if column in VECTORS:
        if array.shape[-1:] == (2,):
            array = np.concatenate([array, np.zeros((*array.shape[:-1], 1))], axis=-1)
        elif array.shape[-1:] != (3,) and array.size:
            raise SceneError(f"{column} needs two or three numbers for each body, but has shape {array.shape}")
    if column not in LOOKS and not np.isfinite(array).all():
        raise SceneError(f"{column} must be finite")
    if column in ("mass", "radius") and (array < 0).any():
        raise SceneError(f"{column} must not be negative")
    if array.size == 0 and 0 in shape:
        return array.reshape(shape)
    try:
        return np.broadcast_to(array, shape)
    except ValueError:
        raise SceneError(f"{column} has shape {array.shape}, but {shape} is needed") from None
