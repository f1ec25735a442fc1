"""The watched bodies' states at every tick and substep, which become a path's detail.

They are for drawing, so they have half a kick but not the rest of the corrector, which would cost eight more kicks.
"""

from typing import Any, NamedTuple

import numpy as np

from gravwell.engine.numerics.arrays import Floats, Ints
from gravwell.engine.numerics.hermite import slope_at, value_at
from gravwell.engine.numerics.jit import inner_kernel, lean_kernel
from gravwell.engine.numerics.lanes import one
from gravwell.engine.numerics.vectors import add_scaled, minus, plus, put_vector, vector_at
from gravwell.systems.integration.wisdom_holman.table import ADAPTIVE, HELIO_V, HELIO_X, KICK, STAR, V, X

_MOST_STATES = 500_000  # in one log, but for its room for substeps: 24 MB
_SUBSTEPS = 512
_SPARE = 4  # knots, for those that end a path


class Log(NamedTuple):
    rows: Ints
    filled: Ints
    """(2,): the knots so far, and how many of them are substeps."""
    times: Floats
    states: Floats
    """(2, K, W, 3): positions and velocities."""
    enough: int
    """The knots at which no further tick should begin."""

    def renewed(self, rows: Ints, ticks: int) -> "Log":
        """An empty one, in this one's arrays if they fit: fresh pages would cost more than the ticks."""
        most = max(_MOST_STATES // max(len(rows), 1), 16)
        enough = min(ticks + _SUBSTEPS, most)
        knots = (enough + min(_SUBSTEPS, most) + _SPARE) * bool(len(rows))
        if len(rows) == len(self.rows) and knots <= len(self.times):
            return Log(rows, np.zeros(2, np.int64), self.times, self.states, enough)
        return Log(rows, np.zeros(2, np.int64), np.empty(knots), np.empty((2, knots, len(rows), 3)), enough)


NO_LOG = Log(np.empty(0, np.int64), np.zeros(2, np.int64), np.empty(0), np.empty((2, 0, 0, 3)), 1)


@inner_kernel
def log_tick(log: Log, time: float, table: Floats, real: Floats, columns: Ints, dt: float) -> None:
    """At its start, once the kick is known."""
    if not len(log.rows):
        return
    knot = log.filled[0]
    log.filled[0], log.times[knot] = knot + 1, time
    star_x = minus(one(table, X, STAR), one(table, HELIO_X, STAR))
    star_v = minus(one(table, V, STAR), one(table, HELIO_V, STAR))
    points = log.states[0, knot], log.states[1, knot]
    for place in range(len(log.rows)):
        row: Any = np.uint64(log.rows[place])  # unsigned, an index needs no test for wrapping round
        column: Any = np.uint64(columns[row])
        x, v = star_x, star_v
        if table[ADAPTIVE, column]:
            x, v = vector_at(real[0], row), vector_at(real[1], row)
        elif column:
            x = plus(x, one(table, HELIO_X, column))
            v = add_scaled(plus(v, one(table, HELIO_V, column)), dt / 2, one(table, KICK, column))
        put_vector(points[0], place, x)
        put_vector(points[1], place, v)


@inner_kernel
def log_substep(log: Log, time: float, position: Floats, velocity: Floats, places: Ints) -> None:
    """Of a group. The bodies outside it are left for `fill_gaps`."""
    knot = log.filled[0]
    if knot + _SPARE < len(log.times):
        log.filled[0], log.filled[1], log.times[knot] = knot + 1, log.filled[1] + 1, time
        for k, place in enumerate(places):
            for axis in range(3):
                log.states[0, knot, k, axis] = position[place, axis] if place >= 0 else np.nan
                log.states[1, knot, k, axis] = velocity[place, axis] if place >= 0 else np.nan


@lean_kernel
def fill_gaps(times: Floats, positions: Floats, velocities: Floats) -> None:
    """By a cubic between the knots on either side. The first and last knots must be whole."""
    for body in range(positions.shape[1]):
        first = 0
        for last in range(1, len(times)):
            if np.isnan(positions[last, body, 0]):
                continue
            span = times[last] - times[first]
            for axis in range(3 if last > first + 1 else 0):
                start, slope = positions[first, body, axis], span * velocities[first, body, axis]
                shift, turn = positions[last, body, axis] - start - slope, span * velocities[last, body, axis] - slope
                cubic = start, slope, 3 * shift - turn, turn - 2 * shift, 0.0, 0.0
                for knot in range(first + 1, last):
                    s = (times[knot] - times[first]) / span
                    positions[knot, body, axis] = value_at(cubic, s)
                    velocities[knot, body, axis] = slope_at(cubic, s) / span
            first = last
