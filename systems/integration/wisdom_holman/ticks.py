"""The compiled loops over ticks. A tick is a kick and then a drift, so the table is always just before a kick."""

import numpy as np

from gravwell.engine.numerics.arrays import Floats, Ints
from gravwell.engine.numerics.jit import kernel, lean_kernel
from gravwell.engine.physics.external import TOTALS
from gravwell.systems.integration.method import Knots
from gravwell.systems.integration.radau.collocation import Substep
from gravwell.systems.integration.radau.substeps import Halt
from gravwell.systems.integration.wisdom_holman.crossing import follow, open_crossing
from gravwell.systems.integration.wisdom_holman.drift import kick_and_drift
from gravwell.systems.integration.wisdom_holman.encounters import mark_rough
from gravwell.systems.integration.wisdom_holman.interaction import interact, kernel_shift
from gravwell.systems.integration.wisdom_holman.log import Log, log_tick
from gravwell.systems.integration.wisdom_holman.other_forces import Forces
from gravwell.systems.integration.wisdom_holman.switching import Bodies, choose_methods, take_step
from gravwell.systems.integration.wisdom_holman.table import ADAPTIVE, STAR, Plan

CALM_TICKS = 64  # after which the plain loop takes over again
_SUBSTEP_COST = 50  # in steps of the map, body for body


@lean_kernel
def calm_ticks(bodies: Bodies, plan: Plan, log: Log, times: Floats) -> int:
    """The map alone, under gravity alone, until a body is rough. Returns the ticks done."""
    table, blocks = bodies.table, bodies.blocks
    for tick in range(len(times) - 1):
        interact(table, plan, blocks, kernel_shift(plan))
        if mark_rough(table, plan, blocks, bodies.sized) or log.filled[0] >= log.enough:
            return tick
        log_tick(log, times[tick], table, bodies.real, bodies.columns, plan.dt)
        kick_and_drift(table, blocks, plan.dt, plan.dt)
    return len(times) - 1


@kernel
def mixed_ticks(
    bodies: Bodies, plan: Plan, forces: Forces, log: Log, times: Floats, searches: bool, budget: float
) -> tuple[int, float, Ints]:
    """Ticks by either method, for a budget that is counted in plain ones. Returns how many, and what is left of it.

    If the next tick needs a decision, the rows of its group are returned too. It has then been sorted out and logged.
    """
    calm, massive = 0, plan.planets + 1
    for tick in range(len(times) - 1):
        if budget <= 0 or calm == CALM_TICKS or log.filled[0] >= log.enough:
            return tick, budget, bodies.blocks[:0]
        rows = choose_methods(bodies, plan, forces, times[tick])
        log_tick(log, times[tick], bodies.table, bodies.real, bodies.columns, plan.dt)
        logged, after = log.filled[0], np.zeros((4, len(rows), 3))
        calm = 0 if len(rows) or forces.has_others else calm + 1
        for turn in range(crossings(bodies.table, plan, rows)):
            group, watched = rows[: massive if turn else len(rows)], log.rows[: 0 if turn else len(log.rows)]
            crossing = open_crossing(bodies, forces, group, times[tick : tick + 2], watched, searches and not turn)
            halt, substeps = follow(crossing, log)
            if halt != Halt.DONE.value:
                log.filled[0] = logged
                return tick, budget, rows
            budget -= _SUBSTEP_COST * substeps * (len(group) + 8) / bodies.table.shape[1]
            keep(crossing.knots, crossing.last, after, bodies.external_gain, bodies.table[ADAPTIVE, STAR] != 0)
        finish_tick(bodies, plan, rows, after)
        budget -= 1
    return len(times) - 1, budget, bodies.blocks[:0]


@lean_kernel
def crossings(table: Floats, plan: Plan, rows: Ints) -> int:
    """The group crosses. If the massive bodies' result counts, they then cross alone, so that no other can alter it."""
    return (len(rows) > 0) + (table[ADAPTIVE, STAR] != 0 and len(rows) > plan.planets + 1)


@lean_kernel
def keep(knots: Knots, last: Substep, after: Floats, external_gain: Floats, keeps_account: bool) -> None:
    """Put the end of a crossing into `after`, and what the other forces have supplied during it."""
    for place in range(knots.positions.shape[1]):
        for axis in range(3):
            after[0, place, axis] = knots.positions[0, place, axis]
            after[1, place, axis] = knots.velocities[0, place, axis]
            after[2, place, axis] = last.lost[0, 3 * place + axis]
            after[3, place, axis] = last.lost[1, 3 * place + axis]
    for k in range(TOTALS if keeps_account else 0):
        external_gain[k] = last.external[k]


@lean_kernel
def finish_tick(bodies: Bodies, plan: Plan, rows: Ints, after: Floats) -> None:
    for place, row in enumerate(rows):
        for part in range(4):
            for axis in range(3):
                bodies.real[part, row, axis] = after[part, place, axis]
    take_step(bodies, plan)
