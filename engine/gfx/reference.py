"""Frames of reference: inertial, centred on a body, or rotating with a pair."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from gravwell.engine.astro.center_of_mass import center_of_mass
from gravwell.engine.numerics.arrays import Floats
from gravwell.engine.world.view import CENTER_OF_MASS

if TYPE_CHECKING:
    from collections.abc import Sequence

    from gravwell.engine.world.snapshot import Snapshot

_OUTLIVED = "bounce", "hit_and_run", "tide", "explosion"  # the second body is still there afterwards


def reference_to(snapshot: Snapshot, body_id: int) -> str:
    """How camera settings refer to this body."""
    return snapshot.names.get(body_id, f"#{body_id}")


def find_row(snapshot: Snapshot, reference: str | None) -> int | None:
    """The row of the body that camera settings refer to, or None if it is gone."""
    if reference is None:
        return None
    for body_id, name in snapshot.names.items():
        if name == reference:
            return snapshot.row_of(body_id)
    is_id = reference.startswith("#") and reference[1:].isdecimal()
    return snapshot.row_of(int(reference[1:])) if is_id else None


def heir_of(snapshot: Snapshot, body: int | None) -> int | None:
    """The id of the body that this one is now part of, which may be itself."""
    for event in snapshot.events:
        if event.ids[1] == body and event.outcome not in _OUTLIVED and snapshot.row_of(event.ids[1]) is None:
            body = event.ids[0]
    return None if body is None or snapshot.row_of(body) is None else body


def row_or_heir(snapshot: Snapshot, reference: str | None) -> int | None:
    if (row := find_row(snapshot, reference)) is not None or reference in (None, CENTER_OF_MASS):
        return row
    lost = (event.ids[1] for event in reversed(snapshot.events) if reference in (event.names[1], f"#{event.ids[1]}"))
    heir = heir_of(snapshot, next(lost, None))
    return None if heir is None else snapshot.row_of(heir)


def locate(snapshot: Snapshot, reference: str | None) -> tuple[Floats, Floats] | None:
    """The position and velocity of a body or of the centre of mass."""
    if (row := row_or_heir(snapshot, reference)) is not None:
        return snapshot.positions[row], snapshot.velocities[row]
    if reference == CENTER_OF_MASS:
        masses = snapshot.masses
        return center_of_mass(masses, snapshot.positions), center_of_mass(masses, snapshot.velocities)
    return None


@dataclass(frozen=True)
class ReferenceFrame:
    """A moving, turning set of axes. Leading dimensions of the fields, if any, are a series of times."""

    origin: Floats
    velocity: Floats
    axes: Floats  # rows: the frame's x, y and z, in inertial coordinates
    spin: Floats  # angular velocity, in inertial coordinates
    rows: tuple[int, ...] = ()  # the bodies that define it

    @classmethod
    def of(cls, snapshot: Snapshot, references: Sequence[str]) -> ReferenceFrame:
        """The frame that `camera.frame` names. A body that has merged leaves its place to the survivor."""
        found = dict.fromkeys(row_or_heir(snapshot, name) for name in references)
        rows = [row for row in found if row is not None]
        if rows:
            states = snapshot.masses[rows], snapshot.positions[rows], snapshot.velocities[rows]
            return cls.attached(*states, rows=tuple(rows))
        origin, velocity = locate(snapshot, next(iter(references), None)) or (np.zeros(3), np.zeros(3))
        return cls(origin, velocity, np.eye(3), np.zeros(3))

    @classmethod
    def attached(
        cls, masses: Floats, positions: Floats, velocities: Floats, rows: tuple[int, ...] = ()
    ) -> ReferenceFrame:
        """On one body, or on the barycentre of two with x from the first to the second; each (..., N, 3)."""
        origin, velocity = center_of_mass(masses, positions), center_of_mass(masses, velocities)
        if len(masses) == 1:
            return cls(origin, velocity, np.eye(3), np.zeros(3), rows)
        separation = positions[..., 1, :] - positions[..., 0, :]
        length = np.linalg.norm(separation, axis=-1, keepdims=True)
        x = unit(separation, otherwise=(1, 0, 0))
        spin = np.cross(x, velocities[..., 1, :] - velocities[..., 0, :]) / np.where(length > 0, length, 1)
        level = unit(np.cross((0, 0, 1), x), otherwise=(0, 1, 0))  # for a pair that falls straight together
        y = unit(np.cross(spin, x), otherwise=level)
        return cls(origin, velocity, np.stack([x, y, np.cross(x, y)], axis=-2), spin, rows)

    def position_in(self, inertial: Floats) -> Floats:
        return self._turned(inertial - self.origin)

    def velocity_in(self, position: Floats, velocity: Floats) -> Floats:
        """The velocity seen in this frame, of an inertial state."""
        return self._turned(velocity - self.velocity_at(position))

    def velocity_at(self, position: Floats) -> Floats:
        """The inertial velocity of something at rest in this frame, at an inertial position."""
        if not self.spin.any():
            return self.velocity
        return self.velocity + np.cross(self.spin, position - self.origin)

    def inertial_position(self, in_frame: Floats) -> Floats:
        return self.origin + in_frame @ self.axes

    def _turned(self, vectors: Floats) -> Floats:
        if self.axes.ndim == 2:
            return vectors if np.array_equal(self.axes, np.eye(3)) else vectors @ self.axes.T
        return np.asarray(np.einsum("...ij,...j->...i", self.axes, vectors))


def unit(vectors: Floats, otherwise: ArrayLike = 0.0) -> Floats:
    length = np.linalg.norm(vectors, axis=-1, keepdims=True)
    return np.where(length > 0, vectors / np.where(length > 0, length, 1), otherwise)
