"""The body whose orbit is measured, and the orbits of its neighbours."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from gravwell.engine.astro.center_of_mass import center_of_mass
from gravwell.engine.astro.elements import dominant_primary
from gravwell.engine.astro.primaries import dominant_primaries
from gravwell.engine.astro.satellites import satellites
from gravwell.engine.gfx.reference import find_row, reference_to
from gravwell.engine.numerics.arrays import Bools, Floats, Ints

if TYPE_CHECKING:
    from gravwell.engine.gfx.frame import Frame
    from gravwell.engine.world.snapshot import Snapshot

_MOST_TRIED = 64
_FITTING = 0.03, 0.75  # an orbit's semi-major axis over the picture's height


@dataclass(frozen=True)
class Pair:
    """A body and its primary. Vectors are the body's, relative to the primary."""

    row: int
    primary: int
    names: tuple[str, str]
    masses: tuple[float, float]
    position: Floats
    velocity: Floats
    mu: float

    @classmethod
    def of(cls, snapshot: Snapshot, row: int, primary: int | None, with_moons: bool = False) -> Pair | None:
        """None if nothing pulls them together. With its moons, a planet's ellipse does not wobble as they go round."""
        if primary is None:
            return None
        state = snapshot.positions, snapshot.velocities, snapshot.masses
        moons = satellites(row, primary, *state, snapshot.acting_G) if with_moons else np.empty(0, np.int64)
        rows = [row, *moons[snapshot.masses[moons] > 0].tolist()]
        position, velocity = (center_of_mass(state[2][rows], vectors[rows] - vectors[primary]) for vectors in state[:2])
        masses = float(snapshot.masses[rows].sum()), float(snapshot.masses[primary])
        own, other, last = (reference_to(snapshot, int(snapshot.ids[one])) for one in (row, primary, rows[-1]))
        own += "" if len(rows) == 1 else f" with {last if len(rows) == 2 else 'its moons'}"
        mu = snapshot.acting_G * sum(masses)
        return cls(row, primary, (own, other), masses, position, velocity, mu) if mu > 0 and position.any() else None

    @property
    def binding(self) -> float:
        """1 / a, by vis-viva. It is positive for an ellipse."""
        return 2 / math.hypot(*self.position) - float(self.velocity @ self.velocity) / self.mu


def subject_of(frame: Frame) -> Pair | None:
    """The selected body or `visuals.subject`, if it has a primary; or else the heaviest whose orbit is in view."""
    snapshot, camera = frame.snapshot, frame.camera
    state, G = (snapshot.positions, snapshot.velocities, snapshot.masses), snapshot.acting_G
    for row in (frame.selected_row, find_row(snapshot, frame.visuals.subject)):
        if row is not None and (pair := Pair.of(snapshot, row, dominant_primary(row, *state, G), with_moons=True)):
            return pair
    rows = heaviest(snapshot, _MOST_TRIED)
    few, seen = [column[rows] for column in state], in_picture(frame, rows)
    height = camera.size[1] * camera.distance / camera.focal_length
    for index, row in enumerate(rows.tolist()):
        primary = dominant_primary(index, few[0], few[1], few[2], G)
        pair = Pair.of(snapshot, row, int(rows[primary])) if primary is not None and seen[primary] else None
        if pair and 1 / _FITTING[1] < pair.binding * height < 1 / _FITTING[0]:
            return Pair.of(snapshot, row, pair.primary, with_moons=True)
    return None


def heaviest(snapshot: Snapshot, count: int) -> Ints:
    """Their rows, the heaviest first, and equals in order of creation."""
    masses = snapshot.masses
    least = np.partition(masses, -count)[-count] if len(masses) > count else -np.inf
    rows = np.concatenate([np.flatnonzero(masses > least), np.flatnonzero(masses == least)[:count]])
    return rows[np.argsort(-masses[rows], kind="stable")[:count]]


def in_picture(frame: Frame, rows: Ints) -> Bools:
    pixels = frame.camera.project(frame.snapshot.positions[rows])[0]
    return np.asarray(((pixels >= 0) & (pixels <= frame.camera.size)).all(axis=1))


@dataclass(frozen=True)
class Periods:
    """The present ellipses of the bodies that are bound to their primaries."""

    rows: Ints
    primaries: Ints
    """Rows too."""
    a: Floats
    period: Floats

    @classmethod
    def of(cls, snapshot: Snapshot, most: int | None = None) -> Periods:
        """With `most`, among that many of the heaviest bodies."""
        rows = heaviest(snapshot, most) if most else np.arange(len(snapshot))
        positions, velocities, masses = snapshot.positions[rows], snapshot.velocities[rows], snapshot.masses[rows]
        primaries = dominant_primaries(np.arange(len(rows)), positions, velocities, masses, snapshot.G)
        held = np.flatnonzero((primaries >= 0) & (snapshot.acting_G > 0))
        primaries = primaries[held]
        mu = snapshot.G * (masses[held] + masses[primaries])
        distance = np.linalg.norm(positions[held] - positions[primaries], axis=1)
        binding = 2 / distance - np.square(velocities[held] - velocities[primaries]).sum(axis=1) / mu
        bound = binding > 0
        a = 1 / binding[bound]
        return cls(rows[held[bound]], rows[primaries[bound]], a, math.tau * a * np.sqrt(a / mu[bound]))
