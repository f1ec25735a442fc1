"""Keeps account of what the conserved quantities ought to be, so that what differs from it is numerical error."""

import math
from typing import NamedTuple

import numpy as np

from gravwell.components.base import Model
from gravwell.components.fields import state
from gravwell.engine.ecs.events import Edited
from gravwell.engine.ecs.protocols import SUPPLIED
from gravwell.engine.ecs.world import World
from gravwell.engine.numerics.arrays import Floats, Ints
from gravwell.engine.numerics.jit import kernel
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


class Reading(NamedTuple):
    totals: Floats
    """Its energy includes the potential."""
    potential: float
    drift: Floats
    """The totals, less what they ought to be."""
    sizes: Floats
    errors: list[float]
    """Of energy, momentum, angular momentum and centre of mass."""


class Ledger(Model):
    expected: Floats = state(np.zeros(SUPPLIED))
    """The totals at the start, plus every edit since. `world.supplied` comes on top."""
    sizes: Floats = state(np.zeros(SIZES))
    """The greatest so far, so that bodies which come to rest still have a scale."""
    energy_drift: float = state(0.0)
    """At the latest sample."""

    def open(self, world: World) -> Reading:
        """Take the present state as exact."""
        totals, potential = _measure(world)
        self.expected = totals - world.supplied
        return self._compare(world, totals, potential)

    def read(self, world: World) -> Reading:
        """It changes nothing."""
        return self._compare(world, *_measure(world))

    def keep(self, reading: Reading) -> None:
        self.sizes, self.energy_drift = reading.sizes, float(reading.drift[ENERGY])

    def book(self, world: World, edit: Edited, potential_change: float | None = None) -> None:
        change = totals_of(edit.after, world.time) - totals_of(edit.before, world.time)
        if edit.laws_changed:  # the old potential can no longer be worked out, so go on from the latest sample
            energy = _measure(world)[0][ENERGY]
            change[ENERGY] = energy - self.energy_drift - world.supplied[ENERGY] - self.expected[ENERGY]
        else:
            change[ENERGY] += _potential_change(world, edit) if potential_change is None else potential_change
        if math.isfinite(change[ENERGY]):
            self.expected += change
            raise_sizes(self.sizes, edit.before.position[None], edit.before.velocity[None], edit.before.mass)
        else:  # two points were at one place
            self.keep(self.open(world))

    def _compare(self, world: World, totals: Floats, potential: float) -> Reading:
        columns, expected, sizes = world.columns, self.expected + world.supplied, self.sizes.copy()
        drift = totals - expected
        raise_sizes(sizes, columns.position[None], columns.velocity[None], columns.mass)
        if not world.schedule.other_forces:  # the speed of one close passage would hide all later errors
            sizes[0] = self.sizes[0]
        if math.isfinite(expected[ENERGY]):
            sizes[0] = max(sizes[0], abs(expected[ENERGY]))
        energy, momentum, angular_momentum, moment = sizes.tolist()
        energy = max(energy, ENERGY_SHARE * (float(totals[ENERGY]) - 2 * potential))
        scales = energy, momentum, angular_momentum, moment + momentum * abs(world.time)
        lengths = abs(drift[ENERGY]), *(math.hypot(*drift[part]) for part in (MOMENTUM, ANGULAR_MOMENTUM, MOMENT))
        errors = [float(length) / scale if scale else 0.0 for length, scale in zip(lengths, scales, strict=True)]
        return Reading(totals, potential, drift, sizes, errors)


def _measure(world: World) -> tuple[Floats, float]:
    motion = world.columns.motion()
    totals, potential = totals_of(motion, world.time), potential_energy(world, motion)
    # Unlike an infinity, NaN passes quietly through the sums.
    totals[ENERGY] += potential if math.isfinite(potential) else math.nan
    return totals, potential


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
