"""Takes a group of bodies across one tick by Gauss-Radau substeps. Only rounding errors are carried to the next."""

import math
from typing import NamedTuple

import numpy as np

from gravwell.engine.numerics.arrays import Floats, Ints
from gravwell.engine.numerics.jit import inner_kernel, kernel, lean_kernel
from gravwell.engine.numerics.vectors import offset, square
from gravwell.engine.physics.external import TOTALS
from gravwell.systems.integration.broad_phase import MARGIN, Spheres
from gravwell.systems.integration.compiled_forces import ForceTable
from gravwell.systems.integration.method import Knots
from gravwell.systems.integration.radau.collocation import DEGREE, Nodes, Substep, evaluate_knot, integrate
from gravwell.systems.integration.radau.step_size import SHARE_OF_TIMESCALE
from gravwell.systems.integration.radau.substeps import PACE, STEP, Halt, take_substeps
from gravwell.systems.integration.wisdom_holman.log import Log, log_substep
from gravwell.systems.integration.wisdom_holman.other_forces import Forces, aim_at
from gravwell.systems.integration.wisdom_holman.switching import Bodies
from gravwell.systems.integration.wisdom_holman.table import ADAPTIVE, GM, REACH

_BOLDNESS = 1.5  # a substep is accepted at up to twice its proper length


class Crossing(NamedTuple):
    forces: ForceTable
    knots: Knots
    """The state reached, and the end of the trial substep."""
    stops: Floats
    pace: Floats
    last: Substep
    new: Substep
    nodes: Nodes
    spheres: Spheres
    places: Ints
    """Where each watched body is in the group, or -1. Empty if the substeps are not logged."""


@kernel
def open_crossing(bodies: Bodies, forces: Forces, rows: Ints, ends: Floats, watched: Ints, searches: bool) -> Crossing:
    """From the first of two times to the second."""
    count, whole = len(rows), forces.of_group
    states, mass = np.zeros((10, count, 3)), np.zeros(count)
    knots = Knots(np.zeros(2), states[0:2], states[2:4], states[4:6])
    sized = count if searches else 0
    radii, place_of = np.zeros(sized), np.empty(len(bodies.columns), np.int64)
    place_of.fill(-1)
    for place, row in enumerate(rows):
        mass[place], place_of[row] = whole.mass[row], place
        for axis in range(3):
            states[0, place, axis], states[2, place, axis] = bodies.real[0, row, axis], bodies.real[1, row, axis]
        if searches:
            radii[place] = bodies.table[REACH, bodies.columns[row]] * (1 + MARGIN)
    places, is_logged = np.empty(len(watched), np.int64), False
    for k, row in enumerate(watched):
        places[k] = place_of[row]
        is_logged |= bodies.table[ADAPTIVE, bodies.columns[row]] != 0
    table = ForceTable(
        whole.addresses, whole.parameters, whole.bounds, whole.first_other, mass, whole.latest, whole[6], whole.targets
    )
    nodes = Nodes(np.zeros((DEGREE, 3 * count)), np.zeros((DEGREE, TOTALS)), states[6:])
    spheres = Spheres(radii, np.zeros((sized, 3, 6)), np.zeros((sized, 2)), _by_x(states[0, :sized]))
    pace, last = np.zeros(PACE), _blank_substep(count)
    knots.times[0], pace[STEP] = ends[0], _first_step(bodies, rows)
    for place, row in enumerate(rows):
        for axis in range(3):
            last.lost[0, 3 * place + axis] = bodies.real[2, row, axis]
            last.lost[1, 3 * place + axis] = bodies.real[3, row, axis]
    aim_at(forces, rows, bodies.real)
    evaluate_knot(table, knots, np.int64(0).item(), nodes, last.external_rate)
    new = _blank_substep(count)
    _prime(table, knots, ends[1], pace[STEP], last, new, nodes)
    logged = places[: len(places) * is_logged]
    return Crossing(table, knots, ends[1:2], pace, last, new, nodes, spheres, logged)


@kernel(inline="always")
def follow(crossing: Crossing, log: Log) -> tuple[int, int]:
    """Go on to the end, or until a trial substep needs a decision. Returns a Halt, and the substeps taken."""
    forces, knots, stops, pace, last, new, nodes, spheres, _ = crossing
    halt, substeps, first = Halt.DONE.value, 0, np.int64(0).item()
    while halt == Halt.DONE.value and knots.times[0] != stops[0]:
        halt, taken = take_substeps(forces, knots, first, stops, pace, last, new, nodes, spheres, (0.0, 0.0))
        if taken:
            move_on(knots, stops[0], crossing.places, log)
            substeps += 1
    return halt, substeps


@lean_kernel
def move_on(knots: Knots, end: float, places: Ints, log: Log) -> None:
    """Make the end of an accepted substep the state reached."""
    knots.times[0] = knots.times[1]
    for values in (knots.positions, knots.velocities, knots.accelerations):
        for place in range(values.shape[1]):
            for axis in range(3):
                values[0, place, axis] = values[1, place, axis]
    if len(places) and knots.times[0] != end:
        log_substep(log, knots.times[0], knots.positions[0], knots.velocities[0], places)


@kernel(inline="always")
def _prime(
    forces: ForceTable, knots: Knots, stop: float, step: float, last: Substep, new: Substep, nodes: Nodes
) -> None:
    """Make up a last substep that predicts the first. With no prediction the fit stops early, and the bias adds up."""
    span = stop - knots.times[0]
    span /= max(np.ceil(abs(span) / step), 1.0)
    if integrate(forces, knots, np.int64(0).item(), knots.times[0] + span, last, new, nodes):
        last.span[0] = new.span[0]
        for i in range(last.b.shape[1]):
            for k in range(DEGREE):
                last.b[k, i] = new.b[k, i]
            for lowest in range(-1, DEGREE):  # from powers of s to those of s + 1, by Horner's scheme
                for k in range(DEGREE - 2, max(lowest, 0) - 1, -1):
                    last.b[k, i] -= last.b[k + 1, i]


@inner_kernel
def _first_step(bodies: Bodies, rows: Ints) -> float:
    """From the shortest time of free fall. It saves trials that are far too long. Massive bodies lead the rows."""
    position, fastest = bodies.real[0], 0.0
    for source in rows:
        gm = bodies.table[GM, bodies.columns[source]]
        if not gm:
            break
        for row in rows:
            d2 = square(offset(position, source, row))
            fastest = max(fastest, gm / (d2 * math.sqrt(d2)) if d2 else 0.0)
    return float(_BOLDNESS * SHARE_OF_TIMESCALE / math.sqrt(fastest))


@kernel
def _blank_substep(count: int) -> Substep:
    fit = np.zeros((DEGREE + 2, 3 * count))
    return Substep(np.zeros(1), fit[:DEGREE], fit[DEGREE:], np.zeros(TOTALS), np.zeros(TOTALS))


@kernel
def _by_x(position: Floats) -> Ints:
    """Shell's sort, which compiles in a fraction of the time of `argsort`."""
    order, gap = np.empty(len(position), np.int64), len(position)
    for place in range(len(order)):
        order[place] = place
    while gap > 1:
        gap = (gap + 1) // 3
        for first in range(gap, len(order)):
            place = first
            while place >= gap and position[order[place], 0] < position[order[place - gap], 0]:
                order[place], order[place - gap] = order[place - gap], order[place]
                place -= gap
    return order
