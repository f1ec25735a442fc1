"""Spheres: a set of bodies that push on each other, and move in a field that the caller works out."""

import math
from collections.abc import Sequence

import numpy as np

from gravwell.engine.errors import SimulationError
from gravwell.engine.numerics.alignment import aligned_zeros
from gravwell.engine.numerics.arrays import Floats
from gravwell.engine.numerics.lanes import WIDTH
from gravwell.engine.numerics.morton import morton_order
from gravwell.engine.numerics.threads import thread_count
from gravwell.engine.physics.contacts.enclosure import Enclosure
from gravwell.engine.physics.soft import tables as at
from gravwell.engine.physics.soft.leapfrog import leapfrog
from gravwell.engine.physics.soft.neighbours import find_neighbours
from gravwell.engine.physics.soft.springs import MOST_STEPS, Forecast, Springs, set_springs
from gravwell.engine.physics.soft.tables import Neighbours

_BODIES_FOR_A_THREAD = 2000
_MARGIN_IN_DEPTHS, _LEAST_MARGIN, _MOST_MARGIN = 4.0, 0.1, 0.4  # the last two in radii
_MASSLESS, _IMMOVABLE = 1e-80, 1e40  # over the greatest mass
_FLAT = 1e6  # a box's face is part of a sphere so many times its size
_INSET = 5.0  # depths: a wall's spring starts this far in, so that the wall itself is not reached
_FAINT_DAMPING = 0.4  # a greater damping ratio shortens the step
_CHEAP = 1e-3  # of a blow's energy may be added to the springs, to stiffen them for it
_NEEDLESS, _SLACKENING = 3.0, 0.9  # springs made for so many times the fastest contact are slackened by this
_MOST_TRIES = 200
TOO_CROWDED = "too many bodies overlap each other for soft contacts: give them a smaller `radius`, or more room"


