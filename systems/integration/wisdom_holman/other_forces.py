"""Forces other than gravity: as part of the map's kick, and on the few bodies that the adaptive method has."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

import numpy as np

from gravwell.engine.io.world import World
from gravwell.engine.numerics.arrays import Floats, Ints
from gravwell.engine.numerics.jit import inner_kernel, lean_kernel
from gravwell.engine.numerics.lanes import one
from gravwell.engine.numerics.vectors import square
from gravwell.engine.physics.external import TOTALS, measure_rates
from gravwell.systems.integration.compiled_forces import ForceTable, _address_of, accelerate_by_others, force_table
from gravwell.systems.integration.wisdom_holman.encounters import MASSIVE, MASSLESS
from gravwell.systems.integration.wisdom_holman.table import (
    BLOCK,
    HELIO_V,
    HELIO_X,
    KICK,
    PULL,
    ROUGH,
    ROW,
    Plan,
    V,
    X,
    add_as_jacobi,
    inertial,
    to_heliocentric,
)

_STIFF = 1e-4  # of a body's speed: the most by which the kicks of first and second order may differ
_HEADER = 4
_TRIAL = 4  # position, velocity, acceleration, and the acceleration of the try before


class Forces(NamedTuple):
    """A world's forces. They know bodies by their rows, so they are always shown all of them."""

    of_group: ForceTable
    """Gravity, and one kernel that stands for the others, on a group of bodies. `mass` is still that of all."""
    pack: Floats
    """That kernel's parameters: the world's own table, the group's rows and a trial state, as `unpack` reads them."""
    rates: Floats
    has_others: bool
    uses_velocity: bool
    is_smooth: bool


@contextmanager
def forces_of(world: World) -> Iterator[Forces]:
    """If all are compiled, they stay good afterwards, whatever becomes of the world."""
    with force_table(world) as table:
        forces = _pack(world, table)
        try:
            yield forces
        finally:
            if forces.has_others:  # so that an exception is blamed on the right one
                table.latest[0] = forces.pack[:_HEADER].view(np.int64)[-1]


def _pack(world: World, table: ForceTable) -> Forces:
    others, first, mass = world.schedule.other_forces, table.first_other, table.mass.copy()
    numbers = [table.parameters[: table.bounds[first]]]
    addresses, bounds = table.addresses[:first], table.bounds[: first + 1]
    if others:
        header = np.array([len(table.addresses), len(mass), first, -1])
        integers = np.concatenate([header, table.addresses, table.bounds, np.zeros(len(mass), np.int64)])
        numbers += [integers.view(float), table.parameters, mass, np.zeros(_TRIAL * 3 * len(mass))]
        addresses, bounds = np.append(addresses, _address_of(_add_to_group)), np.append(bounds, sum(map(len, numbers)))
    parameters = np.concatenate(numbers)
    return Forces(
        table._replace(addresses=addresses, parameters=parameters, bounds=bounds, mass=mass, latest=np.full(1, -1)),
        parameters[bounds[first] :],
        np.zeros(TOTALS),
        bool(others),
        any(force.uses_velocity for force in others),
        all(force.is_smooth for force in others),
    )


@inner_kernel
def unpack(pack: Floats) -> tuple[ForceTable, Ints, Floats]:
    integers = pack.view(np.int64)
    count, bodies, first_other = integers[0], integers[1], integers[2]
    addresses, integers = integers[_HEADER : _HEADER + count], integers[_HEADER + count :]
    bounds, rows = integers[: count + 1], integers[count + 1 : count + 1 + bodies]
    numbers = pack[_HEADER + 2 * count + 1 + bodies :]
    parameters, numbers = numbers[: bounds[count]], numbers[bounds[count] :]
    latest = pack[_HEADER - 1 : _HEADER].view(np.int64)
    table = ForceTable(addresses, parameters, bounds, first_other, numbers[:bodies], latest, bodies < 0, rows)
    return table, rows, numbers[bodies:].reshape((_TRIAL, bodies, 3))


@inner_kernel
def add_other_forces(
    table: Floats, plan: Plan, blocks: Ints, forces: Forces, time: float, kick: float, external: Floats
) -> int:
    """After `interact`: add to KICK, and book what a kick of this length supplies. Returns who is rough.

    The forces see the velocities in the middle of the kick, which keeps it of second order.
    """
    whole, _, trial = unpack(forces.pack)
    position, velocity, acceleration, before = trial[0], trial[1], trial[2], trial[3]
    targets, rough = forces.of_group.targets, 0
    to_heliocentric(table, plan, blocks, V, HELIO_V)
    for attempt in range(1 + forces.uses_velocity):
        to_heliocentric(table, plan, blocks, KICK, PULL)
        targets[0] = 0
        for block in blocks:
            for column in range(block, block + BLOCK):
                row = int(table[ROW, column])
                if row >= 0:
                    targets[0] += 1
                    targets[targets[0]] = row
                    for axis in range(3):
                        gain = kick / 2 * inertial(table, KICK + axis, PULL + axis, column)
                        position[row, axis] = inertial(table, X + axis, HELIO_X + axis, column)
                        velocity[row, axis] = inertial(table, V + axis, HELIO_V + axis, column) + gain
                        before[row, axis] = acceleration[row, axis] if attempt else 0.0
        accelerate_by_others(whole, time, position, velocity, acceleration)
        for place, block in enumerate(blocks):
            for column in range(block, block + BLOCK):
                row = int(table[ROW, column])
                for axis in range(3):
                    table[PULL + axis, column] = acceleration[row, axis] - before[row, axis] if row >= 0 else 0.0
                change, v = one(table, PULL, column), one(table, HELIO_V, column)
                size2 = kick * kick * square(change)
                if not size2 < np.inf or (attempt and place and size2 > _STIFF**2 * square(v)):
                    table[ROUGH, column] = 1.0
                    rough |= MASSIVE if place < plan.heavy else MASSLESS
        add_as_jacobi(table, plan, blocks, PULL, KICK)
    measure_rates(time, position, velocity, whole.mass, acceleration, forces.rates)
    for k in range(TOTALS):
        external[k] += kick * forces.rates[k]
    return rough


@inner_kernel
def aim_at(forces: Forces, rows: Ints, states: Floats) -> None:
    """Make these rows the group, and show the forces its positions and velocities. `states` has all bodies."""
    if forces.has_others:
        _, group, trial = unpack(forces.pack)
        forces.of_group.targets[0] = len(rows)
        for place, row in enumerate(rows):
            group[place] = forces.of_group.targets[1 + place] = row
            for axis in range(3):
                trial[0, row, axis], trial[1, row, axis] = states[0, row, axis], states[1, row, axis]


@lean_kernel
def _add_to_group(
    time: float, position: Floats, velocity: Floats, mass: Floats, parameters: Floats, acceleration: Floats
) -> None:
    whole, rows, trial = unpack(parameters)
    for place in range(len(mass)):
        for axis in range(3):
            trial[0, rows[place], axis], trial[1, rows[place], axis] = position[place, axis], velocity[place, axis]
    accelerate_by_others(whole, time, trial[0], trial[1], trial[2])
    for place in range(len(mass)):
        for axis in range(3):
            acceleration[place, axis] += trial[2, rows[place], axis]
