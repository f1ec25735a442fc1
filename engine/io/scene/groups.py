"""The bodies of one `bodies` entry, from when they are made until they are spawned."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gravwell.components import Component
from gravwell.engine.errors import SceneError, suggest
from gravwell.engine.io.formats.document import Node
from gravwell.engine.io.formats.ephemeris import Ephemeris
from gravwell.engine.io.scene.real_entries import RealEntry
from gravwell.engine.io.scene.spec import BodySpec
from gravwell.engine.numerics.arrays import Floats

_MOST_SINGLE = 100


@dataclass(eq=False, slots=True)
class Group:
    """A single body is a group of one."""

    entry: Node
    spec: BodySpec
    mass: Floats
    state: Floats
    """(2, N, 3): positions, then velocities."""
    radius: Floats
    kind: NDArray[np.uint8]
    color: NDArray[np.float32]
    names: Sequence[str | None]
    components: list[Component] = field(default_factory=list)
    origin: Floats = field(default_factory=lambda: np.zeros((2, 3)))
    """The state of the point that its bodies were made about."""
    source: tuple[str, Sequence[int]] | None = None
    """The file and the line of each body, if they are not the entry's."""
    around: tuple[str, ...] = ()
    ring_axis: Floats | None = None
    """Set where each body is to circle the origin, turning about this."""
    ephemeris: Ephemeris | None = None
    """Set until its dated states have been brought into the scene."""
    followers: list["Group"] = field(default_factory=list)
    """Imports that are measured from it."""
    days_carried: float = 0.0
    """From the epoch that it was written for."""
    real: RealEntry | None = None
    """Set if it comes from the catalogue."""

    def __len__(self) -> int:
        return len(self.mass)

    @property
    def in_true_place(self) -> bool:
        return bool(self.real and self.real.in_true_place)

    @property
    def label(self) -> str:
        return repr(self.spec.name) if self.spec.name else "this entry"

    @property
    def own_name(self) -> str | None:
        """The entry's `name`, unless its only body has taken that."""
        return None if list(self.names[:2]) == [self.spec.name] else self.spec.name

    def where(self, row: int | None) -> str:
        """Where a body's name, or with None the group's, is written."""
        if row is not None and self.source and not (self.spec.name and len(self) == 1):
            return f"{self.source[0]}:{self.source[1][row]}:1"
        return self.at("name").where

    def at(self, *keys: str) -> Node:
        """The node under these keys of the entry, or the nearest that there is."""
        node = self.entry
        for key in keys:
            node = node.value.get(key, node) if isinstance(node.value, dict) else node
        return node

    def move(self, change: Floats) -> None:
        """By (2, 3): a displacement and a velocity."""
        self.state += change[:, None]
        self.origin += change
        for follower in self.followers:
            follower.move(change)


class Part(NamedTuple):
    """One body of a group, or all of them."""

    group: Group
    rows: slice = slice(None)


class Directory:
    """Finds bodies and groups by name, and refuses a name that is used twice."""

    def __init__(self) -> None:
        self._groups: dict[str, Group] = {}
        self._rows: dict[str, int] = {}  # a whole group has none

    def add(self, group: Group) -> None:
        if group.own_name:
            self._add(group.own_name, group, None)
        rows = {name: row for row, name in enumerate(group.names) if name}
        if len(rows) == sum(map(bool, group.names)) and self._groups.keys().isdisjoint(rows):
            self._groups |= dict.fromkeys(rows, group)
            self._rows |= rows
            return
        for row, name in enumerate(group.names):  # one at a time, to find the name that is used twice
            if name:
                self._add(name, group, row)

    def find(self, name: str, node: Node) -> Part:
        if name not in self._groups:
            raise node.error(f"there is no body named {name!r}: {suggest(name, self._groups)}")
        return self._part(name)

    def find_body(self, node: Node) -> Part:
        part = self.find(node.as_text(), node)
        if part.rows.start is None:
            raise node.error(f"{node.as_text()!r} is a group: name one body")
        return part

    def get(self, name: str) -> Part | None:
        """One body, if the name is a body's."""
        return self._part(name) if name in self._rows else None

    def find_any_case(self, name: str) -> Part | None:
        match = name if name in self._groups else next((n for n in self._groups if n.lower() == name.lower()), None)
        return self._part(match) if match else None

    def single_bodies(self) -> dict[str, Part]:
        """Those that are not among the many rows of a catalogue."""
        return {name: self._part(name) for name in self._rows if len(self._groups[name]) <= _MOST_SINGLE}

    def _part(self, name: str) -> Part:
        group, row = self._groups[name], self._rows.get(name)
        return Part(group) if row is None else Part(group, slice(row, row + 1))

    def _add(self, name: str, group: Group, row: int | None) -> None:
        if name in self._groups:
            first = self._groups[name].where(self._rows.get(name))
            raise SceneError(f"{group.where(row)}: the name {name!r} is already used at {first}: names must be unique")
        self._groups[name] = group
        if row is not None:
            self._rows[name] = row


def total_mass(parts: Sequence[Part]) -> float:
    return sum(float(group.mass[rows].sum()) for group, rows in parts)


def barycentre(parts: Sequence[Part], values: dict[Group, Any] | None = None) -> Floats:
    """The mean by mass of their states, or of other values that have a row for each body.

    Without mass, the first part stands for all: a body by itself, and a whole group by its origin.
    """
    arrays = [(group.state if values is None else values[group])[..., rows, :] for group, rows in parts]
    if mass := total_mass(parts):
        weights = (group.mass[rows, None] / mass for group, rows in parts)
        return np.asarray(sum((array * weight).sum(axis=-2) for array, weight in zip(arrays, weights, strict=True)))
    if arrays and arrays[0].shape[-2] == 1:
        return np.array(arrays[0][..., 0, :])
    if values is not None:
        return np.zeros(3)
    return parts[0].group.origin.copy() if parts else np.zeros((2, 3))


def joined(groups: Sequence[Group], column: str) -> Any:
    """One of the groups' arrays, end to end."""
    return np.concatenate([getattr(group, column) for group in groups], axis=int(column == "state"))


def split(groups: Sequence[Group], array: Floats) -> dict[Group, Floats]:
    """Undo `joined`, for an array of vectors."""
    ends = np.cumsum([len(group) for group in groups]).tolist()
    return {group: array[..., end - len(group) : end, :] for group, end in zip(groups, ends, strict=True)}
