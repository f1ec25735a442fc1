"""Keeps account of what the conserved quantities ought to be, so that what differs from it is numerical error."""

import math
from typing import NamedTuple

import numpy as np

from gravwell.components.base.fields import state
from gravwell.components.base.model import Model
from gravwell.engine.io.world import World
from gravwell.engine.numerics.arrays import Floats, Ints
from gravwell.engine.numerics.jit import kernel
from gravwell.engine.physics.events import Edited
from gravwell.engine.physics.external import TOTALS
from gravwell.engine.physics.force import declared_energies, declares_potential
from gravwell.engine.physics.paths.path import Spline
from gravwell.systems.monitor.totals import (
    ANGULAR_MOMENTUM,
    ENERGY,
    ENERGY_SHARE,
    MOMENT,
    MOMENTUM,
    SIZES,
    potential_energy,
    potential_energy_of,
    raise_sizes,
    totals_of,
)

FEW_BODIES = 300  # up to this, measuring takes well under a millisecond
_ESTIMABLE = 3e-5  # of the energy; for contacts that shift less, a sum over all bodies is not worth its time
_BULK_SHARE = 1e-9  # of the energy of the centre of mass stays in the scale, to cover its rounding
_DOUBTFUL = 3e-4  # of the energy; smaller doubts are ignored, or a crowd's many would hide its true error


class Reading(NamedTuple):
    totals: Floats
    """Its energy includes the potential."""
    potential: float
    declared: float
    """The potential energy of other forces, which is in neither."""
    energy_drift: float
    sizes: Floats
    errors: list[float]
    """Of energy, momentum, angular momentum and centre of mass."""


class Ledger(Model):
    expected: Floats = state(np.zeros(TOTALS))
    """The totals at the start, plus every edit since. `world.external` comes on top."""
    sizes: Floats = state(np.zeros(SIZES))
    """The greatest so far, so that bodies which come to rest still have a scale."""
    energy_drift: float = state(0.0)
    """At the latest sample."""
    doubt: float = state(0.0)
    """As in `ContactAccount`, summed since the latest sample."""
    work: float = state(0.0)
    """Of the other forces, up to the end of the latest path."""
    first_balance: float = state(0.0)
    balance: float = state(0.0)
    """That work plus their potential energy, after the latest edit and now. These differ only by numerical error."""

    def open(self, world: World) -> Reading:
        """Take the present state as exact."""
        totals, potential, sizes = _measure(world)
        self.expected, self.energy_drift = totals - self._from_outside(world), 0.0
        self.work = world.external.item(ENERGY)
        _, bulk = _bulk(world, totals, potential)
        self.sizes[0] = max(self.sizes.item(0), ENERGY_SHARE * (totals.item(ENERGY) - bulk - 2 * potential))
        return self._compare(world, totals, potential, sizes)

    def read(self, world: World) -> Reading:
        """It changes nothing."""
        return self._compare(world, *_measure(world))

    def keep(self, world: World, reading: Reading) -> None:
        if self.doubt or math.isnan(self.expected[ENERGY]):
            self.expected[ENERGY] = reading.totals[ENERGY] - reading.energy_drift - self._from_outside(world)[ENERGY]
        self.sizes, self.energy_drift, self.doubt = reading.sizes, reading.energy_drift, 0.0

    def book(self, world: World, edit: Edited) -> None:
        before, after, contacts = edit.before, edit.after, edit.contacts
        change = totals_of(after, world.time) - totals_of(before, world.time)
        if contacts and contacts.energy_change is not None:
            change[ENERGY] = contacts.energy_change
        elif contacts and len(after.mass) > FEW_BODIES and contacts.first_order < _ESTIMABLE * self.sizes[0]:
            change[ENERGY] += contacts.potential_change
        elif not edit.laws_changed:
            change[ENERGY] += _potential_change(world, edit)
        self.expected += change
        if contacts and contacts.doubt > _DOUBTFUL * self.sizes[0]:
            self.doubt += contacts.doubt
        raise_sizes(self.sizes, before.position[None], before.velocity[None], before.mass, not contacts)
        # With new laws, or two points at one place, the old potential is unknown: go on from the latest sample.
        if edit.laws_changed or not math.isfinite(self.expected[ENERGY]):
            self.expected[ENERGY] = _measure(world)[0][ENERGY] - self.energy_drift - self._from_outside(world)[ENERGY]

    def follow(self, world: World, path: Spline) -> None:
        """Where all other forces declare a potential, its change takes the place of the integrator's sum of work."""
        before, self.work, forces = self.work, world.external.item(ENERGY), world.schedule.other_forces
        if not (forces and all(map(declares_potential, forces)) and len(path.entities) == len(world)):
            return
        start, end = (declared_energies(world, path.positions[knot]) for knot in (0, -1))
        if len(start) < len(forces) or not math.isfinite(sum(start + end)):
            return
        if before + sum(start) != self.balance:
            self.expected[ENERGY] += self.first_balance - self.balance
            self.first_balance = before + sum(start)
        self.balance = self.work + sum(end)

    def _from_outside(self, world: World) -> Floats:
        """What the other forces have added to each total."""
        added = world.external.copy()
        added[ENERGY] += self.first_balance - self.balance
        return added

    def _compare(self, world: World, totals: Floats, potential: float, sizes: Floats) -> Reading:
        expected, sizes = self.expected + self._from_outside(world), np.fmax(self.sizes, sizes)
        declared = sum(declared_energies(world))
        drift = (totals - expected).tolist()
        if math.isnan(drift[ENERGY]):
            drift[ENERGY] = self.energy_drift
        drift[ENERGY] -= min(max(drift[ENERGY] - self.energy_drift, -self.doubt), self.doubt)
        velocity, bulk = _bulk(world, expected, potential)
        sizes[0] = max(sizes.item(0), abs(expected.item(ENERGY) + declared - bulk), _BULK_SHARE * bulk)
        energy, momentum, angular_momentum, moment = sizes.tolist()
        # This is not kept, since the speed of one close passage would hide all later errors.
        energy = max(energy, ENERGY_SHARE * (totals.item(ENERGY) - bulk - 2 * potential))
        scales = energy, momentum, angular_momentum, moment + momentum * abs(world.time)
        inner_drift = drift[ENERGY] - float(velocity @ drift[MOMENTUM])
        lengths = abs(inner_drift), *(math.hypot(*drift[part]) for part in (MOMENTUM, ANGULAR_MOMENTUM, MOMENT))
        errors = [length / scale if scale else 0.0 for length, scale in zip(lengths, scales, strict=True)]
        return Reading(totals, potential, declared, drift[ENERGY], sizes, errors)


