"""Sums the corrections: over every pair of the main bodies, and for the rest over the pairs that are close enough."""

import numpy as np

from gravwell.engine.numerics.arrays import Floats, Ints
from gravwell.engine.numerics.jit import inline_kernel, inner_kernel, kernel
from gravwell.engine.numerics.lanes import WIDTH, eight, in_every_lane, put_eight, repeated
from gravwell.engine.numerics.simd import Lanes, bits, load_eight, splat_eight, sqrt, store, where
from gravwell.engine.numerics.vectors import add_scaled, minus, plus, scaled, square, vector_at
from gravwell.systems.relativity.terms import Party, correction, smooth_step

FAINTEST = 1e-11  # GM / (r c^2) of a main body at another. For the other sources, this times the count of all
MANY_TARGETS = 256  # more are sorted, so that each need look at only a slab of the crowd

# The parameters. After these come the rows, as integers, of the main bodies and then of the other massive ones.
G, C, SOFTENING, PRECESSION, RADIATION, MAIN, ROWS = range(7)
# Lines of a table of bodies. OWN is the size that the main bodies' field leaves out.
X, V, SIZE, DEPTH, PULL, OWN, LEAST, SUM, LINES = 0, 3, 6, 7, 8, 11, 12, 13, 16


@kernel
def add_relativity(
    time: float, x: Floats, v: Floats, mass: Floats, parameters: Floats, acceleration: Floats, targets: Ints
) -> None:
    count, sources = int(parameters[MAIN]), parameters[ROWS:].view(np.int64)
    main = np.empty((LINES + count, -(-count // WIDTH) * WIDTH))  # and then 1 / r, in a line for each
    _load(main, sources[:count], x, v, mass, parameters)
    _find_field(main, count, parameters[SOFTENING] ** 2)
    if count == len(mass) and 2 * len(targets) > count:
        _sum_all_pairs(main, count, parameters)
        _unload(main, sources, parameters, acceleration)
        return
    places, reach = parameters[:0], 0.0
    if len(sources) > count and len(targets) > MANY_TARGETS:
        crowd, places = _in_order(x, sources[count:])
        targets, sources = _in_order(x, targets)[0], np.concatenate((sources[:count], crowd))
        reach = mass[crowd].max() * parameters[G] / parameters[C] ** 2 / (FAINTEST * len(sources))
    table, near, low, high = np.empty((LINES, WIDTH)), np.empty(len(sources), np.int64), 0, 0
    for first in range(0, len(targets), WIDTH):
        rows = targets[first : first + WIDTH]
        while low < len(places) and places[low] < _place(x, rows[0]) - reach:
            low += 1
        while high < len(places) and places[high] <= _place(x, rows[-1]) + reach:
            high += 1
        _load(table, rows, x, v, mass, parameters)
        _mark_main(table, rows, sources[:count])
        slab = low, high if len(places) else len(sources) - count
        found = _find_near(table, sources, count, slab, x, mass, parameters, near)
        _sum_near(table, main, sources, near[:found], x, v, mass, parameters)
        _unload(table, rows, parameters, acceleration)


@inner_kernel
def _load(table: Floats, rows: Ints, x: Floats, v: Floats, mass: Floats, parameters: Floats) -> None:
    """Spare lanes repeat the last body."""
    per_c = 1 / parameters[C]
    for slot in range(-(-len(rows) // WIDTH) * WIDTH):
        row = rows[min(slot, len(rows) - 1)]
        for axis in range(3):
            table[X + axis, slot], table[V + axis, slot] = x[row, axis], v[row, axis] * per_c
        table[SIZE, slot] = parameters[G] * per_c * per_c * mass[row]


@inner_kernel
def _unload(table: Floats, rows: Ints, parameters: Floats, acceleration: Floats) -> None:
    c2 = parameters[C] ** 2
    for slot, row in enumerate(rows):
        for axis in range(3):
            acceleration[row, axis] += c2 * table[SUM + axis, slot]


@inner_kernel
def _find_field(main: Floats, count: int, softening2: float) -> None:
    for slot in range(0, count, WIDTH):
        here, depth = eight(main, X, slot), splat_eight(0.0)
        pull = depth, depth, depth
        for j in range(count):
            size = main[SIZE, j]
            if size:
                offset = minus(here, repeated(main, X, j))
                over = _over_distance(square(offset), softening2)
                store(main, LINES + j, slot, over)
                depth, pull = depth + size * over, add_scaled(pull, -size * over * over * over, offset)
        store(main, DEPTH, slot, depth)
        put_eight(main, PULL, slot, pull)


@inner_kernel
def _sum_all_pairs(main: Floats, count: int, parameters: Floats) -> None:
    precession, radiation, zero = parameters[PRECESSION] != 0, parameters[RADIATION] != 0, splat_eight(0.0)
    for slot in range(0, count, WIDTH):
        here, bodies, summed = eight(main, X, slot), _eight_parties(main, slot), (zero, zero, zero)
        for j in range(count):
            if main[SIZE, j]:
                over = load_eight(main, LINES + j, slot)
                n = scaled(over, minus(here, repeated(main, X, j)))
                source = repeated(main, V, j), splat_eight(main[SIZE, j]), splat_eight(main[DEPTH, j])
                term = correction(n, over, bodies, source, repeated(main, PULL, j), precession, radiation)
                summed = plus(summed, term)
        put_eight(main, SUM, slot, summed)


@inner_kernel
def _mark_main(table: Floats, rows: Ints, main: Ints) -> None:
    """Main bodies feel each other at any distance."""
    store(table, OWN, 0, load_eight(table, SIZE, 0))
    store(table, LEAST, 0, splat_eight(FAINTEST))
    for slot in range(len(rows) if len(main) else 0):
        for row in main[: len(main) * (rows[slot] <= main[-1])]:
            if row == rows[slot]:
                table[OWN, slot] = table[LEAST, slot] = 0.0


@inner_kernel
def _find_near(
    table: Floats,
    sources: Ints,
    count: int,
    slab: tuple[int, int],
    x: Floats,
    mass: Floats,
    parameters: Floats,
    near: Ints,
) -> int:
    """List the sources that any of the eight bodies feels, and find the depth of each body."""
    here, depth, found = eight(table, X, 0), splat_eight(0.0), 0
    per_mass, softening2 = parameters[G] / parameters[C] ** 2, parameters[SOFTENING] ** 2
    for first, last, least in (
        (0 * count, count, load_eight(table, LEAST, 0)),
        (count + slab[0], count + slab[1], splat_eight(FAINTEST * len(sources))),
    ):
        for j in range(first, last):
            r2, size = square(minus(here, in_every_lane(vector_at(x, sources[j])))), per_mass * mass[sources[j]]
            if bits(where(r2 > 0.0, (r2 + softening2) * (least * least), np.inf) < size * size):
                near[found], found = j, found + 1
                depth = depth + size * _over_distance(r2, softening2) * _weight(r2 + softening2, least, size)
    store(table, DEPTH, 0, depth)
    return found


@inner_kernel
def _sum_near(
    table: Floats, main: Floats, sources: Ints, near: Ints, x: Floats, v: Floats, mass: Floats, parameters: Floats
) -> None:
    """A source is pulled by the main bodies, if it is one, and by the body that it acts on. So a pair is exact."""
    precession, radiation, zero = parameters[PRECESSION] != 0, parameters[RADIATION] != 0, splat_eight(0.0)
    per_c, softening2 = 1 / parameters[C], parameters[SOFTENING] ** 2
    here, bodies, summed = eight(table, X, 0), _eight_parties(table, 0), (zero, zero, zero)
    for j in near:
        own, least, depth, pull = bodies[1], splat_eight(FAINTEST * len(sources)), zero, (zero, zero, zero)
        if j < parameters[MAIN]:
            own, least = load_eight(table, OWN, 0), load_eight(table, LEAST, 0)
            depth, pull = splat_eight(main[DEPTH, j]), repeated(main, PULL, j)
        row = sources[j]
        offset, size = minus(here, in_every_lane(vector_at(x, row))), parameters[G] * per_c * per_c * mass[row]
        over = _over_distance(square(offset), softening2)
        n, velocity = scaled(over, offset), in_every_lane(scaled(per_c, vector_at(v, row)))
        source = velocity, splat_eight(size), depth + own * over
        term = correction(n, over, bodies, source, add_scaled(pull, own * over * over, n), precession, radiation)
        summed = add_scaled(summed, _weight(square(offset) + softening2, least, size), term)
    put_eight(table, SUM, 0, summed)


@inline_kernel
def _weight(r2: Lanes, least: Lanes, size: float) -> Lanes:
    """It fades out before the least depth that counts, since integrators would stop for a jump."""
    return smooth_step(2.0 - r2 * (least * least) * (2 / (size * size)))


@inline_kernel
def _over_distance(r2: Lanes, softening2: float) -> Lanes:
    """0 for the source itself."""
    return where(r2 > 0.0, 1.0 / sqrt(r2 + softening2), 0.0)


@inline_kernel
def _eight_parties(table: Floats, slot: int) -> Party:
    return eight(table, V, slot), load_eight(table, SIZE, slot), load_eight(table, DEPTH, slot)


@kernel
def _in_order(x: Floats, rows: Ints) -> tuple[Ints, Floats]:
    places = np.empty(len(rows))
    for slot, row in enumerate(rows):
        places[slot] = _place(x, row)
    order = np.argsort(places)
    return rows[order], places[order]


@inline_kernel
def _place(x: Floats, row: int) -> float:
    """Along a line that no flat crowd is likely to be square to."""
    return float(0.48 * x[row, 0] + 0.6 * x[row, 1] + 0.64 * x[row, 2])