class Spheres:
    """The kernels' tables. Arrays that go in and come out are in the caller's order."""

    def __init__(
        self,
        position: Floats,
        velocity: Floats,
        mass: Floats,
        radius: Floats,
        G: float,
        springs: Springs,
        walls: Sequence[Enclosure] = (),
    ) -> None:
        """Some radius must be above zero."""
        self.count, self.springs = len(mass), springs
        self.order = morton_order(position)[0]
        self._padded = padded = np.append(self.order, self.order[-1:].repeat(-self.count % WIDTH))
        self._slots = np.empty_like(self.order)
        self._slots[self.order] = np.arange(self.count)
        self.threads = thread_count(self.count, _BODIES_FOR_A_THREAD)
        self.heat, self.work = np.zeros(self.count), 0.0
        """So far: the energy that each body's dashpots have taken, and what all contacts should have added."""
        self.fastest, self.has_neighbours = 0.0, False
        self._mass = mass

        sized = radius[radius > 0]
        typical = np.partition(sized, (len(sized) - 1) // 2)[(len(sized) - 1) // 2]
        faces = [face for wall in walls for face in _faces(wall, _INSET * springs.overlap * sized.max())]
        self.states, self.traits = (aligned_zeros((len(padded) + len(faces), WIDTH)) for _ in range(2))
        states, traits = self.states[: len(padded)], self.traits[: len(padded)]
        mass, radius = mass[padded], radius[padded]
        states[:, at.POSITION], states[:, at.VELOCITY] = position.take(padded, axis=0), velocity.take(padded, axis=0)
        states[:, at.RADIUS], states[:, at.MASS] = radius, np.maximum(mass / (mass.max() or 1), _MASSLESS)
        traits[:, at.SIZE] = size = np.where(radius > 0, radius, typical)
        traits[:, at.ESCAPE_SPEED] = np.where(G * mass * radius > 0, np.sqrt(2 * abs(G) * mass / size), np.inf)
        for row, face in enumerate(faces, len(padded)):
            self.states[row], self.traits[row, at.SIZE :] = (*face[:3], 0, 0, 0, -face[3], _IMMOVABLE), np.inf
        margin = min(max(_LEAST_MARGIN, _MARGIN_IN_DEPTHS * springs.overlap), _MOST_MARGIN)
        self._patience = max(1, int(margin / springs.overlap / 2))
        self.margins = (margin * np.minimum(size, typical)).reshape(-1, WIDTH)

    @property
    def motion(self) -> tuple[Floats, Floats]:
        """The positions and velocities."""
        states = self.states.take(self._slots, axis=0)
        return states[:, at.POSITION].copy(), states[:, at.VELOCITY].copy()

    def feel(self, field: Floats, smooth: Floats) -> None:
        """Set the accelerations, and the part of them that neighbours share and contacts seldom resist."""
        traits = self.traits[: len(self._padded)]
        traits[:, at.FIELD], traits[:, at.SMOOTH_FIELD] = field.take(self._padded, 0), smooth.take(self._padded, 0)

    def neighbours(self, span: float) -> Neighbours | None:
        """None if there are too many."""
        self.states[self.count : len(self._padded)] = self.states[self.count - 1]
        return find_neighbours(self.states, self.traits, self.margins, self.count, span, self.threads)

    def may_touch(self, span: float) -> bool:
        neighbours = self.neighbours(span)
        return neighbours is None or bool((neighbours.rows[:, 1] > neighbours.rows[:, 0]).any())

    def set_springs(self, neighbours: Neighbours, span: float) -> Forecast:
        return set_springs(self.states, self.traits, neighbours, self.springs, span, self.threads)

    def move(self, time: float, damping: float, haste: float = 1.0) -> None:
        """`haste` multiplies the length of the steps."""
        span = time
        while time > 0:
            taken = self._leap(min(span, time), damping, haste)
            time, span = time - taken, 4 * taken
        if _NEEDLESS * self.fastest < self.springs.least_speed:  # slowly, since bodies rest on them
            self.springs = self.springs._replace(least_speed=_SLACKENING * self.springs.least_speed)

    def _leap(self, span: float, damping: float, haste: float) -> float:
        """Go as far as one list of neighbours and one length of step allow, and return that time."""
        shortest = 1e-9 * span
        while (neighbours := self.neighbours(span)) is None:
            if (span := span / 8) < shortest:
                raise SimulationError(TOO_CROWDED)
        found = self._tune(neighbours, span)
        pace = found.pace * max(1, damping / _FAINT_DAMPING) / haste
        for _ in range(_MOST_TRIES):
            if not math.isfinite(pace * span):
                break
            wanted = max(1, math.ceil(pace * span))
            tables = self.states, self.traits, self.margins, neighbours
            leap = leapfrog(*tables, damping, span / wanted, min(wanted, MOST_STEPS), self._patience, self.threads)
            if leap.excess <= 1:
                self.states, self.fastest = leap.states, max(self.fastest, found.fastest)
                self.heat += self._mass * leap.heat[self._slots].clip(0)
                self.work += float((self._mass * leap.work[self._slots]).sum())
                self.has_neighbours = bool((neighbours.rows[:, 1] > neighbours.rows[:, 0]).any())
                return span if leap.steps == wanted else span * leap.steps / wanted
            pace = wanted / span * min(1.5 * leap.excess, 8.0)
        raise SimulationError("soft contacts can find no step that is short enough; check the forces on the bodies")

    def _tune(self, neighbours: Neighbours, span: float) -> Forecast:
        """Fit the springs to the coming blow, unless that would jolt what rests on them."""
        found, least = self.set_springs(neighbours, span), self.springs.least_speed
        if found.outrunning:
            spare = _CHEAP * found.blow / found.compliance if found.compliance else math.inf
            allowed = min(found.outrunning, math.sqrt(least**2 + spare))
            least = allowed if allowed > max(1.5 * least, found.outrunning / 30) else least
        elif not found.compliance and 0 < _NEEDLESS * found.fastest < least:
            least = found.fastest
        if least == self.springs.least_speed:
            return found
        self.springs = self.springs._replace(least_speed=least)
        return self.set_springs(neighbours, span)


def _faces(wall: Enclosure, inset: float) -> list[tuple[float, ...]]:
    """The centre and radius of each sphere that the bodies must stay inside."""
    size = max(wall.size - inset, wall.size / 2)
    if not wall.is_box:
        return [(*wall.center, size)]
    return [(*(wall.center + _FLAT * size * way), (_FLAT + 1) * size) for way in np.vstack([np.eye(3), -np.eye(3)])]
