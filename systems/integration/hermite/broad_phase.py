"""Marks the bodies that may touch another within their next step. Only those are searched for contacts."""

from gravwell.engine.numerics.jit import inner_kernel
from gravwell.engine.numerics.lanes import WIDTH, eight, repeated
from gravwell.engine.numerics.simd import bits, load_eight, sqrt
from gravwell.engine.numerics.vectors import minus, square
from gravwell.systems.integration.hermite import tables as at
from gravwell.systems.integration.hermite.tables import Bodies, State


@inner_kernel
def mark_near(state: State, bodies: Bodies, slot: int) -> None:
    """For a body that has just chosen its step, and the sources that it may meet."""
    (table, scratch), (sources, predicted), clock = bodies, state.sources, state.clock
    if not scratch[at.GAP, slot] <= 0:
        return
    h, end = abs(table[at.STEP, slot] * clock[at.UNIT]), clock[at.NEXT] + table[at.STEP, slot]
    x, v, a = repeated(scratch, at.X, slot), repeated(scratch, at.V, slot), repeated(scratch, at.A, slot)
    count = int(clock[at.SOURCES])
    for first in range(0, count, WIDTH):
        apart = sqrt(square(minus(eight(predicted, at.X, first), x)))
        speed = sqrt(square(minus(eight(predicted, at.V, first), v)))
        pull = sqrt(square(minus(eight(predicted, at.A, first), a)))
        reach = load_eight(sources, at.REACH, first) + table[at.REACH, slot]
        near = bits(reach > 0.0) & ~bits(apart - reach > h * (1.5 * speed + h * pull))
        for source in range(first, min(first + WIDTH, count) if near else first):
            if near >> (source - first) & 1 and sources[at.ROW, source] != table[at.ROW, slot]:
                table[at.NEAR_UNTIL, slot] = max(table[at.NEAR_UNTIL, slot], end)
                sources[at.NEAR_UNTIL, source] = max(sources[at.NEAR_UNTIL, source], end)
                clock[at.LATEST_NEAR] = max(clock[at.LATEST_NEAR], end)