def _bulk(world: World, totals: Floats, potential: float) -> tuple[Floats, float]:
    """The velocity and energy of the centre of mass, if they are so large that they would hide errors; else zero."""
    velocity = totals[MOMENTUM] / (world.columns.mass.sum() or 1.0)
    energy = float(velocity @ totals[MOMENTUM]) / 2
    dominates = potential < 0 and energy > totals.item(ENERGY) - energy - 2 * potential
    return (velocity, energy) if dominates and not world.schedule.other_forces else (np.zeros(3), 0.0)


def _measure(world: World) -> tuple[Floats, float, Floats]:
    """The totals, the potential energy that is in them, and their sizes."""
    if (remote := world.columns.remote) is not None:
        kinetic, potential, momentum, angular_momentum, moment = remote.sums()
        totals = np.array([kinetic, *momentum[:3], *angular_momentum[:3], *(moment - world.time * momentum)[:3]])
        sizes = np.array([0, momentum[3], angular_momentum[3], moment[3]])
    else:
        motion, sizes = world.columns.motion(), np.zeros(SIZES)
        totals, potential = totals_of(motion, world.time), potential_energy(world, motion)
        raise_sizes(sizes, motion.position[None], motion.velocity[None], motion.mass, False)
    # Unlike an infinity, NaN passes quietly through the sums.
    totals[ENERGY] += potential if math.isfinite(potential) else math.nan
    return totals, potential, sizes


def _potential_change(world: World, edit: Edited) -> float:
    before, after = edit.before, edit.after
    old, new = _changed_rows(before.entity, before.position, before.mass, after.entity, after.position, after.mass)
    return potential_energy_of(world, after, new) - potential_energy_of(world, before, old)


@kernel
def _changed_rows(
    old_ids: Ints, old_position: Floats, old_mass: Floats, new_ids: Ints, new_position: Floats, new_mass: Floats
) -> tuple[Ints, Ints]:
    """The rows before and after an edit, of the bodies that it added, removed, moved or gave another mass."""
    old_changed, new_changed = np.ones(len(old_ids), np.bool_), np.ones(len(new_ids), np.bool_)
    new = 0
    for old in range(len(old_ids)):
        while new < len(new_ids) and new_ids[new] < old_ids[old]:
            new += 1
        if new < len(new_ids) and new_ids[new] == old_ids[old]:
            changed = old_mass[old] != new_mass[new]
            for axis in range(3):
                changed |= old_position[old, axis] != new_position[new, axis]
            old_changed[old] = new_changed[new] = changed
    return np.flatnonzero(old_changed), np.flatnonzero(new_changed)
