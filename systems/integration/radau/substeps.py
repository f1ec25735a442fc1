"""The compiled loop of the Gauss-Radau method: try a substep, then shorten it, accept it, or hand it to Python."""

import math
from enum import IntEnum

import numpy as np

from gravwell.engine.numerics.arrays import Floats
from gravwell.engine.numerics.jit import lean_kernel
from gravwell.systems.integration.broad_phase import Spheres, may_touch
from gravwell.systems.integration.compiled_forces import ForceTable, has_others
from gravwell.systems.integration.method import Knots
from gravwell.systems.integration.radau.collocation import Nodes, Substep, integrate
from gravwell.systems.integration.radau.step_size import force_jumps, longest_step

# Places in `pace`, the numbers that steer the loop.
STEP = 0  # the length to try next
NEXT_STEP = 1  # what that becomes if the trial is accepted
ROUGH_STEPS = 2  # substeps in a row that were too long, but could not be shortened
LAP_STEPS = 3  # substeps since the last check on progress
LAP_TIME = 4  # their summed lengths, whichever way they went
MEAN_STEP = 5  # over the last whole lap, or 0
PACE = 6

RESOLUTION = 2.0**-48  # of the time: the shortest substep is 16 to 32 of its last digits
MOST_GROWTH = 4
MOST_ROUGH_STEPS = 3  # a force that switches on needs one
LAP = 4096
MOST_STEPS_IN_TICK = 1e8
MOST_TICKS_IN_STEP = 4096


class Halt(IntEnum):
    """Why the loop returned. After ROUGH, NEAR and PAST, a trial substep awaits a decision."""

    DONE = 0
    ENDLESS = 1
    ROUGH = 2
    NEAR = 3
    PAST = 4
    """The trial is sound, but ends after the last stop."""


@lean_kernel
def take_substeps(
    forces: ForceTable,
    knots: Knots,
    knot: int,
    stops: Floats,
    pace: Floats,
    last: Substep,
    new: Substep,
    nodes: Nodes,
    spheres: Spheres,
    grid: tuple[float, float],
) -> tuple[int, int]:
    """Go on from a knot until the last stop or the last knot. Returns a Halt and the knot reached.

    `grid` is the ticks' origin and length, negative if time runs backwards. Unless the length is 0, a substep may span
    whole ticks, whatever the stops.
    """
    direction = math.copysign(1.0, stops[-1] - knots.times[0])
    for stop in stops:
        while direction * (stop - knots.times[knot]) > 0:
            if knot + 1 == len(knots.times):
                return Halt.DONE.value, knot
            if _is_endless(pace, knots.times[knot], stop):
                return Halt.ENDLESS.value, knot
            if _span_ticks(forces, knots, knot, grid, pace, last, new, nodes, spheres):
                if direction * (knots.times[knot + 1] - stops[-1]) > 0:
                    return Halt.PAST.value, knot
            elif not _find_substep(forces, knots, knot, stop, pace, last, new, nodes):
                return Halt.ROUGH.value, knot
            elif may_touch(knots, knot, spheres):
                return Halt.NEAR.value, knot
            accept(pace, last, new)
            knot += 1
    return Halt.DONE.value, knot


@lean_kernel
def accept(pace: Floats, last: Substep, new: Substep) -> None:
    pace[STEP] = pace[NEXT_STEP]
    pace[ROUGH_STEPS] = 0
    pace[LAP_STEPS] += 1
    pace[LAP_TIME] += abs(new.span[0])
    last.span[0] = new.span[0]
    _copy(new.b.reshape(-1), last.b.reshape(-1))
    _copy(new.lost.reshape(-1), last.lost.reshape(-1))
    _copy(new.external_rate, last.external_rate)
    _copy(new.external, last.external)


@lean_kernel
def _copy(source: Floats, target: Floats) -> None:
    for i in range(len(source)):
        target[i] = source[i]


@lean_kernel
def _is_endless(pace: Floats, time: float, stop: float) -> bool:
    if pace[LAP_STEPS] < LAP:
        return False
    mean_step = pace[LAP_TIME] / pace[LAP_STEPS]
    if abs(stop - time) > mean_step * MOST_STEPS_IN_TICK:
        return True
    pace[LAP_STEPS], pace[LAP_TIME], pace[MEAN_STEP] = 0, 0, mean_step
    return False


@lean_kernel
def _span_ticks(
    forces: ForceTable,
    knots: Knots,
    knot: int,
    grid: tuple[float, float],
    pace: Floats,
    last: Substep,
    new: Substep,
    nodes: Nodes,
    spheres: Spheres,
) -> bool:
    """Try for a substep of several ticks that is accurate, and in which nothing can touch."""
    origin, dt = grid
    now = np.rint((knots.times[knot] - origin) / dt)
    while dt != 0 and origin + now * dt == knots.times[knot]:
        ticks = np.floor(min(min(pace[STEP], MOST_GROWTH * abs(last.span[0])) / abs(dt), MOST_TICKS_IN_STEP))
        if ticks < 2:
            break
        h = abs(ticks * dt)
        longest = _try(forces, knots, knot, origin + (now + ticks) * dt, last, new, nodes)
        if longest >= h / 2 and not may_touch(knots, knot, spheres):
            pace[NEXT_STEP] = longest
            return True
        pace[STEP] = longest if longest < h / 2 else max(h / 4, abs(dt))
    return False


@lean_kernel
def _try(forces: ForceTable, knots: Knots, knot: int, end: float, last: Substep, new: Substep, nodes: Nodes) -> float:
    """Integrate to this time, and return the longest substep that the result allows."""
    h = end - knots.times[knot]
    converged = integrate(forces, knots, knot, end, last, new, nodes)
    evidence = h, new.b, knots.accelerations[knot], knots.accelerations[knot + 1], knots.velocities[knot + 1]
    longest = longest_step(*evidence)
    if not converged or math.isnan(longest) or (has_others(forces) and force_jumps(*evidence)):
        return float(abs(h) / 4)
    return longest


@lean_kernel
def _find_substep(
    forces: ForceTable, knots: Knots, knot: int, stop: float, pace: Floats, last: Substep, new: Substep, nodes: Nodes
) -> bool:
    """Shorten the trial until it is accurate. False if even the shortest is not."""
    time, step = knots.times[knot], pace[STEP]
    shortest = RESOLUTION * max(abs(time), abs(stop))
    while True:
        # Equal parts leave no sliver before the stop. The span is a difference of times, so no time is lost.
        parts = np.ceil(abs(stop - time) / max(step, shortest))
        end = time + (stop - time) / parts if parts > 1 else stop
        h, longest = end - time, _try(forces, knots, knot, end, last, new, nodes)
        if longest >= abs(h) / 2:
            pace[NEXT_STEP] = min(longest, max(step, MOST_GROWTH * abs(h)))
            return True
        if min(step, abs(h)) <= shortest:
            pace[NEXT_STEP] = shortest
            return False
        step = longest
